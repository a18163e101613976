//! Runs Xamine's own commands for a translation.

use std::path::Path;

use serde::de::DeserializeOwned;
use xamine_base::{Error, ErrorCode, Result};
use xamine_commands::{Context, Options, Reply};
use xamine_protocol::Access;
use xamine_session::{CommandLine, Store};

use super::records::Opening;

#[derive(Clone)]
pub struct Native(Context);

impl Native {
    pub fn new(cx: Context) -> Self {
        Self(cx.with_options(Options { json: true, budget: Some(u32::MAX), ..Default::default() }))
    }

    pub fn in_folder(&self, sessions: Option<&str>) -> Result<Self> {
        let store = sessions.map(|folder| Store::at(Path::new(folder))).transpose()?;
        Ok(Self(store.into_iter().fold(self.0.clone(), Context::in_store)))
    }

    pub fn on(&self, session: Option<&str>, window: Option<&str>) -> Self {
        let (session, window) = (session.map(str::to_owned), window.map(str::to_owned));
        Self(self.0.clone().with_options(Options { session, window, ..Default::default() }))
    }

    /// It may hold both a result and a failure.
    pub fn reply(&self, line: CommandLine) -> Result<Reply> {
        Ok(xamine_commands::parse::named(xamine_workflow::REGISTRY, &line)?.run(&self.0))
    }

    pub fn run(&self, invocation: &xamine_commands::Invocation) -> Reply {
        invocation.run(&self.0)
    }

    pub fn read<T: DeserializeOwned>(&self, line: CommandLine) -> Result<T> {
        let reply = self.reply(line)?;
        reply.error.clone().map_or_else(|| value_of(&reply), Err)
    }

    /// With the most access, up to `wanted`, that the app and the server allow.
    pub fn attach(&self, target: Option<String>, latest: bool, wanted: Access) -> Result<Opening> {
        let with = |access| {
            let line = CommandLine::of("attach").with("target", &target).flag("latest", latest);
            let line = line.flag("brief", true).flag("allow_input", access == Access::Input);
            self.read(line.flag("enable_mutation", access == Access::Mutate))
        };
        let is_refused = |error: &Error| {
            use ErrorCode::*;
            matches!(error.code, ActionRefused | InputDisabled | MutationDisabled)
        };
        let higher = [Access::Mutate, Access::Input].into_iter().filter(|access| *access <= wanted);
        let granted = higher.map(with).find(|tried| !tried.as_ref().is_err_and(is_refused));
        granted.unwrap_or_else(|| with(Access::Read))
    }

    pub fn ceiling(&self) -> Access {
        self.0.host.ceiling
    }
}

/// The result, even beside a failure.
pub fn value_of<T: DeserializeOwned>(reply: &Reply) -> Result<T> {
    let absent = || reply.error.clone().unwrap_or_else(|| Error::internal("there is no result"));
    serde_json::from_str(reply.value().ok_or_else(absent)?.get()).map_err(Error::internal)
}
