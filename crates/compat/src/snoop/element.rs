//! One node: its summary, ancestors, resources, triggers and behaviours.

use rmcp::model::CallToolResult;
use xamine_commands::look::inspect::{Inspect, Inspection};
use xamine_protocol::StyleSource;
use xamine_tree::{Selector, ShownState, Summary};

use super::{
    ids::{APPLICATION, Ids, NodeArgs, resolve_or_main_window},
    pages::Paging,
    respond,
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct AncestorsArgs {
    #[command(flatten)]
    node: NodeArgs,
    /// All without it
    #[arg(long)]
    max_levels: Option<u32>,
}

#[derive(clap::Args)]
pub struct ResourcesArgs {
    /// An id or a path; the main window without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// Only keys with this text
    #[arg(long, alias = "key")]
    resource_key: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

pub fn inspect(args: NodeArgs, cx: &Context) -> Result<CallToolResult> {
    let node = with_ancestors(cx, args.target(cx)?)?;
    let ids = Ids::read(cx)?;
    let binding_errors = node.bindings.iter().filter(|binding| binding.error.is_some()).count();
    respond(answer!(Inspected {
        node_id: ids.of(node.element.id, node.window),
        type_name: &node.element.type_name,
        name: node.element.name.as_deref().unwrap_or_default(),
        display_name: display_name(&node.element),
        path: type_path(&node),
        parent_node_id: node.parent.map_or(APPLICATION.to_owned(), |id| ids.of(id, node.window)),
        child_count: node.child_count,
        depth: node.depth + 1,
        dispatcher_id: ids.dispatcher(node.window),
        is_visible: !node.element.has(ShownState::Hidden),
        actual_width: node.bounds.width,
        actual_height: node.bounds.height,
        data_context_type: &node.data_context_type,
        has_binding_errors: binding_errors > 0,
        binding_error_count: binding_errors,
        // These two are null, as in the original: they have tools of their own.
        trigger_count: (),
        behavior_count: (),
    }))
}

pub fn ancestors(args: AncestorsArgs, cx: &Context) -> Result<CallToolResult> {
    let node = with_ancestors(cx, args.node.target(cx)?)?;
    let ids = Ids::read(cx)?;
    let levels = args.max_levels.unwrap_or(u32::MAX) as usize;
    let ancestors = node.ancestors.into_iter().take(levels).map(|ancestor| {
        answer!(Ancestor {
            node_id: ids.of(ancestor.element.id, node.window),
            type_name: ancestor.element.type_name,
            name: ancestor.element.name.unwrap_or_default(),
            data_context_type: ancestor.data_context_type,
        })
    });
    respond(ancestors.collect_vec())
}

pub fn resources(args: ResourcesArgs, cx: &Context) -> Result<CallToolResult> {
    let node = cx.call(Inspect {
        resources: true,
        filter: args.resource_key,
        limit: args.paging.limit(50),
        cursor: args.paging.cursor(),
        ..Inspect::new(Selector::of(resolve_or_main_window(cx, args.node_id.as_deref())?))
    })?;
    args.paging.answer(node.resources.unwrap_or_default(), |resource| {
        answer!(Resource {
            key: resource.key,
            value_type_name: resource.value_type_name,
            value_summary: resource.value.or(resource.error),
            origin: resource.origin,
            dictionary_source: resource.dictionary_source,
        })
    })
}

pub fn triggers(args: NodeArgs, cx: &Context) -> Result<CallToolResult> {
    let node = cx.call(Inspect { triggers: true, ..Inspect::new(args.target(cx)?) })?;
    let pair = |property, value| answer!(PropertyValue { property, value });
    let triggers = node.triggers.iter().flatten().map(|style| {
        let conditions = style.conditions.iter().map(|it| pair(&it.property, &it.value));
        answer!(Trigger {
            trigger_type: &style.trigger_type,
            is_active: style.is_active,
            source: match style.source {
                StyleSource::Style | StyleSource::Theme => "Style",
                StyleSource::ControlTemplate => "ControlTemplate",
                StyleSource::DataTemplate => "DataTemplate",
                StyleSource::Element => "Element",
            },
            conditions: conditions.collect_vec(),
            setters: style.setters.iter().map(|it| pair(&it.property, &it.value)).collect_vec(),
        })
    });
    respond(triggers.collect_vec())
}

pub fn behaviors(args: NodeArgs, cx: &Context) -> Result<CallToolResult> {
    let node = cx.call(Inspect { behaviors: true, ..Inspect::new(args.target(cx)?) })?;
    let behaviors = node.behaviors.into_iter().flatten().map(|behavior| {
        let properties = behavior.properties.into_iter();
        let properties = properties.map(|it| answer!(NameValue { name: it.name, value: it.value }));
        answer!(Behavior {
            type_name: behavior.type_name,
            assembly_name: behavior.assembly_name,
            properties: properties.collect_vec(),
        })
    });
    respond(behaviors.collect_vec())
}

pub fn with_ancestors(cx: &Context, target: Selector) -> Result<Inspection> {
    cx.call(Inspect { ancestors: true, ..Inspect::new(target) })
}

pub fn display_name(element: &Summary) -> String {
    match &element.name {
        Some(name) => format!("{name} ({})", element.type_name),
        None => element.type_name.clone(),
    }
}

/// Lists the types from the window down to the element.
pub fn type_path(node: &Inspection) -> Vec<String> {
    let ancestors = node.ancestors.iter().rev().map(|ancestor| &ancestor.element);
    ancestors.chain([&node.element]).map(|element| element.type_name.clone()).collect()
}
