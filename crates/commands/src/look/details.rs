//! What `tree --details` and `find --details` add to each element.

use std::collections::HashMap;

use schemars::JsonSchema;
use xamine_protocol::{BindingFact, BindingKind, DetailsCall, ElementDetails, ElementId, Rect};
use xamine_tree::{Action, Element, Ref};

use crate::prelude::*;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub full_type: String,
    pub window: Ref,
    /// The number of ancestors.
    pub level: u32,
    pub child_count: usize,
    pub automation_id: Option<String>,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    pub actions: Vec<Action>,
    pub data_context_type: Option<String>,
    pub bindings: Vec<BindingFact>,
}

impl Details {
    /// Reads nothing unless details were asked for.
    pub fn read(
        app: &mut App,
        elements: &[Element<'_>],
        are_wanted: bool,
    ) -> Result<HashMap<ElementId, Self>> {
        let elements = if are_wanted { elements } else { &[] };
        let mut read = read_facts(app, elements.iter().map(|element| element.id()).collect())?;

        let of_element = |element: &Element<'_>| {
            let mut facts = read.remove(&element.id()).unwrap_or_default();
            facts.bindings.retain(|binding| binding.kind != BindingKind::DynamicResource);
            let geometry = facts.geometry.unwrap_or_default();
            let details = Self {
                full_type: element.full_type(),
                window: Ref(element.window().id()),
                level: element.node().depth,
                child_count: element.children().count(),
                automation_id: element.extras().automation_id.clone(),
                bounds: geometry.bounds,
                visible_bounds: geometry.visible_bounds,
                actions: element.actions(),
                data_context_type: facts.data_context_type,
                bindings: facts.bindings,
            };
            (element.id(), details)
        };
        Ok(elements.iter().map(of_element).collect())
    }

    pub fn inline(details: Option<&Self>) -> String {
        prefixed(" at ", details.map(|details| details.bounds))
    }
}

pub(crate) fn read_facts(
    app: &mut App,
    elements: Vec<ElementId>,
) -> Result<HashMap<ElementId, ElementDetails>> {
    let call = DetailsCall {
        elements,
        geometry: true,
        origin: true,
        bindings: true,
        ..Default::default()
    };
    app.details_by_id(call)
}
