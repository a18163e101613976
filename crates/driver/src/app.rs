//! A connected app, and the one deadline of the command that is using it.

use std::collections::HashMap;

use xamine_base::{
    Progress,
    prelude::*,
    text::{count, quote},
};
use xamine_protocol::{
    Call, ChildPlace, DetailsCall, ElementDetails, ElementId, Geometry, Look, MethodName,
    PropertyFact, SettleCall, TreeCall, TreeReply, ValueSource, Welcome, WindowInfo, WindowsCall,
};
use xamine_session::{Client, Session, Unparsed};
use xamine_tree::{LazyFacts, UiTree};

use crate::{Host, location::Locations, rules::Rules};

/// A call made at the very end of a deadline still needs time to be answered.
const SHORTEST_CALL: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(15);
const FADES_END_WITHIN: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct ConnectOptions {
    pub host: Host,
    /// How long each stage of a command may take.
    pub timeout: Duration,
    /// The ref, title or #name of the only window to look in.
    pub window: Option<String>,
    pub rules: Rules,
}

pub struct App {
    client: Client,
    pub options: ConnectOptions,
    deadline: Instant,
    /// The window that `--window` chose.
    pub window: Option<ElementId>,
    /// How many UI threads the last read of the tree left out.
    pub busy_threads: u32,
}

/// The result of one try at something that may succeed later.
pub enum Attempt<T, E = Error> {
    Done(T),
    /// Holds what to report if this was the last try.
    NotYet(E),
}

/// The line that says that a read is not the whole UI.
pub fn busy_note(busy_threads: u32) -> Option<String> {
    (busy_threads > 0).then(|| {
        let threads = count(busy_threads as usize, "busy UI thread");
        format!("left out: the windows of {threads} that did not answer")
    })
}

impl<T> Attempt<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Self::Done(value) => Attempt::Done(convert(value)),
            Self::NotYet(error) => Attempt::NotYet(error),
        }
    }
}

impl App {
    pub fn connect(session: &Session, options: ConnectOptions) -> Result<Self> {
        let client = session.connect_concealing(
            &options.rules.privacy.names,
            options.host.ceiling,
            options.timeout.max(SHORTEST_CALL),
            &options.host.progress,
        )?;
        let deadline = Instant::now() + options.timeout;
        let mut app = Self { client, options, deadline, window: None, busy_threads: 0 };
        if let Some(wanted) = app.options.window.clone() {
            app.window = Some(app.retry(|app| app.window_named(&wanted))?);
        }
        Ok(app)
    }

    pub fn progress(&self) -> &Progress {
        &self.options.host.progress
    }

    pub fn session(&self) -> &Session {
        self.client.session()
    }

    pub fn welcome(&self) -> &Welcome {
        &self.client.welcome
    }

    /// Whether the probe answers this request. An app may hold the probe of an earlier release.
    pub fn can(&self, method: MethodName) -> bool {
        self.welcome().common_methods().contains(&method)
    }

    /// Fails unless the probe answers this request. `what` completes "it cannot".
    pub fn require(&self, method: MethodName, what: &str) -> Result<()> {
        if self.can(method) {
            return Ok(());
        }
        Err(error!(UnsupportedAction, "the app holds an older probe, which cannot {what}")
            .hint("restart the app"))
    }

    pub fn locations(&self) -> Locations {
        Locations::new(self.session())
    }

    /// Allows the whole timeout again, for the next stage of a command.
    pub fn reset_deadline(&mut self) {
        self.set_deadline(self.options.timeout);
    }

    pub fn set_deadline(&mut self, from_now: Duration) {
        self.deadline = Instant::now() + from_now;
    }

    pub fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub fn call<C: Call>(&mut self, call: C) -> Result<C::Reply> {
        Ok(self.call_with_attachment(call)?.0)
    }

    pub fn call_unparsed<C: Call>(&mut self, call: C) -> Result<Unparsed<C::Reply>> {
        self.client.call_unparsed(call, self.remaining().max(SHORTEST_CALL))
    }

    pub fn call_with_attachment<C: Call>(&mut self, call: C) -> Result<(C::Reply, Vec<u8>)> {
        self.client.call_with_attachment(call, self.remaining().max(SHORTEST_CALL))
    }

    /// Tries until the deadline, and then says in the last try's error how long it waited.
    pub fn retry<T>(&mut self, attempt: impl FnMut(&mut Self) -> Result<Attempt<T>>) -> Result<T> {
        let started = Instant::now();
        match self.poll(SHORTEST_PAUSE, attempt)? {
            Attempt::Done(value) => Ok(value),
            Attempt::NotYet(mut error) => {
                let waited = (started.elapsed().as_secs_f64() * 10.0).floor() / 10.0;
                if waited > 0.0 {
                    error.message += &format!(" (waited {waited} s)");
                }
                Err(error)
            }
        }
    }

    /// Tries until the deadline, and returns the last try. Every wait for the app goes through this loop.
    ///
    /// It pauses for at least `interval`, and takes at most a quarter of the UI thread's time.
    pub fn poll<T, E>(
        &mut self,
        interval: Duration,
        mut attempt: impl FnMut(&mut Self) -> Result<Attempt<T, E>>,
    ) -> Result<Attempt<T, E>> {
        // A try may move the deadline for its own calls.
        let deadline = self.deadline;
        loop {
            let ui_time_before = self.client.ui_time;
            let tried = attempt(self)?;
            let remaining = deadline.saturating_duration_since(Instant::now());
            if matches!(tried, Attempt::Done(_)) || remaining.is_zero() {
                return Ok(tried);
            }
            let pause = ((self.client.ui_time - ui_time_before) * 3).max(interval);
            self.progress().sleep(pause.min(remaining))?;
        }
    }

    pub fn tree(&mut self, call: TreeCall) -> Result<UiTree> {
        self.part_of_tree(call).map(|(tree, _)| tree)
    }

    /// Also returns the position of the children that the call asks for. An older probe sends all children and no position.
    pub fn part_of_tree(&mut self, call: TreeCall) -> Result<(UiTree, Option<ChildPlace>)> {
        let mut reply = self.read(TreeCall { root: call.root.or(self.window), ..call })?;
        let place = reply.children.take();
        Ok((UiTree::new(reply), place))
    }

    /// Reads the visible elements of one window or of all, each with its look.
    pub fn tree_with_looks(&mut self, window: Option<ElementId>) -> Result<(UiTree, Vec<Look>)> {
        let root = window.or(self.window);
        let mut reply =
            self.read(TreeCall { root, skip_hidden: true, looks: true, ..Default::default() })?;
        let looks = std::mem::take(&mut reply.looks);
        Ok((UiTree::new(reply), looks))
    }

    /// Reads the looks once nothing is fading in or out. An endless animation delays it only briefly.
    pub fn looks_at_rest(&mut self) -> Result<(UiTree, Vec<Look>)> {
        let started = Instant::now();
        loop {
            let (tree, looks) = self.tree_with_looks(None)?;
            let faded = tree
                .elements()
                .zip(&looks)
                .filter(|(_, look)| look.transparency > 0.0 && look.transparency < 1.0);
            let elements: Vec<_> = faded.map(|(element, _)| element.id()).take(500).collect();
            if elements.is_empty() || started.elapsed() > FADES_END_WITHIN {
                return Ok((tree, looks));
            }
            let properties = vec!["Opacity".to_owned()];
            let now = self.call(DetailsCall { elements, properties, ..Default::default() })?;
            let is_fading = |details: &ElementDetails| {
                let was = tree
                    .get(details.id)
                    .map_or(0.0, |element| 1.0 - looks[element.index()].transparency);
                details.properties.iter().any(|opacity| {
                    let now = opacity.value.as_ref().and_then(|text| text.parse::<f64>().ok());
                    opacity.source == ValueSource::Animation
                        || now.is_some_and(|now| (now - was).abs() > 0.01)
                })
            };
            if !now.elements.iter().any(is_fading) {
                return Ok((tree, looks));
            }
            self.call(SettleCall {})?;
        }
    }

    fn read(&mut self, call: TreeCall) -> Result<TreeReply> {
        let (reply, nodes) = self.call_with_attachment(TreeCall { packed: true, ..call })?;
        self.busy_threads = reply.busy_threads;
        reply.with_packed_nodes(&nodes)
    }

    /// Reads the visible elements of every window, whatever `--window` says.
    pub fn screen(&mut self) -> Result<UiTree> {
        self.read(TreeCall { skip_hidden: true, ..Default::default() }).map(UiTree::new)
    }

    pub fn details_of(&mut self, id: ElementId, call: DetailsCall) -> Result<ElementDetails> {
        let gone =
            || error!(StaleRef, "{id} left the UI while it was being read").hint("try again");
        self.call(DetailsCall { elements: vec![id], ..call })?.elements.pop().ok_or_else(gone)
    }

    /// Leaves out the properties that the element does not have.
    pub fn properties_of(&mut self, id: ElementId, names: &[&str]) -> Result<Vec<PropertyFact>> {
        let properties = names.iter().map(ToString::to_string).collect();
        Ok(self.details_of(id, DetailsCall { properties, ..Default::default() })?.properties)
    }

    pub fn details_by_id(
        &mut self,
        call: DetailsCall,
    ) -> Result<HashMap<ElementId, ElementDetails>> {
        Ok(self.details(call)?.into_iter().map(|details| (details.id, details)).collect())
    }

    /// Returns `None` once the element has left the UI.
    pub fn geometry_of(&mut self, id: ElementId) -> Result<Option<Geometry>> {
        let call = DetailsCall { elements: vec![id], geometry: true, ..Default::default() };
        Ok(self.call(call)?.elements.pop().and_then(|details| details.geometry))
    }

    pub fn windows(&mut self) -> Result<Vec<WindowInfo>> {
        Ok(self.call(WindowsCall {})?.windows)
    }

    pub fn window_info(&mut self, id: ElementId) -> Result<WindowInfo> {
        let info = self.windows()?.into_iter().find(|window| window.id == id);
        info.ok_or_else(|| error!(StaleRef, "the window has closed"))
    }

    /// Returns the chosen window, or else the dialog that takes the input, or else the window that has just
    /// opened or has the focus.
    pub fn front_window(&mut self) -> Result<WindowInfo> {
        let mut windows = self.windows()?;
        windows.retain(|window| {
            self.window
                .map_or(window.visible && window.blocked_by.is_none(), |chosen| chosen == window.id)
        });
        let front = windows.into_iter().min_by_key(|window| {
            let lacks_input = (!window.awaits_activation, window.focus.is_none(), !window.active);
            (window.is_minimized(), !window.modal, lacks_input)
        });
        front.ok_or_else(|| {
            error!(NodeNotFound, "the app shows no window").hint("xamine windows --all")
        })
    }

    fn window_named(&mut self, wanted: &str) -> Result<Attempt<ElementId>> {
        let windows = self.windows()?;
        let error = match windows.iter().filter(|window| window.is_named(wanted)).collect_vec()[..]
        {
            [only] => return Ok(Attempt::Done(only.id)),
            [] => error!(NodeNotFound, "no window is {}", quote(wanted)),
            ref several => {
                error!(AmbiguousTarget, "{} windows are {}", several.len(), quote(wanted))
            }
        };
        let listing = windows
            .iter()
            .map(|window| format!("{} {} {}", window.type_name, quote(&window.title), window.id));
        Ok(Attempt::NotYet(error.lines(listing).hint("give --window a ref")))
    }
}
