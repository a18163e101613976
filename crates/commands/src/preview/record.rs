//! What a preview's session was asked and what came of it. It outlives the host.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, Result, clock, files, paths};
use xamine_document::UnknownKeys;
use xamine_report::{Exhibit, Page, ViewerPage};
use xamine_session::Session;

use super::settings::Settings;
use crate::output;

const EVENTS_KEPT: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Record {
    pub version: u32,
    pub request: Settings,
    /// The last that gave pictures.
    pub result: Option<Outcome>,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Outcome {
    pub lines: Vec<String>,
    pub exhibits: Vec<Exhibit>,
    /// The command's JSON value.
    pub json: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Event {
    pub unix_millis: u64,
    /// `rendered`, `failed`, `changed` or `skipped`.
    pub kind: String,
    pub message: String,
}

impl Event {
    pub fn now(kind: &str, message: String) -> Self {
        Self { unix_millis: clock::now_millis(), kind: kind.to_owned(), message }
    }

    pub fn line(&self) -> String {
        let time = jiff::Timestamp::from_millisecond(self.unix_millis as i64).unwrap_or_default();
        format!("{} {} {}", time.strftime("%H:%M:%SZ"), self.kind, self.message)
    }
}

impl Record {
    pub fn of(session: &Session) -> Result<Self> {
        let path = path_in(session);
        if path.exists() {
            xamine_document::read(&path, UnknownKeys::Ignored)
        } else {
            Ok(Self::default())
        }
    }

    pub fn save(mut self, session: &Session, event: Event) -> Result<()> {
        self.events.push(event);
        self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT));
        files::save_json(&path_in(session), &Self { version: 1, ..self })
    }

    pub fn title(&self) -> String {
        self.request
            .display_name
            .clone()
            .or_else(|| self.request.view.as_deref().map(paths::shown))
            .unwrap_or_default()
    }

    /// Gives its address.
    pub fn write_viewer(&self, path: &Path) -> Result<String> {
        let result = self.result.as_ref().ok_or_else(|| {
            Error::new(ErrorCode::PreviewFailed, "this preview has never been rendered")
                .reason("settings")
                .hint("xamine preview")
        })?;
        let page = ViewerPage {
            title: self.title(),
            facts: self.events.iter().rev().take(5).map(Event::line).collect(),
            exhibits: output::with_pictures(&result.exhibits),
            json: &result.json,
        };
        files::save(path, page.html()?)
            .map(|()| xamine_report::file_address(&path.to_string_lossy()))
    }
}

fn path_in(session: &Session) -> PathBuf {
    session.folder.join("preview.json")
}
