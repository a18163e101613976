//! SARIF 2.1.0, with the fields that GitHub requires and within its limits.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{
    self, ArtifactLocation, Location, LogicalLocation, MultiformatMessageString, PhysicalLocation,
    Region, ReportingDescriptor, ResultBaselineState, Run, Sarif, ToolComponent, Version,
};
use url::Url;
use xamine_base::{Error, Result};

pub use serde_sarif::sarif::ResultLevel as SarifLevel;

/// GitHub rejects a file that has more.
pub const MAX_SARIF_RESULTS: usize = 25_000;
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
    /// The path from the repository's root, or else an absolute one. GitHub rejects a result without a file.
    pub file: PathBuf,
    /// The line and the column are 0 when they are unknown.
    pub line: u32,
    pub column: u32,
    pub fingerprint: String,
    /// This is `None` when there is no baseline.
    pub is_new: Option<bool>,
}

impl SarifLog {
    /// Past the limit, the mildest results are left out.
    pub fn json(mut self) -> Result<String> {
        if self.results.len() > MAX_SARIF_RESULTS {
            self.results.sort_by_key(|result| match result.level {
                SarifLevel::Error => 0,
                SarifLevel::Warning => 1,
                _ => 2,
            });
            self.results.truncate(MAX_SARIF_RESULTS);
        }
        let rules = self.rules.iter().map(|&(id, text)| {
            let description = MultiformatMessageString::builder().text(text).build();
            ReportingDescriptor::builder()
                .id(id)
                .short_description(description.clone())
                .full_description(description.clone())
                .help(description)
                .build()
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
        // GitHub tells alerts apart by the second key alone, and several results may share a line.
        let fingerprints = ["xamine/v1", "primaryLocationLineHash"]
            .map(|key| (key.to_owned(), self.fingerprint.clone()));
        let mut result = sarif::Result::builder()
            .rule_id(self.rule)
            .level(self.level)
            .message(&escaped(&format!("{}: {}", self.element, self.message)))
            .locations([self.location()])
            .partial_fingerprints(fingerprints)
            .suppressions([])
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
        let file = ArtifactLocation::builder().uri(file_address(&self.file)).build();
        let (line, column) = (self.line.max(1), self.column.max(1));
        let region = Region::builder()
            .start_line(line)
            .start_column(column)
            .end_line(line)
            .end_column(i64::from(column) + 1)
            .build();
        let place = PhysicalLocation::builder().artifact_location(file).region(region).build();
        Location::builder().physical_location(place).logical_locations([element]).build()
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

    fn result(level: SarifLevel, file: &str) -> SarifResult {
        SarifResult {
            rule: "a.b",
            level,
            message: "It is wrong.".to_owned(),
            element: "Button".to_owned(),
            file: file.into(),
            line: 0,
            column: 0,
            fingerprint: "f1".to_owned(),
            is_new: None,
        }
    }

    fn run_of(results: Vec<SarifResult>) -> Run {
        let json = SarifLog { rules: vec![("a.b", "What it checks.")], results }.json().unwrap();
        serde_json::from_str::<Sarif>(&json).unwrap().runs.remove(0)
    }

    #[test]
    fn the_fields_that_github_requires_are_there() {
        let run = run_of(vec![result(SarifLevel::Note, "src/App.csproj")]);
        let rule = &run.tool.driver.rules.unwrap()[0];
        for text in [&rule.short_description, &rule.full_description, &rule.help] {
            assert_eq!(text.as_ref().unwrap().text, "What it checks.");
        }
        let only = run.results.unwrap().remove(0);
        assert_eq!(only.partial_fingerprints.unwrap()["primaryLocationLineHash"], "f1");
        let place = only.locations.unwrap().remove(0).physical_location.unwrap();
        assert_eq!(place.artifact_location.unwrap().uri.unwrap(), "src/App.csproj");
        let Region { start_line, start_column, end_line, end_column, .. } = place.region.unwrap();
        assert_eq!([start_line, start_column, end_line, end_column], [1, 1, 1, 2].map(Some));
    }

    #[test]
    fn past_the_limit_the_mildest_results_go() {
        let mut results: Vec<_> =
            (0..MAX_SARIF_RESULTS).map(|_| result(SarifLevel::Note, "a")).collect();
        results.push(result(SarifLevel::Error, "b"));
        let saved = run_of(results).results.unwrap();
        assert_eq!((saved.len(), saved[0].level), (MAX_SARIF_RESULTS, Some(SarifLevel::Error)));
    }

    #[test]
    fn a_path_becomes_an_address() {
        let relative = Path::new("My Views/é#1%.xaml");
        assert_eq!(file_address(relative), "My%20Views/%C3%A9%231%25.xaml");
        let absolute = file_address(&std::path::absolute(relative).unwrap());
        assert!(absolute.starts_with("file:///") && absolute.ends_with(&file_address(relative)));
    }
}
