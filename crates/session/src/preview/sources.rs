//! The files that a project and those that it references are built from, as far as their text tells.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xamine_base::{clock, files, paths::has_extension};

use crate::{process::program_name, projects::PROJECT_EXTENSIONS, storage};

const XAML: &[&str] = &["axaml", "xaml", "paml"];
const CODE: &[&str] = &["cs", "fs", "vb", "resx", "resw", "props", "targets"];
const SETTINGS: [&str; 4] =
    ["Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props", "global.json"];

/// The time of the last write in microseconds, and the length.
type Stamp = (u64, u64);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Sources {
    /// With the name of each one's assembly.
    projects: BTreeMap<PathBuf, String>,
    files: BTreeMap<PathBuf, Stamp>,
}

impl Sources {
    pub(super) fn of(projects: &[PathBuf]) -> Self {
        let mut sources = Self::default();
        for (project, items) in closure(projects) {
            let folder = project.with_file_name("");
            sources
                .add_under(&folder, |file| has_extension(file, XAML) || has_extension(file, CODE));
            for pattern in &items.patterns {
                // Up to the first wildcard, and then by the extension.
                let fixed: PathBuf = Path::new(pattern)
                    .components()
                    .take_while(|part| !part.as_os_str().to_string_lossy().contains(['*', '?']))
                    .collect();
                let extension = pattern
                    .rsplit_once("*.")
                    .map(|(_, extension)| extension)
                    .filter(|extension| !extension.contains('*'));
                if let Ok(start) = dunce::canonicalize(folder.join(fixed)) {
                    sources.add_under(&start, |file| {
                        extension.is_none_or(|extension| has_extension(file, &[extension]))
                    });
                }
            }
            project
                .ancestors()
                .skip(1)
                .flat_map(|above| SETTINGS.map(|name| above.join(name)))
                .chain([project.clone()])
                .for_each(|file| sources.add(file));
            sources.projects.insert(
                project.clone(),
                items.assembly_name.unwrap_or_else(|| program_name(&project)),
            );
        }
        sources
    }

    pub fn add(&mut self, file: PathBuf) {
        let stamp = |about: fs::Metadata| {
            Some((
                about.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_micros() as u64,
                about.len(),
            ))
        };
        // A record's keys are text.
        if let Some(stamp) = fs::metadata(&file)
            .ok()
            .filter(|about| about.is_file() && file.to_str().is_some())
            .and_then(stamp)
        {
            self.files.insert(file, stamp);
        }
    }

    /// Leaves out what was written at that time or later, so that it counts as changed.
    pub fn before(mut self, unix_millis: u64) -> Self {
        self.files.retain(|_, (written, _)| {
            *written / 1000 < unix_millis || *written / 1000 > clock::now_millis()
        });
        self
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn xaml_files(&self) -> impl Iterator<Item = &Path> {
        self.files().filter(|file| has_extension(file, XAML))
    }

    /// The assembly that a file is built into, and its path there.
    pub fn address_of(&self, file: &Path) -> Option<(String, String)> {
        let inside = self.projects.iter().filter_map(|(project, assembly)| {
            Some((assembly, file.strip_prefix(project.parent()?).ok()?))
        });
        let (assembly, path) = inside.min_by_key(|(_, path)| path.components().count())?;
        Some((assembly.clone(), path.to_string_lossy().replace('\\', "/")))
    }

    /// Neither framework minds the letter case.
    pub fn xaml_at(&self, assembly: &str, resource: &str) -> Option<PathBuf> {
        let (project, _) =
            self.projects.iter().find(|(_, name)| name.eq_ignore_ascii_case(assembly))?;
        let wanted = project.with_file_name("").join(resource.split('/').collect::<PathBuf>());
        self.files.keys().find(|file| file.as_os_str().eq_ignore_ascii_case(&wanted)).cloned()
    }

    pub fn stamp_of(&self, file: &Path) -> Option<Stamp> {
        self.files.get(file).copied()
    }

    /// Whether `now` differs by nothing but edited or added XAML.
    pub(super) fn has_code_of(&self, now: &Self) -> bool {
        let is_same = |file: &Path| {
            if has_extension(file, XAML) {
                now.files.contains_key(file)
            } else {
                self.stamp_of(file) == now.stamp_of(file)
            }
        };
        self.files().chain(now.files()).all(is_same)
    }

    fn add_under(&mut self, start: &Path, is_wanted: impl Fn(&Path) -> bool) {
        let is_source = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.') || matches!(&*name, "bin" | "obj" | "node_modules"))
        };
        let entries = WalkDir::new(start).into_iter().filter_entry(is_source).flatten();
        entries
            .map(walkdir::DirEntry::into_path)
            .filter(|file| is_wanted(file))
            .for_each(|file| self.add(file));
    }
}

/// Each project that was restored into a build's folder. A reference may be written in a way that only MSBuild reads.
pub(super) fn restored_in(folder: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Graph {
        projects: BTreeMap<PathBuf, serde::de::IgnoredAny>,
    }
    let graphs = files::entries(&folder.join("obj"))
        .into_iter()
        .flat_map(|own| files::entries(&own))
        .filter(|file| file.to_string_lossy().ends_with(".dgspec.json"));
    let read = graphs
        .filter_map(|file| serde_json::from_str::<Graph>(&storage::read_text(&file).ok()?).ok());
    read.flat_map(|graph| graph.projects.into_keys())
        .filter_map(|project| dunce::canonicalize(project).ok())
        .collect()
}

#[derive(Default)]
pub(super) struct Items {
    assembly_name: Option<String>,
    /// Of files, relative to the project.
    patterns: Vec<String>,
}

/// The projects, and all that they reference.
pub(super) fn closure(projects: &[PathBuf]) -> BTreeMap<PathBuf, Items> {
    let (mut all, mut pending) = (BTreeMap::new(), projects.to_vec());
    while let Some(project) = pending.pop() {
        if all.contains_key(&project) || !has_extension(&project, PROJECT_EXTENSIONS) {
            continue;
        }
        let mut items = items_of(&storage::read_text(&project).unwrap_or_default());
        let references = items
            .patterns
            .extract_if(.., |pattern| has_extension(Path::new(pattern), PROJECT_EXTENSIONS));
        pending
            .extend(references.filter_map(|path| {
                dunce::canonicalize(project.with_file_name("").join(path)).ok()
            }));
        all.insert(project, items);
    }
    all
}

fn items_of(text: &str) -> Items {
    let Ok(document) = roxmltree::Document::parse(text.trim_start()) else {
        return Items::default();
    };
    let text_of = |name: &'static str| {
        document
            .descendants()
            .filter(move |node| node.tag_name().name() == name)
            .filter_map(|node| node.text())
    };
    let of_files = document.descendants().filter(|node| {
        !matches!(
            node.tag_name().name(),
            "PackageReference" | "Using" | "Folder" | "InternalsVisibleTo"
        )
    });
    let lists = of_files
        .filter_map(|node| {
            node.attribute("Include").or(node.attribute("Update")).or(node.attribute("Project"))
        })
        .chain(text_of("HintPath"));
    let patterns = lists.flat_map(|list| list.split(';')).map(|pattern| {
        pattern.trim().replace("$(MSBuildThisFileDirectory)", "").replace('\\', "/")
    });
    Items {
        assembly_name: text_of("AssemblyName")
            .next_back()
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.contains('$')),
        patterns: patterns
            .filter(|pattern| !pattern.is_empty() && !pattern.contains(['$', '@']))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_build_reads_asks_for_one() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let write = |name: &str, text: &str| {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        };
        write(
            "App/App.csproj",
            "\u{feff}<Project><ProjectReference Include='..\\Lib\\Lib.csproj'/><Compile Include='../Shared/*.cs'/><Resource Include='Assets/**'/></Project>",
        );
        write(
            "Lib/Lib.csproj",
            "<Project><AssemblyName>Parts</AssemblyName><ProjectReference Include='../App/App.csproj'/></Project>",
        );
        let sources = || Sources::of(&[root.join("App/App.csproj")]);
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
            let before = sources();
            write(file, "a");
            assert_eq!(!before.has_code_of(&sources()), needs_build, "{file}");
        }
        assert_eq!(
            sources().address_of(&root.join("Lib/Views/A.axaml")),
            Some(("Parts".to_owned(), "Views/A.axaml".to_owned()))
        );
    }

    proptest::proptest! {
        #[test]
        fn a_list_gives_each_path(paths in proptest::collection::vec("[a-cé*\\\\]{1,5}", 1..4)) {
            let items = items_of(&format!("<Project><Page Include='{};$(Other)'/></Project>", paths.join(" ; ")));
            proptest::prop_assert_eq!(items.patterns, Vec::from_iter(paths.iter().map(|path| path.replace('\\', "/"))));
        }
    }
}
