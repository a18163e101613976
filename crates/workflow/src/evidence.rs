//! A run's folder. Every file of evidence goes through here, and is either redacted or not written.

mod retention;

use std::fs;

use xamine_base::{Progress, prelude::*};
use xamine_driver::Redactor;
use xamine_image::Image;

use crate::{plan::Plan, request::Policy};

const AUDIT_FILE: &str = "action-audit.jsonl";
pub const LOCK_FILE: &str = ".xamine-lock";
pub const KEYS_FOLDER: &str = "idempotency";

pub struct EvidenceFolder {
    pub path: PathBuf,
    /// The policy's root, if there is a policy.
    root: Option<PathBuf>,
    pub redactor: Redactor,
    /// The reasons why files were left out.
    pub diagnostics: Vec<Error>,
    /// The pictures for the trace, as PNG files.
    pub trace_pictures: Vec<Vec<u8>>,
    _lock: fs::File,
}

pub fn refusal(reason: &'static str, message: impl Into<String>) -> Error {
    Error::new(ErrorCode::EvidenceRefused, message).reason(reason)
}

impl EvidenceFolder {
    pub fn open(plan: &Plan, progress: &Progress) -> Result<Self> {
        let (path, root) = (plan.paths.run.clone(), plan.paths.root.clone());
        let lock_path = path.join(LOCK_FILE);
        match &root {
            Some(root) => {
                check_no_links(root, &lock_path)?;
                retention::claim(root, &path)?;
            }
            None => fs::create_dir_all(&path).cannot("create", &path)?,
        }
        let lock = files::lock(&lock_path, "waiting for another run in the same folder", progress)?;
        if root.is_some() {
            // What an earlier run left was redacted under an earlier policy.
            retention::empty(&path, &[AUDIT_FILE, KEYS_FOLDER])?;
        }
        Ok(Self {
            path,
            root,
            redactor: plan.secrets.clone(),
            diagnostics: Vec::new(),
            trace_pictures: Vec::new(),
            _lock: lock,
        })
    }

    pub fn has_policy(&self) -> bool {
        self.root.is_some()
    }

    /// Deletes the other runs that the policy no longer keeps, and returns how many.
    pub fn delete_old_runs(&mut self, policy: &Policy) -> usize {
        let Some(root) = &self.root else { return 0 };
        let deleted = retention::enforce(policy, root, &self.path);
        self.note_error(deleted).unwrap_or(0)
    }

    /// Saves a text whose content was redacted before it was escaped. `path` may be relative to the folder.
    pub fn save_text(&mut self, path: impl AsRef<Path>, text: Result<String>) -> Option<PathBuf> {
        let saved = text.and_then(|text| {
            if self.redactor.is_plainly_in(&text) {
                return Err(refusal(
                    "runtime_evidence_redaction_failed",
                    "a file was left out, because redaction left a secret in it",
                ));
            }
            self.write(path.as_ref(), text)
        });
        self.note_error(saved)
    }

    pub fn save_json(
        &mut self,
        path: impl AsRef<Path>,
        record: &impl Serialize,
    ) -> Option<PathBuf> {
        let json = serde_json::to_string_pretty(record).map_err(Error::internal);
        self.save_text(path, json.map(|json| self.redactor.clean_json(&json) + "\n"))
    }

    /// Saves a picture that was masked when it was taken.
    pub fn save_image(&mut self, path: impl AsRef<Path>, image: &Image) -> Option<PathBuf> {
        let saved = self.try_save_image(path.as_ref(), image);
        self.note_error(saved)
    }

    /// Saves a picture that a step must not pass without.
    pub fn try_save_image(&self, path: &Path, image: &Image) -> Result<PathBuf> {
        self.write(path, image.to_png()?)
    }

    /// Unlike other evidence, an entry that cannot be saved stops the run.
    pub fn append_to_audit(&self, entry: &impl Serialize) -> Result<PathBuf> {
        let path = self.path.join(AUDIT_FILE);
        self.check_path(&path)?;
        let earlier = files::read_if_present(&path)?.unwrap_or_default();
        let line = serde_json::to_string(entry).map_err(Error::internal)?;
        let lines = format!("{}{line}\n", String::from_utf8_lossy(&earlier));
        self.write(&path, self.redactor.clean_json(&lines))
    }

    pub fn check_path(&self, path: &Path) -> Result<()> {
        self.root.as_ref().map_or(Ok(()), |root| check_no_links(root, path))
    }

    fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(path);
        self.check_path(&path)?;
        files::save(&path, bytes)?;
        Ok(path)
    }

    pub fn note_error<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }
}

/// A link could lead the evidence out of the root, or lead retention to someone else's files.
pub fn check_no_links(root: &Path, path: &Path) -> Result<()> {
    if !path.starts_with(root) {
        return Err(refusal(
            "runtime_evidence_path_outside",
            "a file would be outside the policy's root",
        ));
    }
    if let Some(link) =
        path.ancestors().take_while(|part| part.starts_with(root)).find(|part| part.is_symlink())
    {
        let message = format!("{} is a link, which a policy does not follow", link.display());
        return Err(refusal("runtime_evidence_link", message).hint("use a real folder"));
    }
    Ok(())
}
