//! Runs each target of `tests/fuzz` under libFuzzer, on the stable compiler.

use std::{env, fs, process::Command};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const COVERAGE: &str = "--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

/// Each target, and the folder that it starts from.
const TARGETS: [(&str, &str); 5] = [
    ("frames", "tests/fuzz/seeds/frames"),
    ("selectors", "tests/fuzz/seeds/selectors"),
    ("requests", "tests/workflows"),
    ("traces", "tests/fuzz/seeds/traces"),
    ("xaml", "tests/apps/Awkward.Avalonia/Pages"),
];

pub fn run(shell: &Shell, seconds: u32) -> Result<()> {
    let folder = crate::xamine::target_folder().join("fuzz");
    // With a target named, build scripts are left without the coverage.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    cmd!(shell, "cargo build --locked --package xamine-fuzz --features libfuzzer --profile fuzz --target {host} --target-dir {folder}")
        .env("RUSTFLAGS", COVERAGE)
        .run()?;
    let program =
        folder.join(host).join("fuzz").join(format!("xamine-fuzz{}", env::consts::EXE_SUFFIX));
    let mut running = Vec::new();
    for (name, seeds) in TARGETS {
        let (corpus, log) = (
            shell.create_dir(folder.join("corpus").join(name))?,
            folder.join(format!("{name}.log")),
        );
        let (time, found) = (
            format!("-max_total_time={seconds}"),
            format!("-artifact_prefix={}/{name}-", folder.display()),
        );
        let command = cmd!(
            shell,
            "{program} {time} {found} -timeout=20 -rss_limit_mb=2048 -max_len=8192 {corpus} {seeds}"
        );
        running.push((
            name,
            Command::from(command.env("XAMINE_FUZZ", name))
                .stderr(fs::File::create(&log)?)
                .spawn()?,
            log,
        ));
    }
    let mut failed = Vec::new();
    for (name, mut child, log) in running {
        failed.extend((!child.wait()?.success()).then_some(name));
        println!(
            "{name}: {}",
            String::from_utf8_lossy(&fs::read(log)?).lines().last().unwrap_or_default()
        );
    }
    ensure!(
        failed.is_empty(),
        "{} failed; the logs and inputs are in {}",
        failed.join(", "),
        folder.display()
    );
    Ok(())
}
