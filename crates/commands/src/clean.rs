use serde::Serialize;
use xamine_base::{Result, text::count};
use xamine_session::Leftover;

use crate::{Command, Context, Effect, Group, Report};

const MOST_LISTED: usize = 40;

/// Delete the records of sessions that are over, and unnamed output files.
///
/// It ends no process, and leaves every session whose app runs.
#[derive(Debug, Clone, clap::Args)]
pub struct Clean {
    /// Also idle previews, and the builds in the cache
    #[arg(long)]
    pub all: bool,
    /// Only the records of apps' sessions, or only those of previews
    #[arg(long, conflicts_with = "all")]
    pub only: Option<Kind>,
    /// Only list what would go
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Apps,
    Previews,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cleaned {
    pub leftovers: Vec<Leftover>,
    pub dry_run: bool,
}

impl Command for Clean {
    const NAME: &'static str = "clean";
    const GROUP: Group = Group::SetUp;
    const EFFECT: Effect = Effect::Changes;
    const NEEDS_SESSION: bool = false;
    type Output = Cleaned;

    fn run(self, cx: &Context) -> Result<Cleaned> {
        let mut leftovers = cx.store()?.leftovers(self.all)?;
        leftovers.retain(|leftover| match self.only {
            Some(Kind::Apps) => !leftover.is_preview && leftover.kind.is_session(),
            Some(Kind::Previews) => leftover.is_preview,
            None => true,
        });
        if !self.dry_run {
            leftovers.iter().try_for_each(Leftover::remove)?;
        }
        Ok(Cleaned { leftovers, dry_run: self.dry_run })
    }
}

impl Report for Cleaned {
    fn lines(&self) -> Vec<String> {
        let listed = self
            .leftovers
            .iter()
            .take(if self.dry_run { MOST_LISTED } else { 0 })
            .map(|leftover| format!("{}  {}", leftover.kind, leftover.path.display()));
        let megabytes =
            self.leftovers.iter().map(|leftover| leftover.bytes).sum::<u64>() as f64 / 1e6;
        let verb = if self.dry_run { "would delete" } else { "deleted" };
        let unlisted = self.leftovers.len().saturating_sub(MOST_LISTED);
        listed
            .chain(
                (self.dry_run && unlisted > 0).then(|| format!("... {unlisted} more: add --json")),
            )
            .chain([format!("{verb} {}, {megabytes:.1} MB", count(self.leftovers.len(), "folder"))])
            .collect()
    }
}
