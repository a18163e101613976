//! Builds the probe with the .NET SDK, and for Windows the loader, and lists their files for `include_bytes!`.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// Each assembly, the folder of its build, and the folder that it is unpacked to.
const ASSEMBLIES: [(&str, &str, &str); 4] = [
    ("Xamine.Probe", "release_net6.0", ""),
    ("Xamine.Probe.Avalonia11", "release", ""),
    ("Xamine.Probe.Avalonia12", "release", ""),
    ("Xamine.Probe.Wpf", "release_net6.0-windows", ""),
];
const WINDOWS_ASSEMBLIES: [(&str, &str, &str); 2] = [
    ("Xamine.Probe", "release_net462", "framework/"),
    ("Xamine.Probe.Wpf", "release_net462", "framework/"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_source = |entry: &walkdir::DirEntry| {
        !matches!(entry.file_name().to_str(), Some("bin" | "obj" | "target" | "Xamine.Probe.Tests"))
    };
    let sources = WalkDir::new(root.join("probe"))
        .into_iter()
        .filter_entry(is_source)
        .flatten()
        .map(walkdir::DirEntry::into_path);
    for source in sources
        .filter(|path| path.is_file())
        .chain(["Directory.Build.props", "Directory.Packages.props"].map(|name| root.join(name)))
    {
        println!("cargo::rerun-if-changed={}", source.display());
    }

    let built = env::var_os("XAMINE_PROBE_BUILD").map_or(out.join("probe"), PathBuf::from);
    fs::create_dir_all(&built)?;
    let lock = fs::File::create(built.join("lock"))?;
    lock.lock()?;
    let mut dotnet = Command::new("dotnet");
    dotnet
        .args(["build", "--configuration", "Release", "--nologo", "-nodeReuse:false"])
        .arg(root.join("probe/Probe.slnx"));
    run(dotnet.arg("--artifacts-path").arg(&built), "building Xamine needs the .NET 10 SDK")?;
    let is_for_windows = env::var_os("CARGO_CFG_WINDOWS").is_some();
    let mut assemblies = ASSEMBLIES.to_vec();
    if is_for_windows {
        assemblies.extend(WINDOWS_ASSEMBLIES);
    }
    let mut files: Vec<_> = assemblies
        .iter()
        .map(|(name, build, folder)| {
            (format!("{folder}{name}.dll"), built.join(format!("bin/{name}/{build}/{name}.dll")))
        })
        .collect();
    if is_for_windows {
        let loader = build_loader(&root, &out)?;
        files.extend(
            ["", "framework/"].map(|folder| (format!("{folder}xamine_loader.dll"), loader.clone())),
        );
    } else {
        let relay = ["exe", "dll", "runtimeconfig.json"]
            .map(|extension| format!("Xamine.Relay.{extension}"));
        files.extend(
            relay.map(|name| {
                (name.clone(), built.join("bin/Xamine.Relay/release_win-x64").join(name))
            }),
        );
    }

    let (mut list, mut hash) = (String::new(), Sha256::new());
    for (name, path) in files {
        // The file is copied, because the next build in that folder may be of other source.
        let (bytes, path) = (fs::read(path)?, out.join(name.replace('/', "-")));
        fs::write(&path, &bytes)?;
        hash.update(bytes);
        write!(list, "({name:?}, include_bytes!({path:?})),")?;
    }
    let hash = hex::encode(&hash.finalize()[..8]);
    let code =
        format!("const HASH: &str = {hash:?};\nstatic FILES: &[(&str, &[u8])] = &[{list}];\n");
    Ok(fs::write(out.join("probe_files.rs"), code)?)
}

fn build_loader(root: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let target = env::var("TARGET")?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .args(["build", "--release", "--locked", "--target", &target, "--manifest-path"])
        .arg(root.join("probe/loader/Cargo.toml"));
    // Where the standard library is built from source, the loader needs only its core.
    if env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some() {
        cargo.env("CARGO_UNSTABLE_BUILD_STD", "core");
    }
    run(cargo.arg("--target-dir").arg(out.join("loader")), "the loader is built by cargo")?;
    Ok(out.join("loader").join(target).join("release/xamine_loader.dll"))
}

fn run(command: &mut Command, need: &str) -> Result<(), Box<dyn Error>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|cause| format!("cannot run {program} ({cause}): {need}"))?;
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    eprintln!("{log}");
    for line in log.lines().filter(|line| line.contains("error")).take(20) {
        println!("cargo::warning={line}");
    }
    Err(format!("{program} failed").into())
}
