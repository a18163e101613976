//! The `record` command.

mod csharp;
mod launch;
mod steps;
mod yaml;

use std::collections::BTreeSet;

use xamine_base::{prelude::*, text::count, words};
use xamine_commands::{Command, Context, Effect, Group, Report, parameters::Between};
use xamine_driver::{App, problem::KnownProblem};

use self::csharp::{TestFramework, TestProject};
use crate::{limits::PLAN_STEPS, problems::FailOn, request::Request};

/// Write the session's actions so far as a test that launches the app itself: JSON, YAML or C#.
///
/// Each step has a selector that holds in a later run, and a `verify` of what it changed. Take out those
/// that expect a date or a random value. An exception or a binding error that the session did not have
/// fails the run. Secrets become `${NAME}`, for `run --secret`. A closed session can still be recorded;
/// `restart` starts the actions anew.
#[derive(Debug, Clone, clap::Args)]
pub struct Record {
    /// The .json, .yaml or .cs file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The app that the scenario launches, if not the session's
    #[arg(long, value_name = "PATH")]
    pub app: Option<PathBuf>,
    /// Only this many of the newest actions
    #[arg(long, between = 1..=PLAN_STEPS as u32)]
    pub last: Option<u32>,
    /// Replace the file if it exists
    #[arg(long)]
    pub overwrite: bool,
    /// For C#, if not that of the project around the file, or else xunit
    #[arg(long)]
    pub test_framework: Option<TestFramework>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recorded {
    pub path: PathBuf,
    pub steps: usize,
    pub conditions: usize,
    pub secrets: BTreeSet<String>,
    /// The numbers of the steps whose targets are known only by position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_position: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Unchecked>,
    /// How many actions came before those of `--last`. They are not in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<usize>,
    /// How many actions a stopped replay has yet to repeat. They are not in the file.
    pub unreplayed: usize,
    /// How many of the session's errors the file accepts.
    pub known_problems: usize,
    #[serde(skip)]
    test_project: Option<TestProject>,
}

/// A change that an action reported, and that its step does not verify.
#[derive(Serialize)]
pub struct Unchecked {
    pub step: usize,
    pub change: String,
}

/// Writes texts and paths as the file needs them, and collects the secrets that it leaves out.
struct Writer {
    /// The folder of the file.
    base: PathBuf,
    secrets: BTreeSet<String>,
    by_position: Vec<usize>,
    unchecked: Vec<Unchecked>,
}

impl Command for Record {
    const NAME: &'static str = "record";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Starts;
    type Output = Recorded;

    fn run(self, cx: &Context) -> Result<Recorded> {
        paths::require_extension(Some(&self.out), &["json", "yaml", "yml", "cs"])?;
        if self.out.exists() && !self.overwrite {
            let path = self.out.display();
            return Err(error!(InvalidArgument, "{path} exists, and may have been edited")
                .hint("add --overwrite, or name another file"));
        }
        let session = cx.store()?.choose_or_last(cx.session_name().as_deref())?;
        let mut journal = session.run().journal()?;
        let earlier = self.last.map_or(0, |last| journal.len().saturating_sub(last as usize));
        journal.drain(..earlier);
        if journal.is_empty() {
            let name = &session.name;
            return Err(error!(OutcomeNotReached, "nothing has been done in session {name}")
                .hint("click, fill or select first"));
        }
        if journal.len() > PLAN_STEPS {
            let actions = count(journal.len(), "action");
            return Err(error!(
                LimitExceeded,
                "{actions} are over a workflow's limit of {PLAN_STEPS}"
            )
            .hint("add --last N, or restart and take a shorter way"));
        }
        let base = paths::absolute(&self.out)?.with_file_name("");
        let mut writer = Writer {
            base,
            secrets: BTreeSet::new(),
            by_position: Vec::new(),
            unchecked: Vec::new(),
        };
        // An app that has ended or is busy cannot be examined, and its earlier problems are kept.
        _ = App::connect(&session, cx.connect_options())
            .and_then(|mut app| app.keep_all_problems());
        let launch = writer.launch(&session, self.app.as_deref())?;
        let actions: Vec<_> =
            (1..).zip(journal).map(|(number, entry)| writer.action(number, entry)).try_collect()?;
        let request = Request {
            version: Some(1),
            launch: Some(launch),
            terminate_launched_process: true,
            steps: actions.iter().map(|action| action.step()).collect(),
            secrets: writer.secrets.iter().cloned().collect(),
            fail_on: FailOn::exceptions_and_bindings(),
            known_problems: KnownProblem::kept_in(&session)?,
            ..Default::default()
        };
        let (known_problems, mut test_project) = (request.known_problems.len(), None);
        if paths::has_extension(&self.out, &["cs"]) {
            let project = test_project.insert(TestProject::around(&writer.base));
            project.framework = self.test_framework.unwrap_or(project.framework);
            files::save(&self.out, csharp::text(&self.out, project, &request, &actions)?)?;
        } else if paths::has_extension(&self.out, &["json"]) {
            files::save_json(&self.out, &request)?;
        } else {
            files::save(&self.out, yaml::text(request)?)?;
        }
        Ok(Recorded {
            path: self.out,
            steps: actions.len(),
            conditions: actions.iter().map(|action| action.checks.len()).sum(),
            secrets: writer.secrets,
            by_position: writer.by_position,
            unchecked: writer.unchecked,
            earlier: (earlier > 0).then_some(earlier),
            unreplayed: session.remaining_actions()?.len(),
            known_problems,
            test_project,
        })
    }
}

impl Writer {
    /// Returns `${NAME}` for a secret, and declares it.
    fn secret(&mut self, name: &str) -> String {
        let name = name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
            .trim_matches('_')
            .to_uppercase();
        let variable = format!("${{{name}}}");
        self.secrets.insert(name);
        variable
    }

    fn relative(&self, path: &Path) -> Result<String> {
        Ok(paths::relative(&self.base, &paths::absolute(path)?))
    }
}

/// Escapes a text, so that a workflow reads no variable in it.
fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

impl Report for Recorded {
    fn lines(&self) -> Vec<String> {
        let path = self.path.display().to_string();
        let (steps, conditions) = (count(self.steps, "step"), count(self.conditions, "condition"));
        let mut lines = vec![format!("saved {path}: {steps}, which verify {conditions}")];
        if !self.by_position.is_empty() {
            let numbers = self.by_position.iter().join(", ");
            lines.push(format!("known only by position: step {numbers}; give the target an x:Name or an AutomationId"));
        }
        for change in self.unchecked.iter().map(|own| &own.change).unique() {
            let steps = self
                .unchecked
                .iter()
                .filter(|own| own.change == *change)
                .map(|own| own.step)
                .join(", ");
            lines.push(format!("not verified in step {steps}: {change}"));
        }
        if self.known_problems > 0 {
            let errors = count(self.known_problems, "error");
            lines.push(format!(
                "knownProblems accepts {errors} that the app had; any other fails the run"
            ));
        }
        if let Some(earlier) = self.earlier {
            let actions = count(earlier, "earlier action");
            lines.push(format!("left out: {actions}; the test starts a new app, so run it once"));
        }
        if self.unreplayed > 0 {
            lines.push(format!(
                "left out: {} that the last replay did not reach",
                count(self.unreplayed, "action")
            ));
        }
        lines.extend(self.next_steps());
        lines
    }
}

impl Recorded {
    fn next_steps(&self) -> Vec<String> {
        let word = |path: &Path| words::shown(&paths::shown(path));
        let Some(project) = &self.test_project else {
            let secrets =
                self.secrets.iter().map(|name| format!(" --secret {name}=VALUE")).join("");
            return vec![format!(
                "xamine run {}{secrets}",
                words::shown(&self.path.to_string_lossy())
            )];
        };
        let mut lines =
            Vec::from_iter(self.secrets.iter().map(|name| format!("set XAMINE_SECRET_{name}")));
        let Some(path) = &project.path else {
            lines.push("put it in a test project that has the package Xamine.Testing, and correct the app's path".to_owned());
            return lines;
        };
        if !project.has_package {
            lines.push(format!("dotnet add {} package Xamine.Testing", word(path)));
        }
        lines.push(format!("dotnet test {}", word(path)));
        lines
    }
}
