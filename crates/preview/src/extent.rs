//! The size of a picture, as users write it.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const SIDE_RANGE: RangeInclusive<f64> = 1.0..=16_000.0;
const EXPECTED: &str = "expected WIDTHxHEIGHT, each from 1 to 16000";

/// `800x600`, or its width and height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenExtent")]
pub struct Extent {
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a size, such as \"800x600\"")]
pub(crate) enum WrittenExtent {
    Text(String),
    Sides {
        #[serde(alias = "Width")]
        width: Side,
        #[serde(alias = "Height")]
        height: Side,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Side {
    Number(f64),
    Text(String),
}

impl Side {
    fn length(self) -> Result<f64, &'static str> {
        let length = match self {
            Self::Number(number) => number,
            Self::Text(text) => text.trim().parse().map_err(|_| EXPECTED)?,
        };
        if SIDE_RANGE.contains(&length) { Ok(length) } else { Err(EXPECTED) }
    }
}

impl TryFrom<WrittenExtent> for Extent {
    type Error = &'static str;

    fn try_from(written: WrittenExtent) -> Result<Self, Self::Error> {
        let (width, height) = match written {
            WrittenExtent::Sides { width, height } => (width, height),
            WrittenExtent::Text(text) => {
                let (width, height) = text.split_once(['x', 'X']).ok_or(EXPECTED)?;
                (Side::Text(width.to_owned()), Side::Text(height.to_owned()))
            }
        };
        Ok(Self { width: width.length()?, height: height.length()? })
    }
}

impl FromStr for Extent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        WrittenExtent::Text(text.to_owned()).try_into()
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_extent_reads_back_if_it_is_in_range(width in -10.0..20_000.0, height in -10.0..20_000.0) {
        let extent = Extent { width, height };
        let is_in_range = SIDE_RANGE.contains(&width) && SIDE_RANGE.contains(&height);
        proptest::prop_assert_eq!(extent.to_string().parse().ok(), is_in_range.then_some(extent));
    }
}
