//! A tool's schema, made from its parameters.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use rmcp::model::{ContentBlock, Tool, ToolAnnotations};
use serde::Serialize;
use xamine_base::{Error, Result};
use xamine_commands::{
    Effect,
    parameters::{Kind, Parameter},
};

#[derive(Serialize)]
struct Schema {
    r#type: &'static str,
    properties: IndexMap<String, Property>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<String>,
}

#[derive(Default, Serialize)]
struct Property {
    r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Property>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    r#enum: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimum: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maximum: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
}

pub fn tool(
    name: &'static str,
    summary: String,
    parameters: Vec<Parameter>,
    effect: Effect,
) -> Result<Tool> {
    let schema = Schema {
        r#type: "object",
        required: parameters
            .iter()
            .filter(|parameter| parameter.is_required)
            .map(argument_name)
            .collect(),
        properties: parameters
            .iter()
            .map(|parameter| (argument_name(parameter), property(parameter)))
            .collect(),
    };
    let schema: rmcp::model::JsonObject =
        serde_json::to_value(schema).and_then(serde_json::from_value).map_err(Error::internal)?;
    let reads = effect == Effect::Reads;
    let hints = ToolAnnotations::new()
        .read_only(reads)
        .destructive(effect == Effect::Changes)
        .idempotent(reads)
        .open_world(false);
    Ok(Tool::new(name, summary, schema).with_annotations(hints))
}

/// `wait_for` is `waitFor`, as every JSON field is camelCase.
pub fn argument_name(parameter: &Parameter) -> String {
    heck::AsLowerCamelCase(&parameter.name).to_string()
}

fn property(parameter: &Parameter) -> Property {
    let limit = |number: f64| {
        if number.fract() == 0.0 {
            Some((number as i64).into())
        } else {
            serde_json::Number::from_f64(number)
        }
    };
    let of_type = |r#type| Property { r#type, ..Default::default() };
    let mut property = match &parameter.kind {
        Kind::Flag | Kind::Boolean => of_type("boolean"),
        Kind::Json => of_type("object"),
        Kind::Text => of_type("string"),
        Kind::Choice(choices) => Property { r#enum: choices.clone(), ..of_type("string") },
        Kind::Integer(range) | Kind::Number(range) => Property {
            minimum: limit(range.as_ref().map_or(0.0, |range| *range.start())),
            maximum: range.as_ref().and_then(|range| limit(*range.end())),
            ..of_type(if matches!(parameter.kind, Kind::Integer(_)) { "integer" } else { "number" })
        },
    };
    if parameter.is_repeated {
        property = Property { items: Some(Box::new(property)), ..of_type("array") };
    }
    property.description = parameter.help.clone();
    property
        .description
        .extend(parameter.default.as_ref().map(|value| format!(" (default {value})")));
    property
}

pub fn png_block(png: &[u8]) -> ContentBlock {
    ContentBlock::image(BASE64_STANDARD.encode(png), "image/png")
}
