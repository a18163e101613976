use xamine_driver::busy_note;
use xamine_protocol::TreeCall;
use xamine_tree::{Outline, OutlineLimits};

use super::rows::{RowRange, Rows};
use crate::prelude::*;

/// Outline what is on screen, with refs to act on.
///
/// Template parts and bare layout are folded away, and repeats are collapsed. Dialogs and popups are
/// included. Naming a target shows all its children.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Snapshot {
    /// A ref or selector; all windows without it
    pub target: Option<Selector>,
    /// Levels to show
    #[arg(long, between = 0u32..=2000)]
    pub depth: Option<u32>,
    /// Do not collapse repeats
    #[arg(long)]
    pub all: bool,
    /// Read a list's or grid's rows A..B (from 0) without scrolling
    #[arg(long, value_name = "A..B", requires = "target", conflicts_with_all = ["depth", "all"])]
    pub rows: Option<RowRange>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum View {
    Outline { outline: Outline, busy_threads: u32 },
    Rows(Box<Rows>),
}

impl Command for Snapshot {
    const NAME: &str = "snapshot";
    const GROUP: Group = Group::Look;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["target", "depth", "all", "rows", "session"]);
    type Output = View;

    fn run(self, cx: &Context) -> Result<View> {
        let mut app = cx.app()?;
        let limits = OutlineLimits {
            depth: self.depth.map(|depth| depth as usize),
            spare_top: self.target.is_some(),
            all: self.all,
        };
        let outline = match &self.target {
            Some(target) => {
                let found = app.resolve(target)?;
                if let Some(range) = self.rows {
                    return Ok(View::Rows(Box::new(Rows::read(&mut app, &found, range)?)));
                }
                Outline::short_under(found.element(), limits)
            }
            None => Outline::short_of(
                &app.tree(TreeCall { skip_hidden: true, ..Default::default() })?,
                limits,
            ),
        };
        Ok(View::Outline { outline, busy_threads: app.busy_threads })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }
}

impl Report for View {
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Outline { outline, busy_threads: 0 } if outline.entries.is_empty() => {
                vec!["no window shows: xamine windows --all".to_owned()]
            }
            Self::Outline { outline, busy_threads } => {
                chain(outline.lines(), busy_note(*busy_threads)).collect()
            }
            Self::Rows(rows) => rows.lines(),
        }
    }
}
