//! Turns the active changes into a patch of the source files.

use std::{collections::BTreeMap, env, path::MAIN_SEPARATOR};

use xamine_base::Encoding;
use xamine_driver::Location;
use xamine_protocol::{ChangeFact, ChangeStatus, Subject};
use xamine_xaml::{Edit, EditResult, Target};

use super::change::Change;
use crate::prelude::*;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Patch {
    /// This copy of the diff is for reading, and applies only to files in UTF-8.
    pub diff: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Where its paths start, when that is not the working folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply_in: Option<PathBuf>,
    /// The active changes that the diff leaves out.
    pub left_out: Vec<String>,
}

impl Patch {
    /// Adds to each change's notes what became of it.
    pub fn of(facts: &[ChangeFact], changes: &mut [Change]) -> Self {
        let here = env::current_dir().unwrap_or_default();
        let mut outcomes = Vec::new();
        let mut files: BTreeMap<PathBuf, (Vec<usize>, Vec<Edit>)> = BTreeMap::new();
        for (index, fact) in facts.iter().enumerate() {
            if fact.status != ChangeStatus::Active {
                continue;
            }
            match edit(fact, changes[index].source.as_ref()) {
                Ok(None) => {}
                Ok(Some((file, edit))) => {
                    files.entry(here.join(file)).or_default().extend([(index, edit)])
                }
                Err(reason) => outcomes.push((index, EditResult::Skipped(reason.to_owned()))),
            }
        }

        let root = root_of(&Vec::from_iter(files.keys()), &here);
        let mut patch = Self {
            apply_in: Some(root.clone()).filter(|root| *root != here),
            ..Default::default()
        };
        for (path, (indexes, edits)) in files {
            let made = patch
                .add(&path, &root, &edits)
                .unwrap_or_else(|reason| vec![EditResult::Skipped(reason); edits.len()]);
            outcomes.extend(indexes.into_iter().zip(made));
        }
        outcomes.sort_by_key(|(index, _)| *index);
        for (index, outcome) in outcomes {
            match outcome {
                EditResult::Made(notes) => changes[index].notes.extend(notes),
                EditResult::Skipped(reason) => {
                    changes[index].notes.push(format!("not in the diff: {reason}"));
                    patch.left_out.extend(changes[index].id.clone());
                }
            }
        }
        patch
    }

    fn add(&mut self, path: &Path, root: &Path, edits: &[Edit]) -> Result<Vec<EditResult>, String> {
        let old = xamine_document::read_bytes(path).map_err(|error| error.message)?;
        let (text, encoding) = Encoding::decode(&old).map_err(|error| error.to_string())?;
        let edited = xamine_xaml::apply(&text, edits);
        let relative = path.strip_prefix(root).unwrap_or(path);
        let name = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        self.bytes.extend(xamine_xaml::patch(&name, &old, &encoding.encode(&edited.text)));
        let readable =
            if matches!(encoding, Encoding::Utf8WithMark) { encoding } else { Encoding::Utf8 };
        let diff =
            xamine_xaml::patch(&name, &readable.encode(&text), &readable.encode(&edited.text));
        self.diff += &String::from_utf8_lossy(&diff);
        Ok(edited.results)
    }
}

/// Returns `None` when the source needs no edit.
fn edit(
    fact: &ChangeFact,
    source: Option<&Location>,
) -> Result<Option<(String, Edit)>, &'static str> {
    let source =
        source.ok_or("the app has no source positions; xamine launch of its project gives them")?;
    if source.line == 0 {
        return Err("its line is unknown, because Avalonia records lines only from 11.3.12");
    }
    let target = Target {
        type_name: fact.element_type.clone(),
        name: fact.element_name.clone(),
        position: (!source.stale).then_some((source.line, source.column)),
    };
    let (name, type_name) = (fact.name.clone(), fact.type_name.clone());
    let edit = match (fact.subject, fact.text.clone()) {
        (Subject::Resource, value) if fact.redefines => Edit::Redefine {
            line: (!source.stale).then_some(source.line),
            key: name,
            type_name,
            value,
        },
        (_, None) => return Ok(None),
        _ if source.inherited => return Err("code or a theme's template makes the element"),
        (Subject::Resource, Some(value)) => Edit::Define { target, key: name, type_name, value },
        (Subject::Class, Some(value)) => Edit::Class { target, name, on: value == "true" },
        (Subject::Property, Some(value)) => {
            // Xamine takes an enum or a boolean in any letter case, and a XAML compiler may not.
            let value = match &fact.asked {
                Some(asked)
                    if type_name != "String" && asked.eq_ignore_ascii_case(value.trim()) =>
                {
                    asked.clone()
                }
                _ => value,
            };
            Edit::Property { target, name, value, needs_prefix: fact.needs_prefix }
        }
    };
    Ok(Some((source.file.clone(), edit)))
}

/// Git takes a patch's paths from its repository's root, wherever in that it runs.
fn root_of(files: &[&PathBuf], here: &Path) -> PathBuf {
    let Some(first) = files.first() else { return here.to_owned() };
    let mut shared = first
        .ancestors()
        .skip(1)
        .filter(|folder| files.iter().all(|file| file.starts_with(folder)));
    let repository = shared.clone().find(|folder| folder.join(".git").exists());
    repository
        .or_else(|| shared.clone().find(|folder| *folder == here))
        .or_else(|| shared.next())
        .unwrap_or(here)
        .to_owned()
}
