//! What is wrong in a view that could be rendered. None of it fails the preview.

use std::{collections::HashMap, path::Path};

use serde::Serialize;
use sha2::{Digest, Sha256};
use xamine_base::{
    Error, ErrorCode, Result, paths,
    text::{count, nearest, quote},
};
use xamine_driver::{
    location::Location,
    problem::{Problem, element_label, two_lines},
};
use xamine_protocol::{ProblemKind, ProblemsCall, ScanCall, ShowReply};
use xamine_tree::{
    Ref,
    audit::{self, RULES, Scene, Severity},
};
use xamine_xaml::Spot;

use super::{
    settings::Settings,
    studio::{Shown, Studio},
};
use crate::look::audit::with_sources;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub severity: Severity,
    pub rule: &'static str,
    pub message: String,
    /// The same after a restart, and after edits elsewhere in the file.
    pub fingerprint: String,
    pub count: usize,
    pub element: String,
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
    pub source: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_new: Option<bool>,
}

impl Diagnostic {
    /// Its fingerprint is made from `key` later.
    fn new(severity: Severity, rule: &'static str, key: &str, message: String) -> Self {
        Self {
            severity,
            rule,
            message,
            fingerprint: key.to_owned(),
            count: 1,
            element: String::new(),
            id: None,
            source: None,
            is_new: None,
        }
    }

    fn at(self, file: &Path, spot: &Spot) -> Self {
        let source = Location {
            file: paths::shown(file),
            line: spot.line,
            column: spot.column,
            inherited: false,
            stale: false,
        };
        Self { element: spot.element.clone(), source: Some(source), ..self }
    }

    /// A ref holds only in the picture that was made last.
    pub fn forget_ref(&mut self) {
        self.id = None;
    }

    pub fn lines(&self, only_in: Option<String>) -> [String; 2] {
        let element = element_label(Some(&self.element), None, self.id);
        let [head, message] = two_lines(
            format!("{} {}", self.severity, self.rule),
            element,
            self.source.as_ref(),
            self.count,
            &self.message,
        );
        [head + &only_in.map(|labels| format!("  in {labels}")).unwrap_or_default(), message]
    }
}

impl Studio {
    /// The worst first.
    pub fn diagnose(&mut self, shown: &mut Shown, settings: &Settings) -> Result<Vec<Diagnostic>> {
        let mut all = self.of_markup(shown)?;
        all.extend(of_settings(&shown.reply, settings));
        let declared_type = self.documents.get(&shown.view)?.facts.data_type.clone();
        let running = of_problems(shown, declared_type)?;
        // What the data shows need not be guessed from its type too.
        all.retain(|own| {
            own.rule != "binding.data_type"
                || !running.iter().any(|other| {
                    other.rule == "binding.path" && other.fingerprint == own.fingerprint
                })
        });
        all.extend(running.into_iter().chain(of_layout(shown, settings)?));
        all.sort_by_key(|diagnostic| diagnostic.severity);
        let mut seen = HashMap::<String, usize>::new();
        for diagnostic in &mut all {
            let file = diagnostic
                .source
                .as_ref()
                .and_then(|source| source.file.rsplit(['/', '\\']).next())
                .unwrap_or_default();
            let identity =
                [diagnostic.rule, file, &diagnostic.element, &diagnostic.fingerprint].join("\n");
            let alike = seen.entry(identity.clone()).and_modify(|alike| *alike += 1).or_default();
            diagnostic.fingerprint = hex::encode(Sha256::digest(format!("{identity}\n{alike}")));
        }
        Ok(all)
    }

    /// Fails when the picture is not of the view as it is written, or not in the theme and state that were asked for.
    pub fn require_faithful(&mut self, shown: &Shown, settings: &Settings) -> Result<()> {
        let all = self.of_markup(shown)?.into_iter().chain(of_settings(&shown.reply, settings));
        let mut faults =
            all.filter(|own| own.severity == Severity::Error || own.rule.ends_with("_not_applied"));
        faults.next().map_or(Ok(()), |fault| {
            Err(Error::new(ErrorCode::PreviewFailed, fault.lines(None).join(":"))
                .reason("settings")
                .hint("xamine preview shows it"))
        })
    }

    fn of_markup(&mut self, shown: &Shown) -> Result<Vec<Diagnostic>> {
        let mut all = Vec::new();
        for repair in &self.documents.repairs {
            let (property, key) = (&repair.spot.property, &repair.key);
            let (rule, fault) = match &repair.wrong_type {
                Some(type_name) => (
                    "resource.converter",
                    format!(
                        "the converter '{key}', which is a {}",
                        type_name.rsplit('.').next().unwrap_or_default()
                    ),
                ),
                None if repair.is_converter => {
                    ("resource.converter", format!("the converter '{key}', which nothing defines"))
                }
                None => {
                    ("resource.missing", format!("the resource '{key}', which nothing defines"))
                }
            };
            let message =
                format!("{property} uses {fault}. The app throws here; the preview leaves it out.");
            all.push(
                Diagnostic::new(Severity::Error, rule, &format!("{property} {key}"), message)
                    .at(&repair.file, &repair.spot),
            );
        }
        let view = self.documents.get(&shown.view)?;
        for key in &shown.reply.missing_keys {
            for (spot, _) in xamine_xaml::without_uses_of(&view.text, key, false).1 {
                let message =
                    format!("{} uses the resource '{key}', which nothing defines.", spot.property);
                all.push(
                    Diagnostic::new(
                        Severity::Error,
                        "resource.missing",
                        &format!("{} {key}", spot.property),
                        message,
                    )
                    .at(&shown.view, &spot),
                );
            }
        }
        let bindings = &view.facts.bindings;
        for (fault, binding) in shown
            .reply
            .path_faults
            .iter()
            .filter_map(|fault| Some((fault, bindings.get(fault.index as usize)?)))
        {
            let advice = nearest(&fault.member, fault.owner_members.iter().map(String::as_str))
                .map(|near| format!(" Did you mean '{near}'?"));
            let (property, path) = (&binding.spot.property, &binding.path);
            let message = format!(
                "{property} binds to '{path}', but {} has no '{}'.{}",
                fault.owner_type,
                fault.member,
                advice.unwrap_or_default()
            );
            all.push(
                Diagnostic::new(
                    Severity::Warning,
                    "binding.data_type",
                    &format!("{property} {path}"),
                    message,
                )
                .at(&shown.view, &binding.spot),
            );
        }
        Ok(all)
    }
}

fn of_settings(reply: &ShowReply, settings: &Settings) -> Vec<Diagnostic> {
    let state = settings.state_variant.first().map(|state| match (reply.is_state_applied, &reply.data_type) {
        (true, _) => (Severity::Info, "preview.state_variant_applied", format!("The data is in the state {}.", quote(state))),
        (_, Some(own)) => (Severity::Warning, "preview.state_variant_not_applied", format!("{own} has no ForState, Create, ApplyState, StateVariant or constructor that takes a state.")),
        (_, None) => (Severity::Warning, "preview.state_variant_not_applied", "There is no design data to put in a state: add --data-type.".to_owned()),
    });
    let theme = settings.theme.first().filter(|_| !reply.is_theme_applied).map(|theme| {
        (
            Severity::Warning,
            "preview.theme_not_applied",
            format!("The app has no theme {}, so it has its usual one.", quote(theme)),
        )
    });
    let stand_ins = (!reply.stand_ins.is_empty()).then(|| {
        (
            Severity::Info,
            "preview.stand_ins",
            format!("A constructor got an empty stand-in for {}.", reply.stand_ins.join(", ")),
        )
    });
    [state, theme, stand_ins]
        .into_iter()
        .flatten()
        .map(|(severity, rule, message)| Diagnostic::new(severity, rule, "", message))
        .collect()
}

fn of_problems(
    Shown { app, reply, .. }: &mut Shown,
    declared_type: Option<String>,
) -> Result<Vec<Diagnostic>> {
    let mut facts = app.call(ScanCall { root: Some(reply.window) })?.problems;
    facts.extend(
        app.call(ProblemsCall::default())?
            .problems
            .into_iter()
            .filter(|fact| fact.kind == ProblemKind::Exception),
    );
    let unbound = facts.extract_if(.., |fact| fact.kind == ProblemKind::NoDataContext).count();
    let locations = app.locations();
    let of_fact = |fact| {
        let problem = Problem::new(fact, &locations);
        let key = format!(
            "{} {}",
            problem.property.unwrap_or_default(),
            problem.path.unwrap_or_default()
        );

        Diagnostic {
            count: problem.count as usize,
            element: element_label(
                problem.element_type.as_deref(),
                problem.element_name.as_deref(),
                None,
            ),
            id: problem.element,
            source: problem.source,
            ..Diagnostic::new(problem.severity, problem.rule, &key, problem.message)
        }
    };
    let type_name =
        declared_type.as_deref().and_then(|full| full.rsplit('.').next()).unwrap_or("TYPE");
    let message = format!(
        "There is no DataContext for {}. Give the view design data, or add --data-type {type_name} or --data FILE.",
        count(unbound, "binding")
    );
    Ok(facts
        .into_iter()
        .map(of_fact)
        .chain(
            (unbound > 0)
                .then(|| Diagnostic::new(Severity::Warning, "binding.context", "", message)),
        )
        .collect())
}

fn of_layout(Shown { app, reply, .. }: &mut Shown, settings: &Settings) -> Result<Vec<Diagnostic>> {
    let (tree, looks) = app.tree_with_looks(Some(reply.window))?;
    let rules: Vec<_> = RULES
        .iter()
        .filter(|rule| rule.is_named("layout") || rule.is_named("target_size"))
        .collect();
    let mut found = audit::findings(&Scene::new(&tree, &looks), &rules);
    // A design size is only a guess: in the app, the view may scroll, or its window fit it.
    let is_guessed =
        settings.sizes.is_empty() && settings.width.is_none() && settings.height.is_none();
    let lies_beyond = |finding: &mut audit::Finding<'_>| {
        let own = looks[finding.elements[0].index()].bounds;
        ["layout.unreachable", "layout.content_clipped"].contains(&finding.rule.id)
            && (own.x + own.width > reply.size.width || own.y + own.height > reply.size.height)
    };
    let beyond = found.extract_if(.., |finding| is_guessed && lies_beyond(finding)).count();
    let message = format!(
        "The view goes on past the picture's {}, with {}. Give --size to see or to check them.",
        reply.size,
        count(beyond, "element")
    );
    let cut_off =
        (beyond > 0).then(|| Diagnostic::new(Severity::Warning, "preview.cut_off", "", message));
    let found = with_sources(app, found)?;
    let described = found.into_iter().map(|(finding, subject, source)| Diagnostic {
        count: finding.elements.len(),
        element: element_label(Some(subject.type_name()), subject.name(), None),
        id: Some(Ref(subject.id())),
        source,
        ..Diagnostic::new(
            finding.rule.severity,
            finding.rule.id,
            &finding.fingerprint,
            finding.message,
        )
    });
    Ok(described.chain(cut_off).collect())
}
