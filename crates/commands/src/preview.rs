//! Views that are rendered without starting their app.

pub mod command;
pub mod diagnostics;
pub mod documents;
pub mod filter;
pub mod gallery;
pub mod profile;
pub mod record;
pub mod settings;
pub mod studio;
pub mod watch;
