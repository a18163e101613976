//! The XAML that a host must read for itself, because the build has an older one or none.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;
use xamine_base::{
    Error, ErrorCode, Result,
    paths::{self, stem},
};
use xamine_document::Encoding;
use xamine_protocol::{ShowFailure, XamlDocument, XamlUnit};
use xamine_session::{Run, preview::Sources};
use xamine_xaml::{Spot, ViewFacts};

#[derive(Clone)]
pub struct Document {
    pub text: String,
    pub facts: ViewFacts,
}

/// An attribute that was left out, because the view could not be loaded with it.
#[derive(Clone)]
pub struct Repair {
    pub file: PathBuf,
    pub spot: Spot,
    pub key: String,
    pub is_converter: bool,
    /// The type that the resource has, if it exists.
    pub wrong_type: Option<String>,
}

pub struct Documents {
    sources: Sources,
    edited: BTreeSet<PathBuf>,
    read: BTreeMap<PathBuf, Document>,
    pub repairs: Vec<Repair>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let failure = |place: String, message: &str| {
            Error::new(
                ErrorCode::PreviewFailed,
                format!("{}{place}: {message}", paths::shown(path)),
            )
            .reason("xaml")
            .hint("correct the file")
        };
        let (text, _) = Encoding::decode(&xamine_document::read_bytes(path)?)
            .ok_or_else(|| failure(String::new(), "it is not text"))?;
        // A lone carriage return ends a line for the frameworks too.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = match text.starts_with("<?xml").then(|| text.find("?>")).flatten() {
            // Its encoding is no longer the one that it declares.
            Some(end) => text[..end + 2].replace(|c| c != '\n', " ") + &text[end + 2..],
            None => text,
        };
        let facts = ViewFacts::of(&text).map_err(|error| {
            failure(format!(":{}:{}", error.line, error.column), &error.message)
        })?;
        Ok(Self { text, facts })
    }
}

impl Documents {
    pub fn new(sources: Sources, edited: BTreeSet<PathBuf>) -> Self {
        Self { sources, edited, read: BTreeMap::new(), repairs: Vec::new() }
    }

    pub fn get(&mut self, path: &Path) -> Result<&Document> {
        if !self.read.contains_key(path) {
            self.read.insert(path.to_owned(), Document::read(path)?);
        }
        Ok(&self.read[path])
    }

    /// The view's unit, and the others that differ from the build.
    pub fn units(&mut self, view: &Path, run: &Run) -> Result<(XamlUnit, Vec<XamlUnit>)> {
        let is_wpf = self.get(view)?.facts.is_wpf;
        let mut stale = BTreeSet::new();
        for file in self.edited.clone() {
            stale.extend((self.get(&file)?.facts.is_wpf == is_wpf).then_some(file));
        }
        // Avalonia compiles a file with no class into those that include it.
        if !is_wpf && stale.iter().any(|file| self.read[file].facts.class.is_none()) {
            self.read_all();
            let is_inlined = |file: &PathBuf, stale: &BTreeSet<PathBuf>| {
                stale.contains(file) && self.read[file].facts.class.is_none()
            };
            while let Some(includer) = self.read.keys().find(|file| {
                !stale.contains(*file)
                    && self.included_by(file).any(|(part, _)| is_inlined(&part, &stale))
            }) {
                stale.insert(includer.clone());
            }
        }
        let stands_alone = |file: &&PathBuf| {
            let facts = &self.read[*file].facts;
            self.sources.address_of(file).is_some()
                && if is_wpf {
                    facts.class.is_some() || facts.is_dictionary
                } else {
                    facts.class.is_some() && *file != view
                }
        };
        let roots: Vec<_> = stale.iter().filter(stands_alone).collect();
        let edits =
            roots.into_iter().map(|root| self.unit(root, &stale, run)).collect::<Result<_>>()?;
        Ok((self.unit(view, &stale, run)?, edits))
    }

    /// Whether an edit can reach the host only by a build. `sent` are the documents that it would get.
    pub fn need_build(&mut self, sent: &[&XamlDocument], run: &Run) -> bool {
        if self.edited.is_empty() {
            return false;
        }
        let is_sent = |file: &PathBuf| {
            run.path_as_seen(file)
                .is_ok_and(|seen| sent.iter().any(|document| document.file == seen))
        };
        // WPF reads a library's default styles once in a process.
        let defaults = self.default_styles();
        let is_linked = |file: &PathBuf| {
            self.read[file].facts.class.is_some() && self.sources.address_of(file).is_none()
        };
        self.edited.iter().any(|file| {
            !is_sent(file)
                || defaults.contains(file)
                || self.read[file].facts.needs_build
                || (self.read[file].facts.is_wpf && is_linked(file))
        })
    }

    /// The pack address of the WPF dictionary that is named after a theme.
    pub fn theme_address(&mut self, theme: &str) -> Option<String> {
        let has_word = |file: &&Path| {
            heck::AsSnakeCase(stem(file))
                .to_string()
                .split('_')
                .chain([stem(file).as_str()])
                .any(|word| word.eq_ignore_ascii_case(theme))
        };
        let mut named: Vec<_> =
            self.sources.xaml_files().filter(has_word).map(Path::to_owned).collect();
        named.sort_by_key(|file| stem(file).len());
        let file = named
            .into_iter()
            .find(|file| self.get(file).is_ok_and(|document| document.facts.is_dictionary))?;
        self.sources.address_of(&file).map(|(assembly, resource)| {
            format!("pack://application:,,,/{assembly};component/{resource}")
        })
    }

    /// Leaves out the uses of a resource that is missing, or is no converter. False if that is not the failure.
    pub fn repair(&mut self, view: &Path, failure: &ShowFailure) -> bool {
        let is_missing = failure.missing_resource.is_some();
        let wrong_type = failure.wrong_converter_type.clone();
        if !is_missing && wrong_type.is_none() {
            return false;
        }
        self.read_all();
        let keys: Vec<_> = match &wrong_type {
            Some(type_name) => self
                .read
                .values()
                .flat_map(|document| xamine_xaml::keys_of_type(&document.text, type_name))
                .collect(),
            None => failure.missing_resource.iter().cloned().collect(),
        };
        let files: Vec<_> =
            [view.to_owned()].into_iter().chain(self.read.keys().cloned()).collect();
        for (file, key) in files.iter().flat_map(|file| keys.iter().map(move |key| (file, key))) {
            let Some(document) = self.read.get_mut(file) else { continue };
            let (text, uses) =
                xamine_xaml::without_uses_of(&document.text, key, wrong_type.is_some());
            // A file that defines the key itself is not the one that misses it.
            if !uses.is_empty()
                && (!is_missing || xamine_xaml::foreign_keys(&document.text).contains(key))
            {
                document.text = text;
                self.edited.insert(file.clone());
                self.repairs.extend(uses.into_iter().map(|(spot, is_converter)| Repair {
                    file: file.clone(),
                    spot,
                    key: key.clone(),
                    is_converter,
                    wrong_type: wrong_type.clone(),
                }));
                return true;
            }
        }
        false
    }

    /// Each `Generic.xaml`, and the files that it merges.
    fn default_styles(&mut self) -> Vec<PathBuf> {
        let is_generic = |file: &&Path| {
            file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("generic.xaml"))
        };
        let mut pending: Vec<_> =
            self.sources.xaml_files().filter(is_generic).map(Path::to_owned).collect();
        let mut all = Vec::new();
        while let Some(file) = pending.pop() {
            if all.contains(&file) {
                continue;
            }
            let sources: Vec<_> = self
                .get(&file)
                .iter()
                .flat_map(|document| &document.facts.includes)
                .map(|include| include.source.to_lowercase())
                .collect();
            let is_named = |other: &&Path| {
                let name = other.file_name().map(|name| name.to_string_lossy().to_lowercase());
                name.is_some_and(|name| sources.iter().any(|source| source.ends_with(&name)))
            };
            pending.extend(self.sources.xaml_files().filter(is_named).map(Path::to_owned));
            all.push(file);
        }
        all
    }

    /// A file that does not parse and was not edited is no part of the build.
    fn read_all(&mut self) {
        let unread = self.sources.xaml_files().filter(|file| !self.read.contains_key(*file));
        let read: Vec<_> =
            unread.filter_map(|file| Some((file.to_owned(), Document::read(file).ok()?))).collect();
        self.read.extend(read);
    }

    /// Each with whether it is merged.
    fn included_by(&self, file: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
        let own = self.sources.address_of(file);
        self.read[file].facts.includes.iter().filter_map(move |include| {
            let source = percent_decode_str(&include.source).decode_utf8_lossy();
            let address = match (source.strip_prefix("avares://"), source.strip_prefix('/')) {
                (Some(rest), _) => rest
                    .split_once('/')
                    .map(|(assembly, path)| (assembly.to_owned(), path.to_owned()))?,
                (_, Some(path)) => (own.as_ref()?.0.clone(), path.to_owned()),
                _ => self
                    .sources
                    .address_of(&xamine_base::paths::resolve(file.parent()?, &source))?,
            };
            Some((self.sources.xaml_at(&address.0, &address.1)?, include.is_merged))
        })
    }

    fn unit(&mut self, root: &Path, stale: &BTreeSet<PathBuf>, run: &Run) -> Result<XamlUnit> {
        let (mut files, mut documents) = (vec![root.to_owned()], Vec::<XamlDocument>::new());
        while let Some(file) = files.get(documents.len()).cloned() {
            let Document { text, facts } = self.get(&file)?.clone();
            let (assembly, resource) = self.sources.address_of(&file).unzip();
            for (part, is_merged) in
                Vec::from_iter(self.included_by(&file).filter(|_| !facts.is_wpf))
            {
                if (is_merged || stale.contains(&part))
                    && !files.contains(&part)
                    && self.get(&part)?.facts.class.is_none()
                {
                    files.push(part);
                }
            }
            documents.push(XamlDocument {
                file: run.path_as_seen(&file)?,
                text: match &assembly {
                    _ if facts.is_wpf => xamine_xaml::without_class_directives(&text),
                    Some(own)
                        if documents.first().is_some_and(|first| first.assembly != assembly) =>
                    {
                        xamine_xaml::with_own_assembly(&text, own)
                    }
                    _ => text,
                },
                resource: resource.unwrap_or_else(|| {
                    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
                }),
                class: facts.class,
                is_dictionary: facts.is_dictionary,
                assembly,
            });
        }
        Ok(XamlUnit { documents })
    }
}
