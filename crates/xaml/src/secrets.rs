//! Masks the secrets that are written in a XAML file, so that its text can be shown.

use std::ops::Range;

use roxmltree::{Document, Node};
use xamine_protocol::{REDACTED, is_secret_argument};

const VALUE_ATTRIBUTES: [&str; 4] = ["Password", "Text", "Content", "Value"];
const NAME_ATTRIBUTES: [&str; 3] = ["Name", "Key", "AutomationProperties.AutomationId"];

/// Keeps every line in its place. Returns `None` if the text is not XML, since its secrets are then unknown.
pub fn without_secrets(text: &str) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let mut ranges: Vec<_> =
        document.descendants().filter(holds_secret).flat_map(literal_values).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup();
    let mut masked = text.to_owned();
    for range in ranges.into_iter().rev() {
        let line_ends = "\n".repeat(text[range.clone()].matches('\n').count());
        masked.replace_range(range, &format!("{REDACTED}{line_ends}"));
    }
    Some(masked)
}

fn holds_secret(node: &Node<'_, '_>) -> bool {
    node.tag_name().name().contains("Password")
        || node.attributes().any(|attribute| match attribute.name() {
            "Password" | "PasswordChar" => true,
            name => NAME_ATTRIBUTES.contains(&name) && is_secret_argument(attribute.value()),
        })
}

fn literal_values(node: Node<'_, '_>) -> Vec<Range<usize>> {
    let is_literal = |value: &str| !value.starts_with('{') || value.starts_with("{}");
    let attributes = node.attributes().filter(|attribute| {
        VALUE_ATTRIBUTES.contains(&attribute.name()) && is_literal(attribute.value())
    });
    let texts = node.descendants().filter(|inner| {
        inner.is_text() && inner.text().is_some_and(|text| !text.trim().is_empty())
    });
    attributes
        .map(|attribute| attribute.range_value())
        .chain(texts.map(|text| text.range()))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_written_secret_is_masked_and_no_line_moves(
            secret in "zq[a-zé\n]{1,8}",
            shape in prop::sample::select(vec![
                r#"<PasswordBox Password="@"/>"#,
                r#"<TextBox PasswordChar="*" Text="@"/>"#,
                r#"<TextBox PasswordChar="*"><TextBox.Text>@</TextBox.Text></TextBox>"#,
                r#"<String Key="ApiKey">@</String>"#,
            ]),
        ) {
            let text = format!("<Panel>\n{}\n<Label Content=\"plain\"/></Panel>", shape.replace('@', &secret));
            let masked = without_secrets(&text).unwrap();
            prop_assert!(!masked.contains("zq") && masked.contains("plain"), "{}", masked);
            prop_assert_eq!(masked.lines().count(), text.lines().count());
        }
    }
}
