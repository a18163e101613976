use xamine_base::text::quote_short;
use xamine_protocol::{Quality, Role, tenths};

use super::{Hit, Rule, Scene, Severity, hits, scene::Areas};
use crate::{Element, roles};

/// Rounding, borders and focus rings account for this much.
const SLACK: f64 = 2.0;

pub const TEXT_CLIPPED: Rule = Rule {
    id: "layout.text_clipped",
    severity: Severity::Warning,
    summary: "Text is cut off with no ellipsis, and scrolling does not show the rest.",
    check: |scene| hits(&scene.texts, |text| clipped_text(scene, text)),
};

pub const CONTENT_CLIPPED: Rule = Rule {
    id: "layout.content_clipped",
    severity: Severity::Warning,
    summary: "A part of a control is cut off, and scrolling does not show it.",
    check: |scene| {
        hits(&scene.controls, |control| {
            is_cut(scene, control).then(|| {
                let (whole, shown) = (scene.extent(control).size(), scene.shown(control).size());
                format!(
                    "Only {shown} of its {whole} shows: {} cuts it off.",
                    clipper(scene, control)
                )
            })
        })
    },
};

pub const UNREACHABLE: Rule = Rule {
    id: "layout.unreachable",
    severity: Severity::Error,
    summary: "A control or text lies wholly outside what can be seen or scrolled to.",
    check: |scene| {
        hits(controls_and_texts(scene), |element| {
            (is_placed(scene, element) && scene.seen(element).is_empty()).then(|| {
                let (area, outer) = (scene.extent(element), clipper(scene, element));
                format!("It lies at {area}, outside {outer}, which does not scroll there.")
            })
        })
    },
};

pub const OVERLAP: Rule = Rule {
    id: "layout.overlap",
    severity: Severity::Warning,
    summary: "A control or text is drawn over another, with no surface between them.",
    check: overlaps,
};

/// Returns the control whose content the element is.
fn host_of(text: Element<'_>) -> Option<Element<'_>> {
    text.text_host().filter(|host| roles::is_operated(host.role()))
}

/// Lists the controls, and the texts that are not a control's content.
fn controls_and_texts<'s, 't>(scene: &'s Scene<'t>) -> impl Iterator<Item = &'s Element<'t>> {
    scene.controls.iter().chain(scene.texts.iter().filter(|text| host_of(**text).is_none()))
}

/// Whether the app decides the element's room. A user can widen a grid's column, and a field shows as much as it can.
fn is_placed(scene: &Scene<'_>, element: Element<'_>) -> bool {
    let is_users = |host: Element<'_>| {
        matches!(host.role(), Role::Cell | Role::HeaderItem) || roles::is_field(host.role())
    };
    !scene.is_moved(element)
        && !scene.extent(element).is_empty()
        && !element.parent().and_then(Element::text_host).is_some_and(is_users)
}

fn is_cut(scene: &Scene<'_>, control: Element<'_>) -> bool {
    let (whole, shown) = (scene.extent(control), scene.shown(control));
    is_placed(scene, control)
        && !shown.is_empty()
        && (whole.width - shown.width > 2.0 * SLACK || whole.height - shown.height > 2.0 * SLACK)
}

fn clipped_text(scene: &Scene<'_>, text: Element<'_>) -> Option<String> {
    let (look, whole, shown) = (scene.look(text), scene.extent(text), scene.seen(text));
    // A line's box is taller than its letters.
    let is_short = whole.height - shown.height > (look.font_size * 0.3).max(SLACK)
        || look.has(Quality::DropsLines);
    let is_narrow = whole.width - shown.width > SLACK;
    if look.has(Quality::Trims) || !(is_short || is_narrow) || !is_placed(scene, text) {
        return None;
    }
    // Another rule reports it, or the control around it.
    if host_of(text)
        .map_or(shown.is_empty(), |host| is_cut(scene, host) || scene.seen(host).is_empty())
    {
        return None;
    }
    let words = quote_short(text.node().text.as_deref()?, 40);
    let outer = clipper(scene, text);
    Some(if is_narrow {
        let (needed, left) = (tenths(whole.width), tenths(shown.width));
        format!(
            "{words} needs a width of {needed}, and {outer} leaves it {left}. Make room, or set TextWrapping or TextTrimming."
        )
    } else {
        let left = tenths(shown.height);
        format!("{words} needs more height than the {left} that {outer} leaves it.")
    })
}

/// What cuts the element off, as the app's author knows it.
fn clipper(scene: &Scene<'_>, element: Element<'_>) -> String {
    let (whole, shown) = (scene.extent(element), scene.seen(element));
    let cuts_as_much = |above: &Element<'_>| {
        let left = scene.look(*above).clip.map_or(whole, |clip| whole.intersection(clip));
        if shown.is_empty() {
            left.is_empty()
        } else {
            left.width < whole.width - 0.5 && left.width <= shown.width + 0.5
                || left.height < whole.height - 0.5 && left.height <= shown.height + 0.5
        }
    };
    let mut found = element.lineage().find(cuts_as_much).unwrap_or(element);
    // An element that is given too little room clips itself.
    if found == element && (element.name().is_none() || shown.is_empty()) {
        found = element.parent().unwrap_or(element);
    }
    match found.lineage().find(|above| above.template_owner().is_none()).unwrap_or(found) {
        owner if owner == element => "its layout".to_owned(),
        owner => owner.brief(),
    }
}

fn overlaps<'t>(scene: &Scene<'t>) -> Vec<Hit<'t>> {
    let items: Vec<_> = controls_and_texts(scene).filter(|item| !scene.is_moved(**item)).collect();
    let core = |item: Element<'_>| {
        scene.seen(item).inflated(-(scene.look(item).font_size * 0.2).max(SLACK))
    };
    let areas = Areas::new(items.iter().map(|item| (item.index(), core(**item))));
    hits(items, |upper| {
        if core(upper).is_empty() {
            return None;
        }
        let earlier = areas.meeting(core(upper)).filter(|index| *index < upper.index());
        let lower = earlier
            .map(|index| scene.tree.at(index))
            .find(|lower| is_accident(scene, *lower, upper))?;
        let shared = scene.seen(lower).intersection(scene.seen(upper));
        Some(format!("It covers {} of {}.", shared.size(), lower.brief()))
    })
}

fn is_accident(scene: &Scene<'_>, lower: Element<'_>, upper: Element<'_>) -> bool {
    if upper.index() < lower.end() || !scene.move_together(lower, upper) {
        return false;
    }
    let (below, above) = (scene.seen(lower), scene.seen(upper));
    let shared = below.intersection(above);
    let is_text = |element: Element<'_>| element.role() == Role::Text;
    // These overlap on purpose: a hint or a button in a field, text under a clear field, and a text's shadow.
    let is_inset = roles::is_field(lower.role())
        && !roles::is_field(upper.role())
        && shared.width >= above.width - SLACK
        && above.width < below.width - SLACK;
    let is_hint = [(lower, upper), (upper, lower)].into_iter().any(|(text, other)| {
        let is_painted_over = text == lower
            && other.subtree().any(|part| {
                let is_filled = scene.color(part, scene.look(part).fill).alpha > 0.0;
                part.is_visible()
                    && is_filled
                    && scene.shown(part).contains(scene.seen(text).center())
            });
        is_text(text)
            && (scene.look(text).has(Quality::IgnoresPointer)
                || (roles::is_field(other.role()) && !is_painted_over))
    });
    let is_shadow = is_text(lower) && is_text(upper) && lower.node().text == upper.node().text;
    // A badge, a card or a dialog brings a surface of its own.
    let has_surface = || {
        let mut own = upper
            .lineage()
            .skip(usize::from(!is_text(upper)))
            .take_while(|around| around.index() > lower.index());
        own.any(|around| scene.paints(around))
    };
    !(shared.is_empty() || is_inset || is_hint || is_shadow || has_surface())
}
