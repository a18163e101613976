mod act;
mod agent;
mod attach;
mod audit;
mod baselines;
mod compat;
mod dist;
mod evidence;
mod experiments;
mod faults;
mod gestures;
mod http;
mod inspect;
mod launch;
mod lists;
mod look;
mod manual;
mod mcp;
mod obstacles;
mod pickers;
mod popups;
mod previews;
mod scenarios;
mod secrets;
mod setup;
mod stored;
mod transcripts;
mod why;
mod windows_binary;
mod workflows;
mod wpf;

pub const ALL: &[&[crate::Case]] = &[
    // The longest first, so that no core waits for them at the end.
    previews::CASES,
    baselines::CASES,
    manual::CASES,
    dist::CASES,
    compat::CASES,
    transcripts::CASES,
    stored::CASES,
    look::CASES,
    why::CASES,
    inspect::CASES,
    audit::CASES,
    experiments::CASES,
    act::CASES,
    gestures::CASES,
    pickers::CASES,
    agent::CASES,
    workflows::CASES,
    evidence::CASES,
    scenarios::CASES,
    obstacles::CASES,
    popups::CASES,
    lists::CASES,
    faults::CASES,
    secrets::CASES,
    attach::CASES,
    launch::CASES,
    mcp::CASES,
    http::CASES,
    setup::CASES,
    wpf::CASES,
    windows_binary::CASES,
];
