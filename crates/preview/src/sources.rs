//! The files that a set of projects is built from, with the time at which each was last written.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    time::UNIX_EPOCH,
};

use walkdir::{DirEntry, WalkDir};
use xamine_base::{clock, paths::has_extension, prelude::*};
use xamine_session::{
    program_name,
    projects::{PROJECT_EXTENSIONS, with_references},
};

const XAML: &[&str] = &["axaml", "xaml", "paml"];
const CODE: &[&str] = &["cs", "fs", "vb", "resx", "resw", "props", "targets"];
const BUILD_SETTINGS: [&str; 4] =
    ["Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props", "global.json"];

/// The time of a file's last write in microseconds, and its length.
type Stamp = (u64, u64);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// The name of each project's assembly.
    projects: BTreeMap<PathBuf, String>,
    files: BTreeMap<PathBuf, Stamp>,
    #[serde(skip)]
    pub(crate) searched: Searched,
}

/// Where sources were looked for. A change anywhere else cannot affect them.
#[derive(Clone, Default)]
pub(crate) struct Searched {
    /// The folders whose entries were listed.
    pub folders: BTreeSet<PathBuf>,
    /// The paths that were asked for by name, whether they exist or not.
    pub paths: BTreeSet<PathBuf>,
}

/// Where a file is in the build.
pub struct ResourceAddress {
    pub assembly: String,
    pub path: String,
}

impl Sources {
    /// Finds the sources of the projects, and of all that they reference.
    pub fn of(projects: &[PathBuf]) -> Self {
        let mut sources = Self::default();
        for (project, items) in with_references(projects) {
            let folder = project.with_file_name("");
            sources.add_under(&folder, |file| is_xaml(file) || has_extension(file, CODE));
            for pattern in items
                .plain_patterns()
                .filter(|path| !has_extension(path.as_ref(), PROJECT_EXTENSIONS))
            {
                sources.add_matching(&folder, &pattern);
            }
            for ancestor in project.ancestors().skip(1) {
                for name in BUILD_SETTINGS {
                    sources.add(&ancestor.join(name));
                }
            }
            sources.add(&project);
            let assembly = items.assembly_name.unwrap_or_else(|| program_name(&project));
            sources.projects.insert(project, assembly);
        }
        sources
    }

    pub fn add(&mut self, file: &Path) {
        self.searched.paths.insert(file.to_owned());
        // An edit to a link's target is reported in the target's folder.
        if let Ok(target) = paths::canonicalize(file) {
            self.searched.paths.insert(target);
        }
        self.stamp(file);
    }

    /// Drops the files that were written at that time or later, so that they count as changed.
    pub fn before(mut self, unix_millis: u64) -> Self {
        let since_then = unix_millis..=clock::now_millis();
        self.files.retain(|_, (micros, _)| !since_then.contains(&(*micros / 1000)));
        self
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn xaml_files(&self) -> impl Iterator<Item = &Path> {
        self.files().filter(|file| is_xaml(file))
    }

    /// Returns the project whose folder is the nearest around the file.
    pub fn project_of(&self, file: &Path) -> Option<&Path> {
        let around =
            self.projects.keys().filter(|project| file.starts_with(project.with_file_name("")));
        around.max_by_key(|project| project.components().count()).map(PathBuf::as_path)
    }

    pub fn address_of(&self, file: &Path) -> Option<ResourceAddress> {
        let project = self.project_of(file)?;
        let path = file.strip_prefix(project.parent()?).ok()?;
        let path = path.to_string_lossy().replace('\\', "/");
        Some(ResourceAddress { assembly: self.projects[project].clone(), path })
    }

    /// Ignores letter case, as both frameworks do.
    pub fn file_at(&self, address: &ResourceAddress) -> Option<PathBuf> {
        let (project, _) =
            self.projects.iter().find(|(_, name)| name.eq_ignore_ascii_case(&address.assembly))?;
        let wanted = project.with_file_name("").join(address.path.split('/').collect::<PathBuf>());
        self.files.keys().find(|file| file.as_os_str().eq_ignore_ascii_case(&wanted)).cloned()
    }

    /// Returns the files that were written, added or removed between `earlier` and these.
    pub fn changed_since(&self, earlier: &Self) -> BTreeSet<PathBuf> {
        let is_changed = |file: &&Path| self.files.get(*file) != earlier.files.get(*file);
        self.files().chain(earlier.files()).filter(is_changed).map(Path::to_owned).collect()
    }

    /// Returns whether these differ from `earlier` only by edited or added XAML.
    pub fn has_only_xaml_edits_since(&self, earlier: &Self) -> bool {
        let changed = self.changed_since(earlier);
        changed.iter().all(|file| is_xaml(file) && self.files.contains_key(file))
    }

    /// Matches a glob loosely: by the part before the first wildcard, and by the extension.
    fn add_matching(&mut self, folder: &Path, pattern: &str) {
        let prefix: PathBuf = Path::new(pattern)
            .components()
            .take_while(|part| !part.as_os_str().to_string_lossy().contains(['*', '?']))
            .collect();
        let extension =
            pattern.rsplit_once("*.").map(|(_, end)| end).filter(|end| !end.contains('*'));
        let start = paths::canonicalize(folder.join(&prefix))
            .unwrap_or_else(|_| paths::resolve(folder, &prefix.to_string_lossy()));
        self.add_under(&start, |file| extension.is_none_or(|end| has_extension(file, &[end])));
        self.searched.paths.insert(start);
    }

    fn add_under(&mut self, start: &Path, is_wanted: impl Fn(&Path) -> bool) {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.') || matches!(&*name, "bin" | "obj" | "node_modules"))
        };
        for entry in WalkDir::new(start).into_iter().filter_entry(is_searched).flatten() {
            if entry.file_type().is_dir() {
                self.searched.folders.insert(entry.into_path());
            } else if !is_wanted(entry.path()) {
                continue;
            } else if entry.path_is_symlink() {
                self.add(entry.path());
            } else {
                self.stamp(entry.path());
            }
        }
    }

    fn stamp(&mut self, file: &Path) {
        // A path that is not Unicode cannot be a key in the stored JSON.
        if let (Some(stamp), Some(_)) = (stamp_of(file), file.to_str()) {
            self.files.insert(file.to_owned(), stamp);
        }
    }
}

pub fn is_xaml(file: &Path) -> bool {
    has_extension(file, XAML)
}

fn stamp_of(file: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
    let written = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some((written.as_micros() as u64, metadata.len()))
}

#[cfg(test)]
mod tests {

    use crate::fixture::Workspace;

    #[test]
    fn only_what_a_build_reads_asks_for_one() {
        let workspace = Workspace::new();
        workspace.write(
            "App/App.csproj",
            "\u{feff}<Project><ProjectReference Include='..\\Lib\\Lib.csproj'/>\
             <Compile Include='../Shared/*.cs'/><Resource Include='Assets/**'/></Project>",
        );
        workspace.write(
            "Lib/Lib.csproj",
            "<Project><AssemblyName>Parts</AssemblyName>\
             <ProjectReference Include='../App/App.csproj'/></Project>",
        );
        for (file, needs_build) in [
            ("App/shot.png", false),
            ("App/obj/a.cs", false),
            ("Lib/Views/A.axaml", false),
            ("Shared/notes.txt", false),
            ("Lib/A.cs", true),
            ("Shared/B.cs", true),
            ("App/Assets/deep/logo.png", true),
            ("Directory.Build.props", true),
        ] {
            let before = workspace.sources();
            workspace.write(file, "a");
            assert_eq!(
                !workspace.sources().has_only_xaml_edits_since(&before),
                needs_build,
                "{file}"
            );
        }
        let address = workspace.sources().address_of(&workspace.path("Lib/Views/A.axaml")).unwrap();
        assert_eq!((&*address.assembly, &*address.path), ("Parts", "Views/A.axaml"));
    }
}
