//! Explains why an element looks as it does.

mod causes;
mod origin;
mod painter;

pub use causes::{Cause, causes};
pub use origin::{Origin, Precedence, unknown_property};
pub use painter::Painter;
