//! The benchmark. That of commands is in `tests/trials`, where it has the suite's apps.

mod previews;

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::{
    demo::Framework,
    trials,
    xamine::{self, Xamine},
};

/// Enough for .NET to recompile the code that runs often.
const WARM_UP_RUNS: usize = 40;
const TIMED_RUNS: usize = 31;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    Commands,
    Avalonia,
    Wpf,
    Previews,
    Reloads,
    Tracing,
    View,
}

pub fn run(shell: &Shell, only: Option<Part>, filter: &str) -> Result<()> {
    match only {
        None | Some(Part::Commands) => trials::run(shell, None, "speed")?,
        Some(Part::Avalonia) => trials::run(shell, Some(Framework::Avalonia), "speed")?,
        Some(Part::Wpf) => trials::run(shell, Some(Framework::Wpf), "speed")?,
        Some(Part::Previews | Part::Reloads | Part::Tracing | Part::View) => {}
    }
    if matches!(only, None | Some(Part::Previews)) {
        previews::run(shell, &Xamine::new(xamine::build(shell, true)?)?)?;
    }
    if matches!(only, None | Some(Part::Reloads)) {
        trials::run(shell, None, &format!("reloads::*{filter}"))?;
    }
    if matches!(only, None | Some(Part::Tracing)) {
        trials::run(shell, None, &format!("tracing::*{filter}"))?;
    }
    if matches!(only, None | Some(Part::View)) {
        crate::checks::bench_view(shell, &xamine::build(shell, true)?)?;
    }
    Ok(())
}

fn time_of(mut command: Command) -> Result<f64> {
    let started = Instant::now();
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut times = (0..WARM_UP_RUNS + TIMED_RUNS)
        .map(|_| measure())
        .collect::<Result<Vec<_>>>()?
        .split_off(WARM_UP_RUNS);
    times.sort_by(f64::total_cmp);
    Ok(times[TIMED_RUNS / 2])
}
