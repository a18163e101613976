//! Views that are rendered without starting their app.

pub(crate) mod command;
mod diagnostics;
mod documents;
mod gallery;
mod record;
pub(crate) mod settings;
pub(crate) mod studio;
mod watch;
