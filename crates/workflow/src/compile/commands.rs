//! Prepares a typed command as a step. It is treated the same whether it came from a line or from an action.

use xamine_base::paths::resolve;
use xamine_commands::{
    Group, Invocation, PathArgument, PathRole,
    act::{Act, clipboard::Clipboard, custom},
    experiment::frames::Frames,
    look::{audit::Audit, measured::MeasuredLines},
};
use xamine_protocol::Access;

use super::Compiler;

impl Compiler<'_> {
    /// Checks the command against the policy, and makes its paths absolute. Mistakes call it `name`.
    pub fn prepare(&mut self, invocation: &mut Invocation, key: &str, name: &str) {
        let has_request = |audit: &Audit| audit.request.is_some() || audit.inline.is_some();
        if invocation.is::<Act>() || invocation.downcast().is_some_and(has_request) {
            let message = "a step cannot hold further steps or requests";
            self.hinted_mistake(key, message, "write them out in this file");
        }
        self.needs_mutation |= invocation.command.access() == Access::Mutate;
        if let Some(Frames { action: Some(action), .. }) = invocation.downcast_mut() {
            self.prepare_filmed(action, key);
        } else if let Some(measured) = MeasuredLines::of(invocation) {
            for command in &mut measured.commands {
                self.prepare(command, key, command.definition.name);
            }
        } else if invocation.command.changes_app() || invocation.is::<Clipboard>() {
            // Even a read of the clipboard may put the user's own data into the evidence.
            self.check_allowed(invocation, key, name);
        }
        self.resolve_paths(invocation, key);
        self.set_consent(invocation);
    }

    fn prepare_filmed(&mut self, action: &mut Invocation, key: &str) {
        let takes_pictures =
            action.command.paths().iter().any(|path| path.role == PathRole::Picture);
        if takes_pictures || action.definition.group == Group::Look {
            let message = "frames cannot run this line in a workflow";
            self.hinted_mistake(key, message, "give the step itself frameOffsetsMs");
        } else {
            self.prepare(action, key, action.definition.name);
        }
    }

    fn resolve_paths(&mut self, invocation: &mut Invocation, key: &str) {
        let default_picture =
            self.paths.run.join(format!("{}-{}.png", invocation.definition.name, self.step_count));
        for PathArgument { role, path, .. } in invocation.command.paths() {
            if role == PathRole::Picture && path.is_none() {
                *path = Some(default_picture.clone());
            }
            let Some(path) = path else { continue };
            *path = resolve(&self.base, &path.to_string_lossy());
            match role {
                PathRole::Input => {}
                PathRole::Picture => self.check_picture_path(key, path),
                PathRole::PictureFolder => self.check_output_path(key, path),
                PathRole::UnredactedOutput if self.paths.root.is_none() => {}
                PathRole::UnredactedOutput => self.hinted_mistake(
                    key,
                    "a policy cannot redact the file that this command writes",
                    "leave the option out; the step's result is in the report",
                ),
            }
        }
    }

    /// The workflow decides whether a destructive custom action may run, whatever the line says.
    /// If it relies on isolation, the gate checks that when the step runs.
    pub fn set_consent(&self, invocation: &mut Invocation) {
        if let Some(action) = invocation.downcast_mut::<custom::Action>() {
            let policy = self.request.evidence.policy.as_ref();
            action.allow_destructive = (self.request.allow_destructive || self.is_isolated)
                && policy.is_none_or(|policy| policy.allow_destructive_actions);
        }
    }
}
