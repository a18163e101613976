//! An empty visual style. WPF draws its own themes, and picks Windows' current one by the style's name alone.

use std::collections::BTreeMap;

const SECTION_ADDRESS: u32 = 0x1000;
const HEADER_BYTES: usize = 0x200;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    // In a directory, names come before numbers.
    Name(&'static str),
    Number(u32),
}

enum Resource {
    Directory(BTreeMap<Key, Resource>),
    Data(Vec<u8>),
}

/// Builds a DLL that has only resources.
pub(super) fn empty_style() -> Vec<u8> {
    let kind = |name, items: Vec<(Key, Vec<u8>)>| {
        let in_english =
            |data| Resource::Directory([(Key::Number(0x409), Resource::Data(data))].into());
        let items = items.into_iter().map(|(key, data)| (key, in_english(data)));
        (Key::Name(name), Resource::Directory(items.collect()))
    };
    let only = |data| vec![(Key::Number(1), data)];
    let text_files = vec![
        (Key::Name("THEMES_INI"), wide("[documentation]\r\nDisplayName=Aero\r\n")),
        (Key::Name("NORMAL_INI"), wide("[globals]\r\n")),
    ];
    let kinds = [
        kind("PACKTHEM_VERSION", only(vec![3, 0])),
        kind("COLORNAMES", only(wide("NormalColor\0\0"))),
        kind("SIZENAMES", only(wide("NormalSize\0\0"))),
        kind("FILERESNAMES", only(wide("NORMAL_INI\0\0"))),
        kind("TEXTFILE", text_files),
    ];
    let mut section = Vec::new();
    append(&Resource::Directory(kinds.into()), &mut section);
    section.resize(section.len().next_multiple_of(HEADER_BYTES), 0);
    [headers(section.len() as u32), section].concat()
}

fn wide(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn put(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Returns the resource's offset, with the top bit set for a directory.
fn append(resource: &Resource, section: &mut Vec<u8>) -> u32 {
    const FLAG: u32 = 1 << 31;
    let start = section.len().next_multiple_of(4);
    match resource {
        Resource::Data(data) => {
            section.resize(start + 16, 0);
            put(section, start, SECTION_ADDRESS + start as u32 + 16);
            put(section, start + 4, data.len() as u32);
            section.extend(data);
            start as u32
        }
        Resource::Directory(entries) => {
            section.resize(start + 16 + entries.len() * 8, 0);
            let named = entries.keys().filter(|key| matches!(key, Key::Name(_))).count() as u32;
            put(section, start + 12, named | (entries.len() as u32 - named) << 16);
            for (index, (key, child)) in entries.iter().enumerate() {
                let id = match key {
                    Key::Number(number) => *number,
                    Key::Name(name) => {
                        let offset = section.len() as u32;
                        section.extend((name.len() as u16).to_le_bytes());
                        section.extend(wide(name));
                        offset | FLAG
                    }
                };
                let offset = append(child, section);
                put(section, start + 16 + index * 8, id);
                put(section, start + 20 + index * 8, offset);
            }
            start as u32 | FLAG
        }
    }
}

/// Builds the headers of a 64-bit image with one section and no code.
fn headers(section_bytes: u32) -> Vec<u8> {
    const PE: usize = 0x40;
    const OPTIONAL: usize = PE + 24;
    const SECTION: usize = OPTIONAL + 240;
    let word = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let fields = [
        (0, word(b"MZ\0\0")),
        (0x3C, PE as u32),
        (PE, word(b"PE\0\0")),
        (PE + 4, 0x8664 | 1 << 16),    // x64, one section
        (PE + 20, 240 | 0x2022 << 16), // the next header's size; a DLL
        (OPTIONAL, 0x20B),
        (OPTIONAL + 24, 0x1000_0000), // base address
        (OPTIONAL + 32, SECTION_ADDRESS),
        (OPTIONAL + 36, HEADER_BYTES as u32),
        (OPTIONAL + 48, 6), // subsystem version
        (OPTIONAL + 56, SECTION_ADDRESS + section_bytes.next_multiple_of(SECTION_ADDRESS)),
        (OPTIONAL + 60, HEADER_BYTES as u32),
        (OPTIONAL + 68, 2),   // windowed
        (OPTIONAL + 108, 16), // data directories, of which the third is the resources
        (OPTIONAL + 128, SECTION_ADDRESS),
        (OPTIONAL + 132, section_bytes),
        (SECTION, word(b".rsr")),
        (SECTION + 4, word(b"c\0\0\0")),
        (SECTION + 8, section_bytes),
        (SECTION + 12, SECTION_ADDRESS),
        (SECTION + 16, section_bytes),
        (SECTION + 20, HEADER_BYTES as u32),
        (SECTION + 36, 0x4000_0040), // readable data
    ];
    let mut bytes = vec![0; HEADER_BYTES];
    for (at, value) in fields {
        put(&mut bytes, at, value);
    }
    bytes
}
