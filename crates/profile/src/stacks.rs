//! A trace's stacks, in which the app's own frames have their lines.

use rustc_hash::{FxHashMap, FxHashSet};
use xamine_base::prelude::*;
use xamine_driver::{App, Location};
use xamine_protocol::{CodePoint, FrameSourcesCall, RecordedTrace, SourcePosition, TracedThread};
use xamine_trace::{Activity, Frame, Method, Sample, SampleTrace, StackId};

use crate::recording;

const FRAMES_IN_A_REQUEST: usize = 20_000;
/// A framework reaches the system's wait through at most this many methods of its own.
const WRAPPERS_OF_A_WAIT: usize = 2;

pub(crate) struct Stacks {
    pub trace: SampleTrace,
    pub recorded: RecordedTrace,
    /// Only the app's own frames are here.
    pub app_frames: FxHashMap<Frame, Option<Location>>,
    /// Those of them that are at a `lock` statement.
    pub locking_frames: FxHashSet<Frame>,
}

/// What one stack says of its thread.
pub(crate) struct StackSummary<'s> {
    pub activity: Activity,
    /// The frames of the current message, innermost first. Those that run its message loop are left out.
    pub frames: &'s [Frame],
    /// The index of the innermost one that is the app's.
    pub app_index: Option<usize>,
}

impl Stacks {
    /// Ends the connection's trace.
    pub fn finish(app: &mut App) -> Result<Self> {
        let (recorded, file) = recording::finish(app)?;
        let trace = SampleTrace::read(file)?;
        let frames = trace.stacks.iter().flatten().copied().unique().collect_vec();
        let (locations, mut app_frames) = (app.locations(), FxHashMap::default());
        let mut locking_frames = FxHashSet::default();
        for frames in frames.chunks(FRAMES_IN_A_REQUEST) {
            let point = |frame: &Frame| {
                let method = &trace.methods[frame.method];
                let assembly = if method.is_stub { "" } else { trace.module_name(method) };
                let il_offset = frame.il_offset.unwrap_or_default();
                CodePoint { assembly: assembly.to_owned(), token: method.token, il_offset }
            };
            let reply =
                app.call(FrameSourcesCall { frames: frames.iter().map(point).collect() })?;
            for (frame, source) in frames.iter().zip(reply.sources).filter(|(_, own)| own.is_app) {
                locking_frames.extend(source.enters_lock.then_some(*frame));
                let inherited = frame.il_offset.is_none();
                let position = source.position.map(|own| SourcePosition { inherited, ..own });
                app_frames.insert(*frame, locations.of(position));
            }
        }
        Ok(Self { trace, recorded, app_frames, locking_frames })
    }

    pub fn method(&self, frame: Frame) -> &Method {
        &self.trace.methods[frame.method]
    }

    pub fn assembly(&self, frame: Frame) -> &str {
        self.trace.module_name(self.method(frame))
    }

    pub fn frames(&self, stack: StackId) -> &[Frame] {
        &self.trace.stacks[stack as usize]
    }

    pub fn is_app(&self, frame: Frame) -> bool {
        self.app_frames.contains_key(&frame)
    }

    pub fn is_probe(&self, frame: Frame) -> bool {
        self.assembly(frame).starts_with("Xamine.") && !self.is_app(frame)
    }

    /// Whether it is code of .NET itself, which works for whoever calls it.
    pub fn is_runtime(&self, frame: Frame) -> bool {
        self.method(frame).is_stub || self.assembly(frame).starts_with("System.")
    }

    pub fn source(&self, frame: Frame) -> Option<Location> {
        self.app_frames.get(&frame).cloned().flatten()
    }

    pub fn is_in(&self, frame: Frame, scopes: &[String]) -> bool {
        scopes.iter().any(|scope| self.method(frame).is_in(scope))
    }

    /// Lists each UI thread's id, with what the probe knows of it.
    pub fn ui_threads(&self) -> Vec<(u64, &TracedThread)> {
        let known = &self.recorded.ui_threads;
        // A thread that was frozen before the probe came has never told its id.
        let has_loop = |samples: &[Sample]| {
            let mut frames = samples.iter().flat_map(|sample| self.frames(sample.stack));
            frames.any(|frame| self.is_in(*frame, &self.recorded.landmarks.loops))
        };
        // Before its loop runs, it is the one thread that the app's own code has started: that of `Main`.
        let is_main = |samples: &[Sample]| {
            samples
                .iter()
                .any(|own| self.frames(own.stack).last().is_some_and(|last| self.is_app(*last)))
        };
        let unknown = self
            .trace
            .threads
            .iter()
            .filter(|(id, _)| known.iter().all(|own| own.os_id != Some(**id)));
        let (looping, others): (Vec<_>, Vec<_>) =
            unknown.partition(|(_, samples)| has_loop(samples));
        let mut others =
            looping.into_iter().chain(others.into_iter().filter(|(_, own)| is_main(own)));
        let ids =
            known.iter().map(|own| Some((own.os_id.or_else(|| Some(*others.next()?.0))?, own)));
        ids.flatten().filter(|(id, _)| self.trace.threads.contains_key(id)).collect()
    }

    pub fn read(&self, stack: StackId, is_managed: bool) -> StackSummary<'_> {
        let (all, landmarks) = (self.frames(stack), &self.recorded.landmarks);
        let loop_index = all.iter().position(|frame| self.is_in(*frame, &landmarks.loops));
        let frames = &all[..loop_index.unwrap_or(all.len())];
        let app_index = frames.iter().position(|frame| self.is_app(*frame));
        let own = all
            .iter()
            .filter(|frame| !self.is_runtime(**frame) || self.is_in(**frame, &landmarks.idle));
        let mut innermost =
            own.take(WRAPPERS_OF_A_WAIT + 1).take_while(|frame| !self.is_app(**frame));
        if !is_managed && innermost.any(|frame| self.is_in(*frame, &landmarks.idle)) {
            return StackSummary { activity: Activity::Idle, frames: &[], app_index: None };
        }
        let called = frames[..app_index.unwrap_or(frames.len())].iter().rev();
        let is_at_lock =
            app_index.is_some_and(|index| self.locking_frames.contains(&frames[index]));
        let activity = match Activity::of(called.map(|frame| self.method(*frame)), is_managed) {
            Activity::Native | Activity::Wait if is_at_lock => Activity::Lock,
            other => other,
        };
        StackSummary { activity, frames, app_index }
    }

    /// Names the method that the app's innermost frame has called, or else the innermost one.
    pub fn call(&self, reading: &StackSummary<'_>) -> Option<String> {
        let is_named = |frame: &&Frame| !self.method(**frame).is_stub;
        let frame = match reading.app_index {
            Some(index)
                if reading.activity == Activity::Lock
                    && self.locking_frames.contains(&reading.frames[index]) =>
            {
                return Some("Monitor.Enter".to_owned());
            }
            Some(index) => reading.frames[..index].iter().rfind(is_named),
            None => reading.frames.iter().find(is_named),
        };
        frame.map(|frame| self.method(*frame).source_name())
    }

    /// Says why the app's frames have no lines, if none has.
    pub fn symbols_note(&self) -> Option<String> {
        (!self.app_frames.is_empty() && self.app_frames.values().all(Option::is_none)).then(|| {
            "no lines: the app has no portable PDB that matches it; build it with DebugType=portable"
                .to_owned()
        })
    }
}
