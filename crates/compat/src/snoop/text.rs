//! A tool's JSON as a table or a tree. It may come from any server, so it has no type.

use serde_json::Value;
use xamine_base::text::one_line;
use xamine_commands::printing::table;

use crate::prelude::*;

/// The keys under which a result has its list or its tree.
const CONTENTS: [&str; 3] = ["items", "results", "root"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Json,
    Table,
    Tree,
}

impl Format {
    pub fn lay_out(self, json: &str) -> Result<String> {
        if self == Self::Json {
            return Ok(format!("{json}\n"));
        }
        let mut value: Value = serde_json::from_str(json).map_err(Error::internal)?;
        let content = value
            .as_object_mut()
            .and_then(|whole| CONTENTS.iter().find_map(|key| whole.shift_remove(*key)));
        let rows = rows(match content {
            Some(Value::Array(items)) => items,
            Some(root) => vec![root],
            None => value.as_array().cloned().unwrap_or_default(),
        });
        let mut lines = match rows.first() {
            None => Vec::new(),
            Some((_, first)) if self == Self::Table => {
                let keys: Vec<_> = pairs(first).map(|(key, _)| key).collect();
                let cells =
                    rows.iter().map(|(_, row)| keys.iter().map(|key| cell(&row[key])).collect());
                table([keys.clone()].into_iter().chain(cells))
            }
            Some(_) => rows.iter().map(|(depth, row)| "  ".repeat(*depth) + &label(row)).collect(),
        };
        lines.extend(table(pairs(&value).map(|(key, text)| vec![key, text])));
        Ok(lines.iter().map(|line| one_line(line) + "\n").collect())
    }
}

/// Each record with its depth, a parent before its children.
fn rows(roots: Vec<Value>) -> Vec<(usize, Value)> {
    let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (0, root)).collect();
    let mut rows = Vec::new();
    while let Some((depth, mut row)) = pending.pop() {
        if let Some(record) = row.as_object_mut() {
            if let Some(Value::Object(node)) = record.shift_remove("node") {
                *record = node.into_iter().chain(std::mem::take(record)).collect();
            }
            if let Some(Value::Array(children)) = record.shift_remove("children") {
                pending.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
            }
        }
        rows.push((depth, row));
    }
    rows
}

fn pairs(record: &Value) -> impl Iterator<Item = (String, String)> {
    record.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), cell(value)))
}

fn label(row: &Value) -> String {
    if row.get("displayName").is_some() {
        let parts = ["displayName", "nodeId", "properties"].map(|key| cell(&row[key]));
        return parts.join("  ").trim_end().to_owned();
    }
    let shown = pairs(row).filter(|(_, text)| !matches!(text.as_str(), "" | "false"));
    shown.map(|(key, text)| format!("{key}={text}")).join("  ")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).join(", "),
        Value::Object(record) => record.values().map(cell).join("="),
        _ => value.to_string(),
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn text_from_the_app_stays_on_its_line(text in "(\n|\u{1b}\\[2J|\\PC){0,6}") {
        let json = serde_json::json!({"root": {"displayName": text, "children": [{"displayName": "b"}]}, "truncated": false});
        for (format, lines) in [(Format::Tree, 3), (Format::Table, 4)] {
            let shown = format.lay_out(&json.to_string()).unwrap();
            proptest::prop_assert!(shown.lines().count() == lines && !shown.contains('\u{1b}'), "{}", shown);
        }
    }
}
