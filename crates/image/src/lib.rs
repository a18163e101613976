//! Composes, labels, compares and encodes images. Nothing here does I/O.

mod backdrop;
#[cfg(test)]
mod comparison_tests;
mod diff;
mod image;
mod labels;
mod raster;
mod region;
mod scene;
mod semantic;
mod sheet;
mod text;

pub use backdrop::Backdrop;
pub use diff::{Difference, Leniency};
pub use image::{Image, check_size};
pub use labels::Label;
pub use raster::{PngRows, Raster};
pub use scene::{Mask, Scene};
pub use semantic::{ChangedRegion, Finding, FindingKind, findings};
pub use sheet::{Tile, contact_sheet};
