use xamine_driver::{ConnectOptions, action::BeyondOutline, problem::Problem};
use xamine_preview::Watcher;
use xamine_reload::{Applied, Reason, Verdict};
use xamine_session::Origin;
use xamine_tree::Change;

use super::restart::{Restart, Restarted, session_of_an_app};
use crate::{parameters::assignment, prelude::*};

/// The first reload loads a compiler into the app.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// An editor may write a file in several steps, or save several files at once.
const SAVED_WITHIN: Duration = Duration::from_millis(100);
const RELOADS_KEPT: usize = 10;

/// Bring the edits to XAML and C# into the running app, on the same screen.
///
/// State and refs stay. The reply has what changed, and says what does not run again, such as a constructor.
/// A compile error leaves the app as it was. An edit that cannot be applied falls back to `restart --replay`.
/// An attached app needs `mutate` access, and takes only XAML. `help reloading` has more.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Reload {
    /// Exit 1 if an edit needs a restart
    #[arg(long)]
    pub no_restart: bool,
    /// For this many seconds, reload at each save
    #[arg(long, between = 0.0..=86_400.0)]
    pub watch: Option<f64>,
    /// NAME=VALUE for a secret that a replay would type
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, conflicts_with = "no_restart")]
    pub secret: Vec<(String, String)>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reloaded {
    pub outcome: ReloadOutcome,
    pub files: Vec<String>,
    pub milliseconds: u128,
    pub changes: Vec<Change>,
    pub omitted_changes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beyond_outline: Option<BeyondOutline>,
    /// The problems that have come with the edit.
    pub problems: Vec<Problem>,
    pub solved_problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// Why the app was restarted.
    pub reasons: Vec<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<Restarted>,
    /// The first line of each of the last reloads before this one, during a watch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    #[serde(skip)]
    effect_lines: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ReloadOutcome {
    Reloaded,
    #[default]
    Unchanged,
    Restarted,
}

impl Command for Reload {
    const NAME: &str = "reload";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Changes;
    const ACCESS: Access = Access::Input;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["no_restart", "session"]);
    type Output = Reloaded;

    fn run(self, cx: &Context) -> Result<Reloaded> {
        match self.watch {
            Some(seconds) => {
                self.at_each_save(cx, Instant::now() + Duration::from_secs_f64(seconds))
            }
            None => self.once(cx),
        }
    }

    fn changes_app(&self) -> bool {
        true
    }
}

impl Reload {
    fn once(&self, cx: &Context) -> Result<Reloaded> {
        let started = Instant::now();
        let mut app = connect(cx)?;
        let can_restart = matches!(app.session().origin(), Origin::Launched(_)) && !cx.is_bound;
        let verdict = xamine_reload::reload(&mut app).map_err(|error| {
            match error.is_busy() && can_restart {
                true => cx
                    .with_stack(error)
                    .hint("a frozen app cannot take an edit: xamine restart --replay"),
                false => error,
            }
        })?;
        drop(app);
        let reloaded = match verdict {
            Verdict::Unchanged => Reloaded::default(),
            Verdict::Applied(applied) => Reloaded::of(*applied),
            Verdict::NeedsRestart(reasons) if self.no_restart || !can_restart => {
                let hint = if can_restart {
                    "xamine restart --replay"
                } else {
                    "build the app and start it again; one that Xamine launches restarts by itself"
                };
                return Err(error!(RestartNeeded, "the edit needs a restart")
                    .lines(reasons.iter().map(Reason::to_string))
                    .hint(hint));
            }
            Verdict::NeedsRestart(reasons) => {
                let because = format!("a restart was needed, because {}", reasons[0]);
                cx.host.progress.report(&because);
                let restart = Restart {
                    replay: true,
                    secret: self.secret.clone(),
                    skip: false,
                    rebuild: false,
                };
                let restart = cx.report(restart).map_err(|error| error.lines([because]))?;
                Reloaded {
                    outcome: ReloadOutcome::Restarted,
                    reasons,
                    restart: Some(restart),
                    ..Default::default()
                }
            }
        };
        Ok(Reloaded { milliseconds: started.elapsed().as_millis(), ..reloaded })
    }

    /// Goes on after an error in the sources, since the next save may correct it.
    fn at_each_save(&self, cx: &Context, deadline: Instant) -> Result<Reloaded> {
        let progress = &cx.host.progress;
        let mut watcher = Watcher::of_projects(xamine_reload::projects_of(&mut connect(cx)?)?);
        let (mut last, mut earlier) = (Ok(Reloaded::default()), Vec::new());
        let mut is_watching = false;
        while !is_watching || watcher.wait(deadline, SAVED_WITHIN, progress)?.is_some() {
            let result = self.once(cx);
            let lines = match &result {
                Err(error)
                    if !matches!(error.code, ErrorCode::BuildFailed | ErrorCode::RestartNeeded)
                        && !error.is_busy() =>
                {
                    return result;
                }
                Ok(reloaded) if reloaded.outcome == ReloadOutcome::Unchanged && last.is_ok() => {
                    Vec::new()
                }
                _ => summary(&result),
            };
            if !lines.is_empty() {
                lines.iter().for_each(|line| progress.report(line));
                let before = std::mem::replace(&mut last, result);
                if !before.as_ref().is_ok_and(|own| own.outcome == ReloadOutcome::Unchanged) {
                    earlier.extend(summary(&before).into_iter().take(1));
                }
            }
            if !std::mem::replace(&mut is_watching, true) {
                progress.report("watching for changes");
            }
        }
        let earlier = earlier.split_off(earlier.len().saturating_sub(RELOADS_KEPT));
        last.map(|reloaded| Reloaded { earlier, ..reloaded })
    }
}

fn connect(cx: &Context) -> Result<App> {
    App::connect(
        &session_of_an_app(cx)?,
        ConnectOptions {
            timeout: cx.timeout_or(DEFAULT_TIMEOUT),
            window: None,
            ..cx.connect_options()
        },
    )
}

fn summary(result: &Result<Reloaded>) -> Vec<String> {
    match result {
        Ok(reloaded) => reloaded.lines(),
        Err(error) => chain!([error.message.clone()], error.details.lines.clone()).collect(),
    }
}

impl Reloaded {
    fn of(Applied { files, report, solved_problems }: Applied) -> Self {
        let mut effect_lines = report.effect_lines();
        let mut notes = report.notes;
        if !report.settled {
            notes.push(
                "the app is busy, so what has changed is unknown: xamine snapshot".to_owned(),
            );
            effect_lines.extend(notes.last().cloned());
        }
        Self {
            outcome: ReloadOutcome::Reloaded,
            files: files.iter().map(|file| paths::shown(file)).collect(),
            changes: report.changes,
            omitted_changes: report.omitted_changes,
            beyond_outline: report.beyond_outline,
            problems: report.problems,
            solved_problems,
            notes,
            effect_lines,
            ..Default::default()
        }
    }
}

impl Report for Reloaded {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.earlier.clone();
        match self.outcome {
            ReloadOutcome::Unchanged => lines.push("nothing has changed".to_owned()),
            ReloadOutcome::Reloaded => lines.push(format!(
                "reloaded {} in {} ms",
                self.files.join(", "),
                self.milliseconds
            )),
            ReloadOutcome::Restarted => {
                let starts = chain!(["restarted, because"], std::iter::repeat("and because"));
                lines.extend(
                    starts.zip(&self.reasons).map(|(start, reason)| format!("{start} {reason}")),
                );
            }
        }
        lines.extend(self.beyond_outline.as_ref().map(BeyondOutline::to_string));
        lines.extend(self.effect_lines.iter().cloned());
        match self.solved_problems.len() {
            0 => {}
            number => lines.push(format!(
                "{} {} gone",
                count(number, "binding error"),
                if number == 1 { "is" } else { "are" }
            )),
        }
        lines.extend(self.restart.iter().flat_map(Report::lines));
        lines
    }

    fn failure(&self) -> Option<Error> {
        self.restart.as_ref()?.failure()
    }
}
