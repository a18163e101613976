//! A copy of this program for one user: its files, its commands, and their place on the PATH.

#[cfg_attr(windows, path = "install/windows.rs")]
#[cfg_attr(unix, path = "install/unix.rs")]
mod system;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xamine_base::{Error, IoContext, Result, error, files, paths, random};

const ALIASES: [&str; 3] = ["avascope", "snoop-cli", "snoop-mcp"];

/// The manifest by which an agent finds the program.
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
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Mcp {
    transport: String,
    server_name: String,
    command_path: PathBuf,
    arguments: Vec<String>,
}

struct Layout {
    root: PathBuf,
    executable: PathBuf,
    /// The folder that goes on the PATH.
    commands: PathBuf,
    uninstaller: PathBuf,
    avascope_discovery: PathBuf,
}

impl Layout {
    fn discovery(&self) -> PathBuf {
        self.root.join("xamine.discovery.json")
    }

    fn command(&self, name: &str) -> PathBuf {
        self.commands.join(format!("{name}{EXE_SUFFIX}"))
    }

    /// Checks the file itself, since a record may be damaged or another program may have the name.
    fn owns(&self, path: &Path) -> bool {
        let describes_us = |bytes: Vec<u8>| {
            serde_json::from_slice::<Discovery>(&bytes)
                .is_ok_and(|own| own.install_root == self.root)
        };
        path.symlink_metadata().is_ok()
            && (fs::read_link(path).as_deref().unwrap_or(path).starts_with(&self.root)
                || (path == self.avascope_discovery && fs::read(path).is_ok_and(describes_us)))
    }

    fn aliases(&self) -> Vec<PathBuf> {
        ALIASES
            .iter()
            .map(|name| self.command(name))
            .chain([self.avascope_discovery.clone()])
            .collect()
    }
}

impl Discovery {
    fn for_product(&self, product: &str, layout: &Layout) -> Self {
        let name = product.to_lowercase();
        let (command_path, arguments) = (layout.command(&name), vec!["mcp".to_owned()]);
        let (transport, server_name) = ("stdio".to_owned(), name.clone());
        Self {
            schema_version: 1,
            product: product.to_owned(),
            service_name: name,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            install_mode: "per-user".to_owned(),
            install_root: layout.root.clone(),
            executable_path: layout.executable.clone(),
            uninstall_path: layout.uninstaller.clone(),
            mcp: Mcp { transport, server_name, command_path: command_path.clone(), arguments },
            command_path,
            ..self.clone()
        }
    }

    /// Whether this shell finds the command. A new shell may find it even if this one does not.
    pub fn is_on_path(&self) -> bool {
        self.command_path.parent().is_some_and(is_on_path)
    }

    fn save(&self, path: &Path) -> Result<()> {
        files::rewrite(path, &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }
}

/// Installs, upgrades or repairs the copy. Aliases that are already there stay.
pub fn install(with_aliases: bool, sets_path: bool) -> Result<Discovery> {
    let layout = system::layout()?;
    let aliases = layout.aliases().into_iter().filter(|alias| with_aliases || layout.owns(alias));
    let shared: Vec<_> = aliases.chain([layout.command("xamine")]).collect();
    if let Some(taken) =
        shared.iter().find(|path| path.symlink_metadata().is_ok() && !layout.owns(path))
    {
        let message = format!("{} is another install's, so nothing was changed", taken.display());
        return Err(
            Error::invalid_argument(message).hint("remove that install, or leave --aliases out")
        );
    }

    let source = paths::own_binary()?;
    system::put_program(&layout.executable, &fs::read(&source).cannot("read", &source)?)?;
    system::put_program(&layout.uninstaller, system::UNINSTALLER.as_bytes())?;
    fs::create_dir_all(&layout.commands).cannot("create", &layout.commands)?;
    for command in shared
        .iter()
        .filter(|path| ![&layout.executable, &layout.avascope_discovery].contains(path))
    {
        remove(command)?;
        system::link(&layout.executable, command).cannot("create", command)?;
    }
    if sets_path && !is_on_path(&layout.commands) {
        system::set_on_path(&layout.commands, true).map_err(|error| {
            error.hint(format!(
                "add --no-path, and put {} on the PATH yourself",
                layout.commands.display()
            ))
        })?;
    }
    let record = Discovery {
        path_entry_managed: system::has_set_path(&layout.commands),
        ..Default::default()
    };
    if shared.contains(&layout.avascope_discovery) {
        record.for_product("AvaScope", &layout).save(&layout.avascope_discovery)?;
    }
    let record = record.for_product("Xamine", &layout);
    record.save(&layout.discovery()).map(|()| record)
}

/// Returns the files that it removed. Sessions, caches and the user's own files stay.
pub fn uninstall() -> Result<Vec<PathBuf>> {
    let layout = system::layout()?;
    let own = [
        layout.command("xamine"),
        layout.executable.clone(),
        layout.uninstaller.clone(),
        layout.discovery(),
    ];
    let files: Vec<_> =
        layout.aliases().into_iter().chain(own).filter(|path| layout.owns(path)).unique().collect();
    if files.is_empty() {
        return Err(error!(InvalidArgument, "there is no install in {}", layout.root.display())
            .hint("for the .NET tool: dotnet tool uninstall --global Xamine"));
    }
    files.iter().try_for_each(|file| remove(file))?;
    let folders =
        [layout.executable.parent(), layout.avascope_discovery.parent(), Some(&layout.root)];
    for folder in folders.into_iter().flatten() {
        _ = fs::remove_dir(folder);
    }
    system::set_on_path(&layout.commands, false).map_err(|error| {
        error.hint("the files are removed; take Xamine's entry out of the PATH by hand")
    })?;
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
            let name = format!("xamine-{}.old", random::name()?);
            let moved = fs::rename(path, std::env::temp_dir().join(&name));
            moved.or_else(|_| fs::rename(path, path.with_file_name(name))).cannot("remove", path)
        }
        removed => removed.cannot("remove", path),
    }
}
