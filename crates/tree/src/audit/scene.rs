//! What follows from the tree and its looks together: clips, opacity and what lies behind what.

use std::sync::LazyLock;

use itertools::Itertools;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};
use xamine_protocol::{Look, Point, Quality, Rect, Role, State};

use super::color::Color;
use crate::{Element, UiTree, roles};

const FAR: f64 = 1e9;
const EVERYWHERE: Rect = Rect { x: -FAR, y: -FAR, width: 2.0 * FAR, height: 2.0 * FAR };
const LARGEST_ICON: f64 = 48.0;

pub struct Scene<'t> {
    pub(super) tree: &'t UiTree,
    looks: &'t [Look],
    places: Vec<Place>,
    painted: Areas,
    /// The controls that a user operates.
    pub(super) controls: Vec<Element<'t>>,
    pub(super) texts: Vec<Element<'t>>,
    pub(super) icons: Vec<Element<'t>>,
}

#[derive(Clone, Copy)]
struct Place {
    /// Nothing outside this can be seen, however the user scrolls.
    limit: Rect,
    opacity: f64,
    /// The window, popup or viewport with which it moves.
    space: usize,
    /// A transform may be part of an animation, or of a panel that slides in.
    is_moved: bool,
    part_of: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Nothing,
    /// The element is in a control that is itself a template part. The app's rows may be among such parts.
    Template,
    /// The element is in a control that makes all its content itself.
    Control,
}

/// Finds elements by where they are.
pub struct Areas(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Areas {
    pub fn new(areas: impl Iterator<Item = (usize, Rect)>) -> Self {
        let shapes = areas
            .filter(|(_, area)| !area.is_empty())
            .map(|(index, area)| GeomWithData::new(Rectangle::from_aabb(envelope(area)), index));
        Self(RTree::bulk_load(shapes.collect()))
    }

    pub fn meeting(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(area)).map(|shape| shape.data)
    }
}

fn envelope(area: Rect) -> AABB<[f64; 2]> {
    let finite = |number: f64| number.clamp(-FAR, FAR);
    AABB::from_corners([area.x, area.y].map(finite), [area.right(), area.bottom()].map(finite))
}

impl<'t> Scene<'t> {
    /// `looks` has one for each element.
    pub fn new(tree: &'t UiTree, looks: &'t [Look]) -> Self {
        let mut scene = Self {
            tree,
            looks,
            places: Vec::with_capacity(tree.len()),
            painted: Areas(RTree::new()),
            controls: Vec::new(),
            texts: Vec::new(),
            icons: Vec::new(),
        };
        for element in tree.elements() {
            scene.places.push(scene.place_of(element));
            if !scene.is_judged(element) {
                continue;
            }
            let look = scene.look(element);
            if roles::is_operated(element.role()) {
                scene.controls.push(element);
            } else if look.text_bounds.is_some()
                && element.node().text.as_deref().is_some_and(|text| !text.trim().is_empty())
            {
                scene.texts.push(element);
            } else if is_graphic(element)
                && look.bounds.width.max(look.bounds.height) <= LARGEST_ICON
            {
                scene.icons.push(element);
            }
        }
        let painted =
            tree.elements().filter(|element| element.is_visible() && scene.paints(*element));
        scene.painted = Areas::new(painted.map(|element| (element.index(), scene.shown(element))));
        scene
    }

    pub fn look(&self, element: Element<'_>) -> &'t Look {
        static NONE: LazyLock<Look> = LazyLock::new(Look::default);
        self.looks.get(element.index()).unwrap_or_else(|| &NONE)
    }

    fn place_of(&self, element: Element<'_>) -> Place {
        let look = self.look(element);
        let mut place = match element.parent() {
            Some(parent) if element.role() != Role::Popup => self.inside(parent),
            _ => Place {
                limit: EVERYWHERE,
                opacity: 1.0,
                space: element.index(),
                is_moved: false,
                part_of: Part::Nothing,
            },
        };
        place.limit = look.clip.map_or(place.limit, |clip| place.limit.intersection(clip));
        place.opacity *= 1.0 - look.transparency;
        place.is_moved |= look.has(Quality::Movable);
        let is_apps = element.template_owner().is_none()
            && (element.extras().row.is_some() || element.role() == Role::DataItem);
        if place.part_of == Part::Control || look.has(Quality::Internal) {
            place.part_of = Part::Control;
        } else if !roles::is_structural(element.role()) && element.template_owner().is_some() {
            place.part_of = Part::Template;
        } else if place.part_of == Part::Template && is_apps {
            place.part_of = Part::Nothing;
        }
        place
    }

    fn inside(&self, parent: Element<'_>) -> Place {
        let (mut place, look) = (self.places[parent.index()], self.look(parent));
        if matches!(parent.role(), Role::Calendar | Role::Slider | Role::ScrollBar) {
            place.part_of = Part::Control;
        }
        let is_open = !place.limit.is_empty();
        if look.has(Quality::RevealsX) && is_open {
            (place.limit.x, place.limit.width, place.space) =
                (EVERYWHERE.x, EVERYWHERE.width, parent.index());
        }
        if look.has(Quality::RevealsY) && is_open {
            (place.limit.y, place.limit.height, place.space) =
                (EVERYWHERE.y, EVERYWHERE.height, parent.index());
        }
        place
    }

    /// Whether the app put the element there and means it to be seen.
    pub(super) fn is_judged(&self, element: Element<'_>) -> bool {
        let place = &self.places[element.index()];
        // An element's own clip may miss it; a container that is shut hides its content on purpose.
        let is_shut = place.limit.is_empty()
            && element.lineage().any(|above| self.look(above).clip.is_some_and(Rect::is_empty));
        element.is_visible()
            && element.template_owner().is_none()
            && place.part_of == Part::Nothing
            && place.opacity > 0.05
            && !is_shut
    }

    pub(super) fn is_moved(&self, element: Element<'_>) -> bool {
        self.places[element.index()].is_moved
    }

    /// The part of its extent that can be seen.
    pub(super) fn seen(&self, element: Element<'_>) -> Rect {
        self.extent(element).intersection(self.places[element.index()].limit)
    }

    pub(super) fn move_together(&self, one: Element<'_>, other: Element<'_>) -> bool {
        self.places[one.index()].space == self.places[other.index()].space
    }

    /// The box of its text, or else its bounds.
    pub(super) fn extent(&self, element: Element<'_>) -> Rect {
        let look = self.look(element);
        match look.text_bounds {
            Some(text) if element.role() == Role::Text => text,
            _ => look.bounds,
        }
    }

    pub fn shown(&self, element: Element<'_>) -> Rect {
        self.look(element).bounds.intersection(self.places[element.index()].limit)
    }

    pub(super) fn paints(&self, element: Element<'_>) -> bool {
        self.look(element).has(Quality::Patterned)
            || self.color(element, self.look(element).fill).alpha > 0.0
    }

    pub(super) fn color(&self, element: Element<'_>, argb: u32) -> Color {
        Color::new(argb, self.places[element.index()].opacity)
    }

    /// The colour at a point, of all that is drawn before the element at `before`. `None` when that is not one known colour.
    pub(super) fn backdrop(
        &self,
        element: Element<'_>,
        mut point: Point,
        mut before: usize,
    ) -> Option<Color> {
        let mut color = Color::CLEAR;
        let mut space = self.places[element.index()].space;
        loop {
            let at = Rect { x: point.x, y: point.y, width: 0.0, height: 0.0 };
            let layers = self
                .painted
                .meeting(at)
                .filter(|index| *index < before && self.places[*index].space == space);
            for layer in layers.sorted().rev().map(|index| self.tree.at(index)) {
                let look = self.look(layer);
                if look.has(Quality::Patterned) || look.has(Quality::Figure) {
                    return None;
                }
                color = color.over(self.color(layer, look.fill));
                if color.is_opaque() {
                    return Some(color);
                }
            }
            let outer = self.places[space].space;
            if outer == space {
                let behind_window = self.look(self.tree.at(space)).backdrop?;
                return Some(color.over(Color::new(behind_window, 1.0)));
            }
            // Scrolled into view, it would lie over what is behind its viewport.
            (point, before, space) = (self.shown(self.tree.at(space)).center(), space + 1, outer);
        }
    }

    /// The children that the app has laid out side by side, for each panel that has several.
    pub(super) fn sibling_groups(&self, least: usize) -> impl Iterator<Item = Vec<Element<'t>>> {
        let parents =
            self.tree.elements().filter(move |parent| parent.end() - parent.index() > least);
        let is_laid_out = |child: &Element<'_>| self.is_judged(*child) && !self.is_moved(*child);
        parents
            .map(move |parent| parent.children().filter(is_laid_out).collect_vec())
            .filter(move |children| children.len() >= least)
    }
}

fn is_graphic(element: Element<'_>) -> bool {
    element.role() == Role::Image
        || element.type_info().bases.iter().any(|base| base == "Shape" || base == "IconElement")
}

pub fn is_usable(element: &Element<'_>) -> bool {
    !element.is(State::Disabled)
}

/// Returns the element if it is a row, or else the nearest row around it.
pub fn row_of(element: Element<'_>) -> Option<Element<'_>> {
    element.lineage().find(|above| {
        let is_data = !matches!(above.role(), Role::MenuItem | Role::TabItem)
            && !roles::is_operated(above.role());
        (above.extras().row.is_some() && is_data) || above.role() == Role::DataItem
    })
}
