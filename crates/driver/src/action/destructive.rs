//! Guesses from a control's name or text that it destroys something.

use heck::ToSnakeCase;

const WORDS: [&str; 9] =
    ["delete", "remove", "erase", "destroy", "wipe", "purge", "uninstall", "discard", "reset"];

/// Whole words only: `DeleteCommand` and `btn_delete` count, and `Preset` and `Deleted items` do not.
pub fn destructive_word(text: &str) -> Option<&'static str> {
    let words = text.to_snake_case();
    words.split('_').find_map(|word| {
        WORDS
            .into_iter()
            .find(|known| *known == word.trim_end_matches(|c: char| c.is_ascii_digit()))
    })
}

#[test]
fn only_whole_words_count() {
    for text in
        ["Delete", "DeleteCommand", "btn_delete2", "Remove all…", "factory-reset", "ERASE DISK"]
    {
        assert!(destructive_word(text).is_some(), "{text}");
    }
    for text in ["Preset", "Deleted items", "Swipe", "Undelete", "Save", ""] {
        assert_eq!(destructive_word(text), None, "{text}");
    }
}
