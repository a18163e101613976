//! Finds a selector that names an element in a later run too, where its ref means nothing.

use itertools::Itertools;
use xamine_base::Result;
use xamine_protocol::{DetailsCall, ElementDetails, REDACTED};

use super::*;

/// The plainest selector for which `element` is the only visible match in `tree`.
pub fn stable_selector(tree: &UiTree, element: Element<'_>) -> Option<Selector> {
    let own = descriptions(element);
    let outer = element.ancestors().filter(|above| !above.is_template_part());
    let scopes = outer.flat_map(|above| descriptions(above).into_iter().dropping_back(1)).take(8);
    let scoped = scopes.flat_map(|scope| own.iter().map(move |own| format!("{scope} {own}")));
    let visible_matches = |selector: &Selector| {
        let mut matches = selector.matches(tree, &mut NoFacts).unwrap_or_default();
        matches.retain(|other| other.is_visible());
        matches
    };

    // The bare type comes last, because it is unique only by luck.
    let (kind, specific) = own.split_last()?;
    let mut candidates = specific
        .iter()
        .cloned()
        .chain(scoped)
        .chain([kind.clone()])
        .filter_map(|source| source.parse().ok());
    candidates.find(|selector| visible_matches(selector) == [element]).or_else(|| {
        let position =
            visible_matches(&own[0].parse().ok()?).iter().position(|other| *other == element)?;
        format!("{}:nth({})", own[0], position + 1).parse().ok()
    })
}

/// Ways to describe the element by itself, best first, ending with its type.
fn descriptions(element: Element<'_>) -> Vec<String> {
    let kind = element.type_name();
    let named = element.name().map(text::name_selector);
    let pieces = element.text_pieces().into_iter().chain(element.extras().label.as_deref());
    let texts = pieces.filter(|piece| *piece != REDACTED && piece.len() <= 80).take(3);
    named
        .into_iter()
        .chain(texts.map(|piece| format!("{kind}[text={}]", text::quote(piece))))
        .chain([kind.to_owned()])
        .collect()
}

pub(super) struct NoFacts;

impl LazyFacts for NoFacts {
    fn details(&mut self, _: DetailsCall) -> Result<Vec<ElementDetails>> {
        Ok(Vec::new())
    }

    fn is_reachable(&mut self, _: Element<'_>) -> Result<bool> {
        Ok(true)
    }
}
