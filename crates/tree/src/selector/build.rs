//! Builds a selector from values, with no text to quote or parse.

use xamine_base::text::{name_selector, quote};

use super::*;

/// One thing that must be true of an element.
#[derive(Debug, Clone)]
pub enum Filter {
    Matches(Selector),
    Name(String),
    Role(Role),
    Text(String),
    Binding(String),
    Command(String),
    Visible(bool),
    Enabled(bool),
    Actionable(bool),
    Focused,
}

impl Selector {
    /// Returns the selector of the elements that pass every filter, or `None` if there is no filter.
    pub fn all_of(filters: impl IntoIterator<Item = Filter>) -> Option<Self> {
        let mut filters = filters.into_iter();
        let mut selector = match filters.next()? {
            Filter::Matches(selector) => selector,
            filter => {
                let (source, test) = filter.into_test();
                Self { source, chain: chain_of(test) }
            }
        };
        for filter in filters {
            selector.quote_final_text();
            let (source, test) = filter.into_test();
            selector.source += &source;
            selector.chain.last_mut()?.tests.push(test);
        }
        Some(selector)
    }

    /// Whether it asks for a hidden element, with `:hidden` or `:not(:visible)`.
    pub fn asks_for_hidden(&self) -> bool {
        let hidden = [
            Test::State(ElementState::Hidden),
            Test::Not(chain_of(Test::State(ElementState::Visible))),
        ];
        self.chain.iter().flat_map(|link| &link.tests).any(|test| hidden.contains(test))
    }

    /// An unquoted `text=Save` runs to the end of the selector, and would take in what is added after it.
    fn quote_final_text(&mut self) {
        if let Some([Test::Attribute(Attribute::Text, comparison)]) =
            self.chain.last().map(|link| link.tests.as_slice())
            && let Some(start) = self.source.strip_suffix(&comparison.operand)
            && start.trim_end().ends_with(['=', '<', '>'])
        {
            self.source = start.trim_end().to_owned() + &quote(&comparison.operand);
        }
    }
}

impl Filter {
    /// Returns the test, and the text that stands for it.
    fn into_test(self) -> (String, Test) {
        let equals = |key: &str, attribute, operand: String| {
            let source = format!("[{key}={}]", quote(&operand));
            (source, Test::Attribute(attribute, Comparison { operator: Operator::Equal, operand }))
        };
        let state = |state: ElementState, holds| {
            if holds {
                (format!(":{state}"), Test::State(state))
            } else {
                (format!(":not(:{state})"), Test::Not(chain_of(Test::State(state))))
            }
        };
        match self {
            // The language has no "and" between two selectors, so this says "not not".
            Self::Matches(other) => {
                (format!(":not(:not({other}))"), Test::Not(chain_of(Test::Not(other.chain))))
            }
            Self::Name(own) => (name_selector(&own), Test::Name(own)),
            Self::Role(role) => (format!("[role=\"{role}\"]"), Test::Role(role)),
            Self::Text(text) => equals("text", Attribute::Text, text),
            Self::Binding(path) => equals("binding", Attribute::Binding, path),
            Self::Command(command) => equals("command", Attribute::Command, command),
            Self::Visible(holds) => state(ElementState::Visible, holds),
            Self::Enabled(holds) => state(ElementState::Enabled, holds),
            Self::Actionable(holds) => state(ElementState::Actionable, holds),
            Self::Focused => state(ElementState::Focused, true),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_test_of_the_element_asks_for_a_hidden_one() {
        let asks = |text: &str| text.parse::<Selector>().unwrap().asks_for_hidden();
        assert!(asks("#a:hidden") && asks("#a:not( :visible )"));
        assert!(!asks("#a:not(:hidden)") && !asks("[text=':hidden']") && !asks("#a:has(:hidden)"));
    }

    proptest! {
        #[test]
        fn a_built_selector_reads_back(start in "#a > B|text=a b|text= a|text='a'|\\[text=\"]\"]|e3", text in "[a \"'\\]\\\\é\n]{1,4}", holds: bool) {
            let filters = [
                Filter::Matches(start.parse().unwrap()),
                Filter::Matches("Button".parse().unwrap()),
                Filter::Name(text.clone()),
                Filter::Role(Role::TabItem),
                Filter::Text(text.clone()),
                Filter::Binding(text.clone()),
                Filter::Command(text),
                Filter::Visible(holds),
                Filter::Enabled(holds),
                Filter::Actionable(holds),
                Filter::Focused,
            ];
            for first in 0..filters.len() {
                let built = Selector::all_of(filters[first..].to_vec()).unwrap();
                prop_assert_eq!(built.to_string().parse::<Selector>().unwrap(), built);
            }
        }
    }
}
