//! The text and the value that a user would say an element has.

use xamine_base::text::is_icon;
use xamine_protocol::{Role, State};

use crate::{Element, roles};

impl<'t> Element<'t> {
    /// The separate texts that it draws: one for a button, one to a column for a row.
    /// The glyphs of an icon font count only when nothing else names it.
    pub fn text_pieces(self) -> Vec<&'t str> {
        let mut pieces = self.pieces_with_icons();
        let is_glyph = |piece: &&str| piece.chars().all(is_icon);
        let extras = self.extras();
        if !pieces.iter().all(is_glyph)
            || [&extras.label, &extras.tip, &extras.icon].iter().any(|own| own.is_some())
        {
            pieces.retain(|piece| !is_glyph(piece));
        }
        pieces
    }

    pub(crate) fn pieces_with_icons(self) -> Vec<&'t str> {
        let own = |element: Self| {
            element.node().text.as_deref().map(str::trim).filter(|text| !text.is_empty())
        };
        if let Some(text) = own(self) {
            return vec![text];
        }
        let role = self.role();
        if !(roles::owns_text(role) || matches!(role, Role::ComboBox | Role::Expander)) {
            return Vec::new();
        }
        let belongs = |element: Self| {
            element.text_host().is_some_and(|host| {
                host == self || (role == Role::DataItem && host.role() == Role::Cell)
            })
        };
        let (mut content, mut from_template) = (Vec::new(), Vec::new());
        for element in
            self.descendants_while(|element| belongs(element) || element.is_template_part())
        {
            if let Some(text) = own(element)
                && matches!(element.role(), Role::Text | Role::Custom)
                && belongs(element)
                && (!element.is_concealed() || self.is_concealed())
            {
                // Nothing is known of the template of such a control, so all its text counts.
                let is_all_content = self.is(State::InferredRole) && role != Role::ComboBox;
                if element.template_owner() == Some(self) && !is_all_content {
                    from_template.push(text);
                } else {
                    content.push(text);
                }
            }
        }
        content.truncate(if self.is_view() { 1 } else { usize::MAX });
        // A template's own text is a shortcut hint or a placeholder, unless it is all there is.
        if content.is_empty() && role != Role::ComboBox { from_template } else { content }
    }

    /// The text that names it. A combo box draws its value, not a name.
    pub fn text(self) -> Option<String> {
        if self.role() == Role::ComboBox { None } else { self.drawn_text() }
    }

    fn drawn_text(self) -> Option<String> {
        Some(self.text_pieces().join("  ")).filter(|text| !text.is_empty())
    }

    pub fn value(self) -> Option<String> {
        if self.role() != Role::ComboBox {
            return self.extras().value.clone();
        }
        let typed = self
            .descendants_while(|element| element.role() != Role::Popup)
            .find(|part| part.role() == Role::Edit && part.is_visible());
        typed.and_then(Self::value).or_else(|| self.drawn_text())
    }
}
