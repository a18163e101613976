//! The folders and variables that move an app's data, on each system.

use xamine_base::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum System {
    Linux,
    MacOs,
    Windows,
    Wine,
}

/// Each path is relative to the isolated folder. .NET gives an empty path for a folder that does not exist.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub variables: Vec<(&'static str, &'static str)>,
    /// The folders that must exist besides those of the variables.
    pub folders: Vec<&'static str>,
    /// What the app still shares with the user.
    pub shared: Vec<&'static str>,
}

/// Apps and libraries that were written for one system read these on the others too.
const COMMON_VARIABLES: [(&str, &str); 9] = [
    ("HOME", "home"),
    ("USERPROFILE", "home"),
    ("XDG_CONFIG_HOME", "config"),
    ("XDG_DATA_HOME", "data"),
    ("XDG_STATE_HOME", "state"),
    ("XDG_CACHE_HOME", "cache"),
    ("TMPDIR", "temp"),
    ("TEMP", "temp"),
    ("TMP", "temp"),
];
const UNIX_VARIABLES: [(&str, &str); 9] = [
    ("APPDATA", "config"),
    ("LOCALAPPDATA", "data"),
    ("XDG_DESKTOP_DIR", "home/Desktop"),
    ("XDG_DOCUMENTS_DIR", "home/Documents"),
    ("XDG_DOWNLOAD_DIR", "home/Downloads"),
    ("XDG_MUSIC_DIR", "home/Music"),
    ("XDG_PICTURES_DIR", "home/Pictures"),
    ("XDG_TEMPLATES_DIR", "home/Templates"),
    ("XDG_VIDEOS_DIR", "home/Videos"),
];

impl System {
    /// `name` is one of [`std::env::consts::OS`].
    pub fn named(name: &str, is_under_wine: bool) -> Self {
        match name {
            _ if is_under_wine => Self::Wine,
            "windows" => Self::Windows,
            "macos" => Self::MacOs,
            _ => Self::Linux,
        }
    }

    pub fn layout(self) -> Layout {
        match self {
            Self::Linux => Layout {
                variables: [COMMON_VARIABLES, UNIX_VARIABLES].concat(),
                ..Layout::default()
            },
            // From .NET 8 on, the folders come from Foundation, which prefers the user database to HOME.
            Self::MacOs => Layout {
                variables: [
                    &COMMON_VARIABLES[..],
                    &UNIX_VARIABLES,
                    &[("CFFIXED_USER_HOME", "home")],
                ]
                .concat(),
                folders: vec![
                    "home/Library/Application Support",
                    "home/Library/Caches",
                    "home/Library/Preferences",
                    "home/Movies",
                ],
                shared: vec!["the keychain", "NSUserDefaults"],
            },
            // The shell expands %USERPROFILE%\AppData and the like, and does not read APPDATA.
            Self::Windows => Layout {
                variables: [
                    &COMMON_VARIABLES[..],
                    &[("APPDATA", "home/AppData/Roaming"), ("LOCALAPPDATA", "home/AppData/Local")],
                ]
                .concat(),
                folders: vec![
                    "home/AppData/LocalLow",
                    "home/Desktop",
                    "home/Documents",
                    "home/Downloads",
                    "home/Music",
                    "home/Pictures",
                    "home/Videos",
                ],
                shared: vec!["the registry (HKCU)", "the Credential Manager", "ProgramData"],
            },
            // The run's prefix has folders and a registry of its own.
            Self::Wine => Layout::default(),
        }
    }
}

/// Joins a layout's path to the isolated folder, with the separator of this system.
pub(super) fn inside(folder: &Path, relative: &str) -> PathBuf {
    relative.split('/').fold(folder.to_owned(), |path, part| path.join(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_the_folders_that_its_runtime_looks_for() {
        for (name, home_variable, below_home) in [
            ("linux", "HOME", &["Documents", "Desktop"][..]),
            (
                "macos",
                "CFFIXED_USER_HOME",
                &["Library/Application Support", "Documents", "Desktop"],
            ),
            (
                "windows",
                "USERPROFILE",
                &["AppData/Roaming", "AppData/Local", "Documents", "Desktop"],
            ),
        ] {
            let Layout { variables, mut folders, shared } = System::named(name, false).layout();
            assert!(variables.iter().map(|(variable, _)| variable).all_unique());
            assert!(variables.contains(&(home_variable, "home")), "{name}");
            folders.extend(variables.iter().map(|(_, folder)| folder));
            for folder in below_home {
                assert!(folders.contains(&&*format!("home/{folder}")), "{name} lacks {folder}");
            }
            assert_eq!(shared.is_empty(), name == "linux");
        }
        let windows = System::Windows.layout().variables;
        assert!(windows.contains(&("APPDATA", "home/AppData/Roaming")));
        assert!(windows.contains(&("LOCALAPPDATA", "home/AppData/Local")));
        // Debian's Wine aborts when TMPDIR is set.
        assert_eq!(System::named("linux", true).layout().variables, []);
    }
}
