//! Refuses the edits of a view that its code would not survive.

use std::collections::BTreeSet;

use xamine_base::prelude::*;
use xamine_xaml::diff::{NamedElement, Schema, line_naming, named_elements};

use crate::{
    Reason,
    code_texts::{CodeTexts, is_identifier},
    running::{RunningSources, is_code},
    verdict::Stop,
    xaml_files::{XamlFiles, text_of},
};

/// Refuses an edit that gives a name to another object, if code may have done something to the old one.
pub(crate) fn require_usable(
    files: &XamlFiles,
    running: &RunningSources,
    code: &CodeTexts,
    file: &Path,
    renewed: &BTreeSet<String>,
) -> Result<(), Stop> {
    let Some(class) = files.class(file).filter(|_| !renewed.is_empty()) else { return Ok(()) };
    let built_text = text_of(running.as_built(file)?);
    let [built, old, new] = [built_text.as_deref(), files.old_text(file), Some(files.text(file))]
        .map(|text| named_elements(text.unwrap_or_default()));
    for name in renewed {
        let find =
            |elements: &[NamedElement]| elements.iter().find(|own| own.name == *name).cloned();
        let is_used = || code.class_has_word(class, name);
        let message = match (find(&built), find(&old), find(&new)) {
            (Some(built), _, Some(new)) if built.type_name != new.type_name && is_used() => {
                format!(
                    "code uses {name} as a {}, and the edit changes its type",
                    built.type_name.name
                )
            }
            (_, Some(_), Some(_)) if is_used() => {
                format!("code uses {name}, which would be a new object")
            }
            (_, Some(_), None) if is_used() => format!("code uses {name}, which is gone"),
            _ => continue,
        };
        return Err(Reason::at(file, find(&new).map(|own| own.line), message).into());
    }
    Ok(())
}

/// A handler that a reload has removed is still in the app, as an empty method that new markup would bind to.
pub(crate) fn require_handlers(
    running: &RunningSources,
    code: &CodeTexts,
    file: &Path,
    schema: &Schema,
    old: Option<&str>,
    new: &str,
) -> Result<(), Stop> {
    if !running.reloaded_files().any(|own| is_code(own)) {
        return Ok(());
    }
    let known = schema.handlers_in(old.unwrap_or_default());
    let was_removed = |method: &&String| {
        is_identifier(method)
            && !known.contains(method)
            && !code.has_word(method)
            && running.had_word(method)
    };
    match schema.handlers_in(new).iter().find(was_removed) {
        Some(method) => Err(Reason::at(
            file,
            line_naming(new, method),
            format!("the handler {method} has been removed"),
        )
        .into()),
        None => Ok(()),
    }
}
