//! A command whose type is known only at run time, with the options that it was given.

use std::{
    any::Any,
    fmt::{self, Debug},
    sync::Arc,
};

use xamine_session::Session;

use crate::{Definition, Options, Reply, prelude::*};

#[derive(Clone)]
pub struct Invocation {
    pub definition: &'static Definition,
    pub options: Options,
    pub command: Box<dyn AnyCommand>,
}

/// The methods of [`Command`], for a command in a box.
pub trait AnyCommand: Any + Debug + Send + Sync {
    fn access(&self) -> Access;
    fn changes_app(&self) -> bool;
    fn arguments(&self) -> Arguments;
    fn paths(&mut self) -> Vec<PathArgument<'_>>;
    fn call(&self, cx: &Context) -> Reply;
    fn boxed_clone(&self) -> Box<dyn AnyCommand>;
}

impl<C: Command> AnyCommand for C {
    fn access(&self) -> Access {
        Command::access(self)
    }

    fn changes_app(&self) -> bool {
        Command::changes_app(self)
    }

    fn arguments(&self) -> Arguments {
        Command::arguments(self)
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        Command::paths(self)
    }

    fn call(&self, cx: &Context) -> Reply {
        cx.report(self.clone()).map_or_else(Reply::failed, Reply::new)
    }

    fn boxed_clone(&self) -> Box<dyn AnyCommand> {
        Box::new(self.clone())
    }
}

impl Invocation {
    pub fn of<C: Command>(command: C) -> Self {
        let definition = &const { Definition::of::<C>() };
        Self { definition, options: Options::default(), command: Box::new(command) }
    }

    /// Runs the command. The options that it was not given are the context's.
    pub fn run(&self, cx: &Context) -> Reply {
        let mut cx = cx.clone().with_options(self.options.clone());
        cx.own_timeout = self.options.timeout;
        if cx.used_session.is_some() {
            return self.command.call(&cx);
        }
        // Only the outermost command's reply is sure to be shown.
        let used = cx.used_session.insert(Arc::default()).clone();
        let mut reply = self.command.call(&cx);
        if reply.bytes().is_none()
            && let Some(Ok(Some(session))) = used.get().map(|used| Session::open(&used.folder))
        {
            reply.handover = session.run().take_unreported_handover();
        }
        reply
    }

    pub fn is<C: Command>(&self) -> bool {
        self.downcast::<C>().is_some()
    }

    pub fn downcast<C: Command>(&self) -> Option<&C> {
        (&*self.command as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<C: Command>(&mut self) -> Option<&mut C> {
        (&mut *self.command as &mut dyn Any).downcast_mut()
    }
}

/// This leaves out the definition, whose function addresses differ from one process to the next.
impl Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.command, self.options)
    }
}

impl Clone for Box<dyn AnyCommand> {
    fn clone(&self) -> Self {
        self.as_ref().boxed_clone()
    }
}
