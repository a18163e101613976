use std::ops::RangeInclusive;

use xamine_driver::ConnectOptions;
use xamine_session::{LaunchSettings, LaunchSpec, ProfileChoice};

use super::opening::Opening;
use crate::{
    parameters::{assignment, defaults},
    prelude::*,
};

pub const SCALING: RangeInclusive<f64> = 1.0..=4.0;

/// Build and start an app, and show its outline.
///
/// A project is built with source positions into Xamine's own cache, and only if it has changed. It
/// starts as `dotnet run` starts it, with its launch profile. With no display, the app gets a private
/// Xvfb. On Linux, a WPF app runs under Wine. The app needs no change.
#[derive(Debug, Clone, clap::Args)]
pub struct Launch {
    /// A project, folder, solution, dll or executable
    #[arg(required_unless_present = "args")]
    pub path: Option<PathBuf>,
    /// The app's arguments; with no path, a whole command
    #[arg(last = true)]
    pub args: Vec<String>,
    /// NAME=VALUE for the app's environment
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub env: Vec<(String, String)>,
    /// The app's working folder
    #[arg(long, value_name = "FOLDER")]
    pub cwd: Option<PathBuf>,
    /// The build configuration
    #[arg(long, default_value = "Debug", value_name = "NAME")]
    pub configuration: String,
    /// The target framework, if there are several
    #[arg(long, value_name = "TFM")]
    pub framework: Option<String>,
    /// An MSBuild property, such as Platform=x64
    #[arg(long, value_name = "NAME=VALUE", value_parser = property)]
    pub property: Vec<(String, String)>,
    /// The profile of launchSettings.json, instead of the first
    #[arg(long, value_name = "NAME")]
    pub launch_profile: Option<String>,
    /// Use no launch profile
    #[arg(long, conflicts_with = "launch_profile")]
    pub no_launch_profile: bool,
    /// Run the build even if none of its inputs has changed
    #[arg(long)]
    pub rebuild: bool,
    /// Give the app throw-away home, data and temp folders
    #[arg(long)]
    pub isolate: bool,
    /// Use a private display even when there is one (Linux)
    #[arg(long)]
    pub headless: bool,
    /// The display's scaling, such as 1.5 (Linux)
    #[arg(long, between = SCALING)]
    pub scaling: Option<f64>,
    /// Copy the app's output to stdout.log and stderr.log in this folder
    #[arg(long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    /// Allow changing properties
    #[arg(long)]
    pub enable_mutation: bool,
    /// Do not redact the property or element of this name
    #[arg(long, value_name = "NAME")]
    pub reveal: Vec<String>,
}

fn property(text: &str) -> Result<(String, String), String> {
    let (name, value) = assignment(text)?;
    if !is_property_name(&name) {
        return Err("a property's name has only letters, digits, _ and -".to_owned());
    }
    Ok((name, value))
}

pub fn is_property_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}

pub fn settings(cx: &Context, rebuild: bool) -> LaunchSettings<'_> {
    LaunchSettings {
        timeout: cx.timeout_or(Duration::from_secs(60)),
        progress: &cx.host.progress,
        built: None,
        rebuild,
        on_session: None,
        describe_stall: Some(Box::new(|session| {
            let app =
                App::connect(session, ConnectOptions { window: None, ..cx.connect_options() });
            let stack = app.ok().and_then(|mut app| xamine_profile::blocked_stack(&mut app));
            stack.map_or(Vec::new(), |stack| [vec![stack.headline], stack.frames].concat())
        })),
    }
}

impl Default for Launch {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Launch {
    const NAME: &str = "launch";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    const ACCESS: Access = Access::Input;
    const LISTED_ARGUMENTS: Option<&[&str]> =
        Some(&["path", "args", "env", "isolate", "enable_mutation", "timeout"]);
    type Output = Opening;

    fn run(self, cx: &Context) -> Result<Opening> {
        let access = self.access();
        cx.host.permit_revealing(&self.reveal)?;
        let spec = LaunchSpec {
            path: self.path,
            arguments: self.args,
            environment: self.env.into_iter().collect(),
            inherited_names: LaunchSpec::names_in_environment(),
            scaling: self.scaling,
            folder: paths::absolute(self.cwd.as_deref().unwrap_or(Path::new(".")))?,
            is_folder_given: self.cwd.is_some(),
            properties: self.property.into_iter().collect(),
            profile: match self.launch_profile {
                Some(name) => ProfileChoice::Named(name),
                None if self.no_launch_profile => ProfileChoice::None,
                None => ProfileChoice::First,
            },
            configuration: self.configuration,
            framework: self.framework,
            isolate: self.isolate,

            output_folder: self.output.as_deref().map(paths::absolute).transpose()?,
            private_display: self.headless && cfg!(target_os = "linux"),
            access,
            reveal: self.reveal,
            owner: cx.host.server,
            ..Default::default()
        };
        Opening::of(&xamine_session::launch(&cx.store()?, spec, &settings(cx, self.rebuild))?, cx)
    }

    fn access(&self) -> Access {
        if self.enable_mutation { Access::Mutate } else { Access::Input }
    }
}
