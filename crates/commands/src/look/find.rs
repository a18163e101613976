use schemars::JsonSchema;
use xamine_driver::{
    Location, busy_note,
    properties::{self, Property},
    surroundings,
};
use xamine_protocol::{TreeCall, TreeKind};
use xamine_tree::Summary;

use super::details::Details;
use crate::{
    paging::{Cursor, Page, PageSchema},
    prelude::*,
};

/// List what a selector matches, hidden elements too, with file:line.
///
/// See `xamine help selectors`. No match is not an error.
#[derive(Debug, Clone, clap::Args)]
pub struct Find {
    /// Such as Button, #save, text=Save, [Width>100], `#list > ListBoxItem:has(text=Lamp)`
    pub selector: Selector,
    /// Properties to show for each match
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub properties: Vec<String>,
    /// The tree to search
    #[arg(long, default_value = "visual", value_parser = choice::<TreeKind>())]
    pub kind: TreeKind,
    /// Search only this many levels below the window
    #[arg(long, between = 0u32..=2000)]
    pub depth: Option<u32>,
    /// Bounds too, and in the JSON each match's path, actions, bindings and data context
    #[arg(long)]
    pub details: bool,
    /// Matches to a page
    #[arg(long, default_value_t = 50, between = 1u32..=5000)]
    pub limit: u32,
    /// Where the last page ended
    #[arg(long)]
    pub cursor: Option<Cursor>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MatchPage {
    #[serde(flatten)]
    #[schemars(with = "PageSchema<Match>")]
    pub page: Page<Match>,
    /// A similar selector, when nothing matches.
    pub suggestion: Option<String>,
    pub busy_threads: u32,
    /// How many elements were searched. Only --details sets it.
    pub examined: Option<usize>,
    /// Why the positions have no lines.
    pub source_note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Match {
    #[serde(flatten)]
    pub element: Summary,
    pub within: Option<Summary>,
    pub source: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
    /// The types from its window down to it.
    #[serde(rename = "path", skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
}

impl Find {
    pub fn new(selector: Selector) -> Self {
        Self {
            selector,
            properties: Vec::new(),
            kind: TreeKind::Visual,
            depth: None,
            details: false,
            limit: 50,
            cursor: None,
        }
    }
}

impl Command for Find {
    const NAME: &str = "find";
    const GROUP: Group = Group::Look;
    const LISTED_ARGUMENTS: Option<&[&str]> =
        Some(&["selector", "properties", "cursor", "session"]);
    type Output = MatchPage;

    fn run(self, cx: &Context) -> Result<MatchPage> {
        let mut app = cx.app()?;
        let can_prefilter = !self.details && self.kind == TreeKind::Visual;
        let filter = if can_prefilter { self.selector.prefilter() } else { None };
        let read = TreeCall { kind: self.kind, filter, ..Default::default() };
        let matches = app.matches_in(&self.selector, read)?;
        let within =
            matches.all().filter(|own| self.depth.is_none_or(|most| own.node().depth <= most));
        let page = Page::of(within.collect(), self.cursor.as_ref(), self.limit, |element| {
            element.id().to_string()
        });
        let ids = page.items.iter().map(|element| element.id()).collect();
        let mut details = properties::read(&mut app, ids, &self.properties, true)?;
        let mut more = Details::read(&mut app, &page.items, self.details)?;
        let locations = app.locations();
        let page = page.map(|element| {
            let details = details.remove(&element.id()).unwrap_or_default();
            let mut types = Vec::new();
            if self.details {
                types.extend(element.lineage().map(|each| each.type_name().to_owned()));
                types.reverse();
            }
            Match {
                types,
                details: more.remove(&element.id()),
                element: element.summary(),
                within: surroundings(element),
                source: locations.of(details.source),
                properties: details.properties.into_iter().map(Property::from).collect(),
            }
        });
        let page =
            if cx.options.json { page } else { page.within(cx.options.budget(), Match::line) };
        Ok(MatchPage {
            busy_threads: app.busy_threads,
            source_note: app.source_note().filter(|_| page.total > 0),
            examined: self.details.then(|| matches.tree.len()),
            suggestion: (page.total == 0).then(|| app.near_miss(&self.selector)).flatten(),
            page,
        })
    }

    fn arguments(&self) -> Arguments {
        Arguments::default().element("selector", &self.selector)
    }
}

impl Match {
    fn line(&self) -> String {
        let mut line = format!("{}{}", self.element, properties::inline(&self.properties));
        line += &Details::inline(self.details.as_ref());
        // Rows share a source position, so only the row tells such matches apart.
        let row = self.within.as_ref().filter(|around| around.row.is_some());
        line += &prefixed(" in ", row.map(Summary::brief));
        line + &prefixed("  ", self.source.as_ref())
    }
}

impl Report for MatchPage {
    fn schema(generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        Some(generator.subschema_for::<Self>())
    }

    fn lines(&self) -> Vec<String> {
        if self.page.total == 0 {
            return vec![match &self.suggestion {
                Some(near) => format!("no matches; did you mean {near}?"),
                None => "no matches".to_owned(),
            }];
        }
        let mut lines = self.page.lines(Match::line);
        lines.extend(busy_note(self.busy_threads));
        lines.extend(self.source_note.clone());
        lines
    }
}
