//! JUnit XML, with a suite for each run and a case for each step.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use xamine_base::{Error, Result};

use crate::runs::{RunView, Status, StepView, printable};

pub fn junit(runs: &[RunView]) -> Result<String> {
    let mut report = Report::new("xamine");
    for run in runs {
        let mut suite = TestSuite::new(printable(&run.name));
        suite.set_time(Duration::from_millis(run.duration_ms));
        if let Some(warning) = &run.warning {
            suite.set_system_err(printable(warning));
        }
        suite.add_test_cases(run.steps.iter().map(|step| test_case(run, step)));
        report.add_test_suite(suite);
    }
    report.to_string().map_err(Error::internal)
}

fn test_case(run: &RunView, step: &StepView) -> TestCase {
    let output = [std::slice::from_ref(&step.description), &step.output].concat().join("\n");
    let mut case = TestCase::new(printable(&step.path), status(step));
    case.set_classname(printable(&run.name))
        .set_time(Duration::from_millis(step.duration_ms))
        .set_system_out(printable(&output));
    case
}

fn status(step: &StepView) -> TestCaseStatus {
    match step.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => {
            let mut failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
            failure
                .set_message(printable(step.error.first().map_or("", String::as_str)))
                .set_description(printable(&step.error.join("\n")));
            failure
        }
        other => {
            let mut skipped = TestCaseStatus::skipped();
            skipped.set_message(other.to_string());
            skipped
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn run(text: &str, statuses: &[Status]) -> RunView {
        let step = |status: &Status| StepView {
            path: text.to_owned(),
            description: text.to_owned(),
            status: *status,
            error: vec![text.to_owned()],
            ..Default::default()
        };
        let steps = statuses.iter().map(step).collect();
        RunView { name: text.to_owned(), steps, duration_ms: 1500, ..Default::default() }
    }

    #[test]
    fn a_retried_step_counts_as_skipped() {
        let statuses = [Status::Retried, Status::Passed, Status::Failed, Status::Skipped];
        let xml = junit(&[run("a", &statuses)]).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let suite = document.root_element().first_element_child().unwrap();
        let totals = ["tests", "failures", "skipped", "time"].map(|name| suite.attribute(name));
        assert_eq!(totals, ["4", "1", "2", "1.500"].map(Some));
    }

    proptest! {
        #[test]
        fn any_text_stays_text(text in "(<b>|]]>|&|\"|\n|\r|\0|\u{1b}\\[|\u{9b}|\u{ffff}|a){1,8}") {
            let xml = junit(&[run(&text, &[Status::Failed])]).unwrap();
            let document = roxmltree::Document::parse(&xml).unwrap();
            for tag in ["failure", "system-out"] {
                let element = document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
                prop_assert_eq!(element.text().unwrap(), printable(&text));
            }
        }
    }
}
