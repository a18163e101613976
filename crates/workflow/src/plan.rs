//! A compiled workflow: fragments are expanded, variables are filled in, and paths are absolute.

use std::{fmt, path::PathBuf, time::Duration};

use xamine_base::text::quote;
use xamine_commands::{Invocation, act::Picker, sessions::attach::Attach};
use xamine_driver::{Redactor, action::TARGET, animation::Assertion};
use xamine_session::{BuildRequest, LaunchSpec};
use xamine_tree::Selector;

use crate::{
    condition::{ConditionKind, Expectation},
    problems::ProblemRules,
    request::{Evidence, WindowSelector},
};

#[derive(Debug)]
pub struct Plan {
    /// The mistakes that `--lenient` accepted.
    pub warnings: Vec<xamine_document::Mistake>,
    pub name: String,
    pub request_id: String,
    pub app: AppSource,
    pub nodes: Vec<Node>,
    pub timeout: Duration,
    pub only_validates: bool,
    pub allows_destructive: bool,
    /// Isolation allows destructive steps too, if the probe confirms it.
    pub accepts_isolation: bool,
    /// The folder that is said to hold the data of the session's app.
    pub state_folder: Option<PathBuf>,
    pub needs_mutation: bool,
    /// The sessions that aliases say the workflow runs in.
    pub expected_sessions: Vec<String>,
    pub picker: Option<Picker>,
    pub assertions: Vec<FrameAssertion>,
    pub problems: ProblemRules,
    pub captures_each_step: bool,
    pub captures_all_windows: bool,
    /// The workflow moves the pointer, so each screenshot gets a copy with the pointer drawn in.
    pub draws_pointer: bool,
    pub evidence: Evidence,
    pub secrets: Redactor,
    /// The names and automation ids of the controls that a policy keeps out of the evidence.
    pub excluded: Vec<String>,
    pub paths: Paths,
}

#[derive(Debug, Clone, Default)]
pub struct Paths {
    pub run: PathBuf,
    /// The policy's root, if there is a policy.
    pub root: Option<PathBuf>,
    pub reports: PathBuf,
    pub timeline: PathBuf,
    pub strip: PathBuf,
}

#[derive(Debug)]
pub enum AppSource {
    Session(Option<String>),
    Attach(Attach),
    Launch(Box<Launch>),
}

#[derive(Debug)]
pub struct Launch {
    /// The caller adds the access, the owner and what depends on its environment.
    pub spec: LaunchSpec,
    /// A build that the file asks for. Its project may still be a folder or a solution.
    pub build: Option<BuildRequest>,
    pub build_timeout: Option<Duration>,
    pub no_build: bool,
    pub timeout: Option<Duration>,
    pub terminates: bool,
}

#[derive(Debug)]
pub struct Node {
    pub id: String,
    pub action: String,
    /// The ids from the outermost step to this one.
    pub path: String,
    pub parent: Option<String>,
    pub fragment: Option<String>,
    /// Where the step is written, as `file:line:column`.
    pub source: String,
    pub window: Window,
    pub is_optional: bool,
    pub timeout: Option<Duration>,
    pub most_blocked_ms: Option<u32>,
    pub idempotency: Option<Idempotency>,
    pub verify: Option<Verify>,
    pub frame_offsets: Vec<u32>,
    pub work: Work,
}

#[derive(Debug)]
pub enum Work {
    Command(Invocation),
    /// The command makes all its checks, and stops before its first input.
    DryRun(Invocation),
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

/// What must be true of a step's window. By default any window will do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Window {
    /// A ref, title, type, #name or `main`.
    pub name: Option<String>,
    pub alias: Option<String>,
    pub selector: WindowSelector,
}

#[derive(Debug)]
pub struct Check {
    pub kind: ConditionKind,
    /// A condition about windows has no target.
    pub target: Option<Selector>,
    pub window: Window,
    pub property: Option<String>,
    pub binding_path: Option<String>,
    pub expectation: Expectation,
    pub poll: Duration,
}

#[derive(Debug)]
pub struct Verify {
    pub checks: Vec<Check>,
    pub timeout: Option<Duration>,
    pub captures_before: bool,
    pub captures_after: bool,
    pub captures_screenshots: bool,
}

#[derive(Debug)]
pub struct FrameAssertion {
    /// Limits the assertion to the frames of one step.
    pub step_id: Option<String>,
    pub assertion: Assertion,
}

#[derive(Debug)]
pub struct Idempotency {
    pub key: String,
    pub life: Duration,
}

impl Work {
    pub fn changes_app(&self) -> bool {
        matches!(self, Self::Command(invocation) if invocation.command.changes_app())
    }

    fn check(&self) -> Option<&Check> {
        match self {
            Self::Wait(check)
            | Self::Assert(check)
            | Self::If { check, .. }
            | Self::Retry { check, .. } => Some(check),
            _ => None,
        }
    }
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

    /// Lists this step and all the steps in it, in the order of the file.
    pub fn flattened(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().flat_map(Self::flattened)).collect()
    }

    pub fn target(&self) -> Option<Selector> {
        match &self.work {
            Work::Command(invocation) | Work::DryRun(invocation) => {
                invocation.command.arguments().selector(TARGET).cloned()
            }
            Work::Screenshot { target, .. } | Work::AssertHit { target, .. } => target.clone(),
            work => work.check()?.target.clone(),
        }
    }

    /// Describes the step, without the text that it types or expects, which may be a secret.
    pub fn description(&self) -> String {
        let mut words = vec![self.action.clone()];
        if let Work::Command(invocation) | Work::DryRun(invocation) = &self.work {
            words.extend(invocation.command.arguments().description());
        } else if let Some(check) = self.work.check() {
            words.push(check.to_string());
        } else if let Some(target) = self.target() {
            words.push(target.to_string());
        }
        words.join(" ")
    }

    /// Returns a text that differs between two steps when they would do or expect different things.
    pub fn signature(&self) -> String {
        let mut lines = vec![self.description(), self.window.to_string()];
        if let Work::Command(invocation) = &self.work {
            lines.push(format!("{invocation:?}"));
        }
        for check in self.verify.iter().flat_map(|verify| &verify.checks) {
            lines.push(format!("{check} {} {}", check.window, check.expectation));
        }
        lines.join("\n")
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

impl Window {
    pub fn is_any(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.alias, &self.name, &self.selector.title) {
            (_, Some(name), Some(title)) => {
                write!(f, "{} with the title {}", quote(name), quote(title))
            }
            (Some(text), ..) | (_, Some(text), _) | (.., Some(text)) => f.write_str(&quote(text)),
            _ => f.write_str("any window"),
        }
    }
}
