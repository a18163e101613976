use xamine_protocol::Framework;
use xamine_session::{Health, SessionHealth};

use crate::{init::command_name, prelude::*, sessions::latest_ended};

/// Check this machine, the sessions and a project, and say what to run next.
///
/// It exits 1 when something is missing. What only WPF apps need counts only with --wpf. A session is
/// active, idle, stale, invalid, unauthorized, unavailable, duplicate or incompatible.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Doctor {
    /// Build this project, and check that it can be launched and previewed
    pub path: Option<PathBuf>,
    /// Require what WPF apps need too
    #[arg(long)]
    pub wpf: bool,
    /// Require every session to be active or idle too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Serialize)]
pub struct DoctorReport {
    pub checks: Vec<Check>,
    pub sessions: Vec<SessionHealth>,
    #[serde(skip)]
    pub is_strict: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub required: bool,
    pub detail: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    pub next_action: Option<String>,
}

impl Command for Doctor {
    const NAME: &str = "doctor";
    const GROUP: Group = Group::SetUp;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    type Output = DoctorReport;

    fn run(self, cx: &Context) -> Result<DoctorReport> {
        let mut checks = xamine_session::check_machine();
        if let Some(path) = &self.path {
            // A build runs the project's code, as a launch does.
            cx.host.permit(Access::Input)?;
            checks.extend(xamine_session::check_project(path, &cx.host.progress));
        }
        let checks = checks.into_iter().map(|check| {
            let ok = check.outcome.is_ok();
            let (detail, details) = match check.outcome {
                Ok(found) => (found, Box::default()),
                Err(error) => (error.message, error.details),
            };
            Check {
                name: check.name,
                ok,
                required: self.wpf || check.only_for != Some(Framework::Wpf),
                detail,
                lines: details.lines,
                next_action: details.next_action,
            }
        });
        let shim = command_name::shim().map(|shim| Check {
name: "command",
ok: false,
required: false,
detail: format!("xamine is the script {}: Git Bash does not find it by that name, and cmd takes > & ^ % in its arguments as its own", shim.display()),
lines: Vec::new(),
next_action: Some(command_name::SHIM_HINT.to_owned()),
});
        let timeout = cx.timeout_or(Duration::from_secs(2));
        let sessions =
            cx.store().map(|store| store.health(timeout, &cx.host.progress)).unwrap_or_default();
        Ok(DoctorReport { checks: checks.chain(shim).collect(), sessions, is_strict: self.strict })
    }
}

impl Report for DoctorReport {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Check { name, ok, detail, lines: evidence, next_action, .. } in &self.checks {
            lines.push(format!("{:<8}{name}: {detail}", if *ok { "ok" } else { "missing" }));
            lines.extend(evidence.iter().map(|line| format!("        {line}")));
            lines.extend(next_action.as_ref().map(|hint| format!("        hint: {hint}")));
        }
        let (listed, rest) = latest_ended(&self.sessions, |own| own.status == Health::Stale);
        for SessionHealth { session, status, detail, next_action, .. } in listed {
            lines.push(format!("{:<7} session {session}: {detail}", status.to_string()));
            lines.push(format!("        next: {next_action}"));
        }
        lines.extend(rest);
        lines
    }

    fn failure(&self) -> Option<Error> {
        let missing = self.checks.iter().filter(|check| check.required && !check.ok);
        let missing = missing.map(|check| check.name).join(", ");
        if !missing.is_empty() {
            return Some(error!(OutcomeNotReached, "these checks failed: {missing}"));
        }
        let unhealthy =
            self.sessions.iter().filter(|own| self.is_strict && own.status > Health::Idle);
        let unhealthy = unhealthy.map(|own| &own.session).join(", ");
        (!unhealthy.is_empty())
            .then(|| error!(OutcomeNotReached, "these sessions need attention: {unhealthy}"))
    }
}
