//! Named previews, in a file beside the project.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use xamine_base::{
    prelude::*,
    text::{did_you_mean, nearest, quote},
};
use xamine_document::UnknownKeys;

use crate::{project::owner_of, settings::Settings};

const PROFILE_FILES: [&str; 2] = ["xamine.preview.json", "avascope.preview.json"];

/// Named previews of a project. The file is beside the project file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProfileFile {
    /// The version of this format, which is 1.
    version: Option<u32>,
    profiles: BTreeMap<String, Settings>,
}

#[derive(Default)]
pub struct ProfileChoice {
    pub profile: Option<String>,
    pub variant: Option<String>,
    pub file: Option<PathBuf>,
}

impl ProfileChoice {
    /// Returns the file of profiles that was named, or else the one beside the project.
    pub fn file_for(&self, given: &Settings) -> Result<Option<PathBuf>> {
        if let Some(file) = &self.file {
            return paths::absolute(file).map(Some);
        }
        let folder = match given.project.clone().or_else(|| owner_of(given.view.as_deref()?)) {
            Some(project) => project.with_file_name(""),
            None => paths::absolute(Path::new("."))?,
        };
        Ok(PROFILE_FILES.iter().map(|name| folder.join(name)).find(|file| file.exists()))
    }

    /// Fills in what is not given from the variant, and then from the profile.
    pub fn apply(&self, given: Settings) -> Result<Settings> {
        let Some(name) = &self.profile else { return Ok(given) };
        let path = self.file_for(&given)?.ok_or_else(|| {
            error!(InvalidArgument, "there is no {} beside the project", PROFILE_FILES[0])
                .hint("name the project, or give --profile-file")
        })?;
        let mut file: ProfileFile = xamine_document::read(&path, UnknownKeys::Refused)?;
        files::require_version(file.version.unwrap_or(1), &path)?;
        let mut profile = take(&mut file.profiles, name, "profile", &path)?;
        if let Some(name) = &self.variant {
            profile = take(&mut profile.variants, name, "variant", &path)?.over(profile);
        }

        // The project beside the file helps to find the view, but the view may belong to another.
        let named_project = given.project.clone().or(profile.project);
        profile.project = named_project.clone().or_else(|| owner_of(&path));
        profile = profile.resolved(&path.with_file_name(""))?;
        if named_project.is_none() {
            profile.project = None;
        }
        Ok(given.over(profile))
    }
}

fn take(
    all: &mut BTreeMap<String, Settings>,
    name: &str,
    kind: &str,
    path: &Path,
) -> Result<Settings> {
    all.remove(name).ok_or_else(|| {
        let near = nearest(name, all.keys().map(String::as_str));
        let hint = did_you_mean(near, &format!("add the {kind}"));
        error!(InvalidArgument, "{} has no {kind} {}", path.display(), quote(name))
            .lines(all.keys().take(20).cloned())
            .hint(hint)
    })
}
