//! Prints each test's result and time as it ends, and a summary after the last test.

use std::{
    cmp::Reverse,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

const SLOWEST_SHOWN: usize = 15;

static RESULTS: Mutex<Vec<TestResult>> = Mutex::new(Vec::new());

struct TestResult {
    name: String,
    time: Duration,
    has_failed: bool,
}

impl TestResult {
    fn print(&self) {
        let verdict = if self.has_failed { "FAILED" } else { "ok" };
        println!("{verdict:6} {:6.1} s  {}", self.time.as_secs_f64(), self.name);
    }
}

/// Records a test's result when it is dropped, which a panic does too.
pub struct Timer {
    name: String,
    started: Instant,
}

impl Timer {
    pub fn start(name: String) -> Self {
        Self { name, started: Instant::now() }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        let result = TestResult {
            name: self.name.clone(),
            time: self.started.elapsed(),
            has_failed: thread::panicking(),
        };
        result.print();
        RESULTS.lock().unwrap().push(result);
    }
}

pub fn print_summary(total: Duration) {
    let mut results = RESULTS.lock().unwrap();
    results.sort_by_key(|result| Reverse(result.time));
    if results.len() > SLOWEST_SHOWN {
        println!("\nThe slowest tests:");
        results[..SLOWEST_SHOWN].iter().for_each(TestResult::print);
    }
    let failed: Vec<_> = results.iter().filter(|result| result.has_failed).collect();
    let passed = results.len() - failed.len();
    println!("\n{passed} passed and {} failed in {} s", failed.len(), total.as_secs());
    failed.into_iter().for_each(TestResult::print);
}
