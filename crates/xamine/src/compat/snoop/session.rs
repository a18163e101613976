//! The process, its windows and their pictures.

use serde::Serialize;
use xamine_base::{Error, Result};
use xamine_protocol::Access;
use xamine_session::CommandLine;

use super::{
    Answer, OPERATIONS, answer,
    ids::{Ids, on_element},
};
use crate::compat::{
    native::{Native, value_of},
    operation::Switch,
    records::{Catalog, Picture, Window},
};

#[derive(clap::Args)]
pub struct Session {}

#[derive(clap::Args)]
pub struct Windows {
    /// Hidden windows too
    #[arg(long, switch = "true")]
    include_hidden: Option<bool>,
}

#[derive(clap::Args)]
pub struct Screenshot {
    /// An id or a path; the main window without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SessionInfo {
    process_name: String,
    pid: u32,
    dotnet_version: String,
    mutation_enabled: bool,
    dispatchers: Vec<Dispatcher>,
    capabilities: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Dispatcher {
    id: usize,
    thread_id: u32,
    window_node_ids: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WindowDto<'w> {
    node_id: String,
    title: &'w str,
    type_name: &'w str,
    width: f64,
    height: f64,
    dispatcher_id: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    width: u32,
    height: u32,
    node_id: String,
}

fn describe(native: &Native) -> Result<Catalog> {
    native.read(CommandLine::of("capabilities").flag("of_session", true))
}

/// Of the session that a command would use, if its app answers.
pub fn name(native: &Native) -> Option<String> {
    Some(describe(native).ok()?.session?.name)
}

impl Session {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let name = describe(native)?.session.map(|session| session.name);
        native.attach(name, false, native.ceiling())?;
        let session = describe(native)?.session.ok_or_else(|| Error::internal("no session"))?;
        let (ids, mutation_enabled) = (Ids::read(native)?, session.access == Access::Mutate);
        let dispatcher = |(id, thread): (usize, &u32)| {
            let own = ids.windows.iter().filter(|window| window.thread == *thread);
            let window_node_ids = own.map(|window| ids.of(&window.id, &window.id)).collect();
            Dispatcher { id, thread_id: *thread, window_node_ids }
        };
        let allowed = OPERATIONS.iter().filter(|operation| {
            mutation_enabled || operation.effect == xamine_commands::Effect::Reads
        });
        answer(&SessionInfo {
            process_name: session.process_name,
            pid: session.pid,
            dotnet_version: session
                .runtime
                .trim_start_matches(|c: char| !c.is_ascii_digit())
                .to_owned(),
            mutation_enabled,
            dispatchers: ids.threads.iter().enumerate().map(dispatcher).collect(),
            capabilities: allowed.map(|operation| operation.command).collect(),
        })
    }
}

impl Windows {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let ids = Ids::read(native)?;
        let is_wanted = |window: &&Window| window.visible || self.include_hidden == Some(true);
        let windows = ids.windows.iter().filter(is_wanted).map(|window| WindowDto {
            node_id: ids.of(&window.id, &window.id),
            title: &window.title,
            type_name: &window.type_name,
            width: window.size.width,
            height: window.size.height,
            dispatcher_id: ids.dispatcher(&window.id),
        });
        answer(&windows.collect::<Vec<_>>())
    }
}

impl Screenshot {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let line = on_element(native, "screenshot", self.node_id.as_deref())?;
        let number = line.arguments["target"].concat().replace('e', "");
        let reply = native.reply(line.flag("no_save", true))?;
        let Picture { width, height, window, .. } = value_of(&reply)?;
        let node_id = format!("{}:{number}", Ids::read(native)?.dispatcher(&window));
        let png = reply.images().first().map(|image| image.to_png()).transpose()?;
        Ok(Answer { png, ..answer(&Metadata { width, height, node_id })? })
    }
}
