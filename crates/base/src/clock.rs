//! Times as milliseconds since the Unix epoch.

use std::{
    fs,
    path::Path,
    time::{SystemTime, UNIX_EPOCH},
};

pub fn unix_millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

pub fn now_millis() -> u64 {
    unix_millis(SystemTime::now())
}

pub fn modified_millis(path: &Path) -> Option<u64> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok().map(unix_millis)
}
