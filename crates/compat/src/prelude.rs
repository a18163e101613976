//! The names that an operation's file needs to read its arguments, call commands and answer.

pub use xamine_base::prelude::*;
pub use xamine_commands::{Context, Report};

pub(crate) use crate::{answer::answer, values::ArgValues};
