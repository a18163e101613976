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
    http::{HeaderMap, Method, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use http_body_util::BodyExt;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use subtle::ConstantTimeEq;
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
    match guard.refusal(request.headers(), request.uri()) {
        None => next.run(request).await,
        Some((StatusCode::UNAUTHORIZED, why)) => {
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why).into_response()
        }
        Some(refusal) => refusal.into_response(),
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

impl Guard {
    fn refusal(&self, headers: &HeaderMap, uri: &Uri) -> Option<(StatusCode, &'static str)> {
        let all =
            |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let is_own_origin =
            |origin: &str| origin.strip_prefix("http://").is_some_and(|host| self.is_own(host));
        let is_bearer = |credentials: &str| {
            credentials.split_once(' ').is_some_and(|(scheme, token)| {
                scheme.eq_ignore_ascii_case("bearer")
                    && bool::from(token.trim().as_bytes().ct_eq(self.token.as_bytes()))
            })
        };
        let named_host = uri.authority().map(|authority| authority.as_str());
        if !headers.contains_key(header::HOST)
            || !all(header::HOST).chain(named_host).all(|host| self.is_own(host))
        {
            Some((StatusCode::FORBIDDEN, "the Host is not this server\n"))
        } else if !all(header::ORIGIN).all(is_own_origin) {
            Some((StatusCode::FORBIDDEN, "web pages may not use this server\n"))
        } else if uri.query().is_some() {
            Some((StatusCode::BAD_REQUEST, "no query is taken; the token goes in a header\n"))
        } else if !all(header::AUTHORIZATION).next().is_some_and(is_bearer) {
            Some((StatusCode::UNAUTHORIZED, "send the header Authorization: Bearer TOKEN\n"))
        } else {
            None
        }
    }

    fn is_own(&self, authority: &str) -> bool {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
            && port == self.port.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn only_the_own_host_with_the_whole_token_gets_in(
            host in "(127\\.0\\.0\\.1|localhost|a\\.test|localhost\\.a\\.test|a@localhost):(7000|70000|80)",
            origin in proptest::option::of("null|https?://(localhost|a\\.test):7000"),
            credentials in "(Bearer|bearer|Basic) (|secre|secret|secrets)",
            query in "|\\?|\\?token=secret",
        ) {
            let is_right = ["127.0.0.1:7000", "localhost:7000"].contains(&host.as_str())
                && origin.as_deref().is_none_or(|origin| origin == "http://localhost:7000")
                && credentials.to_lowercase() == "bearer secret"
                && query.is_empty();
            let given = [(header::HOST, Some(host)), (header::ORIGIN, origin), (header::AUTHORIZATION, Some(credentials))];
            let headers = given.into_iter().filter_map(|(name, value)| Some((name, value?.parse().unwrap()))).collect();
            let guard = Guard { port: 7000, token: "secret".to_owned() };
            prop_assert_eq!(guard.refusal(&headers, &format!("/mcp{query}").parse().unwrap()).is_none(), is_right);
        }
    }
}
