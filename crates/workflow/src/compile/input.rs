//! A step's action as the command line that does it.

use xamine_protocol::PickOutcome;
use xamine_session::CommandLine;

use super::Compiler;
use crate::{
    plan::{Node, Work},
    request::{Action, MutationKind, Step, Target},
};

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

impl Action {
    pub(super) fn is_input(self) -> bool {
        use Action::*;
        !matches!(
            self,
            CustomActions
                | PickerResult
                | Inspect
                | Screenshot
                | AssertState
                | AssertHit
                | Wait
                | WaitForNode
                | WaitForState
                | WaitForDialog
                | ValidateAction
                | ValidateMutation
                | If
                | RetryUntil
                | UseFragment
        )
    }
}

impl Compiler<'_> {
    pub(super) fn input(&mut self, action: Action, step: &Step) -> Option<CommandLine> {
        use Action::*;
        let execution = step.execution.clone().unwrap_or_default();
        let (text, modifiers) = (
            self.optional_text("text", &step.text),
            self.optional_text("modifiers", &step.modifiers),
        );
        let line = match action {
            Click => self
                .placed(CommandLine::of("click"), action, step)?
                .with("count", execution.click_count)
                .with("modifiers", modifiers),
            Hover => self.placed(CommandLine::of("hover"), action, step)?,
            Move | PointerMove | PointerDown | PointerUp => {
                let event = match action {
                    PointerDown => "down",
                    PointerUp => "up",
                    _ => "move",
                };
                let request = self.request;
                let parent = self.within(&request.place, |this| {
                    this.node_selector("parentHoverNodeId", &request.parent_hover_node_id)
                });
                self.placed(CommandLine::of("pointer").with("event", [event]), action, step)?
                    .with("modifiers", modifiers)
                    .with("hover_parent", parent)
            }
            Invoke | Toggle | Expand | Collapse | Focus | Inspect => {
                self.aimed(&action.to_string(), action, step)?
            }
            Select => {
                let argument = if text.as_ref().is_some_and(|text| text.parse::<u32>().is_ok()) {
                    "index"
                } else {
                    "item"
                };
                self.aimed("select", action, step)?.with(argument, text)
            }
            Fill | TypeText | KeyText | ClearText => {
                let target =
                    self.target_of(step).map_or(":focused".to_owned(), |target| target.to_string());
                let text = if action == ClearText {
                    String::new()
                } else {
                    self.needed("text", text, action)?
                };
                CommandLine::of(if matches!(action, Fill | ClearText) { "fill" } else { "type" })
                    .with("target", [target])
                    .with("text", [text])
            }
            Press | KeyDown | KeyUp => {
                let keys = self
                    .needed("key", step.key.as_ref(), action)
                    .map(|key| self.text("key", key))?;
                let held = modifiers.map(|held| held.replace(' ', "") + "+").unwrap_or_default();
                let phase = match action {
                    KeyDown => ":down",
                    KeyUp => ":up",
                    _ => "",
                };
                let chords: Vec<_> =
                    keys.split_whitespace().map(|key| format!("{held}{key}{phase}")).collect();
                CommandLine::of("press")
                    .with("keys", [chords.join(" ")])
                    .with("target", self.target_of(step))
            }
            Scroll => self.aimed("scroll", action, step)?.with(
                "by",
                step.x
                    .or(step.y)
                    .map(|_| format!("{},{}", step.x.unwrap_or(0.0), step.y.unwrap_or(0.0))),
            ),
            Drag | Swipe => {
                if step.direction.is_some() == step.destination_selector.is_some() {
                    self.lacks(
                        "direction",
                        format!("{action} needs either direction or destinationSelector"),
                    );
                    return None;
                }
                let destination = step
                    .destination_selector
                    .as_ref()
                    .map(|target| self.selector("destinationSelector", target).ok_or(()))
                    .transpose()
                    .ok()?;
                let direction = self
                    .optional_text("direction", &step.direction)
                    .map(|direction| direction.to_lowercase());
                let line = self
                    .aimed(&action.to_string(), action, step)?
                    .with("to", destination)
                    .with("direction", direction);
                line.with("percent", step.distance_percentage)
                    .with("duration", step.duration_ms)
                    .with("modifiers", modifiers)
            }
            LongPress | PressAndHold => {
                self.aimed("hold", action, step)?.with("duration", step.duration_ms)
            }
            CustomActions => self.aimed("action", action, step)?,
            CustomAction => {
                let name = self
                    .needed("customActionName", step.custom_action_name.as_ref(), action)
                    .map(|name| self.text("customActionName", name));
                let parameters: Vec<_> = step
                    .custom_action_parameters
                    .iter()
                    .map(|(name, value)| {
                        format!("{name}={}", self.text("customActionParameters", value))
                    })
                    .collect();
                self.aimed("action", action, step)?
                    .with("name", [name?])
                    .with("parameters", parameters)
            }
            PickerResult => {
                let request = self.request;
                let prepared = request
                    .picker_result
                    .as_ref()
                    .and_then(|prepared| prepared.correlation_id.as_ref());
                let id = text.or_else(|| {
                    prepared.or(request.request_id.as_ref()).map(|id| self.text("text", id))
                });
                CommandLine::of("picker").with("operation", ["result"]).with("id", id)
            }
            _ => self.mutation(step)?,
        };
        let word = |text: Option<String>| text.map(|text| heck::AsKebabCase(text).to_string());
        Some(
            line.with("strategy", word(execution.strategy))
                .with("button", word(execution.button))
                .with("motion", word(execution.motion_profile)),
        )
    }

    fn aimed(&mut self, command: &str, action: Action, step: &Step) -> Option<CommandLine> {
        Some(CommandLine::of(command).with("target", [self.needed_target(step, action)?]))
    }

    /// Coordinates are the window's, and come before a selector.
    fn placed(&mut self, line: CommandLine, action: Action, step: &Step) -> Option<CommandLine> {
        match (step.x, step.y) {
            (Some(x), Some(y)) => Some(line.with("at", [format!("{x},{y}")])),
            (None, None) if matches!(action, Action::PointerDown | Action::PointerUp) => {
                Some(line.with("target", self.target_of(step)))
            }
            (None, None) => Some(line.with("target", [self.needed_target(step, action)?])),
            (x, _) => self.needed(if x.is_some() { "y" } else { "x" }, None, "a point"),
        }
    }

    fn mutation(&mut self, step: &Step) -> Option<CommandLine> {
        let line = self.aimed("set", Action::ValidateMutation, step);
        let mutation = self.needed("mutation", step.mutation.as_ref(), Action::ValidateMutation)?;
        let kind = mutation.kind.unwrap_or(MutationKind::SetProperty);
        let is_resource = matches!(kind, MutationKind::SetResource | MutationKind::RemoveResource);
        let (key, name, value) = match kind {
            MutationKind::SetProperty => {
                ("propertyName", mutation.property_name.clone(), mutation.value.as_deref())
            }
            _ if is_resource => {
                ("resourceKey", mutation.resource_key.clone(), mutation.value.as_deref())
            }
            _ => {
                let value = match kind {
                    MutationKind::AddClass => "on",
                    MutationKind::RemoveClass => "off",
                    _ => "toggle",
                };
                (
                    "className",
                    mutation.class_name.as_ref().map(|class| format!(".{class}")),
                    Some(value),
                )
            }
        };
        let name =
            self.needed(key, name, "the mutation").map(|name| self.text("mutation", &name))?;
        let line = line?
            .with("property", [name])
            .with("value", value.map(|value| self.text("mutation", value)));
        Some(
            line.flag("resource", is_resource)
                .flag("remove", kind == MutationKind::RemoveResource)
                .flag("dry_run", true),
        )
    }

    pub(super) fn prepared_pick(&mut self, request_id: &str) -> Option<CommandLine> {
        let written = self.request.picker_result.as_ref()?;
        let path = self.path("pickerResult", &written.path);
        if written.result == PickOutcome::Success && path.is_none() {
            self.lacks("pickerResult", "a successful pickerResult needs a path".to_owned());
        }
        let id = self
            .optional_text("pickerResult", &written.correlation_id)
            .unwrap_or_else(|| request_id.to_owned());
        let line = CommandLine::of("picker")
            .with("operation", ["prepare"])
            .with("path", path.as_ref().map(|path| path.display()));
        Some(
            self.checked(
                line.with("outcome", [written.result]).with("ttl", written.ttl_ms).with("id", [id]),
                "pickerResult",
            )?
            .0,
        )
    }

    /// The step that a request's `states` stand for.
    pub(super) fn state_matrix(&mut self) -> Option<Node> {
        let request = self.request;
        let target = Target {
            query: request.selector.clone().or(request.path.clone()),
            text: request.text.clone(),
            node_id: request.node_id.clone().or_else(|| request.target.as_ref()?.node_id.clone()),
            automation_id: request.automation_id.clone(),
            name: request.name.clone(),
            node_type: request.node_type.clone(),
            ..Default::default()
        };
        if request.states.is_empty() && !(self.is_lenient && request.steps.is_empty()) {
            let stray = request.place.keys().find(|key| KEYS_OF_STATES.contains(key))?;
            self.fault(
                stray,
                format!("here, {stray} belongs to states, and there are none"),
                "requestId names the run",
            );
            return None;
        }
        let sheet = self
            .path("contactSheetPath", &request.contact_sheet_path)
            .unwrap_or_else(|| self.paths.run.join("states.png"));
        let line = CommandLine::of("states")
            .with("target", [self.selector("states", &target)?])
            .with("states", &request.states)
            .with("tolerance", request.diff_tolerance);
        let line = line
            .with("out", [sheet.display()])
            .with("each", [self.paths.run.join("states").display()]);
        let work: Work = self.command(line, "states", "states")?;
        Some(Node {
            id: "states".to_owned(),
            action: "states".to_owned(),
            path: "states".to_owned(),
            parent: None,
            fragment: None,
            source: xamine_document::Mistake::new(
                self.file,
                Some(request.place.of("states")),
                String::new(),
                None,
            )
            .place,
            window: self.window(&request.top_level_id, &None).unwrap_or_default(),
            is_optional: false,
            timeout: None,
            idempotency: None,
            verify: None,
            frame_offsets: Vec::new(),
            work,
        })
    }
}
