//! Commands that change the running UI, and put it back.

pub mod change;
pub mod changes;
pub mod edits;
pub mod evidence;
pub mod frames;
pub mod reset;
pub mod set;
pub mod states;

use xamine_protocol::LockCall;

use crate::prelude::*;

/// A session that may not mutate skips the lock, so that its refusal names the access that the command needs.
fn lock_if_mutable(app: &mut App) -> Result<()> {
    if app.welcome().access == Access::Mutate {
        app.call(LockCall { held: true })?;
    }
    Ok(())
}
