//! Takes the classes that throw out of a view's XAML, so that the rest of it can still be shown.

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_protocol::{
    BaseClass, ClassFact, ProblemFact, ProblemKind, RunningClass, ShowFailure, ShowStage,
};
use xamine_xaml::without_code::{
    with_substitutes, without_attribute_at, without_class, without_values_of,
};

use crate::documents::Documents;

/// The code that the preview of one variant does not run.
#[derive(Default)]
pub(crate) struct SkippedCode {
    pub classes: Vec<SkippedClass>,
    /// The classes that have a field for an element that was replaced.
    missing_a_field: BTreeSet<String>,
}

pub(crate) struct SkippedClass {
    pub name: String,
    pub failure: ShowFailure,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SkipReason {
    ElementThrew,
    /// The class is a data context, or has a static member that the view uses.
    ValueThrew,
    /// It threw after an element that it has a field for was replaced, so the app itself may not throw.
    MissesField,
}

impl SkippedCode {
    /// Skips the innermost running class that XAML creates. Returns false if there is none.
    ///
    /// With `needs_data`, the options change the view's design data, which then cannot be left out.
    pub fn skip(
        &mut self,
        documents: &mut Documents,
        view: &Path,
        failure: &ShowFailure,
        needs_data: bool,
    ) -> bool {
        documents.load_all();
        let is_in_element = failure.running.iter().any(|running| running.base.is_some());
        for running in &failure.running {
            let Some(ClassFact { name, .. }) = running.family.first() else { continue };
            let reason = if self.replace_elements(documents, view, running, failure) {
                let misses_field =
                    running.family.iter().any(|class| self.missing_a_field.contains(&class.name));
                if misses_field { SkipReason::MissesField } else { SkipReason::ElementThrew }
            } else if (is_in_element || !needs_data) && remove_values(documents, view, name) {
                SkipReason::ValueThrew
            } else {
                continue;
            };
            if !self.classes.iter().any(|skipped| skipped.name == *name) {
                self.classes.push(SkippedClass {
                    name: name.clone(),
                    failure: failure.clone(),
                    reason,
                });
            }
            return true;
        }
        false
    }

    /// Removes an attribute that compiled only with a skipped class, such as a binding to its property.
    pub fn remove_dependent(
        &self,
        documents: &mut Documents,
        view: &Path,
        failure: &ShowFailure,
    ) -> bool {
        let Some(at) = &failure.source else { return false };
        // A file that the first try compiled has no mistake of its own.
        let has_compiled =
            self.classes.iter().any(|skipped| skipped.failure.stage != ShowStage::Compile);
        let file = if at.file.is_empty() { view } else { Path::new(&at.file) };
        failure.stage == ShowStage::Compile
            && has_compiled
            && documents.edit(file, |text| without_attribute_at(text, at.line, at.column))
    }

    /// Whether a binding fails only because its source is the base class of a skipped one.
    pub fn explains(&self, problem: &ProblemFact) -> bool {
        let mut running = self.classes.iter().flat_map(|skipped| &skipped.failure.running);
        let (Some(owner), Some(member)) = (&problem.owner_type, &problem.member) else {
            return false;
        };
        problem.kind == ProblemKind::MissingMember
            && running.any(|running| {
                running.base.as_ref().is_some_and(|base| base.name == *owner)
                    && running.family.iter().any(|class| class.members.contains(member))
            })
    }

    /// Edits the files that were being loaded, or else all, since a template may be in any.
    fn replace_elements(
        &mut self,
        documents: &mut Documents,
        view: &Path,
        running: &RunningClass,
        failure: &ShowFailure,
    ) -> bool {
        let Some(base) = &running.base else { return false };
        let running_classes = failure.running.iter().filter_map(|running| running.family.first());
        let mut loading: BTreeSet<_> =
            running_classes.filter_map(|class| documents.file_of(&class.name)).collect();
        loading.extend(documents.substituted.values().cloned().chain([view.to_owned()]));
        let all: BTreeSet<_> = documents.loaded.keys().cloned().collect();
        [loading, all].iter().any(|files| {
            let mut has_changed = false;
            for class in &running.family {
                let own_file = documents.file_of(&class.name);
                // A static constructor also runs when the host compiles its class's edited file.
                let is_loaded =
                    own_file.as_deref() == Some(view) || failure.stage == ShowStage::Compile;
                let is_used = self.substitute(documents, files, class, base);
                if let Some(file) = own_file.filter(|_| is_used || is_loaded) {
                    has_changed |= remove_class(documents, &file, class, base);
                }
                has_changed |= is_used;
            }
            has_changed
        })
    }

    fn substitute(
        &mut self,
        documents: &mut Documents,
        files: &BTreeSet<PathBuf>,
        class: &ClassFact,
        base: &BaseClass,
    ) -> bool {
        let has_xaml = documents.file_of(&class.name).is_some();
        let mut is_used = false;
        for file in files {
            let Some(document) = documents.loaded.get(file) else { continue };
            let Some(replaced) = with_substitutes(&document.text, class, base, has_xaml) else {
                continue;
            };
            self.missing_a_field
                .extend(document.facts.class.clone().filter(|_| replaced.has_named_element));
            documents.replace_text(file, replaced.text);
            is_used = true;
        }
        is_used
    }
}

/// Returns false if the file has lost its class already.
fn remove_class(
    documents: &mut Documents,
    file: &Path,
    class: &ClassFact,
    base: &BaseClass,
) -> bool {
    let had_class = documents.loaded.get_mut(file).and_then(|document| document.facts.class.take());
    documents.substituted.insert(class.name.clone(), file.to_owned());
    had_class.is_some() && documents.edit(file, |text| Some(without_class(text, class, base)))
}

fn remove_values(documents: &mut Documents, view: &Path, class: &str) -> bool {
    let remove = |file: &Path, documents: &mut Documents| {
        documents.edit(file, |text| without_values_of(text, class))
    };
    remove(view, documents)
        || documents
            .loaded
            .keys()
            .cloned()
            .collect_vec()
            .iter()
            .filter(|file| remove(file, documents))
            .count()
            > 0
}
