//! The ways by which an action's steps can get to the app.

use strum::{Display, VariantArray};
use xamine_base::prelude::*;
use xamine_protocol::{
    ClickStep, Expectation, HoverStep, InputCall, InputReply, KeyPhase, KeyStep, Modifiers,
    Operation, Point, PointerButton, PointerPhase, PointerStep, SettleCall, Step, WheelStep,
};
use xamine_session::{Desktop, DeviceEvent, Pixel};
use xamine_tree::Action;

use crate::{app::App, target::Found};

#[derive(Debug, Clone, Copy, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    Semantic,
    Synthetic,
    Native,
}

pub fn lacking(what: &str) -> Error {
    Error::new(ErrorCode::UnsupportedAction, what).hint("leave out --strategy")
}

pub fn adapt(strategy: Option<Strategy>, target: &Found, steps: Vec<Step>) -> Result<Vec<Step>> {
    if strategy != Some(Strategy::Semantic) {
        return Ok(steps);
    }
    let semantic = |step| match step {
        Step::Click(ClickStep { button: PointerButton::Left, count: 1, modifiers, .. })
            if modifiers == Modifiers::default() && target.element().supports(Action::Invoke) =>
        {
            Ok(Operation::Invoke.into())
        }
        Step::Click(_) | Step::Hover(_) | Step::Wheel(_) | Step::Pointer(_) => {
            Err(lacking(&format!("{} has no semantic way to take this input", target.brief())))
        }
        other => Ok(other),
    };
    steps.into_iter().map(semantic).collect()
}

/// The probe checks the expectation and does what no device can. The real devices do the rest.
pub fn send_natively(app: &mut App, target: &Found, call: InputCall) -> Result<InputReply> {
    let window = app.window_info(target.element().window().id())?.in_physical_pixels();
    let on_screen = |Point { x, y }| {
        let pixel = |origin: f64, along: f64| (origin + along * window.scaling) as i32;
        (pixel(window.client_origin.x, x), pixel(window.client_origin.y, y))
    };
    let events: Vec<_> =
        call.steps.iter().map(|step| device_events(step, &on_screen)).try_collect()?;
    let mut desktop = Desktop::of(&app.session().run())?;
    let reply = app.call(InputCall { steps: Vec::new(), ..call.clone() })?;
    if reply.difference.is_some() {
        return Ok(reply);
    }
    let parts: Vec<_> = call.steps.iter().zip(events).collect();
    for run in parts.chunk_by(|one, other| one.1.is_empty() == other.1.is_empty()) {
        let events: Vec<_> = run.iter().flat_map(|(_, events)| events.clone()).collect();
        if events.is_empty() {
            let steps = run.iter().map(|(step, _)| (*step).clone()).collect();
            app.call(InputCall { element: call.element, expect: Expectation::default(), steps })?;
        } else {
            let middle = Point { x: window.size.width / 2.0, y: window.size.height / 2.0 };
            desktop.send(on_screen(middle), &events)?;

            // The events come by another way than our requests, and may be a frame behind them.
            app.call(SettleCall {})?;
        }
        app.call(SettleCall {})?;
    }
    if matches!(
        call.steps.last(),
        Some(Step::Hover(_) | Step::Pointer(PointerStep { phase: PointerPhase::Move, .. }))
    ) {
        desktop.leave_pointer();
    }
    Ok(reply)
}

/// Returns no events for a step that the probe performs.
fn device_events(step: &Step, on_screen: &dyn Fn(Point) -> Pixel) -> Result<Vec<DeviceEvent>> {
    let key = |name: &str, is_down| DeviceEvent::Key { name: name.to_owned(), is_down };
    let holding = |held: Modifiers, inner: Vec<DeviceEvent>| {
        let names = [
            (held.control, "LeftCtrl"),
            (held.alt, "LeftAlt"),
            (held.shift, "LeftShift"),
            (held.meta, "LWin"),
        ];
        let keys = |is_down| {
            names
                .into_iter()
                .filter(|(is_held, _)| *is_held)
                .map(move |(_, name)| key(name, is_down))
        };
        keys(true).chain(inner).chain(keys(false).rev()).collect()
    };
    let to = |point: Point| DeviceEvent::Move(on_screen(point));
    Ok(match *step {
        Step::Click(ClickStep { point, button, count, modifiers }) => {
            let presses = (0..count)
                .flat_map(|_| [true, false])
                .map(|is_down| DeviceEvent::Button { button, is_down });
            holding(modifiers, [to(point)].into_iter().chain(presses).collect())
        }
        Step::Hover(HoverStep { point, .. }) => vec![to(point)],
        Step::Wheel(WheelStep { point, notches }) => {
            let turns = |count: f64, way: Pixel| {
                vec![DeviceEvent::Wheel(way); count.abs().min(100.0) as usize]
            };
            [
                vec![to(point)],
                turns(notches.x, (notches.x.signum() as i32, 0)),
                turns(notches.y, (0, notches.y.signum() as i32)),
            ]
            .concat()
        }
        Step::Pointer(PointerStep {
            phase,
            point: Some(point),
            button,
            modifiers,
            stays_down: false,
            ..
        }) => {
            let press = (phase != PointerPhase::Move)
                .then_some(DeviceEvent::Button { button, is_down: phase == PointerPhase::Down });
            holding(modifiers, [to(point)].into_iter().chain(press).collect())
        }
        Step::Key(KeyStep { key: ref name, modifiers, phase: KeyPhase::Press, .. }) => {
            holding(modifiers, vec![key(name, true), key(name, false)])
        }
        Step::Pointer(_) | Step::Key(_) => {
            return Err(lacking("native input cannot leave a button or key down"));
        }
        _ => Vec::new(),
    })
}
