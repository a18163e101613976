//! The actions of a run, in a form that can be repeated in the next.

use std::{fs::OpenOptions, io::Write};

use indexmap::IndexMap;
use xamine_base::prelude::*;

use crate::storage;

/// A command and its arguments by name. A flag that is set has no values.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedCommand {
    pub command: String,
    pub arguments: IndexMap<String, Vec<String>>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JournalEntry {
    #[serde(flatten)]
    pub line: NamedCommand,
    /// The first argument that held a secret. Each is written as `${NAME}`, at the end of a value.
    pub secret_argument: Option<String>,
    /// The names of the secrets. An entry without them has one secret, which is the whole value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    /// The target is known only by its position.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_positional: bool,
    /// The input was delivered, and the command then failed in this way.
    pub failure: Option<ErrorCode>,
    /// The changes that the command made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// The changes that a later run cannot check, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
}

impl JournalEntry {
    /// Splits a value of an argument into its plain start and the name of the secret that follows, if it has one.
    pub fn secret_in<'v>(&self, argument: &str, value: &'v str) -> Option<(&'v str, &'v str)> {
        let (start, name) = value.strip_suffix('}')?.rsplit_once("${")?;
        let is_marked = self.secret_argument.as_deref() == Some(argument);
        let is_secret = match self.secrets.as_slice() {
            [] => start.is_empty() && (is_marked || name == "SECRET"),
            names => names.iter().any(|own| own == name),
        };
        is_secret.then_some((start, name))
    }
}

/// A state that an action led to, in a workflow's terms.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// A selector; for a window that opened or closed, its title.
    pub subject: String,
    /// The title of the subject's window, when another has a match too.
    pub window: Option<String>,
    pub kind: EffectKind,
    pub expected: Option<String>,
}

/// Each is named as the workflow condition that checks it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Selected,
    Expanded,
    Collapsed,
    Text,
    Value,
    ItemCount,
    TopLevelOpened,
    TopLevelClosed,
}

xamine_base::display_as_json!(EffectKind);

pub(crate) fn read(path: &Path) -> Result<Vec<JournalEntry>> {
    let bytes = files::read_if_present(path)?.unwrap_or_default();
    let whole_lines =
        bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
    whole_lines.map(|line| storage::decode_record(line, path)).collect()
}

pub(crate) fn append(path: &Path, entry: &JournalEntry) -> Result<()> {
    let line = encode(entry)?;
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(&line)).cannot("write", path)
}

/// Replaces the file's entries, or removes the file when there are none.
pub(crate) fn replace(path: &Path, entries: &[JournalEntry]) -> Result<()> {
    if entries.is_empty() {
        _ = std::fs::remove_file(path);
        return Ok(());
    }
    let lines = entries.iter().map(encode).collect::<Result<Vec<_>>>()?;
    files::write_atomically(path, &lines.concat())
}

fn encode(entry: &JournalEntry) -> Result<Vec<u8>> {
    Ok([storage::encode_record(entry)?, vec![b'\n']].concat())
}
