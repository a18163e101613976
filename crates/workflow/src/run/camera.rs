//! The pictures of a run. One that cannot be masked is not taken.

use std::path::{Path, PathBuf};

use xamine_base::{Error, Result};
use xamine_commands::Context;
use xamine_driver::{capture::visible_part, film::Frame};
use xamine_image::{Image, Scene};
use xamine_protocol::{ElementId, PointerCall, WindowsCall};
use xamine_tree::Selector;

use super::{
    results::{FrameFiles, StepResult},
    runner::Runner,
    vault::refusal,
};
use crate::plan::{Node, Work};

/// A run must not stall on the pictures of an app that is busy.
const EVIDENCE_SECONDS: f64 = 3.0;
const TRACE_PIXELS: u32 = 1600;

/// The trace's pictures. A step that changes nothing shares the one before it.
#[derive(Default)]
pub(super) struct Album {
    pub pictures: Vec<Vec<u8>>,
    last: Option<Image>,
}

impl Album {
    fn add(&mut self, image: Image) -> Option<usize> {
        if self.last.as_ref() != Some(&image) {
            self.pictures.push(image.fitted(TRACE_PIXELS).and_then(|image| image.to_png()).ok()?);
            self.last = Some(image);
        }
        Some(self.pictures.len() - 1)
    }
}

impl Runner<'_> {
    pub fn evidence_context(&self) -> Context {
        let mut cx = self.untimed.clone();
        cx.options.timeout =
            Some(cx.timeout().as_secs_f64().clamp(EVIDENCE_SECONDS, 10.0 * EVIDENCE_SECONDS));
        cx
    }

    pub fn picture_after(&mut self, node: &Node, result: &mut StepResult) {
        let is_kept = self.plan.captures_each_step
            && node.children().next().is_none()
            && !matches!(node.work, Work::Screenshot { .. });
        if !is_kept && !self.plan.evidence.trace {
            return;
        }
        let own = result.resolved_top_level_id.map(|window| window.0);
        let Some(scene) = self.evidence_picture(node, own, is_kept) else { return };
        if is_kept {
            result.screenshots.extend(
                self.vault.save_image(format!("steps/{}.png", self.file_name(node)), &scene.image),
            );
        }
        if self.last_pictured != own {
            result.target_bounds = None;
        }
        result.picture = self
            .plan
            .evidence
            .trace
            .then(|| self.album.add(scene.image))
            .flatten()
            .map(|index| (index, scene.bounds));
    }

    /// The step's window; or the one in front, if that has closed or is behind a dialog.
    pub fn evidence_picture(
        &mut self,
        node: &Node,
        own: Option<ElementId>,
        is_demanded: bool,
    ) -> Option<Scene> {
        let taken = self.learn_private_texts().and_then(|()| {
            let mut cx = self.evidence_context();
            let mut app = cx.app()?;
            cx.options.timeout = Some(0.0);
            let own = own.or_else(|| self.window_of(node, &cx).ok()?);
            let windows = app.call(WindowsCall {})?.windows;
            let usable = windows.into_iter().find(|window| {
                Some(window.id) == own && window.visible && window.blocked_by.is_none()
            });
            let window = usable.map_or_else(|| app.front_window(), Ok)?;
            self.last_pictured = Some(window.id);
            if is_demanded {
                Ok(app.picture(window.id, window.size, 1.0)?.0)
            } else {
                app.glimpse(window.id)
            }
        });
        let left_out = |cause: Error| {
            refusal(
                "runtime_evidence_screenshot_unavailable",
                format!("a picture of {} was left out ({})", node.path, cause.code),
            )
        };
        taken
            .map_err(|cause| self.vault.diagnostics.extend(is_demanded.then(|| left_out(cause))))
            .ok()
    }

    pub fn screenshot(
        &mut self,
        node: &Node,
        cx: &Context,
        target: Option<&Selector>,
        path: Option<&Path>,
        result: &mut StepResult,
    ) -> Result<()> {
        self.learn_private_texts()?;
        let mut app = cx.app()?;
        app.options.rules.privacy = self.cx.rules.privacy.clone();
        let path = path.map_or_else(
            || PathBuf::from(format!("steps/{}.png", self.file_name(node))),
            Path::to_owned,
        );
        let mut pictures = Vec::new();
        let window = match target {
            Some(target) => {
                let found = app.resolve(target)?;
                let part = visible_part(&mut app, found.element())?;
                pictures
                    .push((path.clone(), app.picture_around(found.element(), 1.0)?.cropped(part)?));
                found.element().window().id()
            }
            None => {
                let window = app.front_window()?;
                pictures.push((path.clone(), app.picture(window.id, window.size, 1.0)?.0));
                window.id
            }
        };
        if let Some(point) = self
            .pointer_window
            .filter(|own| *own == window && self.plan.traces_pointer)
            .map(|_| app.call(PointerCall { window }))
            .transpose()?
            .and_then(|now| now.point)
        {
            let mut marked = pictures[0].1.clone();
            marked.draw_pointer(point);
            pictures.push((path.with_extension("pointer.png"), marked));
        }
        let others = if self.plan.captures_all_windows {
            app.call(WindowsCall {})?.windows
        } else {
            Vec::new()
        };
        for (number, other) in
            (2..).zip(others.iter().filter(|other| other.visible && other.id != window))
        {
            pictures.push((
                path.with_extension(format!("window{number}.png")),
                app.picture(other.id, other.size, 1.0)?.0,
            ));
        }
        result.resolved_top_level_id = Some(xamine_tree::Ref(window));
        for (path, scene) in pictures {
            let saved = self
                .vault
                .save_image(path, &scene.image)
                .ok_or_else(|| self.vault.last_refusal())?;
            result.output.push(format!("saved {}", saved.display()));
            result.screenshots.push(saved);
        }
        Ok(())
    }

    pub fn keep_frames(
        &mut self,
        node: &Node,
        frames: Vec<Frame>,
        result: &mut StepResult,
    ) -> Result<()> {
        for frame in frames {
            let name = format!("frames/{}-{:05}ms", self.file_name(node), frame.offset_ms);
            let overlay = (!self.tracked.is_empty())
                .then(|| frame.overlay(&self.tracked, &self.vault.redactor))
                .transpose()?;
            result.frames.push(FrameFiles {
                offset_ms: frame.offset_ms,
                actual_ms: frame.actual_ms,
                screenshot_path: self.vault.save_image(format!("{name}.png"), &frame.scene.image),
                overlay_path: overlay.and_then(|overlay| {
                    self.vault.save_image(format!("{name}.overlay.png"), &overlay)
                }),
            });
            self.frames.push((node.id.clone(), frame));
        }
        Ok(())
    }
}
