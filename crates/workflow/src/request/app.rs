//! How a scenario gets its app.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_document::Place;

use super::{Scalar, is_default};

/// Named ways to build and launch, which scenarios share.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Xamine test profiles")]
pub struct ProfileFile {
    /// The version of this format, which is 1.
    pub version: Option<u32>,
    pub profiles: BTreeMap<String, Profile>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub build: Option<Build>,
    pub launch: Option<Launch>,
    /// These replace the workflow's variables of the same names.
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub variables: BTreeMap<String, String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Build {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub project_path: Option<String>,
    pub configuration: Option<String>,
    pub framework: Option<String>,
    /// It has effect from the second build on, since Xamine builds in a folder of its own.
    pub no_restore: bool,
    /// More arguments for `dotnet build`.
    pub argument_list: Vec<String>,
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub environment: BTreeMap<String, String>,
    pub timeout_ms: Option<u32>,
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(transform = xamine_document::or_text)]
pub struct Launch {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    /// A project, folder, solution, dll or executable.
    #[serde(alias = "$text")]
    pub project_path: Option<String>,
    /// A program to run instead of a project.
    pub command: Option<String>,
    pub argument_list: Vec<String>,
    /// The arguments as one text, split at spaces outside double quotes.
    pub arguments: Option<String>,
    pub configuration: Option<String>,
    pub framework: Option<String>,
    /// MSBuild properties, such as `Platform: x64`.
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub properties: BTreeMap<String, String>,
    /// The profile of the project's launchSettings.json. With none named, none applies.
    pub launch_profile: Option<String>,
    /// Run what `build` has built, or else what is in the project's bin folder.
    pub no_build: bool,
    pub working_directory: Option<String>,
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub environment: BTreeMap<String, String>,
    /// How long the app may take to show a window.
    pub timeout_ms: Option<u32>,
    /// Use a private display even when there is one.
    pub headless: bool,
    pub scaling: Option<f64>,
    /// The app's output also goes to stdout.log and stderr.log here, unredacted.
    pub output_directory: Option<String>,
}

/// With no key, the only app that is running.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Attach {
    pub session_id: Option<String>,
    pub process_id: Option<u32>,
    pub process_name: Option<String>,
    pub manifest_path: Option<String>,
    pub latest: bool,
}
