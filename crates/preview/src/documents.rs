//! The XAML files of a preview or a reload, each read and parsed once.

use std::collections::{BTreeMap, BTreeSet};

use xamine_base::{Encoding, prelude::*};
use xamine_protocol::{Framework, XamlDocument};
use xamine_xaml::{SyntaxError, ViewFacts};

use crate::{failure::FailureReason, sources::Sources};

const NOT_TEXT: &str = "this is not text";

pub struct Document {
    pub text: String,
    pub facts: ViewFacts,
}

pub struct Documents {
    pub sources: Sources,
    /// The files that differ from the build.
    pub edited: BTreeSet<PathBuf>,
    pub loaded: BTreeMap<PathBuf, Document>,
    /// The files that have lost their class because it throws, by the name of that class.
    pub substituted: BTreeMap<String, PathBuf>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&xamine_document::read_bytes(path)?).map_err(|error| {
            let SyntaxError { line, column, message } = error;
            let hint =
                if message == NOT_TEXT { "save the file as UTF-8" } else { "correct the file" };
            FailureReason::Xaml
                .error(format!("{}:{line}:{column}: {message}", paths::shown(path)))
                .hint(hint)
        })
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, SyntaxError> {
        let (text, _) = Encoding::decode(bytes).map_err(|at| SyntaxError {
            line: at.line as u32,
            column: at.column as u32,
            message: NOT_TEXT.to_owned(),
        })?;
        // The frameworks also count a lone carriage return as the end of a line.
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        // The text is decoded, so the encoding in its XML declaration no longer applies.
        if text.starts_with("<?xml")
            && let Some(end) = text.find("?>")
        {
            text = text[..end + 2].replace(|c| c != '\n', " ") + &text[end + 2..];
        }
        Ok(Self { facts: ViewFacts::of(&text)?, text })
    }
}

impl Documents {
    pub fn new(sources: Sources, edited: BTreeSet<PathBuf>) -> Self {
        Self { sources, edited, loaded: BTreeMap::new(), substituted: BTreeMap::new() }
    }

    pub fn get(&mut self, path: &Path) -> Result<&Document> {
        if !self.loaded.contains_key(path) {
            self.loaded.insert(path.to_owned(), Document::read(path)?);
        }
        Ok(&self.loaded[path])
    }

    /// Loads every XAML file. One that does not parse is skipped, since it cannot be in the build.
    pub fn load_all(&mut self) {
        for file in self.sources.xaml_files() {
            if !self.loaded.contains_key(file)
                && let Ok(document) = Document::read(file)
            {
                self.loaded.insert(file.to_owned(), document);
            }
        }
    }

    /// Returns the edited files of one framework. It fails if any edited file does not parse.
    pub fn edited_of(&mut self, framework: Framework) -> Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        for file in self.edited.clone() {
            if self.get(&file)?.facts.framework == framework {
                files.insert(file);
            }
        }
        Ok(files)
    }

    /// Changes a loaded file in memory only.
    pub fn replace_text(&mut self, file: &Path, text: String) {
        if let Some(document) = self.loaded.get_mut(file) {
            document.text = text;
            self.edited.insert(file.to_owned());
        }
    }

    /// Replaces a loaded file's text if `edit` gives one, and returns whether it did.
    pub fn edit(&mut self, file: &Path, edit: impl FnOnce(&str) -> Option<String>) -> bool {
        let edited = self.loaded.get(file).and_then(|document| edit(&document.text));
        edited.map(|text| self.replace_text(file, text)).is_some()
    }

    /// Finds the loaded file that has this class, or had it.
    pub fn file_of(&self, class: &str) -> Option<PathBuf> {
        let own =
            self.loaded.iter().find(|(_, document)| document.facts.class.as_deref() == Some(class));
        own.map(|(file, _)| file).or(self.substituted.get(class)).cloned()
    }

    /// Describes a file for the host. Its `file` is still the path on this machine.
    pub fn for_host(&mut self, file: &Path) -> Result<XamlDocument> {
        let (assembly, resource) = match self.sources.address_of(file) {
            Some(address) => (Some(address.assembly), address.path),
            None => (None, paths::file_name(file)),
        };
        let Document { text, facts } = self.get(file)?;
        Ok(XamlDocument {
            file: file.to_string_lossy().into_owned(),
            assembly,
            resource,
            class: facts.class.clone(),
            is_dictionary: facts.is_dictionary,
            text: text.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Workspace;

    #[test]
    fn a_syntax_error_keeps_its_position_after_a_declaration_and_lone_carriage_returns() {
        let workspace = Workspace::new();
        workspace.write(
            "App/A.axaml",
            "<?xml version='1.0'\r\n encoding='utf-16'?>\r<A>\r\n  <B></C></A>",
        );
        let error = Document::read(&workspace.path("App/A.axaml")).err().unwrap();
        assert!(error.message.ends_with("A.axaml:4:6: expected 'B' tag, not 'C'"), "{error}");
        assert_eq!(FailureReason::of(&error), Some(FailureReason::Xaml));
    }
}
