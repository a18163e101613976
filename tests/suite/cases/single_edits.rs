//! Compares each edit with a restart of its own. A restart replays all earlier actions, so each table has its own app.

use crate::harness::{Edit, Setup, compare_with_restarts};

pub fn compare_each(Setup { flavor, .. }: Setup, table: &str) {
    let mut edits = Edit::of_table(table, flavor);
    Edit::keep_the_named(&mut edits);
    compare_with_restarts(flavor, &edits, 1);
}
