//! Pieces of text that several commands print.

use std::path::Path;

use comfy_table::{Table, presets};
use xamine_base::text::one_line;

/// Aligned columns with no borders, which would only cost tokens.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| one_line(cell)));
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}

pub fn saved(path: impl AsRef<Path>) -> String {
    format!("saved {}", path.as_ref().display())
}
