//! The fields of a block or of an event, which are little-endian and have no padding.

use xamine_base::Result;

use super::malformed;

#[derive(Clone, Copy)]
pub(crate) struct Bytes<'b> {
    rest: &'b [u8],
    pointer_bytes: usize,
}

impl<'b> Bytes<'b> {
    pub fn new(rest: &'b [u8], pointer_bytes: usize) -> Self {
        Self { rest, pointer_bytes }
    }

    pub fn len(&self) -> usize {
        self.rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, length: usize) -> Result<&'b [u8]> {
        self.rest.split_off(..length).ok_or_else(|| malformed("an event is too short"))
    }

    pub fn part(&mut self, length: usize) -> Result<Self> {
        Ok(Self::new(self.take(length)?, self.pointer_bytes))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn pointer(&mut self) -> Result<u64> {
        if self.pointer_bytes == 4 { self.u32().map(u64::from) } else { self.u64() }
    }

    pub fn pointers(mut self) -> impl Iterator<Item = u64> {
        (0..self.len() / self.pointer_bytes).map_while(move |_| self.pointer().ok())
    }

    pub fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.u8()?;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(malformed("a number is too long"))
    }

    /// Reads UTF-16 up to its terminating zero.
    pub fn text(&mut self) -> Result<String> {
        let units = self.text_units()?.iter().copied().map(u16::from_le_bytes);
        Ok(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    }

    fn text_units(&mut self) -> Result<&'b [[u8; 2]]> {
        let (units, _) = self.rest.as_chunks();
        let length = units.iter().position(|unit| *unit == [0, 0]).unwrap_or(units.len());
        self.take(2 * length + 2).map(|_| &units[..length])
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }
}
