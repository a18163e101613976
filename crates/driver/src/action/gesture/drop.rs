//! Judges how a drag ended, and names the drop indicators that the app showed on the way.

use xamine_base::{
    prelude::*,
    text::{name_selector, prefixed},
};
use xamine_protocol::{DragState, DropFacts, DropRefusal, ElementId, Point, Receipt};
use xamine_tree::Element;

use crate::{
    action::{ActionResult, Driver},
    target::Found,
};

const INDICATORS_SHOWN: usize = 24;

impl Driver {
    /// Fails if the app began a drag and drop that did not end in a drop, or in one on the destination.
    pub fn judge_drop(&mut self, destination: Option<&Found>) -> ActionResult {
        let Some(Receipt { drag, drop, moved_window, .. }) = self.receipt.clone() else {
            return Ok(());
        };
        if let Some(window) = moved_window {
            self.note_window_move(window);
        }
        let Some(state) = drag else { return Ok(()) };
        let DropFacts { receiver, effect, refusal } = drop.unwrap_or_default();
        let name = receiver.and_then(|id| self.receiver_name(id, destination));
        let name = name.or(destination.map(Found::brief));
        let name = name.as_deref().unwrap_or("the element under the pointer");
        let effect = prefixed(", to ", effect);
        let (why, hint) = match (state, refusal, destination) {
            // The report says that the app is still busy.
            (DragState::Running, ..) if !self.report.settled => return Ok(()),
            (DragState::Running, ..) => (
                "a handler of the drag had not returned when the button came up, so nothing was dropped".to_owned(),
                "it may be showing a dialog: xamine snapshot",
            ),
            (DragState::Dropped, _, Some(meant)) if self.is_astray(receiver, meant) => (
                format!("the drop went to {name}, not to {}", meant.brief()),
                "xamine snapshot shows what came of it",
            ),
            (DragState::Dropped, ..) => {
                self.report.notes.push(format!("{name} took the drop{effect}"));
                return Ok(());
            }
            (DragState::Cancelled, ..) => (
                "the app began a drag and drop, which Xamine cannot steer here; it was cancelled, and nothing was dropped".to_owned(),
                "use the app's other way to do this, such as a menu or cut and paste",
            ),
            (DragState::Refused, refusal, _) => explain(refusal.unwrap_or_default(), name),
        };
        Err(Error::new(ErrorCode::OutcomeNotReached, why).reason("notDropped").hint(hint).into())
    }

    /// Says what a release would do now, while the button is still down.
    pub fn note_drag(&mut self) -> ActionResult {
        let Some(Receipt { drag: Some(DragState::Running), drop, .. }) = self.receipt.clone()
        else {
            return self.judge_drop(None);
        };
        let DropFacts { receiver, effect, refusal } = drop.unwrap_or_default();
        let prospect = match (refusal, receiver.and_then(|id| self.receiver_name(id, None))) {
            (None, Some(name)) => {
                format!("{name} would take the drop{}", prefixed(", to ", effect))
            }
            (None, None) => "a drop here would be taken".to_owned(),
            (Some(_), _) => "a drop here would be refused".to_owned(),
        };
        self.report.notes.push(format!("a drag and drop is running; {prospect}"));
        Ok(())
    }

    /// Whether a window has followed the pointer, and still shows.
    pub fn has_moved_window(&mut self) -> bool {
        self.report.settled
            && self.moved_window().is_some_and(|window| {
                self.app.window_info(window).is_ok_and(|window| window.visible)
            })
    }

    /// Fails if the app offered to dock the window that followed the pointer, and that window still floats.
    pub(super) fn judge_docking(
        &mut self,
        destination: &Found,
        indicators: Option<String>,
    ) -> ActionResult {
        let Some(names) = indicators.filter(|_| self.has_moved_window()) else { return Ok(()) };
        let error = error!(
            OutcomeNotReached,
            "the window moved, and did not dock at {}",
            destination.brief()
        );
        let hint = format!("drag it --via a pane --to one of the indicators that showed: {names}");
        Err(error.reason("notDropped").hint(hint).into())
    }

    pub(super) fn indicators_for_moved_window(&mut self) -> Result<Option<String>> {
        if self.moved_window().is_none() || !self.report.settled {
            return Ok(None);
        }
        self.appeared(is_indicator)
    }

    /// Names the drop indicators that have appeared since the press, or else all that has.
    pub(super) fn indicators(&mut self) -> Result<Option<String>> {
        match self.appeared(is_indicator)? {
            None => self.appeared(|_| true),
            names => Ok(names),
        }
    }

    /// Leaves out the window that is being dragged.
    fn appeared(&mut self, is_wanted: fn(Element<'_>) -> bool) -> Result<Option<String>> {
        let (screen, dragged) = (self.app.screen()?, self.moved_window());
        let Some(before) = &self.before else { return Ok(None) };
        let is_new = |element: &Element<'_>| {
            element.is_visible()
                && before.tree.get(element.id()).is_none()
                && Some(element.window().id()) != dragged
        };
        let appeared = screen.elements().filter(|own| is_new(own) && is_wanted(*own));
        let names = appeared.filter_map(Element::name).unique().collect_vec();
        let more = if names.len() > INDICATORS_SHOWN { " ..." } else { "" };
        let listed = names.into_iter().take(INDICATORS_SHOWN).map(name_selector).join(" ");
        Ok((!listed.is_empty()).then(|| listed + more))
    }

    fn moved_window(&self) -> Option<ElementId> {
        self.receipt.as_ref()?.moved_window
    }

    /// A window that has docked has closed, which the changes show.
    fn note_window_move(&mut self, window: ElementId) {
        if self.report.settled
            && let (Ok(found), Ok(frame)) = (self.app.element(window), self.app.frame_of(window))
        {
            let corner = Point { x: frame.bounds.x, y: frame.bounds.y };
            self.report.notes.push(format!("{} followed the pointer to {corner}", found.brief()));
        }
    }

    /// The drop may have rebuilt the destination, so the screen from before tells what was in it.
    fn known(&self, id: ElementId) -> Option<Element<'_>> {
        self.before.as_ref()?.tree.get(id)
    }

    /// A part of the destination counts as the destination.
    fn receiver_name(&mut self, id: ElementId, destination: Option<&Found>) -> Option<String> {
        let name = |receiver: Element<'_>| {
            let is_meant =
                |above: &Element<'_>| destination.is_some_and(|own| own.id() == above.id());
            let is_named =
                |above: &Element<'_>| above.name().is_some() && !above.is_template_part();
            let best = receiver.lineage().find(is_meant).or(receiver.lineage().find(is_named));
            best.unwrap_or(receiver.control()).brief()
        };
        let known = self.known(id).map(name);
        known.or_else(|| Some(name(self.app.element(id).ok()?.element())))
    }

    fn is_astray(&self, receiver: Option<ElementId>, destination: &Found) -> bool {
        receiver.and_then(|id| self.known(id)).is_some_and(|receiver| {
            receiver.lineage().all(|above| above.id() != destination.id())
                && destination.element().lineage().all(|above| above.id() != receiver.id())
                && self.known(destination.id()).is_some()
        })
    }
}

fn explain(refusal: DropRefusal, name: &str) -> (String, &'static str) {
    match refusal {
        DropRefusal::NoTarget => (
            format!(
                "the app began a drag and drop, and nothing accepted the drop: {name} allows none"
            ),
            "check its AllowDrop, and that it has a Background",
        ),
        DropRefusal::ByDragOver => (
            format!("{name} refused the drop in its DragOver handler"),
            "it may want other data, another point (--to-at) or a key (--modifiers)",
        ),
        DropRefusal::ByDrop => (
            format!("the Drop handler of {name} ran, and reported no effect"),
            "xamine snapshot shows whether it did anything",
        ),
        DropRefusal::Abandoned => (
            "the app began a drag and drop, which was cancelled before the drop".to_owned(),
            "check the source's QueryContinueDrag handler",
        ),
        DropRefusal::Threw => (
            format!("a drag handler of {name} threw an exception"),
            "xamine problems has its stack",
        ),
    }
}

/// An indicator takes no input and has no role, so only its name tells. A panel of them is named alike.
fn is_indicator(element: Element<'_>) -> bool {
    let sounds_like_one = |own: Element<'_>| {
        let name = own.name().unwrap_or_default();
        ["Target", "Selector", "Guide"].iter().any(|word| name.contains(word))
    };
    sounds_like_one(element) && !element.subtree().skip(1).any(sounds_like_one)
}
