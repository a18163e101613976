//! Frames of a window at set times after an action's input, taken while the action is still running.

use std::{sync::mpsc, thread};

use xamine_base::prelude::*;
use xamine_image::{Image, Label, Scene, Tile, contact_sheet};
use xamine_protocol::{ElementId, Geometry, State};
use xamine_tree::Selector;

use crate::{
    Redactor,
    animation::Sample,
    app::App,
    rules::{ActionEvent, Rules},
};

pub const MOST_FRAMES: usize = 30;
const TILE_PIXELS: u32 = 500;

pub struct Frame {
    pub offset_ms: u32,
    /// When it was really measured. A busy app answers late.
    pub actual_ms: u32,
    pub scene: Scene,
    /// One for each tracked element; `None` while it does not show.
    pub geometries: Vec<Option<Geometry>>,
}

/// Runs `act` under rules that report its input, and takes frames from that moment on.
///
/// An action that sends no input is filmed from its end.
pub fn film<T>(
    mut app: App,
    offsets: &[u32],
    tracked: &[Selector],
    act: impl FnOnce(Rules) -> T,
) -> Result<(T, Result<Vec<Frame>>)> {
    // A frame beforehand has the app compile its code, so that the first real frame is not late.
    let front = app.front_window()?.id;
    measure(&mut app, tracked)?;
    app.picture_now(front)?;

    let (observer, events) = mpsc::channel::<ActionEvent>();
    let mut rules = app.options.rules.clone();
    rules.observers.push(observer);
    Ok(thread::scope(|scope| {
        let recorder = scope.spawn(move || {
            let input = events.iter().find(|event| event.was_input);
            let (start, window) =
                input.map_or((Instant::now(), front), |input| (input.at, input.window));
            offsets
                .iter()
                .map(|&offset_ms| take_frame(&mut app, window, tracked, start, offset_ms))
                .collect()
        });
        let result = act(rules);
        let frames =
            recorder.join().unwrap_or_else(|_| Err(Error::internal("taking frames failed")));
        (result, frames)
    }))
}

fn take_frame(
    app: &mut App,
    window: ElementId,
    tracked: &[Selector],
    start: Instant,
    offset_ms: u32,
) -> Result<Frame> {
    app.progress()
        .sleep(Duration::from_millis(offset_ms.into()).saturating_sub(start.elapsed()))?;
    app.reset_deadline();
    let geometries = measure(app, tracked)?;
    let actual_ms = start.elapsed().as_millis() as u32;
    // The input may have put a new text into an excluded control, which the app shows elsewhere too.
    if !app.options.rules.privacy.names.is_empty() {
        for text in crate::privacy::excluded_texts(app.session(), &app.options)? {
            app.options.rules.privacy.texts.learn(&text);
        }
    }
    let scene = app
        .picture_now(window)
        .or_else(|_| app.front_window().and_then(|front| app.picture_now(front.id)))?;
    Ok(Frame { offset_ms, actual_ms, scene, geometries })
}

fn measure(app: &mut App, tracked: &[Selector]) -> Result<Vec<Option<Geometry>>> {
    let one = |selector| {
        let found = app.matches(selector).and_then(|matches| matches.single(selector));
        match found {
            Ok(found) if found.element().is(State::Hidden) => Ok(None),
            Ok(found) => app.geometry_of(found.id()),
            Err(error) if matches!(error.code, ErrorCode::NodeNotFound | ErrorCode::StaleRef) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    };
    tracked.iter().map(one).collect()
}

impl Frame {
    pub fn sample(&self, step: &str, tracked: usize) -> Sample {
        let geometry = self.geometries[tracked].as_ref();
        Sample {
            step_id: step.to_owned(),
            offset_ms: self.offset_ms,
            actual_ms: self.actual_ms,
            bounds: geometry.map(|geometry| geometry.bounds),
            visible_bounds: geometry.map(|geometry| geometry.visible_bounds),
        }
    }

    pub fn overlay(&self, tracked: &[Selector], redactor: &Redactor) -> Result<Image> {
        let labels = tracked.iter().zip(&self.geometries).filter_map(|(selector, geometry)| {
            let bounds = geometry.as_ref()?.bounds;
            Some(Label { text: redactor.clean(&selector.to_string()), bounds })
        });
        let mut scene = self.scene.clone();
        scene.draw_labels(&labels.collect::<Vec<_>>())?;
        Ok(scene.image)
    }
}

/// Lays the frames out on one sheet. Each comes with the name of its step.
pub fn strip(
    frames: &[(&str, &Frame)],
    tracked: &[Selector],
    redactor: &Redactor,
) -> Result<Image> {
    let images = frames
        .iter()
        .map(|(_, frame)| frame.overlay(tracked, redactor)?.fitted(TILE_PIXELS))
        .collect::<Result<Vec<_>>>()?;
    let tiles = frames.iter().zip(&images).map(|((step, frame), image)| {
        let caption =
            format!("{} +{} ms (at {})", redactor.clean(step), frame.offset_ms, frame.actual_ms);
        Tile { caption: vec![caption.trim_start().to_owned()], images: vec![image] }
    });
    contact_sheet(&tiles.collect::<Vec<_>>())
}
