//! The whole of the generated test, of which the suite runs one short page.

use crate::harness::{
    self, Flavor, Setup,
    scatter::{Tally, compare_verdicts},
};

pub const CASES: &[crate::Case] = &[("::soak::verdicts", agree_with_the_log)];

const PAGES: u64 = 21;
const ACTIONS_ON_A_PAGE: u32 = 50;

fn agree_with_the_log(setup: Setup) {
    let older = (setup.flavor == Flavor::Avalonia12).then_some(Flavor::Avalonia11);
    for flavor in [setup.flavor].into_iter().chain(older) {
        let mut tally = Tally::default();
        for seed in 1..=PAGES {
            compare_verdicts(Setup { flavor, ..setup }, seed, ACTIONS_ON_A_PAGE, &mut tally);
        }
        harness::close_shared();
        println!("{flavor:?}: {tally:?}");
        assert!(tally.successes > 400 && tally.misses > 50 && tally.refusals > 50);
    }
}
