//! The problems that have come and gone with a reload.

use xamine_base::prelude::*;
use xamine_driver::{
    App,
    problem::{Problem, Severity},
};
use xamine_protocol::{ProblemKind, ProblemsCall};

/// What is wrong in the app at one moment, and the exceptions so far.
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub fn read(app: &mut App) -> Result<Self> {
        let mut facts = app.call(ProblemsCall { sweep: true, after: 0 })?.problems;
        app.keep_problems(&facts)?;
        // The log also has the failures of elements that have left the UI.
        facts.retain(|fact| fact.element.is_some() || fact.kind == ProblemKind::Exception);
        let locations = app.locations();
        let problems = facts.into_iter().map(|fact| Problem::new(fact, &locations));
        Ok(Self(problems.filter(|problem| problem.severity != Severity::Info).collect()))
    }

    /// Returns those that `other` lacks. A problem stays the same one when its line moves.
    pub fn not_in(&self, other: &Self) -> Vec<Problem> {
        let identity = |problem: &Problem| {
            let times_thrown = problem.element.is_none().then_some(problem.count);
            (
                problem.message.clone(),
                problem.source.as_ref().map(|source| source.file.clone()),
                times_thrown,
            )
        };
        let mut unmatched = other.0.iter().map(identity).counts();
        let mut is_missing = |problem: &&Problem| match unmatched.get_mut(&identity(problem)) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        };
        self.0.iter().filter(|problem| is_missing(problem)).cloned().collect()
    }
}
