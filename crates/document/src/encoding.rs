//! From a file's bytes to its text, and back to the same bytes.

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
const MARK: u16 = 0xFEFF;

/// Windows-1252 differs from Latin-1 only in these, from 0x80 on.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8 {
        marked: bool,
    },
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    /// What is no valid UTF-8. Every byte reads as some character, so any other code page survives an edit too.
    Windows1252,
}

impl Encoding {
    /// `None` for what is no text.
    pub fn decode(bytes: &[u8]) -> Option<(String, Self)> {
        let utf16 = |big_endian, marked| {
            let (pairs, []) = bytes.as_chunks::<2>() else { return None };
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let units = pairs.iter().skip(usize::from(marked)).copied().map(unit);
            Some((
                char::decode_utf16(units).collect::<Result<String, _>>().ok()?,
                Self::Utf16 { big_endian, marked },
            ))
        };
        let decoded = match bytes {
            [0xFF, 0xFE, ..] => utf16(false, true)?,
            [0xFE, 0xFF, ..] => utf16(true, true)?,
            [1..=0xFF, 0, ..] => utf16(false, false)?,
            [0, 1..=0xFF, ..] => utf16(true, false)?,
            _ => match (
                str::from_utf8(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes)),
                bytes.starts_with(UTF8_MARK),
            ) {
                (Ok(text), marked) => (text.to_owned(), Self::Utf8 { marked }),
                (Err(_), true) => return None,
                (Err(_), false) => {
                    (bytes.iter().copied().map(from_windows_1252).collect(), Self::Windows1252)
                }
            },
        };
        Some(decoded).filter(|(text, _)| !text.contains('\0'))
    }

    /// A character that the encoding lacks becomes `?`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 { marked } => {
                [if marked { UTF8_MARK } else { &[] }, text.as_bytes()].concat()
            }
            Self::Utf16 { big_endian, marked } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                marked
                    .then_some(MARK)
                    .into_iter()
                    .chain(text.encode_utf16())
                    .flat_map(bytes)
                    .collect()
            }
            Self::Windows1252 => {
                let byte = |c: char| match WINDOWS_1252.chars().position(|special| special == c) {
                    Some(index) => 0x80 + index as u8,
                    None => u8::try_from(c).unwrap_or(b'?'),
                };
                text.chars().map(byte).collect()
            }
        }
    }
}

fn from_windows_1252(byte: u8) -> char {
    byte.checked_sub(0x80)
        .and_then(|index| WINDOWS_1252.chars().nth(index.into()))
        .unwrap_or(byte.into())
}
