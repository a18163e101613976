//! What to launch, and how. A session stores this so that it can restart the app.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
};

use xamine_base::prelude::*;
use xamine_protocol::Access;

use crate::{BuildRequest, ProcessId, ProfileChoice, launch::Additions, preview::HostKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchSpec {
    /// Without a path, the arguments are a whole command.
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The names of the caller's variables. Their values are not stored, since any may be a secret.
    pub inherited_names: BTreeSet<String>,
    pub folder: PathBuf,
    /// The caller chose `folder`, so a launch profile's does not replace it.
    #[serde(default)]
    pub is_folder_given: bool,
    /// The solution through which the project was named.
    pub solution: Option<PathBuf>,
    /// The project that `path` was built from, if the user built it.
    pub built_from: Option<PathBuf>,
    /// MSBuild properties.
    #[serde(default)]
    pub properties: BTreeMap<String, String>,
    #[serde(default)]
    pub profile: ProfileChoice,
    /// What the project added to the latest start.
    #[serde(default)]
    pub additions: Additions,
    pub configuration: String,
    pub framework: Option<String>,
    pub isolate: bool,
    /// The place of an isolated app's folders, if they are to be kept.
    pub state_folder: Option<PathBuf>,
    /// The app's output also goes to stdout.log and stderr.log in this folder.
    pub output_folder: Option<PathBuf>,
    pub private_display: bool,
    pub scaling: Option<f64>,
    pub access: Access,
    pub reveal: Vec<String>,
    /// The app ends when this process does.
    pub owner: Option<ProcessId>,
    /// The process hosts previews, and the app itself does not start.
    pub preview: Option<HostKey>,
}

impl LaunchSpec {
    /// The files in `output_folder` that get the app's stdout and stderr.
    pub const OUTPUT_FILES: [&str; 2] = ["stdout.log", "stderr.log"];

    /// Returns the build that launching `project` needs.
    pub fn build_request(&self, project: &Path) -> BuildRequest {
        BuildRequest {
            project: project.to_owned(),
            solution: self.solution.clone(),
            configuration: self.configuration.clone(),
            framework: self.framework.clone(),
            properties: self.properties.clone(),
            ..Default::default()
        }
    }

    /// The caller's arguments replace a launch profile's.
    pub(crate) fn all_arguments(&self) -> &[String] {
        if self.arguments.is_empty() { &self.additions.arguments } else { &self.arguments }
    }

    pub fn names_in_environment() -> BTreeSet<String> {
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let is_incidental = |name: &str| {
            name.starts_with("XAMINE_") || matches!(name, "_" | "OLDPWD" | "PWD" | "SHLVL")
        };
        names.filter(|name| !is_incidental(name)).collect()
    }

    /// Lists the variables that the launch passed on, and that this process does not have.
    pub fn lost_variables(&self) -> Vec<String> {
        let is_lost =
            |name: &&String| env::var_os(name).is_none() && !self.environment.contains_key(*name);
        self.inherited_names.iter().filter(is_lost).cloned().collect()
    }
}
