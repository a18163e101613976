pub mod files;
pub mod plan;
pub mod request;
pub mod suppression;

use xamine_document::Mistake;
use xamine_driver::{Location, busy_note, findings::with_sources, problem::two_lines};
use xamine_protocol::Rect;
use xamine_report::MAX_SARIF_RESULTS;
use xamine_tree::{
    Element, Summary,
    audit::{self, Inventory, Scene, Severity},
};
use xamine_visual::{IndexFiles, RunFacts};

use self::{
    plan::{Filter, Plan},
    suppression::Suppression,
};
use crate::{
    paging::{Cursor, Page},
    parameters::{defaults, rect},
    prelude::*,
    printing::saved,
    schemas::Schema,
    visual::runs::IndexOptions,
};

/// Check accessibility, layout and design, and give each finding its file:line.
///
/// It judges what is visible now, and not the parts of a control's template. `xamine help rules` lists
/// the rules. A finding's fingerprint outlasts restarts and edits elsewhere, so a saved audit serves
/// as a baseline.
#[derive(Debug, Clone, clap::Args)]
pub struct Audit {
    /// Only in the elements that match
    #[arg(value_name = "TARGET")]
    pub targets: Vec<Selector>,
    /// Only this rule or group, such as layout
    #[arg(long)]
    pub rule: Vec<String>,
    /// The mildest to list
    #[arg(long, default_value = "warning", value_parser = choice::<Severity>())]
    pub level: Severity,
    /// Only elements from this file or folder
    #[arg(long, value_name = "PATH")]
    pub source: Vec<String>,
    /// Only elements that touch this area
    #[arg(long, value_name = "X,Y,W,H", value_parser = rect, allow_hyphen_values = true)]
    pub region: Option<Rect>,
    /// Only this many levels of the visual tree below the target
    #[arg(long, between = 0u32..=2000)]
    pub depth: Option<u32>,
    /// Ignore findings in these elements
    #[arg(long, value_name = "SELECTOR")]
    pub exclude: Vec<Selector>,
    /// Ignore findings from this file or folder
    #[arg(long, value_name = "PATH")]
    pub exclude_source: Vec<String>,
    /// Ignore a rule or fingerprint, everywhere or in a selector
    #[arg(long, value_name = "RULE[ SELECTOR]")]
    pub suppress: Vec<Suppression>,
    /// Take scopes, exclusions and suppressions from this JSON or YAML file too
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
    /// A request's JSON or YAML, in the place of a file
    #[arg(long, value_name = "TEXT", conflicts_with = "request")]
    pub inline: Option<String>,
    /// Only warn of an unknown key in the request
    #[arg(long)]
    pub lenient: bool,
    /// List only findings that this saved audit lacks
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Save every finding, as .json or .sarif
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Exit with 1 when a finding is listed
    #[arg(long)]
    pub check: bool,
    /// Count the types, classes, font sizes and colours in use
    #[arg(long)]
    pub inventory: bool,
    /// List the ignored findings too
    #[arg(long)]
    pub ignored: bool,
    /// Findings to a page [default: 50]
    #[arg(long, between = 1u32..=10_000)]
    pub limit: Option<u32>,
    /// Where the last page ended
    #[arg(long)]
    pub cursor: Option<Cursor>,
    #[command(flatten)]
    pub index: IndexOptions,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub fingerprint: String,
    /// How many rows have it.
    pub count: usize,
    pub element: Summary,
    pub bounds: Rect,
    pub source: Option<Location>,
    /// Why it is ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
    /// Whether the baseline lacks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    #[serde(flatten)]
    pub page: Page<Finding>,
    pub ignored_findings: Vec<Finding>,
    /// How many are below the level.
    pub omitted: usize,
    /// How many elements were in scope.
    pub examined: usize,
    pub baseline: Option<files::Comparison>,
    pub inventory: Option<Inventory>,
    pub path: Option<PathBuf>,
    pub busy_threads: u32,
    /// Why the positions have no lines.
    pub source_note: Option<String>,
    /// How many findings the SARIF file lacks, because GitHub takes no more.
    pub unsaved: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Mistake>,
    pub run_index: Option<IndexFiles>,
    #[serde(skip)]
    pub lists_ignored: bool,
    #[serde(skip)]
    pub checks: bool,
}

impl Default for Audit {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Audit {
    const NAME: &str = "audit";
    const GROUP: Group = Group::Look;
    const EFFECT: Effect = Effect::Starts;
    const SCHEMAS: &[Schema] = &[Schema::of::<request::Request>("audit.schema.json")];
    type Output = Findings;

    fn run(self, cx: &Context) -> Result<Findings> {
        paths::require_extension(self.out.as_deref(), &["json", "sarif"])?;
        let (plan, cx) = Plan::new(&self, cx)?;
        let baseline = self.baseline.as_deref().map(files::read_baseline).transpose()?;
        let mut app = cx.app()?;
        let (tree, looks) = app.looks_at_rest()?;
        let busy_threads = app.busy_threads;
        let scene = Scene::new(&tree, &looks);
        let filter = Filter::new(&plan, &tree, &scene, &mut app)?;
        let mut all = describe(&mut app, &scene, &filter, audit::findings(&scene, &plan.rules))?;
        let baseline = baseline.map(|known| files::compare(&mut all, known, &plan));
        let mut unsaved = 0;
        if let Some(path) = &self.out {
            unsaved = files::save(path, &all, &plan.rules, app.session())?;
        }

        let (ignored_findings, mut listed): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|finding| finding.ignored.is_some());
        listed.retain(|finding| finding.is_new != Some(false));
        let is_asked_for = |finding: &Finding| {
            self.level == Severity::Warning && self.rule.iter().any(|name| name == finding.rule)
        };
        let omitted = listed
            .extract_if(.., |finding| {
                !self.level.admits(finding.severity) && !is_asked_for(finding)
            })
            .count();
        let page = Page::of(listed, self.cursor.as_ref(), plan.limit, |finding| {
            finding.fingerprint.clone()
        });
        let mut findings = Findings {
            run_index: None,
            source_note: app.source_note().filter(|_| page.total > 0),
            unsaved: Some(unsaved).filter(|unsaved| *unsaved > 0),
            warnings: plan.warnings.clone(),
            page: page
                .within(cx.options.budget(), |finding| finding.lines().join("\n"))
                .named("findings"),
            ignored_findings,
            omitted,
            examined: filter.examined(),
            baseline,
            inventory: self
                .inventory
                .then(|| Inventory::of(&scene, |element| filter.is_in_scope(element))),
            path: self.out,
            busy_threads,
            lists_ignored: self.ignored,
            checks: self.check,
        };
        findings.run_index = self.index.save(|| RunFacts {
            command: Self::NAME,
            task: format!("audit {}", app.session().name.rsplit_once('-').unwrap_or_default().0),
            failure: findings.failure(),
            pictures: Vec::new(),
            reports: findings.path.iter().cloned().collect(),
            diagnostics: findings.page.items.iter().flat_map(Finding::lines).collect(),
        })?;
        Ok(findings)
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![
            PathRole::UnredactedOutput.of("run_index", &mut self.index.run_index),
            PathRole::UnredactedOutput.of("out", &mut self.out),
            PathRole::Input.of("baseline", &mut self.baseline),
        ]
    }
}

/// Gives the findings that are in scope their sources, and the reasons to ignore them.
fn describe(
    app: &mut App,
    scene: &Scene<'_>,
    filter: &Filter,
    mut found: Vec<audit::Finding<'_>>,
) -> Result<Vec<Finding>> {
    found.retain_mut(|finding| {
        finding.elements.retain(|element| filter.is_in_scope(*element));
        !finding.elements.is_empty()
    });
    let findings = with_sources(app, found)?.into_iter().map(
        |(audit::Finding { rule, message, fingerprint, elements }, subject, source)| {
            let reason = |element: &Element<'_>| {
                filter.reason_to_ignore(*element, rule, &fingerprint, source.as_ref())
            };
            let count = elements.iter().filter(|element| reason(element).is_none()).count();
            Finding {
                rule: rule.id,
                severity: rule.severity,
                ignored: if count == 0 { reason(&elements[0]) } else { None },
                count: if count == 0 { elements.len() } else { count },
                element: subject.summary(),
                bounds: scene.look(elements[0]).bounds,
                is_new: None,
                message,
                fingerprint,
                source,
            }
        },
    );
    Ok(findings.collect())
}

impl Finding {
    fn lines(&self) -> [String; 2] {
        let head = match &self.ignored {
            Some(reason) => format!("ignored ({reason}) {}", self.rule),
            None => format!("{} {}", self.severity, self.rule),
        };
        two_lines(head, self.element.brief(), self.source.as_ref(), self.count, &self.message)
    }
}

/// Neighbours that have the same message share one copy of it, under the last of them.
fn share_messages(findings: impl Iterator<Item = [String; 2]>) -> Vec<String> {
    let mut lines = Vec::new();
    for [head, message] in findings {
        lines.pop_if(|last| *last == message);
        lines.extend([head, message]);
    }
    lines
}

impl Report for Findings {
    fn lines(&self) -> Vec<String> {
        let mut lines = share_messages(self.page.items.iter().map(Finding::lines));
        lines.extend(self.page.footer());
        let new = if self.baseline.is_some() { "new " } else { "" };
        if self.page.total == 0 {
            lines.push(format!("no {new}findings in {}", count(self.examined, "element")));
        }
        let ignored = self.ignored_findings.len();
        if self.lists_ignored {
            lines.extend(share_messages(self.ignored_findings.iter().map(Finding::lines)));
        } else if ignored > 0 {
            lines.push(format!("{ignored} ignored: add --ignored"));
        }
        if self.omitted > 0 {
            lines.push(format!("{}: add --level info", count(self.omitted, "milder one")));
        }
        lines.extend(self.baseline.as_ref().map(files::Comparison::line));
        lines.extend(self.inventory.iter().flat_map(Inventory::lines));
        lines.extend(self.path.as_ref().map(saved));
        lines.extend(self.unsaved.map(|unsaved| format!("it lacks the {unsaved} mildest findings, because GitHub takes at most {MAX_SARIF_RESULTS}")));
        lines.extend(self.run_index.iter().map(IndexFiles::line));
        lines.extend(self.warnings.iter().map(|warning| format!("warning: {warning}")));
        lines.extend(busy_note(self.busy_threads));
        lines.extend(self.source_note.clone());
        lines
    }

    fn failure(&self) -> Option<Error> {
        (self.checks && self.page.total > 0).then(|| {
            error!(CheckFailed, "the audit has {}", count(self.page.total, "finding"))
                .hint("fix them, or accept them with --suppress or --baseline")
        })
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_next_message_under_a_finding_is_its_own(messages in proptest::collection::vec("  [ab]", 0..8)) {
        let findings = messages.iter().enumerate().map(|(number, message)| [number.to_string(), message.clone()]);
        let lines = share_messages(findings);
        for (number, message) in messages.iter().enumerate() {
            let mut below = lines.iter().skip_while(|line| **line != number.to_string());
            proptest::prop_assert_eq!(below.find(|line| line.starts_with(' ')), Some(message));
        }
        proptest::prop_assert_eq!(lines.len(), messages.len() + messages.iter().dedup().count());
    }
}
