//! The actions that an app offers through the in-app package.

use xamine_commands::act::custom::{Action, CustomResult};

use super::{
    envelope::ToolResult,
    input::{delivery, effects},
    scope::NodeArgs,
    values::{List, pairs},
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct InvokeArgs {
    #[command(flatten)]
    node: NodeArgs,
    /// Its name
    #[arg(long)]
    action: String,
    /// An object, or NAME=VALUE with semicolons between them
    #[arg(long, value_name = "JSON", value_parser = pairs)]
    parameters: Option<List<(String, String)>>,
    /// Consent to a destructive one
    #[arg(long, switch())]
    allow_destructive: Option<bool>,
}

pub fn list(args: NodeArgs, cx: &Context) -> Result<ToolResult> {
    args.run(cx, |cx| {
        let CustomResult::Listed(offered) = cx.call(Action::new(args.selector()?))? else {
            return Err(Error::internal("the actions were not listed"));
        };
        let actions = offered.list.actions.iter().map(|action| {
            let unavailable_reason = match action.allowed {
                true => action.unavailable.as_deref(),
                false => Some("the app's options do not allow it"),
            };
            answer!(CustomAction {
                name: &action.name,
                description: &action.description,
                parameters: &action.parameters,
                target: args.target(offered.target.id),
                required_state: ["visible", "enabled"],
                executable: unavailable_reason.is_none(),
                safety_classification: if action.destructive {
                    "destructive"
                } else {
                    "non_destructive"
                },
                unavailable_reason,
            })
        });
        ToolResult::of(answer!(CustomActions {
            target: args.target(offered.target.id),
            has_agent: offered.list.has_agent,
            allows_destructive: offered.list.allows_destructive,
            actions: actions.collect_vec(),
        }))
    })
}

pub fn invoke(args: InvokeArgs, cx: &Context) -> Result<ToolResult> {
    args.node.run(cx, |cx| {
        let action = Action {
            name: Some(args.action.clone()),
            parameters: args.parameters.unwrap_or_default(),
            allow_destructive: args.allow_destructive == Some(true),
            ..Action::new(args.node.selector()?)
        };
        let CustomResult::Ran(report) = cx.report(action)? else {
            return Err(Error::internal("the action was not run"));
        };
        let answer = answer!(Invoked {
            action: args.action,
            message: &report.answer,
            #[serde(flatten)]
            delivery: delivery(&args.node.window, &report),
            audit: effects(&report),
        });
        ToolResult::with_failure(answer, report.failure.clone())
    })
}
