//! What each thread is doing now.

use xamine_base::{
    prelude::*,
    text::{count, prefixed},
};
use xamine_driver::{App, Location};
use xamine_protocol::TraceKind;
use xamine_trace::{Activity, Sample};

use crate::{recording, stacks::Stacks};

/// The runtime ends no trace sooner than 100 ms after its start. The later times are for a busy machine.
const SAMPLED_FOR_MS: [u64; 3] = [60, 300, 1500];
const OTHER_THREADS_SHOWN: usize = 3;
const FRAMES_IN_AN_ERROR: usize = 3;
const MOST_FRAMES: usize = 100;
const LONG_ENOUGH_TO_SAY_MS: u32 = 1000;

#[derive(Debug, Serialize)]
pub struct Threads {
    /// The UI threads come first.
    pub threads: Vec<ThreadStack>,
    pub notes: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadStack {
    /// The system's id of the thread, which under Wine is Wine's.
    pub id: u64,
    pub is_ui: bool,
    pub activity: Activity,
    /// The method that the app's innermost frame has called.
    pub call: Option<String>,
    /// A UI thread has taken no input for at least this long.
    pub blocked_ms: Option<u32>,
    /// They go from the innermost to the outermost.
    pub frames: Vec<StackFrame>,
    /// The runtime has left out the outermost frames.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_truncated: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StackFrame {
    pub method: String,
    pub assembly: String,
    pub is_app: bool,
    pub source: Option<Location>,
}

/// What a blocked UI thread is doing, and its first frames in the app's code.
pub struct BlockedStack {
    pub headline: String,
    pub frames: Vec<String>,
}

/// Returns `None` if no UI thread is known to be blocked.
pub fn blocked_stack(app: &mut App) -> Option<BlockedStack> {
    let threads = Threads::read(app, false).ok()?.threads;
    let thread = threads.iter().find(|thread| thread.is_ui && thread.activity != Activity::Idle)?;
    let own =
        thread.frames.iter().skip_while(|frame| !frame.is_app).take_while(|frame| frame.is_app);
    Some(BlockedStack {
        headline: thread.headline(threads.iter().filter(|other| other.is_ui).count() == 1),
        frames: own.take(FRAMES_IN_AN_ERROR).map(StackFrame::line).collect(),
    })
}

impl Threads {
    /// Without `wants_all`, another thread is listed only if it is in the app's code while a UI thread waits.
    pub fn read(app: &mut App, wants_all: bool) -> Result<Self> {
        for millis in SAMPLED_FOR_MS {
            recording::start(app, TraceKind::Stacks)?;
            app.progress().sleep(Duration::from_millis(millis))?;
            let stacks = Stacks::finish(app)?;
            if !stacks.trace.threads.is_empty() {
                return Ok(Self::of(&stacks, wants_all));
            }
        }
        Err(error!(OperationTimedOut, "the runtime took no sample of the app's threads")
            .hint("it cannot while a debugger holds the app; otherwise try again"))
    }

    pub(crate) fn of(stacks: &Stacks, wants_all: bool) -> Self {
        let ui_threads = stacks.ui_threads();
        let stack_of = |id: u64, blocked_ms| ThreadStack::of(stacks, id, blocked_ms);
        let mut threads: Vec<_> =
            ui_threads.iter().filter_map(|(id, own)| stack_of(*id, Some(own.blocked_ms))).collect();
        let mut notes = Vec::from_iter(stacks.symbols_note());
        if threads.is_empty() {
            notes.push(
                "no thread is known to be a UI thread, so these are all that are in the app's code"
                    .to_owned(),
            );
        }
        let may_hold_up_ui = threads.is_empty()
            || threads
                .iter()
                .any(|own| !matches!(own.activity, Activity::Idle | Activity::Running));
        let others =
            stacks.trace.threads.keys().filter(|id| ui_threads.iter().all(|(own, _)| own != *id));
        threads.extend(others.filter_map(|id| stack_of(*id, None)).filter(|thread| {
            wants_all || (may_hold_up_ui && thread.frames.iter().any(|frame| frame.is_app))
        }));
        Self { threads, notes }
    }

    /// With `unfolded`, every frame of every thread has a line.
    pub fn lines(&self, unfolded: bool) -> Vec<String> {
        let (ui, others): (Vec<_>, Vec<_>) = self.threads.iter().partition(|own| own.is_ui);
        let shown = if unfolded { others.len() } else { OTHER_THREADS_SHOWN };
        let mut lines = Vec::new();
        for thread in ui.iter().chain(others.iter().take(shown)) {
            lines.push(thread.headline(ui.len() == 1));
            let frames = match unfolded {
                true => thread.frames.iter().map(StackFrame::line).collect(),
                false => thread.folded_frames(),
            };
            lines.extend(frames.iter().map(|frame| format!("  {frame}")));
            if thread.is_truncated {
                lines.push(format!("  ... the runtime keeps only {MOST_FRAMES} frames"));
            }
        }
        if let Some(more @ 1..) = others.len().checked_sub(shown) {
            lines.push(format!(
                "{} in the app's code: xamine stack --all",
                count(more, "more thread")
            ));
        }
        lines.extend(self.notes.iter().cloned());
        lines
    }
}

impl ThreadStack {
    /// Takes the stack that most of the samples have. Only a UI thread has `blocked_ms`.
    fn of(stacks: &Stacks, id: u64, blocked_ms: Option<u32>) -> Option<Self> {
        let samples: &[Sample] = stacks.trace.threads.get(&id)?;
        let counts = samples.iter().counts_by(|sample| (sample.stack, sample.is_managed));
        let (stack, is_managed) = counts.into_iter().max_by_key(|&(own, times)| (times, own))?.0;
        let reading = stacks.read(stack, is_managed);
        // A loop that calls native code is seldom seen outside it.
        let has_moved = samples.iter().any(|sample| sample.is_managed || sample.stack != stack);
        let activity = match reading.activity {
            Activity::Native if has_moved => Activity::Running,
            other => other,
        };
        let named = stacks.frames(stack).iter().filter(|frame| !stacks.method(**frame).is_stub);
        let frames = named.map(|&frame| StackFrame {
            method: stacks.method(frame).source_name(),
            assembly: stacks.assembly(frame).to_owned(),
            is_app: stacks.is_app(frame),
            source: stacks.source(frame),
        });
        let mut frames = frames.collect_vec();
        // An async method starts its state machine, which has its lines.
        let mut inner = String::new();
        frames.retain(|frame| {
            !frame.is_app
                || std::mem::replace(&mut inner, frame.method.clone()) != frame.method
                || frame.source.is_some()
        });
        Some(Self {
            id,
            is_ui: blocked_ms.is_some(),
            activity,
            call: stacks.call(&reading),
            blocked_ms: blocked_ms.filter(|_| activity != Activity::Idle),
            frames,
            is_truncated: stacks.frames(stack).len() >= MOST_FRAMES,
        })
    }

    fn headline(&self, is_only_ui_thread: bool) -> String {
        let subject = match (self.is_ui, is_only_ui_thread) {
            (true, true) => "the UI thread".to_owned(),
            (true, false) => format!("UI thread {}", self.id),
            (false, _) => format!("thread {}", self.id),
        };
        let seconds = self.blocked_ms.filter(|ms| *ms >= LONG_ENOUGH_TO_SAY_MS).map(|ms| ms / 1000);
        let call = prefixed(" in ", self.call.as_ref());
        let doing = match self.activity {
            Activity::Running if seconds.is_some() => "spinning".to_owned(),
            Activity::Running => "running".to_owned(),
            Activity::Task if self.call.as_ref().is_some_and(|own| own.starts_with("Task")) => {
                format!("waiting{call}")
            }
            Activity::Native => {
                format!("in native code{}", prefixed(" under ", self.call.as_ref()))
            }
            other => format!("{}{call}", other.phrase()),
        };
        match seconds {
            Some(seconds) => format!("{subject} has been {doing} for {seconds} s"),
            None => format!("{subject} is {doing}"),
        }
    }

    /// The headline stands for the frames above the app's, and those under the app's are the same every time.
    fn folded_frames(&self) -> Vec<String> {
        let runs = self.frames.chunk_by(|one, other| one.is_app == other.is_app).collect_vec();
        let has_app_frames = runs.iter().any(|run| run[0].is_app);
        let mut lines = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            if run[0].is_app {
                lines.extend(run.iter().map(StackFrame::line).dedup_with_count().map(repeated));
            } else if !has_app_frames && self.activity != Activity::Idle {
                lines.extend(run.iter().take(FRAMES_IN_AN_ERROR).map(StackFrame::line));
                lines.extend(
                    run.get(FRAMES_IN_AN_ERROR..).filter(|rest| !rest.is_empty()).map(fold),
                );
            } else if index > 0 && (index + 1 < runs.len() || self.is_truncated) {
                lines.push(fold(run));
            }
        }
        lines
    }
}

fn repeated((times, line): (usize, String)) -> String {
    if times > 1 { format!("{line}  x{times}") } else { line }
}

fn fold(frames: &[StackFrame]) -> String {
    let families = frames.iter().filter_map(|frame| frame.assembly.split('.').next());
    format!("... {} of {}", count(frames.len(), "frame"), families.unique().take(3).join(", "))
}

impl StackFrame {
    fn line(&self) -> String {
        format!("{}{}", self.method, prefixed("  ", self.source.as_ref()))
    }
}
