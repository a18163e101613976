//! The builds of the test app.

use std::{
    env::consts,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
};

use walkdir::WalkDir;

use super::root;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flavor {
    Avalonia12,
    Avalonia11,
}

impl Flavor {
    pub const ALL: &[Self] = &[Self::Avalonia12, Self::Avalonia11];

    /// What `launch` says of it.
    pub fn versions(self) -> [&'static str; 2] {
        match self {
            Self::Avalonia12 => ["Avalonia 12.", ".NET 10."],
            Self::Avalonia11 => ["Avalonia 11.3.", ".NET 8."],
        }
    }

    /// `file:line` of the line of a page that holds `text`.
    pub fn position(self, page: &str, text: &str) -> String {
        let file = format!("Pages/{page}.axaml");
        let source = fs::read_to_string(self.project().join(&file)).unwrap();
        format!("{file}:{}", source.lines().position(|line| line.contains(text)).unwrap() + 1)
    }

    fn project(self) -> PathBuf {
        root().join("tests/apps/Awkward.Avalonia")
    }

    fn build_arguments(self) -> &'static [&'static str] {
        match self {
            Self::Avalonia12 => &[],
            // Self-contained, so that no .NET 8 need be installed.
            Self::Avalonia11 => &[
                "-p:AvaloniaVersion=11.3.23",
                "-p:DataGridVersion=11.3.13",
                "-p:Runtime=net8.0",
                "--self-contained",
                "--use-current-runtime",
            ],
        }
    }

    /// Builds it, unless no source has changed since the last time.
    pub fn executable(self) -> PathBuf {
        static BUILDING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = BUILDING.lock().expect("an earlier build of the test app failed");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{self:?}"));
        let stamp = folder.join("built");
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let sources = WalkDir::new(root().join("tests/apps"))
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path());
        if sources
            .chain([root().join("Directory.Packages.props")])
            .any(|source| modified(&source) > modified(&stamp))
        {
            let build = Command::new("dotnet")
                .args(["build", "--nologo", "--disable-build-servers"])
                .arg(self.project())
                .args(self.build_arguments())
                .arg("--artifacts-path")
                .arg(&folder)
                .arg("--output")
                .arg(folder.join("app"))
                .output()
                .expect("the .NET SDK is installed");
            assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stdout));
            fs::write(&stamp, "").unwrap();
        }
        folder.join(format!("app/Awkward{}", consts::EXE_SUFFIX))
    }
}
