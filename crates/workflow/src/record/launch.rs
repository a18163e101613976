//! Writes how a session's app was started as a scenario's `launch`.

use xamine_base::prelude::*;
use xamine_session::{Origin, Session};

use super::{Writer, literal, looks_secret};
use crate::request::Launch;

impl Writer {
    /// `app` is launched instead of the session's app.
    pub fn launch(&mut self, session: &Session, app: Option<&Path>) -> Result<Launch> {
        let mut launch = Launch::default();
        let Origin::Launched(spec) = session.origin() else {
            let program = app.map(Path::to_owned).or_else(|| session.run().program());
            let program = program.ok_or_else(|| {
                Error::invalid_argument("it is not known how the app was started")
                    .hint("add --app PATH")
            })?;
            launch.project_path = Some(literal(&self.relative(&program)?));
            return Ok(launch);
        };
        launch.scaling = spec.scaling;
        if let Some(path) = app.or(spec.path.as_deref()) {
            launch.project_path = Some(literal(&self.relative(path)?));
        }
        if spec.path.is_some() {
            launch.argument_list = self.arguments(&spec.arguments);
        } else if app.is_none() {
            // With no path, the first argument is the program.
            let mut arguments = self.arguments(&spec.arguments).into_iter();
            launch.command = arguments.next();
            launch.argument_list = arguments.collect();
        }
        if spec.configuration != "Debug" {
            launch.configuration = Some(spec.configuration.clone());
        }
        if app.is_none() {
            launch.framework = spec.framework.clone();
        }
        launch.working_directory =
            Some(literal(&self.relative(&spec.folder)?)).filter(|folder| folder != ".");
        for (name, value) in &spec.environment {
            let value = if looks_secret(name) || looks_secret(value) {
                self.secret(name)
            } else {
                literal(value)
            };
            launch.environment.insert(name.clone(), value);
        }
        Ok(launch)
    }

    fn arguments(&mut self, arguments: &[String]) -> Vec<String> {
        let mut written = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            // This is the option whose value the argument seems to be.
            let option = arguments[..index].last().filter(|option| {
                option.starts_with(['-', '/'])
                    && !option.contains('=')
                    && !argument.starts_with('-')
            });
            written.push(match (argument.split_once('='), option) {
                (_, Some(option)) if looks_secret(option) => self.secret(option),
                (Some((name, _)), _) if looks_secret(name) => {
                    format!("{}={}", literal(name), self.secret(name))
                }
                (Some((name, value)), option) if looks_secret(value) => {
                    self.secret(option.map_or(name, String::as_str))
                }
                _ => literal(argument),
            });
        }
        written
    }
}
