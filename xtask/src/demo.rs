//! Launches a sample and drives it.

use std::path::Path;

use anyhow::Result;
use xshell::Shell;

use crate::xamine::{self, Xamine};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Framework {
    Avalonia,
    Wpf,
}

pub fn run(shell: &Shell, framework: Framework) -> Result<()> {
    play(&xamine::build(shell, false)?, framework, |text| print!("{text}"))
}

/// Gives each command line and its output to `print`.
pub fn play(binary: &Path, framework: Framework, print: fn(&str)) -> Result<()> {
    let sample = format!("samples/Orders.{framework:?}");
    let xamine = Xamine::new(binary.to_owned())?;
    let script: [&[&str]; 9] = [
        &["launch", &sample],
        &["problems"],
        &["select", "#orders", "9003"],
        &["fill", "#quantity", "12"],
        &["toggle", "#express"],
        &["click", "#save"],
        &["expand", "#status"],
        &["screenshot", "--out", "target/demo.png"],
        &["close"],
    ];
    for line in script {
        let words = line
            .iter()
            .map(|word| if word.starts_with('#') { format!("'{word}'") } else { word.to_string() });
        print(&format!("\n$ xamine {}\n", words.collect::<Vec<_>>().join(" ")));
        print(&xamine.read(line)?);
    }
    Ok(())
}
