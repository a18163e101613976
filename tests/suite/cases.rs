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
pub mod single_edits;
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

/// What a module's cases cost, which decides how many of their setups `.ci/run` has time for.
#[derive(Clone, Copy)]
pub enum Cost {
    /// A case takes a second or two in an app that is already running.
    Low,
    /// A case sends many commands, or starts a process of its own.
    Medium,
    /// A case builds a project, or starts several processes.
    High,
    /// A case needs the packages or `xamine.exe`.
    Packaging,
}

/// The slowest modules come first, so that no core waits for them at the end. The modules that share apps come last
/// and together, because an idle app uses the processor too.
pub const ALL: &[(&[crate::Case], Cost)] = &[
    (windows_binary::CASES, Cost::Packaging),
    (windows_processes::CASES, Cost::Packaging),
    (windows_desktop::CASES, Cost::Packaging),
    (deltas::CASES, Cost::High),
    (dist::CASES, Cost::Packaging),
    (reload::CASES, Cost::High),
    (reload_sessions::CASES, Cost::High),
    (scenarios::CASES, Cost::High),
    (replays::CASES, Cost::High),
    (recordings::CASES, Cost::High),
    (baselines::CASES, Cost::Medium),
    (previews::CASES, Cost::High),
    (preview_faults::CASES, Cost::High),
    (launch::CASES, Cost::High),
    (compat::CASES, Cost::High),
    (transcripts::CASES, Cost::Low),
    (builds::CASES, Cost::Low),
    (isolation::CASES, Cost::High),
    (leftovers::CASES, Cost::Low),
    (avalonia_versions::CASES, Cost::Low),
    (projects::CASES, Cost::Low),
    (launch_profiles::CASES, Cost::High),
    (cache::CASES, Cost::Medium),
    (verdicts::CASES, Cost::High),
    (launch_secrets::CASES, Cost::Low),
    (bad_input::CASES, Cost::Low),
    (stored::CASES, Cost::Low),
    (setup::CASES, Cost::Low),
    (attach::CASES, Cost::High),
    (handover::CASES, Cost::High),
    (tray::CASES, Cost::High),
    (faults::CASES, Cost::High),
    (leaks::CASES, Cost::Medium),
    (agent::CASES, Cost::High),
    (secrets::CASES, Cost::High),
    (view::CASES, Cost::High),
    (http::CASES, Cost::Low),
    (experiments::CASES, Cost::High),
    (mcp::CASES, Cost::Low),
    (mcp_clients::CASES, Cost::Low),
    (audit::CASES, Cost::Medium),
    (pickers::CASES, Cost::Medium),
    (wpf::CASES, Cost::Medium),
    (workflows::CASES, Cost::Medium),
    (evidence::CASES, Cost::Medium),
    (freezes::CASES, Cost::Medium),
    (profiles::CASES, Cost::Medium),
    (gestures::CASES, Cost::Medium),
    (look::CASES, Cost::Medium),
    (why::CASES, Cost::Low),
    (inspect::CASES, Cost::Low),
    (obstacles::CASES, Cost::Low),
    (popups::CASES, Cost::Low),
    (controls::CASES, Cost::Low),
    (drags::CASES, Cost::Medium),
    (grids::CASES, Cost::Medium),
    (hosted::CASES, Cost::Medium),
    (window_state::CASES, Cost::Medium),
    (lists::CASES, Cost::Low),
    (act::CASES, Cost::Low),
    (receipts::CASES, Cost::Low),
    (values::CASES, Cost::Low),
    (speed::CASES, Cost::Low),
];
