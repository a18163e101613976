//! A copy of this program for one user: its files, its commands, and their place on the PATH.

#[cfg_attr(windows, path = "install/windows.rs")]
#[cfg_attr(unix, path = "install/unix.rs")]
mod system;

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs, io,
};

use xamine_base::{prelude::*, random};

/// The manifest by which an agent finds the program.
#[derive(Default, Serialize, Deserialize)]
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

#[derive(Default, Serialize, Deserialize)]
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

    fn aliases(&self) -> impl Iterator<Item = PathBuf> {
        let commands = ["avascope", "snoop-cli", "snoop-mcp"].map(|name| self.command(name));
        commands.into_iter().chain([self.avascope_discovery.clone()])
    }
}

/// Writes the manifest that describes this install under a product's name.
fn write_discovery(product: &str, layout: &Layout, path: &Path) -> Result<Discovery> {
    let name = product.to_lowercase();
    let record = Discovery {
        schema_version: 1,
        product: product.to_owned(),
        service_name: name.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        install_mode: "per-user".to_owned(),
        install_root: layout.root.clone(),
        command_path: layout.command(&name),
        executable_path: layout.executable.clone(),
        uninstall_path: layout.uninstaller.clone(),
        path_entry_managed: system::has_set_path(&layout.commands),
        mcp: Mcp {
            transport: "stdio".to_owned(),
            command_path: layout.command(&name),
            server_name: name,
            arguments: vec!["mcp".to_owned()],
        },
    };
    files::rewrite(path, &serde_json::to_vec_pretty(&record).map_err(Error::internal)?)?;
    Ok(record)
}

/// Installs, upgrades or repairs the copy. Aliases that are already there stay.
pub fn install(with_aliases: bool, sets_path: bool) -> Result<Discovery> {
    let layout = system::layout()?;
    let aliases = layout.aliases().filter(|alias| with_aliases || layout.owns(alias));
    let shared = aliases.chain([layout.command("xamine")]).collect_vec();
    let taken = shared.iter().find(|path| path.symlink_metadata().is_ok() && !layout.owns(path));
    if let Some(taken) = taken.map(|path| path.display()) {
        return Err(error!(
            InvalidArgument,
            "{taken} is another install's, so nothing was changed"
        )
        .hint("remove that install, or leave --aliases out"));
    }

    let source = paths::own_binary()?;
    system::put_program(&layout.executable, &fs::read(&source).cannot("read", &source)?)?;
    system::put_program(&layout.uninstaller, system::UNINSTALLER.as_bytes())?;
    fs::create_dir_all(&layout.commands).cannot("create", &layout.commands)?;
    let not_links = [&layout.executable, &layout.avascope_discovery];
    for command in shared.iter().filter(|path| !not_links.contains(path)) {
        remove(command)?;
        system::link(&layout.executable, command).cannot("create", command)?;
    }
    if sets_path && !is_on_path(&layout.commands) {
        let hint =
            format!("add --no-path, and put {} on the PATH yourself", layout.commands.display());
        system::set_on_path(&layout.commands, true).map_err(|error| error.hint(hint))?;
    }
    if shared.contains(&layout.avascope_discovery) {
        write_discovery("AvaScope", &layout, &layout.avascope_discovery)?;
    }
    write_discovery("Xamine", &layout, &layout.discovery())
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
    let files = layout.aliases().chain(own).filter(|path| layout.owns(path)).unique().collect_vec();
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

/// Whether this shell finds the commands in a folder. A new shell may find them even if this one does not.
pub fn is_on_path(folder: &Path) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|own| own == folder)
}

/// Windows lets a running program be moved, but not deleted.
fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(_) if cfg!(windows) => {
            let name = format!("xamine-{}.old", random::name()?);
            let moved = fs::rename(path, env::temp_dir().join(&name));
            moved.or_else(|_| fs::rename(path, path.with_file_name(name))).cannot("remove", path)
        }
        removed => removed.cannot("remove", path),
    }
}
