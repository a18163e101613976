//! Builds the probe with the .NET SDK, and for Windows the loaders, and lists their files for `include_bytes!`.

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
const ASSEMBLIES: [(&str, &str, &str); 5] = [
    ("Xamine.Deltas", "release", ""),
    ("Xamine.Probe", "release_net6.0", ""),
    ("Xamine.Probe.Avalonia11", "release", ""),
    ("Xamine.Probe.Avalonia12", "release", ""),
    ("Xamine.Probe.Wpf", "release_net6.0-windows", ""),
];
const WINDOWS_ASSEMBLIES: [(&str, &str, &str); 2] = [
    ("Xamine.Probe", "release_net462", "framework/"),
    ("Xamine.Probe.Wpf", "release_net462", "framework/"),
];

/// .NET's name and Rust's for each architecture. Windows on one of them also runs the apps of those after it.
const ARCHITECTURES: [(&str, &str); 3] = [("arm64", "aarch64"), ("x64", "x86_64"), ("x86", "i686")];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_source = |entry: &walkdir::DirEntry| {
        !matches!(
            entry.file_name().to_str(),
            Some("bin" | "obj" | "target" | "Xamine.Probe.Tests" | "Xamine.Testing")
        )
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
        for (architecture, target) in loader_targets()? {
            let built = build_loader(&root, &out, &target)?;
            for folder in ["", "framework/"] {
                files.extend([("xamine_loader", "dll"), ("xamine_injector", "exe")].map(
                    |(name, kind)| {
                        (
                            format!("{folder}{name}_{architecture}.{kind}"),
                            built.join(format!("{name}.{kind}")),
                        )
                    },
                ));
            }
        }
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

/// Lists the architectures that get a loader, each with Rust's target for it. `XAMINE_LOADERS` names
/// them, as in `x64,x86`. Without it, they are those whose targets are installed.
fn loader_targets() -> Result<Vec<(&'static str, String)>, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=XAMINE_LOADERS");
    let (own_target, chosen) = (env::var("TARGET")?, env::var("XAMINE_LOADERS").ok());
    let (own, system) = own_target.split_once('-').ok_or("the target has no architecture")?;
    let sysroot = Command::new(env::var("RUSTC")?).arg("--print=sysroot").output()?.stdout;
    let installed = Path::new(String::from_utf8(sysroot)?.trim()).join("lib/rustlib");
    let mut targets = Vec::new();
    for (name, processor) in
        ARCHITECTURES.into_iter().skip_while(|(_, processor)| *processor != own)
    {
        let target = format!("{processor}-{system}");
        let is_built = match &chosen {
            Some(chosen) => chosen.split(',').any(|wanted| wanted == name),
            None => processor == own || installed.join(&target).exists(),
        };
        if is_built {
            targets.push((name, target));
        } else if chosen.is_none() {
            println!(
                "cargo::warning={name} apps before .NET 8 need a loader: rustup target add {target}, and build anew"
            );
        }
    }
    Ok(targets)
}

/// Returns the folder that has the loader and its injector.
fn build_loader(root: &Path, out: &Path, target: &str) -> Result<PathBuf, Box<dyn Error>> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .args(["build", "--release", "--locked", "--target", target, "--manifest-path"])
        .arg(root.join("probe/loader/Cargo.toml"))
        // Each target takes its own flags, and not those of Xamine's.
        .env_remove("CARGO_ENCODED_RUSTFLAGS");
    // The app's machine may have no Visual C++ runtime of the loader's architecture.
    if target.ends_with("-msvc") {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+crt-static");
    }
    // Where the standard library is built from source, the loader needs only its core.
    if env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some() {
        cargo.env("CARGO_UNSTABLE_BUILD_STD", "core");
    }
    run(cargo.arg("--target-dir").arg(out.join("loader")), "the loader is built by cargo")?;
    Ok(out.join("loader").join(target).join("release"))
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
