//! Reads the state that a condition is about. It sees what a policy excludes, and does not pass that on.

use std::time::{Duration, Instant};

use xamine_base::{
    Error, ErrorCode, Result,
    text::{count, nearest, quote, quote_short},
};
use xamine_commands::Context;
use xamine_driver::{
    app::{App, Attempt},
    target::Found,
};
use xamine_protocol::{
    BindingRecord, BindingState, DetailsCall, ElementId, InspectCall, PickerCall, PropertyFact,
    REDACTED, State, WindowInfo, WindowsCall,
};
use xamine_tree::{Element, Ref, Selector};

use super::results::{Observation, millis_since};
use crate::{
    condition::{Comparison, Expectation, Kind},
    limits::CANDIDATES,
    plan::{Check, Window},
};

pub(crate) struct Observer<'c> {
    pub app: App,
    cx: &'c Context,
}

/// The value, or why there is none.
type Reading = Result<String, String>;

struct Seen {
    reading: Reading,
    target: Option<String>,
    candidates: Vec<String>,
    is_private: bool,
    /// There is no such element or window.
    is_absent: bool,
}

impl From<Reading> for Seen {
    fn from(reading: Reading) -> Self {
        Self { reading, target: None, candidates: Vec::new(), is_private: false, is_absent: false }
    }
}

/// What a wait saw last, and the error that it is, if the condition did not hold.
pub(crate) struct Outcome {
    pub(super) observation: Observation,
    pub error: Option<Error>,
    /// The condition is false, as opposed to impossible to tell.
    pub is_decided: bool,
}

impl<'c> Observer<'c> {
    pub fn connect(cx: &'c Context) -> Result<Self> {
        let mut open = cx.clone();
        open.rules.privacy.names.clear();
        Ok(Self { app: open.app()?, cx })
    }

    /// The visible windows that fit.
    fn windows(&mut self, wanted: &Window) -> Result<(Vec<WindowInfo>, Vec<WindowInfo>)> {
        let mut all = self.app.call(WindowsCall {})?.windows;
        all.retain(|window| window.visible);
        let is_of_kind = |window: &WindowInfo, kind: &str| match kind.to_lowercase().as_str() {
            "window" => true,
            "dialog" => window.modal,
            "main" => window.main,
            _ => window.type_name == kind,
        };
        let is_named = |window: &WindowInfo, name: &str| {
            window.is_named(name) || (name == "main" && window.main)
        };
        let fits = |window: &&WindowInfo| match wanted {
            Window::Any => true,
            Window::Titled(title) => window.title == *title,
            Window::NamedAndTitled(name, title) => is_named(window, name) && window.title == *title,
            Window::Named(name) => is_named(window, name),
            Window::Alias(_, selector) => {
                selector.title.as_ref().is_none_or(|title| window.title == *title)
                    && selector.kind.as_ref().is_none_or(|kind| is_of_kind(window, kind))
                    && selector.is_active.is_none_or(|is_active| {
                        is_active
                            == (window.active
                                || (window.focus.is_some()
                                    && !all.iter().any(|other| other.active)))
                    })
            }
        };
        Ok((all.iter().filter(fits).cloned().collect(), all))
    }

    pub fn window(&mut self, wanted: &Window) -> Result<Attempt<Option<ElementId>>> {
        if matches!(wanted, Window::Any) {
            return Ok(Attempt::Done(None));
        }
        let (fitting, all) = self.windows(wanted)?;
        let error = match fitting.as_slice() {
            [only] => return Ok(Attempt::Done(Some(only.id))),
            [] => Error::new(ErrorCode::NodeNotFound, format!("no window is {wanted}"))
                .hint("wait for top_level_opened first, or correct the title"),
            several => Error::new(
                ErrorCode::AmbiguousTarget,
                format!("{} windows are {wanted}", several.len()),
            )
            .hint("add kind or isActive to an alias"),
        };
        Ok(Attempt::NotYet(error.lines(
            all.iter().take(CANDIDATES).map(|window| {
                format!("{} {} {}", window.type_name, quote(&window.title), window.id)
            }),
        )))
    }

    /// Looks until the condition holds or the time is up. The window and the element are found anew each time.
    pub fn wait(
        &mut self,
        check: &Check,
        baseline: Option<String>,
        time: Duration,
    ) -> Result<Outcome> {
        let started = Instant::now();
        let mut expectation = check.expectation.clone();
        loop {
            let seen = self.look(check)?;
            if expectation.comparison == Comparison::Changed && expectation.operand.is_none() {
                expectation.operand = baseline.clone().or(seen.reading.clone().ok());
            }
            let holds = seen.reading.as_ref().ok().and_then(|value| expectation.holds(value));
            if holds == Some(true) || started.elapsed() >= time {
                return Ok(self.conclude(check, &expectation, seen, holds, started));
            }
            self.cx.host.progress.sleep(check.poll.min(time.saturating_sub(started.elapsed())))?;
        }
    }

    /// The observation, and its value as it really is.
    pub(super) fn peek(&mut self, check: &Check) -> Result<(Observation, Option<String>)> {
        let (started, seen) = (Instant::now(), self.look(check)?);
        let value = seen.reading.clone().ok();
        let holds = value.as_ref().and_then(|value| check.expectation.holds(value));
        Ok((self.observation(check, &seen, holds, started), value))
    }

    fn observation(
        &self,
        check: &Check,
        seen: &Seen,
        holds: Option<bool>,
        started: Instant,
    ) -> Observation {
        Observation {
            kind: check.kind,
            matched: holds == Some(true),
            value: seen.reading.clone().ok().map(|value| {
                if seen.is_private && check.kind.has_value() { REDACTED.to_owned() } else { value }
            }),
            unavailable: seen.reading.clone().err(),
            target: seen.target.clone(),
            top_level_id: self.app.window.map(Ref),
            candidates: seen.candidates.clone(),
            elapsed_ms: millis_since(started),
        }
    }

    fn conclude(
        &mut self,
        check: &Check,
        expectation: &Expectation,
        seen: Seen,
        holds: Option<bool>,
        started: Instant,
    ) -> Outcome {
        let observation = self.observation(check, &seen, holds, started);
        let is_decided = holds.is_some() || seen.is_absent;
        let wanted = if seen.is_private { REDACTED.to_owned() } else { expectation.to_string() };
        let mut message = match (&observation.value, check.kind.has_value()) {
            (None, _) => format!(
                "{check} cannot be told: {}",
                observation.unavailable.as_deref().unwrap_or_default()
            ),
            (Some(value), true) if holds.is_none() => format!(
                "{check} is {}, which cannot be compared with {wanted}",
                quote_short(value, 200)
            ),
            (Some(value), true) => {
                format!("{check} is {}, and should be {wanted}", quote_short(value, 200))
            }
            (Some(value), false) => format!("{check} is {value}"),
        };
        message.extend(
            (observation.elapsed_ms >= 100)
                .then(|| format!(" (waited {} s)", (observation.elapsed_ms / 100) as f64 / 10.0)),
        );
        let error = (holds != Some(true)).then(|| {
            // A near miss may be the text of an excluded control.
            let near = check
                .target
                .as_ref()
                .filter(|_| seen.is_absent)
                .and_then(|target| self.cx.app().ok()?.near_miss(target));
            let hint =
                near.map(|near| format!("did you mean {near}?")).unwrap_or_else(|| {
                    match seen.candidates.len() {
                        2.. => "narrow the selector, or name the window".to_owned(),
                        _ => "the trace shows the window; a slow result needs a longer timeoutMs"
                            .to_owned(),
                    }
                });
            let reason = if is_decided {
                "semantic_workflow_wait_timeout"
            } else {
                "semantic_workflow_wait_state_unavailable"
            };
            Error::new(ErrorCode::WaitTimedOut, message)
                .reason(reason)
                .lines(seen.candidates)
                .hint(hint)
        });
        Outcome { observation, error, is_decided }
    }

    fn look(&mut self, check: &Check) -> Result<Seen> {
        self.app.reset_deadline();
        let absent = |why: String| {
            let reading = match check.kind {
                Kind::Disappears | Kind::Hidden => Ok(true.to_string()),
                Kind::Exists | Kind::Visible | Kind::Rendered => Ok(false.to_string()),
                Kind::Count => Ok("0".to_owned()),
                _ => Err(why),
            };
            Seen { is_absent: true, ..reading.into() }
        };
        let Some(target) = &check.target else {
            let (fitting, all) = match self.windows(&check.window) {
                Err(error)
                    if error.code == ErrorCode::AppExited
                        && error.details.reason == Some("exited") =>
                {
                    Default::default()
                }
                windows => windows?,
            };
            let reading =
                Ok((fitting.is_empty() == (check.kind == Kind::TopLevelClosed)).to_string());
            self.app.window = fitting.first().map(|window| window.id);
            return Ok(Seen {
                candidates: all
                    .iter()
                    .take(CANDIDATES)
                    .map(|window| format!("open: {}", quote(&window.title)))
                    .collect(),
                ..reading.into()
            });
        };
        self.app.window = None;
        self.app.window = match self.window(&check.window)? {
            Attempt::Done(window) => window,
            Attempt::NotYet(error) if error.code == ErrorCode::NodeNotFound => {
                return Ok(Seen { candidates: error.details.lines, ..absent(error.message) });
            }
            Attempt::NotYet(error) => {
                return Ok(Seen { candidates: error.details.lines, ..Err(error.message).into() });
            }
        };
        match self.look_at(check, target) {
            Err(error) if matches!(error.code, ErrorCode::StaleRef | ErrorCode::NodeNotFound) => {
                Ok(absent(format!("nothing matches {target}")))
            }
            seen => seen,
        }
    }

    fn look_at(&mut self, check: &Check, target: &Selector) -> Result<Seen> {
        let matches = self.app.matches(target)?;
        let visible = matches.visible();
        let shown: Vec<_> =
            if visible.is_empty() { matches.all().collect() } else { visible.clone() };
        let mut candidates: Vec<_> =
            shown.iter().take(CANDIDATES).map(|element| self.describe(*element)).collect();
        let of_any = match check.kind {
            _ if shown.is_empty() => None,
            // A hidden element that a framework keeps around is not there for a user.
            Kind::Exists => Some(
                (!visible.is_empty()
                    || target.to_string().contains(":hidden")
                    || target.to_string().contains(":not(:visible)"))
                .to_string(),
            ),
            Kind::Visible => Some((!visible.is_empty()).to_string()),
            Kind::Hidden | Kind::Disappears => Some(visible.is_empty().to_string()),
            Kind::Count => Some(visible.len().to_string()),
            _ => None,
        };
        if shown.len() > 1 {
            return Ok(Seen {
                candidates,
                ..of_any.ok_or(format!("{target} has {}", count(shown.len(), "match"))).into()
            });
        }
        let found = matches.single(target)?;
        let reading = of_any.map_or_else(|| self.read(check, &found), |value| Ok(Ok(value)))?;
        let reading = reading.and_then(|value| {
            if value.contains(REDACTED) { Err("it is a secret".to_owned()) } else { Ok(value) }
        });
        Ok(Seen {
            target: candidates.pop(),
            is_private: self.is_private(found.element()),
            ..reading.into()
        })
    }

    fn is_private(&self, element: Element<'_>) -> bool {
        let names = &self.cx.rules.privacy.names;
        let is_excluded = |other: Element<'_>| {
            [&other.node().name, &other.extras().automation_id]
                .into_iter()
                .flatten()
                .any(|name| names.contains(name))
        };
        !names.is_empty() && element.lineage().chain(element.subtree()).any(is_excluded)
    }

    fn describe(&self, element: Element<'_>) -> String {
        if self.is_private(element) {
            format!("{} {}", element.type_name(), element.id())
        } else {
            element.summary().to_string()
        }
    }

    fn read(&mut self, check: &Check, found: &Found) -> Result<Reading> {
        let element = found.element();
        let flag = |holds: bool| Ok(holds.to_string());
        let state = |able: State, what: &str, holds: bool| {
            if element.is(able) { flag(holds) } else { Err(format!("it cannot be {what}")) }
        };
        let shown = || element.value().or_else(|| element.text()).unwrap_or_default();
        Ok(match check.kind {
            Kind::Enabled | Kind::Disabled => {
                flag(element.is(State::Disabled) == (check.kind == Kind::Disabled))
            }
            Kind::Checked => state(State::Checkable, "checked", element.is(State::Checked)),
            Kind::Unchecked => state(
                State::Checkable,
                "checked",
                element.summary().has(xamine_tree::ShownState::Unchecked),
            ),
            Kind::Expanded | Kind::Collapsed => state(
                State::Expandable,
                "expanded",
                element.is(State::Expanded) == (check.kind == Kind::Expanded),
            ),
            Kind::Selected => state(State::Selectable, "selected", element.is(State::Selected)),
            Kind::Focused => flag(element.has_focus()),
            Kind::Rendered => {
                let geometry = self
                    .app
                    .details_of(found.id(), DetailsCall { geometry: true, ..Default::default() })?
                    .geometry;
                flag(
                    element.is_visible()
                        && geometry.is_some_and(|geometry| !geometry.visible_bounds.is_empty()),
                )
            }
            Kind::CommandExecutable => match self.property(found, "Command")? {
                Ok(command) if command != "null" => flag(!element.is(State::Disabled)),
                _ => Err("it has no command".to_owned()),
            },
            Kind::ItemCount => element
                .extras()
                .item_count
                .map(|count| count.to_string())
                .ok_or("it has no items".to_owned()),
            Kind::SelectedValue => match self
                .property(found, "SelectedValue")?
                .or(self.property(found, "SelectedItem")?)
            {
                Ok(value) if value.starts_with('{') => {
                    let row = element
                        .subtree()
                        .skip(1)
                        .find(|row| row.is(State::Selected) && row.is_visible());
                    element
                        .value()
                        .or_else(|| row?.text())
                        .ok_or("its selected item is not in view".to_owned())
                }
                reading => reading,
            },
            Kind::BindingValue => self.binding(check, found)?,
            _ => match &check.property {
                Some(name) => self.property(found, name)?,
                None => Ok(shown()),
            },
        })
    }

    fn property(&mut self, found: &Found, name: &str) -> Result<Reading> {
        let mut facts = self
            .app
            .details_of(
                found.id(),
                DetailsCall { properties: vec![name.to_owned()], ..Default::default() },
            )?
            .properties;
        if facts.is_empty() {
            facts = self
                .app
                .details_of(found.id(), DetailsCall { all_properties: true, ..Default::default() })?
                .properties;
        }
        Ok(match facts.iter().find(|fact| fact.name.eq_ignore_ascii_case(name)) {
            Some(fact) if fact.redacted => Ok(REDACTED.to_owned()),
            Some(PropertyFact { error: Some(error), .. }) => Err(error.clone()),
            Some(fact) => Ok(fact.value.clone().unwrap_or_else(|| "null".to_owned())),
            None => {
                let near = nearest(name, facts.iter().map(|fact| fact.name.as_str()))
                    .map(|near| format!("; did you mean {near}?"));
                Err(format!("it has no property {name}{}", near.unwrap_or_default()))
            }
        })
    }

    /// What the source holds now, which is what a commit changes.
    fn binding(&mut self, check: &Check, found: &Found) -> Result<Reading> {
        let bindings = self
            .app
            .call(InspectCall { element: found.id(), bindings: true, ..Default::default() })?
            .bindings;
        let has_path =
            |own: &str, wanted: &String| own == wanted || own.rsplit('.').next() == Some(wanted);
        let mut fitting = bindings.into_iter().filter(|binding| {
            check.property.as_ref().is_none_or(|name| binding.property.eq_ignore_ascii_case(name))
                && check.binding_path.as_ref().is_none_or(|wanted| {
                    has_path(binding.path.as_deref().unwrap_or_default(), wanted)
                })
        });
        Ok(match fitting.next() {
            None => Err("it has no such binding".to_owned()),
            Some(BindingRecord { status: BindingState::PathError, error, .. }) => {
                Err(format!("the binding is broken: {}", error.unwrap_or_default()))
            }
            Some(mut binding) => Ok(binding
                .steps
                .pop()
                .map_or(binding.resolved_value, |last| last.value)
                .unwrap_or_else(|| "null".to_owned())),
        })
    }

    /// A modal window, or a file dialog of the system's. Gives its title.
    pub fn dialog(&mut self, title: Option<&str>) -> Result<Option<String>> {
        self.app.reset_deadline();
        let system = self.app.call(PickerCall::default())?.title;
        let own = self
            .windows(&Window::Any)?
            .0
            .into_iter()
            .filter(|window| window.modal)
            .map(|window| window.title);
        Ok(system.into_iter().chain(own).find(|own| title.is_none_or(|title| title == own)))
    }
}
