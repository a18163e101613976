//! Chooses the diagnostics to list, and compares them with a saved baseline.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use xamine_base::{prelude::*, text::count};
use xamine_document::UnknownKeys;
use xamine_session::Store;
use xamine_tree::audit::Severity;

use crate::diagnostic::Diagnostic;

const MAX_LISTED: usize = 100;

pub struct DiagnosticFilter {
    pub level: Severity,
    /// The file for all diagnostics. Without one, they go to the folder of unnamed outputs.
    pub out: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// These fingerprints count as part of the baseline.
    pub known: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DiagnosticSummary {
    pub total_count: usize,
    pub listed_count: usize,
    pub by_severity: BTreeMap<String, usize>,
    pub by_category: BTreeMap<String, usize>,
    pub comparison_provenance: ComparisonSource,
    pub baseline_count: usize,
    pub new_count: usize,
    pub existing_count: usize,
    pub resolved_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_error: Option<Error>,
    /// The file that has all diagnostics.
    pub path: PathBuf,
    #[serde(skip)]
    hidden_warnings: usize,
}

/// Where the known fingerprints came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ComparisonSource {
    #[default]
    None,
    File,
    Fingerprints,
    FileAndFingerprints,
}

#[derive(Serialize, Deserialize)]
struct DiagnosticsFile<D> {
    #[serde(default)]
    version: u32,
    diagnostics: Vec<D>,
}

#[derive(Deserialize)]
struct SavedDiagnostic {
    fingerprint: String,
}

impl DiagnosticFilter {
    /// Saves all diagnostics, and removes from each picture's list those that are not to be listed.
    pub(crate) fn apply(&self, mut lists: Vec<&mut Vec<Diagnostic>>) -> Result<DiagnosticSummary> {
        let path = Store::output_path(self.out.clone(), "diagnostics.json")?;
        let mut summary = DiagnosticSummary { path, ..Default::default() };
        let known = self.known_fingerprints(&mut summary);

        let mut distinct = IndexMap::new();
        for diagnostic in lists.iter_mut().flat_map(|list| list.iter_mut()) {
            if summary.comparison_provenance != ComparisonSource::None {
                diagnostic.is_new = Some(!known.contains(&diagnostic.fingerprint));
            }
            let saved = Diagnostic { id: None, ..diagnostic.clone() };
            distinct.insert(saved.fingerprint.clone(), saved);
        }
        for diagnostic in distinct.values() {
            self.count(diagnostic, &mut summary);
        }
        summary.baseline_count = known.len();
        summary.resolved_count = known.len() - summary.existing_count;
        let diagnostics = distinct.into_values().collect();
        files::save_json(&summary.path, &DiagnosticsFile { version: 1, diagnostics })?;

        for list in lists {
            list.retain(|diagnostic| self.lists(diagnostic));
            list.truncate(MAX_LISTED);
        }
        Ok(summary)
    }

    fn lists(&self, diagnostic: &Diagnostic) -> bool {
        self.level.admits(diagnostic.severity) && diagnostic.is_new != Some(false)
    }

    /// A baseline that cannot be read is noted in the summary, and does not fail the preview.
    fn known_fingerprints(&self, summary: &mut DiagnosticSummary) -> BTreeSet<String> {
        let mut known: BTreeSet<_> = self.known.iter().map(|given| given.to_lowercase()).collect();
        let mut has_file = false;
        if let Some(path) = &self.baseline {
            match xamine_document::read::<DiagnosticsFile<SavedDiagnostic>>(
                path,
                UnknownKeys::Ignored,
            ) {
                Ok(file) => {
                    has_file = true;
                    known.extend(file.diagnostics.into_iter().map(|saved| saved.fingerprint));
                }
                Err(error) => {
                    summary.comparison_error =
                        Some(error.hint("xamine preview --diagnostics FILE saves a baseline"));
                }
            }
        }
        summary.comparison_provenance = match (has_file, !self.known.is_empty()) {
            (true, true) => ComparisonSource::FileAndFingerprints,
            (true, false) => ComparisonSource::File,
            (false, true) => ComparisonSource::Fingerprints,
            (false, false) => ComparisonSource::None,
        };
        known
    }

    fn count(&self, diagnostic: &Diagnostic, summary: &mut DiagnosticSummary) {
        let category = diagnostic.rule.split('.').next().unwrap_or_default();
        summary.total_count += 1;
        *summary.by_severity.entry(diagnostic.severity.to_string()).or_default() += 1;
        *summary.by_category.entry(category.to_owned()).or_default() += 1;
        summary.new_count += usize::from(diagnostic.is_new == Some(true));
        summary.existing_count += usize::from(diagnostic.is_new == Some(false));
        summary.listed_count += usize::from(self.lists(diagnostic));
        if diagnostic.severity == Severity::Warning && !self.level.admits(Severity::Warning) {
            summary.hidden_warnings += 1;
        }
    }
}

impl DiagnosticSummary {
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.comparison_provenance != ComparisonSource::None {
            lines.push(format!(
                "{} new; of the baseline's, {} remain and {} are gone",
                self.new_count, self.existing_count, self.resolved_count
            ));
        }
        if let Some(error) = &self.comparison_error {
            lines.push(format!("not compared with the baseline: {}", error.message));
        }
        if self.hidden_warnings > 0 {
            lines.push(format!("{} left out", count(self.hidden_warnings, "warning")));
        }
        if self.listed_count > MAX_LISTED {
            lines.push(format!("all {} are in {}", self.total_count, self.path.display()));
        }
        lines
    }
}
