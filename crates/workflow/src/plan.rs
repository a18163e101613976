//! A workflow after its compilation: expanded, with every text filled in and every path absolute.

use std::{collections::BTreeMap, fmt, path::PathBuf, time::Duration};

use xamine_base::text::quote;
use xamine_driver::{Redactor, animation::Assertion};
use xamine_session::{BuildRequest, CommandLine};
use xamine_tree::Selector;

use crate::{
    condition::{Expectation, Kind},
    request::{Evidence, WindowSelector},
};

#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// What a lenient reading passed over.
    pub warnings: Vec<xamine_document::Mistake>,
    pub name: String,
    pub request_id: String,
    pub app: AppSource,
    pub nodes: Vec<Node>,
    pub timeout: Duration,
    pub only_validates: bool,
    pub allows_destructive: bool,
    pub needs_mutation: bool,
    /// The sessions that aliases say the workflow runs in.
    pub expected_sessions: Vec<String>,
    pub picker: Option<CommandLine>,
    /// Each with the id of the step whose frames it judges.
    pub assertions: Vec<(Option<String>, Assertion)>,
    pub captures_each_step: bool,
    pub captures_all_windows: bool,
    /// It is about where the pointer goes, so its screenshots come with the pointer drawn in too.
    pub traces_pointer: bool,
    pub evidence: Evidence,
    pub secrets: Redactor,
    /// The names and automation ids of the controls that a policy keeps out of the evidence.
    pub excluded: Vec<String>,
    pub paths: Paths,
}

#[derive(Debug, Clone, Default)]
pub struct Paths {
    pub run: PathBuf,
    /// Present under a policy.
    pub root: Option<PathBuf>,
    pub reports: PathBuf,
    pub timeline: PathBuf,
    pub strip: PathBuf,
}

#[derive(Debug, Clone)]
pub enum AppSource {
    Session(Option<String>),
    /// The line of an `attach`.
    Attach(CommandLine),
    Launch(Box<Launch>),
}

impl Default for AppSource {
    fn default() -> Self {
        Self::Session(None)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Launch {
    /// A build that the file asks for. Its project may still be a folder or a solution.
    pub build: Option<BuildRequest>,
    pub build_timeout: Option<Duration>,
    /// Without it, the arguments are a whole command.
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub configuration: String,
    pub framework: Option<String>,
    pub no_build: bool,
    pub folder: PathBuf,
    pub environment: BTreeMap<String, String>,
    pub timeout: Option<Duration>,
    pub headless: bool,
    pub scaling: Option<f64>,
    pub isolates: bool,
    pub state_folder: Option<PathBuf>,
    pub output_folder: Option<PathBuf>,
    pub terminates: bool,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub id: String,
    pub action: String,
    /// The ids from the outermost step to this one.
    pub path: String,
    pub parent: Option<String>,
    pub fragment: Option<String>,
    /// `file:line:column`.
    pub source: String,
    pub window: Window,
    pub is_optional: bool,
    pub timeout: Option<Duration>,
    pub idempotency: Option<Idempotency>,
    pub verify: Option<Verify>,
    pub frame_offsets: Vec<u32>,
    pub work: Work,
}

#[derive(Debug, Clone)]
pub enum Work {
    Command {
        line: CommandLine,
        changes: bool,
    },
    /// The command goes as far as its first input, and no further.
    Rehearse(CommandLine),
    Wait(Check),
    /// A wait that looks once, unless its step has a timeout.
    Assert(Check),
    WaitForDialog {
        title: Option<String>,
        poll: Duration,
    },
    Pause(Duration),
    Screenshot {
        target: Option<Selector>,
        path: Option<PathBuf>,
    },
    AssertHit {
        layer: Option<String>,
        target: Option<Selector>,
    },
    If {
        check: Check,
        then: Vec<Node>,
        otherwise: Vec<Node>,
    },
    Retry {
        check: Check,
        attempts: u32,
        delay: Duration,
        steps: Vec<Node>,
    },
    Fragment(Vec<Node>),
}

#[derive(Debug, Clone, Default)]
pub enum Window {
    #[default]
    Any,
    /// A ref, title, type, #name or `main`.
    Named(String),
    Titled(String),
    NamedAndTitled(String, String),
    Alias(String, WindowSelector),
}

#[derive(Debug, Clone)]
pub struct Check {
    pub kind: Kind,
    /// Absent for a condition about windows.
    pub target: Option<Selector>,
    pub window: Window,
    pub property: Option<String>,
    pub binding_path: Option<String>,
    pub expectation: Expectation,
    pub poll: Duration,
}

#[derive(Debug, Clone)]
pub struct Verify {
    pub checks: Vec<Check>,
    pub timeout: Option<Duration>,
    pub captures_before: bool,
    pub captures_after: bool,
    pub captures_screenshots: bool,
}

#[derive(Debug, Clone)]
pub struct Idempotency {
    pub key: String,
    pub life: Duration,
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, second): (&[Self], &[Self]) = match &self.work {
            Work::If { then, otherwise, .. } => (then, otherwise),
            Work::Retry { steps, .. } | Work::Fragment(steps) => (steps, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }

    /// It and all under it, in the order of the file.
    pub fn flattened(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().flat_map(Self::flattened)).collect()
    }

    pub fn target(&self) -> Option<Selector> {
        match &self.work {
            Work::Command { line, .. } | Work::Rehearse(line) => {
                line.arguments.get("target")?.first()?.parse().ok()
            }
            Work::Wait(check)
            | Work::Assert(check)
            | Work::If { check, .. }
            | Work::Retry { check, .. } => check.target.clone(),
            Work::Screenshot { target, .. } | Work::AssertHit { target, .. } => target.clone(),
            _ => None,
        }
    }

    /// What it does, without what it types or expects, which may be a secret.
    pub fn description(&self) -> String {
        let detail = match &self.work {
            Work::Wait(check)
            | Work::Assert(check)
            | Work::If { check, .. }
            | Work::Retry { check, .. } => Some(check.to_string()),
            Work::Command { line, .. } | Work::Rehearse(line) => {
                let shown = [
                    "event",
                    "operation",
                    "target",
                    "selector",
                    "at",
                    "name",
                    "property",
                    "direction",
                    "to",
                ];
                Some(
                    shown
                        .iter()
                        .filter_map(|name| line.arguments.get(*name))
                        .flatten()
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" "),
                )
            }
            _ => self.target().map(|target| target.to_string()),
        };
        format!("{} {}", self.action, detail.unwrap_or_default()).trim_end().to_owned()
    }

    /// It differs between two steps exactly when they would do or expect different things.
    pub fn signature(&self) -> String {
        let checks = self
            .verify
            .iter()
            .flat_map(|verify| &verify.checks)
            .map(|check| format!("{check} {} {}", check.window, check.expectation));
        let mut arguments = match &self.work {
            Work::Command { line, .. } => Vec::from_iter(
                line.arguments.iter().map(|(name, values)| format!("{name} {values:?}")),
            ),
            _ => Vec::new(),
        };
        arguments.sort();
        [self.description(), self.window.to_string()]
            .into_iter()
            .chain(arguments)
            .chain(checks)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject =
            self.target.as_ref().map_or_else(|| self.window.to_string(), Selector::to_string);
        match self.binding_path.as_ref().or(self.property.as_ref()) {
            Some(name) => write!(f, "{subject} {name}"),
            None => write!(f, "{subject} {}", self.kind),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any window"),
            Self::NamedAndTitled(name, title) => {
                write!(f, "{} with the title {}", quote(name), quote(title))
            }
            Self::Named(name) | Self::Titled(name) | Self::Alias(name, _) => {
                f.write_str(&quote(name))
            }
        }
    }
}
