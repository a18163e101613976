//! Reads the text of a launch profile as .NET does.

/// Splits a command line by the rules of the C runtime, which .NET follows on every system.
pub(super) fn split(line: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut argument: Option<String> = None;
    let mut is_quoted = false;
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        if matches!(c, ' ' | '\t' | '\r' | '\n') && !is_quoted {
            arguments.extend(argument.take());
            continue;
        }
        let text = argument.get_or_insert_default();
        match c {
            '\\' => {
                let count = 1 + std::iter::from_fn(|| rest.next_if_eq(&'\\')).count();
                let is_before_quote = rest.peek() == Some(&'"');
                text.push_str(&"\\".repeat(if is_before_quote { count / 2 } else { count }));
                if is_before_quote && count % 2 == 1 {
                    text.extend(rest.next());
                }
            }
            '"' if is_quoted && rest.next_if_eq(&'"').is_some() => text.push('"'),
            '"' => is_quoted = !is_quoted,
            _ => text.push(c),
        }
    }
    arguments.extend(argument);
    arguments
}

/// Replaces each name between `start` and `end` by its value. A name that has none stays as it is written.
pub(super) fn expand(
    text: &str,
    [start, end]: [&str; 2],
    mut value_of: impl FnMut(&str) -> Option<String>,
) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(start) {
        let known = after.split_once(end).and_then(|(name, rest)| Some((value_of(name)?, rest)));
        let (replacement, remainder) = known.unwrap_or((start.to_owned(), after));
        expanded.extend([before, &replacement]);
        rest = remainder;
    }
    expanded + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_base::prelude::*;

    use super::*;

    #[test]
    fn quotes_and_backslashes_are_read_as_on_windows() {
        let line = r#"a "b c" C:\dir\ "C:\my dir\\" x="1 2" \"q "" "say ""hi""""#;
        assert_eq!(
            split(line),
            ["a", "b c", r"C:\dir\", r"C:\my dir\", "x=1 2", "\"q", "", "say \"hi\""]
        );
    }

    #[test]
    fn only_known_names_are_replaced() {
        let value_of = |name: &str| (name == "A").then(|| "one".to_owned());
        assert_eq!(expand("50% of %A%%B%", ["%", "%"], value_of), "50% of one%B%");
        assert_eq!(expand("$(B) $(A) $(", ["$(", ")"], value_of), "$(B) one $(");
    }

    proptest! {
        #[test]
        fn quoted_arguments_come_back_whole(arguments in prop::collection::vec("[a é\t\\\\\"]{0,6}", 0..4)) {
            let quote = |argument: &String| {
                let doubled = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
                format!("\"{}\"", argument.split('"').map(doubled).join("\\\""))
            };
            prop_assert_eq!(split(&arguments.iter().map(quote).join("  ")), arguments);
        }
    }
}
