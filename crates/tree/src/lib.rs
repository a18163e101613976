//! The neutral UI tree, and the judgements made over it. Nothing here does I/O or knows a framework.

mod actions;
pub mod arrangement;
pub mod audit;
mod cells;
mod changes;
#[cfg(test)]
mod fixture;
#[cfg(test)]
mod grid_tests;
mod outline;
mod roles;
mod selector;
mod summary;
mod tree;
mod unchanged;

pub use actions::Action;
pub use cells::CellSummary;
pub use changes::{Change, ChangeKind, FieldChange, changes};
pub use outline::{Outline, OutlineEntry, OutlineLimits};
pub use selector::{
    ElementState, Filter, LazyFacts, NoFacts, Selector, StableSelector, is_data_row,
    stable_selector,
};
pub use summary::{Field, Ref, ShownState, Summary};
pub use tree::{Element, UiTree};
pub use unchanged::changes_between;
