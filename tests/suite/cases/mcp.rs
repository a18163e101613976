//! The server's own conduct. `tests/node` has a whole task, done through the official SDK.

use std::{
    io::{BufRead, BufReader, Write},
    process::ChildStdout,
};

use serde_json::{Value, json};

use crate::harness::{Running, Setup, Text, User, eventually, is_running};

crate::list! {
    Once: bad_arguments_are_tool_errors, apps_end_with_the_server, the_ceiling_holds, cancelling_frees_the_session;
}

pub struct Client {
    server: Running,
    replies: BufReader<ChildStdout>,
    last_id: u32,
}

impl Client {
    fn start(user: &User, options: &str) -> Self {
        Self::of(&mut user.command(&format!("mcp {options}")))
    }

    pub fn of(command: &mut std::process::Command) -> Self {
        let mut server = Running::other(command);
        let mut client = Self {
            replies: BufReader::new(server.process.stdout.take().unwrap()),
            server,
            last_id: 0,
        };
        client.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "suite", "version": "1"}}));
        client.reply();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
    }

    fn reply(&mut self) -> Value {
        let mut messages = (&mut self.replies)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["id"] == self.last_id).unwrap()["result"].take()
    }

    fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        self.reply()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Text {
        let result = self.result(tool, arguments);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(result["isError"], text.contains("error["), "{result}");
        Text(text.to_owned())
    }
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
    let app = setup.start("form");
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
    let app = setup.start("obstacles");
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
