//! Generates the result classes of `Xamine.Testing` from the JSON Schemas of the commands' results.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use schemars::{SchemaGenerator, generate::SchemaSettings};
use xamine_base::prelude::*;
use xamine_commands::Definition;

use super::{
    api::{Files, add_type, summary},
    pascal,
};

/// The class of a result that has only its text. The others derive from it.
const BASE: &str = "CommandResult";

pub struct ResultTypes {
    generator: SchemaGenerator,
    roots: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Schema {
    description: String,
    r#type: Option<Types>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    properties: IndexMap<String, Schema>,
    required: Vec<String>,
    items: Option<Box<Schema>>,
    prefix_items: Vec<Schema>,
    any_of: Vec<Schema>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Types {
    One(String),
    OrNull([String; 2]),
}

type Definitions = IndexMap<String, Schema>;

impl Default for ResultTypes {
    fn default() -> Self {
        let generator = SchemaSettings::default().for_serialize().into_generator();
        Self { generator, roots: BTreeSet::new() }
    }
}

impl ResultTypes {
    pub fn name_of(&mut self, command: &Definition) -> String {
        let schema = (command.result_schema)(&mut self.generator);
        let name = schema.and_then(|schema| referenced(&reread(&schema)).map(str::to_owned));
        self.roots.extend(name.clone());
        name.unwrap_or(BASE.to_owned())
    }

    pub fn add_to(self, files: &mut Files) {
        let definitions: Definitions = reread(self.generator.definitions());
        for (name, schema) in definitions.iter().filter(|(_, own)| !own.properties.is_empty()) {
            let property = |(key, field): (&String, &Schema)| {
                let (kind, is_nullable) = type_of(field, &definitions);
                let is_list = kind.starts_with("IReadOnlyList");
                let (mark, initial) = match kind.as_str() {
                    _ if is_nullable || !(is_list || schema.required.contains(key)) => ("?", ""),
                    "bool" | "long" | "double" => ("", ""),
                    "string" => ("", " = \"\";"),
                    _ => ("", if is_list { " = [];" } else { " = new();" }),
                };
                let (summary, name) = (summary(&field.description), pascal(key));
                format!("{summary}public {kind}{mark} {name} {{ get; init; }}{initial}")
            };
            let base = if self.roots.contains(name) { format!(" : {BASE}") } else { String::new() };
            let head = format!("{}public sealed class {name}{base}", summary(&schema.description));
            add_type(
                files,
                ".Results",
                name,
                &head,
                &schema.properties.iter().map(property).collect_vec(),
            );
        }
    }
}

fn reread<T: serde::de::DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn referenced(schema: &Schema) -> Option<&str> {
    schema.reference.as_deref()?.strip_prefix("#/$defs/")
}

/// Returns the C# type, and whether it may be null. An enum stays text, since a later version may add to it.
fn type_of(schema: &Schema, definitions: &Definitions) -> (String, bool) {
    if let Some(name) = referenced(schema) {
        let target = &definitions[name];
        let is_class = !target.properties.is_empty();
        return if is_class { (name.to_owned(), false) } else { type_of(target, definitions) };
    }
    if let [value, _null] = &schema.any_of[..] {
        return (type_of(value, definitions).0, true);
    }
    let (name, is_nullable) = match &schema.r#type {
        Some(Types::One(name)) => (name.as_str(), false),
        Some(Types::OrNull([name, _])) => (name.as_str(), true),
        None => ("string", false),
    };
    let kind = match (name, schema.items.as_deref().or(schema.prefix_items.first())) {
        ("array", Some(item)) => format!("IReadOnlyList<{}>", type_of(item, definitions).0),
        ("boolean", _) => "bool".to_owned(),
        ("integer", _) => "long".to_owned(),
        ("number", _) => "double".to_owned(),
        ("string", _) => "string".to_owned(),
        _ => panic!("the generator does not know the type {name}"),
    };
    (kind, is_nullable)
}
