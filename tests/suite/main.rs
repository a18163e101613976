//! One suite for every framework, against real app processes.
//!
//! `cargo xtask test FILTER` runs the tests whose name contains the filter. `a,b` is either, and `a*b` both.

mod cases;
mod harness;

use libtest_mimic::{Arguments, Trial};

use harness::{Flavor, Route, Setup};

/// Which setups a case runs in.
#[derive(Clone, Copy)]
enum Runs {
    /// Every flavor, launched and attached.
    Everywhere,
    Launched,
    Attached,
    /// The newest flavor of each framework, for what is slow.
    Newest,
    /// Avalonia 12 and 11, and the newest WPF.
    Frameworks,
    /// It does not depend on the framework.
    Once,
    /// What only Avalonia has.
    Avalonia,
    /// What only WPF has, launched and attached.
    Wpf,
    /// What only Wine on Linux can show.
    UnderWine,
    OnLinux,
}

struct Case {
    name: &'static str,
    runs: Runs,
    test: fn(Setup),
}

macro_rules! list {
    ($($runs:ident: $($test:ident),+;)+) => {
        pub const CASES: &[crate::Case] = &[$($(crate::Case {
            name: concat!(module_path!(), "::", stringify!($test)),
            runs: crate::Runs::$runs,
            test: $test,
        },)+)+];
    };
}
use list;

/// A case that runs everywhere takes one of these sets, and the next case the other. Each has all three frameworks.
const TURNS: [[(Flavor, Route); 3]; 2] = [
    [
        (Flavor::Avalonia12, Route::Launched),
        (Flavor::Avalonia11, Route::Attached),
        (Flavor::Wpf10, Route::Launched),
    ],
    [
        (Flavor::Avalonia12, Route::Attached),
        (Flavor::Avalonia11, Route::Launched),
        (Flavor::Wpf8, Route::Attached),
    ],
];

/// `XAMINE_EVERY_SETUP` runs these too, and takes twice as long.
fn is_spared(runs: Runs, turn: usize, Setup { flavor, route }: Setup) -> bool {
    match runs {
        Runs::Everywhere => !TURNS[turn % 2].contains(&(flavor, route)),
        Runs::Launched | Runs::Attached => flavor == [Flavor::Wpf8, Flavor::Wpf10][turn % 2],
        _ => false,
    }
}

/// They set the display's scaling, or follow an orphaned process, as only Linux lets Xamine do.
const ONLY_ON_LINUX: [&str; 2] = ["scaled_display", "through_a_launcher"];

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    for (turn, case) in cases::ALL.iter().copied().flatten().enumerate() {
        let (flavors, routes): (&[Flavor], &[Route]) = match case.runs {
            Runs::Everywhere => (Flavor::ALL, &[Route::Launched, Route::Attached]),
            Runs::Launched => (Flavor::ALL, &[Route::Launched]),
            Runs::Attached => (Flavor::ALL, &[Route::Attached]),
            Runs::Avalonia => (&Flavor::ALL[..2], &[Route::Launched]),
            Runs::Wpf => (&Flavor::ALL[2..], &[Route::Launched, Route::Attached]),
            Runs::UnderWine if cfg!(target_os = "linux") => (&[Flavor::Wpf10], &[Route::Launched]),
            Runs::OnLinux if cfg!(target_os = "linux") => (&Flavor::ALL[..1], &[Route::Launched]),
            Runs::UnderWine | Runs::OnLinux => (&[], &[]),
            Runs::Newest if cfg!(target_os = "macos") => {
                (&[Flavor::Avalonia12], &[Route::Launched])
            }
            Runs::Newest => (&[Flavor::Avalonia12, Flavor::Wpf10], &[Route::Launched]),
            Runs::Frameworks => (&Flavor::ALL[..Flavor::ALL.len().min(3)], &[Route::Launched]),
            Runs::Once => (&Flavor::ALL[..1], &[Route::Launched]),
        };
        for setup in flavors
            .iter()
            .flat_map(|&flavor| routes.iter().map(move |&route| Setup { flavor, route }))
        {
            if is_spared(case.runs, turn, setup) && std::env::var_os("XAMINE_EVERY_SETUP").is_none()
            {
                continue;
            }
            let name = format!(
                "{}::{:?}::{:?}",
                case.name.trim_start_matches("suite::cases::"),
                setup.flavor,
                setup.route
            );
            let trial = Trial::test(name.to_lowercase(), move || {
                (case.test)(setup);
                Ok(())
            });
            trials.push(trial.with_ignored_flag(
                !cfg!(target_os = "linux")
                    && ONLY_ON_LINUX.iter().any(|name| case.name.ends_with(name)),
            ));
        }
    }
    let mut arguments = Arguments::from_args();
    // A test spends about half of its time waiting for its app.
    arguments
        .test_threads
        .get_or_insert(std::thread::available_parallelism().map_or(2, |cores| 2 * cores.get()));
    if let Some(filter) = arguments.filter.take_if(|_| !arguments.exact) {
        trials.retain(|trial| {
            filter
                .split(',')
                .any(|wanted| wanted.split('*').all(|part| trial.name().contains(part)))
        });
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}
