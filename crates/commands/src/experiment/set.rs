use xamine_base::text;
use xamine_driver::{
    Found, action::ActionReport, explain::unknown_property, notation::MutationKind,
};
use xamine_protocol::{LockCall, ProblemsCall, Rect, SetCall, Subject};
use xamine_tree::{Outline, changes};

use super::{
    change::Change,
    evidence::{self, Evidence, WindowCapture},
};
use crate::prelude::*;

/// Try a property, class or resource value on the live UI. Needs enableMutation.
///
/// Nothing is saved, and nothing is written back to a binding's source. `xamine reset` undoes it, and
/// `xamine changes` prints the XAML edit that would keep it. A value is written as in XAML: text,
/// numbers, booleans, enums, colours and brushes, Thickness, CornerRadius, GridLength, FontWeight,
/// FontStyle, Point, Size, Rect, or {x:Null}.
#[derive(Debug, Clone, clap::Args)]
pub struct Set {
    /// A ref or selector
    pub target: Selector,
    /// Such as Width, Grid.Row or .class
    pub property: String,
    /// As in XAML; for a class on, off or toggle
    #[arg(required_unless_present = "remove", allow_hyphen_values = true)]
    pub value: Option<String>,
    /// PROPERTY is a resource key
    #[arg(long)]
    pub resource: bool,
    /// Change the resource on the target alone, and not where the app defines it
    #[arg(long, requires = "resource")]
    pub local: bool,
    /// Take the resource away
    #[arg(long, requires = "resource", conflicts_with = "value")]
    pub remove: bool,
    /// Only check that it would work
    #[arg(long)]
    pub dry_run: bool,
    /// Save pictures, trees and a page of before and after in this folder
    #[arg(long, value_name = "FOLDER")]
    pub evidence: Option<PathBuf>,
    /// How far a colour channel may differ in the evidence's diff
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct SetResult {
    pub change: Change,
    /// The target's bounds before and after, when they differ.
    pub bounds: Option<[Rect; 2]>,
    pub effects: ActionReport,
    pub evidence: Option<Evidence>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl Command for Set {
    const NAME: &str = "set";
    const GROUP: Group = Group::Experiment;
    const LISTED_ARGUMENTS: Option<&[&str]> =
        Some(&["target", "property", "value", "resource", "dry_run", "evidence", "session"]);
    type Output = SetResult;

    fn run(self, cx: &Context) -> Result<SetResult> {
        let mut app = cx.app()?;
        let found = app.resolve(&self.target)?;
        let call = self.call(&found)?;
        // Every refusal comes before the first picture is taken.
        let change = self.send(&mut app, &found, SetCall { dry_run: true, ..call.clone() })?;
        let mut tried = SetResult {
            change,
            bounds: None,
            effects: ActionReport::default(),
            evidence: None,
            failure: None,
        };
        if self.dry_run && self.evidence.is_none() {
            return Ok(tried);
        }

        app.call(LockCall { held: true })?;
        app.reset_deadline();
        let mut capture = None;
        if let Some(folder) = &self.evidence {
            evidence::prepare(folder)?;
            capture = Some((folder, WindowCapture::of(&mut app, found.element())?));
        }
        let known_problems = app.call(ProblemsCall { sweep: false, after: u32::MAX })?.latest;
        let (screen, geometry) = (Outline::of(&app.screen()?), app.geometry_of(found.id())?);
        tried.change = self.send(&mut app, &found, SetCall { dry_run: self.dry_run, ..call })?;

        // The change stands whatever happens now, so its id must reach the caller.
        let observe = || {
            app.settle_after_change()?;
            tried.bounds = geometry
                .zip(app.geometry_of(found.id())?)
                .map(|(old, new)| [old.bounds, new.bounds])
                .filter(|[old, new]| old.to_string() != new.to_string());
            tried.effects.set_changes(changes(&screen, &Outline::of(&app.screen()?)));
            tried.effects.set_problems(&mut app, known_problems)?;
            if let Some((folder, before)) = &capture {
                let after = WindowCapture::of(&mut app, found.element())?;
                let (change, tolerance) = (Some(&tried.change), self.tolerance as u8);
                tried.evidence = Some(Evidence::save(folder, change, [before, &after], tolerance)?);
            }
            Ok(())
        };
        tried.failure = observe().err();
        Ok(tried)
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target).subject("property", Some(&self.property))
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::UnredactedOutput.of("evidence", &mut self.evidence)]
    }

    fn changes_app(&self) -> bool {
        !self.dry_run
    }
}

impl Set {
    pub fn new(target: Selector, property: String) -> Self {
        Self {
            target,
            property,
            value: None,
            resource: false,
            local: false,
            remove: false,
            dry_run: false,
            evidence: None,
            tolerance: 0,
        }
    }

    /// Returns the command for a mutation in a workflow or a preset.
    pub fn of_mutation(
        kind: MutationKind,
        target: Selector,
        property: String,
        value: Option<String>,
    ) -> Self {
        let value = match kind {
            MutationKind::SetProperty | MutationKind::SetResource => value,
            MutationKind::RemoveResource => None,
            MutationKind::AddClass => Some("on".to_owned()),
            MutationKind::RemoveClass => Some("off".to_owned()),
            MutationKind::ToggleClass => Some("toggle".to_owned()),
        };
        Self {
            value,
            resource: matches!(kind, MutationKind::SetResource | MutationKind::RemoveResource),
            remove: kind == MutationKind::RemoveResource,
            ..Self::new(target, property)
        }
    }

    fn call(&self, found: &Found) -> Result<SetCall> {
        let mut call = SetCall {
            element: found.id(),
            name: self.property.clone(),
            value: self.value.clone(),
            local: self.local,
            ..Default::default()
        };
        if self.resource {
            call.subject = Subject::Resource;
        } else if let Some(class) = self.property.strip_prefix('.') {
            if text::name(class) != class {
                return Err(error!(InvalidArgument, "{} is not a class name", text::quote(class))
                    .hint("xamine states shows pseudo-classes"));
            }
            let is_on = match self.value.as_deref().unwrap_or_default().to_lowercase().as_str() {
                "on" | "true" => true,
                "off" | "false" => false,
                "toggle" => !found.element().extras().classes.iter().any(|own| own == class),
                _ => {
                    return Err(error!(TypeConversionFailed, "a class takes on, off or toggle")
                        .hint(format!("xamine set {} .{class} on", found.id())));
                }
            };
            (call.subject, call.name, call.value) =
                (Subject::Class, class.to_owned(), Some(is_on.to_string()));
        }
        Ok(call)
    }

    fn send(&self, app: &mut App, found: &Found, call: SetCall) -> Result<Change> {
        let error = match app.call(call) {
            Ok(fact) => return Ok(Change::new(&fact, &app.locations())),
            Err(error) => error,
        };
        let id = found.id();
        let hint = match error.code {
            ErrorCode::InvalidArgument if !self.resource => {
                return Err(unknown_property(app, found, &self.property));
            }
            ErrorCode::InvalidArgument => format!("xamine inspect {id} --resources"),
            ErrorCode::PropertyReadOnly => format!("set what it follows from: xamine why {id}"),
            ErrorCode::PropertyRedacted => {
                format!("xamine fill {id} TEXT types into a secret field")
            }
            ErrorCode::UnsupportedPropertyType => {
                "edit the source and xamine restart --replay; xamine help set lists the types"
                    .to_owned()
            }
            ErrorCode::TypeConversionFailed | ErrorCode::OutcomeNotReached => {
                "try another value".to_owned()
            }
            ErrorCode::UnsupportedAction => {
                format!("set a property instead: xamine inspect {id} --properties")
            }
            _ => return Err(error),
        };
        Err(error.context(found.brief()).hint(hint))
    }
}

impl Report for SetResult {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.change.lines();
        lines.extend(self.bounds.map(|[before, after]| format!("~ bounds {before} -> {after}")));
        lines.extend(self.effects.effect_lines());
        lines.extend(self.evidence.iter().flat_map(Evidence::lines));
        lines
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
