//! What shortening asks of an entry. An element answers without being summarised.

use std::borrow::Cow;

use xamine_protocol::{Role, State};

use crate::{Element, ShownState, Summary};

pub(crate) trait Facts: Clone {
    fn role(&self) -> Role;
    fn type_name(&self) -> &str;
    fn name(&self) -> Option<&str>;
    fn text(&self) -> Option<Cow<'_, str>>;
    fn level(&self) -> Option<u32>;
    fn has_columns(&self) -> bool;
    fn has_cells(&self) -> bool;
    fn is_selected_or_focused(&self) -> bool;
    fn is_anonymous(&self) -> bool;
}

impl Facts for Summary {
    fn role(&self) -> Role {
        self.role
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        self.text.as_deref().map(Cow::from)
    }

    fn level(&self) -> Option<u32> {
        self.level
    }

    fn has_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    fn has_cells(&self) -> bool {
        !self.cells.is_empty()
    }

    fn is_selected_or_focused(&self) -> bool {
        self.has(ShownState::Selected) || self.has(ShownState::Focused)
    }

    fn is_anonymous(&self) -> bool {
        Summary::is_anonymous(self)
    }
}

impl Facts for Element<'_> {
    fn role(&self) -> Role {
        Element::role(*self)
    }

    fn type_name(&self) -> &str {
        Element::type_name(*self)
    }

    fn name(&self) -> Option<&str> {
        Element::name(*self)
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        Element::text(*self).map(Cow::from)
    }

    fn level(&self) -> Option<u32> {
        self.extras().level
    }

    fn has_columns(&self) -> bool {
        !self.extras().columns.is_empty()
    }

    fn has_cells(&self) -> bool {
        !self.cells().is_empty()
    }

    fn is_selected_or_focused(&self) -> bool {
        self.is(State::Selected) || self.has_focus()
    }

    fn is_anonymous(&self) -> bool {
        Element::role(*self) == Role::Custom && self.summary().is_anonymous()
    }
}
