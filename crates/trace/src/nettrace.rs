//! Reads the events of a nettrace stream of version 4 or 5, one block at a time.

mod bytes;
#[cfg(test)]
pub(crate) mod writer;

use std::io::{self, Read};

use rustc_hash::FxHashMap;
use xamine_base::prelude::*;

pub(crate) use bytes::Bytes;

const MAGIC: &[u8] = b"Nettrace\x14\0\0\0!FastSerialization.1";
const BEGIN_OBJECT: u8 = 5;
const END_OF_STREAM: u8 = 1;
/// The runtime's blocks have about 100 KB.
const LARGEST_BLOCK: usize = 16 << 20;
const LONGEST_OBJECT_NAME: usize = 64;
const TRACE_OBJECT_BYTES: usize = 48;
/// The stacks between two sequence points. The runtime writes one at least every 10 MB.
const MOST_STACK_BYTES: usize = 128 << 20;
const MOST_EVENT_KINDS: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    Runtime,
    Rundown,
    Sampler,
    Other,
}

pub(crate) struct Event<'e> {
    pub provider: Provider,
    pub id: u32,
    pub thread: u64,
    pub timestamp: u64,
    /// The return addresses, innermost first.
    pub stack: Bytes<'e>,
    pub payload: Bytes<'e>,
}

pub(crate) struct Summary {
    pub ticks_per_second: u64,
    /// How many events the runtime dropped because its buffer was full.
    pub lost_events: u64,
}

/// The fields of a compressed event header. Each one stays as it was unless the next header has it.
#[derive(Default)]
struct Header {
    kind: u32,
    sequence: u32,
    writing_thread: u64,
    thread: u64,
    stack: u32,
    timestamp: u64,
    payload_bytes: usize,
}

struct Reader<R> {
    input: R,
    position: usize,
    pointer_bytes: usize,
    kinds: FxHashMap<u32, (Provider, u32)>,
    stacks: FxHashMap<u32, Vec<u8>>,
    stack_bytes: usize,
    last_sequences: FxHashMap<u64, u32>,
    lost_events: u64,
}

pub(crate) fn read(
    input: impl Read,
    mut visit: impl FnMut(Event<'_>) -> Result<()>,
) -> Result<Summary> {
    let mut reader = Reader {
        input,
        position: 0,
        pointer_bytes: 8,
        kinds: FxHashMap::default(),
        stacks: FxHashMap::default(),
        stack_bytes: 0,
        last_sequences: FxHashMap::default(),
        lost_events: 0,
    };
    let ticks_per_second = reader.start()?;
    let mut block = Vec::new();
    while let Some(name) = reader.object_name()? {
        reader.block(&mut block)?;
        let bytes = Bytes::new(&block, reader.pointer_bytes);
        match &name[..] {
            b"MetadataBlock" => reader.learn_kinds(bytes)?,
            b"StackBlock" => reader.learn_stacks(bytes)?,
            b"EventBlock" => reader.events(bytes, &mut visit)?,
            b"SPBlock" => reader.sequence_point(bytes)?,
            _ => {}
        }
    }
    Ok(Summary { ticks_per_second, lost_events: reader.lost_events })
}

pub(crate) fn malformed(what: &str) -> Error {
    error!(InternalError, "the runtime's trace cannot be read: {what}").hint("try again")
}

impl<R: Read> Reader<R> {
    /// Reads the stream's header, and returns the frequency of its clock.
    fn start(&mut self) -> Result<u64> {
        if self.take(MAGIC.len())? != MAGIC || self.object_name()?.as_deref() != Some(b"Trace") {
            return Err(malformed("it is not in version 4 or 5 of the nettrace format"));
        }
        let fields = self.take(TRACE_OBJECT_BYTES + 1)?;
        // The fields begin with the time of day, and the clock's value then.
        let mut fields = Bytes::new(&fields[24..], 8);
        let (ticks_per_second, pointer_bytes) = (fields.u64()?, fields.u32()?);
        if ticks_per_second == 0 || !matches!(pointer_bytes, 4 | 8) {
            return Err(malformed("its clock or its size of a pointer is impossible"));
        }
        self.pointer_bytes = pointer_bytes as usize;
        Ok(ticks_per_second)
    }

    /// Returns `None` at the end of the stream.
    fn object_name(&mut self) -> Result<Option<Vec<u8>>> {
        match self.take(1)?[..] {
            [END_OF_STREAM] => return Ok(None),
            [BEGIN_OBJECT] => {}
            _ => return Err(malformed("an object has no start")),
        }
        // Two tags and two version numbers come before the name.
        self.take(10)?;
        let length = self.length(LONGEST_OBJECT_NAME)?;
        let name = self.take(length)?;
        self.take(1).map(|_| Some(name))
    }

    fn block(&mut self, block: &mut Vec<u8>) -> Result<()> {
        let length = self.length(LARGEST_BLOCK)?;
        self.take(self.position.next_multiple_of(4) - self.position)?;
        self.fill(block, length)?;
        self.take(1).map(drop)
    }

    fn length(&mut self, most: usize) -> Result<usize> {
        let length = Bytes::new(&self.take(4)?, 8).u32()? as usize;
        if length > most { Err(malformed("a part of it is too large")) } else { Ok(length) }
    }

    fn take(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.fill(&mut bytes, length).map(|()| bytes)
    }

    fn fill(&mut self, bytes: &mut Vec<u8>, length: usize) -> Result<()> {
        bytes.resize(length, 0);
        self.position += length;
        self.input.read_exact(bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => malformed("it ends early"),
            _ => error!(IoError, "cannot read the runtime's trace: {cause}"),
        })
    }

    fn learn_kinds(&mut self, block: Bytes<'_>) -> Result<()> {
        each_event(block, |_, mut payload| {
            let kind = payload.u32()?;
            let provider = match payload.text()?.as_str() {
                "Microsoft-Windows-DotNETRuntime" => Provider::Runtime,
                "Microsoft-Windows-DotNETRuntimeRundown" => Provider::Rundown,
                "Microsoft-DotNETCore-SampleProfiler" => Provider::Sampler,
                _ => Provider::Other,
            };
            self.kinds.insert(kind, (provider, payload.u32()?));
            if self.kinds.len() > MOST_EVENT_KINDS {
                return Err(malformed("it has too many kinds of event"));
            }
            Ok(())
        })
    }

    fn learn_stacks(&mut self, mut block: Bytes<'_>) -> Result<()> {
        self.stack_bytes += block.len();
        if self.stack_bytes > MOST_STACK_BYTES {
            return Err(malformed("it has too many stacks"));
        }
        let (first, count) = (block.u32()?, block.u32()?);
        for index in 0..count {
            let length = block.u32()? as usize;
            self.stacks.insert(first.wrapping_add(index), block.take(length)?.to_vec());
        }
        Ok(())
    }

    fn events(
        &mut self,
        block: Bytes<'_>,
        visit: &mut impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<()> {
        each_event(block, |header, payload| {
            self.note_sequence(header.writing_thread, header.sequence, 1);
            let Some(&(provider, id)) = self.kinds.get(&header.kind) else { return Ok(()) };
            let stack = self.stacks.get(&header.stack).map_or(&[][..], Vec::as_slice);
            visit(Event {
                provider,
                id,
                thread: header.thread,
                timestamp: header.timestamp,
                stack: Bytes::new(stack, self.pointer_bytes),
                payload,
            })
        })
    }

    /// No later event refers to a stack from before this point.
    fn sequence_point(&mut self, mut block: Bytes<'_>) -> Result<()> {
        self.stacks.clear();
        self.stack_bytes = 0;
        block.u64()?;
        for _ in 0..block.u32()? {
            self.note_sequence(block.u64()?, block.u32()?, 0);
        }
        Ok(())
    }

    /// A number that goes back belongs to a new thread with an old id.
    fn note_sequence(&mut self, thread: u64, sequence: u32, expected_step: u32) {
        let last = self.last_sequences.entry(thread).or_default();
        self.lost_events += u64::from(sequence.saturating_sub(*last).saturating_sub(expected_step));
        if expected_step > 0 || sequence > *last {
            *last = sequence;
        }
    }
}

fn each_event<'b>(
    mut block: Bytes<'b>,
    mut visit: impl FnMut(&Header, Bytes<'b>) -> Result<()>,
) -> Result<()> {
    let (header_bytes, flags) = (block.u16()?, block.u16()?);
    if flags & 1 == 0 {
        return Err(malformed("its event headers are not compressed"));
    }
    block.take(usize::from(header_bytes).saturating_sub(4))?;
    let mut header = Header::default();
    while !block.is_empty() {
        header.advance(&mut block)?;
        visit(&header, block.part(header.payload_bytes)?)?;
    }
    Ok(())
}

impl Header {
    fn advance(&mut self, block: &mut Bytes<'_>) -> Result<()> {
        const ACTIVITY_ID_BYTES: usize = 16;
        let flags = block.u8()?;
        let has = |bit: u8| flags & (1 << bit) != 0;
        if has(0) {
            self.kind = block.varint()? as u32;
        }
        if has(1) {
            self.sequence = self.sequence.wrapping_add(block.varint()? as u32);
            self.writing_thread = block.varint()?;
            // The processor's number is not needed.
            block.varint()?;
        }
        self.sequence = self.sequence.wrapping_add(u32::from(self.kind != 0));
        if has(2) {
            self.thread = block.varint()?;
        }
        if has(3) {
            self.stack = block.varint()? as u32;
        }
        self.timestamp = self.timestamp.wrapping_add(block.varint()?);
        block.take(ACTIVITY_ID_BYTES * (usize::from(has(4)) + usize::from(has(5))))?;
        if has(7) {
            self.payload_bytes = block.varint()? as usize;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::{writer::Writer, *};

    type Written = (u32, u64, u64, Vec<u64>, Vec<u8>);

    fn events() -> impl Strategy<Value = Vec<Written>> {
        let event =
            (0..3u32, 1..4u64, any::<u64>(), vec(any::<u64>(), 0..4), vec(any::<u8>(), 0..9));
        vec(event, 0..12)
    }

    fn stream(events: &[Written]) -> Vec<u8> {
        let mut writer = Writer::new();
        for (id, thread, timestamp, stack, payload) in events {
            writer.event(Provider::Runtime, *id, *thread, *timestamp, stack, payload);
        }
        writer.finish()
    }

    #[test]
    fn dropped_events_are_counted() {
        let mut writer = Writer::new();
        writer.event(Provider::Sampler, 0, 1, 0, &[], &[]);
        writer.sequence += 5;
        writer.event(Provider::Sampler, 0, 1, 0, &[], &[]);
        assert_eq!(read(&writer.finish()[..], |_| Ok(())).unwrap().lost_events, 5);
    }

    proptest! {
        #[test]
        fn events_read_back(written in events()) {
            let mut found = Vec::new();
            let summary = read(&stream(&written)[..], |mut event| {
                let payload = event.payload.take(event.payload.len())?.to_vec();
                found.push((event.id, event.thread, event.timestamp, event.stack.pointers().collect(), payload));
                Ok(())
            });
            prop_assert_eq!((found, summary.unwrap().lost_events), (written, 0));
        }

        #[test]
        fn a_stream_that_is_cut_is_an_error(written in events(), cut in any::<prop::sample::Index>()) {
            let whole = stream(&written);
            prop_assert!(read(&whole[..cut.index(whole.len())], |_| Ok(())).is_err());
        }

        #[test]
        fn a_damaged_stream_gives_no_more_events_than_bytes(written in events(), at in any::<prop::sample::Index>(), byte in any::<u8>()) {
            let mut damaged = stream(&written);
            *at.get_mut(&mut damaged) = byte;
            let mut events = 0;
            _ = read(&damaged[..], |_| {
                events += 1;
                Ok(())
            });
            prop_assert!(events < damaged.len());
        }
    }
}
