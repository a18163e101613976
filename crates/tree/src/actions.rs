//! What can be done to an element.

use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;
use xamine_protocol::{Role, State};

use crate::{
    Element,
    roles::{is_operated, is_structural},
};

/// A command that can act on an element.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, VariantArray, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Action {
    Click,
    Hover,
    Focus,
    Fill,
    Type,
    Select,
    Toggle,
    Expand,
    Collapse,
    Invoke,
    Scroll,
    Resize,
}

impl Element<'_> {
    pub fn supports(self, action: Action) -> bool {
        use Role::*;
        let role = self.role();
        let takes_text = matches!(role, Edit | Spinner)
            || (role == ComboBox && self.editor().is_some())
            || self.wrapped_field().is_some();
        // A cell that cannot be edited may still hold a live control.
        let edits_cell = || {
            (role == Cell && !self.is(State::ReadOnly))
                || (self.is_cell()
                    && self.controls_in_cell().any(|part| {
                        part != self && (part.role() == ComboBox || part.supports(Action::Fill))
                    }))
        };
        match action {
            Action::Click | Action::Hover => true,
            Action::Focus => takes_text || self.focus_taker().is_some(),
            Action::Type => takes_text && !self.is(State::ReadOnly),
            Action::Fill => {
                let is_field =
                    takes_text || matches!(role, Calendar | Slider) || self.is(State::TakesValue);
                (is_field && !self.is(State::ReadOnly)) || edits_cell()
            }
            Action::Select => {
                self.is(State::Selectable)
                    || self.extras().item_count.is_some()
                    || self.is_cell()
                    || self.holds_choices()
            }
            Action::Toggle => self.switch().is_some(),
            Action::Expand | Action::Collapse => self.is(State::Expandable),
            Action::Invoke => matches!(
                role,
                Button | CheckBox | Hyperlink | ListItem | MenuItem | RadioButton | TabItem
            ),
            Action::Scroll => matches!(role, DataGrid | List | ScrollViewer | Tree),
            Action::Resize => role == Window,
        }
    }

    pub fn actions(self) -> Vec<Action> {
        // Any panel around a list would do for `select`, which is not worth saying of each.
        let is_plain_panel = matches!(self.role(), Role::None | Role::Pane | Role::ScrollViewer)
            && !self.is(State::Selectable)
            && !self.is_cell();
        let is_listed = |action: &Action| {
            self.supports(*action) && !(*action == Action::Select && is_plain_panel)
        };
        Action::VARIANTS.iter().copied().filter(is_listed).collect()
    }

    /// Whether a click that passed through it would miss its purpose.
    pub fn takes_clicks(self) -> bool {
        !is_structural(self.role())
    }

    /// Whether its theme draws it differently under the pointer, or with the focus.
    pub fn shows_states(self) -> bool {
        is_operated(self.role())
            || self.is(State::Selectable)
            || matches!(self.role(), Role::Cell | Role::HeaderItem | Role::Thumb)
    }

    /// Returns the element, or for a custom control its only part that can take the focus.
    pub fn focus_taker(self) -> Option<Self> {
        let parts = self.subtree().take(if self.role() == Role::Custom { usize::MAX } else { 1 });
        let mut able = parts
            .filter(|part| *part == self || part.is_visible())
            .filter(|part| part.is(State::Focusable));
        able.next().filter(|first| {
            *first == self || (first.role() == Role::Custom && able.next().is_none())
        })
    }

    /// The editor that takes this element's typing: the first in it, or the text box of that one's template.
    pub fn editor(self) -> Option<Self> {
        let is_editor = |element: &Self| element.role() == Role::Edit && element.is_visible();
        let outer = self.subtree().find(is_editor)?;
        let inner =
            outer.subtree().rfind(|part| is_editor(part) && part.template_owner() == Some(outer));
        Some(inner.unwrap_or(outer))
    }

    /// The only field of a custom control, such as the text box of a number box.
    pub fn wrapped_field(self) -> Option<Self> {
        if !matches!(self.role(), Role::Custom | Role::List) {
            return None;
        }
        let is_field = |part: Self| matches!(part.role(), Role::Edit | Role::Spinner);
        let mut fields = self
            .descendants_while(|part| !is_field(part))
            .filter(|part| is_field(*part) && part.is_visible());
        fields
            .next()
            .filter(|first| first.template_owner() == Some(self) && fields.next().is_none())
    }

    /// Whether a user chooses it from among others, as a tab, a menu's item or a page of a navigation pane.
    pub fn is_choice(self) -> bool {
        self.is(State::Selectable) || matches!(self.role(), Role::MenuItem | Role::RadioButton)
    }

    /// Whether it is a control that has choices in it, and no list of items to ask.
    pub fn holds_choices(self) -> bool {
        let is_container = is_structural(self.role())
            || matches!(self.role(), Role::Button | Role::ListItem | Role::Popup);
        is_container && (self.is(State::Expandable) || self.subtree().skip(1).any(Self::is_choice))
    }
}
