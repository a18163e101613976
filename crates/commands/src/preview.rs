//! Views that are rendered without starting their app.

pub(crate) mod command;
mod diagnostics;
mod documents;
mod filter;
mod gallery;
pub(crate) mod profile;
mod record;
pub(crate) mod settings;
pub(crate) mod studio;
mod watch;
