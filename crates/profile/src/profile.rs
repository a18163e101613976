//! Where the time of the UI threads went between two moments.

use std::cmp::Reverse;

use xamine_base::{prelude::*, text::count};
use xamine_driver::App;
use xamine_protocol::TraceKind;
use xamine_report::{CallFrame, CallStacks};

use crate::{
    Cost, CostKind, Stall,
    costs::{Costs, SHORTEST_STALL_MS},
    figures::grouped,
    layout, recording,
    stacks::Stacks,
};

/// A user notices nothing that is shorter than a frame.
const SHORTEST_SHOWN_MS: u64 = 16;
/// A cost is shown only if it is at least this part of the busy time.
const SMALLEST_SHARE: u64 = 50;
const STALLS_SHOWN: usize = 3;
const COSTS_KEPT: usize = 100;
const STILL_BLOCKED_MS: u32 = 1000;

/// The trace ends with its connection, so dropping this leaves nothing switched on.
pub struct Profiler {
    app: App,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub elapsed_ms: u64,
    /// It leaves out the probe's own work.
    pub busy_ms: u64,
    pub ui_threads: usize,
    /// The largest comes first. An element's time includes the app's code that its layout runs.
    pub costs: Vec<Cost>,
    /// The longest comes first.
    pub stalls: Vec<Stall>,
    pub collections: u32,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub calls: CallStacks,
}

impl Profiler {
    pub fn start(mut app: App) -> Result<Self> {
        recording::start(&mut app, TraceKind::Profile).map(|()| Self { app })
    }

    pub fn finish(self) -> Result<Profile> {
        let Self { mut app } = self;
        let stacks = Stacks::finish(&mut app)?;
        let mut profile = Profile::of(&stacks)?;
        let mut threads = stacks.recorded.ui_threads.iter();
        let is_blocked = threads.any(|thread| thread.blocked_ms >= STILL_BLOCKED_MS);
        let least_ms = profile.least_shown_ms();
        let itemized = (!is_blocked && profile.busy_ms >= least_ms)
            .then(|| layout::itemize(&mut app, &mut profile.costs, least_ms));
        if is_blocked || matches!(&itemized, Some(Err(error)) if error.is_busy()) {
            let note = "the UI thread is still blocked, so its work is not all here: xamine stack";
            profile.notes.push(note.to_owned());
        } else {
            itemized.transpose()?;
        }
        profile.costs.sort_by_key(|cost| Reverse(cost.ms));
        profile.costs.truncate(COSTS_KEPT);
        Ok(profile)
    }
}

impl Profile {
    pub(crate) fn of(stacks: &Stacks) -> Result<Self> {
        let ui_threads = stacks.ui_threads().len();
        if ui_threads == 0 {
            return Err(error!(OutcomeNotReached, "the profile has no sample of a UI thread")
                .hint("profile a longer time; xamine stack --all lists every thread"));
        }
        let costs = Costs::of(stacks);
        let mut calls = CallStacks::default();
        for (stack, ms) in costs.stacks {
            let frames = stacks.read(stack, true).frames.iter().rev().copied();
            let shown = frames.filter(|own| !stacks.method(*own).is_stub && !stacks.is_probe(*own));
            let frames = shown.map(|frame| {
                let source = stacks.source(frame);
                CallFrame {
                    name: stacks.method(frame).source_name(),
                    is_app: stacks.is_app(frame),
                    line: source.as_ref().map(|source| source.line),
                    file: source.map(|source| source.file),
                }
            });
            calls.add(frames, ms);
        }
        let lost = stacks.trace.lost_events as usize;
        let lost = (lost > 0).then(|| {
            format!("the runtime dropped {}, so the times are rough", count(lost, "sample"))
        });
        Ok(Self {
            elapsed_ms: costs.elapsed_ms,
            busy_ms: costs.busy_ms,
            ui_threads,
            costs: costs.costs,
            stalls: costs.stalls,
            collections: stacks.trace.collections,
            notes: stacks.symbols_note().into_iter().chain(lost).collect(),
            calls,
        })
    }

    pub fn headline(&self) -> String {
        let subject = match self.ui_threads {
            1 => "UI thread".to_owned(),
            several => count(several, "UI thread"),
        };
        format!("{subject} busy {} of {} ms", grouped(self.busy_ms), grouped(self.elapsed_ms))
    }

    /// Shows at most `limit` costs.
    pub fn lines(&self, limit: usize) -> Vec<String> {
        let mut lines = vec![self.headline()];
        let large = self.costs.iter().filter(|cost| cost.ms >= self.least_shown_ms()).collect_vec();
        let width = large.first().map_or(0, |cost| grouped(cost.ms).len());
        for cost in large.iter().take(limit) {
            let mut line = format!("  {:>width$} ms  {}", grouped(cost.ms), cost.line());
            if cost.kind == CostKind::GarbageCollection {
                line += &format!("  {}", count(self.collections as usize, "collection"));
            }
            lines.push(line);
        }
        if let Some(more @ 1..) = large.len().checked_sub(limit) {
            lines.push(format!("  ... {}: raise --limit", count(more, "smaller cost")));
        }
        lines.push(self.stalls_line());
        lines.extend(self.notes.iter().cloned());
        lines
    }

    fn stalls_line(&self) -> String {
        let stall = |Stall { ms, cause, .. }: &Stall| format!("{} ms in {cause}", grouped(*ms));
        let longest = self.stalls.iter().take(STALLS_SHOWN).map(stall).join("; ");
        match self.stalls.len() {
            0 => format!("no stall of {SHORTEST_STALL_MS} ms or more"),
            number @ ..=STALLS_SHOWN => format!("{}: {longest}", count(number, "stall")),
            number => format!("{number} stalls, the longest: {longest}"),
        }
    }

    fn least_shown_ms(&self) -> u64 {
        SHORTEST_SHOWN_MS.max(self.busy_ms / SMALLEST_SHARE)
    }
}
