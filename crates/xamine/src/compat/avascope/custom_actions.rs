//! The actions that an app offers through the in-app package.

use xamine_base::Result;

use super::{envelope::Outcome, fields::Fields, given::pairs, input::acted, scope::Node};
use crate::compat::{native::Native, operation::Switch, records::Summary};

#[derive(clap::Args)]
pub struct CustomAction {
    #[command(flatten)]
    node: Node,
    /// Its name
    #[arg(long)]
    action: String,
    /// An object, or NAME=VALUE with semicolons between them
    #[arg(long, value_name = "JSON")]
    parameters: Option<String>,
    /// Consent to a destructive one
    #[arg(long, switch = "true")]
    allow_destructive: Option<bool>,
}

impl Node {
    pub fn custom_actions(self, native: &Native) -> Result<Outcome> {
        self.answer(native, |native| {
            Outcome::of(native.reply(self.line("action"))?, |own| {
                let element = own.get::<Summary>("target")?.id;
                let actions = own.translated("actions", |action| {
                    let (unavailable, is_allowed) =
                        (action.text("unavailable"), action.get::<bool>("allowed")?);
                    let refusal =
                        (!is_allowed).then(|| "the app's options do not allow it".to_owned());
                    let safety =
                        if action.get("destructive")? { "destructive" } else { "non_destructive" };
                    Ok(action
                        .without(&["unavailable", "allowed", "destructive"])
                        .with("target", self.target(&element))
                        .with("requiredState", ["visible", "enabled"])
                        .with("executable", is_allowed && unavailable.is_none())
                        .with("safetyClassification", safety)
                        .with("unavailableReason", refusal.or(unavailable)))
                })?;
                Ok(own.with("target", self.target(&element)).with("actions", actions))
            })
        })
    }
}

impl CustomAction {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.node.answer(native, |native| {
            let line = self.node.line("action").with("name", [&self.action]);
            let line = line.with("parameters", pairs(self.parameters.as_deref())?);
            Outcome::of(
                native
                    .reply(line.flag("allow_destructive", self.allow_destructive == Some(true)))?,
                |own| {
                    let named = Fields::new()
                        .with("action", &self.action)
                        .with("message", own.text("answer"));
                    Ok(named.and(acted(&self.node.window, own)?.renamed(&[("metadata", "audit")])))
                },
            )
        })
    }
}
