//! The record by which a step's input is sent at most once while its key is live.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xamine_base::{Dispatched, Error, ErrorCode, IoContext, Progress, Result, clock, files};
use xamine_session::{Session, storage};

use super::vault::{KEYS_FOLDER, Vault};
use crate::plan::{Idempotency, Node};

/// It is held from before the input until its outcome is known, so that two runs do not both send it.
pub(super) struct Claim {
    path: PathBuf,
    record: Record,
    _lock: fs::File,
}

pub(super) enum Lookup {
    New(Claim),
    Recorded { output: Vec<String>, error: Option<Error> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    signature: String,
    expires_unix_millis: u64,
    /// Absent from the moment before the input until the step has ended.
    output: Option<Vec<String>>,
    failure: Option<(ErrorCode, String)>,
}

pub(super) fn look_up(
    key: &Idempotency,
    node: &Node,
    session: &Session,
    vault: &Vault,
    progress: &Progress,
) -> Result<Lookup> {
    let run = session.run();
    let folder = if vault.has_policy() { &vault.folder } else { &run.folder }.join(KEYS_FOLDER);
    // With the token in it, a hash cannot be used to guess what the step typed.
    let digest = |text: &str| {
        run.fingerprint().map(|salt| hex::encode(Sha256::digest(format!("{salt}\n{text}"))))
    };
    let path = folder.join(digest(&key.key)?).with_extension("json");
    vault.check_path(&path)?;
    fs::create_dir_all(&folder).cannot("create", &folder)?;
    let lock = files::lock(
        &path.with_extension("lock"),
        "waiting for another run with the same idempotencyKey",
        progress,
    )?;
    let signature = digest(&node.signature())?;
    Ok(
        match storage::read_record::<Record>(&path)?
            .filter(|record| record.expires_unix_millis > clock::now_millis())
        {
            Some(record) if record.signature != signature => {
                let message =
                    "its idempotencyKey is still live for a step that does something else";
                return Err(Error::new(ErrorCode::ActionRefused, message)
                    .reason("semantic_workflow_idempotency_conflict")
                    .hint("give this step a key of its own"));
            }
            Some(Record { output: Some(output), failure, .. }) => Lookup::Recorded {
                output,
                error: failure.map(|(code, message)| Error::new(code, message)),
            },
            Some(_) => {
                let mut error = Error::new(
                    ErrorCode::OutcomeNotReached,
                    "an earlier run was cut off in this step",
                )
                .hint("check the app, and use a new idempotencyKey");
                error.details.dispatched = Some(Dispatched::Unknown);
                Lookup::Recorded { output: Vec::new(), error: Some(error) }
            }
            None => {
                let record = Record {
                    signature,
                    expires_unix_millis: clock::now_millis() + key.life.as_millis() as u64,
                    output: None,
                    failure: None,
                };
                storage::write_record(&path, &record)?;
                Lookup::New(Claim { path, record, _lock: lock })
            }
        },
    )
}

impl Claim {
    /// A step that failed before its input may be tried again.
    pub fn settle(mut self, output: &[String], error: Option<&Error>, vault: &Vault) -> Result<()> {
        if error
            .is_some_and(|error| matches!(error.details.dispatched, None | Some(Dispatched::No)))
        {
            return fs::remove_file(&self.path).cannot("remove", &self.path);
        }
        self.record.output = Some(output.iter().map(|line| vault.redactor.clean(line)).collect());
        self.record.failure = error.map(|error| (error.code, vault.redactor.clean(&error.message)));
        storage::write_record(&self.path, &self.record)
    }
}
