//! What a workflow imposes on the commands that it runs.

use std::{path::PathBuf, sync::mpsc::Sender, time::Instant};

use xamine_protocol::{ElementId, Rect};

use crate::Redactor;

#[derive(Clone, Default)]
pub struct Rules {
    pub refuses_destructive: bool,
    /// A destructive action is allowed all the same while the probe confirms that the app is isolated.
    pub accepts_isolation: bool,
    /// The folder that is said to hold the data of an app that Xamine did not isolate.
    pub state_folder: Option<PathBuf>,
    /// An action makes all its checks, and stops just before its first input.
    pub is_dry_run: bool,
    /// An action repeats one that is in the journal already, so a replay or a recording does not need it.
    pub is_repetition: bool,
    /// An action fails if it blocks the UI for longer.
    pub most_blocked_ms: Option<u32>,
    pub privacy: Privacy,
    pub observers: Vec<Sender<ActionEvent>>,
}

/// What is kept out of reads and pictures, besides the secrets that the probe knows.
#[derive(Clone, Default)]
pub struct Privacy {
    pub names: Vec<String>,
    pub texts: Redactor,
    pub regions: Vec<Rect>,
}

/// Tells an observer that an action has reached its target.
#[derive(Clone)]
pub struct ActionEvent {
    pub at: Instant,
    pub target: ElementId,
    pub window: ElementId,
    pub bounds: Rect,
    pub was_input: bool,
}
