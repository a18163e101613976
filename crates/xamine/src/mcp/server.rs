//! Answers MCP requests by running tools, each on a thread of its own.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use axum::http::request::Parts;
use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use xamine_base::{Progress, prelude::*};
use xamine_commands::Context;
use xamine_compat::{avascope, snoop};
use xamine_driver::Host;
use xamine_protocol::Access;
use xamine_session::{Origin, ProcessId, Session, Store};

use super::{Settings, ToolSet, binding::Binding, native};

const APP_POLL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Server {
    pub settings: Settings,
    tools: Arc<[Tool]>,
    pub process: ProcessId,
    binding: Option<Arc<Binding>>,
    running: Arc<Mutex<BTreeMap<u64, Progress>>>,
    pub stdin_closed: ClientGone,
}

/// It is cancelled when a call's client has gone. The library lets such a call run on for a while.
#[derive(Clone, Default)]
pub struct ClientGone(pub CancellationToken);

/// A call in progress. However it ends, as by a client that disconnects, its work is cancelled.
struct Running<'s>(&'s Server, u64);

impl Server {
    pub fn new(settings: Settings) -> Result<Self> {
        let process = ProcessId::current()
            .ok_or_else(|| Error::internal("the system does not list this process"))?;
        let (tools, usual_access) = match settings.tools {
            ToolSet::Snoop => (snoop::tools()?, Access::Read),
            ToolSet::Avascope => (avascope::tools()?, Access::Mutate),
            set => (native::tools(set == ToolSet::All)?, Access::Input),
        };
        let access = if settings.enable_mutation { Access::Mutate } else { usual_access };
        let binding = settings.pid.map(|pid| Binding::new(pid, access.min(settings.max_access)));
        let binding = binding.transpose()?.map(Arc::new);
        Ok(Self {
            settings,
            tools: tools.into(),
            process,
            binding,
            running: Arc::default(),
            stdin_closed: ClientGone::default(),
        })
    }

    /// Waits for ever when the server is bound to no app.
    pub async fn app_has_ended(&self) {
        let Some(binding) = &self.binding else { return std::future::pending().await };
        loop {
            tokio::time::sleep(APP_POLL).await;
            if !binding.app.is_running() {
                return;
            }
        }
    }

    /// If the server is killed instead, each keeper notices, and ends its app.
    pub fn shut_down(&self) {
        self.running.lock().iter().for_each(|running| running.values().for_each(Progress::cancel));
        // The record of a preview with a session of its own stays, and its keeper ends its host.
        let is_ours = |session: &Session| match session.origin() {
            Origin::Launched(spec) => {
                spec.owner == Some(self.process) && !xamine_preview::is_own_preview(session)
            }
            _ => self.binding.as_ref().is_some_and(|binding| binding.has_made(session)),
        };
        for mut session in Store::locate().iter().flat_map(Store::unclosed).filter(is_ours) {
            _ = session.close(false);
        }
    }

    fn run(&self, request: CallToolRequestParams, progress: Progress) -> CallToolResult {
        let host = Host { progress, ceiling: self.settings.max_access, server: Some(self.process) };
        let cx = Context::new(host, xamine_workflow::REGISTRY).with_front_ends(crate::front_ends);
        let cx = self.binding.iter().try_fold(cx, |cx, binding| binding.enter(cx));
        let (name, given) = (&request.name, request.arguments.unwrap_or_default());
        match self.settings.tools {
            ToolSet::Snoop => snoop::call(name, given, cx),
            ToolSet::Avascope => avascope::call(name, given, cx),
            _ => native::call(name, given, cx, self.settings.structured),
        }
    }
}

impl<'s> Running<'s> {
    fn new(server: &'s Server, progress: Progress) -> Self {
        let mut running = server.running.lock().unwrap_or_else(PoisonError::into_inner);
        let key = running.last_key_value().map_or(0, |(last, _)| last + 1);
        running.insert(key, progress);
        Self(server, key)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let progress = self.0.running.lock().ok().and_then(|mut running| running.remove(&self.1));
        progress.inspect(Progress::cancel);
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let (name, instructions) = match self.settings.tools {
            ToolSet::Snoop => ("snoop-mcp", snoop::INSTRUCTIONS),
            ToolSet::Avascope => ("avascope", avascope::INSTRUCTIONS),
            _ => ("xamine", native::INSTRUCTIONS),
        };
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(name, env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name) else {
            let instead = match self.settings.tools {
                ToolSet::Default | ToolSet::All => "; the command tool runs any command line",
                ToolSet::Snoop | ToolSet::Avascope => "",
            };
            let message = format!("there is no tool {:?}{instead}", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let of_http = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        let ClientGone(gone) = of_http.unwrap_or(&self.stdin_closed);
        // A script may close stdin and then read the answers, so a call that only looks goes on.
        let sends_input =
            tool.annotations.as_ref().is_some_and(|hints| hints.destructive_hint == Some(true));
        let (sender, mut messages) = mpsc::unbounded_channel();
        let progress = Progress::new(move |message| _ = sender.send(message.to_owned()));
        let _running = Running::new(self, progress.clone());
        let (server, workers_progress) = (self.clone(), progress.clone());
        let mut work = tokio::task::spawn_blocking(move || server.run(request, workers_progress));

        let mut steps = 0.0;
        let result = loop {
            tokio::select! {
                biased;
                Some(message) = messages.recv() => {
                    steps += 1.0;
                    if let Some(token) = context.meta.get_progress_token() {
                        _ = context.peer.notify_progress(ProgressNotificationParam::new(token, steps).with_message(message)).await;
                    }
                }
                result = &mut work => break result,
                () = context.ct.cancelled(), if progress.check().is_ok() => progress.cancel(),
                () = gone.cancelled(), if sends_input && progress.check().is_ok() => progress.cancel(),
            }
        };
        Ok(result.map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?.into())
    }
}
