use xamine_base::text;
use xamine_driver::busy_note;
use xamine_protocol::{Point, Size, WindowsCall};
use xamine_tree::Ref;

use crate::prelude::*;

/// List the app's windows, the main one first
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Windows {
    /// Hidden windows too
    #[arg(long)]
    pub all: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WindowList {
    pub windows: Vec<Window>,
    pub busy_threads: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    #[serde(rename = "ref")]
    pub id: Ref,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: Option<String>,
    pub title: String,
    pub size: Size,
    /// The position is in physical pixels.
    pub screen_position: Point,
    pub scaling: f64,
    pub state: String,
    pub visible: bool,
    pub active: bool,
    pub main: bool,
    pub modal: bool,
    pub owner: Option<Ref>,
    pub blocked_by: Option<Ref>,
    pub thread: u32,
}

impl Command for Windows {
    const NAME: &str = "windows";
    const GROUP: Group = Group::Sessions;
    type Output = WindowList;

    fn run(self, cx: &Context) -> Result<WindowList> {
        let list = cx.app()?.call(WindowsCall {})?;
        let windows = list.windows.into_iter().filter(|window| window.visible || self.all);
        let windows = windows.map(|window| Window {
            id: Ref(window.id),
            type_name: window.type_name,
            name: window.name.filter(|name| !name.is_empty()),
            title: window.title,
            size: window.size,
            screen_position: window.position,
            scaling: window.scaling,
            state: window.state.to_lowercase(),
            visible: window.visible,
            active: window.active,
            main: window.main,
            modal: window.modal,
            owner: window.owner.map(Ref),
            blocked_by: window.blocked_by.map(Ref),
            thread: window.thread,
        });
        Ok(WindowList { windows: windows.collect(), busy_threads: list.busy_threads })
    }
}

impl Report for WindowList {
    fn lines(&self) -> Vec<String> {
        if self.windows.is_empty() && self.busy_threads == 0 {
            return vec!["no windows".to_owned()];
        }
        let line = |window: &Window| {
            let word = |holds: bool, word: &str| holds.then(|| word.to_owned());
            let parts = [
                Some(window.type_name.clone()),
                window.name.as_deref().map(text::name_selector),
                Some(text::quote_short(&window.title, 120)),
                Some(format!("{} {}", window.id, window.size)),
                (window.scaling != 1.0).then(|| format!("scaling={}", window.scaling)),
                word(window.state != "normal", &window.state),
                word(window.main, "main"),
                word(window.active, "active"),
                word(window.modal, "modal"),
                word(!window.visible, "hidden"),
                window.owner.map(|owner| format!("owner={owner}")),
                window.blocked_by.map(|dialog| format!("blocked by {dialog}")),
            ];
            parts.into_iter().flatten().join(" ")
        };
        self.windows.iter().map(line).chain(busy_note(self.busy_threads)).collect()
    }
}
