//! The builds of the test app.

use std::{
    env::consts,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use super::{quick_dotnet_settings, release, root, source_files};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flavor {
    Avalonia12,
    Avalonia11,
    /// Avalonia 11.2.0, which the probe is compiled against.
    OldestAvalonia,
    Wpf10,
    Wpf8,
    Wpf6,
    WpfSelfContained,
}

impl Flavor {
    pub(super) const COUNT: usize = Self::WpfSelfContained as usize + 1;

    pub fn is_wpf(self) -> bool {
        !matches!(self, Self::Avalonia12 | Self::Avalonia11 | Self::OldestAvalonia)
    }

    /// The versions of the framework and of .NET, as `launch` prints them.
    pub fn versions(self) -> [&'static str; 2] {
        match self {
            Self::Avalonia12 => ["Avalonia 12.", ".NET 10."],
            Self::Avalonia11 => ["Avalonia 11.3.", ".NET 8."],
            Self::OldestAvalonia => ["Avalonia 11.2.0", ".NET 10."],
            Self::Wpf10 => ["WPF 10.", ".NET 10."],
            Self::Wpf8 | Self::WpfSelfContained => ["WPF 8.", ".NET 8."],
            Self::Wpf6 => ["WPF 6.", ".NET 6."],
        }
    }

    /// The `file:line` of the first line of a page that contains `text`.
    pub fn position(self, page: &str, text: &str) -> String {
        let file = format!("Pages/{page}.{}", if self.is_wpf() { "xaml" } else { "axaml" });
        let source = fs::read_to_string(self.project().with_file_name("").join(&file)).unwrap();
        format!(
            "{}:{}",
            file.replace('/', std::path::MAIN_SEPARATOR_STR),
            source.lines().position(|line| line.contains(text)).unwrap() + 1
        )
    }

    /// The `file:line` of the first line that contains `text`, in a C# file of the test app or of its model.
    pub fn code_position(self, file: &str, text: &str) -> String {
        let paths = [
            self.project().with_file_name(file),
            root().join("tests/apps/Awkward.Model").join(file),
        ];
        let sources = paths.iter().filter_map(|path| fs::read_to_string(path).ok());
        let line =
            sources.filter_map(|source| source.lines().position(|line| line.contains(text))).next();
        format!("{file}:{}", line.unwrap() + 1)
    }

    fn project(self) -> PathBuf {
        root().join(if self.is_wpf() {
            "tests/apps/Awkward.Wpf/Awkward.Wpf.csproj"
        } else {
            "tests/apps/Awkward.Avalonia/Awkward.Avalonia.csproj"
        })
    }

    fn build_arguments(self) -> &'static [&'static str] {
        match self {
            Self::Avalonia12 => &["--use-current-runtime", "--no-self-contained"],
            Self::OldestAvalonia => &[
                "-p:AvaloniaVersion=11.2.0",
                "-p:DataGridVersion=11.2.0",
                "--use-current-runtime",
                "--no-self-contained",
            ],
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

    /// The first call builds the app, if a source has changed since the last build.
    pub fn executable(self) -> PathBuf {
        static BUILT: [OnceLock<PathBuf>; Flavor::COUNT] = [const { OnceLock::new() }; _];
        BUILT[self as usize].get_or_init(|| self.build()).clone()
    }

    fn build(self) -> PathBuf {
        let configuration = if release().is_some() { "Release" } else { "Debug" };
        let folder =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{self:?}-{configuration}"));
        let stamp = folder.join("built");
        if self.has_sources_newer_than(&stamp) {
            println!("building the test app for {self:?}");
            // WPF comes precompiled, the oldest Avalonia is seldom started, and a benchmark is to measure an app as
            // its developer runs it.
            let is_precompiled =
                matches!(self, Self::Avalonia12 | Self::Avalonia11) && release().is_none();
            let verb: &[&str] =
                if is_precompiled { &["publish", "-p:Precompile=true"] } else { &["build"] };
            let build = Command::new("dotnet")
                .args(verb)
                .args(["--nologo", "-nodeReuse:false", "--configuration", configuration])
                .arg(self.project())
                .args(self.build_arguments())
                .arg("--artifacts-path")
                .arg(&folder)
                .arg("--output")
                .arg(folder.join("app"))
                .envs(quick_dotnet_settings())
                .output()
                .expect("the .NET SDK is installed");
            assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stdout));
            fs::write(&stamp, "").unwrap();
        }
        let extension = if self.is_wpf() { ".exe" } else { consts::EXE_SUFFIX };
        folder.join(format!("app/Awkward{extension}"))
    }

    fn has_sources_newer_than(self, stamp: &Path) -> bool {
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let places = [
            self.project().with_file_name(""),
            root().join("tests/apps/Awkward.Model"),
            root().join("probe/Xamine.Agent"),
            root().join("Directory.Packages.props"),
        ];
        let mut sources = places.iter().flat_map(|place| source_files(place));
        sources.any(|source| modified(&source) > modified(stamp))
    }
}
