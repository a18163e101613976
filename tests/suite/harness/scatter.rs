//! Acts at random on a generated page, and compares each verdict with the app's own log of who got the input.

use std::fs;

use serde_json::Value;

use super::{Setup, User};

#[derive(Debug, Default)]
pub struct Tally {
    pub successes: u32,
    /// The failures for which input was sent.
    pub misses: u32,
    pub refusals: u32,
}

struct Target {
    selector: String,
    /// What the app logs when the target gets its input.
    name: String,
}

/// Panics at the first action whose verdict differs from the log.
pub fn compare_verdicts(setup: Setup, seed: u64, actions: u32, tally: &mut Tally) {
    let app = setup.open(&format!("scatter-{seed}"));
    let mut random = fastrand::Rng::with_seed(seed);
    let pieces = pieces(&app);
    let mut rows = Vec::new();
    for number in 0..actions {
        // The refs are kept while the list gives its rows other items.
        if number % 10 == 0 {
            rows = self::rows(&app);
        }
        let targets = if random.u8(..5) == 0 { &rows } else { &pieces };
        let Target { selector, name } = random.choice(targets).unwrap();
        let verb = match random.u8(..8) {
            _ if name.starts_with("Field") => format!("fill '{selector}' text{number}"),
            0 | 1 if name.starts_with("Check") => format!("toggle '{selector}'"),
            0 => format!("click '{selector}' --at {},{}", random.u8(1..25), random.u8(1..14)),
            _ => format!("click '{selector}'"),
        };
        let line =
            format!("{verb} {}", if random.u8(..4) == 0 { "--force" } else { "--timeout 0.3" });
        app.write("inputs.log", "");
        let answer: Value =
            serde_json::from_slice(&app.run_with_retry(&format!("--json {line}")).stdout).unwrap();
        let log = fs::read_to_string(app.path("inputs.log")).unwrap();
        let context =
            format!("action {number} of seed {seed}, `{line}`, logged {log:?} and gave {answer}");
        let got_it = log.lines().any(|receiver| receiver == name);
        // A point that the caller gave may be on a part of the target, and the reply then names that part.
        let is_named = |receiver: &str| {
            answer["value"]["notes"].to_string().contains(&format!("#{receiver} "))
        };
        if answer["success"] == true {
            assert!(
                log.lines().all(|receiver| receiver == name || is_named(receiver))
                    && !log.is_empty(),
                "{context}"
            );
            tally.successes += 1;
        } else if answer["error"]["details"]["dispatched"] == "no" {
            assert!(log.is_empty(), "{context}");
            tally.refusals += 1;
        } else {
            assert!(!got_it, "{context}");
            tally.misses += 1;
        }
    }
}

fn found(app: &User, selector: &str) -> Vec<Value> {
    app.value(&format!("find '{selector}' --limit 100"))["items"].as_array().unwrap().clone()
}

fn pieces(app: &User) -> Vec<Target> {
    let names = found(app, "#board *")
        .into_iter()
        .filter_map(|piece| Some(piece["name"].as_str()?.to_owned()));
    names.map(|name| Target { selector: format!("#{name}"), name }).collect()
}

fn rows(app: &User) -> Vec<Target> {
    let targets = found(app, "#rows Button:visible").into_iter().flat_map(|button| {
        let name = button["text"].as_str().unwrap();
        [button["ref"].as_str().unwrap().to_owned(), format!("#rows Button[text={name}]")]
            .map(|selector| Target { selector, name: name.to_owned() })
    });
    targets.collect()
}
