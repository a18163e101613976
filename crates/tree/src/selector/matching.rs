//! Matches link by link, over sets of elements, so that the cost is linear in the tree.

use rustc_hash::FxHashSet;
use xamine_base::Result;
use xamine_protocol::{DetailsCall, ElementDetails, REDACTED, State};

use super::*;

/// The facts that a tree does not carry. They are asked for the remaining candidates alone.
pub trait LazyFacts {
    fn details(&mut self, call: DetailsCall) -> Result<Vec<ElementDetails>>;

    /// Whether a click would reach the element now, or after scrolling to it.
    fn is_reachable(&mut self, element: Element<'_>) -> Result<bool>;
}

impl Selector {
    /// Every match, hidden ones too, in tree order.
    pub fn matches<'t>(
        &self,
        tree: &'t UiTree,
        facts: &mut dyn LazyFacts,
    ) -> Result<Vec<Element<'t>>> {
        Matcher { tree, facts }.chain(&self.chain, false)
    }
}

struct Matcher<'t, 'f> {
    tree: &'t UiTree,
    facts: &'f mut dyn LazyFacts,
}

impl<'t> Matcher<'t, '_> {
    /// `nested` is true inside `:has` and `:not`, where text matches the block that draws it too.
    fn chain(&mut self, chain: &Chain, nested: bool) -> Result<Vec<Element<'t>>> {
        let mut matches: Option<Vec<Element<'t>>> = None;
        for link in chain {
            let mut candidates = match &matches {
                None => self.tree.elements().collect(),
                Some(outer) => self.related(outer, link.relation),
            };
            candidates.retain(|element| {
                !element.is_template_part() || asks_for_part(&link.tests, *element)
            });
            let narrowed = nested
                || link.tests.iter().any(|test| {
                    matches!(
                        test,
                        Test::Ref(_)
                            | Test::Type(_)
                            | Test::Name(_)
                            | Test::Role(_)
                            | Test::Attribute(Attribute::Type, _)
                    )
                });
            // Between two `:nth`, order does not matter, so the probe is asked last.
            for run in link.tests.split_inclusive(|test| matches!(test, Test::Nth(_))) {
                let mut tests: Vec<_> = run.iter().collect();
                tests.sort_by_key(|test| cost(test));
                for test in tests {
                    self.apply(test, &mut candidates, narrowed)?;
                }
            }
            matches = Some(candidates);
        }
        Ok(matches.unwrap_or_default())
    }

    fn related(&self, outer: &[Element<'t>], relation: Relation) -> Vec<Element<'t>> {
        // Whether an element's children count as related.
        let mut reaches = vec![false; self.tree.len()];
        outer.iter().for_each(|element| reaches[element.index()] = true);
        let mut related = Vec::new();
        for element in self.tree.elements() {
            if element.parent().is_some_and(|parent| reaches[parent.index()]) {
                related.push(element);
                // `>` looks through templates, so that it follows the XAML.
                let is_see_through =
                    element.template_owner().is_some() || element.role() == Role::Popup;
                reaches[element.index()] |= relation == Relation::Descendant || is_see_through;
            }
        }
        related
    }

    fn apply(
        &mut self,
        test: &Test,
        candidates: &mut Vec<Element<'t>>,
        narrowed: bool,
    ) -> Result<()> {
        match test {
            Test::Any => {}
            Test::Ref(id) => candidates.retain(|element| element.id() == *id),
            Test::Type(name) => candidates.retain(|element| {
                element.type_name() == name || element.type_info().bases.contains(name)
            }),
            Test::Name(name) => candidates.retain(|element| {
                [&element.node().name, &element.extras().automation_id]
                    .iter()
                    .any(|own| own.as_ref() == Some(name))
            }),
            Test::Class(class) => {
                candidates.retain(|element| element.extras().classes.contains(class))
            }
            Test::Role(role) => candidates.retain(|element| element.role() == *role),
            Test::Attribute(attribute, comparison) => {
                self.attribute(attribute, comparison, candidates, narrowed)?
            }
            Test::State(Pseudo::Actionable) => {
                for element in std::mem::take(candidates) {
                    if has_state(element, Pseudo::Actionable) && self.facts.is_reachable(element)? {
                        candidates.push(element);
                    }
                }
            }
            Test::State(pseudo) => candidates.retain(|element| has_state(*element, *pseudo)),
            Test::Nth(position) => {
                *candidates = Vec::from_iter(
                    candidates
                        .iter()
                        .copied()
                        .filter(|element| element.is_visible())
                        .nth(position - 1),
                )
            }
            Test::Has(inner) => {
                let inner: Vec<usize> =
                    self.chain(inner, true)?.iter().map(|element| element.index()).collect();
                candidates.retain(|element| {
                    inner
                        .get(inner.partition_point(|index| *index <= element.index()))
                        .is_some_and(|index| *index < element.end())
                });
            }
            Test::Not(inner) => {
                let excluded: FxHashSet<_> =
                    self.chain(inner, true)?.iter().map(|element| element.id()).collect();
                candidates.retain(|element| !excluded.contains(&element.id()));
            }
        }
        Ok(())
    }

    fn attribute(
        &mut self,
        attribute: &Attribute,
        comparison: &Comparison,
        candidates: &mut Vec<Element<'t>>,
        narrowed: bool,
    ) -> Result<()> {
        let mut call = DetailsCall::default();
        match attribute {
            Attribute::Type => {
                let operand = comparison.operand.to_lowercase();
                let comparison = Comparison { operand, ..*comparison };
                candidates.retain(|element| {
                    let names = [element.type_name().to_owned(), element.full_type()];
                    comparison.holds_for_any(&names.map(|name| name.to_lowercase()))
                })
            }
            Attribute::Text => {
                candidates.retain(|element| comparison.holds_for_any(&texts(*element, narrowed)))
            }
            Attribute::Value => candidates.retain(|element| {
                crate::roles::is_field(element.role())
                    && comparison.holds(&element.value().unwrap_or_default())
            }),
            Attribute::Label => candidates
                .retain(|element| comparison.holds_for_any(element.extras().label.as_slice())),
            Attribute::Placeholder => candidates.retain(|element| {
                comparison.holds_for_any(element.extras().placeholder.as_slice())
            }),
            Attribute::Binding | Attribute::Command => call.bindings = true,
            Attribute::Property(name) => call.properties = vec![name.clone()],
        }
        if call == DetailsCall::default() || candidates.is_empty() {
            return Ok(());
        }
        call.elements = candidates.iter().map(|element| element.id()).collect();
        let details = self.facts.details(call)?;
        let passed: FxHashSet<_> = details
            .iter()
            .filter(|details| passes(details, attribute, comparison))
            .map(|details| details.id)
            .collect();
        candidates.retain(|element| passed.contains(&element.id()));
        Ok(())
    }
}

fn cost(test: &Test) -> u8 {
    match test {
        Test::Attribute(Attribute::Binding | Attribute::Command | Attribute::Property(_), _) => 2,
        Test::State(Pseudo::Actionable) => 3,
        Test::Nth(_) => 4,
        Test::Attribute(..) | Test::Has(_) | Test::Not(_) => 1,
        _ => 0,
    }
}

/// `Button` should not find the arrows of every scroll bar. A part matches by its ref, name or exact type.
fn asks_for_part(tests: &[Test], part: Element<'_>) -> bool {
    tests.iter().any(|test| match test {
        Test::Ref(_) | Test::Name(_) | Test::Attribute(Attribute::Type, _) => true,
        Test::Type(name) => part.type_name() == name,
        _ => false,
    })
}

/// The texts by which an element can be found. Unless the selector says what kind of element it
/// wants, text belongs to the control that owns it, and a title or a field's value is not text.
fn texts(element: Element<'_>, narrowed: bool) -> Vec<String> {
    let role = element.role();
    let is_secondary = match role {
        Role::Text => element.text_host().is_some(),
        Role::Window | Role::ComboBox => true,
        _ => false,
    };
    if is_secondary && !narrowed {
        return Vec::new();
    }
    let pieces = element.text_pieces();
    let mut texts = if pieces.len() > 1 { vec![pieces.join("  ")] } else { Vec::new() };
    // A grid's cells own their text; the row has it only as a whole.
    if narrowed || role != Role::DataItem {
        texts.extend(pieces.iter().map(|piece| piece.to_string()));
    }
    let drawn = element.pieces_with_icons();
    if drawn.len() > pieces.len() {
        texts.extend(drawn.iter().map(|piece| piece.to_string()).chain([drawn.join("  ")]));
    }
    if pieces.is_empty() {
        let extras = element.extras();
        let tip = if element.takes_clicks() { extras.tip.clone() } else { None };
        texts.extend(extras.label.clone().or(tip));
        if narrowed {
            texts.extend(extras.value.clone());
        }
    }
    texts
}

fn has_state(element: Element<'_>, pseudo: Pseudo) -> bool {
    let is = |state| element.is(state);
    match pseudo {
        Pseudo::Visible => element.is_visible(),
        Pseudo::Hidden => !element.is_visible(),
        Pseudo::Enabled => !is(State::Disabled),
        Pseudo::Disabled => is(State::Disabled),
        Pseudo::Actionable => {
            element.is_visible() && !is(State::Disabled) && !element.window().is(State::Blocked)
        }
        Pseudo::Focused => element.has_focus(),
        Pseudo::Checked => is(State::Checked),
        Pseudo::Unchecked => is(State::Checkable) && !is(State::Checked) && !is(State::Mixed),
        Pseudo::Selected => is(State::Selected),
        Pseudo::Expanded => is(State::Expanded),
        Pseudo::Collapsed => is(State::Expandable) && !is(State::Expanded),
    }
}

fn passes(details: &ElementDetails, attribute: &Attribute, comparison: &Comparison) -> bool {
    if let Attribute::Property(_) = attribute {
        let mut readable = details
            .properties
            .iter()
            .filter(|property| !property.redacted && property.error.is_none());
        return readable.any(|property| {
            comparison.holds_for_property(property.value.as_deref().unwrap_or("null"))
        });
    }
    let bindings = details
        .bindings
        .iter()
        .filter(|binding| binding.kind == xamine_protocol::BindingKind::Binding)
        .filter(|binding| *attribute == Attribute::Binding || binding.property == "Command");
    let paths = bindings.flat_map(|binding| {
        [binding.path.clone(), binding.path.rsplit('.').next().unwrap_or_default().to_owned()]
    });
    comparison.holds_for_any(&paths.collect::<Vec<_>>())
}

impl Comparison {
    fn holds_for_any(&self, texts: &[String]) -> bool {
        match self.operator {
            Operator::NotEqual => !texts.is_empty() && texts.iter().all(|text| self.holds(text)),
            _ => texts.iter().any(|text| self.holds(text)),
        }
    }

    /// As in XAML, `true` is `True`, and `100` is `100.0`.
    fn holds_for_property(&self, value: &str) -> bool {
        let is_same_number =
            matches!((value.parse::<f64>(), self.operand.parse::<f64>()), (Ok(a), Ok(b)) if a == b);
        let is_same_flag =
            matches!(value, "True" | "False") && value.eq_ignore_ascii_case(&self.operand);
        match self.operator {
            Operator::Equal if is_same_number || is_same_flag => true,
            Operator::NotEqual if is_same_number || is_same_flag => false,
            _ => self.holds(value),
        }
    }

    fn holds(&self, text: &str) -> bool {
        let (text, operand) = (text.trim(), self.operand.trim());
        let numbers = || text.parse::<f64>().ok().zip(operand.parse::<f64>().ok());
        let lowered = || {
            (text.to_lowercase().replace(&REDACTED.to_lowercase(), "\0"), operand.to_lowercase())
        };
        text != REDACTED
            && match self.operator {
                // The screen does not show an access key's underscore, and XAML does.
                Operator::Equal => {
                    text == operand
                        || (operand.contains('_') && text == operand.replacen('_', "", 1))
                }
                Operator::NotEqual => text != operand,
                Operator::Contains => lowered().0.contains(&lowered().1),
                Operator::StartsWith => lowered().0.starts_with(&lowered().1),
                Operator::EndsWith => lowered().0.ends_with(&lowered().1),
                Operator::Less => numbers().is_some_and(|(a, b)| a < b),
                Operator::LessOrEqual => numbers().is_some_and(|(a, b)| a <= b),
                Operator::Greater => numbers().is_some_and(|(a, b)| a > b),
                Operator::GreaterOrEqual => numbers().is_some_and(|(a, b)| a >= b),
            }
    }
}
