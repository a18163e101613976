//! The app's output, written by its keeper, and the probe's log, in one format.

use std::{
    fs::{self, File},
    io::{self, Write},
};

use xamine_base::{clock, prelude::*};
use xamine_protocol::{LogRecord, LogSource};

use crate::launch_secrets::SecretValues;

const ROTATE_AT_BYTES: usize = 2 * 1024 * 1024;

#[derive(Debug, Default)]
pub struct Logs {
    /// The oldest record comes first.
    pub records: Vec<LogRecord>,
    /// How many older records no longer fit.
    pub dropped: u64,
}

impl Logs {
    /// Merges the logs at these paths by time.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut logs = Self::default();
        for path in paths {
            let records = read_records(path)?;
            logs.dropped += records.first().map_or(0, |first| first.sequence.saturating_sub(1));
            logs.records.extend(records);
        }
        logs.records.sort_by_key(|record| record.unix_millis);
        Ok(logs)
    }
}

pub(crate) fn remove(path: &Path) {
    _ = fs::remove_file(older_half(path));
    _ = fs::remove_file(path);
}

/// Writes a log again without the secrets, or else removes it.
pub(crate) fn hide_in(path: &Path, secrets: &SecretValues) {
    let records = read_records(path).unwrap_or_default();
    remove(path);
    let lines = records.into_iter().filter_map(|record| {
        serde_json::to_string(&LogRecord { text: secrets.hide(&record.text), ..record }).ok()
    });
    _ = files::write_atomically(path, lines.map(|line| line + "\n").join("").as_bytes());
}

fn older_half(path: &Path) -> PathBuf {
    path.with_extension("log.1")
}

fn read_records(path: &Path) -> Result<Vec<LogRecord>> {
    let mut records = Vec::<LogRecord>::new();
    for part in [&older_half(path), path] {
        let bytes = files::read_if_present(part)?.unwrap_or_default();
        // The last line may be half written.
        let lines = bytes.split(|byte| *byte == b'\n');
        records.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
    }
    Ok(records)
}

/// Writes a log as a ring of two files.
pub(crate) struct LogWriter {
    path: PathBuf,
    file: File,
    length: usize,
    sequence: u64,
    secrets: SecretValues,
}

impl LogWriter {
    pub fn create(path: PathBuf, secrets: SecretValues) -> io::Result<Self> {
        Ok(Self { file: File::create(&path)?, path, length: 0, sequence: 0, secrets })
    }

    pub fn append(&mut self, source: LogSource, text: String) -> io::Result<()> {
        // On Windows a reader can hold either file. The log then grows until a later line.
        if self.length >= ROTATE_AT_BYTES && fs::rename(&self.path, older_half(&self.path)).is_ok()
        {
            (self.file, self.length) = (File::create(&self.path)?, 0);
        }
        self.sequence += 1;
        let text = self.secrets.hide(&text);
        let record =
            LogRecord { sequence: self.sequence, unix_millis: clock::now_millis(), source, text };
        let mut line = serde_json::to_vec(&record)?;
        line.push(b'\n');
        self.length += line.len();
        self.file.write_all(&line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_keeps_the_newest_records_and_counts_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("app.log");
        let mut writer = LogWriter::create(path.clone(), SecretValues::default()).unwrap();
        for number in 1..=500 {
            writer.append(LogSource::Stdout, format!("{number:10000}")).unwrap();
        }
        writer.file.write_all(b"{\"sequence\":5").unwrap();
        let logs = Logs::read(&[path]).unwrap();
        assert!(logs.dropped > 0);
        assert_eq!(logs.dropped + logs.records.len() as u64, 500);
        assert_eq!(logs.records.last().unwrap().text.trim(), "500");
    }
}
