//! Node ids: `0:14` is the ref `e14`, on the first UI thread.

use xamine_base::text::{name, quote_short};
use xamine_commands::{
    look::find::Find,
    sessions::windows::{Window, Windows},
};
use xamine_protocol::ElementId;
use xamine_tree::{Ref, Selector};

use crate::prelude::*;

/// The root of every tree. Its children are the windows.
pub const APPLICATION: &str = "0:0";

#[derive(clap::Args)]
pub struct NodeArgs {
    /// An id such as 0:42, or a path such as Window\Grid\Button
    #[arg(long, alias = "node")]
    node_id: String,
}

impl NodeArgs {
    pub fn target(&self, cx: &Context) -> Result<Selector> {
        resolve_or_main_window(cx, Some(&self.node_id)).map(Selector::of)
    }
}

/// The app's windows, which tell each node's thread.
pub struct Ids {
    pub windows: Vec<Window>,
    /// The main window's thread comes first.
    pub threads: Vec<u32>,
}

impl Ids {
    pub fn read(cx: &Context) -> Result<Self> {
        let windows = cx.call(Windows { all: true })?.windows;
        Ok(Self { threads: windows.iter().map(|window| window.thread).unique().collect(), windows })
    }

    pub fn dispatcher(&self, window: Ref) -> usize {
        let thread = self.windows.iter().find(|it| it.id == window).map(|window| window.thread);
        self.threads.iter().position(|it| Some(*it) == thread).unwrap_or(0)
    }

    pub fn of(&self, Ref(ElementId(number)): Ref, window: Ref) -> String {
        format!("{}:{number}", self.dispatcher(window))
    }
}

/// Finds the element that an id or a path means. The application is `None`.
pub fn resolve(cx: &Context, node: Option<&str>) -> Result<Option<ElementId>> {
    let node = node.unwrap_or_default().trim();
    if node.is_empty() || node == APPLICATION {
        return Ok(None);
    }
    if let Some(number) = element_number(node) {
        return Ok(Some(ElementId(number)));
    }
    let types = node.trim_matches('\\').split('\\').map(str::trim).collect_vec();
    if types.iter().all(|word| name(word) == *word) {
        let found = cx.call(Find { limit: 1, ..Find::new(types.join(">").parse()?) })?;
        if let Some(first) = found.page.items.first() {
            return Ok(Some(first.element.id.0));
        }
    }
    Err(error!(NodeNotFound, "no node is {}", quote_short(node, 200)))
}

/// Where a command needs an element, the application stands for its main window.
pub fn resolve_or_main_window(cx: &Context, node: Option<&str>) -> Result<ElementId> {
    if let Some(element) = resolve(cx, node)? {
        return Ok(element);
    }
    match cx.call(Windows { all: false })?.windows.first() {
        Some(window) => Ok(window.id.0),
        None => Err(error!(NodeNotFound, "the app shows no window")),
    }
}

fn element_number(id: &str) -> Option<u32> {
    let (thread, number) = id.split_once(':')?;
    thread.parse::<u32>().ok().and(number.parse().ok())
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_id_is_two_numbers(thread: u32, number: u32, other in "[a-z:\\\\ ]{0,6}") {
        proptest::prop_assert_eq!(element_number(&format!("{thread}:{number}")), Some(number));
        proptest::prop_assert_eq!(element_number(&format!("{other}:{number}")), None);
    }
}
