//! Removes the uses of a bad resource from a view, so that the rest of it can still be shown.

use xamine_base::prelude::*;
use xamine_protocol::ShowFailure;
use xamine_xaml::{ResourceUse, keys_of_type, undefined_keys, uses_of, without_uses};

use crate::documents::Documents;

/// An attribute that was removed, because the view could not be loaded with it.
pub(crate) struct Repair {
    pub file: PathBuf,
    pub removed: ResourceUse,
    pub key: String,
    /// The type of the resource, if it exists but is not a converter.
    pub wrong_type: Option<String>,
}

/// Repairs the first file that has the fault. It returns `None` if the failure has another cause.
pub(crate) fn repair(
    documents: &mut Documents,
    view: &Path,
    failure: &ShowFailure,
) -> Option<Vec<Repair>> {
    let wrong_type = &failure.wrong_converter_type;
    if failure.missing_resource.is_none() && wrong_type.is_none() {
        return None;
    }
    documents.load_all();
    let texts = documents.loaded.values().map(|document| &document.text);
    let keys = match wrong_type {
        Some(name) => texts.flat_map(|text| keys_of_type(text, name)).collect(),
        None => vec![failure.missing_resource.clone()?],
    };
    for file in documents.loaded.keys().cloned().sorted_by_key(|file| file != view) {
        let text = &documents.loaded[&file].text;
        for key in &keys {
            let mut uses = uses_of(text, key);
            if wrong_type.is_some() {
                uses.retain(|found| found.is_converter);
            } else if !undefined_keys(text).contains(key) {
                // A file that defines the key is not the one that misses it.
                continue;
            }
            if uses.is_empty() {
                continue;
            }
            documents.replace_text(&file, without_uses(text, &uses));
            let repair = |removed| Repair {
                file: file.clone(),
                removed,
                key: key.clone(),
                wrong_type: wrong_type.clone(),
            };
            return Some(uses.into_iter().map(repair).collect());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use xamine_protocol::Framework::Avalonia;

    use super::*;
    use crate::fixture::Workspace;

    fn properties(repairs: &[Repair]) -> Vec<&str> {
        repairs.iter().map(|repair| repair.removed.location.property.as_str()).collect()
    }

    #[test]
    fn a_missing_resource_is_removed_from_the_file_that_lacks_it() {
        let workspace = Workspace::new();
        let defines = "<Color x:Key='Ink'/><Border Tag='{StaticResource Ink}'/>";
        workspace.write_xaml(Avalonia, "App/View.axaml", "Panel", defines);
        workspace.write_xaml(
            Avalonia,
            "App/Part.axaml",
            "Panel",
            "<Border Background='{StaticResource Ink}'/>",
        );
        let (view, part) = (workspace.path("App/View.axaml"), workspace.path("App/Part.axaml"));
        let mut documents = workspace.documents(&[]);

        let failure =
            ShowFailure { missing_resource: Some("Ink".to_owned()), ..Default::default() };
        assert_eq!(properties(&repair(&mut documents, &view, &failure).unwrap()), ["Background"]);
        assert_eq!(documents.edited, [part].into());
        assert!(repair(&mut documents, &view, &failure).is_none());
    }

    #[test]
    fn a_wrong_converter_is_removed_only_where_it_is_used_as_one() {
        let workspace = Workspace::new();
        workspace.write_xaml(
            Avalonia,
            "App/App.axaml",
            "Application",
            "<SolidColorBrush x:Key='Edge'/>",
        );
        let body = "<Label Background='{StaticResource Edge}' Tag='{Binding Converter={StaticResource Edge}}'/>";
        workspace.write_xaml(Avalonia, "App/View.axaml", "Panel", body);
        let view = workspace.path("App/View.axaml");
        let mut documents = workspace.documents(&[]);

        // The message alone repairs nothing, whatever it says.
        let message = "Static resource 'Edge' not found".to_owned();
        assert!(
            repair(&mut documents, &view, &ShowFailure { message, ..Default::default() }).is_none()
        );

        let wrong_converter_type =
            Some("Avalonia.Media.Immutable.ImmutableSolidColorBrush".to_owned());
        let failure = ShowFailure { wrong_converter_type, ..Default::default() };
        assert_eq!(properties(&repair(&mut documents, &view, &failure).unwrap()), ["Tag"]);
        let text = &documents.get(&view).unwrap().text;
        assert!(text.contains("Background") && !text.contains("Converter"), "{text}");
    }
}
