//! Properties and their bindings.

use rmcp::model::CallToolResult;
use xamine_commands::{
    experiment::set::Set,
    look::{inspect::Inspect, why::Why},
    parameters::choice,
};
use xamine_driver::properties::{Category, Property};
use xamine_protocol::{BindingKind, BindingRecord, REDACTED, ValueSource};

use super::{ids::NodeArgs, pages::Paging, respond};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct PropertiesArgs {
    #[command(flatten)]
    node: NodeArgs,
    /// Only names with this text, in any letter case
    #[arg(long)]
    filter: Option<String>,
    /// Only this kind
    #[arg(long, ignore_case = true, value_parser = choice::<Category>())]
    category: Option<Category>,
    /// Those that nothing sets too
    #[arg(long, switch())]
    include_defaults: Option<bool>,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct PropertyArgs {
    #[command(flatten)]
    node: NodeArgs,
    /// Such as Text
    #[arg(long, alias = "property")]
    property_name: String,
}

#[derive(clap::Args)]
pub struct SetArgs {
    #[command(flatten)]
    property: PropertyArgs,
    /// As in XAML: text, a number, an enum, a colour, Thickness, CornerRadius, GridLength, FontWeight, FontStyle, Point, Size or Rect
    #[arg(long, allow_hyphen_values = true)]
    value: String,
}

#[derive(Serialize)]
pub struct NameValue {
    name: String,
    value: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct BindingInfo {
    has_binding: bool,
    binding_type: Option<String>,
    path: Option<String>,
    element_name: Option<String>,
    relative_source: Option<String>,
    mode: Option<String>,
    update_source_trigger: Option<String>,
    converter_type_name: Option<String>,
    source_type: Option<String>,
    status: Option<String>,
    error: Option<String>,
    data_context_is_null: bool,
    data_context_type: Option<String>,
    resolved_value: Option<String>,
    child_bindings: Option<Vec<BindingInfo>>,
}

pub fn list(args: PropertiesArgs, cx: &Context) -> Result<CallToolResult> {
    let defaults = args.include_defaults == Some(true);
    let node = cx.call(Inspect {
        properties: true,
        filter: args.filter,
        category: args.category,
        defaults,
        set_only: !defaults,
        limit: args.paging.limit(100),
        cursor: args.paging.cursor(),
        ..Inspect::new(args.node.target(cx)?)
    })?;
    args.paging.answer(node.properties.unwrap_or_default(), describe)
}

pub fn binding(args: PropertyArgs, cx: &Context) -> Result<CallToolResult> {
    let target = args.node.target(cx)?;
    let why = cx.call(Why { target: target.clone(), property: Some(args.property_name) })?;
    let property =
        why.origin.ok_or_else(|| Error::internal("the property has no origin"))?.property;
    let node = cx.call(Inspect { bindings: true, ..Inspect::new(target) })?;
    let mut records = node.binding_details.into_iter().flatten();
    respond(match records.find(|record| record.property == property.name) {
        Some(record) => BindingInfo::of(record, property.is_redacted),
        None => BindingInfo {
            data_context_is_null: node.data_context_type.is_none(),
            data_context_type: node.data_context_type,
            ..Default::default()
        },
    })
}

pub fn set(SetArgs { property, value }: SetArgs, cx: &Context) -> Result<CallToolResult> {
    let set = Set::new(property.node.target(cx)?, property.property_name);
    let change = cx.call(Set { value: Some(value), ..set })?.change;
    respond(answer!(SetResult {
        success: true,
        previous_value: change.before,
        new_value: change.after,
        // This is always null, because a failure is the tool's error.
        error: (),
    }))
}

fn describe(property: Property) -> impl Serialize {
    let name_and_value = NameValue::from(&property);
    let binding = property.binding.filter(|binding| binding.kind != BindingKind::DynamicResource);
    let is_data_bound = binding.is_some();
    let binding_error = binding.and_then(|binding| binding.error);
    answer!(PropertyInfo {
        #[serde(flatten)]
        name_and_value,
        type_name: property.type_name,
        value_source: match property.value_source {
            ValueSource::Default => "Default",
            ValueSource::Inherited => "Inherited",
            ValueSource::Style => "Style",
            ValueSource::Trigger => "StyleTrigger",
            ValueSource::Template => "ParentTemplate",
            ValueSource::Local | ValueSource::Experiment => "Local",
            ValueSource::Animation => "Animation",
            ValueSource::Direct => "Unknown",
        },
        is_locally_set: matches!(
            property.value_source,
            ValueSource::Local | ValueSource::Experiment
        ),
        is_data_bound,
        has_binding_error: binding_error.is_some(),
        binding_error,
        is_read_only: property.is_read_only,
        has_type_converter: property.takes_text,
        is_redacted: property.is_redacted,
    })
}

impl From<&Property> for NameValue {
    fn from(property: &Property) -> Self {
        let thrown = property.error.as_ref().map(|error| format!("(the getter threw {error})"));
        Self { name: property.name.clone(), value: property.value.clone().or(thrown) }
    }
}

impl BindingInfo {
    fn of(record: BindingRecord, is_redacted: bool) -> Self {
        let redacted = |text| if is_redacted { Some(REDACTED.to_owned()) } else { text };
        let children = record.child_bindings.into_iter().map(|child| Self::of(child, is_redacted));
        let children: Vec<_> = children.collect();
        Self {
            has_binding: true,
            binding_type: Some(record.binding_type),
            path: redacted(record.path),
            element_name: record.element_name,
            relative_source: record.relative_source,
            mode: record.mode,
            update_source_trigger: record.update_source_trigger,
            converter_type_name: record.converter_type_name,
            source_type: record.source_type,
            status: Some(heck::AsUpperCamelCase(record.status.to_string()).to_string()),
            error: record.error,
            data_context_is_null: record.data_context_is_null,
            data_context_type: record.data_context_type,
            resolved_value: redacted(record.resolved_value),
            child_bindings: (!children.is_empty()).then_some(children),
        }
    }
}
