//! The texts of a file: variables, paths, selectors and windows.

use std::path::PathBuf;

use xamine_base::{
    paths::resolve,
    text::{name, quote},
};
use xamine_tree::Selector;

use super::Compiler;
use crate::{
    plan::Window,
    request::{Target, WindowSelector},
};

/// Fills in each `${name}` once: a value is never searched for more. `$${` stands for `${`.
pub(super) fn substitute(text: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        rest = match (before.strip_suffix('$'), after.split_once('}')) {
            (None, Some((variable, tail))) => {
                filled.extend([before, &value_of(variable)]);
                tail
            }
            (escaped, _) => {
                filled.extend([escaped.unwrap_or(before), "${"]);
                after
            }
        };
    }
    filled + rest
}

pub use xamine_driver::notation::without_kind;

impl Compiler<'_> {
    pub(super) fn value_of(&mut self, key: &str, variable: &str) -> String {
        self.arguments.get(variable).or(self.variables.get(variable)).cloned().unwrap_or_else(
            || {
                let known: Vec<_> =
                    self.arguments.keys().chain(self.variables.keys()).cloned().collect();
                self.unknown(key, "variable", variable, known.iter().map(String::as_str));
                // It passes for a number, a name and a text, so that no second mistake follows from it.
                "1".to_owned()
            },
        )
    }

    pub(super) fn text(&mut self, key: &str, text: &str) -> String {
        substitute(text, |variable| self.value_of(key, variable))
    }

    pub(super) fn optional_text(&mut self, key: &str, text: &Option<String>) -> Option<String> {
        text.as_ref().map(|text| self.text(key, text))
    }

    pub(super) fn path(&mut self, key: &str, written: &Option<String>) -> Option<PathBuf> {
        self.optional_text(key, written).map(|text| resolve(&self.base, &text))
    }

    pub(super) fn selector(&mut self, key: &str, target: &Target) -> Option<Selector> {
        let mut filled = |text: &Option<String>| self.optional_text(key, text);
        let head = filled(&target.query).or(filled(&target.node_id).map(|id| without_kind(&id)));
        let kind = filled(&target.node_type)
            .map(|kind| kind.rsplit('.').next().unwrap_or_default().to_owned());
        // Only one word can start a selector, and the other must hold all the same.
        let mut text = match (head, kind) {
            (Some(head), Some(kind)) => format!("{head}:not(:not({kind}))"),
            (head, kind) => head.or(kind).unwrap_or_default(),
        };
        text.extend(
            [&target.automation_id, &target.name]
                .into_iter()
                .filter_map(&mut filled)
                .map(|own| format!("#{}", name(&own))),
        );
        for (attribute, value) in [
            ("role", &target.role),
            ("text", &target.text),
            ("binding", &target.binding_path),
            ("command", &target.command_name),
        ] {
            text.extend(filled(value).map(|value| format!("[{attribute}={}]", quote(&value))));
        }
        if text.is_empty() {
            self.lacks(key, "the selector names no element".to_owned());
            return None;
        }
        for (wanted, state) in [
            (target.visible, ":visible"),
            (target.rendered, ":visible"),
            (target.enabled, ":enabled"),
            (target.actionable, ":actionable"),
        ] {
            text.extend(
                wanted
                    .map(|wanted| if wanted { state.to_owned() } else { format!(":not({state})") }),
            );
        }
        text.parse()
            .map_err(|error: xamine_base::Error| {
                self.fault(key, error.message, "xamine help selectors")
            })
            .ok()
    }

    pub(super) fn node_selector(&mut self, key: &str, id: &Option<String>) -> Option<Selector> {
        self.selector(key, &Target { node_id: Some(id.clone()?), ..Default::default() })
    }

    /// `None` when neither is given.
    pub(super) fn window(&mut self, id: &Option<String>, alias: &Option<String>) -> Option<Window> {
        let Some(alias) = self.optional_text("topLevelAlias", alias) else {
            return self.optional_text("topLevelId", id).map(|id| Window::Named(without_kind(&id)));
        };
        if id.is_some() {
            self.fault(
                "topLevelId",
                "topLevelId and topLevelAlias both name the window",
                "keep one",
            );
        }
        let aliases = &self.request.top_level_aliases;
        let Some(known) = aliases.iter().find(|known| known.alias == alias) else {
            self.unknown(
                "topLevelAlias",
                "alias",
                &alias,
                aliases.iter().map(|known| known.alias.as_str()),
            );
            return Some(Window::Any);
        };
        let title =
            self.within(&known.place, |this| this.optional_text("selector", &known.selector.title));
        Some(Window::Alias(alias, WindowSelector { title, ..known.selector.clone() }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use std::path::Path;

    use super::*;

    proptest! {
        #[test]
        fn escaped_text_and_values_come_through_as_they_are(text in "(\\$|\\{|\\}|a|\\$\\{a\\}){0,8}") {
            prop_assert_eq!(substitute(&text.replace("${", "$${"), |_| unreachable!()), text.clone());
            prop_assert_eq!(substitute("<${a}>", |_| text.clone()), format!("<{text}>"));
        }

        #[test]
        fn a_path_is_the_same_with_either_separator(parts in prop::collection::vec("a|b|\\.|\\.\\.", 1..6)) {
            let path = resolve(Path::new("/x/y"), &parts.join("\\"));
            prop_assert_eq!(&path, &resolve(Path::new("/x/y"), &parts.join("/")));
            prop_assert!(!path.to_str().unwrap().contains('.'));
        }
    }
}
