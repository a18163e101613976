//! Brings the edits on disk into a running app, or says why that needs a restart. Nothing here knows of commands.

mod code_checks;
mod code_texts;
mod edits;
mod generated;
mod order;
mod patches;
mod problems;
mod project;
mod reloader;
mod running;
mod verdict;
mod xaml_files;

pub use project::projects_of;
pub use reloader::reload;
pub use running::remember_sources;
pub use verdict::{Applied, Reason, Verdict};
