//! What the probe found wrong, put in words.

mod known;

use schemars::JsonSchema;
use strum::{Display, VariantArray};
use xamine_base::{prelude::*, text};
use xamine_protocol::{ElementId, ProblemFact, ProblemKind, ScanCall};
use xamine_tree::Ref;

use crate::{
    app::App,
    location::{Location, Locations},
};

pub use known::KnownProblem;
pub use xamine_tree::audit::Severity;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub severity: Severity,
    pub rule: &'static str,
    pub provider: Provider,
    pub message: String,
    /// How many elements have it, or how often it was thrown.
    pub count: u32,
    #[serde(rename = "ref")]
    pub element: Option<Ref>,
    pub element_type: Option<String>,
    pub element_name: Option<String>,
    pub property: Option<String>,
    pub path: Option<String>,
    pub suggestion: Option<String>,
    pub source: Option<Location>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display, VariantArray, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Provider {
    Bindings,
    Validation,
    Exceptions,
    Resources,
    Commands,
    Styles,
    Virtualization,
    Leaks,
    LocalColors,
    Freezables,
}

impl Problem {
    pub fn new(fact: ProblemFact, locations: &Locations) -> Self {
        let (severity, rule, provider) = classify(fact.kind);
        let suggestion = fact
            .member
            .as_deref()
            .and_then(|member| text::nearest(member, fact.owner_members.iter().map(String::as_str)))
            .map(str::to_owned);
        Self {
            severity,
            rule,
            provider,
            message: message(&fact, suggestion.as_deref()),
            count: fact.count,
            element: fact.element.map(Ref),
            element_type: fact.element_type,
            element_name: fact.element_name,
            property: fact.property,
            path: fact.path,
            suggestion,
            source: locations.of(fact.source),
        }
    }

    /// Lists the problems that the element itself has now.
    pub fn of_element(app: &mut App, id: ElementId) -> Result<Vec<Self>> {
        let locations = app.locations();
        let facts = app.call(ScanCall { root: Some(id), shallow: true })?.problems;
        let own = facts.into_iter().filter(|fact| fact.element == Some(id));
        Ok(own.map(|fact| Self::new(fact, &locations)).collect())
    }

    pub fn lines(&self) -> [String; 2] {
        let element =
            element_label(self.element_type.as_deref(), self.element_name.as_deref(), self.element);
        let head = format!("{} {}", self.severity, self.rule);
        two_lines(head, element, self.source.as_ref(), self.count as usize, &self.message)
    }
}

/// Names the element with the parts that are known, as in `Button #save e12`.
pub fn element_label(type_name: Option<&str>, name: Option<&str>, id: Option<Ref>) -> String {
    let parts =
        [type_name.map(str::to_owned), name.map(text::name_selector), id.map(|id| id.to_string())];
    parts.into_iter().flatten().join(" ")
}

pub fn two_lines(
    head: String,
    element: String,
    source: Option<&Location>,
    count: usize,
    message: &str,
) -> [String; 2] {
    let parts = [
        head,
        element,
        source.map(Location::to_string).unwrap_or_default(),
        if count > 1 { format!("x{count}") } else { String::new() },
    ];
    [parts.into_iter().filter(|part| !part.is_empty()).join("  "), format!("  {message}")]
}

pub fn classify(kind: ProblemKind) -> (Severity, &'static str, Provider) {
    use {ProblemKind::*, Provider::*, Severity::*};
    match kind {
        MissingMember => (Error, "binding.path", Bindings),
        Conversion => (Error, "binding.conversion", Bindings),
        BindingFailed => (Error, "binding.failed", Bindings),
        NoDataContext => (Warning, "binding.context", Bindings),
        OutsideTree => (Error, "binding.outside_tree", Bindings),
        StaleSource => (Warning, "binding.stale", Bindings),
        StaleDisabled | StaleEnabled => (Warning, "command.stale", Commands),
        NoTheme | ThemeWithoutTemplate => (Error, "template.missing", Styles),
        BypassedStyle => (Info, "style.bypassed", Styles),
        NullStep => (Info, "binding.null", Bindings),
        Exception => (Error, "exception", Exceptions),
        ProblemKind::Validation => (Warning, "validation.error", Provider::Validation),
        MissingResource => (Warning, "resource.missing", Resources),
        EagerList | UnboundedList => (Warning, "list.not_virtualized", Virtualization),
        SilentSource => (Info, "binding.silent", Leaks),
        LeakingBinding => (Info, "binding.leak", Leaks),
        LocalBrush => (Info, "resource.local_color", LocalColors),
        Unfrozen => (Info, "resource.unfrozen", Freezables),
    }
}

fn message(fact: &ProblemFact, suggestion: Option<&str>) -> String {
    let or_empty = |text: &Option<String>| text.clone().unwrap_or_default();
    let (path, member, owner) =
        (or_empty(&fact.path), or_empty(&fact.member), or_empty(&fact.owner_type));
    let (property, detail) = (or_empty(&fact.property), &fact.message);
    let binds = format!("{property} binds to '{path}'");
    let advice = suggestion.map(|near| format!(" Did you mean '{near}'?")).unwrap_or_default();
    match fact.kind {
        ProblemKind::MissingMember if member == path => {
            format!("{binds}, which {owner} does not have.{advice}")
        }
        ProblemKind::MissingMember => format!("{binds}, but {owner} has no '{member}'.{advice}"),
        ProblemKind::NullStep if member.is_empty() => {
            format!("{binds}, and the DataContext is null.")
        }
        ProblemKind::NullStep => format!("{binds}, and '{member}' is null."),
        ProblemKind::NoDataContext => format!("{binds}, and nothing above it sets a DataContext."),
        ProblemKind::Conversion | ProblemKind::BindingFailed => {
            format!("{binds}: {detail}")
        }
        ProblemKind::OutsideTree if owner.ends_with("Column") => format!(
            "{binds}, but a column is outside the tree: it has no DataContext, and finds no ancestor or name. Use Source={{x:Reference}} or a proxy resource, or bind in its ElementStyle."
        ),
        ProblemKind::OutsideTree => format!(
            "{binds}, but a {owner} is outside the tree, and finds no ancestor or name. Bind through PlacementTarget, with RelativeSource AncestorType={owner}."
        ),
        ProblemKind::StaleSource => format!(
            "{binds}, which is now {}. The change was never announced: {owner} must raise PropertyChanged for {member}.",
            text::quote_short(detail, 120)
        ),
        ProblemKind::StaleDisabled | ProblemKind::StaleEnabled => format!(
            "Its command {} execute now. The change was never announced: {owner} must raise CanExecuteChanged.",
            if fact.kind == ProblemKind::StaleDisabled { "can" } else { "cannot" }
        ),
        ProblemKind::NoTheme if member.is_empty() || member == owner => {
            format!(
                "It has no template, because no theme is found for {owner}. Include its styles in the app."
            )
        }
        ProblemKind::NoTheme => format!(
            "It has no template, because no theme is found for {owner}. Give it one, or make its {path} typeof({member})."
        ),
        ProblemKind::ThemeWithoutTemplate => format!(
            "It has no template, because its own theme or style sets none. Add a Template, or BasedOn for the default one of {}.",
            fact.member.as_ref().unwrap_or(&owner)
        ),
        ProblemKind::BypassedStyle => format!(
            "Its own {property} replaces the implicit one of {member}. To keep that, add BasedOn=\"{{StaticResource {{x:Type {member}}}}}\"."
        ),
        ProblemKind::Exception => detail.clone(),
        ProblemKind::Validation => {
            format!("Its value is refused: {}", text::quote_short(detail, 200))
        }
        ProblemKind::MissingResource if fact.owner_type.is_some() => format!(
            "The {owner} in its {property} uses the resource '{path}', which nothing defines.{advice}"
        ),
        ProblemKind::MissingResource => {
            format!("{property} uses the resource '{path}', which nothing defines.{advice}")
        }
        ProblemKind::EagerList => format!(
            "It has made elements for all {} items, because its {owner} does not virtualise.",
            fact.item_count()
        ),
        ProblemKind::UnboundedList => format!(
            "It has made elements for all {} items, because nothing limits its height, or it does not scroll by items.",
            fact.item_count()
        ),
        ProblemKind::SilentSource => format!(
            "{binds}, which can change unseen: {owner} does not implement INotifyPropertyChanged."
        ),
        ProblemKind::LeakingBinding => format!(
            "{binds}, and WPF keeps each {owner} alive to watch it. Use Mode=OneTime, or implement INotifyPropertyChanged."
        ),
        ProblemKind::LocalBrush => {
            format!("{property} is {detail}, written in place, so no theme can change it.")
        }
        ProblemKind::Unfrozen => format!(
            "The {owner} '{path}' is watched for changes. Set PresentationOptions:Freeze if it has none."
        ),
    }
}
