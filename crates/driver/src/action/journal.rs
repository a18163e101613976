//! Turns an action into a journal entry that has no ref and no secret.

use xamine_base::{ErrorCode, Result};
use xamine_protocol::{ElementId, MethodName, NameSecretCall, Role, State, is_secret_argument};
use xamine_session::{JournalEntry, NamedCommand};
use xamine_tree::{Selector, StableSelector, UiTree};

use super::{
    arguments::{Argument, ArgumentValue, Arguments, TARGET},
    driver::Driver,
    effects::Effects,
    identity::identify,
};
use crate::app::App;

/// An action on its way into the journal.
pub struct PendingEntry {
    command: &'static str,
    arguments: Arguments,
    /// The window that the caller chose.
    window: Option<String>,
    /// The selectors that replace the caller's, by the names of their arguments.
    pins: Vec<(&'static str, StableSelector)>,
    /// The name of the secret field that took the input.
    secret_field: Option<String>,
    pub(crate) is_replay: bool,
    pub(crate) is_positional: bool,
    pub(crate) effects: Effects,
}

impl PendingEntry {
    pub fn new(
        command: &'static str,
        arguments: Arguments,
        window: Option<String>,
        is_replay: bool,
    ) -> Self {
        let is_positional =
            arguments.selector(TARGET).is_none() && arguments.0.iter().any(|own| own.name == "at");
        Self {
            command,
            arguments,
            window,
            pins: Vec::new(),
            secret_field: None,
            is_replay,
            is_positional,
            effects: Effects::default(),
        }
    }

    /// Whether the target or its window is still named by a ref, which means nothing in the next run.
    pub fn uses_refs(&self) -> bool {
        self.pins.iter().all(|(name, _)| *name != TARGET)
            && (self.has_window_ref()
                || self.arguments.selector(TARGET).is_some_and(Selector::uses_refs))
    }

    fn has_window_ref(&self) -> bool {
        self.window
            .as_deref()
            .and_then(|window| window.parse::<Selector>().ok())
            .is_some_and(|own| own.uses_refs())
    }

    /// Names the target by what it is, if the caller named it by a ref or by its position.
    pub fn pin_target(&mut self, app: &mut App, screen: &UiTree, target: ElementId) {
        if self.arguments.selector(TARGET).is_some() {
            self.pin(app, TARGET, screen, target);
        } else if self.has_window_ref()
            && let Some(window) = screen.get(target)
        {
            self.window = Some(window.text().unwrap_or_else(|| window.type_name().to_owned()));
        }
    }

    pub(crate) fn needs_pin(&self, name: &str) -> bool {
        self.arguments
            .selector(name)
            .is_some_and(|own| own.uses_refs() || own.uses_position() || self.has_window_ref())
    }

    pub(crate) fn pin(
        &mut self,
        app: &mut App,
        name: &'static str,
        screen: &UiTree,
        id: ElementId,
    ) {
        self.pins.retain(|(pinned, _)| *pinned != name);
        if self.needs_pin(name)
            && let Some(stable) = screen.get(id).and_then(|element| identify(app, screen, element))
        {
            self.pins.push((name, stable));
        }
    }

    /// Journals the action in other words, once it knows what it meant.
    pub fn restate(&mut self, command: &'static str, dropped: &[&str], added: Arguments) {
        self.command = command;
        let is_replaced =
            |name| dropped.contains(&name) || added.0.iter().any(|own| own.name == name);
        self.arguments.0.retain(|argument| !is_replaced(argument.name));
        self.arguments.0.extend(added.0);
    }

    /// Says that only a position identifies what the action chose.
    pub fn mark_positional(&mut self) {
        self.is_positional = true;
    }

    /// Makes a secret of what was typed.
    pub(crate) fn conceal(&mut self, screen: &UiTree, field: ElementId) {
        self.secret_field = Some(field_name(screen, field));
    }

    /// `failure` is how an action ended whose input was delivered all the same.
    pub fn save(mut self, app: &mut App, failure: Option<ErrorCode>) -> Result<()> {
        let mut entry = JournalEntry {
            line: NamedCommand { command: self.command.to_owned(), ..Default::default() },
            failure: failure.filter(|code| *code != ErrorCode::WaitTimedOut),
            is_positional: self.is_positional,
            ..Default::default()
        };
        for (name, stable) in std::mem::take(&mut self.pins) {
            entry.is_positional |= stable.is_positional;
            self.window.take_if(|_| name == TARGET);
            for argument in self.arguments.0.iter_mut().filter(|argument| argument.name == name) {
                argument.value = ArgumentValue::Element(stable.selector.clone());
            }
        }
        for argument in &self.arguments.0 {
            // A replay could not wait for a ref, and need not wait for what never came.
            if matches!(&argument.value, ArgumentValue::Awaited(awaited) if awaited.uses_refs() || failure.is_some())
            {
                continue;
            }
            let values = self.without_secrets(app, argument, &mut entry.secrets);
            if !entry.secrets.is_empty() {
                entry.secret_argument.get_or_insert_with(|| argument.name.to_owned());
            }
            entry.line.arguments.insert(argument.name.to_owned(), values);
        }
        if let Some(window) = self.window {
            entry.line.arguments.insert("window".to_owned(), vec![window]);
        }
        (entry.effects, entry.unchecked) = (self.effects.checked, self.effects.unchecked);
        app.session().run().append_to_journal(&entry)
    }

    /// A value is a secret by where it goes, or by being one that went into a secret field before. A selector that
    /// happens to have a password's letters in it stays as it is.
    fn without_secrets(
        &self,
        app: &mut App,
        argument: &Argument,
        names: &mut Vec<String>,
    ) -> Vec<String> {
        let mut written = |text: &str, stem: Option<&str>, is_data: bool| {
            let is_private = app.options.rules.privacy.texts.may_be_in(text);
            let call = NameSecretCall {
                text: text.to_owned(),
                name: stem.or(is_private.then_some("SECRET")).map(str::to_owned),
                // A workflow's conditions read the fields that its policy conceals. The probe knows a password itself.
                readable: stem.is_none() || !app.options.rules.privacy.names.is_empty(),
            };
            let name = if is_data || is_private { secret_name(app, call) } else { None };
            names.extend(name.clone());
            name.map_or(text.to_owned(), |name| format!("${{{name}}}"))
        };
        match &argument.value {
            ArgumentValue::Input(text) => vec![written(text, self.secret_field.as_deref(), true)],
            ArgumentValue::Parameters(parameters) => parameters
                .iter()
                .map(|(name, value)| {
                    let stem = is_secret_argument(name).then(|| variable_name(name));
                    format!("{name}={}", written(value, stem.as_deref(), true))
                })
                .collect(),
            other => other
                .texts()
                .iter()
                .map(|text| written(text, None, argument.name == "text"))
                .collect(),
        }
    }
}

impl Driver {
    /// A text turns out to be a secret when it is pasted into a secret field, after `setter` has journalled it.
    pub fn conceal_pasted(&mut self, setter: &str) {
        let Some(field) = self.receipt.as_ref().and_then(|own| own.secret_paste) else { return };
        let name = self.before.as_ref().map(|before| field_name(&before.tree, field));
        if let Err(error) = conceal_last(&mut self.app, setter, name.unwrap_or("SECRET".to_owned()))
        {
            self.report
                .notes
                .push(format!("the journal may hold the pasted text: {}", error.message));
        }
    }
}

/// Conceals the text of the command's last entry, in each entry of that command that has it.
fn conceal_last(app: &mut App, command: &str, stem: String) -> Result<()> {
    let run = app.session().run();
    let mut entries = run.journal()?;
    let text_of = |entry: &JournalEntry| {
        let text = entry.line.arguments.get("text")?.first()?;
        entry.secrets.is_empty().then(|| text.clone())
    };
    let last = entries.iter().rfind(|entry| entry.line.command == command);
    let Some(text) = last.and_then(text_of) else { return Ok(()) };
    let call = NameSecretCall { text: text.clone(), name: Some(stem), readable: false };
    let Some(name) = secret_name(app, call) else { return Ok(()) };
    for entry in &mut entries {
        if entry.line.command == command && text_of(entry).as_ref() == Some(&text) {
            entry.line.arguments.insert("text".to_owned(), vec![format!("${{{name}}}")]);
            (entry.secret_argument, entry.secrets) = (Some("text".to_owned()), vec![name.clone()]);
        }
    }
    run.replace_journal(&entries)
}

/// Has the probe take a custom action's secrets out of every message, before the action can echo them.
pub fn declare_secrets(app: &mut App, parameters: &[(String, String)]) {
    for (name, value) in parameters.iter().filter(|(name, _)| is_secret_argument(name)) {
        let name = Some(variable_name(name));
        secret_name(app, NameSecretCall { text: value.clone(), name, readable: false });
    }
}

/// Two different texts never get the same name, so a wrong password and the right one stay apart.
fn secret_name(app: &mut App, call: NameSecretCall) -> Option<String> {
    if call.text.is_empty() {
        return None;
    }
    let stem = call.name.clone();
    let named = app.can(MethodName::NameSecret).then(|| app.call(call).ok()?.name);
    named.flatten().or(stem)
}

fn variable_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase()
}

/// Fields with no name are told apart by their order.
fn field_name(screen: &UiTree, field: ElementId) -> String {
    if let Some(name) = screen.get(field).and_then(|field| field.control().name()) {
        return variable_name(name);
    }
    let mut fields = screen
        .elements()
        .filter(|element| element.is(State::Secret) && element.role() == Role::Edit);
    format!("SECRET_{}", fields.position(|other| other.id() == field).unwrap_or(0) + 1)
}
