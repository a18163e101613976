//! Turns an action into a journal entry that has no ref and no secret.

use xamine_base::{ErrorCode, Result};
use xamine_protocol::{ElementId, Role, ScrubCall, State};
use xamine_session::{Effect, JournalEntry, NamedCommand};
use xamine_tree::{Selector, UiTree, stable_selector};

use super::arguments::{ArgumentValue, Arguments, TARGET};
use crate::app::App;

/// An action on its way into the journal.
pub struct PendingEntry {
    command: &'static str,
    arguments: Arguments,
    /// The window that the caller chose.
    window: Option<String>,
    is_replay: bool,
    secret_argument: Option<&'static str>,
    pub(crate) effects: Vec<Effect>,
}

impl PendingEntry {
    pub fn new(
        command: &'static str,
        arguments: Arguments,
        window: Option<String>,
        is_replay: bool,
    ) -> Self {
        Self { command, arguments, window, is_replay, secret_argument: None, effects: Vec::new() }
    }

    /// Whether the target or its window is named by a ref, which means nothing in the next run.
    pub fn uses_refs(&self) -> bool {
        let window = self.window.as_deref().and_then(|window| window.parse::<Selector>().ok());
        self.arguments.selector(TARGET).into_iter().chain(&window).any(Selector::uses_refs)
    }

    /// Names the target in a way that holds in the next run, if the caller did not.
    pub fn pin_target(&mut self, screen: &UiTree, target: ElementId) {
        let Some(element) = screen.get(target) else { return };
        if !self.uses_refs() {
            return;
        }
        if self.arguments.selector(TARGET).is_none() {
            self.window = Some(element.text().unwrap_or_else(|| element.type_name().to_owned()));
        } else if self.pin(TARGET, screen, target) {
            self.window = None;
        }
    }

    /// Replaces an argument's selector with one that holds in the next run. Returns whether there is one.
    pub(crate) fn pin(&mut self, name: &str, screen: &UiTree, id: ElementId) -> bool {
        let stable = screen.get(id).and_then(|element| stable_selector(screen, element));
        let argument = self.arguments.0.iter_mut().find(|argument| argument.name == name);
        let Some((argument, stable)) = argument.zip(stable) else { return false };
        argument.value = ArgumentValue::Element(stable);
        true
    }

    pub(crate) fn rename(&mut self, name: &str, new_name: &'static str) {
        for argument in self.arguments.0.iter_mut().filter(|argument| argument.name == name) {
            argument.name = new_name;
        }
    }

    /// Puts `${NAME}` in the place of what was typed into a secret field.
    pub(crate) fn conceal(&mut self, screen: &UiTree, field: ElementId) {
        for argument in &mut self.arguments.0 {
            if let ArgumentValue::Input(text) = &mut argument.value {
                *text = format!("${{{}}}", secret_name(screen, field));
                self.secret_argument = Some(argument.name);
            }
        }
    }

    /// `failure` is how an action ended whose input was delivered all the same.
    pub fn save(self, app: &mut App, failure: Option<ErrorCode>) -> Result<()> {
        let mut line = NamedCommand { command: self.command.to_owned(), ..Default::default() };
        for argument in &self.arguments.0 {
            // A replay could not wait for a ref, and need not wait for what never came.
            if matches!(&argument.value, ArgumentValue::Awaited(awaited) if awaited.uses_refs() || failure.is_some())
            {
                continue;
            }
            line.arguments.insert(argument.name.to_owned(), argument.value.texts());
        }
        if let Some(window) = self.window {
            line.arguments.insert("window".to_owned(), vec![window]);
        }
        let mut entry = JournalEntry {
            line,
            secret_argument: self.secret_argument.map(str::to_owned),
            failure: failure.filter(|code| *code != ErrorCode::WaitTimedOut),
            effects: self.effects,
        };
        remove_known_secrets(app, &mut entry);
        if !self.is_replay {
            app.session().set_unfinished_replay(&[])?;
        }
        app.session().run().append_to_journal(&entry)
    }
}

/// Fields with no name are told apart by their order.
fn secret_name(screen: &UiTree, field: ElementId) -> String {
    if let Some(name) = screen.get(field).and_then(|field| field.control().name()) {
        return name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
    }
    let mut fields = screen
        .elements()
        .filter(|element| element.is(State::Secret) && element.role() == Role::Edit);
    format!("SECRET_{}", fields.position(|other| other.id() == field).unwrap_or(0) + 1)
}

/// A secret that was typed earlier may come back in what the app shows, or be typed again elsewhere.
fn remove_known_secrets(app: &mut App, entry: &mut JournalEntry) {
    let JournalEntry { line, effects, secret_argument, .. } = entry;
    let arguments = line.arguments.values().flatten();
    let texts: Vec<_> = arguments.chain(effects.iter().flat_map(texts_of)).cloned().collect();
    let scrubbed = app.call(ScrubCall { texts: texts.clone() }).unwrap_or_default().texts;
    let is_secret = |text: &String| {
        texts.iter().zip(&scrubbed).any(|(own, clean)| own == text && clean != text)
            || app.options.rules.privacy.texts.may_be_in(text)
    };

    effects.retain(|effect| !texts_of(effect).any(is_secret));
    for (argument, values) in &mut line.arguments {
        if secret_argument.as_ref() != Some(argument) && values.iter().any(is_secret) {
            *values = vec!["${SECRET}".to_owned()];
            secret_argument.get_or_insert_with(|| argument.clone());
        }
    }
}

fn texts_of(effect: &Effect) -> impl Iterator<Item = &String> {
    [&effect.subject].into_iter().chain(&effect.expected).chain(&effect.window)
}
