mod camera;
mod failure;
mod idempotency;
mod leaf;
mod observe;
mod reports;
mod results;
mod retention;
mod runner;
mod scenario;
mod stage;
mod suite;
mod vault;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::value::RawValue;
use xamine_base::{Error, ErrorCode, IoContext, Result, files, paths, random, text::count, words};
use xamine_commands::{
    Command, Context, Group, Report,
    parameters::{Between, assignment},
    schemas::Schema,
    shard::Shard,
};
use xamine_driver::Redactor;
use xamine_report::Status;
use xamine_session::CommandLine;

use crate::{
    Commands, Inputs, LineKind, compile,
    plan::Plan,
    run::{
        reports::Finished,
        results::{ReportPack, RunResult, Stage},
        suite::SuiteReport,
    },
};

const INLINE: &str = "request";

/// Run workflow files as tests; `help workflows` has the format.
///
/// Every file is compiled before any runs. Each run leaves an HTML trace, and JSON, Markdown and JUnit
/// reports. --timeout is the default for each step. It exits 1 when a run fails, and 2 when a file is wrong.
#[derive(Debug, Clone, clap::Args)]
pub struct Run {
    /// JSON or YAML files, or folders of them
    #[arg(required_unless_present = "inline", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A workflow's JSON or YAML, in the place of a file
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["files", "merge"], allow_hyphen_values = true)]
    inline: Option<String>,
    /// Take the paths in the files from this folder, and not from their own
    #[arg(long, value_name = "FOLDER")]
    base: Option<PathBuf>,
    /// Only warn of an unknown key, except in an evidence policy
    #[arg(long)]
    lenient: bool,
    /// The folder for the results
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Only compile, and show the steps
    #[arg(long)]
    validate: bool,
    /// Launch this app in the place of the file's
    #[arg(long, value_name = "PATH", conflicts_with = "profile")]
    app: Option<PathBuf>,
    /// Build and launch as this profile of xamine.test.json says
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// NAME=VALUE for ${NAME}
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    var: Vec<(String, String)>,
    /// The same, kept out of all evidence; or set XAMINE_SECRET_NAME
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    secret: Vec<(String, String)>,
    /// Scenarios to run at once, each with an isolated app and a display of its own
    #[arg(long, default_value_t = 1, between = 1u32..=64)]
    jobs: u32,
    /// Run only this share of the files, such as 2/4
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing: put together the shards' results that FILE names
    #[arg(long, conflicts_with_all = ["validate", "app", "profile", "shard"])]
    merge: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Runs {
    status: Status,
    runs: Vec<Option<Box<RawValue>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report_pack: Option<ReportPack>,
    #[serde(skip)]
    lines: Vec<String>,
    #[serde(skip)]
    failed: usize,
}

impl Command for Run {
    const NAME: &'static str = "run";
    const GROUP: Group = Group::Test;
    const LISTED_ARGUMENTS: Option<&'static [&'static str]> =
        Some(&["files", "inline", "out", "validate", "app"]);
    const SCHEMAS: &'static [Schema] = &[
        Schema::of::<crate::request::Request>("workflow.schema.json"),
        Schema::of::<crate::request::ProfileFile>("test-profiles.schema.json"),
    ];
    type Output = Runs;

    fn run(self, cx: &Context) -> Result<Runs> {
        let folder =
            self.out.as_deref().map_or_else(|| cx.store()?.results_folder(), paths::absolute)?;
        if self.merge {
            let report = SuiteReport::merged(&self.files)?;
            let finished = |view: &xamine_report::RunView| Finished {
                json: serde_json::value::to_raw_value(view).ok(),
                lines: suite::lines_of(view),
                view: view.clone(),
            };
            return Ok(Runs::of(
                report.runs.iter().map(finished).collect(),
                Some(report.save(&folder)?),
            ));
        }
        let named = match self.inline {
            Some(_) => vec![(INLINE.to_owned(), INLINE.into())],
            None => named_files(&self.files)?,
        };
        let names: Vec<_> = named.iter().map(|(name, _)| name.clone()).collect();
        let (mut plans, mut invalid) = (Vec::new(), Vec::new());
        for (name, file) in &named {
            match self.compile(name, file, &folder)? {
                Ok(plan) => plans.extend(
                    Some(plan).filter(|_| self.shard.is_none_or(|shard| shard.has(name, &names))),
                ),
                Err(finished) => invalid.push(finished),
            }
        }
        if !invalid.is_empty() {
            return Ok(Runs::of(invalid, None));
        }
        let finished = suite::run_all(&plans, self.jobs as usize, cx);
        cx.host.progress.check()?;
        let mut views: Vec<_> = finished.iter().map(|run| run.view.clone()).collect();
        // What the app showed stays inside a policy's root, where its retention applies.
        for (view, _) in
            views.iter_mut().zip(&plans).filter(|(_, plan)| plan.evidence.policy.is_some())
        {
            view.steps.iter_mut().for_each(|step| step.output.clear());
        }
        let is_suite = (names.len() > 1 || self.shard.is_some() || self.out.is_some())
            && suite::status_of(&views) != Status::Validated;
        let pack = is_suite
            .then(|| SuiteReport::new(self.shard, names, views).save(&folder))
            .transpose()?;
        Ok(Runs::of(finished, pack))
    }
}

impl Run {
    fn compile(&self, name: &str, file: &Path, folder: &Path) -> Result<Result<Plan, Finished>> {
        let from_environment = env::vars_os().filter_map(|(name, value)| {
            Some((
                name.to_str()?.strip_prefix("XAMINE_SECRET_")?.to_owned(),
                value.into_string().ok()?,
            ))
        });
        let inputs = Inputs {
            name: name.to_owned(),
            folder: folder.join(name),
            unique_suffix: format!(
                "{}-{}",
                jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"),
                random::name()?
            ),
            variables: self.var.iter().cloned().collect(),
            secrets: from_environment.chain(self.secret.iter().cloned()).collect(),
            profile: self.profile.clone(),
            app: self.app.as_deref().map(paths::absolute).transpose()?,
            only_validates: self.validate,
            is_lenient: self.lenient,
        };
        let own_folder = paths::absolute(file)?.with_file_name("");
        let base = self.base.as_deref().map_or(Ok(own_folder), paths::absolute)?;
        let bytes = xamine_document::given_or_read(self.inline.as_deref(), file)?;
        Ok(compile(&bytes, file, &base, &inputs, &Steps).map_err(|mistakes| {
            let result = RunResult {
                version: 1,
                name: name.to_owned(),
                status: Status::ValidationFailed,
                failure_stage: Some(Stage::Validation),
                mistakes,
                ..Default::default()
            };
            reports::unsaved(&result, &Redactor::default())
        }))
    }
}

/// Each file once, with a name that is its own among them.
fn named_files(given: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
    let is_workflow = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        file.is_file()
            && paths::has_extension(file, &["json", "jsonc", "yaml", "yml"])
            && !name.starts_with(['.'])
            && !name.starts_with("xamine.")
            && !name.ends_with(".schema.json")
    };
    let mut all = Vec::new();
    for path in given {
        let own = if fs::metadata(path).cannot("read", path)?.is_dir() {
            files::entries(path).into_iter().filter(is_workflow).collect()
        } else {
            vec![path.clone()]
        };
        if own.is_empty() {
            return Err(Error::invalid_argument(format!(
                "{} has no workflow files",
                path.display()
            ))
            .hint("name .json or .yaml files"));
        }
        all.extend(own.into_iter().filter(|file| !all.contains(file)).collect::<Vec<_>>());
    }

    let name = |file: &PathBuf| match all
        .iter()
        .filter(|other| {
            paths::stem(other).to_lowercase() == paths::stem(file).to_lowercase() && *other < file
        })
        .count()
    {
        0 => paths::stem(file),
        earlier => format!("{}~{}", paths::stem(file), earlier + 1),
    };
    Ok(all.iter().map(|file| (name(file), file.clone())).collect())
}

/// The commands, as a workflow's compiler sees them.
pub struct Steps;

impl Commands for Steps {
    fn split(&self, line: &str) -> Result<Vec<String>> {
        words::split(line)
            .map(|words| words.strip_prefix(&["xamine".to_owned()]).unwrap_or(&words).to_vec())
    }

    fn parse(&self, words: &[String]) -> Result<CommandLine> {
        let invocation =
            xamine_commands::parse::words(crate::REGISTRY, words)?.into_invocation()?;
        if invocation.options.session.is_some() {
            return Err(Error::invalid_argument("a step cannot leave the workflow's session")
                .hint("take --session out"));
        }
        Ok(invocation.line)
    }

    fn check(&self, line: &CommandLine) -> Result<LineKind> {
        match xamine_commands::parse::named(crate::REGISTRY, line)?.definition.group {
            Group::Look => Ok(LineKind::Look),
            Group::Act => Ok(LineKind::Act),
            Group::Experiment => Ok(LineKind::Experiment),
            _ => Err(Error::invalid_argument(format!("{} is no step", line.command))
                .hint("a step is a Look, Act or Experiment command")),
        }
    }
}

impl Runs {
    fn of(finished: Vec<Finished>, report_pack: Option<ReportPack>) -> Self {
        let status = suite::status_of(finished.iter().map(|run| &run.view));
        let failed = finished
            .iter()
            .filter(|run| matches!(run.view.status, Status::Failed | Status::ValidationFailed))
            .count();
        // Among many, the trace of a run that passed is not worth its line.
        let is_brief = |run: &Finished| finished.len() > 1 && run.view.status == Status::Passed;
        let mut lines: Vec<_> = finished
            .iter()
            .flat_map(|run| {
                run.lines
                    .iter()
                    .filter(|line| !(is_brief(run) && line.starts_with("  trace: ")))
                    .cloned()
                    .collect::<Vec<_>>()
            })
            .collect();
        lines.extend(report_pack.iter().map(|pack| {
            format!(
                "{} of {} passed; reports in {}",
                finished.len() - failed,
                finished.len(),
                pack.json.with_file_name("").display()
            )
        }));
        Self {
            status,
            runs: finished.into_iter().map(|run| run.json).collect(),
            report_pack,
            lines,
            failed,
        }
    }
}

impl Report for Runs {
    fn lines(&self) -> Vec<String> {
        self.lines.clone()
    }

    fn failure(&self) -> Option<Error> {
        match self.status {
            Status::ValidationFailed => Some(
                Error::new(
                    ErrorCode::InvalidFile,
                    format!("nothing ran: there are mistakes in {}", count(self.failed, "file")),
                )
                .hint("xamine help workflows"),
            ),
            Status::Failed => Some(Error::new(
                ErrorCode::CheckFailed,
                format!("{} failed", count(self.failed, "run")),
            )),
            _ => None,
        }
    }
}
