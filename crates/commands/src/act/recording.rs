//! An action as the journal keeps it: with no ref, and no secret.

use xamine_base::{ErrorCode, Result};
use xamine_protocol::{ElementId, Role, ScrubCall, State};
use xamine_session::{Effect, JournalEntry};
use xamine_tree::{Selector, UiTree, stable_selector};

use crate::{Context, app::App};

pub(crate) struct Recording {
    entry: JournalEntry,
    is_replay: bool,
}

impl Recording {
    pub fn new(cx: &Context) -> Self {
        Self {
            entry: JournalEntry {
                line: cx.line.clone(),
                secret_argument: None,
                failure: None,
                effects: Vec::new(),
            },
            is_replay: cx.is_replay,
        }
    }

    /// Names the target in a way that holds in the next run, if the caller did not.
    pub fn pin_target(&mut self, screen: &UiTree, target: ElementId) {
        let Some(element) = screen.get(target).filter(|_| self.uses_refs()) else { return };
        let arguments = &mut self.entry.line.arguments;
        if !arguments.contains_key("target") {
            arguments.insert(
                "window".to_owned(),
                vec![element.text().unwrap_or_else(|| element.type_name().to_owned())],
            );
        } else if let Some(stable) = stable_selector(screen, element) {
            arguments.insert("target".to_owned(), vec![stable.to_string()]);
            arguments.shift_remove("window");
        }
    }

    /// The same for another argument that names an element.
    pub fn pin(&mut self, argument: &str, screen: &UiTree, element: ElementId) {
        let stable = screen
            .get(element)
            .filter(|_| self.has_ref(argument))
            .and_then(|element| stable_selector(screen, element));
        self.entry
            .line
            .arguments
            .extend(stable.map(|stable| (argument.to_owned(), vec![stable.to_string()])));
    }

    pub fn set_effects(&mut self, effects: Vec<Effect>) {
        self.entry.effects = effects;
    }

    /// A secret that was typed earlier may come back in what the app shows, or be typed again elsewhere.
    fn keep_secrets_out(&mut self, app: &mut App) {
        let JournalEntry { line, effects, secret_argument, .. } = &mut self.entry;
        let of_effects = effects
            .iter()
            .flat_map(|effect| {
                [Some(&effect.subject), effect.expected.as_ref(), effect.window.as_ref()]
            })
            .flatten();
        let texts: Vec<String> =
            line.arguments.values().flatten().chain(of_effects).cloned().collect();
        let scrubbed =
            app.call(ScrubCall { texts: texts.clone() }).map_or(texts.clone(), |reply| reply.texts);
        let is_secret = |text: &String| {
            texts.iter().zip(&scrubbed).any(|(own, clean)| own == text && own != clean)
                || app.privacy.texts.may_be_in(text)
        };
        effects.retain(|effect| {
            ![&effect.subject]
                .into_iter()
                .chain(&effect.expected)
                .chain(&effect.window)
                .any(is_secret)
        });
        for (argument, values) in &mut line.arguments {
            if secret_argument.as_ref() != Some(argument) && values.iter().any(is_secret) {
                *values = vec!["${SECRET}".to_owned()];
                secret_argument.get_or_insert_with(|| argument.clone());
            }
        }
    }

    pub fn uses_refs(&self) -> bool {
        self.has_ref("target") || self.has_ref("window")
    }

    fn has_ref(&self, argument: &str) -> bool {
        let mut values = self.entry.line.arguments.get(argument).into_iter().flatten();
        values.any(|text| text.parse().is_ok_and(|selector: Selector| selector.uses_refs()))
    }

    /// Puts `${NAME}` in the place of what was typed. Fields with no name are told apart by their order.
    pub fn conceal(&mut self, screen: &UiTree, field: ElementId) {
        let Some(argument) =
            ["text", "keys"].into_iter().find(|name| self.entry.line.arguments.contains_key(*name))
        else {
            return;
        };
        let mut fields = screen
            .elements()
            .filter(|element| element.is(State::Secret) && element.role() == Role::Edit);
        let name = match screen.get(field).and_then(|field| field.control().name()) {
            Some(name) => name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase(),
            None => {
                format!("SECRET_{}", fields.position(|other| other.id() == field).unwrap_or(0) + 1)
            }
        };
        self.entry.line.arguments.insert(argument.to_owned(), vec![format!("${{{name}}}")]);
        self.entry.secret_argument = Some(argument.to_owned());
    }

    /// `failure` is how an action ended whose input was delivered all the same.
    pub fn save(&mut self, app: &mut App, failure: Option<ErrorCode>) -> Result<()> {
        self.keep_secrets_out(app);
        let session = app.session();
        if !self.is_replay {
            session.set_unfinished_replay(&[])?;
        }
        self.entry.failure = failure.filter(|code| *code != ErrorCode::WaitTimedOut);
        self.entry.line.arguments.shift_remove("hover_parent");
        if self.has_ref("wait_for") || failure.is_some() {
            self.entry.line.arguments.shift_remove("wait_for");
        }
        session.run().append_to_journal(&self.entry)
    }
}
