//! Near misses. A large difference is taken to be meant, and one of a pixel to be rounding.

use itertools::Itertools;
use std::ops::RangeInclusive;

use xamine_base::text::quote_short;
use xamine_protocol::{Quality, Rect, Role, tenths};

use super::{Hit, Rule, Scene, Severity, scene::is_usable};
use crate::{Element, roles};

const NEAR_MISS: RangeInclusive<f64> = 1.5..=5.0;

pub(super) const ICON_CENTER: Rule = Rule {
    id: "design.alignment.icon_center_mismatch",
    severity: Severity::Warning,
    summary: "An icon is a few pixels off the centre of its button, or of the one line of text beside it.",
    check: |scene| {
        scene.icons.iter().filter_map(|icon| Some((*icon, off_center(scene, *icon)?))).collect()
    },
};

pub(super) const SPACING: Rule = Rule {
    id: "design.spacing.inconsistent_gap",
    severity: Severity::Warning,
    summary: "In a row or column of four or more like elements, one gap is a few pixels unlike the rest.",
    check: |scene| {
        let odd = lines(scene).filter_map(|line| {
            let gaps: Vec<_> = line.windows(2).map(|pair| pair[1].start - pair[0].end).collect();
            let (index, usual) = odd_one(&gaps)?;
            Some((
                line[index + 1].element,
                format!(
                    "The gap before it is {}, and the other gaps are {}.",
                    tenths(gaps[index]),
                    tenths(usual)
                ),
            ))
        });
        odd.collect()
    },
};

pub(super) const ITEM_HEIGHT: Rule = Rule {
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
                Some((
                    line[index].element,
                    format!(
                        "It is {} high, and the others are {}.",
                        tenths(heights[index]),
                        tenths(usual)
                    ),
                ))
            });
        odd.collect()
    },
};

pub(super) const INDICATOR_CONTRAST: Rule = Rule {
    id: "design.contrast.low_indicator",
    severity: Severity::Warning,
    summary: "An enabled icon or status dot has a contrast below 2:1.",
    check: |scene| {
        scene
            .icons
            .iter()
            .filter(|icon| is_usable(icon))
            .filter_map(|icon| Some((*icon, faint(scene, *icon)?)))
            .collect()
    },
};

pub(super) const SEAM: Rule = Rule {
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

pub(super) const CORNER_RADIUS: Rule = Rule {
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

pub(super) const WRAPPING: Rule = Rule {
    id: "design.text.wrapping",
    severity: Severity::Warning,
    summary: "Text wraps in the middle of a word.",
    check: |scene| {
        scene.texts.iter().filter_map(|text| Some((*text, broken_word(scene, *text)?))).collect()
    },
};

pub(super) const DENSITY: Rule = Rule {
    id: "design.text.density",
    severity: Severity::Warning,
    summary: "A label and the text after it touch, and read as one word.",
    check: |scene| {
        scene
            .texts
            .windows(2)
            .filter_map(|pair| Some((pair[1], run_together(scene, pair[0], pair[1])?)))
            .collect()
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
                let spans =
                    siblings.iter().map(|element| (*element, reach(scene.look(*element).bounds)));
                let line: Vec<_> =
                    spans.map(|(element, (start, end))| Span { element, start, end }).collect();
                line.windows(2).all(|pair| pair[1].start >= pair[0].end - 0.5).then_some(line)
            };
            along(|area| (area.y, area.bottom())).or_else(|| along(|area| (area.x, area.right())))
        })
}

/// The index of the only number that nearly misses the rest, and the rest's value.
fn odd_one(numbers: &[f64]) -> Option<(usize, f64)> {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let usual = sorted[sorted.len() / 2];
    let mut odd = (0..numbers.len()).filter(|index| (numbers[*index] - usual).abs() > 1.0);
    odd.next()
        .filter(|index| {
            odd.next().is_none() && NEAR_MISS.contains(&(numbers[*index] - usual).abs())
        })
        .map(|index| (index, usual))
}

fn off_center(scene: &Scene<'_>, icon: Element<'_>) -> Option<String> {
    let own = Some(scene.look(icon).bounds)
        .filter(|own| own.width.min(own.height) > 4.0 && !scene.is_moved(icon))?;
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
            let line = scene
                .look(text)
                .text_bounds
                .filter(|bounds| bounds.height < scene.look(text).font_size * 2.0)?;
            (text, Some(line).filter(|line| line.x >= own.right() || line.right() <= own.x)?, 1)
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
        other.summary().brief()
    ))
}

fn faint(scene: &Scene<'_>, icon: Element<'_>) -> Option<String> {
    let look = Some(scene.look(icon)).filter(|look| {
        look.bounds.width.min(look.bounds.height) > 4.0 && !look.has(Quality::Patterned)
    })?;
    // A disc with something on it is a backdrop.
    let is_covered = icon
        .parent()?
        .children()
        .skip_while(|sibling| *sibling != icon)
        .nth(1)
        .is_some_and(|next| look.bounds.contains(scene.extent(next).center()));
    if is_covered {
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
    (best.contrast(ground) < 2.0).then(|| {
        format!(
            "It is {best} on {ground}, a contrast of {}:1. Give it 3:1.",
            tenths(best.contrast(ground))
        )
    })
}

fn seam<'t>(scene: &Scene<'t>, first: Element<'t>, second: Element<'t>) -> Option<Hit<'t>> {
    let (one, other) = (scene.look(first), scene.look(second));
    let fill = Some(scene.color(first, one.fill)).filter(|fill| {
        fill.is_opaque() && one.fill == other.fill && one.radii.is_empty() && other.radii.is_empty()
    })?;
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
    Some((
        second,
        format!(
            "A line of {ground} shows between it and {}, which are both {fill}.",
            first.summary().brief()
        ),
    ))
}

fn protruding_corner(scene: &Scene<'_>, surface: Element<'_>) -> Option<String> {
    let inner = Some(scene.look(surface)).filter(|look| {
        !look.has(Quality::Figure) && scene.paints(surface) && !scene.is_moved(surface)
    })?;
    let mut around =
        surface.lineage().skip(1).take(6).take_while(|above| {
            above.role() != Role::Popup && scene.move_together(*above, surface)
        });
    let rounded = around
        .find(|above| !scene.look(*above).radii.is_empty())
        .filter(|above| above.template_owner().is_none())?;
    let outer = Some(scene.look(rounded)).filter(|look| !look.has(Quality::RoundsClip))?;
    let (own, theirs) = (inner.bounds, outer.bounds);
    let (left, top, right, bottom) = (
        own.x - theirs.x,
        own.y - theirs.y,
        theirs.right() - own.right(),
        theirs.bottom() - own.bottom(),
    );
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
        rounded.summary().brief(),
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
        format!(
            "{} breaks inside a word, at a width of {}.",
            quote_short(words, 40),
            tenths(look.bounds.width)
        )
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
