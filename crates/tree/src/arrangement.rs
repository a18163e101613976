//! Where a view's own elements are and how they are set, kept beside a picture to explain a later difference.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xamine_base::text;
use xamine_protocol::{Rect, tenths};

use crate::{Element, UiTree};

/// The properties that decide a look, in either framework.
pub const PROPERTIES: [&str; 31] = [
    "Margin",
    "Padding",
    "Width",
    "Height",
    "MinWidth",
    "MinHeight",
    "MaxWidth",
    "MaxHeight",
    "HorizontalAlignment",
    "VerticalAlignment",
    "HorizontalContentAlignment",
    "VerticalContentAlignment",
    "Orientation",
    "Spacing",
    "RowSpacing",
    "ColumnSpacing",
    "Background",
    "Foreground",
    "BorderBrush",
    "BorderThickness",
    "CornerRadius",
    "Fill",
    "Stroke",
    "Opacity",
    "FontFamily",
    "FontSize",
    "FontWeight",
    "FontStyle",
    "TextWrapping",
    "TextAlignment",
    "IsEnabled",
];

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Placed {
    /// The key stays the same when the view is edited.
    pub key: String,
    /// Names the element, as in `Button #save`.
    pub label: String,
    pub parent: Option<String>,
    pub bounds: Rect,
    pub file: Option<String>,
    pub line: u32,
    /// The properties that are set, and the element's text.
    pub properties: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shift {
    pub element: String,
    pub message: String,
    pub file: Option<String>,
    pub line: u32,
    /// The element itself was changed, and was not just moved by another.
    pub is_cause: bool,
}

/// Lists the elements that are not template parts, with what the tree knows of each.
pub fn own_elements(tree: &UiTree) -> Vec<(Element<'_>, Placed)> {
    let (mut keys, mut seen) = (HashMap::<usize, String>::new(), HashMap::<String, usize>::new());
    let own = tree
        .elements()
        .filter(|element| element.template_owner().is_none() && element.is_visible());
    own.map(|element| {
        let parent = element.ancestors().find_map(|above| keys.get(&above.index())).cloned();
        let name = element.name().map(text::name_selector);
        let stem = name.clone().unwrap_or_else(|| {
            format!("{}/{}", parent.as_deref().unwrap_or_default(), element.type_name())
        });
        let alike = seen.entry(stem.clone()).and_modify(|alike| *alike += 1).or_insert(1);
        let key = if *alike == 1 { stem } else { format!("{stem}:{alike}") };
        keys.insert(element.index(), key.clone());
        let shown = element.node().text.as_ref().map(|shown| text::quote_short(shown, 30));
        let label = [element.type_name().to_owned()].into_iter().chain(name.or(shown)).join(" ");
        let checked = element.is(xamine_protocol::State::Checked).then(|| "true".to_owned());
        let facts = [
            ("text", element.node().text.clone()),
            ("value", element.value()),
            ("checked", checked),
        ];
        let properties = facts
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), text::quote_short(&value?, 80))))
            .collect();
        (element, Placed { key, label, parent, properties, ..Default::default() })
    })
    .collect()
}

/// Causes come first. An element that only went along with its parent is left out.
pub fn shifts(before: &[Placed], after: &[Placed]) -> Vec<Shift> {
    fn by_key(all: &[Placed]) -> HashMap<&str, &Placed> {
        all.iter().map(|placed| (placed.key.as_str(), placed)).collect()
    }
    let (old, new) = (by_key(before), by_key(after));
    let motion = |key: &str| {
        let (old, new) = (old.get(key)?.bounds, new.get(key)?.bounds);
        let by = [new.x - old.x, new.y - old.y, new.width - old.width, new.height - old.height];
        Some(by.map(tenths))
    };
    let shift = |placed: &Placed, message: String, is_cause| Shift {
        element: placed.label.clone(),
        message,
        file: placed.file.clone(),
        line: placed.line,
        is_cause,
    };
    let is_outermost = |placed: &Placed, others: &HashMap<&str, &Placed>| {
        placed.parent.as_deref().is_none_or(|parent| others.contains_key(parent))
    };
    let mut all = Vec::new();
    for placed in after {
        let Some((was, moved)) = old.get(placed.key.as_str()).zip(motion(&placed.key)) else {
            if is_outermost(placed, &old) {
                all.push(shift(placed, "appeared".to_owned(), true));
            }
            continue;
        };
        let value =
            |of: &Placed, name| of.properties.get(name).map_or("unset", String::as_str).to_owned();
        let names: BTreeSet<_> = was.properties.keys().chain(placed.properties.keys()).collect();
        let changes = names
            .into_iter()
            .filter_map(|name| {
                let (old, new) = (value(was, name), value(placed, name));
                (old != new).then(|| format!("{name} {old} -> {new}"))
            })
            .collect_vec();
        let is_cause = !changes.is_empty();
        let carried = placed.parent.as_deref().and_then(motion).unwrap_or_default();
        if is_cause
            || moved.iter().zip(carried).any(|(own, carried)| *own != 0.0 && *own != carried)
        {
            all.push(shift(placed, in_words(moved).chain(changes).join(", "), is_cause));
        }
    }
    let gone = before
        .iter()
        .filter(|placed| !new.contains_key(placed.key.as_str()) && is_outermost(placed, &new));
    all.extend(gone.map(|placed| shift(placed, "is gone".to_owned(), true)));
    all.sort_by_key(|shift| !shift.is_cause);
    all
}

fn in_words(motion: [f64; 4]) -> impl Iterator<Item = String> {
    let words = [
        ("moved", "right", "left"),
        ("moved", "down", "up"),
        ("is", "wider", "narrower"),
        ("is", "taller", "shorter"),
    ];
    let parts = motion.into_iter().zip(words).filter(|(by, _)| *by != 0.0);
    parts.map(|(by, (verb, more, less))| {
        format!("{verb} {} px {}", by.abs(), if by > 0.0 { more } else { less })
    })
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.element, self.message)?;
        match &self.file {
            Some(file) if self.line > 0 => write!(f, "  {file}:{}", self.line),
            Some(file) => write!(f, "  within {file}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_changed_element_is_named_and_what_it_carries_is_not(by in 1u32..99, children in 0usize..5) {
        let placed = |key: String, parent: Option<&str>, x: f64| Placed { label: key.clone(), key, parent: parent.map(Into::into), bounds: Rect { x, ..Default::default() }, ..Default::default() };
        let all = |x: f64| Vec::from_iter([placed("#a".into(), None, x)].into_iter().chain((0..children).map(|child| placed(child.to_string(), Some("#a"), x + 3.0))));
        let mut after = all(by.into());
        after[0].properties.insert("Margin".into(), by.to_string());
        let said: Vec<_> = shifts(&all(0.0), &after).iter().map(ToString::to_string).collect();
        proptest::prop_assert_eq!(said, [format!("#a moved {by} px right, Margin unset -> {by}")]);
        proptest::prop_assert_eq!(shifts(&after, &after), []);
        proptest::prop_assert_eq!(shifts(&after, &[]).len(), 1);
    }
}
