//! Writes an empty app, for a view that no app of the user's can show.

use xamine_base::prelude::*;
use xamine_session::program_name;

pub(crate) const PROJECT_FILE: &str = "Xamine.Preview.csproj";

/// What the project needs in order to use a framework.
#[derive(Default)]
pub struct BareAppSettings {
    /// The end of the target framework's name, such as `-windows`.
    pub platform: &'static str,
    pub properties: &'static str,
    /// The name and version of each package.
    pub packages: Vec<(&'static str, String)>,
}

/// The library that the view is in.
pub(crate) enum Library<'a> {
    Assembly(&'a Path),
    Project(&'a Path),
}

/// Returns the path of the project.
pub(crate) fn write(
    folder: &Path,
    settings: BareAppSettings,
    library: Option<Library<'_>>,
) -> Result<PathBuf> {
    let BareAppSettings { platform, properties, packages } = settings;
    let mut items = match library {
        Some(Library::Assembly(path)) => format!(
            "<Reference Include=\"{}\"><HintPath>{}</HintPath></Reference>",
            escaped(program_name(path).as_ref()),
            escaped(path)
        ),
        Some(Library::Project(path)) => {
            format!("<ProjectReference Include=\"{}\" />", escaped(path))
        }
        None => String::new(),
    };
    for (name, version) in packages {
        items += &format!("\n    <PackageReference Include=\"{name}\" Version=\"{version}\" />");
    }
    let project = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>WinExe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion){platform}</TargetFramework>
    <NuGetAudit>false</NuGetAudit>
    {properties}
  </PropertyGroup>
  <ItemGroup>
    {items}
  </ItemGroup>
</Project>
"#
    );
    for (name, text) in [
        (PROJECT_FILE, project.as_str()),
        ("Program.cs", "return;\n"),
        // These keep MSBuild from reading the settings of a folder above.
        ("Directory.Build.props", "<Project />\n"),
        ("Directory.Packages.props", "<Project />\n"),
    ] {
        // A file that is written again would cause a build.
        let path = folder.join(name);
        if files::read_if_present(&path)?.as_deref() != Some(text.as_bytes()) {
            files::write_atomically(&path, text.as_bytes())?;
        }
    }
    Ok(folder.join(PROJECT_FILE))
}

/// Escapes a path for MSBuild and for XML.
fn escaped(path: &Path) -> String {
    path.to_string_lossy()
        .replace('%', "%25")
        .replace(';', "%3B")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}
