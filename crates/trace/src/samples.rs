//! The stacks that the runtime's sampler took, with the pauses that were not the code's own.

use std::{collections::BTreeMap, io::Read};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xamine_base::prelude::*;

use crate::{
    Frame, Method, Module,
    methods::MethodTable,
    nettrace::{self, Event, Provider},
};

/// Ten minutes of 30 threads come to this.
const MOST_SAMPLES: usize = 20_000_000;
const IN_MANAGED_CODE: u32 = 2;
const COLLECTION_STARTED: u32 = 1;
const RESUMED: u32 = 3;
const SUSPENDING: u32 = 9;
const COMPILED: u32 = 143;
const COMPILING: u32 = 145;
/// The sampler suspends the threads too, for another reason.
const FOR_A_COLLECTION: [u32; 2] = [1, 6];

pub type StackId = u32;

/// Its ends are ticks of the trace's clock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub start: u64,
    pub end: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub timestamp: u64,
    pub stack: StackId,
    /// The thread was in managed code, and not in a wait or in native code.
    pub is_managed: bool,
}

#[derive(Default)]
pub struct SampleTrace {
    pub ticks_per_second: u64,
    pub lost_events: u64,
    /// Each thread's samples, in their order.
    pub threads: BTreeMap<u64, Vec<Sample>>,
    /// Each stack's managed frames, innermost first. The runtime keeps at most 100.
    pub stacks: Vec<Vec<Frame>>,
    pub methods: Vec<Method>,
    pub modules: FxHashMap<u64, Module>,
    pub collections: u32,
    /// When the garbage collector held every thread.
    pub pauses: Vec<Span>,
    /// When each thread was compiling a method for its first run.
    pub compiling: BTreeMap<u64, Vec<Span>>,
}

#[derive(Default)]
struct Collector {
    trace: SampleTrace,
    samples: usize,
    stack_ids: FxHashMap<Vec<u64>, StackId>,
    /// The sorted addresses of all stacks, and the number of stacks when they were listed.
    addresses: (Vec<u64>, usize),
    table: MethodTable,
    suspensions: FxHashMap<u64, u64>,
    /// The method that each thread is compiling, and since when.
    compilations: FxHashMap<u64, (u64, u64)>,
}

impl SampleTrace {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut collector = Collector::default();
        let summary = nettrace::read(input, |event| collector.note(event))?;
        let Collector { mut trace, stack_ids, mut table, .. } = collector;
        table.sort();
        trace.stacks = vec![Vec::new(); stack_ids.len()];
        for (addresses, id) in stack_ids {
            let frames = addresses.into_iter().filter_map(|address| table.frame_at(address));
            trace.stacks[id as usize] = frames.collect();
        }
        trace.threads.values_mut().for_each(|samples| samples.sort_by_key(|own| own.timestamp));
        trace.pauses.sort_by_key(|span| span.start);
        Ok(Self {
            ticks_per_second: summary.ticks_per_second,
            lost_events: summary.lost_events,
            methods: table.methods,
            modules: table.modules,
            ..trace
        })
    }

    pub fn millis(&self, ticks: u64) -> f64 {
        ticks as f64 * 1000.0 / self.ticks_per_second as f64
    }

    pub fn module_name(&self, method: &Method) -> &str {
        self.modules.get(&method.module).map_or("", |module| &module.name)
    }
}

impl Span {
    pub fn ticks(self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    /// Returns the time that each sample stands for, which reaches halfway to its neighbours. Samples come further
    /// apart while a thread runs than while it waits, so their number says little.
    pub fn around(samples: &[Sample]) -> impl Iterator<Item = Self> {
        (0..samples.len()).map(|index| {
            let halfway_to = |other: usize| {
                let own = samples[index].timestamp;
                own.midpoint(samples.get(other).map_or(own, |other| other.timestamp))
            };
            Self { start: halfway_to(index.saturating_sub(1)), end: halfway_to(index + 1) }
        })
    }

    /// Returns how many of its ticks lie in the spans, which must be in order and apart.
    pub fn overlap(self, spans: &[Self]) -> u64 {
        let later = &spans[spans.partition_point(|span| span.end <= self.start)..];
        let parts = later
            .iter()
            .take_while(|span| span.start < self.end)
            .map(|span| Self { start: span.start.max(self.start), end: span.end.min(self.end) });
        parts.map(Self::ticks).fold(0, u64::saturating_add).min(self.ticks())
    }
}

impl Collector {
    fn note(&mut self, event: Event<'_>) -> Result<()> {
        match event.provider {
            Provider::Sampler => self.note_sample(event),
            Provider::Runtime => self.note_pause(event),
            Provider::Rundown => {
                if self.addresses.1 != self.stack_ids.len() {
                    let all = self.stack_ids.keys().flatten().copied().sorted_unstable().dedup();
                    self.addresses = (all.collect(), self.stack_ids.len());
                }
                let addresses = &self.addresses.0;
                self.table.note(event, |start, size| {
                    let next = addresses.get(addresses.partition_point(|own| *own < start));
                    next.is_some_and(|next| next - start < u64::from(size))
                })
            }
            Provider::Other => Ok(()),
        }
    }

    fn note_sample(&mut self, mut event: Event<'_>) -> Result<()> {
        self.samples += 1;
        if self.samples > MOST_SAMPLES {
            return Err(error!(LimitExceeded, "the profile has over {MOST_SAMPLES} samples")
                .hint("profile a shorter time"));
        }
        // A return address is that of the instruction after the call, which may belong to the next line.
        let addresses = event.stack.pointers().map(|address| address.saturating_sub(1));
        let next_id = self.stack_ids.len() as StackId;
        let stack = *self.stack_ids.entry(addresses.collect()).or_insert(next_id);
        let is_managed = event.payload.u32()? == IN_MANAGED_CODE;
        let sample = Sample { timestamp: event.timestamp, stack, is_managed };
        self.trace.threads.entry(event.thread).or_default().push(sample);
        Ok(())
    }

    fn note_pause(&mut self, event: Event<'_>) -> Result<()> {
        let Event { thread, timestamp: now, payload: mut fields, .. } = event;
        match event.id {
            COLLECTION_STARTED => self.trace.collections += 1,
            SUSPENDING if FOR_A_COLLECTION.contains(&fields.u32()?) => {
                self.suspensions.insert(thread, now);
            }
            RESUMED => {
                let pause = self.suspensions.remove(&thread).map(|start| Span { start, end: now });
                self.trace.pauses.extend(pause);
            }
            COMPILING => _ = self.compilations.insert(thread, (fields.u64()?, now)),
            COMPILED => {
                if let Some((method, start)) = self.compilations.remove(&thread)
                    && method == fields.u64()?
                {
                    self.trace.compiling.entry(thread).or_default().push(Span { start, end: now });
                }
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::nettrace::writer::{Writer, numbers, text};

    #[test]
    fn addresses_get_their_methods_and_offsets() {
        let mut writer = Writer::new();
        writer.event(Provider::Sampler, 0, 7, 100, &[0x9999, 0x1021, 0x1020], &[2, 0, 0, 0]);
        writer.event(Provider::Runtime, SUSPENDING, 8, 110, &[], &[0, 0, 0, 0]);
        writer.event(Provider::Runtime, RESUMED, 8, 120, &[], &[]);
        writer.event(Provider::Runtime, SUSPENDING, 8, 130, &[], &[1, 0, 0, 0]);
        writer.event(Provider::Runtime, RESUMED, 8, 170, &[], &[]);
        let il = [(u32::MAX - 1).into(), 0, 12].map(|offset| (offset, 4));
        let native = [0, 0x10, 0x20].map(|offset| (offset, 4));
        let map = [&[(1, 8), (0, 8), (0, 1), (3, 2)][..], &il, &native].concat();
        writer.event(Provider::Rundown, 150, 9, 200, &[], &numbers(&map));
        for (id, start, name) in [(1, 0x1000, "Load"), (2, 0x2000, "Unused")] {
            let fields = numbers(&[(id, 8), (5, 8), (start, 8), (0x40, 4), (6, 4), (0, 4)]);
            let method = [fields, text("Shop.Orders"), text(name)].concat();
            writer.event(Provider::Rundown, 144, 9, 200, &[], &method);
        }
        let module = [numbers(&[(5, 8), (0, 8), (0, 8)]), text(r"C:\app\Shop.Ui.dll")].concat();
        writer.event(Provider::Rundown, 154, 9, 200, &[], &module);

        let trace = SampleTrace::read(&writer.finish()[..]).unwrap();
        let frame = |il_offset| Frame { method: 0, il_offset: Some(il_offset) };
        assert_eq!(trace.stacks, [[frame(12), frame(0)]]);
        assert_eq!(trace.threads[&7], [Sample { timestamp: 100, stack: 0, is_managed: true }]);
        let [method] = &trace.methods[..] else { panic!("only one method is used") };
        assert_eq!([&method.source_name(), trace.module_name(method)], ["Orders.Load", "Shop.Ui"]);
        assert_eq!(trace.pauses, [Span { start: 130, end: 170 }]);
    }

    proptest! {
        #[test]
        fn the_samples_share_out_all_the_time(mut times in vec(0..1000u64, 1..20)) {
            times.sort_unstable();
            let samples = times.iter().map(|&timestamp| Sample { timestamp, stack: 0, is_managed: true }).collect_vec();
            prop_assert_eq!(Span::around(&samples).map(Span::ticks).sum::<u64>(), times[times.len() - 1] - times[0]);
        }

        #[test]
        fn an_overlap_counts_the_shared_ticks(mut ends in vec(0..60u64, 0..10), start in 0..60u64, end in 0..60u64) {
            ends.sort_unstable();
            let spans = ends.iter().tuples().map(|(&start, &end)| Span { start, end }).collect_vec();
            let shared = (start..end).filter(|tick| spans.iter().any(|span| (span.start..span.end).contains(tick)));
            prop_assert_eq!(Span { start, end }.overlap(&spans), shared.count() as u64);
        }
    }
}
