//! What a build has read, so that the next one can be skipped while none of it has changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    time::SystemTime,
};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};
use xamine_base::prelude::*;

use super::report::ProjectReport;
use crate::{
    projects::{BuildSettings, Reach},
    storage,
};

/// The SDK or a package may take a new file of these kinds into the build.
const SOURCE_EXTENSIONS: &str = "cs fs fsi vb xaml axaml paml resx resw settings json xml config manifest proto editorconfig globalconfig";
/// MSBuild reads these variables even if no file of the project names them.
const IMPLICIT_VARIABLES: [&str; 6] = [
    "platform",
    "defineconstants",
    "version",
    "runtimeidentifier",
    "nuget_packages",
    "msbuildsdkspath",
];
/// A larger folder takes about as long to check as MSBuild does.
const MOST_FILES: usize = 200_000;

/// The time of a file's last write, and its length.
pub(super) type Stamp = (SystemTime, u64);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Inputs {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<Folder>,
    /// The names of environment variables, in lower case.
    variables: BTreeSet<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Folder {
    path: PathBuf,
    filter: Filter,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Filter {
    Sources,
    Extension(String),
    Everything,
}

/// The inputs, and a digest of how they were.
#[derive(Serialize, Deserialize)]
pub(super) struct Fingerprint {
    inputs: Inputs,
    digest: String,
}

impl Fingerprint {
    pub fn is_current(&self) -> bool {
        self.inputs.stamps().is_some_and(|stamps| self.inputs.digest(&stamps) == self.digest)
    }
}

/// One project of a finished build.
pub(super) struct BuiltProject {
    pub report: ProjectReport,
    pub settings: BuildSettings,
}

impl Inputs {
    /// Lists what a restore depends on, or returns `None` if that is unknown.
    pub fn of_restore(projects: &[BuiltProject], hooks: &Path, output: &Path) -> Option<Self> {
        let mut inputs = Self::default();
        inputs.files.extend(files::entries(hooks));
        inputs.variables.extend(IMPLICIT_VARIABLES.map(str::to_owned));
        let has_report = |project| projects.iter().any(|built| &built.report.project == project);
        for BuiltProject { report, settings } in projects {
            if settings.has_unknown_import || !report.project_references.iter().all(has_report) {
                return None;
            }
            inputs.files.extend(settings.files.iter().cloned());
            inputs
                .files
                .extend(report.references.iter().filter(|file| !file.starts_with(output)).cloned());
            inputs.files.insert(report.assets_file.clone());
            // This folder changes when an SDK is added or removed.
            inputs.files.extend(report.tools_folder.parent().map(Path::to_owned));
            inputs.variables.extend(settings.properties_read.iter().cloned());
        }
        Some(inputs)
    }

    /// Lists what the rest of a build depends on, and what it made. Returns `None` if that is unknown.
    pub fn of_build(projects: &[BuiltProject], assembly: &Path) -> Option<Self> {
        let mut inputs = Self::default();
        inputs
            .folders
            .insert(Folder { path: assembly.with_file_name(""), filter: Filter::Everything });
        for BuiltProject { report, settings } in projects {
            let filter = match settings.reach {
                Reach::Sources => Filter::Sources,
                Reach::ProjectFolder => Filter::Everything,
                Reach::Anywhere => return None,
            };
            inputs.folders.insert(Folder { path: report.project.with_file_name(""), filter });
            inputs.files.extend(report.sources.iter().cloned());
            settings.patterns.iter().for_each(|pattern| inputs.add_pattern(pattern));
            // The SDK writes the commit into the assembly's version.
            let above = report.project.ancestors().skip(1);
            inputs.files.extend(above.map(|folder| folder.join(".git/logs/HEAD")));
        }
        Some(inputs)
    }

    /// Matches a glob loosely: by the part before the first wildcard, and by the extension.
    fn add_pattern(&mut self, pattern: &Path) {
        let is_wild = |part: &std::ffi::OsStr| part.to_string_lossy().contains(['*', '?']);
        let path: PathBuf = pattern.iter().take_while(|part| !is_wild(part)).collect();
        if path == pattern {
            self.files.extend(Some(path).filter(|path| !path.is_dir()));
            return;
        }
        let filter = match pattern.extension().filter(|extension| !is_wild(extension)) {
            Some(extension) => Filter::Extension(extension.to_string_lossy().into_owned()),
            None => Filter::Everything,
        };
        self.folders.insert(Folder { path, filter });
    }

    /// Returns `None` if a source was written after the build had `started`, since the build may have missed that.
    pub fn fingerprint(self, started: SystemTime, output: &Path) -> Option<Fingerprint> {
        let stamps = self.stamps()?;
        let during = started..=SystemTime::now();
        let is_source = |file: &Path| self.files.contains(file) || Filter::Sources.takes(file);
        let was_edited = stamps.iter().any(|(file, (written, _))| {
            during.contains(written) && is_source(file) && !file.starts_with(output)
        });
        (!was_edited).then(|| Fingerprint { digest: self.digest(&stamps), inputs: self })
    }

    fn stamps(&self) -> Option<BTreeMap<PathBuf, Stamp>> {
        let own_folders = [storage::cache_folder().ok()?, storage::sessions_folder().ok()?];
        let mut stamps = BTreeMap::new();
        stamps.extend(self.files.iter().filter_map(|file| Some((file.clone(), stamp_of(file)?))));
        for Folder { path, filter } in &self.folders {
            let is_searched = |entry: &DirEntry| {
                let name = entry.file_name().to_string_lossy();
                let is_output =
                    entry.depth() == 1 && matches!(&*name, "bin" | "obj" | "node_modules");
                let is_skipped = name.starts_with('.')
                    || is_output
                    || own_folders.iter().any(|own| own == entry.path());
                entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped
            };
            let entries =
                WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_searched);
            for (count, entry) in entries.flatten().enumerate() {
                if count > MOST_FILES {
                    return None;
                }
                if entry.file_type().is_file() && filter.takes(entry.path()) {
                    stamps.extend(stamp_of(entry.path()).map(|stamp| (entry.into_path(), stamp)));
                }
            }
        }
        Some(stamps)
    }

    fn digest(&self, stamps: &BTreeMap<PathBuf, Stamp>) -> String {
        let is_read = |name: &std::ffi::OsStr| {
            self.variables.contains(&name.to_string_lossy().to_lowercase())
        };
        let variables: BTreeMap<_, _> = env::vars_os().filter(|(name, _)| is_read(name)).collect();
        hex::encode(Sha256::digest(format!("{stamps:?}{variables:?}")))
    }
}

impl Filter {
    fn takes(&self, file: &Path) -> bool {
        let name = paths::file_name(file);
        let ending = name.rsplit('.').next().unwrap_or_default();
        match self {
            Self::Sources => {
                SOURCE_EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(ending))
            }
            Self::Extension(wanted) => wanted.eq_ignore_ascii_case(ending),
            Self::Everything => true,
        }
    }
}

pub(super) fn stamp_of(file: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Says whether writing `file` outdates the build of a project that has `body`.
    fn is_outdated_by(body: &str, file: &str) -> bool {
        let root = tempfile::tempdir().unwrap();
        let (project, output) = (root.path().join("App/App.csproj"), root.path().join("out"));
        files::save(&project, format!("<Project>{body}</Project>")).unwrap();
        let sources = vec![root.path().join("Linked.txt")];
        let settings = BuildSettings::of(&project, None);
        let built = [BuiltProject {
            report: ProjectReport { project, sources, ..Default::default() },
            settings,
        }];
        let later = SystemTime::now() + Duration::from_secs(60);
        let fingerprints = [
            Inputs::of_restore(&built, &output, &output),
            Inputs::of_build(&built, &output.join("App.dll")),
        ]
        .map(|inputs| inputs?.fingerprint(later, &output));
        files::save(&root.path().join(file), "new").unwrap();
        !fingerprints.iter().all(|print| print.as_ref().is_some_and(Fingerprint::is_current))
    }

    #[test]
    fn only_what_a_build_may_read_outdates_it() {
        let globs = r"<Resource Include='Assets\**'/><Compile Include='../Shared/*.cs'/>";
        for (body, file, expected) in [
            (globs, "App/shot.png", false),
            (globs, "App/app.log", false),
            (globs, "App/obj/A.cs", false),
            (globs, "App/.vs/A.json", false),
            (globs, "Shared/notes.txt", false),
            (globs, "App/Views/New.AXAML", true),
            (globs, "App/Models/bin/A.cs", true),
            (globs, "App/.editorconfig", true),
            (globs, "App/Assets/deep/logo.png", true),
            (globs, "App/App.csproj.user", true),
            (globs, "Shared/B.cs", true),
            (globs, "Linked.txt", true),
            (globs, "global.json", true),
            (globs, "out/App.dll", true),
            ("<None Include='$(Packed)/**;*.png'/>", "App/a.png", false),
            ("<None Update='*.png'><CopyToOutputDirectory/></None>", "App/a.png", true),
            ("<Content Include='$(Unknown)/**'/>", "anything", true),
            ("<PropertyGroup><More>../Shared/*.cs</More></PropertyGroup>", "Shared/B.cs", true),
            ("<Protobuf Include='$(Root)a.proto'/>", "anything", true),
            ("<Content Include='$(Root)a.txt'/>", "anything", false),
            ("<Target><Copy SourceFiles='../$(Configuration)/a.so'/></Target>", "anything", true),
            ("<Target><Copy SourceFiles='$(TargetPath)'/></Target>", "anything", false),
            ("<Target/>", "App/version.txt", true),
            ("<Target/>", "version.txt", false),
            ("<Target><ReadLinesFromFile File='../version.txt'/></Target>", "version.txt", true),
            ("<Target><Exec/></Target>", "anything", true),
        ] {
            assert_eq!(is_outdated_by(body, file), expected, "{body} {file}");
        }
    }
}
