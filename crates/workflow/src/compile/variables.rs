//! Fills variables into a file's texts and paths.

use std::path::PathBuf;

use itertools::Itertools;
use xamine_base::paths::resolve;

use super::Compiler;
use crate::limits;

/// Stands for a value that is missing. It is valid as a number, a name and a text, so no second mistake follows.
pub const STAND_IN: &str = "1";

impl Compiler<'_> {
    pub fn add_variables(&mut self) {
        let Self { request, inputs, .. } = *self;
        let count = request.variables.len() + request.secrets.len();
        self.at_most("variables", count, limits::VARIABLES, "variables");
        self.variables.extend(inputs.variables.clone());
        let only_validates = request.validate_only || inputs.only_validates;
        for name in &request.secrets {
            if !inputs.secrets.contains_key(name) && !only_validates {
                let hint = format!("add --secret {name}=VALUE, or set XAMINE_SECRET_{name}");
                self.hinted_mistake("secrets", format!("the secret {name} has no value"), &hint);
            }
            self.variables.insert(name.clone(), "0".to_owned());
        }
        for (name, value) in &inputs.secrets {
            self.secrets.add(value);
            self.variables.insert(name.clone(), value.clone());
        }
    }

    pub fn text(&mut self, key: &str, written: &str) -> String {
        if !self.is_from_file {
            return written.to_owned();
        }
        if !self.count_text(key, written.len()) {
            return STAND_IN.to_owned();
        }
        substitute(written, |variable| self.value_of(key, variable))
    }

    /// Returns whether the plan has room for that much more text. Nested fragments multiply it.
    pub fn count_text(&mut self, key: &str, bytes: usize) -> bool {
        let most = limits::EXPANDED_MIB;
        if self.text_bytes + bytes > most << 20 {
            let message = format!(
                "with its variables and fragments expanded, the workflow has over {most} MiB of text"
            );
            self.hinted_mistake(key, message, "repeat a variable or a parameter less often");
        }
        self.text_bytes += bytes;
        !self.is_too_large()
    }

    /// Texts are not filled in from then on, so further mistakes would not be the user's.
    pub fn is_too_large(&self) -> bool {
        self.text_bytes > limits::EXPANDED_MIB << 20
    }

    pub fn optional_text(&mut self, key: &str, written: &Option<String>) -> Option<String> {
        written.as_ref().map(|text| self.text(key, text))
    }

    pub fn texts(&mut self, key: &str, written: &[String]) -> Vec<String> {
        written.iter().map(|text| self.text(key, text)).collect()
    }

    pub fn path(&mut self, key: &str, written: &Option<String>) -> Option<PathBuf> {
        self.optional_text(key, written).map(|text| resolve(&self.base, &text))
    }

    fn value_of(&mut self, key: &str, variable: &str) -> String {
        if self.is_too_large() {
            return STAND_IN.to_owned();
        }
        if let Some(value) = self.arguments.get(variable).or(self.variables.get(variable)).cloned()
        {
            return if self.count_text(key, value.len()) { value } else { STAND_IN.to_owned() };
        }
        let known = self.arguments.keys().chain(self.variables.keys()).cloned().collect_vec();
        self.unknown(key, "variable", variable, known.iter().map(String::as_str));
        STAND_IN.to_owned()
    }
}

/// Lists the values of the variables XAMINE_SECRET_NAME, by NAME.
pub fn secrets_in_environment() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| {
        let name = name.to_str()?.strip_prefix("XAMINE_SECRET_")?;
        Some((name.to_owned(), value.into_string().ok()?))
    })
}

/// Fills in each `${name}` once, so a value is never searched for more.
fn substitute(text: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let filled = pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Variable(name) => value_of(name),
    });
    filled.collect()
}

pub enum Piece<'t> {
    Text(String),
    Variable(&'t str),
}

/// Splits a text at each `${name}`. `$${` stands for `${`.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut plain, mut rest) = (Vec::new(), String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        rest = match (before.strip_suffix('$'), after.split_once('}')) {
            (None, Some((variable, tail))) => {
                pieces.extend([
                    Piece::Text(std::mem::take(&mut plain) + before),
                    Piece::Variable(variable),
                ]);
                tail
            }
            (escaped, _) => {
                plain.extend([escaped.unwrap_or(before), "${"]);
                after
            }
        };
    }
    pieces.push(Piece::Text(plain + rest));
    pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    pieces
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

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
