//! Which app a workflow runs in: a session's, one to attach to, or one to build and launch.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use xamine_base::paths::resolve;
use xamine_document::UnknownKeys;
use xamine_session::{BuildRequest, CommandLine};

use super::{Compiler, Inputs};
use crate::{
    plan::{self, AppSource},
    request::{Build, Launch, Profile, ProfileFile},
};

const PROFILE_FILES: [&str; 3] = ["xamine.test.json", "xamine.test.yaml", "xamine.test.yml"];
const STAGE_MS: std::ops::RangeInclusive<u32> = 1..=3_600_000;

/// As Windows splits a command line, but for its escapes.
pub fn split_arguments(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

impl Compiler<'_> {
    /// With the folder of its file.
    pub(super) fn profile(&mut self, inputs: &Inputs) -> Option<(Profile, PathBuf)> {
        let name = inputs.profile.as_ref().or(self.request.profile.as_ref())?;
        let named =
            self.request.profile_file_path.as_ref().map(|written| resolve(&self.base, written));
        let nearest = || {
            self.base
                .ancestors()
                .flat_map(|folder| PROFILE_FILES.map(|file| folder.join(file)))
                .find(|file| file.is_file())
        };
        let Some(file) = named.or_else(nearest) else {
            self.fault(
                "profile",
                "no xamine.test.json is beside this file or above it",
                "add one, or give profileFilePath",
            );
            return None;
        };
        let mut read: ProfileFile = xamine_document::read(&file, UnknownKeys::Refused)
            .map_err(|error| self.refused("profile", error))
            .ok()?;
        if read.version.is_some_and(|version| version != 1) {
            self.fault(
                "profile",
                format!("{} is not of version 1", file.display()),
                "update Xamine",
            );
        }
        let Some(profile) = read.profiles.remove(name) else {
            self.unknown("profile", "profile", name, read.profiles.keys().map(String::as_str));
            return None;
        };
        Some((profile, file.parent()?.to_owned()))
    }

    pub(super) fn app(
        &mut self,
        inputs: &Inputs,
        profile: Option<(Profile, PathBuf)>,
    ) -> AppSource {
        let request = self.request;
        let ways: Vec<_> = request
            .place
            .keys()
            .filter(|key| ["sessionId", "launch", "attach", "profile"].contains(key))
            .collect();
        if let [first, second, ..] = ways[..] {
            self.fault(
                second,
                format!("{first} and {second} both say which app to use"),
                "keep one",
            );
        }
        let (mut build, mut launch, base) = match profile {
            Some((profile, folder)) => (profile.build, profile.launch, folder),
            None => (request.build.clone(), request.launch.clone(), self.base.clone()),
        };
        if let Some(app) = &inputs.app {
            let own = launch.unwrap_or_default();
            let project_path = Some(app.display().to_string().replace("${", "$${"));
            let arguments = if own.command.is_some() { Launch::default() } else { own };
            (build, launch) = (
                None,
                Some(Launch { project_path, framework: None, no_build: false, ..arguments }),
            );
        }
        if build.is_some() || launch.is_some() {
            return AppSource::Launch(Box::new(self.launch(
                build.as_ref(),
                &launch.unwrap_or_default(),
                &base,
            )));
        }
        let Some(attach) = &request.attach else {
            self.is_isolated = request.isolated_state_directory.is_some();
            return AppSource::Session(self.optional_text("sessionId", &request.session_id));
        };
        let manifest =
            self.path("attach", &attach.manifest_path).map(|path| path.display().to_string());
        let target = attach
            .process_id
            .map(|pid| pid.to_string())
            .or(self.optional_text("attach", &attach.process_name))
            .or(self.optional_text("attach", &attach.session_id))
            .or(manifest);
        let argument = target
            .map(|target| ("target".to_owned(), vec![target]))
            .or(attach.latest.then(|| ("latest".to_owned(), Vec::new())));
        AppSource::Attach(CommandLine {
            command: "attach".to_owned(),
            arguments: argument.into_iter().collect(),
        })
    }

    fn launch(&mut self, build: Option<&Build>, launch: &Launch, base: &Path) -> plan::Launch {
        let request = self.request;
        let project = launch.project_path.as_ref().or(build
            .and_then(|build| build.project_path.as_ref())
            .filter(|_| launch.command.is_none()));
        let path = project.map(|written| resolve(base, &self.text("launch", written)));
        if path.is_some() == launch.command.is_some() {
            self.lacks("launch", "launch needs either projectPath or command".to_owned());
        }
        let command = self.optional_text("launch", &launch.command).map(|command| {
            match command.contains(['/', '\\']) {
                true => resolve(base, &command).display().to_string(),
                false => command,
            }
        });
        let listed = launch
            .argument_list
            .iter()
            .cloned()
            .chain(launch.arguments.iter().flat_map(|text| split_arguments(text)));
        let arguments = command
            .into_iter()
            .chain(listed.map(|argument| self.text("launch", &argument)))
            .collect();
        if launch.scaling.is_some_and(|scaling| !(1.0..=4.0).contains(&scaling)) {
            self.fault("launch", "scaling goes from 1 to 4", "");
        }
        let state_folder = self.path("isolatedStateDirectory", &request.isolated_state_directory);
        if state_folder
            .as_ref()
            .zip(self.paths.root.as_ref())
            .is_some_and(|(state, root)| state.starts_with(root))
        {
            self.fault(
                "isolatedStateDirectory",
                "the app's own files cannot be redacted, so they must be outside ownedEvidenceRoot",
                "",
            );
        }
        self.is_isolated = request.isolate_state.unwrap_or(true);
        let configuration = launch
            .configuration
            .clone()
            .or(build.and_then(|build| build.configuration.clone()))
            .unwrap_or_else(|| "Debug".to_owned());
        let framework =
            launch.framework.clone().or(build.and_then(|build| build.framework.clone()));
        plan::Launch {
            build: build.and_then(|build| {
                let project = build
                    .project_path
                    .as_ref()
                    .map(|written| resolve(base, &self.text("build", written)))
                    .or(path.clone());
                Some(BuildRequest {
                    project: self.needed("projectPath", project, "build")?,
                    configuration: build
                        .configuration
                        .clone()
                        .unwrap_or_else(|| configuration.clone()),
                    framework: build.framework.clone().or(framework.clone()),
                    no_restore: build.no_restore,
                    arguments: build
                        .argument_list
                        .iter()
                        .map(|argument| self.text("build", argument))
                        .collect(),
                    environment: self.environment("build", &build.environment),
                    ..Default::default()
                })
            }),
            build_timeout: self.duration(
                "build",
                build.and_then(|build| build.timeout_ms),
                STAGE_MS,
            ),
            path,
            arguments,
            configuration,
            framework,
            no_build: launch.no_build,
            folder: resolve(
                base,
                &self.optional_text("launch", &launch.working_directory).unwrap_or_default(),
            ),
            environment: self.environment("launch", &launch.environment),
            timeout: self.duration("launch", launch.timeout_ms, STAGE_MS),
            headless: launch.headless,
            scaling: launch.scaling,
            isolates: self.is_isolated,
            state_folder,
            output_folder: self.output_folder(launch),
            terminates: request.terminate_launched_process,
        }
    }

    fn output_folder(&mut self, launch: &Launch) -> Option<PathBuf> {
        if launch.output_directory.is_some() && self.request.evidence.policy.is_some() {
            let message = "the app's output cannot be redacted as it is written";
            self.doubt("launch", message, "take its outputDirectory out: the run keeps app.log");
            return None;
        }
        self.path("launch", &launch.output_directory)
    }

    fn environment(
        &mut self,
        key: &str,
        written: &BTreeMap<String, String>,
    ) -> BTreeMap<String, String> {
        let filled: BTreeMap<_, _> =
            written.iter().map(|(name, value)| (name.clone(), self.text(key, value))).collect();
        if filled.iter().any(|(name, value)| {
            name.is_empty() || name.contains(['=', '\0']) || value.contains('\0')
        }) {
            self.fault(key, "a variable of the environment has an impossible name or value", "");
        }
        filled
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn quoted_arguments_stay_whole(words in proptest::collection::vec("[a-c \\\\é]{0,4}", 0..4)) {
        let text: String = words.iter().map(|word| format!(" \"{word}\" ")).collect();
        proptest::prop_assert_eq!(split_arguments(&text), words);
    }
}
