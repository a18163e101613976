//! What a preview must know of a file before any framework reads it.

use roxmltree::{Document, Node};

use crate::markup::{Markup, XAML_NAMESPACE, escaped};

const DESIGN_NAMESPACE: &str = "http://schemas.microsoft.com/expression/blend/2008";
const WPF_NAMESPACE: &str = "http://schemas.microsoft.com/winfx/2006/xaml/presentation";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ViewFacts {
    pub is_wpf: bool,
    pub class: Option<String>,
    pub is_dictionary: bool,
    pub design_width: Option<f64>,
    pub design_height: Option<f64>,
    /// The full name of the type that its bindings are for.
    pub data_type: Option<String>,
    /// For WPF, which has no design mode to read it: an element whose `DataContext` is the design data.
    pub design_markup: Option<String>,
    pub includes: Vec<Include>,
    pub bindings: Vec<TypedBinding>,
    /// It uses what only WPF's build understands.
    pub needs_build: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Include {
    pub source: String,
    /// The compiler copies its entries, so it needs its text.
    pub is_merged: bool,
}

/// An attribute in a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spot {
    /// Such as `Button #save`.
    pub element: String,
    pub property: String,
    pub line: u32,
    pub column: u32,
}

/// A plain path under a declared type.
#[derive(Debug, Clone, PartialEq)]
pub struct TypedBinding {
    pub spot: Spot,
    pub type_name: String,
    pub path: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub line: u32,
    pub column: u32,
}

impl ViewFacts {
    pub fn of(text: &str) -> Result<Self, SyntaxError> {
        let document = Document::parse(text).map_err(|error| {
            let at = match error {
                roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                    roxmltree::TextPos::new(text.lines().count().max(1) as u32, 1)
                }
                _ => error.pos(),
            };
            SyntaxError {
                message: error.to_string().replace(&format!(" at {at}"), ""),
                line: at.row,
                column: at.col,
            }
        })?;
        let root = document.root_element();
        let elements = || document.descendants().filter(Node::is_element);
        let is_wpf = root.namespaces().any(|namespace| namespace.uri() == WPF_NAMESPACE);
        let side = |name: &str| {
            let written = root
                .attribute((DESIGN_NAMESPACE, format!("Design{name}").as_str()))
                .or(root.attribute(format!("Design.{name}").as_str()));
            written?.trim().parse().ok().filter(|side| (1.0..=16_000.0).contains(side))
        };
        let includes = elements().filter(|element| {
            ["StyleInclude", "ResourceInclude", "MergeResourceInclude", "ResourceDictionary"]
                .contains(&element.tag_name().name())
        });
        let include = |element: Node<'_, '_>| {
            Some(Include {
                source: element.attribute("Source")?.trim().to_owned(),
                is_merged: element.tag_name().name().starts_with("Merge"),
            })
        };
        Ok(Self {
            is_wpf,
            class: root.attribute((XAML_NAMESPACE, "Class")).map(|class| class.trim().to_owned()),
            is_dictionary: root.tag_name().name() == "ResourceDictionary",
            design_width: side("Width"),
            design_height: side("Height"),
            data_type: declared_type(root),
            design_markup: design_markup(root).filter(|_| is_wpf),
            includes: includes.filter_map(include).collect(),
            bindings: elements().flat_map(typed_bindings).collect(),
            needs_build: is_wpf
                && elements().any(|element| {
                    element.has_tag_name((XAML_NAMESPACE, "Code"))
                        || ["Shared", "TypeArguments"]
                            .iter()
                            .any(|name| element.has_attribute((XAML_NAMESPACE, *name)))
                }),
        })
    }
}

pub(crate) fn spot_of(element: Node<'_, '_>, attribute: &roxmltree::Attribute<'_, '_>) -> Spot {
    let at = element.document().text_pos_at(attribute.range().start);
    let name = element.attribute((XAML_NAMESPACE, "Name")).or(element.attribute("Name"));
    Spot {
        element: element.tag_name().name().to_owned()
            + &name.map(|name| format!(" #{name}")).unwrap_or_default(),
        property: attribute.name().to_owned(),
        line: at.row,
        column: at.col,
    }
}

/// The value of the argument of this name, or else of the one without a name.
fn argument<'t>(extension: &'t str, name: &str) -> Option<&'t str> {
    let arguments = extension
        .trim()
        .strip_prefix('{')?
        .strip_suffix('}')?
        .trim()
        .split_once(char::is_whitespace)?
        .1;
    let named = arguments
        .split(',')
        .find_map(|part| part.split_once('=').filter(|(own, _)| own.trim() == name));
    named
        .map(|(_, value)| value)
        .or(arguments.split(',').next().filter(|first| !first.contains('=')))
        .map(str::trim)
}

/// `vm:Order`, also when it is written as `{x:Type vm:Order}`.
fn written_type(text: &str) -> &str {
    argument(text, "TypeName").unwrap_or(text.trim())
}

fn design_instance<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    argument(
        element
            .attribute((DESIGN_NAMESPACE, "DataContext"))
            .filter(|text| text.contains("DesignInstance"))?,
        "Type",
    )
    .map(written_type)
}

fn declared_type(element: Node<'_, '_>) -> Option<String> {
    let of_template =
        element.attribute("DataType").filter(|_| element.tag_name().name().ends_with("Template"));
    let written = element
        .attribute((XAML_NAMESPACE, "DataType"))
        .or(of_template)
        .map(written_type)
        .or(design_instance(element))?;
    let (prefix, name) =
        written.split_once(':').map_or((None, written), |(prefix, name)| (Some(prefix), name));
    let address = element.lookup_namespace_uri(prefix)?;
    let namespace = address
        .strip_prefix("using:")
        .or(address.strip_prefix("clr-namespace:"))?
        .split(';')
        .next()?;
    Some(format!("{namespace}.{name}"))
}

fn design_markup(root: Node<'_, '_>) -> Option<String> {
    let property = root.children().find(|child| {
        child.tag_name().namespace() == Some(DESIGN_NAMESPACE)
            && child.tag_name().name().ends_with(".DataContext")
    });
    let content = match (root.attribute((DESIGN_NAMESPACE, "DataContext")), design_instance(root)) {
        // Without that word its author does not expect the constructor to run.
        (Some(text), Some(_))
            if !text.to_lowercase().replace(' ', "").contains("isdesigntimecreatable=true") =>
        {
            return None;
        }
        (_, Some(type_name)) => format!(" DataContext=\"{{ownx:Type {}}}\">", escaped(type_name)),
        (Some(text), None) if text.contains(":DesignData") => return None,
        (Some(text), None) => format!(" DataContext=\"{}\">", escaped(text)),
        (None, None) => format!(
            "><own:FrameworkElement.DataContext>{}</own:FrameworkElement.DataContext>",
            &root.source()[property?.first_element_child()?.range()]
        ),
    };
    let declared = root.namespaces().filter(|namespace| namespace.name() != Some("xml"));
    let namespaces: String = declared
        .map(|namespace| {
            format!(
                " xmlns{}=\"{}\"",
                namespace.name().map(|name| format!(":{name}")).unwrap_or_default(),
                escaped(namespace.uri())
            )
        })
        .collect();
    Some(format!(
        "<own:FrameworkElement xmlns:own=\"{WPF_NAMESPACE}\" xmlns:ownx=\"{XAML_NAMESPACE}\"{namespaces}{content}</own:FrameworkElement>"
    ))
}

fn typed_bindings(element: Node<'_, '_>) -> Vec<TypedBinding> {
    // Under these the data context is another, unless they declare its type.
    let ends_scope = |node: &Node<'_, '_>| {
        [
            "Template",
            "Style",
            "Styles",
            "Theme",
            "Column",
            "Columns",
            "Resources",
            "Menu",
            "Flyout",
            "Tip",
        ]
        .iter()
        .any(|end| node.tag_name().name().ends_with(end))
            || node.has_attribute("DataContext")
            || node.property_element("DataContext").is_some()
    };
    let scope = || {
        declared_type(
            element
                .ancestors()
                .filter(Node::is_element)
                .find(|above| declared_type(*above).is_some() || ends_scope(above))?,
        )
    };
    let binding = |attribute: roxmltree::Attribute<'_, '_>| {
        let text = attribute.value();
        let is_plain =
            ["{Binding ", "{ReflectionBinding "].iter().any(|start| text.starts_with(start))
                && !["Source", "ElementName", "XPath"].iter().any(|word| text.contains(word))
                && !["DataContext", "Binding"].iter().any(|end| attribute.name().ends_with(end))
                && attribute.namespace() != Some(DESIGN_NAMESPACE);
        let is_name =
            |step: &str| !step.is_empty() && step.chars().all(|c| c.is_alphanumeric() || c == '_');
        let path = argument(text, "Path").filter(|_| is_plain)?.trim_start_matches('!');
        path.split('.').all(is_name).then(scope)?.map(|type_name| TypedBinding {
            spot: spot_of(element, &attribute),
            type_name,
            path: path.to_owned(),
        })
    };
    element.attributes().filter_map(binding).collect()
}
