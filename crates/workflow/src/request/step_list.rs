//! Reads a list of steps in bounded memory.

use std::fmt;

use serde::de::{Deserializer, SeqAccess, Visitor};

use super::step::Step;
use crate::limits::PLAN_STEPS;

/// A step takes kilobytes, and a file can hold half a million. One over the limit is enough to have the list refused.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Step>, D::Error> {
    input.deserialize_seq(StepList)
}

struct StepList;

impl<'de> Visitor<'de> for StepList {
    type Value = Vec<Step>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<Step>, A::Error> {
        let mut steps = Vec::with_capacity(items.size_hint().unwrap_or(0).min(PLAN_STEPS + 1));
        while let Some(step) = items.next_element()? {
            if steps.len() <= PLAN_STEPS {
                steps.push(step);
            }
        }
        Ok(steps)
    }
}
