//! Gives an app empty folders of its own, in the place of the user's.

mod check;
mod layout;

use std::{collections::BTreeMap, env, fs};

use xamine_base::prelude::*;
use xamine_protocol::DataFolders;

use crate::{LaunchSpec, Origin, Run, Session, os, storage, wine};
use check::Check;
use layout::{Layout, System};

pub use check::IsolationReport;

const RELIED_ON_FILE: &str = "relied-on-isolation.json";

#[derive(Serialize, Deserialize)]
struct ReliedOn {
    folder: PathBuf,
}

/// Makes the folders of an isolated app, and returns the variables that point to them.
pub(crate) fn prepare(
    run: &Run,
    spec: &LaunchSpec,
    is_under_wine: bool,
) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    if !spec.isolate {
        return Ok(variables);
    }
    let state = state_folder(run, spec);
    os::create_private_folders(&state)?;
    if is_under_wine {
        return wine::keep_data_in(&run.file("wine"), &state).map(|()| variables);
    }
    let Layout { variables: moved, folders, .. } = System::named(env::consts::OS, false).layout();
    for folder in folders {
        os::create_private_folders(&layout::inside(&state, folder))?;
    }
    for (variable, folder) in moved {
        let folder = layout::inside(&state, folder);
        os::create_private_folders(&folder)?;
        variables.insert(variable.to_owned(), folder.to_string_lossy().into_owned());
    }
    // The X server's cookie is looked for in the home folder.
    if let (None, Some(home)) = (env::var_os("XAUTHORITY"), env::home_dir()) {
        let authority = paths::absolute(&home.join(".Xauthority"))?;
        variables.insert("XAUTHORITY".to_owned(), authority.to_string_lossy().into_owned());
    }
    Ok(variables)
}

/// Whether isolation gives this variable a value, outside Wine.
pub(crate) fn sets(variable: &str) -> bool {
    let moved = System::named(env::consts::OS, false).layout().variables;
    moved.iter().any(|(own, _)| own.eq_ignore_ascii_case(variable))
}

pub(crate) fn state_folder(run: &Run, spec: &LaunchSpec) -> PathBuf {
    spec.state_folder.clone().unwrap_or_else(|| own_folder(run))
}

fn own_folder(run: &Run) -> PathBuf {
    run.folder.with_file_name("isolated")
}

/// Removes the isolated folder, unless the user has named one, and the session's own copy of the app.
pub(crate) fn remove(run: &Run) {
    _ = fs::remove_dir_all(own_folder(run));
    _ = fs::remove_file(run.folder.with_file_name("app.files"));
    _ = fs::remove_dir_all(run.folder.with_file_name("app"));
}

impl Session {
    /// Returns the folder that the app was given, if it was launched isolated.
    pub fn isolated_folder(&self) -> Option<PathBuf> {
        match self.home().origin() {
            Origin::Launched(spec) if spec.isolate => Some(state_folder(&self.run(), spec)),
            _ => None,
        }
    }

    /// Judges the folders that the probe has reported. An older probe reports none.
    pub fn judge_isolation(
        &self,
        folder: &Path,
        reported: Option<&DataFolders>,
    ) -> Result<IsolationReport> {
        let run = self.run();
        // An attached app has a prefix that Xamine did not make.
        let named_prefix = || run.find_process()?.variable("WINEPREFIX").map(PathBuf::from);
        let check = Check {
            system: System::named(env::consts::OS, run.is_under_wine()?),
            folder,
            wine_prefix: &named_prefix().unwrap_or_else(|| run.file("wine")),
            real_home: env::home_dir(),
        };
        let mut report = check.judge(reported);
        report.problem = report.problem.map(|problem| self.home().secret_values().hide(&problem));
        Ok(report)
    }

    /// Records that a destructive action was allowed only because the app's data is in `folder`.
    pub fn rely_on_isolation(&self, folder: &Path) -> Result<()> {
        let record = ReliedOn { folder: folder.to_owned() };
        storage::write_record(&self.home().folder.join(RELIED_ON_FILE), &record)
    }

    pub fn relied_on_isolation(&self) -> Result<Option<PathBuf>> {
        let record = storage::read_record(&self.home().folder.join(RELIED_ON_FILE))?;
        Ok(record.map(|ReliedOn { folder }| folder))
    }
}
