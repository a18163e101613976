//! Saves the frames that steps take, and checks the geometry assertions on them.

use itertools::Itertools;
use xamine_base::{Error, ErrorCode, Result, text::count};
use xamine_driver::film::{self, Frame};

use super::Runner;
use crate::{
    plan::{FrameAssertion, Node},
    results::{FrameFiles, RunResult, StepResult},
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
            result.frames.push(FrameFiles {
                offset_ms: frame.offset_ms,
                actual_ms: frame.actual_ms,
                screenshot_path,
                overlay_path,
            });
            self.frames.push((node.id.clone(), frame));
        }
        Ok(())
    }

    pub fn save_frame_strip(&mut self, result: &mut RunResult) {
        if self.frames.is_empty() {
            return;
        }
        let frames = self.frames.iter().map(|(step, frame)| (step.as_str(), frame)).collect_vec();
        match film::strip(&frames, &self.tracked, &self.evidence.redactor) {
            Ok(strip) => {
                result.frame_strip_path = self.evidence.save_image(&self.plan.paths.strip, &strip)
            }
            Err(error) => self.evidence.diagnostics.push(error),
        }
    }

    pub fn check_assertions(&self, result: &mut RunResult) {
        for FrameAssertion { step_id, assertion } in &self.plan.assertions {
            let index = self
                .tracked
                .iter()
                .position(|target| *target == assertion.target)
                .unwrap_or_default();
            let frames = self
                .frames
                .iter()
                .filter(|(step, _)| step_id.as_ref().is_none_or(|wanted| wanted == step));
            result.assertions.push(
                assertion.judge(frames.map(|(step, frame)| frame.sample(step, index)).collect()),
            );
        }
        let failed = result
            .assertions
            .iter()
            .filter(|verdict| !verdict.passed)
            .map(ToString::to_string)
            .collect_vec();
        if !failed.is_empty() {
            let message = format!("{} did not hold", count(failed.len(), "geometry assertion"));
            let hint = format!("the frames are in {}", self.plan.paths.strip.display());
            result.fail(Some(Error::new(ErrorCode::CheckFailed, message).lines(failed).hint(hint)));
        }
    }
}
