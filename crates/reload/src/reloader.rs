//! One reload: find the edits, check them all, and only then change the app.

mod code;
mod xaml;

use xamine_base::{prelude::*, text::count};
use xamine_driver::{
    App,
    action::{ActionReport, Comparison},
    problem::{Problem, Severity},
};
use xamine_protocol::{Access, ChangeStatus, HistoryCall, LockCall, ResetCall};
use xamine_session::Origin;

use crate::{
    Applied, Reason, Verdict, code_texts::CodeTexts, edits::Edits, problems::Problems,
    running::RunningSources, verdict::Stop, xaml_files::XamlFiles,
};

struct Reloader<'r> {
    app: &'r mut App,
    running: RunningSources,
    edits: Edits,
    xaml: XamlFiles,
    code: CodeTexts,
    notes: Vec<String>,
    has_untyped_bindings: bool,
}

/// Holds the session's input lock for as long as `app` stays connected.
pub fn reload(app: &mut App) -> Result<Verdict> {
    let is_launched = matches!(app.session().origin(), Origin::Launched(_));
    if matches!(app.session().origin(), Origin::Attached) && app.welcome().access < Access::Mutate {
        return Err(error!(MutationDisabled, "a reload changes the app, and this session may not")
            .hint(format!("xamine attach {} --enable-mutation", app.session().name)));
    }
    app.call(LockCall { held: true })?;
    let running = RunningSources::open(app)?;
    let verdict = Edits::find(&running, is_launched).and_then(|edits| {
        let (xaml, code) =
            (XamlFiles::read(app, &running, &edits)?, CodeTexts::new(edits.sources.clone()));
        Reloader { app, running, edits, xaml, code, notes: Vec::new(), has_untyped_bindings: false }
            .run()
    });
    match verdict {
        Ok(verdict) => Ok(verdict),
        Err(Stop::Restart(reasons)) => Ok(Verdict::NeedsRestart(reasons)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

impl Reloader<'_> {
    fn run(mut self) -> Result<Verdict, Stop> {
        let files = self.edits.files();
        if files.is_empty() {
            self.running.note_current(self.edits.sources, self.edits.unix_millis)?;
            return Ok(Verdict::Unchanged);
        }
        let update = self.compile_code()?;
        self.app.reset_deadline();
        let patches = self.patches()?;
        let problems_before = Problems::read(self.app)?;
        if update.is_some() || self.has_experiments()? {
            self.check_xaml(&patches, update.as_ref())?;
        }
        let comparison = Comparison::begin(self.app)?;
        let reset = self.undo_experiments()?;
        let applied = match update {
            // The markup may name what the code adds, so its patches are made again.
            Some(update) => self.apply_code(update).and_then(|()| {
                self.patches()
                    .and_then(|patches| self.apply_xaml(patches))
                    .map_err(|stop| self.after_code(stop))
            }),
            None if self.edits.code.is_empty() => self.apply_xaml(patches),
            None => self.apply_xaml(patches).and_then(|()| Ok(self.note_code()?)),
        };
        match applied {
            Err(Stop::Failed(error)) => return Err(error.lines(reset).into()),
            Err(Stop::Restart(mut reasons)) => {
                reasons.extend(reset.map(Reason::of_app));
                return Err(Stop::Restart(reasons));
            }
            Ok(()) => {}
        }
        self.notes.extend(reset);
        self.running.note_current(self.edits.sources.clone(), self.edits.unix_millis)?;
        self.report(files, comparison, &problems_before)
    }

    fn report(
        self,
        files: Vec<PathBuf>,
        comparison: Comparison,
        before: &Problems,
    ) -> Result<Verdict, Stop> {
        self.app.reset_deadline();
        let observed =
            comparison.finish(self.app).and_then(|report| Ok((report, Problems::read(self.app)?)));
        let (mut report, mut solved_problems) = match observed {
            Ok((report, after)) => {
                (ActionReport { problems: after.not_in(before), ..report }, before.not_in(&after))
            }
            Err(error) if error.is_busy() => {
                (ActionReport { settled: false, ..Default::default() }, Vec::new())
            }
            Err(error) => return Err(error.context("the edits were applied, and then").into()),
        };
        let is_binding_error =
            |problem: &&Problem| problem.severity == Severity::Error && problem.element.is_some();
        // The whole file compiled, so a new binding error comes from loading its bindings without their types.
        if self.has_untyped_bindings
            && let Some(problem) = report.problems.iter().find(is_binding_error)
        {
            let reason = Reason::of_app(format!(
                "a binding works only with its compiled type: {}",
                problem.message
            ));
            self.running.set_restart_reason(Some(&reason))?;
            return Err(reason.into());
        }
        report.notes.extend(self.notes);
        solved_problems.retain(|problem| problem.element.is_some());
        self.app.forget_problems(&solved_problems)?;
        Ok(Verdict::Applied(Box::new(Applied { files, report, solved_problems })))
    }

    fn has_experiments(&mut self) -> Result<bool> {
        let may_have = self.app.welcome().access == Access::Mutate && !self.xaml.changed.is_empty();
        Ok(may_have
            && self
                .app
                .call(HistoryCall {})?
                .changes
                .iter()
                .any(|change| change.status == ChangeStatus::Active))
    }

    /// What `set` has changed would hide the edit, and a restart would drop it too. Returns the note that says so.
    fn undo_experiments(&mut self) -> Result<Option<String>> {
        if !self.has_experiments()? {
            return Ok(None);
        }
        let undone = self.app.call(ResetCall::default())?.changes.len();
        Ok(Some(format!("reset {}, which could hide the edit", count(undone, "experiment"))))
    }
}
