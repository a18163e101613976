//! A request object. Xamine's commands read it as it is, and this reads only the keys that an answer needs.

use serde::de::DeserializeOwned;
use xamine_document::{Mistake, Strictness};
use xamine_protocol::Rect;

use super::{
    scope::{FolderArgs, in_folder},
    values::object_or_file,
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct RequestArgs {
    /// As `xamine help workflows` describes it; on the command line, a file
    #[arg(long, value_name = "JSON")]
    request: String,
    #[command(flatten)]
    folder: FolderArgs,
}

/// The keys that an answer repeats, and the one that says where the sessions are.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Head {
    pub request_id: Option<String>,
    pub session_id: Option<String>,
    top_level_id: Option<String>,
    #[serde(skip_serializing)]
    launch: Launch,
    #[serde(skip_serializing)]
    pub audit_kinds: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Launch {
    manifest_directory: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditScope {
    scope_node_id: Option<String>,
    scope_name: Option<String>,
    scope_automation_id: Option<String>,
    scope_source_path: Option<String>,
    scope_region: Option<Rect>,
    only_changed_nodes: Option<bool>,
}

impl RequestArgs {
    /// Reads what it can. The command that runs the request reports what is wrong with it.
    pub fn read<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let (object, path) = object_or_file(&self.request);
        let bytes = xamine_document::given_or_read(object, path)?;
        let read = xamine_document::parse_with_recovery(&bytes, path, Strictness::Strict);
        Ok(read.value.unwrap_or_default())
    }

    pub fn enter(&self, cx: &Context, head: &Head) -> Result<Context> {
        in_folder(cx, self.folder.path().or(head.launch.manifest_directory.as_deref()))
    }

    /// Gives either the request's text or its file.
    pub fn inline_or_file(&self) -> (Option<String>, Option<PathBuf>) {
        match object_or_file(&self.request) {
            (Some(object), _) => (Some(object.to_owned()), None),
            (None, file) => (None, Some(file.to_owned())),
        }
    }
}

pub fn mistake_text(mistake: &Mistake) -> String {
    format!("{}: {}", mistake.place, mistake.message)
}
