//! Pages and files for people and for other tools. Nothing here does I/O.

mod pages;
mod runs;
mod sarif;
mod visual;

pub use pages::{ChangeRow, EvidencePage, Page, Picture, ReviewPage, Spot};
pub use runs::{Junit, Markdown, RunView, Status, StepView, Timeline, TracePage};
pub use sarif::{SarifLog, SarifResult, file_address};
pub use visual::{BaselinePage, Comparison, Exhibit, ViewerPage};
