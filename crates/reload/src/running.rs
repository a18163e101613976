//! The sources as the app runs them. A run keeps copies, since an edit is found by comparing with them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, OpenOptions},
    io::{Read, Seek, SeekFrom, Write},
    ops::Range,
};

use xamine_base::{prelude::*, text::has_word};
use xamine_driver::App;
use xamine_preview::{Sources, is_xaml};
use xamine_session::{ProcessId, Run, projects::PROJECT_EXTENSIONS, storage};

use crate::{Reason, code_texts, project};

const RESTART_REASON_FILE: &str = "restart-reason.json";
const RECORD_FILE: &str = "record.json";
const TEXTS_FILE: &str = "texts";

pub(crate) struct RunningSources {
    run: Run,
    record: Record,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    process: Option<ProcessId>,
    projects: Vec<PathBuf>,
    /// The files as they were at the build, or at the last reload.
    stamps: Sources,
    /// Where each file's copy is in the file of texts.
    built: BTreeMap<PathBuf, Range<u64>>,
    /// The files that a reload has brought in. A deleted one has no copy.
    reloaded: BTreeMap<PathBuf, Option<Range<u64>>>,
    /// The copies of C# files that later reloads have replaced.
    #[serde(default)]
    replaced_code: Vec<Range<u64>>,
    /// The files that had been written since the build when the copies were made.
    unknown: BTreeSet<PathBuf>,
}

/// Copies the sources of an app that has just started, or that Xamine has just joined.
///
/// A failure is left for a reload to report, since most sessions never have one.
pub fn remember_sources(app: &mut App) {
    if app.session().preview_key().is_none() {
        _ = RunningSources::open(app);
    }
}

impl RunningSources {
    pub fn open(app: &mut App) -> Result<Self> {
        let run = app.session().run();
        if let Some(record) = storage::read_record(&run.sources_folder().join(RECORD_FILE))? {
            let mut running = Self { run, record };
            running.follow_handover();
            return Ok(running);
        }
        let projects = project::find(app)?;
        let present = Sources::of(&projects);
        let stamps = present.clone().before(run.built_unix_millis().unwrap_or(u64::MAX));
        let unknown = present.changed_since(&stamps);
        let process = run.process();
        let mut running =
            Self { run, record: Record { process, projects, unknown, ..Default::default() } };
        let mut texts = running.open_texts()?;
        for file in stamps.files().filter(|file| is_compared(file)) {
            // A file that cannot be read now is reported if it is edited.
            if let Ok(bytes) = xamine_document::read_bytes(file) {
                running.record.built.insert(file.to_owned(), running.append(&mut texts, &bytes)?);
            }
        }
        running.record.stamps = stamps;
        running.save().map(|()| running)
    }

    pub fn projects(&self) -> &[PathBuf] {
        &self.record.projects
    }

    pub fn stamps(&self) -> &Sources {
        &self.record.stamps
    }

    /// The files that differ from the build, or once did.
    pub fn reloaded_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.record.reloaded.keys()
    }

    pub fn is_unknown(&self, file: &Path) -> bool {
        self.record.unknown.contains(file) && !self.record.reloaded.contains_key(file)
    }

    pub fn was_unknown(&self, file: &Path) -> bool {
        self.record.unknown.contains(file)
    }

    pub fn as_built(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        self.read(self.record.built.get(file))
    }

    pub fn as_running(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        match self.record.reloaded.get(file) {
            Some(place) => self.read(place.as_ref()),
            None => self.as_built(file),
        }
    }

    /// Returns whether the C# of the build, or of a reload before the last, has this word.
    pub fn had_word(&self, word: &str) -> bool {
        let built = self.record.built.iter().filter(|(file, _)| is_code(file));
        built
            .map(|(_, place)| place)
            .chain(&self.record.replaced_code)
            .filter_map(|place| code_texts::decode(&self.read(Some(place)).ok()??))
            .any(|text| has_word(&text, word))
    }

    /// Says why the app may match no text, after a reload that has gone wrong or has not ended.
    pub fn restart_reason(&self) -> Result<Option<Reason>> {
        storage::read_record(&self.run.sources_folder().join(RESTART_REASON_FILE))
    }

    /// While there is a reason, each reload asks for a restart.
    pub fn set_restart_reason(&self, reason: Option<&Reason>) -> Result<()> {
        let path = self.run.sources_folder().join(RESTART_REASON_FILE);
        match reason {
            Some(reason) => storage::write_record(&path, reason),
            None => fs::remove_file(&path).cannot("remove", &path),
        }
    }

    /// Records that the app now runs these texts.
    pub fn note_texts<'t>(
        &mut self,
        files: impl IntoIterator<Item = (&'t Path, Option<&'t [u8]>)>,
    ) -> Result<()> {
        let mut texts = self.open_texts()?;
        for (file, bytes) in files {
            let place = bytes.map(|bytes| self.append(&mut texts, bytes)).transpose()?;
            let replaced = self.record.reloaded.insert(file.to_owned(), place).flatten();
            self.record.replaced_code.extend(replaced.filter(|_| is_code(file)));
        }
        self.save()
    }

    /// Records that the app runs all the sources as they were at this time.
    pub fn note_current(&mut self, stamps: Sources, unix_millis: u64) -> Result<()> {
        self.record.stamps = stamps;
        self.save()?;
        self.run.note_built(unix_millis)
    }

    /// The process that an app hands over to runs what was built, so each reloaded file is an edit again.
    fn follow_handover(&mut self) {
        let Record { process, built, reloaded, .. } = &mut self.record;
        if std::mem::replace(process, self.run.process()) != *process {
            reloaded.iter_mut().for_each(|(file, place)| *place = built.get(file).cloned());
        }
    }

    fn save(&self) -> Result<()> {
        storage::write_record(&self.run.sources_folder().join(RECORD_FILE), &self.record)
    }

    fn texts_path(&self) -> PathBuf {
        self.run.sources_folder().join(TEXTS_FILE)
    }

    fn open_texts(&self) -> Result<File> {
        let path = self.texts_path();
        let opened = fs::create_dir_all(self.run.sources_folder())
            .and_then(|()| OpenOptions::new().create(true).append(true).open(&path));
        opened.cannot("write", &path)
    }

    fn append(&self, texts: &mut File, bytes: &[u8]) -> Result<Range<u64>> {
        let written =
            texts.seek(SeekFrom::End(0)).and_then(|start| texts.write_all(bytes).map(|()| start));
        let start = written.cannot("write", &self.texts_path())?;
        Ok(start..start + bytes.len() as u64)
    }

    fn read(&self, place: Option<&Range<u64>>) -> Result<Option<Vec<u8>>> {
        let Some(place) = place else { return Ok(None) };
        let (path, mut bytes) = (self.texts_path(), vec![0; (place.end - place.start) as usize]);
        let read = File::open(&path).and_then(|mut texts| {
            texts.seek(SeekFrom::Start(place.start))?;
            texts.read_exact(&mut bytes)
        });
        read.cannot("read", &path).map(|()| Some(bytes))
    }
}

pub(crate) fn is_code(file: &Path) -> bool {
    paths::has_extension(file, &["cs"])
}

/// Any other file, such as a picture, counts as changed once it has been written.
pub(crate) fn is_compared(file: &Path) -> bool {
    is_xaml(file)
        || paths::has_extension(file, &["cs", "props", "targets", "resx"])
        || paths::has_extension(file, PROJECT_EXTENSIONS)
}
