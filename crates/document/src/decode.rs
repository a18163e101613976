//! Reads the tree into a type. The type says what each scalar is, and which keys there are.

use std::{cell::RefCell, fmt};

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
    value::SeqDeserializer,
};
use xamine_base::text::{nearest, quote_short};

use crate::{
    place::{self, PLACE_FIELD},
    syntax::{Fault, Kind, Node},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnknownKeys {
    Refused,
    /// For a file that a program wrote, of which only a part is wanted.
    Ignored,
}

/// Unknown keys are noted and passed over, except in and around one that protects something.
pub(crate) struct Leniency {
    pub strict_key: &'static str,
    pub noted: RefCell<Vec<Fault>>,
}

impl Leniency {
    /// A slip in the strict key's own name, or in a name above it, must not switch it off.
    fn passes(&self, key: &str, value: &Node) -> bool {
        nearest(key, [self.strict_key]).is_none() && !value.has_key(self.strict_key)
    }
}

pub(crate) fn value<T: DeserializeOwned>(
    node: &Node,
    unknown_keys: UnknownKeys,
    leniency: Option<&Leniency>,
) -> Result<T, Fault> {
    let reader = Reader { node, unknown_keys, leniency };
    reader.placed(T::deserialize(reader))
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { at: None, message: message.to_string(), hint: None }
    }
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

    /// A fault takes the position of the innermost node that was being read.
    fn placed<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault { at: fault.at.or(Some(self.node.at)), ..fault })
    }

    fn text(self, expected: &str) -> Result<&'n str, Fault> {
        match &self.node.kind {
            Kind::Scalar { text, .. } => Ok(text),
            // In YAML, an unquoted `#save` is a comment.
            Kind::Null => Err(Fault {
                hint: Some("a value that starts with # needs quotes".to_owned()),
                ..self.not(expected)
            }),
            _ => Err(self.not(expected)),
        }
    }

    fn not(self, expected: &str) -> Fault {
        let found = match &self.node.kind {
            Kind::Null => "nothing".to_owned(),
            Kind::Scalar { text, .. } => quote_short(text, 60),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "keys and values".to_owned(),
        };
        Fault::new(self.node.at, format!("expected {expected}, and found {found}"))
    }

    fn parsed<T: std::str::FromStr>(self, expected: &str) -> Result<T, Fault> {
        let text = self.text(expected)?.trim().to_lowercase();
        without_zero_fraction(&text).parse().map_err(|_| self.not(expected))
    }

    /// The known name that this scalar spells, in any case and with any word separators.
    fn one_of(self, noun: &str, names: &'static [&'static str]) -> Result<&'static str, Fault> {
        let text = self.text(&format!("a {noun}"))?;
        let names: Vec<_> = names.iter().copied().filter(|name| *name != PLACE_FIELD).collect();
        names.iter().copied().find(|name| letters(name) == letters(text)).ok_or_else(|| Fault {
            hint: Some(match nearest(text, names.iter().copied()) {
                Some(near) => format!("did you mean {near}?"),
                None => format!("the {noun}s here are {}", names.join(", ")),
            }),
            ..Fault::new(self.node.at, format!("unknown {noun} {}", quote_short(text, 60)))
        })
    }

    /// The entry for a struct's `Place`, if it has one.
    fn place(self, fields: Option<&'static [&'static str]>) -> Vec<(&'static str, Option<String>)> {
        let wanted = fields.filter(|fields| fields.contains(&PLACE_FIELD));
        Vec::from_iter(wanted.map(|fields| (PLACE_FIELD, Some(place::encode(self.node, fields)))))
    }

    fn entries(self, fields: Option<&'static [&'static str]>) -> Result<Entries<'n>, Fault> {
        match &self.node.kind {
            Kind::Map(entries) => Ok(Entries {
                value: self,
                leniency: self.leniency,
                rest: entries.iter(),
                fields,
                made: self.place(fields),
                made_value: None,
            }),
            _ => Err(self.not("keys and values")),
        }
    }
}

/// What is left of a name when its letter case and word separators do not count.
pub(crate) fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Some programs write every number with a point.
fn without_zero_fraction(text: &str) -> &str {
    text.strip_suffix(".0").unwrap_or(text)
}

macro_rules! scalars {
    ($($method:ident => $visit:ident, $expected:literal;)*) => {$(
        fn $method<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.placed(visitor.$visit(self.parsed($expected)?))
        }
    )*};
}

impl<'n> Deserializer<'n> for Reader<'n> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match &self.node.kind {
            Kind::Null => visitor.visit_unit(),
            Kind::Scalar { text, quoted: true } => visitor.visit_str(text),
            Kind::Scalar { text, .. } => {
                match (text.parse(), without_zero_fraction(text).parse(), text.parse::<f64>()) {
                    (Ok(flag), ..) => visitor.visit_bool(flag),
                    (_, Ok(whole), _) => visitor.visit_i64(whole),
                    (.., Ok(number)) if number.is_finite() => visitor.visit_f64(number),
                    _ => visitor.visit_str(text),
                }
            }
            Kind::List(_) => self.deserialize_seq(visitor),
            Kind::Map(_) => visitor.visit_map(self.entries(None)?),
        })
    }

    scalars! {
        deserialize_bool => visit_bool, "true or false";
        deserialize_u8 => visit_u8, "a whole number from 0 to 255";
        deserialize_u32 => visit_u32, "a whole number that is not negative";
        deserialize_u64 => visit_u64, "a whole number that is not negative";
        deserialize_i64 => visit_i64, "a whole number";
    }

    fn deserialize_f64<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        let number = Some(self.parsed::<f64>("a number")?).filter(|number| number.is_finite());
        self.placed(visitor.visit_f64(number.ok_or_else(|| self.not("a number"))?))
    }

    fn deserialize_str<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_str(self.text("text")?))
    }

    fn deserialize_string<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(if matches!(self.node.kind, Kind::Null) {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'n>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_newtype_struct(self))
    }

    /// PowerShell writes a list of one as its item, and an empty one as null.
    fn deserialize_seq<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Fault> {
        let items = match &self.node.kind {
            Kind::List(items) => items,
            Kind::Null => &[][..],
            _ => std::slice::from_ref(self.node),
        };
        self.placed(visitor.visit_seq(SeqDeserializer::new(items.iter().map(|item| self.of(item)))))
    }

    /// A struct named `Name or field` may be written as the text of that field alone.
    fn deserialize_struct<V: Visitor<'n>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let entries = match (&self.node.kind, name.split_once(" or ")) {
            (Kind::Scalar { .. }, Some((_, field))) => {
                let made = [vec![(field, None)], self.place(Some(fields))].concat();
                Entries {
                    value: self,
                    leniency: self.leniency,
                    rest: [].iter(),
                    fields: Some(fields),
                    made,
                    made_value: None,
                }
            }
            _ => self.entries(Some(fields))?,
        };
        self.placed(visitor.visit_map(entries))
    }

    fn deserialize_enum<V: Visitor<'n>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_enum(self.one_of("value", variants)?.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'n>> i8 i16 i32 u16 f32 char bytes byte_buf unit unit_struct tuple tuple_struct map identifier ignored_any
    }
}

impl<'n> IntoDeserializer<'n, Fault> for Reader<'n> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'n> {
    rest: std::slice::Iter<'n, (Node, Node)>,
    /// `None` when any key may stand here.
    fields: Option<&'static [&'static str]>,
    value: Reader<'n>,
    leniency: Option<&'n Leniency>,
    /// Entries that the file does not spell out. One with no text has the node itself as its value.
    made: Vec<(&'static str, Option<String>)>,
    made_value: Option<String>,
}

impl<'n> MapAccess<'n> for Entries<'n> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'n>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        if let Some((name, value)) = self.made.pop() {
            self.made_value = value;
            return seed.deserialize(name.into_deserializer()).map(Some);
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
                Some(Err(fault)) => {
                    let leniency = self.leniency.filter(|leniency| leniency.passes(text, value));
                    let Some(leniency) = leniency else { return Err(fault) };
                    leniency.noted.borrow_mut().push(fault);
                    continue;
                }
            };
            self.value.leniency = self.leniency.filter(|leniency| leniency.strict_key != name);
            return key.placed(seed.deserialize(name.into_deserializer()).map(Some));
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'n>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        self.value.placed(match self.made_value.take() {
            Some(text) => seed.deserialize(text.into_deserializer()),
            _ => seed.deserialize(self.value),
        })
    }
}
