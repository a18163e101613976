//! Finds what tells an element from others that have the same description, such as the picture in an icon button.

use rustc_hash::FxHashMap;
use xamine_base::text::quote;
use xamine_protocol::{DetailsCall, ValueSource};

use super::LazyFacts;
use crate::Element;

const PROPERTIES: [&str; 11] = [
    "CommandParameter",
    "Tag",
    "Source",
    "Data",
    "Kind",
    "Symbol",
    "Icon",
    "Glyph",
    "Fill",
    "Background",
    "Foreground",
];
const PARTS_COMPARED: usize = 8;
const RIVALS_COMPARED: usize = 100;

/// Returns tests, such as `:has(Path[Fill="#FFFF0000"])`, that the element passes and some of its rivals do not.
/// The one that the fewest rivals share comes first.
pub(super) fn marks(
    facts: &mut dyn LazyFacts,
    element: Element<'_>,
    rivals: &[Element<'_>],
) -> Vec<String> {
    let rivals = rivals.iter().copied().filter(|rival| *rival != element).take(RIVALS_COMPARED);
    let all: Vec<_> = [element].into_iter().chain(rivals).collect();
    let call = DetailsCall {
        elements: all.iter().flat_map(|each| parts(*each)).map(Element::id).collect(),
        properties: PROPERTIES.map(str::to_owned).into(),
        ..Default::default()
    };
    let details = facts.details(call).unwrap_or_default();
    let properties: FxHashMap<_, _> = details.iter().map(|own| (own.id, &own.properties)).collect();
    let marks_of = |owner: Element<'_>| {
        let mut marks = Vec::new();
        for part in parts(owner) {
            let of_part = |test: String| {
                if part == owner { test } else { format!(":has({}{test})", part.type_name()) }
            };
            marks.extend((part != owner).then(|| of_part(String::new())));
            for fact in properties.get(&part.id()).copied().into_iter().flatten() {
                // Other sources follow the theme or the pointer.
                if matches!(
                    fact.source,
                    ValueSource::Local | ValueSource::Direct | ValueSource::Template
                ) && let Some(value) = &fact.value
                {
                    marks.push(of_part(format!("[{}={}]", fact.name, quote(value))));
                }
            }
        }
        marks
    };
    let theirs: Vec<_> = all[1..].iter().map(|rival| marks_of(*rival)).collect();
    let sharers = |mark: &String| theirs.iter().filter(|marks| marks.contains(mark)).count();
    let mut own = marks_of(element);
    own.retain(|mark| sharers(mark) < theirs.len());
    own.sort_by_key(sharers);
    own
}

/// Lists the element, and the content that the app has put in it.
fn parts(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let is_content = move |part: &Element<'_>| {
        *part == element || (part.template_owner().is_none() && part.is_visible())
    };
    element.subtree().filter(is_content).take(PARTS_COMPARED)
}
