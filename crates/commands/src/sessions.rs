//! Commands that start, list and end sessions.

pub(crate) mod apps;
pub(crate) mod attach;
pub(crate) mod close;
pub(crate) mod launch;
pub(crate) mod logs;
mod opening;
pub(crate) mod restart;
pub(crate) mod windows;

/// Without all but the last ten that have ended, and a line for those.
pub(crate) fn latest_ended<T>(
    all: &[T],
    has_ended: impl Fn(&T) -> bool,
) -> (Vec<&T>, Option<String>) {
    let older = all.iter().filter(|own| has_ended(own)).count().saturating_sub(10);
    let mut to_drop = 0..older;
    let kept = all.iter().filter(|own| !has_ended(own) || to_drop.next().is_none());
    (kept.collect(), (older > 0).then(|| format!("... {older} more that have ended: xamine clean")))
}
