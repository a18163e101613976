//! Finds the elements that a selector matches.

use std::collections::{BTreeMap, BTreeSet};

use xamine_base::{
    prelude::*,
    text::{count, did_you_mean, nearest, prefixed},
    words,
};
use xamine_protocol::{DetailsCall, ElementDetails, ElementId, Role, State, TreeCall};
use xamine_tree::{Element, LazyFacts, Selector, Summary, UiTree};

use crate::{
    app::{App, Attempt},
    hit_test,
};

const CANDIDATES_SHOWN: usize = 8;
const BUSY_THREAD_POLL: Duration = Duration::from_millis(60);

/// A read of the UI that holds every match with its ancestors and its subtree.
pub struct Matches {
    pub tree: UiTree,
    indexes: Vec<usize>,
}

/// One match, in the read that found it.
pub struct Found {
    tree: UiTree,
    index: usize,
}

impl Matches {
    pub fn all(&self) -> impl Iterator<Item = Element<'_>> {
        self.indexes.iter().map(|index| self.tree.at(*index))
    }

    pub fn visible(&self) -> Vec<Element<'_>> {
        self.all().filter(|element| element.is_visible()).collect()
    }

    /// Returns the visible matches, or the hidden ones when none shows.
    pub fn candidates(&self) -> Vec<Element<'_>> {
        let visible = self.visible();
        if visible.is_empty() { self.all().collect() } else { visible }
    }

    /// Returns the only visible match, or the only hidden one when none shows.
    pub fn single(self, selector: &Selector) -> Result<Found> {
        match self.candidates().as_slice() {
            [] => Err(error!(NodeNotFound, "nothing matches {selector}")),
            [only] => Ok(Found { index: only.index(), tree: self.tree }),
            several => {
                let listing = several.iter().copied().take(CANDIDATES_SHOWN).map(with_surroundings);
                let more = (several.len() > CANDIDATES_SHOWN)
                    .then(|| format!("... xamine find {}", words::shown(&selector.to_string())));
                let error =
                    error!(AmbiguousTarget, "{selector} has {}", count(several.len(), "match"));
                let hint =
                    "use one of these refs, put a container before the selector, or add :nth(1)";
                Err(error.lines(listing.chain(more)).hint(hint))
            }
        }
    }
}

impl Found {
    pub fn element(&self) -> Element<'_> {
        self.tree.at(self.index)
    }

    pub fn id(&self) -> ElementId {
        self.element().id()
    }

    pub fn brief(&self) -> String {
        self.element().brief()
    }
}

/// Returns the nearest ancestor that tells an element apart from similar ones.
pub fn surroundings(element: Element<'_>) -> Option<Summary> {
    let is_landmark = |above: &Element<'_>| {
        !above.is_template_part()
            && (above.name().is_some()
                || above.extras().row.is_some()
                || above.role() == Role::Window)
    };
    element.ancestors().find(is_landmark).map(Element::summary)
}

fn with_surroundings(element: Element<'_>) -> String {
    let around = prefixed(" in ", surroundings(element).map(|around| around.brief()));
    format!("{}{around}", element.summary())
}

impl App {
    pub fn matches(&mut self, selector: &Selector) -> Result<Matches> {
        self.matches_in(selector, TreeCall { filter: selector.prefilter(), ..Default::default() })
    }

    /// While a window cannot be read, it is unknown whether nothing matches, so this waits for it.
    pub fn matches_in(&mut self, selector: &Selector, read: TreeCall) -> Result<Matches> {
        let last_try = self.poll(BUSY_THREAD_POLL, |app| {
            let tree = app.tree(TreeCall { root: selector.root(), ..read.clone() })?;
            let indexes: Vec<_> =
                selector.matches(&tree, app)?.into_iter().map(Element::index).collect();
            if indexes.is_empty() && app.busy_threads > 0 {
                return Ok(Attempt::NotYet(()));
            }
            Ok(Attempt::Done(Matches { tree, indexes }))
        })?;
        let Attempt::Done(matches) = last_try else {
            let error = error!(
                DispatcherBusy,
                "nothing matches {selector} in the windows that answer, and another UI thread is busy"
            );
            return Err(error.hint("try again, or choose a window with --window"));
        };
        Ok(matches)
    }

    /// Finds the one match now, without waiting for it to appear.
    pub fn resolve(&mut self, selector: &Selector) -> Result<Found> {
        let found = self.matches(selector)?.single(selector);
        found.map_err(|error| self.with_near_miss(error, selector))
    }

    pub fn element(&mut self, id: ElementId) -> Result<Found> {
        self.resolve(&Selector::of(id))
    }

    /// Reads the whole tree, so it is for the last failure only.
    pub fn near_miss(&mut self, selector: &Selector) -> Option<String> {
        let tree = self.tree(TreeCall::default()).ok()?;
        selector.near_miss(&tree).or_else(|| self.near_property(&selector.properties(), &tree))
    }

    fn near_property(&mut self, wanted: &[&str], tree: &UiTree) -> Option<String> {
        wanted.first()?;
        let one_of_each_type: BTreeMap<_, _> =
            tree.elements().map(|element| (element.type_name(), element.id())).collect();
        let elements = one_of_each_type.into_values().collect();
        let call = DetailsCall { elements, all_properties: true, ..Default::default() };
        let details = self.details(call).ok()?;
        let known: BTreeSet<&str> = details
            .iter()
            .flat_map(|element| &element.properties)
            .map(|property| property.name.as_str())
            .collect();
        let unknown = wanted.iter().find(|name| !known.contains(*name))?;
        nearest(unknown, known).map(str::to_owned)
    }

    pub fn with_near_miss(&mut self, error: Error, selector: &Selector) -> Error {
        if error.code != ErrorCode::NodeNotFound || error.details.next_action.is_some() {
            return error;
        }
        let otherwise = "xamine snapshot shows what is there; xamine select reaches a row that is scrolled away";
        error.hint(did_you_mean(self.near_miss(selector), otherwise))
    }
}

impl LazyFacts for App {
    fn details(&mut self, call: DetailsCall) -> Result<Vec<ElementDetails>> {
        // The read is split, so that no request is too large.
        let mut details = Vec::new();
        for elements in call.elements.chunks(5000) {
            let part = DetailsCall {
                elements: elements.to_vec(),
                properties: call.properties.clone(),
                ..call
            };
            details.extend(self.call(part)?.elements);
        }
        Ok(details)
    }

    fn is_reachable(&mut self, element: Element<'_>) -> Result<bool> {
        if element.is(State::SystemDrawn) {
            return Ok(true);
        }
        match self.call(hit_test::locate(element.id(), None)) {
            Ok(placement) => {
                Ok(hit_test::is_reachable(element, &placement, hit_test::PassThrough::InControls))
            }
            Err(error) if error.code == ErrorCode::StaleRef => Ok(false),
            Err(error) => Err(error),
        }
    }
}
