//! Why an element is hidden, has no size, is clipped, covered or disabled, or else has its size.

use std::collections::HashMap;

use xamine_base::prelude::*;
use xamine_protocol::{
    DetailsCall, ElementDetails, ElementId, Geometry, GridCell, GridTrack, HitRelation, Rect, Role,
    Size, State, ValueSource, tenths,
};
use xamine_tree::{Element, Summary};

use super::origin::Origin;
use crate::{
    app::App, hit_test, location::Location, problem::Problem, target::Found, window::Obstacle,
};

const FOREGROUND: &str = "Foreground";
const SIZE_PROPERTIES: [&str; 8] = [
    "Width",
    "Height",
    "MinWidth",
    "MinHeight",
    "MaxWidth",
    "MaxHeight",
    "HorizontalAlignment",
    "VerticalAlignment",
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CauseKind {
    Hidden,
    Window,
    NoTemplate,
    ZeroSize,
    Empty,
    Clipped,
    Covered,
    Disabled,
    Stale,
    MissingResource,
    Bypassed,
    Size,
}

#[derive(Debug, Clone, Serialize)]
pub struct Cause {
    pub kind: CauseKind,
    pub message: String,
    /// The element to change. Absent when it is not known.
    pub responsible: Option<Summary>,
    pub source: Option<Location>,
    pub origin: Option<Origin>,
}

impl Cause {
    pub fn lines(&self) -> Vec<String> {
        let head = match &self.source {
            Some(source) => format!("{}  {source}", self.message),
            None => self.message.clone(),
        };
        let origin = self.origin.iter().flat_map(Origin::short_lines);
        [head].into_iter().chain(origin.map(|line| format!("  {line}"))).collect()
    }
}

#[derive(Clone, Copy)]
struct Axis {
    size: &'static str,
    alignment: &'static str,
    track: &'static str,
    length: fn(Size) -> f64,
    cell: fn(GridCell) -> GridTrack,
}

const AXES: [Axis; 2] = [
    Axis {
        size: "Width",
        alignment: "HorizontalAlignment",
        track: "column",
        length: |size| size.width,
        cell: |cell| cell.column,
    },
    Axis {
        size: "Height",
        alignment: "VerticalAlignment",
        track: "row",
        length: |size| size.height,
        cell: |cell| cell.row,
    },
];

struct CauseFinder<'a> {
    app: &'a mut App,
    element: Element<'a>,
    /// The details of the element and of its ancestors.
    facts: HashMap<ElementId, ElementDetails>,
    /// The element's own problems.
    problems: Vec<Problem>,
    causes: Vec<Cause>,
}

pub fn causes(app: &mut App, found: &Found) -> Result<Vec<Cause>> {
    let element = found.element();
    let call = DetailsCall {
        elements: element.lineage().map(Element::id).collect(),
        geometry: true,
        origin: true,
        bindings: true,
        properties: SIZE_PROPERTIES.into_iter().chain([FOREGROUND]).map(str::to_owned).collect(),
        ..Default::default()
    };
    let facts = app.details_by_id(call)?;
    let problems = Problem::of_element(app, element.id())?;
    let mut finder = CauseFinder { app, element, facts, problems, causes: Vec::new() };
    finder.hidden()?;
    if element.is(State::SystemDrawn) {
        finder.disabled()?;
        return Ok(finder.causes);
    }
    finder.window()?;
    finder.add_problems(CauseKind::NoTemplate, "template.missing");
    // What is switched off has not been laid out, so its size says nothing.
    if finder.causes.is_empty() {
        for axis in AXES {
            finder.zero_size(axis)?;
        }
    }
    if finder.causes.is_empty() {
        if element.role() == Role::Text && element.text().is_none() {
            finder.blame(
                CauseKind::Empty,
                "empty: it has no text".to_owned(),
                element,
                &["Text"],
            )?;
        }
        finder.transparent_text()?;
        finder.clipped()?;
        finder.covered()?;
    }
    finder.disabled()?;
    finder.add_problems(CauseKind::MissingResource, "resource.missing");
    finder.add_problems(CauseKind::Stale, "binding.stale");
    if !element.is(State::Disabled) {
        finder.add_problems(CauseKind::Stale, "command.stale");
    }
    if finder.causes.is_empty() {
        for axis in AXES {
            finder.size(axis)?;
        }
    }
    finder.add_problems(CauseKind::Bypassed, "style.bypassed");
    Ok(finder.causes)
}

impl<'a> CauseFinder<'a> {
    /// Adds a cause that lies in an element, with the origin of the first of `properties` that it has.
    fn blame(
        &mut self,
        kind: CauseKind,
        message: String,
        element: Element<'_>,
        properties: &[&str],
    ) -> Result<()> {
        let found = self.app.element(element.id())?;
        let call = DetailsCall { origin: true, ..Default::default() };
        let position = self.app.details_of(found.id(), call)?.source;
        let source = self.app.locations().of(position);
        let origin = Origin::of_first(self.app, &found, properties)?;
        let responsible = Some(element.summary());
        self.causes.push(Cause { kind, message, responsible, source, origin });
        Ok(())
    }

    fn add_problems(&mut self, kind: CauseKind, rule: &str) {
        let causes =
            self.problems.iter().filter(|problem| problem.rule == rule).map(|problem| Cause {
                kind,
                message: problem.message.clone(),
                responsible: Some(self.element.summary()),
                source: problem.source.clone(),
                origin: None,
            });
        self.causes.extend(causes);
    }

    fn add_unexplained(&mut self, kind: CauseKind, message: String) {
        self.causes.push(Cause { kind, message, responsible: None, source: None, origin: None });
    }

    fn name(&self, other: Element<'_>) -> String {
        if other == self.element { "it".to_owned() } else { other.brief() }
    }

    fn geometry(&self, of: Element<'_>) -> Geometry {
        self.facts.get(&of.id()).and_then(|facts| facts.geometry.clone()).unwrap_or_default()
    }

    fn text(&self, of: Element<'_>, property: &str) -> Option<&str> {
        let properties = &self.facts.get(&of.id())?.properties;
        properties.iter().find(|fact| fact.name == property)?.value.as_deref()
    }

    fn number(&self, of: Element<'_>, property: &str) -> Option<f64> {
        self.text(of, property)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The element and its ancestors, within its window or popup.
    fn surroundings(&self) -> Vec<Element<'a>> {
        self.element.lineage().take_while_inclusive(|above| above.role() != Role::Popup).collect()
    }

    fn hidden(&mut self) -> Result<()> {
        if let Some(outermost) = self.element.source_of(State::Hidden) {
            let message = match outermost.role() {
                Role::Window => self.about_window(Obstacle::Hidden),
                _ => format!("hidden: {} is switched off", self.name(outermost)),
            };
            // In WPF, IsVisible is only worked out from Visibility.
            self.blame(CauseKind::Hidden, message, outermost, &["Visibility", "IsVisible"])?;
        } else if let Some(above) =
            self.surroundings().into_iter().find(|above| above.is(State::Transparent))
        {
            let message = format!("hidden: {} is fully transparent", self.name(above));
            self.blame(CauseKind::Hidden, message, above, &["Opacity"])?;
        }
        Ok(())
    }

    fn transparent_text(&mut self) -> Result<()> {
        let has_text = matches!(self.element.role(), Role::Text | Role::Edit);
        // A colour is written as #AARRGGBB.
        if has_text && self.text(self.element, FOREGROUND).is_some_and(|own| own.starts_with("#00"))
        {
            let message = "hidden: the colour of its text is fully transparent".to_owned();
            self.blame(CauseKind::Hidden, message, self.element, &[FOREGROUND])?;
        }
        Ok(())
    }

    /// A hidden window is already among the causes.
    fn window(&mut self) -> Result<()> {
        let window = self.element.window();
        match self.app.window_obstacle(window.id())? {
            None | Some(Obstacle::Hidden) => Ok(()),
            Some(obstacle) => {
                self.blame(CauseKind::Window, self.about_window(obstacle), window, &[])
            }
        }
    }

    fn about_window(&self, obstacle: Obstacle) -> String {
        let window = self.element.window();
        let head = if obstacle == Obstacle::Hidden { "hidden" } else { "out of view" };
        let remedy = obstacle.remedy(window.id());
        format!("{head}: {} is {}; {remedy}", self.name(window), obstacle.state())
    }

    fn zero_size(&mut self, axis: Axis) -> Result<()> {
        let element = self.element;
        let is_zero = |of| (axis.length)(self.geometry(of).bounds.size()) <= 0.0;
        let empty_track = |of| {
            let track = (axis.cell)(self.geometry(of).cell?);
            (track.size <= 0.0 && track.definition != "Auto").then_some(track)
        };
        let surroundings = self.surroundings();
        let is_squeezed = self.geometry(element).visible_bounds.is_empty()
            && surroundings.iter().any(|&above| is_zero(above) || empty_track(above).is_some());
        if !is_zero(element) && !is_squeezed {
            return Ok(());
        }
        let lack = format!("no {}", axis.size.to_lowercase());
        let limits = [axis.size.to_owned(), format!("Max{}", axis.size)];
        for above in surroundings {
            if let Some(limit) = limits.iter().find(|limit| self.number(above, limit) == Some(0.0))
            {
                let message = format!("{lack}: {} has {limit} 0", self.name(above));
                return self.blame(CauseKind::ZeroSize, message, above, &[limit]);
            }
            if let Some(GridTrack { index, definition, .. }) = empty_track(above)
                && let Some(grid) = above.parent()
            {
                let message = format!(
                    "{lack}: {} is in {} {index} of {}, which is defined as {definition} and gets no room",
                    self.name(above),
                    axis.track,
                    grid.brief()
                );
                return self.blame(CauseKind::ZeroSize, message, grid, &[]);
            }
        }
        let (why, property) = match element.role() {
            Role::Text if element.text().is_none() => ("no text", Some("Text")),
            Role::Image => ("no picture, or no room for it", Some("Source")),
            _ if element.extras().item_count == Some(0) => ("no items", Some("ItemsSource")),
            _ if element.subtree().skip(1).all(|inner| !inner.is_visible()) => {
                ("no content that takes room, and nothing stretches it", None)
            }
            _ => {
                self.add_unexplained(
                    CauseKind::ZeroSize,
                    format!("{lack}, for a reason that is not known"),
                );
                return Ok(());
            }
        };
        self.blame(
            CauseKind::ZeroSize,
            format!("{lack}: it has {why}"),
            element,
            property.as_slice(),
        )
    }

    fn clipped(&mut self) -> Result<()> {
        let Geometry { bounds, visible_bounds, .. } = self.geometry(self.element);
        let covers = |outer: Rect| {
            outer.union(bounds).width <= outer.width + 0.5
                && outer.union(bounds).height <= outer.height + 0.5
        };
        if covers(visible_bounds) {
            return Ok(());
        }
        let how = if visible_bounds.is_empty() {
            "out of view".to_owned()
        } else {
            format!("clipped to {} of its {}", visible_bounds.size(), bounds.size())
        };
        let mut too_small = self.surroundings().split_off(1);
        too_small.retain(|above| !covers(self.geometry(*above).bounds));
        for &viewer in &too_small {
            if !viewer.is_template_part()
                && let Some(scroll) = self.geometry(viewer).scroll
            {
                let message = format!(
                    "{how}: {} is scrolled to {}, and xamine scroll {} shows it",
                    self.name(viewer),
                    scroll.offset,
                    self.element.id()
                );
                return self.blame(CauseKind::Clipped, message, viewer, &[]);
            }
        }
        let Some(outer) = too_small.first().map(|above| above.control()) else {
            let why = "it is given less room than it asks for, or something has a Clip";
            self.add_unexplained(CauseKind::Clipped, format!("{how}: {why}"));
            return Ok(());
        };
        let (name, size) = (self.name(outer), self.geometry(outer).bounds.size());
        let message =
            format!("{how}: it reaches outside {name}, which is {size} and does not scroll");
        self.blame(CauseKind::Clipped, message, outer, &[])
    }

    fn covered(&mut self) -> Result<()> {
        let placement = self.app.call(hit_test::locate(self.element.id(), None))?;
        if let Some(dialog) = placement.blocked_by {
            let dialog = self.app.element(dialog)?;
            let message = format!("blocked: the modal dialog {} takes the input", dialog.brief());
            return self.blame(CauseKind::Covered, message, dialog.element(), &[]);
        }
        if hit_test::is_reachable(self.element, &placement, hit_test::PassThrough::Anywhere) {
            return Ok(());
        }
        let Some(hit) = placement.hits.first() else { return Ok(()) };
        let (HitRelation::Other, Some(cover)) = (hit.relation, hit.element) else {
            let message = "the pointer passes through it".to_owned();
            return self.blame(CauseKind::Covered, message, self.element, &["IsHitTestVisible"]);
        };
        let cover = self.app.element(cover)?;
        let cover = hit_test::outermost_named(&hit_test::apart_from(cover.element(), self.element))
            .unwrap_or(cover.element().control());
        self.blame(CauseKind::Covered, format!("covered by {}", cover.brief()), cover, &[])
    }

    fn disabled(&mut self) -> Result<()> {
        let Some(outermost) = self.element.source_of(State::Disabled) else { return Ok(()) };
        let facts = self.app.properties_of(outermost.id(), &["IsEnabled", "Command"])?;
        let is_set = |name: &str| {
            facts.iter().find(|fact| {
                fact.name == name && (fact.source != ValueSource::Default || fact.binding.is_some())
            })
        };
        let switched_off =
            is_set("IsEnabled").filter(|fact| fact.value.as_deref() == Some("False"));
        let problems = Problem::of_element(self.app, outermost.id())?;
        if let Some(stale) = problems
            .iter()
            .find(|problem| problem.rule == "command.stale" && switched_off.is_none())
        {
            let message = format!(
                "disabled: {} has an outdated answer. {}",
                self.name(outermost),
                stale.message
            );
            return self.blame(CauseKind::Disabled, message, outermost, &["Command"]);
        }
        let (why, property) = match is_set("Command") {
            _ if switched_off.is_some() => ("is not enabled", Some("IsEnabled")),
            Some(command) if command.value.is_some() => {
                ("has a command that cannot execute now", Some("Command"))
            }
            Some(_) => ("has a command binding that gives no command", Some("Command")),
            None => ("disables itself, for a reason that is not known", None),
        };
        let message = format!("disabled: {} {why}", self.name(outermost));
        self.blame(CauseKind::Disabled, message, outermost, property.as_slice())
    }

    fn size(&mut self, axis: Axis) -> Result<()> {
        let element = self.element;
        let Geometry { bounds, cell, desired_size, .. } = self.geometry(element);
        let length = (axis.length)(bounds.size());
        let is_its_length = |number: f64| (number - length).abs() < 1.0;
        let head = format!("{} {}", axis.size.to_lowercase(), tenths(length));
        let limits =
            [axis.size.to_owned(), format!("Max{}", axis.size), format!("Min{}", axis.size)];
        if let Some(limit) =
            limits.iter().find(|limit| self.number(element, limit).is_some_and(is_its_length))
        {
            return self.blame(
                CauseKind::Size,
                format!("{head}: set by {limit}"),
                element,
                &[limit],
            );
        }
        let parent = element.ancestors().find(|above| !above.is_template_part());
        let (why, responsible) = match (parent, cell) {
            _ if is_its_length((axis.length)(desired_size)) => {
                ("what its content needs".to_owned(), element)
            }
            (Some(grid), Some(cell)) if self.text(element, axis.alignment) == Some("Stretch") => {
                let GridTrack { index, definition, .. } = (axis.cell)(cell);
                let name = self.name(grid);
                (format!("stretched to {} {index} ({definition}) of {name}", axis.track), grid)
            }
            (Some(parent), _) => (format!("given by {}", self.name(parent)), parent),
            (None, _) => ("the window's size".to_owned(), element),
        };
        self.blame(CauseKind::Size, format!("{head}: {why}"), responsible, &[])
    }
}
