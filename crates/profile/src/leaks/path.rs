//! The path from a root to an object, in the names that the source has.

use std::fmt;

use xamine_base::{prelude::*, text::prefixed};
use xamine_driver::{App, Location};
use xamine_protocol::{HoldingField, NamePathCall, NamedPath};
use xamine_trace::{Heap, Object, Root, RootKind, is_lambda, member_name, short_type_name};

use super::{
    classes::{Classes, dumped},
    holders::Survivors,
};

/// A longer path is a linked list, whose first steps say all that there is to say.
const MOST_STEPS_NAMED: usize = 5000;
const NEIGHBORS: usize = 2;
const LONGEST_FOREIGN_ROOT: usize = 45;
const STEPS_SHOWN: usize = 7;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HoldingPath {
    /// They go from the root to the object. Those inside collections and delegates are left out.
    pub steps: Vec<Step>,
    /// The subscription, or else the line that stores the reference.
    pub source: Option<Location>,
    /// The app's own code holds the object, and not only the framework.
    pub is_of_app: bool,
    /// False if some steps have only their classes, because their fields were not found.
    pub is_named: bool,
    #[serde(skip)]
    pub(super) ends_at_closed_window: bool,
    #[serde(skip)]
    pub(super) is_of_probe: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub name: String,
    /// It is the app's own, or the event that has the app's handler. The text leaves the others out.
    pub is_notable: bool,
}

/// An object of a path, as the dump has it.
pub(super) struct Held<'h> {
    pub type_name: &'h str,
    pub is_app: bool,
    pub is_on_screen: bool,
}

impl HoldingPath {
    pub(super) fn read(
        app: &mut App,
        heap: &Heap,
        classes: &Classes,
        survivors: &Survivors<'_>,
        object: Object,
    ) -> Result<Self> {
        let (root, mut objects) =
            survivors.paths.to(object).ok_or_else(|| Error::internal("a survivor has no path"))?;
        let mut name = |static_field: Option<&String>, objects: &[Object]| {
            let types = objects.iter().take(MOST_STEPS_NAMED).map(|own| heap.type_of(*own).handle);
            app.reset_deadline();
            app.call(NamePathCall {
                static_field: static_field.cloned(),
                neighbors: neighbors(heap, root),
                value_type: dumped(heap.type_of(objects[0])),
                types: types.collect(),
            })
        };
        let named = match &root.kind {
            RootKind::Static(field) => name(Some(field), &objects)?,
            // The runtime keeps the statics of generic classes in arrays of its own.
            RootKind::Handle if heap.type_of(objects[0]).name == "System.Object[]" => {
                objects.remove(0);
                Some(name(None, &objects)?)
                    .filter(|own| own.fields.len() == objects.len())
                    .unwrap_or_default()
            }
            RootKind::Handle | RootKind::Stack => NamedPath::default(),
        };
        let held = objects.iter().map(|&own| Held {
            type_name: &heap.type_of(own).name,
            is_app: classes.of(heap, own).is_app,
            is_on_screen: survivors.on_screen.has(own),
        });
        let held = held.collect_vec();
        let source = own_fields(&held, &named.fields).filter_map(|field| {
            // A captured variable's line is only that of its method.
            Some(((field.handler.is_some(), !is_generated(field)), field.source.clone()?))
        });
        let source = source.max_by_key(|(rank, _)| *rank).map(|(_, source)| source);
        Ok(Self { source: app.locations().of(source), ..Self::of(&root.kind, &held, &named) })
    }

    pub(super) fn of(root: &RootKind, held: &[Held<'_>], named: &NamedPath) -> Self {
        let fields = &named.fields;
        let start = match (root, fields.first()) {
            (_, Some(field)) => format!("static {}", field_name(field)),
            (RootKind::Static(field), None) => format!("static {}", member_name("", field)),
            (RootKind::Handle, None) => "a handle or a generic class's static".to_owned(),
            (RootKind::Stack, None) => "a local variable".to_owned(),
        };
        let is_notable =
            start.len() <= LONGEST_FOREIGN_ROOT || fields.first().is_some_and(|own| own.is_app);
        let mut steps = vec![Step { name: start, is_notable }];
        fields.iter().skip(1).for_each(|field| add_field(&mut steps, field));
        let is_named = fields.len() == held.len();
        let unnamed = &held[fields.len().saturating_sub(1).min(held.len() - 1)..held.len() - 1];
        for object in unnamed.iter().filter(|object| !is_collection(object.type_name)) {
            steps.push(Step { name: short_type_name(object.type_name), is_notable: object.is_app });
        }
        let last = short_type_name(held[held.len() - 1].type_name);
        let handler = fields.last().and_then(|field| field.handler.as_ref()).filter(|_| is_named);
        if handler.is_none_or(|handler| short_type_name(&handler.type_name) != last) {
            steps.push(Step { name: last, is_notable: true });
        }
        steps.dedup();
        let is_own = |field: &HoldingField| {
            field.is_app || field.handler.as_ref().is_some_and(|handler| handler.is_app)
        };
        Self {
            steps,
            source: None,
            is_of_app: own_fields(held, fields).any(is_own)
                || unnamed.iter().rev().take_while(|own| !own.is_on_screen).any(|own| own.is_app),
            is_named,
            ends_at_closed_window: named.is_closed,
            is_of_probe: fields
                .first()
                .is_some_and(|own| !own.is_app && own.type_name.starts_with("Xamine.")),
        }
    }
}

/// Lists the fields after the last object on screen, since the path up to that object is not the leak.
fn own_fields<'f>(
    held: &[Held<'_>],
    fields: &'f [HoldingField],
) -> impl Iterator<Item = &'f HoldingField> + use<'f> {
    fields.iter().skip(held.iter().rposition(|own| own.is_on_screen).map_or(0, |index| index + 1))
}

fn add_field(steps: &mut Vec<Step>, field: &HoldingField) {
    if let Some(handler) = &field.handler {
        if let Some(event) = steps.last_mut().filter(|_| handler.is_app) {
            event.is_notable = true;
            // A framework may keep the handlers of all events in one store.
            let is_unnamed =
                |name: &&String| !event.name.to_lowercase().contains(&name.to_lowercase());
            if let Some(name) = handler.event.as_ref().filter(is_unnamed) {
                steps.push(Step { name: format!("event {name}"), is_notable: true });
                let store = steps.len() - 2;
                steps[store].is_notable &= store == 0;
            }
        }
        let name = member_name(&handler.type_name, &handler.method);
        let name = if is_lambda(&handler.method) { format!("a lambda in {name}") } else { name };
        steps.push(Step { name, is_notable: handler.is_app });
    } else if !field.is_of_delegate && !is_collection(&field.type_name) {
        steps.push(Step { name: field_name(field), is_notable: field.is_app });
    }
}

fn field_name(field: &HoldingField) -> String {
    let name = field.name.as_deref().unwrap_or_default();
    if !is_generated(field) {
        return member_name(&field.type_name, name);
    }
    let variable = if name.ends_with("__this") { "this".to_owned() } else { member_name("", name) };
    match field.type_name.contains(">d") {
        true => {
            format!("{variable} in {}, which awaits", member_name(&field.type_name, "MoveNext"))
        }
        false if name.contains("<>") && variable != "this" => "its outer scope".to_owned(),
        false => format!("its captured {variable}"),
    }
}

/// Whether the field is a variable of a lambda or of an async method.
fn is_generated(field: &HoldingField) -> bool {
    field.type_name.contains("+<")
}

fn is_collection(type_name: &str) -> bool {
    type_name.ends_with("[]") || type_name.starts_with("System.Collections.")
}

fn neighbors(heap: &Heap, root: &Root) -> Vec<String> {
    let index = heap.roots.iter().position(|own| std::ptr::eq(own, root)).unwrap_or_default();
    let near = heap.roots.iter().take(index + NEIGHBORS + 1).skip(index.saturating_sub(NEIGHBORS));
    let names = near.filter(|own| own.kind != root.kind).filter_map(|own| match &own.kind {
        RootKind::Static(field) => Some(field.clone()),
        RootKind::Handle | RootKind::Stack => None,
    });
    names.collect()
}

impl fmt::Display for HoldingPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Where only the framework holds the object, its last fields are all that there is to go by.
        let from_end = if self.is_of_app { 0 } else { 4 };
        let is_shown = |(index, step): &(usize, &Step)| {
            step.is_notable || index + from_end >= self.steps.len()
        };
        let mut shown = self.steps.iter().enumerate().filter(is_shown).collect_vec();
        shown.drain(1..shown.len().saturating_sub(STEPS_SHOWN - 1).max(1));
        let mut next = 0;
        for (index, step) in shown {
            let separator = match (next, index) {
                (_, 0) => "",
                (0, _) => "... > ",
                _ if index == next => " > ",
                _ => " > ... > ",
            };
            write!(f, "{separator}{}", step.name)?;
            next = index + 1;
        }
        f.write_str(&prefixed("  ", self.source.as_ref()))?;
        f.write_str(if self.is_named { "" } else { "  (some fields are unknown)" })
    }
}
