//! Why an element is hidden, has no size, is clipped, covered or disabled, or else has its size.

use std::collections::HashMap;

use serde::Serialize;
use xamine_base::Result;
use xamine_protocol::{
    DetailsCall, ElementDetails, ElementId, Geometry, GridCell, GridTrack, HitRelation, Rect, Role,
    State, ValueSource,
};
use xamine_tree::{Element, Summary};

use super::origin::Origin;
use crate::{app::App, hit_test, location::Location, target::Found};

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

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    /// `hidden`, `zeroSize`, `empty`, `clipped`, `covered`, `disabled` or `size`.
    pub kind: &'static str,
    pub message: String,
    /// The element to change. Absent when it is not known.
    pub responsible: Option<Summary>,
    pub source: Option<Location>,
    pub origin: Option<Origin>,
}

impl Cause {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "{}{}",
            self.message,
            self.source.as_ref().map(|source| format!("  {source}")).unwrap_or_default()
        )];
        lines.extend(
            self.origin.iter().flat_map(Origin::short_lines).map(|line| format!("  {line}")),
        );
        lines
    }
}

#[derive(Clone, Copy)]
struct Axis {
    size: &'static str,
    alignment: &'static str,
    track: &'static str,
    length: fn(Rect) -> f64,
    cell: fn(&GridCell) -> &GridTrack,
}

const AXES: [Axis; 2] = [
    Axis {
        size: "Width",
        alignment: "HorizontalAlignment",
        track: "column",
        length: |rect| rect.width,
        cell: |cell| &cell.column,
    },
    Axis {
        size: "Height",
        alignment: "VerticalAlignment",
        track: "row",
        length: |rect| rect.height,
        cell: |cell| &cell.row,
    },
];

struct CauseFinder<'a> {
    app: &'a mut App,
    element: Element<'a>,
    /// The details of the element and of its ancestors.
    facts: HashMap<ElementId, ElementDetails>,
}

pub fn causes(app: &mut App, found: &Found) -> Result<Vec<Cause>> {
    let element = found.element();
    let call = DetailsCall {
        elements: element.lineage().map(Element::id).collect(),
        geometry: true,
        origin: true,
        bindings: true,
        properties: SIZE_PROPERTIES.map(str::to_owned).into(),
        ..Default::default()
    };
    let facts = app.details_by_id(call)?;
    let mut finder = CauseFinder { app, element, facts };
    let mut causes = Vec::new();
    causes.extend(finder.hidden()?);
    // What is switched off has not been laid out, so its size says nothing.
    if causes.is_empty() {
        for axis in AXES {
            causes.extend(finder.zero_size(axis)?);
        }
    }
    if causes.is_empty() {
        if element.role() == Role::Text && element.text().is_none() {
            causes.push(finder.cause(
                "empty",
                "empty: it has no text".to_owned(),
                Some(element),
                &["Text"],
            )?);
        }
        causes.extend(finder.clipped()?);
        causes.extend(finder.covered(found)?);
    }
    causes.extend(finder.disabled()?);
    if causes.is_empty() {
        for axis in AXES {
            causes.push(finder.size(axis)?);
        }
    }
    Ok(causes)
}

impl<'a> CauseFinder<'a> {
    fn cause(
        &mut self,
        kind: &'static str,
        message: String,
        responsible: Option<Element<'_>>,
        properties: &[&str],
    ) -> Result<Cause> {
        let (mut source, mut origin) = (None, None);
        if let Some(responsible) = responsible {
            let found = self.app.element(responsible.id())?;
            let position = self
                .app
                .details_of(found.id(), DetailsCall { origin: true, ..Default::default() })?
                .source;
            source = self.app.locations().of(position);
            origin = Origin::of_first(self.app, &found, properties)?;
        }
        Ok(Cause { kind, message, responsible: responsible.map(Element::summary), source, origin })
    }

    fn name(&self, other: Element<'_>) -> String {
        if other == self.element { "it".to_owned() } else { other.summary().brief() }
    }

    fn geometry(&self, of: Element<'_>) -> Geometry {
        self.facts.get(&of.id()).and_then(|facts| facts.geometry.clone()).unwrap_or_default()
    }

    fn text(&self, of: Element<'_>, property: &str) -> Option<&str> {
        self.facts
            .get(&of.id())?
            .properties
            .iter()
            .find(|fact| fact.name == property)?
            .value
            .as_deref()
    }

    fn number(&self, of: Element<'_>, property: &str) -> Option<f64> {
        self.text(of, property)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The element and its ancestors, within its window or popup.
    fn surroundings(&self) -> Vec<Element<'a>> {
        let lineage: Vec<_> = self.element.lineage().collect();
        let end = lineage
            .iter()
            .position(|above| above.role() == Role::Popup)
            .map_or(lineage.len(), |popup| popup + 1);
        lineage[..end].to_vec()
    }

    fn hidden(&mut self) -> Result<Option<Cause>> {
        if let Some(outermost) =
            self.element.lineage().take_while(|above| above.is(State::Hidden)).last()
        {
            // In WPF, IsVisible is only worked out from Visibility.
            return self
                .cause(
                    "hidden",
                    format!("hidden: {} is switched off", self.name(outermost)),
                    Some(outermost),
                    &["Visibility", "IsVisible"],
                )
                .map(Some);
        }
        let transparent =
            self.surroundings().into_iter().find(|above| above.is(State::Transparent));
        transparent
            .map(|above| {
                self.cause(
                    "hidden",
                    format!("hidden: {} is fully transparent", self.name(above)),
                    Some(above),
                    &["Opacity"],
                )
            })
            .transpose()
    }

    fn zero_size(&mut self, axis: Axis) -> Result<Option<Cause>> {
        let is_zero = |of: Element<'_>| (axis.length)(self.geometry(of).bounds) <= 0.0;
        let surroundings = self.surroundings();
        let squeezed_in = |above: &Element<'_>| {
            self.geometry(*above).cell.as_ref().is_some_and(|cell| {
                (axis.cell)(cell).size <= 0.0 && (axis.cell)(cell).definition != "Auto"
            })
        };
        let is_unseen = self.geometry(self.element).visible_bounds.is_empty();
        let is_in_what_has_none =
            is_unseen && surroundings.iter().any(|above| is_zero(*above) || squeezed_in(above));
        if !is_zero(self.element) && !is_in_what_has_none {
            return Ok(None);
        }
        let lack = format!("no {}", axis.size.to_lowercase());
        let limits = [axis.size.to_owned(), format!("Max{}", axis.size)];
        for above in surroundings {
            if let Some(limit) = limits.iter().find(|limit| self.number(above, limit) == Some(0.0))
            {
                return self
                    .cause(
                        "zeroSize",
                        format!("{lack}: {} has {limit} 0", self.name(above)),
                        Some(above),
                        &[limit],
                    )
                    .map(Some);
            }
            if let (true, Some(cell), Some(grid)) =
                (squeezed_in(&above), self.geometry(above).cell, above.parent())
            {
                let GridTrack { index, definition, .. } = (axis.cell)(&cell);
                let message = format!(
                    "{lack}: {} is in {} {index} of {}, which is defined as {definition} and gets no room",
                    self.name(above),
                    axis.track,
                    grid.summary().brief()
                );
                return self.cause("zeroSize", message, Some(grid), &[]).map(Some);
            }
        }
        let element = self.element;
        let cause = match element.role() {
            Role::Text if element.text().is_none() => {
                self.cause("zeroSize", format!("{lack}: it has no text"), Some(element), &["Text"])
            }
            Role::Image => self.cause(
                "zeroSize",
                format!("{lack}: it has no picture, or no room for it"),
                Some(element),
                &["Source"],
            ),
            _ if element.extras().item_count == Some(0) => self.cause(
                "zeroSize",
                format!("{lack}: it has no items"),
                Some(element),
                &["ItemsSource"],
            ),
            _ if element.subtree().skip(1).all(|inner| !inner.is_visible()) => self.cause(
                "zeroSize",
                format!("{lack}: it has no content that takes room, and nothing stretches it"),
                Some(element),
                &[],
            ),
            _ => {
                self.cause("zeroSize", format!("{lack}, for a reason that is not known"), None, &[])
            }
        };
        cause.map(Some)
    }

    fn clipped(&mut self) -> Result<Option<Cause>> {
        let Geometry { bounds, visible_bounds, .. } = self.geometry(self.element);
        let covers = |outer: Rect| {
            outer.union(bounds).width <= outer.width + 0.5
                && outer.union(bounds).height <= outer.height + 0.5
        };
        if covers(visible_bounds) {
            return Ok(None);
        }
        let how = if visible_bounds.is_empty() {
            "out of view".to_owned()
        } else {
            format!("clipped to {} of its {}", visible_bounds.size(), bounds.size())
        };
        let too_small: Vec<_> = self
            .surroundings()
            .into_iter()
            .skip(1)
            .filter(|above| !covers(self.geometry(*above).bounds))
            .collect();
        let cause = if let Some(viewer) = too_small
            .iter()
            .find(|above| !above.is_template_part() && self.geometry(**above).scroll.is_some())
        {
            let offset = self.geometry(*viewer).scroll.unwrap_or_default().offset;
            self.cause(
                "clipped",
                format!(
                    "{how}: {} is scrolled to {offset}, and xamine scroll {} shows it",
                    self.name(*viewer),
                    self.element.id()
                ),
                Some(*viewer),
                &[],
            )
        } else if let Some(outer) = too_small.first().map(|above| above.control()) {
            let size = self.geometry(outer).bounds.size();
            self.cause(
                "clipped",
                format!(
                    "{how}: it reaches outside {}, which is {size} and does not scroll",
                    self.name(outer)
                ),
                Some(outer),
                &[],
            )
        } else {
            self.cause(
                "clipped",
                format!("{how}: it is given less room than it asks for, or something has a Clip"),
                None,
                &[],
            )
        };
        cause.map(Some)
    }

    fn covered(&mut self, found: &Found) -> Result<Option<Cause>> {
        let placement = self.app.call(hit_test::locate(found.id(), None))?;
        if let Some(dialog) = placement.blocked_by {
            let dialog = self.app.element(dialog)?;
            return self
                .cause(
                    "covered",
                    format!("blocked: the modal dialog {} takes the input", dialog.brief()),
                    Some(dialog.element()),
                    &[],
                )
                .map(Some);
        }
        if hit_test::is_reachable(self.element, &placement) {
            return Ok(None);
        }
        let Some(hit) = placement.hits.first() else { return Ok(None) };
        let (HitRelation::Other, Some(cover)) = (hit.relation, hit.element) else {
            return self
                .cause(
                    "covered",
                    "the pointer passes through it".to_owned(),
                    Some(self.element),
                    &["IsHitTestVisible"],
                )
                .map(Some);
        };
        let cover = self.app.element(cover)?;
        let cover = hit_test::outermost_named(&hit_test::apart_from(cover.element(), self.element))
            .unwrap_or(cover.element().control());
        self.cause("covered", format!("covered by {}", cover.summary().brief()), Some(cover), &[])
            .map(Some)
    }

    fn disabled(&mut self) -> Result<Option<Cause>> {
        let Some(outermost) =
            self.element.lineage().take_while(|above| above.is(State::Disabled)).last()
        else {
            return Ok(None);
        };
        let call = DetailsCall {
            properties: vec!["IsEnabled".to_owned(), "Command".to_owned()],
            ..Default::default()
        };
        let facts = self.app.details_of(outermost.id(), call)?.properties;
        let is_set = |name: &str| {
            facts.iter().find(|fact| {
                fact.name == name && (fact.source != ValueSource::Default || fact.binding.is_some())
            })
        };
        let name = self.name(outermost);
        let cause = match (
            is_set("IsEnabled").filter(|fact| fact.value.as_deref() == Some("False")),
            is_set("Command"),
        ) {
            (None, Some(command)) => {
                let why = if command.value.is_some() {
                    "that cannot execute now"
                } else {
                    "binding that gives no command"
                };
                self.cause(
                    "disabled",
                    format!("disabled: {name} has a command {why}"),
                    Some(outermost),
                    &["Command"],
                )
            }
            (Some(_), _) => self.cause(
                "disabled",
                format!("disabled: {name} is not enabled"),
                Some(outermost),
                &["IsEnabled"],
            ),
            (None, None) => self.cause(
                "disabled",
                format!("disabled: {name} disables itself, for a reason that is not known"),
                Some(outermost),
                &[],
            ),
        };
        cause.map(Some)
    }

    fn size(&mut self, axis: Axis) -> Result<Cause> {
        let (element, Geometry { bounds, cell, .. }) = (self.element, self.geometry(self.element));
        let length = (axis.length)(bounds);
        let head = format!("{} {}", axis.size.to_lowercase(), (length * 10.0).round() / 10.0);
        let limits =
            [axis.size.to_owned(), format!("Max{}", axis.size), format!("Min{}", axis.size)];
        if let Some(limit) = limits.iter().find(|limit| {
            self.number(element, limit).is_some_and(|number| (number - length).abs() < 1.0)
        }) {
            return self.cause("size", format!("{head}: set by {limit}"), Some(element), &[limit]);
        }
        let (desired, parent) = (
            self.geometry(element).desired_size,
            element.lineage().skip(1).find(|above| !above.is_template_part()),
        );
        let fits_content = (length
            - (axis.length)(Rect { x: 0.0, y: 0.0, width: desired.width, height: desired.height }))
        .abs()
            < 1.0;
        match (parent, cell) {
            _ if fits_content => {
                self.cause("size", format!("{head}: what its content needs"), Some(element), &[])
            }
            (Some(grid), Some(cell)) if self.text(element, axis.alignment) == Some("Stretch") => {
                let GridTrack { index, definition, .. } = (axis.cell)(&cell);
                self.cause(
                    "size",
                    format!(
                        "{head}: stretched to {} {index} ({definition}) of {}",
                        axis.track,
                        self.name(grid)
                    ),
                    Some(grid),
                    &[],
                )
            }
            (Some(parent), _) => self.cause(
                "size",
                format!("{head}: given by {}", self.name(parent)),
                Some(parent),
                &[],
            ),
            (None, _) => {
                self.cause("size", format!("{head}: the window's size"), Some(element), &[])
            }
        }
    }
}
