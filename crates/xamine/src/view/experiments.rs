//! Tries a value from the page, and gives the patch that would keep it.

use xamine_base::prelude::*;
use xamine_commands::experiment::{
    changes::Changes,
    reset::{Reset, number},
    set::Set,
};
use xamine_protocol::ChangeStatus;
use xamine_tree::{Ref, Selector};

use super::PageRequest;

#[derive(Deserialize)]
pub struct NewValue {
    #[serde(rename = "ref")]
    id: Ref,
    property: String,
    value: String,
}

#[derive(Deserialize)]
pub struct Undo {
    change: String,
}

#[derive(Serialize)]
pub struct Review {
    changes: Vec<ActiveChange>,
    diff: String,
}

#[derive(Serialize)]
struct ActiveChange {
    id: Option<String>,
    lines: Vec<String>,
}

pub fn set(page: &PageRequest, new: NewValue) -> Result<()> {
    let set = Set { value: Some(new.value), ..Set::new(Selector::of(new.id.0), new.property) };
    page.cx.call(set).map(drop)
}

pub fn reset(page: &PageRequest, undo: Undo) -> Result<()> {
    let change = Some(number(&undo.change).map_err(Error::invalid_argument)?);
    page.cx.call(Reset { change, ..Default::default() }).map(drop)
}

pub fn changes(page: &PageRequest, (): ()) -> Result<Review> {
    let review = page.cx.call(Changes::default())?;
    let active = review.changes.iter().filter(|change| change.status == ChangeStatus::Active);
    let changes =
        active.map(|change| ActiveChange { id: change.id.clone(), lines: change.lines() });
    Ok(Review { changes: changes.collect(), diff: review.patch.diff })
}
