use xamine_base::text::{self, nearest, quote};
use xamine_driver::{
    Found,
    action::{ActionReport, ArgumentValue, Needs, declare_secrets, gate},
};
use xamine_protocol::{
    ActionFact, ActionList, ActionStep, ActionsCall, NamedValue, ParameterFact, Step,
};
use xamine_tree::Summary;

use super::{ActionOptions, drive, wait_until_ready};
use crate::{parameters::assignment, prelude::*};

/// List or run the custom actions that the app offers on an element.
///
/// The app registers them through the Xamine.Agent package, and must have each on its allow-list. A
/// destructive one needs the consent of both the app and the caller.
#[derive(Debug, Clone, clap::Args)]
pub struct Action {
    /// A ref or selector
    pub target: Selector,
    /// The action to run; without it, they are listed
    pub name: Option<String>,
    /// Its parameters
    #[arg(value_name = "NAME=VALUE", value_parser = assignment)]
    pub parameters: Vec<(String, String)>,
    /// Consent to a destructive action
    #[arg(long)]
    pub allow_destructive: bool,
    #[command(flatten)]
    pub options: ActionOptions,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum CustomResult {
    Listed(Box<Offered>),
    Ran(Box<ActionReport>),
}

#[derive(Serialize)]
pub struct Offered {
    pub target: Summary,
    #[serde(flatten)]
    pub list: ActionList,
}

impl Command for Action {
    const NAME: &str = "action";
    const GROUP: Group = Group::Act;
    type Output = CustomResult;

    fn run(self, cx: &Context) -> Result<CustomResult> {
        let Some(name) = &self.name else {
            let mut app = cx.app()?;
            let found = app.resolve(&self.target)?;
            return Ok(CustomResult::Listed(Box::new(Offered {
                target: found.element().summary(),
                list: app.call(ActionsCall { element: found.id() })?,
            })));
        };
        let verb = format!("ran {} on", text::name(name));
        let report = drive(cx, &self, &self.options, &verb, |driver| {
            let needs = Needs::to(xamine_tree::Action::Click).anywhere();
            let found = wait_until_ready(driver, &self.target, needs)?.found;
            let list = driver.app.call(ActionsCall { element: found.id() })?;
            self.check(name, &found, &list)?;
            if list.actions.iter().any(|action| action.name == *name && action.destructive) {
                gate::admit(&mut driver.app, format!("the action {} is destructive", quote(name)))?;
            }
            declare_secrets(&mut driver.app, &self.parameters);
            let parameters = self.parameters.iter().cloned();
            let step = ActionStep {
                name: name.clone(),
                parameters: parameters.map(|(name, value)| NamedValue { name, value }).collect(),
                allow_destructive: self.allow_destructive,
            };
            driver.send(&found, vec![Step::Action(step)])
        });
        report.map(Box::new).map(CustomResult::Ran)
    }

    fn arguments(&self) -> Arguments {
        let parameters = Some(self.parameters.clone()).filter(|pairs| !pairs.is_empty());
        self.options
            .arguments()
            .target(&self.target)
            .subject("name", self.name.as_ref())
            .with("parameters", parameters.map(ArgumentValue::Parameters))
            .flag("allow_destructive", self.allow_destructive)
    }

    fn access(&self) -> Access {
        if self.changes_app() { Access::Input } else { Access::Read }
    }

    fn changes_app(&self) -> bool {
        self.name.is_some()
    }
}

impl Action {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            name: None,
            parameters: Vec::new(),
            allow_destructive: false,
            options: ActionOptions::default(),
        }
    }

    fn check(&self, name: &str, found: &Found, list: &ActionList) -> Result<()> {
        let quoted = quote(name);
        let Some(action) = list.actions.iter().find(|action| action.name == name) else {
            let hint = match nearest(name, list.actions.iter().map(|action| action.name.as_str())) {
                Some(near) => format!("did you mean {near}?"),
                None if list.has_agent => format!("xamine action {} lists them", found.id()),
                None => NO_AGENT.to_owned(),
            };
            return Err(
                error!(UnsupportedAction, "{} has no action {quoted}", found.brief()).hint(hint)
            );
        };
        let by_app = |reason, why: &str, option: &str| {
            Err(error!(ActionRefused, "the action {quoted} {why}")
                .reason(reason)
                .hint(format!("the app's XamineAgentOptions need {option}")))
        };
        if !action.allowed {
            return by_app(
                "notAllowed",
                "is not allowed by the app",
                "EnableCustomActions, and its name in AllowedCustomActions",
            );
        }
        if action.destructive && !list.allows_destructive {
            return by_app(
                "destructive",
                "is destructive, which the app does not allow",
                "AllowDestructiveCustomActions",
            );
        }
        if action.destructive && !self.allow_destructive {
            let hint = "add --allow-destructive; in a workflow, set allowDestructive, and allowDestructiveActions in its policy";
            return Err(gate::refusal(format!("the action {quoted} is destructive")).hint(hint));
        }
        self.check_parameters(action).map_err(|message| {
            Error::invalid_argument(message).hint(format!("it is {}", signature(action)))
        })?;
        action.unavailable.as_ref().map_or(Ok(()), |why| {
            Err(error!(ElementDisabled, "the action {quoted} cannot run now: {why}")
                .hint("bring the app to the state that it needs"))
        })
    }

    fn check_parameters(&self, action: &ActionFact) -> Result<(), String> {
        for (index, (name, value)) in self.parameters.iter().enumerate() {
            let Some(parameter) = action.parameters.iter().find(|known| known.name == *name) else {
                return Err(format!("the action has no parameter {}", quote(name)));
            };
            if self.parameters[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(format!("{name} is given twice"));
            }
            if !parameter.choices.is_empty() && !parameter.choices.contains(value) {
                return Err(format!("{name} cannot have that value"));
            }
        }
        for ParameterFact { name, required, .. } in &action.parameters {
            if *required && !self.parameters.iter().any(|(given, _)| given == name) {
                return Err(format!("the action needs {name}"));
            }
        }
        Ok(())
    }
}

const NO_AGENT: &str = "custom actions need the app to start the Xamine.Agent package";

fn signature(action: &ActionFact) -> String {
    let mut text = action.name.clone();
    for ParameterFact { name, required, choices } in &action.parameters {
        let value = if choices.is_empty() { "TEXT" } else { &choices.join("|") };
        text += &if *required { format!(" {name}={value}") } else { format!(" [{name}={value}]") };
    }
    text
}

impl Report for CustomResult {
    fn schema(generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        Some(generator.subschema_for::<ActionReport>())
    }

    fn lines(&self) -> Vec<String> {
        let Offered { target, list } = match self {
            Self::Ran(report) => return report.lines(),
            Self::Listed(offered) => &**offered,
        };
        let line = |action: &ActionFact| {
            let parts = [
                Some(signature(action)),
                action.description.as_deref().map(quote),
                action.destructive.then(|| "destructive".to_owned()),
                (!action.allowed || (action.destructive && !list.allows_destructive))
                    .then(|| "not allowed by the app".to_owned()),
                action.unavailable.as_ref().map(|why| format!("unavailable: {why}")),
            ];
            parts.iter().flatten().join("  ")
        };
        match list.actions.as_slice() {
            [] if !list.has_agent => vec![format!("no actions: {NO_AGENT}")],
            [] => vec![format!("{} has no actions", target.brief())],
            actions => actions.iter().map(line).collect(),
        }
    }

    fn failure(&self) -> Option<Error> {
        if let Self::Ran(report) = self { report.failure() } else { None }
    }
}
