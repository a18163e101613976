//! Development tasks. `./x` calls these after installing what they need.

mod bench;
mod checks;
mod codegen;
mod cross;
mod demo;
mod dist;
mod fuzz;
mod trials;
mod windows;
mod xamine;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build Xamine, launch the sample, drive it and save a screenshot
    Demo {
        #[arg(default_value = "avalonia")]
        framework: demo::Framework,
    },
    /// On Linux, build xamine.exe and print its path
    Windows,
    /// Run Clippy on the code for Windows
    WindowsLints,
    /// Check that the workspace compiles for macOS
    Macos,
    /// Check that the workspace compiles for Windows on ARM
    WindowsArm,
    /// Check formatting and lints, and run the unit tests and the suite; with a filter, only the suite's matching tests
    Test { filter: Option<String> },
    /// Run the manual's examples, and the suite's tests that take over 20 seconds
    TestLong,
    /// Test packaging, xamine.exe, the demos and the remaining runtimes
    TestExtended { filter: Option<String> },
    /// Compile the tests, and run none
    BuildTests,
    /// Time the main commands on windows of 10,000 and 100,000 elements, previews, diff, reloads and traces
    Bench {
        only: Option<bench::Part>,
        /// For reloads and tracing: avalonia, wpf or a part's name, or two of them joined by `*`
        filter: Option<String>,
    },
    /// Stress an app for a long time: many clients, broken clients, kills, a full disk
    Soak {
        /// The default is both frameworks
        framework: Option<demo::Framework>,
        /// How often to run a workflow of 30 steps with every core busy
        #[arg(long, default_value_t = 10)]
        runs: u32,
        /// Run only the parts whose names contain this, such as reloads
        #[arg(long)]
        only: Option<String>,
    },
    /// Try each limit just below and just above, under a cap on memory
    Limits,
    /// Run the fuzz targets side by side
    Fuzz {
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Make the archives, the NuGet packages and the release manifest
    Dist(dist::Dist),
    /// Write the probe's wire types, the testing package's API, the command reference and the JSON Schemas
    Codegen,
    /// Format all code
    Format,
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let shell = shell()?;
    match Task::parse() {
        Task::Demo { framework } => demo::run(&shell, framework),
        Task::Windows => windows::build(&shell, false).map(|path| println!("{}", path.display())),
        Task::WindowsLints => cross::lint_for_windows(&shell),
        Task::Macos => cross::check(&shell, "aarch64-apple-darwin"),
        Task::WindowsArm => cross::check(&shell, "aarch64-pc-windows-msvc"),
        Task::Dist(dist) => dist::run(&shell, dist),
        Task::Test { filter: None } => checks::quick(&shell),
        Task::Test { filter: Some(filter) } => checks::filtered(&shell, &filter),
        Task::TestLong => checks::long(&shell),
        Task::TestExtended { filter } => checks::extended(&shell, filter.as_deref()),
        Task::BuildTests => checks::build_tests(&shell).map(drop),
        Task::Bench { only, filter } => bench::run(&shell, only, &filter.unwrap_or_default()),
        Task::Soak { framework, runs, only } => {
            shell.set_var("XAMINE_SOAK_RUNS", runs.to_string());
            trials::run(&shell, framework, &format!("soak*{}", only.unwrap_or_default()))
        }
        Task::Limits => trials::run(&shell, Some(demo::Framework::Avalonia), "limits"),
        Task::Fuzz { seconds } => fuzz::run(&shell, seconds),
        Task::Codegen => {
            codegen::run()?;
            cmd!(shell, "cargo test --locked --workspace --lib the_committed_testing_package")
                .env("XAMINE_ACCEPT", "1")
                .run()?;
            let binary = xamine::build(&shell, false)?;
            for schema in
                ["workflow", "test-profiles", "audit", "preview-profiles", "baseline-suite"]
                    .map(|name| format!("{name}.schema.json"))
            {
                shell.write_file(
                    format!("schemas/{schema}"),
                    cmd!(shell, "{binary} help {schema}").output()?.stdout,
                )?;
            }
            Ok(shell.write_file(
                "docs/commands.md",
                cmd!(shell, "{binary} help reference").output()?.stdout,
            )?)
        }
        Task::Format => checks::format(&shell),
    }
}

fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    shell.set_var("DOTNET_NOLOGO", "1");
    shell.set_var("AVALONIA_TELEMETRY_OPTOUT", "1");
    Ok(shell)
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().map(Path::to_owned).unwrap_or_default()
}
