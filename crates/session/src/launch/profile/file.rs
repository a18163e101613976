//! Finds a profile in a project's `launchSettings.json`.

use indexmap::IndexMap;
use xamine_base::{
    paths::shown,
    prelude::*,
    text::{did_you_mean, nearest, quote},
};
use xamine_document::UnknownKeys;

use crate::process::program_name;

#[derive(Default, Deserialize)]
#[serde(default)]
struct LaunchSettingsFile {
    profiles: IndexMap<String, Profile>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Profile {
    command_name: Option<String>,
    pub command_line_args: Option<String>,
    pub environment_variables: IndexMap<String, Option<String>>,
    pub working_directory: Option<String>,
    pub application_url: Option<String>,
}

impl Profile {
    /// The other kinds start some other program, such as a web server or a container.
    fn starts_project(&self) -> bool {
        self.command_name.as_deref() == Some("Project")
    }
}

/// Returns the profile of that name. With no name, it is the first that starts the project, if there is one.
pub(super) fn find(project: &Path, name: Option<&str>) -> Result<Option<(String, Profile)>> {
    let folder =
        if paths::has_extension(project, &["vbproj"]) { "My Project" } else { "Properties" };
    let usual = project.with_file_name(folder).join("launchSettings.json");
    let Some(path) =
        [usual.clone(), project.with_extension("run.json")].into_iter().find(|path| path.exists())
    else {
        return match name {
            None => Ok(None),
            Some(_) => {
                Err(error!(InvalidArgument, "{} has no launch profiles", program_name(project))
                    .hint(format!("write them in {}", shown(&usual))))
            }
        };
    };
    let LaunchSettingsFile { mut profiles } = xamine_document::read(&path, UnknownKeys::Ignored)?;
    let Some(name) = name else {
        return Ok(profiles.into_iter().find(|(_, profile)| profile.starts_project()));
    };
    let index = profiles
        .get_index_of(name)
        .or_else(|| profiles.keys().position(|own| own.to_lowercase() == name.to_lowercase()));
    let usable = profiles
        .iter()
        .filter(|(_, profile)| profile.starts_project())
        .map(|(name, _)| name.as_str())
        .collect_vec();
    let listed = match usable[..] {
        [] => "add a profile whose commandName is Project".to_owned(),
        _ => format!(
            "those that start the project are {}",
            usable.iter().map(|name| quote(name)).join(", ")
        ),
    };
    let near = nearest(name, usable).map(quote);
    match index.and_then(|index| profiles.swap_remove_index(index)) {
        Some((name, profile)) if profile.starts_project() => Ok(Some((name, profile))),
        Some((name, _)) => Err(error!(InvalidArgument, "the launch profile {} does not start the project, since its commandName is not Project", quote(&name)).hint(listed)),
        None => Err(error!(InvalidArgument, "{} has no profile {}", shown(&path), quote(name)).hint(did_you_mean(near, &listed))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(file: &str, project: &str, name: Option<&str>) -> Result<Option<String>> {
        let root = tempfile::tempdir().unwrap();
        let text = r#"{ "$schema": "x", "iisSettings": {}, "profiles": { // Users write comments too.
            "WSL": { "commandName": "WSL2" },
            "Zed": { "commandName": "Project", "nativeDebugging": true, "environmentVariables": { "N": 1, "E": null } },
            "Alpha": { "commandName": "Project", "commandLineArgs": null }, } }"#;
        files::save(&root.path().join(file), format!("\u{feff}{text}")).unwrap();
        Ok(find(&root.path().join(project), name)?.map(|(name, _)| name))
    }

    #[test]
    fn the_first_that_starts_the_project_is_the_default() {
        for (file, project) in [
            ("Properties/launchSettings.json", "A.fsproj"),
            ("My Project/launchSettings.json", "A.vbproj"),
            ("My.App.run.json", "My.App.csproj"),
        ] {
            assert_eq!(found(file, project, None).unwrap().unwrap(), "Zed");
        }
        assert_eq!(found("other.json", "A.csproj", None).unwrap(), None);
    }

    #[test]
    fn a_named_profile_is_found_or_refused() {
        let named = |name| {
            found("Properties/launchSettings.json", "A.csproj", Some(name))
                .map_or_else(|error| error.to_string(), Option::unwrap)
        };
        assert_eq!(named("ALPHA"), "Alpha");
        assert!(named("Alpah").contains(r#"did you mean "Alpha""#), "{}", named("Alpah"));
        assert!(named("WSL").contains(r#"those that start the project are "Zed", "Alpha""#));
    }
}
