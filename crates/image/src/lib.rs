//! Pixels in, pixels out. Nothing here does I/O.

mod diff;
mod image;
mod labels;
mod scene;
mod sheet;
mod text;

pub use diff::Difference;
pub use image::{Image, check_size};
pub use labels::Label;
pub use scene::{Mask, Scene};
pub use sheet::{Tile, contact_sheet};
