//! Saves the frames that steps take, and checks the geometry assertions on them.

use xamine_base::{prelude::*, text::count};
use xamine_driver::film::{self, Frame};

use super::Runner;
use crate::{
    plan::{FrameAssertion, Node},
    results::{FrameFiles, StepResult},
};

impl Runner<'_> {
    pub fn save_frames(
        &mut self,
        node: &Node,
        frames: Vec<Frame>,
        result: &mut StepResult,
    ) -> Result<()> {
        for frame in frames {
            let name = format!("frames/{}-{:05}ms", self.file_name(node), frame.offset_ms);
            let screenshot_path =
                self.evidence.save_image(format!("{name}.png"), &frame.scene.image);
            let mut overlay_path = None;
            if !self.tracked.is_empty() {
                let overlay = frame.overlay(&self.tracked, &self.evidence.redactor)?;
                overlay_path = self.evidence.save_image(format!("{name}.overlay.png"), &overlay);
            }
            let Frame { offset_ms, actual_ms, .. } = frame;
            result.frames.push(FrameFiles { offset_ms, actual_ms, screenshot_path, overlay_path });
            self.frames.push((node.id.clone(), frame));
        }
        Ok(())
    }

    pub fn save_frame_strip(&mut self) {
        if self.frames.is_empty() {
            return;
        }
        let frames = self.frames.iter().map(|(step, frame)| (step.as_str(), frame)).collect_vec();
        let strip = film::strip(&frames, &self.tracked, &self.evidence.redactor);
        if let Some(strip) = self.evidence.note_error(strip) {
            self.run_result.frame_strip_path =
                self.evidence.save_image(&self.plan.paths.strip, &strip);
        }
    }

    pub fn check_assertions(&mut self) {
        let mut failed = Vec::new();
        for FrameAssertion { step_id, assertion } in &self.plan.assertions {
            let index = self.tracked.iter().position(|target| *target == assertion.target);
            let samples = self
                .frames
                .iter()
                .filter(|(step, _)| step_id.as_ref().is_none_or(|wanted| wanted == step))
                .map(|(step, frame)| frame.sample(step, index.unwrap_or_default()));
            let verdict = assertion.judge(samples.collect());
            if !verdict.passed {
                failed.push(verdict.to_string());
            }
            self.run_result.assertions.push(verdict);
        }
        if !failed.is_empty() {
            let error =
                error!(CheckFailed, "{} did not hold", count(failed.len(), "geometry assertion"));
            let hint = format!("the frames are in {}", self.plan.paths.strip.display());
            self.run_result.fail(error.lines(failed).hint(hint));
        }
    }
}
