//! Named previews, in a file beside the project.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Deserialize;
use xamine_base::{
    Error, Result, paths,
    text::{nearest, quote},
};
use xamine_document::UnknownKeys;
use xamine_session::preview::owner_of;

use super::settings::Settings;

const PROFILE_FILES: [&str; 2] = ["xamine.preview.json", "avascope.preview.json"];

/// Named previews of a project. The file stands beside it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ProfileFile {
    /// The version of this format, which is 1.
    version: Option<u32>,
    profiles: BTreeMap<String, Settings>,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ProfileChoice {
    /// Start from this profile of xamine.preview.json
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// And from this variant of it
    #[arg(long, value_name = "NAME", requires = "profile")]
    pub variant: Option<String>,
    /// The file of profiles, if it is not beside the project
    #[arg(long, value_name = "FILE", requires = "profile")]
    pub profile_file: Option<PathBuf>,
}

impl ProfileChoice {
    /// The file that `own` would take its profile from.
    pub fn file_for(&self, own: &Settings) -> Result<Option<PathBuf>> {
        let project = own.project.clone().or_else(|| owner_of(own.view.as_deref()?));
        let folder = project.map_or_else(
            || paths::absolute(Path::new(".")),
            |project| Ok(project.with_file_name("")),
        )?;
        let beside =
            || PROFILE_FILES.iter().map(|name| folder.join(name)).find(|file| file.exists());
        Ok(self.profile_file.as_deref().map(paths::absolute).transpose()?.or_else(beside))
    }

    /// `own` over the variant, over the profile.
    pub fn under(&self, own: Settings) -> Result<Settings> {
        let Some(name) = &self.profile else { return Ok(own) };
        let path = self.file_for(&own)?.ok_or_else(|| {
            Error::invalid_argument(format!("there is no {} beside the project", PROFILE_FILES[0]))
                .hint("name the project, or give --profile-file")
        })?;
        let mut file: ProfileFile = xamine_document::read(&path, UnknownKeys::Refused)?;
        xamine_base::files::require_version(file.version.unwrap_or(1), &path)?;
        let mut profile = take(&mut file.profiles, name, "profile", &path)?;
        let variant = self
            .variant
            .as_ref()
            .map(|name| take(&mut profile.variants, name, "variant", &path))
            .transpose()?;
        let chosen = variant.unwrap_or_default().over(profile);
        let project = own.project.clone().or(chosen.project.clone()).or_else(|| owner_of(&path));
        let is_implied = own.project.is_none() && chosen.project.is_none();
        let chosen = Settings { project, ..chosen }.within(&path.with_file_name(""))?;
        Ok(own.over(Settings { project: chosen.project.filter(|_| !is_implied), ..chosen }))
    }
}

fn take(
    all: &mut BTreeMap<String, Settings>,
    name: &str,
    kind: &str,
    path: &Path,
) -> Result<Settings> {
    all.remove(name).ok_or_else(|| {
        let near = nearest(name, all.keys().map(String::as_str))
            .map(|near| format!("did you mean {near}?"));
        Error::invalid_argument(format!("{} has no {kind} {}", path.display(), quote(name)))
            .lines(all.keys().take(20).cloned())
            .hint(near.unwrap_or_else(|| format!("add the {kind}")))
    })
}
