//! HTML pages that hold all they need, so that they open from a file with no network.

use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use xamine_base::{Error, Result};
use xamine_protocol::Rect;

pub trait Page: Template {
    fn html(&self) -> Result<String> {
        self.render().map_err(Error::internal)
    }
}

impl Page for EvidencePage {}
impl Page for ReviewPage {}

/// One change, with the window before and after it.
#[derive(Template)]
#[template(path = "evidence.html")]
pub struct EvidencePage {
    pub title: String,
    pub facts: Vec<String>,
    pub pictures: Vec<Picture>,
}

pub struct Picture {
    pub caption: &'static str,
    pub png: Vec<u8>,
    /// The area that the picture shows, in the window's coordinates.
    pub bounds: Rect,
    /// Each parent comes before its children.
    pub spots: Vec<Spot>,
}

/// An element that a click on a picture can find.
pub struct Spot {
    pub bounds: Rect,
    pub lines: Vec<String>,
}

pub(crate) fn address_of(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}

impl Picture {
    /// Returns the left, top, width and height of a spot, as fractions of the picture.
    fn place(&self, spot: &Spot) -> String {
        let (whole, part) = (self.bounds, spot.bounds);
        let fractions = [
            (part.x - whole.x) / whole.width,
            (part.y - whole.y) / whole.height,
            part.width / whole.width,
            part.height / whole.height,
        ];
        fractions.map(|fraction| format!("{fraction:.5}")).join(" ")
    }
}

/// A session's changes, and the edits that would keep them.
#[derive(Template)]
#[template(path = "review.html")]
pub struct ReviewPage {
    pub title: String,
    pub changes: Vec<ChangeRow>,
    pub diff: String,
}

pub struct ChangeRow {
    pub id: String,
    pub status: String,
    pub element: String,
    pub name: String,
    pub before: String,
    pub after: String,
    pub source: String,
    pub notes: Vec<String>,
}

impl ReviewPage {
    fn diff_lines(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.diff.lines().map(|line| match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@' | b'd', ..] => ("head", line),
            [b'+', ..] => ("added", line),
            [b'-', ..] => ("removed", line),
            _ => ("same", line),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pages(text: &str) -> [String; 2] {
        let own = || text.to_owned();
        let spots = vec![Spot { bounds: Rect::default(), lines: vec![own()] }];
        let pictures =
            vec![Picture { caption: "Before", png: Vec::new(), bounds: Rect::default(), spots }];
        let row = ChangeRow {
            id: own(),
            status: own(),
            element: own(),
            name: own(),
            before: own(),
            after: own(),
            source: own(),
            notes: vec![own()],
        };
        [
            EvidencePage { title: own(), facts: vec![own()], pictures }.html().unwrap(),
            ReviewPage { title: own(), changes: vec![row], diff: own() }.html().unwrap(),
        ]
    }

    proptest! {
        #[test]
        fn text_adds_no_markup(text in "([<>\"'&a ]|</script>|<!--){1,6}") {
            let markup = |page: String| page.matches(['<', '>', '"', '\'']).count();
            prop_assert_eq!(pages(&text).map(markup), pages("a").map(markup));
        }
    }
}
