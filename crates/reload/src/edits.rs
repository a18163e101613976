//! The files that differ from what the app runs.

use std::collections::{BTreeMap, BTreeSet};

use xamine_base::{clock, prelude::*};
use xamine_deltas::CodeFile;
use xamine_preview::{Sources, is_xaml};

use crate::{
    Reason,
    running::{RunningSources, is_code, is_compared},
    verdict::Stop,
};

pub(crate) struct Edits {
    pub sources: Sources,
    /// What was written before this time is among the edits.
    pub unix_millis: u64,
    pub xaml: BTreeMap<PathBuf, Vec<u8>>,
    /// A deleted file has no text.
    pub code: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Edits {
    /// With `can_restart`, a view whose old text is unknown causes a restart. Without it, the view is filled again.
    pub fn find(running: &RunningSources, can_restart: bool) -> Result<Self, Stop> {
        if let Some(reason) = running.restart_reason()? {
            return Err(reason.into());
        }
        let unix_millis = clock::now_millis();
        let sources = Sources::of(running.projects());
        let (mut xaml, mut code, mut reasons) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        // A reload that has ended halfway leaves texts that the stamps do not know of.
        let candidates: BTreeSet<_> = sources
            .changed_since(running.stamps())
            .into_iter()
            .chain(running.reloaded_files().cloned())
            .collect();
        for file in candidates {
            let is_compared = is_compared(&file);
            let bytes = (is_compared && file.exists())
                .then(|| xamine_document::read_bytes(&file))
                .transpose()?;
            if is_compared && !running.is_unknown(&file) && bytes == running.as_running(&file)? {
                continue;
            }
            let mut refuse = |message| reasons.push(Reason::in_file(&file, message));
            match bytes {
                _ if running.is_unknown(&file) && (can_restart || !is_xaml(&file)) => {
                    refuse("it was edited between the build and the start of the session")
                }
                Some(bytes) if is_xaml(&file) => _ = xaml.insert(file, bytes),
                bytes if is_code(&file) => _ = code.insert(file, bytes),
                _ if !file.exists() => refuse("the file was deleted"),
                _ => refuse("only a build reads this file"),
            }
        }
        if reasons.is_empty() {
            Ok(Self { sources, unix_millis, xaml, code })
        } else {
            Err(Stop::Restart(reasons))
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.xaml.keys().chain(self.code.keys()).cloned().collect()
    }

    /// Lists all the C# files that differ from the build, also through earlier reloads.
    pub fn code_since_build(&self, running: &RunningSources) -> Result<Vec<CodeFile>> {
        let earlier = running.reloaded_files().filter(|file| is_code(file));
        let mut files = Vec::new();
        for path in earlier.chain(self.code.keys()).unique() {
            let current =
                self.code.get(path).cloned().map_or_else(|| running.as_running(path), Ok)?;
            let built = running.as_built(path)?;
            if built != current {
                files.push(CodeFile { path: path.clone(), built, current });
            }
        }
        Ok(files)
    }
}
