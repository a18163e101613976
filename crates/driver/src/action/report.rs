//! What an action did, and what changed because of it.

use std::fmt;

use schemars::JsonSchema;
use xamine_base::{
    prelude::*,
    text::{count, prefixed, quote},
    words,
};
use xamine_protocol::{Point, ProblemsCall, Rect};
use xamine_tree::{Change, Field, Summary};

use super::{beyond_outline::BeyondOutline, pointer_facts::PointerFacts};
use crate::{
    app::App,
    problem::{Problem, Severity},
};

const CHANGES_SHOWN: usize = 40;
const WORTH_A_PROFILE_MS: u32 = 500;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionReport {
    /// What was done, such as `clicked`.
    pub action: String,
    #[serialize_always]
    pub target: Option<Summary>,
    pub dispatched: Dispatched,
    /// False when the app was still at work, so that its changes could not be read.
    pub settled: bool,
    pub changes: Vec<Change>,
    pub omitted_changes: usize,
    /// It is present when the outline is as it was.
    pub beyond_outline: Option<BeyondOutline>,
    /// The longest time for which the UI took no input, from 200 ms up.
    pub blocked_ms: Option<u32>,
    pub problems: Vec<Problem>,
    pub scroll: Option<Scrolled>,
    pub gesture: Option<Gesture>,
    pub pointer: Option<PointerFacts>,
    /// What a custom action answered.
    pub answer: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The line that repeats the action, if that is only its name and its target.
    #[serde(skip)]
    pub line: Option<String>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Scrolled {
    pub before: Point,
    pub after: Point,
    /// The largest offset there is.
    pub end: Point,
}

impl Default for ActionReport {
    fn default() -> Self {
        Self {
            action: String::new(),
            target: None,
            dispatched: Dispatched::No,
            settled: true,
            changes: Vec::new(),
            omitted_changes: 0,
            beyond_outline: None,
            blocked_ms: None,
            problems: Vec::new(),
            scroll: None,
            gesture: None,
            pointer: None,
            answer: None,
            notes: Vec::new(),
            line: None,
            failure: None,
        }
    }
}

impl ActionReport {
    /// Reads the problems that have come since the one numbered `known`.
    pub fn set_problems(&mut self, app: &mut App, known: u32) -> Result<()> {
        let locations = app.locations();
        let facts = app.call(ProblemsCall { sweep: false, after: known })?.problems;
        app.keep_problems(&facts)?;
        self.problems = facts
            .into_iter()
            .map(|fact| Problem::new(fact, &locations))
            .filter(|problem| problem.severity != Severity::Info)
            .collect();
        Ok(())
    }

    pub fn effect_lines(&self) -> Vec<String> {
        let changes: String = self.changes.iter().map(Change::to_string).collect();
        let mut lines: Vec<_> = changes.lines().map(str::to_owned).collect();
        if self.omitted_changes > 0 {
            let more = count(self.omitted_changes, "more change");
            lines.push(format!("... {more}: xamine snapshot"));
        }
        lines.extend(self.problems.iter().flat_map(Problem::lines));
        lines.extend(self.notes.iter().cloned());
        lines
    }

    pub fn set_changes(&mut self, mut changes: Vec<Change>) {
        // A target is expected to take the focus, so that is not reported.
        let target = self.target.as_ref().map(|target| target.id);
        changes.retain_mut(|change| {
            let had_fields = !change.fields.is_empty();
            change
                .fields
                .retain(|field| field.field != Field::Focused || Some(change.element.id) != target);
            !had_fields || !change.fields.is_empty()
        });
        self.omitted_changes = changes.len().saturating_sub(CHANGES_SHOWN);
        changes.truncate(CHANGES_SHOWN);
        self.changes = changes;
    }

    pub(super) fn profile_hint(&self) -> String {
        match &self.line {
            Some(line) => format!("xamine profile {}", words::shown(line)),
            None => "xamine profile with this command's line".to_owned(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let target = self.target.as_ref().map(Summary::brief).unwrap_or_default();
        let mut head = format!("{} {target}", self.action);
        if let Some(Scrolled { before, after, end }) = &self.scroll {
            head += &format!(" from {before} to {after} (the end is {end})");
        }
        if let Some(gesture) = &self.gesture {
            head += &format!(" {gesture}");
        }
        if let Some(answer) = &self.answer
            && !answer.is_empty()
        {
            head += &format!(": {}", quote(answer));
        }
        let blocked = self.blocked_ms.map(|ms| {
            let seconds = f64::from(ms) / 1000.0;
            if !self.settled {
                return format!("the UI has been blocked for {seconds:.1} s: xamine stack");
            }
            let hint = (ms >= WORTH_A_PROFILE_MS).then(|| self.profile_hint());
            format!("the UI was blocked for {seconds:.1} s{}", prefixed(": ", hint))
        });
        let mut lines = match self.failure {
            None => vec![head + &prefixed("; ", blocked)],
            Some(_) => Vec::from_iter(blocked),
        };
        lines.extend(self.pointer.iter().flat_map(PointerFacts::lines));
        lines.extend(self.effect_lines());
        if !self.settled {
            lines.push("the input was delivered, and the app is still busy with it: do not repeat it; xamine wait for the result".to_owned());
        }
        lines.extend(self.beyond_outline.as_ref().map(BeyondOutline::to_string));
        lines
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gesture {
    /// Empty when a range control's value was set.
    pub path: Vec<Point>,
    /// `pointer` or `range`.
    pub provenance: &'static str,
    pub source_bounds: Rect,
    pub destination_bounds: Option<Rect>,
    /// A part of the source is out of view, and the gesture kept to the rest.
    pub clipped: bool,
    pub requested_ms: u32,
    pub effective_ms: u128,
    pub value: Option<f64>,
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path.first(), self.path.last()) {
            (Some(from), Some(to)) if from != to => write!(f, "from {from} to {to}"),
            (Some(at), _) => write!(f, "at {at} for {} ms", self.effective_ms),
            _ => write!(f, "to the value {}", self.value.unwrap_or_default()),
        }
    }
}
