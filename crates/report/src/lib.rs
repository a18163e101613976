//! Pages and files for people and for other tools. Nothing here does I/O.

mod calls;
mod junit;
mod markdown;
mod pages;
mod runs;
mod sarif;
mod visual;

pub use calls::{CallFrame, CallStacks, FlamePage};
pub use junit::junit;
pub use markdown::{markdown, timeline};
pub use pages::{ChangeRow, EvidencePage, Page, Picture, ReviewPage, Spot};
pub use runs::{RunView, Status, StepView, TracePage};
pub use sarif::{MAX_SARIF_RESULTS, SarifLevel, SarifLog, SarifResult, file_address};
pub use visual::{BaselinePage, Comparison, Exhibit, ViewerPage};
