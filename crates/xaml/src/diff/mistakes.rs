//! Finds markup that each of its fragments would load, but that fails as a whole.

use std::collections::HashMap;

use itertools::Itertools;
use roxmltree::Node;
use xamine_protocol::{Framework, MemberKind, ObjectKind};

use super::{
    Obstacle,
    keys::{keys_used_by, written_key},
    model::{Model, Shape},
    names::name_in_view,
};
use crate::markup::key_of;

pub(super) fn find(model: &Model, framework: Framework) -> Vec<Obstacle> {
    let mistake = |node, reason| Obstacle { is_mistake: true, ..Obstacle::at(node, reason) };
    let elements = model.objects.iter().filter(|object| object.kind == ObjectKind::Element);
    let named = elements.filter_map(|object| Some((name_in_view(object.node)?, object.node)));
    let mut found = named
        .duplicates_by(|(name, _)| *name)
        .map(|(name, node)| mistake(node, format!("two elements have the name {name}")))
        .collect_vec();
    for object in &model.objects {
        for member in &object.members {
            if member.shape == Shape::Entries {
                let keys =
                    member.nodes.iter().filter_map(|node| Some((written_key(*node)?, *node)));
                let twice = keys.duplicates_by(|(key, _)| key.clone());
                found.extend(
                    twice.map(|(key, node)| {
                        mistake(node, format!("two resources have the key {key}"))
                    }),
                );
            }
            let mut children = member.nodes.iter().filter(|node| node.is_element());
            if let Some(second) = children.nth(1).filter(|_| {
                member.kind != MemberKind::List
                    && (member.is_named("Child") || member.is_named("Content"))
            }) {
                found.push(mistake(
                    *second,
                    format!("a {} can have only one child", object.node.tag_name().name()),
                ));
            }
        }
        // Whether this is an error depends on the framework and the property, so a build must decide.
        let twice = object
            .members
            .iter()
            .duplicates_by(|member| member.id)
            .filter_map(|member| member.name.as_ref());
        found.extend(
            twice.map(|own| Obstacle::at(object.node, format!("{} is set twice", own.name))),
        );
    }
    if framework == Framework::Wpf {
        found.extend(uses_before_definition(model.objects[0].node));
    }
    found
}

/// A fragment would find the later entry in the live dictionary, where a new start finds another or none.
fn uses_before_definition(root: Node) -> Vec<Obstacle> {
    let mut definitions = HashMap::new();
    for node in root.descendants() {
        if let Some(key) = key_of(node) {
            definitions.entry(key).or_insert(node.range().start);
        }
    }
    let early = |node| {
        let is_later = |key: &String| {
            definitions.get(key.as_str()).is_some_and(|at| *at > Node::range(&node).start)
        };
        let key = keys_used_by(node).find(is_later)?;
        Some(Obstacle::at(node, format!("the resource {key} is used before it is defined")))
    };
    root.descendants().filter_map(early).collect()
}
