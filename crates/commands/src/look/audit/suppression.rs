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
        let (name, selector) = text
            .trim()
            .split_once(' ')
            .map_or((text.trim(), None), |(name, selector)| (name, Some(selector)));
        let selector =
            selector.map(str::parse).transpose().map_err(|error: Error| error.message)?;
        Ok(Self {
            names: vec![name.to_owned()],
            selector,
            source: None,
            reason: "suppressed".to_owned(),
        })
    }
}
