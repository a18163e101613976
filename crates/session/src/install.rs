//! A copy of this program for one user: its files, its commands, and their place on the PATH.

#[cfg_attr(windows, path = "install/windows.rs")]
#[cfg_attr(unix, path = "install/unix.rs")]
mod system;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xamine_protocol::{Error, IoContext, Result};

use crate::files;

const ALIASES: [&str; 3] = ["avascope", "snoop-cli", "snoop-mcp"];

/// Where an agent finds the program. It is also the record of what is ours to remove.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Discovery {
    schema_version: u32,
    product: String,
    service_name: String,
    pub version: String,
    install_mode: String,
    install_root: PathBuf,
    pub command_path: PathBuf,
    executable_path: PathBuf,
    uninstall_path: PathBuf,
    pub path_entry_managed: bool,
    mcp: Mcp,
    installed_files: Vec<PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Mcp {
    transport: String,
    server_name: String,
    command_path: PathBuf,
    arguments: Vec<String>,
}

struct Places {
    root: PathBuf,
    executable: PathBuf,
    /// The folder that goes on the PATH.
    commands: PathBuf,
    uninstaller: PathBuf,
    avascope_discovery: PathBuf,
}

impl Places {
    fn discovery(&self) -> PathBuf {
        self.root.join("xamine.discovery.json")
    }

    fn command(&self, name: &str) -> PathBuf {
        self.commands.join(format!("{name}{EXE_SUFFIX}"))
    }

    /// A damaged record counts as none, and a new install then mends it.
    fn installed(&self) -> Option<Discovery> {
        serde_json::from_slice(&fs::read(self.discovery()).ok()?).ok()
    }
}

impl Discovery {
    fn under_name(&self, product: &str, places: &Places) -> Self {
        let name = product.to_lowercase();
        let (command_path, arguments) = (places.command(&name), vec!["mcp".to_owned()]);
        let (transport, server_name) = ("stdio".to_owned(), name.clone());
        Self {
            schema_version: 1,
            product: product.to_owned(),
            service_name: name,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            install_mode: "per-user".to_owned(),
            install_root: places.root.clone(),
            executable_path: places.executable.clone(),
            uninstall_path: places.uninstaller.clone(),
            mcp: Mcp { transport, server_name, command_path: command_path.clone(), arguments },
            command_path,
            ..self.clone()
        }
    }

    fn save(&self, path: &Path) -> Result<()> {
        files::rewrite(path, &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }
}

/// It upgrades and mends too. Aliases that are there already stay.
pub fn install(with_aliases: bool, sets_path: bool) -> Result<Discovery> {
    let places = system::places()?;
    let before = places.installed().unwrap_or_default();
    let has_aliases = with_aliases || before.installed_files.contains(&places.avascope_discovery);
    let names = ["xamine"].iter().chain(ALIASES.iter().filter(|_| has_aliases));
    let commands: Vec<_> = names.map(|name| places.command(name)).collect();
    let shared = commands.iter().chain(has_aliases.then_some(&places.avascope_discovery));
    let is_anothers = |path: &&PathBuf| {
        let is_ours = before.installed_files.contains(path)
            || fs::read_link(path).as_deref().unwrap_or(path).starts_with(&places.root);
        path.symlink_metadata().is_ok() && !is_ours
    };
    if let Some(taken) = shared.clone().find(is_anothers) {
        let message = format!("{} is another install's, so nothing was changed", taken.display());
        return Err(
            Error::invalid_argument(message).hint("remove that install, or leave --aliases out")
        );
    }

    let own = [&places.executable, &places.uninstaller].into_iter().chain(shared);
    let record = Discovery {
        installed_files: own.cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect(),
        path_entry_managed: before.path_entry_managed
            || (sets_path && !is_on_path(&places.commands)),
        ..Default::default()
    };
    let record = record.under_name("Xamine", &places);
    // First, so that an install that is cut short can be mended or taken back.
    record.save(&places.discovery())?;
    let source = crate::keeper::own_binary()?;
    system::put_program(&places.executable, &fs::read(&source).cannot("read", &source)?)?;
    system::put_program(&places.uninstaller, system::UNINSTALLER.as_bytes())?;
    fs::create_dir_all(&places.commands).cannot("create", &places.commands)?;
    for command in commands.iter().filter(|command| **command != places.executable) {
        remove(command)?;
        system::link(&places.executable, command).cannot("create", command)?;
    }
    if has_aliases {
        record.under_name("AvaScope", &places).save(&places.avascope_discovery)?;
    }
    if record.path_entry_managed && sets_path {
        system::set_on_path(&places.commands, true)?;
    }
    Ok(record)
}

/// The files that it removed. Sessions, caches and the user's own files stay.
pub fn uninstall() -> Result<Vec<PathBuf>> {
    let places = system::places()?;
    let record = places.installed().ok_or_else(|| {
        Error::invalid_argument(format!("there is no install in {}", places.root.display()))
            .hint("for the .NET tool: dotnet tool uninstall --global Xamine")
    })?;
    if record.path_entry_managed {
        system::set_on_path(&places.commands, false)?;
    }
    let is_still_ours = |path: &PathBuf| {
        path.starts_with(&places.root)
            || fs::read_link(path).is_ok_and(|target| target == places.executable)
            || fs::read(path)
                .ok()
                .and_then(|bytes| serde_json::from_slice::<Discovery>(&bytes).ok())
                .is_some_and(|own| own.install_root == places.root)
    };
    let files =
        record.installed_files.into_iter().filter(is_still_ours).chain([places.discovery()]);
    let files: Vec<_> = files.collect();
    files.iter().try_for_each(|file| remove(file))?;
    let folders =
        [places.executable.parent(), places.avascope_discovery.parent(), Some(&places.root)];
    folders.into_iter().flatten().for_each(|folder| _ = fs::remove_dir(folder));
    Ok(files)
}

fn is_on_path(folder: &Path) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|own| own == folder)
}

/// Windows lets a running program be moved, but not deleted.
fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(_) if cfg!(windows) => {
            let name = format!("xamine-{}.old", files::random_name()?);
            let moved = fs::rename(path, std::env::temp_dir().join(&name));
            moved.or_else(|_| fs::rename(path, path.with_file_name(name))).cannot("remove", path)
        }
        removed => removed.cannot("remove", path),
    }
}
