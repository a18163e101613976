//! A tool's schema, made from its parameters.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use rmcp::model::{ContentBlock, Tool, ToolAnnotations};
use serde_json::Number;
use xamine_commands::{
    Effect,
    parameters::{Kind, Parameter},
};

use crate::prelude::*;

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize)]
struct Property {
    r#type: &'static str,
    items: Option<Box<Property>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    r#enum: Vec<String>,
    minimum: Option<Number>,
    maximum: Option<Number>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
}

pub fn tool(
    name: &'static str,
    summary: &str,
    parameters: Vec<Parameter>,
    effect: Effect,
) -> Result<Tool> {
    let properties = parameters.iter().map(|it| (argument_name(it), property(it)));
    let required = parameters.iter().filter(|it| it.is_required).map(argument_name);
    let schema = answer!(Schema {
        r#type: "object",
        properties: IndexMap::<_, _>::from_iter(properties),
        #[omit(Empty)]
        required: required.collect_vec()
    });
    let schema = rmcp::model::object(serde_json::to_value(schema).map_err(Error::internal)?);
    let reads = effect == Effect::Reads;
    let hints = ToolAnnotations::new()
        .read_only(reads)
        .destructive(effect == Effect::Changes)
        .idempotent(reads)
        .open_world(false);
    Ok(Tool::new(name, summary.to_owned(), schema).with_annotations(hints))
}

/// `wait_for` is `waitFor`, as every JSON field is camelCase.
pub fn argument_name(parameter: &Parameter) -> String {
    heck::AsLowerCamelCase(&parameter.name).to_string()
}

fn property(parameter: &Parameter) -> Property {
    let limit = |number: f64| {
        if number.fract() == 0.0 { Some((number as i64).into()) } else { Number::from_f64(number) }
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
    if let Some(value) = &parameter.default {
        property.description += &format!(" (default {value})");
    }
    property
}

pub fn png_block(png: &[u8]) -> ContentBlock {
    ContentBlock::image(BASE64_STANDARD.encode(png), "image/png")
}
