//! Something that is wrong in a view that could be rendered. It does not fail the preview.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use xamine_base::prelude::*;
use xamine_driver::{
    Location,
    problem::{element_label, two_lines},
};
use xamine_tree::{Ref, audit::Severity};
use xamine_xaml::AttributeLocation;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub severity: Severity,
    pub rule: String,
    pub message: String,
    /// The fingerprint stays the same after a restart, and after edits elsewhere in the file.
    pub fingerprint: String,
    pub count: usize,
    pub element: String,
    /// Only the diagnostics of the picture that was rendered last have a ref.
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
    pub source: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
    /// What the diagnostic is about within its element, such as a property and a binding path.
    #[serde(skip)]
    pub(crate) subject: String,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, rule: &str, message: String) -> Self {
        Self {
            severity,
            rule: rule.to_owned(),
            message,
            fingerprint: String::new(),
            count: 1,
            element: String::new(),
            id: None,
            source: None,
            is_new: None,
            subject: String::new(),
        }
    }

    /// Places the diagnostic at an attribute, whose resource key or binding path is `value`.
    pub(crate) fn at(self, file: &Path, attribute: &AttributeLocation, value: &str) -> Self {
        let AttributeLocation { element, property, line, column } = attribute.clone();
        let source =
            Location { file: paths::shown(file), line, column, inherited: false, stale: false };
        Self { element, source: Some(source), subject: format!("{property} {value}"), ..self }
    }

    pub(crate) fn lines(&self) -> [String; 2] {
        let head = format!("{} {}", self.severity, self.rule);
        let element = element_label(Some(&self.element), None, self.id);
        two_lines(head, element, self.source.as_ref(), self.count, &self.message)
    }
}

/// Users save fingerprints in baselines, so the way in which they are made must not change.
pub(crate) fn assign_fingerprints(diagnostics: &mut [Diagnostic]) {
    let mut counts = HashMap::<String, usize>::new();
    for diagnostic in diagnostics {
        let Diagnostic { rule, element, subject, source, .. } = diagnostic;
        let file = source.as_ref().and_then(|source| source.file.rsplit(['/', '\\']).next());
        let identity = format!("{rule}\n{}\n{element}\n{subject}", file.unwrap_or_default());
        let earlier = counts.entry(identity.clone()).or_default();
        diagnostic.fingerprint = hex::encode(Sha256::digest(format!("{identity}\n{earlier}")));
        *earlier += 1;
    }
}
