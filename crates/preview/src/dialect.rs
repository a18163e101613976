//! Everything about previews that differs between the frameworks.

mod avalonia;
#[cfg(test)]
mod tests;
mod wpf;

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_protocol::{Framework, XamlUnit};

use crate::{bare_app::BareAppSettings, documents::Documents};

pub fn of(framework: Framework) -> &'static dyn Dialect {
    match framework {
        Framework::Avalonia => &avalonia::Avalonia,
        Framework::Wpf => &wpf::Wpf,
    }
}

pub trait Dialect {
    /// Returns what an otherwise empty app needs. `library` gives the view's assembly, and may build it.
    fn bare_app(&self, library: &dyn Fn() -> Result<Option<PathBuf>>) -> Result<BareAppSettings>;

    /// Returns the XAML that the host has to load to show the view as it is on disk.
    fn units(&self, documents: &mut Documents, view: &Path) -> Result<Units>;

    /// Returns the files that must be loaded from their text when these have changed.
    fn stale_files(
        &self,
        _documents: &mut Documents,
        changed: BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        changed
    }

    /// Returns a file, followed by those that must be compiled with it.
    fn unit(
        &self,
        documents: &mut Documents,
        file: &Path,
        stale: &BTreeSet<PathBuf>,
    ) -> Result<XamlUnit>;

    /// Says why only a build can bring in this edited file, if that is so.
    fn need_of_build(&self, _documents: &mut Documents, _file: &Path) -> Option<&'static str> {
        None
    }

    /// Says why only a build can make the objects of this piece of markup, if that is so.
    fn fragment_needs_build(&self, _text: &str) -> Option<&'static str> {
        None
    }

    /// Returns whether a file with no class is compiled into the files that include it.
    fn inlines_classless_files(&self) -> bool;

    /// Returns a C# expression, for the code of a view, that finds its element of this name.
    fn code_to_find(&self, name: &str) -> String;

    /// Returns each `Generic.xaml` that is this file, or merges it. WPF reads those only once in a process.
    fn default_styles_with(&self, _documents: &mut Documents, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Finds the run-time XAML compiler, if it is not a part of the framework.
    fn compiler(&self, _assembly: &Path, _project: &Path) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Returns the address of a theme's dictionary, if the framework has no theme variants.
    fn theme_address(&self, _documents: &mut Documents, _theme: &str) -> Option<String> {
        None
    }

    /// Returns markup that makes the design data, if the framework does not read it from the view.
    fn design_markup(&self, _view_text: &str) -> Option<String> {
        None
    }

    /// Returns whether some edit can take effect only through a build.
    fn needs_build(&self, documents: &mut Documents, units: &Units) -> bool {
        let sent = || units.edits.iter().chain([&units.view]).flat_map(|unit| &unit.documents);
        let is_sent = |file: &PathBuf| {
            sent().any(|sent| sent.file == file.to_string_lossy())
                || documents.substituted.values().contains(file)
        };
        !documents.edited.iter().all(is_sent)
            || documents.edited.clone().iter().any(|file| {
                self.need_of_build(documents, file).is_some()
                    || !self.default_styles_with(documents, file).is_empty()
            })
    }
}

pub struct Units {
    pub view: XamlUnit,
    /// The other documents that differ from the build.
    pub edits: Vec<XamlUnit>,
}
