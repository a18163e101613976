//! Puts the findings into words.

use xamine_base::{prelude::*, text::count};

use super::{Findings, Kind, Survivor};
use crate::figures::size;

const KEPT_NAMES_SHOWN: usize = 5;

impl Findings {
    /// With `shows_kept`, what is not known to be a leak has its path too.
    pub fn lines(&self, rounds: usize, shows_kept: bool) -> Vec<String> {
        let mut lines = self.leaks.iter().flat_map(|leak| leak.lines(rounds)).collect_vec();
        if lines.is_empty() {
            lines.push(match rounds {
                0 => "no leaks".to_owned(),
                _ => format!("no leaks in {}", count(rounds, "round")),
            });
        }
        let why =
            if rounds == 0 { "perhaps on purpose" } else { "and not growing with each round" };
        if shows_kept && !self.kept.is_empty() {
            lines.push(format!("alive, {why}:"));
            lines.extend(self.kept.iter().flat_map(|kept| kept.lines(rounds)));
        } else if !self.kept.is_empty() {
            let names = self.kept.iter().map(|kept| format!("{} {}", kept.count, kept.type_name));
            let names = names.take(KEPT_NAMES_SHOWN).join(", ");
            lines.push(format!("alive, {why}: {names}; --all has their paths"));
        }
        if self.omitted > 0 {
            lines.push(format!("{} not examined", count(self.omitted, "smaller holder")));
        }
        lines
    }
}

impl Survivor {
    fn lines(&self, rounds: usize) -> Vec<String> {
        let Self { type_name, count: number, .. } = self;
        let state = match self.kind {
            Kind::Window if self.path.ends_at_closed_window => "closed",
            Kind::Window => "not open",
            Kind::View => "detached",
            Kind::ViewModel => "in no view",
        };
        let growth = match self.growth {
            None => String::new(),
            Some(growth) if growth == rounds && growth < *number => {
                format!(", one more for each of {}", count(rounds, "round"))
            }
            Some(growth) if growth == rounds => {
                format!(", one for each of {}", count(rounds, "round"))
            }
            Some(growth) => format!(", {growth} of them from {}", count(rounds, "round")),
        };
        let (verb, size) = (if *number == 1 { "is" } else { "are" }, size(self.retained_bytes));
        let mut lines = vec![
            format!("{number} {type_name} {verb} {state} and still alive{growth}, holding {size}"),
            format!("  {}", self.path),
        ];
        if !self.holding.is_empty() {
            let held = self.holding.iter().map(|(name, number)| format!("{number} {name}"));
            lines.push(format!("  with them: {}", held.take(KEPT_NAMES_SHOWN).join(", ")));
        }
        lines
    }
}
