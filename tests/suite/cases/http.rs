//! The server on HTTP, and who may use it. `tests/node` has a whole task over it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
};

use serde_json::{Value, json};

use crate::harness::{Running, Setup, Text, User, eventually, is_owner_only};

crate::list! {
    Once: only_the_token_gets_in, snoop_by_port;
}

struct Server {
    running: Running,
    port: u16,
    discovery: PathBuf,
}

impl Server {
    fn start(user: &User, options: &str) -> Self {
        let mut command = user.command(&format!("mcp --http --end-with-stdin {options}"));
        let mut running =
            Running::other(command.envs(["TMPDIR", "TMP"].map(|name| (name, user.path("")))));
        let mut lines =
            BufReader::new(running.process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .next()
            .unwrap()
            .trim_start_matches("listening at http://127.0.0.1:")
            .trim_end_matches("/mcp")
            .parse()
            .unwrap();
        Self {
            port,
            discovery: lines.next().unwrap().trim_start_matches("the token is in ").into(),
            running,
        }
    }

    /// The answer's status line and headers, in lower case.
    fn ask(&self, start: &str, headers: &[&str], body: &str) -> Text {
        let host = (!headers.iter().any(|header| header.starts_with("Host")))
            .then(|| format!("Host: 127.0.0.1:{}", self.port));
        let usual = format!(
            "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nContent-Length: {}",
            body.len()
        );
        let headers: Vec<_> =
            headers.iter().copied().chain(host.as_deref()).chain([usual.as_str()]).collect();
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // A server that has refused may stop reading.
        _ = write!(stream, "{start} HTTP/1.1\r\n{}\r\n\r\n{body}", headers.join("\r\n"));
        let head = BufReader::new(Read::by_ref(&mut stream))
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty());
        Text(head.collect::<Vec<_>>().join("\n").to_lowercase())
    }
}

fn only_the_token_gets_in(_: Setup) {
    let (user, taken) = (User::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut server =
        Server::start(&user, &format!("--port {}", taken.local_addr().unwrap().port()));
    let record: Value = serde_json::from_slice(&std::fs::read(&server.discovery).unwrap()).unwrap();
    assert_eq!(record["endpoint"], format!("http://127.0.0.1:{}/mcp", server.port));
    let token = record["token"].as_str().unwrap();
    assert!(
        token.len() >= 32
            && is_owner_only(&server.discovery)
            && server.port != taken.local_addr().unwrap().port()
    );

    let right = format!("Authorization: Bearer {token}");
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize",
        "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "suite", "version": "1"}}}).to_string();
    let preflight = ["Origin: https://example.test", "Access-Control-Request-Method: POST"];
    for (start, headers, status) in [
        ("POST /mcp", &[right.as_str()][..], 200),
        ("POST /mcp", &[], 401),
        ("POST /mcp", &["Authorization: Bearer wrong"], 401),
        ("POST /mcp", &[&right[..right.len() - 1]], 401),
        ("GET /mcp", &[], 401),
        (&format!("POST /mcp?token={token}"), &[], 400),
        (&format!("POST /mcp?access_token={token}"), &[&right], 400),
        ("POST /mcp", &[&right, "Origin: https://example.test"], 403),
        ("POST /mcp", &[&right, "Origin: null"], 403),
        ("POST /mcp", &[&right, &format!("Host: example.test:{}", server.port)], 403),
        ("OPTIONS /mcp", &preflight, 403),
        ("OPTIONS /mcp", &[&right], 405),
    ] {
        server
            .ask(start, headers, &hello)
            .has(&format!("http/1.1 {status}"))
            .lacks("access-control-");
    }
    server.ask("POST /mcp", &[&right], &(" ".repeat(10 << 20) + &hello)).has("http/1.1 413");

    server.running.process.wait().unwrap();
    assert!(!server.discovery.exists());
    user.fails("mcp --http --token 'a b'", "INVALID_ARGUMENT");
}

fn snoop_by_port(setup: Setup) {
    let user = User::new();
    let app = Running::app(setup.flavor, &user, "form", &[]);
    let mut server =
        Server::start(&user, &format!("--tools snoop --pid {} --token sesame", app.pid()));
    let theirs = format!("snoop-agent-{}.json", app.pid());
    user.read(&theirs).has("\"token\":\"sesame\"").has(&format!("\"pid\":{}", app.pid()));
    assert!(is_owner_only(&user.path(&theirs)));
    let ask = |options: &str| {
        Text::of(&user.run(&format!("snoop windows --port {} {options}", server.port)))
    };
    ask("--token sesame").has("\"title\"…Awkward");
    ask("").has("\"title\"…Awkward");
    ask("--token other").has("token").lacks("Awkward");

    drop(app);
    eventually("the server has ended with its app", || {
        server.running.process.try_wait().unwrap().is_some()
    });
    assert!(!server.discovery.exists() && !user.path(&theirs).exists());
}
