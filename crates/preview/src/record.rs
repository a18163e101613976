//! The last request and result of a preview's session, and its events. The record outlives the host.

use std::fmt;

use xamine_base::{clock, prelude::*};
use xamine_document::UnknownKeys;
use xamine_report::Exhibit;
use xamine_session::{Session, Store};

use crate::{failure::FailureReason, gallery::Gallery, settings::Settings, viewer::save_viewer};

const MAX_EVENTS: usize = 50;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    version: u32,
    pub request: Settings,
    /// The last result that had pictures.
    result: Option<SavedResult>,
    pub events: Vec<Event>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedResult {
    lines: Vec<String>,
    exhibits: Vec<Exhibit>,
    /// The [`Gallery`], as the viewer shows it.
    json: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub unix_millis: u64,
    pub kind: EventKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum EventKind {
    Rendered,
    Failed,
    Changed,
    Skipped,
}

/// Returns the title of a preview's session, or `None` for an app's.
pub fn title_of(session: &Session) -> Option<String> {
    session.preview_key()?;
    Some(Record::of(session).unwrap_or_default().title())
}

/// Returns the preview that was used last.
pub fn latest_session(store: &Store) -> Result<Session> {
    let last_used = |session: &Session| Some(Record::of(session).ok()?.events.last()?.unix_millis);
    let previews = store.unclosed().into_iter().filter(|session| session.preview_key().is_some());
    previews.max_by_key(last_used).ok_or_else(|| {
        error!(SessionNotFound, "there is no preview to repeat").hint("xamine preview VIEW")
    })
}

impl Record {
    pub fn of(session: &Session) -> Result<Self> {
        let path = path_in(session);
        if !path.exists() {
            return Ok(Self::default());
        }
        xamine_document::read(&path, UnknownKeys::Ignored)
    }

    /// Records a render. After a failure, the record keeps its earlier result.
    pub fn save_render(
        session: &Session,
        request: &Settings,
        rendered: &Result<Gallery>,
    ) -> Result<()> {
        let mut record = Self { request: request.clone(), ..Self::of(session).unwrap_or_default() };
        if let Ok(gallery) = rendered {
            let json = serde_json::to_string_pretty(gallery).unwrap_or_default();
            record.result =
                Some(SavedResult { lines: gallery.lines(), exhibits: gallery.exhibits(), json });
        }
        record.save_with(session, Event::of_render(rendered))
    }

    pub fn save_with(mut self, session: &Session, event: Event) -> Result<()> {
        self.events.push(event);
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        files::save_json(&path_in(session), &Self { version: 1, ..self })
    }

    pub fn gallery(&self) -> Option<Gallery> {
        serde_json::from_str(&self.result.as_ref()?.json).ok()
    }

    pub fn lines(&self) -> Vec<String> {
        self.result.as_ref().map(|result| result.lines.clone()).unwrap_or_default()
    }

    /// Saves a page with the last result, and returns its address.
    pub fn save_viewer(&self, path: &Path) -> Result<String> {
        let result = self.result.as_ref().ok_or_else(|| {
            FailureReason::Settings
                .error("this preview has never been rendered")
                .hint("xamine preview")
        })?;
        let events = self.events.iter().rev().take(5).map(Event::to_string).collect();
        save_viewer(path, self.title(), events, &result.exhibits, &result.json)?;
        Ok(xamine_report::file_address(path))
    }

    fn title(&self) -> String {
        let Settings { display_name, view, .. } = &self.request;
        display_name.clone().or(view.as_deref().map(paths::shown)).unwrap_or_default()
    }
}

impl Event {
    pub fn of_render(rendered: &Result<Gallery>) -> Self {
        match rendered {
            Ok(gallery) => Self::now(EventKind::Rendered, gallery.lines().swap_remove(0)),
            Err(error) => Self::now(EventKind::Failed, error.message.clone()),
        }
    }

    /// Describes a save, given the files whose content it changed.
    pub fn of_save(changed: &[PathBuf]) -> Self {
        if changed.is_empty() {
            return Self::now(EventKind::Skipped, "the saved files did not change".to_owned());
        }
        let names = changed.iter().take(5).map(|file| paths::shown(file));
        Self::now(EventKind::Changed, itertools::join(names, ", "))
    }

    fn now(kind: EventKind, message: String) -> Self {
        Self { unix_millis: clock::now_millis(), kind, message }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = jiff::Timestamp::from_millisecond(self.unix_millis as i64).unwrap_or_default();
        write!(f, "{} {} {}", time.strftime("%H:%M:%SZ"), self.kind, self.message)
    }
}

fn path_in(session: &Session) -> PathBuf {
    session.folder.join("preview.json")
}
