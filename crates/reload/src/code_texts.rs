//! Tells from the words of the C# files what code refers to.

use std::cell::OnceCell;

use xamine_base::{Encoding, prelude::*, text::has_word};
use xamine_preview::Sources;

use crate::running::is_code;

/// The C# files on disk. They are read only if a reload has to know what code refers to.
pub(crate) struct CodeTexts {
    sources: Sources,
    texts: OnceCell<Vec<String>>,
}

impl CodeTexts {
    pub fn new(sources: Sources) -> Self {
        Self { sources, texts: OnceCell::new() }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.all().iter().any(|text| has_word(text, word))
    }

    /// Returns whether a file that declares the class has this word.
    pub fn class_has_word(&self, class: &str, word: &str) -> bool {
        let declaration = format!("class {}", short_name(class));
        self.all().iter().any(|text| has_word(text, &declaration) && has_word(text, word))
    }

    fn all(&self) -> &[String] {
        let read = |file: &Path| decode(&files::read(file).ok()?);
        self.texts.get_or_init(|| {
            self.sources.files().filter(|file| is_code(file)).filter_map(read).collect()
        })
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    Some(Encoding::decode(bytes).ok()?.0)
}

pub(crate) fn short_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

pub(crate) fn is_qualified_name(name: &str) -> bool {
    name.split('.').all(is_identifier)
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
