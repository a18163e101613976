//! Commands that start, list and end sessions.

pub mod apps;
pub mod attach;
pub mod close;
pub mod launch;
pub mod logs;
pub mod opening;
pub mod picked;
pub mod reload;
pub mod restart;
pub mod view;
pub mod windows;

/// Keeps only the last ten ended sessions, and returns a line that counts the others.
pub fn latest_ended<T>(all: &[T], has_ended: impl Fn(&T) -> bool) -> (Vec<&T>, Option<String>) {
    let older = all.iter().filter(|own| has_ended(own)).count().saturating_sub(10);
    let mut to_drop = 0..older;
    let kept = all.iter().filter(|own| !has_ended(own) || to_drop.next().is_none());
    (kept.collect(), (older > 0).then(|| format!("... {older} more that have ended: xamine clean")))
}
