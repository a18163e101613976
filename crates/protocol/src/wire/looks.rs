//! Where and in which colours each element is drawn.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::Rect;

/// Colours are `0xAARRGGBB`. The keys are short, as a node's are.
#[wire_struct]
pub struct Look {
    #[serde(rename = "b")]
    #[schemars(title = "bounds")]
    pub bounds: Rect,
    /// The element and its children draw only inside this rectangle.
    #[serde(rename = "c")]
    #[schemars(title = "clip")]
    pub clip: Option<Rect>,
    /// The bounds of the element's text, including text that does not fit.
    #[serde(rename = "k")]
    #[schemars(title = "text_bounds")]
    pub text_bounds: Option<Rect>,
    /// The background colour.
    #[serde(rename = "f")]
    #[schemars(title = "fill")]
    pub fill: u32,
    /// The colour of the text, content or outline, or zero when that is not a solid colour.
    #[serde(rename = "t")]
    #[schemars(title = "foreground")]
    pub foreground: u32,
    #[serde(rename = "z")]
    #[schemars(title = "font_size")]
    pub font_size: f64,
    /// A bit for each `Quality`, at the position of its variant.
    #[serde(rename = "q")]
    #[schemars(title = "qualities")]
    pub qualities: u32,
    /// The transparency, which is 1 minus the opacity.
    #[serde(rename = "fade")]
    #[schemars(title = "transparency")]
    pub transparency: f64,
    /// The corner radii, clockwise from the top left. The list is empty when all are zero.
    pub radii: Vec<f64>,
    /// The different styles of the text's inlines. The list is empty for plain text.
    pub runs: Vec<TextRun>,
    /// The colour behind a window. It is absent when the desktop shows through, and for any other element.
    pub backdrop: Option<u32>,
}

/// A part of a text with a colour of its own.
#[wire_struct]
pub struct TextRun {
    pub foreground: u32,
    pub fill: u32,
    pub font_size: f64,
}

#[wire_enum]
pub enum Quality {
    /// It paints with something other than one plain colour.
    #[default]
    Patterned,
    /// Its fill covers a figure, and not its whole bounds.
    Figure,
    /// The Tab key stops at it.
    TabStop,
    /// Another element is declared to be its label.
    Labelled,
    /// Its width or height is set or capped.
    Sized,
    /// The user can bring what it cuts off at the sides into view.
    RevealsX,
    /// The user can bring what it cuts off above and below into view.
    RevealsY,
    /// Its place or size is not the layout's alone: a render transform, a folded pane or the user's columns change it.
    Movable,
    /// Its text wraps.
    Wraps,
    /// Its text ends in an ellipsis where it does not fit.
    Trims,
    /// Its last lines are left out for lack of height.
    DropsLines,
    /// Its text is drawn larger or heavier than body text.
    Bold,
    /// The pointer passes through it.
    IgnoresPointer,
    /// Its clip follows its rounded corners.
    RoundsClip,
    /// It is a control whose background and foreground the app has left to the stock theme.
    StockColors,
    /// It is of a class that only the framework can make.
    Internal,
}

impl Quality {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl Look {
    pub fn has(&self, quality: Quality) -> bool {
        self.qualities & quality.bit() != 0
    }
}
