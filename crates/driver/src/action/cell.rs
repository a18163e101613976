//! Begins and commits the edit of a grid's cell, as a user does.

use itertools::chain;
use xamine_base::prelude::*;
use xamine_protocol::{ClickStep, ElementId, HitRelation, Operation, Role, State, Step};
use xamine_tree::{Action, Element, Selector};

use super::{
    aim::{Aimed, Needs},
    driver::{ActionResult, Driver},
    keys::key,
    read_back::ValueKind,
};
use crate::target::Found;

/// The gestures that begin an edit, in the order in which they are tried. Each grid takes some of them.
#[derive(Clone, Copy)]
enum EditGesture {
    Click,
    F2,
    DoubleClick,
}

impl Driver {
    /// Returns the cell that the target is, or whose value the target only shows. The target is journalled as it is.
    pub fn cell_to_edit(
        &mut self,
        target: &Selector,
        action: Action,
    ) -> ActionResult<Option<Found>> {
        let found = self.app.matches(target)?.single(target).ok();
        let shown_in =
            found.as_ref().map(Found::element).filter(|own| own.supports(action) && !is_live(*own));
        let Some(cell) = shown_in
            .and_then(Element::cell)
            .filter(|cell| cell.role() == Role::Cell && !cell.is(State::ReadOnly))
        else {
            return Ok(None);
        };
        let needs = Needs { enabled: false, ..Needs::to(Action::Hover).anywhere() };
        self.perform(target, needs, |_| Ok(Vec::new()))?;
        self.report.target = Some(cell.summary());
        Ok(Some(self.app.element(cell.id())?))
    }

    /// Returns the control in the cell that `is_wanted` accepts, after beginning the edit if the control needs that.
    /// Returns `None` once `is_done` holds for the cell, since the click that begins an edit may also make it.
    pub fn open_cell(
        &mut self,
        cell: &Found,
        what: &str,
        is_wanted: impl Fn(Element<'_>) -> bool,
        is_done: impl Fn(Element<'_>) -> bool,
    ) -> ActionResult<Option<Found>> {
        let control_in = |cell: Element<'_>| {
            cell.controls_in_cell().find(|own| is_wanted(*own) && is_live(*own)).map(Element::id)
        };
        let mut control = control_in(cell.element());
        let can_be_edited =
            cell.element().role() == Role::Cell && !cell.element().is(State::ReadOnly);
        let mut gestures =
            [EditGesture::Click, EditGesture::F2, EditGesture::DoubleClick].into_iter();
        // The click that begins the edit of a check box may switch it.
        let mut other =
            cell.element().switch().filter(|own| !is_wanted(*own)).map(Element::summary);
        while control.is_none()
            && other.is_none()
            && can_be_edited
            && let Some(gesture) = gestures.next()
        {
            self.make(gesture, cell)?;
            let Some(now) = self.cell_now(cell)? else { break };
            if is_done(now.element()) {
                return Ok(None);
            }
            control = control_in(now.element());
            let was_there = |own: &Element<'_>| cell.element().subtree().any(|old| old == *own);
            other = now
                .element()
                .controls_in_cell()
                .find(|own| is_live(*own) && !was_there(own))
                .map(Element::summary);
        }
        let error = match (control, other) {
            (Some(control), _) => return Ok(Some(self.app.element(control)?)),
            (_, Some(other)) => {
                if self.report.dispatched != Dispatched::No {
                    self.commit_cell(cell, Some(other.id.0))?;
                }
                error!(
                    UnsupportedAction,
                    "{} is edited with a {}, not with a {what}",
                    cell.brief(),
                    other.type_name
                )
                .hint("xamine fill takes text, toggle takes a check box, and select takes a list")
            }
            _ if can_be_edited => error!(OutcomeNotReached, "{} opened no {what}", cell.brief())
                .hint(format!("the app may have refused the edit: xamine snapshot {}", cell.id())),
            _ => error!(
                UnsupportedAction,
                "{} is read-only, and has no {what} that takes input",
                cell.brief()
            )
            .hint(format!("xamine snapshot {}", cell.id())),
        };
        Err(error.into())
    }

    /// Commits the edit that was made in `control`, and returns the cell. A grid may make the row anew as it commits,
    /// and then the control's sources are checked in the cell's place.
    pub fn finish_edit(
        &mut self,
        cell: &Found,
        control: ElementId,
        kind: ValueKind,
    ) -> ActionResult<Option<Found>> {
        self.read_back(control, kind, None)?;
        self.commit_cell(cell, Some(control))?;
        let now = self.reread(cell.id())?.filter(|now| now.element().is_visible());
        if now.is_none() && !self.confirm_former_sources(cell, control, None)? {
            self.report.notes.push("the cell has gone, so its value was not read back".to_owned());
        }
        Ok(now)
    }

    /// A grid that ends its edit on the loss of the focus needs the step on the control that has it.
    pub fn commit_cell(&mut self, cell: &Found, control: Option<ElementId>) -> ActionResult {
        for id in chain(control, [cell.id()]) {
            if let Some(found) = self.reread(id)? {
                return self.send(&found, vec![Operation::Commit.into()]);
            }
        }
        Ok(())
    }

    fn make(&mut self, gesture: EditGesture, cell: &Found) -> ActionResult {
        let count = match gesture {
            EditGesture::F2 => return self.send(cell, vec![Step::Key(key("F2"))]),
            EditGesture::Click => 1,
            EditGesture::DoubleClick => 2,
        };
        let plan = |aimed: &Aimed| {
            // A button that fills the cell must not be clicked in its place.
            if aimed
                .expect
                .hit
                .as_ref()
                .is_some_and(|hit| hit.relation == HitRelation::InnerControl)
            {
                return Ok(vec![Operation::Focus.into()]);
            }
            Ok(vec![Step::Click(ClickStep { point: aimed.point()?, count, ..Default::default() })])
        };
        self.perform(&Selector::of(cell.id()), Needs::to(Action::Click), plan)?;
        // A grid may take the press before its cell does, and the editor shows whether that worked.
        self.unconfirmed_error = None;
        Ok(())
    }

    /// A grid's empty last row gives way to a new one as editing begins, which then has the focus.
    fn cell_now(&mut self, cell: &Found) -> Result<Option<Found>> {
        if let Some(now) = self.reread(cell.id())?.filter(|now| now.element().is_visible()) {
            return Ok(Some(now));
        }
        let Some(focus) = self.app.front_window()?.focus else { return Ok(None) };
        let around = self.app.element(focus)?.element().cell().map(Element::id);
        around.map(|id| self.app.element(id)).transpose()
    }
}

/// A grid shows a value with a control that takes no input, and puts another in its place for an edit.
fn is_live(control: Element<'_>) -> bool {
    ![State::Disabled, State::IgnoresPointer, State::ReadOnly]
        .iter()
        .any(|state| control.is(*state))
}
