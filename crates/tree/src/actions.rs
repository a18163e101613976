//! What can be done to an element.

use serde::Serialize;
use strum::VariantArray;
use xamine_protocol::{Role, State};

use crate::{
    Element,
    roles::{is_operated, is_structural},
};

/// A command that can act on an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, VariantArray)]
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
        let takes_text =
            matches!(role, Edit | Spinner) || (role == ComboBox && self.editor().is_some());
        match action {
            Action::Click | Action::Hover => true,
            Action::Focus => takes_text || self.focus_taker().is_some(),
            Action::Type => takes_text && !self.is(State::ReadOnly),
            Action::Fill => {
                (takes_text || matches!(role, Calendar | Cell | Slider))
                    && !self.is(State::ReadOnly)
            }
            Action::Select => self.is(State::Selectable) || self.extras().item_count.is_some(),
            Action::Toggle => self.is(State::Checkable),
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
        Action::VARIANTS.iter().copied().filter(|action| self.supports(*action)).collect()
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

    /// The text box that takes this element's typing: the innermost one, which may be itself.
    pub fn editor(self) -> Option<Self> {
        let is_editor = |element: &Self| element.role() == Role::Edit && element.is_visible();
        self.subtree().find(is_editor)?.subtree().rfind(is_editor)
    }
}
