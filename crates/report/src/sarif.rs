//! SARIF 2.1.0, as code-scanning services read it.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use xamine_base::{Error, Result};

const NOT_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct SarifLog {
    /// Each rule's id, and what it looks for.
    pub rules: Vec<(&'static str, &'static str)>,
    pub results: Vec<SarifResult>,
}

pub struct SarifResult {
    pub rule: &'static str,
    /// `error`, `warning` or `note`.
    pub level: &'static str,
    pub message: String,
    pub element: String,
    /// File, line and column.
    pub position: Option<(String, u32, u32)>,
    pub fingerprint: String,
    /// `None` without a baseline.
    pub is_new: Option<bool>,
    /// Why it is ignored.
    pub suppression: Option<String>,
}

impl SarifLog {
    pub fn json(&self) -> Result<String> {
        let rules: Vec<_> = self
            .rules
            .iter()
            .map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }))
            .collect();
        let results = self.results.iter().map(|result| {
            let mut location =
                json!({ "logicalLocations": [{ "name": result.element, "kind": "element" }] });
            if let Some((file, line, column)) = &result.position {
                let region = json!({ "startLine": line.max(&1), "startColumn": column.max(&1) });
                location["physicalLocation"] =
                    json!({ "artifactLocation": { "uri": file_address(file) }, "region": region });
            }
            let suppressions = Vec::from_iter(
                result
                    .suppression
                    .as_ref()
                    .map(|reason| json!({ "kind": "external", "justification": reason })),
            );
            let mut record = json!({
                "ruleId": result.rule,
                "level": result.level,
                "message": { "text": plain(&format!("{}: {}", result.element, result.message)) },
                "locations": [location],
                "partialFingerprints": { "xamine/v1": result.fingerprint },
                "suppressions": suppressions,
            });
            if let Some(is_new) = result.is_new {
                record["baselineState"] = json!(if is_new { "new" } else { "unchanged" });
            }
            record
        });
        let driver =
            json!({ "name": "Xamine", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
        let run = json!({ "tool": { "driver": driver }, "results": results.collect::<Vec<_>>() });
        let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
        serde_json::to_string_pretty(&log).map_err(Error::internal)
    }
}

/// In a message, brackets make a link and braces a placeholder.
fn plain(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

/// A relative path stays relative.
pub fn file_address(file: &str) -> String {
    let path = utf8_percent_encode(&file.replace(std::path::MAIN_SEPARATOR, "/"), NOT_IN_PATHS)
        .to_string();
    if Path::new(file).is_absolute() {
        format!("file:///{}", path.trim_start_matches('/').replacen("%3A/", ":/", 1))
    } else {
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apps_text_makes_no_link_and_a_path_is_an_address() {
        assert_eq!(plain("[a](b) {0}"), "\\[a\\](b) {{0}}");
        assert_eq!(file_address("My Views/é#1.xaml"), "My%20Views/%C3%A9%231.xaml");
    }
}
