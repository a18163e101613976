//! Reads a single-file app, which has its assemblies and settings inside its executable.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
};

use memchr::memmem;
use xamine_base::prelude::*;

/// Every .NET host has these bytes. Before them is the place of its manifest, or zero.
const SIGNATURE: [u8; 16] = [
    0x8b, 0x12, 0x02, 0xb9, 0x6a, 0x61, 0x20, 0x38, 0x72, 0x7b, 0x93, 0x02, 0x14, 0xd7, 0xa0, 0x32,
];
/// The host comes first in the file, and one with the runtime in it has about 12 MB.
const LARGEST_HOST_BYTES: u64 = 24 << 20;
const LARGEST_SETTINGS_BYTES: u64 = 1 << 20;
const MOST_FILES: u64 = 100_000;

#[derive(Debug, PartialEq)]
pub(crate) struct Bundle {
    /// The text of its `runtimeconfig.json`.
    pub settings: String,
    files: Vec<String>,
}

impl Bundle {
    /// Returns `None` for any other file, and for a bundle from before .NET 5.
    pub fn of(program: &Path) -> Option<Self> {
        files::refuse_special(program).ok()?;
        read(&mut BufReader::new(File::open(program).ok()?)).ok()
    }
}

/// Whether the program is a single-file app with this file in it.
pub(crate) fn holds(program: &Path, file: &str) -> bool {
    Bundle::of(program).is_some_and(|bundle| bundle.files.iter().any(|own| own == file))
}

fn read(file: &mut (impl Read + Seek)) -> io::Result<Bundle> {
    let host = bytes(file, LARGEST_HOST_BYTES)?;
    let manifest = memmem::find(&host, &SIGNATURE).and_then(|at| host[..at].last_chunk().copied());
    let manifest = manifest.map(u64::from_le_bytes).filter(|place| *place != 0);
    file.seek(SeekFrom::Start(manifest.ok_or(io::ErrorKind::InvalidData)?))?;
    let (version, _minor_version, count) =
        (number::<4>(file)?, number::<4>(file)?, number::<4>(file)?);
    // Another program may hold the signature as data, as Xamine does.
    if !(2..100).contains(&version) || count > MOST_FILES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (_id, _dependencies) = (text(file)?, bytes(file, 16)?);
    let (settings_place, settings_size, _flags) =
        (number::<8>(file)?, number::<8>(file)?, number::<8>(file)?);
    // Before its name, an entry has a place, a size, from version 6 a compressed size, and a kind.
    let before_name = if version >= 6 { 25 } else { 17 };
    let files =
        (0..count).map(|_| bytes(file, before_name).and_then(|_| text(file))).try_collect()?;
    file.seek(SeekFrom::Start(settings_place))?;
    let settings = bytes(file, settings_size.min(LARGEST_SETTINGS_BYTES))?;
    let settings = String::from_utf8_lossy(&settings).trim_start_matches('\u{feff}').to_owned();
    Ok(Bundle { settings, files })
}

fn bytes(file: &mut impl Read, at_most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(at_most).read_to_end(&mut bytes).map(|_| bytes)
}

fn number<const BYTES: usize>(file: &mut impl Read) -> io::Result<u64> {
    let mut number = [0; 8];
    file.read_exact(&mut number[..BYTES]).map(|()| u64::from_le_bytes(number))
}

/// A text starts with its length, in one or two bytes of seven bits.
fn text(file: &mut impl Read) -> io::Result<String> {
    let low = number::<1>(file)?;
    let length = if low < 0x80 { low } else { low - 0x80 + (number::<1>(file)? << 7) };
    Ok(String::from_utf8_lossy(&bytes(file, length)?).into_owned())
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;

    fn encode(version: u32, Bundle { settings, files }: &Bundle) -> Vec<u8> {
        let text = |text: &str| match text.len() {
            length @ ..0x80 => [&[length as u8], text.as_bytes()].concat(),
            length => [&[length as u8 | 0x80, (length >> 7) as u8], text.as_bytes()].concat(),
        };
        let (place, size) = (24u64, settings.len() as u64);
        let mut bytes =
            [&(place + size).to_le_bytes()[..], &SIGNATURE, settings.as_bytes()].concat();
        bytes.extend([version, 0, files.len() as u32].map(u32::to_le_bytes).concat());
        bytes.extend(text("id"));
        bytes.extend([0, 0, place, size, 0].map(u64::to_le_bytes).concat());
        for file in files {
            bytes.extend([vec![1; if version >= 6 { 25 } else { 17 }], text(file)].concat());
        }
        bytes
    }

    proptest! {
        #[test]
        fn a_manifest_is_read_and_a_damaged_one_does_no_harm(
            version in prop::sample::select(vec![2, 6]),
            settings in "[ -~]{0,40}",
            files in prop::collection::vec("[a-zé/.]{1,200}", 0..4),
            (place, byte) in any::<(prop::sample::Index, u8)>(),
        ) {
            let bundle = Bundle { settings, files };
            let mut bytes = encode(version, &bundle);
            prop_assert_eq!(read(&mut Cursor::new(&bytes)).unwrap(), bundle);
            *place.get_mut(&mut bytes) = byte;
            _ = read(&mut Cursor::new(&bytes));
            bytes[..8].fill(0);
            prop_assert!(read(&mut Cursor::new(&bytes)).is_err());
        }
    }
}
