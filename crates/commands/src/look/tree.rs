use xamine_base::text;
use xamine_driver::{
    busy_note,
    properties::{self, Property},
};
use xamine_protocol::{TreeCall, TreeKind};
use xamine_tree::{Element, Ref, Summary, UiTree};

use super::details::Details;
use crate::{
    paging::{self, Cursor, Page},
    parameters::defaults,
    prelude::*,
    printing::table,
};

/// List the raw tree, with nothing folded away.
///
/// A number in brackets counts the elements that lie below the depth.
#[derive(Debug, Clone, clap::Args)]
pub struct Tree {
    /// A ref or selector; all windows without it
    pub target: Option<Selector>,
    /// What is drawn, what the XAML declares, or what a screen reader is told
    #[arg(long, default_value = "visual", value_parser = choice::<TreeKind>())]
    pub kind: TreeKind,
    /// Levels to show
    #[arg(long, default_value_t = 3, between = 0u32..=2000)]
    pub depth: u32,
    /// Only the target's children; with no target the main window, and then the others by title
    #[arg(long, conflicts_with = "depth")]
    pub children: bool,
    /// Bounds too, and in the JSON actions, bindings and the data context
    #[arg(long)]
    pub details: bool,
    /// Properties to show for each element, at most 10
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub properties: Vec<String>,
    /// The layout of the text
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Elements to a page
    #[arg(long, default_value_t = 500, between = 1u32..=5000)]
    pub limit: u32,
    /// Where the last page ended
    #[arg(long)]
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Table,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TreePage {
    #[serde(flatten)]
    pub page: Page<Node>,
    pub busy_threads: u32,
    #[serde(skip)]
    pub request: Tree,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub depth: usize,
    #[serde(flatten)]
    pub element: Summary,
    pub parent: Option<Ref>,
    pub child_count: usize,
    /// The descendants that lie below the depth.
    pub omitted: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automation_type: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
}

impl Default for Tree {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Tree {
    const NAME: &str = "tree";
    const GROUP: Group = Group::Look;
    type Output = TreePage;

    fn run(self, cx: &Context) -> Result<TreePage> {
        let mut app = cx.app()?;
        // To resolve a ref would read all that is under it.
        let id_of = |target: &Selector| {
            target.as_ref().map_or_else(|| app.resolve(target).map(|found| found.id()), Ok)
        };
        let root = self.target.as_ref().map(id_of).transpose()?;
        let children = (root.is_some() && self.children)
            .then(|| paging::child_range(self.cursor.as_ref(), self.limit));
        let call = TreeCall { kind: self.kind, root, children, ..Default::default() };
        let (tree, place) = app.part_of_tree(call)?;
        let absent = |id| {
            error!(NodeNotFound, "{id} is not in that kind of tree")
                .hint("name an element around it, or leave --kind out")
        };
        let root = root.map(|id| tree.get(id).ok_or_else(|| absent(id))).transpose()?;
        let listed = self.within_depth(&tree, root);
        let key = |(element, _): &(Element<'_>, usize)| element.id().to_string();
        let page = match place {
            Some(place) => {
                Page::of(listed, None, self.limit, key).placed(place, self.cursor.as_ref())
            }
            None => Page::of(listed, self.cursor.as_ref(), self.limit, key),
        };
        let elements: Vec<_> = page.items.iter().map(|(element, _)| *element).collect();
        let ids = elements.iter().map(|element| element.id()).collect();
        let mut details = properties::read(&mut app, ids, &self.properties, false)?;
        let mut more = Details::read(&mut app, &elements, self.details)?;
        let page = page.map(|(element, depth)| Node {
            details: more.remove(&element.id()),
            depth,
            element: element.summary(),
            parent: element.parent().map(|parent| Ref(parent.id())),
            child_count: element.children().count(),
            omitted: if self.children || depth == self.depth as usize {
                element.end() - element.index() - 1
            } else {
                0
            },
            classes: element.extras().classes.clone(),
            automation_type: element.extras().automation_type.clone(),
            properties: details
                .remove(&element.id())
                .unwrap_or_default()
                .properties
                .into_iter()
                .map(Property::from)
                .collect(),
        });
        let page =
            if cx.options.json { page } else { page.within(cx.options.budget(), Node::line) };
        Ok(TreePage { page, busy_threads: app.busy_threads, request: self })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }
}

impl Tree {
    fn within_depth<'t>(
        &self,
        tree: &'t UiTree,
        root: Option<Element<'t>>,
    ) -> Vec<(Element<'t>, usize)> {
        if self.children {
            let mut children: Vec<_> =
                root.map_or_else(|| tree.roots().collect(), |root| root.children().collect());
            if let (None, [_, others @ ..]) = (root, children.as_mut_slice()) {
                others.sort_by_key(|window| &window.node().text);
            }
            return children.into_iter().map(|child| (child, 0)).collect();
        }
        let top = root.map_or(0, |root| root.node().depth);
        let elements: Vec<_> =
            root.map_or_else(|| tree.elements().collect(), |root| root.subtree().collect());
        let with_depth = elements
            .into_iter()
            .map(|element| (element, element.node().depth.saturating_sub(top) as usize));
        with_depth.filter(|(_, depth)| *depth <= self.depth as usize).collect()
    }
}

impl Node {
    fn line(&self) -> String {
        // Indentation past this would be most of a deep tree's text.
        let indent = if self.depth <= 40 {
            "  ".repeat(self.depth)
        } else {
            format!("{:80}[{}] ", "", self.depth)
        };
        let mut line = format!("{indent}{}", self.element);
        line += &prefixed(" controlType=", self.automation_type.as_ref());
        line.extend(self.classes.iter().map(|class| format!(" .{}", text::name(class))));
        line += &properties::inline(&self.properties);
        line += &Details::inline(self.details.as_ref());
        if self.omitted > 0 {
            line += &format!(" (+{})", self.omitted);
        }
        line
    }

    fn cells(&self, names: &[String]) -> Vec<String> {
        let Summary { id, type_name, name, text, value, states, .. } = &self.element;
        let shown = text.as_ref().or(value.as_ref()).map(|text| text::quote_short(text, 60));
        let own = [
            self.depth.to_string(),
            id.to_string(),
            type_name.clone(),
            name.clone().unwrap_or_default(),
            shown.unwrap_or_default(),
            states.iter().join(" "),
        ];
        let value_of = |name: &String| {
            let property = self.properties.iter().find(|property| property.name == *name);
            property.map(Property::shown_value).unwrap_or_default()
        };
        own.into_iter().chain(names.iter().map(value_of)).collect()
    }
}

impl Report for TreePage {
    fn lines(&self) -> Vec<String> {
        let (nodes, names) = (self.page.items.iter(), &self.request.properties);
        let lines = match self.request.format {
            Format::Text => nodes.map(Node::line).collect(),
            Format::Table => {
                let header = ["depth", "ref", "type", "name", "text", "state"].map(str::to_owned);
                let header = chain(header, names.clone()).collect();
                table(chain([header], nodes.map(|node| node.cells(names))))
            }
        };
        chain!(lines, self.page.footer(), busy_note(self.busy_threads)).collect()
    }
}
