use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::Serialize;
use xamine_base::{Error, ErrorCode, Result, files, paths, text::count, words::quoted_word};
use xamine_commands::{
    Command, Context, Group, Report,
    parameters::{Parameter, Place},
};
use xamine_session::{Effect, JournalEntry, Origin, Session};
use xamine_tree::Selector;

/// Parts of the names of variables and options whose values are not written down.
const SECRET_PARTS: [&str; 9] =
    ["pass", "pwd", "secret", "key", "token", "credential", "conn", "cookie", "auth"];

/// Write the session's actions so far as a scenario that launches the app itself.
///
/// Each step has a selector that holds in a later run, and a `verify` of what it changed. Take out those
/// that expect a date or a random value. Secrets become `${NAME}`, for `run --secret`. A closed session can
/// still be recorded; `restart` starts the actions anew.
#[derive(Debug, Clone, clap::Args)]
pub struct Record {
    /// The JSON file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The app that the scenario launches, if not the session's
    #[arg(long, value_name = "PATH")]
    app: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    overwrite: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recorded {
    path: PathBuf,
    steps: usize,
    conditions: usize,
    secrets: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Scenario {
    version: u32,
    launch: Launch,
    terminate_launched_process: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    secrets: BTreeSet<String>,
    steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    #[serde(skip_serializing_if = "Option::is_none")]
    project_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    argument_list: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    configuration: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    framework: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    working_directory: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    environment: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scaling: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    id: String,
    line: String,
    /// It failed in the session too, after its input.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    optional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    verify: Option<Verify>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Verify {
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_level_id: Option<String>,
    condition: Condition,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<Verify>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Condition {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_level_title: Option<String>,
    /// A value is to stay exactly as it was: 00501 is not 501.
    #[serde(skip_serializing_if = "Option::is_none")]
    value_type: Option<&'static str>,
}

struct Writer {
    /// The folder of the file.
    base: PathBuf,
    secrets: BTreeSet<String>,
}

impl Command for Record {
    const NAME: &'static str = "record";
    const GROUP: Group = Group::Test;
    const EFFECT: xamine_commands::Effect = xamine_commands::Effect::Starts;
    type Output = Recorded;

    fn run(self, cx: &Context) -> Result<Recorded> {
        paths::require_extension(Some(&self.out), &["json"])?;
        if self.out.exists() && !self.overwrite {
            return Err(Error::invalid_argument(format!(
                "{} exists, and may have been edited",
                self.out.display()
            ))
            .hint("add --overwrite, or name another file"));
        }
        let session = cx.store()?.choose_or_last(cx.session_name().as_deref())?;
        let journal = session.run().journal()?;
        if journal.is_empty() {
            return Err(Error::new(
                ErrorCode::OutcomeNotReached,
                format!("nothing has been done in session {}", session.name),
            )
            .hint("click, fill or select first"));
        }
        if journal.len() > crate::limits::PLAN_STEPS {
            let message = format!(
                "{} are over a workflow's limit of {}",
                count(journal.len(), "action"),
                crate::limits::PLAN_STEPS
            );
            return Err(Error::new(ErrorCode::LimitExceeded, message)
                .hint("xamine restart, and record a shorter way"));
        }
        let mut writer = Writer {
            base: paths::absolute(&self.out)?.with_file_name(""),
            secrets: BTreeSet::new(),
        };
        let launch = writer.launch(&session, self.app.as_deref())?;
        let steps = (1..)
            .zip(&journal)
            .map(|(number, entry)| writer.step(number, entry))
            .collect::<Result<Vec<_>>>()?;
        let conditions = steps
            .iter()
            .filter_map(|step| step.verify.as_ref())
            .map(|verify| 1 + verify.also.len())
            .sum();
        let recorded = Recorded {
            path: self.out,
            steps: steps.len(),
            conditions,
            secrets: writer.secrets.clone(),
        };
        files::save_json(
            &recorded.path,
            &Scenario {
                version: 1,
                launch,
                terminate_launched_process: true,
                secrets: writer.secrets,
                steps,
            },
        )?;
        Ok(recorded)
    }
}

fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

fn is_secret_name(name: &str) -> bool {
    SECRET_PARTS.iter().any(|part| name.to_lowercase().contains(part))
}

impl Writer {
    fn launch(&mut self, session: &Session, app: Option<&Path>) -> Result<Launch> {
        let Origin::Launched(spec) = session.origin() else {
            let program = app.map(Path::to_owned).or_else(|| session.run().program());
            let program = program.ok_or_else(|| {
                Error::invalid_argument("it is not known how the app was started")
                    .hint("add --app PATH")
            })?;
            return Ok(Launch {
                project_path: Some(self.relative(&program)?),
                ..Default::default()
            });
        };
        let mut arguments = Vec::new();
        for (index, argument) in spec.arguments.iter().enumerate() {
            let option = spec.arguments[..index].last().filter(|option| {
                option.starts_with(['-', '/'])
                    && !option.contains('=')
                    && !argument.starts_with('-')
            });
            arguments.push(match (argument.split_once('='), option) {
                (_, Some(option)) if is_secret_name(option) => self.secret(option),
                (Some((name, _)), _) if is_secret_name(name) => {
                    format!("{}={}", literal(name), self.secret(name))
                }
                (Some((name, value)), option) if is_secret_name(value) => {
                    self.secret(option.map_or(name, String::as_str))
                }
                _ => literal(argument),
            });
        }
        let path = app.or(spec.path.as_deref());
        let command = spec
            .path
            .is_none()
            .then(|| arguments.drain(..arguments.len().min(1)).collect::<String>());
        if app.is_some() && command.is_some() {
            arguments.clear();
        }
        let mut value = |name: &str, value: &str| {
            if is_secret_name(name) || is_secret_name(value) {
                self.secret(name)
            } else {
                literal(value)
            }
        };
        Ok(Launch {
            environment: spec
                .environment
                .iter()
                .map(|(name, own)| (name.clone(), value(name, own)))
                .collect(),
            project_path: path.map(|path| self.relative(path)).transpose()?,
            command: command.filter(|_| path.is_none()),
            argument_list: arguments,
            configuration: Some(spec.configuration.clone()).filter(|name| name != "Debug"),
            framework: spec.framework.clone().filter(|_| app.is_none()),
            working_directory: Some(self.relative(&spec.folder)?).filter(|folder| folder != "."),
            scaling: spec.scaling,
        })
    }

    fn secret(&mut self, name: &str) -> String {
        let name = name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
            .trim_matches('_')
            .to_uppercase();
        self.secrets.insert(name.clone());
        format!("${{{name}}}")
    }

    fn relative(&self, path: &Path) -> Result<String> {
        Ok(literal(&paths::relative(&self.base, &paths::absolute(path)?)))
    }

    fn step(&mut self, number: usize, entry: &JournalEntry) -> Result<Step> {
        let JournalEntry { line, secret_argument, failure, effects } = entry;
        let (mut positional, mut options) = (Vec::new(), Vec::new());
        for parameter in Parameter::all_of(&crate::REGISTRY.find(&line.command)?.syntax())
            .into_iter()
            .filter(|parameter| parameter.name != "timeout")
        {
            let Some(values) = line.arguments.get(&parameter.name) else { continue };
            let is_selector =
                ["target", "to", "window", "wait_for"].contains(&parameter.name.as_str());
            if is_selector
                && values
                    .iter()
                    .any(|value| value.parse().is_ok_and(|selector: Selector| selector.uses_refs()))
            {
                let message = format!(
                    "action {number}, {}, is on an element that no selector tells from others",
                    line.command
                );
                return Err(Error::new(ErrorCode::AmbiguousTarget, message)
                    .hint("give the element an x:Name or an AutomationId"));
            }
            let mut written = |value: &String| match value.strip_prefix("${") {
                Some(name)
                    if secret_argument.as_ref() == Some(&parameter.name) || name == "SECRET}" =>
                {
                    Ok(self.secret(name))
                }
                _ if parameter.name == "parameters" && is_secret_name(value) => {
                    let name = value.split('=').next().unwrap_or_default();
                    Ok(format!("{}={}", literal(name), self.secret(name)))
                }
                _ if line.command == "picker" && parameter.name == "path" => {
                    self.relative(value.as_ref())
                }
                _ => Ok(literal(value)),
            };
            let values = values.iter().map(&mut written).collect::<Result<Vec<_>>>()?;
            match &parameter.place {
                Place::Option(long) if values.is_empty() => options.push(format!("--{long}")),
                Place::Option(long) => options.extend(values.iter().map(|value| {
                    format!(
                        "--{long}{}{}",
                        if value.starts_with('-') { '=' } else { ' ' },
                        quoted_word(value)
                    )
                })),
                _ => positional.extend(values),
            }
        }
        let needs_separator = positional.iter().any(|value| value.starts_with('-'));
        let positional: Vec<_> = positional.iter().map(|value| quoted_word(value)).collect();
        let words = if needs_separator {
            [options, vec!["--".to_owned()], positional]
        } else {
            [positional, options, Vec::new()]
        };
        let target = line.arguments.get("target").and_then(|values| values.first());
        // With no change to check, the target must at least have outlasted its input.
        let unchanged = target.filter(|_| {
            effects.is_empty()
                && !matches!(line.command.as_str(), "wait" | "picker" | "select")
                && target.is_some_and(|target| target.starts_with('#'))
        });
        let fallback = unchanged.map(|target| verify(target, &None, "exists", &None));
        let mut checks = effects
            .iter()
            .map(|Effect { subject, window, kind, expected }| {
                verify(subject, window, &kind.to_string(), expected)
            })
            .chain(fallback);
        let name = target
            .and_then(|target| target.strip_prefix('#'))
            .filter(|name| name.chars().all(char::is_alphanumeric));
        Ok(Step {
            id: [Some(number.to_string().as_str()), Some(&line.command), name]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("-"),
            line: [vec![line.command.clone()], words.concat()].concat().join(" "),
            optional: failure.is_some(),
            verify: checks.next().map(|first| Verify { also: checks.collect(), ..first }),
        })
    }
}

fn verify(subject: &str, window: &Option<String>, kind: &str, expected: &Option<String>) -> Verify {
    let (title, selector) = if kind.starts_with("top_level") {
        (Some(literal(subject)), None)
    } else {
        (None, Some(literal(subject)))
    };
    Verify {
        selector,
        top_level_id: window.as_deref().map(literal),
        condition: Condition {
            kind: kind.to_owned(),
            expected: expected.as_deref().map(literal),
            top_level_title: title,
            value_type: (kind == "value").then_some("string"),
        },
        also: Vec::new(),
    }
}

impl Report for Recorded {
    fn lines(&self) -> Vec<String> {
        let secrets: String =
            self.secrets.iter().map(|name| format!(" --secret {name}=VALUE")).collect();
        vec![
            format!(
                "saved {}: {}, which verify {}",
                self.path.display(),
                count(self.steps, "step"),
                count(self.conditions, "condition")
            ),
            format!(
                "xamine run {}{secrets}",
                xamine_base::words::shown(&self.path.display().to_string())
            ),
        ]
    }
}
