//! Node ids: `0:14` is the ref `e14`, on the first UI thread.

use xamine_base::{
    Error, ErrorCode, Result,
    text::{name, quote_short},
};
use xamine_session::CommandLine;

use crate::compat::{
    native::Native,
    records::{Inspection, Page, Ref, Summary, Window, Windows},
};

/// The root of every tree. Its children are the windows.
pub const APPLICATION: &str = "0:0";

#[derive(clap::Args)]
pub struct Node {
    /// An id such as 0:42, or a path such as Window\Grid\Button
    #[arg(long, alias = "node")]
    pub node_id: String,
}

/// The app's windows, which tell each node's thread.
pub struct Ids {
    pub windows: Vec<Window>,
    /// Each once, that of the main window first.
    pub threads: Vec<u32>,
}

impl Ids {
    pub fn read(native: &Native) -> Result<Self> {
        let Windows { windows } = native.read(CommandLine::of("windows").flag("all", true))?;
        let threads: indexmap::IndexSet<_> = windows.iter().map(|window| window.thread).collect();
        Ok(Self { windows, threads: threads.into_iter().collect() })
    }

    pub fn dispatcher(&self, window: &Ref) -> usize {
        let thread = self.windows.iter().find(|own| own.id == *window).map(|own| own.thread);
        self.threads.iter().position(|own| Some(*own) == thread).unwrap_or(0)
    }

    pub fn of(&self, element: &Ref, window: &Ref) -> String {
        format!("{}:{}", self.dispatcher(window), element.number())
    }
}

impl Node {
    /// With these lists of `inspect`.
    pub fn read(&self, native: &Native, lists: &[&str]) -> Result<Inspection> {
        let line = on_element(native, "inspect", Some(&self.node_id))?;
        native.read(lists.iter().fold(line, |line, list| line.flag(list, true)))
    }
}

/// The ref that an id or path means. `None` for the application.
pub fn resolve(native: &Native, node: Option<&str>) -> Result<Option<String>> {
    let Some(node) = node.map(str::trim).filter(|node| !["", APPLICATION].contains(node)) else {
        return Ok(None);
    };
    if let Some(number) = number_in(node) {
        return Ok(Some(format!("e{number}")));
    }
    let absent =
        || Error::new(ErrorCode::NodeNotFound, format!("no node is {}", quote_short(node, 200)));
    let types: Vec<_> = node.trim_matches('\\').split('\\').map(str::trim).collect();
    if types.iter().any(|word| name(word) != *word) {
        return Err(absent());
    }
    let first = CommandLine::of("find").with("selector", [types.join(">")]).with("limit", [1]);
    let found: Page<Summary> = native.read(first)?;
    found.items.first().map(|element| Some(element.id.to_string())).ok_or_else(absent)
}

/// For a command that needs an element, the application stands for its main window.
pub fn on_element(native: &Native, command: &str, node: Option<&str>) -> Result<CommandLine> {
    let main = || {
        let Windows { windows } = native.read(CommandLine::of("windows"))?;
        let none = || Error::new(ErrorCode::NodeNotFound, "the app shows no window");
        windows.first().map(|window| window.id.to_string()).ok_or_else(none)
    };
    Ok(CommandLine::of(command).with("target", [resolve(native, node)?.map_or_else(main, Ok)?]))
}

fn number_in(id: &str) -> Option<u32> {
    let (thread, number) = id.split_once(':')?;
    thread.parse::<u32>().ok().and(number.parse().ok())
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_id_is_two_numbers(thread: u32, number: u32, other in "[a-z:\\\\ ]{0,6}") {
        proptest::prop_assert_eq!(number_in(&format!("{thread}:{number}")), Some(number));
        proptest::prop_assert_eq!(number_in(&format!("{other}:{number}")), None);
    }
}
