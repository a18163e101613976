use xamine_profile::Profiler;
use xamine_report::Page;

use super::measured::{self, MeasuredLines};
use crate::{Reply, prelude::*, printing::saved};

const DEFAULT_SECONDS: f64 = 3.0;

/// Say where the UI thread's time goes while command lines run, at file:line.
///
/// It lists the app's methods with their costliest lines, layout, garbage collection and the longest stalls.
/// On Avalonia, layout is given to elements. Xamine's own work is left out. With no lines it watches the app
/// for 3 seconds.
#[derive(Debug, Clone, clap::Args)]
pub struct Profile {
    #[command(flatten)]
    pub lines: MeasuredLines,
    /// Go on for this long after the lines
    #[arg(long, between = 0.1..=300.0)]
    pub seconds: Option<f64>,
    /// A flame graph (.html) or a speedscope file (.json) to write
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Costs to list
    #[arg(long, default_value_t = 6, between = 1u32..=100)]
    pub limit: u32,
}

#[derive(Serialize)]
pub struct Profiled {
    #[serde(flatten)]
    pub profile: xamine_profile::Profile,
    /// The envelope of each line that ran.
    pub results: Vec<Reply>,
    pub path: Option<PathBuf>,
    #[serde(skip)]
    limit: usize,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Command for Profile {
    const NAME: &str = "profile";
    const GROUP: Group = Group::Look;
    const EFFECT: Effect = Effect::Changes;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["lines", "seconds", "session"]);
    const TOOL_SUMMARY: Option<&str> = Some(
        "Say where the UI thread's time goes while act lines run, at file:line. \
            The commands `stack` and `leaks LINE...` explain a freeze and a leak.",
    );
    type Output = Profiled;

    fn run(self, cx: &Context) -> Result<Profiled> {
        paths::require_extension(self.out.as_deref(), &["html", "json"])?;
        let commands = self.lines.parse(cx)?;
        let profiler = Profiler::start(cx.app()?)?;
        let (results, failure) = measured::run(cx, &commands, || Ok(()));
        let seconds = self.seconds.or(commands.is_empty().then_some(DEFAULT_SECONDS));
        if let Some(seconds) = seconds.filter(|_| failure.is_none()) {
            cx.host.progress.sleep(Duration::from_secs_f64(seconds))?;
        }
        // A line that timed out is what a profile is wanted for, and any other failure leaves nothing to explain.
        if let Some(error) = failure.clone().filter(|error| {
            !error.is_busy()
                && !matches!(error.code, ErrorCode::WaitTimedOut | ErrorCode::CheckFailed)
        }) {
            return Err(with_wine_limit(cx, error));
        }
        let profile = profiler.finish().map_err(|error| with_wine_limit(cx, error))?;
        let limit = self.limit as usize;
        if let Some(path) = &self.out {
            let text = if paths::has_extension(path, &["json"]) {
                profile.calls.speedscope(&profile.headline())?
            } else {
                let title = format!("Profile of {}", cx.session()?.name);
                profile.calls.flame_page(title, profile.lines(limit)).html()?
            };
            files::save(path, text)?;
        }
        Ok(Profiled { profile, results, path: self.out, limit, failure })
    }

    fn changes_app(&self) -> bool {
        !self.lines.lines.is_empty()
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::UnredactedOutput.of("out", &mut self.out)]
    }
}

/// Without this line, the user would look for the cause in the app.
fn with_wine_limit(cx: &Context, error: Error) -> Error {
    const LIMIT: &str =
        "under Wine, sampling can crash a busy app that has no fault; start it, and profile again";
    let ending = cx.session().ok().and_then(|session| session.run().ending());
    let may_be_limit =
        error.code == ErrorCode::AppExited && ending.is_some_and(|ending| ending.may_be_wine_fault);
    error.lines(may_be_limit.then(|| LIMIT.to_owned()))
}

impl Report for Profiled {
    fn lines(&self) -> Vec<String> {
        chain(self.profile.lines(self.limit), self.path.as_deref().map(saved)).collect()
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
