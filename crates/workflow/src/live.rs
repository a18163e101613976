//! A run whose steps come one by one from a test in another process, as `Xamine.Testing` sends them.

mod messages;

use std::{
    io::{self, BufRead, Write},
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::value::to_raw_value;
use xamine_base::{Progress, prelude::*, random};
use xamine_commands::Context;
use xamine_driver::Redactor;

pub(crate) use self::messages::{Expectation, LiveStep, LiveWork};
use self::messages::{Failure, Opening, Reply};
use crate::{
    compile::{Inputs, LiveCompiler, secrets_in_environment},
    plan::Node,
    problems::FailOn,
    reports::{RunReport, TRACE_FILE},
    request::{Launch, Request},
    results::StepResult,
    scenario,
    startup::Shared,
};

/// The first argument of the process that runs a test's steps.
pub const ARGUMENT: &str = "__test";

/// The test on the other side of stdin and stdout. Each line that it sends gets one line in reply.
pub(crate) struct LiveTest<'t> {
    compiler: LiveCompiler<'t>,
    lines: Receiver<String>,
    trace: PathBuf,
    has_started: bool,
    has_last_step_failed: bool,
}

/// Launches the app that the first line names, runs each further line as a step, and ends at an empty one.
pub fn serve(cx: &Context) {
    let lines = read_lines(cx.host.progress.clone());
    let opening = parse::<Opening>(&lines.recv().unwrap_or_default());
    send(&opening.and_then(|opening| run(opening, lines, cx)).unwrap_or_else(Reply::refused));
}

/// A test process that is killed closes stdin, which cancels whatever is running.
fn read_lines(progress: Progress) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        _ = io::stdin()
            .lock()
            .lines()
            .map_while(io::Result::ok)
            .try_for_each(|line| sender.send(line));
        progress.cancel();
    });
    lines
}

fn run(opening: Opening, lines: Receiver<String>, cx: &Context) -> Result<Reply> {
    let Opening { test, source_file, project, options } = opening;
    let results = options.results_folder.map_or_else(|| cx.store()?.results_folder(), Ok)?;
    let folder = format!("{}-{}", paths::file_word(&test), random::name()?);
    let inputs = Inputs {
        name: test,
        folder: paths::absolute(&results)?.join(folder),
        secrets: secrets_in_environment().collect(),
        ..Default::default()
    };
    let base = base_folder(&source_file, &project)?;
    let request = Request {
        launch: Some(Launch {
            project_path: Some(project),
            argument_list: options.arguments,
            configuration: options.configuration,
            framework: options.framework,
            properties: options.properties,
            launch_profile: options.launch_profile,
            no_build: options.no_build,
            working_directory: options.working_directory,
            environment: options.environment,
            scaling: options.scaling,
            ..Default::default()
        }),
        terminate_launched_process: true,
        fail_on: if options.fail_on_problems {
            FailOn::exceptions_and_bindings()
        } else {
            Vec::new()
        },
        known_problems: options.known_problems,
        ..Default::default()
    };
    let (compiler, mut plan) = LiveCompiler::new(&request, &inputs, base)?;
    plan.needs_mutation = options.enable_mutation;
    let mut cx = cx.clone();
    cx.options.timeout = options.timeout_seconds.map(|seconds| seconds.clamp(0.0, 86_400.0));
    let trace = plan.paths.run.join(TRACE_FILE);
    let mut test =
        LiveTest { compiler, lines, trace, has_started: false, has_last_step_failed: false };
    let shared = Shared { is_parallel: !options.headed, ..Default::default() };
    let report = scenario::run(&plan, &cx, &shared, Some(&mut test));
    Ok(test.last_reply(report))
}

/// Paths are from the test's source file. A build may have rewritten that path, and the folders above the test's own are then tried.
fn base_folder(source_file: &Path, project: &str) -> Result<PathBuf> {
    let beside_source = source_file.with_file_name("");
    let here = paths::absolute(Path::new("."))?;
    if source_file.is_file() {
        return paths::absolute(&beside_source);
    }
    let found = here.ancestors().find(|folder| paths::resolve(folder, project).exists());
    Ok(found.unwrap_or(&here).to_owned())
}

impl LiveTest<'_> {
    /// Answers the launch. `problems` are those that the app has had from its start.
    pub fn report_start(&mut self, problems: Option<Error>, redactor: &Redactor) {
        self.has_started = true;
        let failure = problems.map(|error| self.failure("the launch", &[], &error, redactor));
        send(&Reply { failure, ..self.reply() });
    }

    /// Waits for the next step, and returns `None` when the test has ended.
    pub fn next_step(&mut self, redactor: &Redactor) -> Option<Node> {
        loop {
            let line = self.lines.recv().ok().filter(|line| !line.is_empty())?;
            match parse(&line).and_then(|step| self.compiler.node(step)) {
                Ok(node) => return Some(node),
                Err(error) => {
                    let failure = Some(self.failure("the step", &[], &error, redactor));
                    send(&Reply { failure, ..self.reply() });
                }
            }
        }
    }

    pub fn report_step(&mut self, step: &StepResult, redactor: &Redactor) {
        self.has_last_step_failed = false;
        let failure = (step.error.as_ref())
            .map(|error| self.failure(&step.step.description, &step.output, error, redactor));
        let result = step.result.as_ref().and_then(|result| to_raw_value(result).ok());
        send(&Reply { output: step.output.join("\n"), result, failure, ..self.reply() });
    }

    fn failure(
        &mut self,
        what: &str,
        output: &[String],
        error: &Error,
        redactor: &Redactor,
    ) -> Failure {
        self.has_last_step_failed = true;
        let head = [format!("{what} failed")].into_iter().chain(output.iter().cloned());
        let message = head.chain([error.to_string()]).join("\n");
        let message = format!("{}\ntrace: {}", redactor.clean(&message), self.trace.display());
        Failure { code: error.code, message }
    }

    /// A test that is failing already must not lose its own exception to a second one.
    fn last_reply(&self, report: RunReport) -> Reply {
        let error = report.result.as_ref().and_then(|result| result.value.error.as_ref());
        let failure = error.filter(|_| !self.has_started || !self.has_last_step_failed);
        let failure =
            failure.map(|error| Failure { code: error.code, message: report.lines.join("\n") });
        Reply { failure, ..self.reply() }
    }

    fn reply(&self) -> Reply {
        Reply { trace_path: Some(self.trace.clone()), ..Default::default() }
    }
}

fn parse<T: serde::de::DeserializeOwned>(line: &str) -> Result<T> {
    serde_json::from_str(line).map_err(|cause| {
        error!(ProtocolMismatch, "the test's request is malformed: {cause}")
            .hint("use the xamine that comes with this version of Xamine.Testing")
    })
}

/// A test that has gone reads no reply, and its run still ends in order.
fn send(reply: &Reply) {
    _ = writeln!(io::stdout(), "{}", serde_json::to_string(reply).unwrap_or_default());
}
