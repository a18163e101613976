//! JSON Schemas of the files that users write, made from the types that read them.

use schemars::{JsonSchema, generate::SchemaSettings, json_schema};
use xamine_flow::request::{ProfileFile, Request};

/// Each schema's file name and text.
pub fn all() -> [(&'static str, String); 5] {
    [
        ("preview-profiles.schema.json", of::<crate::preview::profile::ProfileFile>()),
        ("baseline-suite.schema.json", of::<crate::visual::baseline::suite::Suite>()),
        ("workflow.schema.json", of::<Request>()),
        ("test-profiles.schema.json", of::<ProfileFile>()),
        ("audit.schema.json", of::<crate::look::audit::request::Request>()),
    ]
}

fn of<T: JsonSchema>() -> String {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    if let Some(properties) =
        schema.get_mut("properties").and_then(|properties| properties.as_object_mut())
    {
        properties.insert("$schema".to_owned(), json_schema!({ "type": "string" }).into());
    }
    format!("{:#}\n", schema.as_value())
}

#[test]
fn the_committed_schemas_are_up_to_date() {
    for (name, text) in all() {
        let path =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas").join(name);
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "{name} has drifted: run `cargo xtask codegen`"
        );
    }
}
