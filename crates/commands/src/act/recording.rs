//! An action as the journal keeps it: with no ref, and no secret.

use xamine_protocol::{ElementId, Result};
use xamine_session::{CommandLine, JournalEntry, Session};
use xamine_tree::{Element, Selector, UiTree, stable_selector};

pub(super) struct Recording {
    entry: JournalEntry,
}

impl Recording {
    pub fn new(line: CommandLine) -> Self {
        Self { entry: JournalEntry { line, secret_argument: None } }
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

    pub fn uses_refs(&self) -> bool {
        self.has_ref("target") || self.has_ref("window")
    }

    fn has_ref(&self, argument: &str) -> bool {
        let mut values = self.entry.line.arguments.get(argument).into_iter().flatten();
        values.any(|text| text.parse().is_ok_and(|selector: Selector| selector.uses_refs()))
    }

    /// Puts `${NAME}` in the place of an argument that went into a secret field.
    pub fn conceal(&mut self, argument: &str, field: Element<'_>) {
        let name = field
            .control()
            .name()
            .unwrap_or("secret")
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
            .to_uppercase();
        self.entry.line.arguments.insert(argument.to_owned(), vec![format!("${{{name}}}")]);
        self.entry.secret_argument = Some(argument.to_owned());
    }

    pub fn save(&mut self, session: &Session) -> Result<()> {
        if self.has_ref("wait_for") {
            self.entry.line.arguments.shift_remove("wait_for");
        }
        session.run().append_to_journal(&self.entry)
    }
}
