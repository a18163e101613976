//! Finds or starts the process that shows previews, which keeps running between commands.

use std::fs;

use xamine_base::{clock, prelude::*};
use xamine_driver::ConnectOptions;
use xamine_protocol::Access;
use xamine_session::{
    LaunchSettings, LaunchSpec, Session, Store, preview::HostKey, probe_version, storage,
};

use crate::{dialect, documents::Documents, host_build::HostBuild, sources::Sources};

pub(crate) const HAS_PRIVATE_DISPLAY: bool = cfg!(target_os = "linux");
/// A host is replaced after this many views, because each compilation stays in its memory.
const MAX_SHOWS: u32 = 500;
const MIN_START_TIMEOUT: Duration = Duration::from_secs(60);
const HOST_FILE: &str = "host.json";

pub enum HostChoice {
    /// Use the session that previews with the same key share.
    Shared,
    New,
    Existing(Box<Session>),
}

#[derive(Clone)]
pub struct RenderOptions {
    pub store: Store,
    /// Its timeout is how long one view may keep the UI thread busy.
    pub connect: ConnectOptions,
}

/// A running host. No other preview can use it while this value exists.
pub(crate) struct PreviewHost {
    pub session: Session,
    /// The host was already running, and its build was current.
    pub was_warm: bool,
    sources: Sources,
    sources_unix_millis: u64,
    record: HostRecord,
    _lock: fs::File,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct HostRecord {
    #[serde(rename = "made")]
    build: HostBuild,
    compiler: Option<PathBuf>,
    is_shared: bool,
    shows: u32,
    /// A host that runs another version's probe is replaced, since it may report fewer facts.
    #[serde(default)]
    probe_version: String,
}

/// Returns whether the session is a preview that was made with `--new`, and stays until it is closed.
pub fn is_own_preview(session: &Session) -> bool {
    HostRecord::of(session).is_some_and(|record| !record.is_shared)
}

pub(crate) fn projects_of(session: &Session) -> Vec<PathBuf> {
    HostRecord::of(session).map(|record| record.build.projects).unwrap_or_default()
}

impl HostRecord {
    fn of(session: &Session) -> Option<Self> {
        storage::read_record(&session.folder.join(HOST_FILE)).ok()?
    }
}

impl PreviewHost {
    pub fn open(
        options: &RenderOptions,
        key: &HostKey,
        choice: HostChoice,
        rebuild: bool,
    ) -> Result<Self> {
        let (store, progress) = (&options.store, &options.connect.host.progress);
        let lock =
            files::lock(&store.lock_path(&key.digest())?, "waiting for another preview", progress)?;
        let is_shared_host = |session: &Session| {
            session.preview_key() == Some(key)
                && HostRecord::of(session).is_some_and(|record| record.is_shared)
        };
        let session = match &choice {
            HostChoice::Shared => store.unclosed().into_iter().rfind(is_shared_host),
            HostChoice::New => None,
            // Another preview may have restarted it while this one waited for the lock.
            HostChoice::Existing(session) => Session::open(&session.folder)?,
        };
        let record = session.as_ref().and_then(HostRecord::of);
        let is_shared =
            record.as_ref().map_or(!matches!(choice, HostChoice::New), |record| record.is_shared);

        let sources_unix_millis = clock::now_millis();
        if let (Some(session), Some(record)) = (session.clone(), record)
            && !rebuild
            && record.build.key == *key
            && record.probe_version == probe_version()
            && record.shows < MAX_SHOWS
            && let sources = Sources::of(&record.build.projects)
            && record.build.is_current(&sources)
            && session.run().is_serving()
        {
            return Ok(Self {
                session,
                was_warm: true,
                sources,
                sources_unix_millis,
                record,
                _lock: lock,
            });
        }

        let build = HostBuild::get(key, rebuild, progress)?;
        let compiler = dialect::of(key.ui_framework).compiler(&build.assembly, &build.app)?;
        let probe_version = probe_version().to_owned();
        let host = Self {
            session: start(options, session, &build)?,
            was_warm: false,
            sources: Sources::of(&build.projects),
            sources_unix_millis,
            record: HostRecord { build, compiler, is_shared, shows: 0, probe_version },
            _lock: lock,
        };
        host.save()?;
        Ok(host)
    }

    pub fn compiler(&self) -> Option<&Path> {
        self.record.compiler.as_deref()
    }

    pub fn documents(&self) -> Documents {
        Documents::new(self.sources.clone(), self.record.build.edited_xaml(&self.sources))
    }

    /// Returns whether a new build would contain edits that the host's build lacks.
    pub fn has_edits_to_build(&self) -> bool {
        let build = &self.record.build;
        !build.is_prebuilt() && !build.edited_xaml(&self.sources).is_empty()
    }

    /// Counts a view, and records that positions in the edited files are no longer stale.
    pub fn record_show(&mut self) -> Result<()> {
        self.record.shows += 1;
        self.session.run().note_built(self.sources_unix_millis)?;
        self.save()
    }

    fn save(&self) -> Result<()> {
        storage::write_record(&self.session.folder.join(HOST_FILE), &self.record)
    }
}

fn start(options: &RenderOptions, session: Option<Session>, build: &HostBuild) -> Result<Session> {
    let spec = LaunchSpec {
        path: Some(build.app.clone()),
        folder: build.app.with_file_name(""),
        configuration: build.key.configuration.clone(),
        private_display: HAS_PRIVATE_DISPLAY,
        access: Access::Mutate,
        owner: options.connect.host.server,
        preview: Some(build.key.clone()),
        ..Default::default()
    };
    let built = build.as_built();
    let settings = LaunchSettings {
        timeout: options.connect.timeout.max(MIN_START_TIMEOUT),
        progress: &options.connect.host.progress,
        built: Some(&built),
        rebuild: false,
        on_session: None,
        describe_stall: None,
    };
    match session {
        Some(session) => xamine_session::restart_as(session, spec, &settings),
        None => xamine_session::launch(&options.store, spec, &settings),
    }
}
