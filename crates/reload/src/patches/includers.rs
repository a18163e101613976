//! Avalonia compiles a file that has no class into those that include it, so it is patched through them.

use xamine_base::prelude::*;
use xamine_preview::includes;
use xamine_xaml::diff::{changed_keys, defined_keys};

use super::Builder;
use crate::{Reason, verdict::Stop};

/// The files from a class down to one that Avalonia has compiled into it, each with the address of the next.
pub(super) type IncludePath = Vec<(PathBuf, String)>;

impl Builder<'_> {
    /// Lists the ways by which classes include a file that has none.
    pub(super) fn include_paths(&self, file: &Path) -> Vec<IncludePath> {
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
    pub(super) fn require_own_keys(&self, file: &Path, includer: &Path) -> Result<(), Stop> {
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
            Some(key) => Err(Reason::in_file(
                file,
                format!("{key} is in several files that are merged into one dictionary"),
            )
            .into()),
            None => Ok(()),
        }
    }
}
