use xamine_base::{
    text::{did_you_mean, nearest, quote},
    words,
};
use xamine_preview::Settings;
use xamine_session::Store;
use xamine_visual::{
    CheckFolders, CheckedPicture, Entry, IndexFiles, Manifest, ReportPack, RunFacts, Snapshot,
    Suite,
};

use super::{presets::snapshot_renderer, runs::IndexOptions};
use crate::{
    prelude::*,
    preview::{ProfileOptions, ViewOptions},
    schemas::Schema,
    shard::Shard,
};

/// Keep previews as tests: create a set, check against it, and approve what changed.
///
/// `create` takes --view or --profile with the options of `preview`, or a --suite. Each picture has its
/// elements beside it, so a failed `check` names the element and the line; it exits 1, and never changes the
/// set. `approve` replaces the pictures that fail. `help previews` has the formats.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Baseline {
    /// What to do
    pub operation: BaselineOperation,
    /// The set's JSON file
    pub manifest: PathBuf,
    /// The XAML file, for create
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// Create all that this file lists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["view", "profile"])]
    pub suite: Option<PathBuf>,
    #[command(flatten)]
    pub settings: ViewOptions,
    #[command(flatten)]
    pub profile: ProfileOptions,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub enum BaselineOperation {
    Create,
    #[default]
    Check,
    Approve,
}

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BaselineResult {
    pub version: u32,
    pub operation: BaselineOperation,
    pub manifest_path: PathBuf,
    pub passed: bool,
    pub failed_count: usize,
    pub entries: Vec<CheckedPicture>,
    /// The ids of the baselines that were written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<String>,
    pub report_pack: Option<ReportPack>,
    pub run_index: Option<IndexFiles>,
}

impl Command for Baseline {
    const NAME: &str = "baseline";
    const GROUP: Group = Group::Test;
    const NEEDS_SESSION: bool = false;
    const SCHEMAS: &[Schema] = &[Schema::of::<Suite>("baseline-suite.schema.json")];
    type Output = BaselineResult;

    /// Presets need more, which their `set` commands check.
    fn access(&self) -> Access {
        let renders = self.operation != BaselineOperation::Approve || self.from.is_none();
        if renders { Access::Input } else { Access::Read }
    }

    fn run(self, cx: &Context) -> Result<BaselineResult> {
        paths::require_extension(Some(&self.manifest), &["json"])?;
        paths::require_extension(self.report.as_deref(), &["json"])?;
        paths::require_other(self.report.as_deref(), &[&self.manifest])?;
        let mut result = BaselineResult {
            version: 1,
            operation: self.operation,
            manifest_path: paths::absolute(&self.manifest)?,
            passed: true,
            ..Default::default()
        };
        let describes_a_set = self.view.is_some()
            || self.suite.is_some()
            || self.profile.profile.is_some()
            || self.settings != ViewOptions::default();
        match self.operation {
            BaselineOperation::Create => result.written = self.create(cx, &result.manifest_path)?,
            _ if describes_a_set => {
                return Err(Error::invalid_argument("only create takes a view and its options")
                    .hint("the manifest says what to render"));
            }
            BaselineOperation::Approve => {
                result.written = self.approve(cx, &result.manifest_path)?
            }
            BaselineOperation::Check => {
                result.entries = self.check(cx, &result.manifest_path)?;
                result.failed_count = result.entries.iter().filter(|entry| !entry.passed).count();
                result.passed = result.failed_count == 0;
                self.save_reports(&mut result)?;
            }
        }
        Ok(result)
    }
}

impl Baseline {
    pub fn new(operation: BaselineOperation, manifest: PathBuf) -> Self {
        Self { operation, manifest, ..Default::default() }
    }

    fn create(&self, cx: &Context, path: &Path) -> Result<Vec<String>> {
        paths::require_other(Some(path), self.suite.as_deref().as_slice())?;
        self.require_free(path)?;
        let given = Settings { view: self.view.clone(), ..self.settings.to_settings() };
        let given = given.resolved(&paths::absolute(Path::new("."))?)?;
        let mut manifest = match &self.suite {
            Some(suite) => Suite::expand(&paths::absolute(suite)?, &given)?,
            None => Manifest::of_view(&self.profile.choice().apply(given)?)?,
        };
        let folder = paths::absolute(self.out.as_ref().unwrap_or(&path.with_extension("")))?;
        manifest.validate(path)?;
        for entry in &mut manifest.entries {
            entry.image_path = entry.picture_in(&folder);
            self.require_free(&entry.image_path)?;
            let rules = &mut entry.comparison_rules;
            rules.tolerance = rules.tolerance.or(self.tolerance());
        }
        let mut renderer = snapshot_renderer(cx, &manifest)?;
        let rendered = manifest.entries.iter().map(|entry| Ok((entry, renderer.render(entry)?)));
        let written = save_all(rendered.collect::<Result<_>>()?)?;
        manifest.save(path)?;
        Ok(written)
    }

    fn check(&self, cx: &Context, path: &Path) -> Result<Vec<CheckedPicture>> {
        let manifest = Manifest::read(path)?;
        let current = match self.out.as_ref().or(self.report_pack.as_ref()) {
            Some(folder) => paths::absolute(folder)?,
            None => Store::locate()?.results_folder()?,
        };
        let diff = paths::absolute(self.diff_dir.as_ref().unwrap_or(&current))?;
        let baselines: Vec<_> =
            manifest.entries.iter().map(|entry| entry.image_path.as_path()).collect();
        for entry in &manifest.entries {
            paths::require_other(Some(&entry.picture_in(&current)), &baselines)?;
        }
        let folders = Some(CheckFolders { current: &current, diff: &diff });
        let mut renderer = snapshot_renderer(cx, &manifest)?;
        let mut checked = Vec::new();
        for entry in self.chosen(&manifest)? {
            let snapshot = renderer.render(entry);
            cx.host.progress.check()?;
            let tolerance = self.tolerance().unwrap_or(0);
            checked.push(CheckedPicture::of(entry, snapshot, tolerance, folders));
        }
        Ok(checked)
    }

    fn save_reports(&self, result: &mut BaselineResult) -> Result<()> {
        let set_name = paths::stem(&result.manifest_path);
        let mut reports = Vec::new();
        if let Some(path) = &self.report {
            files::save_json(path, result)?;
            reports.push(path.clone());
        }
        if let Some(folder) = &self.report_pack {
            // The results of shards may be copied into one folder, so their names must differ.
            let shard = prefixed("-", self.shard.map(Shard::file_word));
            let pack = ReportPack::new(folder, &format!("baseline{shard}"));
            pack.save(&set_name, &result.entries, result)?;
            reports.extend(pack.paths());
            result.report_pack = Some(pack);
        }
        result.run_index = self.index.save(|| RunFacts {
            command: "baseline check",
            task: set_name,
            failure: result.failure(),
            pictures: result.entries.iter().map(CheckedPicture::exhibit).collect(),
            reports,
            diagnostics: result.entries.iter().flat_map(CheckedPicture::lines).collect(),
        })?;
        Ok(())
    }

    fn approve(&self, cx: &Context, path: &Path) -> Result<Vec<String>> {
        let manifest = Manifest::read(path)?;
        let mut entries = self.chosen(&manifest)?;
        if let Some(folder) = &self.from {
            entries.retain(|entry| entry.picture_in(folder).exists());
            if entries.is_empty() {
                return Err(error!(
                    InvalidArgument,
                    "{} has no picture of this set",
                    folder.display()
                )
                .hint("name the folder that baseline check --out wrote"));
            }
        }
        let mut renderer = snapshot_renderer(cx, &manifest)?;
        let mut changed = Vec::new();
        for entry in entries {
            let snapshot = match &self.from {
                Some(folder) => Snapshot::read(&entry.picture_in(folder))?,
                None => renderer.render(entry)?,
            };
            // A damaged picture fails its check too, and must not become the baseline.
            snapshot.picture.raster()?;
            let tolerance = self.tolerance().unwrap_or(0);
            if !CheckedPicture::of(entry, Ok(snapshot.clone()), tolerance, None).passed {
                changed.push((entry, snapshot));
            }
        }
        save_all(changed)
    }

    fn require_free(&self, path: &Path) -> Result<()> {
        if path.exists() && !self.overwrite {
            return Err(error!(InvalidArgument, "{} exists", paths::shown(path))
                .hint("approve its changes, or add --overwrite"));
        }
        Ok(())
    }

    fn tolerance(&self) -> Option<u8> {
        self.tolerance.map(|tolerance| tolerance as u8)
    }

    fn chosen<'m>(&self, manifest: &'m Manifest) -> Result<Vec<&'m Entry>> {
        let ids: Vec<_> = manifest.entries.iter().map(|entry| entry.id.clone()).collect();
        if let Some(unknown) =
            self.only.iter().find(|start| !ids.iter().any(|id| id.starts_with(*start)))
        {
            let hint =
                did_you_mean(nearest(unknown, ids.iter().map(String::as_str)), "name one of them");
            return Err(error!(InvalidArgument, "no id starts with {}", quote(unknown))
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

/// Saves baselines, and returns their ids. It takes them all at once, so that a failed render changes nothing.
fn save_all(snapshots: Vec<(&Entry, Snapshot)>) -> Result<Vec<String>> {
    for (entry, snapshot) in &snapshots {
        snapshot.save(&entry.image_path)?;
    }
    Ok(snapshots.iter().map(|(entry, _)| entry.id.clone()).collect())
}

impl Report for BaselineResult {
    fn lines(&self) -> Vec<String> {
        let manifest = paths::shown(&self.manifest_path);
        let mut lines = CheckedPicture::lines_of_all(&self.entries);
        lines.push(match self.operation {
            BaselineOperation::Create => {
                format!("saved {manifest}, with {}", count(self.written.len(), "picture"))
            }
            BaselineOperation::Approve if self.written.is_empty() => {
                "nothing to approve: all match".to_owned()
            }
            BaselineOperation::Approve => format!("approved {}", self.written.join(", ")),
            BaselineOperation::Check => format!(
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
        if self.passed {
            return None;
        }
        let manifest = paths::shown(&self.manifest_path);
        let hint = format!("if that is meant: xamine baseline approve {}", words::shown(&manifest));
        Some(error!(CheckFailed, "{} failed", count(self.failed_count, "picture")).hint(hint))
    }
}
