//! The tree as an agent wants it: one line for each thing that matters.
//!
//! [`Outline::of`] folds away what is not content. [`Outline::shortened`] then collapses repeats. The passes work on
//! elements, and only those that are left get a [`Summary`], which is most of a large outline's cost.

mod facts;
mod plumbing;
mod shorten;
mod text;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use xamine_protocol::{ElementId, Role, State};

use self::facts::Facts;
pub(crate) use self::plumbing::is_plumbing;
pub use self::shorten::OutlineLimits;
use crate::{Element, ShownState, Summary, UiTree, roles};

/// How far above a text the panel may be that a list or a presenter fills.
const GENERATED_LEVELS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Outline<E = Summary> {
    pub entries: Vec<OutlineEntry<E>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct OutlineEntry<E = Summary> {
    pub depth: usize,
    #[serde(flatten)]
    pub element: E,
    /// How many of its children are left out.
    #[serde(skip_serializing_if = "is_zero")]
    pub omitted: usize,
    /// Its text or value was changing by itself.
    #[serde(skip)]
    pub changes_by_itself: bool,
    /// Its container was gaining and losing children by itself, as a running log does.
    #[serde(skip)]
    pub comes_and_goes: bool,
}

/// A row or a group's header, under which the rows after it are put.
struct Branch {
    depth: usize,
    level: u32,
    /// One past the last entry that was in it to begin with.
    end: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Default for Outline {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl Outline {
    pub fn of(tree: &UiTree) -> Self {
        Self::outside(tree, &FxHashSet::default())
    }

    /// Is the same as [`Self::of`] and [`Self::shortened`], and quicker.
    pub fn short_of(tree: &UiTree, limits: OutlineLimits) -> Self {
        Outline::of_windows(tree, &FxHashSet::default()).collapsed(limits).summarized()
    }

    /// Leaves out what is in these elements.
    pub(crate) fn outside(tree: &UiTree, parts: &FxHashSet<ElementId>) -> Self {
        Outline::of_windows(tree, parts).summarized()
    }

    /// The outline of one element, which heads it whatever it is.
    pub fn under(root: Element<'_>) -> Self {
        Outline::under_and_outside(root, &FxHashSet::default()).summarized()
    }

    /// Is the same as [`Self::under`] and [`Self::shortened`], and quicker.
    pub fn short_under(root: Element<'_>, limits: OutlineLimits) -> Self {
        Outline::under_and_outside(root, &FxHashSet::default()).collapsed(limits).summarized()
    }

    pub fn shortened(&self, limits: OutlineLimits) -> Self {
        self.collapsed(limits)
    }

    pub fn lines(&self) -> Vec<String> {
        self.to_string().lines().map(str::to_owned).collect()
    }
}

impl<'t> Outline<Element<'t>> {
    fn of_windows(tree: &'t UiTree, parts: &FxHashSet<ElementId>) -> Self {
        let visible = tree.roots().filter(|window| window.is_visible());
        let entries = visible.flat_map(|window| Self::under_and_outside(window, parts).entries);
        Self { entries: entries.collect() }
    }

    fn summarized(self) -> Outline {
        Outline { entries: self.entries.into_iter().map(OutlineEntry::summarized).collect() }
    }

    fn under_and_outside(root: Element<'t>, parts: &FxHashSet<ElementId>) -> Self {
        let mut entries = vec![OutlineEntry::new(root, 0)];
        let mut open = vec![root.end()];
        let next_after = |element: Element<'_>| {
            if parts.contains(&element.id()) { element.end() } else { element.index() + 1 }
        };
        let mut next = next_after(root);
        for element in root.subtree() {
            if element.index() < next {
                continue;
            }
            next = next_after(element);
            while open.pop_if(|end| *end <= element.index()).is_some() {}
            if is_content(element, root) {
                entries.push(OutlineEntry::new(element, open.len()));
                open.push(element.end());
            }
        }
        Self { entries }.without_wrappers().nested_by_level()
    }

    /// Plumbing adds a line and says nothing, as does a popup or plain row around a single thing.
    fn without_wrappers(mut self) -> Self {
        let ends = self.ends();
        let (mut removed, mut next) = (Vec::new(), 0);
        self.entries.retain_mut(|entry| {
            let index = next;
            next += 1;
            while removed.pop_if(|end| *end <= index).is_some() {}
            let element = entry.element;
            let has_one_child_at_most = ends[index] == index + 1 || ends[index + 1] == ends[index];
            let is_plain = element.name().is_none()
                && element.extras().column.is_none()
                && (element.role() == Role::Popup
                    || (element.role() == Role::None && !element.is(State::HostsWindow)));
            let is_wrapper =
                entry.depth > 0 && ((is_plain && has_one_child_at_most) || only_lays_out(element));
            entry.depth -= removed.len();
            if is_wrapper {
                removed.push(ends[index]);
            }
            !is_wrapper
        });
        self
    }

    /// Puts each row of a grid under the group or the row that it belongs to, which the grid lays out beside it.
    fn nested_by_level(mut self) -> Self {
        if self.entries.iter().all(|entry| entry.element.level().is_none()) {
            return self;
        }
        let ends = self.ends();
        let mut open: Vec<Branch> = Vec::new();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let (depth, level) = (entry.depth, entry.element.level());
            let is_row = level.is_some() || entry.element.role() == Role::DataItem;
            let closes = |branch: &mut Branch| {
                depth < branch.depth
                    || (depth == branch.depth
                        && (!is_row || level.is_some_and(|own| own <= branch.level)))
            };
            while open.pop_if(closes).is_some() {}
            entry.depth += open.iter().filter(|branch| branch.end <= index).count();
            open.extend(level.map(|level| Branch { depth, level, end: ends[index] }));
        }
        self
    }
}

impl<E> Outline<E> {
    /// For each entry, one past its last descendant.
    pub fn ends(&self) -> Vec<usize> {
        let mut ends = vec![self.entries.len(); self.entries.len()];
        let mut open: Vec<usize> = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            while let Some(finished) =
                open.pop_if(|outer| self.entries[*outer].depth >= entry.depth)
            {
                ends[finished] = index;
            }
            open.push(index);
        }
        ends
    }
}

fn is_content(element: Element<'_>, root: Element<'_>) -> bool {
    if !element.is_visible() || (element.is_template_part() && element.role() != Role::Popup) {
        return false;
    }
    if element.is(State::HostsWindow) {
        return true;
    }
    // A row's line has its cells, unless the caller asked for that very row.
    if let Some(cell) = element.cell() {
        let row =
            cell.ancestors().find(|above| matches!(above.role(), Role::DataItem | Role::ListItem));
        let is_asked_for = row.is_some_and(|row| row.index() <= root.index());
        if !is_asked_for {
            return stands_out_in_cell(element);
        }
        if element == cell {
            return true;
        }
    }
    let is_inside_a_control =
        element.text_host().is_some_and(|host| host.index() >= root.index() && !host.is_view())
            && !element.is_in_row_details();
    let is_named = element.name().is_some();
    match element.role() {
        Role::Text => {
            let has_text = element.node().text.as_ref().is_some_and(|text| !text.trim().is_empty());
            !is_inside_a_control && (is_named || has_text)
        }
        Role::Cell => {
            element.lineage().take(4).any(|above| above == root)
                && root.role() == Role::DataItem
                && element.text().is_some()
        }
        Role::HeaderItem => element.text().is_some() || element.extras().column.is_some(),
        Role::Separator | Role::PopupBackdrop => false,
        Role::ScrollViewer => is_named || element.extras().scroll.is_some(),
        Role::None => !is_inside_a_control && (is_named || element.extras().row.is_some()),
        // A field's validation messages are in its own line.
        Role::List => {
            let host = element.parent().and_then(Element::text_host);
            host.is_none_or(|host| host.extras().validation_error.is_none())
        }
        Role::Pane | Role::Image | Role::Custom => !is_inside_a_control,
        _ => true,
    }
}

/// Whether an element has a state that its row's line cannot show.
fn stands_out_in_cell(element: Element<'_>) -> bool {
    let is_field = roles::is_field(element.role());
    (element.is_cell() && element.is(State::Selected))
        || element.extras().validation_error.is_some()
        || (is_field && (element.has_focus() || element.is(State::Expanded)))
}

fn only_lays_out(element: Element<'_>) -> bool {
    is_plumbing(element) && element.shown_states().iter().all(|state| *state == ShownState::Focused)
}

impl<'t> OutlineEntry<Element<'t>> {
    fn new(element: Element<'t>, depth: usize) -> Self {
        Self { depth, element, omitted: 0, changes_by_itself: false, comes_and_goes: false }
    }

    fn summarized(self) -> OutlineEntry {
        let Self { depth, element, omitted, .. } = self;
        let changes_by_itself = element.changes_by_itself()
            || (element.text_host() == Some(element)
                && element
                    .descendants_while(|inner| inner.text_host().is_some())
                    .any(Element::changes_by_itself));
        let comes_and_goes = element.name().is_none()
            && element.ancestors().take(GENERATED_LEVELS).any(Element::changes_by_itself);
        OutlineEntry {
            depth,
            element: element.summary(),
            omitted,
            changes_by_itself,
            comes_and_goes,
        }
    }
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::{ORDERS, any_tree, tree};

    #[test]
    fn a_drawing_is_sampled_and_navigation_is_whole() {
        let shown = |rows: &dyn Fn(usize) -> String| {
            let source =
                "Window\n  ItemsControl".to_owned() + &(0..12).map(rows).collect::<String>();
            Outline::short_of(&crate::fixture::tree(&source), OutlineLimits::default())
                .entries
                .len()
                - 2
        };
        assert_eq!(shown(&|_| "\n    Stroke".to_owned()), 2);
        assert_eq!(shown(&|row| format!("\n    Button\n      TextBlock 'Page{row}'")), 12);
        assert_eq!(shown(&|_| "\n    Button\n      TextBlock 'Delete'".to_owned()), 5);
    }

    #[test]
    fn folds_templates_and_gives_text_to_its_control() {
        assert_snapshot!(Outline::of(&tree(ORDERS)), @r#"
        Window "Orders" e1
          TextBlock "Orders" e4
          TextBox #search e5 value="Lamp"
          ListBox #orders e8 items=2
            ListBoxItem "1001  Lamp" e12 selected
              Button "Delete" e16
            ListBoxItem "1002  Desk" e18
              Button "Delete" e22 disabled
          ComboBox #status e24 value="Open" items=2 expanded
            PopupRoot e27
              ListBoxItem "Open" e28
              ListBoxItem "Paid" e30
          Button #save "Save" e32
          TextBlock #key "[REDACTED]" e37
        "#);
    }

    #[test]
    fn collapses_rows_but_keeps_the_selection() {
        let rows: String = (0..12)
            .map(|row| {
                format!(
                    "    ListBoxItem row={row} {}\n      TextBlock 'n{row}'\n",
                    if row == 9 { "selected" } else { "" }
                )
            })
            .collect();
        let tree = tree(&format!("Window\n  ListBox items=500\n{rows}  Button"));
        assert_snapshot!(Outline::of(&tree).shortened(OutlineLimits::default()), @r#"
        Window e1
          ListBox e2 items=500 showing=0..11
            ListBoxItem "n0" e3
            ListBoxItem "n1" e5
            ListBoxItem "n2" e7
            ListBoxItem "n3" e9
            ListBoxItem "n4" e11
            ListBoxItem "n9" e21 selected
            ... 6 more: xamine snapshot e2
          Button e27
        "#);
        let list = Outline::under(tree.at(1))
            .shortened(OutlineLimits { spare_top: true, ..Default::default() });
        assert_eq!(list.entries.len(), 13);
    }

    #[test]
    fn a_depth_limit_says_what_it_cut() {
        let limits = OutlineLimits { depth: Some(1), ..Default::default() };
        assert_snapshot!(Outline::of(&tree(ORDERS)).shortened(limits), @r#"
        Window "Orders" e1
          TextBlock "Orders" e4
          TextBox #search e5 value="Lamp"
          ListBox #orders e8 items=2
            ... 2 more: xamine snapshot e8
          ComboBox #status e24 value="Open" items=2 expanded
            ... 1 more: xamine snapshot e24
          Button #save "Save" e32
          TextBlock #key "[REDACTED]" e37
        "#);
    }

    #[test]
    fn the_deepest_allowed_tree_needs_no_stack() {
        let source: String =
            (0..2000).map(|depth| format!("{}Border #b{depth}\n", "  ".repeat(depth))).collect();
        let outline = std::thread::Builder::new()
            .stack_size(64 * 1024)
            .spawn(move || {
                Outline::of(&tree(&source)).shortened(OutlineLimits::default()).to_string()
            })
            .unwrap();
        assert_eq!(outline.join().unwrap().lines().count(), 2000);
    }

    proptest! {
        #[test]
        fn shortening_first_gives_the_same_outline(tree in any_tree(), depth in prop::option::of(0usize..4)) {
            let limits = OutlineLimits { depth, ..Default::default() };
            prop_assert_eq!(Outline::short_of(&tree, limits), Outline::of(&tree).shortened(limits));
        }

        #[test]
        fn an_outline_is_a_tree_of_visible_elements(tree in any_tree(), depth in prop::option::of(0usize..4)) {
            let outline = Outline::of(&tree).shortened(OutlineLimits { depth, ..Default::default() });
            let mut previous = None;
            for entry in &outline.entries {
                prop_assert!(entry.depth <= previous.map_or(0, |depth| depth + 1));
                prop_assert!(entry.depth <= depth.unwrap_or(usize::MAX));
                prop_assert!(tree.get(entry.element.id.0).unwrap().is_visible());
                previous = Some(entry.depth);
            }
        }
    }
}
