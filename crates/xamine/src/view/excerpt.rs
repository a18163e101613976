//! A source position with the XAML around it. The position always comes from the app, and never from the page.

use xamine_base::{Encoding, prelude::*};
use xamine_driver::{App, Location};
use xamine_protocol::ScrubCall;

const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 6;
const LONGEST_LINE: usize = 400;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    /// Such as `Views/Main.axaml:12`.
    location: String,
    line: u32,
    first_line: usize,
    /// It is empty if the file cannot be read, or the line is not known.
    lines: Vec<String>,
}

impl Excerpt {
    pub fn read(app: &mut App, location: &Location) -> Self {
        let skipped = (location.line as usize).saturating_sub(LINES_BEFORE + 1);
        let text = masked_text(location).unwrap_or_default();
        let lines = text.lines().take(location.line as usize + LINES_AFTER).skip(skipped);
        let scrubbed = app.call(ScrubCall { texts: lines.map(str::to_owned).collect() });
        let cut = |line: String| line.chars().take(LONGEST_LINE).collect();
        Self {
            location: location.to_string(),
            line: location.line,
            first_line: skipped + 1,
            lines: scrubbed.unwrap_or_default().texts.into_iter().map(cut).collect(),
        }
    }
}

fn masked_text(location: &Location) -> Option<String> {
    let path = Path::new(&location.file);
    if location.line == 0 || !paths::has_extension(path, &["xaml", "axaml"]) {
        return None;
    }
    let (text, _) = Encoding::decode(&xamine_document::read_bytes(path).ok()?).ok()?;
    xamine_xaml::without_secrets(&text)
}
