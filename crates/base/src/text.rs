//! Keeps an app's text from being read as anything but text.

use std::fmt::Display;

/// Quotes and escapes text, so that it stays on one line. A selector reads the same escapes.
pub fn quote(text: &str) -> String {
    one_line(&crate::words::double_quoted(text))
}

/// Quotes at most `limit` characters of the text.
pub fn quote_short(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => quote(&format!("{}…", &text[..end])),
        None => quote(text),
    }
}

/// Returns whether the text has the word, and not just a longer name that contains it.
pub fn has_word(text: &str, word: &str) -> bool {
    let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_word_char) && !text[at + word.len()..].starts_with(is_word_char)
    })
}

/// Escapes line breaks and control characters, without quoting.
pub fn one_line(text: &str) -> String {
    for_terminal(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Escapes what a terminal would obey, and keeps the layout.
pub fn for_terminal(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        // Line separators and the bidirectional overrides reorder a line as control characters do.
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match c {
            '\n' | '\t' => out.push(c),
            '\r' => out.push_str("\\r"),
            _ if c.is_control() || reorders || is_icon(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// Writes a name for a selector, with quotes only if it needs them.
pub fn name(text: &str) -> String {
    if !text.is_empty() && text.chars().all(is_name_char) { text.to_owned() } else { quote(text) }
}

/// Writes the selector for a name, as in `#save`.
pub fn name_selector(text: &str) -> String {
    format!("#{}", name(text))
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Counts a noun, as in "1 row" and "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Returns the prefix and the value, or nothing when there is no value.
pub fn prefixed(prefix: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!("{prefix}{value}")).unwrap_or_default()
}

/// Makes a hint that suggests a near miss, if there is one.
pub fn did_you_mean(near: Option<impl Display>, otherwise: &str) -> String {
    near.map_or(otherwise.to_owned(), |near| format!("did you mean {near}?"))
}

/// Finds the candidate that `wanted` is most likely a typo of.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowered = wanted.to_lowercase();
    let mut best = None;
    for candidate in candidates {
        let other = candidate.to_lowercase();
        let similarity = strsim::normalized_damerau_levenshtein(&lowered, &other);
        // Long names of one family are alike, but are not typos of one another.
        let is_near = similarity >= 0.6 && strsim::damerau_levenshtein(&lowered, &other) <= 6;
        if is_near && candidate != wanted && best.is_none_or(|(highest, _)| similarity > highest) {
            best = Some((similarity, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// Whether the character is in a private use area, where icon fonts keep their glyphs.
pub fn is_icon(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Writes a text of the app to JSON, with at most 4,000 characters. Comparisons see the whole text.
pub fn serialize_cut<S: serde::Serializer>(
    text: &Option<String>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let Some(text) = text else { return serializer.serialize_none() };
    match text.char_indices().nth(4000) {
        Some((end, _)) => serializer.serialize_some(&format!("{}…", &text[..end])),
        None => serializer.serialize_some(text),
    }
}

/// Quotes two texts. If their starts are the same for most of the limit, it shows them from where they differ.
pub fn quote_difference(one: &str, other: &str, limit: usize) -> [String; 2] {
    let shared = one.chars().zip(other.chars()).take_while(|(own, theirs)| own == theirs).count();
    let skipped = if shared < limit { 0 } else { shared - limit / 4 };
    [one, other].map(|text| match skipped {
        0 => quote_short(text, limit),
        _ => quote_short(&format!("…{}", text.chars().skip(skipped).collect::<String>()), limit),
    })
}

/// In the pattern, `*` stands for any text.
pub fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside.is_some_and(|inside| {
        middle.split('*').try_fold(inside, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_word_is_found_as_splitting_finds_it(text in "[abé_1 .(]{0,12}", word in "[abé]{1,2}") {
            prop_assert_eq!(has_word(&text, &word), text.split([' ', '.', '(']).any(|own| own == word));
        }
    }

    #[test]
    fn a_name_of_the_same_family_is_not_a_typo() {
        assert_eq!(nearest("ProgressBarBorderThickness", ["CommandBarBorderThickness"]), None);
        assert_eq!(
            nearest("HeaderedControl.Margin", ["LabeledControl.Margin"]),
            Some("LabeledControl.Margin")
        );
    }

    proptest! {
        #[test]
        fn quoted_text_has_no_control_characters(chars in prop::collection::vec(any::<char>(), 0..40), limit in 0usize..50) {
            let text: String = chars.into_iter().collect();
            prop_assert!(!quote_short(&text, limit).chars().any(char::is_control));
            prop_assert!(!for_terminal(&text).chars().any(|c| c.is_control() && c != '\n' && c != '\t'));
        }
    }

    #[test]
    fn quoted_text_shows_each_escape_once() {
        assert_eq!(quote("a\"\\n\n\t\r\u{1b}\u{e001}"), r#""a\"\\n\n\t\r\u{1b}\u{e001}""#);
    }

    #[test]
    fn suggests_only_a_near_name() {
        assert_eq!(nearest("Totl", ["Title", "Total"]), Some("Total"));
        assert_eq!(nearest("SAVE", ["save", "saved"]), Some("save"));
        assert_eq!(nearest("Quantity", ["Title", "Total"]), None);
    }
}
