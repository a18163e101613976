//! Shares out the time of the UI threads among the app's methods and the framework's work.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashMap;
use xamine_base::{prelude::*, text::prefixed};
use xamine_driver::Location;
use xamine_protocol::{ElementId, TracedThread};
use xamine_trace::{Activity, Frame, Span, StackId};

use crate::{figures::grouped, stacks::Stacks};

/// An action's report mentions a stall from the same length.
pub(crate) const SHORTEST_STALL_MS: u64 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CostKind {
    /// A method of the app, with the code of others that it calls.
    Method,
    Layout,
    Styling,
    Rendering,
    /// The rest of the framework's work, such as input and bindings.
    Framework,
    /// The runtime compiles each method before its first run.
    Compilation,
    GarbageCollection,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub kind: CostKind,
    pub name: String,
    pub ms: u64,
    /// A method's time with that of the app's methods which it calls.
    pub total_ms: Option<u64>,
    /// For a method, this is its costliest line.
    pub source: Option<Location>,
    /// The app's outermost method on the way to it.
    pub caller: Option<String>,
    /// The method of others in which it spends most of its time.
    pub call: Option<String>,
    pub activity: Option<Activity>,
    #[serde(serialize_with = "serialize_ref")]
    pub element: Option<ElementId>,
    /// The number of items of a list that makes an element for each.
    pub unvirtualized_rows: Option<u32>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stall {
    pub ms: u64,
    /// When it began, from the start of the profile.
    pub at_ms: u64,
    /// The name of its largest cost.
    pub cause: String,
}

/// Who a part of a sample's time belongs to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Owner {
    kind: CostKind,
    name: String,
}

/// What is the same for all the samples of one stack.
struct Work {
    owner: Owner,
    /// The app's frames, innermost first.
    app_frames: Vec<Frame>,
    call: Option<String>,
    activity: Activity,
    ticks: u64,
}

enum SampleKind {
    Idle,
    Probe,
    Work(Work),
}

#[derive(Default)]
pub(crate) struct Costs {
    pub elapsed_ms: u64,
    pub busy_ms: u64,
    pub costs: Vec<Cost>,
    pub stalls: Vec<Stall>,
    /// The milliseconds of each stack that was at work.
    pub stacks: BTreeMap<StackId, f64>,
}

struct CostAccumulator<'s> {
    stacks: &'s Stacks,
    verdicts: BTreeMap<(StackId, bool), SampleKind>,
    compiling: u64,
    collecting: u64,
    stalls: Vec<Stall>,
}

fn serialize_ref<S: serde::Serializer>(
    id: &Option<ElementId>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    id.map(|id| id.to_string()).serialize(serializer)
}

impl Costs {
    pub fn of(stacks: &Stacks) -> Self {
        let mut ledger = CostAccumulator {
            stacks,
            verdicts: BTreeMap::new(),
            compiling: 0,
            collecting: 0,
            stalls: Vec::new(),
        };
        let threads = stacks.ui_threads();
        let elapsed = threads.iter().map(|(id, thread)| ledger.add_thread(*id, thread)).max();
        let (mut costs, mut by_stack) = (ledger.costs(), BTreeMap::new());
        costs.sort_by_key(|cost| Reverse(cost.ms));
        for ((stack, _), verdict) in &ledger.verdicts {
            if let SampleKind::Work(work) = verdict {
                *by_stack.entry(*stack).or_default() += stacks.trace.millis(work.ticks);
            }
        }
        let worked = ledger.works().map(|work| work.ticks).sum::<u64>();
        ledger.stalls.sort_by_key(|stall| Reverse(stall.ms));
        Self {
            elapsed_ms: ledger.millis(elapsed.unwrap_or_default()),
            busy_ms: ledger.millis(worked + ledger.compiling + ledger.collecting),
            costs,
            stalls: ledger.stalls,
            stacks: by_stack,
        }
    }
}

impl CostAccumulator<'_> {
    /// Returns how long the thread was sampled.
    fn add_thread(&mut self, id: u64, thread: &TracedThread) -> u64 {
        let trace = &self.stacks.trace;
        let samples = &trace.threads[&id];
        let own_work = thread.own_work.iter().map(|own| Span { start: own.start, end: own.end });
        let own_work = own_work.collect_vec();
        let compiling = trace.compiling.get(&id).map_or(&[][..], Vec::as_slice);
        let started = samples.first().map_or(0, |first| first.timestamp);
        let (mut stall, mut stall_started) = (FxHashMap::default(), started);
        for (sample, span) in samples.iter().zip(Span::around(samples)) {
            let key = (sample.stack, sample.is_managed);
            let verdict = self.verdicts.entry(key).or_insert_with(|| classify(self.stacks, key));
            let instant = Span { start: sample.timestamp, end: sample.timestamp + 1 };
            match verdict {
                SampleKind::Work(work) if instant.overlap(&own_work) == 0 => {
                    let mut left = span.ticks() - span.overlap(&own_work);
                    for (kind, total, spans) in [
                        (CostKind::GarbageCollection, &mut self.collecting, &trace.pauses[..]),
                        (CostKind::Compilation, &mut self.compiling, compiling),
                    ] {
                        let ticks = span.overlap(spans).min(left);
                        *total += ticks;
                        left -= ticks;
                        *stall.entry(Owner::of(kind)).or_default() += ticks;
                    }
                    work.ticks += left;
                    *stall.entry(work.owner.clone()).or_default() += left;
                }
                SampleKind::Idle => {
                    self.end_stall(std::mem::take(&mut stall), stall_started - started);
                    stall_started = span.end;
                }
                _ => {}
            }
        }
        self.end_stall(stall, stall_started - started);
        samples.last().map_or(0, |last| last.timestamp - started)
    }

    fn end_stall(&mut self, owners: FxHashMap<Owner, u64>, at: u64) {
        let ms = self.millis(owners.values().sum());
        if let Some(cause) = costliest(owners).filter(|_| ms >= SHORTEST_STALL_MS) {
            self.stalls.push(Stall { ms, at_ms: self.millis(at), cause: cause.0.name });
        }
    }

    fn works(&self) -> impl Iterator<Item = &Work> {
        self.verdicts.values().filter_map(|verdict| match verdict {
            SampleKind::Work(work) if work.ticks > 0 => Some(work),
            _ => None,
        })
    }

    fn costs(&self) -> Vec<Cost> {
        let mut totals = FxHashMap::<String, u64>::default();
        let mut by_owner = BTreeMap::<&Owner, Vec<&Work>>::new();
        for work in self.works() {
            by_owner.entry(&work.owner).or_default().push(work);
            for name in work.app_frames.iter().map(|frame| self.name(*frame)).unique() {
                *totals.entry(name).or_default() += work.ticks;
            }
        }
        let of_runtime = [
            (CostKind::Compilation, self.compiling),
            (CostKind::GarbageCollection, self.collecting),
        ];
        let of_runtime = of_runtime.map(|(kind, ticks)| Cost::of(kind, self.millis(ticks)));
        let of_code = by_owner.into_iter().map(|(owner, works)| match totals.get(&owner.name) {
            Some(total) => self.method_cost(&owner.name, &works, *total),
            None => Cost::of(owner.kind, self.millis(works.iter().map(|own| own.ticks).sum())),
        });
        of_code.chain(of_runtime).filter(|cost| cost.ms > 0).collect()
    }

    fn method_cost(&self, name: &str, works: &[&Work], total: u64) -> Cost {
        let ticks: u64 = works.iter().map(|work| work.ticks).sum();
        let line = |work: &Work| {
            self.stacks.source(work.app_frames[0]).map(|source| (source.file, source.line))
        };
        let hottest =
            costliest(works.iter().map(|work| (line(work), work.ticks))).and_then(|own| own.0);
        let on_line = works.iter().filter(|work| line(work) == hottest).collect_vec();
        let callers = on_line.iter().filter_map(|own| {
            // A lambda that only passes an event on says less than the method that it calls.
            let outer = own.app_frames.get(1..)?;
            let named = outer.iter().rfind(|frame| !self.stacks.method(**frame).is_lambda());
            Some((self.name(*named.or(outer.last())?), own.ticks))
        });
        let calls = on_line.iter().map(|work| ((work.call.clone(), work.activity), work.ticks));
        let call = costliest(calls).filter(|(_, own)| 2 * own > ticks).map(|(call, _)| call);
        Cost {
            name: name.to_owned(),
            total_ms: Some(self.millis(total)),
            source: on_line.first().and_then(|work| self.stacks.source(work.app_frames[0])),
            caller: costliest(callers).map(|(caller, _)| caller).filter(|caller| caller != name),
            activity: call.as_ref().map(|(_, activity)| *activity),
            call: call.and_then(|(call, _)| call),
            ..Cost::of(CostKind::Method, self.millis(ticks))
        }
    }

    fn name(&self, frame: Frame) -> String {
        self.stacks.method(frame).source_name()
    }

    fn millis(&self, ticks: u64) -> u64 {
        self.stacks.trace.millis(ticks).round() as u64
    }
}

/// Returns the key whose ticks have the largest sum, with that sum.
fn costliest<K: Ord>(parts: impl IntoIterator<Item = (K, u64)>) -> Option<(K, u64)> {
    let mut sums = BTreeMap::new();
    parts.into_iter().for_each(|(key, ticks)| *sums.entry(key).or_default() += ticks);
    sums.into_iter().max_by_key(|(_, ticks)| *ticks)
}

fn classify(stacks: &Stacks, (stack, is_managed): (StackId, bool)) -> SampleKind {
    let reading = stacks.read(stack, is_managed);
    if reading.activity == Activity::Idle {
        return SampleKind::Idle;
    }
    // The probe calls the framework to send input, and that is the app's work.
    let innermost = reading.frames.iter().find(|frame| !stacks.is_runtime(**frame));
    if innermost.is_some_and(|frame| stacks.is_probe(*frame)) {
        return SampleKind::Probe;
    }
    let landmarks = &stacks.recorded.landmarks;
    let owner = match reading.app_index {
        Some(index) => {
            let name = stacks.method(reading.frames[index]).source_name();
            Owner { kind: CostKind::Method, name }
        }
        None => {
            let has = |scopes| reading.frames.iter().any(|frame| stacks.is_in(*frame, scopes));
            let kinds = [
                (CostKind::Layout, &landmarks.layout),
                (CostKind::Rendering, &landmarks.rendering),
            ];
            let kind = kinds.into_iter().find(|(_, scopes)| has(scopes));
            Owner::of(kind.map_or(CostKind::Framework, |(kind, _)| kind))
        }
    };
    SampleKind::Work(Work {
        owner,
        app_frames: reading.frames.iter().copied().filter(|own| stacks.is_app(*own)).collect(),
        call: stacks.call(&reading),
        activity: reading.activity,
        ticks: 0,
    })
}

impl Owner {
    fn of(kind: CostKind) -> Self {
        let name = match kind {
            CostKind::Method => "the app's code",
            CostKind::Layout => "layout",
            CostKind::Styling => "styling",
            CostKind::Rendering => "rendering",
            CostKind::Framework => "other work of the framework",
            CostKind::Compilation => "compiling code for its first run",
            CostKind::GarbageCollection => "garbage collection",
        };
        Self { kind, name: name.to_owned() }
    }
}

impl Cost {
    pub(crate) fn of(kind: CostKind, ms: u64) -> Self {
        Self {
            kind,
            name: Owner::of(kind).name,
            ms,
            total_ms: None,
            source: None,
            caller: None,
            call: None,
            activity: None,
            element: None,
            unvirtualized_rows: None,
        }
    }

    /// Describes it, without its time.
    pub(crate) fn line(&self) -> String {
        let doing = match self.activity {
            None | Some(Activity::Running | Activity::Native) => "in".to_owned(),
            Some(Activity::Task) => "waiting in".to_owned(),
            Some(other) => format!("{} in", other.phrase()),
        };
        let rows = self.unvirtualized_rows.map(|rows| grouped(rows.into()));
        [
            self.name.clone(),
            prefixed("  ", self.source.as_ref()),
            prefixed(&format!("  {doing} "), self.call.as_ref()),
            prefixed("  from ", self.caller.as_ref()),
            prefixed("  ", rows.map(|rows| format!("{rows} rows, not virtualised"))),
        ]
        .concat()
    }
}
