//! Streamable HTTP, for this machine's own programs and never for a web page.

use std::{
    env,
    io::{self, Write},
    net::Ipv4Addr,
    sync::Arc,
};

use axum::{
    Router,
    body::{self, Body},
    extract::{Request, State},
    http::{Method, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use http_body_util::BodyExt;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use tokio::net::TcpListener;
use xamine_base::{prelude::*, random};
use xamine_compat::server_record::ServerRecord;
use xamine_session::Store;

use super::{
    Settings, ToolSet, malformed,
    server::{ClientGone, Server},
};

/// The largest request file, and room for its escapes.
const MAX_BODY_BYTES: usize = 10 << 20;

struct Guard {
    port: u16,
    token: String,
}

pub async fn serve(server: &Server) -> Result<()> {
    let settings = &server.settings;
    let token = token(settings)?;
    let failed = |cause: io::Error| {
        error!(IoError, "cannot listen on 127.0.0.1: {cause}")
            .hint("leave --port out, or serve on stdio")
    };
    let listener = listen(settings.port.unwrap_or(0)).await.map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let record = ServerRecord {
        endpoint: format!("http://127.0.0.1:{port}/mcp"),
        token: token.clone(),
        pid: settings.pid.unwrap_or(server.process.pid),
        server: server.process,
    };
    let published = record.publish(&Store::locate()?, settings.tools == ToolSet::Snoop)?;
    let file = published.path().display();
    _ = writeln!(io::stdout(), "listening at {}\nthe token is in {file}", record.endpoint);

    let handler = server.clone();
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().with_max_request_body_bytes(MAX_BODY_BYTES),
    );
    let guard = middleware::from_fn_with_state(Arc::new(Guard { port, token }), admit);
    let router = Router::new().route_service("/mcp", service);
    let router = router.layer(middleware::from_fn(notice_disconnect));
    let router = router.layer(middleware::from_fn(refuse_malformed)).layer(guard);
    let (mut stdin, mut nowhere) = (tokio::io::stdin(), tokio::io::sink());
    tokio::select! {
        served = axum::serve(listener, router) => served.map_err(failed),
        _ = tokio::io::copy(&mut stdin, &mut nowhere), if settings.end_with_stdin => Ok(()),
    }
}

fn token(settings: &Settings) -> Result<String> {
    match settings.token.clone().or_else(|| env::var("XAMINE_MCP_TOKEN").ok()) {
        None => random::token(),
        Some(token) if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(token)
        }
        Some(_) => Err(Error::invalid_argument("a token is printable ASCII, with no spaces")
            .hint("give none, and a random one is made")),
    }
}

async fn listen(port: u16) -> io::Result<TcpListener> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
        Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => {
            _ = writeln!(io::stderr(), "port {port} is taken, so the system chooses another");
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await
        }
        bound => bound,
    }
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    match crate::guard::refusal(guard.port, request.headers(), request.uri()) {
        Some(refusal) => refusal.into_response(),
        None if crate::guard::has_token(request.headers(), &guard.token) => next.run(request).await,
        None => crate::guard::unauthorized(),
    }
}

/// The library's own refusal lacks the request's id.
async fn refuse_malformed(request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let (parts, body) = request.into_parts();
    let Ok(bytes) = body::to_bytes(body, MAX_BODY_BYTES).await else {
        return (StatusCode::PAYLOAD_TOO_LARGE, "the body is over 10 MiB\n").into_response();
    };
    let Some(refusal) = malformed::refusal(&bytes) else {
        return next.run(Request::from_parts(parts, bytes.into())).await;
    };
    let json = serde_json::to_string(&refusal).unwrap_or_default();
    (StatusCode::BAD_REQUEST, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

/// A response's body is dropped when its connection closes, and ends when its session is deleted.
async fn notice_disconnect(mut request: Request, next: Next) -> Response {
    let gone = ClientGone::default();
    request.extensions_mut().insert(gone.clone());
    let signal = gone.0.drop_guard();
    let keep_signal = move |error| {
        let _kept = &signal;
        error
    };
    next.run(request).await.map(|body| Body::new(body.map_err(keep_signal)))
}
