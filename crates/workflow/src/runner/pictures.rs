//! Takes the pictures of a run. A picture that cannot be masked is not taken.

use xamine_base::prelude::*;
use xamine_commands::{
    Context,
    look::screenshot::{Saved, Screenshot},
};
use xamine_image::{Image, Scene};
use xamine_protocol::{ElementId, PointerCall};
use xamine_tree::{Ref, Selector};

use super::Runner;
use crate::{
    evidence::refusal,
    observe::{visible_windows, wait_for_window},
    plan::{Node, Work},
    results::StepResult,
};

/// A run must not stall on the evidence of an app that is busy.
const EVIDENCE_SECONDS: (f64, f64) = (3.0, 30.0);
const TRACE_PIXELS: u32 = 1600;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The picture is only for the trace, so a quick one will do, and the run does not miss it.
    Trace,
    /// The workflow asks for the picture as a file.
    File,
}

impl Runner<'_> {
    /// Returns the picture's index.
    fn add_to_trace(&mut self, image: Image) -> Result<usize> {
        let pictures = &mut self.evidence.trace_pictures;
        if self.last_picture.as_ref() != Some(&image) {
            pictures.push(image.fitted(TRACE_PIXELS)?.to_png()?);
            self.last_picture = Some(image);
        }
        Ok(pictures.len() - 1)
    }

    pub fn evidence_context(&self) -> Context {
        let mut cx = self.untimed.clone();
        cx.options.timeout =
            Some(cx.timeout().as_secs_f64().clamp(EVIDENCE_SECONDS.0, EVIDENCE_SECONDS.1));
        cx
    }

    pub fn picture_after(&mut self, node: &Node, result: &mut StepResult) {
        let is_saved = self.plan.captures_each_step
            && node.children().next().is_none()
            && !matches!(node.work, Work::Screenshot { .. });
        if !is_saved && !self.plan.evidence.trace {
            return;
        }
        let step_window = result.resolved_top_level_id.map(|window| window.0);
        let purpose = if is_saved { Purpose::File } else { Purpose::Trace };
        let (window, scene) = match self.evidence_picture(node, step_window, purpose) {
            Ok(picture) => picture,
            Err(_) if purpose == Purpose::Trace => return,
            Err(cause) => return self.note_missing_picture(node, &cause),
        };
        if is_saved {
            let path = format!("steps/{}.png", self.file_name(node));
            result.screenshots.extend(self.evidence.save_image(path, &scene.image));
        }
        if Some(window) != step_window {
            result.target_bounds = None;
        }
        if self.plan.evidence.trace {
            match self.add_to_trace(scene.image) {
                Ok(index) => result.picture = Some((index, scene.bounds)),
                Err(cause) => self.note_missing_picture(node, &cause),
            }
        }
    }

    /// Saves the picture from before or after a step with `verify`.
    pub fn save_step_picture(&mut self, node: &Node, moment: &str, result: &mut StepResult) {
        let path = format!("steps/{}.{moment}.png", self.file_name(node));
        match self.evidence_picture(node, None, Purpose::File) {
            Ok((_, scene)) => {
                result.screenshots.extend(self.evidence.save_image(path, &scene.image))
            }
            Err(cause) => self.note_missing_picture(node, &cause),
        }
    }

    /// Gives only the cause's code, since its message may quote an excluded control.
    pub fn note_missing_picture(&mut self, node: &Node, cause: &Error) {
        let message = format!("a picture of {} was left out ({})", node.path, cause.code);
        self.evidence.diagnostics.push(refusal("runtime_evidence_screenshot_unavailable", message));
    }

    /// Pictures the step's window, or the front one if that has closed or is behind a dialog.
    pub fn evidence_picture(
        &mut self,
        node: &Node,
        step_window: Option<ElementId>,
        purpose: Purpose,
    ) -> Result<(ElementId, Scene)> {
        self.learn_private_texts()?;
        let mut cx = self.evidence_context();
        let mut app = cx.app()?;
        cx.options.timeout = Some(0.0);
        let wanted = step_window.or_else(|| wait_for_window(&cx, &node.window).ok()?);
        let mut windows = visible_windows(&mut app)?.into_iter();
        let window =
            match windows.find(|window| Some(window.id) == wanted && window.blocked_by.is_none()) {
                Some(window) => window,
                None => app.front_window()?,
            };
        let scene = match purpose {
            Purpose::Trace => app.picture_now(window.id)?,
            Purpose::File => app.picture(window.id, window.size, 1.0)?.0,
        };
        Ok((window.id, scene))
    }

    /// Does the work of a `screenshot` step.
    pub fn screenshot(
        &mut self,
        node: &Node,
        mut cx: Context,
        target: &Option<Selector>,
        path: &Option<PathBuf>,
        result: &mut StepResult,
    ) -> Result<()> {
        self.learn_private_texts()?;
        cx.rules.privacy = self.cx.rules.privacy.clone();
        let Saved { window, image, bounds, scale, .. } =
            cx.call(Screenshot { target: target.clone(), no_save: true, ..Default::default() })?;
        result.resolved_top_level_id = Some(window);
        let path =
            path.clone().unwrap_or_else(|| format!("steps/{}.png", self.file_name(node)).into());
        let mut save = |path: &Path, image: &Image| -> Result<()> {
            let saved = self.evidence.try_save_image(path, image)?;
            result.output.push(format!("saved {}", saved.display()));
            result.screenshots.push(saved);
            Ok(())
        };
        save(&path, &image)?;
        let (mut app, Ref(window)) = (cx.app()?, window);
        if self.plan.draws_pointer
            && self.pointer_window == Some(window)
            && let Some(point) = app.call(PointerCall { window })?.point
        {
            let mut marked = Scene { image, bounds, scale };
            marked.draw_pointer(point);
            save(&path.with_extension("pointer.png"), &marked.image)?;
        }
        if self.plan.captures_all_windows {
            let others = visible_windows(&mut app)?.into_iter().filter(|other| other.id != window);
            for (number, other) in (2..).zip(others) {
                let (scene, _) = app.picture(other.id, other.size, 1.0)?;
                save(&path.with_extension(format!("window{number}.png")), &scene.image)?;
            }
        }
        Ok(())
    }
}
