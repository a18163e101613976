//! The HTML page that shows a set of pictures.

use xamine_base::prelude::*;
use xamine_report::{Exhibit, Page, ViewerPage};

/// Embeds the pictures, because a later run may overwrite their files. A missing one is left out.
pub fn save_viewer(
    path: &Path,
    title: String,
    facts: Vec<String>,
    exhibits: &[Exhibit],
    json: &str,
) -> Result<()> {
    let png = |exhibit: &Exhibit| files::read(exhibit.path.as_ref()?).ok();
    let exhibits = exhibits.iter().map(|exhibit| (exhibit, png(exhibit))).collect();
    files::save(path, ViewerPage { title, facts, exhibits, json }.html()?)
}
