//! Says which edited code the app has already run.

use xamine_base::prelude::*;
use xamine_protocol::{PastCode, PastCodeKind};

pub(crate) fn lines(past_code: &[PastCode]) -> Vec<String> {
    past_code.iter().map(line).unique().collect()
}

fn line(PastCode { kind, name }: &PastCode) -> String {
    match kind {
        PastCodeKind::Constructor => format!("the constructor of {name} runs only for new objects"),
        PastCodeKind::Initializer => format!("the initialiser of {name} runs only for new objects"),
        PastCodeKind::StaticConstructor => {
            format!("the static constructor of {name} does not run again")
        }
        PastCodeKind::StaticInitializer => format!("the initialiser of {name} does not run again"),
        PastCodeKind::StartUp => format!("{name} ran at the app's start, and does not run again"),
        PastCodeKind::SetUp => format!("{name} does not run again for what is already set up"),
        PastCodeKind::Loop => format!("a call of {name} that is running now may keep the old code"),
        PastCodeKind::Attributes => {
            format!("code that has already read the attributes of {name} keeps the old ones")
        }
        PastCodeKind::Assignment => {
            format!("objects that exist have not run the set-up code that assigns {name}")
        }
        PastCodeKind::Text => format!("text that {name} returned earlier stays on the screen"),
    }
}
