use xamine_driver::explain::{Cause, Origin, causes};
use xamine_tree::Summary;

use crate::prelude::*;

/// Explain a property's value, or why an element is hidden, empty, clipped, covered or disabled.
///
/// With a property, it lists what wins, what loses and what is idle because its condition does not hold,
/// each with file:line and the resource behind it. Without one, an element with nothing wrong has its
/// size explained.
#[derive(Debug, Clone, clap::Args)]
pub struct Why {
    /// A ref or selector
    pub target: Selector,
    /// Such as Background
    pub property: Option<String>,
}

#[derive(Serialize)]
pub struct Explanation {
    pub element: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
}

impl Command for Why {
    const NAME: &str = "why";
    const GROUP: Group = Group::Look;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["target", "property", "session"]);
    type Output = Explanation;

    fn run(self, cx: &Context) -> Result<Explanation> {
        let mut app = cx.app()?;
        let found = app.resolve(&self.target)?;
        let origin = self.property.map(|name| Origin::of(&mut app, &found, &name)).transpose()?;
        let causes = if origin.is_none() { causes(&mut app, &found)? } else { Vec::new() };
        Ok(Explanation { element: found.element().summary(), origin, causes })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target).subject("property", self.property.as_ref())
    }
}

impl Report for Explanation {
    fn lines(&self) -> Vec<String> {
        match &self.origin {
            Some(origin) => origin.lines(),
            None => chain([self.element.to_string()], self.causes.iter().flat_map(Cause::lines))
                .collect(),
        }
    }
}
