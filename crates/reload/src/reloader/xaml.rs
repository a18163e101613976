//! The steps of a reload that concern XAML.

use xamine_base::{prelude::*, text::has_word};
use xamine_deltas::Update;
use xamine_protocol::{PatchFailure, PatchFailureCause, PatchXamlCall};
use xamine_session::wine::unix_path;

use super::Reloader;
use crate::{
    Reason,
    patches::Patches,
    verdict::{SourceError, Stop},
};

impl Reloader<'_> {
    pub(super) fn patches(&mut self) -> Result<Patches, Stop> {
        Patches::of(self.app, &mut self.xaml, &self.running, &self.code)
    }

    /// Checks the markup before a step that cannot be undone. It cannot yet use what the update adds.
    pub(super) fn check_xaml(
        &mut self,
        patches: &Patches,
        update: Option<&Update>,
    ) -> Result<(), Stop> {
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

    pub(super) fn apply_xaml(&mut self, patches: Patches) -> Result<(), Stop> {
        if self.xaml.changed.is_empty() {
            return Ok(());
        }
        self.app.reset_deadline();
        // If the reply is lost, the next reload must restart the app, or it could apply this patch twice.
        self.running
            .set_restart_reason(Some(&Reason::of_app("an earlier reload has not ended")))?;
        let reply = match self.app.call(patches.call.clone()) {
            Err(error) if error.code == ErrorCode::DispatcherBusy => {
                return Err(self.running.set_restart_reason(None).err().unwrap_or(error).into());
            }
            reply => reply?,
        };
        if let Some(failure) = reply.failure {
            let is_undone = !failure.is_partly_applied;
            let stop = stop_for(failure);
            match &stop {
                Stop::Restart(reasons) if !is_undone => {
                    self.running.set_restart_reason(reasons.first())?
                }
                _ => self.running.set_restart_reason(None)?,
            }
            return Err(stop);
        }
        let texts =
            self.edits.xaml.iter().map(|(file, bytes)| (file.as_path(), Some(bytes.as_slice())));
        self.running.note_texts(texts)?;
        self.running.set_restart_reason(None)?;
        self.has_untyped_bindings = reply.has_untyped_bindings;
        self.notes.extend(patches.notes(&reply, |file| self.xaml.changed.contains_key(file)));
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
