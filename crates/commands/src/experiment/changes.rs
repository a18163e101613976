use xamine_base::words;
use xamine_protocol::{ChangeStatus, HistoryCall};
use xamine_report::{ChangeRow, Page, ReviewPage};

use super::{change::Change, edits::Patch};
use crate::{prelude::*, printing::saved};

/// List the changes made with `set`, and the XAML edits that would keep them.
///
/// The edits are a unified diff that keeps each file's formatting, encoding and line ends. Xamine
/// never writes to the source: `xamine changes --diff | git apply` does. Paths are from the root of
/// the git repository, or else from the working folder. A restart forgets the changes.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Changes {
    /// Undone and shadowed changes too
    #[arg(long)]
    pub all: bool,
    /// Print only the diff, byte for byte
    #[arg(long)]
    pub diff: bool,
    /// Save a .html review, or the diff as .diff or .patch
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Review {
    pub changes: Vec<Change>,
    /// Undone changes that are no longer kept.
    pub dropped: u32,
    #[serde(flatten)]
    pub patch: Patch,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    #[serde(skip)]
    pub options: Changes,
}

impl Command for Changes {
    const NAME: &str = "changes";
    const GROUP: Group = Group::Experiment;
    const EFFECT: Effect = Effect::Starts;
    const ACCESS: Access = Access::Read;
    type Output = Review;

    fn run(self, cx: &Context) -> Result<Review> {
        paths::require_extension(self.out.as_deref(), &["html", "diff", "patch"])?;
        let mut app = cx.app()?;
        let history = app.call(HistoryCall {})?;
        let locations = app.locations();
        let mut changes: Vec<_> =
            history.changes.iter().map(|fact| Change::new(fact, &locations)).collect();
        let patch = Patch::of(&history.changes, &mut changes);
        match &self.out {
            Some(path) if paths::has_extension(path, &["html"]) => {
                let title = format!("Changes in {}", app.session().name);
                let rows = changes.iter().map(row).collect();
                let page = ReviewPage { title, changes: rows, diff: patch.diff.clone() };
                files::save(path, page.html()?)?
            }
            Some(path) => files::save(path, &patch.bytes)?,
            None => {}
        }
        let path = self.out.clone();
        Ok(Review { changes, dropped: history.dropped, patch, path, options: self })
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::UnredactedOutput.of("out", &mut self.out)]
    }

    fn changes_app(&self) -> bool {
        false
    }
}

fn row(change: &Change) -> ChangeRow {
    let [before, after] = change.values();
    ChangeRow {
        id: change.id.clone().unwrap_or_default(),
        status: change.status.to_string(),
        element: change.element(),
        name: change.what(),
        before,
        after,
        source: change.source.as_ref().map(ToString::to_string).unwrap_or_default(),
        notes: change.notes.clone(),
    }
}

impl Report for Review {
    fn lines(&self) -> Vec<String> {
        let diff = self.patch.diff.lines().map(|line| line.replace('\t', "  "));
        if self.options.diff {
            return diff.collect();
        }
        let (shown, others): (Vec<_>, Vec<_>) = self
            .changes
            .iter()
            .partition(|change| self.options.all || change.status == ChangeStatus::Active);
        let mut lines: Vec<_> = shown.into_iter().flat_map(Change::lines).collect();
        if lines.is_empty() {
            lines.push("no changes in force".to_owned());
        }
        if !others.is_empty() {
            lines.push(format!("{} undone or shadowed: add --all", others.len()));
        }
        if self.dropped > 0 {
            lines.push(format!("{} no longer kept", count(self.dropped as usize, "older change")));
        }
        if !self.patch.bytes.is_empty() {
            let folder = self.patch.apply_in.as_ref().map(|folder| folder.display().to_string());
            let option = prefixed(" -C ", folder.as_deref().map(words::shown));
            lines.push(format!("to keep them: xamine changes --diff | git{option} apply"));
            lines.extend(diff.filter(|line| !line.starts_with("diff --git")));
        }
        lines.extend(self.path.as_ref().map(saved));
        lines
    }

    fn bytes(&self) -> Option<&[u8]> {
        self.options.diff.then_some(&self.patch.bytes)
    }

    /// A diff that is piped on must not pass for the whole when it is not.
    fn failure(&self) -> Option<Error> {
        (self.options.diff && !self.patch.left_out.is_empty()).then(|| {
            error!(OutcomeNotReached, "the diff leaves out {}", self.patch.left_out.join(", "))
                .hint("xamine changes says why")
        })
    }
}
