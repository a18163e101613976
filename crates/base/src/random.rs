//! Names and tokens that cannot be guessed.

use crate::{Error, Result};

pub fn name() -> Result<String> {
    bytes::<4>().map(hex::encode)
}

pub fn token() -> Result<String> {
    bytes::<32>().map(hex::encode)
}

pub fn bytes<const COUNT: usize>() -> Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(bytes)
}
