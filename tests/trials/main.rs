//! What is too slow for every change: the benchmark, the soak and the limits. `cargo xtask` runs them.

#[path = "../suite"]
#[expect(dead_code, unused_imports, reason = "the suite uses the rest")]
mod suite {
    pub mod harness;
}
mod limits;
mod mutations;
mod reload_soak;
mod reload_speed;
#[cfg(target_os = "linux")]
mod soak;
mod speed;
#[cfg(target_os = "linux")]
mod tracing;
mod verdicts;

use libtest_mimic::{Arguments, Trial};
use suite::harness::{self, Flavor, Route, Setup};

type Case = (&'static str, fn(Setup));

macro_rules! cases {
    ($($test:ident),+) => {
        pub const CASES: &[crate::Case] = &[$((concat!(module_path!(), "::", stringify!($test)), $test)),+];
    };
}
use cases;

fn main() -> std::process::ExitCode {
    let on_both = [
        speed::CASES,
        #[cfg(target_os = "linux")]
        soak::CASES,
        #[cfg(target_os = "linux")]
        tracing::CASES,
        verdicts::CASES,
        mutations::CASES,
        reload_soak::CASES,
        reload_speed::CASES,
    ];
    let frameworks = [
        ("avalonia", Flavor::Avalonia12, [&on_both.concat(), limits::CASES].concat()),
        ("wpf", Flavor::Wpf10, on_both.concat()),
    ];
    let trials = frameworks.into_iter().flat_map(|(framework, flavor, cases)| {
        cases.into_iter().map(move |(name, test)| {
            Trial::test(format!("{framework}{}", name.trim_start_matches("trials")), move || {
                test(Setup { flavor, route: Route::Launched });
                Ok(())
            })
        })
    });
    let mut arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let filter = arguments.filter.take().unwrap_or_default();
    let wanted = trials.filter(|trial| harness::matches(trial.name(), &filter));
    libtest_mimic::run(&arguments, wanted.collect()).exit_code()
}

/// What a button of the test app measures, and puts in its status line.
fn measured(user: &harness::User, button: &str) -> Vec<f64> {
    user.ok(&format!("invoke #{button}"));
    user.status().split(' ').map(|number| number.parse().unwrap()).collect()
}
