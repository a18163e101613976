//! Builds the probe with the .NET SDK, and lists its files for `include_bytes!`.

use std::{env, fmt::Write, fs, path::Path, process::Command};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// Each assembly, and the folder of its build.
const ASSEMBLIES: [(&str, &str); 3] = [
    ("Xamine.Probe", "release_net6.0"),
    ("Xamine.Probe.Avalonia11", "release"),
    ("Xamine.Probe.Avalonia12", "release"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = Path::new(&env::var("OUT_DIR")?).to_owned();
    let sources = WalkDir::new(root.join("probe")).into_iter().filter_entry(|entry| {
        !matches!(entry.file_name().to_str(), Some("bin" | "obj" | "Xamine.Probe.Tests"))
    });
    for source in sources.flatten().filter(|entry| entry.file_type().is_file()) {
        println!("cargo::rerun-if-changed={}", source.path().display());
    }
    for settings in ["Directory.Build.props", "Directory.Packages.props"] {
        println!("cargo::rerun-if-changed={}", root.join(settings).display());
    }

    let build = Command::new("dotnet")
        .args(["build", "--configuration", "Release", "--nologo", "--disable-build-servers"])
        .arg(root.join("probe/Probe.slnx"))
        .arg("--artifacts-path")
        .arg(out.join("probe"))
        .output()
        .map_err(|cause| {
            format!("cannot run dotnet ({cause}): building Xamine needs the .NET 10 SDK")
        })?;
    if !build.status.success() {
        let log = String::from_utf8_lossy(&build.stdout) + String::from_utf8_lossy(&build.stderr);
        log.lines()
            .filter(|line| line.contains("error"))
            .take(20)
            .for_each(|line| println!("cargo::warning={line}"));
        return Err("the probe does not build".into());
    }

    let (mut list, mut hash) = (String::new(), Sha256::new());
    for (assembly, folder) in ASSEMBLIES {
        let name = format!("{assembly}.dll");
        let path = out.join("probe/bin").join(assembly).join(folder).join(&name);
        hash.update(fs::read(&path)?);
        write!(list, "({name:?}, include_bytes!({path:?})),")?;
    }
    let hash = hex::encode(&hash.finalize()[..8]);
    let code =
        format!("const HASH: &str = {hash:?};\nstatic FILES: &[(&str, &[u8])] = &[{list}];\n");
    Ok(fs::write(out.join("probe_files.rs"), code)?)
}
