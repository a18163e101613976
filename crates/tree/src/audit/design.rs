//! Near misses. A large difference is taken to be meant, and one of a pixel to be rounding.

use std::ops::RangeInclusive;

use itertools::Itertools;
use xamine_base::text::quote_short;
use xamine_protocol::{Quality, Rect, Role, tenths};

use super::{Hit, Rule, Scene, Severity, hits, scene::is_usable};
use crate::{Element, roles};

const NEAR_MISS: RangeInclusive<f64> = 1.5..=5.0;

pub const ICON_CENTER: Rule = Rule {
    id: "design.alignment.icon_center_mismatch",
    severity: Severity::Warning,
    summary: "An icon is a few pixels off the centre of its button, or of the one line of text beside it.",
    check: |scene| hits(&scene.icons, |icon| off_center(scene, icon)),
};

pub const SPACING: Rule = Rule {
    id: "design.spacing.inconsistent_gap",
    severity: Severity::Warning,
    summary: "In a row or column of four or more like elements, one gap is a few pixels unlike the rest.",
    check: |scene| {
        let odd = lines(scene).filter_map(|line| {
            let gaps: Vec<_> = line.windows(2).map(|pair| pair[1].start - pair[0].end).collect();
            let (index, usual) = odd_one(&gaps)?;
            let (gap, usual) = (tenths(gaps[index]), tenths(usual));
            let message = format!("The gap before it is {gap}, and the other gaps are {usual}.");
            Some((line[index + 1].element, message))
        });
        odd.collect()
    },
};

pub const ITEM_HEIGHT: Rule = Rule {
    id: "design.spacing.repeated_item_height",
    severity: Severity::Warning,
    summary: "Of four or more like elements in a row or column, one is a few pixels taller or shorter than the rest.",
    check: |scene| {
        // The selected tab stands out by design, and text is as tall as its font.
        let odd = lines(scene)
            .filter(|line| !matches!(line[0].element.role(), Role::TabItem | Role::Text))
            .filter_map(|line| {
                let heights: Vec<_> =
                    line.iter().map(|item| scene.look(item.element).bounds.height).collect();
                let (index, usual) = odd_one(&heights)?;
                let (height, usual) = (tenths(heights[index]), tenths(usual));
                let message = format!("It is {height} high, and the others are {usual}.");
                Some((line[index].element, message))
            });
        odd.collect()
    },
};

pub const INDICATOR_CONTRAST: Rule = Rule {
    id: "design.contrast.low_indicator",
    severity: Severity::Warning,
    summary: "An enabled icon or status dot has a contrast below 2:1.",
    check: |scene| hits(&scene.icons, |icon| faint(scene, icon)),
};

pub const SEAM: Rule = Rule {
    id: "design.surface.unintended_1px_seam",
    severity: Severity::Warning,
    summary: "Another colour shows through a one-pixel gap between the only two surfaces of one colour.",
    check: |scene| {
        // Where there are more, the gaps are the lines of a table.
        let lone = scene.sibling_groups(2).filter_map(|siblings| {
            let seams = siblings.windows(2).filter_map(|pair| seam(scene, pair[0], pair[1]));
            seams.exactly_one().ok()
        });
        lone.collect()
    },
};

pub const CORNER_RADIUS: Rule = Rule {
    id: "design.surface.corner_radius_mismatch",
    severity: Severity::Warning,
    summary: "A surface's corner sticks out of the rounded corner of the surface around it.",
    check: |scene| {
        let surfaces = scene
            .tree
            .elements()
            .filter(|element| scene.look(*element).fill != 0 && scene.is_judged(*element));
        surfaces.filter_map(|surface| Some((surface, protruding_corner(scene, surface)?))).collect()
    },
};

pub const WRAPPING: Rule = Rule {
    id: "design.text.wrapping",
    severity: Severity::Warning,
    summary: "Text wraps in the middle of a word.",
    check: |scene| hits(&scene.texts, |text| broken_word(scene, text)),
};

pub const DENSITY: Rule = Rule {
    id: "design.text.density",
    severity: Severity::Warning,
    summary: "A label and the text after it touch, and read as one word.",
    check: |scene| {
        let pairs = scene.texts.windows(2);
        pairs.filter_map(|pair| Some((pair[1], run_together(scene, pair[0], pair[1])?))).collect()
    },
};

/// An element's reach along its row or column.
struct Span<'t> {
    element: Element<'t>,
    start: f64,
    end: f64,
}

/// Siblings of one type that follow each other in a row or in a column.
fn lines<'t>(scene: &Scene<'t>) -> impl Iterator<Item = Vec<Span<'t>>> {
    scene
        .sibling_groups(4)
        .filter(|siblings| siblings.iter().all(|each| each.type_name() == siblings[0].type_name()))
        .filter_map(|siblings| {
            let along = |reach: fn(Rect) -> (f64, f64)| {
                let span = |&element: &Element<'t>| {
                    let (start, end) = reach(scene.look(element).bounds);
                    Span { element, start, end }
                };
                let line: Vec<_> = siblings.iter().map(span).collect();
                line.windows(2).all(|pair| pair[1].start >= pair[0].end - 0.5).then_some(line)
            };
            along(|area| (area.y, area.bottom())).or_else(|| along(|area| (area.x, area.right())))
        })
}

/// The index of the only number that nearly misses the rest, and the rest's value.
fn odd_one(numbers: &[f64]) -> Option<(usize, f64)> {
    let usual = numbers.iter().copied().sorted_by(f64::total_cmp).nth(numbers.len() / 2)?;
    let index =
        numbers.iter().positions(|number| (number - usual).abs() > 1.0).exactly_one().ok()?;
    NEAR_MISS.contains(&(numbers[index] - usual).abs()).then_some((index, usual))
}

fn off_center(scene: &Scene<'_>, icon: Element<'_>) -> Option<String> {
    let own = scene.look(icon).bounds;
    if own.width.min(own.height) <= 4.0 || scene.is_moved(icon) {
        return None;
    }
    let siblings: Vec<_> = icon
        .parent()?
        .children()
        .take(3)
        .filter(|sibling| *sibling != icon && sibling.is_visible())
        .collect();
    let (other, area, ways) = match siblings[..] {
        [] => {
            let button = icon
                .text_host()
                .filter(|host| host.role() == Role::Button && host.text().is_none())?;
            let is_alone = button.subtree().all(|inner| {
                inner == icon || inner.end() > inner.index() + 1 || !scene.is_judged(inner)
            });
            if !is_alone {
                return None;
            }
            (button, scene.look(button).bounds, 2)
        }
        [text] => {
            let look = scene.look(text);
            let is_beside = |line: &Rect| {
                line.height < look.font_size * 2.0
                    && (line.x >= own.right() || line.right() <= own.x)
            };
            (text, look.text_bounds.filter(is_beside)?, 1)
        }
        _ => return None,
    };
    let offsets = [
        (own.center().y - area.center().y, "above", "below"),
        (own.center().x - area.center().x, "left of", "right of"),
    ];
    let (offset, less, more) =
        offsets.into_iter().take(ways).find(|(offset, ..)| NEAR_MISS.contains(&offset.abs()))?;
    Some(format!(
        "It is {} {} the centre of {}.",
        tenths(offset.abs()),
        if offset < 0.0 { less } else { more },
        other.brief()
    ))
}

fn faint(scene: &Scene<'_>, icon: Element<'_>) -> Option<String> {
    let look = scene.look(icon);
    let is_tiny = look.bounds.width.min(look.bounds.height) <= 4.0;
    // A disc with something on it is a backdrop.
    let is_covered = icon
        .parent()?
        .children()
        .skip_while(|sibling| *sibling != icon)
        .nth(1)
        .is_some_and(|next| look.bounds.contains(scene.extent(next).center()));
    if is_tiny || is_covered || look.has(Quality::Patterned) || !is_usable(&icon) {
        return None;
    }
    let ground = scene.backdrop(icon, look.bounds.center(), icon.index())?;
    let colors = [look.fill, look.foreground]
        .map(|argb| scene.color(icon, argb))
        .into_iter()
        .filter(|color| color.alpha > 0.0);
    let best = colors
        .map(|color| color.over(ground))
        .max_by(|one, other| one.contrast(ground).total_cmp(&other.contrast(ground)))?;
    let ratio = best.contrast(ground);
    (ratio < 2.0).then(|| {
        format!("It is {best} on {ground}, a contrast of {}:1. Give it 3:1.", tenths(ratio))
    })
}

fn seam<'t>(scene: &Scene<'t>, first: Element<'t>, second: Element<'t>) -> Option<Hit<'t>> {
    let (one, other) = (scene.look(first), scene.look(second));
    let fill = scene.color(first, one.fill);
    if !fill.is_opaque()
        || one.fill != other.fill
        || !one.radii.is_empty()
        || !other.radii.is_empty()
    {
        return None;
    }
    let (a, b) = (one.bounds, other.bounds);
    let shared = a.inflated(1.5).intersection(b);
    let between = [
        Rect { y: a.bottom(), height: b.y - a.bottom(), ..shared },
        Rect { x: a.right(), width: b.x - a.right(), ..shared },
    ];
    let gap = between.into_iter().find(|gap| {
        (0.5..=1.25).contains(&gap.width.min(gap.height)) && gap.width.max(gap.height) > 8.0
    })?;
    let ground = scene
        .backdrop(first, gap.center(), first.index())
        .filter(|ground| ground.contrast(fill) > 1.1)?;
    let first = first.brief();
    Some((
        second,
        format!("A line of {ground} shows between it and {first}, which are both {fill}."),
    ))
}

fn protruding_corner(scene: &Scene<'_>, surface: Element<'_>) -> Option<String> {
    let inner = scene.look(surface);
    if inner.has(Quality::Figure) || !scene.paints(surface) || scene.is_moved(surface) {
        return None;
    }
    let mut around = surface
        .ancestors()
        .take(6)
        .take_while(|above| above.role() != Role::Popup && scene.move_together(*above, surface));
    let rounded = around
        .find(|above| !scene.look(*above).radii.is_empty())
        .filter(|above| above.template_owner().is_none())?;
    let outer = Some(scene.look(rounded)).filter(|look| !look.has(Quality::RoundsClip))?;
    let (own, theirs) = (inner.bounds, outer.bounds);
    let (left, right) = (own.x - theirs.x, theirs.right() - own.right());
    let (top, bottom) = (own.y - theirs.y, theirs.bottom() - own.bottom());
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
    let (radius, own_radius) = corners.into_iter().zip(&outer.radii).enumerate().find_map(
        |(corner, ((across, down), radius))| {
            let radius = radius.min(theirs.width.min(theirs.height) / 2.0);
            let own_radius = inner.radii.get(corner).copied().unwrap_or(0.0);
            // How far the middle of its own arc is from the centre of the outer one.
            let [across, down] = [across, down]
                .map(|inset| radius - inset - own_radius * (1.0 - std::f64::consts::FRAC_1_SQRT_2));
            (across.min(down) > 0.0
                && across.max(down) <= radius
                && across.hypot(down) > radius + 1.0)
                .then_some((radius, own_radius))
        },
    )?;
    Some(format!(
        "Its corner of radius {} sticks out of {}, whose radius is {}.",
        tenths(own_radius),
        rounded.brief(),
        tenths(radius)
    ))
}

fn broken_word(scene: &Scene<'_>, text: Element<'_>) -> Option<String> {
    let look = Some(scene.look(text)).filter(|look| look.has(Quality::Wraps))?;
    let words = text.node().text.as_deref()?;
    // Other scripts, paths and hyphens may break anywhere.
    let is_prose = words.split(' ').all(|word| {
        word.chars().count() <= 24
            && word.chars().all(|c| c < '\u{530}' && (c.is_alphanumeric() || ".,:!?".contains(c)))
    });
    // No font's line is as much as this, so the count is never too high.
    let lines = (look.text_bounds?.height / (look.font_size * 1.7)).ceil();
    let is_in_field = text.text_host().is_some_and(|host| roles::is_field(host.role()));
    let is_narrow = look.bounds.width < words.chars().count() as f64 * look.font_size * 0.6
        && look.text_bounds?.width > look.bounds.width - look.font_size * 1.5;
    (is_prose && is_narrow && !is_in_field && lines > words.split(' ').count() as f64).then(|| {
        let width = tenths(look.bounds.width);
        format!("{} breaks inside a word, at a width of {width}.", quote_short(words, 40))
    })
}

fn run_together(scene: &Scene<'_>, label: Element<'_>, value: Element<'_>) -> Option<String> {
    let (left, right) = (scene.extent(label), scene.extent(value));
    if (right.x - left.right()).abs() >= 1.0
        || (right.center().y - left.center().y).abs() > left.height / 2.0
        || label.parent() != value.parent()
    {
        return None;
    }
    let (first, second) = (label.node().text.as_deref()?, value.node().text.as_deref()?);
    // A unit follows its number closely, and a highlight may split a word.
    let is_label = first.chars().count() > 2
        && first.ends_with(|c: char| c.is_lowercase() || c == ':')
        && first.starts_with(char::is_uppercase);
    let is_value = second
        .starts_with(|c: char| c.is_ascii_digit() || (first.ends_with(':') && c.is_alphabetic()));
    (is_label && is_value).then(|| {
        format!(
            "It touches the text before it, and they read {}. Add a margin.",
            quote_short(&format!("{first}{second}"), 40)
        )
    })
}
