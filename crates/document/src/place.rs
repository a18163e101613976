//! The positions of a struct's keys, for mistakes that are found after the file has been read.

use serde::{Deserialize, Serialize};

use crate::mistake::Position;

/// The reader fills in a field of this type that has `#[serde(rename = "$place")]`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub(crate) start: Position,
    pub(crate) keys: Vec<Key>,
    /// The comment after a struct that is written as text.
    pub(crate) comment: Option<String>,
    /// A wrong key or value was reported and removed, so the struct may lack something it needs.
    pub is_damaged: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Key {
    pub name: String,
    pub at: Position,
    pub is_quoted: bool,
    pub comment: Option<String>,
}

impl Place {
    fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// Treats a key of another struct as this one's, when its value is used here.
    pub fn take_key(&mut self, key: &str, from: &Self) {
        self.keys.extend(from.key(key).cloned());
    }

    /// Returns whether the key's value is written in quotes.
    pub fn is_quoted(&self, key: &str) -> bool {
        self.key(key).is_some_and(|key| key.is_quoted)
    }

    /// Returns a YAML comment such as `#save` after the key's unquoted value, or after the struct's text.
    pub fn comment_after(&self, key: &str) -> Option<&str> {
        self.key(key).map_or(&self.comment, |key| &key.comment).as_deref()
    }

    /// Returns the position of the key, or of the whole struct if the key is not written.
    pub fn of(&self, key: &str) -> Position {
        self.key(key).map_or(self.start, |key| key.at)
    }

    /// Returns the keys that are written, by the names that the struct has for them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| key.name.as_str())
    }
}
