use xamine_driver::problem::{Problem, Provider};
use xamine_protocol::{ProblemsCall, ScanCall};
use xamine_tree::audit::Severity;

use crate::{
    paging::{Cursor, Page},
    parameters::defaults,
    prelude::*,
};

const LEAKS_NOTE: &str =
    "the leaks check covers bindings only, and not event handlers, timers or other references";

/// List binding and validation errors, exceptions and missing resources, with file:line and the likely fix.
///
/// The worst come first. Every element is examined, so errors from before an attach are found too. One
/// bad row template is one problem, with a count. A binding in a WPF trigger's condition fails only in
/// `xamine logs`.
#[derive(Debug, Clone, clap::Args)]
pub struct Problems {
    /// Only in this element
    pub target: Option<Selector>,
    /// Hints too, such as leaks and paths through a null
    #[arg(long)]
    pub all: bool,
    /// The mildest to list (default warning)
    #[arg(long, conflicts_with = "all", value_parser = choice::<Severity>())]
    pub level: Option<Severity>,
    /// Only this check, at any level
    #[arg(long, value_parser = choice::<Provider>())]
    pub provider: Vec<Provider>,
    /// Exit with 1 when there is an error
    #[arg(long)]
    pub check: bool,
    /// Problems to a page
    #[arg(long, default_value_t = 50, between = 1u32..=1000)]
    pub limit: u32,
    /// Where the last page ended
    #[arg(long)]
    pub cursor: Option<Cursor>,
}

#[derive(Serialize)]
pub struct ProblemList {
    #[serde(flatten)]
    pub page: Page<Problem>,
    /// How many are below the level.
    pub omitted: usize,
    /// How many the probe did not keep.
    pub dropped: u32,
    /// What a chosen check does not cover.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    /// Why the positions have no lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_note: Option<String>,
    /// How many errors `--check` found, on all the pages.
    #[serde(skip)]
    pub failing: usize,
}

impl Default for Problems {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Problems {
    const NAME: &str = "problems";
    const GROUP: Group = Group::Look;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["target", "all", "cursor", "session"]);
    type Output = ProblemList;

    fn run(self, cx: &Context) -> Result<ProblemList> {
        let mut app = cx.app()?;
        let root = match &self.target {
            Some(target) => Some(app.resolve(target)?.id()),
            None => app.window,
        };
        let mut reply = app.call(ScanCall { root, shallow: false })?;
        if root.is_none() {
            let logged = app.call(ProblemsCall { sweep: true, after: 0 })?;
            reply.problems.splice(..0, logged.problems);
            reply.dropped += logged.dropped;
        }
        let wants_all = self.all || !self.provider.is_empty();
        let level =
            self.level.unwrap_or(if wants_all { Severity::Info } else { Severity::Warning });
        let locations = app.locations();
        let (mut problems, omitted): (Vec<_>, Vec<_>) = reply
            .problems
            .into_iter()
            .map(|fact| Problem::new(fact, &locations))
            .filter(|problem| self.provider.is_empty() || self.provider.contains(&problem.provider))
            .partition(|problem| level.admits(problem.severity));
        problems.sort_by_key(|problem| problem.severity);
        let is_failing = |problem: &&Problem| self.check && problem.severity == Severity::Error;
        let failing = problems.iter().filter(is_failing).count();
        let note = self.provider.contains(&Provider::Leaks).then_some(LEAKS_NOTE);
        let key = |problem: &Problem| {
            problem.element.map_or(problem.rule.to_owned(), |id| {
                format!("{}.{id}.{}", problem.rule, problem.property.as_deref().unwrap_or_default())
            })
        };
        let page = Page::of(problems, self.cursor.as_ref(), self.limit, key)
            .within(cx.options.budget(), |problem| problem.lines().join("\n"))
            .named("problems");
        let source_note = app.source_note().filter(|_| page.total > 0);
        let (omitted, dropped) = (omitted.len(), reply.dropped);
        Ok(ProblemList { page, omitted, dropped, note, source_note, failing })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }
}

impl Report for ProblemList {
    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.page.items.iter().flat_map(Problem::lines).collect();
        if self.page.total == 0 {
            lines.push("no problems".to_owned());
        }
        lines.extend(self.page.footer());
        if self.omitted > 0 {
            lines.push(format!("{}: xamine problems --all", count(self.omitted, "milder one")));
        }
        if self.dropped > 0 {
            lines.push(format!("{} not kept", count(self.dropped as usize, "other problem")));
        }
        lines.extend(self.note.map(str::to_owned));
        lines.extend(self.source_note.clone());
        lines
    }

    fn failure(&self) -> Option<Error> {
        (self.failing > 0).then(|| {
            error!(CheckFailed, "the app has {}", count(self.failing, "error"))
                .hint("fix them, or check only a target or a --provider")
        })
    }
}
