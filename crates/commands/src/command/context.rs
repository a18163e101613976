//! The one way to call a command, and what a command knows of its caller.

use std::{
    env,
    sync::{Arc, OnceLock},
};

use xamine_driver::{ConnectOptions, Host, Rules};
use xamine_profile::blocked_stack;
use xamine_session::{SUSPENDED, Session, Store, view::Actor};

use crate::{Options, Registry, prelude::*};

pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Context {
    pub host: Host,
    pub options: Options,
    pub rules: Rules,
    /// The commands that a user's line may name.
    pub registry: Registry,
    pub actor: Actor,
    pub(crate) is_replay: bool,
    /// The timeout that the running command was itself given, which its replay gets too.
    pub(crate) own_timeout: Option<f64>,
    /// The front end ends with the app of its session.
    pub(crate) is_bound: bool,
    pub(crate) store: Option<Store>,
    /// The first session that the user's command has used, at any depth of commands.
    pub(crate) used_session: Option<Arc<OnceLock<Session>>>,
    /// The commands that only the binary has.
    pub(crate) front_ends: fn() -> Vec<clap::Command>,
}

impl Context {
    pub fn new(host: Host, registry: Registry) -> Self {
        Self {
            host,
            registry,
            options: Options::default(),
            rules: Rules::default(),
            actor: Actor::Agent,
            is_replay: false,
            own_timeout: None,
            is_bound: false,
            store: None,
            used_session: None,
            front_ends: Vec::new,
        }
    }

    /// Runs a command, and fails unless it achieved what was asked.
    pub fn call<C: Command>(&self, command: C) -> Result<C::Output> {
        let output = self.report(command)?;
        output.failure().map_or(Ok(output), Err)
    }

    /// Runs a command, and returns its result even if that has a [`Report::failure`].
    pub fn report<C: Command>(&self, command: C) -> Result<C::Output> {
        let started = Instant::now();
        let result = self.permit(&command).and_then(|()| self.run_across_handover(&command));
        let result = result
            .map_err(|error| if C::EXPLAINS_BUSY_APP { self.with_stack(error) } else { error });
        let failure = match &result {
            Ok(output) => output.failure().map(|error| error.code),
            Err(error) => Some(error.code),
        };
        if let Ok(store) = self.store() {
            store.log_command(C::NAME, failure, started.elapsed());
        }
        self.tell_view(&command, &result);
        result
    }

    /// Runs a read, or an action that has sent nothing, again if the app went on in a new process meanwhile.
    fn run_across_handover<C: Command>(&self, command: &C) -> Result<C::Output> {
        let can_repeat = |error: &Error| {
            matches!(C::GROUP, Group::Look | Group::Act)
                && (!command.changes_app() || error.details.dispatched == Some(Dispatched::No))
        };
        match command.clone().run(self) {
            Err(error) if error.is_handover() && can_repeat(&error) => command.clone().run(self),
            result => result,
        }
    }

    /// Adds what the app is doing to an error that says that it is busy.
    pub fn with_stack(&self, mut error: Error) -> Error {
        if !error.is_busy() || error.details.stack_is_shown || error.has_reason(SUSPENDED) {
            return error;
        }
        let options = ConnectOptions { window: None, ..self.connect_options() };
        let app = self.session().and_then(|session| App::connect(&session, options));
        let Some(stack) = app.ok().and_then(|mut app| blocked_stack(&mut app)) else {
            return error;
        };
        // A timeout's own message says how far its work has got.
        error = match error.code {
            ErrorCode::DispatcherBusy => Error { message: stack.headline, ..error },
            _ => error.lines([stack.headline]),
        };
        error.details.stack_is_shown = true;
        let error = error.lines(stack.frames);
        // Input that the app may have taken must not be sent again.
        match error.details.dispatched {
            Some(Dispatched::Yes | Dispatched::Unknown) => error,
            _ => error
                .hint("xamine stack; if the work is only slow, try again with a longer --timeout"),
        }
    }

    fn permit<C: Command>(&self, command: &C) -> Result<()> {
        self.host.permit(command.access()).map_err(|error| match C::GROUP {
            Group::Act => error.dispatched(Dispatched::No),
            _ => error,
        })
    }

    pub fn in_store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    pub fn with_front_ends(self, front_ends: fn() -> Vec<clap::Command>) -> Self {
        Self { front_ends, ..self }
    }

    /// Replaces the options that `options` sets, and keeps the others.
    pub fn with_options(self, options: Options) -> Self {
        Self { options: options.or(&self.options), ..self }
    }

    pub fn bound_to(self, session: String) -> Self {
        Self {
            is_bound: true,
            ..self.with_options(Options { session: Some(session), ..Default::default() })
        }
    }

    pub fn store(&self) -> Result<Store> {
        self.store.clone().map_or_else(Store::locate, Ok)
    }

    pub fn session_name(&self) -> Option<String> {
        let name = self.options.session.clone().or_else(|| env::var("XAMINE_SESSION").ok());
        name.filter(|name| !name.is_empty())
    }

    pub fn session(&self) -> Result<Session> {
        let session = self.store()?.choose(self.session_name().as_deref())?;
        self.note_session(&session);
        Ok(session)
    }

    /// Lets the reply say so if the app of this session has handed over.
    pub(crate) fn note_session(&self, session: &Session) {
        if let Some(used) = &self.used_session {
            used.get_or_init(|| session.clone());
        }
    }

    pub fn app(&self) -> Result<App> {
        App::connect(&self.session()?, self.connect_options())
    }

    pub fn connect_options(&self) -> ConnectOptions {
        ConnectOptions {
            host: self.host.clone(),
            timeout: self.timeout(),
            window: self.options.window.clone(),
            rules: self.rules.clone(),
        }
    }

    pub fn timeout(&self) -> Duration {
        self.timeout_or(DEFAULT_TIMEOUT)
    }

    pub fn timeout_or(&self, default: Duration) -> Duration {
        self.options.timeout.map_or(default, Duration::from_secs_f64)
    }
}
