//! The app's output, written by its keeper, and the probe's log, in one format.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use xamine_base::{Result, clock, files};
use xamine_protocol::{LogRecord, LogSource};

use crate::Run;

const ROTATE_AT_BYTES: usize = 2 * 1024 * 1024;
pub(crate) const OUTPUT_LOG: &str = "app.log";

#[derive(Debug, Default)]
pub struct Logs {
    /// Oldest first.
    pub records: Vec<LogRecord>,
    /// How many older records no longer fit.
    pub dropped: u64,
}

impl Run {
    pub fn logs(&self) -> Result<Logs> {
        let mut logs = Logs::default();
        for path in [self.file(OUTPUT_LOG), self.file("probe.log")] {
            let records = read(&path)?;
            logs.dropped += records.first().map_or(0, |first| first.sequence.saturating_sub(1));
            logs.records.extend(records);
        }
        logs.records.sort_by_key(|record| record.unix_millis);
        Ok(logs)
    }

    pub fn forget_logs(&self) {
        for path in [self.file(OUTPUT_LOG), self.file("probe.log")] {
            _ = std::fs::remove_file(older_half(&path));
            _ = std::fs::remove_file(path);
        }
    }
}

fn older_half(path: &Path) -> PathBuf {
    path.with_extension("log.1")
}

fn read(path: &Path) -> Result<Vec<LogRecord>> {
    let mut records = Vec::new();
    for part in [&older_half(path), path] {
        let bytes = files::read_if_present(part)?.unwrap_or_default();
        // The last line may be half written.
        records.extend(
            bytes
                .split(|byte| *byte == b'\n')
                .filter_map(|line| serde_json::from_slice::<LogRecord>(line).ok()),
        );
    }
    Ok(records)
}

/// A ring of two files.
pub(crate) struct LogWriter {
    path: PathBuf,
    file: File,
    length: usize,
    sequence: u64,
}

impl LogWriter {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: File::create(&path)?, path, length: 0, sequence: 0 })
    }

    pub fn append(&mut self, source: LogSource, text: String) -> io::Result<()> {
        if self.length >= ROTATE_AT_BYTES {
            fs::rename(&self.path, older_half(&self.path))?;
            (self.file, self.length) = (File::create(&self.path)?, 0);
        }
        self.sequence += 1;
        let mut line = serde_json::to_vec(&LogRecord {
            sequence: self.sequence,
            unix_millis: clock::now_millis(),
            source,
            text,
        })?;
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
        let run = Run { folder: folder.path().to_owned() };
        let mut writer = LogWriter::create(run.file(OUTPUT_LOG)).unwrap();
        for number in 1..=500 {
            writer.append(LogSource::Stdout, format!("{number:10000}")).unwrap();
        }
        writer.file.write_all(b"{\"sequence\":5").unwrap();
        let logs = run.logs().unwrap();
        assert!(logs.dropped > 0);
        assert_eq!(logs.dropped + logs.records.len() as u64, 500);
        assert_eq!(logs.records.last().unwrap().text.trim(), "500");
    }
}
