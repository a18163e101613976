//! The in-app package, the testing package, and the .NET tool: one package that points to another for each platform.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Artifact, Binary, VERSION};

pub fn pack(shell: &Shell, binaries: &[Binary], out: &Path) -> Result<Vec<Artifact>> {
    let work = tempfile::tempdir()?;
    let (native, built) = (work.path().join("native"), work.path().join("built"));
    let package =
        |id: &str, kind, runtime| Artifact { name: format!("{id}.{VERSION}.nupkg"), kind, runtime };
    let (mut artifacts, mut pointers) = (Vec::new(), String::new());
    for binary in binaries {
        let (runtime, name) = (&binary.runtime, binary.file_name());
        let id = format!("Xamine.{runtime}");
        let tools = shell.create_dir(work.path().join(&id).join("tools/any").join(runtime))?;
        for folder in [&tools, &shell.create_dir(native.join(runtime).join("native"))?] {
            shell.copy_file(&binary.path, folder.join(name))?;
        }
        let command = format!(
            r#"<Commands><Command Name="xamine" EntryPoint="{name}" Runner="executable" /></Commands>"#
        );
        write_settings(shell, &tools, &command)?;
        pack_tool(shell, &work.path().join(&id), &id, "DotnetToolRidPackage", out)?;
        pointers +=
            &format!(r#"<RuntimeIdentifierPackage RuntimeIdentifier="{runtime}" Id="{id}" />"#);
        artifacts.push(package(&id, "dotnet-tool-runtime", Some(runtime.clone())));
    }
    let top = work.path().join("Xamine");
    let settings = format!(
        r#"<Commands><Command Name="xamine" /></Commands><RuntimeIdentifierPackages>{pointers}</RuntimeIdentifierPackages>"#
    );
    write_settings(shell, &top.join("tools/any/any"), &settings)?;
    pack_tool(shell, &top, "Xamine", "DotnetTool", out)?;

    artifacts.push(package("Xamine", "dotnet-tool", None));

    for library in ["Xamine.Agent", "Xamine.Testing"] {
        cmd!(shell, "dotnet pack probe/{library} --disable-build-servers --verbosity quiet --artifacts-path {built} --output {out}")
            .args([format!("-p:Version={VERSION}"), format!("-p:NativeBinaries={}", native.display())])
            .run()?;
        artifacts.push(package(library, "library", None));
    }
    Ok(artifacts)
}

fn write_settings(shell: &Shell, folder: &Path, inner: &str) -> Result<()> {
    let xml = format!(r#"<DotNetCliTool Version="2">{inner}</DotNetCliTool>"#);
    Ok(shell.write_file(folder.join("DotnetToolSettings.xml"), xml)?)
}

fn pack_tool(shell: &Shell, folder: &Path, id: &str, kind: &str, out: &Path) -> Result<()> {
    let template = shell.read_file("packaging/tool.nuspec")?;
    let nuspec = folder.join("tool.nuspec");
    shell.write_file(
        &nuspec,
        template.replace("$id$", id).replace("$version$", VERSION).replace("$type$", kind),
    )?;
    shell.copy_file("README.md", folder)?;
    Ok(cmd!(shell, "dotnet pack {nuspec} --output {out} --verbosity quiet").run()?)
}
