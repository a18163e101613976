//! Keeps what the C# compiler was given, so that edits can be compiled against an app that runs.

use std::{fs, time::SystemTime};

use walkdir::WalkDir;
use xamine_base::{Encoding, prelude::*};
use xamine_protocol::{CompiledBuild, CompiledProject, KeptFile};

use super::report::ProjectReport;
use crate::storage;

pub(super) const FILE: &str = "compiled.json";

/// The main project's report is the first. The file is replaced and never rewritten, so a run can link to it.
pub(super) fn save(
    reports: &[ProjectReport],
    output: &Path,
    started: SystemTime,
    folder: &Path,
) -> Result<()> {
    let app_folder = reports[0].target_path.with_file_name("");
    let entries = WalkDir::new(&app_folder).into_iter().flatten();
    let app_files = entries.map(walkdir::DirEntry::into_path).collect_vec();
    let describe = |report: &ProjectReport| {
        let arguments = files::read_text_lossy(&report.arguments_file).ok()?;
        let inputs = inputs_to_keep(&arguments, &report.project.with_file_name(""), output);
        let is_edited = |file: &PathBuf| {
            let written = fs::metadata(file).and_then(|file| file.modified());
            !file.starts_with(output)
                && written.is_ok_and(|time| (started..=SystemTime::now()).contains(&time))
        };
        let assembly = copy_among(&app_files, &report.target_path);
        let outputs = [&report.target_path].into_iter().chain(&report.reference_assembly);
        Some(CompiledProject {
            path: text(&report.project),
            arguments: arguments.lines().map(str::to_owned).collect(),
            outputs: outputs.map(|path| text(path)).collect(),
            assembly: assembly.and_then(|file| file.strip_prefix(&app_folder).ok()).map(text),
            has_default_items: report.has_default_items,
            was_edited_meanwhile: inputs.iter().any(is_edited),
            kept_files: inputs.iter().filter_map(|file| keep(file)).collect(),
        })
    };
    let build = CompiledBuild {
        sdk_folder: text(&reports[0].tools_folder),
        projects: reports.iter().filter_map(describe).collect(),
    };
    storage::write_json(&folder.join(FILE), &build)
}

/// Lists the generators' inputs, such as Avalonia's XAML, and the sources that the build itself wrote.
fn inputs_to_keep(arguments: &str, project_folder: &Path, output: &Path) -> Vec<PathBuf> {
    let resolve = |written: &str| paths::resolve(project_folder, written.trim_matches('"'));
    let input = |argument: &str| {
        let options = ["/additionalfile:", "/analyzerconfig:"];
        match options.iter().find_map(|option| argument.strip_prefix(option)) {
            Some(written) => Some(resolve(written)),
            None => Some(resolve(argument))
                .filter(|file| file.starts_with(output) && paths::has_extension(file, &["cs"])),
        }
    };
    arguments.lines().filter_map(input).collect()
}

fn keep(file: &Path) -> Option<KeptFile> {
    let (content, _) = Encoding::decode(&fs::read(file).ok()?).ok()?;
    Some(KeptFile { path: text(file), text: content })
}

/// A library may be built for two frameworks under one name, so the contents are compared.
fn copy_among<'a>(app_files: &'a [PathBuf], assembly: &Path) -> Option<&'a PathBuf> {
    let named = app_files.iter().filter(|file| file.file_name() == assembly.file_name());
    named
        .sorted_by_key(|file| file.components().count())
        .find(|file| *file == assembly || fs::read(file).ok() == fs::read(assembly).ok())
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn generated_sources_and_additional_files_are_kept(name in "[a-zé][a-zé ;]{0,8}") {
        let arguments = [
            format!("/additionalfile:\"Views/{name}.axaml\""),
            format!("\"/out/obj/{name}.g.cs\""),
            format!("\"{name}.cs\""),
            format!("/embed:\"/out/obj/{name}.g.cs\""),
            "/reference:/out/obj/Library.dll".to_owned(),
        ];
        let kept = inputs_to_keep(&arguments.join("\r\n"), Path::new("/app"), Path::new("/out"));
        let expected = [format!("/app/Views/{name}.axaml"), format!("/out/obj/{name}.g.cs")];
        proptest::prop_assert_eq!(kept, expected.map(PathBuf::from));
    }
}
