//! Turns what a person has pointed at into a note that an agent can act on.

use std::collections::HashMap;

use xamine_base::prelude::*;
use xamine_driver::{App, action::identify, capture::visible_areas};
use xamine_protocol::{DetailsCall, ElementId, Rect};
use xamine_session::view::{Note, NotedElement, NotedSource};
use xamine_tree::{Element, Outline, Ref, UiTree};

use super::PageRequest;

const MOST_CHARACTERS: usize = 2000;
const MOST_ELEMENTS: usize = 20;
/// An element is in a region if this much of its area is.
const SHARE_INSIDE: f64 = 0.6;
/// The crop shows this much around the elements, since a note is often about their spacing.
const SURROUNDINGS: f64 = 24.0;

#[derive(Deserialize)]
pub struct NewNote {
    text: String,
    refs: Vec<Ref>,
    region: Option<Region>,
}

#[derive(Clone, Copy, Deserialize)]
struct Region {
    window: Ref,
    bounds: Rect,
}

pub fn add(page: &PageRequest, new: NewNote) -> Result<u32> {
    if new.text.chars().count() > MOST_CHARACTERS || new.refs.len() > MOST_ELEMENTS {
        let most = format!("{MOST_CHARACTERS} characters and {MOST_ELEMENTS} elements");
        return Err(error!(LimitExceeded, "a note has at most {most}").hint("make it two notes"));
    }
    let mut app = page.cx.app()?;
    let tree = app.screen()?;
    let shown = |id: &Ref| {
        tree.get(id.0)
            .ok_or_else(|| error!(StaleRef, "{id} is not on screen").hint("pick it again"))
    };
    let mut elements: Vec<_> = new.refs.iter().map(shown).try_collect()?;
    let area = match new.region {
        Some(region) => {
            elements.extend(elements_in(&mut app, &tree, shown(&region.window)?, region.bounds)?);
            Some(region)
        }
        None if elements.is_empty() => {
            return Err(Error::invalid_argument("nothing is picked")
                .hint("click an element, or drag a region"));
        }
        None => area_around(&mut app, &elements)?,
    };
    let mut crop = None;
    if let Some(Region { window, bounds }) = area {
        let cropped = app.picture_now(window.0)?.cropped(bounds).ok();
        crop = cropped.map(|scene| scene.image.to_png()).transpose()?;
    }
    let note = Note {
        number: 0,
        text: new.text,
        elements: elements.into_iter().map(|each| noted(&mut app, &tree, each)).try_collect()?,
        region: new.region.map(|region| region.bounds),
        app: app.session().run().process(),
        is_read: false,
    };
    let number = page.view.folder.add_note(note, crop.as_deref())?;
    page.view.publish_notes();
    Ok(number)
}

/// Returns the outermost elements that are mostly inside the area, or else the innermost one around its middle.
fn elements_in<'t>(
    app: &mut App,
    tree: &'t UiTree,
    window: Element<'t>,
    area: Rect,
) -> Result<Vec<Element<'t>>> {
    let ids = Outline::under(window).entries.iter().map(|entry| entry.element.id.0).collect_vec();
    let bounds: HashMap<ElementId, Rect> = visible_areas(app, ids.clone())?.into_iter().collect();
    let measured = ids.iter().filter_map(|id| Some((tree.get(*id)?, *bounds.get(id)?)));
    let size = |rect: Rect| if rect.is_empty() { 0.0 } else { rect.width * rect.height };
    let (mut inside, mut around) = (Vec::<Element<'t>>::new(), window);
    for (element, own) in measured {
        let is_listed = inside.last().is_some_and(|last| element.index() < last.end());
        if !is_listed
            && element != window
            && size(own.intersection(area)) >= size(own) * SHARE_INSIDE
        {
            inside.push(element);
        } else if own.contains(area.center()) {
            around = element;
        }
    }
    inside.truncate(MOST_ELEMENTS);
    Ok(if inside.is_empty() { vec![around] } else { inside })
}

/// Only the elements in the first one's window can be in one crop.
fn area_around(app: &mut App, elements: &[Element<'_>]) -> Result<Option<Region>> {
    let Some(window) = elements.first().map(|first| first.window()) else { return Ok(None) };
    let ids = elements.iter().filter(|each| each.window() == window).map(|each| each.id());
    let areas = visible_areas(app, ids.collect())?.into_iter().map(|(_, area)| area);
    let whole = areas.reduce(Rect::union).map(|whole| whole.inflated(SURROUNDINGS));
    Ok(whole.map(|bounds| Region { window: Ref(window.id()), bounds }))
}

fn noted(app: &mut App, tree: &UiTree, element: Element<'_>) -> Result<NotedElement> {
    let call = DetailsCall { origin: true, ..Default::default() };
    let position = app.details_of(element.id(), call)?.source;
    let source = match app.locations().of(position) {
        Some(location) => Some(NotedSource {
            file: paths::absolute(Path::new(&location.file))?,
            line: location.line,
            column: location.column,
            inherited: location.inherited,
        }),
        None => None,
    };
    let selector = identify(app, tree, element).map(|stable| stable.selector.to_string());
    Ok(NotedElement { id: element.id(), brief: element.brief(), selector, source })
}
