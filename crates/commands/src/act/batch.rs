use xamine_image::Image;

use crate::{Invocation, Reply, prelude::*};

/// Run command lines in turn, and stop at the first failure.
///
/// All lines are checked before the first runs. No shell reads them: `#name` and backslashes need no
/// escaping, and quotes at the start of a word hold its spaces.
#[derive(Debug, Clone, clap::Args)]
pub struct Act {
    /// Such as "fill #name 'Ada L'" or "click text=Save"
    #[arg(required = true, value_name = "LINE")]
    pub lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Batch {
    /// The envelope of each line that ran.
    pub results: Vec<Reply>,
    pub total: usize,
}

impl Command for Act {
    const NAME: &str = "act";
    const GROUP: Group = Group::Act;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["lines", "timeout", "session"]);
    const TOOL_SUMMARY: Option<&str> = Some(
        "Drive the app: run lines in turn, stop at the first failure, report what changed. Each waits for its target. \
            click T [--button right] [--count 2] [--at X,Y]; fill T TEXT; type T TEXT; press Ctrl+S; select T ITEM (or 'File > Open', --index N); \
            toggle, expand, collapse, hover, focus, invoke T; scroll T [--by 0,300]; drag T --to T; resize 800x600; window close; clipboard [TEXT]; wait T [--until hidden]. \
            T is a ref (e14) or selector (#name, text=Save). Add --wait-for SELECTOR for a slow result.",
    );
    // Its lines are listed one by one.
    const IS_SHOWN_IN_VIEW: bool = false;
    type Output = Batch;

    fn run(self, cx: &Context) -> Result<Batch> {
        let total = self.lines.len();
        let invocations = parse_lines(cx, &self.lines)?;
        let mut results = Vec::new();
        for (index, invocation) in invocations.iter().enumerate() {
            if cx.host.server.is_some() {
                cx.host.progress.report(&format!("line {} of {total}", index + 1));
            }
            results.push(invocation.run(cx));
            if results[index].error.is_some() {
                break;
            }
        }
        Ok(Batch { results, total })
    }

    /// Each line is checked for the access that it needs.
    fn access(&self) -> Access {
        Access::Read
    }
}

pub(crate) fn parse_lines(cx: &Context, lines: &[String]) -> Result<Vec<Invocation>> {
    let parsed = lines.iter().map(|line| parse(cx, line)).enumerate();
    parsed.map(|(index, own)| own.map_err(|error| at_line(index, lines.len(), error))).collect()
}

fn parse(cx: &Context, line: &str) -> Result<Invocation> {
    let invocation = crate::parse::line(cx.registry, line)?.into_invocation()?;
    if invocation.definition.name == Act::NAME {
        return Err(Error::invalid_argument("act cannot run act").hint("list its lines here"));
    }
    Ok(invocation)
}

/// Names the line by its number, because the line itself may hold a secret.
pub(crate) fn at_line(index: usize, total: usize, error: Error) -> Error {
    if total == 1 { error } else { error.context(format!("line {} of {total}", index + 1)) }
}

impl Report for Batch {
    fn lines(&self) -> Vec<String> {
        self.results.iter().flat_map(Reply::lines).collect()
    }

    fn images(&self) -> Vec<&Image> {
        self.results.iter().flat_map(Reply::images).collect()
    }

    fn failure(&self) -> Option<Error> {
        Some(at_line(self.results.len() - 1, self.total, self.results.last()?.error.clone()?))
    }
}
