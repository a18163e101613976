//! The report of several runs, which a shard writes and `--merge` puts together.

use std::fs;

use xamine_base::prelude::*;
use xamine_commands::shard::Shard;
use xamine_report::{RunView, Status};

use crate::results::ReportPack;

#[derive(Serialize, Deserialize)]
pub struct SuiteReport {
    version: u32,
    status: Status,
    shard: Option<Shard>,
    /// The names of all the suite's runs, in this shard or not.
    names: Vec<String>,
    pub runs: Vec<RunView>,
}

pub fn worst_status<'v>(runs: impl IntoIterator<Item = &'v RunView>) -> Status {
    let statuses = runs.into_iter().map(|run| run.status).collect_vec();
    let worst_first = [Status::ValidationFailed, Status::Failed, Status::Passed, Status::Validated];
    worst_first.into_iter().find(|status| statuses.contains(status)).unwrap_or_default()
}

pub fn pack_in(folder: &Path, shard: Option<Shard>) -> ReportPack {
    // Shards whose results are copied into one folder must not overwrite each other.
    let prefix = shard.map_or("suite".to_owned(), |shard| format!("shard-{}", shard.file_word()));
    let file = |name: &str| folder.join(format!("{prefix}-{name}"));
    ReportPack { json: file("report.json"), markdown: file("report.md"), junit: file("junit.xml") }
}

impl SuiteReport {
    pub fn new(shard: Option<Shard>, mut names: Vec<String>, runs: Vec<RunView>) -> Self {
        names.sort();
        Self { version: 1, status: worst_status(&runs), shard, names, runs }
    }

    pub fn save(&self, folder: &Path) -> Result<ReportPack> {
        let pack = pack_in(folder, self.shard);
        files::save(&pack.markdown, xamine_report::markdown(&self.runs)?)?;
        files::save(&pack.junit, xamine_report::junit(&self.runs)?)?;
        files::save_json(&pack.json, self)?;
        Ok(pack)
    }

    /// Fails if a shard is missing, since the suite has then not passed.
    pub fn merged(paths: &[PathBuf]) -> Result<Self> {
        let invalid = |message: String| {
            Err(Error::new(ErrorCode::InvalidFile, message)
                .hint("give the results of every shard of one suite, once each"))
        };
        let mut parts = Vec::new();
        for path in paths.iter().map(|path| shard_reports(path)).flatten_ok() {
            let path = path?;
            match serde_json::from_slice(&files::read(&path)?) {
                Ok(part @ Self { version: 1, shard: Some(shard), .. }) => parts.push((shard, part)),
                _ => return invalid(format!("{} is not a shard's report", path.display())),
            }
        }
        let Some((first, Self { names, .. })) = parts.first() else {
            return invalid("there is no shard's report there".to_owned());
        };
        if parts.iter().any(|(shard, part)| shard.count != first.count || part.names != *names) {
            return invalid("the shards are of different suites".to_owned());
        }
        for wanted in (1..=first.count).map(|index| Shard { index, ..*first }) {
            match parts.iter().filter(|(shard, _)| *shard == wanted).count() {
                1 => {}
                0 => return invalid(format!("shard {wanted} is missing")),
                _ => return invalid(format!("shard {wanted} is there twice")),
            }
        }
        let names = names.clone();
        let runs = parts.into_iter().flat_map(|(_, part)| part.runs);
        Ok(Self::new(None, names, runs.sorted_by_key(|run| run.name.clone()).collect()))
    }
}

/// Looks in a folder and in the folders in it, which is how a CI service lays out what it has downloaded.
fn shard_reports(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).cannot("read", path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_report = |file: &PathBuf| {
        let name = paths::file_name(file);
        name.starts_with("shard-") && name.ends_with("-report.json")
    };
    Ok(files::entries(path)
        .into_iter()
        .flat_map(|entry| [files::entries(&entry), vec![entry]].concat())
        .filter(is_report)
        .collect())
}
