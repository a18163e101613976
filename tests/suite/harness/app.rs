//! The test app in a session, by either route.
//!
//! Starting an app costs more than most cases do. So a case that needs only a page borrows an idle app, which
//! replaces its windows and its model, and gives the app back when it ends.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    ops::Deref,
    sync::Mutex,
    thread,
};

use serde_json::Value;

use super::{LONGEST_WAIT, Route, Running, Setup, Text, User, eventually, request};

static IDLE: Mutex<Vec<Process>> = Mutex::new(Vec::new());

pub struct App {
    /// It is `None` only while the app is dropped.
    process: Option<Process>,
    /// What `launch` or `attach` printed.
    pub opening: Text,
    pub pid: u32,
}

struct Process {
    user: User,
    pid: u32,
    _running: Option<Running>,
    /// Only a shared app has one.
    remote: Option<Remote>,
}

/// The connection to a shared app's `Remote` class.
struct Remote {
    stream: TcpStream,
    setup: Setup,
    is_mutable: bool,
}

impl Setup {
    /// Shows a page in a shared app. The case must leave the session open and its access as it was, and must not
    /// depend on the session's log or journal, which hold what earlier cases did.
    pub fn open(self, page: &str) -> App {
        self.borrow(page, false)
    }

    /// Shows a page in a shared app whose session allows mutation.
    pub fn open_mutable(self, page: &str) -> App {
        self.borrow(page, true)
    }

    /// Starts an app that no other case uses.
    pub fn start(self, page: &str) -> App {
        self.start_scaled(page, None)
    }

    pub fn start_mutable(self, page: &str) -> App {
        let app = self.start(page);
        app.ok("attach awkward-1 --enable-mutation");
        app
    }

    pub fn start_scaled(self, page: &str, scaling: Option<f64>) -> App {
        let (process, opening) = self.start_process(page, scaling, &[]);
        App { pid: process.pid, process: Some(process), opening }
    }

    fn borrow(self, page: &str, is_mutable: bool) -> App {
        let fits = |process: &mut Process| {
            let remote = process.remote.as_ref();
            remote.is_some_and(|remote| remote.setup == self && remote.is_mutable == is_mutable)
        };
        let idle = IDLE.lock().unwrap().extract_if(.., fits).next();
        let process = idle.unwrap_or_else(|| self.start_shared(is_mutable));
        process.remote.as_ref().unwrap().show(page);
        let access = if is_mutable { "--enable-mutation" } else { "" };
        let opening = process.user.ok(&format!("attach awkward-1 {access}"));
        App { pid: process.pid, process: Some(process), opening }
    }

    fn start_shared(self, is_mutable: bool) -> Process {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let (process, _) = self.start_process("blank", None, &[("AWKWARD_REMOTE_PORT", &port)]);
        listener.set_nonblocking(true).unwrap();
        let mut accepted = None;
        eventually("the app has connected", || {
            accepted = listener.accept().ok();
            accepted.is_some()
        });
        let (stream, _) = accepted.unwrap();
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(LONGEST_WAIT)).unwrap();
        Process { remote: Some(Remote { stream, setup: self, is_mutable }), ..process }
    }

    fn start_process(
        self,
        page: &str,
        scaling: Option<f64>,
        environment: &[(&str, &str)],
    ) -> (Process, Text) {
        let (user, executable) = (User::new(), self.flavor.executable());
        let (running, line) = match self.route {
            Route::Attached => {
                let running = Running::program(&executable, page, &user, scaling, environment);
                let line = format!("attach {} --allow-input", running.pid());
                (Some(running), line)
            }
            Route::Launched => {
                let mut line = format!("launch '{}'", executable.display());
                if let Some(scaling) = scaling {
                    line += &format!(" --scaling {scaling}");
                }
                for (name, value) in environment {
                    line += &format!(" --env {name}={value}");
                }
                (None, format!("{line} -- {page}"))
            }
        };
        let opening = user.ok(&line);
        let pid = opening.split_whitespace().nth(3).unwrap().parse().unwrap();
        (Process { user, pid, _running: running, remote: None }, opening)
    }
}

impl Remote {
    /// Returns once the app has drawn the page in a new window.
    fn show(&self, page: &str) {
        (&self.stream).write_all(format!("{page}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        BufReader::new(&self.stream).read_line(&mut answer).unwrap();
        assert_eq!(answer, "shown\n", "the shared app did not show the page {page}");
    }
}

impl App {
    /// Reads a request from tests/workflows, and points it at the main window. A new app's is `topLevel:1`.
    #[track_caller]
    pub fn request(&self, name: &str, changes: &[(&str, &str)]) -> Value {
        let mut request = request(name, changes);
        if request["topLevelId"] == "topLevel:1" {
            let window = self.ref_of("MainWindow");
            request["topLevelId"] = window.replace('e', "topLevel:").into();
        }
        request
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let process = self.process.take().unwrap();
        let Some(remote) = &process.remote else { return };
        // A case that failed may have left the app in any state.
        if thread::panicking() {
            return;
        }
        if remote.is_mutable {
            process.user.ok("reset --all");
        }
        // A page with an animation would use the processor while the app is idle.
        remote.show("blank");
        remove_case_files(&process.user);
        IDLE.lock().unwrap().push(process);
    }
}

fn remove_case_files(user: &User) {
    for entry in fs::read_dir(user.path("")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if name == "sessions" || name.starts_with("prefix-") {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            fs::remove_dir_all(entry.path()).unwrap();
        } else {
            fs::remove_file(entry.path()).unwrap();
        }
    }
}

pub(super) fn close_shared() {
    IDLE.lock().unwrap().clear();
}

impl Deref for App {
    type Target = User;

    fn deref(&self) -> &User {
        &self.process.as_ref().unwrap().user
    }
}
