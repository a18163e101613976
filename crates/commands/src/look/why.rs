use xamine_driver::{
    explain::{Cause, Origin, Painter, causes},
    problem::Problem,
};
use xamine_tree::Summary;

use crate::prelude::*;

/// Explain a property's value, or why an element is hidden, empty, clipped, covered or disabled.
///
/// With a property, it lists what wins, what loses and what is idle because its condition does not hold,
/// each with file:line and the resource behind it. It then names a template part that paints another value,
/// or a source that has changed unannounced. Without one, an element with nothing wrong has its size explained.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub painter: Option<Painter>,
    /// The reasons why the value is not on the screen, or is out of date.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// Why the positions have no lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_note: Option<String>,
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
        let (mut painter, mut problems) = (None, Vec::new());
        if let Some(origin) = &origin {
            painter = Painter::find(&mut app, &found, origin)?;
            let name = origin.property.name.as_str();
            problems = Problem::of_element(&mut app, found.id())?;
            problems.retain(|problem| match problem.rule {
                "binding.stale" | "binding.outside_tree" | "resource.missing" => {
                    problem.property.as_deref() == Some(name)
                }
                "command.stale" => matches!(name, "Command" | "IsEnabled" | "IsEffectivelyEnabled"),
                rule => rule == "template.missing",
            });
        }
        let (element, source_note) = (found.element().summary(), app.source_note());
        Ok(Explanation { element, origin, painter, problems, causes, source_note })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target).subject("property", self.property.as_ref())
    }
}

impl Report for Explanation {
    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = match &self.origin {
            Some(origin) => {
                let problems = self
                    .problems
                    .iter()
                    .map(|own| format!("{} {}: {}", own.severity, own.rule, own.message));
                chain(origin.lines(), self.painter.iter().flat_map(Painter::lines))
                    .chain(problems)
                    .collect()
            }
            None => chain([self.element.to_string()], self.causes.iter().flat_map(Cause::lines))
                .collect(),
        };
        lines.extend(self.source_note.clone());
        lines
    }
}
