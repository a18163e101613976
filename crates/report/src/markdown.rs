//! Markdown reports of workflow runs.

use askama::Template;
use xamine_base::{Error, Result};

use crate::runs::{RunView, Status, printable, seconds};

pub fn markdown(runs: &[RunView]) -> Result<String> {
    #[derive(Template)]
    #[template(path = "report.md", escape = "none")]
    struct Summary<'r> {
        runs: &'r [RunView],
    }
    Summary { runs }.render().map_err(Error::internal)
}

pub fn timeline(run: &RunView) -> Result<String> {
    #[derive(Template)]
    #[template(path = "timeline.md", escape = "none")]
    struct Timeline<'r> {
        run: &'r RunView,
    }
    Timeline { run }.render().map_err(Error::internal)
}

/// Escapes text for the middle of a line, so that none of it is markup or a link.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if "\\`*_[]<>#|!&~$@".contains(c) {
            out.push('\\');
        }
        out.push(if c.is_control() { ' ' } else { c });
    }
    out.replace("://", "\\://")
}

/// Makes a code block whose fence is longer than any run of backticks in it.
fn fenced(lines: &[String]) -> String {
    let text = printable(&lines.join("\n"));
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::runs::StepView;

    proptest! {
        #[test]
        fn any_text_stays_text(text in "(<b>|&|```|\\||\n|\0|\u{1b}|# |a){1,8}") {
            let step = StepView {
                path: text.clone(),
                description: text.clone(),
                status: Status::Failed,
                error: vec![text.clone()],
                ..Default::default()
            };
            let run = RunView { name: text.clone(), steps: vec![step], ..Default::default() };
            let mut markup = markdown(&[run]).unwrap();
            for harmless in [&fenced(&[text]), "\\\\", "\\|", "\\<"] {
                markup = markup.replace(harmless, "");
            }
            prop_assert!(!markup.contains('<'), "{}", markup);
            for line in markup.lines() {
                prop_assert!(matches!(line.matches('|').count(), 0 | 5), "{}", markup);
            }
        }
    }
}
