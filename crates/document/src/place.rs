//! The positions of a struct's keys, for mistakes that are found after the file has been read.

use serde::{
    Deserialize, Deserializer,
    de::{IntoDeserializer, Visitor},
};

use crate::mistake::{Position, ReadError};

/// The reader fills in a field of this type that has `#[serde(rename = "$place")]`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Place {
    start: Position,
    keys: Vec<(String, Position)>,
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

/// A [`Place`] in serde's data model, which is the only way to pass one to a derived type.
pub(crate) enum PlaceData {
    Flag(bool),
    Number(usize),
    Name(&'static str),
    List(Vec<Self>),
}

impl PlaceData {
    pub fn new(start: Position, keys: &[(&'static str, Position)], is_damaged: bool) -> Self {
        let position =
            |at: Position| Self::List(vec![Self::Number(at.line), Self::Number(at.column)]);
        let keys = keys.iter().map(|(name, at)| Self::List(vec![Self::Name(name), position(*at)]));
        Self::List(vec![position(start), Self::List(keys.collect()), Self::Flag(is_damaged)])
    }
}

impl<'de> Deserializer<'de> for PlaceData {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self {
            Self::Flag(flag) => visitor.visit_bool(flag),
            Self::Number(number) => visitor.visit_u64(number as u64),
            Self::Name(name) => visitor.visit_str(name),
            Self::List(items) => visitor.visit_seq(items.into_deserializer()),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, ReadError> for PlaceData {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
