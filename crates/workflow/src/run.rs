//! The `run` command.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use xamine_base::{prelude::*, random, text::count};
use xamine_commands::{
    Command, Context, Group, Report,
    parameters::{Between, assignment},
    schemas::Schema,
    shard::Shard,
};
use xamine_driver::Redactor;
use xamine_report::Status;

use crate::{
    compile::{Inputs, compile_with_paths, secrets_in_environment},
    plan::{AppSource, Plan},
    problems::FailOn,
    reports::RunReport,
    request::{ProfileFile, Request},
    results::{Redacted, ReportPack, RunResult, Stage},
    scenario, stale_reports,
    startup::Shared,
    suite::{self, SuiteReport},
    workflow_files::{WorkflowFiles, not_run_line, with_unique_names},
};

/// The name of a workflow that is given with `--inline`.
const INLINE: &str = "request";

/// Run workflow files as tests; `help workflows` has the format.
///
/// Every file is compiled before any runs. Each run leaves an HTML trace, and JSON, Markdown and JUnit
/// reports. --timeout is the default for each step. It exits 1 when a run fails, and 2 when a file is wrong.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Run {
    /// JSON or YAML files, or folders of them
    #[arg(required_unless_present = "inline", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A workflow's JSON or YAML, in the place of a file
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["files", "merge"], allow_hyphen_values = true)]
    pub inline: Option<String>,
    /// Run the files in the folders' subfolders too
    #[arg(long, conflicts_with_all = ["inline", "merge"])]
    pub recursive: bool,
    /// Fail on a problem of these kinds, such as exception,binding
    #[arg(long, value_name = "KINDS", value_delimiter = ',', conflicts_with = "merge")]
    pub fail_on: Vec<FailOn>,
    /// Take the paths in the files from this folder, and not from their own
    #[arg(long, value_name = "FOLDER")]
    pub base: Option<PathBuf>,
    /// Only warn of an unknown key, except in an evidence policy
    #[arg(long)]
    pub lenient: bool,
    /// The folder for the results
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Only compile, and show the steps
    #[arg(long)]
    pub validate: bool,
    /// Launch this app in the place of the file's
    #[arg(long, value_name = "PATH", conflicts_with = "profile")]
    pub app: Option<PathBuf>,
    /// Build and launch as this profile of xamine.test.json says
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// NAME=VALUE for ${NAME}
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub var: Vec<(String, String)>,
    /// The same, kept out of all evidence; or set XAMINE_SECRET_NAME
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub secret: Vec<(String, String)>,
    /// Scenarios to run at once, each with an isolated app and a display of its own
    #[arg(long, default_value_t = 1, between = 1u32..=64)]
    pub jobs: u32,
    /// Run only this share of the files, such as 2/4
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Run nothing: put together the shards' results that FILE names
    #[arg(long, conflicts_with_all = ["validate", "app", "profile", "shard"])]
    pub merge: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Runs {
    status: Status,
    runs: Vec<RunReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report_pack: Option<ReportPack>,
    /// The workflow files in subfolders, which only `--recursive` runs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_run: Vec<PathBuf>,
}

impl Command for Run {
    const NAME: &'static str = "run";
    const GROUP: Group = Group::Test;
    const LISTED_ARGUMENTS: Option<&'static [&'static str]> =
        Some(&["files", "inline", "out", "validate", "app", "session"]);
    const SCHEMAS: &'static [Schema] = &[
        Schema::of::<Request>("workflow.schema.json"),
        Schema::of::<ProfileFile>("test-profiles.schema.json"),
    ];
    type Output = Runs;

    fn run(self, cx: &Context) -> Result<Runs> {
        let folder =
            self.out.as_deref().map_or_else(|| cx.store()?.results_folder(), paths::absolute)?;
        if !self.validate {
            stale_reports::remove_of_suite(&folder, self.shard)?;
        }
        if self.merge {
            let suite = SuiteReport::merged(&self.files)?;
            let pack = suite.save(&folder)?;
            let runs = suite.runs.into_iter().map(RunReport::of_view).collect();
            return Ok(Runs::new(runs, Some(pack)));
        }
        let found = match self.inline {
            Some(_) => Ok(WorkflowFiles { chosen: vec![INLINE.into()], ..Default::default() }),
            None => WorkflowFiles::find(&self.files, self.recursive, &folder),
        };
        // A file that has gone may have left reports too.
        let files = with_unique_names(found.as_ref().map_or(&self.files, |found| &found.chosen));
        let names = files.iter().map(|(name, _)| name.clone()).collect_vec();
        let replaces_reports =
            |name: &str| !self.validate && self.shard.is_none_or(|shard| shard.has(name, &names));
        for name in names.iter().filter(|name| replaces_reports(name)) {
            stale_reports::remove_in(folder.join(name))?;
        }
        let not_run = found?.not_run;
        let (mut plans, mut invalid) = (Vec::new(), Vec::new());
        for (name, file) in &files {
            let base = match &self.base {
                Some(base) => paths::absolute(base)?,
                None => paths::absolute(file)?.with_file_name(""),
            };
            let bytes = xamine_document::given_or_read(self.inline.as_deref(), file)?;
            let (compiled, paths) =
                compile_with_paths(&bytes, file, &base, &self.inputs(name, &folder)?);
            let only_validates = compiled.as_ref().is_ok_and(|plan| plan.only_validates);
            if let Some(paths) = paths.filter(|_| replaces_reports(name) && !only_validates) {
                stale_reports::remove_of_run(&paths)?;
            }
            match compiled {
                Ok(plan) => plans.push(plan),
                Err(mistakes) => {
                    let result = RunResult {
                        status: Status::ValidationFailed,
                        failure_stage: Some(Stage::Validation),
                        mistakes,
                        ..RunResult::new(name)
                    };
                    invalid.push(RunReport::new(result, Redactor::default()));
                }
            }
        }
        if !invalid.is_empty() {
            return Ok(Runs { not_run, ..Runs::new(invalid, None) });
        }
        if let Some(shard) = self.shard {
            plans.retain(|plan| shard.has(&plan.name, &names));
        }
        let mut runs = Runs { not_run, ..Runs::new(run_all(&plans, self.jobs as usize, cx), None) };
        cx.host.progress.check()?;
        let is_suite = names.len() > 1 || self.shard.is_some() || self.out.is_some();
        if is_suite && runs.status != Status::Validated {
            let mut views = runs.runs.iter().map(|run| run.view.clone()).collect_vec();
            for (view, plan) in views.iter_mut().zip(&plans) {
                // What the app showed stays inside a policy's root, where its retention applies.
                if plan.evidence.policy.is_some() {
                    view.steps.iter_mut().for_each(|step| step.output.clear());
                }
            }
            runs.report_pack = Some(SuiteReport::new(self.shard, names, views).save(&folder)?);
        }
        Ok(runs)
    }
}

impl Run {
    fn inputs(&self, name: &str, folder: &Path) -> Result<Inputs> {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S");
        Ok(Inputs {
            name: name.to_owned(),
            folder: folder.join(name),
            unique_suffix: format!("{time}-{}", random::name()?),
            variables: self.var.iter().cloned().collect(),
            secrets: secrets_in_environment().chain(self.secret.iter().cloned()).collect(),
            profile: self.profile.clone(),
            app: self.app.as_deref().map(paths::absolute).transpose()?,
            fail_on: self.fail_on.clone(),
            only_validates: self.validate,
            is_lenient: self.lenient,
        })
    }
}

/// Runs up to `jobs` plans at once, and returns their reports in the order of the plans.
fn run_all(plans: &[Plan], jobs: usize, cx: &Context) -> Vec<RunReport> {
    let shared = Shared { is_parallel: jobs > 1, ..Default::default() };
    let (next, existing_app) = (AtomicUsize::new(0), Mutex::new(()));
    let (sender, reports) = mpsc::channel();
    let work = || {
        while cx.host.progress.check().is_ok() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(plan) = plans.get(index) else { break };
            // Two workflows in one running app would get in each other's way.
            let _lock =
                if let AppSource::Launch(_) = plan.app { None } else { Some(existing_app.lock()) };
            if plans.len() > 1 {
                let message = format!("running {} ({} of {})", plan.name, index + 1, plans.len());
                cx.host.progress.report(&message);
            }
            _ = sender.send((index, scenario::run(plan, cx, &shared, None)));
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs.min(plans.len()) {
            scope.spawn(work);
        }
        work();
    });
    reports.try_iter().sorted_by_key(|(index, _)| *index).map(|(_, report)| report).collect()
}

impl Runs {
    fn new(runs: Vec<RunReport>, report_pack: Option<ReportPack>) -> Self {
        Self {
            status: suite::worst_status(runs.iter().map(|run| &run.view)),
            runs,
            report_pack,
            not_run: Vec::new(),
        }
    }

    /// Returns the result of the last run. A merge has none.
    pub fn into_last(mut self) -> Option<Redacted<RunResult>> {
        self.runs.pop()?.result
    }

    fn failed_count(&self) -> usize {
        self.runs
            .iter()
            .filter(|run| matches!(run.view.status, Status::Failed | Status::ValidationFailed))
            .count()
    }
}

impl Report for Runs {
    fn lines(&self) -> Vec<String> {
        let total = self.runs.len();
        let mut lines = Vec::new();
        for run in &self.runs {
            // Among many runs, the trace of one that passed is not worth its line.
            let shows_trace = total == 1 || run.view.status != Status::Passed;
            lines.extend(
                run.lines
                    .iter()
                    .filter(|line| shows_trace || !line.starts_with("  trace: "))
                    .cloned(),
            );
        }
        lines.extend(not_run_line(&self.not_run));
        if let Some(pack) = &self.report_pack {
            let folder = pack.json.with_file_name("");
            let passed = total - self.failed_count();
            lines.push(format!("{passed} of {total} passed; reports in {}", folder.display()));
        }
        lines
    }

    fn failure(&self) -> Option<Error> {
        let failed = self.failed_count();
        match self.status {
            Status::ValidationFailed => Some(
                error!(InvalidFile, "nothing ran: there are mistakes in {}", count(failed, "file"))
                    .hint("xamine help workflows"),
            ),
            Status::Failed => Some(error!(CheckFailed, "{} failed", count(failed, "run"))),
            _ => None,
        }
    }
}
