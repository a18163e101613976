//! The notes that a person has left in the live view, each with a crop.

use std::fs;

use xamine_base::{Progress, prelude::*};
use xamine_protocol::{ElementId, Rect};

use super::{ViewFolder, records_in};
use crate::{ProcessId, storage};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    /// It is given when the note is added.
    pub number: u32,
    pub text: String,
    pub elements: Vec<NotedElement>,
    /// The area that was dragged, in its window's coordinates.
    pub region: Option<Rect>,
    /// The process of the app, in which alone the refs mean anything.
    pub app: Option<ProcessId>,
    /// `picked` has returned it.
    pub is_read: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NotedElement {
    pub id: ElementId,
    /// Such as `Button #save e14`.
    pub brief: String,
    pub selector: Option<String>,
    pub source: Option<NotedSource>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NotedSource {
    /// It is absolute, since the reader may be in another folder.
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
    pub inherited: bool,
}

impl ViewFolder {
    pub fn notes(&self) -> Result<Vec<Note>> {
        let paths = records_in(&self.path.join("notes"));
        paths.filter_map(|path| storage::read_record(&path).transpose()).collect()
    }

    /// Changes whenever a note is added or read.
    pub fn notes_stamp(&self) -> Option<std::time::SystemTime> {
        fs::metadata(self.path.join("notes")).and_then(|folder| folder.modified()).ok()
    }

    pub fn add_note(&self, note: Note, crop_png: Option<&[u8]>) -> Result<u32> {
        let _lock = self.lock_notes()?;
        let number = self.notes()?.last().map_or(1, |last| last.number + 1);
        if let Some(png) = crop_png {
            files::write_atomically(&self.crop_path(number), png)?;
        }
        self.save_note(&Note { number, ..note })?;
        Ok(number)
    }

    /// Returns the notes that nobody has read, and marks them as read.
    pub fn take_unread_notes(&self) -> Result<Vec<Note>> {
        if self.notes()?.iter().all(|note| note.is_read) {
            return Ok(Vec::new());
        }
        let _lock = self.lock_notes()?;
        let unread = self.notes()?.into_iter().filter(|note| !note.is_read).collect_vec();
        for note in &unread {
            self.save_note(&Note { is_read: true, ..note.clone() })?;
        }
        Ok(unread)
    }

    pub fn crop_path(&self, number: u32) -> PathBuf {
        self.path.join("notes").join(format!("{number}.png"))
    }

    fn save_note(&self, note: &Note) -> Result<()> {
        let name = format!("{:06}.json", note.number);
        storage::write_record(&self.path.join("notes").join(name), note)
    }

    fn lock_notes(&self) -> Result<fs::File> {
        files::lock(&self.path.join("notes.lock"), "waiting for the notes", &Progress::default())
    }
}
