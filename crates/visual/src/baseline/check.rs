//! Decides whether a picture still matches its baseline, and explains why not.

use std::collections::HashSet;

use xamine_base::{
    prelude::*,
    text::{count, prefixed},
};
use xamine_image::Difference;
use xamine_report::Exhibit;
use xamine_tree::arrangement::{Shift, shifts};

use super::{
    manifest::{Entry, Provenance},
    rules::ComparisonRules,
    snapshot::{Environment, Snapshot},
};
use crate::compare::{Measures, PngFile};

const MAX_SHIFTS: usize = 50;
const MAX_CAUSES_SHOWN: usize = 6;

/// Where a check saves its pictures.
#[derive(Clone, Copy)]
pub struct CheckFolders<'a> {
    pub current: &'a Path,
    pub diff: &'a Path,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckedPicture {
    pub id: String,
    pub passed: bool,
    pub view: Option<PathBuf>,
    pub baseline_path: PathBuf,
    pub current_path: Option<PathBuf>,
    pub diff_path: Option<PathBuf>,
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// There is a line for each required region whose assertion does not hold.
    pub failed_regions: Vec<String>,
    /// The elements that differ, with the causes first.
    pub shifts: Vec<Shift>,
    pub environment: Option<Environment>,
    pub environment_differences: Vec<String>,
    pub mutation_preset_ids: Vec<String>,
    pub provenance: Option<Provenance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

impl CheckedPicture {
    /// Compares a snapshot with the entry's baseline. Without `folders`, nothing is saved.
    pub fn of(
        entry: &Entry,
        current: Result<Snapshot>,
        default_tolerance: u8,
        folders: Option<CheckFolders<'_>>,
    ) -> Self {
        let mut checked = Self {
            id: entry.id.clone(),
            view: entry.preview.view.clone(),
            baseline_path: entry.image_path.clone(),
            mutation_preset_ids: entry.mutation_preset_ids.clone(),
            provenance: entry.provenance.clone(),
            ..Default::default()
        };
        checked.error = current
            .and_then(|current| checked.compare(entry, current, default_tolerance, folders))
            .err();
        checked
    }

    fn compare(
        &mut self,
        entry: &Entry,
        current: Snapshot,
        default_tolerance: u8,
        folders: Option<CheckFolders<'_>>,
    ) -> Result<()> {
        if let Some(folders) = folders {
            let path = entry.picture_in(folders.current);
            current.save(&path)?;
            self.current_path = Some(path);
        }
        let baseline = Snapshot::read(&entry.image_path)?;
        let rules = &entry.comparison_rules;
        let leniency = rules.leniency(default_tolerance);
        let (measures, difference) = baseline.picture.compare(&current.picture, &leniency)?;
        self.failed_regions =
            failed_regions(rules, &current.picture, &difference, leniency.tolerance)?;
        let passed = rules.allows(&measures) && self.failed_regions.is_empty();

        if !baseline.tree.elements.is_empty() {
            self.environment_differences =
                current.tree.environment.differences_from(&baseline.tree.environment);
            if !passed {
                self.shifts = shifts(&baseline.tree.elements, &current.tree.elements);
                self.shifts.truncate(MAX_SHIFTS);
            }
        }
        if !passed && let Some(folders) = folders {
            let path = entry.picture_in(folders.diff).with_extension("diff.png");
            files::save(&path, difference.to_png()?)?;
            self.diff_path = Some(path);
        }
        self.measures = Some(measures);
        self.environment = Some(current.tree.environment);
        self.passed = passed;
        Ok(())
    }

    pub fn headline(&self) -> String {
        match &self.error {
            Some(error) => error.message.clone(),
            None => self.measures.as_ref().map(Measures::to_string).unwrap_or_default(),
        }
    }

    pub fn reasons(&self) -> Vec<String> {
        let shown = match self.shifts.iter().filter(|shift| shift.is_cause).count() {
            0 => MAX_CAUSES_SHOWN / 2,
            causes => causes.min(MAX_CAUSES_SHOWN),
        };
        let mut reasons = self.failed_regions.clone();
        reasons.extend(self.shifts.iter().take(shown).map(Shift::to_string));
        if self.shifts.len() > shown {
            let others = count(self.shifts.len() - shown, "other element");
            reasons.push(format!("and {others} moved or changed"));
        }
        if let Some(error) = &self.error {
            reasons.extend(error.details.lines.clone());
        }
        reasons
    }

    pub fn explanation(&self) -> Vec<String> {
        [vec![self.headline()], self.reasons()].concat()
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines_without(&mut HashSet::new())
    }

    /// Gives each reason only once, because one edit often fails many pictures in the same way.
    pub fn lines_of_all(all: &[Self]) -> Vec<String> {
        let mut given = HashSet::new();
        let failures = all.iter().flat_map(|picture| picture.lines_without(&mut given));
        let differences = all.iter().flat_map(|picture| &picture.environment_differences).unique();
        failures.chain(differences.map(|difference| format!("note: {difference}"))).collect()
    }

    pub fn exhibit(&self) -> Exhibit {
        Exhibit {
            caption: format!("{}: {}", self.id, self.headline()),
            path: self.diff_path.clone().or(self.current_path.clone()),
            notes: self.reasons(),
        }
    }

    /// Describes a failure, without the reasons that were already `given`. It adds its own to those.
    fn lines_without(&self, given: &mut HashSet<String>) -> Vec<String> {
        if self.passed {
            return Vec::new();
        }
        let mut lines = vec![format!("FAILED {}: {}", self.id, self.headline())];
        let reasons = self.reasons();
        let new_reasons = reasons.iter().filter(|reason| given.insert((*reason).clone()));
        lines.extend(new_reasons.map(|reason| format!("  {reason}")));
        let is_repeat = !reasons.is_empty() && lines.len() == 1;
        if !is_repeat && let Some(path) = &self.diff_path {
            lines.push(format!("  diff: {}", paths::shown(path)));
        }
        lines
    }
}

fn failed_regions(
    rules: &ComparisonRules,
    picture: &PngFile,
    difference: &Difference,
    tolerance: u8,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if rules.required_regions.is_empty() {
        return Ok(lines);
    }
    let raster = picture.raster()?;
    for required in &rules.required_regions {
        let result = required.check(tolerance).run(&raster, Some(difference))?;
        if !result.passed {
            let name = prefixed(" ", required.region.name.as_ref());
            lines.push(format!("the region{name} at {result}"));
        }
    }
    Ok(lines)
}
