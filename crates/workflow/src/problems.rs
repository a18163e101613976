//! The problems that an app has during a run, and which of them fail it.

mod rules;

use itertools::chain;
use xamine_base::{prelude::*, text::count};
use xamine_commands::Context;
use xamine_driver::{
    App, Redactor,
    problem::{KnownProblem, Problem, Severity},
};
use xamine_protocol::{ProblemFact, ProblemsCall, ScanCall};

use crate::csharp::string_literal;

pub use rules::FailOn;

const PROBLEMS_SHOWN: usize = 20;

#[derive(Debug, Default)]
pub struct ProblemRules {
    pub fail_on: Vec<FailOn>,
    pub known: Vec<KnownProblem>,
}

/// An error, or a milder problem of a kind that `failOn` names.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SeenProblem {
    #[serde(flatten)]
    pub problem: Problem,
    /// The entry of `knownProblems` that accepts it.
    pub entry: KnownProblem,
    pub is_known: bool,
    pub fails: bool,
}

/// How hard to look. Each costs more than the one before, and includes it.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Log,
    /// Every binding is examined, since a framework does not log each failure.
    Sweep,
    /// With `failOn`, the other checks of `problems` run too.
    Scan,
}

/// Collects problems as the run goes, since the probe forgets one that its element no longer has.
pub(crate) struct ProblemWatch<'w> {
    rules: &'w ProblemRules,
    app: App,
    /// What an app that was already running had before the run.
    earlier: Vec<ProblemFact>,
    seen: Vec<Problem>,
    /// How many of those a live test has been told of.
    told: usize,
    accepted_in: AcceptedIn,
}

/// Where the user lists the problems that are to fail nothing.
#[derive(Clone, Copy)]
pub(crate) enum AcceptedIn {
    WorkflowFile,
    LaunchOptions,
}

impl<'w> ProblemWatch<'w> {
    pub fn start(
        rules: &'w ProblemRules,
        cx: &Context,
        is_launched: bool,
        accepted_in: AcceptedIn,
    ) -> Result<Self> {
        let mut watch = Self {
            rules,
            app: cx.app()?,
            earlier: Vec::new(),
            seen: Vec::new(),
            told: 0,
            accepted_in,
        };
        if !is_launched {
            watch.earlier = match watch.read(Depth::Scan) {
                Err(_) if !rules.has_any() => watch.read(Depth::Log)?,
                read => read?,
            };
        } else {
            _ = watch.collect(Depth::Scan);
        }
        Ok(watch)
    }

    /// If the app is too busy to be read here, the last look makes up for it.
    pub fn after_step(&mut self) {
        _ = self.collect(self.rules.depth_after_step());
    }

    /// Takes a last look. It fails if `failOn` is set and the app runs on, but cannot be examined.
    pub fn finish(&mut self) -> Result<()> {
        // The log can be read even while the UI thread is blocked.
        match self.collect(Depth::Scan).inspect_err(|_| _ = self.collect(Depth::Log)) {
            Err(error) if self.rules.has_any() && error.code != ErrorCode::AppExited => {
                Err(error.context("failOn cannot be checked"))
            }
            _ => Ok(()),
        }
    }

    /// Returns the failure for the problems that have come since the last call.
    pub fn take_new_failure(&mut self, redactor: &Redactor) -> Option<Error> {
        let told = std::mem::replace(&mut self.told, self.seen.len());
        failure(&self.judge(&self.seen[told..], redactor), self.accepted_in)
    }

    pub fn judged(&self, redactor: &Redactor) -> Vec<SeenProblem> {
        self.judge(&self.seen, redactor)
    }

    fn judge(&self, problems: &[Problem], redactor: &Redactor) -> Vec<SeenProblem> {
        let judge = |problem: Problem| {
            let is_named = self.rules.fail_on.iter().any(|kind| kind.covers(&problem));
            let redacted = Problem { message: redactor.clean(&problem.message), ..problem.clone() };
            let is_known = self.rules.known.iter().any(|known| known.matches(&problem));
            (is_named || problem.severity == Severity::Error).then(|| SeenProblem {
                entry: KnownProblem::of(&redacted),
                is_known,
                fails: is_named && !is_known,
                problem,
            })
        };
        problems.iter().cloned().filter_map(judge).collect()
    }

    fn read(&mut self, depth: Depth) -> Result<Vec<ProblemFact>> {
        self.app.reset_deadline();
        let mut facts =
            self.app.call(ProblemsCall { sweep: depth != Depth::Log, after: 0 })?.problems;
        if depth == Depth::Scan && self.rules.has_any() {
            facts.extend(self.app.call(ScanCall::default())?.problems);
        }
        Ok(facts)
    }

    fn collect(&mut self, depth: Depth) -> Result<()> {
        let locations = self.app.locations();
        let facts = match self.read(depth) {
            Err(error) if error.is_handover() => {
                self.earlier.clear();
                self.read(depth)?
            }
            facts => facts?,
        };
        for fact in facts {
            if self.earlier.iter().any(|earlier| is_unchanged(earlier, &fact)) {
                continue;
            }
            let problem = Problem::new(fact, &locations);
            let line = |problem: &Problem| problem.source.as_ref().map(|source| source.line);
            let is_same = |other: &&mut Problem| {
                line(other) == line(&problem)
                    && (other.rule, &other.message, &other.element_name)
                        == (problem.rule, &problem.message, &problem.element_name)
            };
            match self.seen.iter_mut().find(is_same) {
                Some(same) => same.count = same.count.max(problem.count),
                None => self.seen.push(problem),
            }
        }
        Ok(())
    }
}

/// An old problem counts when it is thrown again, or when a new element has it.
fn is_unchanged(earlier: &ProblemFact, now: &ProblemFact) -> bool {
    (earlier.sequence, earlier.kind, &earlier.message, &earlier.path)
        == (now.sequence, now.kind, &now.message, &now.path)
        && now.count <= earlier.count
        && (now.element.is_none() || now.element == earlier.element)
}

impl ProblemRules {
    fn depth_after_step(&self) -> Depth {
        if self.fail_on.iter().any(FailOn::needs_scans) {
            Depth::Scan
        } else if self.has_any() {
            Depth::Sweep
        } else {
            Depth::Log
        }
    }

    fn has_any(&self) -> bool {
        !self.fail_on.is_empty()
    }
}

fn failure(seen: &[SeenProblem], accepted_in: AcceptedIn) -> Option<Error> {
    let failing = seen.iter().filter(|seen| seen.fails).collect_vec();
    if failing.is_empty() {
        return None;
    }
    let (shown, problems) = (failing.iter().take(PROBLEMS_SHOWN), count(failing.len(), "problem"));
    let entries = shown.clone().map(|seen| &seen.entry);
    let (message, accepting, hint) = match accepted_in {
        AcceptedIn::WorkflowFile => (
            format!("the app had {problems} that failOn names"),
            chain(
                ["knownProblems:".to_owned()],
                entries.map(|entry| format!("  - {}", entry.quoted())).unique(),
            )
            .collect(),
            "fix them, or accept them by adding those entries to the file",
        ),
        AcceptedIn::LaunchOptions => (
            format!("the app had {problems}"),
            vec![format!(
                "KnownProblems = [{}]",
                entries.map(|entry| string_literal(entry.as_str())).unique().join(", ")
            )],
            "fix them, or accept them by adding those entries to the LaunchOptions",
        ),
    };
    let error = Error::new(ErrorCode::CheckFailed, message).reason("problems");
    Some(error.lines(shown.flat_map(|seen| seen.problem.lines())).lines(accepting).hint(hint))
}

/// Says how many errors the app had that the run neither failed on nor knew of.
pub(crate) fn warning(seen: &[SeenProblem]) -> Option<String> {
    let errors = seen.iter().filter(|seen| !seen.fails && !seen.is_known).collect_vec();
    let kinds =
        errors.iter().map(|seen| rules::family(seen.problem.rule)).sorted().dedup().join(",");
    (!errors.is_empty()).then(|| {
        format!(
            "the app had {}; --fail-on {kinds} makes that a failure",
            count(errors.len(), "error")
        )
    })
}
