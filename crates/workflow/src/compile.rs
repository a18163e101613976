//! Compiles a whole file before anything runs, and finds all its mistakes at once.

mod app;
mod checks;
mod input;
mod lines;
mod policy;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use xamine_base::{
    Error, Result,
    text::{nearest, quote},
};
use xamine_document::{Mistake, Place};
use xamine_driver::{
    Redactor,
    animation::{Assertion, Rule},
};
use xamine_session::CommandLine;

use crate::{
    limits,
    plan::{AppSource, Node, Paths, Plan, Work},
    request::{GeometryAssertion, Request, Step, Target},
};

pub use self::{app::split_arguments, text::without_kind};

/// The commands that steps are made of.
pub trait Commands {
    fn split(&self, line: &str) -> Result<Vec<String>>;

    fn parse(&self, words: &[String]) -> Result<CommandLine>;

    /// Fails for a wrong argument, and for a command that is no step.
    fn check(&self, line: &CommandLine) -> Result<LineKind>;
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LineKind {
    Look,
    Act,
    Experiment,
}

/// What the caller adds to a file.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    pub name: String,
    /// The run's folder, unless the file names one.
    pub folder: PathBuf,
    /// Makes a new folder's name under a policy's root.
    pub unique_suffix: String,
    pub variables: BTreeMap<String, String>,
    pub secrets: BTreeMap<String, String>,
    pub profile: Option<String>,
    /// It is launched in the place of the file's app.
    pub app: Option<PathBuf>,
    pub only_validates: bool,
    /// A key that means nothing is a warning, except in an evidence policy.
    pub is_lenient: bool,
}

struct Compiler<'c> {
    request: &'c Request,
    file: &'c Path,
    /// Absolute.
    base: PathBuf,
    commands: &'c dyn Commands,
    variables: BTreeMap<String, String>,
    secrets: Redactor,
    paths: Paths,
    mistakes: Vec<Mistake>,
    is_lenient: bool,
    warnings: Vec<Mistake>,
    /// The arguments of the fragment that is being expanded.
    arguments: BTreeMap<String, String>,
    fragments: Vec<String>,
    step_count: usize,
    needs_mutation: bool,
    is_isolated: bool,
    /// The key that a mistake in a text or a path is reported at.
    place: &'c Place,
}

/// `file` names the file in mistakes, and `base` is its folder.
pub fn compile(
    bytes: &[u8],
    file: &Path,
    base: &Path,
    inputs: &Inputs,
    commands: &dyn Commands,
) -> Result<Plan, Vec<Mistake>> {
    let (request, mistakes, warnings) = if inputs.is_lenient {
        xamine_document::salvage_leniently::<Request>(bytes, file, "policy")
    } else {
        let (request, mistakes) = xamine_document::salvage(bytes, file);
        (request, mistakes, Vec::new())
    };
    let Some(request) = &request else { return Err(mistakes) };
    let mut compiler = Compiler {
        mistakes,
        warnings,
        is_lenient: inputs.is_lenient,
        ..Compiler::new(request, file, base, commands)
    };
    let plan = compiler.plan(inputs);
    let Compiler { mut mistakes, mut warnings, secrets, .. } = compiler;
    mistakes.sort_by_key(Mistake::line_and_column);
    for Mistake { message, hint, .. } in mistakes.iter_mut().chain(&mut warnings) {
        [message].into_iter().chain(hint).for_each(|text| *text = secrets.clean(text));
    }
    if mistakes.is_empty() { Ok(Plan { warnings, ..plan }) } else { Err(mistakes) }
}

/// The command line that does a step's action. As in a file, `${` starts a variable.
pub fn line_of(step: &Step, commands: &dyn Commands) -> Result<CommandLine> {
    let request = Request::default();
    let mut compiler = Compiler::new(&request, Path::new(""), Path::new(""), commands);
    let line = step.action.and_then(|action| compiler.input(action, step));
    match compiler.mistakes.into_iter().next() {
        Some(Mistake { message, hint: Some(hint), .. }) => {
            Err(Error::invalid_argument(message).hint(hint))
        }
        Some(mistake) => Err(Error::invalid_argument(mistake.message)),
        None => line.ok_or_else(|| Error::invalid_argument("the step has no action")),
    }
}

impl<'c> Compiler<'c> {
    fn new(request: &'c Request, file: &'c Path, base: &Path, commands: &'c dyn Commands) -> Self {
        Self {
            request,
            file,
            base: base.to_owned(),
            commands,
            variables: request.variables.clone(),
            secrets: Redactor::default(),
            paths: Paths::default(),
            mistakes: Vec::new(),
            is_lenient: false,
            warnings: Vec::new(),
            arguments: BTreeMap::new(),
            fragments: Vec::new(),
            step_count: 0,
            needs_mutation: false,
            is_isolated: false,
            place: &request.place,
        }
    }

    fn plan(&mut self, inputs: &Inputs) -> Plan {
        let request = self.request;
        if request.version.is_some_and(|version| version != 1) {
            self.fault("version", "this Xamine reads version 1", "update Xamine");
        }
        self.at_most(
            "variables",
            request.variables.len() + request.secrets.len(),
            limits::VARIABLES,
            "variables",
        );
        let profile = self.profile(inputs);
        self.variables.extend(
            profile
                .iter()
                .flat_map(|(profile, _)| profile.variables.clone())
                .chain(inputs.variables.clone()),
        );
        self.take_secrets(inputs);
        let excluded = self.apply_policy(inputs);
        let app = self.app(inputs, profile);
        self.check_definitions();
        let mut nodes = self.steps(&request.steps, None);
        nodes.extend(self.state_matrix());
        if nodes.is_empty() && self.mistakes.is_empty() {
            self.fault("steps", "there are no steps", "xamine help workflows");
        }
        self.check_cost(&nodes);
        let request_id = self
            .optional_text("requestId", &request.request_id)
            .unwrap_or_else(|| inputs.name.clone());
        let timeout = self.duration(
            "timeoutMs",
            request.timeout_ms.or(Some(*limits::WORKFLOW_MS.end())),
            limits::WORKFLOW_MS,
        );
        let assertions = request
            .assertions
            .iter()
            .filter_map(|assertion| {
                self.within(&assertion.place, |this| this.assertion(assertion, &nodes))
            })
            .collect();
        let guards =
            request.top_level_aliases.iter().filter_map(|alias| alias.selector.session_id.as_ref());
        Plan {
            warnings: Vec::new(),
            name: inputs.name.clone(),
            picker: self.prepared_pick(&request_id),
            request_id,
            app: match app {
                AppSource::Attach(mut line) => {
                    line.arguments.insert(
                        if self.needs_mutation { "enable_mutation" } else { "allow_input" }
                            .to_owned(),
                        Vec::new(),
                    );
                    AppSource::Attach(line)
                }
                other => other,
            },
            traces_pointer: nodes.iter().flat_map(Node::flattened).any(|node| match &node.work {
                Work::Command { line, .. } => line.command == "pointer",
                work => matches!(work, Work::AssertHit { .. }),
            }),
            nodes,
            timeout: timeout.unwrap_or_default(),
            only_validates: request.validate_only || inputs.only_validates,
            allows_destructive: self.allows_destructive(),
            needs_mutation: self.needs_mutation,
            expected_sessions: guards
                .map(|session| self.text("topLevelAliases", session))
                .collect(),
            assertions,
            captures_each_step: request.capture_after_each_step,
            captures_all_windows: request.include_all_top_levels,
            evidence: request.evidence.clone(),
            secrets: self.secrets.clone(),
            excluded,
            paths: self.paths.clone(),
        }
    }

    fn allows_destructive(&self) -> bool {
        self.request.allow_destructive || self.is_isolated
    }

    fn take_secrets(&mut self, inputs: &Inputs) {
        let only_validates = self.request.validate_only || inputs.only_validates;
        for name in &self.request.secrets {
            if !inputs.secrets.contains_key(name) && !only_validates {
                self.fault(
                    "secrets",
                    format!("the secret {name} has no value"),
                    format!("add --secret {name}=VALUE, or set XAMINE_SECRET_{name}"),
                );
            }
            self.variables.insert(name.clone(), "0".to_owned());
        }
        for (name, value) in &inputs.secrets {
            self.secrets.add(value);
            self.variables.insert(name.clone(), value.clone());
        }
    }

    fn check_cost(&mut self, nodes: &[Node]) {
        fn sum(nodes: &mut dyn Iterator<Item = &Node>, own: &dyn Fn(&Node) -> usize) -> usize {
            let times = |node: &Node| {
                if let Work::Retry { attempts, .. } = node.work { attempts as usize } else { 1 }
            };
            nodes.map(|node| times(node) * (own(node) + sum(&mut node.children(), own))).sum()
        }
        let after_each = self.request.capture_after_each_step;
        let pictures = |node: &Node| {
            let of_verify = 2 * usize::from(
                node.verify.as_ref().is_some_and(|verify| verify.captures_screenshots),
            );
            let is_pictured = matches!(node.work, Work::Screenshot { .. })
                || (after_each && node.children().next().is_none());
            usize::from(is_pictured) + of_verify + node.frame_offsets.len()
        };
        self.at_most("steps", sum(&mut nodes.iter(), &|_| 1), limits::RESULTS, "step results");
        self.at_most(
            "steps",
            sum(&mut nodes.iter(), &|node| matches!(node.work, Work::Retry { .. }).into()),
            limits::RETRY_ITERATIONS,
            "retry iterations",
        );
        self.at_most("steps", sum(&mut nodes.iter(), &pictures), limits::ARTIFACTS, "pictures");
    }

    fn assertion(
        &mut self,
        written: &GeometryAssertion,
        nodes: &[Node],
    ) -> Option<(Option<String>, Assertion)> {
        let by_id = written
            .target_node_id
            .clone()
            .map(|id| Target { node_id: Some(id), ..Default::default() });
        let target = self
            .needed("selector", written.selector.clone().or(by_id), "an assertion")
            .and_then(|target| self.selector("selector", &target));
        let mode = self.needed("mode", written.mode, "an assertion")?;
        let limits = [
            written.expected_value.or(written.min_value),
            written.expected_value.or(written.max_value),
        ];
        let rule =
            Rule::new(mode, written.metric, limits).map_err(|why| self.lacks("mode", why)).ok()?;
        let filmed: Vec<_> = nodes
            .iter()
            .flat_map(Node::flattened)
            .filter(|node| !node.frame_offsets.is_empty())
            .map(|node| node.id.as_str())
            .collect();
        match &written.step_id {
            _ if self.request.place.is_damaged => {}
            Some(id) if !filmed.contains(&id.as_str()) => {
                self.unknown("stepId", "step with frameOffsetsMs", id, filmed)
            }
            None if filmed.is_empty() => {
                self.fault("mode", "no step takes frames", "give a step frameOffsetsMs")
            }
            _ => {}
        }
        let target = target?;
        let id = written.assertion_id.clone().unwrap_or_else(|| format!("{target} {mode}"));
        Some((
            written.step_id.clone(),
            Assertion { id, target, rule, tolerance: written.tolerance.unwrap_or(1.0).abs() },
        ))
    }

    fn within<T>(&mut self, place: &'c Place, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let result = work(self);
        self.place = outer;
        result
    }

    fn fault(&mut self, key: &str, message: impl Into<String>, hint: impl Into<String>) {
        let hint = Some(hint.into()).filter(|hint| !hint.is_empty());
        let mistake = Mistake::new(self.file, Some(self.place.of(key)), message.into(), hint);
        // A fragment's mistake comes once for each use.
        if !self.mistakes.contains(&mistake) && self.mistakes.len() < limits::PLAN_STEPS {
            self.mistakes.push(mistake);
        }
    }

    /// A mistake that a lenient reading passes over.
    fn doubt(&mut self, key: &str, message: impl Into<String>, hint: impl Into<String>) {
        let known = self.mistakes.len();
        self.fault(key, message, hint);
        if self.is_lenient {
            self.warnings.extend(self.mistakes.split_off(known));
        }
    }

    fn refused(&mut self, key: &str, error: Error) {
        self.fault(key, error.message, error.details.next_action.unwrap_or_default());
    }

    /// Not said of what has had a wrong key taken out, since that was most likely the one.
    fn lacks(&mut self, key: &str, message: String) {
        if !self.place.is_damaged {
            self.fault(key, message, "");
        }
    }

    fn needed<T>(&mut self, key: &str, value: Option<T>, by: impl std::fmt::Display) -> Option<T> {
        if value.is_none() {
            self.lacks(key, format!("{by} needs {key}"));
        }
        value
    }

    fn unknown<'k>(
        &mut self,
        key: &str,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        let hint = nearest(name, known).map(|near| format!("did you mean {near}?"));
        self.fault(key, format!("there is no {noun} {}", quote(name)), hint.unwrap_or_default());
    }

    fn at_most(&mut self, key: &str, count: usize, limit: usize, noun: &str) {
        if count > limit {
            self.fault(
                key,
                format!("{count} {noun} are over the limit of {limit}"),
                "split the workflow",
            );
        }
    }

    fn number(&mut self, key: &str, value: Option<u32>, range: RangeInclusive<u32>) -> Option<u32> {
        if value.is_some_and(|value| !range.contains(&value)) {
            self.fault(key, format!("{key} goes from {} to {}", range.start(), range.end()), "");
        }
        value.map(|value| value.clamp(*range.start(), *range.end()))
    }

    fn duration(
        &mut self,
        key: &str,
        ms: Option<u32>,
        range: RangeInclusive<u32>,
    ) -> Option<Duration> {
        self.number(key, ms, range).map(|ms| Duration::from_millis(ms.into()))
    }
}
