//! Pixels in, pixels out. Nothing here does I/O.

mod image;
mod labels;
mod scene;

pub use image::{Image, check_size};
pub use labels::Label;
pub use scene::{Mask, Scene};
