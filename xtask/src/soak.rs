//! Runs one workflow many times on a machine that has no time to spare.

use std::{
    hint,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Instant,
};

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::{
    demo::Framework,
    xamine::{self, Xamine},
};

pub fn run(shell: &Shell, framework: Framework, runs: u32) -> Result<()> {
    let xamine = Xamine::new(xamine::build(shell, true)?)?;
    let app = match framework {
        Framework::Avalonia => "tests/apps/Awkward.Avalonia",
        Framework::Wpf => "tests/apps/Awkward.Wpf",
    };
    xamine.read(&["launch", app, "--", "desk"])?;
    let (is_over, started) = (AtomicBool::new(false), Instant::now());
    let passed = thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(2, usize::from) {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    hint::spin_loop();
                }
            });
        }
        let passes = |number: &u32| {
            let output = xamine.command(&["run", "tests/workflows/two-windows.yaml"]).output();
            let has_passed = output.as_ref().is_ok_and(|output| output.status.success());
            let said = output
                .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
                .unwrap_or_default();
            println!(
                "{number}: {}",
                if has_passed { said.lines().next().unwrap_or_default() } else { &said }
            );
            has_passed
        };
        let passed = (1..=runs).filter(passes).count();
        is_over.store(true, Ordering::Relaxed);
        passed
    });
    println!("{passed} of {runs} passed, in {} s", started.elapsed().as_secs());
    ensure!(passed == runs as usize, "the workflow is flaky");
    Ok(())
}
