//! Turns a step's action and keys into the typed command that does it.

use xamine_base::{prelude::*, text::quote};
use xamine_commands::{
    Invocation,
    act::{
        ActionOptions, Click, Collapse, Drag, Expand, Fill, Focus, Hold, Hover, Invoke, Picker,
        Pointer, Press, Scroll, Select, Swipe, Toggle, Type, Way, click, custom, drag, picker,
    },
    experiment::{
        set::Set,
        states::{self, States},
    },
    look::inspect::Inspect,
};
use xamine_driver::{
    action::{HeldKeys, Keys, Motion},
    notation::MutationKind,
};
use xamine_protocol::{PickOutcome, Point, PointerButton, PointerPhase};
use xamine_tree::{Filter, Selector};

use super::Compiler;
use crate::{
    limits,
    request::{Action, Request, Step, Target},
};

/// The values of a step's `execution`, checked.
#[derive(Default)]
struct Execution {
    options: ActionOptions,
    button: PointerButton,
    click_count: Option<u32>,
    motion: Option<Motion>,
}

impl Compiler<'_> {
    /// Returns `None` after a mistake, and for an action that the runner does itself.
    pub fn invocation(&mut self, action: Action, step: &Step) -> Option<Invocation> {
        let Execution { options, button, click_count, motion } = self.execution(action, step);
        let text = self.optional_text("text", &step.text);
        let mut target = || self.required_target(step, action);
        Some(match action {
            Action::Click => {
                let modifiers = self.modifiers(step);
                let (target, at) = self.target_or_point(action, step)?;
                let usual = Click::new(target);
                let count = click_count.unwrap_or(usual.count);
                Invocation::of(Click { at, button, count, modifiers, options, ..usual })
            }
            Action::Hover => {
                let (target, at) = self.target_or_point(action, step)?;
                Invocation::of(Hover { target, at, options })
            }
            Action::Move | Action::PointerMove | Action::PointerDown | Action::PointerUp => {
                let event = match action {
                    Action::PointerDown => PointerPhase::Down,
                    Action::PointerUp => PointerPhase::Up,
                    _ => PointerPhase::Move,
                };
                let hover_parent = self.within(&self.request.place, |this| {
                    this.node_selector("parentHoverNodeId", &this.request.parent_hover_node_id)
                });
                let modifiers = self.modifiers(step);
                let (target, at) = self.target_or_point(action, step)?;
                Invocation::of(Pointer {
                    event,
                    target,
                    at,
                    button,
                    modifiers,
                    hover_parent,
                    options,
                })
            }
            Action::Invoke => Invocation::of(Invoke { target: target()?, options }),
            Action::Toggle => Invocation::of(Toggle { options, ..Toggle::new(target()?) }),
            Action::Expand => Invocation::of(Expand { target: target()?, options }),
            Action::Collapse => Invocation::of(Collapse { target: target()?, options }),
            Action::Focus => Invocation::of(Focus { target: target()?, options }),
            Action::Inspect => Invocation::of(Inspect::new(target()?)),
            Action::CustomActions => Invocation::of(custom::Action::new(target()?)),
            Action::Select => Invocation::of(Select {
                item: text,
                accepts_index: true,
                options,
                ..Select::new(target()?)
            }),
            Action::Fill => Invocation::of(Fill {
                target: self.field(step)?,
                text: self.required("text", text, action)?,
                options,
            }),
            Action::ClearText => {
                Invocation::of(Fill { target: self.field(step)?, text: String::new(), options })
            }
            Action::TypeText | Action::KeyText => Invocation::of(Type {
                target: self.field(step)?,
                text: self.required("text", text, action)?,
                options,
            }),
            Action::Press | Action::KeyDown | Action::KeyUp => {
                let target = self.target_of(step);
                Invocation::of(Press { target, options, ..Press::new(self.keys(action, step)?) })
            }
            Action::Scroll => {
                let by = match self.coordinates(step) {
                    (None, None) => None,
                    (x, y) => Some(Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) }),
                };
                let target = self.required_target(step, action)?;
                Invocation::of(Scroll { by, options, ..Scroll::new(target) })
            }
            Action::Drag | Action::Swipe => {
                let duration = self.number("durationMs", step.duration_ms, drag::DURATION_MS);
                let way = Way { button, options, ..self.way(action, step)? };
                if action == Action::Drag {
                    Invocation::of(Drag::new(way, duration, motion))
                } else {
                    Invocation::of(Swipe::new(way, duration, motion))
                }
            }
            Action::LongPress | Action::PressAndHold => {
                let duration = self.number("durationMs", step.duration_ms, drag::DURATION_MS);
                let usual = Hold::new(self.required_target(step, action)?);
                let duration = duration.unwrap_or(usual.duration);
                Invocation::of(Hold { duration, button, options, ..usual })
            }

            Action::CustomAction => {
                Invocation::of(custom::Action { options, ..self.custom_action(step)? })
            }
            Action::PickerResult => {
                let Request { picker_result, request_id, .. } = self.request;
                let prepared_id =
                    picker_result.as_ref().and_then(|prepared| prepared.correlation_id.clone());
                let id = text
                    .or_else(|| self.optional_text("text", &prepared_id.or(request_id.clone())));
                Invocation::of(Picker { id, ..Picker::new(picker::Operation::Result) })
            }
            Action::ValidateMutation => Invocation::of(self.mutation(step)?),
            _ => return None,
        })
    }

    fn execution(&mut self, action: Action, step: &Step) -> Execution {
        use Action::*;
        let Some(written) = &step.execution else { return Execution::default() };
        let is_drag = matches!(action, Drag | Swipe);
        let has_button = is_drag
            || matches!(
                action,
                Click | Move | PointerMove | PointerDown | PointerUp | LongPress | PressAndHold
            );
        self.within(&written.place, |this| {
            if written.button.is_some() && !has_button {
                this.mistake("button", format!("{action} takes no button"));
            }
            if written.motion_profile.is_some() && !is_drag {
                this.mistake("motionProfile", format!("{action} takes no motionProfile"));
            }
            let click_count = if action == Click { written.click_count } else { None };
            Execution {
                options: ActionOptions {
                    strategy: this.choice("strategy", &written.strategy),
                    ..Default::default()
                },
                button: this.choice("button", &written.button).unwrap_or_default(),
                click_count: this.number("clickCount", click_count, click::COUNT),
                motion: this.choice("motionProfile", &written.motion_profile),
            }
        })
    }

    fn coordinates(&mut self, step: &Step) -> (Option<f64>, Option<f64>) {
        (self.number("x", step.x, limits::COORDINATE), self.number("y", step.y, limits::COORDINATE))
    }

    /// A point is in the window's coordinates, and takes precedence over a selector.
    fn target_or_point(
        &mut self,
        action: Action,
        step: &Step,
    ) -> Option<(Option<Selector>, Option<Point>)> {
        match self.coordinates(step) {
            (Some(x), Some(y)) => Some((None, Some(Point { x, y }))),
            (Some(_), None) => self.required("y", None, "a point"),
            (None, Some(_)) => self.required("x", None, "a point"),
            (None, None) if matches!(action, Action::PointerDown | Action::PointerUp) => {
                Some((self.target_of(step), None))
            }
            (None, None) => Some((Some(self.required_target(step, action)?), None)),
        }
    }

    /// With no selector, text goes to the element that has the focus.
    fn field(&mut self, step: &Step) -> Option<Selector> {
        self.target_of(step).or_else(|| Selector::all_of([Filter::Focused]))
    }

    fn modifiers(&mut self, step: &Step) -> Option<HeldKeys> {
        let key = self.key_or_alias("modifiers", "keyModifiers");
        let text = self.optional_text(key, &step.modifiers)?;
        self.parsed(key, &text)
    }

    fn keys(&mut self, action: Action, step: &Step) -> Option<Keys> {
        let held = self.modifiers(step).map(|held| format!("{held}+")).unwrap_or_default();
        let key = self.key_or_alias("key", "inputKey");
        let text = self.optional_text(key, &step.key);
        let text = self.required(key, text, action)?;
        let phase = match action {
            Action::KeyDown => ":down",
            Action::KeyUp => ":up",
            _ => "",
        };
        let chords = text.split_whitespace().map(|chord| format!("{held}{chord}{phase}")).join(" ");
        self.parsed(key, &chords)
    }

    fn way(&mut self, action: Action, step: &Step) -> Option<Way> {
        if step.direction.is_some() == step.destination_selector.is_some() {
            let message = format!("{action} needs either direction or destinationSelector");
            self.missing("direction", message);
            return None;
        }
        if step.distance_percentage.is_some() && step.direction.is_none() {
            self.mistake("distancePercentage", "distancePercentage needs direction");
        }
        Some(Way {
            to: step
                .destination_selector
                .as_ref()
                .and_then(|target| self.selector("destinationSelector", target)),
            direction: self.choice("direction", &step.direction),
            percent: self.number("distancePercentage", step.distance_percentage, drag::PERCENT),
            modifiers: self.modifiers(step),
            ..Way::new(self.required_target(step, action)?)
        })
    }

    fn custom_action(&mut self, step: &Step) -> Option<custom::Action> {
        let name = self.optional_text("customActionName", &step.custom_action_name);
        let name = self.required("customActionName", name, Action::CustomAction);
        let mut parameters = Vec::new();
        for (parameter, value) in &step.custom_action_parameters {
            if parameter.is_empty() || parameter.contains('=') {
                let message = format!("a parameter cannot be named {}", quote(parameter));
                self.mistake("customActionParameters", message);
            }
            parameters.push((parameter.clone(), self.text("customActionParameters", value)));
        }
        let target = self.required_target(step, Action::CustomAction)?;
        Some(custom::Action { name: Some(name?), parameters, ..custom::Action::new(target) })
    }

    fn mutation(&mut self, step: &Step) -> Option<Set> {
        use MutationKind::*;
        let target = self.required_target(step, Action::ValidateMutation);
        let mutation =
            self.required("mutation", step.mutation.as_ref(), Action::ValidateMutation)?;
        let kind = mutation.kind.unwrap_or(SetProperty);
        let (key, name, prefix) = match kind {
            SetProperty => ("propertyName", &mutation.property_name, ""),
            SetResource | RemoveResource => ("resourceKey", &mutation.resource_key, ""),
            AddClass | RemoveClass | ToggleClass => ("className", &mutation.class_name, "."),
        };
        self.required(key, name.as_ref(), "the mutation")?;
        self.within(&mutation.place, |this| {
            let property = format!("{prefix}{}", this.optional_text(key, name)?);
            let value = this.optional_text("value", &mutation.value);
            if kind.needs_value() {
                this.required("value", value.as_ref(), "the mutation");
            } else if kind == RemoveResource && value.is_some() {
                this.mistake("value", "remove_resource takes no value");
            }
            Some(Set { dry_run: true, ..Set::of_mutation(kind, target?, property, value) })
        })
    }

    /// Returns the command that prepares the request's `pickerResult`.
    pub fn picker(&mut self, request_id: &str) -> Option<Picker> {
        let written = self.request.picker_result.as_ref()?;
        if written.result == PickOutcome::Success && written.path.is_none() {
            self.missing("pickerResult", "a successful pickerResult needs a path");
        }
        let usual = Picker::new(picker::Operation::Prepare);
        Some(self.within(&written.place, |this| {
            Picker {
                path: this.path("path", &written.path),
                outcome: written.result,
                ttl: this.number("ttlMs", written.ttl_ms, picker::TTL_MS).unwrap_or(usual.ttl),
                id: this
                    .optional_text("correlationId", &written.correlation_id)
                    .or(Some(request_id.to_owned())),
                ..usual
            }
        }))
    }

    /// Returns the command that the request's `states` and the keys beside it describe.
    pub fn states(&mut self) -> Option<States> {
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
        self.at_most("states", request.states.len(), states::MOST_STATES, "states");
        let sheet = self.path("contactSheetPath", &request.contact_sheet_path);
        let sheet = sheet.unwrap_or(self.paths.run.join("states.png"));
        self.check_picture_path("contactSheetPath", &sheet);
        let states = request.states.iter().filter_map(|state| self.parsed("states", state));
        Some(States {
            states: states.collect(),
            out: Some(sheet),
            each: Some(self.paths.run.join("states")),
            tolerance: request.diff_tolerance.unwrap_or(0).into(),
            ..States::new(self.selector("states", &target)?)
        })
    }
}
