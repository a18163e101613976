//! Expands steps, branches and fragments into the plan's nodes.

use std::{collections::BTreeSet, time::Duration};

use xamine_base::text::quote;
use xamine_document::Mistake;
use xamine_tree::Selector;

use super::Compiler;
use crate::{
    condition::Kind,
    limits,
    plan::{Idempotency, Node, Window, Work},
    request::{Action, Step},
};

const DEFAULT_KEY_LIFE_MS: u32 = 300_000;
const DEFAULT_FRAMES_MS: [u32; 3] = [0, 100, 250];
const KEYS_OF_ALL: [&str; 6] =
    ["id", "action", "topLevelId", "topLevelAlias", "timeoutMs", "optional"];
const KEYS_OF_INPUT: [&str; 5] =
    ["captureFrames", "verify", "idempotencyKey", "idempotencyTtlMs", "frameOffsetsMs"];

/// The step that others are inside.
#[derive(Clone, Copy)]
pub(super) struct Parent<'p> {
    id: &'p str,
    path: &'p str,
    window: &'p Window,
    depth: usize,
    is_retried: bool,
}

impl Action {
    /// The keys that it takes besides those of every step.
    fn keys(self) -> &'static [&'static str] {
        use Action::*;
        match self {
            Click | Hover | Move | PointerMove | PointerDown | PointerUp => {
                &["selector", "x", "y", "modifiers", "execution"]
            }
            Invoke | Toggle | Expand | Collapse | Focus | ClearText => &["selector", "execution"],
            Select | Fill | TypeText | KeyText => &["selector", "text", "execution"],
            Press | KeyDown | KeyUp => &["selector", "key", "modifiers", "execution"],
            Scroll => &["selector", "x", "y"],
            Drag | Swipe => &[
                "selector",
                "direction",
                "distancePercentage",
                "destinationSelector",
                "durationMs",
                "modifiers",
                "execution",
            ],
            LongPress | PressAndHold => &["selector", "durationMs", "execution"],
            CustomAction => &["selector", "customActionName", "customActionParameters"],
            CustomActions | Inspect => &["selector"],
            PickerResult => &["text"],
            Screenshot => &["selector", "screenshotPath"],
            AssertHit => &["selector", "expectedLayerKind", "expectedNodeId"],
            Wait => &["waitMs", "durationMs", "frameOffsetsMs", "captureFrames"],
            AssertState | WaitForNode | WaitForState => {
                &["selector", "waitCondition", "assertProperty", "expected", "pollIntervalMs"]
            }
            WaitForDialog => &["text", "waitCondition", "pollIntervalMs"],
            ValidateAction => &["inputAction"],
            ValidateMutation => &["selector", "mutation"],
            If => &[
                "selector",
                "waitCondition",
                "assertProperty",
                "expected",
                "pollIntervalMs",
                "then",
                "else",
            ],
            RetryUntil => &[
                "selector",
                "waitCondition",
                "assertProperty",
                "expected",
                "pollIntervalMs",
                "steps",
                "maxAttempts",
                "retryDelayMs",
            ],
            UseFragment => &["fragment", "arguments"],
        }
    }
}

impl<'c> Compiler<'c> {
    /// Those of aliases and fragments, whether a step uses them or not.
    pub(super) fn check_definitions(&mut self) {
        let request = self.request;
        self.at_most("fragments", request.fragments.len(), limits::FRAGMENTS, "fragments");
        let mut names = BTreeSet::new();
        let aliases =
            request.top_level_aliases.iter().map(|alias| ("alias", &alias.alias, &alias.place));
        for (key, name, place) in aliases.chain(
            request.fragments.iter().map(|fragment| ("name", &fragment.name, &fragment.place)),
        ) {
            if name.is_empty() {
                self.within(place, |this| this.lacks(key, format!("it needs {key}")));
            } else if !names.insert((key, name)) {
                self.within(place, |this| {
                    this.fault(key, format!("{} is defined twice", quote(name)), "")
                });
            }
        }
        for alias in request.top_level_aliases.iter().filter(|alias| {
            alias.selector.title.is_none()
                && alias.selector.kind.is_none()
                && alias.selector.is_active.is_none()
        }) {
            self.within(&alias.place, |this| {
                this.lacks(
                    "selector",
                    "an alias needs a title, kind or isActive in its selector".to_owned(),
                )
            });
        }
        for fragment in &request.fragments {
            self.within(&fragment.place, |this| {
                this.at_most(
                    "parameters",
                    fragment.parameters.len(),
                    limits::PARAMETERS,
                    "parameters",
                )
            });
        }
    }

    pub(super) fn steps(&mut self, steps: &'c [Step], parent: Option<Parent<'_>>) -> Vec<Node> {
        self.numbered(steps, parent, 1)
    }

    fn numbered(
        &mut self,
        steps: &'c [Step],
        parent: Option<Parent<'_>>,
        first_number: usize,
    ) -> Vec<Node> {
        let mut nodes: Vec<Node> = Vec::new();
        for (number, step) in (first_number..).zip(steps) {
            self.within(&step.place, |this| {
                let Some(node) = this.step(step, number, parent) else { return };
                if nodes.iter().any(|earlier| earlier.id == node.id) {
                    this.fault(
                        "id",
                        format!("another step here has the id {}", quote(&node.id)),
                        "",
                    );
                }
                nodes.push(node);
            });
        }
        nodes
    }

    fn step(&mut self, step: &'c Step, number: usize, parent: Option<Parent<'_>>) -> Option<Node> {
        self.step_count += 1;
        if self.step_count == limits::PLAN_STEPS + 1 {
            self.fault(
                "id",
                format!(
                    "with its fragments expanded, the workflow has over {} steps",
                    limits::PLAN_STEPS
                ),
                "split it",
            );
        }
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth > limits::NESTING {
            self.fault("id", format!("steps nest at most {} deep", limits::NESTING), "");
        }
        if self.step_count > limits::PLAN_STEPS || depth > limits::NESTING {
            return None;
        }
        let request = self.request;
        let id = self.optional_text("id", &step.id).unwrap_or_else(|| format!("step-{number}"));
        let path = parent.map_or(id.clone(), |parent| format!("{}/{id}", parent.path));
        let window = self
            .window(&step.top_level_id, &step.top_level_alias)
            .or_else(|| parent.map(|parent| parent.window.clone()));
        let window = window
            .or_else(|| {
                self.within(&request.place, |this| this.window(&request.top_level_id, &None))
            })
            .unwrap_or_default();
        let is_retried = parent.is_some_and(|parent| parent.is_retried);
        let own = Parent { id: &id, path: &path, window: &window, depth, is_retried };
        let (action, work) = match (step.action, &step.line) {
            (Some(action), _) => (action.to_string(), self.work(action, step, own)),
            (None, Some(line)) => self.written_line(line)?,
            (None, None) => self.needed("action", None, "a step")?,
        };
        let changes = matches!(work, Some(Work::Command { changes: true, .. }))
            || step.action.is_some_and(Action::is_input);
        self.check_keys(step, &action, changes);
        if changes && is_retried && step.idempotency_key.is_none() {
            self.lacks("id", format!("{action} is inside a retry, so it needs an idempotencyKey"));
        }
        let life = self
            .duration(
                "idempotencyTtlMs",
                step.idempotency_ttl_ms.or(Some(DEFAULT_KEY_LIFE_MS)),
                limits::IDEMPOTENCY_MS,
            )
            .unwrap_or_default();
        let mut node = Node {
            idempotency: self
                .optional_text("idempotencyKey", &step.idempotency_key)
                .map(|key| Idempotency { key, life }),
            timeout: self.duration("timeoutMs", step.timeout_ms, limits::WAIT_MS),
            frame_offsets: self.frame_offsets(match step.capture_frames {
                Some(false) => &[],
                _ if !step.frame_offsets_ms.is_empty() => &step.frame_offsets_ms,
                Some(true) if request.default_frame_offsets_ms.is_empty() => &DEFAULT_FRAMES_MS,
                None if !changes => &[],
                _ => &request.default_frame_offsets_ms,
            }),
            is_optional: step.optional,
            parent: parent.map(|parent| parent.id.to_owned()),
            fragment: self.fragments.last().cloned(),
            source: Mistake::new(self.file, Some(step.place.of("")), String::new(), None).place,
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

    fn check_keys(&mut self, step: &Step, action: &str, changes: bool) {
        let checked = step.input_action.filter(|_| step.action == Some(Action::ValidateAction));
        let own: Vec<_> = step
            .action
            .map_or(&["line"][..], Action::keys)
            .iter()
            .chain(checked.map_or(&[][..], Action::keys))
            .copied()
            .collect();
        let is_block =
            matches!(step.action, Some(Action::If | Action::RetryUntil | Action::UseFragment));
        for key in step.place.keys() {
            let plain = match key {
                "targetNodeId" => "selector",
                "inputKey" => "key",
                "keyModifiers" => "modifiers",
                _ => key,
            };
            if key == "optional" && step.optional && is_block {
                self.fault(
                    key,
                    format!("{action} cannot be optional"),
                    "put optional on the steps in it",
                );
            } else if !(KEYS_OF_ALL.contains(&key)
                || own.contains(&plain)
                || (changes && KEYS_OF_INPUT.contains(&key)))
            {
                self.doubt(
                    key,
                    format!("{action} takes no {key}"),
                    format!("it takes {}", own.join(", ")),
                );
            }
        }
    }

    fn frame_offsets(&mut self, written: &[u32]) -> Vec<u32> {
        self.at_most("frameOffsetsMs", written.len(), limits::FRAMES, "frames");
        let offsets = written.iter().filter_map(|offset| {
            self.number("frameOffsetsMs", Some(*offset), limits::FRAME_OFFSET_MS)
        });
        offsets.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn target_of(&mut self, step: &Step) -> Option<Selector> {
        match &step.selector {
            Some(target) => self.selector("selector", target),
            None => self.node_selector("targetNodeId", &step.target_node_id),
        }
    }

    pub(super) fn needed_target(&mut self, step: &Step, action: Action) -> Option<Selector> {
        self.needed(
            "selector",
            (step.selector.is_some() || step.target_node_id.is_some()).then_some(()),
            action,
        )?;
        self.target_of(step)
    }

    fn work(&mut self, action: Action, step: &'c Step, own: Parent<'_>) -> Option<Work> {
        Some(match action {
            Action::If => {
                let check = self.check_of(step, action, own.window);
                let (then, otherwise) = (
                    self.steps(&step.then, Some(own)),
                    self.numbered(&step.r#else, Some(own), step.then.len() + 1),
                );
                self.needed("then", step.then.first().or(step.r#else.first()), action);
                Work::If { check: check?, then, otherwise }
            }
            Action::RetryUntil => {
                let (check, steps) = (
                    self.check_of(step, action, own.window),
                    self.steps(&step.steps, Some(Parent { is_retried: true, ..own })),
                );
                self.needed("steps", step.steps.first(), action);
                let delay = self
                    .duration("retryDelayMs", step.retry_delay_ms, limits::WAIT_MS)
                    .unwrap_or(Duration::from_millis(100));
                let attempts = self.needed("maxAttempts", step.max_attempts, action);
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
            Action::WaitForDialog => {
                if step.wait_condition.as_ref().is_some_and(|condition| {
                    !matches!(condition.kind, Kind::Exists | Kind::Visible | Kind::TopLevelOpened)
                        || condition.expected.is_some()
                }) {
                    self.fault(
                        "waitCondition",
                        "wait_for_dialog only waits for a dialog to open",
                        "use wait_for_state",
                    );
                }
                let title = step
                    .wait_condition
                    .as_ref()
                    .and_then(|condition| condition.top_level_title.clone())
                    .or(step.text.clone());
                Work::WaitForDialog {
                    title: self.optional_text("text", &title),
                    poll: self.poll(step.poll_interval_ms),
                }
            }
            Action::Wait => {
                let ms = self.needed("waitMs", step.wait_ms.or(step.duration_ms), action);
                Work::Pause(self.duration("waitMs", ms, limits::WAIT_MS)?)
            }
            Action::Screenshot => {
                let path = self.path("screenshotPath", &step.screenshot_path);
                Work::Screenshot {
                    target: self.target_of(step),
                    path: path.map(|path| self.picture_path("screenshotPath", path)),
                }
            }
            Action::AssertHit => {
                const LAYERS: [&str; 5] = ["window", "dialog", "popup", "tooltip", "none"];
                let layer = self
                    .optional_text("expectedLayerKind", &step.expected_layer_kind)
                    .map(|layer| layer.to_lowercase());
                layer.iter().filter(|layer| !LAYERS.contains(&layer.as_str())).for_each(|layer| {
                    self.unknown("expectedLayerKind", "layer kind", layer, LAYERS)
                });
                let target = self
                    .target_of(step)
                    .or_else(|| self.node_selector("expectedNodeId", &step.expected_node_id));
                self.needed(
                    "expectedLayerKind",
                    (layer.is_some() || target.is_some()).then_some(()),
                    action,
                )?;
                Work::AssertHit { layer, target }
            }
            Action::ValidateAction => {
                let checked = self.needed("inputAction", step.input_action, action)?;
                if !checked.is_input() {
                    self.fault("inputAction", format!("{checked} sends no input"), "");
                    return None;
                }
                let line = self.input(checked, step)?;
                Work::Rehearse(self.with_consent(line, "action")?)
            }
            _ => {
                let line = self.input(action, step)?;
                self.command(line, "action", &action.to_string())?
            }
        })
    }

    fn fragment(&mut self, step: &'c Step, own: Parent<'_>) -> Option<Vec<Node>> {
        let name = self
            .needed("fragment", step.fragment.as_ref(), Action::UseFragment)
            .map(|name| self.text("fragment", name))?;
        let fragments = &self.request.fragments;
        let Some(fragment) = fragments.iter().find(|fragment| fragment.name == name) else {
            self.unknown(
                "fragment",
                "fragment",
                &name,
                fragments.iter().map(|fragment| fragment.name.as_str()),
            );
            return None;
        };
        if self.fragments.contains(&name) {
            self.fault(
                "fragment",
                format!(
                    "fragments use each other in a circle: {} > {name}",
                    self.fragments.join(" > ")
                ),
                "",
            );
            return None;
        }
        for extra in step.arguments.keys().filter(|given| !fragment.parameters.contains(given)) {
            self.unknown(
                "arguments",
                "parameter",
                extra,
                fragment.parameters.iter().map(String::as_str),
            );
        }
        let mut value_of = |parameter: &String| match step.arguments.get(parameter) {
            Some(value) => self.text("arguments", value),
            None => {
                self.lacks(
                    "arguments",
                    format!("the fragment {} needs the argument {parameter}", quote(&name)),
                );
                "1".to_owned()
            }
        };
        let arguments = fragment
            .parameters
            .iter()
            .map(|parameter| (parameter.clone(), value_of(parameter)))
            .collect();
        let outer = std::mem::replace(&mut self.arguments, arguments);
        self.fragments.push(name);
        let nodes = self.steps(&fragment.steps, Some(own));
        self.fragments.pop();
        self.arguments = outer;
        Some(nodes)
    }
}
