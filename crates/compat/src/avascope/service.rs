//! The service itself: its health, its sessions' health, and their leftovers.

use std::env;

use xamine_commands::{
    clean::{self, Clean},
    doctor::{Doctor, DoctorReport},
};
use xamine_protocol::PROTOCOL_VERSION;
use xamine_session::{Health, SessionHealth, Store};

use super::{
    VERSION,
    budget::Budget,
    envelope::ToolResult,
    scope::FolderArgs,
    sessions::{self, AppArgs},
};
use crate::{answer::json, operation::NoArguments, prelude::*};

const MAX_ISSUES: usize = 50;

#[derive(clap::Args)]
pub struct DiagnosticsArgs {
    #[command(flatten)]
    app: AppArgs,
    /// Most sessions to list
    #[arg(long, default_value_t = 50)]
    max_sessions: u32,
    /// The last two give only the counts
    #[arg(long, default_value = "all", ignore_case = true)]
    mode: Mode,
}

#[derive(clap::Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    folder: FolderArgs,
    /// The folder of the preview sessions, if it is not that of the others
    #[arg(long)]
    preview_session_store: Option<PathBuf>,
}

#[derive(Clone, clap::ValueEnum)]
enum Mode {
    All,
    ActiveOnly,
    Minimal,
    JsonMinimal,
}

pub fn health(_: NoArguments, _: &Context) -> Result<ToolResult> {
    ToolResult::of(answer!(ServiceHealth {
        #[serde(flatten)]
        head: service(),
        status: "ok",
        service: service(),
    }))
}

pub fn diagnostics(args: DiagnosticsArgs, cx: &Context) -> Result<ToolResult> {
    let (cx, app) = (args.app.enter(cx)?, &args.app);
    let mut checkup = cx.report(Doctor::default())?;
    let manifest = app.manifest_path.as_deref().map(paths::absolute).transpose()?;
    checkup.sessions.retain(|session| {
        app.session_id.as_ref().is_none_or(|id| *id == session.session)
            && app.process_id.is_none_or(|pid| session.pid == Some(pid))
            && manifest.as_ref().is_none_or(|path| *path == session.manifest)
    });
    if let Some(wanted) = &app.process_name {
        let mut named = sessions::all(&cx)?;
        named.retain(|it| {
            it.process_name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
        });
        checkup.sessions.retain(|session| named.iter().any(|it| it.session == session.session));
    }
    let listed = checkup.sessions.iter().filter(|session| match args.mode {
        Mode::All => true,
        Mode::ActiveOnly => is_active(session),
        Mode::Minimal | Mode::JsonMinimal => false,
    });
    let listed = listed.take(args.max_sessions as usize).cloned().collect_vec();
    ToolResult::of(Budget::of(listed.len()).fit(|kept| report(&checkup, &listed[..kept]))?)
}

pub fn doctor(args: DoctorArgs, cx: &Context) -> Result<ToolResult> {
    let mut checkup =
        args.folder.enter(cx)?.report(Doctor { strict: true, ..Doctor::default() })?;
    if let Some(folder) = &args.preview_session_store {
        let stored = Store::at(folder)?.health(cx.timeout(), &cx.host.progress);
        checkup.sessions.retain(|session| !session.is_preview);
        checkup.sessions.extend(stored.into_iter().filter(|session| session.is_preview));
    }
    let answer = answer!(DoctorReport {
        product_version: VERSION,
        status: if checkup.failure().is_none() { "available" } else { "unavailable" },
        #[serde(flatten)]
        report: report(&checkup, &checkup.sessions)?,
    });
    ToolResult::with_failure(answer, checkup.failure())
}

pub fn clean_apps(args: FolderArgs, cx: &Context) -> Result<ToolResult> {
    clean(&args.enter(cx)?, clean::Kind::Apps)
}

pub fn clean_previews(_: NoArguments, cx: &Context) -> Result<ToolResult> {
    clean(cx, clean::Kind::Previews)
}

fn clean(cx: &Context, kind: clean::Kind) -> Result<ToolResult> {
    let cleaned = cx.call(Clean { only: Some(kind), all: false, dry_run: false })?;
    let deleted_paths = cleaned.leftovers.into_iter().map(|leftover| leftover.path).collect_vec();
    ToolResult::of(answer!(Cleanup { deleted_count: deleted_paths.len(), deleted_paths }))
}

fn service() -> impl Serialize {
    answer!(Service {
        service_name: "avascope",
        product_version: VERSION,
        protocol_version: PROTOCOL_VERSION,
        implementation: "xamine",
    })
}

/// A preview session whose host has ended counts as active, since it starts another host when it needs one.
fn is_active(session: &SessionHealth) -> bool {
    matches!(session.status, Health::Active | Health::Idle)
}

/// Counts all the sessions of the checkup, and gives the `listed` ones in full.
fn report(checkup: &DoctorReport, listed: &[SessionHealth]) -> Result<impl Serialize> {
    let missing = checkup.checks.iter().filter(|check| check.required && !check.ok).collect_vec();
    let (mut issues, mut next_commands) = (Vec::new(), Vec::new());
    for check in &missing {
        next_commands.extend(&check.next_action);
        issues.push(json(&answer!(MachineIssue {
            code: "prerequisite_missing",
            source: "machine",
            severity: "error",
            status: "unavailable",
            message: &check.detail,
            next_action: &check.next_action,
        }))?);
    }
    let unhealthy = checkup.sessions.iter().filter(|session| !is_active(session));
    for session in unhealthy.take(MAX_ISSUES.saturating_sub(missing.len())) {
        let source = if session.is_preview { "preview_session" } else { "bridge_session" };
        next_commands.push(&session.next_action);
        issues.push(json(&answer!(SessionIssue {
            code: format!("{source}_{}", session.status),
            source,
            severity: "warning",
            provenance: "health_check",
            #[serde(flatten)]
            session: session_health(session),
        }))?);
    }
    let sessions = |is_preview| {
        listed.iter().filter(|it| it.is_preview == is_preview).map(session_health).collect_vec()
    };
    let count = |status| checkup.sessions.iter().filter(|session| session.status == status).count();
    Ok(answer!(Diagnostics {
        service: service(),
        summary: answer!(Summary {
            total_count: checkup.sessions.len(),
            active_count: count(Health::Active) + count(Health::Idle),
            stale_count: count(Health::Stale),
            invalid_count: count(Health::Invalid),
            unauthorized_count: count(Health::Unauthorized),
            unavailable_count: count(Health::Unavailable),
            duplicate_count: count(Health::Duplicate),
            incompatible_count: count(Health::Incompatible),
        }),
        bridge_sessions: sessions(false),
        preview_sessions: sessions(true),
        preview_host: answer!(Host {
            status: if missing.is_empty() { "available" } else { "unavailable" }
        }),
        checks: &checkup.checks,
        issues: issues.clone(),
        diagnostic_issues: issues,
        next_commands: next_commands.into_iter().unique().collect_vec(),
        component_origins: ["cli", "mcp", "previewHost"].map(origin),
    }))
}

fn session_health(session: &SessionHealth) -> impl Serialize {
    answer!(Session {
        session_id: &session.session,
        manifest_path: &session.manifest,
        process_id: session.pid,
        status: session.status,
        message: &session.detail,
        next_action: &session.next_action,
    })
}

/// Every component is this one file, so their roots cannot differ.
fn origin(component: &str) -> impl Serialize {
    let path = env::current_exe().unwrap_or_default();
    let folder = path.parent().map(PathBuf::from);
    answer!(Origin {
        component,
        assembly_path: path.clone(),
        base_directory: folder.clone(),
        resolved_root: folder,
        source_kind: "single_binary",
        exists: path.exists(),
    })
}
