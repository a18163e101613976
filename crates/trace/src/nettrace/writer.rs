//! Writes the streams that the tests read.

use super::{MAGIC, Provider};

/// Its clock counts microseconds.
pub(crate) struct Writer {
    bytes: Vec<u8>,
    pub sequence: u64,
}

pub(crate) fn text(text: &str) -> Vec<u8> {
    text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect()
}

/// Writes each number with its count of bytes.
pub(crate) fn numbers(fields: &[(u64, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|(value, bytes)| value.to_le_bytes().into_iter().take(*bytes)).collect()
}

fn varint(value: u64) -> Vec<u8> {
    match value {
        0..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], varint(value >> 7)].concat(),
    }
}

impl Writer {
    pub fn new() -> Self {
        let mut writer = Self { bytes: MAGIC.to_vec(), sequence: 0 };
        writer.begin("Trace");
        writer.bytes.extend([0; 24]);
        writer.bytes.extend(numbers(&[(1_000_000, 8), (8, 4), (0, 8), (0, 4), (6, 1)]));
        writer
    }

    pub fn event(
        &mut self,
        provider: Provider,
        id: u32,
        thread: u64,
        timestamp: u64,
        stack: &[u64],
        payload: &[u8],
    ) {
        let name = match provider {
            Provider::Runtime => "Microsoft-Windows-DotNETRuntime",
            Provider::Rundown => "Microsoft-Windows-DotNETRuntimeRundown",
            Provider::Sampler => "Microsoft-DotNETCore-SampleProfiler",
            Provider::Other => "Other",
        };
        let kind = [numbers(&[(1, 4)]), text(name), id.to_le_bytes().into()].concat();
        self.events("MetadataBlock", 0x80, &[0], &kind);
        let addresses = stack.iter().flat_map(|address| address.to_le_bytes()).collect();
        let start = numbers(&[(1, 4), (1, 4), (8 * stack.len() as u64, 4)]);
        self.block("StackBlock", &[start, addresses].concat());
        self.events("EventBlock", 0x8F, &[1, self.sequence, 1, 0, thread, 1, timestamp], payload);
        self.sequence += 1;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.push(1);
        self.bytes
    }

    fn events(&mut self, name: &str, flags: u64, fields: &[u64], payload: &[u8]) {
        let mut block = numbers(&[(20, 2), (1, 2), (0, 8), (0, 8), (flags, 1)]);
        block.extend(fields.iter().copied().chain([payload.len() as u64]).flat_map(varint));
        self.block(name, &[&block, payload].concat());
    }

    fn block(&mut self, name: &str, block: &[u8]) {
        self.begin(name);
        self.bytes.extend((block.len() as u32).to_le_bytes());
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.bytes.extend(block);
        self.bytes.push(6);
    }

    fn begin(&mut self, name: &str) {
        self.bytes.extend([5, 5, 1]);
        self.bytes.extend(numbers(&[(4, 4), (4, 4), (name.len() as u64, 4)]));
        self.bytes.extend(name.bytes().chain([6]));
    }
}
