//! Which files an edit reaches through their static resources, and in which order they must be patched.

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_preview::includes;
use xamine_xaml::{
    ViewFacts,
    diff::{Keys, changed_keys, defined_keys, keys_depending_on, used_keys},
};

use crate::xaml_files::XamlFiles;

pub(crate) struct AffectedFiles {
    /// The keys whose resources are replaced.
    pub keys: Keys,
    /// Each file comes after those whose replaced resources it uses.
    pub files: Vec<PathBuf>,
}

struct KeyFacts {
    file: PathBuf,
    defined: Keys,
    used: Keys,
}

impl AffectedFiles {
    pub fn of(files: &mut XamlFiles) -> Self {
        let mut keys = Keys::new();
        let mut has_other_includes = false;
        for (file, old) in &files.changed {
            let (old, new) = (old.as_deref().unwrap_or("<a/>"), files.text(file));
            keys.extend(changed_keys(old, new));
            has_other_includes |= sources_of(old) != sources_of(new);
        }
        if keys.is_empty() && !has_other_includes {
            return Self { keys, files: files.changed.keys().cloned().collect() };
        }
        files.documents.load_all();
        if has_other_includes {
            keys.extend(keys_of_changed_includes(files));
        }
        let texts = || {
            files
                .documents
                .loaded
                .iter()
                .filter(|(_, own)| own.facts.framework == files.framework)
                .map(|(file, own)| (file, own.text.as_str()))
        };
        let mut reached = Vec::new();
        loop {
            let may_use =
                |text: &str| keys.iter().any(|key| text.contains(key.trim_matches(['{', '}'])));
            let users = texts().filter(|(file, text)| {
                files.changed.contains_key(*file)
                    || (may_use(text) && !used_keys(text).is_disjoint(&keys))
            });
            reached.splice(.., users);
            let dependent: Keys =
                reached.iter().flat_map(|(_, text)| keys_depending_on(text, &keys)).collect();
            if dependent.is_subset(&keys) {
                break;
            }
            keys.extend(dependent);
        }
        let facts = reached.into_iter().map(|(file, text)| KeyFacts {
            file: file.clone(),
            defined: &defined_keys(text) & &keys,
            used: used_keys(text),
        });
        Self { files: definers_first(facts.collect()), keys }
    }
}

fn sources_of(text: &str) -> Vec<String> {
    ViewFacts::of(text)
        .map(|facts| facts.includes.into_iter().map(|include| include.source).collect())
        .unwrap_or_default()
}

/// An include that comes, goes or moves may change the winner of any key in the files around it.
fn keys_of_changed_includes(files: &mut XamlFiles) -> Keys {
    let mut pending = Vec::new();
    for (file, old) in files.changed.clone() {
        let new = files.text(&file).to_owned();
        let Some(old) = old.filter(|old| sources_of(old) != sources_of(&new)) else { continue };
        let included = |files: &mut XamlFiles, text: &str| {
            if let (Some(document), Ok(facts)) =
                (files.documents.loaded.get_mut(&file), ViewFacts::of(text))
            {
                document.facts = facts;
            }
            includes(&files.documents, &file).into_iter().map(|include| include.file).collect_vec()
        };
        let (before, after) = (included(files, &old), included(files, &new));
        let common_start =
            before.iter().zip(&after).take_while(|(one, other)| one == other).count();
        pending.extend(before[common_start..].iter().chain(&after[common_start..]).cloned());
    }
    let (mut seen, mut keys) = (BTreeSet::new(), Keys::new());
    while let Some(file) = pending.pop() {
        if files.documents.loaded.contains_key(&file) && seen.insert(file.clone()) {
            keys.extend(defined_keys(files.text(&file)));
            pending
                .extend(includes(&files.documents, &file).into_iter().map(|include| include.file));
        }
    }
    keys
}

/// Where files use each other's keys, the first of them goes first.
fn definers_first(mut pending: Vec<KeyFacts>) -> Vec<PathBuf> {
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let waits = |user: &KeyFacts| {
            pending
                .iter()
                .any(|other| other.file != user.file && !other.defined.is_disjoint(&user.used))
        };
        let next = pending
            .iter()
            .position(|facts| !waits(facts))
            .or(pending.iter().position(|facts| !facts.defined.is_empty()));
        ordered.push(pending.remove(next.unwrap_or(0)).file);
    }
    ordered
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_file_comes_after_those_whose_keys_it_uses(order in proptest::strategy::Strategy::prop_shuffle(proptest::strategy::Just((0..8usize).collect_vec())), uses: [u8; 8]) {
        let used_by = |user: usize| (0..user).filter(move |key| uses[user] & (1 << key) != 0);
        let facts = order.iter().map(|&number| KeyFacts {
            file: number.to_string().into(),
            defined: [number.to_string()].into(),
            used: used_by(number).map(|key| key.to_string()).collect(),
        });
        let ordered = definers_first(facts.collect());
        let place = |number: usize| ordered.iter().position(|file| *file == Path::new(&number.to_string()));
        for user in 0..8 {
            proptest::prop_assert!(used_by(user).all(|definer| place(definer) < place(user)));
        }
    }
}
