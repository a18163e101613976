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
    Wpf10,
    Wpf8,
    Wpf6,
    WpfSelfContained,
}

impl Flavor {
    /// Those that the whole suite runs on. macOS has no Wine that runs WPF.
    pub const ALL: &[Self] = if cfg!(target_os = "macos") {
        &[Self::Avalonia12, Self::Avalonia11]
    } else {
        &[Self::Avalonia12, Self::Avalonia11, Self::Wpf10, Self::Wpf8]
    };

    pub fn is_wpf(self) -> bool {
        !matches!(self, Self::Avalonia12 | Self::Avalonia11)
    }

    /// What `launch` says of it.
    pub fn versions(self) -> [&'static str; 2] {
        match self {
            Self::Avalonia12 => ["Avalonia 12.", ".NET 10."],
            Self::Avalonia11 => ["Avalonia 11.3.", ".NET 8."],
            Self::Wpf10 => ["WPF 10.", ".NET 10."],
            Self::Wpf8 | Self::WpfSelfContained => ["WPF 8.", ".NET 8."],
            Self::Wpf6 => ["WPF 6.", ".NET 6."],
        }
    }

    /// `file:line` of the line of a page that holds `text`.
    pub fn position(self, page: &str, text: &str) -> String {
        let file = format!("Pages/{page}.{}", if self.is_wpf() { "xaml" } else { "axaml" });
        let source = fs::read_to_string(self.project().join(&file)).unwrap();
        format!(
            "{}:{}",
            file.replace('/', std::path::MAIN_SEPARATOR_STR),
            source.lines().position(|line| line.contains(text)).unwrap() + 1
        )
    }

    fn project(self) -> PathBuf {
        root().join(if self.is_wpf() {
            "tests/apps/Awkward.Wpf"
        } else {
            "tests/apps/Awkward.Avalonia"
        })
    }

    fn build_arguments(self) -> &'static [&'static str] {
        match self {
            Self::Avalonia12 => &[],
            Self::Wpf10 => &["--runtime", "win-x64", "--no-self-contained"],
            Self::Wpf8 => &["-p:Runtime=net8.0", "--runtime", "win-x64", "--no-self-contained"],
            Self::Wpf6 => &["-p:Runtime=net6.0", "--runtime", "win-x64", "--no-self-contained"],
            Self::WpfSelfContained => {
                &["-p:Runtime=net8.0", "--runtime", "win-x64", "--self-contained"]
            }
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
        let _one_at_a_time = BUILDING.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let configuration = super::release().map_or("Debug", |_| "Release");
        let folder =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{self:?}-{configuration}"));
        let stamp = folder.join("built");
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let sources = [
            self.project(),
            root().join("tests/apps/Awkward.Model"),
            root().join("probe/Xamine.Agent"),
        ]
        .into_iter()
        .flat_map(WalkDir::new)
        .flatten()
        .filter(|entry| {
            entry.file_type().is_file()
                && !entry
                    .path()
                    .iter()
                    .rev()
                    .take_while(|part| *part != "apps" && *part != "probe")
                    .any(|part| part == "obj" || part == "bin")
        })
        .map(|entry| entry.into_path());
        if sources
            .chain([root().join("Directory.Packages.props")])
            .any(|source| modified(&source) > modified(&stamp))
        {
            let build = Command::new("dotnet")
                .args([
                    "build",
                    "--nologo",
                    "--disable-build-servers",
                    "--configuration",
                    configuration,
                ])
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
        folder
            .join(format!("app/Awkward{}", if self.is_wpf() { ".exe" } else { consts::EXE_SUFFIX }))
    }
}
