mod act;
mod attach;
mod audit;
mod experiments;
mod faults;
mod inspect;
mod launch;
mod lists;
mod look;
mod mcp;
mod obstacles;
mod popups;
mod secrets;
mod why;
mod windows_binary;
mod wpf;

pub const ALL: &[&[crate::Case]] = &[
    look::CASES,
    why::CASES,
    inspect::CASES,
    audit::CASES,
    experiments::CASES,
    act::CASES,
    obstacles::CASES,
    popups::CASES,
    lists::CASES,
    faults::CASES,
    secrets::CASES,
    attach::CASES,
    launch::CASES,
    mcp::CASES,
    wpf::CASES,
    windows_binary::CASES,
];
