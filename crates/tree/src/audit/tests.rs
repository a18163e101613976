//! Each rule's own case and near miss are in the suite, on real apps.

use std::collections::HashSet;

use proptest::prelude::*;
use xamine_protocol::{Look, Rect};

use super::*;
use crate::fixture;

fn any_look() -> impl Strategy<Value = Look> {
    let rect =
        || {
            (-20.0..60.0, -20.0..60.0, 0.0..60.0, 0.0..60.0)
                .prop_map(|(x, y, width, height)| Rect { x, y, width, height })
        };
    let color = || prop_oneof![Just(0), Just(u32::MAX), any::<u32>()];
    let qualities = prop_oneof![3 => Just(0), 1 => any::<u32>()];
    (
        rect(),
        prop::option::weighted(0.2, rect()),
        prop::option::of(rect()),
        color(),
        color(),
        0.0..30.0,
        qualities,
        prop::collection::vec(0.0..30.0, 0..6),
    )
        .prop_map(
            |(bounds, clip, text_bounds, fill, foreground, font_size, qualities, radii)| Look {
                runs: Vec::new(),
                backdrop: None,
                bounds,
                clip,
                text_bounds,
                fill,
                foreground,
                font_size,
                qualities,
                transparency: 0.0,
                radii,
            },
        )
}

fn fingerprints(source: &str) -> Vec<(String, usize)> {
    let tree = fixture::tree(source);
    let looks = vec![
        Look {
            bounds: Rect { x: 0.0, y: 0.0, width: 30.0, height: 30.0 },
            ..Default::default()
        };
        tree.len()
    ];
    findings(&Scene::new(&tree, &looks), &[&RULES[0]])
        .into_iter()
        .map(|finding| (finding.fingerprint, finding.elements.len()))
        .collect()
}

#[test]
fn a_fingerprint_outlasts_wrappers_neighbours_and_rows() {
    let before =
        fingerprints("Window\n  Button #go\n  ListBox #list\n    ListBoxItem row=0\n      Button");
    let after = fingerprints(
        "Window\n  TextBlock 'New'\n  Border\n    Button #go e70\n  ListBox #list\n    ListBoxItem row=5\n      Button\n    ListBoxItem row=6\n      Button",
    );
    assert_eq!(after, [before[0].clone(), (before[1].0.clone(), 2)]);
    // Baselines hold these.
    insta::assert_snapshot!(format!("{before:?}"), @r#"[("3decb5e7323e95b9", 1), ("1b0bcdca02aaaab7", 1)]"#);
}

#[test]
fn a_rule_is_named_by_whole_parts() {
    let named = |name| RULES.iter().filter(|rule| rule.is_named(name)).count();
    assert_eq!(
        ["layout", "design.surface", "contrast", "layout.overlap", "lay", ""].map(named),
        [4, 2, 2, 1, 0, 0]
    );
}

proptest! {
    #[test]
    fn any_scene_gives_distinct_findings_about_the_apps_own_elements(tree in fixture::any_tree(), looks in prop::collection::vec(any_look(), 0..40)) {
        let found = findings(&Scene::new(&tree, &looks), &Vec::from_iter(RULES));
        prop_assert_eq!(found.iter().map(|finding| &finding.fingerprint).collect::<HashSet<_>>().len(), found.len());
        prop_assert!(found.iter().flat_map(|finding| &finding.elements).all(|element| element.is_visible() && element.template_owner().is_none()));
        prop_assert!(found.is_sorted_by_key(|finding| finding.rule.severity));
    }
}
