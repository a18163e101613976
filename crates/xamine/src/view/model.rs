//! All that the page shows without being asked. Each part knows when it last changed, so a page gets only news.

use std::sync::Arc;

use xamine_base::prelude::*;
use xamine_protocol::{Access, Rect};
use xamine_session::view::{Activity, Note};
use xamine_tree::{Ref, audit::Severity};

use super::rows::{Row, Splice};

const ACTIVITY_KEPT: usize = 200;

#[derive(Default)]
pub struct Model {
    pub version: u64,
    status: Versioned<Status>,
    windows: Versioned<Vec<Versioned<Window>>>,
    rows: Versioned<Arc<[Row]>>,
    /// The version of the rows before the last change, and that change.
    last_splice: Option<(u64, Splice)>,
    problems: Versioned<Vec<ProblemRow>>,
    activity: Vec<Versioned<Activity>>,
    notes: Versioned<Vec<Note>>,
}

#[derive(Default)]
struct Versioned<T> {
    version: u64,
    value: T,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Status {
    pub session: String,
    pub framework: String,
    pub access: Access,
    /// Why the page is not live, or shows only a part.
    pub trouble: Vec<String>,
    /// Why the outline or the problems are not current.
    #[serde(rename = "outlineTrouble")]
    pub outline_trouble: Option<String>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    #[serde(rename = "ref")]
    pub id: Ref,
    pub title: String,
    pub is_blocked: bool,
    /// The area of the picture, which popups can make larger than the window.
    pub bounds: Rect,
    /// The PNG as a data URL. It is left out for a page that has it.
    pub picture: Option<Arc<str>>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct ProblemRow {
    pub severity: Severity,
    pub rule: &'static str,
    #[serde(rename = "ref")]
    pub element: Option<Ref>,
    pub label: String,
    pub message: String,
    pub source: Option<String>,
    pub count: u32,
}

#[derive(Serialize)]
pub struct Update {
    version: u64,
    status: Option<Status>,
    windows: Option<Vec<Window>>,
    outline: Option<Splice>,
    problems: Option<Vec<ProblemRow>>,
    activity: Vec<Activity>,
    notes: Option<Vec<Note>>,
}

impl<T> Versioned<T> {
    fn since(&self, after: u64) -> Option<&T> {
        (self.version > after).then_some(&self.value)
    }

    /// Returns whether the value is a new one.
    fn set(&mut self, value: T, clock: &mut u64) -> bool
    where
        T: PartialEq,
    {
        if self.value == value {
            return false;
        }
        *clock += 1;
        *self = Self { version: *clock, value };
        true
    }
}

/// Each setter returns whether anything has changed.
impl Model {
    pub fn change_status(&mut self, change: impl FnOnce(&mut Status)) -> bool {
        let mut status = self.status.value.clone();
        change(&mut status);
        self.status.set(status, &mut self.version)
    }

    pub fn set_windows(&mut self, windows: Vec<Window>) -> bool {
        if self.windows.value.iter().map(|known| &known.value).eq(&windows) {
            return false;
        }
        self.version += 1;
        let dated = windows.into_iter().map(|window| {
            let same = self.windows.value.iter().find(|known| known.value == window);
            Versioned { version: same.map_or(self.version, |known| known.version), value: window }
        });
        self.windows = Versioned { version: self.version, value: dated.collect() };
        true
    }

    pub fn set_rows(&mut self, rows: Vec<Row>) -> bool {
        let Some(splice) = Splice::between(&self.rows.value, &rows) else { return false };
        self.last_splice = Some((self.rows.version, splice));
        self.rows.set(rows.into(), &mut self.version)
    }

    pub fn set_problems(&mut self, problems: Vec<ProblemRow>) -> bool {
        self.problems.set(problems, &mut self.version)
    }

    pub fn set_notes(&mut self, notes: Vec<Note>) -> bool {
        self.notes.set(notes, &mut self.version)
    }

    pub fn add_activity(&mut self, added: Vec<Activity>) -> bool {
        if added.is_empty() {
            return false;
        }
        self.version += 1;
        self.activity
            .extend(added.into_iter().map(|value| Versioned { version: self.version, value }));
        self.activity.drain(..self.activity.len().saturating_sub(ACTIVITY_KEPT));
        true
    }

    pub fn since(&self, after: u64, ceiling: Access) -> Update {
        let limited =
            |status: &Status| Status { access: status.access.min(ceiling), ..status.clone() };
        let without_known_picture = |window: &Versioned<Window>| Window {
            picture: window.since(after).and_then(|new| new.picture.clone()),
            ..window.value.clone()
        };
        let outline = self.rows.since(after).map(|rows| match &self.last_splice {
            Some((before, splice)) if *before <= after => splice.clone(),
            _ => Splice::whole(rows.clone()),
        });
        Update {
            version: self.version,
            status: self.status.since(after).map(limited),
            windows: (self.windows.since(after))
                .map(|windows| windows.iter().map(without_known_picture).collect()),
            outline,
            problems: self.problems.since(after).cloned(),
            activity: self
                .activity
                .iter()
                .filter_map(|entry| entry.since(after))
                .cloned()
                .collect(),
            notes: self.notes.since(after).cloned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::view::rows::tests::{any_rows, apply};

    proptest! {
        #[test]
        fn a_page_that_misses_updates_still_ends_with_the_rows(
            steps in prop::collection::vec((any_rows(), any::<bool>()), 1..8),
        ) {
            let (mut model, mut page, mut seen) = (Model::default(), Vec::new(), 0);
            for (rows, page_asks) in steps {
                model.set_rows(rows.clone());
                model.change_status(|status| status.session.push('x'));
                if page_asks {
                    let update = model.since(seen, Access::Read);
                    seen = update.version;
                    if let Some(splice) = update.outline {
                        page = apply(&page, &splice);
                    }
                    prop_assert_eq!(&page, &rows);
                }
            }
        }
    }
}
