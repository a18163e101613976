//! Tells a value in another format from another value.

use itertools::Itertools;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// The case, the spaces, a mask's signs, or the form of a number or a date differ.
    Reformatted,
    Different,
}

pub fn likeness(entered: &str, held: &str) -> Likeness {
    let lines = |text: &str| text.replace("\r\n", "\n");
    if lines(entered) == lines(held) {
        return Likeness::Same;
    }
    let (entered, held) = (entered.trim().to_lowercase(), held.trim().to_lowercase());
    let is_same = match (is_bare_number(&entered), numbers(&entered), numbers(&held)) {
        _ if entered == held => true,
        (true, own, theirs) if !theirs.is_empty() => {
            own.iter().any(|number| theirs.contains(number))
        }
        _ => has_only_signs_added(&entered, &held) || is_same_moment(&entered, &held),
    };
    if is_same { Likeness::Reformatted } else { Likeness::Different }
}

/// Whether both are numbers, and not the same one.
pub fn is_another_number(entered: &str, held: &str) -> bool {
    is_bare_number(entered)
        && is_bare_number(held)
        && likeness(entered, held) == Likeness::Different
}

/// Whether a field that went from `before` to `after` took all of `typed`. `replaces` says that it had a selection.
pub fn took_typing(typed: &str, before: &str, after: &str, replaces: bool) -> bool {
    let occurs_anew = |form: &dyn Fn(&str) -> String| {
        let typed = form(typed);
        let count = |text: &str| {
            let text = form(text);
            text.char_indices().filter(|(start, _)| text[*start..].starts_with(&typed)).count()
        };
        !typed.is_empty() && count(after) > if replaces { 0 } else { count(before) }
    };
    // A mask puts its own signs between the typed characters.
    typed.is_empty()
        || occurs_anew(&|text| text.to_lowercase())
        || (signs(after) >= signs(typed) && occurs_anew(&|text| figures(&text.to_lowercase())))
}

fn figures(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn signs(text: &str) -> usize {
    text.chars().filter(|c| !c.is_alphanumeric()).count()
}

/// An emptied mask shows nothing but its signs.
fn has_only_signs_added(entered: &str, held: &str) -> bool {
    figures(entered) == figures(held)
        && signs(held) >= signs(entered)
        && (entered.is_empty() || !figures(entered).is_empty())
        && (!is_bare_number(held) || !is_bare_number(entered))
}

fn is_bare_number(text: &str) -> bool {
    !text.contains(char::is_alphabetic) && !numbers(text).is_empty()
}

/// Lists the numbers that a text can mean, with a point or a comma as its decimal sign. A currency or a unit may
/// stand around it. Each number is written in one way, so that no long one is rounded.
fn numbers(text: &str) -> Vec<String> {
    let Some((first, last)) =
        text.find(|c: char| c.is_ascii_digit()).zip(text.rfind(|c: char| c.is_ascii_digit()))
    else {
        return Vec::new();
    };
    let start = if text[..first].ends_with(['.', ',']) { first - 1 } else { first };
    let is_negative =
        text[..start].contains(['-', '−']) || (text.starts_with('(') && text.ends_with(')'));
    let read = |(decimal, group): (char, char)| {
        let (whole, fraction) =
            text[start..=last].split_once(decimal).unwrap_or((&text[start..=last], ""));
        let groups =
            whole.split(|c: char| c == group || c == '\'' || c.is_whitespace()).collect_vec();
        let is_grouped = groups.len() == 1
            || (groups[0].len() <= 3 && groups[1..].iter().all(|own| own.len() == 3));
        let whole = groups.concat();
        if !is_grouped || !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
            return None;
        }
        let digits =
            format!("{}.{}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        Some(if is_negative && digits != "." { format!("-{digits}") } else { digits })
    };
    [('.', ','), (',', '.')].into_iter().filter_map(read).collect()
}

/// A date may have its parts in any order, and a date or a time may gain parts that are zero.
fn is_same_moment(entered: &str, held: &str) -> bool {
    let parts = |text: &str| -> Option<Vec<u32>> {
        let text = text.strip_suffix(" 12:00:00 am").unwrap_or(text);
        let groups = text.split(['-', '/', '.', ':', ' ', 't']).filter(|group| !group.is_empty());
        let mut parts: Vec<u32> = groups.map(|group| group.parse().ok()).collect::<Option<_>>()?;
        while parts.pop_if(|last| *last == 0).is_some() {}
        if let Some(date) = parts.get_mut(..3).filter(|date| date.iter().any(|part| *part > 999)) {
            date.sort_unstable();
            return Some(parts);
        }
        text.contains(':').then_some(parts)
    };
    parts(entered).is_some_and(|own| Some(own) == parts(held))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_format_is_not_another_value() {
        for (entered, held) in [
            ("abc", "ABC"),
            (" abc ", "abc"),
            ("007", "7"),
            ("12.5", "$12.50"),
            ("1234.5", "1.234,50 €"),
            ("-5", "(5.00)"),
            ("5", "5 kg"),
            ("654321", "654-321"),
            ("123 456", "123-456"),
            ("", "___-___"),
            ("2030-12-31", "12/31/2030"),
            ("2030-12-31", "31.12.2030 00:00:00"),
            ("7:05", "07:05:00"),
            ("5551234567", "(555) 123-4567"),
            (".5", "0.50"),
        ] {
            assert_eq!(likeness(entered, held), Likeness::Reformatted, "{entered} and {held}");
        }
        assert_eq!(likeness("a\nb", "a\r\nb"), Likeness::Same);
    }

    #[test]
    fn a_cut_clamped_or_completed_value_is_another() {
        for (entered, held) in [
            ("abcdef", "abc"),
            ("500", "100"),
            ("Oak", "Oakum"),
            ("1.5", "15"),
            ("1,5", "15"),
            ("15", "1.5"),
            ("-5", "5"),
            ("5", "-5"),
            ("a b", "ab"),
            ("hello!", "hello"),
            ("12.345", "12.35"),
            ("a1b2", "12"),
            ("2035-05-05", "2030-01-01"),
            ("17:45", "17:00:00"),
            ("abc", ""),
            ("!", "?"),
            ("a1", "1"),
            ("12345678901234567890", "12345678901234567000"),
        ] {
            assert_eq!(likeness(entered, held), Likeness::Different, "{entered} and {held}");
        }
    }

    #[test]
    fn typing_must_add_all_its_text() {
        assert!(took_typing("ab", "ab", "abab", false) && took_typing("aa", "a", "aaa", false));
        assert!(
            took_typing("1234", "___-___", "123-4__", false) && took_typing("ab", "ab", "ab", true)
        );
        assert!(!took_typing("ab", "abc", "abca", false) && !took_typing("c", "abc", "abc", false));
        assert!(!took_typing("a1b2", "7", "712", false) && !took_typing("a b", "", "ab", false));
    }

    proptest! {
        #[test]
        fn any_texts_compare(entered in "[0-9a-b.,:/ (€−-]{0,12}", held in "[0-9a-b.,:/ )€-]{0,12}") {
            prop_assert_eq!(likeness(&entered, &entered), Likeness::Same);
            prop_assert!(likeness(&entered, &held) != Likeness::Same || entered == held);
        }

        #[test]
        fn other_whole_numbers_are_different(one: i32, other: i32) {
            prop_assert_eq!(likeness(&one.to_string(), &other.to_string()) == Likeness::Different, one != other);
        }

        #[test]
        fn a_cut_text_is_different(text in "[a-z0-9]{0,8}[a-z]", kept in 0usize..9) {
            prop_assume!(kept < text.len());
            prop_assert_eq!(likeness(&text, &text[..kept]), Likeness::Different);
        }
    }
}
