//! Runs the binary on replies that were recorded from the test apps, with no app, display or .NET process.
//!
//! `XAMINE_RECORD=1` first records the chosen tests again. `INSTA_UPDATE=always` accepts changed output.

mod app;
mod binary;
mod format;
mod real_app;
mod recording;
mod server;

use std::{env, fs};

use app::{App, RECORD_AGAIN};
use heck::ToUpperCamelCase;
use real_app::RealApp;
use recording::Recording;

/// Declares a test for each framework of each `case: "page of the test app" on frameworks`.
macro_rules! cases {
    ($($case:ident: $page:literal on $($framework:ident),+;)+) => {
        $(mod $case {
            $(#[test]
            fn $framework() {
                crate::check(module_path!(), stringify!($framework), $page, super::$case);
            })+
        })+
    };
}

mod cases {
    mod actions;
    mod avascope;
    mod snoop;
    mod why;
}

fn check(module: &str, framework: &str, page: &str, case: fn(&mut App)) {
    let name = module.trim_start_matches("recorded::cases::").replace("::", "-");
    let name = format!("{name}-{framework}");
    let folder = binary::tests_folder().join("recorded");
    let file = folder.join(format!("recordings/{name}.txt"));

    let mut live_transcript = None;
    if env::var_os("XAMINE_RECORD").is_some() {
        let real_app =
            RealApp::launch(&format!("Awkward.{}", framework.to_upper_camel_case()), page);
        let mut app = App::new(Recording::new(Vec::new()), Some(real_app.session()));
        case(&mut app);
        fs::write(&file, format::print(&app.server.recording.lock().unwrap().exchanges)).unwrap();
        live_transcript = Some(app.transcript);
    }

    let text = fs::read_to_string(&file).expect(RECORD_AGAIN);
    let mut app = App::new(Recording::new(format::parse(&text)), None);
    case(&mut app);
    let recording = app.server.recording.lock().unwrap();
    if let Some(index) = recording.next_change() {
        panic!("no command sent {}\n{RECORD_AGAIN}", recording.exchanges[index].request);
    }
    if let Some(live) = live_transcript {
        assert_eq!(app.transcript, live, "the replay differs from the run on the real app");
    }
    insta::with_settings!(
        { snapshot_path => folder.join("snapshots"), prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, app.transcript) }
    );
}
