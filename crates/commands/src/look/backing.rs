//! An element's bindings, data, styles, resources and behaviours, as `inspect` shows them.

use std::collections::HashMap;

use xamine_base::text::quote_short;
use xamine_driver::{Location, Locations};
use xamine_protocol::{
    AccessibilityFact, BehaviorFact, BindingRecord, BindingState, ConditionFact, DataFact,
    REDACTED, ResourceFact, SetterFact, StyleFact, StyleSource,
};

use crate::prelude::*;

/// The value as the tables of `inspect` have it: quoted only where it is text.
fn shown(type_name: &str, value: Option<&str>) -> String {
    match value {
        None => "null".to_owned(),
        Some(text) if type_name == "String" && text != REDACTED => quote_short(text, 200),
        Some(text) => text.to_owned(),
    }
}

fn value_or_error(type_name: &str, value: &Option<String>, error: &Option<String>) -> String {
    match error {
        Some(error) => format!("({error})"),
        None => shown(type_name, value.as_deref()),
    }
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).join("  ")
}

fn indented(depth: u32, text: String) -> String {
    format!("{}{text}", "  ".repeat(depth as usize))
}

pub fn data_line(indent: u32, fact: &DataFact) -> String {
    let value = value_or_error(&fact.type_name, &fact.value, &fact.error);
    let parts = [
        Some(format!("{} = {value}", fact.name)),
        (fact.omitted > 0).then(|| format!("({} left out)", fact.omitted)),
        fact.silent.then(|| "(changes to it are not announced)".to_owned()),
    ];
    indented(indent + fact.depth, joined(parts))
}

pub fn binding_lines(indent: u32, binding: &BindingRecord) -> Vec<String> {
    let quoted = |text: &Option<String>| text.as_deref().map(|text| quote_short(text, 60));
    let writes = matches!(binding.mode.as_deref(), Some("TwoWay" | "OneWayToSource"));
    let settings = [
        ("ElementName", binding.element_name.clone()),
        ("RelativeSource", binding.relative_source.clone()),
        ("Mode", binding.mode.clone().filter(|mode| mode != "OneWay")),
        ("UpdateSourceTrigger", if writes { binding.update_source_trigger.clone() } else { None }),
        ("Converter", binding.converter_type_name.clone()),
        ("StringFormat", quoted(&binding.string_format)),
        ("FallbackValue", quoted(&binding.fallback_value)),
        ("TargetNullValue", quoted(&binding.target_null_value)),
    ];
    let settings =
        settings.into_iter().filter_map(|(name, value)| Some(format!("{name}={}", value?)));
    let inside =
        binding.path.clone().filter(|path| !path.is_empty()).into_iter().chain(settings).join(", ");
    let markup = format!("{{{}}}", format!("{} {inside}", binding.binding_type).trim_end());
    let outcome = match (&binding.error, binding.status) {
        (Some(error), _) => format!("failed: {error}"),
        (None, BindingState::Active) => {
            let value = binding.resolved_value.as_deref();
            let is_object =
                value.is_some_and(|value| value.starts_with('{') && value.ends_with('}'));
            format!("gives {}", shown(if is_object { "" } else { "String" }, value))
        }
        (None, status) => status.to_string(),
    };
    let head = if indent > 1 { markup } else { format!("{}: {markup}", binding.property) };
    let mut lines = vec![indented(indent, format!("{head}  {outcome}"))];
    lines.extend(binding.steps.iter().map(|step| data_line(indent + 1, step)));
    lines.extend(binding.child_bindings.iter().flat_map(|child| binding_lines(indent + 1, child)));
    lines
}

/// A style or a trigger.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Style {
    pub source: StyleSource,
    pub owner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger_type: Option<String>,
    pub is_active: bool,
    /// Whether the style is part of the framework's own theme.
    pub is_stock: bool,
    pub position: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ConditionFact>,
    pub setters: Vec<SetterFact>,
}

impl Style {
    pub fn new(fact: StyleFact, locations: &Locations) -> Self {
        Self {
            source: fact.source,
            owner: fact.owner,
            trigger_type: fact.trigger_type,
            is_active: fact.is_active,
            is_stock: fact.is_stock,
            position: locations.of(fact.position),
            conditions: fact.conditions,
            setters: fact.setters,
        }
    }

    /// A stock theme's setters are many, and seldom the answer.
    pub fn lines(&self, with_stock_setters: bool) -> Vec<String> {
        let condition = |condition: &ConditionFact| {
            let value = condition.value.as_deref().unwrap_or("null");
            match &condition.actual {
                _ if condition.is_untested => {
                    format!("{}={value} (not tested)", condition.property)
                }
                Some(actual) if !condition.holds => {
                    format!("{}={value} (is {actual})", condition.property)
                }
                _ => format!("{}={value}", condition.property),
            }
        };
        let subject = match &self.trigger_type {
            Some(kind) if !self.conditions.is_empty() => {
                format!("{kind} {}", self.conditions.iter().map(condition).join(", "))
            }
            _ => self.owner.clone(),
        };
        let is_folded = self.is_stock && !with_stock_setters;
        let head = joined([
            self.trigger_type
                .as_ref()
                .map(|_| if self.is_active { "active" } else { "idle  " }.to_owned()),
            Some(format!("{} {subject}", self.source)),
            self.position.as_ref().map(Location::to_string),
            is_folded.then(|| format!("({})", count(self.setters.len(), "setter"))),
        ]);
        let shown = if is_folded { &[] } else { self.setters.as_slice() };
        let setters = shown.iter().map(|setter| {
            let target = setter.target.as_ref().map(|part| format!("{part}.")).unwrap_or_default();
            let value = setter.value.as_deref().unwrap_or("null");
            format!("    {target}{} = {value}", setter.property)
        });
        chain([indented(1, head)], setters).collect()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub key: String,
    pub value_type_name: String,
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub origin: String,
    pub dictionary_source: Option<String>,
    pub position: Option<Location>,
    pub shadowed: bool,
}

impl Resource {
    /// Sorts the keys in lookup order, and puts shadowed entries after the entry that wins.
    pub fn in_order(mut facts: Vec<ResourceFact>) -> Vec<ResourceFact> {
        let mut first = HashMap::new();
        for (index, fact) in facts.iter().enumerate() {
            first.entry(fact.key.clone()).or_insert(index);
        }
        facts.sort_by_key(|fact| first[&fact.key]);
        facts
    }

    pub fn new(fact: ResourceFact, locations: &Locations) -> Self {
        Self {
            position: locations.of_key(fact.position, &fact.key),
            key: fact.key,
            value_type_name: fact.value_type_name,
            value: fact.value,
            error: fact.error,
            origin: fact.origin,
            dictionary_source: fact.dictionary_source,
            shadowed: fact.shadowed,
        }
    }

    pub fn line(&self) -> String {
        let value = value_or_error(&self.value_type_name, &self.value, &self.error);
        let place =
            self.position.as_ref().map(Location::to_string).or(self.dictionary_source.clone());
        let shadowed = self.shadowed.then(|| "  shadowed".to_owned());
        let entry = format!("{} = {value}", self.key);
        indented(1, joined([shadowed, Some(entry), Some(self.origin.clone()), place]))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Behavior {
    pub type_name: String,
    pub assembly_name: String,
    pub position: Option<Location>,
    pub properties: Vec<DataFact>,
}

impl Behavior {
    pub fn new(fact: BehaviorFact, locations: &Locations) -> Self {
        let BehaviorFact { type_name, assembly_name, position, properties } = fact;
        Self { type_name, assembly_name, position: locations.of(position), properties }
    }

    pub fn lines(&self) -> Vec<String> {
        let head = joined([
            Some(format!("{} ({})", self.type_name, self.assembly_name)),
            self.position.as_ref().map(Location::to_string),
        ]);
        let properties = self.properties.iter().map(|property| data_line(1, property));
        chain([indented(1, head)], properties).collect()
    }
}

pub fn accessibility_line(fact: &AccessibilityFact) -> String {
    let text = |name: &str, text: &Option<String>| {
        text.as_deref().map(|text| format!("{name}={}", quote_short(text, 200)))
    };
    let keyboard = match (fact.is_focusable, fact.is_tab_stop) {
        (_, true) => "tab stop",
        (true, false) => "focusable, no tab stop",
        (false, false) => "not focusable",
    };
    let parts = [
        fact.control_type.clone(),
        text("name", &fact.name).or(Some("no name".to_owned())),
        text("help", &fact.help_text),
        text("key", &fact.access_key),
        Some(keyboard.to_owned()),
        fact.tab_index.as_ref().map(|index| format!("index={index}")),
    ];
    indented(1, joined(parts))
}
