//! What follows from an element's role.

use std::fmt;

use serde::Serialize;
use xamine_protocol::{Role, State};

use crate::Element;

/// The text drawn inside it is its own text, as a button's is.
pub(crate) fn owns_text(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button
            | Cell
            | CheckBox
            | DataItem
            | HeaderItem
            | Hyperlink
            | ListItem
            | MenuItem
            | RadioButton
            | TabItem
            | ToolTip
            | TreeItem
    )
}

/// It shows a value, so the text drawn inside it is not a name.
pub(crate) fn is_field(role: Role) -> bool {
    use Role::*;
    matches!(role, ComboBox | Edit | ProgressBar | Slider | Spinner)
}

/// A user operates it, as opposed to reading it or choosing it from a list.
pub(crate) fn is_operated(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button
            | Calendar
            | CheckBox
            | ComboBox
            | Edit
            | Hyperlink
            | MenuItem
            | RadioButton
            | Slider
            | Spinner
            | TabItem
    )
}

/// The controls in its template are its machinery, not things for a user to find.
pub(crate) fn hides_parts(role: Role) -> bool {
    use Role::*;
    is_field(role)
        || matches!(
            role,
            Calendar
                | CheckBox
                | DataGrid
                | DataItem
                | Expander
                | HeaderItem
                | Menu
                | MenuItem
                | RadioButton
                | ScrollBar
                | ScrollViewer
                | TreeItem
        )
}

/// It gives structure only: text inside it still belongs to the row or button around it.
pub(crate) fn is_structural(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        None | Custom
            | Image
            | Pane
            | PopupBackdrop
            | ScrollBar
            | ScrollViewer
            | Separator
            | Text
            | Thumb
    )
}

/// A command that can act on an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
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

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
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
        use Action::*;
        [Click, Hover, Focus, Fill, Type, Select, Toggle, Expand, Collapse, Invoke, Scroll, Resize]
            .into_iter()
            .filter(|action| self.supports(*action))
            .collect()
    }

    /// Whether a click that passed through it would miss its purpose.
    pub fn takes_clicks(self) -> bool {
        !is_structural(self.role())
    }

    /// Itself, or for one of the app's own controls the only part of it that can have the focus.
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
        let outer =
            self.subtree().find(|element| element.role() == Role::Edit && element.is_visible())?;
        outer.subtree().rfind(|element| element.role() == Role::Edit && element.is_visible())
    }
}
