//! Shares the tests out among `./x test`, `./x test-long` and `./x test-extended`.

use sha2::{Digest, Sha256};

use crate::{
    cases::Cost,
    harness::{Flavor, Setup},
    matrix::CORE,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Quick,
    Long,
    Extended,
}

/// The cases that take over 20 seconds on two busy cores.
pub const LONG: &[&str] = &[
    "agent::custom_actions_and_debug_state",
    "audit::stock_controls",
    "baselines::a_change_in_the_sample_is_named",
    "cache::",
    "compat::avascope_commands",
    "compat::avascope_launches",
    "compat::avascope_previews",
    "compat::avascope_tools",
    "deltas::awkward_code",
    "experiments::the_diff_keeps_the_experiment",
    "faults::blocked_ui_thread",
    "freezes::a_frozen_app_is_seen_and_fails_a_run",
    "grids::edits_are_recorded",
    "handover::a_process_that_fails_to_start",
    "handover::a_process_that_takes_no_probe_is_named",
    "handover::an_attached_app_is_not_followed",
    "launch::edit_and_restart_a_project",
    "launch_profiles::the_caller_wins",
    "launch_profiles::the_first_profile_applies",
    "mcp::the_default_tools_reach_every_command",
    "preview_faults::parts_that_throw",
    "previews::data_as_written",
    "previews::libraries_and_loose_files",
    "previews::profiles_sessions_and_watching",
    "previews::the_host_recovers",
    "projects::f_sharp",
    "projects::visual_basic",
    "recordings::verify_an_unnamed_list",
    "reload::equals_a_restart",
    "reload_sessions::a_launched_app",
    "replays::lose_no_action",
    "scenarios::on_the_samples",
    "transcripts::workflows",
];

/// These cases take long on Avalonia 11 and never skip it, since their code differs between the versions.
const ALWAYS_ON_AVALONIA_11: &[&str] = &["reload::", "previews::edits_show_without_a_build"];

/// A case, with the setups that it usually runs in.
pub struct Usual<'a> {
    pub name: &'a str,
    pub cost: Cost,
    pub setups: Vec<Setup>,
}

impl Usual<'_> {
    /// Returns whether the case runs in this setup without `XAMINE_EVERY_SETUP`.
    pub fn includes(&self, setup: Setup) -> bool {
        let is_skipped = setup.flavor == Flavor::Avalonia11 && self.skips_avalonia_11();
        self.setups.contains(&setup) && !is_skipped
    }

    pub fn tier_of(&self, setup: Setup) -> Tier {
        let is_in_ci = match self.cost {
            Cost::Low => is_main(setup.flavor),
            Cost::Medium => self.one_of(is_main) == Some(setup),
            Cost::High => {
                self.one_of(|flavor| is_main(flavor) && flavor != Flavor::Avalonia11) == Some(setup)
            }
            Cost::Packaging => false,
        };
        match (is_in_ci, self.is_among(LONG)) {
            (false, _) => Tier::Extended,
            (true, true) => Tier::Long,
            (true, false) => Tier::Quick,
        }
    }

    /// Two in three of the costly cases leave Avalonia 11 to the whole matrix.
    fn skips_avalonia_11(&self) -> bool {
        matches!(self.cost, Cost::High)
            && self.setups.iter().any(|setup| setup.flavor == Flavor::Avalonia12)
            && !self.is_among(ALWAYS_ON_AVALONIA_11)
            && !self.is_among(CORE)
            && Sha256::digest(self.name)[1] % 3 != 0
    }

    /// The name alone picks the setup, so adding a case changes no other case.
    fn one_of(&self, is_wanted: impl Fn(Flavor) -> bool) -> Option<Setup> {
        let wanted: Vec<_> = self.setups.iter().filter(|setup| is_wanted(setup.flavor)).collect();
        let index = usize::from(Sha256::digest(self.name)[2]).checked_rem(wanted.len())?;
        wanted.into_iter().rev().nth(index).copied()
    }

    fn is_among(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.name.starts_with(start))
    }
}

fn is_main(flavor: Flavor) -> bool {
    !matches!(flavor, Flavor::OldestAvalonia | Flavor::Wpf6 | Flavor::WpfSelfContained)
}
