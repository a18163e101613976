//! Processes that a test starts itself.

use std::{
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    thread,
};

use xamine_base::Progress;
use xamine_session::{
    ProcessId, terminate,
    wine::{PrefixSettings, Wine, remove_prefix},
};

use super::{Flavor, User, quick_dotnet_settings};

pub struct Running {
    pub process: Child,
    /// The time that the app took to show its window.
    pub start_up: std::time::Duration,
    /// Under Wine, the app may be the child of a wrapper.
    app: Option<ProcessId>,
    surroundings: Option<Surroundings>,
}

/// A private display and, for a Windows program on Linux, a Wine prefix.
pub struct Surroundings {
    display: Option<(Child, String)>,
    prefix: Option<PathBuf>,
    command: Option<xamine_session::wine::WineCommand>,
}

/// The surroundings in which Wine can run `executable`.
pub fn wine(executable: &Path, user: &User, scaling: Option<f64>) -> Surroundings {
    static PREFIXES: AtomicU32 = AtomicU32::new(0);
    let prefix = user.path(&format!("prefix-{}", PREFIXES.fetch_add(1, Ordering::Relaxed)));
    let command = Wine::find()
        .unwrap()
        .command_for(
            executable,
            &prefix,
            PrefixSettings { isolate: true, scaling },
            &Progress::default(),
        )
        .unwrap();
    Surroundings { display: display(), prefix: Some(prefix), command: Some(command) }
}

fn display() -> Option<(Child, String)> {
    cfg!(target_os = "linux").then(|| {
        // The screen is so large that the pointer, which starts in the middle, is over no window.
        let arguments =
            ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "2600x1200x24"];
        let mut server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (server, format!(":{number}"))
    })
}

impl Surroundings {
    pub fn of_a_display() -> Self {
        Self { display: display(), prefix: None, command: None }
    }

    pub fn command(&self, executable: &Path) -> Command {
        let mut command =
            Command::new(self.command.as_ref().map_or(executable, |wine| &wine.program));
        if let Some(wine) = &self.command {
            command
                .args(wine.arguments.split_last().unwrap().1)
                .arg(executable)
                .envs(&wine.environment);
        }
        command.envs(quick_dotnet_settings());
        command.envs(self.display.as_ref().map(|(_, name)| ("DISPLAY", name)));
        command
    }

    /// The processes in this prefix. They all belong to the test, because nothing else knows the prefix.
    fn wine_processes(&self) -> Vec<xamine_session::Process> {
        self.prefix.as_deref().map(xamine_session::wine::processes_in).unwrap_or_default()
    }
}

impl Drop for Surroundings {
    fn drop(&mut self) {
        let processes: Vec<_> = self.wine_processes().iter().map(|process| process.id).collect();
        terminate(&processes);
        if let Some(prefix) = &self.prefix {
            remove_prefix(prefix);
        }
        if let Some((server, _)) = &mut self.display {
            end(server);
        }
    }
}

impl Running {
    pub fn app(flavor: Flavor, user: &User, page: &str, environment: &[(&str, &str)]) -> Self {
        Self::program(&flavor.executable(), page, user, None, environment)
    }

    pub fn program(
        executable: &Path,
        page: &str,
        user: &User,
        scaling: Option<f64>,
        environment: &[(&str, &str)],
    ) -> Self {
        let needs_wine =
            cfg!(unix) && executable.extension().is_some_and(|extension| extension == "exe");
        let surroundings =
            if needs_wine { wine(executable, user, scaling) } else { Surroundings::of_a_display() };
        let mut command = surroundings.command(executable);
        command.arg(page).current_dir(user.path("")).envs(environment.iter().copied());
        let mut running = Self::shown(
            command
                .envs(scaling.map(|scaling| ("AVALONIA_GLOBAL_SCALE_FACTOR", scaling.to_string()))),
        );
        running.app = surroundings
            .wine_processes()
            .iter()
            .find(|process| process.program.as_deref() == Some(executable))
            .map(|process| process.id);
        running.surroundings = Some(surroundings);
        running
    }

    /// Returns once the app has shown its window.
    pub fn shown(command: &mut Command) -> Self {
        let (started, mut running) = (std::time::Instant::now(), Self::other(command));
        let mut output = BufReader::new(running.process.stdout.take().unwrap());
        assert!(
            (&mut output).lines().any(|line| line.unwrap().trim() == "shown"),
            "the app ended before it showed"
        );
        running.start_up = started.elapsed();
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        running
    }

    pub fn other(command: &mut Command) -> Self {
        Self::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))
    }

    /// The process has the streams that the command gives it.
    pub fn spawn(command: &mut Command) -> Self {
        Self {
            process: command.spawn().unwrap(),
            start_up: Default::default(),
            app: None,
            surroundings: None,
        }
    }

    pub fn pid(&self) -> u32 {
        self.app.map_or(self.process.id(), |app| app.pid)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        terminate(self.app.as_slice());
        end(&mut self.process);
    }
}

/// Asks the process to end, and does not kill it, so that it removes its sockets.
fn end(child: &mut Child) {
    if child.try_wait().unwrap().is_none() {
        terminate(
            &ProcessId::of(child.id())
                .map(|child| [child.descendants(), vec![child]].concat())
                .unwrap_or_default(),
        );
        _ = child.wait();
    }
}
