//! A run's folder. Every file of evidence goes through here, and is redacted or not written.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use xamine_base::{Error, ErrorCode, IoContext, Progress, Result, files};
use xamine_driver::Redactor;
use xamine_image::Image;

use super::retention;
use crate::plan::Plan;

const AUDIT_FILE: &str = "action-audit.jsonl";
pub(super) const KEYS_FOLDER: &str = "idempotency";

pub(super) struct Vault {
    pub folder: PathBuf,
    /// Present under a policy.
    root: Option<PathBuf>,
    pub redactor: Redactor,
    /// Why files were left out.
    pub diagnostics: Vec<Error>,
    _lock: fs::File,
}

pub(super) fn refusal(reason: &'static str, message: impl Into<String>) -> Error {
    Error::new(ErrorCode::EvidenceRefused, message).reason(reason)
}

impl Vault {
    pub fn open(plan: &Plan, progress: &Progress) -> Result<Self> {
        let (folder, root) = (&plan.paths.run, &plan.paths.root);
        match root {
            Some(root) => {
                check_no_links(root, &folder.join(retention::LOCK_FILE))?;
                retention::claim(root, folder)?;
            }
            None => fs::create_dir_all(folder).cannot("create", folder)?,
        }
        let lock = files::lock(
            &folder.join(retention::LOCK_FILE),
            "waiting for another run in the same folder",
            progress,
        )?;
        if root.is_some() {
            // What an earlier run left was redacted by an earlier policy.
            retention::empty(folder, &[AUDIT_FILE, KEYS_FOLDER])?;
        }
        Ok(Self {
            folder: folder.clone(),
            root: root.clone(),
            redactor: plan.secrets.clone(),
            diagnostics: Vec::new(),
            _lock: lock,
        })
    }

    pub fn has_policy(&self) -> bool {
        self.root.is_some()
    }

    /// A name of a file that says which step it is of.
    pub fn name_for(&self, number: usize, id: &str) -> String {
        let plain = self.redactor.clean(id).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("{number:03}-{}", &plain[..plain.len().min(40)])
    }

    /// `text` has been redacted as data, before it was escaped. `path` may be relative to the folder.
    pub fn save_text(&mut self, path: impl AsRef<Path>, text: Result<String>) -> Option<PathBuf> {
        let checked = text.and_then(|text| match self.redactor.is_plainly_in(&text) {
            true => Err(refusal(
                "runtime_evidence_redaction_failed",
                "a file was left out, because redaction left a secret in it",
            )),
            false => Ok(text.into_bytes()),
        });
        self.save(path.as_ref(), checked)
    }

    pub fn save_json(
        &mut self,
        path: impl AsRef<Path>,
        record: &impl Serialize,
    ) -> Option<PathBuf> {
        let json = serde_json::to_string_pretty(record).map_err(Error::internal);
        self.save_text(path, json.map(|json| self.redactor.clean_json(&json) + "\n"))
    }

    /// The camera has masked it.
    pub fn save_image(&mut self, path: impl AsRef<Path>, image: &Image) -> Option<PathBuf> {
        self.save(path.as_ref(), image.to_png())
    }

    /// Unlike other evidence, an entry that cannot be kept stops the run.
    pub fn audit(&mut self, entry: &impl Serialize) -> Result<PathBuf> {
        let path = self.folder.join(AUDIT_FILE);
        self.check_path(&path)?;
        let earlier = fs::read_to_string(&path).unwrap_or_default();
        let line = serde_json::to_string(entry).map_err(Error::internal)?;
        files::save(&path, self.redactor.clean_json(&format!("{earlier}{line}\n"))).map(|()| path)
    }

    pub fn check_path(&self, path: &Path) -> Result<()> {
        self.root.as_ref().map_or(Ok(()), |root| check_no_links(root, path))
    }

    /// The error of the last file that was left out.
    pub fn last_refusal(&mut self) -> Error {
        self.diagnostics
            .pop()
            .unwrap_or_else(|| Error::internal("a file was left out for no reason"))
    }

    fn save(&mut self, path: &Path, bytes: Result<Vec<u8>>) -> Option<PathBuf> {
        let path = self.folder.join(path);
        let saved = self.check_path(&path).and(bytes).and_then(|bytes| files::save(&path, bytes));
        saved.map(|()| path).map_err(|error| self.diagnostics.push(error)).ok()
    }
}

/// A link could lead the evidence out of the root, or retention to someone else's files.
fn check_no_links(root: &Path, path: &Path) -> Result<()> {
    match path.ancestors().take_while(|part| part.starts_with(root)).find(|part| part.is_symlink())
    {
        None if path.starts_with(root) => Ok(()),
        None => Err(refusal(
            "runtime_evidence_path_outside",
            "a file would be outside the policy's root",
        )),
        Some(link) => Err(refusal(
            "runtime_evidence_link",
            format!("{} is a link, which a policy does not follow", link.display()),
        )
        .hint("use a real folder")),
    }
}
