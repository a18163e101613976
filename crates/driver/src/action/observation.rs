//! The screen before an action and after it.

use xamine_base::prelude::*;
use xamine_protocol::{CompareCall, ElementId, MethodName, ObserveCall, Role};
use xamine_tree::{Change, ChangeKind, Outline, UiTree, changes};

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

impl Before {
    pub fn read(app: &mut App) -> Result<Self> {
        if !app.can(MethodName::Observe) {
            return Ok(Self { tree: app.screen()? });
        }
        let reply = app.call(ObserveCall { most_elements_to_draw: MOST_ELEMENTS_DRAWN })?;
        Ok(Self { tree: UiTree::new(reply) })
    }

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
        let mut changes = changes(&Outline::of(&self.tree), &Outline::of(&tree));
        // A window whose thread is busy has not gone.
        changes.retain(|change| {
            app.busy_threads == 0
                || change.kind != ChangeKind::Disappeared
                || change.element.role != Role::Window
        });
        Ok(After { tree, changes, moved, blocked_ms })
    }
}
