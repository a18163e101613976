//! Attaching for a client that does not say which access it needs.

use xamine_commands::sessions::{attach::Attach, opening::Opening};
use xamine_protocol::Access;

use crate::prelude::*;

/// Attaches with the most access, up to `wanted`, that the app and the server allow.
pub fn attach(cx: &Context, app: Attach, wanted: Access) -> Result<Opening> {
    use ErrorCode::{ActionRefused, InputDisabled, MutationDisabled};
    let with = |access| Attach {
        allow_input: access == Access::Input,
        enable_mutation: access == Access::Mutate,
        brief: true,
        ..app.clone()
    };
    for access in [Access::Mutate, Access::Input].into_iter().filter(|access| *access <= wanted) {
        match cx.call(with(access)) {
            Err(error)
                if matches!(error.code, ActionRefused | InputDisabled | MutationDisabled) => {}
            result => return result,
        }
    }
    cx.call(with(Access::Read))
}
