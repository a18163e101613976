//! The outline as the page's rows, and the smallest piece of it that a change replaces.

use std::sync::Arc;

use xamine_base::prelude::*;
use xamine_tree::{Outline, Ref};

/// An element's ref, its depth and its line. It is a tuple because there may be 100,000.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Row(Ref, usize, String);

/// The new rows are the first `head` of the old ones, then `rows`, and then the last `tail` of the old ones.
#[derive(Clone, Serialize)]
pub struct Splice {
    head: usize,
    rows: Arc<[Row]>,
    tail: usize,
}

pub fn rows_of(outline: &Outline) -> Vec<Row> {
    let entries = outline.entries.iter();
    entries.map(|entry| Row(entry.element.id, entry.depth, entry.element.to_string())).collect()
}

impl Splice {
    pub fn whole(rows: Arc<[Row]>) -> Self {
        Self { head: 0, rows, tail: 0 }
    }

    /// Returns `None` if nothing differs.
    pub fn between(old: &[Row], new: &[Row]) -> Option<Self> {
        let is_same = |(one, other): &(&Row, &Row)| one == other;
        let head = old.iter().zip(new).take_while(is_same).count();
        let (old, new) = (&old[head..], &new[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        (old.len().max(new.len()) > 0).then(|| Self {
            head,
            rows: new[..new.len() - tail].into(),
            tail,
        })
    }
}

#[cfg(test)]
pub mod tests {
    use proptest::prelude::*;
    use xamine_protocol::ElementId;

    use super::*;

    pub fn any_rows() -> impl Strategy<Value = Vec<Row>> {
        let row = (0u32..3).prop_map(|id| Row(Ref(ElementId(id)), 0, String::new()));
        prop::collection::vec(row, 0..6)
    }

    pub fn apply(old: &[Row], splice: &Splice) -> Vec<Row> {
        [&old[..splice.head], &splice.rows, &old[old.len() - splice.tail..]].concat()
    }

    proptest! {
        #[test]
        fn a_splice_turns_the_old_rows_into_the_new(old in any_rows(), new in any_rows()) {
            match Splice::between(&old, &new) {
                Some(splice) => prop_assert_eq!(apply(&old, &splice), new),
                None => prop_assert_eq!(old, new),
            }
        }
    }
}
