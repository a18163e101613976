//! The JSON rules that most wire types share, which the probe's generated reader relies on.

use proc_macro::TokenStream;

const DERIVES: &str = "#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]";

/// Marks a struct whose keys are in camelCase, and may be left out.
#[proc_macro_attribute]
pub fn wire_struct(_: TokenStream, item: TokenStream) -> TokenStream {
    with_attributes(r#"#[serde(rename_all = "camelCase", default)]"#, item)
}

/// Marks an enum without fields, whose names are in camelCase.
#[proc_macro_attribute]
pub fn wire_enum(_: TokenStream, item: TokenStream) -> TokenStream {
    with_attributes(r#"#[derive(Copy, Eq)] #[serde(rename_all = "camelCase")]"#, item)
}

fn with_attributes(own: &str, item: TokenStream) -> TokenStream {
    let attributes: TokenStream = format!("{DERIVES} {own}").parse().expect("they are valid Rust");
    attributes.into_iter().chain(item).collect()
}
