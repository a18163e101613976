//! The process, its windows and their pictures.

use rmcp::model::CallToolResult;
use xamine_commands::{
    Effect,
    capabilities::{Capabilities, OfSession},
    look::screenshot::Screenshot,
    sessions::attach::Attach,
};
use xamine_protocol::Access;
use xamine_tree::{Ref, Selector};

use super::{
    OPERATIONS,
    ids::{Ids, resolve_or_main_window},
    respond,
};
use crate::{operation::NoArguments, prelude::*, tool::schema::png_block};

#[derive(clap::Args)]
pub struct WindowsArgs {
    /// Hidden windows too
    #[arg(long, switch())]
    include_hidden: Option<bool>,
}

#[derive(clap::Args)]
pub struct ScreenshotArgs {
    /// An id or a path; the main window without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
}

pub fn describe(cx: &Context) -> Result<OfSession> {
    let catalog = cx.call(Capabilities { of_session: true, require: Vec::new() })?;
    catalog.session.ok_or_else(|| Error::internal("the catalog names no session"))
}

/// Attaches with all the access that the server allows, and returns the session's name.
pub fn attach(cx: &Context, target: Option<String>) -> Result<String> {
    Ok(crate::attach(cx, Attach { target, ..Attach::default() }, cx.host.ceiling)?.session)
}

pub fn info(_: NoArguments, cx: &Context) -> Result<CallToolResult> {
    // Attaching again raises the session's access to what this server allows.
    attach(cx, Some(describe(cx)?.name))?;
    let (session, ids) = (describe(cx)?, Ids::read(cx)?);
    let mutation_enabled = session.access == Access::Mutate;
    let dispatchers = ids.threads.iter().enumerate().map(|(id, thread_id)| {
        let windows = ids.windows.iter().filter(|window| window.thread == *thread_id);
        let window_node_ids = windows.map(|window| ids.of(window.id, window.id)).collect_vec();
        answer!(Dispatcher { id, thread_id, window_node_ids })
    });
    let allowed = OPERATIONS.iter().filter(|it| mutation_enabled || it.effect == Effect::Reads);
    respond(answer!(SessionInfo {
        process_name: session.process_name,
        pid: session.pid,
        dotnet_version: session.runtime.trim_start_matches(|c: char| !c.is_ascii_digit()),
        mutation_enabled,
        dispatchers: dispatchers.collect_vec(),
        capabilities: allowed.map(|operation| operation.command).collect_vec(),
    }))
}

pub fn windows(args: WindowsArgs, cx: &Context) -> Result<CallToolResult> {
    let ids = Ids::read(cx)?;
    let wanted = ids.windows.iter().filter(|it| it.visible || args.include_hidden == Some(true));
    let windows = wanted.map(|window| {
        answer!(Window {
            node_id: ids.of(window.id, window.id),
            title: &window.title,
            type_name: &window.type_name,
            width: window.size.width,
            height: window.size.height,
            dispatcher_id: ids.dispatcher(window.id),
        })
    });
    respond(windows.collect_vec())
}

pub fn screenshot(args: ScreenshotArgs, cx: &Context) -> Result<CallToolResult> {
    let element = resolve_or_main_window(cx, args.node_id.as_deref())?;
    let target = Some(Selector::of(element));
    let picture = cx.call(Screenshot { target, no_save: true, ..Screenshot::default() })?;
    let node_id = Ids::read(cx)?.of(Ref(element), picture.window);
    let mut result =
        respond(answer!(Metadata { width: picture.width, height: picture.height, node_id }))?;
    result.content.push(png_block(&picture.image.to_png()?));
    Ok(result)
}
