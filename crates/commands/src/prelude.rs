//! The names that a command's file needs to state its arguments, its facts and its text.

pub use itertools::chain;
pub use xamine_base::{
    prelude::*,
    text::{count, prefixed},
};
pub use xamine_driver::{App, action::Arguments};
pub use xamine_protocol::Access;
pub use xamine_tree::Selector;

pub use crate::{
    Command, Context, Effect, Group, PathArgument, PathRole, Report,
    parameters::{Between, choice},
};
