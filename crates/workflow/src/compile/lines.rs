//! Command lines as steps. Whether written out or made from an action, each passes the same gates.

use xamine_base::paths::resolve;
use xamine_session::CommandLine;

use super::{Compiler, LineKind, text::substitute};
use crate::plan::Work;

/// Stands for the first dash of a variable's value, which must not be taken for an option.
const GUARDED_DASH: char = '\u{e000}';

/// The arguments that are paths, and whether the command writes there.
const PATHS: [(&str, &str, bool); 11] = [
    ("audit", "run_index", true),
    ("screenshot", "out", true),
    ("states", "out", true),
    ("states", "each", true),
    ("frames", "out", true),
    ("frames", "each", true),
    ("audit", "out", true),
    ("changes", "out", true),
    ("set", "evidence", true),
    ("audit", "baseline", false),
    ("picker", "path", false),
];

impl Compiler<'_> {
    /// The command's name, and its work if the line is sound.
    pub(super) fn written_line(&mut self, text: &str) -> Option<(String, Option<Work>)> {
        let line = self.parsed(text)?;
        let name = line.command.clone();
        let is_plain_screenshot = name == "screenshot"
            && line.arguments.keys().all(|argument| matches!(argument.as_str(), "target" | "out"));
        let work = match self.command(line, "line", &name) {
            Some(Work::Command { line, .. }) if is_plain_screenshot => {
                let first = |argument: &str| line.arguments.get(argument)?.first();
                Some(Work::Screenshot {
                    target: first("target").and_then(|target| target.parse().ok()),
                    path: first("out").map(Into::into),
                })
            }
            work => work,
        };
        Some((name, work))
    }

    fn parsed(&mut self, text: &str) -> Option<CommandLine> {
        let words = self.commands.split(text).map_err(|error| self.refused("line", error)).ok()?;
        let mut guarded = |variable: &str| {
            let value = self.value_of("line", variable);
            value.strip_prefix("--").map_or(value.clone(), |rest| format!("{GUARDED_DASH}-{rest}"))
        };
        let words: Vec<_> = words.iter().map(|word| substitute(word, &mut guarded)).collect();
        let mut line =
            self.commands.parse(&words).map_err(|error| self.refused("line", error)).ok()?;
        line.arguments
            .values_mut()
            .flatten()
            .for_each(|value| *value = value.replace(&format!("{GUARDED_DASH}-"), "--"));
        Some(line)
    }

    pub(super) fn checked(
        &mut self,
        line: CommandLine,
        key: &str,
    ) -> Option<(CommandLine, LineKind)> {
        let kind = self.commands.check(&line).map_err(|error| self.refused(key, error)).ok()?;
        Some((line, kind))
    }

    /// `action` is the name under which a policy would allow it.
    pub(super) fn command(&mut self, line: CommandLine, key: &str, action: &str) -> Option<Work> {
        let (mut line, kind) = self.checked(line, key)?;
        let first = |argument: &str| {
            line.arguments.get(argument).and_then(|values| values.first()).map(String::as_str)
        };
        let changes = match line.command.as_str() {
            "wait" | "changes" => false,
            "action" => first("name").is_some(),
            "picker" => !matches!(first("operation"), Some("result" | "find")),
            "set" => !line.arguments.contains_key("dry_run"),
            _ => kind != LineKind::Look,
        };
        self.needs_mutation |=
            kind == LineKind::Experiment && !matches!(line.command.as_str(), "frames" | "changes");
        if line.command == "act"
            || ["request", "inline"].iter().any(|name| line.arguments.contains_key(*name))
        {
            self.fault(
                key,
                "a step cannot hold further steps or requests",
                "write them out in this file",
            );
        }
        if line.command == "frames" {
            // Its variables have been filled in.
            let inner = self.parsed(&first("line").unwrap_or_default().replace("${", "$${"))?;
            let (name, as_written) = (inner.command.clone(), inner.clone());
            if !matches!(self.command(inner, key, &name)?, Work::Command { line, .. } if line == as_written)
            {
                self.fault(
                    key,
                    "frames cannot run this line in a workflow",
                    "give the step itself frameOffsetsMs",
                );
            }
        } else if changes {
            self.check_allowed(key, action, &line);
        }
        for (_, argument, is_written) in
            PATHS.into_iter().filter(|(command, ..)| *command == line.command)
        {
            let is_picture = matches!(line.command.as_str(), "screenshot" | "states" | "frames");
            match line.arguments.get_mut(argument).and_then(|values| values.first_mut()) {
                Some(written) => {
                    let path = resolve(&self.base, written);
                    if is_picture && argument == "out" {
                        self.picture_path(key, path.clone());
                    } else if is_written {
                        self.check_output(key, &path, is_picture);
                    }
                    *written = path.display().to_string();
                }
                None if is_picture && argument == "out" => {
                    let path =
                        self.paths.run.join(format!("{}-{}.png", line.command, self.step_count));
                    line.arguments.insert(argument.to_owned(), vec![path.display().to_string()]);
                }
                None => {}
            }
        }
        Some(Work::Command {
            line: if changes { self.with_consent(line, key)? } else { line },
            changes,
        })
    }

    /// Whether a destructive custom action may run is for the workflow's gates to decide, whatever the line says.
    pub(super) fn with_consent(&mut self, mut line: CommandLine, key: &str) -> Option<CommandLine> {
        if line.command == "action" {
            line.arguments.shift_remove("allow_destructive");
            let policy_allows = self
                .request
                .evidence
                .policy
                .as_ref()
                .is_none_or(|policy| policy.allow_destructive_actions);
            line.arguments.extend(
                (self.allows_destructive() && policy_allows)
                    .then(|| ("allow_destructive".to_owned(), Vec::new())),
            );
        }
        Some(self.checked(line, key)?.0)
    }
}
