//! The conditions of waits, assertions, branches and `verify`, and how values are compared.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_base::{display_as_json, text::quote_short};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Kind")]
pub enum ConditionKind {
    #[default]
    Exists,
    Disappears,
    Visible,
    Hidden,
    Rendered,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Selected,
    Expanded,
    Collapsed,
    Focused,
    CommandExecutable,
    TopLevelOpened,
    TopLevelClosed,
    Text,
    Value,
    SelectedValue,
    BindingValue,
    Property,
    ItemCount,
    Count,
    ChangeFromBaseline,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Equals,
    NotEquals,
    Contains,
    GreaterThan,
    GreaterThanOrEqual,
    LessThan,
    LessThanOrEqual,
    Changed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    #[default]
    Auto,
    String,
    #[serde(alias = "double", alias = "integer", alias = "int", alias = "decimal")]
    Number,
    #[serde(alias = "bool")]
    Boolean,
}

display_as_json!(ConditionKind, Comparison);

impl ConditionKind {
    /// Whether the condition compares a value. The others are true or false.
    pub fn has_value(self) -> bool {
        use ConditionKind::*;
        matches!(
            self,
            Text | Value
                | SelectedValue
                | BindingValue
                | Property
                | ItemCount
                | Count
                | ChangeFromBaseline
        )
    }

    pub fn is_about_windows(self) -> bool {
        matches!(self, Self::TopLevelOpened | Self::TopLevelClosed)
    }
}

/// What an observed value must be. For `Changed`, `operand` is the baseline, if one is known.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub comparison: Comparison,
    pub operand: Option<String>,
    pub value_type: ValueType,
    /// The operand is written in quotes, or is the first value seen.
    pub is_quoted: bool,
}

/// A longer whole number, such as an account's, would be rounded.
const EXACT_DIGITS: usize = 15;

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn flag(text: &str) -> Option<bool> {
    text.trim().to_lowercase().parse().ok()
}

impl Expectation {
    /// With `auto`, a `text` is compared as text, and any other value as the type that it looks like.
    pub fn new(
        kind: ConditionKind,
        comparison: Comparison,
        operand: Option<String>,
        value_type: ValueType,
    ) -> Result<Self, String> {
        use Comparison::*;
        let is_ordered =
            matches!(comparison, GreaterThan | GreaterThanOrEqual | LessThan | LessThanOrEqual);
        let value_type = match value_type {
            ValueType::String | ValueType::Boolean if is_ordered => {
                return Err(format!("{comparison} compares numbers"));
            }
            _ if is_ordered => ValueType::Number,
            ValueType::Auto if kind == ConditionKind::Text => ValueType::String,
            given => given,
        };
        match (operand.as_deref(), value_type) {
            (None, _) if comparison != Changed => Err(format!("{kind} needs expected")),
            (Some(text), ValueType::Number) if number(text).is_none() => {
                Err("the expected value is not a number".to_owned())
            }
            (Some(text), ValueType::Boolean) if flag(text).is_none() => {
                Err("the expected value is not true or false".to_owned())
            }
            _ => Ok(Self { comparison, operand, value_type, is_quoted: false }),
        }
    }

    /// Whether the comparison depends on the app's value being a text.
    pub fn depends_on_type(&self) -> bool {
        self.is_quoted && self.value_type == ValueType::Auto
    }

    /// Returns `None` when the value is not of the type that is asked for.
    pub fn holds(&self, actual: &str, is_text: bool) -> Option<bool> {
        let Some(operand) = self.operand.as_deref() else { return Some(false) };
        let plain = |text: &str| text.trim().replace("\r\n", "\n");
        let texts = || plain(actual).cmp(&plain(operand));
        let numbers = || number(actual)?.partial_cmp(&number(operand)?);
        let flags = || Some(flag(actual)?.cmp(&flag(operand)?));
        let order = match self.value_type {
            _ if self.comparison == Comparison::Contains => return Some(actual.contains(operand)),
            ValueType::Number => numbers()?,
            ValueType::Boolean => flags()?,
            ValueType::Auto if self.is_quoted && is_text => texts(),
            ValueType::Auto if actual.trim().len() > EXACT_DIGITS && !actual.contains('.') => {
                texts()
            }
            ValueType::Auto => numbers().or_else(flags).unwrap_or_else(texts),
            ValueType::String => texts(),
        };
        Some(match self.comparison {
            Comparison::Equals | Comparison::Contains => order.is_eq(),
            Comparison::NotEquals | Comparison::Changed => order.is_ne(),
            Comparison::GreaterThan => order.is_gt(),
            Comparison::GreaterThanOrEqual => order.is_ge(),
            Comparison::LessThan => order.is_lt(),
            Comparison::LessThanOrEqual => order.is_le(),
        })
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = match self.comparison {
            Comparison::Equals => "",
            Comparison::NotEquals | Comparison::Changed => "other than ",
            Comparison::Contains => "containing ",
            Comparison::GreaterThan => "over ",
            Comparison::GreaterThanOrEqual => "at least ",
            Comparison::LessThan => "under ",
            Comparison::LessThanOrEqual => "at most ",
        };
        match &self.operand {
            Some(operand) => write!(f, "{relation}{}", quote_short(operand, 200)),
            None => write!(f, "{relation}its first value"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Comparison::*, *};

    fn holds(
        kind: ConditionKind,
        comparison: Comparison,
        operand: &str,
        actual: &str,
    ) -> Option<bool> {
        Expectation::new(kind, comparison, Some(operand.to_owned()), ValueType::Auto)
            .unwrap()
            .holds(actual, true)
    }

    #[test]
    fn text_is_text_and_a_value_is_what_it_looks_like() {
        assert_eq!(holds(ConditionKind::Text, Equals, "7", "007"), Some(false));
        assert_eq!(holds(ConditionKind::Value, Equals, "7", "7.0"), Some(true));
        assert_eq!(holds(ConditionKind::Property, Equals, "true", "True"), Some(true));
        assert_eq!(holds(ConditionKind::Text, GreaterThan, "7", "many"), None);
    }

    #[test]
    fn a_quoted_value_and_a_text_compare_as_text() {
        for (comparison, as_text) in [(Equals, false), (NotEquals, true), (Changed, true)] {
            let unquoted = Expectation::new(
                ConditionKind::Value,
                comparison,
                Some("7".into()),
                ValueType::Auto,
            )
            .unwrap();
            let quoted = Expectation { is_quoted: true, ..unquoted.clone() };
            assert_eq!(quoted.holds("007", true), Some(as_text));
            assert_eq!(quoted.holds("7.0", false), Some(!as_text));
            assert_eq!(unquoted.holds("007", true), Some(!as_text));
        }
    }

    #[test]
    fn long_whole_numbers_are_not_rounded() {
        assert_eq!(
            holds(ConditionKind::Value, Equals, "12345678901234567890", "12345678901234567891"),
            Some(false)
        );
    }

    proptest! {
        #[test]
        fn numbers_are_ordered_as_numbers(a in -1e6..1e6f64, b in -1e6..1e6f64) {
            let truths = [(GreaterThan, a > b), (LessThanOrEqual, a <= b), (LessThan, a < b), (GreaterThanOrEqual, a >= b), (Equals, a == b), (Changed, a != b)];
            for (comparison, truth) in truths {
                prop_assert_eq!(holds(ConditionKind::Value, comparison, &b.to_string(), &format!(" {a} ")), Some(truth));
            }
        }

        #[test]
        fn a_value_equals_itself(text in "\\PC{0,6}|NaN|inf") {
            prop_assert_eq!((holds(ConditionKind::Value, Equals, &text, &text), holds(ConditionKind::Value, NotEquals, &text, &text)), (Some(true), Some(false)));
        }
    }
}
