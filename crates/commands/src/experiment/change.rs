//! Describes one change that `set` made.

use xamine_base::text;
use xamine_driver::{Location, Locations};
use xamine_protocol::{ChangeFact, ChangeStatus, Subject};
use xamine_tree::Ref;

use crate::prelude::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// Absent for a dry run.
    pub id: Option<String>,
    pub status: ChangeStatus,
    pub subject: Subject,
    #[serde(rename = "ref")]
    pub element: Ref,
    pub element_type: String,
    pub element_name: Option<String>,
    pub name: String,
    pub type_name: String,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The position of the resource's definition, or else of the element.
    pub source: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Change {
    pub fn new(fact: &ChangeFact, locations: &Locations) -> Self {
        let is_made = fact.status != ChangeStatus::Valid;
        let mut notes = Vec::new();
        if is_made && fact.after != fact.asked {
            let asked = fact.asked.as_deref().unwrap_or("null");
            notes.push(format!(
                "{asked} was asked for, and the control or an animation overrules it"
            ));
        }
        Self {
            id: is_made.then(|| format!("c{}", fact.number)),
            status: fact.status,
            subject: fact.subject,
            element: Ref(fact.element),
            element_type: fact.element_type.clone(),
            element_name: fact.element_name.clone(),
            name: fact.name.clone(),
            type_name: fact.type_name.clone(),
            before: fact.before.clone(),
            after: if is_made { &fact.after } else { &fact.asked }.clone(),
            source: if fact.redefines {
                locations.of_key(fact.definition.clone(), &fact.name)
            } else {
                locations.of(fact.position.clone())
            },
            notes,
        }
    }

    pub fn element(&self) -> String {
        let name = prefixed(" #", self.element_name.as_deref().map(text::name));
        format!("{}{name} {}", self.element_type, self.element)
    }

    pub fn what(&self) -> String {
        match self.subject {
            Subject::Property => self.name.clone(),
            Subject::Class => format!(".{}", self.name),
            Subject::Resource => format!("resource {}", self.name),
        }
    }

    /// Returns the values before and after.
    pub fn values(&self) -> [String; 2] {
        [&self.before, &self.after].map(|value| match (self.subject, value.as_deref()) {
            (Subject::Class, value) => if value == Some("True") { "on" } else { "off" }.to_owned(),
            (Subject::Resource, None) => "none".to_owned(),
            (_, None) => "null".to_owned(),
            (_, Some("NaN")) if self.type_name == "Double" => "Auto".to_owned(),
            (_, Some(value)) if self.type_name == "String" => text::quote_short(value, 120),
            (_, Some(value)) => value.to_owned(),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let [before, after] = self.values();
        let head = match (&self.id, self.status) {
            (None, _) => "would set".to_owned(),
            (Some(id), ChangeStatus::Active) => id.clone(),
            (Some(id), status) => format!("{id} ({status})"),
        };
        let source = prefixed("  ", self.source.as_ref());
        let line =
            format!("{head} {} {}: {before} -> {after}{source}", self.element(), self.what());
        chain([line], self.notes.iter().map(|note| format!("  {note}"))).collect()
    }
}
