//! A tool call's JSON arguments, as the values of a command line. The command's own parser checks them.

use indexmap::IndexMap;
use rmcp::model::JsonObject;
use serde_json::Value;
use xamine_base::{
    Result, error,
    text::{did_you_mean, nearest, quote_short},
};
use xamine_commands::parameters::{Kind, Parameter};

use super::schema::argument_name;

pub fn by_name(
    arguments: JsonObject,
    parameters: &[Parameter],
) -> Result<IndexMap<String, Vec<String>>> {
    let mut named = IndexMap::new();
    for (name, value) in arguments {
        let parameter = parameter_named(&name, parameters)?;
        let text = |value| text_of(value, &parameter.kind);
        let values = match (value, &parameter.kind) {
            (Value::Null, _) | (Value::Bool(false), Kind::Flag) => continue,
            (Value::Bool(true), Kind::Flag) => Some(Vec::new()),
            (_, Kind::Flag) => None,
            (Value::Array(items), _) if parameter.is_repeated && items.is_empty() => continue,
            (Value::Array(items), _) if parameter.is_repeated => {
                items.into_iter().map(text).collect()
            }
            (value, _) => text(value).map(|text| vec![text]),
        };
        let wrong_type = || error!(InvalidArgument, "{name} must be {}", expected(parameter));
        named.insert(parameter.name.clone(), values.ok_or_else(wrong_type)?);
    }
    match parameters.iter().find(|it| it.is_required && !named.contains_key(&it.name)) {
        Some(missing) => Err(error!(InvalidArgument, "{} is required", argument_name(missing))
            .hint(format!("give {}", expected(missing)))),
        None => Ok(named),
    }
}

pub fn parameter_named<'p>(name: &str, parameters: &'p [Parameter]) -> Result<&'p Parameter> {
    let found =
        parameters.iter().find(|it| argument_name(it) == name || it.name == name.replace('-', "_"));
    found.ok_or_else(|| {
        let known: Vec<_> = parameters.iter().map(argument_name).collect();
        let near = nearest(name, known.iter().map(String::as_str));
        let hint = did_you_mean(near, &format!("it takes {}", known.join(", ")));
        error!(InvalidArgument, "this tool has no argument {}", quote_short(name, 60)).hint(hint)
    })
}

/// A parsed command line's arguments, as a tool call has them.
pub fn of_matches(matches: &clap::ArgMatches, parameters: &[Parameter]) -> JsonObject {
    let of_parameter = |parameter: &Parameter| {
        let mut values = matches.get_raw(&parameter.name)?.map(|raw| {
            let text = raw.to_string_lossy();
            match parameter.kind {
                Kind::Text | Kind::Choice(_) => text.into(),
                _ => serde_json::from_str(&text).unwrap_or(Value::from(text)),
            }
        });
        let value = if parameter.is_repeated { values.collect() } else { values.next()? };
        Some((argument_name(parameter), value))
    };
    parameters.iter().filter_map(of_parameter).collect()
}

fn text_of(value: Value, kind: &Kind) -> Option<String> {
    match value {
        Value::Object(_) if *kind == Kind::Json => Some(value.to_string()),
        Value::String(text) => Some(text),
        // Through f64, so that 2.0 is a whole number too.
        Value::Number(number) if number.is_f64() => Some(number.as_f64()?.to_string()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn expected(parameter: &Parameter) -> &'static str {
    match parameter.kind {
        Kind::Json if parameter.is_repeated => "a list of objects",
        Kind::Json => "an object",
        _ if parameter.is_repeated => "a list of strings",
        Kind::Flag | Kind::Boolean => "true or false",
        Kind::Integer(_) | Kind::Number(_) => "a number",
        Kind::Text | Kind::Choice(_) => "a string",
    }
}
