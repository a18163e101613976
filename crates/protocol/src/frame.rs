//! A frame is a 4-byte little-endian length and that many bytes.
//!
//! A request is one frame of JSON. A reply is a [`ReplyHeader`](crate::ReplyHeader) frame, and then
//! its JSON body and its binary attachment, each in as many frames as it needs.

use std::io::{self, Read};

pub const MAX_FRAME_BYTES: usize = 10 * 1024 * 1024;

/// Appends `payload` to `out` as one frame.
pub fn encode(payload: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    out.extend((checked(payload.len())? as u32).to_le_bytes());
    out.extend(payload);
    Ok(())
}

pub fn read(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut payload = Vec::new();
    append(reader, &mut payload)?;
    Ok(payload)
}

/// Joins continuation frames up to the `length` that the header announced.
pub fn read_continued(reader: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    // A false length must not cost more memory than one frame.
    let mut payload = Vec::with_capacity(length.min(MAX_FRAME_BYTES));
    while payload.len() < length {
        if append(reader, &mut payload)? == 0 || payload.len() > length {
            return Err(invalid(format!("frames do not add up to the announced {length} bytes")));
        }
    }
    Ok(payload)
}

fn append(reader: &mut impl Read, payload: &mut Vec<u8>) -> io::Result<usize> {
    let mut prefix = [0; 4];
    reader.read_exact(&mut prefix)?;
    let length = checked(u32::from_le_bytes(prefix) as usize)?;
    let start = payload.len();
    payload.resize(start + length, 0);
    reader.read_exact(&mut payload[start..])?;
    Ok(length)
}

fn checked(length: usize) -> io::Result<usize> {
    if length > MAX_FRAME_BYTES {
        return Err(invalid(format!("a frame of {length} bytes is over the limit of 10 MiB")));
    }
    Ok(length)
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    proptest! {
        #[test]
        fn continuation_frames_join(parts in vec(vec(any::<u8>(), 1..50), 0..6)) {
            let mut wire = Vec::new();
            for part in &parts {
                encode(part, &mut wire).unwrap();
            }
            let whole = parts.concat();
            prop_assert_eq!(read_continued(&mut &wire[..], whole.len()).unwrap(), whole);
        }

        #[test]
        fn a_cut_frame_is_an_error(payload in vec(any::<u8>(), 0..50), cut in any::<prop::sample::Index>()) {
            let mut wire = Vec::new();
            encode(&payload, &mut wire).unwrap();
            prop_assert_eq!(read(&mut &wire[..]).unwrap(), payload);
            prop_assert!(read(&mut &wire[..cut.index(wire.len())]).is_err());
        }
    }

    #[test]
    fn an_oversized_frame_is_refused_before_it_is_read() {
        let prefix = (MAX_FRAME_BYTES as u32 + 1).to_le_bytes();
        assert_eq!(read(&mut &prefix[..]).unwrap_err().kind(), io::ErrorKind::InvalidData);
    }

    #[test]
    fn empty_continuation_frames_do_not_spin() {
        assert_eq!(
            read_continued(&mut io::repeat(0), 1).unwrap_err().kind(),
            io::ErrorKind::InvalidData
        );
    }
}
