//! Where a property's value comes from, and what it beat.

use xamine_base::{
    display_as_json,
    prelude::*,
    text::{did_you_mean, nearest, prefixed},
};
use xamine_protocol::{BindingFact, DetailsCall, OriginsCall, ValueSource};
use xamine_tree::{Element, Summary};

use crate::{app::App, location::Location, problem::Problem, properties::Property, target::Found};

#[derive(Debug, Clone, Serialize)]
pub struct Origin {
    pub property: Property,
    pub contenders: Vec<Contender>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contender {
    pub outcome: Precedence,
    pub source: ValueSource,
    pub owner: Option<String>,
    pub ancestor: Option<Summary>,
    pub value: Option<String>,
    pub binding: Option<BindingFact>,
    pub position: Option<Location>,
    pub resource_position: Option<Location>,
    pub resource_missing: bool,
    /// The whole selector of its style.
    #[serde(skip)]
    pub selector: Option<String>,
    /// The framework has not tested its condition, because another value comes first.
    #[serde(rename = "isUntested", skip_serializing_if = "std::ops::Not::not")]
    pub is_untested: bool,
    /// The failure of a binding in its condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Precedence {
    Wins,
    Loses,
    /// Its selector or condition does not hold now.
    Idle,
    /// Its condition can never hold, because its binding fails.
    Broken,
    /// It would apply, but the element has another style that is not based on its style.
    Bypassed,
    /// It would apply, but a lookup of its style's key finds another style first.
    Shadowed,
}

impl Origin {
    /// Explains the first of these properties that the element has, since frameworks name them differently.
    pub fn of_first(app: &mut App, element: &Found, names: &[&str]) -> Result<Option<Self>> {
        let facts = app.properties_of(element.id(), names)?;
        let Some(fact) = names.iter().find_map(|name| facts.iter().find(|fact| fact.name == *name))
        else {
            return Ok(None);
        };
        let locations = app.locations();
        let candidates = app
            .call(OriginsCall { element: element.id(), property: fact.name.clone() })?
            .candidates;
        let contenders = candidates.into_iter().map(|candidate| Contender {
            outcome: match (
                candidate.wins,
                candidate.active || (candidate.is_untested && !candidate.bypassed),
            ) {
                (true, _) => Precedence::Wins,
                (_, true) => Precedence::Loses,
                _ if candidate.bypassed => Precedence::Bypassed,
                _ if candidate.shadowed => Precedence::Shadowed,
                _ if candidate.broken_condition.is_some() => Precedence::Broken,
                _ => Precedence::Idle,
            },
            selector: candidate.selector,
            is_untested: candidate.is_untested,
            problem: candidate.broken_condition.map(|fact| Problem::new(fact, &locations)),
            source: candidate.source,
            owner: Some(candidate.owner).filter(|owner| !owner.is_empty()),
            ancestor: candidate
                .ancestor
                .and_then(|id| element.element().lineage().find(|above| above.id() == id))
                .map(Element::summary),
            value: candidate.value,
            binding: candidate.binding,
            resource_position: locations.of(candidate.resource_position.filter(|own| {
                candidate
                    .position
                    .as_ref()
                    .is_none_or(|other| (&own.file, own.line) != (&other.file, other.line))
            })),
            position: locations.of(candidate.position),
            resource_missing: candidate.resource_missing,
        });
        Ok(Some(Self { contenders: contenders.collect(), property: fact.clone().into() }))
    }

    pub fn of(app: &mut App, element: &Found, name: &str) -> Result<Self> {
        Self::of_first(app, element, &[name])?.ok_or_else(|| unknown_property(app, element, name))
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines_of(|_| true)
    }

    fn lines_of(&self, is_shown: impl Fn(&&Contender) -> bool) -> Vec<String> {
        let mut lines = vec![format!("{} = {}", self.property.name, self.property.shown_value())];
        lines.extend(self.contenders.iter().filter(is_shown).map(Contender::line));
        lines.splice(1..1, self.unknown_winner());
        lines
    }

    /// The line that says which kind of value wins, if no contender does.
    pub fn unknown_winner(&self) -> Option<String> {
        let kind = self.property.value_source;
        (self.contenders.iter().all(|contender| contender.outcome != Precedence::Wins))
            .then(|| format!("  wins   {kind}, from a place that is not known"))
    }

    /// Lists only the winning value, and values that lost because they are broken.
    pub fn short_lines(&self) -> Vec<String> {
        let is_broken = |contender: &Contender| {
            contender.resource_missing
                || contender.problem.is_some()
                || contender.binding.as_ref().is_some_and(|binding| binding.error.is_some())
        };
        self.lines_of(|contender| contender.outcome == Precedence::Wins || is_broken(contender))
    }
}

pub fn unknown_property(app: &mut App, element: &Found, name: &str) -> Error {
    let all = app
        .details_of(element.id(), DetailsCall { all_properties: true, ..Default::default() })
        .unwrap_or_default()
        .properties;
    let names = all.iter().map(|fact| fact.name.as_str());
    let near = names
        .clone()
        .find(|own| own.rsplit('.').next() == Some(name))
        .or_else(|| nearest(name, names));
    let hint = did_you_mean(near, &format!("xamine inspect {} --defaults", element.id()));
    error!(InvalidArgument, "{} has no property {name}", element.brief()).hint(hint)
}

display_as_json!(Precedence);

impl Contender {
    pub(super) fn line(&self) -> String {
        let parts = [
            format!("{:<5}", self.outcome.to_string()),
            self.owner_text(),
            self.position.as_ref().map(Location::to_string).unwrap_or_default(),
            self.value_text(),
            self.remark(),
        ];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("  {part}")).collect()
    }

    pub fn owner_text(&self) -> String {
        let owner = self.owner.clone().unwrap_or_else(|| self.source.to_string());
        owner + &prefixed(" on ", self.ancestor.as_ref().map(Summary::brief))
    }

    /// Leaves out the winner's value, which is the property's.
    pub fn value_text(&self) -> String {
        let from = prefixed(" from ", self.resource_position.as_ref());
        match (&self.binding, &self.value) {
            (Some(binding), _) if self.resource_missing => {
                format!("{binding}, which nothing defines")
            }
            (Some(binding), Some(value)) if self.outcome != Precedence::Wins => {
                format!("{binding} = {value}{from}")
            }
            (Some(binding), _) => format!("{binding}{from}"),
            (None, _) if self.outcome == Precedence::Wins => from.trim_start().to_owned(),
            (None, value) => format!("{}{from}", value.as_deref().unwrap_or("null")),
        }
    }

    /// Says why it can never win, if that is so.
    pub fn remark(&self) -> String {
        match (&self.problem, self.outcome) {
            (Some(problem), _) => {
                format!("{} {}: {}", problem.severity, problem.rule, problem.message)
            }
            (_, Precedence::Bypassed) => "the element's own style has no BasedOn for it".to_owned(),
            (_, Precedence::Shadowed) => "another style with its key is found first".to_owned(),
            _ if self.is_untested => {
                "another value comes first, so its condition is not tested".to_owned()
            }
            _ => String::new(),
        }
    }
}
