//! Tests of the compiler, from a file's text to its plan or its mistakes.

use std::path::Path;

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};
use strum::VariantArray;
use xamine_commands::{
    Invocation,
    act::{Click, Fill, Select},
    experiment::frames::Frames,
};

use super::{Inputs, compile, invocation_of};
use crate::{
    plan::{Plan, Work},
    request::{Action, Step},
};

fn compiled(text: &str) -> Result<Plan, Vec<String>> {
    let inputs = Inputs { name: "a".into(), folder: "/out/a".into(), ..Default::default() };
    compile(text.as_bytes(), Path::new("a"), Path::new("/base"), &inputs)
        .map_err(|mistakes| mistakes.iter().map(ToString::to_string).collect())
}

#[track_caller]
fn refused(request: Value, said: &str) {
    let mistakes = compiled(&request.to_string()).err().unwrap_or_default();
    assert!(mistakes.iter().any(|mistake| mistake.contains(said)), "no {said:?} in {mistakes:#?}");
}

#[test]
fn every_mistake_is_reported_once_with_its_place() {
    let text = "\
timeoutMs: soon
variables: { who: Ada }
fragments:
  - { name: loop, steps: [{ action: use_fragment, fragment: loop }] }
steps:
  - { action: clik, selector: '#a' }
  - { action: click, selctor: '#a' }
  - { action: click, selector: 'Button[', expected: x }
  - { action: fill, selector: '#a', text: '${whoo}', topLevelAlias: side }
  - { action: use_fragment, fragment: loop }
  - { action: drag, selector: '#a', direction: lft, durationMs: 300 }
  - action: retry_until
    selector: '#a'
    waitCondition: { kind: value, comparison: less_than, expected: few }
    steps: ['click #a']
  - launch .
";
    let places: Vec<_> = compiled(text)
        .unwrap_err()
        .iter()
        .map(|mistake| mistake.split([';', ',']).next().unwrap().to_owned())
        .collect();
    let expected = [
        "a:1:12: expected a whole number that is not negative",
        "a:4:51: fragments use each other in a circle: loop > loop",
        "a:6:15: unknown value \"clik\"",
        "a:7:22: unknown key \"selctor\"",
        "a:8:22: expected an attribute or property name",
        "a:8:43: click takes no expected",
        "a:9:37: there is no variable \"whoo\"",
        "a:9:54: there is no alias \"side\"",
        "a:11:37: direction cannot be \"lft\"",
        "a:12:5: retry_until needs maxAttempts",
        "a:14:5: the expected value is not a number",
        "a:15:13: click is inside a retry",
        "a:16:5: launch cannot be a workflow step",
    ];
    assert_eq!(places, expected);
}

#[test]
fn each_limit_holds_at_its_value_and_not_past_it() {
    let many = |count: usize, step: Value| Value::from(vec![step; count]);
    let retry = |attempts: u32, steps: Value| json!({ "action": "retry_until", "selector": "#a", "waitCondition": "visible", "maxAttempts": attempts, "steps": steps });
    let nested = |depth: usize| {
        (0..depth).fold(json!("snapshot"), |inner, _| json!({ "action": "if", "selector": "#a", "waitCondition": "visible", "then": [inner] }))
    };
    let names = |count: usize| (0..count).map(|number| format!("n{number}"));
    let fragments =
        |count: usize, parameters: usize| {
            Vec::from_iter(names(count).map(
                |name| json!({ "name": name, "parameters": Vec::from_iter(names(parameters)) }),
            ))
        };
    let requests: [(&dyn Fn(usize) -> Value, _, _); 10] = [
        (&|n| json!({ "steps": many(n, json!("snapshot")) }), 256, "over 256 steps"),
        (&|n| json!({ "steps": [nested(n)] }), 8, "nest at most 8"),
        (&|n| json!({ "steps": [retry(8, many(n, json!("snapshot")))] }), 63, "limit of 512"),
        (&|n| json!({ "steps": [retry(n as u32, json!(["snapshot"]))] }), 10, "from 1 to 10"),
        (&|n| json!({ "steps": many(n, retry(8, json!(["snapshot"]))) }), 8, "retry iterations"),
        (
            &|n| json!({ "captureAfterEachStep": true, "steps": many(n, json!("snapshot")) }),
            64,
            "pictures",
        ),
        (&|n| json!({ "fragments": fragments(n, 0), "steps": ["snapshot"] }), 32, "fragments"),
        (&|n| json!({ "fragments": fragments(1, n), "steps": ["snapshot"] }), 16, "parameters"),
        (
            &|n| json!({ "variables": names(n).map(|name| (name, json!(1))).collect::<Value>(), "steps": ["snapshot"] }),
            64,
            "variables",
        ),
        (&|n| json!({ "timeoutMs": n, "steps": ["snapshot"] }), 300_000, "to 300000"),
    ];
    for (request, limit, said) in requests {
        assert_eq!(compiled(&request(limit).to_string()).err(), None);
        refused(request(limit + 1), said);
    }
    let doubling = (0..30).map(|level| json!({ "name": format!("f{level}"), "steps": many(9, json!({ "action": "use_fragment", "fragment": format!("f{}", level + 1) })) }));
    refused(
        json!({ "fragments": Vec::from_iter(doubling), "steps": [{ "action": "use_fragment", "fragment": "f0" }] }),
        "over 256 steps",
    );
}

#[test]
fn a_step_that_would_not_do_what_it_says_is_refused() {
    refused(json!({ "steps": ["screenshot --out flow.json"] }), "must end in .png");
    refused(
        json!({ "steps": [{ "action": "wait_for_dialog", "waitCondition": "top_level_closed" }] }),
        "only waits for a dialog to open",
    );
}

#[test]
fn a_policy_refuses_before_anything_runs() {
    let under = |mut policy: Value, step: Value| {
        policy["ownedEvidenceRoot"] = json!("owned");
        json!({ "outputDirectory": "owned/run", "evidence": { "policy": policy }, "steps": [step] })
    };
    let swipe = json!({ "action": "swipe", "selector": "#a", "direction": "left" });
    for step in ["click #a", "frames 'click #a'", "set #a Width 1", "picker cancel"] {
        refused(
            under(json!({ "allowedActions": ["invoke", "frames"] }), json!(step)),
            "the policy does not allow",
        );
    }
    refused(
        under(json!({ "allowedActions": ["swipe"], "allowGestures": true }), swipe.clone()),
        "does not allow gestures",
    );
    refused(
        under(json!({ "allowedActions": ["custom_action"] }), json!("action #a zero")),
        "the custom action \"zero\"",
    );
    refused(under(json!({}), json!("screenshot --out owned/run/../a.png")), "inside the run's");
    refused(under(json!({}), json!("audit --out owned/run/a.json")), "cannot redact");
    refused(under(json!({}), json!("clipboard")), "the policy does not allow clipboard");
    refused(under(json!({}), json!("window close")), "the policy does not allow window");
    refused(under(json!({}), json!("act 'click #a'")), "further steps");
    refused(under(json!({}), json!("find #a --session other")), "cannot leave");
    refused(under(json!({ "networkUpload": true }), json!("snapshot")), "cannot be enabled");
    refused(
        json!({ "outputDirectory": "owned", "evidence": { "policy": { "ownedEvidenceRoot": "owned" } }, "steps": ["snapshot"] }),
        "must be inside",
    );
    for (policy, step) in [
        (
            json!({ "allowedActions": ["swipe"], "allowGestures": true, "allowDestructiveActions": true }),
            swipe,
        ),
        (json!({}), json!("action #a")),
    ] {
        assert_eq!(compiled(&under(policy, step).to_string()).err(), None);
    }
}

#[track_caller]
fn invocations(request: Value) -> Vec<Invocation> {
    let command = |work| match work {
        Work::Command(invocation) => invocation,
        other => panic!("{other:?} is not a command"),
    };
    compiled(&request.to_string())
        .unwrap()
        .nodes
        .into_iter()
        .map(|node| command(node.work))
        .collect()
}

#[test]
fn a_wrong_value_is_reported_by_its_key_and_at_its_key() {
    let steps = [
        ("distancePercentage", "action: drag, direction: left, distancePercentage: 900"),
        ("distancePercentage", "action: drag, destinationSelector: b, distancePercentage: 9"),
        ("direction", "action: swipe, direction: sideways"),
        ("durationMs", "action: swipe, direction: left, durationMs: 1"),
        ("durationMs", "action: long_press, durationMs: 9000"),
        ("durationMs", "action: wait, durationMs: 60001"),
        ("motionProfile", "action: drag, direction: left, execution: { motionProfile: bumpy }"),
        ("motionProfile", "action: click, execution: { motionProfile: linear }"),
        ("clickCount", "action: click, execution: { clickCount: 9 }"),
        ("button", "action: click, execution: { button: side }"),
        ("button", "action: hover, execution: { button: left }"),
        ("strategy", "action: invoke, execution: { strategy: magic }"),
        ("modifiers", "action: click, modifiers: Hyper"),
        ("keyModifiers", "action: press, key: A, keyModifiers: Hyper"),
        ("key", "action: press, key: Nope"),
        ("inputKey", "action: key_down, inputKey: Nope"),
        ("y", "action: scroll, y: 1e13"),
        (
            "value",
            "action: validate_mutation, mutation: { kind: remove_resource, resourceKey: a, value: b }",
        ),
        ("clickCount", "action: validate_action, inputAction: click, execution: { clickCount: 0 }"),
        (
            "pollIntervalMs",
            "action: click, verify: { pollIntervalMs: 1, condition: visible, also: [{ condition: enabled }] }",
        ),
    ];
    let requests = [
        ("ttlMs", "pickerResult: { result: cancelled, ttlMs: 1 }"),
        ("states", "name: a\nstates: [sleepy]"),
        ("scaling", "launch: { command: a, scaling: 9 }"),
        ("timeoutMs", "launch: { command: a, timeoutMs: 0 }"),
        ("timeoutMs", "build: { projectPath: a, timeoutMs: 0 }"),
        ("defaultFrameOffsetsMs", "defaultFrameOffsetsMs: [10001]"),
    ];
    let steps = steps.map(|(key, keys)| {
        let selector = if keys.starts_with("action: wait") { "" } else { "selector: a, " };
        (key, format!("steps: [{{ {selector}{keys} }}]"))
    });
    let requests = requests.map(|(key, keys)| (key, format!("{keys}\nsteps: [click a]")));
    for (key, text) in steps.into_iter().chain(requests) {
        let mistakes = compiled(&text).unwrap_err();
        let (line, column) = (1..)
            .zip(text.lines())
            .find_map(|(number, line)| Some((number, line.find(&format!("{key}:"))? + 1)))
            .unwrap();
        let [mistake] = mistakes.as_slice() else { panic!("{text}: {mistakes:#?}") };
        assert!(
            mistake.starts_with(&format!("a:{line}:{column}: "))
                && mistake.contains(key)
                && !mistake.contains("--"),
            "{text}: {mistake}"
        );
    }
}

#[test]
fn a_policy_judges_an_action_and_its_line_alike() {
    // Each row has an action's keys, the same step as a line, and every name that allows it.
    let spellings = [
        ("click, selector: a", "click a", "click"),
        ("invoke, selector: a", "invoke a", "invoke"),
        ("select, selector: a, text: b", "select a b", "select"),
        ("toggle, selector: a", "toggle a", "toggle"),
        ("expand, selector: a", "expand a", "expand"),
        ("collapse, selector: a", "collapse a", "collapse"),
        ("focus, selector: a", "focus a", "focus"),
        ("hover, selector: a", "hover a", "hover"),
        ("fill, selector: a, text: b", "fill a b", "fill type_text"),
        ("clear_text, selector: a", "fill a ''", "clear_text fill type_text"),
        ("type_text, selector: a, text: b", "type a b", "key_text type type_text"),
        ("key_text, selector: a, text: b", "type a b", "key_text type type_text"),
        ("press, key: A", "press A", "press"),
        ("key_down, key: A", "press A:down", "key_down press"),
        ("key_up, key: A", "press A:up", "key_up press"),
        ("move, selector: a", "pointer move a", "move pointer pointer_move"),
        ("pointer_move, selector: a", "pointer move a", "move pointer pointer_move"),
        ("pointer_down, selector: a", "pointer down a", "pointer pointer_down"),
        ("pointer_up, selector: a", "pointer up a", "pointer pointer_up"),
        ("scroll, selector: a", "scroll a", "scroll"),
        ("drag, selector: a, direction: up", "drag a --direction up", "drag"),
        ("swipe, selector: a, direction: up", "swipe a --direction up", "swipe"),
        ("long_press, selector: a", "hold a", "hold long_press press_and_hold"),
        ("press_and_hold, selector: a", "hold a", "hold long_press press_and_hold"),
        ("custom_action, selector: a, customActionName: go", "action a go", "action custom_action"),
    ];
    let inputs = Action::VARIANTS.iter().filter(|action| action.is_input());
    let tested = spellings.iter().map(|(keys, ..)| keys.split(',').next().unwrap().to_owned());
    assert_eq!(tested.sorted().collect_vec(), inputs.map(Action::to_string).sorted().collect_vec());

    let names =
        spellings.iter().flat_map(|(.., names)| names.split(' ')).sorted().dedup().collect_vec();
    for (keys, line, expected) in spellings {
        for step in [format!("{{ action: {keys} }}"), format!("\"{line}\"")] {
            let allows = |name: &&&str| {
                let policy = format!(
                    "ownedEvidenceRoot: owned, allowedActions: [{name}], allowedCustomActions: [go]"
                );
                let gestures = "allowGestures: true, allowDestructiveActions: true";
                compiled(&format!(
                    "evidence: {{ policy: {{ {policy}, {gestures} }} }}\nsteps: [{step}]"
                ))
                .is_ok()
            };
            assert_eq!(names.iter().filter(allows).join(" "), expected, "{step}");
        }
    }
}

#[test]
fn a_variable_can_be_an_option_s_value_and_never_an_option() {
    let steps = json!(["click #a --count ${two} --window ${help}", "select --force #a ${help}"]);
    let commands = invocations(json!({ "variables": { "two": 2, "help": "-h" }, "steps": steps }));
    assert_eq!(
        (commands[0].downcast::<Click>().unwrap().count, commands[0].options.window.as_deref()),
        (2, Some("-h"))
    );
    let select = commands[1].downcast::<Select>().unwrap();
    assert_eq!((select.item.as_deref(), select.options.force), (Some("-h"), true));
    for line in ["click #a ${v}", "frames 'click #a ${v}'"] {
        refused(
            json!({ "variables": { "v": "--force" }, "steps": [line] }),
            "unexpected argument '--force'",
        );
    }
    refused(json!({ "variables": { "v": "-h" }, "steps": ["${v}"] }), "there is no command \"-h\"");
}

#[test]
fn a_step_from_no_file_has_no_variables() {
    let step =
        Step { action: Some(Action::Fill), text: Some("${a} $${b}".into()), ..Default::default() };
    assert_eq!(invocation_of(&step).unwrap().downcast::<Fill>().unwrap().text, "${a} $${b}");
}

#[test]
fn a_name_that_yaml_takes_for_a_comment_is_a_mistake() {
    for step in [
        "action: fill\n    selector: #max\n    text: a",
        "action: fill\n    selector: '#a'\n    text: #ff0000",
        "action: click\n    selector: Button #save",
        "{ action: click, selector: #save }",
        "click #go",
        "snapshot #panel",
        "fill '#color' #ff0000",
        "line: fill #name Ada",
        "#go",
    ] {
        let mistakes = compiled(&format!("steps:\n  - {step}\n")).err().unwrap_or_default();
        assert!(matches!(&mistakes[..], [only] if only.contains("quotes")), "{step}: {mistakes:?}");
    }
    for step in [
        "click '#go' # then",
        "click '#go' #then it saves",
        "\"click #go\" #note",
        "action: fill\n    selector: null\n    text: a\n    timeoutMs: 9 #short",
    ] {
        assert_eq!(compiled(&format!("steps:\n  - {step}\n")).err(), None, "{step}");
    }
}

#[test]
fn expanded_text_is_limited() {
    let nested = |depth: usize| {
        let fragments = (0..depth).map(|level| {
            let inner = json!({ "action": "use_fragment", "fragment": format!("f{}", level + 1), "arguments": { "p": "${p}".repeat(40) } });
            let step = if level + 1 == depth { json!("fill #a ${p}") } else { inner };
            json!({ "name": format!("f{level}"), "parameters": ["p"], "steps": [step] })
        });
        json!({ "fragments": fragments.collect_vec(), "steps": [{ "action": "use_fragment", "fragment": "f0", "arguments": { "p": "0123456789" } }] })
    };
    assert!(compiled(&nested(3).to_string()).is_ok());
    let repeated = json!({ "variables": { "v": "a".repeat(1 << 16) }, "steps": [format!("fill #a {}", "${v}".repeat(1 << 16))] });
    for request in [nested(7), repeated] {
        let mistakes = compiled(&request.to_string()).err().unwrap_or_default();
        assert!(
            matches!(&mistakes[..], [only] if only.contains("over 16 MiB of text")),
            "{mistakes:?}"
        );
    }
}

#[test]
fn a_quoted_word_or_a_help_option_is_a_line_s_value() {
    for (word, text) in [("-h", "-h"), ("--help", "--help"), ("'--force'", "--force")] {
        let commands = invocations(json!({ "steps": [format!("fill #a {word}")] }));
        let fill = commands[0].downcast::<Fill>().unwrap();
        assert_eq!((fill.text.as_str(), fill.options.force), (text, false));
    }
}

proptest! {
    #[test]
    fn a_variable_is_only_ever_text(value in "(--|-|h|help|force|\\$\\{v\\}|\"|'| |=|\\]|\\\\|é|\u{e000}){0,5}") {
        let steps = json!([
            "fill #a ${v}",
            "fill #a ${v} --strategy native",
            "frames 'fill #a ${v}'",
            { "action": "fill", "selector": { "text": "${v}" }, "text": "${v}" },
        ]);
        for invocation in invocations(json!({ "variables": { "v": value }, "steps": steps })) {
            let filmed = invocation.downcast::<Frames>().and_then(|frames| frames.action.as_ref());
            let fill = filmed.unwrap_or(&invocation).downcast::<Fill>().unwrap();
            prop_assert_eq!((&fill.text, fill.options.force), (&value, false));
        }
    }

    #[test]
    fn any_step_compiles_or_is_refused_with_a_place(step in prop::collection::btree_map(
        "action|selector|text|x|y|steps|then|verify|line|waitCondition|inputAction|key|optional",
        prop::sample::select(vec![json!("click"), json!("if"), json!("validate_action"), json!("#a"), json!(1), json!(true), json!([]), json!({}), json!(null)]),
        0..5,
    )) {
        let mistakes = compiled(&json!({ "steps": [step] }).to_string()).map(|plan| assert_eq!(plan.nodes.len(), 1)).err();
        prop_assert!(mistakes.is_none_or(|all| !all.is_empty() && all.iter().all(|mistake| mistake.starts_with("a:1:"))));
    }

    #[test]
    fn a_recorded_word_reads_back(word in "(\"|'|\\\\| |\n|#|=|a|--){0,6}") {
        prop_assert_eq!(xamine_base::words::split(&format!("x {}", xamine_base::words::quoted_word(&word))).unwrap(), ["x".to_owned(), word]);
    }
}
