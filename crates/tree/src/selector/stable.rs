//! Finds a selector that names the same element in a later run, where its ref means nothing and its place may differ.

use itertools::Itertools;
use xamine_base::text::{name_selector, quote};
use xamine_protocol::{BindingKind, DetailsCall, REDACTED, Role};

use super::{LazyFacts, Selector, marks::marks};
use crate::{Element, UiTree, roles};

const LONGEST_TEXT: usize = 80;
const TEXTS_TRIED: usize = 4;
/// How many anchors may stand before an element's own description.
const MOST_ANCHORS: usize = 4;
const ITEM_KEYS: [&str; 6] = [
    "DataContext",
    "DataContext.Id",
    "DataContext.ID",
    "DataContext.Key",
    "DataContext.Name",
    "DataContext.Title",
];

#[derive(Debug, Clone, PartialEq)]
pub struct StableSelector {
    pub selector: Selector,
    /// Nothing but its position finds the element, or the row around it.
    pub is_positional: bool,
}

/// Returns a selector for which `element` is the only visible match in `tree`. It quotes none of the `private` texts.
pub fn stable_selector(
    tree: &UiTree,
    element: Element<'_>,
    facts: &mut dyn LazyFacts,
    private: &[String],
) -> Option<StableSelector> {
    let selector = Namer { tree, facts, private }.name(element, MOST_ANCHORS)?;
    Some(StableSelector { is_positional: selector.uses_position(), selector })
}

struct Namer<'a> {
    tree: &'a UiTree,
    facts: &'a mut dyn LazyFacts,
    private: &'a [String],
}

impl<'a> Namer<'a> {
    fn name(&mut self, element: Element<'a>, anchors_left: usize) -> Option<Selector> {
        // In a row, a name or a text is unique only while the list has no other row.
        let row = element.ancestors().find(|above| is_data_row(*above));
        let own_name = element.name().map(name_selector);
        if row.is_none()
            && let Some(selector) =
                self.first_unique(element, &[String::new()], own_name.as_slice())
        {
            return Some(selector);
        }
        let anchor = row.or_else(|| element.ancestors().find(|above| is_landmark(*above)));
        let scope = |selector: Option<Selector>| selector.map(|selector| format!("{selector} "));
        let anchor =
            anchor.filter(|_| anchors_left > 0).and_then(|own| self.name(own, anchors_left - 1));
        let is_weak = row.is_none() && anchor.as_ref().is_none_or(Selector::uses_position);
        let mut scopes = Vec::from_iter(scope(anchor));
        if is_weak || scopes.is_empty() {
            let window = element.window();
            let titled = self.texts(window).pop().filter(|_| window != element);
            let in_window = titled.map(|title| format!("{}[text={title}] ", window.type_name()));
            scopes.splice(..0, [String::new()].into_iter().chain(in_window));
        }
        // Other elements of a row's type may lie around its list, and have the same texts in them.
        if is_data_row(element)
            && let Some(list) =
                element.ancestors().find(|above| above.extras().item_count.is_some())
            && list.name().is_none()
        {
            scopes =
                scopes.into_iter().map(|scope| format!("{scope}{} ", list.type_name())).collect();
        }
        let kind = element.type_name().to_owned();
        let describers = [
            Self::by_column,
            Self::by_text,
            Self::by_purpose,
            Self::by_bindings,
            Self::by_item,
            Self::by_label,
        ];
        let specific = self.first_unique(element, &scopes, own_name.as_slice()).or_else(|| {
            describers.into_iter().find_map(|describe| {
                let descriptions = describe(self, element);
                self.first_unique(element, &scopes, &descriptions)
            })
        });
        // The bare type comes last, because it is unique only by luck.
        let bare = (!is_data_row(element)).then_some(&kind);
        specific.or_else(|| self.first_unique(element, &scopes, bare.cloned().as_slice())).or_else(
            || {
                let own =
                    own_name.or_else(|| self.by_text(element).into_iter().next()).unwrap_or(kind);
                scopes
                    .iter()
                    .rev()
                    .find_map(|scope| self.by_position(element, &format!("{scope}{own}")))
            },
        )
    }

    fn by_text(&mut self, element: Element<'a>) -> Vec<String> {
        let (kind, extras) = (element.type_name(), element.extras());
        let own = self.texts(element).into_iter().map(|text| format!("{kind}[text={text}]"));
        let attributes = [("label", &extras.label), ("placeholder", &extras.placeholder)];
        let others = attributes.into_iter().filter_map(|(key, text)| {
            Some(format!("{kind}[{key}={}]", self.quoted(text.as_deref()?)?))
        });
        // A row's data tells more than its buttons, which every row has.
        let inner = element
            .subtree()
            .skip(1)
            .filter(|inner| {
                inner.role() == Role::Text && inner.is_visible() && !inner.is_template_part()
            })
            .take(TEXTS_TRIED * 2)
            .sorted_by_key(|text| {
                text.text_host().is_some_and(|host| roles::is_operated(host.role()))
            })
            .filter(|_| is_data_row(element) || element.role() == Role::Custom)
            .flat_map(|text| self.texts(text))
            .map(|text| format!("{kind}:has(text={text})"));
        own.chain(others).chain(inner).collect()
    }

    /// An edit changes a cell's text, and not its column.
    fn by_column(&mut self, element: Element<'a>) -> Vec<String> {
        let column = element.cell().and_then(|cell| self.quoted(cell.column()?));
        let kind = if element.is_cell() { "" } else { element.type_name() };
        Vec::from_iter(column.map(|column| format!("{kind}[column={column}]")))
    }

    fn by_purpose(&mut self, element: Element<'a>) -> Vec<String> {
        let extras = element.extras();
        [("command", &extras.command), ("handler", &extras.handler), ("icon", &extras.icon)]
            .into_iter()
            .filter_map(|(key, own)| {
                Some(format!("{}[{key}={}]", element.type_name(), self.quoted(own.as_deref()?)?))
            })
            .collect()
    }

    fn by_bindings(&mut self, element: Element<'a>) -> Vec<String> {
        let call =
            DetailsCall { elements: vec![element.id()], bindings: true, ..Default::default() };
        let bindings =
            self.facts.details(call).unwrap_or_default().into_iter().flat_map(|own| own.bindings);
        bindings
            .filter(|binding| binding.kind == BindingKind::Binding && !binding.path.is_empty())
            .filter(|_| element.template_owner().is_none())
            .sorted_by_key(|binding| binding.property != "Command")
            .map(|binding| {
                let key = if binding.property == "Command" { "command" } else { "binding" };
                format!("{}[{key}={}]", element.type_name(), quote(&binding.path))
            })
            .collect()
    }

    fn by_item(&mut self, element: Element<'a>) -> Vec<String> {
        if !is_data_row(element) {
            return Vec::new();
        }
        let properties = ITEM_KEYS.map(str::to_owned).into();
        let call = DetailsCall { elements: vec![element.id()], properties, ..Default::default() };
        let facts =
            self.facts.details(call).unwrap_or_default().into_iter().flat_map(|own| own.properties);
        facts
            .filter_map(|fact| {
                // An object is described by its type alone.
                let value =
                    self.quoted(fact.value.as_deref().filter(|value| !value.starts_with('{'))?)?;
                Some(format!("{}[{}={value}]", element.type_name(), fact.name))
            })
            .collect()
    }

    /// A field's label is one of the last texts before it.
    fn by_label(&mut self, element: Element<'a>) -> Vec<String> {
        if !roles::is_field(element.role())
            && !matches!(element.role(), Role::Calendar | Role::CheckBox)
        {
            return Vec::new();
        }
        let Some(around) = element.ancestors().take(3).last() else { return Vec::new() };
        let is_label = |text: &Element<'_>| {
            text.role() == Role::Text
                && text.is_visible()
                && text.text_host().is_none()
                && !text.is_template_part()
        };
        let earlier = (around.index()..element.index()).rev().map(|index| self.tree.at(index));
        let labels =
            earlier.filter(is_label).take(TEXTS_TRIED * 4).flat_map(|label| self.texts(label));
        labels.map(|label| format!("{}:near(text={label})", element.type_name())).collect()
    }

    /// The position is followed by a mark, so that the selector matches nothing once another element is there.
    fn by_position(&mut self, element: Element<'a>, source: &str) -> Option<Selector> {
        let rivals = self.visible_matches(&source.parse().ok()?);
        let position = rivals.iter().position(|rival| *rival == element)? + 1;
        let marks = marks(self.facts, element, &rivals).into_iter().take(TEXTS_TRIED);
        let tests = marks.chain([String::new()]).map(|mark| format!(":nth({position}){mark}"));
        self.first_unique(element, &[source.to_owned()], &tests.collect_vec())
    }

    fn first_unique(
        &mut self,
        element: Element<'a>,
        scopes: &[String],
        own: &[String],
    ) -> Option<Selector> {
        let sources =
            own.iter().cartesian_product(scopes).map(|(own, scope)| format!("{scope}{own}"));
        sources
            .filter_map(|source| source.parse::<Selector>().ok())
            .filter(|selector| !selector.operands().iter().any(|text| self.private.contains(text)))
            .find(|selector| self.visible_matches(selector) == [element])
    }

    fn visible_matches(&mut self, selector: &Selector) -> Vec<Element<'a>> {
        let mut matches = selector.matches(self.tree, self.facts).unwrap_or_default();
        matches.retain(|other| other.is_visible());
        matches
    }

    /// Lists the quoted texts by which `text=` finds the element.
    fn texts(&self, element: Element<'_>) -> Vec<String> {
        let mut pieces = element.text_pieces();
        if pieces.is_empty() && element.takes_clicks() {
            pieces.extend(element.extras().label.as_deref().or(element.extras().tip.as_deref()));
        }
        if element.changes_by_itself() {
            return Vec::new();
        }
        let whole = (pieces.len() > 1).then(|| pieces.join(" "));
        pieces
            .into_iter()
            .take(TEXTS_TRIED)
            .chain(whole.as_deref())
            .filter_map(|text| self.quoted(text))
            .collect()
    }

    fn quoted(&self, text: &str) -> Option<String> {
        let is_usable = !text.contains(REDACTED)
            && text.len() <= LONGEST_TEXT
            && !self.private.iter().any(|private| private == text);
        is_usable.then(|| quote(text))
    }
}

/// Whether the element shows an item of a list's data, which may come in any order.
pub fn is_data_row(element: Element<'_>) -> bool {
    element.extras().row.is_some()
        && !element.is_template_part()
        && !matches!(element.role(), Role::MenuItem | Role::TabItem)
        && !roles::is_operated(element.role())
}

fn is_landmark(element: Element<'_>) -> bool {
    element.name().is_some() && element.template_owner().is_none()
}
