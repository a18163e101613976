mod desktop;
mod display;

use std::{
    env, fs, io,
    os::unix::{
        fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
        net::UnixStream,
        process::ExitStatusExt,
    },
    process::{Child, Command, ExitStatus},
    str::FromStr,
};

use rustix::process::{self, Pid, Signal, WaitOptions};
use xamine_base::{paths::file_name, prelude::*, random};

use crate::Process;

pub(crate) use desktop::Screen;
pub(crate) use display::start_display;

pub(crate) type Stream = UnixStream;

/// A socket's path holds 104 bytes on macOS, and 108 on Linux.
const LONGEST_SOCKET_PATH: usize = 100;
const SPARE_FOLDER_PREFIX: &str = "xamine-socket-";

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).create(path)
}

/// Returns options that create a file that only its owner can read.
pub(crate) fn owner_only() -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    options.mode(0o600);
    options
}

pub(crate) fn link_folder(target: &Path, link: &Path) -> Result<()> {
    std::os::unix::fs::symlink(target, link).cannot("create", link)
}

/// A read on the stream gives up after `read_timeout`, so that its caller can check for cancellation.
/// Only the user can have made the socket, so its server needs no check.
pub(crate) fn connect(endpoint: &Path, _server: u32, read_timeout: Duration) -> io::Result<Stream> {
    let stream = UnixStream::connect(endpoint)?;
    stream.set_read_timeout(Some(read_timeout))?;
    stream.set_write_timeout(Some(Duration::from_secs(5)))?;
    Ok(stream)
}

pub(crate) fn new_endpoint(run_folder: &Path) -> Result<PathBuf> {
    let endpoint = run_folder.join("socket");
    if endpoint.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(endpoint);
    }
    let name = format!("{SPARE_FOLDER_PREFIX}{}", hex::encode(random::bytes::<8>()?));
    let folder = Some(env::temp_dir().join(&name))
        .filter(|folder| folder.as_os_str().len() + "/socket".len() <= LONGEST_SOCKET_PATH)
        .unwrap_or_else(|| Path::new("/tmp").join(&name));
    create_private_folder(&folder).cannot("create", &folder)?;
    Ok(folder.join("socket"))
}

pub(crate) fn remove_endpoint(endpoint: &Path) {
    _ = fs::remove_file(endpoint);
    if let Some(folder) = endpoint.parent()
        && file_name(folder).starts_with(SPARE_FOLDER_PREFIX)
    {
        _ = fs::remove_dir(folder);
    }
}

/// Leaves the caller's terminal, and adopts the processes that a launcher leaves behind.
pub(crate) fn become_keeper() {
    _ = process::setsid();
    #[cfg(target_os = "linux")]
    {
        _ = process::set_child_subreaper(Some(process::getpid()));
    }
}

/// The keeper leaves its caller by itself, in [`become_keeper`].
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Unix has no job objects. The keeper adopts orphans, so its descendants are all that it started.
pub(crate) fn job_members() -> Option<Vec<u32>> {
    None
}

/// [`reap`] reports every child, so there is nothing to do.
pub(crate) fn follow(_pid: u32) {}

/// Returns a child that has ended, if there is one.
pub(crate) fn reap() -> Option<(u32, ExitStatus)> {
    let (pid, status) = process::wait(WaitOptions::NOHANG).ok()??;
    Some((pid.as_raw_nonzero().get() as u32, ExitStatus::from_raw(status.as_raw())))
}

pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub(crate) fn end_process(pid: u32, forcibly: bool) {
    if let Some(pid) = i32::try_from(pid).ok().and_then(Pid::from_raw) {
        _ = process::kill_process(pid, if forcibly { Signal::KILL } else { Signal::TERM });
    }
}

/// A Unix process gets a new parent when its own ends, so whole seconds are enough to check one.
pub(crate) fn exact_start(_pid: u32) -> Option<u64> {
    None
}

/// Returns the id of the leader of a process's session.
pub(crate) fn session_of(pid: u32) -> Option<u32> {
    // A kernel thread's session is 0, which rustix does not expect.
    if cfg!(target_os = "linux") {
        return stat_field(pid, 6);
    }
    let leader = process::getsid(Some(Pid::from_raw(i32::try_from(pid).ok()?)?)).ok()?;
    Some(leader.as_raw_nonzero().get() as u32)
}

/// Reads a field of Linux's `/proc/PID/stat`, by its number in the manual.
fn stat_field<T: FromStr>(pid: u32, number: usize) -> Option<T> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The second field is a name in parentheses, which may hold any character.
    let stat = String::from_utf8_lossy(&stat);
    stat.rsplit_once(')')?.1.split_whitespace().nth(number - 3)?.parse().ok()
}

/// Lists the places at which .NET makes the pipes of a process. Their names hold its id and its start time.
pub(crate) fn runtime_pipes(process: &Process) -> Vec<PathBuf> {
    let pid = process.id.pid;
    let started = stat_field(pid, 22).unwrap_or(process.id.started_unix_seconds);
    let names = [
        format!("clr-debug-pipe-{pid}-{started}-in"),
        format!("clr-debug-pipe-{pid}-{started}-out"),
        format!("dotnet-diagnostic-{pid}-{started}-socket"),
    ];
    let working_folder = process.working_folder.clone().unwrap_or_default();
    let own = process.variable("TMPDIR").map(|folder| working_folder.join(folder));
    let folders = own.into_iter().chain([env::temp_dir(), "/tmp".into()]).unique();
    folders.cartesian_product(&names).map(|(folder, name)| folder.join(name)).collect()
}

pub(crate) fn is_own(other: &sysinfo::Process) -> bool {
    let user = other.effective_user_id().or(other.user_id());
    user.is_some_and(|user| **user == process::geteuid().as_raw())
}

/// Lists the files that a process has mapped, if the system reports them.
pub(crate) fn modules(pid: u32) -> Option<Vec<PathBuf>> {
    let maps = fs::read(format!("/proc/{pid}/maps")).ok()?;
    let maps = String::from_utf8_lossy(&maps);
    let paths = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    Some(paths.map(|path| PathBuf::from(path.trim_end_matches(" (deleted)"))).dedup().collect())
}

/// Whether `path` is the same file for the process, which may be in a container or sandbox.
pub(crate) fn sees_same_file(pid: u32, path: &Path) -> bool {
    let root = PathBuf::from(format!("/proc/{pid}/root"));
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let Ok(real) = fs::canonicalize(path) else { return false };
    !root.exists()
        || identity(&root.join(real.strip_prefix("/").unwrap_or(&real))) == identity(&real)
}

/// Finds the diagnostics sockets of a process. Some may be left from earlier users of its id.
pub(crate) fn diagnostics_endpoints(pid: u32, app_temp_folder: Option<&str>) -> Vec<PathBuf> {
    own_sockets(app_temp_folder, |name| name.starts_with(&format!("dotnet-diagnostic-{pid}-")))
}

/// Finds the sockets that .NET uses for the pipe with this name.
pub(crate) fn pipe_endpoints(pipe: &str, app_temp_folder: Option<&str>) -> Vec<PathBuf> {
    own_sockets(app_temp_folder, |name| name.strip_prefix("CoreFxPipe_") == Some(pipe))
}

fn own_sockets(app_temp_folder: Option<&str>, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let folders =
        app_temp_folder.map(PathBuf::from).into_iter().chain([env::temp_dir(), "/tmp".into()]);
    let is_own = |path: &Path| {
        path.metadata().is_ok_and(|socket| socket.uid() == process::geteuid().as_raw())
    };
    let entries = folders.dedup().flat_map(|folder| files::entries(&folder));
    entries.filter(|path| is_wanted(&file_name(path)) && is_own(path)).collect()
}
