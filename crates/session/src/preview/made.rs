//! The build that a host runs, and whether it is still good.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, Result, clock, files, paths};

use super::{HostKey, HostSettings, Sources, app, sources};
use crate::{BuildRequest, built_output, dotnet, os, program, storage};

/// A build, and the sources that it was made of.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Made {
    pub key: HostKey,
    /// The project that runs.
    pub app: PathBuf,
    /// That one, and all that went into it.
    pub projects: Vec<PathBuf>,
    pub assembly: PathBuf,
    pub unix_millis: u64,
    sources: Sources,
}

impl Made {
    pub fn get(key: &HostKey, settings: &HostSettings<'_>) -> Result<Self> {
        let folder = storage::cache_folder()?.join("previews").join(key.digest());
        os::create_private_folders(&folder)?;
        let record = folder.join("build.json");
        let earlier = storage::read_record::<Self>(&record)
            .ok()
            .flatten()
            .filter(|earlier| earlier.assembly.exists() && earlier.app.exists());
        if let Some(good) = earlier.filter(|earlier| {
            !settings.rebuilds && earlier.is_good_for(&Sources::of(&earlier.projects))
        }) {
            return Ok(good);
        }
        let request = |project: &Path| BuildRequest {
            project: project.to_owned(),
            configuration: key.configuration.clone(),
            framework: key.framework.clone().filter(|_| !project.starts_with(&folder)),
            folder: key.build_root.clone(),
            allows_library: true,
            ..Default::default()
        };
        let own = key.project.as_deref().and_then(app::that_runs);
        let ready = match (&key.assembly, own.as_ref().or(key.project.as_ref())) {
            (None, Some(project)) if key.no_build => {
                Some(built_output(project, &key.configuration, key.framework.as_deref())?)
            }
            (given, _) => given.clone(),
        };
        let (app, ready) = match (own, ready) {
            (own, Some(ready)) if program::runtime_major(&ready).is_some() => {
                (own.or(key.project.clone()).unwrap_or_else(|| ready.clone()), Some(ready))
            }
            (Some(own), None) => (own, None),
            (_, library) => {
                let built = |project: &PathBuf| {
                    dotnet::build(&request(project), settings.progress).map(|build| build.assembly)
                };
                let is_ready = library.is_some();
                let library = library
                    .map(Ok)
                    .or_else(|| key.project.as_ref().filter(|_| !key.is_wpf).map(built))
                    .transpose()?;
                (app::write_stand_in(&folder, key, library.as_deref(), is_ready)?, None)
            }
        };
        let started = clock::now_millis();
        let assembly = ready.map_or_else(
            || dotnet::build(&request(&app), settings.progress).map(|build| build.assembly),
            Ok,
        )?;
        if program::runtime_major(&assembly).is_none_or(|major| major < 6) {
            let message = format!(
                "{} is no app for .NET 6 or newer, which a preview needs",
                assembly.display()
            );
            return Err(Error::new(ErrorCode::PreviewFailed, message)
                .reason("host")
                .hint("name the app with --project, or use xamine launch"));
        }
        let output = request(&app).output_folder()?;
        let projects = [vec![app.clone()], sources::restored_in(&output)].concat();
        let made = Self {
            key: key.clone(),
            unix_millis: newest_beside(&assembly),
            sources: Sources::of(&projects).before(started + 1),
            app,
            projects,
            assembly,
        };
        storage::write_record(&record, &made).map(|()| made)
    }

    /// Its user builds it, so only its age says what it was made of.
    pub fn is_ready_made(&self) -> bool {
        (self.key.no_build || self.key.assembly.is_some())
            && self.app.file_name() != Some(app::STAND_IN.as_ref())
    }

    pub fn is_good_for(&self, now: &Sources) -> bool {
        if self.is_ready_made() {
            newest_beside(&self.assembly) == self.unix_millis
        } else {
            self.sources.has_code_of(now)
        }
    }

    pub fn edited(&self, now: &Sources) -> BTreeSet<PathBuf> {
        let is_edited = |file: &&Path| match self.is_ready_made() {
            true => clock::modified_millis(file) > Some(self.unix_millis),
            false => self.sources.stamp_of(file) != now.stamp_of(file),
        };
        now.xaml_files().filter(is_edited).map(Path::to_owned).collect()
    }
}

/// A library can be built anew without the app that uses it.
fn newest_beside(assembly: &Path) -> u64 {
    let libraries = files::entries(&assembly.with_file_name(""))
        .into_iter()
        .filter(|file| paths::has_extension(file, &["dll"]));
    libraries.filter_map(|file| clock::modified_millis(&file)).max().unwrap_or(0)
}
