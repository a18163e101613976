//! One call of a tool on a server of this machine, over Streamable HTTP.

use rmcp::model::{
    CallToolRequestParams, CallToolResult, InitializeRequestParams, JsonObject, ProtocolVersion,
};
use xamine_session::Store;

use crate::{answer::json, prelude::*, server_record::ServerRecord};

const REVISION: &str = "2025-11-25";
const SESSION_HEADER: &str = "Mcp-Session-Id";
const MAX_REPLY_BYTES: u64 = 1 << 30;

#[derive(Deserialize)]
struct Response {
    result: Option<CallToolResult>,
    error: Option<rmcp::ErrorData>,
}

struct Connection {
    agent: ureq::Agent,
    endpoint: String,
    credentials: String,
    session: Option<String>,
}

pub fn call(
    port: u16,
    token: Option<String>,
    tool: &'static str,
    given: JsonObject,
) -> Result<CallToolResult> {
    let discovered = || Some(ServerRecord::on_port(&Store::locate().ok()?, port)?.token);
    let token = token.or_else(discovered).ok_or_else(|| {
        error!(InvalidArgument, "no discovery file tells of a server on port {port}")
            .hint("Give its token with --token.")
    })?;
    // Neither a proxy nor a redirect may take the token elsewhere.
    let settings = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    let mut connection = Connection {
        agent: settings.timeout_global(Some(Duration::from_secs(120))).build().into(),
        endpoint: format!("http://127.0.0.1:{port}/mcp"),
        credentials: format!("Bearer {token}"),
        session: None,
    };
    let mut hello = InitializeRequestParams::default();
    hello.protocol_version = ProtocolVersion::V_2025_11_25;
    connection.send(Some(1), "initialize", hello)?;
    connection.send(None, "notifications/initialized", JsonObject::new())?;
    let call = CallToolRequestParams::new(tool).with_arguments(given);
    let body = connection.send(Some(2), "tools/call", call);
    connection.close();
    result_in(&body?)
}

impl Connection {
    fn send(&mut self, id: Option<u32>, method: &str, params: impl Serialize) -> Result<String> {
        let message = answer!(Message {
            jsonrpc: "2.0",
            #[omit(Empty)]
            id,
            method,
            params
        });
        let mut request = self
            .agent
            .post(&self.endpoint)
            .header("Authorization", &self.credentials)
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", REVISION)
            .content_type("application/json");
        if let Some(session) = &self.session {
            request = request.header(SESSION_HEADER, session);
        }
        let failed = |cause: ureq::Error| match cause {
            ureq::Error::StatusCode(401) => Error::invalid_argument("the server refuses the token")
                .hint("Give its token with --token, or leave that out."),
            _ => error!(IoError, "{} failed: {cause}", self.endpoint)
                .hint("Check --port, and that the server still runs."),
        };
        let mut response = request.send(json(&message)?.get().as_bytes()).map_err(failed)?;
        let body = response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_string()
            .map_err(failed)?;
        let given =
            response.headers().get(SESSION_HEADER).and_then(|session| session.to_str().ok());
        self.session = given.map(str::to_owned).or(self.session.take());
        Ok(body)
    }

    fn close(&self) {
        if let Some(session) = &self.session {
            let request =
                self.agent.delete(&self.endpoint).header("Authorization", &self.credentials);
            _ = request.header(SESSION_HEADER, session).call();
        }
    }
}

/// The body is one message, or a stream of events.
fn result_in(body: &str) -> Result<CallToolResult> {
    let refusal = |why: &str| {
        error!(InvalidArgument, "the server did not run the tool: {why}")
            .hint("Start it with xamine mcp --tools snoop --http.")
    };
    for text in body.lines().filter_map(|line| line.strip_prefix("data:")).chain([body]) {
        match serde_json::from_str(text) {
            Ok(Response { result: Some(result), .. }) => return Ok(result),
            Ok(Response { error: Some(error), .. }) => return Err(refusal(&error.message)),
            _ => {}
        }
    }
    Err(refusal("it gave no MCP result"))
}
