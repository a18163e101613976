//! Makes the request that brings the edited XAML into the app.

use std::collections::BTreeSet;

use xamine_base::{prelude::*, text::count};
use xamine_driver::App;
use xamine_preview::{Dialect, dialect_of, includes};
use xamine_protocol::{
    FileMoves, Framework, InsertStep, PatchReply, PatchStep, PatchXamlCall, XamlDocument,
    XamlFragment, XamlPatch,
};
use xamine_xaml::diff::{
    Includer, Obstacle, Plan, XamlEdit, changed_keys, defined_keys, entries_with, root_type,
};

use crate::{
    Reason,
    fields::{self, CodeTexts},
    order::Reach,
    project,
    running::Running,
    verdict::{SourceError, Stop},
    xaml_files::XamlFiles,
};

/// An element raises these once, so a handler that comes later misses them.
const EVENTS_AT_START: [&str; 7] = [
    "Loaded",
    "Initialized",
    "Opened",
    "Startup",
    "ContentRendered",
    "SourceInitialized",
    "AttachedToVisualTree",
];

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

/// The files from a class down to one that Avalonia has compiled into it, each with the address of the next.
type IncludePath = Vec<(PathBuf, String)>;

struct Builder<'b> {
    files: &'b mut XamlFiles,
    running: &'b Running,
    code: &'b CodeTexts,
    dialect: &'static dyn Dialect,
    reach: Reach,
    /// The files that differ from the build, and those that they are compiled into.
    stale: BTreeSet<PathBuf>,
    patched: BTreeSet<PathBuf>,
    patches: Patches,
}

impl Patches {
    pub fn of(
        app: &mut App,
        files: &mut XamlFiles,
        running: &Running,
        code: &CodeTexts,
    ) -> Result<Self, Stop> {
        if files.changed.is_empty() {
            return Ok(Self::default());
        }
        let dialect = dialect_of(files.framework);
        let reach = Reach::of(files);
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

    /// Says where the app does not show the edit, or not all of it.
    pub fn notes(&self, reply: &PatchReply, changed: impl Fn(&Path) -> bool) -> Vec<String> {
        let mut notes = self.notes.iter().cloned().collect_vec();
        let reached = self
            .call
            .patches
            .iter()
            .zip(&reply.instances)
            .map(|(patch, number)| (Path::new(&patch.document.file), number));
        for (file, numbers) in reached.into_group_map().into_iter().sorted() {
            if changed(file)
                && !self.in_default_styles.contains(file)
                && numbers.into_iter().all(|number| *number == 0)
            {
                notes.push(format!(
                    "no window has {} now; it has the edit when it is next shown",
                    paths::shown(file)
                ));
            }
        }
        let kept = reply.kept.iter().map(|own| {
            let place = format!("{}:{}", paths::shown(own.source.file.as_ref()), own.source.line);
            format!(
                "{} at {place} is not shown where a parent, code or the user has set another value",
                own.name
            )
        });
        notes.extend(kept.unique());
        if !reply.remade_views.is_empty() {
            let views = &reply.remade_views;
            notes.push(format!(
                "a new template made {} again, with what a constructor makes: {}",
                count(views.len(), "view"),
                views.join(", ")
            ));
        }
        notes
    }
}

impl Builder<'_> {
    fn add_units(&mut self) -> Result<(), Stop> {
        let changed = self.files.changed.keys().cloned().collect();
        for file in self.dialect.stale_files(&mut self.files.documents, changed) {
            self.files.assembly(&file)?;
            // An app has no later instance, so only its fragments are ever loaded.
            let is_app =
                root_type(self.files.text(&file)).is_some_and(|root| root.name == "Application");
            if let Some(need) =
                self.dialect.need_of_build(&mut self.files.documents, &file).filter(|_| !is_app)
            {
                return Err(Reason::at(&file, 0, need).into());
            }
            let is_replaceable = self.files.class(&file).is_some()
                || self.files.documents.loaded[&file].facts.is_dictionary;
            match self.files.framework {
                Framework::Avalonia if self.files.class(&file).is_none() => {
                    // What code loads by its address comes from the build.
                    if self.include_paths(&file).is_empty()
                        || self.code.has_word(&paths::file_name(&file))
                    {
                        return Err(Reason::at(
                            &file,
                            0,
                            "it has no class, and code loads it or no XAML includes it",
                        )
                        .into());
                    }
                }
                Framework::Wpf if !is_replaceable => {
                    return Err(
                        Reason::at(&file, 0, "it is neither a class nor a dictionary").into()
                    );
                }
                _ => self.patches.call.units.push(self.dialect.unit(
                    &mut self.files.documents,
                    &file,
                    &self.stale,
                )?),
            }
        }
        Ok(())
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
        let is_compiled_in =
            self.files.framework == Framework::Avalonia && self.files.class(file).is_none();
        let mut shifts = Vec::new();
        for path in if is_compiled_in { self.include_paths(file) } else { vec![Vec::new()] } {
            let Some(mut plan) = self.plan(app, file, &path)? else { continue };
            shifts = std::mem::take(&mut plan.shifts);
            if !is_unknown {
                fields::require_usable(self.files, self.running, self.code, file, &plan.names)?;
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
        for (key, tag, line) in entries_with(self.files.text(file), &(&old_keys & &self.reach.keys))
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
        for step in &plan.steps {
            if let PatchStep::Insert(InsertStep {
                member: Some(member),
                fragment: Some(number),
                ..
            }) = step
                && member.name == "Triggers"
                && plan.fragments[*number as usize].text.contains("Loaded")
            {
                self.patches.notes.insert(
                    "a trigger of Loaded has not run, since that was raised before".to_owned(),
                );
            }
            if let PatchStep::Wire(wire) = step
                && let Some(method) = wire.new_method.as_ref().filter(|_| {
                    EVENTS_AT_START.contains(&wire.member.name.as_str())
                        && wire.old_method != wire.new_method
                })
            {
                self.patches.notes.insert(format!(
                    "{method} has not run, since {} was raised before",
                    wire.member.name
                ));
            }
        }
        let needs_build = |own: &&XamlFragment| xamine_xaml::wpf::needs_build(&own.text);
        if let Some(fragment) = plan
            .fragments
            .iter()
            .find(needs_build)
            .filter(|_| self.files.framework == Framework::Wpf)
        {
            return Err(Reason::at(file, fragment.line, xamine_xaml::wpf::WHY_BUILD).into());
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

    /// Lists the ways by which classes include a file that has none.
    fn include_paths(&self, file: &Path) -> Vec<IncludePath> {
        let (mut complete, mut pending) = (Vec::new(), vec![(file.to_owned(), IncludePath::new())]);
        while let Some((part, rest)) = pending.pop() {
            for includer in self
                .files
                .documents
                .loaded
                .keys()
                .filter(|own| rest.iter().all(|(below, _)| below != *own))
            {
                for include in includes(&self.files.documents, includer)
                    .into_iter()
                    .filter(|include| include.file == part)
                {
                    let path = [vec![(includer.clone(), include.source)], rest.clone()].concat();
                    match self.files.class(includer) {
                        Some(_) => complete.push(path),
                        None => pending.push((includer.clone(), path)),
                    }
                }
            }
        }
        complete
    }

    /// Merged files share one dictionary, in which only the last entry of a key is left.
    fn require_own_keys(&self, file: &Path, includer: &Path) -> Result<(), Stop> {
        let merged = includes(&self.files.documents, includer)
            .into_iter()
            .filter(|own| own.is_merged)
            .map(|own| own.file)
            .collect_vec();
        if !merged.iter().any(|own| own == file) {
            return Ok(());
        }
        let (old, new) = (self.files.old_text(file).unwrap_or_default(), self.files.text(file));
        let own = &(&defined_keys(new) & &self.reach.keys) | &changed_keys(old, new);
        let others = merged
            .iter()
            .map(PathBuf::as_path)
            .chain([includer])
            .filter(|other| *other != file && self.files.documents.loaded.contains_key(*other));
        match others
            .flat_map(|other| defined_keys(self.files.text(other)))
            .find(|key| own.contains(key))
        {
            Some(key) => Err(Reason::at(
                file,
                0,
                format!("{key} is in several files that are merged into one dictionary"),
            )
            .into()),
            None => Ok(()),
        }
    }
}
