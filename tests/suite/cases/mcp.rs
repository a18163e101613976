//! The server's own conduct. `tests/node` has a whole task, done through the official SDK.

use serde_json::json;

use crate::harness::{Client, Setup, Sketches, User, eventually, is_running};

crate::list! {
    Once: bad_arguments_are_tool_errors, apps_end_with_the_server, the_ceiling_holds, cancelling_frees_the_session, the_default_tools_reach_every_command;
}

fn bad_arguments_are_tool_errors(_: Setup) {
    let user = User::new();
    let mut client = Client::start(&user, "--tools all");
    client
        .call("click", json!({"targt": "#a"}))
        .has("no argument \"targt\"")
        .has("did you mean target?");
    client.call("click", json!({"target": "#a", "count": 9})).has("count…from 1 to 3");
    client
        .call("click", json!({"target": "#a", "force": "yes"}))
        .has("force must be true or false");
    client.call("fill", json!({"text": "a"})).has("target is required");
    client
        .call("command", json!({"line": "attach 1 --reveal Password"}))
        .has("cannot be revealed over MCP");
    client.call("command", json!({"line": "xamine help click"})).has("Usage: xamine click");
    let structured = Client::start(&user, "--structured").result("snapshot", json!({}));
    assert_eq!(
        (&structured["structuredContent"]["error"]["code"], &structured["content"]),
        (&json!("SESSION_NOT_FOUND"), &json!([]))
    );
}

fn apps_end_with_the_server(setup: Setup) {
    for is_killed in [false, true] {
        let user = User::new();
        let mut client = Client::start(&user, "");
        let opening =
            client.call("launch", json!({"path": setup.flavor.executable(), "args": ["form"]}));
        let pid = opening.split_whitespace().nth(3).unwrap().parse().unwrap();
        user.ok("click #add");
        if is_killed {
            client.server.process.kill().unwrap();
        }
        client.server.process.wait().unwrap();
        eventually("the app has ended", || !is_running(pid));
    }
}

fn the_ceiling_holds(setup: Setup) {
    let app = setup.open("form");
    let mut client = Client::start(&app, "--max-access read");
    client.call("snapshot", json!({})).has("#greet");
    client.call("act", json!({"lines": ["click #add"]})).has("error[INPUT_DISABLED]");
    client
        .call("attach", json!({"target": "awkward-1", "enableMutation": true}))
        .has("error[MUTATION_DISABLED]");
    client.call("launch", json!({"args": ["anything"]})).has("error[INPUT_DISABLED]");
    client.call("close", json!({})).has("error[INPUT_DISABLED]");
    assert_eq!(app.shown("#count"), "0");
}

fn cancelling_frees_the_session(setup: Setup) {
    let app = setup.open("obstacles");
    let mut client = Client::start(&app, "");
    client.request(
        "tools/call",
        json!({"name": "act", "arguments": {"lines": ["click #covered"], "timeout": 600}}),
    );
    eventually("the click is waiting", || {
        app.error("click #disabled --timeout 0")["code"] == "SESSION_BUSY"
    });
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": client.last_id}}));
    client
        .call("act", json!({"lines": ["click #uncover"], "timeout": 60}))
        .has("- Border #overlay");
    assert_eq!(app.shown("#count"), "0");
}

fn the_default_tools_reach_every_command(setup: Setup) {
    let user = Sketches::new(setup);
    let mut client = Client::start(&user, "");
    let tools = client.tools();
    assert!(tools.len() == 18 && json!(tools).to_string().len() <= 12_000);
    let (app, mut reached) = (setup.flavor.executable(), Vec::new());
    let launch = format!("launch '{}' --enable-mutation -- agent-mutable", app.display());
    for (line, answer) in [
        (launch.as_str(), "session awkward-1"),
        ("attach awkward-1", "access: mutate"),
        ("apps", "awkward-1"),
        ("windows", "800x600"),
        ("logs", "shown"),
        ("snapshot", "#gauge"),
        ("tree #card", "#gripper"),
        ("find #add", "Button #add"),
        ("inspect #gauge", "debug confirmed"),
        ("why #card Width", "212"),
        ("screenshot --out a.png", "a.png"),
        ("problems", "problem"),
        ("audit", "accessibility."),
        ("stack", "UI thread"),
        ("profile --seconds 0.1", "UI thread"),
        ("leaks", "leak"),
        ("view", "http://127.0.0.1:"),
        ("picked", "no new notes; --wait"),
        ("click #add", "\"0\" -> \"1\""),
        ("record --out flow.json", "1 step"),
        ("fill #name Al", "filled"),
        ("type #name an", "Alan"),
        ("press Backspace", "\"Ala\""),
        ("select #tabs Deploy", "selected"),
        ("toggle #agree", "checked"),
        ("expand #more", "expanded"),
        ("collapse #more", "collapsed"),
        ("invoke #preset", "preset"),
        ("focus #keys", "focused"),
        ("hover #card", "#card"),
        ("pointer move #column", "#column"),
        ("scroll #scroller --by 0,50", "50"),
        ("drag #volume --direction end", "100"),
        ("swipe #card --direction left", "#card"),
        ("hold #card --duration 50", "#card"),
        ("action #gauge confirm mode=accept", "confirmed"),
        ("picker prepare --outcome cancelled", "prepared"),
        ("wait #add", "#add"),
        ("act 'click #add'", "\"1\" -> \"2\""),
        ("set #column Width 50", "100…50"),
        ("changes", "Width=\"50\""),
        ("reset --all", "Width"),
        ("states #preset normal disabled", "disabled"),
        ("frames 'click #grow' --at 0,50", "2 frames"),
        ("resize 700x500", "700x500"),
        ("window move 30,40", "30,40"),
        ("clipboard copied", "clipboard"),
        ("run --inline 'steps: [\"click #add\"]'", "passed"),
        ("reload", "nothing has changed"),
        ("restart", "session awkward-1"),
        ("close", "ended its app"),
        ("preview app/Card.axaml --out card.png --run-index runs", "card.png"),
        ("runs latest runs", "preview"),
        ("baseline create set.json --view app/Card.axaml", "set.json"),
        ("diff a.png a.png", "no pixel differs"),
        ("region a.png 0,0,300,300 non_empty", "non_empty"),
        ("init cursor", "mcp.json"),
        ("doctor", "ok"),
        ("capabilities --require click", "has click"),
        ("clean --only apps --dry-run", "awkward-1"),
        ("completions bash", "xamine"),
    ] {
        let text = client.call("command", json!({"line": format!("--timeout 20 {line}")}));
        text.lacks("error[").has(answer);
        reached.extend(line.split(' ').next());
    }
    let missed =
        xamine_commands::COMMANDS.iter().map(|own| own.name).filter(|name| !reached.contains(name));
    assert_eq!(Vec::from_iter(missed), [""; 0]);
}
