//! All that is known of one node.

use indexmap::IndexMap;
use xamine_commands::look::{
    details::Details,
    inspect::{Ancestor, Inspect, Inspection},
    why::Why,
};
use xamine_driver::{explain::Cause, properties::Property};
use xamine_protocol::{BindingRecord, BindingState, REDACTED, Size, TreeKind, ValueSource};

use super::{
    envelope::ToolResult,
    scope::{NodeArgs, brief, node_id},
    trees,
};
use crate::prelude::*;

/// These properties are listed whatever their value. Any other is listed when it is set.
#[rustfmt::skip]
const ALWAYS_LISTED: &[&str] = &[
    "Background", "Foreground", "BorderBrush", "BorderThickness", "CornerRadius", "Opacity", "FontFamily", "FontSize",
    "FontWeight", "Text", "Width", "Height", "MinWidth", "MinHeight", "MaxWidth", "MaxHeight", "Margin", "Padding",
    "HorizontalAlignment", "VerticalAlignment", "IsVisible", "Visibility", "IsEnabled",
];
const MAX_PROPERTIES: usize = 64;

pub fn inspect(args: NodeArgs, cx: &Context) -> Result<ToolResult> {
    args.run(cx, |cx| {
        let node = cx.call(Inspect {
            properties: true,
            defaults: true,
            bindings: true,
            styles: true,
            accessibility: true,
            ancestors: true,
            limit: 1000,
            ..Inspect::new(args.selector()?)
        })?;

        let properties = node.properties.iter().flat_map(|page| &page.items);
        let properties = properties.filter(|property| is_listed(property)).take(MAX_PROPERTIES);
        let fields: IndexMap<_, _> =
            node.debug_state.iter().map(|it| (&it.name, &it.value)).collect();
        ToolResult::of(answer!(InspectedNode {
            #[serde(flatten)]
            head: args.window.head(args.tree_kind, Some(node.element.id)),
            #[serde(flatten)]
            summary: summary_of(args.tree_kind, &node),
            classes: &node.classes,
            computed_properties: properties.map(computed_property).collect_vec(),
            source_map: source_map(&node),
            layout_explanation: layout(&args, &node, cx)?,
            scroll_state: node.viewport,
            binding_state: answer!(Bindings {
                data_context_type: &node.data_context_type,
                bound_properties: node.binding_details.iter().flatten().map(binding).collect_vec(),
            }),
            accessibility_state: &node.accessibility,
            validation_state: answer!(Validation {
                has_errors: !node.validation_errors.is_empty(),
                errors: &node.validation_errors,
            }),
            debug_state: (!fields.is_empty()).then_some(answer!(DebugState { fields })),
        }))
    })
}

pub fn explain(args: NodeArgs, cx: &Context) -> Result<ToolResult> {
    args.run(cx, |cx| {
        let node = cx.call(Inspect { ancestors: true, ..Inspect::new(args.selector()?) })?;

        ToolResult::of(answer!(Explained {
            #[serde(flatten)]
            head: args.window.head(args.tree_kind, Some(node.element.id)),
            node_id: node_id(args.tree_kind, node.element.id),
            explanation: layout(&args, &node, cx)?,
        }))
    })
}

pub fn summary_of(kind: TreeKind, node: &Inspection) -> impl Serialize + use<> {
    let details = Details {
        full_type: node.full_type.clone(),
        window: node.window,
        level: node.depth,
        child_count: node.child_count,
        automation_id: node.automation_id.clone(),
        bounds: node.bounds,
        visible_bounds: node.visible_bounds,
        actions: node.actions.clone(),
        data_context_type: node.data_context_type.clone(),
        bindings: node.bindings.clone(),
    };
    trees::summary(kind, &node.element, &details, Some(node.bounds))
}

fn layout(args: &NodeArgs, node: &Inspection, cx: &Context) -> Result<impl Serialize> {
    let causes = cx.call(Why { target: args.selector()?, property: None })?.causes;
    let summary = causes.first().map(|cause| cause.message.clone());
    let reasons = causes.into_iter().map(|Cause { kind, message, responsible, source, .. }| {
        answer!(Reason { code: kind, message, responsible, source })
    });
    let cell =
        node.cell.as_ref().map(|cell| Size { width: cell.column.size, height: cell.row.size });
    Ok(answer!(Layout {
        summary,
        reasons: reasons.collect_vec(),
        desired_size: node.desired_size,
        bounds: node.bounds,
        visible_bounds: node.visible_bounds,
        available_size: cell.or(node.ancestors.first().map(|parent| parent.bounds.size())),
        grid: &node.cell,
        scroll_viewport: node.viewport,
        clipping_ancestors: node.ancestors.iter().filter(|it| it.clips).map(ancestor).collect_vec(),
        ancestors: node.ancestors.iter().map(ancestor).collect_vec(),
    }))
}

fn ancestor(ancestor: &Ancestor) -> impl Serialize {
    answer!(Metrics {
        #[serde(flatten)]
        node: brief(&ancestor.element),
        bounds: ancestor.bounds,
        clip_to_bounds: ancestor.clips,
    })
}

fn is_listed(property: &Property) -> bool {
    ALWAYS_LISTED.contains(&property.name.as_str())
        || !matches!(property.value_source, ValueSource::Default | ValueSource::Direct)
        || property.binding.is_some()
}

fn computed_property(property: &Property) -> impl Serialize {
    answer!(ComputedProperty {
        name: &property.name,
        value: if property.is_redacted { Some(REDACTED) } else { property.value.as_deref() },
        value_type: &property.type_name,
        source: property.value_source,
        diagnostic: &property.error,
    })
}

fn source_map(node: &Inspection) -> impl Serialize {
    let origins = node.styles.iter().flatten().filter(|style| style.is_active).map(|style| {
        let position = style.position.as_ref().map(|at| {
            answer!(Position {
                file: &at.file,
                line: at.line,
                column: at.column,
                inherited: at.inherited
            })
        });
        answer!(Origin { kind: style.source, owner: &style.owner, position })
    });
    let source = node.source.as_ref();
    answer!(SourceMap {
        status: if source.is_some() { "available" } else { "not_available" },
        file_path: source.map(|source| &source.file),
        line: source.map(|source| source.line),
        column: source.map(|source| source.column),
        x_name: &node.element.name,
        bindings: &node.bindings,
        origins: origins.collect_vec(),
    })
}

fn binding(record: &BindingRecord) -> impl Serialize {
    answer!(BoundProperty {
        property_name: &record.property,
        binding_type: &record.binding_type,
        binding_path: &record.path,
        element_name: &record.element_name,
        relative_source: &record.relative_source,
        mode: &record.mode,
        update_source_trigger: &record.update_source_trigger,
        converter_type_name: &record.converter_type_name,
        string_format: &record.string_format,
        fallback_value: &record.fallback_value,
        target_null_value: &record.target_null_value,
        source_type: &record.source_type,
        status: record.status,
        error: &record.error,
        data_context_is_null: record.data_context_is_null,
        data_context_type: &record.data_context_type,
        resolved_value: &record.resolved_value,
        steps: &record.steps,
        child_bindings: &record.child_bindings,
        resolved_value_status: match record.status {
            BindingState::Active if record.resolved_value.is_none() => "null",
            BindingState::Active => "resolved",
            BindingState::Inactive => "inactive",
            _ => "error",
        },
        is_compiled: record.binding_type.contains("Compiled"),
    })
}
