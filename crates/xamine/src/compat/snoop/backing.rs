//! Diagnostics, resources, triggers and behaviours.

use serde::{Deserialize, Serialize};
use xamine_base::{Error, Result};
use xamine_protocol::StyleSource;
use xamine_session::CommandLine;

use super::{
    Answer, answer,
    ids::{Ids, Node, on_element, resolve},
    pages::Paging,
    properties::NameValue,
};
use crate::compat::{
    native::Native,
    operation::OneOf,
    records::{Inspection, Page, Ref},
};

/// Each area, with the provider of `problems` that it is.
const AREAS: [(&str, &str); 8] = [
    ("FreezeFreezables", "freezables"),
    ("LocalResourceDefinitions", "local-colors"),
    ("NonVirtualizedLists", "virtualization"),
    ("UnresolvedDynamicResource", "resources"),
    ("BindingLeak", "leaks"),
    ("Binding", "bindings"),
    ("Validation", "validation"),
    ("Exception", "exceptions"),
];

#[derive(clap::Args)]
pub struct Diagnostics {
    /// Only in this node
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// FreezeFreezables, LocalResourceDefinitions, NonVirtualizedLists, UnresolvedDynamicResource, BindingLeak, Binding, Validation or Exception
    #[arg(long, value_delimiter = ',')]
    providers: Vec<String>,
    /// The mildest to list
    #[arg(long, default_value = "Info", one_of = &["Info", "Warning", "Error", "Critical"])]
    min_level: String,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct Resources {
    /// An id or a path; the main window without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// Only keys with this text
    #[arg(long, alias = "key")]
    resource_key: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

#[derive(Deserialize)]
struct Problem {
    severity: String,
    rule: String,
    provider: String,
    message: String,
    #[serde(rename = "ref")]
    element: Option<Ref>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DiagnosticItem {
    name: String,
    description: String,
    area: Option<&'static str>,
    level: String,
    node_id: Option<String>,
    node_path: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResourceDto {
    key: String,
    value_type_name: String,
    value_summary: Option<String>,
    origin: String,
    dictionary_source: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TriggerDto {
    trigger_type: Option<String>,
    is_active: bool,
    source: &'static str,
    conditions: Vec<PropertyValue>,
    setters: Vec<PropertyValue>,
}

#[derive(Serialize)]
struct PropertyValue {
    property: String,
    value: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BehaviorDto {
    type_name: String,
    assembly_name: String,
    properties: Vec<NameValue>,
}

impl Diagnostics {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let provider = |wanted: &String| {
            let plain = wanted.trim_end_matches("DiagnosticProvider");
            let known = AREAS.iter().find(|(area, _)| area.eq_ignore_ascii_case(plain));
            known.map(|(_, provider)| provider).ok_or_else(|| {
                Error::invalid_argument(format!("there is no provider {wanted:?}"))
                    .hint(format!("Choose from {}.", AREAS.map(|(area, _)| area).join(", ")))
            })
        };
        let providers = self.providers.iter().map(provider).collect::<Result<Vec<_>>>()?;
        let line =
            CommandLine::of("problems").with("target", resolve(native, self.node_id.as_deref())?);
        let line = line.with("provider", providers).with("level", [&self.min_level]);
        // Xamine's worst level is Error.
        let is_rated = self.min_level != "critical";
        let page: Option<Page<Problem>> =
            is_rated.then(|| native.read(self.paging.narrow(line, 50))).transpose()?;
        let ids = Ids::read(native)?;
        self.paging.answer(page, |problem| {
            let inspect = CommandLine::of("inspect").with("target", &problem.element);
            let own: Option<Inspection> = native.read(inspect.flag("ancestors", true)).ok();
            DiagnosticItem {
                name: problem.rule,
                description: problem.message,
                area: AREAS.iter().find(|(_, own)| *own == problem.provider).map(|(area, _)| *area),
                level: heck::AsUpperCamelCase(problem.severity).to_string(),
                node_id: own.as_ref().map(|own| ids.of(&own.element.id, &own.details.window)),
                node_path: own.as_ref().map(Inspection::path).unwrap_or_default(),
            }
        })
    }
}

impl Resources {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let line = on_element(native, "inspect", self.node_id.as_deref())?.flag("resources", true);
        let own: Inspection =
            native.read(self.paging.narrow(line.with("filter", &self.resource_key), 50))?;
        self.paging.answer(own.resources, |resource| ResourceDto {
            key: resource.key,
            value_type_name: resource.value_type_name,
            value_summary: resource.value.or(resource.error),
            origin: resource.origin,
            dictionary_source: resource.dictionary_source,
        })
    }
}

impl Node {
    pub fn triggers(self, native: &Native) -> Result<Answer> {
        let pair = |property, value| PropertyValue { property, value };
        let triggers =
            self.read(native, &["triggers"])?.triggers.into_iter().map(|style| TriggerDto {
                trigger_type: style.trigger_type,
                is_active: style.is_active,
                source: match style.source {
                    StyleSource::Style | StyleSource::Theme => "Style",
                    StyleSource::ControlTemplate => "ControlTemplate",
                    StyleSource::DataTemplate => "DataTemplate",
                    StyleSource::Element => "Element",
                },
                conditions: style
                    .conditions
                    .into_iter()
                    .map(|own| pair(own.property, own.value))
                    .collect(),
                setters: style
                    .setters
                    .into_iter()
                    .map(|own| pair(own.property, own.value))
                    .collect(),
            });
        answer(&triggers.collect::<Vec<_>>())
    }

    pub fn behaviors(self, native: &Native) -> Result<Answer> {
        let behaviors = self.read(native, &["behaviors"])?.behaviors.into_iter().map(|behavior| {
            let properties = behavior.properties.into_iter();
            BehaviorDto {
                type_name: behavior.type_name,
                assembly_name: behavior.assembly_name,
                properties: properties
                    .map(|own| NameValue { name: own.name, value: own.value })
                    .collect(),
            }
        });
        answer(&behaviors.collect::<Vec<_>>())
    }
}
