//! Where things stand in a file, for the mistakes that are found after it has been read.

use std::{fmt, path::Path};

use schemars::{Schema, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    decode::letters,
    syntax::{Fault, Kind, Node},
};

pub(crate) const PLACE_FIELD: &str = "$place";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The reader fills it in, for a struct's field that is renamed to `$place`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Place {
    start: Position,
    keys: Vec<(String, Position)>,
    /// A wrong key or value in it has been reported and left out, so it may lack what it needs.
    pub is_damaged: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// `file:line:column`.
    pub place: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Place {
    /// Of the key, or of the whole if it has no such key.
    pub fn of(&self, key: &str) -> Position {
        self.keys.iter().find(|(own, _)| own == key).map_or(self.start, |(_, at)| *at)
    }

    /// The keys that are written in it, by the names that the type has for them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|(key, _)| key.as_str())
    }
}

/// A word for the whole and one for each key, each as `name:line:column`.
pub(crate) fn encode(node: &Node, fields: &[&str]) -> String {
    let word = |name: &str, at: Position| format!("{name}:{}:{}", at.line, at.column);
    let mut words = vec![word(if node.is_damaged { "damaged" } else { "whole" }, node.at)];
    if let Kind::Map(entries) = &node.kind {
        words.extend(entries.iter().filter_map(|(key, value)| match (&key.kind, &value.kind) {
            (_, Kind::Null) => None,
            (Kind::Scalar { text, .. }, _) => {
                Some(word(fields.iter().find(|field| letters(field) == letters(text))?, key.at))
            }
            _ => None,
        }));
    }
    words.join(" ")
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let mut words = text.split(' ').filter_map(|word| {
            let mut parts = word.split(':');
            Some((
                parts.next()?.to_owned(),
                Position { line: parts.next()?.parse().ok()?, column: parts.next()?.parse().ok()? },
            ))
        });
        let (state, start) = words.next().unwrap_or_default();
        Ok(Self { start, keys: words.collect(), is_damaged: state == "damaged" })
    }
}

impl Mistake {
    pub fn new(path: &Path, at: Option<Position>, message: String, hint: Option<String>) -> Self {
        let position = at.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        Self { place: format!("{}{position}", path.display()), message, hint }
    }

    pub(crate) fn of(fault: Fault, path: &Path) -> Self {
        Self::new(path, fault.at, fault.message, fault.hint)
    }

    /// For putting them in the order of the file.
    pub fn line_and_column(&self) -> (Option<usize>, Option<usize>) {
        let mut numbers = self.place.rsplit(':').map(|part| part.parse().ok());
        let column = numbers.next().flatten();
        (numbers.next().flatten(), column)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)?;
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

/// Makes the schema of a struct that may also be written as text say so.
pub fn or_text(schema: &mut Schema) {
    *schema = json_schema!({ "anyOf": [{ "type": "string" }, schema.clone()] });
}
