//! The compiler, with the real commands behind it.

use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{
    Inputs, compile,
    plan::{Node, Plan, Work},
    run::Steps,
};

fn compiled(text: &str) -> Result<Plan, Vec<String>> {
    let inputs = Inputs { name: "a".into(), folder: "/out/a".into(), ..Default::default() };
    compile(text.as_bytes(), Path::new("a"), Path::new("/base"), &inputs, &Steps)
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
        "a:11:7: invalid value 'lft' for '--direction <DIRECTION>' [possible values: left",
        "a:12:5: retry_until needs maxAttempts",
        "a:14:5: the expected value is not a number",
        "a:15:13: click is inside a retry",
        "a:16:5: launch is no step",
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

proptest! {
    #[test]
    fn a_variable_is_only_ever_text(value in "(--|-|force|\\$\\{v\\}|\"|'| |\\]|\\\\|é){1,5}") {
        let steps = json!(["fill #a ${v}", { "action": "fill", "selector": { "text": "${v}" }, "text": "${v}" }]);
        let plan = compiled(&json!({ "variables": { "v": value }, "steps": steps }).to_string()).unwrap();
        for node in plan.nodes.iter().flat_map(Node::flattened) {
            let Work::Command { line, .. } = &node.work else { panic!() };
            prop_assert_eq!((&line.arguments["text"], line.arguments.len()), (&vec![value.clone()], 2));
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
