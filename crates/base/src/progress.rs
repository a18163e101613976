use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crate::{Result, error};

/// Reports a slow operation's progress to its caller, who can cancel it.
#[derive(Clone)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    progress: Arc<dyn Fn(&str) + Send + Sync>,
    deadline: Option<Instant>,
}

impl Default for Progress {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl Progress {
    pub fn new(progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), progress: Arc::new(progress), deadline: None }
    }

    /// Returns a copy that also counts as cancelled once `time` has passed.
    pub fn within(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, ..self.clone() }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn report(&self, message: &str) {
        (self.progress)(message);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) || self.is_overdue() {
            return Err(error!(Cancelled, "cancelled"));
        }
        Ok(())
    }

    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let end = Instant::now() + duration;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.check()?;
            thread::sleep(left.min(Duration::from_millis(50)));
        }
        self.check()
    }

    /// Polls until there is a value. Returns `None` when `limit` passes first.
    pub fn wait_for<T>(
        &self,
        limit: Duration,
        mut poll: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let started = Instant::now();
        loop {
            let value = poll()?;
            if value.is_some() || started.elapsed() >= limit {
                return Ok(value);
            }
            let pause = started.elapsed() / 20;
            self.sleep(pause.clamp(Duration::from_millis(2), Duration::from_millis(25)))?;
        }
    }
}

/// Waits until a condition holds. This is for clean-up, so it cannot be cancelled.
pub fn holds_within(limit: Duration, mut holds: impl FnMut() -> bool) -> bool {
    matches!(Progress::default().wait_for(limit, || Ok(holds().then_some(()))), Ok(Some(())))
}
