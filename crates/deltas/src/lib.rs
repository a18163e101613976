//! Applies edits of C# files to a running app.
//!
//! The delta compiler turns an edit into deltas, and the probe applies them. The app's own count of its updates says
//! which of them it has, so nothing is lost if either process is interrupted.

mod compiler;
mod history;
mod membership;
mod notes;
mod reasons;

use std::fs;

use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_protocol::{ApplyDeltasCall, CodeStateCall, CompileReply, MethodName};
use xamine_session::DeltaCompiler;

use compiler::Compilation;
use history::{AppliedUpdate, History};

/// Xamine's own additions to a project are in this folder of it, though not on disk.
pub const GENERATED_FOLDER: &str = "obj/xamine";

/// A C# file that differs from the build.
#[derive(Debug, Clone, PartialEq)]
pub struct CodeFile {
    pub path: PathBuf,
    /// A new file has none.
    pub built: Option<Vec<u8>>,
    /// A deleted file has none.
    pub current: Option<Vec<u8>>,
}

pub enum Prepared {
    /// The app already runs this code.
    Unchanged,
    Errors(Vec<xamine_protocol::CodeDiagnostic>),
    NeedsRestart(Vec<RestartReason>),
    Ready(Update),
}

#[derive(Debug, Clone, PartialEq)]
pub struct RestartReason {
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
    /// This is a clause that can follow "restarted, because".
    pub message: String,
}

/// Compiled changes that the app does not have yet. Dropping this discards them.
pub struct Update {
    reply: Box<CompileReply>,
    history: History,
    applied: AppliedUpdate,
    _lock: fs::File,
}

/// `files` are all that differ from the build now. The list may be empty after an earlier reload.
pub fn prepare(app: &mut App, files: &[CodeFile]) -> Result<Prepared> {
    let (session, progress) = (&app.session().clone(), &app.progress().clone());
    let run = session.run();
    let compiler = DeltaCompiler::of(&run);
    let restart = |message: &str| Ok(Prepared::NeedsRestart(vec![RestartReason::new(message)]));
    if files.is_empty() && !History::exists(&compiler.folder) {
        return Ok(Prepared::Unchanged);
    }
    if !compiler.has_build() {
        return restart("Xamine did not build the app, so it cannot reload its C#");
    }
    if !app.can(MethodName::ApplyDeltas) {
        return restart("the app holds an older probe, which cannot reload");
    }

    let lock = files::lock(&compiler.folder.join("lock"), "waiting for another reload", progress)?;
    app.reset_deadline();
    let state = app.call(CodeStateCall {})?;
    let Some(history) = History::read(&compiler.folder, state.updates)? else {
        return restart(reasons::LOST_HISTORY);
    };
    let mut changed = history.store(files)?;
    let unplaced = membership::place_new_files(&mut changed, || compiler.build())?;
    if !unplaced.is_empty() {
        return Ok(Prepared::NeedsRestart(unplaced));
    }
    if history.ends_with(&changed) && !reasons::leaves_code_unknown(state.refusal) {
        return Ok(Prepared::Unchanged);
    }
    if let Some(refusal) = state.refusal {
        return Ok(Prepared::NeedsRestart(vec![reasons::of_refusal(refusal, "")]));
    }

    let capabilities = state.capabilities;
    let compilation = Compilation { compiler, run, history: &history, capabilities, progress };
    let reply = compilation.compile(&changed)?;
    // The compiler's time is not the app's.
    app.reset_deadline();
    Ok(if !reply.errors.is_empty() {
        Prepared::Errors(reply.errors.into_iter().dedup().collect())
    } else if !reply.obstacles.is_empty() {
        Prepared::NeedsRestart(reply.obstacles.iter().map(reasons::of_obstacle).dedup().collect())
    } else if reply.deltas.is_empty() && reply.moves.is_empty() {
        Prepared::Unchanged
    } else {
        let applied = AppliedUpdate { changed, digest: reply.digest.clone() };
        Prepared::Ready(Update { reply: Box::new(reply), history, applied, _lock: lock })
    })
}

impl Update {
    /// The simple names of the types and members that it adds, generated ones too.
    pub fn added_names(&self) -> &[String] {
        &self.reply.added_names
    }

    /// The simple names of the types and members that it removes. Using one would throw.
    pub fn removed_names(&self) -> &[String] {
        &self.reply.removed_names
    }

    /// Says what the running app will not see, in one line each.
    pub fn not_run_again(&self) -> Vec<String> {
        notes::lines(&self.reply.past_code)
    }

    /// Returns the reason if the app refused the update.
    pub fn apply(self, app: &mut App) -> Result<Option<RestartReason>> {
        let CompileReply { deltas, outdated_names, moves, .. } = *self.reply;
        let earlier_updates = self.history.count();
        // This goes first, because an update that the app lacks is dropped when the history is next read.
        self.history.append(self.applied)?;
        let reply = app.call(ApplyDeltasCall { earlier_updates, deltas, outdated_names, moves })?;
        Ok(reply.refusal.map(|refusal| reasons::of_refusal(refusal, &reply.detail)))
    }
}
