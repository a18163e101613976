use xamine_driver::action::{ActionReport, Keys, Needs, gate};
use xamine_protocol::{Operation, Role, Step};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::prelude::*;

/// Press keys, such as Enter, Ctrl+S or "Down Down Enter".
///
/// The keys go to the element that has the focus, in the front window. `Shift:down` leaves a key down
/// for later keys and clicks, until `Shift:up` or for 30 s.
#[derive(Debug, Clone, clap::Args)]
pub struct Press {
    /// Chords, with spaces between them
    #[arg(allow_hyphen_values = true)]
    pub keys: Keys,
    /// Focus this element first
    #[arg(long)]
    pub target: Option<Selector>,
    /// How many times
    #[arg(long, default_value_t = 1, between = 1u32..=1000)]
    pub count: u32,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Press {
    pub fn new(keys: Keys) -> Self {
        Self { keys, target: None, count: 1, options: ActionOptions::default() }
    }
}

impl Command for Press {
    const NAME: &str = "press";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let presses: Vec<_> =
            (0..self.count).flat_map(|_| self.keys.steps.iter().cloned().map(Step::Key)).collect();
        // The gate must see where the earlier keys have taken the focus.
        let mut batches = presses
            .chunk_by(|_, next| !(cx.rules.refuses_destructive && gate::is_activating_key(next)));
        let first = batches.next().unwrap_or_default();
        drive(cx, &self, &self.options, "pressed keys in", |driver| {
            let target = driver.target_or_window(self.target.as_ref())?;
            let aimed = driver.perform(&target, Needs::to(Action::Click).anywhere(), |aimed| {
                let takes_focus =
                    self.target.is_some() && aimed.found.element().role() != Role::Window;
                let mut steps =
                    if takes_focus { vec![Operation::Focus.into()] } else { Vec::new() };
                steps.extend_from_slice(first);
                Ok(steps)
            })?;
            batches.try_for_each(|batch| driver.send(&aimed.found, batch.to_vec()))
        })
    }

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .target(&self.target)
            .input("keys", &self.keys.as_written)
            .setting("count", [self.count])
    }
}
