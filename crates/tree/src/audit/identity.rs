//! Names each finding in a way that outlasts restarts, and edits elsewhere in the file.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use xamine_protocol::Role;

use super::{Rule, Scene, scene::row_of};
use crate::{Element, roles};

#[derive(Debug)]
pub struct Finding<'t> {
    pub rule: &'static Rule,
    pub message: String,
    pub fingerprint: String,
    /// There are several elements when a row template has the fault.
    pub elements: Vec<Element<'t>>,
}

/// Returns the findings by severity, and then in tree order.
pub fn findings<'t>(scene: &Scene<'t>, rules: &[&'static Rule]) -> Vec<Finding<'t>> {
    let mut all: Vec<Finding<'t>> = Vec::new();
    for rule in rules {
        let mut known: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (element, message) in (rule.check)(scene) {
            let identity = identity(element);
            let alike = known.entry(identity.clone()).or_default();
            match alike.first() {
                Some(first) if row_of(element).is_some() => all[*first].elements.push(element),
                _ => {
                    let digest =
                        Sha256::digest(format!("{}\n{identity}\n{}", rule.id, alike.len()));
                    let fingerprint = hex::encode(&digest[..8]);
                    alike.push(all.len());
                    all.push(Finding { rule, message, fingerprint, elements: vec![element] });
                }
            }
        }
    }
    all.sort_by_key(|finding| (finding.rule.severity, finding.elements[0].index()));
    all
}

/// Identifies an element by its name and by the names and views around it. A row's data and position are left out.
fn identity(element: Element<'_>) -> String {
    let is_landmark = |above: &Element<'_>| {
        *above == element
            || (above.template_owner().is_none()
                && (above.name().is_some()
                    || matches!(above.role(), Role::Window | Role::Pane | Role::Custom)))
    };
    let mut path: Vec<_> = element
        .lineage()
        .filter(is_landmark)
        .map(|above| format!("{}#{}", above.type_name(), above.name().unwrap_or_default()))
        .collect();
    let control = element.control();
    if element.name().is_none() {
        if let Some(row) = row_of(element) {
            let in_row = element.lineage().take_while(|above| *above != row);
            path.extend(in_row.map(|above| place_among_siblings(above).to_string()));
        } else if roles::is_operated(control.role()) {
            path.extend(control.text());
        }
    }
    path.join("\n")
}

fn place_among_siblings(element: Element<'_>) -> usize {
    element
        .parent()
        .and_then(|parent| parent.children().take(100).position(|child| child == element))
        .unwrap_or(0)
}
