//! Turns the bytes of a file into text, and edited text back into the file's encoding.

use std::fmt;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A byte order mark names a file's encoding. A file without one is UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

/// The first position at which a file does not decode, or has a zero byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotText {
    pub line: usize,
    pub column: usize,
}

impl Encoding {
    /// Refuses a file in a legacy code page, because nothing in it says which page that is.
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), NotText> {
        let (text, encoding, has_errors) = Self::decode_lossy(bytes);
        let is_invalid = |c| c == '\0' || (has_errors && c == char::REPLACEMENT_CHARACTER);
        let Some(offset) = text.find(is_invalid) else { return Ok((text, encoding)) };
        let before = &text[..offset];
        Err(NotText {
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|c| *c != '\n').count() + 1,
        })
    }

    /// Replaces each invalid sequence with U+FFFD. The flag says whether there was one.
    pub(crate) fn decode_lossy(bytes: &[u8]) -> (String, Self, bool) {
        let (text, found, has_errors) = UTF_8.decode(bytes);
        let encoding = if found == UTF_16LE {
            Self::Utf16Le
        } else if found == UTF_16BE {
            Self::Utf16Be
        } else if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            Self::Utf8WithMark
        } else {
            Self::Utf8
        };
        (text.into_owned(), encoding, has_errors)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("{BYTE_ORDER_MARK}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked.into(),
            Self::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} is not UTF-8 text; save the file as UTF-8", self.line)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::{Encoding::*, *};

    #[test]
    fn other_encodings_are_refused_at_their_first_invalid_byte() {
        let windows_1252 = b"steps:\r\n  - fill #name Zo\xEB\r\n";
        assert_eq!(Encoding::decode(windows_1252), Err(NotText { line: 2, column: 18 }));
        let utf16_without_mark = b"{\0}\0";
        assert_eq!(Encoding::decode(utf16_without_mark), Err(NotText { line: 1, column: 2 }));
        let utf32 = b"\xFF\xFE\0\0{\0\0\0";
        assert_eq!(Encoding::decode(utf32), Err(NotText { line: 1, column: 1 }));
    }

    proptest! {
        #[test]
        fn text_reads_back_with_its_encoding(
            text in "(\\PC|\u{fffd}){0,12}",
            encoding in select(vec![Utf8, Utf8WithMark, Utf16Le, Utf16Be]),
        ) {
            prop_assert_eq!(Encoding::decode(&encoding.encode(&text)), Ok((text, encoding)));
        }

        #[test]
        fn what_decodes_encodes_to_the_same_bytes(
            mark in select(vec![&b""[..], b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"]),
            rest in vec(any::<u8>(), 0..5),
        ) {
            let bytes = [mark, &rest].concat();
            if let Ok((text, encoding)) = Encoding::decode(&bytes) {
                prop_assert_eq!(encoding.encode(&text), bytes);
            }
        }
    }
}
