//! The machine's processes.

mod family;

use std::{
    ffi::OsStr,
    fmt, fs, io,
    process::{Command, Stdio},
};

use memchr::memmem;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};
use xamine_base::{holds_within, prelude::*};
use xamine_protocol::Framework;

use crate::{os, wine_paths::unix_path};
use family::Entry;

/// The keeper gives its app this variable, so that what the app started can be found without the keeper.
pub(crate) const TAG_VARIABLE: &str = "XAMINE_KEEPER";

/// Ids are reused, so a process is known by its id and its start time together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProcessId {
    pub pid: u32,
    pub started_unix_seconds: u64,
}

#[derive(Debug, Clone)]
pub struct Process {
    pub id: ProcessId,
    /// For `dotnet Orders.dll`, this is `Orders`.
    pub name: String,
    /// The executable, or the assembly that `dotnet` runs.
    pub program: Option<PathBuf>,
    pub(crate) working_folder: Option<PathBuf>,
    pub(crate) is_own: bool,
    pub(crate) is_under_wine: bool,
    is_dead: bool,
    parent: Option<u32>,
    environment: Vec<String>,
}

impl ProcessId {
    pub fn of(pid: u32) -> Option<Self> {
        list(Some(pid), ProcessRefreshKind::nothing()).pop().map(|process| process.id)
    }

    pub fn current() -> Option<Self> {
        Self::of(std::process::id())
    }

    pub fn is_running(self) -> bool {
        Self::of(self.pid).is_some_and(|now| self.is(now))
    }

    pub(crate) fn is(self, other: Self) -> bool {
        // The start time is worked out from the boot time, which moves when the clock is corrected.
        self.pid == other.pid && other.started_unix_seconds.abs_diff(self.started_unix_seconds) <= 1
    }

    /// Kills a process whose main thread has died. It counts as ended, but other threads may remain.
    pub(crate) fn kill_if_zombie(self) {
        let found = list_with_dead(Some(self.pid), ProcessRefreshKind::nothing());
        if found.iter().any(|process| process.is_dead && self.is(process.id)) {
            os::end_process(self.pid, true);
        }
    }

    /// A process that has ended has none, since its id may be another's by now.
    pub fn descendants(self) -> Vec<Self> {
        let all = list_with_dead(None, ProcessRefreshKind::nothing());
        let table = all.iter().map(|process| process.entry(self)).collect_vec();
        living(&all, family::descendants(&table, &[self], os::exact_start))
    }

    /// The value of [`TAG_VARIABLE`] under this keeper.
    pub(crate) fn tag(self) -> String {
        format!("{}-{}", self.pid, self.started_unix_seconds)
    }

    /// Lists what this keeper has started, apart from the calling process. `known` were seen under it earlier.
    /// Reading tags is slow, and is needed only when the keeper has been killed.
    pub(crate) fn kept(self, known: &[Self], reads_tags: bool) -> Vec<Self> {
        let environment = if reads_tags { UpdateKind::Always } else { UpdateKind::Never };
        let all = list_with_dead(None, ProcessRefreshKind::nothing().with_environ(environment));
        let table = all.iter().map(|process| process.entry(self)).collect_vec();
        let mut kept = family::roots_of_keeper(&table, self, known, cfg!(target_os = "linux"));
        kept.extend(family::descendants(&table, &kept, os::exact_start));
        kept.retain(|id| !self.is(*id) && id.pid != std::process::id());
        living(&all, kept)
    }
}

fn living(all: &[Process], mut ids: Vec<ProcessId>) -> Vec<ProcessId> {
    ids.retain(|id| all.iter().any(|process| process.id == *id && !process.is_dead));
    ids
}

/// The debugger's pipes and the diagnostics socket, which .NET leaves behind unless the process exits normally.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RuntimePipes {
    pub process: ProcessId,
    pub paths: Vec<PathBuf>,
}

impl RuntimePipes {
    /// The names can be worked out only while the process is there.
    pub fn of(id: ProcessId) -> Option<Self> {
        let process =
            list_with_dead(Some(id.pid), everything()).pop().filter(|now| id.is(now.id))?;
        Some(Self { process: id, paths: os::runtime_pipes(&process) })
    }

    /// Returns whether the process has ended.
    pub fn remove_if_ended(&self) -> bool {
        let has_ended = !self.process.is_running();
        if has_ended {
            self.paths.iter().for_each(|path| _ = fs::remove_file(path));
        }
        has_ended
    }
}

/// Asks the processes to end, and then kills them. Returns false when one is still running.
pub fn terminate(processes: &[ProcessId]) -> bool {
    let pipes = processes.iter().copied().filter_map(RuntimePipes::of).collect_vec();
    let have_ended = end_all(processes);
    for pipes in pipes {
        pipes.remove_if_ended();
    }
    have_ended
}

fn end_all(processes: &[ProcessId]) -> bool {
    for process in processes {
        process.kill_if_zombie();
    }
    let have_ended = || !processes.iter().any(|process| process.is_running());
    for forcibly in [false, true] {
        for process in processes.iter().filter(|process| process.is_running()) {
            os::end_process(process.pid, forcibly);
        }
        if holds_within(Duration::from_secs(2), have_ended) {
            return true;
        }
    }
    false
}

impl Process {
    pub(crate) fn find(pid: u32) -> Option<Self> {
        list(Some(pid), everything()).pop()
    }

    /// Returns `None` once the process has ended, even if another has its id.
    pub(crate) fn of(id: ProcessId) -> Option<Self> {
        Self::find(id.pid).filter(|process| id.is(process.id))
    }

    fn entry(&self, keeper: ProcessId) -> Entry {
        Entry {
            id: self.id,
            parent: self.parent,
            session: os::session_of(self.id.pid),
            is_tagged: self.variable(TAG_VARIABLE).is_some_and(|tag| tag == keeper.tag()),
        }
    }

    pub(crate) fn all() -> Vec<Self> {
        list(None, everything())
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.program.as_deref()?.parent()
    }

    pub fn framework(&self) -> Option<Framework> {
        let modules = os::modules(self.id.pid)
            .unwrap_or_else(|| self.folder().map(files::entries).unwrap_or_default());
        framework_among(&modules, self.program.as_deref().unwrap_or(Path::new(&self.name)))
    }
}

fn framework_among(modules: &[PathBuf], program: &Path) -> Option<Framework> {
    let has = |names: &[&str]| modules.iter().any(|module| paths::is_named(module, names));
    // A build loads the assemblies that it compiles against.
    if has(&["Microsoft.Build.dll"]) || program_name(program) == "VBCSCompiler" {
        return None;
    }
    if has(&["wpfgfx_cor3.dll", "wpfgfx_v0400.dll"]) {
        return Some(Framework::Wpf);
    }
    // A single-file app maps no assemblies, but it does map the text shaper, as other toolkits do.
    let has_text_shaper =
        has(&["libHarfBuzzSharp.so", "libHarfBuzzSharp.dylib", "libHarfBuzzSharp.dll"]);
    if has(&["Avalonia.Controls.dll"]) || (has_text_shaper && ships_avalonia(program)) {
        return Some(Framework::Avalonia);
    }
    None
}

/// A single-file bundle lists its assemblies by name, even when it compresses them.
fn ships_avalonia(program: &Path) -> bool {
    program.with_file_name("Avalonia.Controls.dll").exists()
        || file_contains(program, b"Avalonia.Controls")
}

pub(crate) fn file_contains(path: &Path, wanted: &[u8]) -> bool {
    files::read(path).is_ok_and(|bytes| memmem::find(&bytes, wanted).is_some())
}

impl fmt::Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (pid {})", self.name, self.id.pid)
    }
}

/// Lists the user's own processes that have loaded a UI framework, oldest first.
pub fn ui_processes() -> Vec<Process> {
    let mut processes = Process::all();
    processes.retain(|process| process.is_own && process.framework().is_some());
    processes
}

fn everything() -> ProcessRefreshKind {
    let always = UpdateKind::Always;
    ProcessRefreshKind::nothing()
        .with_cmd(always)
        .with_exe(always)
        .with_cwd(always)
        .with_environ(always)
        .with_user(always)
}

fn list(only: Option<u32>, facts: ProcessRefreshKind) -> Vec<Process> {
    list_with_dead(only, facts).into_iter().filter(|process| !process.is_dead).collect()
}

fn list_with_dead(only: Option<u32>, facts: ProcessRefreshKind) -> Vec<Process> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let only = only.map(|pid| [Pid::from_u32(pid)]);
    let which = only.as_ref().map_or(ProcessesToUpdate::All, |pids| ProcessesToUpdate::Some(pids));
    system.refresh_processes_specifics(which, true, facts.without_tasks());
    let mut processes: Vec<_> = system.processes().values().map(describe).collect();
    processes.sort_by_key(|process| (process.id.started_unix_seconds, process.id.pid));
    processes
}

fn describe(process: &sysinfo::Process) -> Process {
    let exe = process.exe();
    let is_host = exe.and_then(Path::file_stem).is_some_and(|stem| stem == "dotnet");
    let mut arguments = process.cmd().iter().map(Path::new);
    let assembly = arguments.find(|argument| is_host && paths::has_extension(argument, &["dll"]));
    let is_wine =
        os::NEEDS_WINE && exe.is_some_and(|exe| paths::file_name(exe).starts_with("wine"));
    let first = process.cmd().first().map(|path| unix_path(&path.to_string_lossy()));
    let hosted = first.filter(|path| is_wine && paths::has_extension(path, &["exe"]));
    let program = match assembly.or(hosted.as_deref()) {
        Some(path) => Some(process.cwd().unwrap_or(Path::new("")).join(path)),
        None => exe.map(Path::to_owned),
    };
    let text = |text: &OsStr| text.to_string_lossy().into_owned();
    Process {
        id: ProcessId { pid: process.pid().as_u32(), started_unix_seconds: process.start_time() },
        name: program.as_deref().map_or_else(|| text(process.name()), program_name),
        program,
        working_folder: process.cwd().map(Path::to_owned),
        is_own: os::is_own(process),
        is_under_wine: hosted.is_some(),
        is_dead: matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead),
        parent: process.parent().map(Pid::as_u32),
        environment: process.environ().iter().map(|entry| text(entry)).collect(),
    }
}

/// Runs a command and returns what it printed. If it fails, that text is the error.
pub(crate) fn output_of(command: &mut Command) -> io::Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if !output.status.success() {
        return Err(io::Error::other(text(&[output.stderr, output.stdout].concat())));
    }
    Ok(text(&output.stdout))
}

/// Removes only a known extension, because a name such as `Orders.Avalonia` has none.
pub fn program_name(path: &Path) -> String {
    let has_extension = paths::has_extension(path, &["dll", "exe", "csproj", "fsproj", "vbproj"]);
    if has_extension { paths::stem(path) } else { paths::file_name(path) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_file_app_is_known_by_each_system_s_text_shaper() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("App");
        fs::write(&program, b"\0\x15Avalonia.Controls.dll\0").unwrap();
        for extension in ["so", "dylib", "dll"] {
            let shaper = folder.path().join("libHarfBuzzSharp").with_extension(extension);
            assert_eq!(framework_among(&[shaper], &program), Some(Framework::Avalonia));
        }
    }

    #[test]
    fn the_text_shaper_alone_does_not_make_an_app_avalonia() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("App");
        let modules = [program.clone(), folder.path().join("libHarfBuzzSharp.so")];
        fs::write(&program, b"\0\x0aUno.UI.dll\0").unwrap();
        assert_eq!(framework_among(&modules, &program), None);
        fs::write(&program, b"\0\x15Avalonia.Controls.dll\0").unwrap();
        assert_eq!(framework_among(&modules, &program), Some(Framework::Avalonia));
        assert_eq!(framework_among(&modules[..1], &program), None);
    }
}
