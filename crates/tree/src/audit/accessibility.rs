use rustc_hash::FxHashMap;
use xamine_base::text::quote_short;
use xamine_protocol::{Quality, Role, State};

use super::{
    Hit, Rule, Scene, Severity,
    scene::{is_usable, row_of},
};
use crate::{Element, roles};

const SMALLEST_TARGET: f64 = 24.0;

pub(super) const NAME: Rule = Rule {
    id: "accessibility.name",
    severity: Severity::Warning,
    summary: "A control has no text, label, tooltip or placeholder for a screen reader to say.",
    check: |scene| {
        let nameless = scene.controls.iter().filter(|control| !has_name(scene, **control));
        with_message(
            nameless,
            "A screen reader has nothing to call it. Set AutomationProperties.Name.",
        )
    },
};

pub(super) const AUTOMATION_ID: Rule = Rule {
    id: "accessibility.automation_id",
    severity: Severity::Info,
    summary: "A control outside a list, menu or tab strip has neither an x:Name nor an automation id.",
    check: |scene| {
        let is_item = |control: Element<'_>| {
            matches!(control.role(), Role::MenuItem | Role::TabItem) || row_of(control).is_some()
        };
        let anonymous =
            scene.controls.iter().filter(|control| control.name().is_none() && !is_item(**control));
        with_message(
            anonymous,
            "A test can find it only by its text or place. Give it an x:Name or AutomationProperties.AutomationId.",
        )
    },
};

pub(super) const DUPLICATE_ID: Rule = Rule {
    id: "accessibility.duplicate_id",
    severity: Severity::Warning,
    summary: "Two controls in a window, outside lists, have one automation id.",
    check: |scene| {
        let mut first = FxHashMap::default();
        let duplicates = scene.controls.iter().filter_map(|control| {
            if row_of(*control).is_some() {
                return None;
            }
            let id = control.extras().automation_id.as_deref()?;
            let earlier = *first.entry((control.window().id(), id)).or_insert(*control);
            (earlier != *control).then(|| {
                (
                    *control,
                    format!(
                        "{} has the automation id {} too.",
                        earlier.summary().brief(),
                        quote_short(id, 60)
                    ),
                )
            })
        });
        duplicates.collect()
    },
};

pub(super) const KEYBOARD: Rule = Rule {
    id: "accessibility.keyboard",
    severity: Severity::Warning,
    summary: "The Tab key does not reach an enabled control that is not reached by arrow keys instead.",
    check: |scene| {
        let takes_arrows = |control: Element<'_>| {
            matches!(
                control.role(),
                Role::MenuItem | Role::TabItem | Role::RadioButton | Role::Calendar
            ) || row_of(control).is_some()
        };
        let is_for_show = |control: Element<'_>| {
            control.is(State::ReadOnly)
                || scene.look(control).has(Quality::IgnoresPointer)
                || control.type_name().starts_with("Native")
        };
        let skipped = scene.controls.iter().filter(|control| {
            is_usable(control)
                && !control.subtree().any(|part| scene.look(part).has(Quality::TabStop))
                && !takes_arrows(**control)
                && !is_for_show(**control)
        });
        let cause = |control: Element<'_>| {
            if control.is(State::Focusable) { "IsTabStop" } else { "Focusable" }
        };
        skipped
            .map(|control| {
                (*control, format!("The Tab key skips it, because {} is False.", cause(*control)))
            })
            .collect()
    },
};

pub(super) const CONTRAST: Rule = Rule {
    id: "accessibility.contrast",
    severity: Severity::Warning,
    summary: "Enabled text has a contrast below 4.5:1, or 3:1 when it is large, or 2:1 when it has a stock control's own colours.",
    check: |scene| {
        let fields = scene
            .controls
            .iter()
            .filter(|control| control.role() == Role::Edit && control.extras().value.is_some());
        let texts = scene.texts.iter().chain(fields).filter(|text| is_usable(text));
        texts.filter_map(|text| Some((*text, low_contrast(scene, *text)?))).collect()
    },
};

pub(super) const TARGET_SIZE: Rule = Rule {
    id: "accessibility.target_size",
    severity: Severity::Warning,
    summary: "The app has sized a control under 24 both ways, or under 12 either way.",
    check: |scene| {
        let small = scene
            .controls
            .iter()
            .filter(|control| is_usable(control) && !scene.is_moved(**control))
            .filter_map(|control| {
                let (look, size) = (scene.look(*control), scene.look(*control).bounds.size());
                let is_small = size.width.max(size.height) < SMALLEST_TARGET - 0.5
                    || size.width.min(size.height) < SMALLEST_TARGET / 2.0 - 0.5;
                (is_small && look.has(Quality::Sized)).then(|| {
                    (
                        *control,
                        format!("It is {size}, which is hard to hit. Make it 24x24 or more."),
                    )
                })
            });
        small.collect()
    },
};

pub(super) const VALIDATION: Rule = Rule {
    id: "validation.error",
    severity: Severity::Warning,
    summary: "A field shows a validation error.",
    check: |scene| {
        let invalid = scene
            .controls
            .iter()
            .filter_map(|control| Some((*control, control.extras().validation_error.as_deref()?)));
        invalid
            .map(|(control, error)| {
                (control, format!("Its value is refused: {}", quote_short(error, 200)))
            })
            .collect()
    },
};

fn with_message<'a, 't: 'a>(
    elements: impl Iterator<Item = &'a Element<'t>>,
    message: &str,
) -> Vec<Hit<'t>> {
    elements.map(|element| (*element, message.to_owned())).collect()
}

fn has_name(scene: &Scene<'_>, control: Element<'_>) -> bool {
    let extras = control.extras();
    // An icon font's glyph, or a lone sign such as ×, is not read out as a word.
    let has_words = || {
        control
            .subtree()
            .filter_map(|inner| inner.node().text.as_deref())
            .any(|text| text.chars().any(char::is_alphanumeric))
    };
    extras.label.is_some()
        || extras.placeholder.is_some()
        || control.is(State::HasToolTip)
        || scene.look(control).has(Quality::Labelled)
        || (!roles::is_field(control.role()) && (has_words() || control.subtree().any(|inner| inner.extras().label.is_some())))
        // A cell's editor is named by its column, and a calendar says what it is.
        || control.role() == Role::Calendar
        || control.lineage().any(|above| above.role() == Role::Cell)
}

fn low_contrast(scene: &Scene<'_>, text: Element<'_>) -> Option<String> {
    let look = scene.look(text);
    let ground = scene.backdrop(
        text,
        scene.extent(text).intersection(scene.limit(text)).center(),
        text.end(),
    )?;
    let foreground = Some(scene.color(text, look.foreground))
        .filter(|foreground| foreground.alpha > 0.0)?
        .over(ground);
    let is_large = look.font_size >= 24.0 || (look.font_size >= 18.6 && look.has(Quality::Bold));
    // Some stock themes fall short, which is not the app's doing.
    let host = text
        .parent()
        .and_then(Element::template_owner)
        .or(text.text_host())
        .map(|host| scene.look(host));
    let is_stock = host
        .is_some_and(|host| host.has(Quality::StockColors) && host.foreground == look.foreground);
    let (ratio, needed) =
        (xamine_protocol::tenths(foreground.contrast(ground)), if is_large { 3.0 } else { 4.5 });
    (ratio < if is_stock { 2.0 } else { needed }).then(|| {
        format!(
            "Its text is {foreground} on {ground}, a contrast of {ratio}:1. It needs {needed}:1."
        )
    })
}
