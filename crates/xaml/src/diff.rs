//! Compares two texts of a XAML file, and lists the steps that turn the objects of one into those of the other.
//!
//! An element that is in both texts stays the same object, so it keeps its state and what code has done to it.
//! A value, such as a brush, a style or a template, is replaced as a whole.

mod digest;
mod fragment;
mod keys;
mod matching;
mod mistakes;
mod model;
mod names;
mod plan;
mod schema;
mod shifts;
mod steps;
#[cfg(test)]
mod tests;
mod untyped;

pub use keys::{
    KeyedEntry, Keys, changed_keys, defined_keys, entries_with, keys_depending_on, used_keys,
};
pub use names::{NamedElement, line_naming, named_elements, root_type};
pub use plan::{Includer, Plan, XamlEdit};
pub use schema::Schema;

/// Why an edit cannot be applied to live objects.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Obstacle {
    pub line: u32,
    pub column: u32,
    pub reason: String,
    /// The markup is wrong, so a restart would fail too.
    pub is_mistake: bool,
}

impl Obstacle {
    fn at(node: roxmltree::Node<'_, '_>, reason: impl Into<String>) -> Self {
        let at = node.document().text_pos_at(node.range().start);
        Self { line: at.row, column: at.col + 1, reason: reason.into(), is_mistake: false }
    }

    fn at_line(line: u32, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into(), ..Self::default() }
    }
}
