//! The warm host of previews: a session whose process is the app's, with our code in the place of its `Main`.

mod app;
pub(crate) mod compiler;
mod made;
mod sources;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use made::Made;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xamine_base::{Progress, Result, clock, files};
use xamine_protocol::Access;

use crate::{Built, LaunchSettings, LaunchSpec, Origin, ProcessId, Run, Session, Store, storage};

pub use app::owner_of;
pub use sources::Sources;

/// Each compilation stays in the host's memory.
const SHOWS_OF_ONE_HOST: u32 = 500;
const HOST_FILE: &str = "host.json";
pub const HAS_PRIVATE_DISPLAY: bool = cfg!(target_os = "linux");

/// Previews with equal keys share a host.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct HostKey {
    /// The project that was named, or else the view's own. A loose file has none.
    pub project: Option<PathBuf>,
    pub is_wpf: bool,
    pub configuration: String,
    pub framework: Option<String>,
    pub build_root: Option<PathBuf>,
    pub assembly: Option<PathBuf>,
    pub no_build: bool,
}

pub enum Choice {
    /// The one that previews of this key share.
    Shared,
    New,
    This(Box<Session>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct HostRecord {
    made: Made,
    compiler: Option<PathBuf>,
    is_shared: bool,
    shows: u32,
    /// A host that runs another version's probe is replaced, since it may report fewer facts.
    probe_version: String,
}

/// No other preview uses the host while this exists.
pub struct PreviewHost {
    pub session: Session,
    /// As they are now.
    pub sources: Sources,
    /// It was running, and its build was still good.
    pub was_warm: bool,
    record: HostRecord,
    read_unix_millis: u64,
    _lock: fs::File,
}

pub struct HostSettings<'a> {
    pub timeout: Duration,
    pub progress: &'a Progress,
    pub owner: Option<ProcessId>,
    pub rebuilds: bool,
}

impl Session {
    pub fn preview_key(&self) -> Option<&HostKey> {
        match self.origin() {
            Origin::Launched(spec) => spec.preview.as_ref(),
            _ => None,
        }
    }

    fn host_record(&self) -> Option<HostRecord> {
        storage::read_record(&self.folder.join(HOST_FILE)).ok()?
    }

    /// A preview that was given a session of its own, which stays until it is closed.
    pub fn is_own_preview(&self) -> bool {
        self.host_record().is_some_and(|record| !record.is_shared)
    }

    /// Of a preview.
    pub fn sources(&self) -> Option<Sources> {
        self.host_record().map(|record| Sources::of(&record.made.projects))
    }
}

impl HostKey {
    fn digest(&self) -> String {
        hex::encode(&Sha256::digest(format!("{self:?}"))[..6])
    }

    pub(crate) fn framework_assembly(&self) -> &'static str {
        if self.is_wpf { "PresentationFramework" } else { "Avalonia.Controls" }
    }
}

impl PreviewHost {
    pub fn open(
        store: &Store,
        key: &HostKey,
        choice: Choice,
        settings: &HostSettings<'_>,
    ) -> Result<Self> {
        let lock = files::lock(
            &store.lock_path(&key.digest())?,
            "waiting for another preview",
            settings.progress,
        )?;
        let is_shared = !matches!(choice, Choice::New);
        let is_usable = |session: &Session| {
            session.preview_key() == Some(key)
                && session.host_record().is_some_and(|record| record.is_shared)
        };
        let session = match choice {
            Choice::Shared => store.unclosed().into_iter().rfind(is_usable),
            Choice::New => None,
            Choice::This(session) => Session::open(&session.folder)?,
        };
        let known = session.as_ref().and_then(Session::host_record);
        let is_shared = known.as_ref().map_or(is_shared, |known| known.is_shared);
        let known = known.filter(|known| known.made.key == *key && !settings.rebuilds);
        let read_unix_millis = clock::now_millis();
        let sources = known.as_ref().map(|known| Sources::of(&known.made.projects));
        if let (Some(session), Some(record), Some(sources)) = (session.clone(), known, sources)
            && record.made.is_good_for(&sources)
            && record.probe_version == crate::probe_version()
            && record.shows < SHOWS_OF_ONE_HOST
            && session.run().is_serving()
        {
            return Ok(Self {
                session,
                sources,
                was_warm: true,
                record,
                read_unix_millis,
                _lock: lock,
            });
        }
        let made = Made::get(key, settings)?;
        let compiler =
            (!key.is_wpf).then(|| compiler::find(&made.assembly, &made.app)).transpose()?;
        let session = start(store, session, &made, settings)?;
        let host = Self {
            session,
            sources: Sources::of(&made.projects),
            was_warm: false,
            record: HostRecord {
                made,
                compiler,
                is_shared,
                shows: 0,
                probe_version: crate::probe_version().to_owned(),
            },
            read_unix_millis,
            _lock: lock,
        };
        host.save().map(|()| host)
    }

    pub fn compiler(&self) -> Option<&Path> {
        self.record.compiler.as_deref()
    }

    /// Whether a new build would have the edits in it.
    pub fn can_catch_up(&self) -> bool {
        !self.record.made.is_ready_made() && !self.edited().is_empty()
    }

    /// The XAML files that are not as they were built.
    pub fn edited(&self) -> BTreeSet<PathBuf> {
        self.record.made.edited(&self.sources)
    }

    /// Positions in the files as they were read are no longer stale.
    pub fn note_show(&mut self) -> Result<()> {
        self.record.shows += 1;
        self.session.run().note_built(self.read_unix_millis)?;
        self.save()
    }

    /// Ends a host that may be unsound. The next preview starts another.
    pub fn discard(&self) {
        self.session.run().stop();
    }

    fn save(&self) -> Result<()> {
        storage::write_record(&self.session.folder.join(HOST_FILE), &self.record)
    }
}

fn start(
    store: &Store,
    session: Option<Session>,
    made: &Made,
    settings: &HostSettings<'_>,
) -> Result<Session> {
    let spec = LaunchSpec {
        path: Some(made.app.clone()),
        folder: made.app.with_file_name(""),
        configuration: made.key.configuration.clone(),
        private_display: HAS_PRIVATE_DISPLAY,
        access: Access::Mutate,
        owner: settings.owner,
        preview: Some(made.key.clone()),
        ..Default::default()
    };
    let built = Built {
        project: made.app.clone(),
        assembly: made.assembly.clone(),
        started_unix_millis: made.unix_millis,
    };
    let launch = LaunchSettings {
        timeout: settings.timeout,
        progress: settings.progress,
        built: Some(&built),
        on_session: None,
    };
    let Some(mut session) = session else { return crate::launch(store, spec, &launch) };
    session.manifest.origin = Origin::Launched(Box::new(spec));
    session.save()?;
    crate::restart(&mut session, &[], &launch).map(|_| session)
}

impl Run {
    /// A build for trimming switches off what a host needs. Only the host's copy is changed.
    pub(crate) fn allow_previews(&self, assembly: &Path) -> Result<()> {
        let path = assembly.with_extension("runtimeconfig.json");
        let switches = [
            "StartupHookProvider.IsSupported",
            "IsDynamicCodeSupported",
            "IsReflectionEnabledByDefault",
        ];
        let text = switches.iter().fold(storage::read_text(&path)?, |text, name| {
            text.replace(&format!("{name}\": false"), &format!("{name}\": true"))
        });
        files::write_atomically(&path, text.as_bytes())
    }
}
