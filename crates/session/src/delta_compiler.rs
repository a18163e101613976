//! The process that compiles edits of C# for one run. It runs on the SDK that built the app.

use std::{
    env, fs,
    io::{self, Read, Write},
    process::Command,
};

use xamine_base::{Progress, prelude::*};
use xamine_protocol::{CompileReply, CompileRequest, CompiledBuild, CompilerConfig, frame};

use crate::{ProcessId, Run, os, probe_files, run::Duplex, storage, terminate};

/// This variable tells the compiler from an app.
pub(crate) const MARK: &str = "XAMINE_DELTA_COMPILER";
const FOLDER: &str = "deltas";
const APP_FILE: &str = "app.json";
const BUILD_FILE: &str = "compiled.json";
const CONFIG_FILE: &str = "config.json";
const PROCESS_FILE: &str = "process.json";
const RUNTIME_FILE: &str = "runtimeconfig.json";
const CANCELLATION_POLL: Duration = Duration::from_millis(50);
const STARTS_WITHIN: Duration = Duration::from_secs(60);
const ANSWERS_WITHIN: Duration = Duration::from_secs(300);

pub struct DeltaCompiler {
    /// This is in the run's folder, and is removed when the run ends.
    pub folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct AppRecord {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct ProcessRecord {
    process: ProcessId,
    endpoint: PathBuf,
}

impl DeltaCompiler {
    pub fn of(run: &Run) -> Self {
        Self { folder: run.file(FOLDER) }
    }

    /// Keeps the build's arguments for this run, since another session may build the project again.
    pub(crate) fn note_build(&self, arguments: &Path, app_folder: &Path) -> Result<()> {
        if !arguments.exists() {
            return Ok(());
        }
        os::create_private_folders(&self.folder)?;
        let kept = self.folder.join(BUILD_FILE);
        _ = fs::remove_file(&kept);
        if fs::hard_link(arguments, &kept).is_err() {
            fs::copy(arguments, &kept).cannot("write", &kept)?;
        }
        let record = AppRecord { folder: app_folder.to_owned() };
        storage::write_record(&self.folder.join(APP_FILE), &record)
    }

    /// Whether Xamine built the app.
    pub fn has_build(&self) -> bool {
        self.folder.join(APP_FILE).exists()
    }

    pub fn build(&self) -> Result<CompiledBuild> {
        Ok(storage::read_json(&self.folder.join(BUILD_FILE))?.unwrap_or_default())
    }

    /// Returns `None` if the compiler is not running.
    pub fn connect(&self, progress: &Progress) -> Option<CompilerConnection> {
        let ProcessRecord { process, endpoint } = self.process()?;
        let stream = os::connect(&endpoint, process.pid, CANCELLATION_POLL).ok()?;
        let (progress, deadline) = (progress.clone(), Instant::now());
        Some(CompilerConnection { stream: Box::new(stream), progress, deadline })
    }

    /// Replaces any compiler that is running. It fills in the paths of `config`, apart from the SDK's.
    /// Returns `None` if the process cannot run on that SDK.
    pub fn start(
        &self,
        config: CompilerConfig,
        progress: &Progress,
    ) -> Result<Option<CompilerConnection>> {
        self.stop();
        let sdk = PathBuf::from(&config.sdk_folder);
        let app = storage::read_record::<AppRecord>(&self.folder.join(APP_FILE))?;
        let (Some(app), Some(runtime)) = (app, RuntimeConfig::for_sdk(&sdk)) else {
            return Ok(None);
        };
        let endpoint = os::new_endpoint(&self.folder)?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let config = CompilerConfig {
            endpoint: text(&endpoint),
            build_file: text(&self.folder.join(BUILD_FILE)),
            app_folder: text(&app.folder),
            ..config
        };
        storage::write_json(&self.folder.join(CONFIG_FILE), &config)?;
        storage::write_json(&self.folder.join(RUNTIME_FILE), &runtime)?;

        let Some(process) = self.spawn(&sdk)?.and_then(ProcessId::of) else {
            os::remove_endpoint(&endpoint);
            return Ok(None);
        };
        let record = ProcessRecord { process, endpoint };
        storage::write_record(&self.folder.join(PROCESS_FILE), &record)?;
        let connected = progress.wait_for(STARTS_WITHIN, || {
            let connection = self.connect(progress);
            Ok((connection.is_some() || !process.is_running()).then_some(connection))
        })?;
        Ok(connected.flatten())
    }

    /// Returns the id of the process, or `None` if the SDK has no `dotnet` above it.
    fn spawn(&self, sdk: &Path) -> Result<Option<u32>> {
        let name = format!("dotnet{}", env::consts::EXE_SUFFIX);
        let host = sdk.ancestors().nth(2).map(|root| root.join(name));
        let Some(host) = host.filter(|host| host.is_file()) else { return Ok(None) };
        let mut command = Command::new(&host);
        command
            .args(["exec", "--runtimeconfig"])
            .arg(self.folder.join(RUNTIME_FILE))
            .arg(probe_files::unpack()?.with_file_name("Xamine.Deltas.dll"))
            .arg(self.folder.join(CONFIG_FILE))
            .current_dir(sdk)
            .env(MARK, "1")
            // The runtime would leave its pipes in the temporary folder if the process were killed.
            .env("DOTNET_EnableDiagnostics", "0")
            // Both make the runtime compile less while a request waits. The number is hexadecimal.
            .env("DOTNET_EnableWriteXorExecute", "0")
            .env("DOTNET_TC_CallCountingDelayMs", "400");
        os::spawn_helper(&mut command).map(Some).cannot("run", &host)
    }

    fn process(&self) -> Option<ProcessRecord> {
        storage::read_record(&self.folder.join(PROCESS_FILE)).ok()?
    }

    pub fn stop(&self) {
        let Some(ProcessRecord { process, endpoint }) = self.process() else { return };
        terminate(&[process]);
        os::remove_endpoint(&endpoint);
        _ = fs::remove_file(self.folder.join(PROCESS_FILE));
    }

    pub(crate) fn remove(&self) {
        self.stop();
        _ = fs::remove_dir_all(&self.folder);
    }
}

pub struct CompilerConnection {
    stream: Box<dyn Duplex>,
    progress: Progress,
    deadline: Instant,
}

impl CompilerConnection {
    /// This fails if the compiler has ended or takes minutes, and if the command is cancelled.
    pub fn compile(&mut self, request: &CompileRequest) -> io::Result<CompileReply> {
        let mut bytes = Vec::new();
        frame::encode(&serde_json::to_vec(request)?, &mut bytes)?;
        self.stream.write_all(&bytes)?;
        self.deadline = Instant::now() + ANSWERS_WITHIN;
        Ok(serde_json::from_slice(&frame::read(self)?)?)
    }
}

impl Read for CompilerConnection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(cause)
                    if matches!(
                        cause.kind(),
                        io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock
                    ) =>
                {
                    if self.progress.check().is_err() || Instant::now() > self.deadline {
                        return Err(io::ErrorKind::TimedOut.into());
                    }
                }
                read => return read,
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RuntimeConfig {
    runtime_options: RuntimeOptions,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RuntimeOptions {
    framework: RuntimeFramework,
    #[serde(skip_deserializing)]
    config_properties: RuntimeSettings,
}

#[derive(Serialize, Deserialize)]
struct RuntimeFramework {
    name: String,
    version: String,
}

/// Both are off, because the compiler works in short bursts beside an app that needs the processors.
#[derive(Default, Serialize)]
struct RuntimeSettings {
    #[serde(rename = "System.GC.Concurrent")]
    collects_in_background: bool,
    #[serde(rename = "System.Runtime.TieredPGO")]
    profiles_code: bool,
}

impl RuntimeConfig {
    /// The SDK's compiler needs the runtime that the SDK itself runs on.
    fn for_sdk(sdk: &Path) -> Option<Self> {
        files::read_json_lossy(&sdk.join("dotnet.runtimeconfig.json"))
    }
}
