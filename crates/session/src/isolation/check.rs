//! Judges whether the folders that an app really uses are inside the isolated one.

use walkdir::WalkDir;
use xamine_base::prelude::*;
use xamine_protocol::DataFolders;

use super::layout::System;
use crate::wine;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IsolationReport {
    pub folder: PathBuf,
    /// The probe has seen that the app's data folders are inside `folder`.
    pub confirmed: bool,
    /// Why that is not confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// What this system cannot isolate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<String>,
}

impl IsolationReport {
    /// The line that says what is not isolated, if anything.
    pub fn warning(&self) -> Option<String> {
        match &self.problem {
            Some(problem) => Some(format!("the app is not isolated: {problem}")),
            None if self.shared.is_empty() => None,
            None => Some(format!("isolation does not cover {}", self.shared.join(", "))),
        }
    }
}

pub(super) struct Check<'a> {
    pub system: System,
    pub folder: &'a Path,
    pub wine_prefix: &'a Path,
    /// The home folder of the user who runs Xamine.
    pub real_home: Option<PathBuf>,
}

impl Check<'_> {
    /// `reported` is `None` for a probe that is too old to report the folders.
    pub fn judge(&self, reported: Option<&DataFolders>) -> IsolationReport {
        let mut shared = self.system.layout().shared.into_iter().map(str::to_owned).collect_vec();
        let problem = match reported {
            None => Some("its probe is too old to report its folders; start it again".to_owned()),
            Some(_) if self.real_home.as_ref().is_some_and(|home| self.holds(home)) => {
                Some(format!("{} holds your own home folder", self.folder.display()))
            }
            Some(reported) => {
                let mut profile = self.problem_with("UserProfile", &reported.user_profile);
                // Windows takes this folder from the account, and no variable moves it.
                if self.system == System::Windows && profile.take().is_some() {
                    shared.push(format!("files directly in {}", reported.user_profile));
                }
                (self.problem_with("ApplicationData", &reported.application_data))
                    .or_else(|| {
                        self.problem_with("LocalApplicationData", &reported.local_application_data)
                    })
                    .or_else(|| self.problem_with("MyDocuments", &reported.documents))
                    .or(profile)
            }
        };
        IsolationReport {
            folder: self.folder.to_owned(),
            confirmed: problem.is_none(),
            problem,
            shared,
        }
    }

    fn problem_with(&self, name: &str, reported: &str) -> Option<String> {
        if reported.is_empty() {
            return Some(format!(
                "its {name} folder does not exist, so it may write to its working folder"
            ));
        }
        let path = match self.system {
            System::Wine => wine::path_in(self.wine_prefix, reported),
            _ => Some(PathBuf::from(reported)).filter(|path| path.is_absolute()),
        };
        let real = path.and_then(|path| paths::canonicalize(path).ok());
        let outside = format!("outside {}", self.folder.display());
        let Some(real) = real.as_deref().filter(|real| self.holds(real)) else {
            let real = real.filter(|real| real != Path::new(reported));
            let target = real.map(|real| format!(" ({})", real.display())).unwrap_or_default();
            return Some(format!("its {name} folder is {reported}{target}, {outside}"));
        };
        let entries = WalkDir::new(real).into_iter().flatten();
        let mut links =
            entries.filter(|entry| entry.path_is_symlink()).map(|link| link.into_path());
        let link = links.find(|link| link.exists() && !self.holds(link))?;
        Some(format!("its {name} folder has the link {}, which leads {outside}", link.display()))
    }

    /// Whether a path exists, and leads into the isolated folder.
    fn holds(&self, path: &Path) -> bool {
        let real = |path: &Path| std::fs::canonicalize(path).ok();
        real(path).zip(real(self.folder)).is_some_and(|(path, folder)| path.starts_with(folder))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn only_folders_that_lead_inside_are_confirmed() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name).display().to_string();
        for name in ["state/home", "state/data", "state/linking", "state-2", "real", "dosdevices"] {
            fs::create_dir_all(at(name)).unwrap();
        }
        for (target, link) in
            [("real", "state/link"), ("real", "state/linking/App"), ("state", "dosdevices/c:")]
        {
            symlink(at(target), at(link)).unwrap();
        }
        let folder = root.path().join("state");
        let check = |system| Check {
            system,
            folder: &folder,
            wine_prefix: root.path(),
            real_home: Some(at("real").into()),
        };
        let folders = |home: &str, local: &str| DataFolders {
            user_profile: home.to_owned(),
            application_data: home.to_owned(),
            documents: home.to_owned(),
            local_application_data: local.to_owned(),
        };
        let inside = folders(&at("state/home"), &at("state/data"));
        assert_eq!(check(System::Linux).judge(Some(&inside)).warning(), None);
        for (local, expected) in [
            (at("real"), "outside"),
            (at("state-2"), "outside"),
            (at("state/../real"), "outside"),
            (at("state/link"), "real), outside"),
            (at("state/linking"), "has the link"),
            (".".to_owned(), "outside"),
            (String::new(), "does not exist"),
        ] {
            let report = check(System::Linux).judge(Some(&folders(&at("state/home"), &local)));
            let problem = report.problem.unwrap();
            assert!(!report.confirmed && problem.contains("LocalApplicationData"), "{local}");
            assert!(problem.contains(expected), "{problem}");
        }
        assert!(check(System::Linux).judge(None).problem.unwrap().contains("too old"));
        let around_home = Check { folder: root.path(), ..check(System::Linux) };
        assert!(around_home.judge(Some(&inside)).problem.unwrap().contains("your own home"));

        assert!(check(System::Wine).judge(Some(&folders(r"C:\home", r"C:\data"))).confirmed);
        assert!(!check(System::Wine).judge(Some(&folders(r"C:\home", r"C:\link"))).confirmed);

        let real_profile = DataFolders { user_profile: at("real"), ..inside.clone() };
        assert!(!check(System::MacOs).judge(Some(&real_profile)).confirmed);
        assert!(check(System::MacOs).judge(Some(&inside)).warning().unwrap().contains("keychain"));
        let on_windows = check(System::Windows).judge(Some(&real_profile));
        let warning = on_windows.warning().unwrap();
        assert!(on_windows.confirmed && warning.contains("HKCU") && warning.ends_with(&at("real")));
    }
}
