//! The options that every command takes.

use clap::Args;

use crate::parameters::Between;

const DEFAULT_BUDGET: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Needed only when there are several
    #[arg(long, value_name = "NAME")]
    pub session: Option<String>,
    /// Look in one window: its ref, title or #name
    #[arg(long)]
    pub window: Option<String>,
    /// Seconds to wait: 5, or 60 for an app to start
    #[arg(long, between = 0.0..=86400.0)]
    pub timeout: Option<f64>,
    /// Most characters of text to print [default: 20000]
    #[arg(long, between = 500u32..=100_000_000)]
    pub budget: Option<u32>,
    /// Print the full record, as one JSON envelope
    #[arg(long)]
    pub json: bool,
}

impl Options {
    pub fn syntax() -> clap::Command {
        Self::augment_args(clap::Command::new("xamine"))
    }

    /// Takes what is not set from `outer`.
    pub(crate) fn or(self, outer: &Self) -> Self {
        Self {
            session: self.session.or_else(|| outer.session.clone()),
            window: self.window.or_else(|| outer.window.clone()),
            timeout: self.timeout.or(outer.timeout),
            budget: self.budget.or(outer.budget),
            json: self.json || outer.json,
        }
    }

    pub fn budget(&self) -> usize {
        self.budget.map_or(DEFAULT_BUDGET, |budget| budget as usize)
    }
}
