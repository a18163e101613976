//! Writes how a session's app was started as a scenario's `launch`.

use std::collections::BTreeMap;

use xamine_base::prelude::*;
use xamine_session::{
    Origin, Session,
    launch_secrets::{is_secret_variable, secret_argument},
    names_projects,
};

use super::{Writer, literal};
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
        if app.is_none_or(names_projects) {
            launch.launch_profile = spec.additions.profile.as_deref().map(literal);
            launch.properties = self.pairs(&spec.properties);
        }
        // A folder that is written would replace the profile's, and one that is left out would not.
        let replaces_profile = launch.launch_profile.is_some() && spec.is_folder_given;
        if spec.additions.folder.is_none() {
            let folder = literal(&self.relative(&spec.folder)?);
            launch.working_directory =
                Some(folder).filter(|folder| folder != "." || replaces_profile);
        }
        launch.environment = self.pairs(&spec.environment);
        Ok(launch)
    }

    fn pairs(&mut self, pairs: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let written = pairs.iter().map(|(name, value)| {
            let value =
                if is_secret_variable(name, value) { self.secret(name) } else { literal(value) };
            (name.clone(), value)
        });
        written.collect()
    }

    fn arguments(&mut self, arguments: &[String]) -> Vec<String> {
        let (mut written, mut names) = (Vec::new(), Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let Some(secret) = secret_argument(arguments, index) else {
                written.push(literal(argument));
                continue;
            };
            names.push(secret.name);
            // An option that is given twice has two values.
            let variable = match names.iter().filter(|name| **name == secret.name).count() {
                1 => self.secret(secret.name),
                number => self.secret(&format!("{}_{number}", secret.name)),
            };
            let prefix = if secret.is_whole { "" } else { secret.prefix };
            written.push(literal(prefix) + &variable);
        }
        written
    }
}
