//! The view of a workflow run from which all its reports are made, and its HTML trace.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::pages::{Page, address_of};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Passed,
    Failed,
    Skipped,
    /// The condition of a retry did not hold, and there was another attempt.
    Retried,
    Validated,
    ValidationFailed,
}

xamine_base::display_as_json!(Status);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    pub name: String,
    pub status: Status,
    pub duration_ms: u64,
    pub facts: Vec<String>,
    /// What went wrong without failing the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    pub steps: Vec<StepView>,
    pub trace_path: Option<String>,
}

/// A step, or a stage of the run that failed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    pub path: String,
    pub description: String,
    pub source: String,
    pub status: Status,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub output: Vec<String>,
    pub error: Vec<String>,
    /// The index of the step's picture among those of the trace.
    #[serde(skip)]
    pub picture: Option<usize>,
    /// Left, top, width and height of the target, as percentages of the picture.
    #[serde(skip)]
    pub mark: Option<[f64; 4]>,
}

#[derive(Template)]
#[template(path = "trace.html")]
pub struct TracePage<'r> {
    pub title: String,
    pub run: &'r RunView,
    pub pictures: &'r [Vec<u8>],
}

impl RunView {
    pub fn count(&self, status: Status) -> usize {
        self.steps.iter().filter(|step| step.status == status).count()
    }
}

impl StepView {
    fn mark_text(&self) -> String {
        self.mark.map(|mark| mark.map(|part| format!("{part:.2}")).join(" ")).unwrap_or_default()
    }
}

impl Page for TracePage<'_> {}

pub(crate) fn seconds(ms: &u64) -> String {
    format!("{:.3}", *ms as f64 / 1000.0)
}

/// Replaces control characters with U+FFFD, because XML cannot hold most of them in any form.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trace_keeps_text_as_text() {
        let text = || "<b>".to_owned();
        let step = StepView {
            path: text(),
            description: text(),
            source: text(),
            output: vec![text()],
            error: vec![text()],
            ..Default::default()
        };
        let run =
            RunView { name: text(), facts: vec![text()], steps: vec![step], ..Default::default() };
        let page = TracePage { title: text(), run: &run, pictures: &[] }.html().unwrap();
        assert!(page.contains("&#60;b&#62;") && !page.contains("<b>"));
    }
}
