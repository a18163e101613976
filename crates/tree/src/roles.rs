//! What follows from an element's role.

use xamine_protocol::Role;

/// Whether the text inside such an element is its own text, as a button's is.
pub fn owns_text(role: Role) -> bool {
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

/// Whether such an element shows a value, so that the text inside it is not a name.
pub fn is_field(role: Role) -> bool {
    use Role::*;
    matches!(role, ComboBox | Edit | ProgressBar | Slider | Spinner)
}

/// Whether a user operates such an element, as opposed to reading it or choosing it from a list.
pub fn is_operated(role: Role) -> bool {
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

/// Whether the controls in such an element's template only make it work, and are not for a user to find.
pub fn hides_parts(role: Role) -> bool {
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

/// Whether such an element only gives structure, so that its text belongs to the row or button around it.
pub fn is_structural(role: Role) -> bool {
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
