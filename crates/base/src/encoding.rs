//! Turns the bytes of a file into text, and edited text back into the file's encoding.

use std::fmt;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The encodings that users' files may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// The first position at which a file does not decode, or has a zero byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotText {
    pub line: usize,
    pub column: usize,
}

impl Encoding {
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), NotText> {
        // Stored workflows may be in Windows-1252, and must keep opening. A byte order mark overrides this choice.
        let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (text, found, has_errors) = unmarked.decode(bytes);
        if let Some(offset) =
            text.find(|c| c == '\0' || (has_errors && c == char::REPLACEMENT_CHARACTER))
        {
            let before = &text[..offset];
            return Err(NotText {
                line: before.matches('\n').count() + 1,
                column: before.chars().rev().take_while(|c| *c != '\n').count() + 1,
            });
        }
        let encoding = match found {
            found if found == UTF_16LE => Self::Utf16Le,
            found if found == UTF_16BE => Self::Utf16Be,
            found if found == WINDOWS_1252 => Self::Windows1252,
            _ if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) => Self::Utf8WithMark,
            _ => Self::Utf8,
        };
        Ok((text.into_owned(), encoding))
    }

    /// A character that Windows-1252 lacks is written as an XML character reference.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("{BYTE_ORDER_MARK}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked.into(),
            Self::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} is not text; save the file as UTF-8", self.line)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::{Encoding::*, *};

    #[test]
    fn a_windows_1252_file_reads() {
        assert_eq!(Encoding::decode(b"Zo\xEB \x80"), Ok(("Zoë €".to_owned(), Windows1252)));
    }

    #[test]
    fn what_is_not_text_is_refused_at_its_first_invalid_byte() {
        let damaged = b"\xEF\xBB\xBFsteps:\r\n  - fill #name Zo\xEB\r\n";
        assert_eq!(Encoding::decode(damaged), Err(NotText { line: 2, column: 18 }));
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
