//! The variables that Xamine and its children need. An MCP client may start a server with only a few.

/// The user's own settings, which a client should pass on.
pub const SETTINGS: &[&str] = &[
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_STATE_HOME",
    "DOTNET_ROOT",
    "DOTNET_ROOT_ARM64",
    "DOTNET_ROOT_X64",
    "DOTNET_ROOT_X86",
    "DOTNET_CLI_HOME",
    "DOTNET_CLI_TELEMETRY_OPTOUT",
    "AVALONIA_TELEMETRY_OPTOUT",
    "NUGET_PACKAGES",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "XAMINE_CACHE_DIR",
    "XAMINE_SESSION_DIR",
    "XAMINE_WINE",
];

/// Windows gives these to every process. WPF finds its fonts by `windir`, NuGet its settings by
/// `ProgramFiles(x86)` and `APPDATA`, and MSBuild its shell by `ComSpec`.
#[cfg(any(windows, test))]
const OF_WINDOWS: &[&str] = &[
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "OS",
    "Path",
    "PATHEXT",
    "TEMP",
    "TMP",
    "ProgramData",
    "ALLUSERSPROFILE",
    "PUBLIC",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "ProgramW6432",
    "CommonProgramFiles",
    "CommonProgramFiles(x86)",
    "CommonProgramW6432",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "HOMEDRIVE",
    "HOMEPATH",
    "USERNAME",
    "USERDOMAIN",
    "COMPUTERNAME",
    "PROCESSOR_ARCHITECTURE",
    "NUMBER_OF_PROCESSORS",
];

/// Repairs what the caller has left this process with, so that every child gets the repair.
/// Call it before any thread starts.
pub fn prepare_process() {
    #[cfg(windows)]
    {
        crate::os::keep_streams_from_children();
        crate::os::restore_environment(lost_variables);
    }
}

#[cfg(any(windows, test))]
pub(crate) type Variables = Vec<(std::ffi::OsString, std::ffi::OsString)>;

/// Selects, from the variables that a new logon would have, those to add to `given`.
/// The user's other variables may be secrets that the client has left out on purpose.
#[cfg(any(windows, test))]
fn lost_variables(given: &Variables, of_logon: &dyn Fn() -> Variables) -> Variables {
    let value_in = |variables: &Variables, name: &str| {
        let found = variables.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.clone())
    };
    let is_missing = |name: &&&str| value_in(given, name).is_none();
    if !OF_WINDOWS.iter().any(|name| is_missing(&name)) {
        return Vec::new();
    }
    let of_logon = of_logon();
    let restored = |name: &&str| {
        // The two name one folder, which the caller may have chosen.
        let chosen = ["TEMP", "TMP"]
            .contains(name)
            .then(|| value_in(given, "TEMP").or(value_in(given, "TMP")));
        Some((name.into(), chosen.flatten().or(value_in(&of_logon, name))?))
    };
    let mut lost: Variables = OF_WINDOWS.iter().filter(is_missing).filter_map(restored).collect();
    // In a whole environment, a missing setting is one that the user has removed.
    if !lost.is_empty() {
        lost.extend(SETTINGS.iter().filter(is_missing).filter_map(restored));
    }
    lost
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn variables(names: &[&str], value: &str) -> Variables {
        names.iter().map(|name| (name.to_uppercase().into(), value.into())).collect()
    }

    fn of_logon() -> Variables {
        variables(&[OF_WINDOWS, &["NUGET_PACKAGES", "NUGET_API_KEY"]].concat(), "logon")
    }

    proptest! {
        #[test]
        fn what_is_missing_comes_back_and_nothing_else(kept in prop::sample::subsequence(OF_WINDOWS, 0..OF_WINDOWS.len())) {
            let lost = lost_variables(&variables(&kept, "given"), &of_logon);
            let names: Vec<_> = lost.iter().map(|(name, _)| name.to_str().unwrap()).collect();
            let missing = OF_WINDOWS.iter().copied().filter(|name| !kept.contains(name));
            prop_assert_eq!(names, missing.chain(["NUGET_PACKAGES"]).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_callers_choices_stand() {
        assert_eq!(lost_variables(&variables(OF_WINDOWS, "given"), &of_logon), []);
        let lost = lost_variables(&variables(&["TEMP"], "given"), &of_logon);
        assert!(lost.contains(&("TMP".into(), "given".into())));
        assert!(lost.contains(&("windir".into(), "logon".into())));
    }
}
