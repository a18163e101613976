pub mod manifest;
pub mod reports;
pub mod suite;
pub mod take;
pub mod verdict;

use std::path::{Path, PathBuf};

use serde::Serialize;
use xamine_base::{
    Error, ErrorCode, Result, files, paths,
    text::{count, nearest, quote},
};
use xamine_session::Store;

use self::{
    manifest::{Entry, Manifest},
    reports::ReportPack,
    take::{Photographer, Take},
    verdict::Checked,
};
use super::runs::{IndexFiles, IndexOptions, RunFacts};
use crate::{
    Command, Context, Effect, Group, Report,
    parameters::Between,
    preview::{profile::ProfileChoice, settings::Settings},
    schemas::Schema,
    shard::Shard,
};

/// Keep previews as tests: create a set, check against it, and approve what changed.
///
/// `create` takes --view or --profile with the options of `preview`, or a --suite. Each picture has its
/// elements beside it, so a failed `check` names the element and the line; it exits 1, and never changes the
/// set. `approve` replaces the pictures that fail. `help previews` has the formats.
#[derive(Debug, Clone, clap::Args)]
pub struct Baseline {
    /// What to do
    pub operation: Operation,
    /// The set's JSON file
    pub manifest: PathBuf,
    /// The XAML file, for create
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// Create all that this file lists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["view", "profile"])]
    pub suite: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub profile: ProfileChoice,
    /// Let create replace a manifest
    #[arg(long)]
    pub overwrite: bool,
    /// The folder for the pictures: create's baselines, or check's current ones
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// The folder for the differences, if not that one
    #[arg(long, value_name = "FOLDER")]
    pub diff_dir: Option<PathBuf>,
    /// How far a colour channel may differ, where the set does not say
    #[arg(long, between = 0u32..=255)]
    pub tolerance: Option<u32>,
    /// Only the pictures whose id starts like this
    #[arg(long, value_name = "ID")]
    pub only: Vec<String>,
    /// Check only this share of the pictures, such as 2/4
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Approve what a check left in this folder, as from CI, and render nothing
    #[arg(long, value_name = "FOLDER")]
    pub from: Option<PathBuf>,
    /// Save the check's result as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Save it as JSON, HTML, JUnit and SARIF in this folder
    #[arg(long, value_name = "FOLDER")]
    pub report_pack: Option<PathBuf>,
    #[command(flatten)]
    pub index: IndexOptions,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    Create,
    Check,
    Approve,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub version: u32,
    pub operation: Operation,
    pub manifest_path: PathBuf,
    pub passed: bool,
    pub failed_count: usize,
    pub entries: Vec<Checked>,
    /// The ids of the baselines that were written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report_pack: Option<ReportPack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_index: Option<IndexFiles>,
}

impl Command for Baseline {
    const NAME: &'static str = "baseline";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Changes;
    const NEEDS_SESSION: bool = false;
    const SCHEMAS: &'static [Schema] = &[Schema::of::<suite::Suite>("baseline-suite.schema.json")];
    type Output = Outcome;

    fn run(self, cx: &Context) -> Result<Outcome> {
        paths::require_extension(Some(&self.manifest), &["json"])?;
        paths::require_extension(self.report.as_deref(), &["json"])?;
        paths::require_other(self.report.as_deref(), &[&self.manifest])?;
        let manifest_path = paths::absolute(&self.manifest)?;
        let mut outcome = Outcome {
            version: 1,
            operation: self.operation,
            manifest_path,
            passed: true,
            failed_count: 0,
            entries: Vec::new(),
            written: Vec::new(),
            report_pack: None,
            run_index: None,
        };
        let describes_a_set = self.view.is_some()
            || self.suite.is_some()
            || self.profile.profile.is_some()
            || self.settings != Settings::default();
        match self.operation {
            Operation::Create => outcome.written = self.create(cx, &outcome.manifest_path)?,
            _ if describes_a_set => {
                return Err(Error::invalid_argument("only create takes a view and its options")
                    .hint("the manifest says what to render"));
            }
            Operation::Check => self.check(cx, &mut outcome)?,
            Operation::Approve => outcome.written = self.approve(cx, &outcome.manifest_path)?,
        }
        Ok(outcome)
    }
}

impl Baseline {
    fn create(&self, cx: &Context, path: &Path) -> Result<Vec<String>> {
        paths::require_other(Some(path), &Vec::from_iter(self.suite.as_deref()))?;
        let require_free = |path: &Path| match path.exists() && !self.overwrite {
            true => Err(Error::invalid_argument(format!("{} exists", paths::shown(path)))
                .hint("approve its changes, or add --overwrite")),
            false => Ok(()),
        };
        require_free(path)?;
        let own = Settings { view: self.view.clone(), ..self.settings.clone() }
            .within(&paths::absolute(Path::new("."))?)?;
        let mut manifest = match &self.suite {
            Some(suite) => suite::expand(&paths::absolute(suite)?, &own)?,
            None => Manifest {
                entries: Entry::each_of(None, &self.profile.under(own)?, &Entry::default())?,
                ..Default::default()
            },
        };
        manifest.place_pictures(
            &self.out.as_deref().map_or(Ok(path.with_extension("")), paths::absolute)?,
        );
        manifest.entries.iter_mut().for_each(|entry| {
            entry.comparison_rules.tolerance =
                entry.comparison_rules.tolerance.or(self.tolerance.map(|own| own as u8))
        });
        manifest.validate(path)?;
        manifest.entries.iter().try_for_each(|entry| require_free(&entry.image_path))?;
        // Nothing is written until all are rendered, so that a failure leaves no half of a set.
        let mut photographer = Photographer::new(cx, &manifest);
        let takes = manifest
            .entries
            .iter()
            .map(|entry| photographer.take(entry))
            .collect::<Result<Vec<_>>>()?;
        manifest
            .entries
            .iter()
            .zip(&takes)
            .try_for_each(|(entry, take)| take.save(&entry.image_path))?;
        manifest
            .save(path)
            .map(|()| manifest.entries.iter().map(|entry| entry.id.clone()).collect())
    }

    fn check(&self, cx: &Context, outcome: &mut Outcome) -> Result<()> {
        let manifest = Manifest::read(&outcome.manifest_path)?;
        let folder = self
            .out
            .as_deref()
            .or(self.report_pack.as_deref())
            .map_or_else(|| Store::locate()?.results_folder(), paths::absolute)?;
        let diff_folder = self.diff_dir.as_deref().map_or(Ok(folder.clone()), paths::absolute)?;
        let baselines: Vec<_> =
            manifest.entries.iter().map(|entry| entry.image_path.as_path()).collect();
        manifest.entries.iter().try_for_each(|entry| {
            paths::require_other(Some(&entry.picture_in(&folder)), &baselines)
        })?;
        let mut photographer = Photographer::new(cx, &manifest);
        for entry in self.chosen(&manifest)? {
            let take = photographer.take(entry);
            cx.host.progress.check()?;
            outcome.entries.push(Checked::of(
                entry,
                take,
                self.tolerance(),
                Some((&folder, &diff_folder)),
            ));
        }
        outcome.failed_count = outcome.entries.iter().filter(|entry| !entry.passed).count();
        outcome.passed = outcome.failed_count == 0;
        self.report.iter().try_for_each(|path| files::save_json(path, outcome))?;
        outcome.report_pack = self
            .report_pack
            .as_deref()
            .map(|folder| reports::save(folder, outcome, self.shard))
            .transpose()?;
        outcome.run_index = self.index.save(|| RunFacts {
            command: "baseline check",
            usual_task: paths::stem(&outcome.manifest_path),
            failure: outcome.failure(),
            pictures: outcome.entries.iter().map(Checked::exhibit).collect(),
            reports: self
                .report
                .iter()
                .cloned()
                .chain(outcome.report_pack.iter().flat_map(ReportPack::paths))
                .collect(),
            diagnostics: outcome.entries.iter().flat_map(Checked::lines).collect(),
        })?;
        Ok(())
    }

    fn approve(&self, cx: &Context, path: &Path) -> Result<Vec<String>> {
        let manifest = Manifest::read(path)?;
        let (mut photographer, mut changed) = (Photographer::new(cx, &manifest), Vec::new());
        let is_offered = |entry: &&Entry| {
            self.from.as_ref().is_none_or(|folder| entry.picture_in(folder).exists())
        };
        let offered: Vec<_> = self.chosen(&manifest)?.into_iter().filter(is_offered).collect();
        if let Some(folder) = self.from.as_ref().filter(|_| offered.is_empty()) {
            return Err(Error::invalid_argument(format!(
                "{} has no picture of this set",
                folder.display()
            ))
            .hint("name the folder that baseline check --out wrote"));
        }
        for entry in offered {
            let take = self.from.as_ref().map_or_else(
                || photographer.take(entry),
                |folder| Take::read(&entry.picture_in(folder)),
            )?;
            take.picture.raster()?;
            changed.extend(
                (!Checked::of(entry, Ok(take.clone()), self.tolerance(), None).passed)
                    .then_some((entry, take)),
            );
        }
        changed
            .into_iter()
            .map(|(entry, take)| take.save(&entry.image_path).map(|()| entry.id.clone()))
            .collect()
    }

    fn tolerance(&self) -> u8 {
        self.tolerance.unwrap_or(0) as u8
    }

    fn chosen<'m>(&self, manifest: &'m Manifest) -> Result<Vec<&'m Entry>> {
        let ids: Vec<_> = manifest.entries.iter().map(|entry| entry.id.clone()).collect();
        if let Some(unknown) =
            self.only.iter().find(|start| !ids.iter().any(|id| id.starts_with(*start)))
        {
            let hint = nearest(unknown, ids.iter().map(String::as_str))
                .map_or("name one of them".to_owned(), |near| format!("did you mean {near}?"));
            return Err(Error::invalid_argument(format!("no id starts with {}", quote(unknown)))
                .lines(ids.into_iter().take(20))
                .hint(hint));
        }
        let is_chosen = |entry: &&Entry| {
            (self.only.is_empty() || self.only.iter().any(|start| entry.id.starts_with(start)))
                && self.shard.is_none_or(|shard| shard.has(&entry.id, &ids))
        };
        Ok(manifest.entries.iter().filter(is_chosen).collect())
    }
}

impl Report for Outcome {
    fn lines(&self) -> Vec<String> {
        let manifest = paths::shown(&self.manifest_path);
        let mut lines = Checked::lines_of_all(&self.entries);
        lines.push(match self.operation {
            Operation::Create => {
                format!("saved {manifest}, with {}", count(self.written.len(), "picture"))
            }
            Operation::Approve if self.written.is_empty() => {
                "nothing to approve: all match".to_owned()
            }
            Operation::Approve => format!("approved {}", self.written.join(", ")),
            Operation::Check => format!(
                "{} of {} match",
                self.entries.len() - self.failed_count,
                count(self.entries.len(), "picture")
            ),
        });
        lines.extend(
            self.report_pack.iter().map(|pack| format!("report: {}", paths::shown(&pack.html))),
        );
        lines.extend(self.run_index.iter().map(IndexFiles::line));
        lines
    }

    fn failure(&self) -> Option<Error> {
        let hint = format!(
            "if that is meant: xamine baseline approve {}",
            xamine_base::words::shown(&paths::shown(&self.manifest_path))
        );
        (!self.passed).then(|| {
            Error::new(
                ErrorCode::CheckFailed,
                format!("{} failed", count(self.failed_count, "picture")),
            )
            .hint(hint)
        })
    }
}
