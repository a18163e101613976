//! Reads the edits in tests/suite/cases/reload. Each is written as a diff, whose lines are:
//!
//! ```text
//! # NAME                       starts an edit; `%` stands for the name in PascalCase
//! usual                        every run of the suite has the edit
//! restarts                     the edit cannot be applied to a running app
//! [avalonia], [wpf], [both]    which framework the next lines are for
//! @ FILE SLOT                  the next lines go before the comment SLOT in that file; `root` is the first tag
//! @ FILE                       the next lines are the whole file
//!   TEXT, - TEXT, + TEXT       a line that is there before and after the edit, only before, or only after
//! < COMMAND, > COMMAND         what the user does before the edit, and after it
//! ? PATTERN                    a line of the outline of `#%Part` at the end
//! ```
//!
//! Lines before the first `@` go into a box of their own in the view `Board`, which is named `%Part`. A FILE is in the
//! app, or starts with `Model/` or `Library/`. `Board.cs` is that view's code-behind, and `Project` is the app's
//! project file. A new view or window starts as a copy of `BlankView` or `BlankWindow`.

use std::{env, fs};

use heck::{ToKebabCase, ToUpperCamelCase};

use super::{Flavor, matches, root};

#[derive(Clone, Default)]
pub struct Edit {
    pub name: String,
    /// The selector of the only element in which the edit shows.
    pub part: String,
    pub is_usual: bool,
    pub restarts: bool,
    pub lines: Vec<Line>,
    pub commands_before: Vec<String>,
    pub commands_after: Vec<String>,
    pub patterns: Vec<String>,
}

#[derive(Clone)]
pub struct Line {
    pub file: String,
    /// The line is part of a whole file if it has no slot.
    pub slot: Option<String>,
    pub is_there_before: bool,
    pub is_there_after: bool,
    pub text: String,
}

impl Edit {
    pub const TABLES: [&str; 6] = ["attributes", "elements", "styles", "views", "values", "code"];

    /// The edits that have lines for this framework.
    pub fn all(flavor: Flavor) -> Vec<Self> {
        Self::TABLES.iter().flat_map(|table| Self::of_table(table, flavor)).collect()
    }

    pub fn of_table(table: &str, flavor: Flavor) -> Vec<Self> {
        let path = root().join(format!("tests/suite/cases/reload/{table}.txt"));
        let text = fs::read_to_string(path).unwrap();
        let edits = text.split("\n# ").skip(1).map(|entry| Self::parse(entry, flavor));
        edits.filter(|edit| !edit.lines.is_empty()).collect()
    }

    /// Keeps the edits that `XAMINE_EDITS` names, and returns whether it is set.
    pub fn keep_the_named(edits: &mut Vec<Self>) -> bool {
        let Ok(filter) = env::var("XAMINE_EDITS") else { return false };
        edits.retain(|edit| filter == "all" || matches(&edit.name, &filter));
        true
    }

    /// Reads one edit, from its name on.
    pub fn parse(entry: &str, flavor: Flavor) -> Self {
        let (name, body) = entry.split_once('\n').unwrap();
        let identifier = name.to_upper_camel_case();
        let mut edit = Self {
            name: name.to_kebab_case(),
            part: format!("#{identifier}Part"),
            ..Self::default()
        };
        let (mut file, mut slot, mut is_wanted) = ("Board", Some("parts"), true);
        let body = body.replace('%', &identifier);
        for line in body.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("[avalonia]", _) => is_wanted = !flavor.is_wpf(),
                ("[wpf]", _) => is_wanted = flavor.is_wpf(),
                ("[both]", _) => is_wanted = true,
                _ if !is_wanted => {}
                ("usual", _) => edit.is_usual = true,
                ("restarts", _) => edit.restarts = true,
                ("@", place) => {
                    (file, slot) = place
                        .split_once(' ')
                        .map_or((place, None), |(file, slot)| (file, Some(slot)));
                }
                ("<", command) => edit.commands_before.push(command.to_owned()),
                (">", command) => edit.commands_after.push(command.to_owned()),
                ("?", pattern) => edit.patterns.push(pattern.to_owned()),
                (sign @ ("" | "-" | "+"), _) => edit.lines.push(Line {
                    file: file.to_owned(),
                    slot: slot.map(str::to_owned),
                    is_there_before: sign != "+",
                    is_there_after: sign != "-",
                    text: line[2..].to_owned(),
                }),
                _ => panic!("the edit `{name}` has the unknown line `{line}`"),
            }
        }
        assert!(
            edit.commands_after.is_empty() || !edit.patterns.is_empty(),
            "the edit `{name}` must say what its commands lead to"
        );
        edit.put_in_a_box(&identifier);
        edit
    }

    /// The box has a fixed size, so that no edit moves another's pixels.
    fn put_in_a_box(&mut self, identifier: &str) {
        let count =
            self.lines.iter().take_while(|line| line.slot.as_deref() == Some("parts")).count();
        if count == 0 {
            return;
        }
        let line = |text: String| Line {
            is_there_before: true,
            is_there_after: true,
            text,
            ..self.lines[0].clone()
        };
        let attributes = r#"Width="96" Height="42" Background="White" ClipToBounds="True""#;
        let start = line(format!(r#"<Border x:Name="{identifier}Part" {attributes}><StackPanel>"#));
        let end = line("</StackPanel></Border>".to_owned());
        self.lines.insert(count, end);
        self.lines.insert(0, start);
    }
}
