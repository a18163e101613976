//! The versions of Avalonia that the probe has an adapter for.

use xamine_base::prelude::*;

use crate::process::program_name;

const SUPPORTED: &str = "Avalonia 11.2, 11.3 and 12";

/// `version` is that of the `Avalonia` package as NuGet resolved it, such as `11.1.5` or `12.0.0-rc1`.
pub(crate) fn refuse_unsupported(project: &Path, version: &str) -> Result<()> {
    let remedy = match numbers(version)[..] {
        // The probe checks the version again, so one that cannot be read is left to it.
        [] | [11, 2..=u32::MAX, ..] | [12, ..] => return Ok(()),
        [..=11, ..] => "update the project's Avalonia packages, at best to 11.3.12 or newer",
        _ => "update Xamine",
    };
    let name = program_name(project);
    Err(error!(LaunchFailed, "{name} uses Avalonia {version}, and Xamine supports {SUPPORTED}")
        .reason("unsupportedFramework")
        .hint(remedy))
}

/// Names a supported version for `doctor`, with what it lacks.
pub(crate) fn describe(project: &Path, version: &str) -> Result<String> {
    refuse_unsupported(project, version)?;
    let note = if records_lines(version) { "" } else { " (file:line needs 11.3.12)" };
    Ok(format!("Avalonia {version}{note}"))
}

/// Whether this version can record the line at which XAML made an element.
pub fn records_lines(version: &str) -> bool {
    numbers(version)[..] >= [11, 3, 12][..]
}

fn numbers(version: &str) -> Vec<u32> {
    let release = version.split(['-', '+']).next().unwrap_or_default();
    release.split('.').map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn verdict(version: &str) -> String {
        describe(Path::new("src/Shop.csproj"), version).unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn a_version_is_accepted_or_refused_by_name() {
        for version in ["11.3.12", "11.3.999-cibuild0051234-alpha", "12.0.0-rc1", "12.1.6"] {
            assert_eq!(verdict(version), format!("Avalonia {version}"));
        }
        for version in ["11.2.0", "11.2.8", "11.3.0-beta2", "11.3.11"] {
            assert_eq!(verdict(version), format!("Avalonia {version} (file:line needs 11.3.12)"));
        }
        for version in ["0.10.22", "11.0.0-preview4", "11.0.13", "11.1.5"] {
            let text = verdict(version);
            assert!(text.contains(&format!("Shop uses Avalonia {version}, and")), "{text}");
            assert!(text.contains("hint: update the project's"), "{text}");
        }
        assert!(verdict("13.0.0").ends_with("hint: update Xamine"));
    }

    proptest! {
        #[test]
        fn a_suffix_does_not_change_the_verdict(major in 0..14, minor in 0..5, suffix in "[-+]\\PC{0,8}") {
            let is_accepted = |version: String| refuse_unsupported(Path::new("a"), &version).is_ok();
            let expected = major == 12 || (major == 11 && minor >= 2);
            prop_assert_eq!(is_accepted(format!("{major}.{minor}.0{suffix}")), expected);
        }
    }
}
