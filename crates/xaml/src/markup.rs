//! Low-level edits to the text of a parsed file, which follow the file's own formatting.

use std::{fmt::Write, ops::Range};

use roxmltree::{Attribute, Document, Node};

pub(crate) const XAML_NAMESPACE: &str = "http://schemas.microsoft.com/winfx/2006/xaml";
pub(crate) const DESIGN_NAMESPACE: &str = "http://schemas.microsoft.com/expression/blend/2008";

/// A range of bytes, and the text that replaces it.
pub(crate) type Splice = (Range<usize>, String);

#[derive(Debug, Clone, PartialEq)]
pub struct AttributeLocation {
    /// The element's tag and name, such as `Button #save`.
    pub element: String,
    pub property: String,
    pub line: u32,
    pub column: u32,
}

impl AttributeLocation {
    pub(crate) fn of(element: Node, attribute: Attribute) -> Self {
        let at = element.document().text_pos_at(attribute.range().start);
        let mut label = element.tag_name().name().to_owned();
        if let Some(name) =
            element.attribute((XAML_NAMESPACE, "Name")).or(element.attribute("Name"))
        {
            label += &format!(" #{name}");
        }
        Self { element: label, property: attribute.name().to_owned(), line: at.row, column: at.col }
    }
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>, String> {
    Document::parse(text).map_err(|error| format!("the file is not well-formed XML: {error}"))
}

/// Replaces the ranges with spaces, so that everything else keeps its line and column.
pub(crate) fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let ranges: Vec<_> = ranges.collect();
    let is_kept = |at, c| c == '\n' || c == '\r' || !ranges.iter().any(|range| range.contains(&at));
    text.char_indices().map(|(at, c)| if is_kept(at, c) { c } else { ' ' }).collect()
}

/// Escapes a value for XML. The result is ASCII, so it fits a file in any encoding.
pub(crate) fn escaped(value: &str) -> String {
    let mut out = String::new();
    for c in value.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\'' => out.push_str("&apos;"),
            ' '..='~' => out.push(c),
            _ => _ = write!(out, "&#x{:X};", u32::from(c)),
        }
    }
    out
}

/// Returns the `x:Key` of a dictionary's entry.
pub(crate) fn key_of<'a>(entry: Node<'a, '_>) -> Option<&'a str> {
    entry.attribute((XAML_NAMESPACE, "Key"))
}

pub(crate) fn is_xml_text(value: &str) -> bool {
    value.chars().all(|c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..))
}

pub(crate) trait Markup<'a, 'i> {
    fn source(self) -> &'i str;
    fn tag(self) -> &'i str;
    fn indent_step(self) -> &'i str;
    fn own_attribute(self, name: &str) -> Option<Attribute<'a, 'i>>;
    fn property_element(self, name: &str) -> Option<Node<'a, 'i>>;
    fn start_tag_end(self) -> usize;
    fn inside(self) -> Option<Range<usize>>;
    fn with_attribute(self, name: &str, value: &str) -> Splice;
    fn with_child(self, lines: &[String], first: bool) -> Splice;
    fn removed(self) -> Splice;
}

impl<'a, 'i: 'a> Markup<'a, 'i> for Node<'a, 'i> {
    fn source(self) -> &'i str {
        self.document().input_text()
    }

    /// Returns the tag with its prefix.
    fn tag(self) -> &'i str {
        let rest = &self.source()[self.range().start + 1..];
        rest.split(|c: char| c.is_whitespace() || c == '/' || c == '>').next().unwrap_or(rest)
    }

    fn indent_step(self) -> &'i str {
        let elements = self.document().descendants().filter(Node::is_element);
        elements.map(indent).find(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    /// Ignores an attribute in another namespace, such as `d:Text`, which does not set the property.
    fn own_attribute(self, name: &str) -> Option<Attribute<'a, 'i>> {
        self.attributes()
            .find(|own| own.name() == name && (own.namespace().is_none() || name.contains('.')))
    }

    /// Finds `<Button.Background>` for `Background`, and `<Grid.Row>` for `Grid.Row`.
    fn property_element(self, name: &str) -> Option<Node<'a, 'i>> {
        self.children().find(|child| {
            let tag = child.tag_name().name();
            tag.contains('.')
                && (tag == name || tag.split_once('.').is_some_and(|(_, own)| own == name))
        })
    }

    /// Returns the offset just past the start tag's `>`.
    fn start_tag_end(self) -> usize {
        let mut quote = None;
        let length = self.source()[self.range()].find(|c| {
            match quote {
                None if c == '"' || c == '\'' => quote = Some(c),
                Some(open) if c == open => quote = None,
                _ => {}
            }
            quote.is_none() && c == '>'
        });
        length.map_or(self.range().end, |length| self.range().start + length + 1)
    }

    /// Returns the range between the tags, or `None` for a self-closing element.
    fn inside(self) -> Option<Range<usize>> {
        let start = self.start_tag_end();
        Some(start..start + self.source()[start..self.range().end].rfind("</")?)
    }

    /// Sets an attribute to an escaped value. It gets its own line if the last attribute has one.
    fn with_attribute(self, name: &str, value: &str) -> Splice {
        let text = self.source();
        if let Some(own) = self.own_attribute(name) {
            return (value_range(text, own), value.to_owned());
        }
        let end = text[..self.start_tag_end() - 1].trim_end_matches('/').trim_end().len();
        let last = self.attributes().next_back().map_or(end, |last| last.range().start);
        let before = &text[line_start(text, last)..last];
        let gap = if before.trim().is_empty() {
            format!("{}{before}", line_end(text))
        } else {
            " ".to_owned()
        };
        let quote = if text[..end].ends_with('\'') { '\'' } else { '"' };
        (end..end, format!("{gap}{name}={quote}{value}{quote}"))
    }

    fn with_child(self, lines: &[String], first: bool) -> Splice {
        let text = self.source();
        let outer = format!("{}{}", line_end(text), indent(self));
        let block: String =
            lines.iter().map(|line| format!("{outer}{}{line}", self.indent_step())).collect();
        let Some(inside) = self.inside() else {
            let end = self.range().end;
            let start = text[..end - 2].trim_end().len();
            return (start..end, format!(">{block}{outer}</{}>", self.tag()));
        };
        let content = &text[inside.clone()];
        let at = if first { inside.start } else { inside.start + content.trim_end().len() };
        let ends_line = text[at..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        (at..at, if ends_line { block } else { block + &outer })
    }

    /// Removes the element, and its line if nothing else is on it.
    fn removed(self) -> Splice {
        let (text, range) = (self.source(), self.range());
        let start = line_start(text, range.start);
        let after = text[range.end..].trim_start_matches([' ', '\t']).strip_prefix(line_end(text));
        let starts_line = text[start..range.start].trim().is_empty();
        match after {
            Some(after) if starts_line => (start..text.len() - after.len(), String::new()),
            _ => (range, String::new()),
        }
    }
}

fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

fn indent<'i>(element: Node<'_, 'i>) -> &'i str {
    let text = element.document().input_text();
    let line = &text[line_start(text, element.range().start)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// Returns the range between the quotes. The parser's is wrong when much space surrounds the `=`.
fn value_range(text: &str, attribute: Attribute) -> Range<usize> {
    let range = attribute.range();
    range.start + text[range.clone()].find(['"', '\'']).map_or(0, |quote| quote + 1)..range.end - 1
}
