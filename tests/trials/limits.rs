//! Each limit, just below and just above. Xamine has 2 GiB of address space, and the app 3 GiB of heap.

use std::{fs::File, io::Write, process::Command};

use serde_json::{Value, json};

use crate::harness::{Setup, Text, User};

crate::cases!(elements, depth, files, pictures, rings, workflows);

fn capped(user: &User, line: &str) -> Text {
    let own = user.command(&format!("--timeout 120 {line}"));
    let mut command = Command::new("prlimit");
    command
        .arg(format!("--as={}", 2u64 << 30))
        .arg(own.get_program())
        .args(own.get_args())
        .current_dir(user.path(""));
    let output = command
        .envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()
        .expect("prlimit is installed");
    assert!(matches!(output.status.code(), Some(0..=2)), "{line}: {}", Text::of(&output).0);
    Text::of(&output)
}

fn launched(setup: Setup, page: &str) -> User {
    let user = User::new();
    user.run(&format!(
        "launch '{}' --timeout 300 --env DOTNET_GCHeapHardLimit=C0000000 -- {page}",
        setup.flavor.executable().display()
    ));
    user
}

fn elements(setup: Setup) {
    let others = launched(setup, "crowd 0").value("find * --details")["examined"].as_u64().unwrap();
    capped(&launched(setup, &format!("crowd {}", 500_000 - others)), "find text=Add")
        .has("Button #add");
    let over = launched(setup, &format!("crowd {}", 500_001 - others));
    capped(&over, "find text=Add").has("error[LIMIT_EXCEEDED]…500,000").has("hint:");
    capped(&over, "snapshot").has("Button #add");
}

fn depth(setup: Setup) {
    let others = launched(setup, "deep 0").value("inspect #bottom")["depth"].as_u64().unwrap();
    let within = launched(setup, &format!("deep {}", 2000 - others));
    for line in [
        "snapshot",
        "find #bottom --details",
        "why #bottom",
        "inspect #bottom --ancestors",
        "tree #page --depth 2000 --limit 5000 --budget 9000000",
    ] {
        capped(&within, line).has("#bottom");
    }
    capped(&within, "audit").lacks("error[");
    capped(&launched(setup, &format!("deep {}", 2001 - others)), "snapshot")
        .has("error[LIMIT_EXCEEDED]…2,000");
}

fn files(_: Setup) {
    let (user, flow) = (User::new(), r#"{"steps": ["click #add"]}"#);
    let validated = |name: &str, text: String| {
        user.write(name, text);
        capped(&user, &format!("run --validate {name}"))
    };
    for name in ["a.json", "a.yaml"] {
        validated(name, flow.to_owned() + &"\n".repeat((8 << 20) - flow.len())).lacks("error[");
        validated(name, flow.to_owned() + &"\n".repeat((8 << 20) - flow.len() + 1)).has("8 MiB");
        validated(name, format!("{{\"steps\": [{}0]}}", "0,".repeat((4 << 20) - 10))).has("error[");
        let steps = |count: usize| format!("{{\"steps\": [{}]}}", "\"find a\",".repeat(count));
        validated(name, steps(500_000)).has("256");
        validated(name, steps(500_001)).has("500,000");
        let nested = |levels: usize| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
        validated(name, nested(64)).lacks("64");
        validated(name, nested(65)).has("64");
        validated(name, nested(1 << 20)).has("error[");
    }
}

fn pictures(_: Setup) {
    let user = User::new();
    for (name, height) in [("within.png", 8000), ("over.png", 8001)] {
        let mut encoder = png::Encoder::new(File::create(user.path(name)).unwrap(), 16_000, height);
        encoder.set_depth(png::BitDepth::One);
        let mut writer = encoder.write_header().unwrap();
        writer.stream_writer().unwrap().write_all(&vec![0; 2000 * height as usize]).unwrap();
    }
    capped(&user, "diff within.png within.png --out diff.png").has("no pixel differs");
    capped(&user, "region within.png 0,0,16000,8000 mostly_blank").lacks("error[");
    for line in ["diff over.png within.png", "region over.png 0,0,9,9 non_empty"] {
        capped(&user, line).has("error[LIMIT_EXCEEDED]…128");
    }
}

fn rings(setup: Setup) {
    let within = launched(setup, "noise 500");
    let problems = within.value("problems --provider bindings");
    assert_eq!((&problems["totalCount"], &problems["dropped"]), (&json!(500), &json!(0)));
    let over = launched(setup, "noise 501");
    for _ in 0..2 {
        assert!(
            capped(&over, "problems --provider bindings")
                .lines()
                .any(|line| line == "1 other problem not kept")
        );
    }
    assert!(
        over.value("logs")["dropped"].as_u64().unwrap() > 0
            && launched(setup, "noise 100").value("logs")["dropped"] == 0
    );
    assert!(over.files("sessions").iter().all(|file| file.metadata().unwrap().len() <= 4 << 20));
}

fn workflows(_: Setup) {
    let user = User::new();
    let retry = |attempts: usize, steps: usize| json!({"action": "retry_until", "selector": "#a", "waitCondition": "visible", "maxAttempts": attempts, "steps": vec!["find #a"; steps]});
    let named = |count: usize| (0..count).map(|index| format!("n{index}"));
    let nested = |levels: usize| {
        (1..levels).fold(json!("find #a"), |inner, _| json!({"action": "if", "selector": "#a", "waitCondition": "visible", "then": [inner]}))
    };
    let limits: [(usize, &dyn Fn(usize) -> Value); 11] = [
        (256, &|count| json!({"steps": vec!["find #a"; count]})),
        (9, &|count| json!({"steps": [nested(count)]})),
        (
            512,
            &|count| json!({"steps": ([vec![retry(10, 49)], vec![json!("find #a"); count - 500]].concat())}),
        ),
        (
            32,
            &|count| json!({"steps": ["find #a"], "fragments": Vec::from_iter(named(count).map(|name| json!({"name": name, "steps": ["find #a"]})))}),
        ),
        (
            16,
            &|count| json!({"steps": ["find #a"], "fragments": [{"name": "f", "parameters": Vec::from_iter(named(count)), "steps": ["find #a"]}]}),
        ),
        (
            64,
            &|count| json!({"steps": ["find #a"], "variables": Value::from_iter(named(count).map(|name| (name, "x")))}),
        ),
        (10, &|count| json!({"steps": [retry(count, 1)]})),
        (
            64,
            &|count| json!({"steps": ([vec![retry(10, 1); 6], vec![retry(count - 60, 1)]].concat())}),
        ),
        (64, &|count| json!({"steps": vec!["screenshot"; count]})),
        (
            60_000,
            &|count| json!({"steps": [{"action": "wait_for_node", "selector": "#a", "timeoutMs": count}]}),
        ),
        (300_000, &|count| json!({"steps": ["find #a"], "timeoutMs": count})),
    ];
    for (limit, request) in limits {
        for (count, is_refused) in [(limit, false), (limit + 1, true)] {
            user.write("flow.json", request(count).to_string());
            let text = capped(&user, "run --validate flow.json");
            assert_eq!(
                text.contains("error[INVALID_FILE]"),
                is_refused,
                "{count}: {:.600}",
                text.0
            );
        }
    }
}
