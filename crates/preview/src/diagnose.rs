//! Finds the diagnostics of a view that the host is showing.

use xamine_base::{
    prelude::*,
    text::{count, nearest, quote},
};
use xamine_driver::{
    Locations,
    findings::with_sources,
    problem::{Problem, element_label},
};
use xamine_protocol::{ProblemKind, ProblemsCall, ScanCall, ShowReply, Size};
use xamine_tree::{
    Ref,
    audit::{self, Finding, RULES, Scene, Severity},
};

use crate::{
    diagnostic::{Diagnostic, assign_fingerprints},
    documents::Document,
    failure::FailureReason,
    renderer::{PreviewRenderer, ShownView},
    repair::Repair,
    settings::Settings,
    skipped_code::{SkipReason, SkippedClass, SkippedCode},
};

/// Returns all diagnostics, with the most severe first.
pub(crate) fn diagnose(
    renderer: &mut PreviewRenderer,
    shown: &mut ShownView,
    settings: &Settings,
) -> Result<Vec<Diagnostic>> {
    let mut all = of_skipped_code(renderer);
    all.extend(of_resources(renderer, shown)?);
    let view = renderer.documents.get(&shown.view)?;
    let problems = of_problems(shown, &renderer.skipped, view.facts.data_type.as_deref())?;

    // A binding that failed with real data is reported once, as that failure.
    let has_failed = |typed: &Diagnostic| {
        problems
            .iter()
            .any(|problem| problem.rule == "binding.path" && problem.subject == typed.subject)
    };
    all.extend(of_typed_bindings(shown, view).into_iter().filter(|typed| !has_failed(typed)));
    all.extend(of_settings(&shown.reply, settings));
    all.extend(of_size(shown.asked_size, shown.reply.size));
    all.extend(problems);
    all.extend(of_layout(shown, settings)?);
    all.sort_by_key(|diagnostic| diagnostic.severity);
    assign_fingerprints(&mut all);
    Ok(all)
}

/// Fails unless the host shows the view as it is written, with its code, in the theme and state that were asked for.
pub fn require_faithful(
    renderer: &mut PreviewRenderer,
    shown: &ShownView,
    settings: &Settings,
) -> Result<()> {
    if let Some(thrown) = of_skipped_code(renderer).first() {
        let error = FailureReason::Exception.error(thrown.lines().join(":"));
        return Err(error.hint("fix it, or keep it from running in design mode"));
    }
    let mut all = of_resources(renderer, shown)?;
    all.extend(of_settings(&shown.reply, settings));
    match all.iter().find(|diagnostic| diagnostic.severity != Severity::Info) {
        Some(fault) => Err(FailureReason::Settings
            .error(fault.lines().join(":"))
            .hint("xamine preview shows it")),
        None => Ok(()),
    }
}

fn of_skipped_code(renderer: &PreviewRenderer) -> Vec<Diagnostic> {
    let locations = Locations::new(&renderer.session);
    let describe = |SkippedClass { name, failure, reason }: &SkippedClass| {
        let (name, thrown) = (without_namespace(name), failure.message.trim_end_matches('.'));
        let (severity, rule, message) = match reason {
            SkipReason::ElementThrew => (
                Severity::Error,
                "exception",
                format!("{thrown}. The preview shows {name} without its code."),
            ),
            SkipReason::ValueThrew => (
                Severity::Error,
                "exception",
                format!("{thrown}. The preview leaves out the values of {name}."),
            ),
            SkipReason::MissesField => (
                Severity::Warning,
                "preview.code_skipped",
                "It is shown without its code too, which needs an element that threw.".to_owned(),
            ),
        };
        Diagnostic {
            element: name.to_owned(),
            source: locations.of(failure.source.clone()).filter(|_| severity == Severity::Error),
            ..Diagnostic::new(severity, rule, message)
        }
    };
    renderer.skipped.classes.iter().map(describe).collect()
}

fn of_repair(Repair { file, removed, key, wrong_type }: &Repair) -> Diagnostic {
    let (rule, noun) = if removed.is_converter {
        ("resource.converter", "converter")
    } else {
        ("resource.missing", "resource")
    };
    let fault = match wrong_type {
        Some(type_name) => format!("is a {}", without_namespace(type_name)),
        None => "nothing defines".to_owned(),
    };
    let message = format!(
        "{} uses the {noun} '{key}', which {fault}. The app throws here; the preview leaves it out.",
        removed.location.property
    );
    Diagnostic::new(Severity::Error, rule, message).at(file, &removed.location, key)
}

/// Reports the resources that were left out, and the missing ones that the framework ignored.
fn of_resources(renderer: &mut PreviewRenderer, shown: &ShownView) -> Result<Vec<Diagnostic>> {
    let mut all = renderer.repairs.iter().map(of_repair).collect_vec();
    let view = renderer.documents.get(&shown.view)?;
    for key in &shown.reply.missing_keys {
        for found in xamine_xaml::uses_of(&view.text, key) {
            let message = format!(
                "{} uses the resource '{key}', which nothing defines.",
                found.location.property
            );
            let diagnostic = Diagnostic::new(Severity::Error, "resource.missing", message);
            all.push(diagnostic.at(&shown.view, &found.location, key));
        }
    }
    Ok(all)
}

fn of_typed_bindings(shown: &ShownView, view: &Document) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for fault in &shown.reply.path_faults {
        let Some(binding) = view.facts.bindings.get(fault.index as usize) else { continue };
        let mut message = format!(
            "{} binds to '{}', but {} has no '{}'.",
            binding.location.property, binding.path, fault.owner_type, fault.member
        );
        if let Some(near) = nearest(&fault.member, fault.owner_members.iter().map(String::as_str)) {
            message += &format!(" Did you mean '{near}'?");
        }
        let diagnostic = Diagnostic::new(Severity::Warning, "binding.data_type", message);
        all.push(diagnostic.at(&shown.view, &binding.location, &binding.path));
    }
    all
}

/// A setting that was not applied is a warning, and everything else is information.
fn of_settings(reply: &ShowReply, settings: &Settings) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    let mut add = |severity, rule, message| all.push(Diagnostic::new(severity, rule, message));
    match settings.state_variant.first() {
        Some(state) if reply.is_state_applied => {
            let message = format!("The data is in the state {}.", quote(state));
            add(Severity::Info, "preview.state_variant_applied", message);
        }
        Some(_) => {
            let message = match &reply.data_type {
                Some(name) => format!(
                    "{name} has no ForState, Create, ApplyState, StateVariant or constructor that takes a state."
                ),
                None => "There is no design data to put in a state: add --data-type.".to_owned(),
            };
            add(Severity::Warning, "preview.state_variant_not_applied", message);
        }
        None => {}
    }
    if let Some(theme) = settings.theme.first()
        && !reply.is_theme_applied
    {
        let message = format!("The app has no theme {}, so it has its usual one.", quote(theme));
        add(Severity::Warning, "preview.theme_not_applied", message);
    }
    if !reply.stand_ins.is_empty() {
        let message =
            format!("A constructor got an empty stand-in for {}.", reply.stand_ins.join(", "));
        add(Severity::Info, "preview.stand_ins", message);
    }
    all
}

/// A window is rounded to whole pixels, which is no fault.
fn of_size([width, height]: [Option<f64>; 2], shown: Size) -> Option<Diagnostic> {
    let asked =
        Size { width: width.unwrap_or(shown.width), height: height.unwrap_or(shown.height) };
    let differs =
        (asked.width - shown.width).abs() > 1.0 || (asked.height - shown.height).abs() > 1.0;
    differs.then(|| {
        let message = format!(
            "The picture shows {shown}, and not {asked}. The view resizes its window, or the system keeps windows within the screen."
        );
        Diagnostic::new(Severity::Warning, "preview.size_not_applied", message)
    })
}

fn of_problems(
    ShownView { app, reply, .. }: &mut ShownView,
    skipped: &SkippedCode,
    declared_type: Option<&str>,
) -> Result<Vec<Diagnostic>> {
    let mut facts = app.call(ScanCall { root: Some(reply.window), shallow: false })?.problems;
    let logged = app.call(ProblemsCall::default())?.problems;
    facts.extend(logged.into_iter().filter(|fact| fact.kind == ProblemKind::Exception));
    facts.retain(|fact| !skipped.explains(fact));
    let unbound = facts.extract_if(.., |fact| fact.kind == ProblemKind::NoDataContext).count();

    let locations = app.locations();
    let mut all = Vec::new();
    for fact in facts {
        let problem = Problem::new(fact, &locations);
        all.push(Diagnostic {
            count: problem.count as usize,
            element: element_label(
                problem.element_type.as_deref(),
                problem.element_name.as_deref(),
                None,
            ),
            id: problem.element,
            source: problem.source,
            subject: format!(
                "{} {}",
                problem.property.unwrap_or_default(),
                problem.path.unwrap_or_default()
            ),
            ..Diagnostic::new(problem.severity, problem.rule, problem.message)
        });
    }
    if unbound > 0 {
        let message = format!(
            "There is no DataContext for {}. Give the view design data, or add --data-type {} or --data FILE.",
            count(unbound, "binding"),
            declared_type.map_or("TYPE", without_namespace)
        );
        all.push(Diagnostic::new(Severity::Warning, "binding.context", message));
    }
    Ok(all)
}

fn of_layout(
    ShownView { app, reply, .. }: &mut ShownView,
    settings: &Settings,
) -> Result<Vec<Diagnostic>> {
    let (tree, looks) = app.tree_with_looks(Some(reply.window))?;
    let rules = RULES.iter().filter(|rule| rule.is_named("layout") || rule.is_named("target_size"));
    let mut findings = audit::findings(&Scene::new(&tree, &looks), &rules.collect_vec());

    // A design size is only a guess. In the app, the view may scroll, or its window may grow.
    let is_design_size = settings.width.is_none() && settings.height.is_none();
    let is_past_the_edge = |finding: &mut Finding<'_>| {
        let bounds = looks[finding.elements[0].index()].bounds;
        matches!(finding.rule.id, "layout.unreachable" | "layout.content_clipped")
            && (bounds.right() > reply.size.width || bounds.bottom() > reply.size.height)
    };
    let cut_off =
        if is_design_size { findings.extract_if(.., is_past_the_edge).count() } else { 0 };

    let mut all = Vec::new();
    for (finding, element, source) in with_sources(app, findings)? {
        all.push(Diagnostic {
            count: finding.elements.len(),
            element: element_label(Some(element.type_name()), element.name(), None),
            id: Some(Ref(element.id())),
            source,
            subject: finding.fingerprint,
            ..Diagnostic::new(finding.rule.severity, finding.rule.id, finding.message)
        });
    }
    if cut_off > 0 {
        let message = format!(
            "The view goes on past the picture's {}, with {}. Give --size to see or to check them.",
            reply.size,
            count(cut_off, "element")
        );
        all.push(Diagnostic::new(Severity::Warning, "preview.cut_off", message));
    }
    Ok(all)
}

fn without_namespace(type_name: &str) -> &str {
    type_name.rsplit('.').next().unwrap_or(type_name)
}

#[test]
fn a_size_other_than_the_one_asked_is_a_warning() {
    let shown = Size { width: 1440.0, height: 874.4 };
    let warning = of_size([Some(1920.0), None], shown).unwrap();
    assert!(warning.message.contains("1440x874.4, and not 1920x874.4"), "{}", warning.message);
    assert!(of_size([None, Some(1080.0)], shown).is_some());
    assert!(of_size([Some(1440.0), Some(875.0)], shown).is_none());
    assert!(of_size([None, None], shown).is_none());
}
