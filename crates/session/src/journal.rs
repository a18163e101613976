//! The actions of a run, in a form that can be repeated in the next.

use std::{fs::OpenOptions, io::Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use xamine_protocol::{IoContext, Result};

use crate::{Run, files};

/// A command and its arguments by name. A flag that is set has no values.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandLine {
    pub command: String,
    pub arguments: IndexMap<String, Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JournalEntry {
    #[serde(flatten)]
    pub line: CommandLine,
    /// The argument that was a secret. Its value is `${NAME}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_argument: Option<String>,
}

impl Run {
    pub fn append_to_journal(&self, entry: &JournalEntry) -> Result<()> {
        let path = self.file("journal.jsonl");
        let mut line = files::encode_record(entry)?;
        line.push(b'\n');
        OpenOptions::new()
            .create(true)
            .append(true)
            .open(&path)
            .and_then(|mut file| file.write_all(&line))
            .cannot("write", &path)
    }

    pub fn time_since_action(&self) -> Option<std::time::Duration> {
        self.file("journal.jsonl").metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn journal(&self) -> Result<Vec<JournalEntry>> {
        let path = self.file("journal.jsonl");
        let bytes = files::read_if_present(&path)?.unwrap_or_default();
        let whole_lines =
            bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        whole_lines.map(|line| files::decode_record(line, &path)).collect()
    }
}
