//! What `dotnet run` adds to a launch: a profile's arguments, variables and working folder.

mod arguments;
mod file;

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
};

use xamine_base::{paths::shown, prelude::*, text::quote};

use crate::{
    BuildOutput, LaunchSpec, isolation, launch_secrets::masked_arguments, projects,
    wine_paths::windows_path,
};
use file::Profile;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ProfileChoice {
    #[default]
    None,
    /// The first profile that starts the project, if there is one.
    First,
    Named(String),
}

/// What the project added to one start of the app. It has nothing that the caller gave in its place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Additions {
    pub profile: Option<String>,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub folder: Option<PathBuf>,
    pub warnings: Vec<String>,
}

/// How a launch differs from its command line, with no secret in it.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StartReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch_profile: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub launch_notes: Vec<String>,
}

/// The app that a profile is read for.
pub(super) struct App<'a> {
    pub project: Option<&'a Path>,
    pub assembly: Option<&'a Path>,
    pub output: BuildOutput,
    pub is_under_wine: bool,
}

/// A profile that was asked for by name must be there. This is checked before the build, which is slow.
pub(super) fn check(choice: &ProfileChoice, project: Option<&Path>) -> Result<()> {
    let ProfileChoice::Named(name) = choice else { return Ok(()) };
    let project = project.ok_or_else(|| {
        Error::invalid_argument("only a project has launch profiles")
            .hint("launch the project, or name no profile")
    })?;
    file::find(project, Some(name)).map(drop)
}

impl Additions {
    pub(super) fn of(spec: &LaunchSpec, app: &App<'_>) -> Result<Self> {
        let mut additions = Self::default();
        let name = match &spec.profile {
            ProfileChoice::Named(name) => Some(name.as_str()),
            _ => None,
        };
        if let Some(project) = app.project.filter(|_| spec.profile != ProfileChoice::None) {
            // `dotnet run` also starts the app when the file is wrong.
            let found = match file::find(project, name) {
                Err(error) if name.is_none() => {
                    additions
                        .warnings
                        .push(format!("no launch profile applies: {}", error.message));
                    None
                }
                found => found?,
            };
            let (name, profile) = found.unzip();
            additions.profile = name;
            additions.take(profile.unwrap_or_default(), spec, project, app);
        }
        let folder = additions.folder.as_ref().unwrap_or(&spec.folder);
        additions.warnings.extend(missing_settings(folder, app).filter(|_| spec.preview.is_none()));
        Ok(additions)
    }

    fn take(&mut self, profile: Profile, spec: &LaunchSpec, project: &Path, app: &App<'_>) {
        let mut unknown = BTreeSet::new();
        let mut expand = |text: &str, is_under_wine: bool| {
            let text = arguments::expand(text, ["%", "%"], variable);
            arguments::expand(&text, ["$(", ")"], |name| {
                let value = property(name, spec, project, app, is_under_wine);
                unknown.extend(value.is_none().then(|| format!("$({name})")));
                value
            })
        };
        let output = app.output.clone();
        if spec.arguments.is_empty() {
            let line = given(Some(output.start_arguments)).or(profile.command_line_args);
            // A folder's name may have spaces, so it is put in after the split.
            let words = arguments::split(&line.unwrap_or_default());
            self.arguments = words.iter().map(|word| expand(word, app.is_under_wine)).collect();
        }
        let urls =
            given(profile.application_url).map(|urls| ("ASPNETCORE_URLS".to_owned(), Some(urls)));
        for (name, value) in urls.into_iter().chain(profile.environment_variables) {
            let is_given = spec.environment.keys().any(|own| own.eq_ignore_ascii_case(&name))
                || (spec.isolate && !app.is_under_wine && isolation::sets(&name));
            if let Some(value) = value.filter(|_| !is_given && !name.is_empty()) {
                self.environment.insert(name, expand(&value, app.is_under_wine));
            }
        }
        let written = given(profile.working_directory).or(given(Some(output.run_folder)));
        if let Some(written) = written.filter(|_| !spec.is_folder_given) {
            let folder = paths::resolve(&project.with_file_name(""), &expand(&written, false));
            if folder.is_dir() {
                self.folder = Some(folder);
            } else {
                self.warnings.push(format!("the project's working folder {} does not exist, so the app runs in the current one", quote(&written)));
            }
        }
        if !unknown.is_empty() {
            self.warnings.push(format!(
                "the launch profile's {} stays as it is written: give its value with --property",
                unknown.iter().join(", ")
            ));
        }
    }

    pub fn report(&self) -> StartReport {
        let mut parts = Vec::new();
        if !self.arguments.is_empty() {
            parts
                .push(format!("arguments {}", quote(&masked_arguments(&self.arguments).join(" "))));
        }
        if !self.environment.is_empty() {
            parts.push(format!("sets {}", self.environment.keys().join(", ")));
        }
        parts.extend(self.folder.iter().map(|folder| format!("runs in {}", shown_folder(folder))));
        let source = match &self.profile {
            Some(name) => format!("launch profile {}", quote(name)),
            None => "from the project".to_owned(),
        };
        let summary = (!parts.is_empty()).then(|| format!("{source}: {}", parts.join("; ")));
        let launch_notes = summary.into_iter().chain(self.warnings.iter().cloned()).collect();
        StartReport { launch_profile: self.profile.clone(), launch_notes }
    }
}

impl StartReport {
    pub fn lines(&self) -> Vec<String> {
        self.launch_notes.clone()
    }
}

fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok()
}

/// Gives the MSBuild properties that profiles commonly use. MSBuild would also take a variable for one.
fn property(
    name: &str,
    spec: &LaunchSpec,
    project: &Path,
    app: &App<'_>,
    is_under_wine: bool,
) -> Option<String> {
    let path =
        |path: &Path| if is_under_wine { windows_path(path) } else { path.display().to_string() };
    let folder_of = |file: &Path| {
        let separator = if is_under_wine { '\\' } else { std::path::MAIN_SEPARATOR };
        Some(format!("{}{separator}", path(file.parent()?)))
    };
    if let Some((_, value)) = spec.properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))
    {
        return Some(value.clone());
    }
    match name.to_lowercase().as_str() {
        "projectdir" => folder_of(project),
        "msbuildprojectdirectory" => project.parent().map(path),
        "projectname" | "msbuildprojectname" => Some(paths::stem(project)),
        "solutiondir" => {
            folder_of(&spec.solution.clone().or_else(|| projects::solution_of(project))?)
        }
        "targetdir" | "outdir" | "outputpath" => folder_of(app.assembly?),
        "targetpath" => app.assembly.map(path),
        "configuration" => Some(spec.configuration.clone()),
        _ => variable(name),
    }
}

/// An app that reads its settings from the working folder starts without them, and nothing else would say so.
fn missing_settings(folder: &Path, app: &App<'_>) -> Option<String> {
    const FILE: &str = "appsettings.json";
    let in_output = app.assembly?.with_file_name(FILE);
    if !in_output.is_file() || folder.join(FILE).exists() {
        return None;
    }
    let in_project =
        app.project.map(|project| project.with_file_name(FILE)).filter(|file| file.is_file());
    let home = shown_folder(in_project.unwrap_or(in_output).parent()?);
    Some(format!(
        "the build has an {FILE}, and the working folder has none: if the app looks there, launch with --cwd {}",
        xamine_base::words::shown(&home)
    ))
}

fn shown_folder(folder: &Path) -> String {
    Some(shown(folder)).filter(|text| !text.is_empty()).unwrap_or_else(|| ".".to_owned())
}
