//! A grid hides or discards the cells of a column that is scrolled away, so they cannot be scrolled to by themselves.

use xamine_base::prelude::*;
use xamine_protocol::{InputCall, OperateStep, Operation, SettleCall, Step, TreeCall};
use xamine_tree::{Element, Selector};

use crate::app::App;

/// Scrolls to the column that the selector names, in each grid that has it and lacks some of its cells.
/// Returns whether there was such a grid.
pub(super) fn reveal(app: &mut App, selector: &Selector) -> Result<bool> {
    let Some(name) = selector.column() else { return Ok(false) };
    let tree = app.tree(TreeCall { skip_hidden: true, ..Default::default() })?;
    let mut has_scrolled = false;
    for grid in tree.elements().filter(|grid| grid.is_visible()) {
        let Some(index) = grid.extras().columns.iter().position(|own| own == name) else {
            continue;
        };
        let rows =
            grid.subtree().map(Element::cells).filter(|cells| !cells.is_empty()).collect_vec();
        if rows.iter().all(|cells| cells.iter().any(|cell| cell.column() == Some(name))) {
            continue;
        }
        let step = OperateStep {
            operation: Operation::RevealColumn,
            index: index as u32,
            ..Default::default()
        };
        app.call(InputCall {
            element: grid.id(),
            steps: vec![Step::Operate(step)],
            ..Default::default()
        })?;
        app.call(SettleCall {})?;
        has_scrolled = true;
    }
    Ok(has_scrolled)
}
