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
    /// Rounds to measure; more run if only the framework holds a leak
    #[arg(long, default_value_t = 3, between = 2u32..=100)]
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
    /// How often the lines ran in all.
    #[serde(rename = "roundsRun")]
    pub rounds_run: usize,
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
            return Ok(LeakReport {
                findings: finder.find(0)?,
                rounds: 0,
                rounds_run: 0,
                shows_kept: self.all,
            });
        }
        let rounds = self.repeat as usize;
        finder.take_baseline()?;
        // Each round ends where it began, so a replay needs only the first.
        let mut again = cx.clone();
        again.rules.is_repetition = true;
        repeat(cx, &commands, 1..=1, &mut finder)?;
        repeat(&again, &commands, 2..=rounds, &mut finder)?;
        let mut findings = finder.find(rounds)?;
        let mut rounds_run = rounds;
        if findings.may_be_a_cache() {
            rounds_run += ROUNDS_TO_FILL_A_CACHE + rounds;
            repeat(&again, &commands, 1..=ROUNDS_TO_FILL_A_CACHE, &mut finder)?;
            finder.take_baseline()?;
            repeat(&again, &commands, 1..=rounds, &mut finder)?;
            findings = finder.find(rounds)?;
        }
        Ok(LeakReport { findings, rounds, rounds_run, shows_kept: self.all })
    }

    fn changes_app(&self) -> bool {
        !self.lines.lines.is_empty()
    }
}

fn repeat(
    cx: &Context,
    commands: &[Invocation],
    rounds: std::ops::RangeInclusive<usize>,
    finder: &mut LeakFinder,
) -> Result<()> {
    for round in rounds {
        if let (_, Some(error)) = measured::run(cx, commands, || finder.note_view_models()) {
            return Err(error.context(format!("round {round}")));
        }
    }
    Ok(())
}

impl Report for LeakReport {
    fn lines(&self) -> Vec<String> {
        let Self { findings, rounds, rounds_run, shows_kept } = self;
        let more = (rounds_run > rounds).then(|| {
            format!("the lines ran {rounds_run} times in all, to tell a cache from a leak")
        });
        chain(findings.lines(*rounds, *shows_kept), more).collect()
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
