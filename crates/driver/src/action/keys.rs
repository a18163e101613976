//! Key names and text, as the steps that a keyboard would send.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;
use xamine_base::text::{did_you_mean, nearest};
use xamine_protocol::{KeyPhase, KeyStep, Modifiers, Step, TextStep};

/// The names that people use, and the frameworks' name where it differs.
const NAMED_KEYS: &[(&str, &str)] = &[
    ("Enter", "Return"),
    ("Return", ""),
    ("Escape", ""),
    ("Esc", "Escape"),
    ("Tab", ""),
    ("Space", ""),
    ("Backspace", "Back"),
    ("Back", ""),
    ("Delete", ""),
    ("Del", "Delete"),
    ("Insert", ""),
    ("Home", ""),
    ("End", ""),
    ("PageUp", ""),
    ("PageDown", ""),
    ("Left", ""),
    ("Right", ""),
    ("Up", ""),
    ("Down", ""),
    ("ArrowLeft", "Left"),
    ("ArrowRight", "Right"),
    ("ArrowUp", "Up"),
    ("ArrowDown", "Down"),
    ("ContextMenu", "Apps"),
    ("Apps", ""),
    ("Pause", ""),
    ("PrintScreen", ""),
    ("CapsLock", ""),
    ("Plus", "OemPlus"),
    ("Minus", "OemMinus"),
    ("Add", ""),
    ("Subtract", ""),
    ("Multiply", ""),
    ("Divide", ""),
    ("Decimal", ""),
    ("Alt", "LeftAlt"),
    ("Control", "LeftCtrl"),
    ("Ctrl", "LeftCtrl"),
    ("Shift", "LeftShift"),
    ("Meta", "LWin"),
];

/// A key of the US layout, with what it types alone and with Shift.
const SYMBOL_KEYS: &[(&str, char, char)] = &[
    ("D1", '1', '!'),
    ("D2", '2', '@'),
    ("D3", '3', '#'),
    ("D4", '4', '$'),
    ("D5", '5', '%'),
    ("D6", '6', '^'),
    ("D7", '7', '&'),
    ("D8", '8', '*'),
    ("D9", '9', '('),
    ("D0", '0', ')'),
    ("OemMinus", '-', '_'),
    ("OemPlus", '=', '+'),
    ("OemOpenBrackets", '[', '{'),
    ("OemCloseBrackets", ']', '}'),
    ("OemPipe", '\\', '|'),
    ("OemSemicolon", ';', ':'),
    ("OemQuotes", '\'', '"'),
    ("OemTilde", '`', '~'),
    ("OemComma", ',', '<'),
    ("OemPeriod", '.', '>'),
    ("OemQuestion", '/', '?'),
    ("Space", ' ', ' '),
];

/// Chords such as `Ctrl+A Delete`.
#[derive(Debug, Clone, PartialEq)]
pub struct Keys {
    pub steps: Vec<KeyStep>,
    pub as_written: String,
}

/// Modifier keys, such as `Ctrl+Shift`.
#[derive(Debug, Clone, Copy, Default)]
pub struct HeldKeys(pub Modifiers);

impl FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let steps: Vec<_> = text.split_whitespace().map(chord).try_collect()?;
        if steps.is_empty() {
            return Err("expected a key, such as Enter or Space".to_owned());
        }
        Ok(Self { steps, as_written: text.to_owned() })
    }
}

impl FromStr for HeldKeys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut held = Modifiers::default();
        for name in text.split(['+', ',']) {
            *match name.trim().to_lowercase().as_str() {
                "ctrl" | "control" => &mut held.control,
                "shift" => &mut held.shift,
                "alt" | "option" => &mut held.alt,
                "meta" | "cmd" | "win" => &mut held.meta,
                _ => return Err(format!("{name:?} is not Ctrl, Shift, Alt or Meta")),
            } = true;
        }
        Ok(Self(held))
    }
}

impl fmt::Display for HeldKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { control, shift, alt, meta } = self.0;
        let keys = [(control, "Ctrl"), (shift, "Shift"), (alt, "Alt"), (meta, "Meta")];
        f.write_str(&keys.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name).join("+"))
    }
}

fn chord(text: &str) -> Result<KeyStep, String> {
    for (suffix, phase) in [(":down", KeyPhase::Down), (":up", KeyPhase::Up)] {
        if let Some(keys) = text.strip_suffix(suffix).filter(|keys| !keys.is_empty()) {
            return Ok(KeyStep { phase, ..whole_chord(keys)? });
        }
    }
    whole_chord(text)
}

fn whole_chord(text: &str) -> Result<KeyStep, String> {
    let last_start = text.char_indices().last().map_or(0, |(start, _)| start);
    let (modifiers, name) = match text[..last_start].rfind('+') {
        Some(plus) => (text[..plus].parse::<HeldKeys>()?.0, &text[plus + 1..]),
        None => (Modifiers::default(), text),
    };
    let is_shortcut = modifiers.control || modifiers.alt || modifiers.meta;
    let mut step = match name.parse::<char>() {
        // Ctrl+S is written with a capital, and does not mean Shift.
        Ok(character) => {
            key_for(if is_shortcut { character.to_ascii_lowercase() } else { character })
                .ok_or_else(|| format!("no key types {character}; use xamine type"))?
        }
        Err(_) => key(&key_named(name)?),
    };
    step.modifiers =
        Modifiers { shift: modifiers.shift || (step.modifiers.shift && !is_shortcut), ..modifiers };
    step.text = if is_shortcut {
        None
    } else {
        typed_by(&step.key, step.modifiers.shift).map(String::from)
    };
    Ok(step)
}

fn key_named(name: &str) -> Result<String, String> {
    let numbered = (1..=24)
        .map(|number| format!("F{number}"))
        .chain((0..=9).map(|number| format!("NumPad{number}")));
    let own_names: Vec<String> =
        numbered.chain(SYMBOL_KEYS.iter().map(|(key, ..)| key.to_string())).collect();
    let known = NAMED_KEYS.iter().copied().chain(own_names.iter().map(|name| (name.as_str(), "")));
    let found = known.clone().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(known, key)| if key.is_empty() { known } else { key }.to_owned()).ok_or_else(|| {
        let near = nearest(name, known.map(|(known, _)| known));
        format!("no such key; {}", did_you_mean(near, "for text, use xamine type"))
    })
}

fn key_for(character: char) -> Option<KeyStep> {
    let (key, shift) = match character {
        'a'..='z' | 'A'..='Z' => {
            (character.to_ascii_uppercase().to_string(), character.is_ascii_uppercase())
        }
        _ => SYMBOL_KEYS
            .iter()
            .find(|(_, plain, shifted)| [*plain, *shifted].contains(&character))
            .map(|(key, plain, _)| (key.to_string(), *plain != character))?,
    };
    Some(KeyStep {
        key,
        modifiers: Modifiers { shift, ..Default::default() },
        text: Some(character.to_string()),
        phase: KeyPhase::Press,
    })
}

fn typed_by(key: &str, shift: bool) -> Option<char> {
    if let Ok(letter) = key.parse::<char>() {
        return Some(if shift { letter } else { letter.to_ascii_lowercase() });
    }
    match SYMBOL_KEYS.iter().find(|(known, ..)| *known == key) {
        Some(&(_, plain, shifted)) => Some(if shift { shifted } else { plain }),
        None => key.strip_prefix("NumPad")?.parse().ok(),
    }
}

pub fn key(name: &str) -> KeyStep {
    KeyStep { key: name.to_owned(), ..Default::default() }
}

/// A key for each character that has one. The rest arrives as from an input method.
pub fn typing(text: &str) -> Vec<Step> {
    let step = |grapheme: &str| match grapheme {
        "\n" | "\r\n" | "\r" => Step::Key(key("Return")),
        "\t" => Step::Key(key("Tab")),
        _ => grapheme
            .parse()
            .ok()
            .and_then(key_for)
            .map_or_else(|| Step::Text(TextStep { text: grapheme.to_owned() }), Step::Key),
    };
    text.graphemes(true).map(step).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn chords_become_keys_and_text() {
        let described = |text: &str| {
            let KeyStep { key, modifiers, text, .. } = chord(text).unwrap();
            format!(
                "{}{}{key} {}",
                if modifiers.control { "^" } else { "" },
                if modifiers.shift { "+" } else { "" },
                text.unwrap_or_default()
            )
        };
        let chords =
            ["enter", "Ctrl+S", "Ctrl+Shift+s", "A", "Shift+1", "Ctrl++", "+", "Space", "f12"];
        assert_eq!(
            chords.map(described),
            [
                "Return ",
                "^S ",
                "^+S ",
                "+A A",
                "+D1 !",
                "^OemPlus ",
                "+OemPlus +",
                "Space  ",
                "F12 "
            ]
        );
        assert_eq!(chord("Escpe").unwrap_err(), "no such key; did you mean Escape?");
    }

    proptest! {
        #[test]
        fn typing_sends_exactly_the_text(text in "\\PC{0,20}") {
            let sent: String = typing(&text).into_iter().filter_map(|step| match step {
                Step::Key(key) => typed_by(&key.key, key.modifiers.shift).map(String::from),
                Step::Text(text) => Some(text.text),
                _ => None,
            }).collect();
            prop_assert_eq!(sent, text);
        }

        #[test]
        fn a_chord_that_parses_names_a_key(text in "(Ctrl|\\+|é|a|F1| ){0,5}") {
            prop_assert!(text.parse::<Keys>().map_or(true, |keys| keys.steps.iter().all(|step| step.key.is_ascii() && !step.key.is_empty())));
        }
    }
}
