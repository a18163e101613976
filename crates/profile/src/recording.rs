//! Starts and ends the one trace of a connection.

use std::{fs::File, io::BufReader};

use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_protocol::{
    MethodName, RecordedTrace, StartTraceCall, StopTraceCall, TraceKind, TraceRefusal,
};

/// The runtime lists all its methods at the end of a trace, and a large heap takes seconds.
const RUNTIME_ANSWERS_WITHIN: Duration = Duration::from_secs(120);

pub(crate) fn require_probe(app: &App) -> Result<()> {
    app.require(MethodName::StartTrace, "trace")
}

pub(crate) fn start(app: &mut App, kind: TraceKind) -> Result<()> {
    require_probe(app)?;
    app.set_deadline(RUNTIME_ANSWERS_WITHIN.max(app.options.timeout));
    match app.call(StartTraceCall { kind })?.refusal {
        None => Ok(()),
        Some(TraceRefusal::OldRuntime) => Err(error!(
            UnsupportedAction,
            "stack, profile and leaks are not available on .NET Framework, which has no EventPipe"
        )
        .reason("oldRuntime")
        .hint("build the app for .NET 6 or later, or use PerfView")),
        Some(TraceRefusal::DiagnosticsOff) => Err(error!(
            UnsupportedAction,
            "the app's runtime has no diagnostics port to trace it by"
        )
        .reason("diagnosticsOff")
        .hint("start it without DOTNET_EnableDiagnostics=0, and keep the files in its TMPDIR")),
    }
}

pub(crate) fn finish(app: &mut App) -> Result<(RecordedTrace, BufReader<File>)> {
    app.set_deadline(RUNTIME_ANSWERS_WITHIN.max(app.options.timeout));
    let recorded = app.call(StopTraceCall {})?;
    let path = app.session().run().trace_file(&recorded.file);
    let file = File::open(&path).cannot("read", &path)?;
    // It has the app's command line, and an app that is killed would leave it behind.
    _ = std::fs::remove_file(&path);
    app.reset_deadline();
    Ok((recorded, BufReader::new(file)))
}
