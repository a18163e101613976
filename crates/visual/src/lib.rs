//! Compares pictures, keeps previews as baselines, and indexes runs. Nothing here knows of commands.

mod baseline;
mod compare;
mod region;
mod run_index;
mod semantic;

pub use baseline::{
    check::{CheckFolders, CheckedPicture},
    manifest::{Entry, Manifest, Provenance},
    preset::{Preset, PresetOperation},
    renderer::SnapshotRenderer,
    reports::ReportPack,
    snapshot::{Environment, Snapshot},
    suite::Suite,
};
pub use compare::{Measures, PngFile};
pub use region::{Assertion, RegionCheck, RegionResult};
pub use run_index::{IndexFiles, RunFacts, RunFolder, RunIndex};
pub use semantic::{CroppedFinding, SemanticDiff, SemanticOptions};
