//! The positions of a struct's keys, for mistakes that are found after the file has been read.

use serde::{Deserialize, Serialize};

use crate::mistake::Position;

/// The reader fills in a field of this type that has `#[serde(rename = "$place")]`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub(crate) start: Position,
    pub(crate) keys: Vec<(String, Position)>,
    /// A wrong key or value was reported and removed, so the struct may lack something it needs.
    pub is_damaged: bool,
}

impl Place {
    /// Returns the position of the key, or of the whole struct if the key is not written.
    pub fn of(&self, key: &str) -> Position {
        self.keys.iter().find(|(own, _)| own == key).map_or(self.start, |(_, at)| *at)
    }

    /// Returns the keys that are written, by the names that the struct has for them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|(key, _)| key.as_str())
    }
}
