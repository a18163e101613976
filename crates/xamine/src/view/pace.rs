//! Limits the share of an app's time that the view takes, and still answers a short burst of changes at once.

use std::time::{Duration, Instant};

const BURST: Duration = Duration::from_secs(1);

pub struct RateLimiter {
    /// Reading may take one part in this many of the time.
    parts: u32,
    /// The time until which the reads so far have used up their share.
    used_until: Instant,
}

impl RateLimiter {
    pub fn one_part_in(parts: u32, now: Instant) -> Self {
        Self { parts, used_until: now }
    }

    pub fn record(&mut self, started: Instant, took: Duration) {
        self.used_until = self.used_until.max(started) + took * self.parts;
    }

    /// Returns how long the next read must wait.
    pub fn delay(&self, now: Instant) -> Duration {
        self.used_until.saturating_duration_since(now + BURST)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn endless_reads_keep_to_their_share(reads in prop::collection::vec(1u64..400, 1..60), parts in 2u32..12) {
            let start = Instant::now();
            let (mut pace, mut now, mut busy) = (RateLimiter::one_part_in(parts, start), start, Duration::ZERO);
            prop_assert_eq!(pace.delay(now), Duration::ZERO);
            for took in reads.into_iter().map(Duration::from_millis) {
                now += pace.delay(now);
                prop_assert!(busy * parts <= now - start + BURST);
                pace.record(now, took);
                (now, busy) = (now + took, busy + took);
            }
        }
    }
}
