//! Times whole `xamine` processes, as their users meet them.

mod previews;

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::xamine::{self, Xamine};

/// Enough for .NET to recompile the code that runs often.
const WARM_UP_RUNS: usize = 40;
const TIMED_RUNS: usize = 31;

const ON_EVERY_SIZE: [&[&str]; 3] = [&["snapshot"], &["problems"], &["audit"]];
const ON_THE_SMALLER: [&[&str]; 4] =
    [&["find", "#cell4321"], &["inspect", "#cell4321"], &["click", "#add"], &["screenshot"]];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    Commands,
    Previews,
}

pub fn run(shell: &Shell, only: Option<Part>) -> Result<()> {
    let xamine = Xamine::new(xamine::build(shell, true)?)?;
    if only != Some(Part::Previews) {
        commands(shell, &xamine)?;
    }
    if only != Some(Part::Commands) {
        previews::run(shell, &xamine)?;
    }
    Ok(())
}

fn commands(shell: &Shell, xamine: &Xamine) -> Result<()> {
    time_page(xamine, "huge", &ON_EVERY_SIZE)?;
    xamine.read(&["close"])?;
    time_page(xamine, "large", &[&ON_EVERY_SIZE[..], &ON_THE_SMALLER].concat())?;

    let folder = shell.create_temp_dir()?;
    let empty = folder.path().join(format!("empty{}", std::env::consts::EXE_SUFFIX));
    cmd!(shell, "rustc -O -o {empty} -").stdin("fn main() {}").quiet().run()?;
    let floor = median(|| time_of(Command::new(&empty)))?;
    let windows = median(|| time_of(xamine.command(&["windows"])))?;
    println!(
        "{:<24}{floor:>8.2} ms\n{:<24}{windows:>8.2} ms{:>7.1} empty programs",
        "empty Rust program",
        "windows",
        windows / floor
    );
    Ok(())
}

fn time_page(xamine: &Xamine, page: &str, lines: &[&[&str]]) -> Result<()> {
    xamine.read(&[
        "launch",
        "tests/apps/Awkward.Avalonia",
        "--configuration",
        "Release",
        "--",
        page,
    ])?;
    let mut elements = String::new();
    let bare_walk = median(|| {
        xamine.read(&["click", "#walk", "--timeout", "60"])?;
        let status = xamine.read(&["snapshot", "#status"])?;
        let (count, time) = status
            .split('"')
            .nth(1)
            .and_then(|text| text.split_once(' '))
            .context("the app gave no time")?;
        count.clone_into(&mut elements);
        Ok(time.parse()?)
    })?;
    println!(
        "\n{elements} elements, medians of {TIMED_RUNS} runs\n{:<24}{bare_walk:>8.1} ms",
        "bare walk in the app"
    );
    for line in lines {
        let time = median(|| time_of(xamine.command(line)))?;
        println!("{:<24}{time:>8.1} ms{:>7.1} bare walks", line.join(" "), time / bare_walk);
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
