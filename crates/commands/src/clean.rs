use xamine_session::Leftover;

use crate::prelude::*;

const MOST_LISTED: usize = 40;

/// Delete the records of sessions that are over, and unnamed output files.
///
/// It deletes only folders that Xamine made. It ends no process, and leaves every session that still has one.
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cleaned {
    pub leftovers: Vec<Leftover>,
    pub dry_run: bool,
}

impl Command for Clean {
    const NAME: &str = "clean";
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
        let mut lines = Vec::new();
        let total = self.leftovers.len();
        if self.dry_run {
            for Leftover { kind, path, .. } in self.leftovers.iter().take(MOST_LISTED) {
                lines.push(format!("{kind}  {}", path.display()));
            }
            if total > MOST_LISTED {
                lines.push(format!("... {} more: add --json", total - MOST_LISTED));
            }
        }
        let bytes: u64 = self.leftovers.iter().map(|leftover| leftover.bytes).sum();
        let verb = if self.dry_run { "would delete" } else { "deleted" };
        lines.push(format!("{verb} {}, {:.1} MB", count(total, "folder"), bytes as f64 / 1e6));
        lines
    }
}
