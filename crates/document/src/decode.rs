//! Deserializes the syntax tree into a type. The type says what each scalar is, and which keys there are.

use std::cell::RefCell;

use schemars::{Schema, json_schema};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, Visitor,
    value::SeqDeserializer,
};
use xamine_base::text::{did_you_mean, nearest, quote_short};

use crate::{
    Place,
    mistake::{ReadError, ReadResult},
    place::Key,
    syntax::{Content, Node, QUOTE_HINT},
};

/// A field with this name gets the struct's [`Place`].
const PLACE_FIELD: &str = "$place";
/// A struct may be written as text alone if one of its fields has this alias. That field gets it.
const TEXT_FIELD: &str = "$text";

/// Extends a struct's schema to say that it may be written as text. See the alias `$text`.
pub fn or_text(schema: &mut Schema) {
    *schema = json_schema!({ "anyOf": [{ "type": "string" }, schema.clone()] });
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnknownKeys {
    Refused,
    /// This is for a file that a program wrote, when only a part of it is needed.
    Ignored,
}

/// Turns unknown keys into warnings, except in and around a key that protects something.
pub(crate) struct Leniency {
    strict_key: &'static str,
    pub warnings: RefCell<Vec<ReadError>>,
}

impl Leniency {
    pub fn new(strict_key: &'static str) -> Self {
        Self { strict_key, warnings: RefCell::default() }
    }

    /// A typo in the strict key, or in a key above it, must not switch the protection off.
    fn allows(&self, key: &str, value: &Node) -> bool {
        nearest(key, [self.strict_key]).is_none() && !value.has_key(self.strict_key)
    }
}

pub(crate) fn value<T: DeserializeOwned>(
    node: &Node,
    unknown_keys: UnknownKeys,
    leniency: Option<&Leniency>,
) -> ReadResult<T> {
    let reader = Reader { node, unknown_keys, leniency };
    reader.with_position(T::deserialize(reader))
}

#[derive(Clone, Copy)]
struct Reader<'n> {
    node: &'n Node,
    unknown_keys: UnknownKeys,
    leniency: Option<&'n Leniency>,
}

impl<'n> Reader<'n> {
    fn of(self, node: &'n Node) -> Self {
        Self { node, ..self }
    }

    /// Gives an error the position of the innermost node that was being read.
    fn with_position<T>(self, result: ReadResult<T>) -> ReadResult<T> {
        result.map_err(|mut error| {
            error.at.get_or_insert(self.node.at);
            error
        })
    }

    fn text(self, expected: &str) -> ReadResult<&'n str> {
        match &self.node.content {
            Content::Scalar { text, .. } => Ok(text),
            _ => Err(self.expected(expected)),
        }
    }

    fn expected(self, expected: &str) -> ReadError {
        let found = match &self.node.content {
            Content::Null => "nothing".to_owned(),
            Content::Scalar { text, .. } => quote_short(text, 60),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "keys and values".to_owned(),
        };
        let error = ReadError::new(self.node.at, format!("expected {expected}, and found {found}"));
        // In YAML, an unquoted `#save` is a comment.
        if matches!(self.node.content, Content::Null) { error.hint(QUOTE_HINT) } else { error }
    }

    fn parsed<T: std::str::FromStr>(self, expected: &str) -> ReadResult<T> {
        let text = self.text(expected)?.trim().to_lowercase();
        without_zero_fraction(&text).parse().map_err(|_| self.expected(expected))
    }

    /// Finds the name that this scalar spells, in any letter case and with any word separators.
    fn one_of(self, noun: &str, names: &'static [&'static str]) -> ReadResult<&'static str> {
        let text = self.text(&format!("a {noun}"))?;
        let names: Vec<_> = names.iter().copied().filter(|name| !name.starts_with('$')).collect();
        if let Some(name) = find_name(&names, text) {
            return Ok(name);
        }
        let near = nearest(text, names.iter().copied());
        let hint = did_you_mean(near, &format!("the {noun}s here are {}", names.join(", ")));
        let message = format!("unknown {noun} {}", quote_short(text, 60));
        Err(ReadError::new(self.node.at, message).hint(hint))
    }

    fn place(self, fields: &[&'static str]) -> Place {
        let mut keys = Vec::new();
        if let Content::Map(entries) = &self.node.content {
            for (key, value) in entries {
                if let Content::Scalar { text, .. } = &key.content
                    && !matches!(value.content, Content::Null)
                    && let Some(name) = find_name(fields, text)
                {
                    keys.push(Key {
                        name: name.to_owned(),
                        at: key.at,
                        is_quoted: matches!(value.content, Content::Scalar { quoted: true, .. }),
                        comment: value.comment.clone(),
                    });
                }
            }
        }
        Place {
            start: self.node.at,
            keys,
            comment: self.node.comment.clone(),
            is_damaged: self.node.is_damaged,
        }
    }

    fn entries(self, fields: Option<&'static [&'static str]>) -> ReadResult<Entries<'n>> {
        let known = fields.unwrap_or_default();
        let (written, is_text_pending) = match &self.node.content {
            Content::Map(entries) => (entries.as_slice(), false),
            Content::Scalar { .. } if known.contains(&TEXT_FIELD) => (&[][..], true),
            _ => return Err(self.expected("keys and values")),
        };
        Ok(Entries {
            rest: written.iter(),
            fields,
            value: self,
            leniency: self.leniency,
            place: known.contains(&PLACE_FIELD).then(|| self.place(known)),
            is_text_pending,
        })
    }
}

/// Finds a name, whatever letter case and word separators it is written with.
fn find_name(names: &[&'static str], written: &str) -> Option<&'static str> {
    let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let written = letters(written);
    names.iter().copied().find(|name| letters(name) == written)
}

/// Some programs write every number with a point.
fn without_zero_fraction(text: &str) -> &str {
    text.strip_suffix(".0").unwrap_or(text)
}

macro_rules! scalars {
    ($($method:ident => $visit:ident, $expected:literal;)*) => {$(
        fn $method<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
            self.with_position(visitor.$visit(self.parsed($expected)?))
        }
    )*};
}

impl<'n> Deserializer<'n> for Reader<'n> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        self.with_position(match &self.node.content {
            Content::Null => visitor.visit_unit(),
            Content::Scalar { text, quoted: true } => visitor.visit_str(text),
            Content::Scalar { text, .. } => {
                match (text.parse(), without_zero_fraction(text).parse(), text.parse::<f64>()) {
                    (Ok(flag), ..) => visitor.visit_bool(flag),
                    (_, Ok(whole), _) => visitor.visit_i64(whole),
                    (.., Ok(number)) if number.is_finite() => visitor.visit_f64(number),
                    _ => visitor.visit_str(text),
                }
            }
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Map(_) => visitor.visit_map(self.entries(None)?),
        })
    }

    scalars! {
        deserialize_bool => visit_bool, "true or false";
        deserialize_u8 => visit_u8, "a whole number from 0 to 255";
        deserialize_u32 => visit_u32, "a whole number that is not negative";
        deserialize_u64 => visit_u64, "a whole number that is not negative";
        deserialize_i64 => visit_i64, "a whole number";
    }

    fn deserialize_f64<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        let number: f64 = self.parsed("a number")?;
        if !number.is_finite() {
            return Err(self.expected("a number"));
        }
        self.with_position(visitor.visit_f64(number))
    }

    fn deserialize_str<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        self.with_position(visitor.visit_str(self.text("text")?))
    }

    fn deserialize_string<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        self.with_position(match self.node.content {
            Content::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'n>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> ReadResult<V::Value> {
        self.with_position(visitor.visit_newtype_struct(self))
    }

    /// PowerShell writes a list of one as its item, and an empty one as null.
    fn deserialize_seq<V: Visitor<'n>>(self, visitor: V) -> ReadResult<V::Value> {
        let items = match &self.node.content {
            Content::List(items) => items,
            Content::Null => &[][..],
            _ => std::slice::from_ref(self.node),
        };
        let items = SeqDeserializer::new(items.iter().map(|item| self.of(item)));
        self.with_position(visitor.visit_seq(items))
    }

    fn deserialize_struct<V: Visitor<'n>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        self.with_position(visitor.visit_map(self.entries(Some(fields))?))
    }

    fn deserialize_enum<V: Visitor<'n>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        self.with_position(visitor.visit_enum(self.one_of("value", variants)?.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'n>> i8 i16 i32 u16 f32 char bytes byte_buf unit unit_struct tuple
        tuple_struct map identifier ignored_any
    }
}

impl<'n> IntoDeserializer<'n, ReadError> for Reader<'n> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'n> {
    rest: std::slice::Iter<'n, (Node, Node)>,
    /// This is `None` for a map, which takes any key.
    fields: Option<&'static [&'static str]>,
    value: Reader<'n>,
    leniency: Option<&'n Leniency>,
    /// The struct's place is its first entry, until that has been read.
    place: Option<Place>,
    /// The struct is written as text, which has not been read yet.
    is_text_pending: bool,
}

impl<'n> MapAccess<'n> for Entries<'n> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'n>>(&mut self, seed: K) -> ReadResult<Option<K::Value>> {
        if self.place.is_some() {
            return seed.deserialize(PLACE_FIELD.into_deserializer()).map(Some);
        }
        if std::mem::take(&mut self.is_text_pending) {
            return seed.deserialize(TEXT_FIELD.into_deserializer()).map(Some);
        }
        for (key, value) in self.rest.by_ref() {
            let key = self.value.of(key);
            self.value = key.of(value);
            let text = key.text("a key")?;
            let name = match self.fields.map(|fields| key.one_of("key", fields)) {
                None => text,
                Some(Ok(field)) => field,
                Some(Err(_)) if text == "$schema" || key.unknown_keys == UnknownKeys::Ignored => {
                    continue;
                }
                Some(Err(error)) => match self.leniency {
                    Some(leniency) if leniency.allows(text, value) => {
                        leniency.warnings.borrow_mut().push(error);
                        continue;
                    }
                    _ => return Err(error),
                },
            };
            if let (Content::Null, Some(comment)) = (&value.content, &value.comment) {
                let comment = quote_short(comment, 60);
                let message =
                    format!("{text} has no value, because YAML takes {comment} for a comment");
                return Err(ReadError::new(key.node.at, message).hint(QUOTE_HINT));
            }
            self.value.leniency = self.leniency.filter(|leniency| leniency.strict_key != name);
            return key.with_position(seed.deserialize(name.into_deserializer()).map(Some));
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'n>>(&mut self, seed: V) -> ReadResult<V::Value> {
        self.value.with_position(match self.place.take() {
            // A derived type takes a field's value only from a deserializer.
            Some(place) => serde_json::to_value(place)
                .and_then(|place| seed.deserialize(place))
                .map_err(ReadError::custom),
            None => seed.deserialize(self.value),
        })
    }
}
