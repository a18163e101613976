//! Which diagnostics are listed, and how they compare with a baseline.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, Result, files, text::count};
use xamine_document::UnknownKeys;
use xamine_driver::problem::Level;
use xamine_tree::audit::Severity;

use super::diagnostics::Diagnostic;
use crate::output;
use crate::parameters::choice;

const MOST_LISTED: usize = 100;

#[derive(Debug, Clone, clap::Args)]
pub struct Filter {
    /// The mildest diagnostic to list
    #[arg(long, default_value = "warning", value_parser = choice::<Level>())]
    pub level: Level,
    /// Save every diagnostic in this JSON file
    #[arg(long, value_name = "FILE")]
    pub diagnostics: Option<PathBuf>,
    /// List only diagnostics that this saved file lacks
    #[arg(long, value_name = "FILE")]
    pub diagnostics_baseline: Option<PathBuf>,
    /// Fingerprints that count as in the baseline
    #[arg(long, value_name = "FINGERPRINT", value_delimiter = ',')]
    pub known: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub total_count: usize,
    pub listed_count: usize,
    pub by_severity: BTreeMap<String, usize>,
    pub by_category: BTreeMap<&'static str, usize>,
    /// `none`, `file`, `fingerprints` or `file_and_fingerprints`.
    pub comparison_provenance: &'static str,
    pub baseline_count: usize,
    pub new_count: usize,
    pub existing_count: usize,
    pub resolved_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_error: Option<Error>,
    /// It has them all.
    pub path: PathBuf,
    #[serde(skip)]
    pub milder: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Saved<D> {
    #[serde(default)]
    pub version: u32,
    pub diagnostics: Vec<D>,
}

impl Filter {
    /// Saves them all, and leaves in each picture's list those that are to be listed.
    pub fn apply(&self, mut lists: Vec<&mut Vec<Diagnostic>>) -> Result<Summary> {
        #[derive(Deserialize)]
        struct Known {
            fingerprint: String,
        }
        let mut summary = Summary {
            path: output::or_unnamed(self.diagnostics.clone(), "diagnostics.json")?,
            ..Default::default()
        };
        let saved = self
            .diagnostics_baseline
            .as_deref()
            .map(|path| xamine_document::read::<Saved<Known>>(path, UnknownKeys::Ignored))
            .transpose();
        let saved = saved
            .map_err(|error| {
                summary.comparison_error =
                    Some(error.hint("xamine preview --diagnostics FILE saves a baseline"))
            })
            .ok()
            .flatten();
        summary.comparison_provenance = match (saved.is_some(), !self.known.is_empty()) {
            (true, true) => "file_and_fingerprints",
            (true, false) => "file",
            (false, true) => "fingerprints",
            (false, false) => "none",
        };
        let known: BTreeSet<_> = saved
            .into_iter()
            .flat_map(|saved| saved.diagnostics)
            .map(|known| known.fingerprint)
            .chain(self.known.iter().map(|own| own.to_lowercase()))
            .collect();
        let mut distinct = indexmap::IndexMap::new();
        for diagnostic in lists.iter_mut().flat_map(|list| list.iter_mut()) {
            diagnostic.is_new = (summary.comparison_provenance != "none")
                .then(|| !known.contains(&diagnostic.fingerprint));
            distinct.insert(diagnostic.fingerprint.clone(), diagnostic.clone());
        }
        distinct.values_mut().for_each(Diagnostic::forget_ref);
        let is_listed = |diagnostic: &Diagnostic| {
            self.level.admits(diagnostic.severity) && diagnostic.is_new != Some(false)
        };
        for diagnostic in distinct.values() {
            *summary.by_severity.entry(diagnostic.severity.to_string()).or_default() += 1;
            *summary
                .by_category
                .entry(diagnostic.rule.split('.').next().unwrap_or_default())
                .or_default() += 1;
            summary.new_count += usize::from(diagnostic.is_new == Some(true));
            summary.existing_count += usize::from(diagnostic.is_new == Some(false));
            summary.listed_count += usize::from(is_listed(diagnostic));
            summary.milder += usize::from(
                diagnostic.severity == Severity::Warning && !self.level.admits(diagnostic.severity),
            );
        }
        (summary.total_count, summary.baseline_count, summary.resolved_count) =
            (distinct.len(), known.len(), known.len() - summary.existing_count);
        files::save_json(
            &summary.path,
            &Saved { version: 1, diagnostics: distinct.into_values().collect() },
        )?;
        for list in lists {
            list.retain(is_listed);
            list.truncate(MOST_LISTED);
        }
        Ok(summary)
    }
}

impl Summary {
    pub fn lines(&self) -> Vec<String> {
        let compared = (self.comparison_provenance != "none").then(|| {
            format!(
                "{} new; of the baseline's, {} remain and {} are gone",
                self.new_count, self.existing_count, self.resolved_count
            )
        });
        let failed = self
            .comparison_error
            .as_ref()
            .map(|error| format!("not compared with the baseline: {}", error.message));
        let milder =
            (self.milder > 0).then(|| format!("{} left out", count(self.milder, "warning")));
        let more = (self.listed_count > MOST_LISTED)
            .then(|| format!("all {} are in {}", self.total_count, self.path.display()));
        [compared, failed, milder, more].into_iter().flatten().collect()
    }
}
