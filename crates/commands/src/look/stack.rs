use xamine_profile::Threads;

use crate::prelude::*;

/// Show what each UI thread is doing now, with the app's frames at file:line.
///
/// It works on a frozen app. It says whether the thread is idle, spins, sleeps, or waits for a task, a lock
/// or I/O. While a UI thread waits, the other threads that are in the app's code are listed too.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Stack {
    /// Every thread, with the framework's frames too
    #[arg(long)]
    pub all: bool,
}

#[derive(Serialize)]
pub struct Stacks {
    #[serde(flatten)]
    pub threads: Threads,
    #[serde(skip)]
    is_unfolded: bool,
}

impl Command for Stack {
    const NAME: &str = "stack";
    const GROUP: Group = Group::Look;
    const EXPLAINS_BUSY_APP: bool = false;
    type Output = Stacks;

    fn run(self, cx: &Context) -> Result<Stacks> {
        Ok(Stacks { threads: Threads::read(&mut cx.app()?, self.all)?, is_unfolded: self.all })
    }
}

impl Report for Stacks {
    fn lines(&self) -> Vec<String> {
        self.threads.lines(self.is_unfolded)
    }
}
