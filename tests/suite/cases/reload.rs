//! What `reload` does with the edits of the tables in `reload/` must equal what one `restart --replay` does.

use std::env;

use crate::harness::{Edit, Setup, compare_with_restarts};

crate::list! {
    Frameworks: equals_a_restart;
}

const FEWEST_EDITS: usize = 50;

fn equals_a_restart(Setup { flavor, .. }: Setup) {
    let mut edits = Edit::all(flavor);
    if !Edit::keep_the_named(&mut edits) {
        let wants_all = env::var_os("XAMINE_EVERY_SETUP").is_some();
        edits.retain(|edit| edit.is_usual || wants_all);
        assert!(edits.len() >= FEWEST_EDITS);
    }
    // A new view needs the most from the probe, so it comes while no earlier reload has prepared anything.
    edits.sort_by_key(|edit| edit.name != "add-a-view");
    compare_with_restarts(flavor, &edits, edits.len());
}
