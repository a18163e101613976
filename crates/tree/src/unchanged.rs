//! Finds the large parts of a UI that two reads share, so that a comparison need not outline them.

use rustc_hash::{FxHashMap, FxHashSet};
use xamine_protocol::ElementId;

use crate::{Change, Element, Outline, UiTree, changes, outline::is_plumbing};

/// Comparing a smaller part saves no time.
const SMALLEST_PART: usize = 200;

/// Lists what changed between two reads of the screen.
pub fn changes_between(before: &UiTree, after: &UiTree) -> Vec<Change> {
    changes_outside(before, after, &unchanged_parts(before, after, SMALLEST_PART))
}

fn changes_outside(before: &UiTree, after: &UiTree, parts: &FxHashSet<ElementId>) -> Vec<Change> {
    changes(&Outline::outside(before, parts), &Outline::outside(after, parts))
}

/// A part's ancestors must be unchanged too, since it inherits from them. It must have a name, since an outline
/// keeps a named element whatever is in it.
fn unchanged_parts(before: &UiTree, after: &UiTree, smallest: usize) -> FxHashSet<ElementId> {
    let mut parts = FxHashSet::default();
    if !after.types().starts_with(before.types()) {
        return parts;
    }
    let mut pending = pairs(before.roots(), after.roots(), smallest);
    while let Some((old, new)) = pending.pop() {
        let is_part = new.name().is_some()
            && new.text_host().is_none()
            && !new.is_template_part()
            && new.cell().is_none()
            && !is_plumbing(new);
        if is_part && old.subtree().map(Element::node).eq(new.subtree().map(Element::node)) {
            parts.insert(new.id());
        } else {
            pending.extend(pairs(old.children(), new.children(), smallest));
        }
    }
    parts
}

/// Pairs the large elements that are the same in both, apart from what is in them.
fn pairs<'t>(
    old: impl Iterator<Item = Element<'t>>,
    new: impl Iterator<Item = Element<'t>>,
    smallest: usize,
) -> Vec<(Element<'t>, Element<'t>)> {
    let is_large = |element: &Element<'_>| element.end() - element.index() >= smallest;
    let old: FxHashMap<_, _> = old.filter(is_large).map(|own| (own.id(), own)).collect();
    new.filter(is_large)
        .filter_map(|own| Some((*old.get(&own.id())?, own)))
        .filter(|(old, new)| old.node() == new.node())
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_protocol::{NodeRun, TreeDelta};

    use super::*;
    use crate::fixture::any_tree;

    proptest! {
        #[test]
        fn leaving_out_unchanged_parts_loses_no_change(
            before in any_tree(), edited: prop::sample::Index, is_removed: bool,
        ) {
            prop_assume!(!before.is_empty());
            let element = before.at(edited.index(before.len()));
            let mut node = element.node().clone();
            node.text = Some("edited".to_owned());
            let rest = if is_removed { element.end() } else { element.index() + 1 };
            let runs = vec![
                NodeRun { start: 0, count: element.index() as u32, nodes: Vec::from_iter((!is_removed).then_some(node)) },
                NodeRun { start: rest as u32, count: u32::MAX, nodes: Vec::new() },
            ];
            let after = before.patched(TreeDelta { types: before.types().to_vec(), runs, ..Default::default() });
            prop_assert_eq!(
                changes_outside(&before, &after, &unchanged_parts(&before, &after, 1)),
                changes(&Outline::of(&before), &Outline::of(&after))
            );
        }
    }
}
