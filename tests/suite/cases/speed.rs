//! Catches a command that has become many times slower. `./x bench` has the real figures.

use std::time::{Duration, Instant};

use crate::harness::Setup;

crate::list! {
    Newest: common_commands_stay_quick;
}

/// Other tests share the processor, so only a command's quickest try counts.
const TRIES: usize = 30;

fn common_commands_stay_quick(setup: Setup) {
    let app = setup.open("form");
    // Each limit is about five times what an unoptimised build takes on an idle machine.
    for (line, milliseconds) in
        [("snapshot", 250), ("inspect #add", 250), ("click #add", 600), ("screenshot #pad", 600)]
    {
        let limit = Duration::from_millis(milliseconds);
        let is_quick = (0..TRIES).any(|_| {
            let started = Instant::now();
            app.ok(line);
            started.elapsed() < limit
        });
        assert!(is_quick, "`{line}` took more than {limit:?} in each of {TRIES} tries");
    }
}
