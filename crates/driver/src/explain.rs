//! Explains why an element looks as it does.

pub mod causes;
pub mod origin;
