use serde::Serialize;
use xamine_protocol::{ProblemsCall, Result};
use xamine_tree::text::count;

use crate::{
    Context, Group,
    command::{Command, Report},
    problem::{Problem, Severity},
};

/// List binding errors and exceptions, with file:line and the likely fix.
///
/// The bindings of every element are examined, so errors from before an attach are found too. One bad row template is
/// one problem, with a count. A binding in a WPF trigger's condition fails only in `xamine logs`.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Problems {
    /// Also paths that run through a null, as is usual while nothing is selected
    #[arg(long)]
    all: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProblemList {
    problems: Vec<Problem>,
    /// Those that only --all shows.
    omitted: usize,
    /// Older problems that were not kept.
    dropped: u32,
}

impl Command for Problems {
    const NAME: &'static str = "problems";
    const GROUP: Group = Group::Look;
    type Output = ProblemList;

    fn run(self, cx: &Context) -> Result<ProblemList> {
        let mut app = cx.app()?;
        let reply = app.call(ProblemsCall { sweep: true, after: 0 })?;
        let locations = app.locations();
        let (problems, omitted): (Vec<_>, Vec<_>) = reply
            .problems
            .into_iter()
            .map(|fact| Problem::new(fact, &locations))
            .partition(|problem| self.all || problem.severity != Severity::Info);
        Ok(ProblemList { problems, omitted: omitted.len(), dropped: reply.dropped })
    }
}

impl Report for ProblemList {
    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.problems.iter().flat_map(Problem::lines).collect();
        lines.extend(lines.is_empty().then(|| "no problems".to_owned()));
        lines.extend((self.omitted > 0).then(|| {
            format!("{} through a null: xamine problems --all", count(self.omitted, "binding"))
        }));
        lines.extend(
            (self.dropped > 0).then(|| {
                format!("{} no longer kept", count(self.dropped as usize, "older problem"))
            }),
        );
        lines
    }
}
