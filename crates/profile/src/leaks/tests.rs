//! Which objects count as unused, on heaps that are written here.

use std::collections::BTreeSet;

use proptest::{collection::vec, prelude::*};
use xamine_protocol::{DumpedType, HeapTypeFact, NamedPath, ViewKind};
use xamine_trace::{HeapType, Root, RootKind};

use super::{path::Held, *};

const NAMES: [&str; 7] = [
    "Xamine.Probe.Leaks.InUse[]",
    "Shop.Dialog",
    "Shop.RowViewModel",
    "System.EventHandler",
    "System.Object[]",
    "Xamine.Probe.Cache",
    "Shop.Service",
];
const IN_USE: u32 = 0;
const WINDOW: u32 = 1;
const MODEL: u32 = 2;
const HANDLER: u32 = 3;
const ARRAY: u32 = 4;
const PROBE: u32 = 5;
const SERVICE: u32 = 6;

/// A static field holds the first object.
fn heap_of(objects: &[(u32, Vec<Object>)]) -> (Heap, Classes) {
    let named = |(handle, name): (u64, &str)| HeapType { handle, token: 0, name: name.to_owned() };
    let mut types = (0..).zip(NAMES).map(named).collect_vec();
    let facts = NAMES.iter().filter(|name| name.starts_with("Shop.")).map(|&name| HeapTypeFact {
        dumped: DumpedType { name: name.to_owned(), token: 0 },
        full_name: name.to_owned(),
        is_app: true,
        is_delegate: false,
        view: (name == NAMES[WINDOW as usize]).then_some(ViewKind::Window),
    });
    let classes = Classes::new(&mut types, &facts.collect_vec(), &BTreeSet::new());
    let root = Root { object: 0, kind: RootKind::Static("All".into()) };
    (Heap::of_graph(types, objects, vec![root]), classes)
}

/// Returns the unused objects of each holder, and how many only the probe holds.
fn unused(objects: &[(u32, Vec<Object>)]) -> (Vec<Vec<Object>>, usize) {
    let (heap, classes) = heap_of(objects);
    let survivors = Survivors::find(&heap, &classes, IN_USE.into());
    (survivors.groups.into_iter().map(|group| group.objects).collect(), survivors.held_by_probe)
}

fn counts_of(objects: &[(u32, Vec<Object>)]) -> Counts {
    let (heap, classes) = heap_of(objects);
    counts(&heap, &Survivors::find(&heap, &classes, IN_USE.into()).groups)
}

#[test]
fn a_view_model_is_in_use_if_it_is_owned_and_not_if_it_only_listens() {
    let objects = [
        (MODEL, vec![1, 3]),
        (ARRAY, vec![2]),
        (MODEL, vec![]),
        (SERVICE, vec![4]),
        (HANDLER, vec![5]),
        (MODEL, vec![]),
        (IN_USE, vec![0]),
    ];
    assert_eq!(unused(&objects), (vec![vec![5]], 0));
}

#[test]
fn only_what_has_grown_since_the_baseline_is_a_candidate() {
    let windows = |number: Object| {
        let held = (0..number).map(|_| (WINDOW, vec![]));
        std::iter::once((ARRAY, (1..=number).collect())).chain(held).collect_vec()
    };
    let (heap, classes) = heap_of(&windows(4));
    let groups = Survivors::find(&heap, &classes, IN_USE.into()).groups;
    let now = counts(&heap, &groups);
    let growth_since = |baseline: Option<&Counts>| {
        candidates(&heap, &groups, baseline, &now, 3).iter().map(|own| own.growth).collect_vec()
    };
    let (one, four) = (counts_of(&windows(1)), counts_of(&windows(4)));
    assert_eq!(growth_since(None), [None]);
    assert_eq!(growth_since(Some(&one)), [Some(3)]);
    assert_eq!(growth_since(Some(&four)), []);
    assert_eq!(growing_classes(Some(&one), &four, 3).len(), 1);
    assert!(growing_classes(Some(&one), &four, 4).is_empty());
}

#[test]
fn the_probe_is_no_holder() {
    let objects = [(ARRAY, vec![1]), (PROBE, vec![2]), (WINDOW, vec![]), (WINDOW, vec![])];
    assert_eq!(unused(&objects), (vec![], 1));
}

#[test]
fn a_chain_of_windows_grows_under_one_holder() {
    let chain = |length: Object| {
        let links = (1..length).map(|next| (WINDOW, vec![next]));
        counts_of(&links.chain([(WINDOW, vec![])]).collect_vec())
    };
    let (before, after) = (chain(1), chain(4));
    let [(holder, name)] = after.keys().collect_vec()[..] else { panic!("there is one holder") };
    assert_eq!(growth(&before, &after, holder, name), 3);
}

#[test]
fn a_new_holder_of_the_same_windows_is_no_growth() {
    let under = |holder| counts_of(&[(holder, vec![1, 2]), (WINDOW, vec![]), (WINDOW, vec![])]);
    let (before, after) = (under(ARRAY), under(SERVICE));
    assert!(after.keys().all(|(holder, name)| growth(&before, &after, holder, name) == 0));
}

#[test]
fn a_path_without_fields_says_so() {
    let held = ["System.Object[]", "Shop.Service", "System.EventHandler", "Shop.Dialog"].map(
        |type_name| Held { type_name, is_app: type_name.starts_with("Shop"), is_on_screen: false },
    );
    assert_eq!(
        HoldingPath::of(&RootKind::Stack, &held, &NamedPath::default()).to_string(),
        "a local variable > Service > ... > Dialog  (some fields are unknown)"
    );
}

proptest! {
    #[test]
    fn each_closed_window_that_the_app_holds_is_in_one_group(
        objects in (1..12u32).prop_flat_map(|number| vec((prop::sample::select(vec![WINDOW, HANDLER, ARRAY, SERVICE]), vec(0..number, 0..3)), number as usize))
    ) {
        let alive = heap_of(&objects).0.reach([0], |_| true);
        let windows = (0..).zip(&objects).filter(|(object, (own, _))| *own == WINDOW && alive.has(*object));
        prop_assert_eq!(unused(&objects).0.concat().into_iter().sorted().collect_vec(), windows.map(|(object, _)| object).collect_vec());
    }
}
