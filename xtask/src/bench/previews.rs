//! Times previews against a cold one, and `diff` against odiff.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{median, time_of};
use crate::{
    checks::NPM,
    xamine::{Xamine, target_folder},
};

const ODIFF: &str = "odiff-bin@4.5.0";
const COLD_RUNS: usize = 3;
const FIRST_EDITS: usize = 7;

pub fn run(shell: &Shell, xamine: &Xamine) -> Result<()> {
    let folder = shell.create_temp_dir()?;
    let preview = |view: &Path, options: &[&str]| {
        let mut command = xamine.command(&["preview"]);
        command.arg(view).args(options).current_dir(folder.path());
        time_of(command)
    };
    // Each copy is a project that has never been built. NuGet's cache has its packages.
    let mut colds = Vec::new();
    for number in 0..COLD_RUNS {
        xamine.read(&["close", "--all"])?;
        let views = copy_sample(shell, &folder.path().join(number.to_string()))?;
        colds.push((preview(&views.join("MainWindow.axaml"), &["--out", "cold.png"])?, views));
    }
    let views = colds[COLD_RUNS - 1].1.clone();
    colds.sort_by(|one, other| one.0.total_cmp(&other.0));
    let cold = colds[COLD_RUNS / 2].0;
    println!("\n{:<40}{cold:>8.0} ms", "cold preview, with its build");

    let window = views.join("MainWindow.axaml");
    let (text, mut firsts) = (fs::read_to_string(&window)?, Vec::new());
    for edit in 1..=FIRST_EDITS {
        fs::write(&window, text.replacen("Margin=\"24,", &format!("Margin=\"24,{edit}"), 1))?;
        firsts.push(preview(&window, &["--out", "warm.png"])?);
    }
    fs::write(&window, text)?;
    let slowest = firsts.iter().copied().fold(0.0, f64::max);
    println!(
        "{:<40}{slowest:>8.0} ms{:>7.0} times faster, of {firsts:.0?}",
        "the slowest of the first edits",
        cold / slowest
    );

    let variants = [
        "--size",
        "900x600,1280x720,760x540",
        "--theme",
        "light,dark",
        "--culture",
        "en-US,de-DE",
        "--dpi",
        "96,144",
        "--out",
        "all.png",
    ];
    let suite = preview(&window, &variants)?;
    println!(
        "{:<40}{suite:>8.0} ms{:>7.2} cold previews",
        "24 variants, after those",
        suite / cold
    );

    for (edited, old, shown) in [
        ("MainWindow", "Margin=\"24,", "MainWindow"),
        ("OrderView", "Margin=\"0,", "OrderView"),
        ("../Styles/Buttons", "\"Padding\" Value=\"", "MainWindow"),
    ] {
        let file = views.join(format!("{edited}.axaml"));
        let (text, mut edits) = (fs::read_to_string(&file)?, 0);
        let warm = median(|| {
            edits += 1;
            ensure!(text.contains(old), "{edited} has no {old}");
            fs::write(
                &file,
                text.replacen(old, &format!("{old}{}", edits % 3), 1) + &" ".repeat(edits),
            )?;
            preview(&views.join(format!("{shown}.axaml")), &["--out", "warm.png"])
        })?;
        println!(
            "{:<40}{warm:>8.0} ms{:>7.0} times faster",
            format!("edit {} to PNG", edited.trim_start_matches("../")),
            cold / warm
        );
    }

    for (name, changed) in [("first", 0), ("second", 1)] {
        fs::write(views.join("Wall.axaml"), wall_of_text(changed))?;
        preview(
            &views.join("Wall.axaml"),
            &["--size", "3840x2160", "--out", &format!("{name}.png"), "--level", "error"],
        )?;
    }
    let odiff = odiff(shell)?;
    let compare = |mut command: Command, out: &str| {
        command.current_dir(folder.path()).args(["first.png", "second.png"]).args(out.split(' '));
        let started = std::time::Instant::now();
        ensure!(!command.output()?.status.success(), "{command:?} saw no difference");
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    };
    let (theirs, ours) = (
        median(|| compare(Command::new(&odiff), "odiff.png"))?,
        median(|| compare(xamine.command(&["diff"]), "--out diff.png"))?,
    );
    let [their_size, our_size] = ["odiff.png", "diff.png"]
        .map(|name| fs::metadata(folder.path().join(name)).map_or(0, |file| file.len()) / 1000);
    println!("{:<40}{theirs:>8.0} ms{their_size:>7} kB", format!("{ODIFF} on a 4K pair"));
    println!("{:<40}{ours:>8.0} ms{our_size:>7} kB{:>7.2} of its time", "diff", ours / theirs);
    Ok(())
}

/// Gives the folder of its views.
fn copy_sample(shell: &Shell, to: &Path) -> Result<PathBuf> {
    let files = cmd!(shell, "git ls-files samples Directory.Build.props Directory.Packages.props")
        .quiet()
        .read()?;
    for file in files.lines() {
        shell.write_file(to.join(file), shell.read_binary_file(file)?)?;
    }
    Ok(to.join("samples/Orders.Avalonia/Views"))
}

/// Three columns of small text. `changed` goes into every tenth line.
fn wall_of_text(changed: usize) -> String {
    let words = [
        "order", "Lamp", "quantity", "42.00", "shipped", "Harbour", "express", "total", "1001",
        "customer", "Desk",
    ];
    let line = |number: usize| {
        let text: Vec<_> = (0..26)
            .map(|place| {
                words[(number * number
                    + place * place * number
                    + place
                    + usize::from(number.is_multiple_of(10) && place == 25) * changed)
                    % words.len()]
            })
            .collect();
        format!("<TextBlock Text='{number} {}' />", text.join(" "))
    };
    let lines: String = (0..360).map(line).collect();
    format!(
        "<UniformGrid xmlns='https://github.com/avaloniaui' Columns='3' Background='White'>{lines}</UniformGrid>"
    )
}

/// Its own executable, without the script that npm starts it with.
fn odiff(shell: &Shell) -> Result<PathBuf> {
    let folder = target_folder().join("odiff");
    cmd!(shell, "{NPM} install --silent --no-audit --no-fund --prefix {folder} {ODIFF}")
        .quiet()
        .run()?;
    let platform = shell
        .read_dir(folder.join("node_modules/@odiff"))?
        .pop()
        .context("odiff has no build for this machine")?;
    Ok(platform.join(format!("odiff{}", std::env::consts::EXE_SUFFIX)))
}
