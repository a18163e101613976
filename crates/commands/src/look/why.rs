use serde::Serialize;
use xamine_base::Result;
use xamine_tree::{Selector, Summary};

use super::{
    causes::{Cause, causes},
    origin::Origin,
};
use crate::{
    Context, Group,
    command::{Command, Report},
};

/// Explain a property's value, or why an element is hidden, empty, clipped, covered or disabled.
///
/// With a property, it lists what wins, what loses and what is idle because its condition does not hold,
/// each with file:line and the resource behind it. Without one, an element with nothing wrong has its
/// size explained.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Why {
    /// A ref or selector
    target: Selector,
    /// Such as Background
    property: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Explanation {
    element: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    causes: Vec<Cause>,
}

impl Command for Why {
    const NAME: &'static str = "why";
    const GROUP: Group = Group::Look;
    type Output = Explanation;

    fn run(self, cx: &Context) -> Result<Explanation> {
        let mut app = cx.app()?;
        let found = app.resolve(&self.target)?;
        let origin = self.property.map(|name| Origin::of(&mut app, &found, &name)).transpose()?;
        let causes = if origin.is_none() { causes(&mut app, &found)? } else { Vec::new() };
        Ok(Explanation { element: found.element().summary(), origin, causes })
    }
}

impl Report for Explanation {
    fn lines(&self) -> Vec<String> {
        self.origin.as_ref().map_or_else(
            || {
                [self.element.to_string()]
                    .into_iter()
                    .chain(self.causes.iter().flat_map(Cause::lines))
                    .collect()
            },
            Origin::lines,
        )
    }
}
