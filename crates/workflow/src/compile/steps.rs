//! Expands steps, branches and fragments into the plan's nodes.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use xamine_base::{prelude::*, text::quote};
use xamine_commands::{
    Group, Invocation, Options,
    act::{Picker, clipboard::Clipboard},
    experiment::frames::Frames,
    look::screenshot::Screenshot,
};

use super::{Compiler, variables::STAND_IN};
use crate::{
    condition::ConditionKind,
    limits,
    plan::{Idempotency, Node, Window, Work},
    request::{Action, Step, WindowSelector},
};

const DEFAULT_KEY_LIFE: Duration = Duration::from_secs(300);
const DEFAULT_FRAMES_MS: [u32; 3] = [0, 100, 250];
const DEFAULT_RETRY_DELAY: Duration = Duration::from_millis(100);
const LAYER_KINDS: [&str; 5] = ["window", "dialog", "popup", "tooltip", "none"];
const KEYS_OF_STATES: [&str; 10] = [
    "target",
    "selector",
    "path",
    "text",
    "nodeId",
    "automationId",
    "name",
    "nodeType",
    "contactSheetPath",
    "diffTolerance",
];

/// A step that holds other steps.
#[derive(Clone, Copy)]
pub struct Parent<'p> {
    id: &'p str,
    path: &'p str,
    window: &'p Window,
    depth: usize,
    is_retried: bool,
}

impl Compiler<'_> {
    /// Checks every alias and fragment, whether a step uses it or not.
    pub fn check_definitions(&mut self) {
        let request = self.request;
        self.at_most("fragments", request.fragments.len(), limits::FRAGMENTS, "fragments");
        let mut names = BTreeSet::new();
        let mut check_name = |this: &mut Self, key, name: &str| {
            if name.is_empty() {
                this.missing(key, format!("it needs {key}"));
            } else if !names.insert((key, name.to_owned())) {
                this.mistake(key, format!("{} is defined twice", quote(name)));
            }
        };
        for alias in &request.top_level_aliases {
            self.within(&alias.place, |this| {
                check_name(this, "alias", &alias.alias);
                if let WindowSelector { title: None, kind: None, is_active: None, .. } =
                    alias.selector
                {
                    let message = "an alias needs a title, kind or isActive in its selector";
                    this.missing("selector", message);
                }
            });
        }
        for fragment in &request.fragments {
            self.within(&fragment.place, |this| {
                check_name(this, "name", &fragment.name);
                let count = fragment.parameters.len();
                this.at_most("parameters", count, limits::PARAMETERS, "parameters");
            });
        }
    }

    /// A step with no id is named by its number, counted from `first_number`.
    pub fn steps(
        &mut self,
        steps: &[Step],
        parent: Option<Parent<'_>>,
        first_number: usize,
    ) -> Vec<Node> {
        let mut nodes: Vec<Node> = Vec::new();
        for (number, step) in (first_number..).zip(steps) {
            self.within(&step.place, |this| {
                let Some(node) = this.step(step, number, parent) else { return };
                if nodes.iter().any(|earlier| earlier.id == node.id) {
                    let message = format!("another step here has the id {}", quote(&node.id));
                    this.mistake("id", message);
                }
                nodes.push(node);
            });
        }
        nodes
    }

    fn step(&mut self, step: &Step, number: usize, parent: Option<Parent<'_>>) -> Option<Node> {
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if !self.count_step(depth) {
            return None;
        }
        let id = self.optional_text("id", &step.id).unwrap_or_else(|| format!("step-{number}"));
        let path = parent.map_or(id.clone(), |parent| format!("{}/{id}", parent.path));
        let window = match (self.window(&step.top_level_id, &step.top_level_alias), parent) {
            (Some(own), _) => own,
            (None, Some(parent)) => parent.window.clone(),
            (None, None) => self.default_window(),
        };
        if !self.count_text("id", path.len() + window.to_string().len()) {
            return None;
        }
        let is_retried = parent.is_some_and(|parent| parent.is_retried);
        let own = Parent { id: &id, path: &path, window: &window, depth, is_retried };
        let (action, work) = match (step.action, &step.line) {
            (Some(action), _) => (action.to_string(), self.work_of_action(action, step, own)),
            (None, Some(line)) => {
                let invocation = self.step_line(line)?;
                (invocation.definition.name.to_owned(), Some(self.work_of_line(invocation)))
            }
            (None, None) => self.required("action", None, "a step")?,
        };
        let changes_app = work.as_ref().is_some_and(Work::changes_app)
            || step.action.is_some_and(Action::is_input);
        self.check_keys(step, &action, changes_app);
        if changes_app && is_retried && step.idempotency_key.is_none() {
            let message = format!("{action} is inside a retry, so it needs an idempotencyKey");
            self.missing("id", message);
        }
        let mut node = Node {
            idempotency: self.idempotency(step),
            timeout: self.duration("timeoutMs", step.timeout_ms, limits::WAIT_MS),
            most_blocked_ms: self.most_blocked_ms(step, work.as_ref()),
            frame_offsets: self.frame_offsets(step, changes_app),
            is_optional: step.optional,
            parent: parent.map(|parent| parent.id.to_owned()),
            fragment: self.fragments.last().cloned(),
            source: self.source_of(""),
            verify: None,
            work: work?,
            id,
            action,
            path,
            window,
        };
        node.verify = step.verify.as_ref().map(|verify| self.verify(verify, &node));
        Some(node)
    }

    /// Returns whether the step is within the limits.
    fn count_step(&mut self, depth: usize) -> bool {
        self.step_count += 1;
        if self.step_count == limits::PLAN_STEPS + 1 {
            let most = limits::PLAN_STEPS;
            let message =
                format!("with its fragments expanded, the workflow has over {most} steps");
            self.hinted_mistake("id", message, "split it");
        }
        if depth > limits::NESTING {
            self.mistake("id", format!("steps nest at most {} deep", limits::NESTING));
        }
        self.step_count <= limits::PLAN_STEPS && depth <= limits::NESTING
    }

    fn idempotency(&mut self, step: &Step) -> Option<Idempotency> {
        let life =
            self.duration("idempotencyTtlMs", step.idempotency_ttl_ms, limits::IDEMPOTENCY_MS);
        let key = self.optional_text("idempotencyKey", &step.idempotency_key)?;
        Some(Idempotency { key, life: life.unwrap_or(DEFAULT_KEY_LIFE) })
    }

    fn most_blocked_ms(&mut self, step: &Step, work: Option<&Work>) -> Option<u32> {
        let most = self.number("maxBlockedMs", step.max_blocked_ms, limits::BLOCKED_MS)?;
        if let Some(Work::Command(command)) = work
            && ((command.definition.group == Group::Experiment && !command.is::<Frames>())
                || command.is::<Clipboard>()
                || command.is::<Picker>())
        {
            let message =
                format!("{} sends no input, so it has no stall to time", command.definition.name);
            self.hinted_mistake("maxBlockedMs", message, "put it on a step such as a click");
        }
        Some(most)
    }

    fn frame_offsets(&mut self, step: &Step, changes_app: bool) -> Vec<u32> {
        let request = self.request;
        let (place, key, offsets) = match step.capture_frames {
            Some(false) => return Vec::new(),
            _ if !step.frame_offsets_ms.is_empty() => {
                (&step.place, "frameOffsetsMs", &step.frame_offsets_ms)
            }
            Some(true) if request.default_frame_offsets_ms.is_empty() => {
                return DEFAULT_FRAMES_MS.into();
            }
            None if !changes_app => return Vec::new(),
            _ => (&request.place, "defaultFrameOffsetsMs", &request.default_frame_offsets_ms),
        };
        self.within(place, |this| {
            this.at_most(key, offsets.len(), limits::FRAMES, "frames");
            let checked = offsets
                .iter()
                .filter_map(|offset| this.number(key, Some(*offset), limits::FRAME_OFFSET_MS));
            checked.sorted().dedup().collect()
        })
    }

    fn work_of_line(&mut self, mut invocation: Invocation) -> Work {
        let name = invocation.definition.name;
        self.prepare(&mut invocation, "line", name);
        match invocation.downcast() {
            // With no other options it is the `screenshot` action, whose picture the reports list.
            Some(Screenshot {
                target,
                out,
                scale: 1.0,
                labels: false,
                screen: false,
                no_save: false,
            }) if invocation.options == Options::default() => {
                Work::Screenshot { target: target.clone(), path: out.clone() }
            }
            _ => Work::Command(invocation),
        }
    }

    fn work_of_action(&mut self, action: Action, step: &Step, own: Parent<'_>) -> Option<Work> {
        Some(match action {
            Action::If => {
                let check = self.check_of(step, action, own.window);
                let then = self.steps(&step.then, Some(own), 1);
                let otherwise = self.steps(&step.r#else, Some(own), step.then.len() + 1);
                self.required("then", step.then.first().or(step.r#else.first()), action);
                Work::If { check: check?, then, otherwise }
            }
            Action::RetryUntil => {
                let check = self.check_of(step, action, own.window);
                let steps = self.steps(&step.steps, Some(Parent { is_retried: true, ..own }), 1);
                self.required("steps", step.steps.first(), action);
                let delay = self
                    .duration("retryDelayMs", step.retry_delay_ms, limits::WAIT_MS)
                    .unwrap_or(DEFAULT_RETRY_DELAY);
                let attempts = self.required("maxAttempts", step.max_attempts, action);
                Work::Retry {
                    attempts: self.number("maxAttempts", attempts, limits::ATTEMPTS)?,
                    check: check?,
                    delay,
                    steps,
                }
            }
            Action::UseFragment => Work::Fragment(self.fragment(step, own)?),
            Action::AssertState => Work::Assert(self.check_of(step, action, own.window)?),
            Action::WaitForNode | Action::WaitForState => {
                Work::Wait(self.check_of(step, action, own.window)?)
            }
            Action::WaitForDialog => self.wait_for_dialog(step),
            Action::Wait => {
                let ms = self.required("waitMs", step.wait_ms.or(step.duration_ms), action);
                let key = if step.wait_ms.is_some() { "waitMs" } else { "durationMs" };
                Work::Pause(self.duration(key, ms, limits::WAIT_MS)?)
            }
            Action::Screenshot => {
                let path = self.path("screenshotPath", &step.screenshot_path);
                if let Some(path) = &path {
                    self.check_picture_path("screenshotPath", path);
                }
                Work::Screenshot { target: self.target_of(step), path }
            }
            Action::AssertHit => self.assert_hit(step)?,
            Action::ValidateAction => {
                let validated = self.required("inputAction", step.input_action, action)?;
                if !validated.is_input() {
                    self.mistake("inputAction", format!("{validated} sends no input"));
                    return None;
                }
                let mut invocation = self.invocation(validated, step)?;
                self.set_consent(&mut invocation);
                Work::DryRun(invocation)
            }
            _ => {
                let mut invocation = self.invocation(action, step)?;
                self.prepare(&mut invocation, "action", &action.to_string());
                Work::Command(invocation)
            }
        })
    }

    fn wait_for_dialog(&mut self, step: &Step) -> Work {
        use ConditionKind::{Exists, TopLevelOpened, Visible};
        let mut title = self.optional_text("text", &step.text);
        if let Some(condition) = &step.wait_condition {
            if !matches!(condition.kind, Exists | Visible | TopLevelOpened)
                || condition.expected.is_some()
            {
                let message = "wait_for_dialog only waits for a dialog to open";
                self.hinted_mistake("waitCondition", message, "use wait_for_state");
            }
            title = self.optional_text("waitCondition", &condition.top_level_title).or(title);
        }
        Work::WaitForDialog { title, poll: self.poll_interval(step.poll_interval_ms) }
    }

    fn assert_hit(&mut self, step: &Step) -> Option<Work> {
        let layer = self
            .optional_text("expectedLayerKind", &step.expected_layer_kind)
            .map(|layer| layer.to_lowercase());
        let target = self
            .target_of(step)
            .or_else(|| self.node_selector("expectedNodeId", &step.expected_node_id));
        match &layer {
            Some(layer) if !LAYER_KINDS.contains(&layer.as_str()) => {
                self.unknown("expectedLayerKind", "layer kind", layer, LAYER_KINDS)
            }
            None if target.is_none() => {
                return self.required("expectedLayerKind", None, Action::AssertHit);
            }
            _ => {}
        }
        Some(Work::AssertHit { layer, target })
    }

    fn fragment(&mut self, step: &Step, own: Parent<'_>) -> Option<Vec<Node>> {
        let name = self.optional_text("fragment", &step.fragment);
        let name = self.required("fragment", name, Action::UseFragment)?;
        let fragments = &self.request.fragments;
        let Some(fragment) = fragments.iter().find(|fragment| fragment.name == name) else {
            let names = fragments.iter().map(|fragment| fragment.name.as_str());
            self.unknown("fragment", "fragment", &name, names);
            return None;
        };
        if self.fragments.contains(&name) {
            let circle = self.fragments.join(" > ");
            let message = format!("fragments use each other in a circle: {circle} > {name}");
            self.mistake("fragment", message);
            return None;
        }
        for extra in step.arguments.keys().filter(|given| !fragment.parameters.contains(given)) {
            let parameters = fragment.parameters.iter().map(String::as_str);
            self.unknown("arguments", "parameter", extra, parameters);
        }
        let mut arguments = BTreeMap::new();
        for parameter in &fragment.parameters {
            let written = step.arguments.get(parameter).map(String::as_str);
            if written.is_none() {
                let message =
                    format!("the fragment {} needs the argument {parameter}", quote(&name));
                self.missing("arguments", message);
            }
            arguments
                .insert(parameter.clone(), self.text("arguments", written.unwrap_or(STAND_IN)));
        }
        let outer_arguments = mem::replace(&mut self.arguments, arguments);
        self.fragments.push(name);
        let nodes = self.steps(&fragment.steps, Some(own), 1);
        self.fragments.pop();
        self.arguments = outer_arguments;
        Some(nodes)
    }

    /// Returns the last step of a request that has `states`.
    pub fn states_step(&mut self) -> Option<Node> {
        let request = self.request;
        if request.states.is_empty() && !(self.inputs.is_lenient && request.steps.is_empty()) {
            let stray = request.place.keys().find(|key| KEYS_OF_STATES.contains(key))?;
            let message = format!("here, {stray} belongs to states, and there are none");
            self.hinted_mistake(stray, message, "requestId names the run");
            return None;
        }
        let invocation = Invocation::of(self.states()?);
        let name = invocation.definition.name;
        self.needs_mutation = true;
        self.check_allowed(&invocation, "states", name);
        Some(Node {
            id: name.to_owned(),
            action: name.to_owned(),
            path: name.to_owned(),
            parent: None,
            fragment: None,
            source: self.source_of("states"),
            window: self.default_window(),
            is_optional: false,
            timeout: None,
            most_blocked_ms: None,
            idempotency: None,
            verify: None,
            frame_offsets: Vec::new(),
            work: Work::Command(invocation),
        })
    }
}
