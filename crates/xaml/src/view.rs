//! What a preview needs to know about a file before a framework loads it.

use roxmltree::{Document, Node, TextPos};
use xamine_protocol::Framework;

use crate::{
    bindings::{self, TypedBinding},
    markup::{DESIGN_NAMESPACE, XAML_NAMESPACE},
    wpf,
};

const INCLUDE_TAGS: [&str; 4] =
    ["StyleInclude", "ResourceInclude", "MergeResourceInclude", "ResourceDictionary"];

#[derive(Debug)]
pub struct ViewFacts {
    pub framework: Framework,
    pub class: Option<String>,
    pub is_dictionary: bool,
    pub design_width: Option<f64>,
    pub design_height: Option<f64>,
    /// The full name of the type that the root's bindings are declared for.
    pub data_type: Option<String>,
    pub includes: Vec<Include>,
    pub bindings: Vec<TypedBinding>,
}

#[derive(Debug)]
pub struct Include {
    pub source: String,
    /// The compiler copies the entries of a merged file, so it needs that file's text.
    pub is_merged: bool,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub line: u32,
    pub column: u32,
}

impl ViewFacts {
    pub fn of(text: &str) -> Result<Self, SyntaxError> {
        let document = Document::parse(text).map_err(|error| SyntaxError::new(&error, text))?;
        let root = document.root_element();
        let is_wpf = root.namespaces().any(|namespace| namespace.uri() == wpf::NAMESPACE);
        Ok(Self {
            framework: if is_wpf { Framework::Wpf } else { Framework::Avalonia },
            class: root.attribute((XAML_NAMESPACE, "Class")).map(|class| class.trim().to_owned()),
            is_dictionary: root.tag_name().name() == "ResourceDictionary",
            design_width: design_size(root, "Width"),
            design_height: design_size(root, "Height"),
            data_type: bindings::declared_type(root),
            includes: root.descendants().filter_map(include).collect(),
            bindings: root.descendants().flat_map(bindings::typed_bindings).collect(),
        })
    }
}

impl SyntaxError {
    fn new(error: &roxmltree::Error, text: &str) -> Self {
        let at = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                TextPos::new(text.lines().count().max(1) as u32, 1)
            }
            _ => error.pos(),
        };
        let message = error.to_string().replace(&format!(" at {at}"), "");
        Self { message, line: at.row, column: at.col }
    }
}

fn design_size(root: Node, side: &str) -> Option<f64> {
    let written = root
        .attribute((DESIGN_NAMESPACE, format!("Design{side}").as_str()))
        .or(root.attribute(format!("Design.{side}").as_str()))?;
    written.trim().parse().ok().filter(|length| (1.0..=16_000.0).contains(length))
}

fn include(element: Node) -> Option<Include> {
    let tag = element.tag_name().name();
    if !INCLUDE_TAGS.contains(&tag) {
        return None;
    }
    let source = element.attribute("Source")?.trim().to_owned();
    Some(Include { source, is_merged: tag == "MergeResourceInclude" })
}
