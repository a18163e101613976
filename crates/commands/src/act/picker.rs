use std::{env, ops::RangeInclusive};

use xamine_base::{random, text::quote};
use xamine_driver::Attempt;
use xamine_protocol::{
    PickOutcome, PickState, PickStatus, PickerCall, PickerOperation, PreparePickCall, REDACTED,
    TakePickCall,
};

use crate::prelude::*;

pub const TTL_MS: RangeInclusive<u32> = 100..=300_000;

/// Answer the app's file dialogs: beforehand, or one that is open.
///
/// `prepare` gives the next dialog its result, once; `result` says what became of that, and uses it up.
/// The others wait for a dialog of the system's in the app's own process; `fill` is `enter` and `confirm`. A dialog that
/// the framework draws itself is an ordinary window. The name is read back before the dialog is confirmed, and only
/// the file that you named is overwritten. Paths are not printed unless --show-path asks.
#[derive(Debug, Clone, clap::Args)]
pub struct Picker {
    /// What to do
    pub operation: Operation,
    /// The file or folder that is picked
    #[arg(required_if_eq_any([("operation", "fill"), ("operation", "enter")]))]
    pub path: Option<PathBuf>,
    /// For prepare; the last two give a path at which there is nothing
    #[arg(long, default_value = "success", value_parser = choice::<PickOutcome>())]
    pub outcome: PickOutcome,
    /// Milliseconds for which a prepared result holds
    #[arg(long, default_value_t = 30_000, between = TTL_MS)]
    pub ttl: u32,
    /// Ties a result to its prepare
    #[arg(long)]
    pub id: Option<String>,
    /// Print the path
    #[arg(long)]
    pub show_path: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Operation {
    Prepare,
    Result,
    Find,
    Fill,
    Enter,
    Confirm,
    Cancel,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Picked {
    Status(PickStatus),
    Dialog { action: &'static str, title: String },
}

impl Command for Picker {
    const NAME: &str = "picker";
    const GROUP: Group = Group::Act;
    type Output = Picked;

    fn run(mut self, cx: &Context) -> Result<Picked> {
        self.path = self.path.as_deref().map(paths::absolute).transpose()?;
        let mut app = cx.app()?;
        let picked = match self.operation {
            Operation::Prepare => self.shown(self.prepare(&mut app)?),
            Operation::Result => {
                return Ok(self.shown(app.call(TakePickCall { id: self.id.clone(), peek: false })?));
            }
            Operation::Find => return self.operate(&mut app, PickerOperation::Find, "found"),
            Operation::Fill => self.operate(&mut app, PickerOperation::Fill, "filled")?,
            Operation::Enter => self.operate(&mut app, PickerOperation::Enter, "entered")?,
            Operation::Confirm => self.operate(&mut app, PickerOperation::Confirm, "confirmed")?,
            Operation::Cancel => self.operate(&mut app, PickerOperation::Cancel, "cancelled")?,
        };
        super::journal_entry(cx, &self).save(&mut app, None)?;
        Ok(picked)
    }

    fn arguments(&self) -> Arguments {
        Arguments::default()
            .subject("operation", Some(self.operation))
            .path("path", self.path.as_deref())
            .setting("outcome", [self.outcome])
            .setting("ttl", [self.ttl])
            .setting("id", &self.id)
            .flag("show_path", self.show_path)
    }

    fn access(&self) -> Access {
        if self.changes_app() { Access::Input } else { Access::Read }
    }

    fn changes_app(&self) -> bool {
        !matches!(self.operation, Operation::Result | Operation::Find)
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::Input.of("path", &mut self.path)]
    }
}

impl Picker {
    pub fn new(operation: Operation) -> Self {
        Self {
            operation,
            path: None,
            outcome: PickOutcome::Success,
            ttl: 30_000,
            id: None,
            show_path: false,
        }
    }

    fn prepare(&self, app: &mut App) -> Result<PickStatus> {
        let nowhere =
            || Ok::<_, Error>(env::temp_dir().join(format!("xamine-{}", random::name()?)));
        let outcome = self.outcome;
        let path = match (outcome, self.path.clone()) {
            (PickOutcome::Cancelled, _) => PathBuf::new(),
            (PickOutcome::Success, Some(path)) => path,
            (PickOutcome::Success, None) => {
                return Err(Error::invalid_argument("a successful pick needs a path")
                    .hint("xamine picker prepare PATH"));
            }
            (PickOutcome::DeletedPath, path) => path.map_or_else(nowhere, Ok)?,
            (PickOutcome::UnavailablePath, path) => {
                path.map_or_else(|| nowhere().map(|folder| folder.join("file")), Ok)?
            }
        };
        let (what, must_be_missing) = match outcome {
            PickOutcome::DeletedPath => ("the path", Some(path.as_path())),
            PickOutcome::UnavailablePath => ("the path's folder", path.parent()),
            _ => ("", None),
        };
        if must_be_missing.is_some_and(|path| path.symlink_metadata().is_ok()) {
            return Err(error!(
                InvalidArgument,
                "{what} exists, and Xamine deletes nothing of yours"
            )
            .hint("leave the path out, or name one that is missing"));
        }
        let path = app.session().run().path_as_seen(&path)?;
        app.call(PreparePickCall {
            id: self.id.clone().unwrap_or_default(),
            outcome,
            path,
            ttl_ms: self.ttl,
        })
    }

    fn operate(
        &self,
        app: &mut App,
        operation: PickerOperation,
        action: &'static str,
    ) -> Result<Picked> {
        let path = match &self.path {
            Some(path) => app.session().run().path_as_seen(path)?,
            None => String::new(),
        };
        let none = || {
            error!(NodeNotFound, "no file dialog of the system's is open in the app").hint("xamine snapshot shows one that the framework draws; picker prepare answers any, before it opens")
        };
        let title = app.retry(|app| {
            let title = app.call(PickerCall::default())?.title;
            Ok(title.map_or_else(|| Attempt::NotYet(none()), Attempt::Done))
        })?;
        if operation != PickerOperation::Find {
            app.reset_deadline();
            let hint = "check the path; xamine picker cancel closes the dialog";
            let reply =
                app.call(PickerCall { operation, path }).map_err(|error| error.hint(hint))?;
            reply.title.ok_or_else(none)?;
            app.settle_after_change()?;
        }
        Ok(Picked::Dialog { action, title })
    }

    fn shown(&self, status: PickStatus) -> Picked {
        Picked::Status(PickStatus {
            path: status.path.map(|path| if self.show_path { path } else { REDACTED.to_owned() }),
            ..status
        })
    }
}

impl Report for Picked {
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Dialog { action, title } => {
                let place = if *action == "entered" { " the path in" } else { "" };
                vec![format!("{action}{place} the file dialog {}", quote(title))]
            }
            Self::Status(PickStatus { state, outcome, path, .. }) => {
                let path = path.as_ref().filter(|path| *path != REDACTED);
                vec![format!("{state}{}{}", prefixed(": ", outcome.as_ref()), prefixed(" ", path))]
            }
        }
    }

    fn failure(&self) -> Option<Error> {
        let Self::Status(status) = self else { return None };
        let (reason, message) = match status.state {
            PickState::Prepared | PickState::Delivered => return None,
            PickState::NotPrepared => {
                ("not_prepared", "no result is prepared, or it has been used up")
            }
            PickState::Expired => {
                ("expired", "the prepared result expired before a dialog took it")
            }
            PickState::Failed => ("failed", status.failure.as_deref().unwrap_or_default()),
        };
        Some(
            Error::new(ErrorCode::OutcomeNotReached, message)
                .reason(reason)
                .hint("xamine picker prepare gives the next dialog a result"),
        )
    }
}
