//! What a release consists of, made from one binary for each platform.

mod archive;
mod nuget;

use std::{
    env::consts,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sha2::{Digest, Sha256};
use xshell::Shell;

use crate::{windows, xamine};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The platforms of a published release. The .NET tool refuses to install on any that it does not list.
const RUNTIMES: [&str; 6] =
    ["linux-x64", "linux-arm64", "win-x64", "win-arm64", "osx-x64", "osx-arm64"];

#[derive(clap::Args)]
pub struct Dist {
    /// RID=FILE: pack this binary, and build none. Without it, this machine's, and on Linux that for Windows too
    #[arg(long, value_parser = Binary::parse)]
    binary: Vec<Binary>,
    /// Fail unless there is a binary for every platform of a published release
    #[arg(long)]
    complete: bool,
    /// The folder for the release
    #[arg(long, default_value = "target/dist")]
    out: PathBuf,
}

#[derive(Clone)]
struct Binary {
    /// .NET's name for the platform, such as `linux-x64`.
    runtime: String,
    path: PathBuf,
}

struct Artifact {
    name: String,
    kind: &'static str,
    runtime: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    schema_version: u32,
    version: &'static str,
    artifacts: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: String,
    relative_path: String,
    kind: &'static str,
    runtime_identifier: Option<String>,
    size_bytes: usize,
    sha256: String,
    signature_status: &'static str,
}

impl Binary {
    fn parse(text: &str) -> Result<Self> {
        let (runtime, path) = text.split_once('=').context("expected RID=FILE")?;
        let is_plain = runtime.chars().all(|own| own.is_ascii_alphanumeric() || own == '-');
        ensure!(is_plain && runtime.contains('-'), "a RID is such as linux-x64");
        Ok(Self { runtime: runtime.to_owned(), path: fs::canonicalize(path)? })
    }

    fn is_for_windows(&self) -> bool {
        self.runtime.starts_with("win-")
    }

    fn file_name(&self) -> &'static str {
        if self.is_for_windows() { "xamine.exe" } else { "xamine" }
    }
}

/// .NET's name for this machine's platform.
fn own_runtime() -> String {
    let system = consts::OS.replace("windows", "win").replace("macos", "osx");
    let processor = consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    format!("{system}-{processor}")
}

fn built_here(shell: &Shell) -> Result<Vec<Binary>> {
    let mut binaries = vec![Binary { runtime: own_runtime(), path: xamine::build(shell, true)? }];
    if cfg!(target_os = "linux") {
        binaries.push(Binary { runtime: "win-x64".to_owned(), path: windows::build(shell, true)? });
    }
    Ok(binaries)
}

/// Packs a binary for this machine's platform, and builds none.
pub fn pack_own(shell: &Shell, binary: &Path, out: &Path) -> Result<()> {
    let binary = vec![Binary { runtime: own_runtime(), path: binary.to_owned() }];
    run(shell, Dist { binary, complete: false, out: out.to_owned() })
}

pub fn run(shell: &Shell, Dist { binary, complete, out }: Dist) -> Result<()> {
    let binaries = if binary.is_empty() { built_here(shell)? } else { binary };
    if complete {
        require_every_runtime(binaries.iter().map(|binary| binary.runtime.as_str()).collect())?;
    }
    let out = shell.create_dir(out)?;
    // A file of an earlier release must not be taken for part of this one.
    for file in shell.read_dir(&out)? {
        if file.file_name().is_some_and(|name| {
            ["Xamine.", "xamine-"].iter().any(|start| name.to_string_lossy().starts_with(start))
        }) && file.is_file()
        {
            fs::remove_file(file)?;
        }
    }
    let mut artifacts = nuget::pack(shell, &binaries, &out)?;
    for binary in &binaries {
        artifacts.push(archive::pack(binary, &out)?);
    }
    let artifacts =
        artifacts.into_iter().map(|artifact| entry(artifact, &out)).collect::<Result<Vec<_>>>()?;
    let sums: String =
        artifacts.iter().map(|own| format!("{}  {}\n", own.sha256, own.name)).collect();
    let manifest = Manifest { schema_version: 1, version: VERSION, artifacts };
    fs::write(out.join("release-manifest.json"), serde_json::to_string_pretty(&manifest)? + "\n")?;
    print!("{sums}");
    Ok(fs::write(out.join("SHA256SUMS"), sums)?)
}

fn entry(Artifact { name, kind, runtime }: Artifact, folder: &Path) -> Result<Entry> {
    let bytes = fs::read(folder.join(&name)).with_context(|| format!("{name} was not made"))?;
    Ok(Entry {
        relative_path: name.clone(),
        name,
        kind,
        runtime_identifier: runtime,
        size_bytes: bytes.len(),
        sha256: hex::encode(Sha256::digest(bytes)),
        signature_status: "unsigned",
    })
}

fn require_every_runtime(given: Vec<&str>) -> Result<()> {
    let missing: Vec<_> = RUNTIMES.into_iter().filter(|runtime| !given.contains(runtime)).collect();
    ensure!(missing.is_empty(), "there is no binary for {}", missing.join(", "));
    Ok(())
}

#[test]
fn the_workflow_builds_every_platform_of_a_release() {
    let workflow = fs::read_to_string(crate::root().join(".github/workflows/release.yml")).unwrap();
    let mut built: Vec<_> =
        workflow.split("{ runtime: ").skip(1).filter_map(|row| row.split(',').next()).collect();
    require_every_runtime(built.clone()).unwrap();
    built.retain(|runtime| *runtime != "win-arm64");
    assert_eq!(
        require_every_runtime(built).unwrap_err().to_string(),
        "there is no binary for win-arm64"
    );
}
