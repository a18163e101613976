//! Runs the steps of a live test. A step that fails does not end the run, since the test may expect that.

use xamine_base::prelude::*;
use xamine_report::Status;

use super::Runner;
use crate::live::LiveTest;

impl Runner<'_> {
    pub fn run_live(&mut self, test: &mut LiveTest<'_>) {
        let problems = self.new_problems();
        test.report_start(problems.clone(), &self.evidence.redactor);
        if problems.is_some() {
            self.run_result.fail(problems);
        }
        let mut has_last_step_failed = false;
        while let Some(node) = test.next_step(&self.evidence.redactor) {
            _ = self.run(&node, None);
            let problems = self.new_problems();
            let Some(step) = self.run_result.steps.last_mut() else { return };
            // A problem is often why a step has failed, so the failure names both.
            step.error = match (step.error.take(), problems) {
                (Some(error), Some(problems)) => Some(error.lines(problems.details.lines)),
                (error, problems) => error.or(problems),
            };
            test.report_step(step, &self.evidence.redactor);
            has_last_step_failed = step.error.is_some();
            if has_last_step_failed {
                step.status = Status::Failed;
            }
        }
        // A test that went on after a failure has caught it, and must still hear of a crash or a new problem.
        if has_last_step_failed {
            self.run_result.fail(None);
        }
    }

    fn new_problems(&mut self) -> Option<Error> {
        self.problems.take_new_failure(&self.evidence.redactor)
    }
}
