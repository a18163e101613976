//! The cells of a grid's row, each as the one text that its row's line shows.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use xamine_protocol::{Role, State};

use crate::{Element, roles};

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct CellSummary {
    pub column: String,
    pub text: String,
    /// The position of its column among those of the grid.
    #[serde(skip)]
    place: usize,
    #[serde(skip)]
    pub(crate) changes_by_itself: bool,
}

/// Stands for a cell that is scrolled out of view.
const OUT_OF_VIEW: &str = "…";

/// Writes a row's cells in one line, each in the place of its column, and each as `shown` has it.
pub(crate) fn row_line(
    cells: &[CellSummary],
    column_count: usize,
    shown: impl Fn(&str) -> String,
) -> String {
    let mut texts = Vec::new();
    for cell in cells {
        texts.resize(cell.place.max(texts.len()), OUT_OF_VIEW.to_owned());
        texts.push(shown(&cell.text));
    }
    texts.extend((texts.len() < column_count).then(|| OUT_OF_VIEW.to_owned()));
    texts.join(" | ")
}

impl<'t> Element<'t> {
    /// A list with columns has no class of cells, so any element can be one.
    pub fn is_cell(self) -> bool {
        self.extras().column.is_some() && self.role() != Role::HeaderItem
    }

    /// The name of the column that it heads, or is in.
    pub fn column(self) -> Option<&'t str> {
        Some(&self.cell().unwrap_or(self).extras().column.as_ref()?.name)
    }

    /// A row's visible cells, from left to right.
    pub fn cells(self) -> Vec<Self> {
        if !matches!(self.role(), Role::DataItem | Role::ListItem) {
            return Vec::new();
        }
        self.descendants_while(|inner| !inner.is_cell() && inner.extras().item_count.is_none())
            .filter(|inner| inner.is_cell() && (!inner.is_concealed() || self.is_concealed()))
            .sorted_by_key(|cell| cell.extras().column.as_ref().map(|column| column.index))
            .collect()
    }

    /// Returns a row's cells, and how many columns its grid has.
    pub(crate) fn cell_summaries(self) -> (Vec<CellSummary>, usize) {
        let cells = self.cells();
        let grid = cells
            .first()
            .and_then(|_| self.ancestors().find(|above| !above.extras().columns.is_empty()));
        let columns = grid.map_or(&[][..], |grid| &grid.extras().columns);
        let mut next = 0;
        let summary = |cell: Self| {
            let column = cell.column().unwrap_or_default().to_owned();
            // Two columns may have one name, so the search goes on from the last cell.
            let place =
                next + columns.iter().skip(next).position(|name| *name == column).unwrap_or(0);
            next = place + 1;
            let changes_by_itself = cell.subtree().any(Self::changes_by_itself);
            CellSummary { column, text: cell.cell_text(), place, changes_by_itself }
        };
        (cells.into_iter().map(summary).collect(), columns.len())
    }

    /// The text beside a row's cells, such as its number.
    pub(crate) fn row_header(self) -> Option<String> {
        let mut parts = self.descendants_while(Self::is_template_part);
        let header =
            (self.role() == Role::DataItem).then(|| parts.find(|part| part.is_row_header()))??;
        let texts = header
            .subtree()
            .filter(|part| part.is_visible())
            .filter_map(|part| part.node().text.as_deref());
        Some(texts.format(" ").to_string()).filter(|text| !text.is_empty())
    }

    /// Whether it is in the details that a row opens under its cells, which the row's line does not have.
    pub(crate) fn is_in_row_details(self) -> bool {
        self.text_host().is_some_and(|row| {
            row.role() == Role::DataItem
                && self.cell().is_none()
                && !self.ancestors().take_while(|above| *above != row).any(Self::is_row_header)
        })
    }

    fn is_row_header(self) -> bool {
        self.is_template_part() && self.type_name().ends_with("RowHeader")
    }

    /// Says what a cell shows. A check box is `[x]`, a button is `[Delete]`, and a field is its value.
    pub fn cell_text(self) -> String {
        self.shown_parts().filter_map(Self::part_text).join(" ")
    }

    /// The controls in a cell, without the parts of their templates.
    pub fn controls_in_cell(self) -> impl Iterator<Item = Self> {
        self.shown_parts().filter(|part| roles::is_operated(part.role()))
    }

    /// The element whose checked state is this one's: itself, or the only check box in a cell.
    pub fn switch(self) -> Option<Self> {
        if self.is(State::Checkable) || !self.is_cell() {
            return self.is(State::Checkable).then_some(self);
        }
        self.controls_in_cell().filter(|part| part.is(State::Checkable)).exactly_one().ok()
    }

    fn shown_parts(self) -> impl Iterator<Item = Self> {
        let is_whole = |part: Self| {
            roles::is_operated(part.role())
                || matches!(part.role(), Role::Popup | Role::ProgressBar | Role::Text)
        };
        let inside = self.descendants_while(move |part| !is_whole(part));
        [self].into_iter().chain(inside.take(if is_whole(self) { 0 } else { usize::MAX })).filter(
            move |part| !part.is_template_part() && (!part.is_concealed() || self.is_concealed()),
        )
    }

    fn part_text(self) -> Option<String> {
        let role = self.role();
        let text = if self.is(State::Checkable) {
            let mark = match (self.is(State::Checked), self.is(State::Mixed)) {
                (true, _) => "[x]",
                (_, true) => "[-]",
                _ => "[ ]",
            };
            [mark.to_owned()].into_iter().chain(self.text()).join(" ")
        } else if roles::is_field(role) || role == Role::Calendar {
            self.value()?
        } else if roles::is_operated(role) {
            let summary = self.summary();
            let disabled = if self.is(State::Disabled) { ", disabled" } else { "" };
            format!("[{}{disabled}]", summary.caption().or(self.name()).unwrap_or(self.type_name()))
        } else {
            self.node().text.as_deref()?.trim().to_owned()
        };
        (!text.is_empty()).then_some(text)
    }
}
