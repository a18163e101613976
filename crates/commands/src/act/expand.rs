use xamine_driver::action::{ActionReport, ActionResult, Aimed, Driver, Needs};
use xamine_protocol::{Operation, Role, State};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::prelude::*;

/// Open a combo box, menu, tree item, expander or flyout
#[derive(Debug, Clone, clap::Args)]
pub struct Expand {
    /// A ref or selector
    pub target: Selector,
    #[command(flatten)]
    pub options: ActionOptions,
}

/// Close a combo box, menu, tree item, expander or flyout
#[derive(Debug, Clone, clap::Args)]
pub struct Collapse {
    /// A ref or selector
    pub target: Selector,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Expand {
    const NAME: &str = "expand";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "expanded", |driver| {
            if expand(driver, &self.target)?.found.element().is(State::Expanded) {
                driver.report.action = "already expanded:".to_owned();
            }
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target)
    }
}

impl Command for Collapse {
    const NAME: &str = "collapse";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "collapsed", |driver| {
            let is_open = |aimed: &Aimed| aimed.found.element().is(State::Expanded);
            let aimed = driver.perform(&self.target, Needs::to(Action::Collapse), |aimed| {
                Ok(if is_open(aimed) { vec![Operation::Collapse.into()] } else { Vec::new() })
            })?;
            if !is_open(&aimed) {
                driver.report.action = "already collapsed:".to_owned();
            }
            driver.confirm(aimed.found.id(), "collapsed", |element| !element.is(State::Expanded))
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target)
    }
}

/// Returns the element as it was before.
pub fn expand(driver: &mut Driver, target: &Selector) -> ActionResult<Aimed> {
    let aimed = driver.perform(target, Needs::to(Action::Expand), |aimed| {
        let element = aimed.found.element();
        Ok(match element.role() {
            _ if element.is(State::Expanded) => Vec::new(),
            // Only a click puts a menu into the mode in which it takes keys and closes by itself.
            Role::MenuItem => vec![aimed.click()?],
            _ => vec![Operation::Expand.into()],
        })
    })?;
    driver.confirm(aimed.found.id(), "expanded", |element| element.is(State::Expanded))?;
    Ok(aimed)
}
