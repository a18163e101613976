//! A project on disk, for tests that need no build.

use std::{
    fs,
    path::{Path, PathBuf},
};

use xamine_protocol::Framework;

use crate::{documents::Documents, sources::Sources};

pub struct Workspace {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Workspace {
    /// Makes `App/App.csproj`, which references `Lib/Lib.csproj` and links the XAML in `Shared`.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Self {
            root: xamine_base::paths::canonicalize(folder.path()).unwrap(),
            _folder: folder,
        };
        let items =
            "<ProjectReference Include='../Lib/Lib.csproj'/><Page Include='../Shared/*.xaml'/>";
        workspace.write("App/App.csproj", &format!("<Project>{items}</Project>"));
        workspace.write("Lib/Lib.csproj", "<Project/>");
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(Path::new(name).components().collect::<PathBuf>())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Writes a XAML file whose body is on line 2. `root` is the root's tag and attributes.
    pub fn write_xaml(&self, framework: Framework, name: &str, root: &str, body: &str) {
        let namespace = match framework {
            Framework::Avalonia => "https://github.com/avaloniaui",
            Framework::Wpf => "http://schemas.microsoft.com/winfx/2006/xaml/presentation",
        };
        let x = "http://schemas.microsoft.com/winfx/2006/xaml";
        let tag = root.split(' ').next().unwrap();
        self.write(name, &format!("<{root} xmlns='{namespace}' xmlns:x='{x}'>\n{body}\n</{tag}>"));
    }

    pub fn sources(&self) -> Sources {
        Sources::of(&[self.path("App/App.csproj")])
    }

    pub fn documents(&self, edited: &[&str]) -> Documents {
        Documents::new(self.sources(), edited.iter().map(|name| self.path(name)).collect())
    }
}
