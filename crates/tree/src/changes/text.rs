//! Writes a change as lines.

use std::fmt;

use itertools::Itertools;
use xamine_base::text::name;

use super::{Change, ChangeKind, FieldChange};
use crate::Field;

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(outline) = &self.outline {
            for (number, line) in outline.to_string().lines().enumerate() {
                writeln!(f, "{} {line}", if number == 0 { '+' } else { ' ' })?;
            }
            return self.more_rows.map_or(Ok(()), |more| writeln!(f, "+ ... {more} more rows"));
        }
        if self.kind == ChangeKind::Disappeared {
            return writeln!(f, "- {}", self.element.brief());
        }
        // New text is given once, in the change itself.
        let has_cells = self.fields.iter().any(|change| change.field == Field::Cell);
        let retitled = self.element.name.is_none()
            && self.fields.iter().any(|change| change.field == Field::Text);
        let head = if retitled {
            format!("{} {}", self.element.type_name, self.element.id)
        } else {
            self.element.brief()
        };
        let shown = self.fields.iter().filter(|change| !(has_cells && change.field == Field::Text));
        let mut fields = shown.map(|FieldChange { field, column, before, after }| match *field {
            Field::Cell => {
                format!("{}: {before} -> {after}", name(column.as_deref().unwrap_or_default()))
            }
            Field::Value
            | Field::Invalid
            | Field::Items
            | Field::Showing
            | Field::Scroll
            | Field::Order => {
                format!("{field}={before} -> {after}")
            }
            Field::Focused | Field::Selected | Field::Blocked => after.clone(),
            _ => format!("{before} -> {after}"),
        });
        writeln!(f, "~ {head} {}", fields.join(", "))
    }
}
