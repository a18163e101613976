//! MCP clients that send nonsense, or go away.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use crate::harness::{Client, Running, Setup, Text, User, eventually};

crate::list! {
    Once: malformed_messages_get_a_reply, waiting_input_goes_with_stdin, waiting_input_goes_with_an_http_client;
}

const HELLO: &str = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"suite","version":"1"}}}"#;
const READY: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
const CLICK: &str = r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"act","arguments":{"lines":["click #covered"],"timeout":600}}}"#;
const MALFORMED: [(&str, Option<u32>); 3] = [
    ("nonsense", None),
    (r#"{"jsonrpc":"2.0","id":5,"method":"#, Some(5)),
    (r#"{"jsonrpc":"2.0","method":"tools/call","params":{"name":"\ud800"},"id":6}"#, Some(6)),
];

struct HttpServer {
    _running: Running,
    port: u16,
}

impl HttpServer {
    fn start(user: &User) -> Self {
        let mut running =
            Running::other(&mut user.command("mcp --http --end-with-stdin --token sesame"));
        let mut lines = BufReader::new(running.process.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        let port = address.trim_end_matches("/mcp").rsplit(':').next().unwrap().parse().unwrap();
        Self { _running: running, port }
    }

    /// `session` is a whole header line, or empty.
    fn send(&self, method: &str, session: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let (port, length) = (self.port, body.len());
        let headers = format!(
            "Host: 127.0.0.1:{port}\r\nAuthorization: Bearer sesame\r\nConnection: close\r\n{session}\
             Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nContent-Length: {length}"
        );
        write!(stream, "{method} /mcp HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        stream
    }

    fn ask(&self, method: &str, session: &str, body: &str) -> Text {
        Text(std::io::read_to_string(self.send(method, session, body)).unwrap())
    }

    fn open_session(&self) -> String {
        let answer = self.ask("POST", "", HELLO);
        let header = answer.lines().find(|line| line.starts_with("mcp-session-id")).unwrap();
        let session = format!("{header}\r\n");
        self.ask("POST", &session, READY).has("202");
        session
    }
}

fn malformed_messages_get_a_reply(_: Setup) {
    let user = User::new();
    let is_refusal = |reply: &str, id: Option<u32>| {
        let reply: Value = serde_json::from_str(reply).unwrap();
        assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(-32700), &json!(id)));
    };
    let mut server = Running::other(&mut user.command("mcp"));
    let mut replies = BufReader::new(server.process.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| {
        writeln!(server.process.stdin.as_mut().unwrap(), "{line}").unwrap();
        Text(replies.next().unwrap().unwrap())
    };
    ask(HELLO).has("serverInfo");
    let http = HttpServer::start(&user);
    for (message, id) in MALFORMED {
        is_refusal(&ask(message), id);
        is_refusal(http.ask("POST", "", message).has("400").lines().last().unwrap(), id);
    }
    ask(r#"{"jsonrpc":"2.0","id":"\ud83d\ude00","method":"ping"}"#).has("😀…result");
    http.ask("POST", "", HELLO).has("serverInfo");
}

fn wait_for_the_click(app: &User) {
    eventually("the click is waiting", || {
        app.error("click #disabled --timeout 0")["code"] == "SESSION_BUSY"
    });
}

/// The library itself ends a call five seconds after its client, and the click may come in that time.
fn assert_withdrawn(app: &User) {
    app.fails("click #disabled --timeout 3", "ELEMENT_DISABLED");
    assert_eq!(app.shown("#count"), "0");
}

fn waiting_input_goes_with_stdin(setup: Setup) {
    let app = setup.open("obstacles");
    let mut client = Client::start(&app, "");
    client.send(serde_json::from_str(CLICK).unwrap());
    wait_for_the_click(&app);
    client.last_id = 2;
    client.request("tools/call", json!({ "name": "snapshot", "arguments": { "timeout": 20 } }));
    drop(client.server.process.stdin.take());
    assert_withdrawn(&app);
    assert_eq!(client.reply()["isError"], false);
}

fn waiting_input_goes_with_an_http_client(setup: Setup) {
    let app = setup.open("obstacles");
    let server = HttpServer::start(&app);
    let session = server.open_session();
    let connection = server.send("POST", &session, CLICK);
    wait_for_the_click(&app);
    drop(connection);
    assert_withdrawn(&app);

    let session = server.open_session();
    let _connection = server.send("POST", &session, CLICK);
    wait_for_the_click(&app);
    server.ask("DELETE", &session, "").has("HTTP/1.1 20");
    assert_withdrawn(&app);

    server.ask("POST", &server.open_session(), &CLICK.replace("covered", "add")).has("clicked");
}
