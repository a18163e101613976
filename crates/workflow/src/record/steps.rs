//! Writes an entry of the journal as a step with its checks.

use std::collections::HashMap;

use xamine_base::{prelude::*, words::quoted_word};
use xamine_commands::{
    Invocation,
    act::{Select, custom},
    parameters::{Parameter, Place},
    parse,
};
use xamine_driver::action::{Argument, ArgumentValue, TARGET};
use xamine_protocol::is_secret_argument;
use xamine_session::{Effect, EffectKind, JournalEntry};
use xamine_tree::Selector;

use super::{Unchecked, Writer, literal};
use crate::{
    REGISTRY,
    condition::{ConditionKind, ValueType},
    request::{Condition, Step, Target, Verify},
};

/// The values of a command's arguments by name, as the file is to have them.
type Values = HashMap<String, Vec<String>>;

/// An action with what it changed. Its texts are written as in a workflow file.
pub struct RecordedAction {
    id: String,
    pub command: &'static str,
    pub parameters: Vec<Parameter>,
    pub values: Values,
    pub checks: Vec<Verify>,
    /// It failed in the session too, after its input.
    pub has_failed: bool,
}

impl RecordedAction {
    pub fn step(&self) -> Step {
        let mut checks = self.checks.iter().cloned();
        Step {
            id: Some(self.id.clone()),
            line: Some(line_text(self.command, &self.parameters, self.values.clone())),
            optional: self.has_failed,
            verify: checks.next().map(|first| Verify { also: checks.collect(), ..first }),
            ..Default::default()
        }
    }
}

impl Writer {
    pub fn action(&mut self, number: usize, mut entry: JournalEntry) -> Result<RecordedAction> {
        let parameters = Parameter::all_of(&REGISTRY.find(&entry.line.command)?.syntax());
        self.note_limits(number, &entry);
        let secrets = self.take_secrets(&mut entry, &parameters);
        let mut invocation = parse::named(REGISTRY, &entry.line)?;
        let name = invocation.definition.name;
        if uses_refs(&invocation) {
            return Err(error!(
                AmbiguousTarget,
                "action {number}, {name}, is on an element that no selector tells from others"
            )
            .hint("give the element an x:Name or an AutomationId"));
        }
        let mut values = self.values(&mut invocation)?;
        values.extend(secrets);

        let arguments = invocation.command.arguments();
        let target = arguments.selector(TARGET).map(Selector::to_string).unwrap_or_default();
        let mut id = format!("{number}-{name}");
        if let Some(name) =
            target.strip_prefix('#').filter(|name| name.chars().all(char::is_alphanumeric))
        {
            id += &format!("-{name}");
        }
        let mut checks = entry.effects.iter().map(verify_effect).collect_vec();
        // With no change to check, a named target must at least outlast its input. A chosen menu item need not.
        if checks.is_empty()
            && target.starts_with('#')
            && invocation.command.changes_app()
            && !invocation.is::<Select>()
        {
            checks.push(Verify {
                selector: Some(Target::query(literal(&target))),
                condition: Some(Condition::default()),
                ..Default::default()
            });
        }
        let has_failed = entry.failure.is_some();
        Ok(RecordedAction { id, command: name, parameters, values, checks, has_failed })
    }

    /// Returns the arguments that have secrets as the file is to have them, and leaves values that parse in their place.
    fn take_secrets(&mut self, entry: &mut JournalEntry, parameters: &[Parameter]) -> Values {
        let mut secrets = Values::new();
        for Parameter { name, value_name, .. } in parameters {
            let Some(values) = entry.line.arguments.get(name).cloned() else { continue };
            if values.iter().all(|value| entry.secret_in(name, value).is_none()) {
                continue;
            }
            let written = values.iter().map(|value| match entry.secret_in(name, value) {
                Some((start, secret)) => literal(start) + &self.secret(secret),
                None => literal(value),
            });
            secrets.insert(name.clone(), written.collect());
            let stand_in = if value_name.contains('=') { "a=1" } else { "1" };
            entry.line.arguments.insert(name.clone(), vec![stand_in.to_owned()]);
        }
        secrets
    }

    fn note_limits(&mut self, number: usize, entry: &JournalEntry) {
        if entry.is_positional {
            self.by_position.push(number);
        }
        self.unchecked.extend(
            entry.unchecked.iter().map(|change| Unchecked { step: number, change: change.clone() }),
        );
    }

    fn values(&mut self, invocation: &mut Invocation) -> Result<Values> {
        for path in
            invocation.command.paths().into_iter().filter_map(|argument| argument.path.as_mut())
        {
            *path = self.relative(path)?.into();
        }
        let mut values = Values::new();
        for Argument { name, value } in invocation.command.arguments().0 {
            values
                .insert(name.to_owned(), value.texts().iter().map(|text| literal(text)).collect());
        }
        if let Some(window) = &invocation.options.window {
            values.insert("window".to_owned(), vec![literal(window)]);
        }
        if let Some(action) = invocation.downcast::<custom::Action>()
            && let Some(written) = values.get_mut("parameters")
        {
            for ((name, value), written) in action.parameters.iter().zip(written) {
                if is_secret_argument(name) || is_secret_argument(value) {
                    *written = format!("{}={}", literal(name), self.secret(name));
                }
            }
        }
        Ok(values)
    }
}

fn uses_refs(invocation: &Invocation) -> bool {
    let window =
        invocation.options.window.as_ref().and_then(|window| window.parse::<Selector>().ok());
    let selectors =
        invocation.command.arguments().0.into_iter().filter_map(|argument| match argument.value {
            ArgumentValue::Element(selector) | ArgumentValue::Awaited(selector) => Some(selector),
            _ => None,
        });
    selectors.chain(window).any(|selector| selector.uses_refs())
}

/// Writes the line as a person would, without the options that have their default.
fn line_text(command: &str, parameters: &[Parameter], mut values: Values) -> String {
    let (mut positional, mut options) = (Vec::new(), Vec::new());
    for parameter in parameters {
        let Some(values) = values.remove(&parameter.name) else { continue };
        match &parameter.place {
            Place::Option(long) if values.is_empty() => options.push(format!("--{long}")),
            Place::Option(_) if values == parameter.default.as_slice() => {}
            Place::Option(long) => {
                for value in values {
                    let separator = if value.starts_with('-') { '=' } else { ' ' };
                    options.push(format!("--{long}{separator}{}", quoted_word(&value)));
                }
            }
            _ => positional.extend(values),
        }
    }
    let needs_separator = positional.iter().any(|value| value.starts_with('-'));
    let positional = positional.iter().map(|value| quoted_word(value)).collect_vec();
    let arguments = if needs_separator {
        [options, vec!["--".to_owned()], positional].concat()
    } else {
        [positional, options].concat()
    };
    [command.to_owned()].into_iter().chain(arguments).join(" ")
}

fn verify_effect(effect: &Effect) -> Verify {
    let kind = match effect.kind {
        EffectKind::Visible => ConditionKind::Visible,
        EffectKind::Hidden => ConditionKind::Hidden,
        EffectKind::Enabled => ConditionKind::Enabled,
        EffectKind::Disabled => ConditionKind::Disabled,
        EffectKind::Checked => ConditionKind::Checked,
        EffectKind::Unchecked => ConditionKind::Unchecked,
        EffectKind::Selected => ConditionKind::Selected,
        EffectKind::Expanded => ConditionKind::Expanded,
        EffectKind::Collapsed => ConditionKind::Collapsed,
        EffectKind::Text => ConditionKind::Text,
        EffectKind::Value => ConditionKind::Value,
        EffectKind::ItemCount => ConditionKind::ItemCount,
        EffectKind::TopLevelOpened => ConditionKind::TopLevelOpened,
        EffectKind::TopLevelClosed => ConditionKind::TopLevelClosed,
    };
    let mut condition =
        Condition { kind, expected: effect.expected.as_deref().map(literal), ..Default::default() };
    if kind == ConditionKind::Value {
        // A value must stay exactly as it was: 00501 is not 501.
        condition.value_type = ValueType::String;
    }
    let mut verify =
        Verify { top_level_id: effect.window.as_deref().map(literal), ..Default::default() };
    if kind.is_about_windows() {
        condition.top_level_title = Some(literal(&effect.subject));
    } else {
        verify.selector = Some(Target::query(literal(&effect.subject)));
    }
    Verify { condition: Some(condition), ..verify }
}
