//! The limits of a workflow. They are fixed, so that its cost is known before it runs.

use std::ops::RangeInclusive;

pub const NESTING: usize = 8;
pub const PLAN_STEPS: usize = 256;
pub const EXPANDED_MIB: usize = 16;
pub const RESULTS: usize = 512;
pub const FRAGMENTS: usize = 32;
pub const VARIABLES: usize = 64;
pub const PARAMETERS: usize = 16;
pub const CONDITIONS: usize = xamine_driver::action::MOST_EFFECTS;
pub const RETRY_ITERATIONS: usize = 64;
pub const ARTIFACTS: usize = 64;
pub const FRAMES: usize = xamine_driver::film::MOST_FRAMES;
pub const CANDIDATES: usize = 8;

pub const ATTEMPTS: RangeInclusive<u32> = 1..=10;
pub const WORKFLOW_MS: RangeInclusive<u32> = 1..=300_000;
pub const STAGE_MS: RangeInclusive<u32> = 1..=3_600_000;
pub const WAIT_MS: RangeInclusive<u32> = 0..=60_000;
pub const BLOCKED_MS: RangeInclusive<u32> = 1..=60_000;
pub const POLL_MS: RangeInclusive<u32> = 25..=5000;
pub const IDEMPOTENCY_MS: RangeInclusive<u32> = 100..=86_400_000;
pub const FRAME_OFFSET_MS: RangeInclusive<u32> = 0..=10_000;
pub const COORDINATE: RangeInclusive<f64> = -1e12..=1e12;
