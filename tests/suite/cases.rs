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
mod manual;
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
    /// Each case builds a project or starts a process of its own. `./x test` runs it on Avalonia 12 and WPF, and
    /// `./x test-extended` runs a third of the cases on Avalonia 11.
    QuickButForAvalonia11,
    /// `./x test-extended` runs the cases.
    Extended,
}

/// The slowest modules come first, so that no core waits for them at the end. The modules that share apps come last
/// and together, because an idle app uses the processor too.
pub const ALL: &[(&[crate::Case], Tier)] = &[
    (windows_binary::CASES, Tier::Extended),
    (windows_processes::CASES, Tier::Extended),
    (windows_desktop::CASES, Tier::Extended),
    (manual::CASES, Tier::Extended),
    (deltas::CASES, Tier::Quick),
    (dist::CASES, Tier::Extended),
    (reload::CASES, Tier::QuickButForAvalonia11),
    (reload_sessions::CASES, Tier::QuickButForAvalonia11),
    (scenarios::CASES, Tier::Quick),
    (replays::CASES, Tier::QuickButForAvalonia11),
    (recordings::CASES, Tier::QuickButForAvalonia11),
    (baselines::CASES, Tier::Quick),
    (previews::CASES, Tier::QuickButForAvalonia11),
    (preview_faults::CASES, Tier::QuickButForAvalonia11),
    (launch::CASES, Tier::QuickButForAvalonia11),
    (compat::CASES, Tier::QuickButForAvalonia11),
    (transcripts::CASES, Tier::Quick),
    (builds::CASES, Tier::Quick),
    (isolation::CASES, Tier::QuickButForAvalonia11),
    (leftovers::CASES, Tier::Quick),
    (avalonia_versions::CASES, Tier::Quick),
    (projects::CASES, Tier::Quick),
    (launch_profiles::CASES, Tier::QuickButForAvalonia11),
    (cache::CASES, Tier::Quick),
    (verdicts::CASES, Tier::QuickButForAvalonia11),
    (launch_secrets::CASES, Tier::Quick),
    (bad_input::CASES, Tier::Quick),
    (stored::CASES, Tier::Quick),
    (setup::CASES, Tier::Quick),
    (attach::CASES, Tier::QuickButForAvalonia11),
    (handover::CASES, Tier::QuickButForAvalonia11),
    (tray::CASES, Tier::QuickButForAvalonia11),
    (faults::CASES, Tier::QuickButForAvalonia11),
    (leaks::CASES, Tier::Quick),
    (agent::CASES, Tier::QuickButForAvalonia11),
    (secrets::CASES, Tier::QuickButForAvalonia11),
    (view::CASES, Tier::QuickButForAvalonia11),
    (http::CASES, Tier::Quick),
    (experiments::CASES, Tier::QuickButForAvalonia11),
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
