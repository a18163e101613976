//! Property values, as `inspect`, `find` and `tree` show them.

use std::collections::HashMap;

use schemars::JsonSchema;
use strum::{Display, VariantArray};
use xamine_base::{
    prelude::*,
    text::{prefixed, quote_short},
};
use xamine_protocol::{
    BindingFact, DetailsCall, ElementDetails, ElementId, PropertyFact, REDACTED, ValueSource,
};

use crate::app::App;

const MOST_CHOSEN: usize = 10;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Property {
    pub name: String,
    pub type_name: String,
    #[serde(serialize_with = "xamine_base::text::serialize_cut")]
    pub value: Option<String>,
    pub value_source: ValueSource,
    pub is_read_only: bool,
    pub is_redacted: bool,
    /// `set` can make a value of its type.
    pub takes_text: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding: Option<BindingFact>,
    /// What the getter threw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl From<PropertyFact> for Property {
    fn from(fact: PropertyFact) -> Self {
        Self {
            name: fact.name,
            type_name: fact.type_name,
            value: if fact.redacted { Some(REDACTED.to_owned()) } else { fact.value },
            value_source: fact.source,
            is_read_only: fact.read_only,
            is_redacted: fact.redacted,
            takes_text: fact.takes_text,
            binding: fact.binding,
            error: fact.error,
        }
    }
}

impl Property {
    pub fn shown_value(&self) -> String {
        let is_plain = |text: &str| {
            self.type_name != "String"
                && !text.is_empty()
                && text.len() <= 200
                && text.trim() == text
        };
        match (&self.error, &self.value) {
            (Some(error), _) => format!("(the getter threw {error})"),
            (_, None) => "null".to_owned(),
            (_, Some(text)) if self.is_redacted || is_plain(text) => text.clone(),
            (_, Some(text)) => quote_short(text, 200),
        }
    }

    pub fn line(&self) -> String {
        let line = format!("  {} = {}  {}", self.name, self.shown_value(), self.value_source);
        line + &prefixed("  ", self.binding.as_ref())
    }
}

/// Formats properties for the end of a line: ` Width=100 Height=20`.
pub fn inline(properties: &[Property]) -> String {
    properties
        .iter()
        .map(|property| format!(" {}={}", property.name, property.shown_value()))
        .collect()
}

/// The named properties of each element, and its source position if `origin` is set.
pub fn read(
    app: &mut App,
    elements: Vec<ElementId>,
    names: &[String],
    origin: bool,
) -> Result<HashMap<ElementId, ElementDetails>> {
    if names.len() > MOST_CHOSEN {
        return Err(error!(InvalidArgument, "at most {MOST_CHOSEN} properties can be chosen")
            .hint("xamine inspect TARGET --properties shows them all"));
    }
    if names.is_empty() && !origin {
        return Ok(HashMap::new());
    }
    app.details_by_id(DetailsCall {
        elements,
        origin,
        properties: names.to_vec(),
        ..Default::default()
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Category {
    Layout,
    Color,
    Font,
    Grid,
    All,
}

impl Category {
    pub fn includes(self, fact: &PropertyFact) -> bool {
        let has = |parts: &[&str]| parts.iter().any(|part| fact.name.contains(part));
        match self {
            Self::Layout => {
                has(&[
                    "Width",
                    "Height",
                    "Margin",
                    "Padding",
                    "Alignment",
                    "Bounds",
                    "DesiredSize",
                    "Spacing",
                    "Orientation",
                    "Dock",
                    "Canvas.",
                    "ZIndex",
                    "Transform",
                    "Thickness",
                    "IsVisible",
                    "Visibility",
                    "Clip",
                ]) && !Self::Font.includes(fact)
            }
            Self::Color => {
                ["Brush", "Color"].iter().any(|kind| fact.type_name.contains(kind))
                    || fact.name == "Opacity"
            }
            Self::Font => has(&[
                "Font",
                "LineHeight",
                "LetterSpacing",
                "TextAlignment",
                "TextWrapping",
                "TextTrimming",
                "TextDecorations",
            ]),
            Self::Grid => {
                fact.name.starts_with("Grid.")
                    || has(&["RowDefinitions", "ColumnDefinitions", "RowSpacing", "ColumnSpacing"])
            }
            Self::All => true,
        }
    }
}
