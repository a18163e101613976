//! Parses JSON and YAML into one tree, in which each node has its position.

use granit_parser::{Event, Marker, Parser, ScalarStyle};
use jsonc_parser::{
    ParseOptions, ParseStringErrorKind, ast,
    common::Ranged,
    errors::{ParseError, ParseErrorKind},
};

use crate::mistake::{Position, ReadError, ReadResult};

const MAX_NESTING: usize = 64;
pub(crate) const QUOTE_HINT: &str = "a value that starts with # needs quotes";

pub(crate) struct Node {
    pub at: Position,
    pub content: Content,
    /// A wrong part of this node has been removed.
    pub is_damaged: bool,
    /// A YAML comment that follows unquoted or missing text, and starts like a `#name`.
    pub comment: Option<String>,
}

impl Node {
    fn new(at: Position, content: Content) -> Self {
        Self { at, content, is_damaged: false, comment: None }
    }

    pub fn list_items(&self) -> usize {
        match &self.content {
            Content::List(items) => items.iter().map(|item| 1 + item.list_items()).sum(),
            Content::Map(entries) => entries.iter().map(|(_, value)| value.list_items()).sum(),
            _ => 0,
        }
    }

    pub fn quote_scalars(&mut self) {
        match &mut self.content {
            Content::Null => {}
            Content::Scalar { quoted, .. } => *quoted = true,
            Content::List(items) => items.iter_mut().for_each(Self::quote_scalars),
            Content::Map(entries) => {
                entries.iter_mut().for_each(|(_, value)| value.quote_scalars())
            }
        }
    }

    pub fn has_key(&self, name: &str) -> bool {
        let is_wanted = |key: &Node| key.text().is_some_and(|text| text.eq_ignore_ascii_case(name));
        match &self.content {
            Content::List(items) => items.iter().any(|item| item.has_key(name)),
            Content::Map(entries) => {
                entries.iter().any(|(key, value)| is_wanted(key) || value.has_key(name))
            }
            _ => false,
        }
    }

    /// See [`crate::read_chosen`].
    pub fn empty_unchosen(&mut self, chosen: &[(&str, Option<&str>)]) {
        let ([(wanted_key, wanted_name), rest @ ..], Content::Map(fields)) =
            (chosen, &mut self.content)
        else {
            return;
        };
        for (key, value) in fields {
            if key.text().is_some_and(|key| key.eq_ignore_ascii_case(wanted_key))
                && let Content::Map(entries) = &mut value.content
            {
                for (name, entry) in entries {
                    if name.text() == *wanted_name {
                        entry.empty_unchosen(rest);
                    } else {
                        *entry = Self::new(entry.at, Content::Map(Vec::new()));
                    }
                }
            }
        }
    }

    fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Removes the innermost entry or item that starts at `at`. Returns false when there is none.
    pub fn remove_at(&mut self, at: Position) -> bool {
        fn remove<T>(parts: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) -> bool {
            parts.iter().position(is_wanted).map(|index| parts.remove(index)).is_some()
        }
        let was_removed = match &mut self.content {
            Content::List(items) => {
                items.iter_mut().any(|item| item.remove_at(at))
                    || remove(items, |item| item.at == at)
            }
            Content::Map(entries) => {
                entries.iter_mut().any(|(_, value)| value.remove_at(at))
                    || remove(entries, |(key, value)| key.at == at || value.at == at)
            }
            _ => false,
        };
        self.is_damaged |= was_removed;
        was_removed
    }
}

pub(crate) enum Content {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

fn empty_file() -> ReadError {
    ReadError::new(None, "it is empty")
}

fn check_nesting(depth: usize, at: Position) -> ReadResult<()> {
    if depth >= MAX_NESTING {
        return Err(ReadError::new(at, format!("it is nested more than {MAX_NESTING} deep")));
    }
    Ok(())
}

pub(crate) fn json(text: &str) -> ReadResult<Node> {
    // With JSON5's escapes, "C:\Apps" would silently become "C:Apps".
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..Default::default()
    };
    let parsed =
        jsonc_parser::parse_to_ast(text, &Default::default(), &options).map_err(json_error)?;
    let mut cursor = Cursor { text, offset: 0, at: Position { line: 1, column: 1 } };
    from_json(&parsed.value.ok_or_else(empty_file)?, &mut cursor, 0)
}

fn json_error(error: ParseError) -> ReadError {
    let at = Position { line: error.line_display(), column: error.column_display() };
    let read_error = ReadError::new(at, error.kind().to_string());
    match error.kind() {
        ParseErrorKind::String(
            ParseStringErrorKind::InvalidEscape
            | ParseStringErrorKind::InvalidEscapeInDoubleQuoteString
            | ParseStringErrorKind::InvalidEscapeInSingleQuoteString
            | ParseStringErrorKind::InvalidUnicodeEscapeSequence(_),
        ) => read_error.hint(r"write a path with / or with \\"),
        _ => read_error,
    }
}

/// Turns rising byte offsets into positions, in one pass over the text.
struct Cursor<'t> {
    text: &'t str,
    offset: usize,
    at: Position,
}

impl Cursor<'_> {
    fn advance(&mut self, offset: usize) -> Position {
        for c in self.text.get(self.offset..offset).unwrap_or_default().chars() {
            self.at = match c {
                '\n' => Position { line: self.at.line + 1, column: 1 },
                _ => Position { column: self.at.column + 1, ..self.at },
            };
        }
        self.offset = offset;
        self.at
    }
}

fn from_json(value: &ast::Value<'_>, cursor: &mut Cursor<'_>, depth: usize) -> ReadResult<Node> {
    let at = cursor.advance(value.start());
    let scalar = |text: &str, quoted| Content::Scalar { text: text.to_owned(), quoted };
    let content = match value {
        ast::Value::NullKeyword(_) => Content::Null,
        ast::Value::StringLit(text) => scalar(&text.value, true),
        ast::Value::NumberLit(number) => scalar(number.value, false),
        ast::Value::BooleanLit(flag) => scalar(&flag.value.to_string(), false),
        ast::Value::Array(list) => {
            check_nesting(depth, at)?;
            let items = list.elements.iter().map(|item| from_json(item, cursor, depth + 1));
            Content::List(items.collect::<ReadResult<_>>()?)
        }
        ast::Value::Object(map) => {
            check_nesting(depth, at)?;
            let entries = map.properties.iter().map(|entry| {
                let key =
                    Node::new(cursor.advance(entry.start()), scalar(entry.name.as_str(), true));
                Ok((key, from_json(&entry.value, cursor, depth + 1)?))
            });
            Content::Map(entries.collect::<ReadResult<_>>()?)
        }
    };
    Ok(Node::new(at, content))
}

pub(crate) fn yaml(text: &str) -> ReadResult<Node> {
    let position = |marker: &Marker| Position { line: marker.line(), column: marker.col() + 1 };
    let mut open: Vec<(Position, Vec<Node>)> = Vec::new();
    let mut root = None;
    let mut last_scalar_end = 0;
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| {
            let error = ReadError::new(position(error.marker()), error.info());
            // Inside braces, such a comment takes the closing brace with it.
            let mut values = text[last_scalar_end..].split(": ").skip(1);
            let is_cut = values.any(|value| name_like_comment(value).is_some());
            if is_cut { error.hint(QUOTE_HINT) } else { error }
        })?;
        let at = position(&span.start);
        let node = match event {
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                check_nesting(open.len(), at)?;
                open.push((at, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } => {
                let Some((at, items)) = open.pop() else { continue };
                Node::new(at, Content::List(items))
            }
            Event::MappingEnd { .. } => {
                let Some((at, items)) = open.pop() else { continue };
                let mut items = items.into_iter();
                let entries = std::iter::from_fn(|| items.next().zip(items.next()));
                Node::new(at, Content::Map(entries.collect()))
            }
            Event::Scalar { value, style, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                let start = span.start.byte_offset().unwrap_or_default();
                let end = span.end.byte_offset().unwrap_or_default();
                let is_null = !quoted && matches!(&*value, "" | "~" | "null");
                let is_missing =
                    is_null && (value.is_empty() || !text[start..].starts_with(&*value));
                let rest = if is_missing {
                    after_key(&text[last_scalar_end..])
                } else {
                    last_scalar_end = end;
                    (!quoted && !is_null).then(|| &text[end..])
                };
                let content = if is_null {
                    Content::Null
                } else {
                    Content::Scalar { text: value.into_owned(), quoted }
                };
                Node { comment: rest.and_then(name_like_comment), ..Node::new(at, content) }
            }
            // A few lines of aliases can stand for gigabytes.
            Event::Alias { .. } | Event::UnresolvedAlias { .. } => {
                let error = ReadError::new(at, "aliases are not read");
                return Err(error.hint("write the value out, or quote it"));
            }
            _ => continue,
        };
        match open.last_mut() {
            Some((_, items)) => items.push(node),
            None if root.is_some() => {
                return Err(ReadError::new(node.at, "a second document starts here"));
            }
            None => root = Some(node),
        }
    }
    root.ok_or_else(empty_file)
}

fn after_key(rest: &str) -> Option<&str> {
    rest.trim_start_matches([' ', '\t']).strip_prefix(':')
}

/// People put a space after the `#` of a comment, and none after that of a name or a colour.
fn name_like_comment(rest: &str) -> Option<String> {
    let comment = rest.trim_start_matches([' ', '\t']);
    let is_like_name =
        comment.strip_prefix('#')?.starts_with(|c: char| !c.is_whitespace() && c != '#');
    is_like_name.then(|| comment.lines().next().unwrap_or_default().trim_end().to_owned())
}
