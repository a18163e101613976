//! The Windows .NET runtime, laid out from NuGet's runtime packs as an installer would.

use std::fs;

use xamine_base::{Progress, prelude::*};

use crate::{dotnet, msbuild::MsBuild, os, program::SharedFramework, storage};

struct Pack {
    framework_name: String,
    version: String,
    folder: PathBuf,
}

/// Returns the root that holds `frameworks`, and fetches those that it lacks.
pub(super) fn install(frameworks: &[SharedFramework], progress: &Progress) -> Result<PathBuf> {
    let root = storage::cache_folder()?.join("wine/dotnet");
    let is_missing = |framework: &&SharedFramework| {
        let versions = files::entries(&root.join("shared").join(&framework.name));
        let release = format!("{}.", framework.release());
        !versions.iter().any(|folder| paths::file_name(folder).starts_with(&release))
    };
    if let Some(first) = frameworks.iter().find(is_missing) {
        let work = root.with_file_name("runtime-packs");
        os::create_private_folders(&work)?;
        let _lock =
            files::lock(&work.join("lock"), "waiting for the Windows .NET runtime", progress)?;
        if frameworks.iter().any(|framework| is_missing(&framework)) {
            let release = first.release();
            progress.report(&format!("fetching .NET {release} for Windows, which is needed once"));
            let mut packs = restore(frameworks, release, &work, progress)?;
            // A later call may look only for the other packs, so the base pack must be in place first.
            packs.sort_by_key(|pack| pack.framework_name != "Microsoft.NETCore.App");
            packs.iter().try_for_each(|pack| lay_out(pack, &root))?;
        }
    }
    Ok(root)
}

fn restore(
    frameworks: &[SharedFramework],
    release: &str,
    work: &Path,
    progress: &Progress,
) -> Result<Vec<Pack>> {
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    if !is_plain(release) || !frameworks.iter().all(|framework| is_plain(&framework.name)) {
        return Err(error!(
            LaunchFailed,
            "the app's runtimeconfig.json names a framework that cannot exist"
        )
        .hint("build the app again"));
    }
    let references =
        frameworks.iter().filter(|framework| framework.name != "Microsoft.NETCore.App");
    let references: String = references
        .map(|framework| format!(r#"<FrameworkReference Include="{}" />"#, framework.name))
        .collect();
    let project = work.join("runtime.csproj");
    let text = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net{release}-windows</TargetFramework><OutputType>Exe</OutputType>
<RuntimeIdentifier>win-x64</RuntimeIdentifier><SelfContained>true</SelfContained><NuGetAudit>false</NuGetAudit></PropertyGroup>
<ItemGroup>{references}</ItemGroup><Target Name="ListPacks" DependsOnTargets="ResolveFrameworkReferences">
<WriteLinesToFile File="packs.txt" Lines="@(ResolvedRuntimePack->'%(FrameworkName)|%(NuGetPackageVersion)|%(PackageDirectory)')" Overwrite="true" />
</Target></Project>"#
    );
    files::write_atomically(&project, text.as_bytes())?;
    // These stop the search for settings in the folders above.
    for settings in ["Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"]
    {
        files::write_atomically(&work.join(settings), b"<Project />")?;
    }
    let (program, environment) = (&dotnet::host()?, &Default::default());
    let msbuild = MsBuild { program, project: &project, folder: work, environment, progress };
    msbuild.clear_log()?;
    msbuild.run(&["msbuild", "-restore", "-target:ListPacks"].map(str::to_owned))?;
    let listed = files::read_text_lossy(&work.join("packs.txt"))?;
    let rows =
        listed.lines().filter_map(|line| line.splitn(3, '|').map(str::to_owned).collect_tuple());
    Ok(rows
        .map(|(framework_name, version, folder)| Pack {
            framework_name,
            version,
            folder: folder.into(),
        })
        .collect())
}

fn lay_out(pack: &Pack, root: &Path) -> Result<()> {
    let name = pack.framework_name.trim_end_matches(".WPF").trim_end_matches(".WindowsForms");
    let target = root.join("shared").join(name).join(&pack.version);
    if target.exists() {
        return Ok(());
    }
    let draft = root.join(".xamine-draft");
    _ = fs::remove_dir_all(&draft);
    os::create_private_folders(&draft)?;
    let content = pack.folder.join("runtimes/win-x64");
    let mut sources = files::entries(&content.join("lib"));
    sources.push(content.join("native"));
    for file in
        sources.iter().flat_map(|folder| files::entries(folder)).filter(|path| path.is_file())
    {
        let folder = if file.ends_with("hostfxr.dll") {
            root.join("host/fxr").join(&pack.version)
        } else {
            draft.clone()
        };
        os::create_private_folders(&folder)?;
        fs::copy(&file, folder.join(file.file_name().unwrap_or_default())).cannot("copy", &file)?;
    }
    os::create_private_folders(&root.join("shared").join(name))?;
    fs::rename(&draft, &target).cannot("create", &target)
}
