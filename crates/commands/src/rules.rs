//! What a workflow imposes on the commands that it runs.

use std::{sync::mpsc::Sender, time::Instant};

use xamine_base::{Error, ErrorCode, Result};
use xamine_flow::Redactor;
use xamine_protocol::{ElementId, Rect};

use crate::target::Found;

const CHECKED: &str = "checked";

#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub refuses_destructive: bool,
    /// An action stops just before its first input.
    pub only_checks: bool,
    pub privacy: Privacy,
    pub witnesses: Vec<Sender<Sighting>>,
}

/// What is kept out of reads and pictures, besides the secrets that the probe knows.
#[derive(Clone, Default)]
pub(crate) struct Privacy {
    pub names: Vec<String>,
    pub texts: Redactor,
    pub regions: Vec<Rect>,
}

/// An action has reached its target.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub at: Instant,
    pub target: ElementId,
    pub window: ElementId,
    pub bounds: Rect,
    pub was_input: bool,
}

impl Sighting {
    pub fn of(target: &Found, bounds: Rect, was_input: bool) -> Self {
        Self {
            at: Instant::now(),
            target: target.id(),
            window: target.element().window().id(),
            bounds,
            was_input,
        }
    }
}

impl Rules {
    pub fn tell(&self, sighting: Sighting) {
        self.witnesses.iter().for_each(|witness| _ = witness.send(sighting.clone()));
    }

    pub fn stop_if_only_checking(&self) -> Result<()> {
        if self.only_checks {
            Err(Error::new(ErrorCode::Cancelled, "it would work").reason(CHECKED))
        } else {
            Ok(())
        }
    }

    pub fn is_passed_check(error: &Error) -> bool {
        error.details.reason == Some(CHECKED)
    }
}
