use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Request {
    scope_name: Option<String>,
    max_depth: u32,
    strict: bool,
    kinds: Vec<Kind>,
    inner: Vec<Request>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    IconCenter,
}

fn parsed(bytes: impl AsRef<[u8]>) -> Result<Request> {
    parse(bytes.as_ref(), Path::new("r.json"), UnknownKeys::Refused)
}

fn any_encoding() -> impl Strategy<Value = Encoding> {
    use Encoding::*;
    prop::sample::select(vec![Utf8, Utf8WithMark, Utf16Le, Utf16Be])
}

#[test]
fn every_way_to_write_it_reads_alike() {
    let clean = Request {
        scope_name: Some("7".into()),
        max_depth: 3,
        strict: true,
        kinds: vec![Kind::IconCenter],
        ..Default::default()
    };
    for text in [
        r#"{"scopeName": "7", "maxDepth": 3, "strict": true, "kinds": ["icon_center"]}"#,
        "// mine\r\n{\"$schema\": \"x\", \"ScopeName\": 7, /* deep */ \"MAX_DEPTH\": \"3\",\r\n \"Strict\": true, \"Kinds\": \"IconCenter\", \"inner\": null,}",
        "# mine\nscopeName: 7\nmax-depth: 3\nstrict: True\nkinds:\n  - icon_center\n",
    ] {
        assert_eq!(parsed(text).unwrap(), clean, "{text}");
    }
}

#[test]
fn a_mistake_has_its_place_and_a_next_step() {
    for (text, message, hint) in [
        (
            "{\n  \"scopeNmae\": 1}",
            "r.json:2:3: unknown key \"scopeNmae\"",
            "did you mean scopeName?",
        ),
        (
            "inner:\n  - maxDepth: -1",
            "r.json:2:15: expected a whole number that is not negative, and found \"-1\"",
            "correct the file",
        ),
        ("kinds: [x]", "r.json:1:9: unknown value \"x\"", "the values here are icon_center"),
        ("strict: true\nStrict: false", "r.json:1:1: duplicate field `strict`", "correct the file"),
        (
            "a: &a [1]\nb: *a",
            "r.json:2:4: aliases are not read",
            "write the value out, or quote it",
        ),
        (
            r#"{"scopeName": "C:\Apps"}"#,
            "r.json:1:18: Invalid escape",
            r"write a path with / or with \\",
        ),
        (" ", "r.json: it is empty", "correct the file"),
        ("\0\0\0", "r.json:1:1: this is not text", "save the file as UTF-8"),
    ] {
        let error = parsed(text).unwrap_err();
        assert_eq!(
            (error.message.as_str(), error.details.next_action.as_deref()),
            (message, Some(hint))
        );
    }
}

#[test]
fn nesting_ends_at_its_limit() {
    let nested = |depth: usize, start: &str| {
        parse::<serde::de::IgnoredAny>(
            format!("{start}{}{}", "[".repeat(depth), "]".repeat(depth)).as_bytes(),
            Path::new("r"),
            UnknownKeys::Refused,
        )
    };
    for start in ["", "# yaml\n"] {
        assert!(nested(64, start).is_ok());
        assert!(nested(65, start).unwrap_err().message.contains("more than 64 deep"));
        assert!(nested(100_000, start).is_err());
    }
}

proptest! {
    #[test]
    fn any_text_reads_back_in_any_encoding(name in "\\PC{0,12}", max_depth: u32, encoding in any_encoding()) {
        let request = Request { scope_name: Some(name), max_depth, ..Default::default() };
        prop_assert_eq!(parsed(encoding.encode(&serde_json::to_string_pretty(&request).unwrap())).unwrap(), request);
    }

    #[test]
    fn anything_else_is_an_invalid_file(text in "([\\[\\]{}:,\"#&*é\n -]|inner|kinds|1){0,16}") {
        if let Err(error) = parsed(text) {
            prop_assert_eq!(error.code, xamine_base::ErrorCode::InvalidFile);
        }
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    let read = |text: &str| {
        crate::parse::<Vec<u32>>(text.as_bytes(), "a.json".as_ref(), crate::UnknownKeys::Refused)
            .ok()
    };
    assert_eq!((read("[3.0, \"4\"]"), read("[3.5]")), (Some(vec![3, 4]), None));
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Step {
    #[serde(rename = "$place")]
    place: Place,
    #[serde(alias = "$text")]
    line: String,
    count: Option<u32>,
    policy: Vec<Step>,
}

fn recover(text: &str, strictness: Strictness) -> Recovered<Vec<Step>> {
    parse_with_recovery(text.as_bytes(), Path::new("r.yaml"), strictness)
}

#[test]
fn a_struct_knows_its_keys_and_may_be_written_as_text() {
    let read =
        recover("- click\n- count: ~\n  Line: fill\n- count: x\n  $text: a", Strictness::Strict);
    let steps = read.value.unwrap();
    assert_eq!(
        (&*steps[0].line, steps[0].place.of("line")),
        ("click", Position { line: 1, column: 3 })
    );
    assert_eq!(steps[1].place.keys().collect::<Vec<_>>(), ["line"]);
    assert_eq!(steps[1].place.of("line"), Position { line: 3, column: 3 });
    assert!(!steps[1].place.is_damaged && steps[2].place.is_damaged);
    assert_eq!(read.mistakes.len(), 2);
    assert_eq!(
        serde_json::to_string(&read.mistakes[1]).unwrap(),
        r#"{"place":"r.yaml:5:3","message":"unknown key \"$text\"","hint":"the keys here are line, count, policy"}"#
    );
}

#[test]
fn leniency_ends_at_the_strict_key() {
    let text = "- other: 1\n- polcy: 1\n- above: {policy: 1}\n- policy: {inside: 1}";
    let read = recover(text, Strictness::Lenient { except_key: "policy" });
    let lines = |mistakes: &[Mistake]| -> Vec<_> {
        mistakes.iter().map(|mistake| mistake.place.position.unwrap().line).collect()
    };
    assert_eq!((lines(&read.warnings), lines(&read.mistakes)), (vec![1], vec![2, 3, 4]));
}

proptest! {
    #[test]
    fn a_value_that_became_a_comment_is_a_mistake(name in "[a-zé0-9]{1,6}", gap in " {1,3}", end in "|\n|\r\nstrict: true") {
        let error = parsed(format!("# é\nmaxDepth: 1\nscopeName:{gap}#{name}{end}")).unwrap_err();
        let message = format!("r.json:3:1: scopeName has no value, because YAML takes \"#{name}\" for a comment");
        prop_assert_eq!(error.message, message);
        for harmless in [format!("# {name}"), format!("null #{name}"), format!("a #{name}"), format!("#{name}\n  a")] {
            let text = format!("scopeName:{gap}{harmless}{end}");
            prop_assert!(parsed(&text).is_ok(), "{}", text);
        }
    }
}
