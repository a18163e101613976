//! The steps of a reload that concern C#.

use xamine_base::prelude::*;
use xamine_deltas::{Prepared, RestartReason, Update};

use super::Reloader;
use crate::{
    Reason, generated,
    verdict::{SourceError, Stop},
};

/// The errors that a generated member causes if the view's code has one of that name.
const NAME_CLASHES: [&str; 3] = ["CS0102", "CS0111", "CS0229"];

impl Reloader<'_> {
    pub(super) fn compile_code(&mut self) -> Result<Option<Update>, Stop> {
        let mut files = self.edits.code_since_build(&self.running)?;
        if files.is_empty() && self.edits.code.is_empty() {
            return Ok(None);
        }
        let members = generated::view_members(self.app, &self.xaml, &self.running, &self.code)?;
        if self.edits.code.is_empty() && members.is_empty() {
            return Ok(None);
        }
        let has_generated = !members.is_empty();
        files.extend(members);
        match xamine_deltas::prepare(self.app, &files)? {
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
                    generated::is_generated(error.file.as_ref())
                        || self.xaml.documents.edited.contains(Path::new(&error.file))
                        || (has_generated && NAME_CLASHES.contains(&error.code.as_str()))
                }) =>
            {
                Err(Reason::of_app("only a build can make the code that an edited view needs")
                    .into())
            }
            Prepared::Errors(errors) => {
                let errors = errors.into_iter().map(|error| SourceError {
                    message: format!("{}: {}", error.code, error.message),
                    file: error.file.into(),
                    line: error.line,
                    column: error.column,
                });
                Err(errors.collect_vec().into())
            }
        }
    }

    pub(super) fn apply_code(&mut self, update: Update) -> Result<(), Stop> {
        self.notes.extend(update.not_run_again());
        if let Some(refusal) = update.apply(self.app)? {
            return Err(self.reason_of(refusal).into());
        }
        Ok(self.note_code()?)
    }

    pub(super) fn note_code(&mut self) -> Result<()> {
        let code = self.edits.code.iter().map(|(file, bytes)| (file.as_path(), bytes.as_deref()));
        self.running.note_texts(code)
    }

    fn reason_of(&self, reason: RestartReason) -> Reason {
        match (
            reason.file.filter(|file| generated::is_users(file, self.app)),
            self.edits.code.keys().next(),
        ) {
            (Some(file), _) => Reason::at(&file, reason.line, reason.message),
            (None, Some(first)) => Reason::in_file(first, reason.message),
            (None, None) => Reason::of_app(reason.message),
        }
    }

    /// Code cannot be taken back, so the reply must not say that the app is as it was.
    pub(super) fn after_code(&self, stop: Stop) -> Stop {
        let code = match self.edits.code.is_empty() {
            true => "the view's generated code".to_owned(),
            false => self.edits.code.keys().map(|file| paths::shown(file)).join(", "),
        };
        match stop {
            Stop::Failed(error) if error.code == ErrorCode::BuildFailed => Stop::Failed(Error {
                message: format!("the XAML has an error and was not applied; {code} was"),
                ..error
            }),
            Stop::Restart(reasons) => Stop::Restart(
                [reasons, vec![Reason::of_app(format!("only {code} was applied"))]].concat(),
            ),
            Stop::Failed(error) => Stop::Failed(error.lines([format!("{code} was applied")])),
        }
    }
}
