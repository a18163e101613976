//! Gives the time of layout and styling to elements and styles.

use xamine_base::prelude::*;
use xamine_driver::{App, problem::element_label};
use xamine_protocol::{ElementId, LayoutTimesCall, ProblemFact, ProblemKind, ScanCall};
use xamine_tree::Ref;

use crate::{Cost, CostKind};

/// Adds the costliest elements and styles, and takes their time out of that of layout as a whole.
pub(crate) fn itemize(app: &mut App, costs: &mut Vec<Cost>, least_ms: u64) -> Result<()> {
    let times = app.call(LayoutTimesCall {})?;
    let mut lists = app.call(ScanCall::default())?.problems;
    lists.retain(|fact| matches!(fact.kind, ProblemKind::EagerList | ProblemKind::UnboundedList));
    let locations = app.locations();
    let mut items = Vec::new();
    for time in times.elements {
        let list = lists.iter().find(|list| list.element.is_some() && list.element == time.element);
        let is_styled = time.style_micros / 1000 >= least_ms;
        let work = if is_styled { "layout and styling" } else { "layout" };
        items.push(Cost {
            name: format!("{work} of {}", label(&time.type_name, time.name, time.element)),
            source: locations.of(time.source),
            element: time.element,
            unvirtualized_rows: list.map(ProblemFact::item_count),
            ..Cost::of(CostKind::Layout, (time.layout_micros + time.style_micros) / 1000)
        });
    }
    items.retain(|item| item.ms >= least_ms);
    if let Some(whole) = costs.iter_mut().find(|cost| cost.kind == CostKind::Layout) {
        if !items.is_empty() {
            whole.name = "other layout".to_owned();
            whole.ms = whole.ms.saturating_sub(items.iter().map(|item| item.ms).sum());
        } else if let Some(list) = lists.into_iter().max_by_key(ProblemFact::item_count)
            && !times.is_known
        {
            whole.unvirtualized_rows = Some(list.item_count());
            let type_name = list.element_type.unwrap_or_default();
            whole.name = format!(
                "layout, probably of {}",
                label(&type_name, list.element_name, list.element)
            );
            (whole.source, whole.element) = (locations.of(list.source), list.element);
        }
    }
    items.extend(times.styles.into_iter().map(|style| Cost {
        name: format!("matching the style {}", style.selector),
        source: locations.of(style.source),
        ..Cost::of(CostKind::Styling, style.micros / 1000)
    }));
    costs.extend(items);
    costs.retain(|cost| cost.ms > 0);
    Ok(())
}

fn label(type_name: &str, name: Option<String>, id: Option<ElementId>) -> String {
    element_label(Some(type_name), name.as_deref(), id.map(Ref))
}
