mod act;
mod agent;
mod attach;
mod audit;
mod avalonia_versions;
mod bad_input;
mod baselines;
mod builds;
mod cache;
mod compat;
mod controls;
mod deltas;
mod dist;
mod drags;
mod evidence;
mod experiments;
mod faults;
mod freezes;
mod gestures;
mod grids;
mod handover;
mod hosted;
mod http;
mod inspect;
mod isolation;
mod launch;
mod launch_profiles;
mod launch_secrets;
mod leaks;
mod leftovers;
mod lists;
mod look;
pub mod manual;
mod mcp;
mod mcp_clients;
mod obstacles;
mod pickers;
mod popups;
mod preview_faults;
mod previews;
mod profiles;
mod projects;
mod receipts;
mod recordings;
mod reload;
mod reload_sessions;
mod replays;
mod scenarios;
mod secrets;
mod setup;
mod speed;
mod stored;
mod transcripts;
mod tray;
mod values;
mod verdicts;
mod view;
mod why;
mod window_state;
mod windows_binary;
mod windows_desktop;
mod windows_processes;
mod workflows;
mod wpf;

/// Says which command runs a module's cases.
pub enum Tier {
    /// `./x test` runs the cases.
    Quick,
    /// Each case builds a project or starts a process of its own. `./x test` runs it on Avalonia 12 or on WPF.
    /// `./x test-extended` runs it on the other, and a third of the cases on Avalonia 11.
    Slow,
    /// `./x test-extended` runs the cases.
    Extended,
}

/// The slowest modules come first, so that no core waits for them at the end. The modules that share apps come last
/// and together, because an idle app uses the processor too.
pub const ALL: &[(&[crate::Case], Tier)] = &[
    (windows_binary::CASES, Tier::Extended),
    (windows_processes::CASES, Tier::Extended),
    (windows_desktop::CASES, Tier::Extended),
    (deltas::CASES, Tier::Slow),
    (dist::CASES, Tier::Extended),
    (reload::CASES, Tier::Slow),
    (reload_sessions::CASES, Tier::Slow),
    (scenarios::CASES, Tier::Slow),
    (replays::CASES, Tier::Slow),
    (recordings::CASES, Tier::Slow),
    (baselines::CASES, Tier::Quick),
    (previews::CASES, Tier::Slow),
    (preview_faults::CASES, Tier::Slow),
    (launch::CASES, Tier::Slow),
    (compat::CASES, Tier::Slow),
    (transcripts::CASES, Tier::Quick),
    (builds::CASES, Tier::Quick),
    (isolation::CASES, Tier::Slow),
    (leftovers::CASES, Tier::Quick),
    (avalonia_versions::CASES, Tier::Quick),
    (projects::CASES, Tier::Quick),
    (launch_profiles::CASES, Tier::Slow),
    (cache::CASES, Tier::Quick),
    (verdicts::CASES, Tier::Slow),
    (launch_secrets::CASES, Tier::Quick),
    (bad_input::CASES, Tier::Quick),
    (stored::CASES, Tier::Quick),
    (setup::CASES, Tier::Quick),
    (attach::CASES, Tier::Slow),
    (handover::CASES, Tier::Slow),
    (tray::CASES, Tier::Slow),
    (faults::CASES, Tier::Slow),
    (leaks::CASES, Tier::Quick),
    (agent::CASES, Tier::Slow),
    (secrets::CASES, Tier::Slow),
    (view::CASES, Tier::Slow),
    (http::CASES, Tier::Quick),
    (experiments::CASES, Tier::Slow),
    (mcp::CASES, Tier::Quick),
    (mcp_clients::CASES, Tier::Quick),
    (audit::CASES, Tier::Quick),
    (pickers::CASES, Tier::Quick),
    (wpf::CASES, Tier::Quick),
    (workflows::CASES, Tier::Quick),
    (evidence::CASES, Tier::Quick),
    (freezes::CASES, Tier::Quick),
    (profiles::CASES, Tier::Quick),
    (gestures::CASES, Tier::Quick),
    (look::CASES, Tier::Quick),
    (why::CASES, Tier::Quick),
    (inspect::CASES, Tier::Quick),
    (obstacles::CASES, Tier::Quick),
    (popups::CASES, Tier::Quick),
    (controls::CASES, Tier::Quick),
    (drags::CASES, Tier::Quick),
    (grids::CASES, Tier::Quick),
    (hosted::CASES, Tier::Quick),
    (window_state::CASES, Tier::Quick),
    (lists::CASES, Tier::Quick),
    (act::CASES, Tier::Quick),
    (receipts::CASES, Tier::Quick),
    (values::CASES, Tier::Quick),
    (speed::CASES, Tier::Quick),
];
