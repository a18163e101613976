//! Saved audits, and their use as baselines.

use std::collections::{HashMap, HashSet};

use xamine_document::UnknownKeys;
use xamine_report::{MAX_SARIF_RESULTS, SarifLevel, SarifLog, SarifResult};
use xamine_session::{Origin, Session, projects::PROJECT_EXTENSIONS};
use xamine_tree::audit::{Rule, Severity};

use super::{Finding, plan::Plan};
use crate::prelude::*;

const VERSION: u32 = 1;

/// A saved audit holds only what stays the same between runs, so that a committed baseline has no needless diffs.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub version: u32,
    pub findings: Vec<Known>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Known {
    pub fingerprint: String,
    pub rule: String,
    #[serde(default)]
    pub element: String,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub unchanged: usize,
    /// The baseline's findings that are gone. A scoped audit cannot tell, and lists none.
    pub resolved: Vec<Known>,
}

/// Saves the findings that are not ignored, and returns how many of them the format has no room for.
pub fn save(
    path: &Path,
    findings: &[Finding],
    rules: &[&Rule],
    session: &Session,
) -> Result<usize> {
    let element = |finding: &Finding| without_refs(&finding.element.brief());
    let findings = findings.iter().filter(|finding| finding.ignored.is_none());
    if !paths::has_extension(path, &["sarif"]) {
        let known = findings.map(|finding| Known {
            fingerprint: finding.fingerprint.clone(),
            rule: finding.rule.to_owned(),
            element: element(finding),
            message: without_refs(&finding.message),
            file: finding.source.as_ref().map(|source| source.file.replace('\\', "/")),
        });
        files::save_json(path, &Saved { version: VERSION, findings: known.collect() })?;
        return Ok(0);
    }
    let of_app = file_of_app(session);
    let results = findings.map(|finding| {
        let (file, line, column) = match &finding.source {
            Some(source) => (Path::new(&source.file), source.line, source.column),
            None => (of_app.as_path(), 0, 0),
        };
        SarifResult {
            rule: finding.rule,
            level: match finding.severity {
                Severity::Error => SarifLevel::Error,
                Severity::Warning => SarifLevel::Warning,
                Severity::Info => SarifLevel::Note,
            },
            message: without_refs(&finding.message),
            element: element(finding),
            file: paths::from_repository_root(file),
            line,
            column,
            fingerprint: finding.fingerprint.clone(),
            is_new: finding.is_new,
        }
    });
    let rules = rules.iter().map(|rule| (rule.id, rule.summary)).collect();
    let log = SarifLog { rules, results: results.collect() };
    let unsaved = log.results.len().saturating_sub(MAX_SARIF_RESULTS);
    files::save(path, log.json()?)?;
    Ok(unsaved)
}

/// A finding without a source is placed in the app's project file, or else in its program.
fn file_of_app(session: &Session) -> PathBuf {
    let launched = match session.origin() {
        Origin::Launched(spec) => spec.path.clone(),
        _ => None,
    };
    let file =
        launched.or_else(|| session.run().program()).unwrap_or_else(|| session.manifest_path());
    if paths::has_extension(&file, PROJECT_EXTENSIONS) {
        return file;
    }
    xamine_preview::owner_of(&file).unwrap_or(file)
}

/// A ref means nothing outside its session.
fn without_refs(text: &str) -> String {
    let mut out = String::new();
    for word in text.split(' ') {
        let digits = word.strip_prefix('e').unwrap_or_default();
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.len() < digits.len() && matches!(rest, "" | "." | "," | ":") {
            out.push_str(rest);
        } else {
            out.extend([if out.is_empty() { "" } else { " " }, word]);
        }
    }
    out
}

pub fn read_baseline(path: &Path) -> Result<Vec<Known>> {
    #[derive(Deserialize)]
    struct Log {
        runs: Vec<Run>,
    }
    #[derive(Deserialize)]
    struct Run {
        results: Vec<Entry>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Entry {
        rule_id: String,
        partial_fingerprints: HashMap<String, String>,
    }

    let advised = |error: Error| match error.code {
        ErrorCode::LimitExceeded => error,
        _ => error.hint("xamine audit --out FILE saves a baseline"),
    };
    if paths::has_extension(path, &["sarif"]) {
        let log: Log = xamine_document::read(path, UnknownKeys::Ignored).map_err(advised)?;
        let known = |mut entry: Entry| {
            Some(Known {
                fingerprint: entry.partial_fingerprints.remove("xamine/v1")?,
                rule: entry.rule_id,
                ..Default::default()
            })
        };
        return Ok(log.runs.into_iter().flat_map(|run| run.results).filter_map(known).collect());
    }
    let saved: Saved = xamine_document::read(path, UnknownKeys::Ignored).map_err(advised)?;
    if saved.version > VERSION {
        return Err(error!(InvalidFile, "{} was saved by a later Xamine", path.display())
            .hint("update Xamine"));
    }
    Ok(saved.findings)
}

pub fn compare(findings: &mut [Finding], mut known: Vec<Known>, plan: &Plan) -> Comparison {
    let before: HashSet<_> = known.iter().map(|known| known.fingerprint.clone()).collect();
    for finding in findings.iter_mut() {
        finding.is_new = Some(!before.contains(&finding.fingerprint));
    }
    let now: HashSet<_> = findings.iter().map(|finding| &finding.fingerprint).collect();
    known.retain(|known| {
        !plan.is_scoped()
            && !now.contains(&known.fingerprint)
            && plan.rules.iter().any(|rule| rule.id == known.rule)
    });
    Comparison {
        unchanged: findings.iter().filter(|finding| finding.is_new == Some(false)).count(),
        resolved: known,
    }
}

impl Comparison {
    pub fn line(&self) -> String {
        format!("of the baseline's, {} remain and {} are gone", self.unchanged, self.resolved.len())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn refs_go_and_words_stay() {
        assert_eq!(
            super::without_refs("It covers e of Button #e2 e14, e4x and Border e7."),
            "It covers e of Button #e2, e4x and Border."
        );
    }
}
