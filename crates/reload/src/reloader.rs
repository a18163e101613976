//! One reload: find the edits, check them all, and only then change the app.

use xamine_base::{prelude::*, text::count};
use xamine_deltas::{Prepared, RestartReason, Update};
use xamine_driver::{
    App,
    action::{ActionReport, Comparison},
    problem::{Problem, Severity},
};
use xamine_protocol::{
    Access, ChangeStatus, HistoryCall, LockCall, PatchFailure, PatchFailureCause, PatchXamlCall,
    ResetCall,
};
use xamine_session::{Origin, wine::unix_path};
use xamine_xaml::diff::has_word;

use crate::{
    Applied, Reason, Verdict,
    edits::Edits,
    fields::{self, CodeTexts},
    patches::Patches,
    problems::Problems,
    running::Running,
    verdict::{SourceError, Stop},
    xaml_files::XamlFiles,
};

/// The errors that a generated member causes if the view's code has one of that name.
const NAME_CLASHES: [&str; 3] = ["CS0102", "CS0111", "CS0229"];

struct Reloader<'r> {
    app: &'r mut App,
    running: Running,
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
    let running = Running::open(app)?;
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
            self.try_xaml(&patches, update.as_ref())?;
        }
        let comparison = Comparison::begin(self.app)?;
        self.undo_experiments()?;
        if let Some(update) = update {
            self.apply_code(update)?;
            // The markup may name what the code has just added.
            self.patches()
                .and_then(|patches| self.apply_xaml(patches))
                .map_err(|stop| self.after_code(stop))?;
        } else {
            self.apply_xaml(patches)?;
            self.note_code()?;
        }
        self.running.note_current(self.edits.sources, self.edits.unix_millis)?;

        self.app.reset_deadline();
        let observed = comparison
            .finish(self.app)
            .and_then(|report| Ok((report, Some(Problems::read(self.app)?))));
        let (mut report, problems) = match observed {
            Err(error) if error.is_busy() => {
                (ActionReport { settled: false, ..Default::default() }, None)
            }
            observed => {
                observed.map_err(|error| error.context("the edits were applied, and then"))?
            }
        };
        report.notes.extend(self.notes);
        let mut solved_problems = Vec::new();
        if let Some(problems) = problems {
            report.problems = problems.not_in(&problems_before);
            let is_binding_error = |problem: &&Problem| {
                problem.severity == Severity::Error && problem.element.is_some()
            };
            // The whole file has compiled, so such an error comes from the loss of the types.
            if let Some(problem) =
                report.problems.iter().find(is_binding_error).filter(|_| self.has_untyped_bindings)
            {
                let reason = Reason::of_app(format!(
                    "a binding works only with its compiled type: {}",
                    problem.message
                ));
                self.running.set_doubt(Some(&reason))?;
                return Err(reason.into());
            }
            solved_problems = problems_before.not_in(&problems);
            solved_problems.retain(|problem| problem.element.is_some());
        }
        Ok(Verdict::Applied(Box::new(Applied { files, report, solved_problems })))
    }

    fn compile_code(&mut self) -> Result<Option<Update>, Stop> {
        let mut files = self.edits.code_since_build(&self.running)?;
        if files.is_empty() && self.edits.code.is_empty() {
            return Ok(None);
        }
        let generated = fields::generated_code(self.app, &self.xaml, &self.running, &self.code)?;
        if self.edits.code.is_empty() && generated.is_empty() {
            return Ok(None);
        }
        let has_generated = !generated.is_empty();
        files.extend(generated);
        let (session, progress) = (self.app.session().clone(), self.app.progress().clone());
        match xamine_deltas::prepare(&session, self.app, &files, &progress)? {
            Prepared::Unchanged => Ok(None),
            Prepared::Ready(update) => {
                self.xaml.require_unused(update.removed_names()).map(|()| Some(update))
            }
            Prepared::NeedsRestart(reasons) => {
                Err(Stop::Restart(reasons.into_iter().map(|own| self.reason_of(own)).collect()))
            }
            Prepared::Errors(errors)
                if errors.iter().any(|error| {
                    // What the build has generated from a view's old text has that view's file as its position.
                    fields::is_generated(&error.file)
                        || self.xaml.documents.edited.contains(&error.file)
                        || (has_generated && NAME_CLASHES.contains(&error.code.as_str()))
                }) =>
            {
                Err(Reason::of_app("only a build can make the code that an edited view needs")
                    .into())
            }
            Prepared::Errors(errors) => {
                let errors = errors.into_iter().map(|error| SourceError {
                    message: format!("{}: {}", error.code, error.message),
                    file: error.file,
                    line: error.line,
                    column: error.column,
                });
                Err(errors.collect_vec().into())
            }
        }
    }

    fn patches(&mut self) -> Result<Patches, Stop> {
        Patches::of(self.app, &mut self.xaml, &self.running, &self.code)
    }

    /// Checks the markup before a step that cannot be undone. It cannot yet use what the update adds.
    fn try_xaml(&mut self, patches: &Patches, update: Option<&Update>) -> Result<(), Stop> {
        if patches.call.units.is_empty() {
            return Ok(());
        }
        let trial = PatchXamlCall { is_trial: true, patches: Vec::new(), ..patches.call.clone() };
        let Some(failure) = self.app.call(trial)?.failure else { return Ok(()) };
        let line = failure.source.as_ref().and_then(|source| {
            let document = self.xaml.documents.loaded.get(Path::new(&source.file))?;
            document.text.lines().nth(source.line.checked_sub(1)? as usize)
        });
        let is_mentioned = |name: &String| {
            line.into_iter().chain([failure.message.as_str()]).any(|text| has_word(text, name))
        };
        let has_new_view = self.xaml.changed.values().any(Option::is_none);
        if update
            .is_some_and(|update| has_new_view || update.added_names().iter().any(is_mentioned))
        {
            return Ok(());
        }
        Err(stop_for(failure))
    }

    fn apply_code(&mut self, update: Update) -> Result<(), Stop> {
        self.notes.extend(update.not_run_again());
        if let Some(refusal) = update.apply(self.app)? {
            return Err(self.reason_of(refusal).into());
        }
        Ok(self.note_code()?)
    }

    fn note_code(&mut self) -> Result<()> {
        let code = self.edits.code.iter().map(|(file, bytes)| (file.as_path(), bytes.as_deref()));
        self.running.note_texts(code)
    }

    fn apply_xaml(&mut self, patches: Patches) -> Result<(), Stop> {
        if self.xaml.changed.is_empty() {
            return Ok(());
        }
        self.app.reset_deadline();
        // A patch that has arrived unnoticed would be applied a second time.
        self.running.set_doubt(Some(&Reason::of_app("an earlier reload has not ended")))?;
        let reply = match self.app.call(patches.call.clone()) {
            Err(error) if error.code == ErrorCode::DispatcherBusy => {
                return Err(self.running.set_doubt(None).err().unwrap_or(error).into());
            }
            reply => reply?,
        };
        if let Some(failure) = reply.failure {
            let is_undone = !failure.is_partly_applied;
            let stop = stop_for(failure);
            match &stop {
                Stop::Restart(reasons) if !is_undone => self.running.set_doubt(reasons.first())?,
                _ => self.running.set_doubt(None)?,
            }
            return Err(stop);
        }
        let texts =
            self.edits.xaml.iter().map(|(file, bytes)| (file.as_path(), Some(bytes.as_slice())));
        self.running.note_texts(texts)?;
        self.running.set_doubt(None)?;
        self.has_untyped_bindings = reply.has_untyped_bindings;
        self.notes.extend(patches.notes(&reply, |file| self.xaml.changed.contains_key(file)));
        Ok(())
    }

    fn reason_of(&self, reason: RestartReason) -> Reason {
        match (
            reason.file.filter(|file| !fields::is_generated(file)),
            self.edits.code.keys().next(),
        ) {
            (Some(file), _) => Reason::at(&file, reason.line.unwrap_or(0), reason.message),
            (None, Some(first)) => Reason::at(first, 0, reason.message),
            (None, None) => Reason::of_app(reason.message),
        }
    }

    /// Code cannot be taken back, so the reply must not say that the app is as it was.
    fn after_code(&self, stop: Stop) -> Stop {
        let code = self.edits.code.keys().map(|file| paths::shown(file)).join(", ");
        match stop {
            Stop::Failed(error) if error.code == ErrorCode::BuildFailed => Stop::Failed(Error {
                message: format!("the XAML has an error and was not applied; {code} was"),
                ..error
            }),
            Stop::Restart(reasons) => Stop::Restart(
                [reasons, vec![Reason::of_app(format!("only {code} was applied"))]].concat(),
            ),
            other => other,
        }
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

    /// What `set` has changed would hide the edit, and a restart would drop it too.
    fn undo_experiments(&mut self) -> Result<()> {
        if self.has_experiments()? {
            let undone = self.app.call(ResetCall::default())?.changes.len();
            self.notes
                .push(format!("reset {}, which could hide the edit", count(undone, "experiment")));
        }
        Ok(())
    }
}

fn stop_for(failure: PatchFailure) -> Stop {
    let PatchFailure { cause, message, source, is_partly_applied } = failure;
    let source = source.unwrap_or_default();
    let file = &unix_path(&source.file);
    let reason = |message: String| Reason::at(file, source.line, message).into();
    match cause {
        _ if is_partly_applied => {
            reason(format!("the edit failed, and could not be undone: {message}"))
        }
        PatchFailureCause::ObjectNotFound => reason(format!(
            "code has moved or replaced this {}",
            if message.is_empty() { "object" } else { &message }
        )),
        PatchFailureCause::Unsupported => {
            reason(format!("the edit cannot be loaded in place: {message}"))
        }
        PatchFailureCause::Markup => vec![SourceError {
            file: file.clone(),
            line: source.line,
            column: source.column,
            message,
        }]
        .into(),
    }
}
