//! One suite for every framework, against real app processes. docs/testing.md says how to run it and add to it.

mod cases;
mod harness;
mod matrix;
mod tiers;
mod timings;

use std::{env, path::PathBuf, process::ExitCode, thread, time::Instant};

use libtest_mimic::{Arguments, Trial};

use harness::{Edit, Flavor, Route, Setup, matches};
use matrix::Runs;
use tiers::{Tier, Usual};
use timings::Timer;

struct Case {
    name: &'static str,
    runs: Runs,
    run: fn(Setup),
}

/// Lists a module's cases, each line after the `Runs` that its cases have.
macro_rules! list {
    ($($runs:ident: $($case:ident),+;)+) => {
        pub const CASES: &[crate::Case] = &[$($(crate::Case {
            name: concat!(module_path!(), "::", stringify!($case)),
            runs: crate::Runs::$runs,
            run: $case,
        },)+)+];
    };
}
use list;

/// A case in one setup.
struct Test {
    name: String,
    setup: Setup,
    run: Box<dyn FnOnce(Setup) + Send>,
    /// The setup is one of the case's usual ones.
    is_usual: bool,
    tier: Tier,
}

fn main() -> ExitCode {
    let mut arguments = Arguments::from_args();
    let tests = select(all_tests(), &arguments);
    if arguments.list {
        tests.iter().for_each(|test| println!("{}: test", test.name));
        return ExitCode::SUCCESS;
    }
    harness::prepare(tests.iter().map(|test| test.setup.flavor).collect());

    let trials = tests.into_iter().map(|Test { name, setup, run, .. }| {
        Trial::test(name.clone(), move || {
            let _timer = Timer::start(name);
            run(setup);
            Ok(())
        })
    });
    // A test spends about half of its time waiting for its app.
    let threads = 2 * thread::available_parallelism().map_or(1, usize::from);
    arguments = Arguments {
        test_threads: arguments.test_threads.or(Some(threads)),
        // The library's own report has no times, so `timings` prints one in its place.
        logfile: Some(if cfg!(windows) { "NUL" } else { "/dev/null" }.to_owned()),
        ..Arguments::default()
    };
    let started = Instant::now();
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    harness::close_shared();
    timings::print_summary(started.elapsed());
    conclusion.exit_code()
}

fn all_tests() -> Vec<Test> {
    let mut tests = manual_tests();
    tests.extend(Edit::TABLES.into_iter().flat_map(single_edit_tests));
    for &(cases, cost) in cases::ALL {
        for case in cases {
            let name = case.name.trim_start_matches("suite::cases::");
            let usual = Usual { name, cost, setups: case.runs.usual_setups(name) };
            tests.extend(case.runs.all_setups(name).into_iter().map(|setup| Test {
                name: test_name(name, setup),
                setup,
                run: Box::new(case.run),
                is_usual: usual.includes(setup),
                tier: usual.tier_of(setup),
            }));
        }
    }
    for start in matrix::CORE.iter().chain(tiers::LONG) {
        assert!(tests.iter().any(|test| test.name.starts_with(start)), "no case is named {start}");
    }
    tests
}

fn test_name(case: &str, setup: Setup) -> String {
    format!("{case}::{:?}::{:?}", setup.flavor, setup.route).to_lowercase()
}

/// These restart their app dozens of times, so only the whole matrix has them.
fn single_edit_tests(table: &'static str) -> Vec<Test> {
    let case = format!("single_edits::{table}");
    let test_of = |setup| Test {
        name: test_name(&case, setup),
        setup,
        run: Box::new(move |setup| cases::single_edits::compare_each(setup, table)),
        is_usual: false,
        tier: Tier::Extended,
    };
    Runs::Frameworks.all_setups(&case).into_iter().map(test_of).collect()
}

/// The examples are lines for `sh`, and need a private display.
fn manual_tests() -> Vec<Test> {
    let pages = if cfg!(target_os = "linux") { cases::manual::pages() } else { Vec::new() };
    let test_of = |page: PathBuf| Test {
        name: format!("manual::{}", page.file_stem().unwrap().display()).to_lowercase(),
        setup: Setup { flavor: Flavor::Avalonia12, route: Route::Launched },
        run: Box::new(move |_| cases::manual::run_examples(&page)),
        is_usual: true,
        tier: Tier::Long,
    };
    pages.into_iter().map(test_of).collect()
}

/// `--ignored` asks for the extended tests, `XAMINE_LONG_TESTS` for the long ones, and `--include-ignored` for every
/// tier. A filter that matches none of the tests asked for selects from all of them, so that any test can be run by
/// its name.
fn select(mut tests: Vec<Test>, arguments: &Arguments) -> Vec<Test> {
    if let Some(filter) = &arguments.filter {
        tests.retain(|test| matches(&test.name, filter));
    }
    tests.retain(|test| !arguments.skip.iter().any(|filter| matches(&test.name, filter)));
    let wants_every_setup = env::var_os("XAMINE_EVERY_SETUP").is_some();
    let tier = match (arguments.ignored, env::var_os("XAMINE_LONG_TESTS")) {
        (true, _) => Tier::Extended,
        (false, Some(_)) => Tier::Long,
        (false, None) => Tier::Quick,
    };
    let is_wanted = |test: &Test| {
        let is_in_tier = arguments.include_ignored || test.tier == tier;
        is_in_tier && (test.is_usual || wants_every_setup)
    };
    if tests.iter().any(is_wanted) {
        tests.retain(is_wanted);
    }
    tests
}
