use xamine_profile::leaks::{Findings, LeakFinder};

use super::measured::{self, MeasuredLines};
use crate::{Invocation, prelude::*};

/// A framework's cache is full after this many more rounds, if it has a small limit.
const ROUNDS_TO_FILL_A_CACHE: usize = 10;

/// List the closed windows, detached views and view models that stay alive, and what holds them.
///
/// The lines open something and close it again. They run several times, and what grows with each round is a
/// leak, which exits 1. With no lines it lists what is alive now and not in use. It makes the app collect its
/// garbage, and reads no value from its heap.
#[derive(Debug, Clone, clap::Args)]
pub struct Leaks {
    #[command(flatten)]
    pub lines: MeasuredLines,
    /// How often to run the lines
    #[arg(long, value_name = "N", default_value_t = 3, between = 2u32..=100)]
    pub repeat: u32,
    /// Also give the paths of what is alive and may be kept on purpose
    #[arg(long)]
    pub all: bool,
}

#[derive(Serialize)]
pub struct LeakReport {
    #[serde(flatten)]
    pub findings: Findings,
    /// The rounds that the growth was measured over.
    pub rounds: usize,
    #[serde(skip)]
    shows_kept: bool,
}

impl Command for Leaks {
    const NAME: &str = "leaks";
    const GROUP: Group = Group::Look;
    const EFFECT: Effect = Effect::Changes;
    type Output = LeakReport;

    fn run(self, cx: &Context) -> Result<LeakReport> {
        let commands = self.lines.parse(cx)?;
        let mut finder = LeakFinder::new(cx.app()?);
        if commands.is_empty() {
            return Ok(LeakReport { findings: finder.find(0)?, rounds: 0, shows_kept: self.all });
        }
        let rounds = self.repeat as usize;
        finder.take_baseline()?;
        repeat(cx, &commands, rounds, &mut finder)?;
        let mut findings = finder.find(rounds)?;
        if findings.may_be_a_cache() {
            repeat(cx, &commands, ROUNDS_TO_FILL_A_CACHE, &mut finder)?;
            finder.take_baseline()?;
            repeat(cx, &commands, rounds, &mut finder)?;
            findings = finder.find(rounds)?;
        }
        Ok(LeakReport { findings, rounds, shows_kept: self.all })
    }

    fn changes_app(&self) -> bool {
        !self.lines.lines.is_empty()
    }
}

fn repeat(
    cx: &Context,
    commands: &[Invocation],
    rounds: usize,
    finder: &mut LeakFinder,
) -> Result<()> {
    for round in 1..=rounds {
        if let (_, Some(error)) = measured::run(cx, commands, || finder.note_view_models()) {
            return Err(error.context(format!("round {round}")));
        }
    }
    Ok(())
}

impl Report for LeakReport {
    fn lines(&self) -> Vec<String> {
        self.findings.lines(self.rounds, self.shows_kept)
    }

    fn failure(&self) -> Option<Error> {
        let leaks = self.findings.leaks.len();
        (leaks > 0).then(|| {
            error!(CheckFailed, "the app has {}", count(leaks, "leak"))
                .reason("leak")
                .hint("unsubscribe, stop the timer or remove the reference when the view closes")
        })
    }
}
