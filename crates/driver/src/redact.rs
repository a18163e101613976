//! Takes known texts out of evidence, in every form in which Xamine itself may have written them.

use xamine_base::text::{one_line, quote};
use xamine_protocol::REDACTED;

const KEYS_OF_FIXED_WORDS: [&str; 6] =
    ["status", "failureStage", "kind", "code", "reason", "event"];
const CUT_MARK: char = '…';
/// A shorter start of a secret gives nothing away.
const SHORTEST_REMNANT: usize = 4;
/// A shorter text can turn up by chance, in a number or an encoded picture.
const SHORTEST_UNMISTAKABLE: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Redactor {
    /// Every form of every private text, in lower case.
    forms: Vec<String>,
    /// The forms of the texts that the user named. The other forms may be any word of a label.
    named: Vec<String>,
}

impl Redactor {
    pub fn add(&mut self, secret: &str) {
        let mut alone = Self::default();
        alone.learn(secret);
        self.named.extend(alone.forms);
        self.learn(secret);
    }

    /// Adds a text that an excluded control shows. Such a text is not looked for in a report's fixed words.
    pub fn learn(&mut self, secret: &str) {
        let inside = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        let escapes: [&dyn Fn(&str) -> String; 4] =
            [&str::to_owned, &one_line, &|text| inside(quote(text)), &|text| {
                serde_json::to_string(text).map(inside).unwrap_or_default()
            }];
        // An error quotes a selector, which quotes a text.
        for form in escapes.iter().flat_map(|inner| {
            escapes.iter().map(|outer| outer(&inner(secret.trim())).to_ascii_lowercase())
        }) {
            if !form.is_empty() && !self.forms.contains(&form) {
                self.forms.push(form);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        !self.is_empty() && self.hidden_bytes(text).contains(&true)
    }

    /// Checks a whole file before it is saved.
    pub fn is_plainly_in(&self, text: &str) -> bool {
        let lowered = text.replace(REDACTED, "\0").to_ascii_lowercase();
        self.named.iter().any(|form| form.len() >= SHORTEST_UNMISTAKABLE && lowered.contains(form))
    }

    pub fn clean(&self, text: &str) -> String {
        let hidden = self.hidden_bytes(text);
        let mut clean = String::with_capacity(text.len());
        for (at, c) in text.char_indices() {
            if !hidden[at] {
                clean.push(c);
            } else if at == 0 || !hidden[at - 1] {
                clean += REDACTED;
            }
        }
        clean
    }

    /// Cleans each string of a JSON text, keys too, and leaves the rest as it is.
    pub fn clean_json(&self, json: &str) -> String {
        let mut clean = String::with_capacity(json.len());
        let mut rest = json;
        let only_named = Self { forms: self.named.clone(), named: Vec::new() };
        let mut is_fixed_word = false;
        while let Some(start) = rest.find('"').filter(|_| !self.is_empty()) {
            let mut strings =
                serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
            let Some(Ok(text)) = strings.next() else { return "null".to_owned() };
            clean += &rest[..start];
            rest = &rest[start + strings.byte_offset()..];
            let is_key = rest.trim_start().starts_with(':');
            let redactor = if is_key || is_fixed_word { &only_named } else { self };
            clean += &serde_json::to_string(&redactor.clean(&text)).unwrap_or_default();
            is_fixed_word = is_key
                && KEYS_OF_FIXED_WORDS.contains(&text.as_str())
                && rest.trim_start_matches([':', ' ']).starts_with('"');
        }
        clean + rest
    }

    fn hidden_bytes(&self, text: &str) -> Vec<bool> {
        let lowered = text.replace(REDACTED, &"\0".repeat(REDACTED.len())).to_ascii_lowercase();
        let mut hidden = vec![false; text.len()];
        for form in &self.forms {
            let mut from = 0;
            while let Some(at) = lowered[from..].find(form).map(|at| from + at) {
                hidden[at..at + form.len()].fill(true);
                from = at + form.chars().next().map_or(1, char::len_utf8);
            }
            for (cut, _) in lowered.match_indices(CUT_MARK) {
                let mut starts =
                    (SHORTEST_REMNANT..form.len()).rev().filter_map(|length| form.get(..length));
                if let Some(start) = starts.find(|start| lowered[..cut].ends_with(start)) {
                    hidden[cut - start.len()..cut].fill(true);
                }
            }
        }
        hidden
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_base::text::quote_short;

    use super::*;

    #[test]
    fn a_label_of_an_excluded_control_leaves_the_shape_of_a_report() {
        let mut redactor = Redactor::default();
        ["Status", "Passed"].iter().for_each(|label| redactor.learn(label));
        let clean = redactor.clean_json(r#"{"status": "passed", "output": ["Status"]}"#);
        assert_eq!(clean, r#"{"status": "passed", "output": ["[REDACTED]"]}"#);
    }

    proptest! {
        #[test]
        fn no_form_of_a_secret_is_left(secret in "zq7k[\"\\\\é\n<a-c😀]{1,9}w", around in "[a-c \"é…]{0,5}", cut in 0usize..20) {
            let mut redactor = Redactor::default();
            redactor.add(&secret);
            let text = format!("{around}{secret}{around}{}", secret.to_ascii_uppercase());
            for written in [text.clone(), quote(&quote(&text)), one_line(&text), quote_short(&text, cut)] {
                prop_assert!(!redactor.clean(&written).to_lowercase().contains("zq7k"), "{}", redactor.clean(&written));
                let json = redactor.clean_json(&serde_json::to_string(&(1, &written, &around)).unwrap());
                prop_assert_eq!(serde_json::from_str::<(u8, String, String)>(&json).unwrap(), (1, redactor.clean(&written), around.clone()));
            }
        }
    }
}
