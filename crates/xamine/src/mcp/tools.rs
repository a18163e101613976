//! Each tool's description and schema, made from its command's definition.

use indexmap::IndexMap;
use rmcp::model::{Tool, ToolAnnotations};
use serde::Serialize;
use xamine_commands::{
    COMMANDS, Definition, Effect, Group, Options, help,
    parameters::{Kind, Parameter, Place},
};
use xamine_protocol::{Error, Result};

/// The tool that runs any command line.
pub const COMMAND: &str = "command";

const DEFAULT_TOOLS: &[&str] = &[
    "launch",
    "attach",
    "restart",
    "close",
    "snapshot",
    "find",
    "inspect",
    "why",
    "problems",
    "logs",
    "screenshot",
    "preview",
    "set",
    "run",
    "act",
];

/// The default set takes these but does not list them, because every listed word is paid for in every chat.
const UNLISTED: &[&str] = &[
    "window",
    "budget",
    "cwd",
    "configuration",
    "framework",
    "headless",
    "scaling",
    "keep_app",
    "previous",
    "category",
    "latest",
    "limit",
    "level",
    "provider",
    "local",
    "remove",
    "tolerance",
    "accessibility",
    "path",
    "screen",
    "merge",
    "shard",
    "jobs",
    "profile",
    "var",
    "secret",
];

const LISTED_OF_PREVIEW: &[&str] =
    &["out", "size", "theme", "culture", "data_type", "state", "data", "at"];

const ACT_SUMMARY: &str = "Drive the app: run lines in turn, stop at the first failure, report what changed. Each waits for its target. \
    click T [--button right] [--count 2] [--at X,Y]; fill T TEXT; type T TEXT; press Ctrl+S; select T ITEM (or 'File > Open', --index N); \
    toggle, expand, collapse, hover, focus, invoke T; scroll T [--by 0,300]; drag T --to T; resize 800x600; wait T [--until hidden]. \
    T is a ref (e14) or selector (#name, text=Save). Add --wait-for SELECTOR for a slow result.";

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ToolSet {
    Default,
    All,
}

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

pub fn list(set: ToolSet) -> Result<Vec<Tool>> {
    let chosen = COMMANDS
        .iter()
        .filter(|definition| set == ToolSet::All || DEFAULT_TOOLS.contains(&definition.name));
    let mut tools =
        chosen.map(|definition| describe(definition, set)).collect::<Result<Vec<_>>>()?;
    let summary = "Run any xamine command line, such as a hint gives. `help` lists the commands; `help NAME` and `help selectors` explain.";
    tools.push(tool(COMMAND, summary.to_owned(), vec![line_parameter()], Effect::Changes)?);
    Ok(tools)
}

pub fn line_parameter() -> Parameter {
    Parameter {
        name: "line".to_owned(),
        place: Place::Positional,
        kind: Kind::Text,
        value_name: String::new(),
        help: String::new(),
        default: None,
        is_required: true,
        is_repeated: false,
    }
}

/// All that a tool accepts.
pub fn parameters(definition: &Definition) -> Vec<Parameter> {
    let shared = Parameter::all_of(&Options::syntax()).into_iter().filter(|option| {
        match option.name.as_str() {
            "session" => definition.needs_session,
            "window" => matches!(definition.group, Group::Look | Group::Act | Group::Experiment),
            name => name != "json",
        }
    });
    Parameter::all_of(&definition.own_syntax()).into_iter().chain(shared).collect()
}

fn describe(definition: &Definition, set: ToolSet) -> Result<Tool> {
    let mut parameters = parameters(definition);
    parameters.retain(|parameter| parameter.name != "reveal");
    if set == ToolSet::Default {
        let is_rare = |name: &str| {
            if definition.name == "preview" {
                !LISTED_OF_PREVIEW.contains(&name)
            } else {
                UNLISTED.contains(&name)
            }
        };
        let waits = matches!(definition.name, "launch" | "act");
        parameters.retain(|parameter| {
            (parameter.place == Place::Positional || !is_rare(&parameter.name))
                && (waits || parameter.name != "timeout")
        });
        parameters
            .iter_mut()
            .filter(|parameter| parameter.name == "session")
            .for_each(|session| session.help.clear());
    }
    let summary = if definition.name == "act" {
        ACT_SUMMARY.to_owned()
    } else {
        help::about(&definition.own_syntax())
    };
    tool(definition.name, summary, parameters, definition.effect)
}

fn tool(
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
        Kind::Flag => of_type("boolean"),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_list_leaves_room_for_the_later_tools() {
        let tools = list(ToolSet::Default).unwrap();
        let bytes = serde_json::to_vec(&tools).unwrap().len();
        assert!(bytes / tools.len() * 16 <= 12_000, "{bytes} bytes for {} tools", tools.len());
    }

    #[test]
    fn every_command_has_a_tool_with_a_flat_schema() {
        let tools = list(ToolSet::All).unwrap();
        assert_eq!(tools.len(), COMMANDS.len() + 1);
        let text = serde_json::to_string(&tools).unwrap();
        assert!(
            !["$ref", "oneOf", "anyOf", "allOf", "\"reveal\""]
                .iter()
                .any(|word| text.contains(word))
        );
        assert!(text.contains(r#""minimum":0.1"#) && text.contains(r#""waitFor""#));
    }
}
