//! JSON and YAML, read into one tree that remembers where each part stands.

use granit_parser::{Event, Marker, Parser, ScalarStyle};
use jsonc_parser::{ParseOptions, ast, common::Ranged};

const MAX_NESTING: usize = 64;

use crate::Position;

#[derive(Debug)]
pub(crate) struct Node {
    pub at: Position,
    pub kind: Kind,
    /// A part of it was wrong, and has been taken out.
    pub is_damaged: bool,
}

impl Node {
    fn new(at: Position, kind: Kind) -> Self {
        Self { at, kind, is_damaged: false }
    }

    pub fn list_items(&self) -> usize {
        match &self.kind {
            Kind::List(items) => items.iter().map(|item| 1 + item.list_items()).sum(),
            Kind::Map(entries) => entries.iter().map(|(_, value)| value.list_items()).sum(),
            _ => 0,
        }
    }

    pub fn has_key(&self, name: &str) -> bool {
        let is_it = |key: &Node| matches!(&key.kind, Kind::Scalar { text, .. } if text.eq_ignore_ascii_case(name));
        match &self.kind {
            Kind::List(items) => items.iter().any(|item| item.has_key(name)),
            Kind::Map(entries) => {
                entries.iter().any(|(key, value)| is_it(key) || value.has_key(name))
            }
            _ => false,
        }
    }

    /// Takes out the innermost entry or item that starts at `at`. False when there is none.
    pub fn prune(&mut self, at: Position) -> bool {
        fn remove<T>(parts: &mut Vec<T>, is_meant: impl Fn(&T) -> bool) -> bool {
            parts.iter().position(is_meant).map(|index| parts.remove(index)).is_some()
        }
        let is_pruned = match &mut self.kind {
            Kind::List(items) => {
                items.iter_mut().any(|item| item.prune(at)) || remove(items, |item| item.at == at)
            }
            Kind::Map(entries) => {
                entries.iter_mut().any(|(_, value)| value.prune(at))
                    || remove(entries, |(key, value)| key.at == at || value.at == at)
            }
            _ => false,
        };
        self.is_damaged |= is_pruned;
        is_pruned
    }
}

#[derive(Debug)]
pub(crate) enum Kind {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub at: Option<Position>,
    pub message: String,
    pub hint: Option<String>,
}

impl Fault {
    pub fn new(at: Position, message: impl Into<String>) -> Self {
        Self { at: Some(at), message: message.into(), hint: None }
    }

    fn empty() -> Self {
        Self { at: None, message: "it is empty".to_owned(), hint: None }
    }
}

fn check_nesting(depth: usize, at: Position) -> Result<(), Fault> {
    if depth >= MAX_NESTING {
        return Err(Fault::new(at, format!("it is nested more than {MAX_NESTING} deep")));
    }
    Ok(())
}

pub(crate) fn json(text: &str) -> Result<Node, Fault> {
    let options = ParseOptions { allow_missing_commas: false, ..Default::default() };
    let parsed =
        jsonc_parser::parse_to_ast(text, &Default::default(), &options).map_err(|error| {
            let at = Position { line: error.line_display(), column: error.column_display() };
            let is_escape = error.kind().to_string().contains("escape");
            let hint = is_escape.then(|| "write a path with / or with \\\\".to_owned());
            Fault { hint, ..Fault::new(at, error.kind().to_string()) }
        })?;
    let mut cursor = Cursor { text, offset: 0, at: Position { line: 1, column: 1 } };
    from_json(&parsed.value.ok_or_else(Fault::empty)?, &mut cursor, 0)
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

fn from_json(value: &ast::Value<'_>, cursor: &mut Cursor<'_>, depth: usize) -> Result<Node, Fault> {
    let at = cursor.advance(value.start());
    let scalar = |text: &str, quoted| Kind::Scalar { text: text.to_owned(), quoted };
    let kind = match value {
        ast::Value::NullKeyword(_) => Kind::Null,
        ast::Value::StringLit(text) => scalar(&text.value, true),
        ast::Value::NumberLit(number) => scalar(number.value, false),
        ast::Value::BooleanLit(flag) => scalar(&flag.value.to_string(), false),
        ast::Value::Array(list) => {
            check_nesting(depth, at)?;
            Kind::List(
                list.elements
                    .iter()
                    .map(|item| from_json(item, cursor, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        ast::Value::Object(map) => {
            check_nesting(depth, at)?;
            let entries = map.properties.iter().map(|entry| {
                let key =
                    Node::new(cursor.advance(entry.start()), scalar(entry.name.as_str(), true));
                Ok((key, from_json(&entry.value, cursor, depth + 1)?))
            });
            Kind::Map(entries.collect::<Result<_, Fault>>()?)
        }
    };
    Ok(Node::new(at, kind))
}

pub(crate) fn yaml(text: &str) -> Result<Node, Fault> {
    let position = |marker: &Marker| Position { line: marker.line(), column: marker.col() + 1 };
    let mut open: Vec<(Position, Vec<Node>)> = Vec::new();
    let mut root = None;
    for parsed in Parser::new_from_str(text) {
        let (event, span) =
            parsed.map_err(|error| Fault::new(position(error.marker()), error.info()))?;
        let at = position(&span.start);
        let node = match event {
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                check_nesting(open.len(), at)?;
                open.push((at, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((at, items)) = open.pop() else { continue };
                if matches!(event, Event::SequenceEnd { .. }) {
                    Node::new(at, Kind::List(items))
                } else {
                    let mut items = items.into_iter();
                    Node::new(
                        at,
                        Kind::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect()),
                    )
                }
            }
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                if matches!(&*value, "" | "~" | "null") =>
            {
                Node::new(at, Kind::Null)
            }
            Event::Scalar { value, style, .. } => Node::new(
                at,
                Kind::Scalar {
                    text: value.into_owned(),
                    quoted: !matches!(style, ScalarStyle::Plain { .. }),
                },
            ),
            // A few lines of aliases can stand for gigabytes.
            Event::Alias { .. } | Event::UnresolvedAlias { .. } => {
                return Err(Fault {
                    hint: Some("write the value out, or quote it".to_owned()),
                    ..Fault::new(at, "aliases are not read")
                });
            }
            _ => continue,
        };
        match open.last_mut() {
            Some((_, items)) => items.push(node),
            None if root.is_some() => {
                return Err(Fault::new(node.at, "a second document starts here"));
            }
            None => root = Some(node),
        }
    }
    root.ok_or_else(Fault::empty)
}
