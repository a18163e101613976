//! Tells the elements with which a library only lays out the app's content, as docking libraries do many times over.

use xamine_protocol::{Role, State};

use crate::Element;

pub(crate) fn is_plumbing(element: Element<'_>) -> bool {
    let extras = element.extras();
    let owner = element.template_owner();
    let is_library_part = owner.is_some_and(|owner| owner.is(State::FromLibrary));
    let says_nothing = (element.name().is_none() || is_library_part)
        && [&element.node().text, &extras.label, &extras.tip, &extras.value]
            .iter()
            .all(|own| own.is_none());
    let is_layout = match element.role() {
        // A control with nothing in it draws itself, as a chart does, unless it is a part of another.
        Role::Custom => {
            element.is(State::FromLibrary)
                && (is_library_part || element.children().next().is_some())
        }
        Role::List => {
            (is_library_part || element.is(State::FromLibrary)) && !has_rows_to_choose(element)
        }
        Role::None => is_library_part,
        _ => false,
    };
    let is_item = extras.row.is_some() && element.is(State::Focusable);
    says_nothing && is_layout && !is_item && element.wrapped_field().is_none()
}

fn has_rows_to_choose(list: Element<'_>) -> bool {
    let mut inside = list.descendants_while(|inner| inner.extras().row.is_none());
    inside.any(|row| row.extras().row.is_some() && (row.is_choice() || row.takes_clicks()))
}
