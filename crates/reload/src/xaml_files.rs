//! The XAML files of a reload, each with its text as the app runs it and as it is now.

use std::collections::{BTreeMap, BTreeSet};

use xamine_base::{prelude::*, text::has_word};
use xamine_driver::App;
use xamine_preview::{Document, Documents, is_xaml};
use xamine_protocol::{Framework, MethodName};
use xamine_xaml::{
    SyntaxError,
    diff::{Schema, line_naming},
};

use crate::{
    Reason,
    edits::Edits,
    running::RunningSources,
    verdict::{SourceError, Stop},
};

pub(crate) struct XamlFiles {
    pub framework: Framework,
    /// The texts on disk. Its edited files are all that differ from the build.
    pub documents: Documents,
    /// The earlier text of each file of this reload. A new file has none, and neither has one whose text is unknown.
    pub changed: BTreeMap<PathBuf, Option<String>>,
}

impl XamlFiles {
    pub fn read(app: &App, running: &RunningSources, edits: &Edits) -> Result<Self, Stop> {
        let framework =
            if app.welcome().is_on(Framework::Wpf) { Framework::Wpf } else { Framework::Avalonia };
        let mut documents = Documents::new(edits.sources.clone(), BTreeSet::new());
        let (mut changed, mut errors) = (BTreeMap::new(), Vec::new());
        for (file, bytes) in &edits.xaml {
            match Document::decode(bytes) {
                Ok(document) if document.facts.framework != framework => {
                    return Err(
                        Reason::in_file(file, "it is not the XAML of the app's framework").into()
                    );
                }
                Ok(document) => _ = documents.loaded.insert(file.clone(), document),
                Err(SyntaxError { line, column, message }) => {
                    errors.push(SourceError { file: file.clone(), line, column, message })
                }
            }
            changed.insert(file.clone(), text_of(running.as_running(file)?));
        }
        if !errors.is_empty() {
            return Err(errors.into());
        }
        documents.edited = running
            .reloaded_files()
            .filter(|file| is_xaml(file))
            .chain(changed.keys())
            .cloned()
            .collect();
        for file in documents.edited.clone() {
            documents.get(&file)?;
        }
        Ok(Self { framework, documents, changed })
    }

    /// The file must have been loaded.
    pub fn text(&self, file: &Path) -> &str {
        &self.documents.loaded[file].text
    }

    pub fn old_text(&self, file: &Path) -> Option<&str> {
        self.changed.get(file).map_or(Some(self.text(file)), Option::as_deref)
    }

    pub fn class(&self, file: &Path) -> Option<&str> {
        self.documents.loaded[file].facts.class.as_deref()
    }

    pub fn assembly(&self, file: &Path) -> Result<String, Stop> {
        let address = self.documents.sources.address_of(file);
        Ok(address
            .ok_or_else(|| Reason::in_file(file, "it is linked from outside its project"))?
            .assembly)
    }

    /// Only a build can tell whether markup that names a deleted member means that very one.
    pub fn require_unused(&mut self, removed_names: &[String]) -> Result<(), Stop> {
        if !removed_names.is_empty() {
            self.documents.load_all();
        }
        for ((file, document), name) in
            self.documents.loaded.iter().cartesian_product(removed_names)
        {
            if let Some(line) =
                has_word(&document.text, name).then(|| line_naming(&document.text, name)).flatten()
            {
                return Err(Reason::at(
                    file,
                    line,
                    format!("it may use {name}, which the edit removes"),
                )
                .into());
            }
        }
        Ok(())
    }

    /// Asks the app what the names in some texts of this file's project stand for.
    pub fn schema(&self, app: &mut App, file: &Path, texts: &[&str]) -> Result<Schema, Stop> {
        if !app.can(MethodName::PatchXaml) {
            let why =
                "the app cannot reload XAML: it runs on .NET Framework, or holds an older probe";
            return Err(Reason::of_app(why).into());
        }
        let questions = Schema::questions(&self.assembly(file)?, texts);
        Ok(Schema::new(questions.clone(), app.call(questions)?))
    }
}

pub(crate) fn text_of(bytes: Option<Vec<u8>>) -> Option<String> {
    Some(Document::decode(&bytes?).ok()?.text)
}
