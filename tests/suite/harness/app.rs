//! The test app in a session, by either route.

use std::{
    io::{self, BufRead, BufReader},
    ops::Deref,
    process::{Child, Command, Stdio},
    thread,
};

use super::{Flavor, Route, Setup, Text, User};

pub struct App {
    user: User,
    /// What `launch` or `attach` printed.
    pub opening: Text,
    pub pid: u32,
    _running: Option<Running>,
}

/// A process that the test started itself, with its display.
pub struct Running {
    pub process: Child,
    display: Option<Child>,
}

impl Setup {
    pub fn start(self, page: &str) -> App {
        self.start_with(page, &[])
    }

    pub fn start_with(self, page: &str, environment: &[(&str, &str)]) -> App {
        let user = User::new();
        let running = (self.route == Route::Attached)
            .then(|| Running::app(self.flavor, &user, page, environment));
        let variables: String =
            environment.iter().map(|(name, value)| format!(" --env {name}={value}")).collect();
        let opening = user.ok(&match &running {
            Some(running) => format!("attach {} --allow-input", running.pid()),
            None => format!("launch '{}'{variables} -- {page}", self.flavor.executable().display()),
        });
        let pid = opening.split_whitespace().nth(3).unwrap().parse().unwrap();
        App { user, opening, pid, _running: running }
    }
}

impl Deref for App {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

impl Running {
    /// Returns once the app has shown its window.
    pub fn app(flavor: Flavor, user: &User, page: &str, environment: &[(&str, &str)]) -> Self {
        Self::program(&flavor.executable(), user, page, environment)
    }

    pub fn program(
        executable: &std::path::Path,
        user: &User,
        page: &str,
        environment: &[(&str, &str)],
    ) -> Self {
        let mut command = Command::new(executable);
        command.arg(page).current_dir(user.path("")).envs(environment.iter().copied());
        let display = cfg!(target_os = "linux").then(|| {
            // So large that the pointer, which starts in the middle, is over no window.
            let arguments =
                ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "2600x1200x24"];
            let mut server = Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed");
            let number =
                BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            command.env("DISPLAY", format!(":{number}"));
            server
        });
        let mut running = Self::other(&mut command);
        running.display = display;
        let mut output = BufReader::new(running.process.stdout.take().unwrap());
        assert!(
            (&mut output).lines().any(|line| line.unwrap().trim() == "shown"),
            "the app ended before it showed"
        );
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        running
    }

    pub fn other(command: &mut Command) -> Self {
        Self {
            process: command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
            display: None,
        }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Asked to end and not killed, so that each removes its sockets.
        for child in [Some(&mut self.process), self.display.as_mut()].into_iter().flatten() {
            if child.try_wait().unwrap().is_none() {
                xamine_session::terminate(&Vec::from_iter(xamine_session::ProcessId::of(
                    child.id(),
                )));
                _ = child.wait();
            }
        }
    }
}
