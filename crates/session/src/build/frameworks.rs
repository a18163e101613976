//! Chooses the target framework to build.

use xamine_base::prelude::*;

use super::report::ProjectReport;
use crate::process::program_name;

/// Returns `None` for a project that has only one, unless the user has named it.
pub(super) fn choose(
    described: &ProjectReport,
    wanted: Option<&str>,
    has_windows: bool,
) -> Result<Option<String>> {
    let Some(wanted) = wanted else {
        return Ok(newest_for_desktop(&described.frameworks, has_windows).cloned());
    };
    let own = if described.frameworks.is_empty() {
        std::slice::from_ref(&described.framework)
    } else {
        &described.frameworks
    };
    match own.iter().find(|own| own.eq_ignore_ascii_case(wanted)) {
        Some(own) => Ok(Some(own.clone())),
        // A classic project has no such name.
        None if own.concat().is_empty() => Ok(None),
        None => {
            let name = program_name(&described.project);
            Err(error!(BuildFailed, "{name} has no desktop target framework {wanted}")
                .hint(format!("it has {}", own.join(", "))))
        }
    }
}

fn newest_for_desktop(frameworks: &[String], has_windows: bool) -> Option<&String> {
    let rank = |framework: &str| {
        let rest = framework.strip_prefix("net")?;
        let (version, platform) = rest.split_once('-').unwrap_or((rest, ""));
        let major: u32 = version.split_once('.')?.0.parse().ok()?;
        let runs_here =
            matches!(platform, "" | "desktop") || (has_windows && platform.starts_with("windows"));
        runs_here.then_some(major)
    };
    frameworks.iter().rev().max_by_key(|framework| rank(framework))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn chosen(listed: &str, wanted: Option<&str>, has_windows: bool) -> Result<Option<String>> {
        let frameworks = listed.split(';').map(str::to_owned).collect();
        choose(&ProjectReport { frameworks, ..Default::default() }, wanted, has_windows)
    }

    #[test]
    fn the_newest_that_runs_here_is_chosen() {
        let listed = "net48;net10.0-android;net8.0;net10.0-windows;netstandard2.0";
        assert_eq!(chosen(listed, None, false).unwrap().unwrap(), "net8.0");
        assert_eq!(chosen(listed, None, true).unwrap().unwrap(), "net10.0-windows");
        assert_eq!(chosen("net48;net472", None, true).unwrap().unwrap(), "net48");
        assert_eq!(chosen(listed, Some("NET48"), true).unwrap().unwrap(), "net48");
        assert!(
            chosen("net8.0;net48", Some("net9.0"), true)
                .unwrap_err()
                .to_string()
                .contains("it has net8.0, net48")
        );
    }

    proptest! {
        #[test]
        fn the_chosen_framework_is_one_of_those_listed(listed in "(net|[0-9.;é-]|ios){0,12}") {
            let chosen = chosen(&listed, None, false).unwrap().unwrap();
            prop_assert!(listed.split(';').any(|framework| framework == chosen));
        }
    }
}
