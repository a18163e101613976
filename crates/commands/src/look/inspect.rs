use xamine_base::text;
use xamine_driver::{
    Location,
    properties::{Category, Property},
};
use xamine_protocol::{
    AccessibilityFact, BindingFact, BindingKind, BindingRecord, DataFact, DataQuery, DetailsCall,
    GridCell, InspectCall, InspectReply, NamedValue, PropertyFact, Rect, ResourceQuery,
    ScrollState, Size, State, ValueSource,
};
use xamine_tree::{Action, Element, Ref, Summary};

use super::backing::{Behavior, Resource, Style, accessibility_line, binding_lines, data_line};
use crate::{
    paging::{Cursor, Page},
    prelude::*,
};

/// Show one element: bounds, actions and source, and on request what lies behind it.
///
/// Each property comes with where its value is from: local, style, trigger, template, inherited,
/// animation, experiment, direct or default. --filter, --defaults and --cursor apply to the properties,
/// unless another list is asked for. --data runs the view model's getters.
#[derive(Debug, Clone, clap::Args)]
pub struct Inspect {
    /// A ref or selector
    pub target: Selector,
    /// List the properties that are set
    #[arg(long)]
    pub properties: bool,
    /// Each binding, with the value at each step
    #[arg(long)]
    pub bindings: bool,
    /// The view model's members
    #[arg(long)]
    pub data: bool,
    /// Start --data at this member, such as Orders[0].Customer
    #[arg(long)]
    pub path: Option<String>,
    /// Levels of --data
    #[arg(long, default_value_t = 1, between = 0u32..=6)]
    pub depth: u32,
    /// The styles that apply
    #[arg(long)]
    pub styles: bool,
    /// Triggers and conditional styles, active or idle
    #[arg(long)]
    pub triggers: bool,
    /// The resources in reach, shadowed ones too
    #[arg(long)]
    pub resources: bool,
    /// Attached behaviours
    #[arg(long)]
    pub behaviors: bool,
    /// What a screen reader is told
    #[arg(long)]
    pub accessibility: bool,
    /// Only names or keys with this text, set or not
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Only this kind of property
    #[arg(long, value_parser = choice::<Category>())]
    pub category: Option<Category>,
    /// Default values and the stock theme too
    #[arg(long)]
    pub defaults: bool,
    /// With --filter, still only what is set
    #[arg(long, conflicts_with = "defaults")]
    pub set_only: bool,
    /// Properties or resources to a page
    #[arg(long, default_value_t = 100, between = 1u32..=1000)]
    pub limit: u32,
    /// Where the last page ended
    #[arg(long)]
    pub cursor: Option<Cursor>,
    /// List the elements around it, innermost first
    #[arg(long)]
    pub ancestors: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    #[serde(flatten)]
    pub element: Summary,
    pub full_type: String,
    pub window: Ref,
    #[serialize_always]
    pub parent: Option<Ref>,
    pub depth: u32,
    pub child_count: usize,
    pub classes: Vec<String>,
    #[serialize_always]
    pub automation_id: Option<String>,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    /// The size that the element asks of its parent.
    pub desired_size: Size,
    pub cell: Option<GridCell>,
    #[serialize_always]
    pub viewport: Option<ScrollState>,
    pub actions: Vec<Action>,
    #[serialize_always]
    pub data_context_type: Option<String>,
    #[serialize_always]
    pub source: Option<Location>,
    pub bindings: Vec<BindingFact>,
    pub properties: Option<Page<Property>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ancestors: Vec<Ancestor>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validation_errors: Vec<String>,
    pub binding_details: Option<Vec<BindingRecord>>,
    pub data: Option<Vec<DataFact>>,
    pub styles: Option<Vec<Style>>,
    pub triggers: Option<Vec<Style>>,
    pub resources: Option<Page<Resource>>,
    pub behaviors: Option<Vec<Behavior>>,
    pub accessibility: Option<AccessibilityFact>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub debug_state: Vec<NamedValue>,
    /// Why the positions have no lines.
    pub source_note: Option<String>,
    #[serde(skip)]
    pub shows_stock: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ancestor {
    #[serde(flatten)]
    pub element: Summary,
    pub data_context_type: Option<String>,
    pub source: Option<Location>,
    pub bounds: Rect,
    /// Its children cannot draw outside it.
    pub clips: bool,
}

impl Command for Inspect {
    const NAME: &str = "inspect";
    const GROUP: Group = Group::Look;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&[
        "target",
        "properties",
        "bindings",
        "data",
        "depth",
        "styles",
        "triggers",
        "resources",
        "behaviors",
        "filter",
        "defaults",
        "cursor",
        "ancestors",
        "session",
    ]);
    type Output = Inspection;

    fn run(self, cx: &Context) -> Result<Inspection> {
        let mut app = cx.app()?;
        let found = app.resolve(&self.target)?;
        let element = found.element();
        let narrows = self.defaults || self.filter.is_some() || self.cursor.is_some();
        let all_properties = self.properties
            || self.category.is_some()
            || (narrows && !(self.resources || self.styles || self.triggers));
        let behind = self.read_backing(&mut app, element)?;
        let placed = DetailsCall { geometry: true, origin: true, ..Default::default() };
        let call = DetailsCall { bindings: true, all_properties, ..placed.clone() };
        let mut details = app.details_of(found.id(), call)?;
        details.bindings.retain(|binding| binding.kind != BindingKind::DynamicResource);
        let above = if self.ancestors { element.lineage().skip(1).collect() } else { Vec::new() };
        let elements = above.iter().map(|above| above.id()).collect();
        let mut origins = app.details_by_id(DetailsCall { elements, ..placed })?;

        let locations = app.locations();
        let ancestor = |above: Element<'_>| {
            let origin = origins.remove(&above.id()).unwrap_or_default();
            Ancestor {
                element: above.summary(),
                bounds: origin.geometry.unwrap_or_default().bounds,
                clips: above.is(State::Clips),
                data_context_type: origin.data_context_type,
                source: locations.of(origin.source.filter(|source| !source.inherited)),
            }
        };
        let styles = |are_triggers: bool| {
            let facts = behind.styles.iter().filter(|fact| {
                if are_triggers { fact.trigger_type.is_some() } else { fact.is_active }
            });
            facts.map(|fact| Style::new(fact.clone(), &locations)).collect()
        };
        let resources = Resource::in_order(behind.resources);
        let resources = Page::of(resources, self.cursor.as_ref(), self.limit, |fact| {
            format!("{}@{}", fact.key, fact.origin)
        });
        let geometry = details.geometry.unwrap_or_default();
        Ok(Inspection {
            element: element.summary(),
            full_type: element.full_type(),
            window: Ref(element.window().id()),
            parent: element.parent().map(|parent| Ref(parent.id())),
            depth: element.node().depth,
            child_count: element.children().count(),
            classes: element.extras().classes.clone(),
            automation_id: element.extras().automation_id.clone(),
            bounds: geometry.bounds,
            visible_bounds: geometry.visible_bounds,
            desired_size: geometry.desired_size,
            cell: geometry.cell,
            viewport: geometry.scroll,
            actions: element.actions(),
            data_context_type: details.data_context_type,
            source: locations.of(details.source),
            bindings: details.bindings,
            properties: all_properties.then(|| self.page(details.properties)),
            ancestors: above.into_iter().map(ancestor).collect(),
            styles: self.styles.then(|| styles(false)),
            triggers: self.triggers.then(|| styles(true)),
            validation_errors: behind.validation_errors,
            binding_details: self.bindings.then_some(behind.bindings),
            data: Some(behind.data).filter(|data| !data.is_empty()),
            resources: self
                .resources
                .then(|| resources.map(|fact| Resource::new(fact, &locations))),
            behaviors: self.behaviors.then(|| {
                behind.behaviors.into_iter().map(|fact| Behavior::new(fact, &locations)).collect()
            }),
            accessibility: behind.accessibility,
            debug_state: behind.debug_state,
            source_note: app.source_note(),
            shows_stock: self.defaults,
        })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }
}

impl Inspect {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            properties: false,
            bindings: false,
            data: false,
            path: None,
            depth: 1,
            styles: false,
            triggers: false,
            resources: false,
            behaviors: false,
            accessibility: false,
            filter: None,
            category: None,
            defaults: false,
            set_only: false,
            limit: 100,
            cursor: None,
            ancestors: false,
        }
    }

    fn read_backing(&self, app: &mut App, element: Element<'_>) -> Result<InspectReply> {
        app.call(InspectCall {
            element: element.id(),
            bindings: self.bindings,
            data: (self.data || self.path.is_some()).then(|| DataQuery {
                path: self.path.clone().unwrap_or_default(),
                depth: self.depth,
            }),
            styles: self.styles || self.triggers,
            resources: self.resources.then(|| ResourceQuery {
                filter: self.filter.clone().unwrap_or_default(),
                themes: self.defaults || self.filter.is_some(),
            }),
            behaviors: self.behaviors,
            accessibility: self.accessibility,
        })
    }

    fn page(&self, mut facts: Vec<PropertyFact>) -> Page<Property> {
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        facts.retain(|fact| {
            // What the framework works out, such as IsPointerOver, has not been set by anyone.
            let is_derived =
                fact.source == ValueSource::Direct && fact.read_only && fact.error.is_none();
            let is_set =
                (fact.source != ValueSource::Default && !is_derived) || fact.binding.is_some();
            (is_set || self.defaults || (self.filter.is_some() && !self.set_only))
                && fact.name.to_lowercase().contains(&filter)
                && self.category.is_none_or(|category| category.includes(fact))
        });
        facts.sort_by(|a, b| a.name.cmp(&b.name));
        Page::of(facts, self.cursor.as_ref(), self.limit, |fact| fact.name.clone())
            .map(Property::from)
    }
}

impl Inspection {
    /// Describes each binding, with the value at each step.
    pub fn binding_lines(&self) -> Vec<String> {
        self.binding_details.iter().flatten().flat_map(|each| binding_lines(1, each)).collect()
    }
}

impl Report for Inspection {
    fn lines(&self) -> Vec<String> {
        let clipped = match self.visible_bounds {
            visible if visible.to_string() == self.bounds.to_string() => String::new(),
            visible if visible.is_empty() => ", out of view".to_owned(),
            visible => format!(", clipped to {visible}"),
        };
        let mut lines = vec![self.element.to_string()];
        lines.extend(self.source.iter().map(|source| format!("  source: {source}")));
        lines.extend(self.source_note.iter().map(|note| format!("  {note}")));
        lines.push(format!("  bounds: {}{clipped}", self.bounds));
        if let Some(ScrollState { offset, extent, viewport, .. }) = self.viewport {
            lines.push(format!("  scroll: {offset} of {extent}, viewport {viewport}"));
        }
        let classes = self.classes.join(" ");
        if !classes.is_empty() {
            lines.push(format!("  classes: {classes}"));
        }
        lines.extend(
            self.element.tip.iter().map(|tip| format!("  tip: {}", text::quote_short(tip, 200))),
        );
        lines.extend(self.data_context_type.iter().map(|name| format!("  DataContext: {name}")));
        lines.push(format!("  actions: {}", self.actions.iter().join(" ")));
        if self.validation_errors.len() > 1 {
            for error in &self.validation_errors {
                lines.push(format!("  invalid: {}", text::quote_short(error, 200)));
            }
        }
        for NamedValue { name, value } in &self.debug_state {
            lines.push(format!("  debug {name}: {}", text::quote(value)));
        }
        match &self.properties {
            Some(page) => {
                let title = if page.total == 0 { "no such properties" } else { "properties:" };
                lines.push(title.to_owned());
                lines.extend(page.lines(Property::line));
            }
            None if self.binding_details.is_some() => {}
            None => lines.extend(
                self.bindings.iter().map(|binding| format!("  {}: {binding}", binding.property)),
            ),
        }
        let mut add_section = |title: &str, section: Vec<String>| {
            lines.push(if section.is_empty() {
                format!("no {title}")
            } else {
                format!("{title}:")
            });
            lines.extend(section);
        };
        if self.binding_details.is_some() {
            add_section("bindings", self.binding_lines());
        }
        if let Some(all) = &self.data {
            add_section("data", all.iter().map(|fact| data_line(1, fact)).collect());
        }
        for (title, styles) in [("styles", &self.styles), ("triggers", &self.triggers)] {
            if let Some(all) = styles {
                add_section(
                    title,
                    all.iter().flat_map(|each| each.lines(self.shows_stock)).collect(),
                );
            }
        }
        if let Some(page) = &self.resources {
            add_section("resources", page.lines(Resource::line));
        }
        if let Some(all) = &self.behaviors {
            add_section("behaviors", all.iter().flat_map(Behavior::lines).collect());
        }
        if let Some(fact) = &self.accessibility {
            add_section("accessibility", vec![accessibility_line(fact)]);
        }
        if !self.ancestors.is_empty() {
            lines.push("ancestors:".to_owned());
        }
        for Ancestor { element, source, .. } in &self.ancestors {
            lines.push(format!("  {}{}", element.brief(), prefixed("  ", source.as_ref())));
        }
        lines
    }
}
