//! What the page shows of one element: its box, properties, bindings and source, and why a value is what it is.

use xamine_base::prelude::*;
use xamine_commands::look::{find::Find, inspect::Inspect, why::Why};
use xamine_driver::{
    App,
    action::identify,
    explain::{Cause, Painter, Precedence},
    properties::Property,
};
use xamine_protocol::{DetailsCall, Rect};
use xamine_tree::{Element, Ref, Selector};

use super::{PageRequest, excerpt::Excerpt};

const PROPERTIES_SHOWN: u32 = 1000;
const MATCHES_SHOWN: u32 = 1000;

#[derive(Serialize)]
pub struct BoxModel {
    #[serde(rename = "ref")]
    id: Ref,
    window: Ref,
    label: String,
    bounds: Rect,
    margin: Sides,
    border: Sides,
    padding: Sides,
}

/// Left, top, right and bottom.
#[derive(Debug, Default, PartialEq, Serialize)]
struct Sides([f64; 4]);

#[derive(Deserialize)]
pub struct ElementQuery {
    #[serde(rename = "ref")]
    id: Ref,
    /// List the properties that nothing sets too.
    #[serde(default)]
    defaults: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    r#box: BoxModel,
    line: String,
    selector: Option<String>,
    /// The element and the authored ones around it, outermost first.
    path: Vec<Crumb>,
    data_context: Option<String>,
    properties: Vec<Property>,
    bindings: Vec<String>,
    /// What `why` says of the element as a whole.
    causes: Vec<String>,
    source: Option<Excerpt>,
    source_note: Option<String>,
}

#[derive(Serialize)]
struct Crumb {
    #[serde(rename = "ref")]
    id: Ref,
    label: String,
}

#[derive(Deserialize)]
pub struct PropertyQuery {
    #[serde(rename = "ref")]
    id: Ref,
    property: String,
}

#[derive(Serialize)]
pub struct Explanation {
    contenders: Vec<Contender>,
    /// What else bears on the value that is seen.
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Contender {
    outcome: Precedence,
    owner: String,
    value: String,
    source: Option<Excerpt>,
}

#[derive(Deserialize)]
pub struct SearchQuery {
    selector: String,
}

#[derive(Serialize)]
pub struct Matches {
    refs: Vec<Ref>,
    total: usize,
    suggestion: Option<String>,
}

pub fn box_model(page: &PageRequest, query: ElementQuery) -> Result<BoxModel> {
    let mut app = page.cx.app()?;
    let (tree, index) = page.tree_with(&mut app, query.id.0)?;
    BoxModel::of(&mut app, tree.at(index))
}

pub fn details(page: &PageRequest, query: ElementQuery) -> Result<Details> {
    let target = Selector::of(query.id.0);
    let inspection = page.cx.call(Inspect {
        properties: true,
        bindings: true,
        defaults: query.defaults,
        limit: PROPERTIES_SHOWN,
        ..Inspect::new(target.clone())
    })?;
    let causes = page.cx.call(Why { target, property: None })?.causes;
    let mut app = page.cx.app()?;
    let (tree, index) = page.tree_with(&mut app, query.id.0)?;
    let element = tree.at(index);
    let authored = element.lineage().filter(|above| *above == element || !above.is_template_part());
    let mut path =
        authored.map(|each| Crumb { id: Ref(each.id()), label: label(each) }).collect_vec();
    path.reverse();
    // A selector is only known to be unique in a read of the whole screen.
    let screen = page.screen_with(query.id.0);
    let stable = screen.and_then(|screen| identify(&mut app, &screen, screen.get(query.id.0)?));
    Ok(Details {
        r#box: BoxModel::of(&mut app, element)?,
        line: inspection.element.to_string(),
        selector: stable.map(|stable| stable.selector.to_string()),
        path,
        bindings: inspection.binding_lines(),
        causes: causes.iter().flat_map(Cause::lines).collect(),
        source: inspection.source.map(|source| Excerpt::read(&mut app, &source)),
        source_note: inspection.source_note,
        data_context: inspection.data_context_type,
        properties: inspection.properties.map(|page| page.items).unwrap_or_default(),
    })
}

pub fn why(page: &PageRequest, query: PropertyQuery) -> Result<Explanation> {
    let why = Why { target: Selector::of(query.id.0), property: Some(query.property) };
    let explanation = page.cx.call(why)?;
    let mut notes = explanation.painter.iter().flat_map(Painter::lines).collect_vec();
    notes.extend(explanation.problems.iter().map(|problem| problem.message.clone()));
    let contenders = explanation.origin.iter().flat_map(|origin| &origin.contenders);
    notes.extend(explanation.origin.as_ref().and_then(|origin| origin.unknown_winner()));
    let mut app = page.cx.app()?;
    let shown = contenders.map(|contender| Contender {
        outcome: contender.outcome,
        owner: contender.owner_text(),
        value: [contender.value_text(), contender.remark()].join(" ").trim().to_owned(),
        source: contender.position.as_ref().map(|position| Excerpt::read(&mut app, position)),
    });
    Ok(Explanation { contenders: shown.collect(), notes })
}

pub fn find(page: &PageRequest, query: SearchQuery) -> Result<Matches> {
    let mut cx = page.cx.clone();
    cx.options.budget = Some(u32::MAX);
    let found = cx.call(Find { limit: MATCHES_SHOWN, ..Find::new(query.selector.parse()?) })?;
    Ok(Matches {
        refs: found.page.items.iter().map(|each| each.element.id).collect(),
        total: found.page.total,
        suggestion: found.suggestion,
    })
}

fn label(element: Element<'_>) -> String {
    format!(
        "{}{}",
        element.type_name(),
        element.name().map(xamine_base::text::name_selector).unwrap_or_default()
    )
}

impl BoxModel {
    pub fn of(app: &mut App, element: Element<'_>) -> Result<Self> {
        let names = ["Margin", "BorderThickness", "Padding"];
        let properties = names.map(str::to_owned).to_vec();
        let call = DetailsCall { geometry: true, properties, ..Default::default() };
        let details = app.details_of(element.id(), call)?;
        let [margin, border, padding] = names.map(|name| {
            let fact = details.properties.iter().find(|fact| fact.name == name);
            fact.and_then(|fact| Sides::parse(fact.value.as_deref()?)).unwrap_or_default()
        });
        Ok(Self {
            id: Ref(element.id()),
            window: Ref(element.window().id()),
            label: label(element),
            bounds: details.geometry.unwrap_or_default().bounds,
            margin,
            border,
            padding,
        })
    }
}

impl Sides {
    /// Reads a Thickness as XAML writes it.
    fn parse(text: &str) -> Option<Self> {
        let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
        match text.split(',').map(number).collect::<Option<Vec<_>>>()?[..] {
            [all] => Some(Self([all; 4])),
            [across, down] => Some(Self([across, down, across, down])),
            [left, top, right, bottom] => Some(Self([left, top, right, bottom])),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_thickness_reads_back(a in -99.0..99.0f64, b in -99.0..99.0f64, other in "NaN|Auto|1,2,3|") {
            prop_assert_eq!(Sides::parse(&format!("{a}")), Some(Sides([a; 4])));
            prop_assert_eq!(Sides::parse(&format!("{a}, {b}")), Some(Sides([a, b, a, b])));
            prop_assert_eq!(Sides::parse(&format!("{a},{b},{b},0")), Some(Sides([a, b, b, 0.0])));
            prop_assert_eq!(Sides::parse(&other), None);
        }
    }
}
