//! JSON Schemas of the files that users write, made from the types that read them.

use schemars::{JsonSchema, generate::SchemaSettings, json_schema};

#[derive(Debug)]
pub struct Schema {
    pub file_name: &'static str,
    pub text: fn() -> String,
}

impl Schema {
    pub const fn of<T: JsonSchema>(file_name: &'static str) -> Self {
        Self { file_name, text: text::<T> }
    }
}

fn text<T: JsonSchema>() -> String {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    if let Some(properties) =
        schema.get_mut("properties").and_then(|properties| properties.as_object_mut())
    {
        properties.insert("$schema".to_owned(), json_schema!({ "type": "string" }).into());
    }
    format!("{:#}\n", schema.as_value())
}
