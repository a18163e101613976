use anyhow::Result;
use xshell::Shell;

use crate::xamine::{self, Xamine};

pub fn run(shell: &Shell) -> Result<()> {
    let xamine = Xamine::new(xamine::build(shell, false)?)?;
    let script: [&[&str]; 9] = [
        &["launch", "samples/Orders.Avalonia"],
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
        println!("\n$ xamine {}", words.collect::<Vec<_>>().join(" "));
        print!("{}", xamine.read(line)?);
    }
    Ok(())
}
