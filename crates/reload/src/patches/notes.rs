//! Says where the app shows less than a new start would.

use xamine_base::{prelude::*, text::count};
use xamine_protocol::{InsertStep, PatchReply, PatchStep};
use xamine_xaml::diff::Plan;

use super::Patches;

/// An element raises these once, so a handler that comes later misses them.
const EVENTS_AT_START: [&str; 7] = [
    "Loaded",
    "Initialized",
    "Opened",
    "Startup",
    "ContentRendered",
    "SourceInitialized",
    "AttachedToVisualTree",
];

impl Patches {
    pub fn notes(&self, reply: &PatchReply, changed: impl Fn(&Path) -> bool) -> Vec<String> {
        let mut notes = self.notes.iter().cloned().collect_vec();
        let reached = self
            .call
            .patches
            .iter()
            .zip(&reply.instances)
            .map(|(patch, number)| (Path::new(&patch.document.file), number));
        for (file, numbers) in reached.into_group_map().into_iter().sorted() {
            if changed(file)
                && !self.in_default_styles.contains(file)
                && numbers.into_iter().all(|number| *number == 0)
            {
                notes.push(format!(
                    "no window has {} now; it has the edit when it is next shown",
                    paths::shown(file)
                ));
            }
        }
        let kept = reply.kept.iter().map(|own| {
            let place = format!("{}:{}", paths::shown(own.source.file.as_ref()), own.source.line);
            format!(
                "{} at {place} has no effect where a parent, code or the user has set another value",
                own.name
            )
        });
        notes.extend(kept.unique());
        if !reply.remade_views.is_empty() {
            let views = &reply.remade_views;
            notes.push(format!(
                "a new template recreated {}, whose state was reset: {}",
                count(views.len(), "view"),
                views.join(", ")
            ));
        }
        notes
    }
}

pub(super) fn on_missed_events(plan: &Plan) -> impl Iterator<Item = String> {
    plan.steps.iter().filter_map(|step| match step {
        PatchStep::Insert(InsertStep { member: Some(member), fragment: Some(number), .. })
            if member.name == "Triggers"
                && plan.fragments[*number as usize].text.contains("Loaded") =>
        {
            Some("a trigger of Loaded has not run, since that was raised before".to_owned())
        }
        PatchStep::Wire(wire)
            if EVENTS_AT_START.contains(&wire.member.name.as_str())
                && wire.old_method != wire.new_method =>
        {
            Some(format!(
                "{} has not run, since {} was raised before",
                wire.new_method.as_ref()?,
                wire.member.name
            ))
        }
        _ => None,
    })
}
