//! Avalonia compiles a file that has no class into each file that includes it.

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_protocol::{Framework, XamlUnit};
use xamine_session::preview::compiler;

use super::{Dialect, Units};
use crate::{
    bare_app::BareAppSettings,
    documents::Documents,
    includes::{Include, includes},
};

/// A loose file names no version, so it gets this one.
const DEFAULT_VERSION: &str = "12.1.6";
const PACKAGES: [&str; 3] = ["Avalonia.Desktop", "Avalonia.Themes.Fluent", "Avalonia.Fonts.Inter"];

pub(super) struct Avalonia;

impl Dialect for Avalonia {
    fn bare_app(&self, library: &dyn Fn() -> Result<Option<PathBuf>>) -> Result<BareAppSettings> {
        let version = library()?.as_deref().and_then(compiler::avalonia_version);
        let version = version.as_deref().unwrap_or(DEFAULT_VERSION);
        let packages = PACKAGES.map(|name| (name, version.to_owned())).into();
        Ok(BareAppSettings { packages, ..Default::default() })
    }

    fn inlines_classless_files(&self) -> bool {
        true
    }

    fn code_to_find(&self, name: &str) -> String {
        format!("global::Avalonia.Controls.NameScope.GetNameScope(this)?.Find(\"{name}\")")
    }

    fn units(&self, documents: &mut Documents, view: &Path) -> Result<Units> {
        let edited = documents.edited_of(Framework::Avalonia)?;
        let stale = self.stale_files(documents, edited);
        let mut edits = Vec::new();
        for file in &stale {
            if file != view
                && has_class(documents, file)
                && documents.sources.address_of(file).is_some()
            {
                edits.push(unit(documents, file, &stale)?);
            }
        }
        Ok(Units { view: unit(documents, view, &stale)?, edits })
    }

    fn stale_files(
        &self,
        documents: &mut Documents,
        mut changed: BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        add_includers(documents, &mut changed);
        changed
    }

    fn unit(
        &self,
        documents: &mut Documents,
        file: &Path,
        stale: &BTreeSet<PathBuf>,
    ) -> Result<XamlUnit> {
        unit(documents, file, stale)
    }

    fn compiler(&self, assembly: &Path, project: &Path) -> Result<Option<PathBuf>> {
        compiler::find(assembly, project).map(Some)
    }
}

/// Adds each file that the build compiled a stale file into.
fn add_includers(documents: &mut Documents, stale: &mut BTreeSet<PathBuf>) {
    let mut pending: Vec<_> =
        stale.iter().filter(|file| !has_class(documents, file)).cloned().collect();
    if !pending.is_empty() {
        documents.load_all();
    }
    while let Some(part) = pending.pop() {
        for file in documents.loaded.keys() {
            let includes_part =
                includes(documents, file).iter().any(|include| include.file == part);
            if includes_part && stale.insert(file.clone()) && !has_class(documents, file) {
                pending.push(file.clone());
            }
        }
    }
}

/// Returns a file, followed by the included files that have to be compiled with it.
fn unit(documents: &mut Documents, root: &Path, stale: &BTreeSet<PathBuf>) -> Result<XamlUnit> {
    let root_assembly = documents.sources.address_of(root).map(|address| address.assembly);
    let mut files = vec![root.to_owned()];
    let mut unit = XamlUnit::default();
    while let Some(file) = files.get(unit.documents.len()).cloned() {
        let mut document = documents.for_host(&file)?;
        if document.assembly != root_assembly
            && let Some(assembly) = &document.assembly
        {
            document.text = xamine_xaml::avalonia::with_own_assembly(&document.text, assembly);
        }
        unit.documents.push(document);
        for Include { file: part, is_merged, .. } in includes(documents, &file) {
            let is_needed = is_merged || stale.contains(&part);
            if is_needed && !files.contains(&part) && documents.get(&part)?.facts.class.is_none() {
                files.push(part);
            }
        }
    }
    Ok(unit)
}

fn has_class(documents: &Documents, loaded_file: &Path) -> bool {
    documents.loaded[loaded_file].facts.class.is_some()
}
