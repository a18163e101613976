//! Finds the workflow files that the arguments of `run` mean.

use std::{collections::BTreeSet, fs};

use xamine_base::prelude::*;

use crate::{evidence::LOCK_FILE, reports::JSON_FILE};

const SKIPPED_FOLDERS: [&str; 3] = ["bin", "obj", "node_modules"];
const FILES_NAMED: usize = 10;

#[derive(Default)]
pub struct WorkflowFiles {
    pub chosen: Vec<PathBuf>,
    /// The files in subfolders that only `--recursive` runs.
    pub not_run: Vec<PathBuf>,
}

impl WorkflowFiles {
    /// Lists the given files, and the workflow files in the given folders, each once. `out` gets the results.
    pub fn find(given: &[PathBuf], is_recursive: bool, out: &Path) -> Result<Self> {
        let mut found = Self::default();
        for path in given {
            if !fs::metadata(path).cannot("read", path)?.is_dir() {
                found.chosen.push(path.clone());
                continue;
            }
            let (mut own, mut nested) = (workflows_in(path), workflows_below(path, out));
            if is_recursive {
                own.append(&mut nested);
            }
            if own.is_empty() {
                let hint =
                    if nested.is_empty() { "name .json or .yaml files" } else { "add --recursive" };
                let error = error!(InvalidArgument, "{} has no workflow files", path.display());
                return Err(error.lines(not_run_line(&nested)).hint(hint));
            }
            found.chosen.extend(own);
            found.not_run.extend(nested);
        }
        let mut listed = BTreeSet::new();
        for files in [&mut found.chosen, &mut found.not_run] {
            files.retain(|file| listed.insert(std::path::absolute(file).unwrap_or(file.clone())));
        }
        Ok(found)
    }
}

pub fn not_run_line(files: &[PathBuf]) -> Option<String> {
    let mut names = files.iter().take(FILES_NAMED).map(|file| file.display()).join(", ");
    if files.len() > FILES_NAMED {
        names += &format!(" and {} more", files.len() - FILES_NAMED);
    }
    (!files.is_empty()).then(|| format!("not run without --recursive: {names}"))
}

fn workflows_in(folder: &Path) -> Vec<PathBuf> {
    let is_workflow = |file: &PathBuf| {
        let name = paths::file_name(file).to_lowercase();
        file.is_file()
            && paths::has_extension(file, &["json", "jsonc", "yaml", "yml"])
            && !name.starts_with('.')
            && !name.starts_with("xamine.")
            && !name.ends_with(".schema.json")
            && !is_report(&name)
    };
    files::entries(folder).into_iter().filter(is_workflow).collect()
}

fn is_report(name: &str) -> bool {
    let is_of_shard = name.starts_with("shard-") && name.ends_with("-report.json");
    is_of_shard || name == "suite-report.json" || name == JSON_FILE
}

fn workflows_below(top: &Path, out: &Path) -> Vec<PathBuf> {
    // A link may lead back to a folder that has been searched, or to one above it.
    let real_top = fs::canonicalize(top).unwrap_or_default();
    let mut visited: BTreeSet<_> = real_top.ancestors().map(Path::to_owned).collect();
    visited.extend(fs::canonicalize(out));
    let (mut unread, mut found) = (vec![top.to_owned()], Vec::new());
    while let Some(parent) = unread.pop() {
        for folder in files::entries(&parent).into_iter().filter(|entry| may_have_workflows(entry))
        {
            if fs::canonicalize(&folder).is_ok_and(|real| visited.insert(real)) {
                found.extend(workflows_in(&folder));
                unread.push(folder);
            }
        }
    }
    found.sort();
    found
}

fn may_have_workflows(folder: &Path) -> bool {
    folder.is_dir()
        && !paths::file_name(folder).starts_with('.')
        && !paths::is_named(folder, &SKIPPED_FOLDERS)
        // Every run leaves this file in its output folder.
        && !folder.join(LOCK_FILE).exists()
}

/// Names each file by its stem, with a number added where two have the same.
pub fn with_unique_names(files: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let name_of = |file: &PathBuf| {
        let stem = paths::stem(file);
        let has_same_stem = |other: &Path| paths::stem(other).to_lowercase() == stem.to_lowercase();
        match files.iter().filter(|other| *other < file && has_same_stem(other)).count() {
            0 => stem,
            earlier => format!("{stem}~{}", earlier + 1),
        }
    };
    files.iter().map(|file| (name_of(file), file.clone())).collect()
}
