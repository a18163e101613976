//! Matches link by link, over sets of elements, so that the cost is linear in the tree.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use xamine_base::Result;
use xamine_protocol::{BindingKind, DetailsCall, ElementDetails, REDACTED, State};

use super::*;

/// The facts that a tree does not carry. They are asked for the remaining candidates alone.
pub trait LazyFacts {
    fn details(&mut self, call: DetailsCall) -> Result<Vec<ElementDetails>>;

    /// Whether a click would reach the element now, or after scrolling to it.
    fn is_reachable(&mut self, element: Element<'_>) -> Result<bool>;
}

/// Stands in for an app that cannot be asked.
pub struct NoFacts;

impl LazyFacts for NoFacts {
    fn details(&mut self, _: DetailsCall) -> Result<Vec<ElementDetails>> {
        Ok(Vec::new())
    }

    fn is_reachable(&mut self, _: Element<'_>) -> Result<bool> {
        Ok(true)
    }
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
        let mut candidates: Vec<_> = self.tree.elements().collect();
        for (position, link) in chain.iter().enumerate() {
            if position > 0 {
                candidates = self.related(&candidates, link.relation);
            }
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
            let names_column =
                link.tests.iter().any(|test| matches!(test, Test::Attribute(Attribute::Column, _)));
            // Between two `:nth` or `:near`, order does not matter, so the probe is asked last.
            for run in
                link.tests.split_inclusive(|test| matches!(test, Test::Nth(_) | Test::Near(_)))
            {
                for test in run.iter().sorted_by_key(|test| cost(test)) {
                    let is_column = matches!(test, Test::Attribute(Attribute::Column, _));
                    self.apply(test, &mut candidates, narrowed || (names_column && !is_column))?;
                }
            }
        }
        Ok(candidates)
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
            Test::Name(name) => candidates.retain(|element| element.has_name(name)),
            Test::Class(class) => {
                candidates.retain(|element| element.extras().classes.contains(class))
            }
            Test::Role(role) => candidates.retain(|element| element.role() == *role),
            Test::Attribute(attribute, comparison) => {
                self.attribute(attribute, comparison, candidates, narrowed)?
            }
            Test::State(state) => {
                if *state == ElementState::Actionable {
                    candidates.retain(|element| element.is_visible());
                }
                // A cell is checked when its check box is, and only one of the two should match.
                if matches!(state, ElementState::Checked | ElementState::Unchecked) && !narrowed {
                    candidates.retain(|element| element.is(State::Checkable));
                }
                for element in std::mem::take(candidates) {
                    if state.holds_for(self.facts, element)? {
                        candidates.push(element);
                    }
                }
            }
            Test::Nth(position) => {
                candidates.retain(|element| element.is_visible());
                *candidates = Vec::from_iter(candidates.get(position - 1).copied());
            }
            Test::Has(inner) => {
                let inner = self.chain(inner, true)?;
                candidates.retain(|element| {
                    let next = inner.partition_point(|other| other.index() <= element.index());
                    inner.get(next).is_some_and(|other| other.index() < element.end())
                });
            }
            Test::Near(inner) => {
                let anchors = self.chain(inner, true)?;
                *candidates = near::nearest(self.facts, &anchors, candidates)?;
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
                (crate::roles::is_field(element.role()) || element.is(State::TakesValue))
                    && comparison.holds(&element.value().unwrap_or_default())
            }),
            Attribute::Label => candidates
                .retain(|element| comparison.holds_for_any(element.extras().label.as_slice())),
            Attribute::Placeholder => candidates.retain(|element| {
                comparison.holds_for_any(element.extras().placeholder.as_slice())
            }),
            Attribute::Invalid => candidates.retain(|element| {
                comparison.holds_for_any(element.extras().validation_error.as_slice())
            }),
            Attribute::Row => candidates.retain(|element| {
                element.extras().row.is_some_and(|row| comparison.holds(&row.to_string()))
            }),
            // Unless the selector says what kind of element it wants, a column has only cells.
            Attribute::Column => candidates.retain(|element| {
                (narrowed || element.is_cell())
                    && element.column().is_some_and(|name| comparison.holds(name))
            }),
            Attribute::Icon => candidates
                .retain(|element| comparison.holds_for_any(element.extras().icon.as_slice())),
            Attribute::Handler => candidates
                .retain(|element| comparison.holds_for_any(element.extras().handler.as_slice())),
            Attribute::Binding | Attribute::Command => call.bindings = true,
            Attribute::Property(name) => call.properties = vec![name.clone()],
        }
        if call == DetailsCall::default() || candidates.is_empty() {
            return Ok(());
        }
        call.elements = candidates.iter().map(|element| element.id()).collect();
        let mut details = self.facts.details(call)?;
        details.retain(|details| passes(details, attribute, comparison));
        let passed: FxHashSet<_> = details.iter().map(|details| details.id).collect();
        // A routed command has a name, and no binding.
        candidates.retain(|element| {
            passed.contains(&element.id())
                || (*attribute == Attribute::Command
                    && comparison.holds_for_any(element.extras().command.as_slice()))
        });
        Ok(())
    }
}

fn cost(test: &Test) -> u8 {
    match test {
        Test::Attribute(Attribute::Binding | Attribute::Command | Attribute::Property(_), _) => 2,
        Test::State(ElementState::Actionable) => 3,
        Test::Nth(_) | Test::Near(_) => 4,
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
        Role::Text => element.text_host().is_some_and(|host| !host.is_view()),
        Role::Window | Role::ComboBox => true,
        _ => element.is_view(),
    };
    if is_secondary && !narrowed {
        return Vec::new();
    }
    let pieces = element.text_pieces();
    let mut texts = if pieces.len() > 1 { vec![pieces.join("  ")] } else { Vec::new() };
    // A grid's cells own their text; the row has it only as a whole.
    let (cells, column_count) = element.cell_summaries();
    if !cells.is_empty() {
        texts.push(crate::cells::row_line(&cells, column_count, str::to_owned));
    }
    if narrowed && element.is_cell() {
        texts.push(element.cell_text());
    }
    if narrowed || role != Role::DataItem {
        texts.extend(pieces.iter().map(ToString::to_string));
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

impl ElementState {
    pub fn holds_for(self, facts: &mut dyn LazyFacts, element: Element<'_>) -> Result<bool> {
        let is = |state| element.is(state);
        Ok(match self {
            Self::Visible => element.is_visible(),
            Self::Hidden => !element.is_visible(),
            Self::Enabled => !is(State::Disabled),
            Self::Disabled => is(State::Disabled),
            Self::Actionable => {
                !is(State::Disabled)
                    && !element.window().is(State::Blocked)
                    && facts.is_reachable(element)?
            }
            Self::Focused => element.has_focus(),
            Self::Checked => element.switch().is_some_and(|own| own.is(State::Checked)),
            Self::Unchecked => {
                element.switch().is_some_and(|own| !own.is(State::Checked) && !own.is(State::Mixed))
            }
            Self::Ascending => is(State::Ascending),
            Self::Descending => is(State::Descending),
            Self::Selected => is(State::Selected),
            Self::Expanded => is(State::Expanded),
            Self::Collapsed => is(State::Expandable) && !is(State::Expanded),
        })
    }
}

fn passes(details: &ElementDetails, attribute: &Attribute, comparison: &Comparison) -> bool {
    if let Attribute::Property(_) = attribute {
        return details.properties.iter().any(|property| {
            let is_readable = !property.redacted && property.error.is_none();
            is_readable
                && comparison.holds_for_property(property.value.as_deref().unwrap_or("null"))
        });
    }
    let bindings = details
        .bindings
        .iter()
        .filter(|binding| binding.kind == BindingKind::Binding)
        .filter(|binding| *attribute == Attribute::Binding || binding.property == "Command");
    let paths = bindings.flat_map(|binding| {
        [&binding.path, binding.path.rsplit('.').next().unwrap_or_default()].map(str::to_owned)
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

    /// As in XAML, `true` is `True`, `100` is `100.0`, and `Red` is `#FFFF0000`.
    fn holds_for_property(&self, value: &str) -> bool {
        let is_same_number =
            matches!((value.parse::<f64>(), self.operand.parse::<f64>()), (Ok(a), Ok(b)) if a == b);
        let is_same_flag =
            matches!(value, "True" | "False") && value.eq_ignore_ascii_case(&self.operand);
        let is_same = is_same_number || is_same_flag || is_same_color(value, &self.operand);
        match self.operator {
            Operator::Equal if is_same => true,
            Operator::NotEqual if is_same => false,
            _ => self.holds(value),
        }
    }

    fn holds(&self, text: &str) -> bool {
        let (text, operand) = (text.trim(), self.operand.trim());
        let numbers = || text.parse::<f64>().ok().zip(operand.parse::<f64>().ok());
        let lowered = || text.to_lowercase().replace(&REDACTED.to_lowercase(), "\0");
        text != REDACTED
            && match self.operator {
                // The screen does not show an access key's underscore, and XAML does.
                Operator::Equal => {
                    text == operand
                        || (operand.contains('_') && text == operand.replacen('_', "", 1))
                }
                Operator::NotEqual => text != operand,
                Operator::Contains => lowered().contains(&operand.to_lowercase()),
                Operator::StartsWith => lowered().starts_with(&operand.to_lowercase()),
                Operator::EndsWith => lowered().ends_with(&operand.to_lowercase()),
                Operator::Less => numbers().is_some_and(|(a, b)| a < b),
                Operator::LessOrEqual => numbers().is_some_and(|(a, b)| a <= b),
                Operator::Greater => numbers().is_some_and(|(a, b)| a > b),
                Operator::GreaterOrEqual => numbers().is_some_and(|(a, b)| a >= b),
            }
    }
}

/// The probe gives a colour as `#AARRGGBB`. XAML has the names of CSS, and puts the alpha first.
fn is_same_color(value: &str, written: &str) -> bool {
    let Some(argb) = value.strip_prefix('#').filter(|digits| digits.len() == 8) else {
        return false;
    };
    let is_opaque_form = match written.strip_prefix('#') {
        Some(digits) if digits.len() == 8 => return digits.eq_ignore_ascii_case(argb),
        Some(digits) => matches!(digits.len(), 3 | 6),
        None if written.eq_ignore_ascii_case("Transparent") => return argb.starts_with("00"),
        None => csscolorparser::NAMED_COLORS.contains_key(written.into()),
    };
    is_opaque_form
        && csscolorparser::parse(written).is_ok_and(|color| {
            let [red, green, blue, alpha] = color.to_rgba8();
            argb.eq_ignore_ascii_case(&hex::encode([alpha, red, green, blue]))
        })
}

#[test]
fn a_color_matches_as_xaml_writes_it() {
    for written in ["DarkRed", "darkred", "#8B0000", "#ff8b0000"] {
        assert!(is_same_color("#FF8B0000", written), "{written}");
    }
    for written in ["Red", "8B0000", "#8B0000FF", "Transparent"] {
        assert!(!is_same_color("#FF8B0000", written), "{written}");
    }
    assert!(is_same_color("#FFFF0000", "#F00") && is_same_color("#00FFFFFF", "Transparent"));
}
