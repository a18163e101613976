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
