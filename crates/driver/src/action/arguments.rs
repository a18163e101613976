//! A command's arguments by name, each with the part that it plays.

use std::path::Path;

use xamine_protocol::Point;
use xamine_tree::Selector;

pub const TARGET: &str = "target";

/// What journals, recordings and reports are told of a command.
#[derive(Debug, Clone, Default)]
pub struct Arguments(pub Vec<Argument>);

#[derive(Debug, Clone)]
pub struct Argument {
    pub name: &'static str,
    pub value: ArgumentValue,
}

#[derive(Debug, Clone)]
pub enum ArgumentValue {
    /// An element that the command works on.
    Element(Selector),
    /// A word that says what the command does, and is never a secret.
    Subject(String),
    /// Text or keys for the app, which may be a secret.
    Input(String),
    /// A custom action's parameters, some of which may be secrets.
    Parameters(Vec<(String, String)>),
    /// An element that the command waits for after its input.
    Awaited(Selector),
    /// Any other option. A flag has no values.
    Setting(Vec<String>),
}

impl Arguments {
    pub fn of_target<'s>(target: impl Into<Option<&'s Selector>>) -> Self {
        Self::default().target(target)
    }

    pub fn target<'s>(self, target: impl Into<Option<&'s Selector>>) -> Self {
        self.element(TARGET, target)
    }

    pub fn element<'s>(
        self,
        name: &'static str,
        selector: impl Into<Option<&'s Selector>>,
    ) -> Self {
        self.with(name, selector.into().cloned().map(ArgumentValue::Element))
    }

    pub fn subject(self, name: &'static str, word: Option<impl ToString>) -> Self {
        self.with(name, word.map(|word| ArgumentValue::Subject(word.to_string())))
    }

    pub fn at(self, point: Option<Point>) -> Self {
        self.subject("at", point.map(exact))
    }

    pub fn input(self, name: &'static str, text: &str) -> Self {
        self.with(name, Some(ArgumentValue::Input(text.to_owned())))
    }

    pub fn point(self, name: &'static str, point: Option<Point>) -> Self {
        self.setting(name, point.map(exact))
    }

    pub fn path(self, name: &'static str, path: Option<&Path>) -> Self {
        self.setting(name, path.map(Path::display))
    }

    /// With no values, the argument is left out.
    pub fn setting(self, name: &'static str, values: impl IntoIterator<Item: ToString>) -> Self {
        let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
        self.with(name, (!values.is_empty()).then_some(ArgumentValue::Setting(values)))
    }

    pub fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.with(name, is_set.then(|| ArgumentValue::Setting(Vec::new())))
    }

    pub fn with(mut self, name: &'static str, value: Option<ArgumentValue>) -> Self {
        self.0.extend(value.map(|value| Argument { name, value }));
        self
    }

    pub fn selector(&self, name: &str) -> Option<&Selector> {
        self.0.iter().find_map(|argument| match &argument.value {
            ArgumentValue::Element(selector) if argument.name == name => Some(selector),
            _ => None,
        })
    }

    /// Lists the words that describe the command, without what it types.
    pub fn description(&self) -> Vec<String> {
        let words = self.0.iter().filter_map(|argument| match &argument.value {
            ArgumentValue::Element(selector) => Some(selector.to_string()),
            ArgumentValue::Subject(word) => Some(word.clone()),
            _ => None,
        });
        words.collect()
    }
}

impl ArgumentValue {
    /// Writes the value as a user would.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Element(selector) | Self::Awaited(selector) => vec![selector.to_string()],
            Self::Subject(text) | Self::Input(text) => vec![text.clone()],
            Self::Parameters(pairs) => {
                pairs.iter().map(|(name, value)| format!("{name}={value}")).collect()
            }
            Self::Setting(values) => values.clone(),
        }
    }
}

/// A point's `Display` rounds it, and a replay must not.
fn exact(Point { x, y }: Point) -> String {
    format!("{x},{y}")
}
