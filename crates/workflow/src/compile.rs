//! Compiles a whole file before anything runs, and finds all its mistakes at once.

mod actions;
mod app;
mod checks;
mod commands;
mod keys;
mod lines;
mod live;
mod mistakes;
mod policy;
mod selectors;
mod steps;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::BTreeMap;

use xamine_base::prelude::*;
use xamine_commands::{Invocation, act::Pointer};
use xamine_document::{Mistake, Place, Recovered, Strictness, parse_with_recovery};
use xamine_driver::Redactor;

use crate::{
    limits,
    plan::{AppSource, Node, Paths, Plan, Work},
    problems::{FailOn, ProblemRules},
    request::{Request, Step},
};

pub use app::split_arguments;
pub(crate) use live::LiveCompiler;
pub(crate) use variables::{Piece, pieces, secrets_in_environment};

/// What the caller adds to a file.
#[derive(Default)]
pub struct Inputs {
    pub name: String,
    /// The run's folder, unless the file names one.
    pub folder: PathBuf,
    /// Makes the name of a new folder under a policy's root unique.
    pub unique_suffix: String,
    pub variables: BTreeMap<String, String>,
    pub secrets: BTreeMap<String, String>,
    pub profile: Option<String>,
    /// This app is launched instead of the file's.
    pub app: Option<PathBuf>,
    pub fail_on: Vec<FailOn>,
    pub only_validates: bool,
    /// An unknown key is only a warning, except in an evidence policy.
    pub is_lenient: bool,
}

struct Compiler<'c> {
    request: &'c Request,
    inputs: &'c Inputs,
    /// The absolute folder that the file's paths are relative to.
    base: PathBuf,
    /// The file and the object that are being read. Mistakes are reported at this object's keys.
    file: PathBuf,
    place: Place,
    mistakes: Vec<Mistake>,
    warnings: Vec<Mistake>,
    /// Outside a file, `${` is ordinary text.
    is_from_file: bool,
    variables: BTreeMap<String, String>,
    secrets: Redactor,
    /// The names of the fragments that are being expanded, and the arguments of the innermost.
    fragments: Vec<String>,
    arguments: BTreeMap<String, String>,
    paths: Paths,
    step_count: usize,
    /// The size of all the texts that have been filled in.
    text_bytes: usize,
    needs_mutation: bool,
    /// The app may be isolated. Only its probe can confirm that, once it runs.
    is_isolated: bool,
}

/// Compiles a file's content. `file` names it in mistakes, and its paths are relative to `base`.
pub fn compile(
    bytes: &[u8],
    file: &Path,
    base: &Path,
    inputs: &Inputs,
) -> Result<Plan, Vec<Mistake>> {
    compile_with_paths(bytes, file, base, inputs).0
}

/// Also returns where the run's files go, which may be known in spite of mistakes.
pub(crate) fn compile_with_paths(
    bytes: &[u8],
    file: &Path,
    base: &Path,
    inputs: &Inputs,
) -> (Result<Plan, Vec<Mistake>>, Option<Paths>) {
    let strictness = if inputs.is_lenient {
        Strictness::Lenient { except_key: "policy" }
    } else {
        Strictness::Strict
    };
    let Recovered { value, mistakes, warnings } =
        parse_with_recovery::<Request>(bytes, file, strictness);
    let Some(request) = &value else { return (Err(mistakes), None) };
    let mut compiler = Compiler {
        file: file.to_owned(),
        base: base.to_owned(),
        mistakes,
        warnings,
        is_from_file: true,
        ..Compiler::new(request, inputs)
    };
    let plan = compiler.plan();
    let Compiler { mut mistakes, mut warnings, secrets, paths, .. } = compiler;
    mistakes.sort_by_key(|mistake| mistake.place.position);
    for mistake in mistakes.iter_mut().chain(&mut warnings) {
        mistake.message = secrets.clean(&mistake.message);
        mistake.hint = mistake.hint.as_deref().map(|hint| secrets.clean(hint));
    }
    (if mistakes.is_empty() { Ok(Plan { warnings, ..plan }) } else { Err(mistakes) }, Some(paths))
}

/// Compiles one step with an `action` to its command. The step's texts are taken as they are, with no variables.
pub fn invocation_of(step: &Step) -> Result<Invocation> {
    let (request, inputs) = (Request::default(), Inputs::default());
    let mut compiler = Compiler::new(&request, &inputs);
    let invocation = step.action.and_then(|action| compiler.invocation(action, step));
    compiler.first_mistake()?;
    invocation.ok_or_else(|| Error::invalid_argument("the step has no action that is a command"))
}

impl<'c> Compiler<'c> {
    fn new(request: &'c Request, inputs: &'c Inputs) -> Self {
        Self {
            request,
            inputs,
            base: PathBuf::new(),
            file: PathBuf::new(),
            place: request.place.clone(),
            mistakes: Vec::new(),
            warnings: Vec::new(),
            is_from_file: false,
            variables: request.variables.clone(),
            secrets: Redactor::default(),
            fragments: Vec::new(),
            arguments: BTreeMap::new(),
            paths: Paths::default(),
            step_count: 0,
            text_bytes: 0,
            needs_mutation: false,
            is_isolated: false,
        }
    }

    /// Reports the first mistake as an error, for what comes from no file, and forgets them all.
    fn first_mistake(&mut self) -> Result<()> {
        let Some(mistake) = self.mistakes.drain(..).next() else { return Ok(()) };
        let mut error = Error::invalid_argument(mistake.message);
        error.details.next_action = mistake.hint;
        Err(error)
    }

    fn plan(&mut self) -> Plan {
        let Self { request, inputs, .. } = *self;
        if request.version.is_some_and(|version| version != 1) {
            self.hinted_mistake("version", "this Xamine reads version 1", "update Xamine");
        }
        let profile = self.profile();
        if let Some((profile, _)) = &profile {
            self.variables.extend(profile.variables.clone());
        }
        self.add_variables();
        let excluded = self.read_policy();
        self.choose_paths();
        let mut app = self.app(profile);
        let mut state_folder = None;
        if matches!(app, AppSource::Session(_)) {
            self.is_isolated = true;
            state_folder = self.path("isolatedStateDirectory", &request.isolated_state_directory);
        }
        self.check_definitions();

        let mut nodes = self.steps(&request.steps, None, 1);
        nodes.extend(self.states_step());
        // A live test sends its steps later.
        if nodes.is_empty() && self.mistakes.is_empty() && self.is_from_file {
            self.hinted_mistake("steps", "there are no steps", "xamine help workflows");
        }
        self.check_cost(&nodes);
        if let AppSource::Attach(attach) = &mut app {
            attach.enable_mutation = self.needs_mutation;
        }

        let request_id =
            self.optional_text("requestId", &request.request_id).unwrap_or(inputs.name.clone());
        let timeout_ms = request.timeout_ms.or(Some(*limits::WORKFLOW_MS.end()));
        let alias_sessions =
            request.top_level_aliases.iter().filter_map(|alias| alias.selector.session_id.as_ref());
        Plan {
            warnings: Vec::new(),
            name: inputs.name.clone(),
            picker: self.picker(&request_id),
            request_id,
            app,
            timeout: self
                .duration("timeoutMs", timeout_ms, limits::WORKFLOW_MS)
                .unwrap_or_default(),
            only_validates: request.validate_only || inputs.only_validates,
            allows_destructive: request.allow_destructive,
            accepts_isolation: self.is_isolated,
            state_folder,
            needs_mutation: self.needs_mutation,
            expected_sessions: alias_sessions
                .map(|session| self.text("topLevelAliases", session))
                .collect(),
            assertions: self.assertions(&nodes),
            problems: ProblemRules {
                fail_on: [&request.fail_on[..], &inputs.fail_on].concat(),
                known: request.known_problems.clone(),
            },
            captures_each_step: request.capture_after_each_step,
            captures_all_windows: request.include_all_top_levels,
            draws_pointer: nodes.iter().flat_map(Node::flattened).any(is_about_pointer),
            nodes,
            evidence: request.evidence.clone(),
            secrets: self.secrets.clone(),
            excluded,
            paths: self.paths.clone(),
        }
    }

    fn check_cost(&mut self, nodes: &[Node]) {
        let pictures = |node: &Node| {
            let is_verified =
                node.verify.as_ref().is_some_and(|verify| verify.captures_screenshots);
            let is_pictured = matches!(node.work, Work::Screenshot { .. })
                || (self.request.capture_after_each_step && node.children().next().is_none());
            usize::from(is_pictured) + 2 * usize::from(is_verified) + node.frame_offsets.len()
        };
        let picture_count = total(nodes.iter(), &pictures);
        let retry_count =
            total(nodes.iter(), &|node| matches!(node.work, Work::Retry { .. }).into());
        self.at_most("steps", total(nodes.iter(), &|_| 1), limits::RESULTS, "step results");
        self.at_most("steps", retry_count, limits::RETRY_ITERATIONS, "retry iterations");
        self.at_most("steps", picture_count, limits::ARTIFACTS, "pictures");
    }
}

/// Adds up a cost over steps and all that they hold, as if every retry used all its attempts.
fn total<'n>(nodes: impl Iterator<Item = &'n Node>, cost: &dyn Fn(&Node) -> usize) -> usize {
    let of_node = |node: &Node| {
        let times =
            if let Work::Retry { attempts, .. } = node.work { attempts as usize } else { 1 };
        times * (cost(node) + total(node.children(), cost))
    };
    nodes.map(of_node).sum()
}

fn is_about_pointer(node: &Node) -> bool {
    match &node.work {
        Work::Command(invocation) => invocation.is::<Pointer>(),
        work => matches!(work, Work::AssertHit { .. }),
    }
}
