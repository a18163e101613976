//! The objects of a heap dump and their references. A dump has no values, so it has no text of the app's.

pub(crate) mod search;

use std::io::Read;

use rustc_hash::FxHashMap;
use xamine_base::prelude::*;

use crate::nettrace::{self, Bytes, Event, Provider, malformed};

pub const MOST_OBJECTS: usize = 20_000_000;
const MOST_REFERENCES: usize = 4 * MOST_OBJECTS;
const TOO_LARGE: &str = "start the app with less data";

const TYPES: u32 = 15;
const ROOTS: u32 = 16;
const DEPENDENT_HANDLES: u32 = 17;
const OBJECTS: u32 = 18;
const REFERENCES: u32 = 19;
const STATICS: u32 = 38;

const STACK_ROOT: u8 = 0;
const FINALIZER_ROOT: u8 = 1;

/// An object's index in its dump.
pub type Object = u32;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct HeapType {
    /// The value of its `RuntimeTypeHandle`.
    pub handle: u64,
    /// The metadata token of its definition.
    pub token: u32,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum RootKind {
    /// It has the name of the field. The runtime does not give its class.
    Static(String),
    Handle,
    Stack,
}

impl RootKind {
    /// The best explanation of a leak starts at a root of the lowest rank.
    fn rank(&self) -> u8 {
        match self {
            Self::Static(_) => 0,
            Self::Handle => 1,
            Self::Stack => 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Root {
    pub object: Object,
    pub kind: RootKind,
}

#[derive(Default)]
pub struct Heap {
    pub types: Vec<HeapType>,
    /// The statics come first, in the runtime's order.
    pub roots: Vec<Root>,
    type_indexes: Vec<u32>,
    sizes: Vec<u32>,
    /// Where each object's references end in `references`.
    reference_ends: Vec<u32>,
    references: Vec<Object>,
    /// The values that a `ConditionalWeakTable` keeps alive for each key.
    dependents: FxHashMap<Object, Vec<Object>>,
}

/// A dump as it is read, in which objects are known by their addresses.
#[derive(Default)]
struct Dump {
    heap: Heap,
    type_indexes: FxHashMap<u64, u32>,
    addresses: Vec<u64>,
    references: Vec<u64>,
    roots: Vec<(u64, RootKind)>,
    dependents: Vec<(u64, u64)>,
    is_complete: bool,
}

impl Heap {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut dump = Dump::default();
        let summary = nettrace::read(input, |event| dump.note(event))?;
        let expected = dump.heap.reference_ends.last().map(|end| *end as usize);
        if summary.lost_events > 0 {
            return Err(error!(
                LimitExceeded,
                "the runtime dropped a part of the heap's dump, as it does above 1 GB"
            )
            .hint(TOO_LARGE));
        }
        if expected != Some(dump.references.len()) {
            return Err(malformed("the runtime left a part of the heap out"));
        }
        Ok(dump.resolve())
    }

    /// Makes a heap of objects of one byte, each given by the index of its type and by its references.
    pub fn of_graph(
        types: Vec<HeapType>,
        objects: &[(u32, Vec<Object>)],
        roots: Vec<Root>,
    ) -> Self {
        let mut heap = Self { types, roots, sizes: vec![1; objects.len()], ..Default::default() };
        for (type_index, references) in objects {
            heap.type_indexes.push(*type_index);
            heap.references.extend(references);
            heap.reference_ends.push(heap.references.len() as u32);
        }
        heap
    }

    pub fn objects(&self) -> std::ops::Range<Object> {
        0..self.sizes.len() as Object
    }

    /// Returns an index into `types`.
    pub fn type_index(&self, object: Object) -> usize {
        self.type_indexes[object as usize] as usize
    }

    pub fn type_of(&self, object: Object) -> &HeapType {
        &self.types[self.type_index(object)]
    }

    pub fn bytes(&self, object: Object) -> u64 {
        self.sizes[object as usize].into()
    }

    /// Lists the objects that this one keeps alive.
    pub fn references(&self, object: Object) -> impl Iterator<Item = Object> {
        let start = object.checked_sub(1).map_or(0, |before| self.reference_ends[before as usize]);
        let own = &self.references[start as usize..self.reference_ends[object as usize] as usize];
        let all = own.iter().chain(self.dependents.get(&object).into_iter().flatten());
        all.copied().filter(|other| *other != Object::MAX)
    }
}

impl Dump {
    fn note(&mut self, event: Event<'_>) -> Result<()> {
        let mut fields = event.payload;
        match event.id {
            _ if event.provider != Provider::Runtime || self.is_complete => Ok(()),
            TYPES => {
                let (count, _) = (fields.u32()?, fields.u16()?);
                (0..count).try_for_each(|_| self.note_type(&mut fields))
            }
            STATICS => {
                let (count, ..) = (fields.u32()?, fields.u64()?, fields.u16()?);
                (0..count).try_for_each(|_| self.note_static(&mut fields))
            }
            ROOTS | DEPENDENT_HANDLES | OBJECTS | REFERENCES => {
                let (index, count, _) = (fields.u32()?, fields.u32()?, fields.u16()?);
                // Another tool's request makes the runtime write the heap again.
                if event.id == OBJECTS && index == 0 && !self.addresses.is_empty() {
                    self.is_complete = true;
                    return Ok(());
                }
                (0..count).try_for_each(|_| self.note_entry(event.id, &mut fields))?;
                self.check_size()
            }
            _ => Ok(()),
        }
    }

    fn note_type(&mut self, fields: &mut Bytes<'_>) -> Result<()> {
        let index = self.type_index(fields.u64()?);
        let own = &mut self.heap.types[index as usize];
        let (_module, token, _flags, _kind) =
            (fields.u64()?, fields.u32()?, fields.u32()?, fields.u8()?);
        (own.token, own.name) = (token, fields.text()?);
        let arguments = fields.u32()? as usize;
        fields.take(arguments.saturating_mul(8)).map(drop)
    }

    fn note_static(&mut self, fields: &mut Bytes<'_>) -> Result<()> {
        let (_, address) = (fields.u64()?, fields.u64()?);
        // The type of the value and the flags come before the name.
        fields.take(12)?;
        self.roots.push((address, RootKind::Static(fields.text()?)));
        Ok(())
    }

    fn note_entry(&mut self, event: u32, fields: &mut Bytes<'_>) -> Result<()> {
        const IS_WEAK: u32 = 2;
        let address = fields.pointer()?;
        match event {
            OBJECTS => {
                let (size, handle, references) = (fields.u64()?, fields.u64()?, fields.u64()?);
                let type_index = self.type_index(handle);
                let start = self.heap.reference_ends.last().copied().unwrap_or_default();
                let end = start.saturating_add(references.try_into().unwrap_or(u32::MAX));
                self.addresses.push(address);
                self.heap.type_indexes.push(type_index);
                self.heap.sizes.push(size.try_into().unwrap_or(u32::MAX));
                self.heap.reference_ends.push(end);
            }
            REFERENCES => {
                fields.u32()?;
                self.references.push(address);
            }
            DEPENDENT_HANDLES => {
                self.dependents.push((address, fields.pointer()?));
                fields.pointer()?;
            }
            _ => match (fields.u8()?, fields.u32()?, fields.pointer()?) {
                // An object that waits for its finalizer is about to go.
                (FINALIZER_ROOT, ..) => {}
                (_, flags, _) if flags & IS_WEAK != 0 => {}
                (STACK_ROOT, ..) => self.roots.push((address, RootKind::Stack)),
                _ => self.roots.push((address, RootKind::Handle)),
            },
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        if self.addresses.len() <= MOST_OBJECTS && self.references.len() <= MOST_REFERENCES {
            return Ok(());
        }
        Err(error!(
            LimitExceeded,
            "the heap has over {MOST_OBJECTS} objects or {MOST_REFERENCES} references"
        )
        .hint(TOO_LARGE))
    }

    fn type_index(&mut self, handle: u64) -> u32 {
        *self.type_indexes.entry(handle).or_insert_with(|| {
            self.heap.types.push(HeapType { handle, ..Default::default() });
            self.heap.types.len() as u32 - 1
        })
    }

    fn resolve(self) -> Heap {
        let mut sorted: Vec<_> = self.addresses.into_iter().zip(0..).collect();
        // The objects come in a few long runs that are in order, which a stable sort is quick for.
        sorted.sort();
        let find = |address: u64| {
            let index = sorted.binary_search_by_key(&address, |(own, _)| *own).ok()?;
            Some(sorted[index].1)
        };
        let mut heap = self.heap;
        // A reference to a constant of precompiled code leads out of the heap.
        heap.references =
            self.references.iter().map(|address| find(*address).unwrap_or(Object::MAX)).collect();
        let roots = self.roots.into_iter();
        heap.roots = roots
            .filter_map(|(address, kind)| Some(Root { object: find(address)?, kind }))
            .collect();
        heap.roots.sort_by_key(|root| root.kind.rank());
        for (key, value) in self.dependents {
            if let Some((key, value)) = find(key).zip(find(value)) {
                heap.dependents.entry(key).or_default().push(value);
            }
        }
        heap
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::nettrace::writer::{Writer, numbers, text};

    /// Object N has N + 1 bytes. The first is held by a static, and the last by a weak handle.
    pub fn dump(graph: &[Vec<Object>]) -> Writer {
        let address = |object: usize| (9000 - 8 * object as u64, 8);
        let mut writer = Writer::new();
        let mut event =
            |id, payload: Vec<u8>| writer.event(Provider::Runtime, id, 1, 0, &[], &payload);
        let one = |index, entry: &[_]| numbers(&[&[(index, 4), (1, 4), (0, 2)], entry].concat());
        let named = numbers(&[(1, 4), (0, 2), (77, 8), (0, 8), (0, 8), (0, 1)]);
        event(TYPES, [named, text("Shop.Row"), vec![0; 4]].concat());
        let field = numbers(&[(1, 4), (0, 8), (0, 2), (0, 8), address(0), (0, 8), (0, 4)]);
        event(STATICS, [field, text("All")].concat());
        event(ROOTS, one(0, &[address(graph.len() - 1), (2, 1), (2, 4), (0, 8)]));
        for (object, references) in graph.iter().enumerate() {
            let (index, count) = (object as u64, references.len() as u64);
            event(OBJECTS, one(index, &[address(object), (index + 1, 8), (77, 8), (count, 8)]));
            for other in references {
                event(REFERENCES, one(0, &[address(*other as usize), (0, 4)]));
            }
        }
        writer
    }

    pub fn graphs() -> impl Strategy<Value = Vec<Vec<Object>>> {
        (1..12u32).prop_flat_map(|objects| vec(vec(0..objects, 0..3), objects as usize))
    }

    #[test]
    fn a_dump_that_lacks_references_is_refused() {
        let mut writer = dump(&[vec![0]]);
        let entry = [(1, 4), (1, 4), (0, 2), (16, 8), (24, 8), (77, 8), (3, 8)];
        writer.event(Provider::Runtime, OBJECTS, 1, 0, &[], &numbers(&entry));
        let error = Heap::read(&writer.finish()[..]).err().unwrap();
        assert!(error.message.ends_with("left a part of the heap out"));
    }

    proptest! {
        #[test]
        fn a_graph_reads_back(graph in graphs()) {
            let heap = Heap::read(&dump(&graph).finish()[..]).unwrap();
            prop_assert_eq!(heap.objects().map(|object| heap.references(object).collect_vec()).collect_vec(), graph);
            prop_assert_eq!(&heap.roots, &[Root { object: 0, kind: RootKind::Static("All".into()) }]);
            prop_assert_eq!(&heap.type_of(0).name, "Shop.Row");
        }
    }
}
