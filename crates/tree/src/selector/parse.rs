use std::str::FromStr;

use serde::{Deserialize, de::IntoDeserializer};
use strum::VariantArray;
use winnow::{
    ascii::{digit1, hex_digit1, multispace0},
    combinator::{alt, delimited, opt, terminated},
    error::ParserError,
    prelude::*,
    token::{any, take_till, take_while},
};
use xamine_base::{
    Error, error,
    text::{is_name_char, nearest},
};

use super::*;

const MAX_NESTING: usize = 16;
const STRAY_WORD: &str = "a word follows the quoted text";
const NUMERIC_OPERATORS: [Operator; 4] =
    [Operator::Less, Operator::LessOrEqual, Operator::Greater, Operator::GreaterOrEqual];

/// What is wrong, and how much of the selector was left there.
#[derive(Debug)]
struct Mistake {
    remaining: usize,
    /// Absent when an alternative merely did not fit, and another may.
    message: Option<String>,
}

type Parsed<T> = Result<T, Mistake>;

impl ParserError<&str> for Mistake {
    type Inner = Self;

    fn from_input(input: &&str) -> Self {
        Self { remaining: input.len(), message: None }
    }

    fn is_backtrack(&self) -> bool {
        self.message.is_none()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

fn mistake<T>(input: &str, message: impl Into<String>) -> Parsed<T> {
    Err(Mistake { remaining: input.len(), message: Some(message.into()) })
}

fn expect<'s, T>(
    input: &mut &'s str,
    parser: impl Parser<&'s str, T, Mistake>,
    what: &str,
) -> Parsed<T> {
    opt(parser).parse_next(input)?.map_or_else(|| mistake(input, format!("expected {what}")), Ok)
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let source = source.trim();
        let mut input = source;
        let parsed = chain(&mut input, 0).and_then(|chain| match input.chars().next() {
            None => Ok(chain),
            Some(stray) => mistake(input, format!("unexpected {stray:?}")),
        });
        parsed.map(|chain| Self { source: source.to_owned(), chain }).map_err(|Mistake { remaining, message }| {
            let column = source[..source.len() - remaining].chars().count() + 1;
            let message = message.unwrap_or_else(|| "unexpected text".into());
            let hint = match message.as_str() {
                STRAY_WORD => "put the whole text inside the quotes, as in text=\"Save all\"",
                _ => "write a selector such as #name, Button.primary, text=Save or e14; `xamine help find` has them all",
            };
            error!(InvalidSelector, "{message}, at character {column} of {}", text::quote_short(source, 200))
                .hint(hint)
        })
    }
}

impl Selector {
    /// Moves the end of the text after `text=`, if that makes it one of `texts`.
    pub fn with_other_quotes(&self, texts: &[&str]) -> Option<String> {
        let (head, tail) =
            self.source.split_once("text=").filter(|(head, _)| !head.ends_with('['))?;
        let is_quoted = tail.starts_with(['"', '\'']);
        let tail = if is_quoted { tail.replacen(&tail[..1], "", 2) } else { tail.to_owned() };
        let inner_ends =
            tail.rmatch_indices([' ', ':', '[']).map(|(end, _)| end).filter(|_| !is_quoted);
        let end = std::iter::once(tail.len())
            .chain(inner_ends)
            .find(|end| texts.contains(&&tail[..*end]))?;
        let requoted = format!("{head}text={}{}", text::quote(&tail[..end]), &tail[end..]);
        let has_moved = !self.operands().iter().any(|operand| *operand == tail[..end]);
        (has_moved && requoted.parse::<Self>().is_ok()).then_some(requoted)
    }
}

fn chain(input: &mut &str, nesting: usize) -> Parsed<Chain> {
    if nesting > MAX_NESTING {
        return mistake(input, format!("selectors nest at most {MAX_NESTING} deep"));
    }
    let mut links = Vec::new();
    let mut relation = Relation::Descendant;
    loop {
        multispace0.parse_next(input)?;
        links.push(Link { relation, tests: compound(input, nesting)? });
        let spaced = !multispace0.parse_next(input)?.is_empty();
        relation = match opt(alt(('>', '\\'))).parse_next(input)? {
            Some(_) => Relation::Child,
            None if spaced && !input.is_empty() && !input.starts_with(')') => Relation::Descendant,
            None => return Ok(links),
        };
    }
}

fn compound(input: &mut &str, nesting: usize) -> Parsed<Vec<Test>> {
    let head = alt((
        |input: &mut &str| text_shorthand(input, nesting),
        '*'.value(Test::Any),
        word.map(type_or_ref),
    ));
    let mut tests = Vec::from_iter(opt(head).parse_next(input)?);
    while let Some(mark) = opt(alt(('#', '.', '[', ':'))).parse_next(input)? {
        tests.push(match mark {
            '#' => Test::Name(expect(input, name, "a name after #")?),
            '.' => Test::Class(expect(input, name, "a class after the dot")?),
            '[' => attribute(input)?,
            _ => pseudo_class(input, nesting)?,
        });
    }
    if tests.is_empty() {
        return mistake(input, "expected a ref, type, #name, .class, text=, [attribute] or :state");
    }
    Ok(tests)
}

fn type_or_ref(word: &str) -> Test {
    let number = word.strip_prefix('e').and_then(|digits| digits.parse().ok());
    number.map_or_else(|| Test::Type(word.to_owned()), |number| Test::Ref(ElementId(number)))
}

/// Unquoted, the text runs to the end of the selector, spaces and all.
fn text_shorthand(input: &mut &str, nesting: usize) -> Parsed<Test> {
    "text".parse_next(input)?;
    let operator = operator.parse_next(input)?;
    let operand = operand(input, |c| nesting > 0 && c == ')')?;
    // Only a quoted text has anything after it. No type starts in lower case.
    let next = input.trim_start();
    let word = next.split(|c| !is_name_char(c)).next().unwrap_or_default();
    let is_joined = next.len() == input.len() && !word.is_empty();
    if is_joined
        || (word.starts_with(char::is_lowercase)
            && matches!(type_or_ref(word), Test::Type(_))
            && !word.starts_with("text"))
    {
        return mistake(next, STRAY_WORD);
    }
    Ok(Test::Attribute(Attribute::Text, Comparison { operator, operand }))
}

fn attribute(input: &mut &str) -> Parsed<Test> {
    let at_key = *input;
    let key = delimited(multispace0, take_while(1.., |c| is_name_char(c) || c == '.'), multispace0);
    let key = expect(input, key, "an attribute or property name")?;
    let operator =
        expect(input, terminated(operator, multispace0), "one of = != *= ^= $= < <= > >=")?;
    let at_operand = *input;
    let operand = operand(input, |c| c == ']')?;
    expect(input, (multispace0, ']'), "]")?;
    if NUMERIC_OPERATORS.contains(&operator) && operand.parse::<f64>().is_err() {
        return mistake(at_operand, "expected a number");
    }
    let attribute = match key {
        "role" if operator != Operator::Equal => {
            return mistake(at_key, "a role is compared with =");
        }
        "role" => {
            let role: Result<Role, serde::de::value::Error> =
                Role::deserialize(operand.as_str().into_deserializer());
            return role.map(Test::Role).or_else(|error| {
                mistake(at_operand, error.to_string().replace("variant", "role"))
            });
        }
        _ if key.starts_with(char::is_lowercase) => {
            let known = "type, text, value, label, placeholder, invalid, row, column, role, binding, command, icon, handler, or a property";
            key.parse()
                .or_else(|_| mistake(at_key, format!("unknown attribute {key}; use {known}")))?
        }
        _ => Attribute::Property(key.to_owned()),
    };
    Ok(Test::Attribute(attribute, Comparison { operator, operand }))
}

fn pseudo_class(input: &mut &str, nesting: usize) -> Parsed<Test> {
    let at_name = *input;
    let name = expect(input, word, "a state after the colon")?;
    if let Ok(state) = name.parse() {
        return Ok(Test::State(state));
    }
    let functions = ["nth", "has", "not", "near"];
    if !functions.contains(&name) {
        let known = ElementState::VARIANTS.iter().map(<&str>::from).chain(functions);
        let suggestion = nearest(name, known)
            .map(|near| format!(" (did you mean :{near}?)"))
            .unwrap_or_default();
        return mistake(at_name, format!("unknown state :{name}{suggestion}"));
    }
    expect(input, ('(', multispace0), "(")?;
    let test = match name {
        "nth" => {
            let position = digit1.parse_to().verify(|n: &usize| *n > 0);
            Test::Nth(expect(input, position, "a position, counted from 1")?)
        }
        "has" => Test::Has(chain(input, nesting + 1)?),
        "near" => Test::Near(chain(input, nesting + 1)?),
        _ => Test::Not(chain(input, nesting + 1)?),
    };
    expect(input, (multispace0, ')'), ")")?;
    Ok(test)
}

fn operator(input: &mut &str) -> Parsed<Operator> {
    use Operator::*;
    alt((
        "=".value(Equal),
        "!=".value(NotEqual),
        "*=".value(Contains),
        "^=".value(StartsWith),
        "$=".value(EndsWith),
        "<=".value(LessOrEqual),
        ">=".value(GreaterOrEqual),
        "<".value(Less),
        ">".value(Greater),
    ))
    .parse_next(input)
}

fn operand(input: &mut &str, ends: impl Fn(char) -> bool) -> Parsed<String> {
    let bare = take_till(1.., ends).map(|text: &str| text.trim().to_owned());
    expect(input, alt((quoted, bare)), "a value")
}

fn word<'s>(input: &mut &'s str) -> Parsed<&'s str> {
    take_while(1.., is_name_char).parse_next(input)
}

fn name(input: &mut &str) -> Parsed<String> {
    alt((quoted, word.map(str::to_owned))).parse_next(input)
}

fn quoted(input: &mut &str) -> Parsed<String> {
    let quote = alt(('"', '\'')).parse_next(input)?;
    let mut text = String::new();
    loop {
        match expect(input, any, "the closing quote")? {
            '\\' => text.push(escape(input)?),
            c if c == quote => return Ok(text),
            c => text.push(c),
        }
    }
}

fn escape(input: &mut &str) -> Parsed<char> {
    let code_point = delimited("u{", hex_digit1, '}')
        .verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    // An unknown escape keeps its backslash, as in a Windows path.
    let known =
        alt((code_point, 'n'.value('\n'), 'r'.value('\r'), 't'.value('\t'), '"', '\'', '\\'));
    Ok(opt(known).parse_next(input)?.unwrap_or('\\'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_after_a_quoted_text_gets_a_hint_about_quotes() {
        for stray in ["text=\"Save\" all", "Button text='Save'All"] {
            let hint = stray.parse::<Selector>().unwrap_err().details.next_action.unwrap();
            assert!(hint.contains("inside the quotes"), "{stray}");
        }
        for sound in ["text=Save all", "text='Row' Button", "text='Row' text=Open", "text='Row' e4"]
        {
            assert!(sound.parse::<Selector>().is_ok(), "{sound}");
        }
    }

    #[test]
    fn quotes_are_moved_to_fit_a_text_on_the_screen() {
        let moved = |source: &str| {
            source.parse::<Selector>().unwrap().with_other_quotes(&["Save All", "Open"])
        };
        assert_eq!(moved("text='Save' All").unwrap(), "text=\"Save All\"");
        assert_eq!(moved("text=Open Button").unwrap(), "text=\"Open\" Button");
        assert_eq!(moved("Menu text=Open:nth(2)").unwrap(), "Menu text=\"Open\":nth(2)");
        assert_eq!(
            [moved("text=Open"), moved("text='Open' Button"), moved("text=Open all")],
            [None, None, None]
        );
    }
}
