//! Reads the wire's JSON Schema into the three shapes that it uses.

use anyhow::{Context, Result, bail};
use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use serde::Deserialize;

pub struct Definition {
    pub name: String,
    pub summary: Option<String>,
    pub shape: Shape,
}

pub enum Shape {
    Record(Vec<Field>),
    /// The variants' wire names, in declaration order.
    Enumeration(Vec<String>),
    /// Each variant's wire name and record.
    Union(Vec<(String, String)>),
}

pub struct Field {
    pub key: String,
    pub name: String,
    pub summary: Option<String>,
    pub kind: Kind,
    pub optional: bool,
}

pub enum Kind {
    Bool,
    UInt32,
    UInt64,
    Double,
    String,
    List(Box<Kind>),
    Named(String),
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Schema {
    title: Option<String>,
    description: Option<String>,
    r#type: Option<Types>,
    format: Option<String>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    properties: IndexMap<String, Schema>,
    items: Option<Box<Schema>>,
    r#enum: Vec<String>,
    r#const: Option<String>,
    one_of: Vec<Schema>,
    any_of: Vec<Schema>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Types {
    One(String),
    OrNull([String; 2]),
}

pub fn wire_definitions() -> Result<Vec<Definition>> {
    let mut generator = schemars::SchemaGenerator::default();
    xamine_protocol::describe_wire(&mut generator);
    let schemas: IndexMap<String, Schema> =
        serde_json::from_str(&serde_json::to_string(generator.definitions())?)?;
    schemas
        .into_iter()
        .map(|(name, schema)| {
            let shape = shape(&schema).with_context(|| format!("in {name}"))?;
            Ok(Definition { name, summary: schema.description, shape })
        })
        .collect()
}

fn shape(schema: &Schema) -> Result<Shape> {
    if !schema.r#enum.is_empty() {
        return Ok(Shape::Enumeration(schema.r#enum.clone()));
    }
    if schema.one_of.is_empty() {
        return Ok(Shape::Record(schema.properties.iter().map(field).collect::<Result<_>>()?));
    }
    if let Some(names) = schema.one_of.iter().map(|variant| variant.r#const.clone()).collect() {
        return Ok(Shape::Enumeration(names));
    }
    let variants = schema.one_of.iter().map(|variant| match variant.properties.first() {
        Some((key, payload)) => match kind(payload)? {
            (Kind::Named(record), false) => Ok((key.clone(), record)),
            _ => bail!("the variant {key} must hold one struct"),
        },
        None => bail!("document every variant or none, or the schema loses their order"),
    });
    Ok(Shape::Union(variants.collect::<Result<_>>()?))
}

fn field((key, schema): (&String, &Schema)) -> Result<Field> {
    let (kind, optional) = kind(schema).with_context(|| format!("in the field {key}"))?;
    // A field with a short key gives its full name as the title.
    let name = schema.title.as_ref().unwrap_or(key).to_upper_camel_case();
    Ok(Field { key: key.clone(), name, summary: schema.description.clone(), kind, optional })
}

/// The kind, and whether it may be null.
fn kind(schema: &Schema) -> Result<(Kind, bool)> {
    if let Some(reference) = &schema.reference {
        return Ok((Kind::Named(reference.trim_start_matches("#/$defs/").into()), false));
    }
    if let [value, _null] = &schema.any_of[..] {
        return Ok((kind(value)?.0, true));
    }
    let (name, optional) = match schema.r#type.as_ref().context("no type")? {
        Types::One(name) => (name, false),
        Types::OrNull([name, _]) => (name, true),
    };
    let kind = match (name.as_str(), schema.format.as_deref(), &schema.items) {
        ("boolean", ..) => Kind::Bool,
        ("integer", Some("uint32"), _) => Kind::UInt32,
        ("integer", Some("uint64"), _) => Kind::UInt64,
        ("number", ..) => Kind::Double,
        ("string", ..) => Kind::String,
        ("array", _, Some(items)) => Kind::List(Box::new(kind(items)?.0)),
        (name, format, _) => bail!("the generator does not know {name} {format:?}"),
    };
    Ok((kind, optional))
}
