mod text;

use std::{iter, ops::Range, sync::LazyLock};

use xamine_base::text::one_line;
use xamine_protocol::{ElementId, Node, NodeExtras, Role, State, TreeDelta, TreeReply, TypeInfo};

use crate::roles;

const SELF_CHANGING_AFTER: u32 = 3;
/// A control whose role is only inferred, and that has more elements than this, is a view and not an item.
const LARGEST_INFERRED_ITEM: usize = 60;

/// One read of the UI, with each parent before its children.
#[derive(Debug, Default)]
pub struct UiTree {
    types: Vec<TypeInfo>,
    nodes: Vec<Node>,
    links: Vec<Links>,
}

/// What a node's place in the tree implies.
#[derive(Debug, Clone, Copy, Default)]
struct Links {
    parent: Option<u32>,
    /// One past its last descendant.
    end: u32,
    template_owner: Option<u32>,
    /// The control to which text at or under this node belongs.
    text_host: Option<u32>,
    /// The cell of a grid that this node is, or is in.
    cell: Option<u32>,
    /// Nothing at or under this node can be seen.
    concealed: bool,
    is_template_part: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Element<'t> {
    tree: &'t UiTree,
    index: usize,
}

impl UiTree {
    pub fn new(TreeReply { mut types, nodes, .. }: TreeReply) -> Self {
        // An obfuscator may put anything in a type's name, and it is printed without quotes.
        types.iter_mut().for_each(|own| own.name = one_line(&own.name));
        let mut tree = Self { types, links: Vec::with_capacity(nodes.len()), nodes };
        let mut path: Vec<u32> = Vec::new();
        for index in 0..tree.nodes.len() {
            let depth = path.len().min(tree.nodes[index].depth as usize);
            for finished in path.drain(depth..) {
                tree.links[finished as usize].end = index as u32;
            }
            tree.links.push(tree.link(index, &path));
            path.push(index as u32);
        }
        tree
    }

    /// Returns the tree that the probe has described by its differences from this one.
    pub fn patched(&self, delta: TreeDelta) -> Self {
        let mut nodes = Vec::with_capacity(self.len());
        for run in delta.runs {
            nodes.extend(
                self.nodes.iter().skip(run.start as usize).take(run.count as usize).cloned(),
            );
            nodes.extend(run.nodes);
        }
        Self::new(TreeReply { types: delta.types, nodes, ..Default::default() })
    }

    fn link(&self, index: usize, path: &[u32]) -> Links {
        let element = self.at(index);
        let role = element.role();
        let parent = path.last().copied();
        let levels = element.node().template_owner_levels as usize;
        let template_owner =
            path.len().checked_sub(levels).and_then(|depth| path.get(depth)).copied();

        // A popup is drawn on its own, whatever its opener looks like.
        let outer = match parent {
            Some(parent) if role != Role::Popup => self.links[parent as usize],
            _ => Default::default(),
        };
        // A cell that leads a branch of a tree holds an arrow, and another cell with its content.
        let is_inner_cell = role == Role::Cell
            && element.extras().column.is_none()
            && outer.text_host.is_some_and(|host| self.at(host as usize).role() == Role::Cell);
        let is_template_part = is_inner_cell
            || template_owner.is_some_and(|owner| {
                let is_structural = roles::is_structural(role)
                    && !matches!(role, Role::Custom | Role::Text | Role::Image);
                let owner = self.at(owner as usize).role();
                is_structural
                    || roles::hides_parts(owner)
                    || (owner == Role::Cell && role == Role::Button)
            });
        let cell = match role {
            Role::DataGrid => None,
            _ if element.is_cell() => Some(index as u32),
            _ => outer.cell,
        };
        let text_host = match role {
            _ if is_inner_cell => outer.text_host,
            _ if is_template_part && roles::owns_text(role) => template_owner,
            _ if is_template_part || roles::is_structural(role) => outer.text_host,
            _ if roles::owns_text(role) || roles::is_field(role) => Some(index as u32),
            _ => None,
        };
        let concealed = outer.concealed
            || element.is(State::Hidden)
            || element.is(State::Transparent)
            || (element.is(State::Empty) && element.is(State::Clips));
        let end = self.nodes.len() as u32;
        Links { parent, end, template_owner, text_host, cell, concealed, is_template_part }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn at(&self, index: usize) -> Element<'_> {
        Element { tree: self, index }
    }

    pub(crate) fn types(&self) -> &[TypeInfo] {
        &self.types
    }

    pub fn get(&self, id: ElementId) -> Option<Element<'_>> {
        self.elements().find(|element| element.id() == id)
    }

    pub fn elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> {
        (0..self.len()).map(|index| self.at(index))
    }

    pub fn roots(&self) -> impl Iterator<Item = Element<'_>> {
        self.siblings(0..self.len())
    }

    fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = Element<'_>> {
        iter::successors(Some(range.start), |index| {
            self.links.get(*index).map(|links| links.end as usize)
        })
        .take_while(move |index| *index < range.end)
        .map(|index| self.at(index))
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<'t> Element<'t> {
    pub fn index(self) -> usize {
        self.index
    }

    pub fn node(self) -> &'t Node {
        &self.tree.nodes[self.index]
    }

    pub fn extras(self) -> &'t NodeExtras {
        self.node().extras()
    }

    pub fn id(self) -> ElementId {
        self.node().id
    }

    pub fn is(self, state: State) -> bool {
        self.node().is(state)
    }

    pub fn type_info(self) -> &'t TypeInfo {
        static UNKNOWN: LazyLock<TypeInfo> = LazyLock::new(TypeInfo::default);
        self.tree.types.get(self.node().type_index as usize).unwrap_or_else(|| &UNKNOWN)
    }

    pub fn type_name(self) -> &'t str {
        &self.type_info().name
    }

    pub fn full_type(self) -> String {
        let TypeInfo { namespace, name, .. } = self.type_info();
        if namespace.is_empty() { name.clone() } else { format!("{namespace}.{name}") }
    }

    pub fn role(self) -> Role {
        self.type_info().role
    }

    /// Its x:Name, or else its automation id.
    pub fn name(self) -> Option<&'t str> {
        self.node()
            .name
            .as_deref()
            .or(self.extras().automation_id.as_deref())
            .filter(|name| !name.is_empty())
    }

    /// Whether its x:Name or its automation id is this name.
    pub fn has_name(self, name: &str) -> bool {
        [self.node().name.as_deref(), self.extras().automation_id.as_deref()].contains(&Some(name))
    }

    pub fn is_visible(self) -> bool {
        !self.links().concealed && !self.is(State::Empty)
    }

    pub(crate) fn is_concealed(self) -> bool {
        self.links().concealed
    }

    /// A template part that only makes its control work.
    pub fn is_template_part(self) -> bool {
        self.links().is_template_part
    }

    /// Whether its text, value or children go on changing with no input, as a clock's do.
    pub fn changes_by_itself(self) -> bool {
        self.extras().idle_changes >= SELF_CHANGING_AFTER
    }

    pub fn template_owner(self) -> Option<Self> {
        self.linked(self.links().template_owner)
    }

    pub fn parent(self) -> Option<Self> {
        self.linked(self.links().parent)
    }

    /// The element, and then its ancestors up to its window.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |element| element.parent())
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.lineage().skip(1)
    }

    /// The outermost element from which it inherits a state, which may be itself.
    pub fn source_of(self, state: State) -> Option<Self> {
        self.lineage().take_while(|above| above.is(state)).last()
    }

    pub fn window(self) -> Self {
        self.lineage().last().unwrap_or(self)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tree.siblings(self.index + 1..self.end())
    }

    /// The element and its descendants.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.end()).map(move |index| self.tree.at(index))
    }

    pub fn end(self) -> usize {
        self.links().end as usize
    }

    /// The control that a user would say this element is, or is part of.
    pub fn control(self) -> Self {
        let outermost = self.lineage().find(|element| !element.is_template_part()).unwrap_or(self);
        if outermost.name().is_some() {
            outermost
        } else {
            outermost.text_host().unwrap_or(outermost)
        }
    }

    /// The control to which text at or under this element belongs.
    pub fn text_host(self) -> Option<Self> {
        self.linked(self.links().text_host)
    }

    /// Whether it is a pane or a card that can be selected or switched, whose texts need lines of their own.
    pub(crate) fn is_view(self) -> bool {
        self.is(State::InferredRole)
            && !roles::is_field(self.role())
            && self.end() - self.index > LARGEST_INFERRED_ITEM
    }

    /// The cell of a grid that it is, or is in. What a cell opens in a popup is not in it.
    pub fn cell(self) -> Option<Self> {
        self.linked(self.links().cell)
    }

    /// Its descendants, without those under an element for which `descend` is false.
    pub(crate) fn descendants_while(
        self,
        descend: impl Fn(Self) -> bool,
    ) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        iter::from_fn(move || {
            let element = (next < self.end()).then(|| self.tree.at(next))?;
            next = if descend(element) { next + 1 } else { element.end() };
            Some(element)
        })
    }

    fn links(self) -> &'t Links {
        &self.tree.links[self.index]
    }

    fn linked(self, index: Option<u32>) -> Option<Self> {
        index.map(|index| self.tree.at(index as usize))
    }
}
