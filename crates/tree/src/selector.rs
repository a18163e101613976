//! The selector language: `#orders ListBoxItem:has(text=Lamp) > Button.danger`.

mod build;
mod marks;
mod matching;
mod near;
mod parse;
mod stable;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fmt};

use xamine_base::text;
use xamine_protocol::{ElementId, Prefilter, Role};

use crate::{Element, UiTree};

pub use build::Filter;
pub use matching::{LazyFacts, NoFacts};
pub use stable::{StableSelector, is_data_row, stable_selector};

#[derive(Debug, Clone, PartialEq)]
pub struct Selector {
    source: String,
    chain: Chain,
}

/// A chain is never empty. The first link's relation is `Descendant`.
type Chain = Vec<Link>;

#[derive(Debug, Clone, PartialEq)]
struct Link {
    relation: Relation,
    tests: Vec<Test>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Relation {
    Descendant,
    Child,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Any,
    Ref(ElementId),
    Type(String),
    Name(String),
    Class(String),
    Role(Role),
    Attribute(Attribute, Comparison),
    State(ElementState),
    Nth(usize),
    Has(Chain),
    Not(Chain),
    Near(Chain),
}

#[derive(Debug, Clone, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Attribute {
    Type,
    Text,
    Value,
    Label,
    Placeholder,
    Invalid,
    Row,
    Column,
    Icon,
    Handler,
    Binding,
    Command,
    #[strum(disabled)]
    Property(String),
}

#[derive(Debug, Clone, PartialEq)]
struct Comparison {
    operator: Operator,
    operand: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    Contains,
    StartsWith,
    EndsWith,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A state that a selector tests, as in `:enabled`, or that a command waits for.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum ElementState {
    #[default]
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Actionable,
    Focused,
    Checked,
    Unchecked,
    Selected,
    Expanded,
    Collapsed,
    Ascending,
    Descending,
}

impl Selector {
    pub fn of(id: ElementId) -> Self {
        Self { source: id.to_string(), chain: chain_of(Test::Ref(id)) }
    }

    /// The ref that the selector starts with. Nothing outside that element can match.
    pub fn root(&self) -> Option<ElementId> {
        self.first_tests().find_map(|test| match test {
            Test::Ref(id) => Some(*id),
            _ => None,
        })
    }

    /// The ref, when the selector is nothing else.
    pub fn as_ref(&self) -> Option<ElementId> {
        if self.chain.len() == 1 && self.first_tests().count() == 1 { self.root() } else { None }
    }

    /// Whether it holds a ref anywhere, and so means nothing after a restart.
    pub fn uses_refs(&self) -> bool {
        all_tests(&self.chain).iter().any(|test| matches!(test, Test::Ref(_)))
    }

    /// Whether it has `:nth` or `[row]`, and so may mean another element when the order changes.
    pub fn uses_position(&self) -> bool {
        all_tests(&self.chain)
            .iter()
            .any(|test| matches!(test, Test::Nth(_) | Test::Attribute(Attribute::Row, _)))
    }

    /// The texts that it compares with.
    pub fn operands(&self) -> Vec<String> {
        let operands = all_tests(&self.chain).into_iter().filter_map(|test| match test {
            Test::Attribute(_, comparison) => Some(comparison.operand.clone()),
            _ => None,
        });
        operands.collect()
    }

    /// A test for the probe to make, such that every match is in a subtree that passes it.
    pub fn prefilter(&self) -> Option<Prefilter> {
        let mut filter = Prefilter::default();
        // Tests after `:nth` must not change what it counts.
        for test in self.first_tests().take_while(|test| !matches!(test, Test::Nth(_))) {
            match test {
                Test::Type(name) => filter.type_name = Some(name.clone()),
                Test::Name(name) => filter.name = Some(name.clone()),
                _ => {}
            }
        }
        let looks_around = all_tests(&self.chain).iter().any(|test| match test {
            Test::Near(_) => true,
            Test::Has(inner) | Test::Not(inner) => {
                inner.len() > 1 || inner[0].tests.iter().any(|test| matches!(test, Test::Nth(_)))
            }
            _ => false,
        });
        (filter != Prefilter::default() && !looks_around).then_some(filter)
    }

    /// The column that it asks for.
    pub fn column(&self) -> Option<&str> {
        self.chain.iter().flat_map(|link| &link.tests).find_map(|test| match test {
            Test::Attribute(
                Attribute::Column,
                Comparison { operator: Operator::Equal, operand },
            ) => Some(operand.as_str()),
            _ => None,
        })
    }

    pub fn properties(&self) -> Vec<&str> {
        let names = all_tests(&self.chain).into_iter().filter_map(|test| match test {
            Test::Attribute(Attribute::Property(name), _) => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    /// What the selector may have meant, given everything that `tree` holds.
    pub fn near_miss(&self, tree: &UiTree) -> Option<String> {
        let content = || tree.elements().filter(|element| !element.is_template_part());
        let visible = content().filter(|element| element.is_visible());
        let texts: Vec<_> = visible.flat_map(Element::text_pieces).collect();
        if let Some(requoted) = self.with_other_quotes(&texts) {
            return Some(requoted);
        }
        all_tests(&self.chain).into_iter().find_map(|test| match test {
            Test::Name(name) => {
                let names = content().filter_map(Element::name).collect();
                Some(text::name_selector(nearest_if_absent(name, names)?))
            }
            Test::Type(name) => {
                let types = tree.elements().flat_map(|element| {
                    element.type_info().bases.iter().chain([&element.type_info().name])
                });
                let types: BTreeSet<_> = types.map(String::as_str).collect();
                nearest_if_absent(name, Vec::from_iter(types)).map(str::to_owned)
            }
            Test::Attribute(
                Attribute::Column,
                Comparison { operator: Operator::Equal, operand },
            ) => {
                let columns = tree.elements().flat_map(|grid| &grid.extras().columns);
                let near = nearest_if_absent(operand, columns.map(String::as_str).collect())?;
                Some(format!("[column={}]", text::name(near)))
            }
            Test::Attribute(Attribute::Text, Comparison { operator: Operator::Equal, operand }) => {
                Some(format!("text={}", text::quote(nearest_if_absent(operand, texts.clone())?)))
            }
            _ => None,
        })
    }

    fn first_tests(&self) -> impl Iterator<Item = &Test> {
        self.chain[0].tests.iter()
    }
}

fn chain_of(test: Test) -> Chain {
    vec![Link { relation: Relation::Descendant, tests: vec![test] }]
}

fn nearest_if_absent<'a>(wanted: &str, present: Vec<&'a str>) -> Option<&'a str> {
    if present.contains(&wanted) { None } else { text::nearest(wanted, present) }
}

fn all_tests(chain: &Chain) -> Vec<&Test> {
    let mut tests: Vec<&Test> = chain.iter().flat_map(|link| &link.tests).collect();
    let mut next = 0;
    while let Some(test) = tests.get(next) {
        if let Test::Has(inner) | Test::Not(inner) | Test::Near(inner) = test {
            tests.extend(inner.iter().flat_map(|link| &link.tests));
        }
        next += 1;
    }
    tests
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}
