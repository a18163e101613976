//! Makes the request that brings the edited XAML into the app.

mod includers;
mod notes;

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_preview::{Dialect, dialect_of};
use xamine_protocol::{FileMoves, PatchXamlCall, XamlDocument, XamlPatch};
use xamine_xaml::diff::{
    Includer, KeyedEntry, Obstacle, Plan, XamlEdit, defined_keys, entries_with, root_type,
};

use crate::{
    Reason, code_checks,
    code_texts::CodeTexts,
    order::AffectedFiles,
    project,
    running::RunningSources,
    verdict::{SourceError, Stop},
    xaml_files::XamlFiles,
};
use includers::IncludePath;

/// A resource whose tag ends with one of these has no state, so code that holds the old one loses nothing.
#[rustfmt::skip]
const PLAIN_RESOURCES: [&str; 16] = [
    "Brush", "Color", "Style", "Theme", "Template", "Geometry", "Image", "Converter", "Thickness", "CornerRadius",
    "FontFamily", "FontWeight", "Double", "Int32", "Boolean", "String",
];

#[derive(Default)]
pub(crate) struct Patches {
    pub call: PatchXamlCall,
    notes: BTreeSet<String>,
    /// These files reach their controls with no patch.
    in_default_styles: BTreeSet<PathBuf>,
}

struct Builder<'b> {
    files: &'b mut XamlFiles,
    running: &'b RunningSources,
    code: &'b CodeTexts,
    dialect: &'static dyn Dialect,
    reach: AffectedFiles,
    /// The files that differ from the build, and those that they are compiled into.
    stale: BTreeSet<PathBuf>,
    patched: BTreeSet<PathBuf>,
    patches: Patches,
}

impl Patches {
    pub fn of(
        app: &mut App,
        files: &mut XamlFiles,
        running: &RunningSources,
        code: &CodeTexts,
    ) -> Result<Self, Stop> {
        if files.changed.is_empty() {
            return Ok(Self::default());
        }
        let dialect = dialect_of(files.framework);
        let reach = AffectedFiles::of(files);
        let edited = files.documents.edited.clone();
        let stale = dialect.stale_files(&mut files.documents, edited);
        let mut builder = Builder {
            files,
            running,
            code,
            dialect,
            reach,
            stale,
            patched: BTreeSet::new(),
            patches: Self::default(),
        };
        builder.add_units()?;
        for file in builder.reach.files.clone() {
            builder.add_patches(app, &file)?;
            builder.patched.insert(file);
        }
        let compiler = dialect
            .compiler(&project::main_assembly(app), &running.projects()[0])
            .map_err(|error| Reason::of_app(error.message))?;
        let compiler = compiler.map(|path| app.session().run().path_as_seen(&path)).transpose()?;
        builder.patches.call.compiler = compiler.unwrap_or_default();
        Ok(builder.patches)
    }
}

impl Builder<'_> {
    fn add_units(&mut self) -> Result<(), Stop> {
        let changed = self.files.changed.keys().cloned().collect();
        for file in self.dialect.stale_files(&mut self.files.documents, changed) {
            self.files.assembly(&file)?;
            // An Application is created only once, so only its fragments are ever loaded.
            let is_app =
                root_type(self.files.text(&file)).is_some_and(|root| root.name == "Application");
            if let Some(need) =
                self.dialect.need_of_build(&mut self.files.documents, &file).filter(|_| !is_app)
            {
                return Err(Reason::in_file(&file, need).into());
            }
            let is_replaceable = self.files.class(&file).is_some()
                || self.files.documents.loaded[&file].facts.is_dictionary;
            if self.is_inlined(&file) {
                // What code loads by its address comes from the build.
                if self.include_paths(&file).is_empty()
                    || self.code.has_word(&paths::file_name(&file))
                {
                    let why = "it has no class, and code loads it or no XAML includes it";
                    return Err(Reason::in_file(&file, why).into());
                }
            } else if is_replaceable {
                let unit = self.dialect.unit(&mut self.files.documents, &file, &self.stale)?;
                self.patches.call.units.push(unit);
            } else {
                return Err(Reason::in_file(&file, "it is neither a class nor a dictionary").into());
            }
        }
        Ok(())
    }

    fn is_inlined(&self, file: &Path) -> bool {
        self.dialect.inlines_classless_files() && self.files.class(file).is_none()
    }

    fn add_patches(&mut self, app: &mut App, file: &Path) -> Result<(), Stop> {
        let is_unknown = self.running.is_unknown(file);
        if self.files.old_text(file).is_none() && !is_unknown {
            return Ok(());
        }
        for generic in self.dialect.default_styles_with(&mut self.files.documents, file) {
            let document =
                XamlDocument { text: String::new(), ..self.files.documents.for_host(&generic)? };
            if !self.patches.call.default_styles.contains(&document) {
                self.patches.call.default_styles.push(document);
            }
            self.patches.in_default_styles.insert(file.to_owned());
        }
        self.check_resources_of_code(file)?;
        let mut shifts = Vec::new();
        for path in if self.is_inlined(file) { self.include_paths(file) } else { vec![Vec::new()] }
        {
            let Some(mut plan) = self.plan(app, file, &path)? else { continue };
            shifts = std::mem::take(&mut plan.shifts);
            if !is_unknown {
                code_checks::require_usable(
                    self.files,
                    self.running,
                    self.code,
                    file,
                    &plan.names,
                )?;
            }
            if !plan.steps.is_empty() {
                self.add_patch(file, &path, plan)?;
            }
        }
        if is_unknown {
            self.patches.notes.insert(format!(
                "{} was edited before the session began, so its view was filled again: what code had done to its elements is gone",
                paths::shown(file)
            ));
        }
        if self.files.changed.contains_key(file) {
            self.patches
                .call
                .moves
                .push(FileMoves { file: file.to_string_lossy().into_owned(), shifts });
        }
        Ok(())
    }

    /// Code that has looked up a resource holds the old object, which the markup no longer uses.
    fn check_resources_of_code(&mut self, file: &Path) -> Result<(), Stop> {
        if self.reach.keys.is_empty() {
            return Ok(());
        }
        let Some(old_keys) = self.files.old_text(file).map(defined_keys) else { return Ok(()) };
        for KeyedEntry { key, tag, line } in
            entries_with(self.files.text(file), &(&old_keys & &self.reach.keys))
        {
            if !self.code.has_word(&format!("\"{key}\"")) {
                continue;
            }
            if !PLAIN_RESOURCES.iter().any(|end| tag.ends_with(end)) {
                return Err(Reason::at(
                    file,
                    line,
                    format!("code may hold the {tag} {key}, which would be a new object"),
                )
                .into());
            }
            self.patches.notes.insert(format!(
                "code that has already read the resource {key} keeps the old value"
            ));
        }
        Ok(())
    }

    /// Returns `None` if this reload adds one of the includes, which then loads the new text.
    fn plan(
        &mut self,
        app: &mut App,
        file: &Path,
        path: &IncludePath,
    ) -> Result<Option<Plan>, Stop> {
        let files = &*self.files;
        let mut includers = Vec::new();
        for (includer, source) in path {
            let Some(old) = files.old_text(includer).filter(|old| old.contains(source.as_str()))
            else {
                return Ok(None);
            };
            includers.push(Includer {
                text: if self.patched.contains(includer) { files.text(includer) } else { old },
                source,
            });
        }
        let (old, new) = (files.old_text(file), files.text(file));
        if let Some((includer, _)) = path.last() {
            self.require_own_keys(file, includer)?;
        }
        let texts =
            includers.iter().map(|includer| includer.text).chain(old).chain([new]).collect_vec();
        let schema = &files.schema(app, file, &texts)?;
        code_checks::require_handlers(self.running, self.code, file, schema, old, new)?;
        let edit = XamlEdit {
            framework: files.framework,
            old,
            new,
            changed_keys: &self.reach.keys,
            includers: &includers,
            schema,
        };
        match edit.plan() {
            Ok(plan) => Ok(Some(plan)),
            Err(Obstacle { line, column, reason, is_mistake: true }) => {
                Err(vec![SourceError { file: file.to_owned(), line, column, message: reason }]
                    .into())
            }
            Err(Obstacle { line, reason, .. }) => Err(Reason::at(file, line, reason).into()),
        }
    }

    fn add_patch(&mut self, file: &Path, path: &IncludePath, plan: Plan) -> Result<(), Stop> {
        self.patches.notes.extend(notes::on_missed_events(&plan));
        for fragment in &plan.fragments {
            if let Some(need) = self.dialect.fragment_needs_build(&fragment.text) {
                return Err(Reason::at(file, fragment.line, need).into());
            }
        }
        let root_class =
            self.files.class(path.first().map_or(file, |(root, _)| root)).map(str::to_owned);
        let mut parts = self.dialect.unit(&mut self.files.documents, file, &self.stale)?.documents;
        let document = XamlDocument { text: String::new(), ..parts.remove(0) };
        if !plan.fragments.iter().any(|fragment| fragment.text.contains("Include")) {
            parts.clear();
        }
        let Plan { steps, fragments, names, .. } = plan;
        self.patches.call.patches.push(XamlPatch {
            document,
            root_class,
            parts,
            steps,
            fragments,
            names: names.into_iter().collect(),
        });
        Ok(())
    }
}
