//! Properties and their bindings.

use serde::{Deserialize, Serialize};
use xamine_base::Result;
use xamine_protocol::{BindingKind, BindingRecord, REDACTED, ValueSource};

use super::{
    Answer, answer,
    ids::{Node, on_element},
    pages::Paging,
};
use crate::compat::{
    native::Native,
    operation::{OneOf, Switch},
    records::{Inspection, Property, Tried},
};

#[derive(clap::Args)]
pub struct Properties {
    #[command(flatten)]
    node: Node,
    /// Only names with this text, in any letter case
    #[arg(long)]
    filter: Option<String>,
    /// Only this kind
    #[arg(long, one_of = &["layout", "color", "font", "grid", "all"])]
    category: Option<String>,
    /// Those that nothing sets too
    #[arg(long, switch = "true")]
    include_defaults: Option<bool>,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct Binding {
    #[command(flatten)]
    node: Node,
    /// Such as Text
    #[arg(long, alias = "property")]
    property_name: String,
}

#[derive(clap::Args)]
pub struct SetProperty {
    #[command(flatten)]
    property: Binding,
    /// As in XAML: text, a number, an enum, a colour, Thickness, CornerRadius, GridLength, FontWeight, FontStyle, Point, Size or Rect
    #[arg(long, allow_hyphen_values = true)]
    value: String,
}

#[derive(Serialize)]
pub struct NameValue {
    pub name: String,
    pub value: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PropertyDto {
    #[serde(flatten)]
    named: NameValue,
    type_name: String,
    value_source: &'static str,
    is_locally_set: bool,
    is_data_bound: bool,
    has_binding_error: bool,
    binding_error: Option<String>,
    is_read_only: bool,
    has_type_converter: bool,
    is_redacted: bool,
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SetResult {
    success: bool,
    previous_value: Option<String>,
    new_value: Option<String>,
    /// A failure is the tool's error.
    error: (),
}

impl From<&Property> for NameValue {
    fn from(property: &Property) -> Self {
        let thrown = property.error.as_ref().map(|error| format!("(the getter threw {error})"));
        Self { name: property.name.clone(), value: property.value.clone().or(thrown) }
    }
}

impl From<Property> for PropertyDto {
    fn from(property: Property) -> Self {
        let named = NameValue::from(&property);
        let binding =
            property.binding.filter(|binding| binding.kind != BindingKind::DynamicResource);
        let binding_error = binding.as_ref().and_then(|binding| binding.error.clone());
        let value_source = match property.value_source {
            ValueSource::Default => "Default",
            ValueSource::Inherited => "Inherited",
            ValueSource::Style => "Style",
            ValueSource::Trigger => "StyleTrigger",
            ValueSource::Template => "ParentTemplate",
            ValueSource::Local | ValueSource::Experiment => "Local",
            ValueSource::Animation => "Animation",
            ValueSource::Direct => "Unknown",
        };
        Self {
            named,
            type_name: property.type_name,
            value_source,
            is_locally_set: value_source == "Local",
            is_data_bound: binding.is_some(),
            has_binding_error: binding_error.is_some(),
            binding_error,
            is_read_only: property.is_read_only,
            has_type_converter: property.takes_text,
            is_redacted: property.is_redacted,
        }
    }
}

impl BindingInfo {
    fn of(record: BindingRecord, is_redacted: bool) -> Self {
        let hidden = |text| if is_redacted { Some(REDACTED.to_owned()) } else { text };
        let children = record.child_bindings.into_iter().map(|child| Self::of(child, is_redacted));
        Self {
            has_binding: true,
            binding_type: Some(record.binding_type),
            path: hidden(record.path),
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
            resolved_value: hidden(record.resolved_value),
            child_bindings: Some(children.collect::<Vec<_>>()).filter(|own| !own.is_empty()),
        }
    }
}

impl Properties {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let defaults = self.include_defaults == Some(true);
        let line =
            on_element(native, "inspect", Some(&self.node.node_id))?.flag("properties", true);
        let line = line.with("filter", &self.filter).with("category", &self.category);
        let line = line.flag("defaults", defaults).flag("set_only", !defaults);
        let own: Inspection = native.read(self.paging.narrow(line, 100))?;
        self.paging.answer(own.properties, PropertyDto::from)
    }
}

impl Binding {
    pub fn run(self, native: &Native) -> Result<Answer> {
        #[derive(Deserialize)]
        struct Explanation {
            origin: Origin,
        }
        #[derive(Deserialize)]
        struct Origin {
            property: Property,
        }
        let why = on_element(native, "why", Some(&self.node.node_id))?;
        let Explanation { origin: Origin { property } } =
            native.read(why.with("property", [&self.property_name]))?;
        let own = self.node.read(native, &["bindings"])?;
        let record =
            own.binding_details.into_iter().find(|record| record.property == property.name);
        answer(&match record {
            Some(record) => BindingInfo::of(record, property.is_redacted),
            None => BindingInfo {
                data_context_is_null: own.details.data_context_type.is_none(),
                data_context_type: own.details.data_context_type,
                ..Default::default()
            },
        })
    }
}

impl SetProperty {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let line = on_element(native, "set", Some(&self.property.node.node_id))?;
        let line = line.with("property", [self.property.property_name]).with("value", [self.value]);
        let Tried { change } = native.read(line)?;
        answer(&SetResult {
            success: true,
            previous_value: change.before,
            new_value: change.after,
            error: (),
        })
    }
}
