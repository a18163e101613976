mod app;
mod client;
mod edit_table;
mod edits;
mod flavor;
mod normalize;
mod oracle;
mod picture;
mod running;
pub mod scatter;
mod sketches;
mod table;
mod transcript;
mod user;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use walkdir::WalkDir;

pub use client::Client;
pub use edit_table::Edit;
pub use edits::{Appearance, Edits};
pub use flavor::Flavor;
pub use oracle::compare_with_restarts;
pub use picture::Picture;
pub use running::{Running, Surroundings, wine};
pub use sketches::Sketches;
pub use table::{Table, table_text};
pub use transcript::Transcript;
pub use user::{Text, User, with_timeout};

/// The longest that the harness waits for a condition.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Launched,
    Attached,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Setup {
    pub flavor: Flavor,
    pub route: Route,
}

impl Setup {
    /// WPF records source positions only if it is told to when it starts, and Avalonia only from 11.3.12.
    pub fn has_source_positions(self) -> bool {
        self.flavor != Flavor::OldestAvalonia
            && (!self.flavor.is_wpf() || self.route == Route::Launched)
    }
}

/// Builds the test apps and sets up Wine, so that no test waits for that and no test's time includes it.
pub fn prepare(flavors: BTreeSet<Flavor>) {
    let (wpf, avalonia): (Vec<_>, Vec<_>) = flavors.into_iter().partition(|flavor| flavor.is_wpf());
    thread::scope(|scope| {
        scope.spawn(|| {
            for flavor in avalonia {
                flavor.executable();
            }
        });
        for flavor in wpf {
            let executable = flavor.executable();
            if cfg!(unix) {
                wine(&executable, &User::new(), None);
            }
        }
    });
}

/// Ends the apps and preview hosts that the cases have shared.
pub fn close_shared() {
    app::close_shared();
    sketches::close_shared();
}

/// Environment variables that make .NET cheaper for apps and builds that live for seconds. A benchmark gets none.
pub fn quick_dotnet_settings() -> Vec<(&'static str, &'static str)> {
    if release().is_some() {
        return Vec::new();
    }
    vec![
        ("DOTNET_EnableWriteXorExecute", "0"),
        ("DOTNET_TC_CallCountThreshold", "2000"),
        // The numbers are hexadecimal. Counting calls is a fifth of a build's time, so it waits for ten seconds.
        ("DOTNET_TC_CallCountingDelayMs", "2710"),
        ("DOTNET_TieredPGO", "0"),
        (
            "CustomAfterMicrosoftCSharpTargets",
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/apps/Precompiled.targets"),
        ),
        ("PrecompiledAvalonia", concat!(env!("CARGO_TARGET_TMPDIR"), "/Avalonia12-Debug/app/")),
        // Avalonia starts another process after each build, to report on it.
        ("AVALONIA_TELEMETRY_OPTOUT", "1"),
        // The build of the whole solution runs the analysers on the same sources.
        ("RunAnalyzers", "false"),
        // An Avalonia build would copy 500 MB of native libraries.
        ("CreateHardLinksForCopyLocalIfPossible", "true"),
    ]
}

/// The files under a folder, without the output of builds. A WPF build keeps a temporary project beside its own.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let is_source = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name != "bin" && name != "obj" && !name.ends_with("_wpftmp.csproj")
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_source).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// A file or folder that `./x test-extended` has built, and has named in an environment variable.
pub fn built_by_xtask(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("run this test with `./x test-extended FILTER`").into()
}

/// `XAMINE_RELEASE` names an optimised build, and then the test apps are optimised too.
pub fn release() -> Option<PathBuf> {
    std::env::var_os("XAMINE_RELEASE").map(PathBuf::from)
}

/// The binary under test. `XAMINE_BINARY` names a binary to use in place of the one that cargo built.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("XAMINE_BINARY").map(PathBuf::from);
    named.or(release()).unwrap_or(env!("CARGO_BIN_EXE_xamine").into())
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

/// Reads a request from tests/workflows, with each `(old, new)` replaced.
#[track_caller]
pub fn request(name: &str, changes: &[(&str, &str)]) -> serde_json::Value {
    let text =
        std::fs::read_to_string(root().join(format!("tests/workflows/{name}.json"))).unwrap();
    let changed = changes.iter().fold(text, |text, (old, new)| {
        assert!(text.contains(old), "{name} has no {old}");
        text.replace(old, new)
    });
    serde_json::from_str(&changed).unwrap()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < LONGEST_WAIT, "never saw that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// In a filter, `a,b` matches a name that contains either part, and `a*b` a name that contains both.
pub fn matches(name: &str, filter: &str) -> bool {
    filter.split(',').any(|wanted| wanted.split('*').all(|part| name.contains(part)))
}

pub fn is_running(pid: u32) -> bool {
    xamine_session::ProcessId::of(pid).is_some()
}

/// Says whether only this user and the system's administrators have access to a file.
pub fn is_owner_only(path: &Path) -> bool {
    let output_of = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{command:?}: {}", Text::of(&output).0);
        String::from_utf8_lossy(&output.stdout).to_lowercase()
    };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077 != 0 {
        return false;
    }
    if !cfg!(windows) {
        return true;
    }
    let user = output_of(&mut Command::new("whoami"));
    let trusted = [user.trim(), r"nt authority\system", r"builtin\administrators", "owner rights"];
    // Each entry of the access list is a line that ends in `ACCOUNT:(RIGHTS)`.
    let listing = output_of(Command::new("icacls").arg(path));
    let accounts: Vec<_> =
        listing.lines().filter_map(|line| Some(line.split_once(":(")?.0)).collect();
    let is_trusted = |account: &&str| trusted.iter().any(|name| account.ends_with(name));
    !accounts.is_empty() && accounts.iter().all(is_trusted)
}
