//! Runs a Windows app on Linux.

mod prefix;
mod runtime;
mod theme;

use std::{
    collections::BTreeMap,
    env, io,
    process::{Command, Stdio},
};

use xamine_base::{Progress, prelude::*};

use crate::{
    Process, probe_files,
    process::{output_of, program_name},
    program, storage,
};

pub use crate::wine_paths::{unix_path, windows_path};
pub use prefix::{PrefixSettings, processes_in, remove_prefix};
pub(crate) use prefix::{keep_data_in, path_in};

/// Older versions crash or hang the .NET runtime.
const OLDEST_VERSION: u32 = 10;
const INSTALL_HINT: &str = "install Wine 10 or newer (Debian 13 and Ubuntu 25.10 have it; so does winehq.org), or name its command in XAMINE_WINE";

#[derive(Debug, Clone)]
pub struct Wine {
    pub program: PathBuf,
    /// The version, such as `wine-10.0`.
    pub version: String,
}

#[derive(Debug, Clone)]
pub struct WineCommand {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

impl Wine {
    /// Finds Wine in `XAMINE_WINE`, or in Xamine's cache, or on the path.
    pub fn find() -> Result<Self> {
        let chosen =
            env::var_os("XAMINE_WINE").filter(|command| !command.is_empty()).map(PathBuf::from);
        let cached = Some(storage::cache_folder()?.join("wine/wine")).filter(|path| path.exists());
        let name = chosen.or(cached).unwrap_or_else(|| "wine".into());
        let missing = |why: String| {
            error!(LaunchFailed, "a WPF app needs Wine here, and {why}")
                .reason("wine")
                .hint(INSTALL_HINT)
        };
        let program = which::which(&name)
            .map_err(|_| missing(format!("there is no command {}", name.display())))?;
        let shown = program.display();
        let output = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
        let output = output.map_err(|cause| missing(format!("{shown} does not run: {cause}")))?;
        match parse_version(&String::from_utf8_lossy(&output.stdout)) {
            Some((version, OLDEST_VERSION..)) => Ok(Self { version: version.to_owned(), program }),
            Some((version, _)) => {
                Err(missing(format!("{shown} is {version}, which is too old for .NET")))
            }
            None => Err(missing(format!("{shown} gives no version"))
                .lines(String::from_utf8_lossy(&output.stderr).lines().take(5).map(str::to_owned))),
        }
    }

    /// Makes a prefix at `prefix`, and fetches the .NET runtime that the app needs.
    pub fn command_for(
        &self,
        app: &Path,
        prefix: &Path,
        settings: PrefixSettings,
        progress: &Progress,
    ) -> Result<WineCommand> {
        let name = program_name(app);
        let executable = app.with_file_name(format!("{name}.exe"));
        if !executable.exists() {
            return Err(error!(LaunchFailed, "{name} has no .exe")
                .hint("launch its project, or build it with -r win-x64"));
        }
        if program::is_for_net_framework(&executable) {
            return Err(error!(
                LaunchFailed,
                "{name} is for .NET Framework, which only Windows has"
            )
            .hint("target .NET 6 or newer, or run Xamine on Windows"));
        }
        let mut environment = prefix::create(self, prefix, settings, progress)?;
        let root = runtime::install(&program::frameworks_needed_by(app), progress)?;
        environment.extend(
            ["DOTNET_ROOT_X64", "DOTNET_ROOT"].map(|name| (name.to_owned(), windows_path(&root))),
        );
        // A sample suspends the app's threads, which is slow under Wine. .NET 10 reads this number of milliseconds.
        environment.insert("DOTNET_EventPipeThreadSamplingRate".to_owned(), "4".to_owned());
        // Debian's Wine 10 aborts when TMPDIR is set.
        let (wine, executable) = (self.program.to_string_lossy(), executable.to_string_lossy());
        let arguments = ["-u", "TMPDIR", &wine, &executable].map(String::from).into();
        Ok(WineCommand { program: "env".into(), arguments, environment })
    }

    /// Lists the processes in a running app's prefix, as CSV.
    pub(crate) fn tasks_beside(&self, app: &Process) -> io::Result<String> {
        output_of(self.beside(app).args(["tasklist", "/fo", "csv", "/nh"]))
    }

    /// Sends a message to a pipe in a running app's prefix, and returns the answer.
    pub(crate) fn relay(
        &self,
        app: &Process,
        pipe: &str,
        message: &[u8],
        scratch: &Path,
        progress: &Progress,
    ) -> Result<io::Result<Vec<u8>>> {
        let relay = probe_files::unpack()?.with_file_name("Xamine.Relay.exe");
        // The app's own runtime will do, and may be there already.
        let mut frameworks =
            app.program.as_deref().map(program::frameworks_needed_by).unwrap_or_default();
        if frameworks.is_empty() {
            frameworks = program::frameworks_needed_by(&relay);
        }
        let root = runtime::install(&frameworks, progress)?;
        files::write_atomically(&scratch.join("message"), message)?;
        let mut command = self.beside(app);
        command
            .arg(relay)
            .arg(pipe)
            .current_dir(scratch)
            .env("DOTNET_ROOT_X64", windows_path(&root))
            .env_remove("DOTNET_STARTUP_HOOKS");
        Ok(output_of(&mut command).and_then(|_| std::fs::read(scratch.join("reply"))))
    }

    fn beside(&self, app: &Process) -> Command {
        let mut command = Command::new(&self.program);
        for name in ["WINEPREFIX", "HOME", "TMPDIR", "XDG_RUNTIME_DIR", "LC_ALL", "LANG"] {
            match app.variable(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.env("WINEDEBUG", "-all");
        command
    }
}

fn parse_version(output: &str) -> Option<(&str, u32)> {
    let version = output.split_whitespace().find(|word| word.starts_with("wine-"))?;
    let major = version.strip_prefix("wine-")?.split(|c: char| !c.is_ascii_digit()).next()?;
    Some((version, major.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_version_is_found_among_other_words(major in 1u32..99, rest in "(\\.0|\\.0-rc1|)", noise in "[a-z ()~\n]{0,20}") {
            let output = format!("{noise}\nwine-{major}{rest} (Debian 1.0)");
            prop_assert_eq!(parse_version(&output).map(|(_, major)| major), Some(major));
            prop_assert_eq!(parse_version(&noise), None);
        }
    }
}
