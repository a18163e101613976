use xamine_driver::action::{ArgumentValue, Strategy};

use crate::prelude::*;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ActionOptions {
    /// Act at once, even on a covered, moving or disabled target
    #[arg(long)]
    pub force: bool,
    /// Keep the report open until this selector shows
    #[arg(long, value_name = "SELECTOR")]
    pub wait_for: Option<Selector>,
    /// How the input gets to the app; `xamine help strategies` compares them
    #[arg(long, value_parser = choice::<Strategy>())]
    pub strategy: Option<Strategy>,
}

impl ActionOptions {
    pub(crate) fn arguments(&self) -> Arguments {
        Arguments::default()
            .flag("force", self.force)
            .with("wait_for", self.wait_for.clone().map(ArgumentValue::Awaited))
            .setting("strategy", self.strategy)
    }
}
