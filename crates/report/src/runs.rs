//! The reports of workflow runs. All are made from one view, so that they agree.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::pages::address_of;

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
    /// Its place in the trace's pictures.
    #[serde(skip)]
    pub picture: Option<usize>,
    /// Left, top, width and height of the target, as percentages of the picture.
    #[serde(skip)]
    pub mark: Option<[f64; 4]>,
}

#[derive(Template)]
#[template(path = "junit.xml")]
pub struct Junit<'r> {
    pub runs: &'r [RunView],
}

#[derive(Template)]
#[template(path = "report.md", escape = "none")]
pub struct Markdown<'r> {
    pub runs: &'r [RunView],
}

#[derive(Template)]
#[template(path = "timeline.md", escape = "none")]
pub struct Timeline<'r> {
    pub run: &'r RunView,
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

impl Junit<'_> {
    fn total(&self, status: Option<Status>) -> usize {
        self.runs.iter().map(|run| status.map_or(run.steps.len(), |status| run.count(status))).sum()
    }
}

impl TracePage<'_> {
    fn addresses(&self) -> impl Iterator<Item = String> {
        self.pictures.iter().map(|png| address_of(png))
    }
}

fn seconds(ms: &u64) -> String {
    format!("{:.3}", *ms as f64 / 1000.0)
}

/// XML has no way at all to write most control characters.
fn for_xml(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

/// Text for the middle of a line, in which nothing is markup or a link.
fn for_markdown(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| match c {
        _ if c.is_control() => [None, Some(' ')],
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '!' | '&' | '~' | '$'
        | '@' => [Some('\\'), Some(c)],
        _ => [None, Some(c)],
    });
    escaped.flatten().collect::<String>().replace("://", "\\://")
}

/// A block of code, fenced by more backticks than it has in a row.
fn fenced(lines: &[String]) -> String {
    let text = for_xml(&lines.join("\n"));
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_text_stays_text(text in "(<b>|]]>|&|\"|```|\\||\n|\0|\u{1b}|\u{ffff}|# |a){1,8}") {
            let step = StepView { path: text.clone(), description: text.clone(), status: Status::Failed, error: vec![text.clone()], ..Default::default() };
            let runs = [RunView { name: text.clone(), status: Status::Failed, steps: vec![step], ..Default::default() }];

            let xml = Junit { runs: &runs }.render().unwrap();
            let document = roxmltree::Document::parse(&xml).unwrap();
            let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
            prop_assert_eq!(failure.text().unwrap(), for_xml(&text));

            let markdown = Markdown { runs: &runs }.render().unwrap();
            let outside = markdown.replace(&fenced(std::slice::from_ref(&text)), "").replace("\\\\", "").replace("\\|", "").replace("\\<", "");
            prop_assert!(!outside.contains('<') && outside.lines().all(|line| matches!(line.matches('|').count(), 0 | 5)), "{}", markdown);
            prop_assert!(!TracePage { title: text, run: &runs[0], pictures: &[] }.render().unwrap().contains("<b>"), "the trace has markup");
        }
    }
}
