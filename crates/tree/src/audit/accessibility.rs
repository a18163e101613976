use rustc_hash::FxHashMap;
use xamine_base::text::quote_short;
use xamine_protocol::{Quality, Role, State, TextRun, tenths};

use super::{
    Rule, Scene, Severity, hits,
    scene::{is_usable, row_of},
};
use crate::{Element, roles};

const SMALLEST_TARGET: f64 = 24.0;

pub const NAME: Rule = Rule {
    id: "accessibility.name",
    severity: Severity::Warning,
    summary: "A control has no text, label, tooltip or placeholder for a screen reader to say.",
    check: |scene| {
        let message = "A screen reader has nothing to call it. Set AutomationProperties.Name.";
        hits(&scene.controls, |control| (!has_name(scene, control)).then(|| message.to_owned()))
    },
};

pub const AUTOMATION_ID: Rule = Rule {
    id: "accessibility.automation_id",
    severity: Severity::Info,
    summary: "A control outside a list, menu or tab strip has neither an x:Name nor an automation id.",
    check: |scene| {
        let message = "A test can find it only by its text or place. Give it an x:Name or AutomationProperties.AutomationId.";
        hits(&scene.controls, |control| {
            (control.name().is_none() && !is_item(control)).then(|| message.to_owned())
        })
    },
};

pub const DUPLICATE_ID: Rule = Rule {
    id: "accessibility.duplicate_id",
    severity: Severity::Warning,
    summary: "Two controls in a window, outside lists, have one automation id.",
    check: |scene| {
        let mut first = FxHashMap::default();
        hits(&scene.controls, |control| {
            if row_of(control).is_some() {
                return None;
            }
            let id = control.extras().automation_id.as_deref()?;
            let earlier = *first.entry((control.window().id(), id)).or_insert(control);
            (earlier != control).then(|| {
                format!("{} has the automation id {} too.", earlier.brief(), quote_short(id, 60))
            })
        })
    },
};

pub const KEYBOARD: Rule = Rule {
    id: "accessibility.keyboard",
    severity: Severity::Warning,
    summary: "The Tab key does not reach an enabled control that is not reached by arrow keys instead.",
    check: |scene| {
        hits(&scene.controls, |control| {
            let takes_arrows =
                matches!(control.role(), Role::RadioButton | Role::Calendar) || is_item(control);
            let is_for_show = control.is(State::ReadOnly)
                || scene.look(control).has(Quality::IgnoresPointer)
                || control.type_name().starts_with("Native");
            let is_tab_stop = control.subtree().any(|part| scene.look(part).has(Quality::TabStop));
            let cause = if control.is(State::Focusable) { "IsTabStop" } else { "Focusable" };
            (is_usable(&control) && !is_tab_stop && !takes_arrows && !is_for_show)
                .then(|| format!("The Tab key skips it, because {cause} is False."))
        })
    },
};

pub const CONTRAST: Rule = Rule {
    id: "accessibility.contrast",
    severity: Severity::Warning,
    summary: "Enabled text has a contrast below 4.5:1, or 3:1 when it is large, or 2:1 when it has a stock control's own colours.",
    check: |scene| {
        let fields = scene
            .controls
            .iter()
            .filter(|control| control.role() == Role::Edit && control.extras().value.is_some());
        let texts = scene.texts.iter().chain(fields).filter(|text| is_usable(text));
        hits(texts, |text| low_contrast(scene, text))
    },
};

pub const TARGET_SIZE: Rule = Rule {
    id: "accessibility.target_size",
    severity: Severity::Warning,
    summary: "The app has sized a control under 24 both ways, or under 12 either way.",
    check: |scene| {
        hits(&scene.controls, |control| {
            let look = scene.look(control);
            let size = look.bounds.size();
            let is_small = size.width.max(size.height) < SMALLEST_TARGET - 0.5
                || size.width.min(size.height) < SMALLEST_TARGET / 2.0 - 0.5;
            let is_judged = is_usable(&control) && !scene.is_moved(control);
            (is_judged && is_small && look.has(Quality::Sized))
                .then(|| format!("It is {size}, which is hard to hit. Make it 24x24 or more."))
        })
    },
};

pub const VALIDATION: Rule = Rule {
    id: "validation.error",
    severity: Severity::Warning,
    summary: "A field shows a validation error.",
    check: |scene| {
        hits(&scene.controls, |control| {
            let error = control.extras().validation_error.as_deref()?;
            Some(format!("Its value is refused: {}", quote_short(error, 200)))
        })
    },
};

/// Whether the control is in a list, a menu or a tab strip.
fn is_item(control: Element<'_>) -> bool {
    matches!(control.role(), Role::MenuItem | Role::TabItem) || row_of(control).is_some()
}

fn has_name(scene: &Scene<'_>, control: Element<'_>) -> bool {
    let extras = control.extras();
    // An icon font's glyph, or a lone sign such as ×, is not read out as a word.
    let names_it = |inner: Element<'_>| {
        inner.extras().label.is_some()
            || inner.node().text.as_ref().is_some_and(|text| text.contains(char::is_alphanumeric))
    };
    extras.label.is_some()
        || extras.placeholder.is_some()
        || control.is(State::HasToolTip)
        || scene.look(control).has(Quality::Labelled)
        || (!roles::is_field(control.role()) && control.subtree().any(names_it))
        // A cell's editor is named by its column, and a calendar says what it is.
        || control.role() == Role::Calendar
        || control.lineage().any(|above| above.role() == Role::Cell)
}

fn low_contrast(scene: &Scene<'_>, text: Element<'_>) -> Option<String> {
    let look = scene.look(text);
    let whole = TextRun { foreground: look.foreground, fill: 0, font_size: look.font_size };
    if look.runs.is_empty() {
        return low_contrast_of(scene, text, &whole, "Its text");
    }
    look.runs.iter().find_map(|run| low_contrast_of(scene, text, run, "A run of its text"))
}

fn low_contrast_of(
    scene: &Scene<'_>,
    text: Element<'_>,
    run: &TextRun,
    subject: &str,
) -> Option<String> {
    let backdrop = scene.backdrop(text, scene.seen(text).center(), text.end())?;
    let ground = scene.color(text, run.fill).over(backdrop);
    let foreground = Some(scene.color(text, run.foreground))
        .filter(|foreground| foreground.alpha > 0.0)?
        .over(ground);
    let is_bold = scene.look(text).has(Quality::Bold);
    let is_large = run.font_size >= 24.0 || (run.font_size >= 18.6 && is_bold);
    // Some stock themes fall short, which is not the app's doing.
    let host = text.parent().and_then(Element::template_owner).or(text.text_host());
    let is_stock = host
        .map(|host| scene.look(host))
        .is_some_and(|host| host.has(Quality::StockColors) && host.foreground == run.foreground);
    let ratio = tenths(foreground.contrast(ground));
    let needed = if is_large { 3.0 } else { 4.5 };
    (ratio < if is_stock { 2.0 } else { needed }).then(|| {
        format!(
            "{subject} is {foreground} on {ground}, a contrast of {ratio}:1. It needs {needed}:1."
        )
    })
}
