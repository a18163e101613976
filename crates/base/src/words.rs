//! Splits a command line without a shell, the same way on every system.
//!
//! A shell's rules would take `#save` for a comment, and eat the backslashes of `Window\Grid` and
//! the quotes of `[text="a b"]`. Here, quotes group only at the start of a word or of an option's
//! value. Elsewhere they stay in the word. In double quotes, `\"` and `\\` are escapes.

use std::{iter::Peekable, str::Chars};

use crate::{Result, error};

#[derive(Debug, Clone)]
pub struct Word {
    pub text: String,
    /// It is written as `--` or as a long option, with no quote before its dashes.
    pub is_option: bool,
    pub is_quoted: bool,
}

pub fn split(line: &str) -> Result<Vec<String>> {
    Ok(split_as_written(line)?.into_iter().map(|word| word.text).collect())
}

pub fn split_as_written(line: &str) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    let mut rest = line.chars().peekable();
    loop {
        while rest.next_if(|c| c.is_whitespace()).is_some() {}
        let Some(first) = rest.peek() else { return Ok(words) };
        let is_quoted = matches!(first, '"' | '\'');
        let text = word(&mut rest)?;
        words.push(Word { is_option: !is_quoted && text.starts_with("--"), is_quoted, text });
    }
}

fn word(rest: &mut Peekable<Chars<'_>>) -> Result<String> {
    let mut word = String::new();
    while let Some(c) = rest.next_if(|c| !c.is_whitespace()) {
        let starts_value =
            word.is_empty() || (word.starts_with("--") && word.find('=') == Some(word.len() - 1));
        match c {
            '"' | '\'' if starts_value => word += &quoted(rest, c, false)?,
            '"' | '\'' if word.ends_with(['=', '#']) => {
                word += &format!("{c}{}{c}", quoted(rest, c, true)?)
            }
            _ => word.push(c),
        }
    }
    Ok(word)
}

fn quoted(rest: &mut Peekable<Chars<'_>>, quote: char, keeps_escapes: bool) -> Result<String> {
    let mut text = String::new();
    while let Some(c) = rest.next() {
        if c == quote {
            return Ok(text);
        }
        match rest.next_if(|next| c == '\\' && quote == '"' && matches!(next, '"' | '\\')) {
            Some(escaped) if keeps_escapes => text.extend([c, escaped]),
            Some(escaped) => text.push(escaped),
            None => text.push(c),
        }
    }
    Err(error!(InvalidArgument, "a {quote} is not closed")
        .hint("close it, or put the whole word in the other kind of quote"))
}

/// Quotes a word so that [`split`] reads it back unchanged, whatever it holds.
pub fn quoted_word(word: &str) -> String {
    if !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\'')) {
        word.to_owned()
    } else if !word.contains('\'') {
        format!("'{word}'")
    } else {
        double_quoted(word)
    }
}

pub(crate) fn double_quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Quotes a word for a hint, so that both [`split`] and a POSIX shell read it back unchanged.
pub fn shown(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=,".contains(c)) {
        word.to_owned()
    } else if !word.contains('\'') {
        format!("'{word}'")
    } else if !word.contains(['$', '`', '!']) {
        double_quoted(word)
    } else {
        "TARGET".to_owned()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn selectors_and_paths_need_no_escaping() {
        let line = r#"fill #name O'Brien Window\Grid [text="a \" b"] 'x "y"' --wait-for='#a b' "C:\new" """#;
        let words = [
            "fill",
            "#name",
            "O'Brien",
            r"Window\Grid",
            r#"[text="a \" b"]"#,
            r#"x "y""#,
            "--wait-for=#a b",
            r"C:\new",
            "",
        ];
        assert_eq!(split(line).unwrap(), words);
        assert!(split("fill #a 'b").is_err());
    }

    proptest! {
        #[test]
        fn shown_words_read_back(words in prop::collection::vec("[a é#='\"\\\\\n-]{0,8}", 0..5)) {
            let line = words.iter().map(|word| shown(word)).join(" ");
            prop_assert_eq!(split(&line).unwrap(), words);
        }
    }
}
