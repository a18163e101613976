//! Reads the lists of a file. Any of them may be one text with commas, as its flag takes it.

use std::ops::RangeInclusive;

use schemars::{Schema, json_schema};
use serde::{Deserialize, Deserializer, de::Error};
use xamine_base::text::quote_short;

use crate::{DPI_RANGE, Extent, TIME_RANGE, extent::WrittenExtent};

/// Extends a list's schema to say that it may be one text or number.
pub fn or_one(schema: &mut Schema) {
    let description = schema.remove("description");
    let default = schema.remove("default");
    *schema = json_schema!({ "anyOf": [{ "type": ["string", "number"] }, schema.clone()] });
    for (key, value) in [("description", description), ("default", default)] {
        if let Some(value) = value {
            schema.insert(key.to_owned(), value);
        }
    }
}

pub fn texts<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<String>::deserialize(list)?.iter().flat_map(|text| items(text)).collect())
}

pub fn dpis<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<f64>, D::Error> {
    texts(list)?.iter().map(|text| number(text, &DPI_RANGE, "a number")).collect()
}

pub fn times<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<u32>, D::Error> {
    texts(list)?.iter().map(|text| number(text, &TIME_RANGE, "a whole number")).collect()
}

pub fn sizes<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Extent>, D::Error> {
    let written =
        Vec::<WrittenExtent>::deserialize(list)?.into_iter().flat_map(|item| match item {
            WrittenExtent::Text(text) => items(&text).map(WrittenExtent::Text).collect(),
            sides => vec![sides],
        });
    written.map(|size| size.try_into().map_err(D::Error::custom)).collect()
}

fn items(text: &str) -> impl Iterator<Item = String> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned)
}

fn number<T, E: Error>(text: &str, range: &RangeInclusive<T>, kind: &str) -> Result<T, E>
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display,
{
    // Some programs write every number with a point.
    let number = text.strip_suffix(".0").unwrap_or(text).parse().ok();
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most, found) = (range.start(), range.end(), quote_short(text, 60));
        E::custom(format!("expected {kind} from {least} to {most}, and found {found}"))
    })
}
