//! Resource keys. A static resource is read once, so its users must be made again when it changes.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};

use super::digest::Digests;
use crate::markup::{XAML_NAMESPACE, key_of};

/// Keys in a spelling that is the same in every file.
pub type Keys = BTreeSet<String>;

const EXTENSION: &str = "StaticResource";

pub fn defined_keys(text: &str) -> Keys {
    entries(text).into_keys().collect()
}

/// Returns the keys whose entries were added, removed or edited.
pub fn changed_keys(old: &str, new: &str) -> Keys {
    let (old, new) = (entries(old), entries(new));
    old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).cloned().collect()
}

pub struct KeyedEntry {
    pub key: String,
    pub tag: String,
    pub line: u32,
}

/// Lists the entries that have one of `keys`.
pub fn entries_with(text: &str, keys: &Keys) -> Vec<KeyedEntry> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let entry = |node: Node| {
        let key = key_of(node).filter(|key| keys.contains(*key))?;
        Some(KeyedEntry {
            key: key.to_owned(),
            tag: node.tag_name().name().to_owned(),
            line: document.text_pos_at(node.range().start).row,
        })
    };
    document.descendants().filter_map(entry).collect()
}

pub fn used_keys(text: &str) -> Keys {
    let Ok(document) = Document::parse(text) else { return Keys::new() };
    document.descendants().flat_map(keys_used_by).collect()
}

/// Returns the keys of the entries that use one of `keys`.
pub fn keys_depending_on(text: &str, keys: &Keys) -> Keys {
    let Ok(document) = Document::parse(text) else { return Keys::new() };
    let users =
        document.descendants().filter(|node| keys_used_by(*node).any(|key| keys.contains(&key)));
    users
        .flat_map(|user| user.ancestors().filter_map(written_key))
        .map(|key| spelling(&key))
        .collect()
}

/// Returns the entry's `x:Key`, or the key that WPF gives a style or a template that has none.
pub(super) fn written_key(entry: Node) -> Option<String> {
    if let Some(key) = key_of(entry) {
        return Some(key.to_owned());
    }
    let parent = entry.parent_element()?.tag_name().name();
    if parent != "ResourceDictionary" && !parent.ends_with(".Resources") {
        return None;
    }
    let prefix = entry.lookup_prefix(XAML_NAMESPACE).unwrap_or("x");
    let as_type = |name: &str| match name.trim() {
        name if name.starts_with('{') => name.to_owned(),
        name => format!("{{{prefix}:Type {name}}}"),
    };
    let template_key = |name| format!("{{DataTemplateKey {}}}", as_type(name));
    entry.attribute("TargetType").map(as_type).or(entry.attribute("DataType").map(template_key))
}

/// Returns the keys in the element's own attributes.
pub(super) fn keys_used_by<'a>(element: Node<'a, '_>) -> impl Iterator<Item = String> + 'a {
    let as_element = element
        .attribute("ResourceKey")
        .filter(|_| element.tag_name().name().starts_with(EXTENSION));
    let values: Vec<_> = element.attributes().map(|own| own.value()).collect();
    as_element.map(spelling).into_iter().chain(values.into_iter().flat_map(keys_in))
}

pub(super) fn keys_in(value: &str) -> impl Iterator<Item = String> {
    let extensions = value.match_indices('{').map(|(at, _)| value[at + 1..].trim_start());
    extensions.filter_map(|rest| rest.strip_prefix(EXTENSION)).map(|rest| {
        let argument = rest.trim_start_matches("Extension").trim_start();
        let named = argument
            .strip_prefix("ResourceKey")
            .and_then(|rest| rest.trim_start().strip_prefix('='));
        spelling(first_argument(named.unwrap_or(argument)))
    })
}

/// A key may be an extension with arguments of its own, or a quoted text with commas.
fn first_argument(arguments: &str) -> &str {
    let (mut depth, mut is_quoted) = (0, false);
    let end = arguments.find(|character| {
        match character {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '}' | ',' if depth == 0 => return true,
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        false
    });
    &arguments[..end.unwrap_or(arguments.len())]
}

/// Files may have other prefixes for one namespace, so only the last word of a type or a static member counts.
fn spelling(key: &str) -> String {
    let key = key.trim().trim_matches('\'');
    if !key.starts_with('{') {
        return key.to_owned();
    }
    let last_word = key.trim_end_matches(['}', ' ']).rsplit([':', ' ', '=']).next();
    format!("{{{}}}", last_word.unwrap_or_default())
}

fn entries(text: &str) -> BTreeMap<String, Vec<u64>> {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    if let Ok(document) = Document::parse(text) {
        let digests = Digests::new(&document);
        for node in document.descendants() {
            if let Some(key) = written_key(node) {
                entries.entry(spelling(&key)).or_default().push(digests.of(node));
            }
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_key_is_spelt_the_same_where_it_is_used(name in "[A-Z][a-z]{1,5}", form in 0..6usize, is_named: bool) {
            let (defined, used) = [
                ("N", "N"),
                ("N, too", "'N, too'"),
                ("{x:Type a:N}", "{x:Type b:N}"),
                ("{x:Static a:Keys.N}", "{x:Static b:Keys.N}"),
                ("{ComponentResourceKey {x:Type a:Owner}, N}", "{ComponentResourceKey {x:Type b:Owner}, N}"),
                (
                    "{ComponentResourceKey TypeInTargetAssembly={x:Type a:Owner}, ResourceId=N}",
                    "{ComponentResourceKey TypeInTargetAssembly={x:Type b:Owner}, ResourceId=N}",
                ),
            ][form];
            let [defined, used] = [defined, used].map(|key| key.replace('N', &name));
            let argument = if is_named { "ResourceKey=" } else { "" };
            prop_assert_eq!(
                defined_keys(&format!(r#"<Color xmlns:x="{XAML_NAMESPACE}" x:Key="{defined}" />"#)),
                used_keys(&format!(r#"<Border Tag="{{Binding Source={{StaticResource {argument}{used}}}, Mode=OneWay}}" />"#))
            );
        }
    }
}
