//! Findings that the user has chosen to ignore.

use std::str::FromStr;

use xamine_base::Error;
use xamine_tree::Selector;

/// A suppression ignores the findings that meet all of its conditions.
#[derive(Debug, Clone, Default)]
pub struct Suppression {
    /// Each names the rule, a group of rules or the fingerprint.
    pub names: Vec<String>,
    pub selector: Option<Selector>,
    pub source: Option<String>,
    pub reason: String,
}

impl FromStr for Suppression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, selector) = match text.trim().split_once(' ') {
            Some((name, selector)) => {
                (name, Some(selector.parse().map_err(|error: Error| error.message)?))
            }
            None => (text.trim(), None),
        };
        Ok(Self {
            names: vec![name.to_owned()],
            selector,
            source: None,
            reason: "suppressed".to_owned(),
        })
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_rule_and_its_selector_read_back(rule in "[a-z.]{1,8}", selector in proptest::option::of("(Button)?#[a-z]{1,4}")) {
        let text = format!(" {rule} {}", selector.as_deref().unwrap_or_default());
        let suppression: Suppression = text.parse().unwrap();
        proptest::prop_assert_eq!(suppression.names, [rule]);
        proptest::prop_assert_eq!(suppression.selector.map(|own| own.to_string()), selector);
    }
}
