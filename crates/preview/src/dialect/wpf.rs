//! WPF loads each file by itself, with a reader that understands less than the build does.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use xamine_base::prelude::*;
use xamine_protocol::{Framework, XamlUnit};

use super::{Dialect, Units};
use crate::{bare_app::BareAppSettings, documents::Documents, includes::includes};

pub(super) struct Wpf;

impl Dialect for Wpf {
    fn bare_app(&self, _: &dyn Fn() -> Result<Option<PathBuf>>) -> Result<BareAppSettings> {
        Ok(BareAppSettings {
            platform: "-windows",
            properties: "<UseWPF>true</UseWPF>",
            packages: Vec::new(),
        })
    }

    fn fragment_needs_build(&self, text: &str) -> Option<&'static str> {
        xamine_xaml::wpf::needs_build(text).then_some(xamine_xaml::wpf::WHY_BUILD)
    }

    fn inlines_classless_files(&self) -> bool {
        false
    }

    fn code_to_find(&self, name: &str) -> String {
        format!("FindName(\"{name}\")")
    }

    fn units(&self, documents: &mut Documents, view: &Path) -> Result<Units> {
        let mut edits = Vec::new();
        for file in documents.edited_of(Framework::Wpf)? {
            let facts = &documents.get(&file)?.facts;
            let is_replaceable = facts.class.is_some() || facts.is_dictionary;
            if is_replaceable && documents.sources.address_of(&file).is_some() {
                edits.push(unit(documents, &file)?);
            }
        }
        Ok(Units { view: unit(documents, view)?, edits })
    }

    fn unit(
        &self,
        documents: &mut Documents,
        file: &Path,
        _: &BTreeSet<PathBuf>,
    ) -> Result<XamlUnit> {
        unit(documents, file)
    }

    fn need_of_build(&self, documents: &mut Documents, file: &Path) -> Option<&'static str> {
        let document = documents.loaded.get(file)?;
        if document.facts.class.is_some() && documents.sources.address_of(file).is_none() {
            return Some("the view is linked from outside its project");
        }
        xamine_xaml::wpf::needs_build(&document.text).then_some(xamine_xaml::wpf::WHY_BUILD)
    }

    fn default_styles_with(&self, documents: &mut Documents, file: &Path) -> Vec<PathBuf> {
        let generic =
            documents.sources.xaml_files().filter(|own| paths::is_named(own, &["Generic.xaml"]));
        let mut generic = generic.map(Path::to_owned).collect_vec();
        generic.retain(|own| with_merged(documents, own).iter().any(|merged| merged == file));
        generic
    }

    /// Chooses the dictionary with the shortest name that has the theme as one of its words.
    fn theme_address(&self, documents: &mut Documents, theme: &str) -> Option<String> {
        let has_theme = |file: &&Path| {
            let name = paths::stem(file);
            name.eq_ignore_ascii_case(theme)
                || name.to_snake_case().split('_').any(|word| word.eq_ignore_ascii_case(theme))
        };
        let files = documents.sources.xaml_files().filter(has_theme).map(Path::to_owned);
        let file = files
            .sorted_by_key(|file| paths::stem(file).len())
            .find(|file| documents.get(file).is_ok_and(|document| document.facts.is_dictionary))?;
        let address = documents.sources.address_of(&file)?;
        Some(format!("pack://application:,,,/{};component/{}", address.assembly, address.path))
    }

    fn design_markup(&self, view_text: &str) -> Option<String> {
        xamine_xaml::wpf::design_markup(view_text)
    }
}

fn unit(documents: &mut Documents, file: &Path) -> Result<XamlUnit> {
    let mut document = documents.for_host(file)?;
    document.text = xamine_xaml::wpf::without_class_directives(&document.text);
    Ok(XamlUnit { documents: vec![document] })
}

/// Returns a dictionary's file, and all the files that it merges.
fn with_merged(documents: &mut Documents, file: &Path) -> Vec<PathBuf> {
    let (mut pending, mut found) = (vec![file.to_owned()], Vec::new());
    while let Some(file) = pending.pop() {
        if !found.contains(&file) && documents.get(&file).is_ok() {
            pending.extend(includes(documents, &file).into_iter().map(|include| include.file));
            found.push(file);
        }
    }
    found
}
