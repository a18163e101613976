//! Keeps the records that let a step send its input at most once while its key is live.

use std::fs;

use sha2::{Digest, Sha256};
use xamine_base::{clock, prelude::*};
use xamine_driver::Redactor;
use xamine_session::storage;

use super::Runner;
use crate::{
    evidence::KEYS_FOLDER,
    plan::{Idempotency, Node},
    results::StepResult,
};

/// The lock on a key. It is held until the step has ended, so that two runs do not both send the input.
pub struct Claim {
    path: PathBuf,
    record: Record,
    _lock: fs::File,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    signature: String,
    expires_unix_millis: u64,
    /// This is `None` until the step has ended.
    output: Option<Vec<String>>,
    failure: Option<(ErrorCode, String)>,
}

impl Runner<'_> {
    /// Returns `None` when the step has been run before. Its recorded output is then in `result`, and its error is returned.
    pub fn claim(
        &self,
        key: &Idempotency,
        node: &Node,
        result: &mut StepResult,
    ) -> Result<Option<Claim>> {
        let (run, evidence) = (self.session.run(), &self.evidence);
        let folder =
            if evidence.has_policy() { &evidence.path } else { &run.folder }.join(KEYS_FOLDER);
        // The salt keeps anyone from using a hash to guess what the step typed.
        let salt = run.fingerprint()?;
        let digest = |text: &str| hex::encode(Sha256::digest(format!("{salt}\n{text}")));
        let path = folder.join(digest(&key.key)).with_extension("json");
        evidence.check_path(&path)?;
        fs::create_dir_all(&folder).cannot("create", &folder)?;
        let lock = files::lock(
            &path.with_extension("lock"),
            "waiting for another run with the same idempotencyKey",
            &self.cx.host.progress,
        )?;

        let signature = digest(&node.signature());
        let now = clock::now_millis();
        let Some(record) = storage::read_record::<Record>(&path)?
            .filter(|record| record.expires_unix_millis > now)
        else {
            let expires_unix_millis = now + key.life.as_millis() as u64;
            let record = Record { signature, expires_unix_millis, output: None, failure: None };
            storage::write_record(&path, &record)?;
            return Ok(Some(Claim { path, record, _lock: lock }));
        };
        if record.signature != signature {
            return Err(error!(
                ActionRefused,
                "its idempotencyKey is still live for a step that does something else"
            )
            .reason("semantic_workflow_idempotency_conflict")
            .hint("give this step a key of its own"));
        }
        result.idempotency_replay = true;
        let Some(output) = record.output else {
            return Err(error!(OutcomeNotReached, "an earlier run was cut off in this step")
                .hint("check the app, and use a new idempotencyKey")
                .dispatched(Dispatched::Unknown));
        };
        result.output = output;
        record.failure.map_or(Ok(None), |(code, message)| Err(Error::new(code, message)))
    }
}

impl Claim {
    /// Records how the step ended. A step that failed before its input leaves no record, so it can be tried again.
    pub fn finish(
        mut self,
        output: &[String],
        error: Option<&Error>,
        redactor: &Redactor,
    ) -> Result<()> {
        if error
            .is_some_and(|error| matches!(error.details.dispatched, None | Some(Dispatched::No)))
        {
            return fs::remove_file(&self.path).cannot("remove", &self.path);
        }
        self.record.output = Some(output.iter().map(|line| redactor.clean(line)).collect());
        self.record.failure = error.map(|error| (error.code, redactor.clean(&error.message)));
        storage::write_record(&self.path, &self.record)
    }
}
