//! Works out which app a workflow runs in: a session's, one to attach to, or one to build and launch.

use std::{collections::BTreeMap, mem};

use xamine_base::{paths::resolve, prelude::*, text::quote};
use xamine_commands::sessions::{
    attach::Attach,
    launch::{SCALING, is_property_name},
};

use xamine_session::{BuildRequest, LaunchSpec, ProfileChoice};

use super::Compiler;
use crate::{
    limits,
    plan::{self, AppSource},
    request::{Build, Launch, Profile, ProfileFile},
};

const PROFILE_FILES: [&str; 3] = ["xamine.test.json", "xamine.test.yaml", "xamine.test.yml"];

/// Splits at spaces outside double quotes, as Windows does, but with no escapes.
pub fn split_arguments(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

impl Compiler<'_> {
    /// Returns the chosen profile and the path of its file.
    pub fn profile(&mut self) -> Option<(Profile, PathBuf)> {
        let name = self.inputs.profile.as_ref().or(self.request.profile.as_ref())?;
        let file = match &self.request.profile_file_path {
            Some(written) => Some(resolve(&self.base, written)),
            None => self
                .base
                .ancestors()
                .flat_map(|folder| PROFILE_FILES.map(|file| folder.join(file)))
                .find(|file| file.is_file()),
        };
        let Some(file) = file else {
            let message = "no xamine.test.json is beside this file or above it";
            self.hinted_mistake("profile", message, "add one, or give profileFilePath");
            return None;
        };
        let mut content: ProfileFile = self
            .checked("profile", xamine_document::read_chosen(&file, &[("profiles", Some(name))]))?;
        if content.version.is_some_and(|version| version != 1) {
            let message = format!("{} is not of version 1", file.display());
            self.hinted_mistake("profile", message, "update Xamine");
        }
        let Some(profile) = content.profiles.remove(name) else {
            self.unknown("profile", "profile", name, content.profiles.keys().map(String::as_str));
            return None;
        };
        Some((profile, file))
    }

    pub fn app(&mut self, profile: Option<(Profile, PathBuf)>) -> AppSource {
        let request = self.request;
        let mut app_keys = request
            .place
            .keys()
            .filter(|key| ["sessionId", "launch", "attach", "profile"].contains(key));
        if let Some((first, second)) = app_keys.next_tuple() {
            let message = format!("{first} and {second} both say which app to use");
            self.hinted_mistake(second, message, "keep one");
        }
        let launch = match profile {
            Some((profile, file)) => {
                let base = file.with_file_name("");
                // The profile's mistakes are in its own file.
                let workflow_file = mem::replace(&mut self.file, file);
                let launch = self.within(&profile.place, |this| {
                    this.launch(profile.build, profile.launch, &base)
                });
                self.file = workflow_file;
                launch
            }
            None => self.launch(request.build.clone(), request.launch.clone(), &self.base.clone()),
        };
        if let Some(mut launch) = launch {
            self.isolate(&mut launch.spec);
            return AppSource::Launch(Box::new(launch));
        }
        let Some(attach) = &request.attach else {
            return AppSource::Session(self.optional_text("sessionId", &request.session_id));
        };
        let target = (attach.process_id.map(|pid| pid.to_string()))
            .or(self.optional_text("attach", &attach.process_name))
            .or(self.optional_text("attach", &attach.session_id))
            .or(self.path("attach", &attach.manifest_path).map(|path| path.display().to_string()));

        AppSource::Attach(Attach {
            target,
            latest: attach.latest,
            allow_input: true,
            brief: true,
            ..Default::default()
        })
    }

    /// Returns `None` when there is nothing to launch. The paths of `build` and `launch` are relative to `base`.
    fn launch(
        &mut self,
        mut build: Option<Build>,
        launch: Option<Launch>,
        base: &Path,
    ) -> Option<plan::Launch> {
        if build.is_none() && launch.is_none() && self.inputs.app.is_none() {
            return None;
        }
        let mut launch = launch.unwrap_or_default();
        if self.inputs.app.is_some() {
            // Another app takes the file's arguments and settings, unless they belong to a command.
            let settings = if launch.command.is_some() { Launch::default() } else { launch };
            launch = Launch { project_path: None, framework: None, no_build: false, ..settings };
            build = None;
        }
        let built_project = build.as_ref().and_then(|build| {
            self.within(&build.place, |this| this.project_path(&build.project_path, base))
        });
        let mut path =
            self.within(&launch.place, |this| this.project_path(&launch.project_path, base));
        if launch.command.is_none() {
            path = self.inputs.app.clone().or(path).or(built_project.clone());
        }
        if path.is_some() == launch.command.is_some() {
            self.missing("launch", "launch needs either projectPath or command");
        }
        if let Some(build) = &build {
            launch.configuration = launch.configuration.or(build.configuration.clone());
            launch.framework = launch.framework.or(build.framework.clone());
        }
        let spec = self.within(&launch.place, |this| this.launch_spec(&launch, path, base));
        let (mut build_request, mut build_timeout) = (None, None);
        if let Some(build) = &build {
            self.within(&build.place, |this| {
                build_timeout = this.duration("timeoutMs", build.timeout_ms, limits::STAGE_MS);
                build_request = this.build_request(build, built_project, &spec);
            });
        }
        Some(plan::Launch {
            spec,
            build: build_request,
            build_timeout,
            no_build: launch.no_build,
            timeout: self.within(&launch.place, |this| {
                this.duration("timeoutMs", launch.timeout_ms, limits::STAGE_MS)
            }),
            terminates: self.request.terminate_launched_process,
        })
    }

    fn project_path(&mut self, written: &Option<String>, base: &Path) -> Option<PathBuf> {
        self.optional_text("projectPath", written).map(|text| resolve(base, &text))
    }

    fn launch_spec(&mut self, launch: &Launch, path: Option<PathBuf>, base: &Path) -> LaunchSpec {
        let mut arguments = Vec::new();
        match self.optional_text("command", &launch.command) {
            Some(program) if program.contains(['/', '\\']) => {
                arguments.push(resolve(base, &program).display().to_string())
            }
            program => arguments.extend(program),
        }
        arguments.extend(self.texts("argumentList", &launch.argument_list));
        let words = split_arguments(launch.arguments.as_deref().unwrap_or_default());
        arguments.extend(self.texts("arguments", &words));
        let folder = self.optional_text("workingDirectory", &launch.working_directory);
        LaunchSpec {
            path,
            arguments,
            configuration: launch.configuration.clone().unwrap_or_else(|| "Debug".to_owned()),
            framework: launch.framework.clone(),
            properties: self.properties(&launch.properties),
            profile: self
                .optional_text("launchProfile", &launch.launch_profile)
                .map_or(ProfileChoice::None, ProfileChoice::Named),
            is_folder_given: folder.is_some(),
            folder: resolve(base, &folder.unwrap_or_default()),
            environment: self.environment(&launch.environment),
            private_display: launch.headless,
            scaling: self.number("scaling", launch.scaling, SCALING),
            output_folder: self.output_folder(launch),
            ..Default::default()
        }
    }

    fn build_request(
        &mut self,
        build: &Build,
        project: Option<PathBuf>,
        launch: &LaunchSpec,
    ) -> Option<BuildRequest> {
        Some(BuildRequest {
            project: self.required("projectPath", project.or(launch.path.clone()), "build")?,
            configuration: build.configuration.clone().unwrap_or(launch.configuration.clone()),
            framework: build.framework.clone().or(launch.framework.clone()),
            properties: launch.properties.clone(),
            no_restore: build.no_restore,
            arguments: self.texts("argumentList", &build.argument_list),
            environment: self.environment(&build.environment),
            ..Default::default()
        })
    }

    fn isolate(&mut self, spec: &mut LaunchSpec) {
        spec.state_folder =
            self.path("isolatedStateDirectory", &self.request.isolated_state_directory);
        if let (Some(state), Some(root)) = (&spec.state_folder, &self.paths.root)
            && state.starts_with(root)
        {
            let message =
                "the app's own files cannot be redacted, so they must be outside ownedEvidenceRoot";
            self.mistake("isolatedStateDirectory", message);
        }
        spec.isolate = self.request.isolate_state.unwrap_or(true);
        self.is_isolated = spec.isolate;
    }

    fn output_folder(&mut self, launch: &Launch) -> Option<PathBuf> {
        if launch.output_directory.is_some() && self.request.evidence.policy.is_some() {
            let message = "the app's output cannot be redacted as it is written";
            self.minor_mistake(
                "outputDirectory",
                message,
                "take its outputDirectory out: the run keeps app.log",
            );
            return None;
        }
        self.path("outputDirectory", &launch.output_directory)
    }

    fn properties(&mut self, written: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        if let Some(name) = written.keys().find(|name| !is_property_name(name)) {
            self.mistake("properties", format!("{} cannot be a property's name", quote(name)));
        }
        written.iter().map(|(name, value)| (name.clone(), self.text("properties", value))).collect()
    }

    fn environment(&mut self, written: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let mut environment = BTreeMap::new();
        for (name, value) in written {
            let value = self.text("environment", value);
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                let message = "a variable of the environment has an impossible name or value";
                self.mistake("environment", message);
            }
            environment.insert(name.clone(), value);
        }
        environment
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
