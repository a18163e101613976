//! Reports what has changed on the screen when the cause is not input, as with a reload.

use xamine_base::prelude::*;
use xamine_protocol::SettleCall;

use super::{
    ActionReport,
    beyond_outline::BeyondOutline,
    observation::{Before, Observed},
};
use crate::app::{App, busy_note};

/// The caller must hold the input lock from the beginning to the end.
pub struct Comparison {
    before: Before,
}

impl Comparison {
    pub fn begin(app: &mut App) -> Result<Self> {
        Ok(Self { before: Observed::read(app)?.parse()? })
    }

    pub fn finish(self, app: &mut App) -> Result<ActionReport> {
        let mut report = ActionReport::default();
        app.call(SettleCall {})?;
        let mut after = self.before.compare(app)?;
        report.set_changes(std::mem::take(&mut after.changes));
        report.notes.extend(busy_note(app.busy_threads));
        if report.changes.is_empty() {
            report.beyond_outline = BeyondOutline::read(app, &self.before, &after, None)?;
        }
        Ok(report)
    }
}
