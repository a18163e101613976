//! Edits a file so that loading it does not run a class's code. Everything keeps its line.

use std::ops::Range;

use roxmltree::{Attribute, Document, Node};
use xamine_protocol::{BaseClass, ClassFact};

use crate::{
    markup::{DESIGN_NAMESPACE, Markup, Splice, XAML_NAMESPACE, blanked, escaped},
    wpf,
};

const HOOK_PREFIX: &str = "xamineHook";
const HOOK_NAMESPACE: &str = "clr-namespace:Xamine.Probe.Preview;assembly=Xamine.Probe";
const FRAMEWORK_NAMESPACES: [&str; 2] = [wpf::NAMESPACE, "https://github.com/avaloniaui"];
/// A button is often named and labelled with the same word as its handler.
const TEXT_PROPERTIES: [&str; 11] = [
    "Classes",
    "CommandParameter",
    "Content",
    "Header",
    "Label",
    "Name",
    "Tag",
    "Text",
    "Title",
    "ToolTip",
    "ToolTip.Tip",
];

/// Turns the file of `class` into one of its base class, with no event handlers.
pub fn without_class(text: &str, class: &ClassFact, base: &BaseClass) -> String {
    let Ok(document) = Document::parse(text) else { return text.to_owned() };
    let mut splices = as_base(document.root_element(), class, base, "");
    splices.push(declarations(&document, base));
    for element in document.descendants() {
        for attribute in element.attributes() {
            let is_directive = attribute.namespace() == Some(XAML_NAMESPACE)
                && wpf::CLASS_DIRECTIVES.contains(&attribute.name());
            let is_handler = attribute.namespace() != Some(XAML_NAMESPACE)
                && !TEXT_PROPERTIES.contains(&attribute.name())
                && class.handlers.iter().any(|handler| handler == attribute.value().trim());
            if is_directive || is_handler {
                splices.push(removal(element, attribute));
            }
        }
        if element.has_tag_name((XAML_NAMESPACE, "Code")) {
            splices.push(blank(text, element.range()));
        }
    }
    spliced(text, splices)
}

pub struct Replaced {
    pub text: String,
    /// The file's own class has a field for one of the elements, which its substitute does not fit.
    pub has_named_element: bool,
}

/// Replaces each element of `class` below the root with one of its base class. With `has_xaml`, the host
/// fills that from the class's own file. Returns `None` if there is no such element.
pub fn with_substitutes(
    text: &str,
    class: &ClassFact,
    base: &BaseClass,
    has_xaml: bool,
) -> Option<Replaced> {
    let document = Document::parse(text).ok()?;
    let hook = if has_xaml {
        format!(r#" {HOOK_PREFIX}:SubstituteHook.For="{}""#, escaped(&class.name))
    } else {
        String::new()
    };
    let has_class = document.root_element().has_attribute((XAML_NAMESPACE, "Class"));
    let candidates = document.root_element().descendants().skip(usize::from(has_class));
    let elements: Vec<_> = candidates.filter(|element| is_of(*element, &class.name)).collect();
    let is_named = |element: &Node| {
        element.has_attribute((XAML_NAMESPACE, "Name")) || element.has_attribute("Name")
    };
    let splices = elements.iter().flat_map(|element| as_base(*element, class, base, &hook));
    (!elements.is_empty()).then(|| Replaced {
        text: spliced(text, splices.chain([declarations(&document, base)]).collect()),
        has_named_element: elements.iter().any(is_named),
    })
}

/// Removes each data context that is of `class`, and each use of its static members.
pub fn without_values_of(text: &str, class: &str) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let name = short_name(class);
    let mut splices = Vec::new();
    for element in document.descendants() {
        let is_data = element.tag_name().name().ends_with(".DataContext");
        if is_data && element.descendants().any(|inner| is_of(inner, class)) {
            splices.push(blank(text, element.range()));
        }
        for attribute in element.attributes() {
            let value = attribute.value();
            let mut words = value.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            let names_class =
                words.any(|word| word.split_once(':').is_some_and(|(_, own)| own == name));
            let runs_code = attribute.name().ends_with("DataContext") || value.contains(":Static ");
            if value.starts_with('{') && names_class && runs_code {
                splices.push(removal(element, attribute));
            }
        }
    }
    (!splices.is_empty()).then(|| spliced(text, splices))
}

/// Removes the attribute at this position, if there is one.
pub fn without_attribute_at(text: &str, line: u32, column: u32) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let position = |offset| {
        let at = document.text_pos_at(offset);
        (at.row, at.col)
    };
    let (element, attribute) = document.descendants().find_map(|element| {
        let is_there = |own: &Attribute| {
            (position(own.range().start)..position(own.range().end)).contains(&(line, column))
        };
        Some((element, element.attributes().find(is_there)?))
    })?;
    Some(spliced(text, vec![removal(element, attribute)]))
}

pub fn short_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

fn is_of(element: Node, class: &str) -> bool {
    let (namespace, name) = class.rsplit_once('.').unwrap_or(("", class));
    let uri = element.tag_name().namespace().unwrap_or_default();
    let is_in_namespace = match uri.strip_prefix("clr-namespace:").or(uri.strip_prefix("using:")) {
        Some(written) => written.split(';').next() == Some(namespace),
        // Only the assembly knows which namespaces a library's own URI stands for.
        None => !FRAMEWORK_NAMESPACES.contains(&uri),
    };
    is_in_namespace && element.tag_name().name() == name
}

fn prefix_of(base: &BaseClass) -> String {
    format!("xamine{}{}", base.assembly, base.clr_namespace)
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// Declares the prefixes that an edit uses. Avalonia allows that only on the root.
fn declarations(document: &Document, base: &BaseClass) -> Splice {
    let root = document.root_element();
    let base_namespace = format!("clr-namespace:{};assembly={}", base.clr_namespace, base.assembly);
    let mut text = String::new();
    for (prefix, uri) in
        [(prefix_of(base).as_str(), base_namespace.as_str()), (HOOK_PREFIX, HOOK_NAMESPACE)]
    {
        if root.lookup_namespace_uri(Some(prefix)).is_none() {
            text += &format!(r#" xmlns:{prefix}="{}""#, escaped(uri));
        }
    }
    let end = root.source()[..root.start_tag_end() - ">".len()].trim_end_matches('/').len();
    (end..end, text)
}

/// Renames an element and its property elements, and removes the members that only `class` has.
fn as_base(element: Node, class: &ClassFact, base: &BaseClass, attributes: &str) -> Vec<Splice> {
    let tag = format!("{}:{}", prefix_of(base), base.name);
    let mut splices = renamed(element, &tag, attributes);
    let own_names = [element.tag_name().name(), short_name(&class.name)];
    let own_member = |written: &'_ str| match written.split_once('.') {
        Some((owner, member)) => own_names.contains(&owner).then(|| member.to_owned()),
        None => Some(written.to_owned()),
    };
    for attribute in element.attributes() {
        let is_lost = match attribute.namespace() {
            Some(XAML_NAMESPACE) => attribute.name() == "TypeArguments",
            _ => own_member(attribute.name()).is_some_and(|member| class.members.contains(&member)),
        };
        if is_lost {
            splices.push(blank(element.source(), attribute.range()));
        }
    }
    for child in element.children().filter(|child| child.tag_name().name().contains('.')) {
        let is_design_time = child.tag_name().namespace() == Some(DESIGN_NAMESPACE);
        match own_member(child.tag_name().name()).filter(|_| !is_design_time) {
            Some(member) if class.members.contains(&member) => {
                splices.push(blank(element.source(), child.range()));
            }
            Some(member) => splices.extend(renamed(child, &format!("{tag}.{member}"), "")),
            None => {}
        }
    }
    splices
}

fn renamed(element: Node, tag: &str, attributes: &str) -> Vec<Splice> {
    let old = element.tag();
    let start = element.range().start + "<".len();
    let mut splices = vec![(start..start + old.len(), format!("{tag}{attributes}"))];
    if let Some(inside) = element.inside() {
        let start = inside.end + "</".len();
        splices.push((start..start + old.len(), tag.to_owned()));
    }
    splices
}

/// A setter that lacks one of its attributes is an error, so the whole setter has to go.
fn removal(element: Node, attribute: Attribute) -> Splice {
    let is_setter = matches!(element.tag_name().name(), "Setter" | "EventSetter");
    blank(element.source(), if is_setter { element.range() } else { attribute.range() })
}

fn blank(text: &str, range: Range<usize>) -> Splice {
    (range.clone(), blanked(&text[range.clone()], std::iter::once(0..range.len())))
}

/// A splice inside an earlier one is left out.
fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in splices {
        if range.start >= done {
            result += &text[done..range.start];
            result += &new;
            done = range.end;
        }
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn view(body: &str) -> String {
        format!(
            "<l:Page xmlns='https://github.com/avaloniaui' xmlns:x='{XAML_NAMESPACE}' xmlns:l='using:App'\n x:Class='App.View'>{body}</l:Page>"
        )
    }

    fn class(name: &str) -> ClassFact {
        ClassFact { name: name.into(), members: vec!["Own".into()], handlers: vec!["Save".into()] }
    }

    fn base() -> BaseClass {
        BaseClass { name: "Base".into(), clr_namespace: "Ui".into(), assembly: "Ui".into() }
    }

    #[test]
    fn a_file_loses_its_class_and_handlers_and_keeps_its_texts() {
        let body = "<l:Page.Own>1</l:Page.Own><l:Page.Tag>2</l:Page.Tag><Button Click='Save' Content='Save'/>";
        let text = without_class(&view(body), &class("App.View"), &base());
        assert!(
            !["x:Class", "Click", "Own", "l:Page"].iter().any(|lost| text.contains(lost)),
            "{text}"
        );
        assert!(
            text.contains("Content='Save'") && text.contains("<xamineUiUi:Base.Tag>2"),
            "{text}"
        );
    }

    #[test]
    fn only_the_elements_of_the_class_are_replaced() {
        let text = view("<Part/><l:Part x:Name='a' Own='1' Tag='2'/>");
        let replaced = with_substitutes(&text, &class("App.Part"), &base(), true).unwrap();
        assert!(replaced.has_named_element && !replaced.text.contains("Own"));
        assert!(
            ["<Part/>", "For=\"App.Part\"", "Tag='2'"]
                .iter()
                .all(|kept| replaced.text.contains(kept))
        );
        assert!(with_substitutes(&text, &class("Other.Part"), &base(), true).is_none());
    }

    #[test]
    fn data_of_a_class_is_removed_and_its_name_as_a_type_is_kept() {
        let body = "<Design.DataContext><l:Model/></Design.DataContext><A x:DataType='l:Model' B='{x:Static l:Model.C}' D='{x:Static l:Models.C}'/>";
        let text = without_values_of(&view(body), "App.Model").unwrap();
        assert!(
            !text.contains("Design.")
                && !text.contains("B=")
                && text.contains("D=")
                && text.contains("x:DataType")
        );
    }

    proptest! {
        #[test]
        fn every_edit_leaves_xml_with_the_same_lines(
            body in "(<l:Part\n? Own='é'/>|<l:Part><l:Part[.]Own><l:Part\n/></l:Part[.]Own>\n</l:Part >|<Setter Value='Save'\n/>|\n){0,5}",
            line in 1u32..4,
            column in 1u32..40,
        ) {
            let text = view(&body);
            let edited = [
                Some(without_class(&text, &class("App.View"), &base())),
                with_substitutes(&text, &class("App.Part"), &base(), true).map(|replaced| replaced.text),
                without_attribute_at(&text, line, column),
            ];
            for edited in edited.into_iter().flatten() {
                prop_assert!(Document::parse(&edited).is_ok(), "{edited}");
                prop_assert_eq!(edited.lines().count(), text.lines().count());
            }
        }
    }
}
