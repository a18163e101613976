//! What the pointer is over, as the framework itself has it.

use schemars::JsonSchema;
use xamine_base::prelude::*;
use xamine_protocol::{ElementId, Point, PointerButton, PointerCall, PointerReply, Role, State};
use xamine_tree::{Action, Element, Selector, Summary, audit::Scene};

use crate::{app::App, capture::layer_of};

const PATH_SHOWN: usize = 8;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PointerFacts {
    pub point: Point,
    /// `window`, `dialog`, `popup`, `tooltip`, or `none` outside them all.
    pub layer_kind: &'static str,
    /// The element that takes the input and its ancestors, without template parts.
    pub hit_path: Vec<Summary>,
    pub entered: Vec<Summary>,
    pub left: Vec<Summary>,
    pub captor: Option<Summary>,
    pub pressed: Vec<PointerButton>,
    /// A control that is drawn at the point and does not get the input.
    pub missed: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hover_parent: Option<HoverParent>,
    #[serde(skip)]
    pub lineage: Vec<ElementId>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HoverParent {
    pub element: Summary,
    pub is_hovered: bool,
}

impl PointerFacts {
    /// `None` when no input has put the pointer in this window.
    pub fn read(
        app: &mut App,
        window: ElementId,
        before: &PointerReply,
        hover_parent: Option<&Selector>,
    ) -> Result<Option<Self>> {
        let now = app.call(PointerCall { window })?;
        let Some(point) = now.point else { return Ok(None) };
        let (tree, looks) = app.tree_with_looks(Some(window))?;
        let hit = now.hit.and_then(|id| tree.get(id));
        let lineage: Vec<_> = hit.into_iter().flat_map(Element::lineage).collect();
        let is_telling = |element: &Element<'_>| {
            !element.is_template_part()
                && element.control() == *element
                && (element.name().is_some() || element.takes_clicks())
        };
        let only_in = |these: &PointerReply, those: &PointerReply| {
            let ids = these.hovered.iter().filter(|id| !those.hovered.contains(id));
            ids.filter_map(|id| tree.get(*id))
                .filter(is_telling)
                .filter(|element| element.role() != Role::Window)
                .take(PATH_SHOWN)
                .map(Element::summary)
                .collect()
        };
        let scene = Scene::new(&tree, &looks);
        let is_drawn_there = |element: &Element<'_>| {
            element.is_visible()
                && !element.is_template_part()
                && element.supports(Action::Focus)
                && scene.shown(*element).contains(point)
                && hit.is_none_or(|hit| layer_of(hit) == layer_of(*element))
        };
        let drawn = tree.elements().rev().find(is_drawn_there);
        let is_in = |role| lineage.iter().any(|above| above.role() == role);
        let parent = hover_parent.map(|selector| app.resolve(selector)).transpose()?;
        Ok(Some(Self {
            point,
            layer_kind: match hit {
                None => "none",
                Some(_) if is_in(Role::ToolTip) => "tooltip",
                Some(_) if is_in(Role::Popup) => "popup",
                Some(hit) if hit.window().is(State::Modal) => "dialog",
                Some(_) => "window",
            },
            hit_path: lineage
                .iter()
                .copied()
                .filter(|above| is_telling(above) || Some(*above) == hit.map(Element::control))
                .take(PATH_SHOWN)
                .map(Element::summary)
                .collect(),
            entered: only_in(&now, before),
            left: only_in(before, &now),
            captor: now.captured_by.and_then(|id| Some(tree.get(id)?.control().summary())),
            missed: drawn.filter(|drawn| !lineage.contains(drawn)).map(Element::summary),
            hover_parent: parent.map(|parent| HoverParent {
                element: parent.element().summary(),
                is_hovered: now.hovered.contains(&parent.id()),
            }),
            pressed: now.pressed,
            lineage: lineage.into_iter().map(Element::id).collect(),
        }))
    }

    pub fn lines(&self) -> Vec<String> {
        let listed =
            |elements: &[Summary], between: &str| elements.iter().map(Summary::brief).join(between);
        let mut lines = vec![match self.layer_kind {
            "none" => format!("  at {}: nothing", self.point),
            layer => {
                format!("  at {} in the {layer}: {}", self.point, listed(&self.hit_path, " in "))
            }
        }];
        for (word, elements) in [
            ("entered", &self.entered[..]),
            ("left", &self.left),
            ("captured by", self.captor.as_slice()),
        ] {
            if !elements.is_empty() {
                lines.push(format!("  {word} {}", listed(elements, ", ")));
            }
        }
        if let Some(missed) = &self.missed {
            let (name, id) = (missed.brief(), missed.id);
            lines.push(format!(
                "  {name} is drawn there, and does not get the input: xamine why {id}"
            ));
        }
        if let Some(parent) = &self.hover_parent {
            let state = if parent.is_hovered {
                "hovered"
            } else {
                "not hovered, so what it does on a pointer exit can run"
            };
            lines.push(format!("  {} is {state}", parent.element.brief()));
        }
        lines
    }
}
