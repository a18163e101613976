//! Binding errors and costly habits.

use rmcp::model::CallToolResult;
use xamine_commands::{look::problems::Problems, paging::Page};
use xamine_driver::problem::{Problem, Provider};
use xamine_tree::{Selector, audit::Severity};

use super::{
    element::{type_path, with_ancestors},
    ids::{Ids, resolve},
    pages::Paging,
};
use crate::prelude::*;

/// Snoop's areas, each with the provider of `problems` that covers it.
const AREAS: [(&str, Provider); 8] = [
    ("FreezeFreezables", Provider::Freezables),
    ("LocalResourceDefinitions", Provider::LocalColors),
    ("NonVirtualizedLists", Provider::Virtualization),
    ("UnresolvedDynamicResource", Provider::Resources),
    ("BindingLeak", Provider::Leaks),
    ("Binding", Provider::Bindings),
    ("Validation", Provider::Validation),
    ("Exception", Provider::Exceptions),
];

#[derive(clap::Args)]
pub struct DiagnosticsArgs {
    /// Only in this node
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// FreezeFreezables, LocalResourceDefinitions, NonVirtualizedLists, UnresolvedDynamicResource, BindingLeak, Binding, Validation or Exception
    #[arg(long, value_delimiter = ',')]
    providers: Vec<String>,
    /// The mildest to list
    #[arg(long, default_value = "Info", ignore_case = true)]
    min_level: MinLevel,
    #[command(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
enum MinLevel {
    Info,
    Warning,
    Error,
    Critical,
}

pub fn list(args: DiagnosticsArgs, cx: &Context) -> Result<CallToolResult> {
    let provider = args.providers.iter().map(|area| provider_of(area)).try_collect()?;
    let target = resolve(cx, args.node_id.as_deref())?.map(Selector::of);
    let level = match args.min_level {
        MinLevel::Info => Some(Severity::Info),
        MinLevel::Warning => Some(Severity::Warning),
        MinLevel::Error => Some(Severity::Error),
        // Xamine rates nothing as worse than an error.
        MinLevel::Critical => None,
    };
    let (limit, cursor) = (args.paging.limit(50), args.paging.cursor());
    let problems = Problems { target, level, provider, limit, cursor, ..Problems::default() };
    let page = if level.is_some() { cx.call(problems)?.page } else { Page::default() };
    let ids = Ids::read(cx)?;
    args.paging.answer(page, |problem: Problem| {
        let node =
            problem.element.and_then(|element| with_ancestors(cx, Selector::of(element.0)).ok());
        let area = AREAS.iter().find(|(_, provider)| *provider == problem.provider);
        answer!(DiagnosticItem {
            name: problem.rule,
            description: problem.message,
            area: area.map(|(area, _)| area),
            level: heck::AsUpperCamelCase(problem.severity.to_string()).to_string(),
            node_id: node.as_ref().map(|node| ids.of(node.element.id, node.window)),
            node_path: node.as_ref().map(type_path).unwrap_or_default(),
        })
    })
}

fn provider_of(wanted: &str) -> Result<Provider> {
    let short = wanted.trim_end_matches("DiagnosticProvider");
    match AREAS.iter().find(|(area, _)| area.eq_ignore_ascii_case(short)) {
        Some((_, provider)) => Ok(*provider),
        None => Err(error!(InvalidArgument, "there is no provider {wanted:?}")
            .hint(format!("Choose from {}.", AREAS.map(|(area, _)| area).join(", ")))),
    }
}
