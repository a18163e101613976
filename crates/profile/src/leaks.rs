//! Finds the windows, views and view models that should be gone, and what holds them.

mod classes;
mod holders;
mod path;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_protocol::{SettleCall, TraceKind, ViewModelTypesCall};
use xamine_trace::{Heap, Object, short_type_name};

use crate::recording;
use classes::Classes;
pub use classes::Kind;
use holders::{Group, Holder, Survivors};
pub use path::{HoldingPath, Step};

/// Each one costs a search of the heap, and of the app's code.
const MOST_EXPLAINED: usize = 20;

/// Compares dumps of one app's heap.
pub struct LeakFinder {
    app: App,
    /// The type handles of the data contexts that views have had.
    view_models: BTreeSet<u64>,
    /// What each holder had at the last dump.
    baseline: Option<Counts>,
}

type Counts = BTreeMap<(Holder, String), usize>;

struct Dump {
    heap: Heap,
    classes: Classes,
    /// The handle of the type with which the probe marks what is in use.
    in_use_type: u64,
}

/// The objects of one class that a holder may be leaking.
struct Candidate<'g> {
    group: &'g Group,
    /// This is unknown without a baseline.
    growth: Option<usize>,
    objects: Vec<Object>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub leaks: Vec<Survivor>,
    /// What is alive though not in use, and is not known to be a leak.
    pub kept: Vec<Survivor>,
    /// How many more holders there are, which were not examined.
    pub omitted: usize,
    /// How many objects only Xamine holds, which would be a fault in it.
    pub held_by_probe: usize,
    pub heap_objects: usize,
}

/// Objects of one class that are not in use, and that one path holds.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Survivor {
    pub type_name: String,
    pub kind: Kind,
    pub count: usize,
    /// How many of them have come during the rounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<usize>,
    pub retained_bytes: u64,
    pub path: HoldingPath,
    /// The other windows, views and view models that they hold, with their numbers.
    pub holding: BTreeMap<String, usize>,
}

impl LeakFinder {
    pub fn new(app: App) -> Self {
        Self { app, view_models: BTreeSet::new(), baseline: None }
    }

    /// Records the types of the view models on screen, since they cannot be recognised once their views are gone.
    pub fn note_view_models(&mut self) -> Result<()> {
        recording::require_probe(&self.app)?;
        self.app.reset_deadline();
        self.view_models.extend(self.app.call(ViewModelTypesCall {})?.handles);
        Ok(())
    }

    /// Notes what is alive now, so that [`Self::find`] reports only what grows.
    pub fn take_baseline(&mut self) -> Result<()> {
        let Dump { heap, classes, in_use_type } = self.dump()?;
        self.baseline = Some(counts(&heap, &Survivors::find(&heap, &classes, in_use_type).groups));
        Ok(())
    }

    /// `rounds` is how often the user's lines have run since the baseline.
    pub fn find(&mut self, rounds: usize) -> Result<Findings> {
        let Dump { heap, classes, in_use_type } = self.dump()?;
        let survivors = Survivors::find(&heap, &classes, in_use_type);
        let now = counts(&heap, &survivors.groups);
        let baseline = self.baseline.as_ref();
        let candidates = candidates(&heap, &survivors.groups, baseline, &now, rounds);
        let mut unexplained = growing_classes(baseline, &now, rounds);
        let mut findings = Findings {
            omitted: candidates.len().saturating_sub(MOST_EXPLAINED),
            held_by_probe: survivors.held_by_probe,
            heap_objects: heap.objects().len(),
            ..Default::default()
        };
        for Candidate { group, growth, objects } in candidates.into_iter().take(MOST_EXPLAINED) {
            let path = HoldingPath::read(&mut self.app, &heap, &classes, &survivors, objects[0])?;
            if path.is_of_probe {
                findings.held_by_probe += objects.len();
                continue;
            }
            let survivor = Survivor::of(&heap, &classes, group, &objects, growth, path);
            let has_grown = unexplained.remove(&heap.type_of(objects[0]).name);
            let list = if has_grown || survivor.is_leak(rounds) {
                &mut findings.leaks
            } else {
                &mut findings.kept
            };
            list.push(survivor);
        }
        findings.leaks.sort_by_key(|leak| std::cmp::Reverse(leak.retained_bytes));
        Ok(findings)
    }

    fn dump(&mut self) -> Result<Dump> {
        // This fails within the usual timeout if the app is frozen.
        self.note_view_models()?;
        self.app.call(SettleCall {})?;
        recording::start(&mut self.app, TraceKind::Heap)?;
        let (recorded, file) = recording::finish(&mut self.app)?;
        let mut heap = Heap::read(file)?;
        self.app.reset_deadline();
        let classes = Classes::read(&mut self.app, &mut heap, &self.view_models)?;
        Ok(Dump { heap, classes, in_use_type: recorded.in_use_type })
    }
}

/// Lists the holders that may be leaking, the likeliest first.
fn candidates<'g>(
    heap: &Heap,
    groups: &'g [Group],
    baseline: Option<&Counts>,
    now: &Counts,
    rounds: usize,
) -> Vec<Candidate<'g>> {
    let likeliest_of = |group: &'g Group| {
        // The class that the path ends at may be one object that holds a growing number of another.
        let by_type = group.objects.iter().copied().into_group_map_by(|own| heap.type_index(*own));
        let ranked = by_type.into_iter().map(|(index, objects)| {
            let name = &heap.types[index].name;
            let growth = baseline.map(|before| growth(before, now, &group.holder, name));
            let rank = (growth.map(|own| own.min(rounds)), *name == group.holder.held, name);
            (rank, Candidate { group, growth, objects })
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, candidate)| candidate)
    };
    let growing = groups.iter().filter_map(likeliest_of).filter(|own| own.growth != Some(0));
    growing.sorted_by_key(|own| std::cmp::Reverse((own.growth, own.objects.len()))).collect()
}

/// A class that grows is a leak, even if no one of its holders has all the growth.
fn growing_classes<'c>(
    baseline: Option<&Counts>,
    now: &'c Counts,
    rounds: usize,
) -> BTreeSet<&'c String> {
    let has_grown = |name: &&String| {
        baseline.is_some_and(|before| growth_of(before, now, name, |_| true) >= rounds)
    };
    now.keys().map(|(_, name)| name).filter(has_grown).collect()
}

fn counts(heap: &Heap, groups: &[Group]) -> Counts {
    let mut counts = Counts::new();
    for group in groups {
        for (index, number) in group.objects.iter().counts_by(|own| heap.type_index(*own)) {
            *counts.entry((group.holder.clone(), heap.types[index].name.clone())).or_default() +=
                number;
        }
    }
    counts
}

/// An object may move between holders, so a holder's growth is capped at the growth of its class.
fn growth(before: &Counts, after: &Counts, holder: &Holder, type_name: &str) -> usize {
    let of_holder = growth_of(before, after, type_name, |own| own == holder);
    of_holder.min(growth_of(before, after, type_name, |_| true))
}

fn growth_of(
    before: &Counts,
    after: &Counts,
    type_name: &str,
    is_counted: impl Fn(&Holder) -> bool,
) -> usize {
    let [before, after] = [before, after].map(|counts| {
        let own = counts.iter().filter(|((own, name), _)| name == type_name && is_counted(own));
        own.map(|(_, number)| number).sum::<usize>()
    });
    after.saturating_sub(before)
}

impl Survivor {
    fn of(
        heap: &Heap,
        classes: &Classes,
        group: &Group,
        objects: &[Object],
        growth: Option<usize>,
        path: HoldingPath,
    ) -> Self {
        let own_type = heap.type_index(objects[0]);
        let others = group.objects.iter().filter(|object| heap.type_index(**object) != own_type);
        let holding = others.counts_by(|object| short_type_name(&heap.type_of(*object).name));
        Self {
            type_name: short_type_name(&heap.types[own_type].name),
            kind: classes.of(heap, objects[0]).kind.unwrap_or(Kind::View),
            count: objects.len(),
            growth,
            retained_bytes: heap.retained_bytes(objects),
            path,
            holding: holding.into_iter().collect(),
        }
    }

    fn is_leak(&self, rounds: usize) -> bool {
        match self.growth {
            Some(growth) => growth >= rounds,
            // An app may keep a view to show it again, and can never show a closed window again.
            None => self.path.is_of_app && (self.path.ends_at_closed_window || self.count > 1),
        }
    }
}

impl Findings {
    /// Whether only the framework holds some leak, which more rounds may show to be a cache with a limit.
    pub fn may_be_a_cache(&self) -> bool {
        self.leaks.iter().any(|leak| !leak.path.is_of_app)
    }
}
