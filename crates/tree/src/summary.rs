//! An element in one line, or in one JSON record.

use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_with::{SerializeDisplay, skip_serializing_none};
use xamine_base::text::{name, quote, quote_short, serialize_cut};
use xamine_protocol::{ElementId, Role, ScrollState, Size, State};

use crate::{CellSummary, Element, cells};

const TEXT_LIMIT: usize = 120;
const CELL_LIMIT: usize = 40;

/// An element id as users see it, in JSON too: `"e14"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, SerializeDisplay, JsonSchema)]
#[schemars(with = "String")]
pub struct Ref(pub ElementId);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = String::deserialize(deserializer)?.trim_start_matches('e').parse();
        number.map(|number| Self(ElementId(number))).map_err(de::Error::custom)
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Summary {
    #[serde(rename = "ref")]
    pub id: Ref,
    #[serde(rename = "type")]
    pub type_name: String,
    pub role: Role,
    pub name: Option<String>,
    #[serde(serialize_with = "serialize_cut")]
    pub text: Option<String>,
    #[serde(serialize_with = "serialize_cut")]
    pub label: Option<String>,
    #[serde(serialize_with = "serialize_cut")]
    pub tip: Option<String>,
    #[serde(serialize_with = "serialize_cut")]
    pub value: Option<String>,
    #[serde(serialize_with = "serialize_cut")]
    pub placeholder: Option<String>,
    /// These three name a button that has no text.
    pub icon: Option<String>,
    pub command: Option<String>,
    pub handler: Option<String>,
    pub invalid: Option<String>,
    pub size: Option<Size>,
    pub items: Option<u32>,
    /// The first and last row that exist as elements, when not all do.
    pub showing: Option<(u32, u32)>,
    pub row: Option<u32>,
    /// How deep a row is, in a grid that shows a tree.
    pub level: Option<u32>,
    /// The text beside a row's cells.
    pub header: Option<String>,
    /// The column of a cell or a header.
    pub column: Option<String>,
    /// A grid's columns, with those that are out of view.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellSummary>,
    /// How many cells the row would have if all were in view.
    #[serde(skip)]
    column_count: usize,
    pub scroll: Option<ScrollState>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<ShownState>,
}

/// A state as an outline shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ShownState {
    Hidden,
    Disabled,
    ReadOnly,
    Checked,
    Mixed,
    Unchecked,
    Expanded,
    Collapsed,
    Selected,
    Ascending,
    Descending,
    Modal,
    Blocked,
    Focused,
    #[serde(rename = "nativeContent")]
    #[strum(serialize = "(native content, not shown)")]
    NativeContent,
}

/// A part of a summary that can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Field {
    Text,
    Size,
    Value,
    Invalid,
    Items,
    Showing,
    Scroll,
    Enabled,
    ReadOnly,
    Checked,
    Expanded,
    Selected,
    Blocked,
    Focused,
    /// The order of its children.
    Order,
    Sort,
    /// One cell of a row.
    Cell,
}

impl Element<'_> {
    pub fn summary(self) -> Summary {
        let extras = self.extras();
        let items = extras
            .item_count
            .filter(|count| *count > 0 || !matches!(self.role(), Role::MenuItem | Role::TreeItem));
        let (cells, column_count) = self.cell_summaries();
        Summary {
            id: Ref(self.id()),
            type_name: self.type_name().to_owned(),
            role: self.role(),
            name: self.name().map(str::to_owned),
            text: self.text(),
            label: extras.label.clone(),
            tip: extras.tip.clone(),
            value: self.value(),
            placeholder: extras.placeholder.clone(),
            icon: extras.icon.clone(),
            command: extras.command.clone(),
            handler: extras.handler.clone(),
            invalid: extras.validation_error.clone(),
            size: extras.size,
            items,
            showing: items.and_then(|count| {
                self.realized_rows().filter(|(first, last)| last - first + 1 < count)
            }),
            row: extras.row,
            level: extras.level,
            header: self.row_header(),
            column: extras.column.as_ref().map(|own| own.name.clone()),
            columns: extras.columns.clone(),
            cells,
            column_count,
            scroll: extras.scroll,
            states: self.shown_states(),
        }
    }

    pub fn brief(self) -> String {
        self.summary().brief()
    }

    fn realized_rows(self) -> Option<(u32, u32)> {
        let inside = self.descendants_while(|element| {
            element.extras().row.is_none() && element.extras().item_count.is_none()
        });
        let rows =
            inside.filter(|row| row.is_visible()).filter_map(|row| row.extras().row).sorted();
        // A list keeps its focused row alive far from the viewport, so take the longest run.
        let run = rows.as_slice().chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len())?;
        Some((*run.first()?, *run.last()?))
    }

    pub(crate) fn shown_states(self) -> Vec<ShownState> {
        let is = |state| self.is(state);
        let is_unchecked = is(State::Checkable) && !is(State::Checked) && !is(State::Mixed);
        [
            (!self.is_visible(), ShownState::Hidden),
            (is(State::Disabled), ShownState::Disabled),
            (is(State::ReadOnly), ShownState::ReadOnly),
            (is(State::Checked), ShownState::Checked),
            (is(State::Mixed), ShownState::Mixed),
            (is_unchecked, ShownState::Unchecked),
            (is(State::Expanded), ShownState::Expanded),
            (is(State::Expandable) && !is(State::Expanded), ShownState::Collapsed),
            (is(State::Selected), ShownState::Selected),
            (is(State::Ascending), ShownState::Ascending),
            (is(State::Descending), ShownState::Descending),
            (is(State::Modal), ShownState::Modal),
            (is(State::Blocked), ShownState::Blocked),
            (self.has_focus(), ShownState::Focused),
            (is(State::HostsWindow), ShownState::NativeContent),
        ]
        .into_iter()
        .filter_map(|(holds, state)| holds.then_some(state))
        .collect()
    }

    /// The focus is on it, or on one of the parts that make it work.
    pub fn has_focus(self) -> bool {
        self.is(State::Focused)
            || (crate::roles::is_field(self.role())
                && self
                    .descendants_while(|part| {
                        part.is_template_part() || part.text_host() == Some(self)
                    })
                    .any(|part| {
                        part.is(State::Focused)
                            && (part.is_template_part() || part.text_host() == Some(self))
                    }))
    }
}

impl Summary {
    /// Whether it is a custom element with no name, text or state.
    pub(crate) fn is_anonymous(&self) -> bool {
        self.role == Role::Custom
            && self.states.is_empty()
            && [&self.name, &self.text, &self.label, &self.tip, &self.value]
                .iter()
                .all(|own| own.is_none())
    }

    pub fn has(&self, state: ShownState) -> bool {
        self.states.contains(&state)
    }

    /// Its text, or else the first thing that describes it.
    pub(crate) fn caption(&self) -> Option<&str> {
        [&self.text, &self.label, &self.tip, &self.icon, &self.command, &self.handler]
            .into_iter()
            .find_map(Option::as_deref)
    }

    /// Says just enough to recognise it: `Button #save e14`, or `Button "Save" e14`.
    pub fn brief(&self) -> String {
        let Self { type_name, id, .. } = self;
        if self.name.is_none() && !self.cells.is_empty() {
            let line = cells::row_line(&self.cells, self.column_count, str::to_owned);
            return format!("{type_name} {} {id}", quote_short(&line, 60));
        }
        match (&self.name, self.text.as_ref().or(self.label.as_ref()).or(self.tip.as_ref())) {
            (Some(own), _) => format!("{type_name} #{} {id}", name(own)),
            (None, Some(text)) => format!("{type_name} {} {id}", quote_short(text, 60)),
            (None, None) => match self.purpose() {
                Some((key, own)) => format!("{type_name} {id} {key}={}", name(own)),
                None => format!("{type_name} {id}"),
            },
        }
    }

    fn purpose(&self) -> Option<(&'static str, &str)> {
        [("icon", &self.icon), ("command", &self.command), ("handler", &self.handler)]
            .into_iter()
            // A name says what a command or a handler would.
            .take(if self.name.is_some() { 1 } else { 3 })
            .find_map(|(key, own)| Some((key, own.as_deref()?)))
    }

    /// Each cell is cut by itself, so that a long one does not hide the others.
    fn row_text(&self) -> String {
        let cut = |text: &str| match text.char_indices().nth(CELL_LIMIT) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        quote(&cells::row_line(&self.cells, self.column_count, cut))
    }

    /// The attributes whose changes are worth reporting, as they are written after `key=`.
    pub(crate) fn attributes(&self) -> [(Field, Option<String>); 5] {
        let quoted =
            |text: &Option<String>| text.as_deref().map(|text| quote_short(text, TEXT_LIMIT));
        [
            (Field::Value, quoted(&self.value)),
            (Field::Invalid, quoted(&self.invalid)),
            (Field::Items, self.items.map(|count| count.to_string())),
            (Field::Showing, self.showing.map(|(first, last)| format!("{first}..{last}"))),
            (Field::Scroll, self.scroll.map(|scroll| scroll.offset.to_string())),
        ]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.type_name)?;
        if let Some(own) = &self.name {
            write!(f, " #{}", name(own))?;
        }
        if !self.cells.is_empty() {
            write!(f, " {}", self.row_text())?;
        } else if let Some(text) = &self.text {
            write!(f, " {}", quote_short(text, TEXT_LIMIT))?;
        }
        write!(f, " {}", self.id)?;
        if let Some(size) = self.size {
            write!(f, " {size}")?;
        }
        // An element with no text is known by whatever else describes it.
        let placeholder = if self.value.is_none() { &self.placeholder } else { &None };
        let descriptions =
            [("label", &self.label), ("tip", &self.tip), ("placeholder", placeholder)];
        if self.text.is_none()
            && let Some((key, Some(text))) = descriptions.iter().find(|(_, text)| text.is_some())
        {
            write!(f, " {key}={}", quote_short(text, TEXT_LIMIT))?;
        } else if let Some((key, own)) = self.purpose() {
            write!(f, " {key}={}", name(own))?;
        }
        if let Some(column) = self
            .column
            .as_ref()
            .filter(|_| self.role != Role::HeaderItem || self.column != self.text)
        {
            write!(f, " column={}", name(column))?;
        }
        if let Some(header) = &self.header {
            write!(f, " header={}", quote_short(header, CELL_LIMIT))?;
        }
        if let Some(level @ 1..) = self.level {
            write!(f, " level={level}")?;
        }
        for (key, value) in self.attributes() {
            if let Some(value) = value {
                write!(f, " {key}={value}")?;
            }
        }
        self.states.iter().try_for_each(|state| write!(f, " {state}"))
    }
}
