//! Runs that get their own app, and sessions that become such runs.

use std::fs;

use serde_json::{Value, json};
use xamine_session::ProcessId;

use crate::harness::{Running, Setup, Text, User, eventually, is_running, request};

crate::list! {
    Newest: a_killed_run_leaves_nothing, recordings_hold_no_refs_or_secrets;
    Once: on_the_samples, failure_stages, attaching_and_profiles, parallel_jobs, shards;
}

fn launching(setup: Setup, page: &str, steps: Value) -> Value {
    json!({ "launch": { "projectPath": setup.flavor.executable(), "argumentList": [page] }, "terminateLaunchedProcess": true, "steps": steps })
}

fn on_the_samples(_: Setup) {
    let user = User::new();
    user.copy_sample("Orders.Avalonia");
    let run = user.workflow_passes(&request("scenario", &[]));
    assert_eq!(
        [&run["cleanup"], &run["launch"]["environmentNames"][0]],
        ["terminated", "ORDERS_MODE"]
    );
    assert!(
        !run.to_string().contains("an-unusual")
            && !is_running(run["readiness"]["processId"].as_u64().unwrap() as u32)
    );
    user.read("results/orders/story.md").has("express: passed");
    user.read("results/orders/build.log").has("Orders.Avalonia ->");
    user.workflow_fails(
        &request("scenario", &[("\"expected\": \"Orders\"", "\"expected\": \"Invoices\"")]),
        "at has-title",
    );

    user.ok("launch samples/Orders.Avalonia");
    user.ok(&format!("fill {} 'desk studio'", user.ref_of("#search")));
    user.ok("act 'select #orders --index 1' 'fill #quantity 7' 'select #status Shipped' 'toggle #express' 'click #save'");
    user.ok("close");
    user.ok("record --out tests/order.json").has("6 steps");
    user.read("tests/order.json")
        .has("\"projectPath\": \"../samples/Orders.Avalonia/Orders.Avalonia.csproj\"")
        .has("fill #search 'desk studio'");
    assert_eq!(user.read("tests/order.json").matches("\"verify\"").count(), 6);
    user.ok("run tests/order.json").has("passed order: 6 steps");
    if !cfg!(target_os = "macos") {
        user.copy_sample("Orders.Wpf");
        user.ok("run tests/order.json --app samples/Orders.Wpf").has("passed order: 6 steps");
    }

    let model = "samples/Orders.ViewModels/MainViewModel.cs";
    user.write(model, user.read(model).replace("Saved order", "Lost order"));
    user.fails("run tests/order.json", "CHECK_FAILED")
        .has("FAILED order at 6-click-save")
        .has("is \"Lost order")
        .has("should be \"Saved order");
    user.write(model, "broken");
    let broken =
        user.workflow_fails(&request("scenario", &[]), "at the build stage…MainViewModel.cs");
    assert!(
        broken["failureStage"] == "build"
            && user.read("results/orders/build.log").contains("error CS")
    );
    user.read("results/orders/workflow-junit.xml").has("failures=\"1\"");
}

fn failure_stages(setup: Setup) {
    let (user, program) = (User::new(), setup.flavor.executable());
    let stage =
        |request: Value, said: &str| user.workflow_fails(&request, said)["failureStage"].take();
    let mut crashing = launching(setup, "no-such-page", json!(["snapshot"]));
    crashing["outputDirectory"] = json!("crash");
    assert_eq!(stage(crashing, "before it showed a window"), "launch");
    user.read("crash/app.log").has("there is no page no-such-page");
    assert_eq!(
        stage(
            json!({ "launch": { "projectPath": program, "timeoutMs": 1 }, "steps": ["snapshot"] }),
            "and was ended"
        ),
        "bridge_readiness"
    );
    assert_eq!(
        stage(
            json!({ "attach": { "processName": "nothing-like-it" }, "steps": ["snapshot"] }),
            "ATTACH_FAILED"
        ),
        "attach"
    );
    assert_eq!(stage(json!({ "steps": ["snapshot"] }), "SESSION_NOT_FOUND"), "attach");

    let mut pausing =
        launching(setup, "desk", json!(["click #add", { "action": "wait", "waitMs": 10_000 }]));
    (pausing["outputDirectory"], pausing["captureAfterEachStep"]) = (json!("pause"), json!(true));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            eventually("the pause has begun", || !user.files("pause/steps").is_empty());
            let sessions = user.value("apps")["sessions"].take();
            xamine_session::terminate(
                ProcessId::of(sessions[0]["pid"].as_u64().unwrap() as u32).as_slice(),
            );
        });
        assert_eq!(stage(pausing, "APP_EXITED"), "workflow");
    });
}

fn attaching_and_profiles(setup: Setup) {
    let (user, program) = (User::new(), setup.flavor.executable());
    let running = Running::app(setup.flavor, &user, "desk", &[]);
    let attached = json!({ "attach": { "processId": running.pid() }, "terminateLaunchedProcess": true, "isolatedStateDirectory": "state", "steps": ["click #add", "click #clearAll"] });
    user.workflow_fails(&attached, "at step-2…looks destructive");
    assert!(user.shown("#count") == "1" && is_running(running.pid()));
    user.ok("close");

    let launch = json!({ "command": program, "arguments": "desk", "environment": { "AWKWARD_VALUE": "${who}" } });
    user.write(
        "xamine.test.json",
        json!({ "profiles": { "desk": { "launch": launch, "variables": { "who": "Ada" } } } })
            .to_string(),
    );
    user.write("deep/a.yaml", "profile: desk\nisolatedStateDirectory: kept\nsteps: ['click #clearAll', 'fill #name ${who}', 'click #greet']");
    user.ok("run deep/a.yaml").has("the app runs on as session");
    assert!(user.status() == "hello Ada" && user.path("deep/kept/config").is_dir());
    user.fails("run deep/a.yaml --profile dsek", "INVALID_FILE").has("did you mean desk?");
}

fn parallel_jobs(setup: Setup) {
    let user = User::new();
    // Each waits until the other is up too, which only runs that overlap can do.
    for name in ["a", "b"] {
        let mut waiting = launching(
            setup,
            "faults",
            json!([
                "click #add",
                "wait #count --text 1",
                "click #block",
                "wait #status --text unblocked"
            ]),
        );
        waiting["launch"]["workingDirectory"] = json!(format!("../{name}"));
        fs::create_dir(user.path(name)).unwrap();
        user.write(&format!("pair/{name}.json"), waiting.to_string());
    }
    let both = user
        .command("run pair --jobs 2 --timeout 60 --json")
        .env("DISPLAY", ":4711")
        .spawn()
        .unwrap();
    eventually("both apps run at once", || {
        user.path("a/blocked").exists() && user.path("b/blocked").exists()
    });
    ["a/blocked", "b/blocked"]
        .into_iter()
        .for_each(|file| fs::remove_file(user.path(file)).unwrap());
    let runs =
        serde_json::from_slice::<Value>(&both.wait_with_output().unwrap().stdout).unwrap()["value"]
            .take();
    assert!(
        runs["status"] == "passed" && runs["runs"][0]["sessionId"] != runs["runs"][1]["sessionId"],
        "{runs}"
    );
}

fn shards(setup: Setup) {
    let user = setup.open("desk");
    for (name, line) in
        [("one", "click #add"), ("two", "click #add"), ("three", "click #greet --timeout 0.1")]
    {
        user.write(&format!("suite/{name}.yaml"), format!("steps: ['{line}']"));
    }
    user.ok("run suite --shard 1/2 --out parts/first")
        .has("passed one")
        .has("passed two")
        .lacks("three");
    user.fails("run --merge parts --out all", "INVALID_FILE").has("shard 2/2 is missing");
    user.fails(
        "run suite/two.yaml suite/three.yaml suite/one.yaml --shard 2/2 --out parts/second",
        "CHECK_FAILED",
    )
    .has("FAILED three");
    user.fails("run --merge parts --out all", "CHECK_FAILED")
        .has("FAILED three…click #greet")
        .has("2 of 3 passed");
    user.read("all/suite-junit.xml")
        .has("<testsuites name=\"xamine\" tests=\"3\" skipped=\"0\" failures=\"1\" errors=\"0\">");
    assert_eq!(user.shown("#count"), "2");
}

fn a_killed_run_leaves_nothing(setup: Setup) {
    let user = User::new();
    let mut endless = launching(
        setup,
        "desk",
        json!(["click #add", "click #add", "pointer down #card", "wait #never"]),
    );
    (endless["outputDirectory"], endless["captureAfterEachStep"]) = (json!("out"), json!(true));
    user.write("flow.json", endless.to_string());
    let keeper_in = |session: u32| {
        let record =
            fs::read(user.path(&format!("sessions/awkward-{session}/run-1/keeper.json"))).ok()?;
        serde_json::from_value::<ProcessId>(
            serde_json::from_slice::<Value>(&record).unwrap()["keeper"].take(),
        )
        .ok()
    };
    // While the app starts, between two steps, and with the pointer down.
    for (session, pictures) in [(1, 0), (2, 1), (3, 3)] {
        _ = fs::remove_dir_all(user.path("out"));
        let mut run = user.command("run flow.json --timeout 60").spawn().unwrap();
        eventually("the run has come that far", || {
            keeper_in(session).is_some() && user.files("out/steps").len() >= pictures
        });
        let keeper = keeper_in(session).unwrap();
        let family = [keeper.descendants(), vec![keeper]].concat();
        run.kill().unwrap();
        run.wait().unwrap();
        assert!(family.len() > 1 + usize::from(cfg!(target_os = "linux")));
        eventually("the app and its display have ended", || {
            !family.iter().any(|process| process.is_running())
        });
        for picture in user.files("out/steps") {
            crate::harness::Picture::open(&picture);
        }
    }
}

fn recordings_hold_no_refs_or_secrets(setup: Setup) {
    let user = User::new();
    user.ok(&format!(
        "launch '{}' --env API_TOKEN=tok-4711 -- desk --password=pw-4711",
        setup.flavor.executable().display()
    ));
    user.fails("record --out a.json", "OUTCOME_NOT_REACHED");
    user.write("in.txt", "");
    let [card, column, password] = ["#card", "#column", "#password"].map(|name| user.ref_of(name));
    for line in [
        format!("drag {card} --to {column}").as_str(),
        &format!("fill {password} hunter2!"),
        "fill #name my-hunter2!",
        "click #greet",
        r#"fill #keys -- "-it's \"${odd}\" \\""#,
        "picker prepare in.txt",
        "click #open --wait-for 'text=\"file in.txt\"'",
        "click #tool",
        "click #shut --window Controls",
    ] {
        user.ok(line);
    }
    user.ok("record --out a.json").has("--secret PASSWORD=VALUE");
    user.fails("record --out a.json", "INVALID_ARGUMENT").has("--overwrite");
    let text = user.read("a.json");
    text.lacks("hunter2").lacks("4711").has("drag #card --to #column").has("top_level_closed");
    assert!(
        !text
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok())),
        "{}",
        text.0
    );

    user.ok("close");
    user.fails("run a.json", "INVALID_FILE").has("the secret PASSWORD has no value");
    let mut replay = user.command(
        "run a.json --timeout 20 --out out --secret PASSWORD=--budget --secret SECRET=open-sesame",
    );
    Text::of(&replay.env("XAMINE_SECRET_API_TOKEN", "tok-4711").output().unwrap())
        .has("passed a: 9 steps");
    assert!(
        user.files("out")
            .iter()
            .all(|file| !String::from_utf8_lossy(&fs::read(file).unwrap()).contains("open-sesame"))
    );
}
