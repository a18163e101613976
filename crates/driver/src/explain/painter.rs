//! Finds the template part that draws a control's property with a value of its own.

use itertools::chain;
use xamine_base::prelude::*;
use xamine_protocol::{BindingKind, DetailsCall, ElementDetails, PropertyFact, Role, ValueSource};
use xamine_tree::{Element, Summary};

use super::origin::{Contender, Origin, Precedence};
use crate::{app::App, target::Found};

/// The properties that a control leaves to its parts to draw.
const DRAWN: [&str; 10] = [
    "Background",
    "Foreground",
    "BorderBrush",
    "BorderThickness",
    "CornerRadius",
    "Padding",
    "FontSize",
    "FontWeight",
    "FontFamily",
    "FontStyle",
];
const MOST_PARTS: usize = 60;
/// A part that has this share of its control's area stands for the whole.
const COVERING: f64 = 0.75;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Painter {
    pub part: Summary,
    pub origin: Origin,
    /// What to change in order to change what is on the screen.
    pub advice: String,
}

impl Painter {
    /// Returns `None` when the screen shows the control's own value.
    pub fn find(app: &mut App, control: &Found, own: &Origin) -> Result<Option<Self>> {
        let (element, name) = (control.element(), own.property.name.as_str());
        let is_part =
            |part: &Element<'_>| part.template_owner() == Some(element) && part.is_visible();
        let parts: Vec<_> = element.subtree().filter(is_part).take(MOST_PARTS).collect();
        if !DRAWN.contains(&name) || parts.is_empty() {
            return Ok(None);
        }
        // WPF has the text properties on a presenter or a panel only as attached ones.
        let names = [name.to_owned(), format!("TextElement.{name}")];
        let details = app.details_by_id(DetailsCall {
            elements: parts.iter().chain([&element]).map(|part| part.id()).collect(),
            geometry: true,
            properties: names.to_vec(),
            ..Default::default()
        })?;
        let area = |of: Element<'_>| {
            let bounds =
                details.get(&of.id()).and_then(|own| own.geometry.as_ref()).map(|own| own.bounds);
            bounds.map_or(0.0, |bounds| bounds.width * bounds.height)
        };
        let is_of_text = name == "Foreground" || name.starts_with("Font");
        // The last part is drawn on top, or is nearest to the text.
        for part in parts.into_iter().rev() {
            let Some(fact) = details.get(&part.id()).and_then(own_value) else { continue };
            let stands_for_control = if is_of_text {
                part.subtree().any(|inner| inner.is_visible() && is_content_text(inner, element))
            } else {
                area(part) >= area(element) * COVERING && !is_blank(fact)
            };
            if fact.value == own.property.value {
                if stands_for_control {
                    return Ok(None);
                }
                continue;
            }
            let found = app.element(part.id())?;
            let origin = Origin::of(app, &found, &fact.name)?;
            if stands_for_control || origin.contenders.iter().any(|each| passes_on(each, name)) {
                let advice = advice(element, own, &origin);
                return Ok(Some(Self { part: part.summary(), origin, advice }));
            }
        }
        Ok(None)
    }

    pub fn lines(&self) -> Vec<String> {
        let (value, part) = (self.origin.property.shown_value(), self.part.brief());
        let head = format!("but the screen shows {value}, which {part} of its template paints");
        chain([head], winner(&self.origin).map(Contender::line))
            .chain([format!("  {}", self.advice)])
            .collect()
    }
}

fn own_value(details: &ElementDetails) -> Option<&PropertyFact> {
    details
        .properties
        .iter()
        .find(|fact| !matches!(fact.source, ValueSource::Default | ValueSource::Inherited))
}

/// Whether the value draws nothing, so that what is under it shows.
fn is_blank(fact: &PropertyFact) -> bool {
    fact.value.as_deref().is_none_or(|value| {
        value.starts_with("#00") || value.chars().all(|c| matches!(c, '0' | ',' | ' '))
    })
}

/// A template's own text is a hint or a glyph, and not what the control was given to show.
fn is_content_text(text: Element<'_>, control: Element<'_>) -> bool {
    text.role() == Role::Text && text.template_owner() != Some(control)
}

/// Whether the contender is the template's binding to the control's property.
fn passes_on(contender: &Contender, name: &str) -> bool {
    contender.outcome == Precedence::Loses
        && contender
            .binding
            .as_ref()
            .is_some_and(|own| own.kind == BindingKind::TemplateBinding && own.path == name)
}

fn winner(origin: &Origin) -> Option<&Contender> {
    origin.contenders.iter().find(|contender| contender.outcome == Precedence::Wins)
}

fn advice(control: Element<'_>, own: &Origin, part: &Origin) -> String {
    let name = &own.property.name;
    let painting = winner(part);
    let resource = painting
        .and_then(|own| own.binding.as_ref())
        .filter(|own| own.kind == BindingKind::DynamicResource);
    let or_resource =
        resource.map(|own| format!(", or redefine the resource {}", own.path)).unwrap_or_default();
    match painting.and_then(|own| own.selector.as_ref()) {
        Some(selector) => {
            format!("to change it, set {name} in a style for \"{selector}\"{or_resource}")
        }
        None => format!(
            "to change it, edit the Template of {}, or give it another{or_resource}",
            control.type_name()
        ),
    }
}
