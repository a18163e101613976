//! The pages of previews and baselines.

use std::path::PathBuf;

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::pages::{Page, address_of};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exhibit {
    pub caption: String,
    pub path: Option<PathBuf>,
    pub notes: Vec<String>,
}

/// Pictures to step or play through.
#[derive(Template)]
#[template(path = "viewer.html")]
pub struct ViewerPage<'p> {
    pub title: String,
    pub facts: Vec<String>,
    /// The exhibits, each with the bytes of its PNG file if it has one.
    pub exhibits: Vec<(&'p Exhibit, Option<Vec<u8>>)>,
    pub json: &'p str,
}

#[derive(Template)]
#[template(path = "baseline.html")]
pub struct BaselinePage {
    pub title: String,
    pub facts: Vec<String>,
    pub failures: Vec<Comparison>,
    pub passes: Vec<String>,
}

pub struct Comparison {
    pub id: String,
    /// Consecutive comparisons of one group share a heading.
    pub group: String,
    pub origin: String,
    pub lines: Vec<String>,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    pub difference: Option<Vec<u8>>,
}

impl Page for ViewerPage<'_> {}
impl Page for BaselinePage {}

impl BaselinePage {
    fn groups(&self) -> impl Iterator<Item = &[Comparison]> {
        self.failures.chunk_by(|one, other| one.group == other.group)
    }
}
