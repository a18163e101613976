//! Whether a picture still matches its baseline, and if not, why.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Serialize;
use xamine_base::{Error, Result, files, paths, text::count};
use xamine_image::Leniency;
use xamine_protocol::Rect;
use xamine_report::Exhibit;
use xamine_tree::arrangement::{Shift, shifts};

use super::{
    manifest::{Entry, Provenance},
    take::{Environment, Take},
};
use crate::visual::{diff::Measures, region::Demand};

const SHIFTS_KEPT: usize = 50;
const CAUSES_SHOWN: usize = 6;

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    pub id: String,
    pub passed: bool,
    pub view: Option<PathBuf>,
    pub baseline_path: PathBuf,
    pub current_path: Option<PathBuf>,
    pub diff_path: Option<PathBuf>,
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// The required regions that are not as they must be.
    pub failed_regions: Vec<String>,
    /// The elements that differ, causes first.
    pub shifts: Vec<Shift>,
    pub environment: Option<Environment>,
    pub environment_differences: Vec<String>,
    pub mutation_preset_ids: Vec<String>,
    pub provenance: Option<Provenance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

impl Checked {
    /// `folders` are for the current picture and for the difference.
    pub fn of(
        entry: &Entry,
        take: Result<Take>,
        usual_tolerance: u8,
        folders: Option<(&Path, &Path)>,
    ) -> Self {
        let mut checked = Self {
            id: entry.id.clone(),
            view: entry.preview.view.clone(),
            baseline_path: entry.image_path.clone(),
            mutation_preset_ids: entry.mutation_preset_ids.clone(),
            provenance: entry.provenance.clone(),
            ..Default::default()
        };
        checked.error =
            take.and_then(|take| checked.judge(entry, take, usual_tolerance, folders)).err();
        checked.passed &= checked.error.is_none();
        checked
    }

    fn judge(
        &mut self,
        entry: &Entry,
        current: Take,
        usual_tolerance: u8,
        folders: Option<(&Path, &Path)>,
    ) -> Result<()> {
        self.current_path = folders
            .map(|(folder, _)| entry.picture_in(folder))
            .map(|path| current.save(&path).map(|()| path))
            .transpose()?;
        let (baseline, rules) = (Take::read(&entry.image_path)?, &entry.comparison_rules);
        let tolerance = rules.tolerance.unwrap_or(usual_tolerance);
        let leniency = Leniency {
            tolerance,
            ignores_antialiasing: rules.ignore_antialiasing == Some(true),
            ignored: rules.ignored_regions.iter().map(Rect::from).collect(),
        };
        let (measures, difference) = baseline.picture.compare(&current.picture, &leniency)?;
        if !rules.required_regions.is_empty() {
            let raster = current.picture.raster()?;
            for required in &rules.required_regions {
                let (min_changed_pixels, max_non_blank_percent) = (
                    required.min_changed_pixels.unwrap_or(1),
                    required.mostly_blank_max_non_blank_percent.unwrap_or(1.0),
                );
                let demand = Demand {
                    area: (&required.region).into(),
                    assertion: required.assertion,
                    tolerance,
                    min_changed_pixels,
                    max_non_blank_percent,
                };
                let verdict = demand.judge(&raster, Some(&difference))?;
                let name = required
                    .region
                    .name
                    .as_ref()
                    .map(|name| format!(" {name}"))
                    .unwrap_or_default();
                self.failed_regions.extend(
                    (!verdict.passed).then(|| format!("the region{name} at {}", verdict.line())),
                );
            }
        }
        let allowances = [
            rules.max_changed_pixels.map(|most| measures.changed_pixels <= most),
            rules.max_changed_percent.map(|most| measures.changed_percent <= most),
        ];
        let is_allowed = allowances
            .into_iter()
            .flatten()
            .reduce(|one, other| one && other)
            .unwrap_or(measures.changed_pixels == 0);
        self.passed = is_allowed
            && measures.first_size == measures.second_size
            && self.failed_regions.is_empty();
        let has_setting = !baseline.setting.elements.is_empty();
        if !self.passed {
            self.shifts = shifts(&baseline.setting.elements, &current.setting.elements)
                .into_iter()
                .filter(|_| has_setting)
                .take(SHIFTS_KEPT)
                .collect();
            let path =
                folders.map(|(_, folder)| entry.picture_in(folder).with_extension("diff.png"));
            self.diff_path = path
                .map(|path| files::save(&path, difference.to_png()?).map(|()| path))
                .transpose()?;
        }
        if has_setting {
            self.environment_differences =
                current.setting.environment.differences_from(&baseline.setting.environment);
        }
        (self.measures, self.environment) = (Some(measures), Some(current.setting.environment));
        Ok(())
    }

    /// What is wrong, in a line.
    pub fn headline(&self) -> String {
        self.error
            .as_ref()
            .map(|error| error.message.clone())
            .or(self.measures.as_ref().map(Measures::line))
            .unwrap_or_default()
    }

    /// Why.
    pub fn reasons(&self) -> Vec<String> {
        let causes = self.shifts.iter().filter(|shift| shift.is_cause).count();
        let shown = if causes == 0 { CAUSES_SHOWN / 2 } else { causes.min(CAUSES_SHOWN) };
        let more = self.shifts.len().saturating_sub(shown);
        let shifts = self.shifts.iter().take(shown).map(Shift::to_string).chain(
            (more > 0).then(|| format!("and {} moved or changed", count(more, "other element"))),
        );
        self.failed_regions
            .iter()
            .cloned()
            .chain(shifts)
            .chain(self.error.iter().flat_map(|error| error.details.lines.clone()))
            .collect()
    }

    pub fn explanation(&self) -> Vec<String> {
        [vec![self.headline()], self.reasons()].concat()
    }

    pub fn lines(&self) -> Vec<String> {
        if self.passed { Vec::new() } else { self.lines_with(self.reasons()) }
    }

    /// One edit fails many pictures in the same way, which is said once.
    pub fn lines_of_all(all: &[Self]) -> Vec<String> {
        let mut said = IndexSet::new();
        let failures = all.iter().filter(|entry| !entry.passed).flat_map(|entry| {
            entry.lines_with(
                entry.reasons().into_iter().filter(|reason| said.insert(reason.clone())).collect(),
            )
        });
        let failures: Vec<_> = failures.collect();
        let notes: IndexSet<_> = all
            .iter()
            .flat_map(|entry| &entry.environment_differences)
            .map(|difference| format!("note: {difference}"))
            .collect();
        failures.into_iter().chain(notes).collect()
    }

    pub fn exhibit(&self) -> Exhibit {
        Exhibit {
            caption: format!("{}: {}", self.id, self.headline()),
            path: self.diff_path.clone().or(self.current_path.clone()),
            notes: self.reasons(),
        }
    }

    fn lines_with(&self, reasons: Vec<String>) -> Vec<String> {
        let picture = self
            .diff_path
            .iter()
            .filter(|_| !reasons.is_empty() || self.reasons().is_empty())
            .map(|path| format!("diff: {}", paths::shown(path)));
        let details: Vec<_> =
            reasons.iter().cloned().chain(picture).map(|line| format!("  {line}")).collect();
        [vec![format!("FAILED {}: {}", self.id, self.headline())], details].concat()
    }
}
