//! A prefix for each run, so that each has a Wine server and a desktop of its own, which end with it.
//!
//! Making a prefix takes 700 MB and many seconds, so that is done once. A run's prefix has a copy of
//! that one's registry, and links to its files.

use std::{
    collections::BTreeMap,
    fs,
    process::{Command, Stdio},
};

use xamine_base::{Progress, prelude::*};

use super::{Wine, theme};
use crate::{Process, mark, os, storage, terminate};

const THEME_FILE: &str = "windows/resources/themes/aero/aero.msstyles";

/// The folders of drive C in which apps keep data.
const DATA_FOLDERS: [&str; 2] = ["users", "ProgramData"];

/// Fonts that WPF asks for by name. Without Arial, text layout ends the app.
const FONT_REPLACEMENTS: [(&str, &str); 8] = [
    ("Arial", "Liberation Sans"),
    ("Segoe UI", "Liberation Sans"),
    ("Calibri", "Liberation Sans"),
    ("Verdana", "Liberation Sans"),
    ("Microsoft Sans Serif", "Liberation Sans"),
    ("Times New Roman", "Liberation Serif"),
    ("Consolas", "Liberation Mono"),
    ("Courier New", "Liberation Mono"),
];

#[derive(Debug, Clone, Copy, Default)]
pub struct PrefixSettings {
    /// The user's folders are the run's own, and not shared with other runs.
    pub isolate: bool,
    pub scaling: Option<f64>,
}

/// Returns the environment in which Wine uses the new prefix.
pub(super) fn create(
    wine: &Wine,
    prefix: &Path,
    settings: PrefixSettings,
    progress: &Progress,
) -> Result<BTreeMap<String, String>> {
    let template = template(wine, progress)?;
    let drive = prefix.join("drive_c");
    os::create_private_folders(&drive)?;
    os::create_private_folders(&prefix.join("dosdevices"))?;
    os::link_folder(&drive, &prefix.join("dosdevices/c:"))?;
    os::link_folder(Path::new("/"), &prefix.join("dosdevices/z:"))?;
    for shared in files::entries(&template.join("drive_c")) {
        let own = drive.join(shared.file_name().unwrap_or_default());
        if settings.isolate && paths::is_named(&own, &DATA_FOLDERS) {
            copy_folders(&shared, &own)?;
        } else {
            os::link_folder(&shared, &own)?;
        }
    }
    for name in ["system.reg", "userdef.reg", "user.reg"] {
        let mut registry = fs::read(template.join(name)).cannot("read", &template.join(name))?;
        if name == "user.reg" {
            registry.extend(user_settings(settings).bytes());
        }
        fs::write(prefix.join(name), registry).cannot("write", prefix)?;
    }
    fs::write(prefix.join(".update-timestamp"), "disable").cannot("write", prefix)?;
    // With a debugger to start, a crash would hang.
    Ok(environment(prefix, "winedbg.exe=d;winemenubuilder.exe=d"))
}

/// Moves the data folders of a new, isolated prefix to `place`, where they outlast it.
pub(crate) fn keep_data_in(prefix: &Path, place: &Path) -> Result<()> {
    for name in DATA_FOLDERS {
        let (own, kept) = (prefix.join("drive_c").join(name), place.join(name));
        copy_folders(&own, &kept)?;
        fs::remove_dir_all(&own).cannot("remove", &own)?;
        os::link_folder(&kept, &own)?;
    }
    Ok(())
}

/// Returns the Unix path for an absolute path on one of the prefix's drives.
pub(crate) fn path_in(prefix: &Path, path: &str) -> Option<PathBuf> {
    let (drive, rest) = path.split_once(":\\")?;
    let drive = prefix.join("dosdevices").join(format!("{}:", drive.to_lowercase()));
    Some(drive.join(rest.replace('\\', "/")))
}

/// Debian's Wine also has a folder for the server's socket, which it names in the prefix.
pub fn remove_prefix(prefix: &Path) {
    if let Ok(name) = fs::read_to_string(prefix.join("wineserver"))
        && name.starts_with("wine-")
        && !name.contains(['/', '.'])
    {
        _ = fs::remove_dir_all(Path::new("/tmp").join(name));
    }
    _ = fs::remove_dir_all(prefix);
}

pub fn processes_in(prefix: &Path) -> Vec<Process> {
    let mut processes = Process::all();
    processes.retain(|process| process.variable("WINEPREFIX").map(Path::new) == Some(prefix));
    processes
}

fn environment(prefix: &Path, overrides: &str) -> BTreeMap<String, String> {
    [
        ("WINEPREFIX", &*prefix.to_string_lossy()),
        // This channel alone reports a stack overflow.
        ("WINEDEBUG", "-all,err+virtual"),
        ("WINEDLLOVERRIDES", overrides),
        // Wine reads file names and arguments in the locale's encoding, and WPF needs a real culture.
        ("LC_ALL", "C.UTF-8"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "0"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .into()
}

fn user_settings(settings: PrefixSettings) -> String {
    let fonts =
        FONT_REPLACEMENTS.map(|(wanted, given)| format!("\"{wanted}\"=\"{given}\"\n")).concat();
    let dots_per_inch = (settings.scaling.unwrap_or(1.0) * 96.0).round() as u32;
    let theme = THEME_FILE.replace('/', r"\\");
    format!(
        r#"
[Software\\Wine\\Fonts\\Replacements] 0
{fonts}
[Software\\Microsoft\\Avalon.Graphics] 0
"DisableHWAcceleration"=dword:00000001

[Software\\Microsoft\\Windows\\CurrentVersion\\ThemeManager] 0
"ThemeActive"="1"
"DllName"="C:\\{theme}"
"ColorName"="NormalColor"
"SizeName"="NormalSize"

[Control Panel\\Colors] 0
"HotTrackingColor"="0 102 204"
"Hilight"="0 120 215"
"GrayText"="109 109 109"

[Control Panel\\Desktop] 0
"LogPixels"=dword:{dots_per_inch:08x}
"#
    )
}

/// Copies folders without their files, and makes real ones where Wine has linked to the user's home.
fn copy_folders(from: &Path, to: &Path) -> Result<()> {
    let entries = walkdir::WalkDir::new(from).max_depth(4).into_iter().flatten();
    for entry in entries.filter(|entry| entry.path().is_dir()) {
        let relative = entry.path().strip_prefix(from).map_err(Error::internal)?;
        os::create_private_folders(&to.join(relative))?;
    }
    Ok(())
}

fn template(wine: &Wine, progress: &Progress) -> Result<PathBuf> {
    let folder = storage::cache_folder()?.join("wine");
    let template = folder.join(format!("prefix-{}", wine.version.replace('/', "_")));
    // The theme is written last.
    let theme_path = template.join("drive_c").join(THEME_FILE);
    if theme_path.exists() {
        return Ok(template);
    }
    os::create_private_folders(&folder)?;
    let _lock = files::lock(&folder.join("prefix.lock"), "waiting for the Wine prefix", progress)?;
    if theme_path.exists() {
        return Ok(template);
    }
    progress.report("making a Wine prefix, which is needed once");
    mark::remove(&template)?;
    mark::create(&template)?;
    boot(wine, &template, &folder.join("wineboot.log"), progress)?;
    os::create_private_folders(theme_path.parent().unwrap_or(&template))?;
    files::write_atomically(&theme_path, &theme::empty_style())?;
    Ok(template)
}

fn boot(wine: &Wine, prefix: &Path, log_path: &Path, progress: &Progress) -> Result<()> {
    let mut booting = Command::new(&wine.program)
        .args(["wineboot", "--init"])
        // Wine would otherwise offer to download its own .NET and browser.
        .envs(environment(prefix, "mscoree,mshtml,winemenubuilder.exe=d"))
        .env_remove("TMPDIR")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(fs::File::create(log_path).cannot("write", log_path)?)
        .spawn()
        .cannot("run", &wine.program)?;
    let running = || processes_in(prefix).iter().map(|process| process.id).collect::<Vec<_>>();
    // The server writes the registry as it ends, a moment after its last client.
    let ended = progress.wait_for(Duration::from_secs(600), || {
        progress.sleep(Duration::from_millis(200))?;
        let status = booting.try_wait().cannot("wait for", &wine.program)?;
        Ok(if status.is_some() && running().is_empty() { status } else { None })
    });
    terminate(&running());
    if ended?.is_some_and(|status| status.success()) && prefix.join("user.reg").exists() {
        return Ok(());
    }
    Err(error!(LaunchFailed, "Wine could not make a prefix")
        .reason("wine")
        .hint(format!("its log is {}", log_path.display())))
}
