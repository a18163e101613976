//! All that is known of one node.

use xamine_base::Result;
use xamine_protocol::{BindingRecord, BindingState, ValueSource};

use super::{
    envelope::Outcome,
    fields::Fields,
    scope::{Node, node_id},
    trees::{head, summary},
};
use crate::compat::{
    native::Native,
    records::{Ancestor, Inspection, Property, Style},
};

/// These are listed whatever their value, and any other when it is set.
const ALWAYS_LISTED: &[&str] = &[
    "Background",
    "Foreground",
    "BorderBrush",
    "BorderThickness",
    "CornerRadius",
    "Opacity",
    "FontFamily",
    "FontSize",
    "FontWeight",
    "Text",
    "Width",
    "Height",
    "MinWidth",
    "MinHeight",
    "MaxWidth",
    "MaxHeight",
    "Margin",
    "Padding",
    "HorizontalAlignment",
    "VerticalAlignment",
    "IsVisible",
    "Visibility",
    "IsEnabled",
];
const MOST_PROPERTIES: usize = 64;

impl Node {
    pub fn inspect(self, native: &Native) -> Result<Outcome> {
        self.answer(native, |native| {
            let lists =
                ["properties", "defaults", "bindings", "styles", "accessibility", "ancestors"];
            let line = self.line("inspect").with("limit", [1000]);
            let own: Inspection =
                native.read(lists.iter().fold(line, |line, list| line.flag(list, true)))?;
            let properties =
                own.properties.iter().flat_map(|page| &page.items).filter(|property| {
                    ALWAYS_LISTED.contains(&property.name.as_str())
                        || !matches!(
                            property.value_source,
                            ValueSource::Default | ValueSource::Direct
                        )
                        || property.binding.is_some()
                });
            let validation = Fields::new()
                .with("hasErrors", !own.validation_errors.is_empty())
                .with("errors", &own.validation_errors);
            let debug = own
                .debug_state
                .iter()
                .fold(Fields::new(), |all, own| all.with(&own.name, &own.value));
            let kind = &self.kind.tree_kind;
            Ok(head(&self.window, kind)
                .and(summary(&self.window, kind, &own.element, &own.details)?)
                .with("classes", &own.classes)
                .with(
                    "computedProperties",
                    Vec::from_iter(properties.take(MOST_PROPERTIES).map(computed)),
                )
                .with("sourceMap", source_map(&own))
                .with("layoutExplanation", self.layout(native, &own)?)
                .with("scrollState", own.viewport)
                .with("bindingState", binding_state(&own)?)
                .with("accessibilityState", &own.accessibility)
                .with("validationState", validation)
                .with(
                    "debugState",
                    (!own.debug_state.is_empty()).then(|| Fields::new().with("fields", debug)),
                )
                .into())
        })
    }

    pub fn explain(self, native: &Native) -> Result<Outcome> {
        self.answer(native, |native| {
            let own: Inspection = native.read(self.line("inspect").flag("ancestors", true))?;
            Ok(head(&self.window, &self.kind.tree_kind)
                .with("nodeId", node_id(&self.kind.tree_kind, &own.element.id))
                .with("target", self.target(&own.element.id))
                .with("explanation", self.layout(native, &own)?)
                .into())
        })
    }

    fn layout(&self, native: &Native, own: &Inspection) -> Result<Fields> {
        let causes: Vec<Fields> = native.read::<Fields>(self.line("why"))?.list("causes")?;
        let reasons = causes.iter().map(|cause| {
            let reason = cause.clone().renamed(&[("kind", "code")]);
            reason.without(&["origin"])
        });
        let metrics = |above: &Ancestor| {
            let id = Fields::new().with("nodeId", node_id("visual", &above.element.id));
            let named =
                id.with("nodeType", &above.element.type_name).with("name", &above.element.name);
            named.with("bounds", above.bounds).with("clipToBounds", above.clips)
        };
        let clipping = own.ancestors.iter().filter(|above| above.clips);
        let parent = own.ancestors.first().map(|parent| parent.bounds.size());
        let available = own
            .cell
            .as_ref()
            .map(|cell| xamine_protocol::Size { width: cell.column.size, height: cell.row.size });
        Ok(Fields::new()
            .with("summary", causes.first().and_then(|cause| cause.text("message")))
            .with("reasons", Vec::from_iter(reasons))
            .with("desiredSize", own.desired_size)
            .with("bounds", own.details.bounds)
            .with("visibleBounds", own.details.visible_bounds)
            .with("availableSize", available.or(parent))
            .with("grid", &own.cell)
            .with("scrollViewport", own.viewport)
            .with("clippingAncestors", Vec::from_iter(clipping.map(metrics)))
            .with("ancestors", Vec::from_iter(own.ancestors.iter().map(metrics))))
    }
}

fn computed(property: &Property) -> Fields {
    let value = if property.is_redacted { Some("[REDACTED]") } else { property.value.as_deref() };
    Fields::new()
        .with("name", &property.name)
        .with("value", value)
        .with("valueType", &property.type_name)
        .with("source", property.value_source)
        .with("diagnostic", &property.error)
}

fn source_map(own: &Inspection) -> Fields {
    let origin = |style: &Style| {
        Fields::new()
            .with("kind", style.source)
            .with("owner", &style.owner)
            .with("position", &style.position)
    };
    let source = own.source.as_ref();
    Fields::new()
        .with("status", if source.is_some() { "available" } else { "not_available" })
        .with("filePath", source.map(|source| &source.file))
        .with("line", source.map(|source| source.line))
        .with("column", source.map(|source| source.column))
        .with("xName", &own.element.name)
        .with("bindings", &own.details.bindings)
        .with(
            "origins",
            Vec::from_iter(own.styles.iter().filter(|style| style.is_active).map(origin)),
        )
}

fn binding_state(own: &Inspection) -> Result<Fields> {
    let bound = |record: &BindingRecord| {
        let status = match record.status {
            BindingState::Active if record.resolved_value.is_none() => "null",
            BindingState::Active => "resolved",
            BindingState::Inactive => "inactive",
            _ => "error",
        };
        Ok(Fields::of(record)?
            .renamed(&[("property", "propertyName"), ("path", "bindingPath")])
            .with("resolvedValueStatus", status)
            .with("isCompiled", record.binding_type.contains("Compiled")))
    };
    let properties = own.binding_details.iter().map(bound).collect::<Result<Vec<_>>>()?;
    Ok(Fields::new()
        .with("dataContextType", &own.details.data_context_type)
        .with("boundProperties", properties))
}
