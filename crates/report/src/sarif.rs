//! SARIF 2.1.0, as code-scanning services read it.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{
    self, ArtifactLocation, Location, LogicalLocation, MultiformatMessageString, PhysicalLocation,
    Region, ReportingDescriptor, ResultBaselineState, Run, Sarif, Suppression, SupressionKind,
    ToolComponent, Version,
};
use url::Url;
use xamine_base::{Error, Result};

pub use serde_sarif::sarif::ResultLevel as SarifLevel;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct SarifLog {
    /// Each rule's id, and what it looks for.
    pub rules: Vec<(&'static str, &'static str)>,
    pub results: Vec<SarifResult>,
}

pub struct SarifResult {
    pub rule: &'static str,
    pub level: SarifLevel,
    pub message: String,
    pub element: String,
    /// The file, line and column of the element.
    pub position: Option<(String, u32, u32)>,
    pub fingerprint: String,
    /// This is `None` when there is no baseline.
    pub is_new: Option<bool>,
    /// The reason why the result is ignored.
    pub suppression: Option<String>,
}

impl SarifLog {
    pub fn json(&self) -> Result<String> {
        let rules = self.rules.iter().map(|&(id, text)| {
            let description = MultiformatMessageString::builder().text(text).build();
            ReportingDescriptor::builder().id(id).short_description(description).build()
        });
        let tool = ToolComponent::builder()
            .name("Xamine")
            .version(env!("CARGO_PKG_VERSION"))
            .rules(rules.collect::<Vec<_>>())
            .build();
        let results: Vec<_> = self.results.iter().map(SarifResult::to_sarif).collect();
        let log = Sarif::builder()
            .schema(SCHEMA)
            .version(Version::V2_1_0.to_string())
            .runs([Run::builder().tool(tool).results(results).build()])
            .build();
        serde_json::to_string_pretty(&log).map_err(Error::internal)
    }
}

impl SarifResult {
    fn to_sarif(&self) -> sarif::Result {
        let suppressions = self.suppression.iter().map(|reason| {
            let kind = SupressionKind::External.to_string();
            Suppression::builder().kind(kind).justification(reason).build()
        });
        let mut result = sarif::Result::builder()
            .rule_id(self.rule)
            .level(self.level)
            .message(&escaped(&format!("{}: {}", self.element, self.message)))
            .locations([self.location()])
            .partial_fingerprints([("xamine/v1".to_owned(), self.fingerprint.clone())])
            .suppressions(suppressions.collect::<Vec<_>>())
            .build();
        result.baseline_state = self.is_new.map(|is_new| {
            let state =
                if is_new { ResultBaselineState::New } else { ResultBaselineState::Unchanged };
            state.to_string().into()
        });
        result
    }

    fn location(&self) -> Location {
        let element = LogicalLocation::builder().name(&self.element).kind("element").build();
        let mut location = Location::builder().logical_locations([element]).build();
        if let Some((file, line, column)) = &self.position {
            let file = ArtifactLocation::builder().uri(file_address(Path::new(file))).build();
            let region =
                Region::builder().start_line(*line.max(&1)).start_column(*column.max(&1)).build();
            location.physical_location =
                Some(PhysicalLocation::builder().artifact_location(file).region(region).build());
        }
        location
    }
}

/// In a message, brackets would make a link and braces a placeholder.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

/// Returns a `file:` URL for an absolute path, and a relative reference for any other.
pub fn file_address(file: &Path) -> String {
    if let Ok(url) = Url::from_file_path(file) {
        return url.into();
    }
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    utf8_percent_encode(&path, ESCAPED_IN_PATHS).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apps_text_makes_no_link_or_placeholder() {
        assert_eq!(escaped("[a](b) {0}"), "\\[a\\](b) {{0}}");
    }

    #[test]
    fn a_path_becomes_an_address() {
        let relative = Path::new("My Views/é#1%.xaml");
        assert_eq!(file_address(relative), "My%20Views/%C3%A9%231%25.xaml");
        let absolute = file_address(&std::path::absolute(relative).unwrap());
        assert!(absolute.starts_with("file:///") && absolute.ends_with(&file_address(relative)));
    }
}
