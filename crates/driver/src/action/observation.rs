//! The screen before an action and after it.

use xamine_base::prelude::*;
use xamine_protocol::{CompareCall, ElementId, MethodName, ObserveCall, Role, TreeReply};
use xamine_session::Unparsed;
use xamine_tree::{Change, ChangeKind, UiTree, changes_between};

use crate::app::App;

/// A UI that keeps changing is reported as it stands after this.
const QUIET_WITHIN_MS: u32 = 500;

/// Drawing a larger UI before every action would take longer than the action.
pub const MOST_ELEMENTS_DRAWN: u32 = 5000;

pub struct Before {
    pub tree: UiTree,
}

pub struct After {
    pub tree: UiTree,
    pub changes: Vec<Change>,
    /// The elements that have another place or size. It is absent if the probe cannot tell.
    pub moved: Option<Vec<ElementId>>,
    /// The longest stall of the UI since the first input.
    pub blocked_ms: u32,
}

/// The screen as the probe has sent it. Parsing a large one takes milliseconds, in which the app can draw.
pub enum Observed {
    Unparsed(Unparsed<TreeReply>),
    FromOlderProbe(UiTree),
}

impl Observed {
    pub fn read(app: &mut App) -> Result<Self> {
        if !app.can(MethodName::Observe) {
            return Ok(Self::FromOlderProbe(app.screen()?));
        }
        let call = ObserveCall { most_elements_to_draw: MOST_ELEMENTS_DRAWN, packed: true };
        Ok(Self::Unparsed(app.call_unparsed(call)?))
    }

    pub fn parse(self) -> Result<Before> {
        let tree = match self {
            Self::Unparsed(reply) => {
                let (reply, nodes) = reply.parse()?;
                UiTree::new(reply.with_packed_nodes(&nodes)?)
            }
            Self::FromOlderProbe(tree) => tree,
        };
        Ok(Before { tree })
    }
}

impl Before {
    /// Waits until the probe sees no more changes, and reads how the screen differs.
    pub fn compare(&self, app: &mut App) -> Result<After> {
        let (tree, moved, blocked_ms) = if app.can(MethodName::Compare) {
            let mut delta = app.call(CompareCall { quiet_within_ms: QUIET_WITHIN_MS })?;
            app.busy_threads = delta.busy_threads;
            let (moved, blocked_ms) = (std::mem::take(&mut delta.moved), delta.blocked_ms);
            (self.tree.patched(delta), Some(moved), blocked_ms)
        } else {
            (app.screen()?, None, 0)
        };
        let mut changes = changes_between(&self.tree, &tree);
        // A window whose thread is busy has not gone.
        changes.retain(|change| {
            app.busy_threads == 0
                || change.kind != ChangeKind::Disappeared
                || change.element.role != Role::Window
        });
        Ok(After { tree, changes, moved, blocked_ms })
    }
}
