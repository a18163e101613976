//! Renders views without running their app. Nothing here knows of commands.
//!
//! The *host* is a session whose process is the app's, with the probe in place of its `Main`. It runs
//! the last build, and is sent the XAML that was edited since.

mod bare_app;
mod diagnose;
mod diagnostic;
mod dialect;
mod documents;
mod extent;
mod failure;
mod filter;
#[cfg(test)]
mod fixture;
mod gallery;
mod host;
mod host_build;
mod includes;
pub mod lists;
mod profile;
mod project;
mod record;
mod renderer;
mod repair;
mod settings;
mod skipped_code;
mod sources;
mod viewer;
mod watcher;

pub use diagnose::require_faithful;
pub use diagnostic::Diagnostic;
pub use dialect::{Dialect, of as dialect_of};
pub use documents::{Document, Documents};
pub use extent::{Extent, SIDE_RANGE};
pub use filter::{ComparisonSource, DiagnosticFilter, DiagnosticSummary};
pub use gallery::{Gallery, Picture};
pub use host::{HostChoice, RenderOptions, is_own_preview};
pub use includes::{Include, includes};
pub use profile::{ProfileChoice, ProfileFile};
pub use project::owner_of;
pub use record::{Event, EventKind, Record, latest_session, title_of};
pub use renderer::{PreviewRenderer, ShownView, host_key};
pub use settings::{DPI_RANGE, Settings, TIME_RANGE, Variant};
pub use sources::{Sources, is_xaml};
pub use viewer::save_viewer;
pub use watcher::Watcher;
