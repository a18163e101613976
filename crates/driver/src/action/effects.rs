//! Turns the changes that an action reported into conditions that a later run can check, on either framework.

use std::collections::HashSet;

use xamine_base::text::{count, name_selector, prefixed, quote};
use xamine_protocol::{ElementId, REDACTED, Role};
use xamine_session::{Effect, EffectKind};
use xamine_tree::{
    Action, Change, ChangeKind, Element, Field, NoFacts, Outline, Selector, ShownState, Summary,
    UiTree, is_data_row, stable_selector,
};

use super::{
    identity::{identify, private_among},
    row_order::RowChange,
};
use crate::app::App;

const NO_SELECTOR: &str = "only its position tells it from others";
const IS_SECRET: &str = "its text, which is a secret";
const LONGEST_TEXT: usize = 1000;
/// How many parts of a view that has appeared are checked.
const PARTS_CHECKED: usize = 12;
/// A step of a workflow can check this many conditions.
pub const MOST_EFFECTS: usize = 128;

#[derive(Default)]
pub struct Effects {
    pub checked: Vec<Effect>,
    /// Each change that no condition checks, with the reason.
    pub unchecked: Vec<String>,
}

struct Collector<'a> {
    app: &'a mut App,
    before: &'a UiTree,
    after: &'a UiTree,
    /// The lists whose rows have been dealt with as a whole.
    settled_lists: HashSet<ElementId>,
    effects: Effects,
}

impl Effects {
    pub fn of(
        app: &mut App,
        changes: &[Change],
        omitted: usize,
        before: &UiTree,
        after: &UiTree,
    ) -> Self {
        let mut collector = Collector {
            app,
            before,
            after,
            settled_lists: HashSet::new(),
            effects: Self::default(),
        };
        changes.iter().for_each(|change| collector.add(change));
        let Collector { app, effects: Self { mut checked, mut unchecked }, .. } = collector;
        // A secret that was typed earlier may come back in what the app shows.
        let texts_of = |effect: &Effect| -> Vec<String> {
            let subject = effect
                .subject
                .parse::<Selector>()
                .map_or(vec![effect.subject.clone()], |own| own.operands());
            let is_title =
                matches!(effect.kind, EffectKind::TopLevelOpened | EffectKind::TopLevelClosed);
            subject
                .into_iter()
                .chain(effect.expected.clone())
                .chain(is_title.then(|| effect.subject.clone()))
                .collect()
        };
        let private = private_among(app, checked.iter().flat_map(texts_of).collect());
        if checked
            .extract_if(.., |effect| texts_of(effect).iter().any(|text| private.contains(text)))
            .count()
            > 0
        {
            unchecked.push("a text with a secret in it".to_owned());
        }
        let omitted = omitted + checked.split_off(checked.len().min(MOST_EFFECTS)).len();
        if omitted > 0 {
            unchecked.push(format!("{} past the limit of a report", count(omitted, "change")));
        }
        unchecked.retain(|line| !app.options.rules.privacy.texts.may_be_in(line));
        Self { checked, unchecked }
    }
}

impl<'a> Collector<'a> {
    fn add(&mut self, change: &Change) {
        let (summary, id) = (&change.element, change.element.id.0);
        let (was, is) = (self.before.get(id), self.after.get(id));
        // A tooltip closes on a timer of its own.
        if summary.role == Role::ToolTip && change.kind != ChangeKind::Appeared {
            return;
        }
        if summary.role == Role::Window {
            self.add_window(change);
        }
        if change.kind != ChangeKind::Changed
            && is.or(was).is_some_and(|element| self.add_rows_around(element))
        {
            return;
        }
        match (change.kind, was, is) {
            (ChangeKind::Disappeared, Some(was), _) if summary.role != Role::Window => {
                self.add_gone(was)
            }
            (ChangeKind::Appeared, _, Some(is)) => {
                if summary.role != Role::Window {
                    self.add_shown(is);
                }
                change.outline.iter().for_each(|outline| self.add_parts(is, outline));
                // A grid may make a row anew when one of its cells is edited.
                for cell in &summary.cells {
                    self.add_cell(is, &cell.column);
                }
                if let Some(more) = change.more_rows {
                    self.skip(is, &format!("{} after it, only counted", count(more, "new row")));
                }
            }
            (ChangeKind::Changed, _, Some(is)) => {
                for own in &change.fields {
                    match &own.column {
                        Some(column) => self.add_cell(is, column),
                        None => self.add_field(is, summary, own.field),
                    }
                }
            }
            _ => {}
        }
    }

    fn add_window(&mut self, Change { kind, element, fields, .. }: &Change) {
        let kind = match kind {
            ChangeKind::Disappeared => EffectKind::TopLevelClosed,
            ChangeKind::Changed if fields.iter().all(|own| own.field != Field::Text) => return,
            _ => EffectKind::TopLevelOpened,
        };
        let has_namesake = kind == EffectKind::TopLevelClosed
            && self.after.roots().any(|own| own.text() == element.text);
        match element.text.clone().filter(|title| !title.contains(REDACTED) && !has_namesake) {
            Some(title) => self.push(title, kind, None),
            None => self
                .effects
                .unchecked
                .push(format!("{}: its title does not identify it", element.type_name)),
        }
    }

    /// Returns whether the element came or went with a row of a list whose rows need no condition each.
    fn add_rows_around(&mut self, element: Element<'_>) -> bool {
        // An outline leaves out a plain row, and has its one text in the row's place.
        let has_stayed =
            |row: &Element<'_>| self.before.get(row.id()).and(self.after.get(row.id())).is_some();
        let row = element
            .lineage()
            .find(|above| is_data_row(*above))
            .filter(|row| *row == element || !has_stayed(row));
        let list =
            row.and_then(|row| row.ancestors().find(|above| above.extras().item_count.is_some()));
        list.is_some_and(|list| self.add_rows(list.id()))
    }

    fn add_rows(&mut self, id: ElementId) -> bool {
        let Some((was, list)) = self.before.get(id).zip(self.after.get(id)) else { return false };
        if self.settled_lists.contains(&id) {
            return true;
        }
        match RowChange::between(was, list) {
            RowChange::Membership => return false,
            RowChange::Scrolled => self.skip(list, "which rows are in view"),
            RowChange::Refilled => self.skip(
                list,
                "which items it has, since it shows only some; their number is checked",
            ),
            RowChange::Reordered(tests) if tests.is_empty() => {
                self.skip(list, "its order, since its rows have no text")
            }
            RowChange::Reordered(tests) => {
                if let Some(selector) = self.selector(list) {
                    for test in tests {
                        self.push(format!("{selector} {test}"), EffectKind::Visible, None);
                    }
                }
            }
        }
        self.settled_lists.insert(id);
        true
    }

    fn add_gone(&mut self, element: Element<'_>) {
        let stable = stable_selector(self.before, element, &mut NoFacts, &[])
            .filter(|own| !own.is_positional);
        let Some(selector) = stable.map(|own| own.selector) else {
            return self.skip(element, NO_SELECTOR);
        };
        // A match that is still there has replaced it, and is checked as what appeared.
        let matches = selector.matches(self.after, &mut NoFacts).unwrap_or_default();
        if !matches.iter().any(|other| other.is_visible()) {
            self.push(selector.to_string(), EffectKind::Hidden, None);
        }
    }

    fn add_shown(&mut self, element: Element<'a>) {
        let summary = element.summary();
        let Some(selector) = self.selector(element) else { return };
        let known = self.effects.checked.len();
        let is_named_by_text =
            summary.text.as_ref().is_some_and(|text| selector.operands().contains(text));
        let states = [
            (Field::Text, summary.text.is_some() && !is_named_by_text),
            (Field::Value, summary.value.is_some()),
            (Field::Items, summary.items.is_some()),
            (
                Field::Checked,
                summary.has(ShownState::Checked) || summary.has(ShownState::Unchecked),
            ),
            (Field::Enabled, summary.has(ShownState::Disabled)),
            (Field::Selected, summary.has(ShownState::Selected)),
        ];
        for (field, _) in states.into_iter().filter(|(_, is_shown)| *is_shown) {
            self.add_state(element, &selector, &summary, field);
        }
        if self.effects.checked.len() == known {
            self.push(selector.to_string(), EffectKind::Visible, None);
        }
    }

    fn add_parts(&mut self, root: Element<'a>, outline: &Outline) {
        let shown: HashSet<_> =
            outline.entries.iter().skip(1).map(|entry| entry.element.id.0).collect();
        let parts =
            root.subtree().filter(|part| shown.contains(&part.id()) && !part.changes_by_itself());
        // Every row has the same buttons, and a list that shows some of its rows may show others in the next run.
        let is_telling = |part: &Element<'_>| match part.lineage().find(|above| is_data_row(*above))
        {
            Some(row) => {
                row == *part
                    && !row.ancestors().any(|list| {
                        list.extras().item_count.is_some() && list.summary().showing.is_some()
                    })
            }
            None => part.name().is_some() || part.text().is_some() || part.value().is_some(),
        };
        let mut parts: Vec<_> = parts.filter(is_telling).collect();
        parts.sort_by_key(|part| part.name().is_none());
        if parts.len() > PARTS_CHECKED {
            self.skip(
                root,
                &format!("{} of it", count(parts.len() - PARTS_CHECKED, "further part")),
            );
        }
        parts.into_iter().take(PARTS_CHECKED).for_each(|part| self.add_shown(part));
    }

    /// A row's own text has that of its cells, but not what their controls hold.
    fn add_cell(&mut self, row: Element<'a>, column: &str) {
        let cells = row.cells().into_iter().filter(|cell| cell.column() == Some(column));
        for control in cells.flat_map(Element::controls_in_cell) {
            let summary = control.summary();
            let fields: &[Field] = match control.switch() {
                Some(_) => &[Field::Checked],
                None if control.supports(Action::Invoke) => &[Field::Enabled, Field::Text],
                None => &[Field::Value],
            };
            fields.iter().for_each(|field| self.add_field(control, &summary, *field));
        }
    }

    fn add_field(&mut self, element: Element<'a>, summary: &Summary, field: Field) {
        match field {
            // The window's own condition, or that of its dialog, covers these.
            Field::Blocked => {}
            Field::Text | Field::Enabled if summary.role == Role::Window => {}
            Field::Order if summary.items.is_some() && self.add_rows(element.id()) => {}
            Field::Showing if self.add_rows(element.id()) => {}
            Field::Size | Field::Scroll | Field::Showing | Field::Order => {
                self.skip(element, &format!("its {field}"))
            }
            _ => {
                if let Some(selector) = self.selector(element) {
                    self.add_state(element, &selector, summary, field);
                }
            }
        }
    }

    fn add_state(
        &mut self,
        element: Element<'_>,
        selector: &Selector,
        summary: &Summary,
        field: Field,
    ) {
        let has = |state| summary.has(state);
        let text = |own: &Option<String>| Some(own.clone().unwrap_or_default());
        let (kind, test, expected) = match field {
            Field::Text => (EffectKind::Text, String::new(), text(&summary.text)),
            Field::Value => (EffectKind::Value, String::new(), text(&summary.value)),
            Field::Items => {
                (EffectKind::ItemCount, String::new(), Some(summary.items.unwrap_or(0).to_string()))
            }
            Field::Invalid => match &summary.invalid {
                Some(message) if message.contains(REDACTED) => {
                    return self.skip(element, IS_SECRET);
                }
                Some(message) => {
                    (EffectKind::Visible, format!("[invalid={}]", quote(message)), None)
                }
                None => (EffectKind::Hidden, "[invalid!=\"\"]".to_owned(), None),
            },
            _ => {
                let (kind, test) = match field {
                    Field::Enabled if has(ShownState::Disabled) => (EffectKind::Disabled, ""),
                    Field::Enabled => (EffectKind::Enabled, ""),
                    Field::Checked if has(ShownState::Checked) => (EffectKind::Checked, ""),
                    Field::Checked if has(ShownState::Mixed) => {
                        (EffectKind::Visible, ":not(:checked):not(:unchecked)")
                    }
                    Field::Checked => (EffectKind::Unchecked, ""),
                    Field::Expanded if has(ShownState::Expanded) => (EffectKind::Expanded, ""),
                    Field::Expanded => (EffectKind::Collapsed, ""),
                    Field::Selected if has(ShownState::Selected) => (EffectKind::Selected, ""),
                    Field::Selected => (EffectKind::Hidden, ":selected"),
                    Field::Sort if has(ShownState::Ascending) => {
                        (EffectKind::Visible, ":ascending")
                    }
                    Field::Sort if has(ShownState::Descending) => {
                        (EffectKind::Visible, ":descending")
                    }
                    Field::Sort => (EffectKind::Visible, ":not(:ascending):not(:descending)"),
                    Field::ReadOnly if has(ShownState::ReadOnly) => {
                        (EffectKind::Visible, "[IsReadOnly=True]")
                    }
                    Field::ReadOnly => (EffectKind::Visible, "[IsReadOnly=False]"),
                    _ => (EffectKind::Visible, ":focused"),
                };
                (kind, test.to_owned(), None)
            }
        };
        match &expected {
            Some(text) if text.contains(REDACTED) => self.skip(element, IS_SECRET),
            Some(text) if text.len() > LONGEST_TEXT => {
                self.skip(element, "its text, which is too long")
            }
            _ => self.push(format!("{selector}{test}"), kind, expected),
        }
    }

    fn selector(&mut self, element: Element<'a>) -> Option<Selector> {
        let stable = identify(self.app, self.after, element).filter(|own| !own.is_positional);
        if stable.is_none() {
            self.skip(element, NO_SELECTOR);
        }
        stable.map(|own| own.selector)
    }

    fn push(&mut self, subject: String, kind: EffectKind, expected: Option<String>) {
        let effect = Effect { subject, window: None, kind, expected };
        if !self.effects.checked.contains(&effect) {
            self.effects.checked.push(effect);
        }
    }

    /// The element is named without its text, which may hold a secret, and without its ref.
    fn skip(&mut self, element: Element<'_>, what: &str) {
        let name = prefixed(" ", element.name().map(name_selector));
        let line = format!("{}{name}: {what}", element.type_name());
        if !self.effects.unchecked.contains(&line) {
            self.effects.unchecked.push(line);
        }
    }
}
