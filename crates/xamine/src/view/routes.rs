//! The view's routes, and who may use them.

use std::sync::{Arc, Mutex};

use axum::{
    Extension, Router,
    body::Bytes,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use serde::de::DeserializeOwned;
use xamine_base::{Progress, prelude::*, random};
use xamine_protocol::Access;

use super::{PageRequest, View, assets, element, experiments, gestures, locked, notes, target};
use crate::guard;

/// Proxies that forward a port drop a request that is silent for long.
const LONGEST_POLL: Duration = Duration::from_secs(25);

struct Server {
    view: Arc<View>,
    port: u16,
    /// They exist only here and in their browsers.
    tokens: Mutex<Vec<Token>>,
}

#[derive(Clone, Serialize)]
struct Token {
    token: String,
    ceiling: Access,
}

#[derive(Deserialize)]
struct UpdateQuery {
    after: u64,
}

pub fn router(view: Arc<View>, port: u16) -> Router {
    let server = Arc::new(Server { view, port, tokens: Mutex::default() });
    let mut router = Router::new()
        .route("/api/updates", post(updates))
        .route("/api/locate", blocking(target::locate))
        .route("/api/box", blocking(element::box_model))
        .route("/api/element", blocking(element::details))
        .route("/api/why", blocking(element::why))
        .route("/api/find", blocking(element::find))
        .route("/api/note", blocking(notes::add))
        .route("/api/field", blocking(gestures::field))
        .route("/api/act", blocking(gestures::act))
        .route("/api/set", blocking(experiments::set))
        .route("/api/reset", blocking(experiments::reset))
        .route("/api/changes", blocking(experiments::changes))
        .route_layer(middleware::from_fn_with_state(server.clone(), require_token))
        .route("/api/token", post(redeem_link));
    for asset in assets::ALL {
        let file = ([(header::CONTENT_TYPE, asset.media_type)], asset.text);
        router = router.route(asset.route, get(file));
    }
    router.layer(middleware::from_fn_with_state(server.clone(), admit)).with_state(server)
}

async fn admit(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let mut response = match guard::refusal(server.port, request.headers(), request.uri()) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, assets::CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn require_token(
    State(server): State<Arc<Server>>,
    mut request: Request,
    next: Next,
) -> Response {
    let is_given = |known: &&Token| guard::has_token(request.headers(), &known.token);
    let ceiling = locked(&server.tokens).iter().find(is_given).map(|known| known.ceiling);
    let Some(ceiling) = ceiling else { return guard::unauthorized() };
    request.extensions_mut().insert(ceiling);
    next.run(request).await
}

/// A link may end up in a transcript, so it is good for one token only.
async fn redeem_link(State(server): State<Arc<Server>>, headers: HeaderMap) -> Response {
    let Some(ceiling) = guard::bearer(&headers).and_then(|code| server.view.folder.redeem(code))
    else {
        return guard::unauthorized();
    };
    let token = random::token().map(|token| Token { token, ceiling });
    locked(&server.tokens).extend(token.clone());
    json(token)
}

/// Answers once there is something that the page has not seen.
async fn updates(
    State(server): State<Arc<Server>>,
    Extension(ceiling): Extension<Access>,
    body: Bytes,
) -> Response {
    let after = match parse::<UpdateQuery>(&body) {
        Ok(query) => query.after,
        Err(error) => return json::<()>(Err(error)),
    };
    *locked(&server.view.last_request) = Instant::now();
    let mut model = server.view.model.subscribe();
    _ = tokio::time::timeout(LONGEST_POLL, model.wait_for(|model| model.version > after)).await;
    let update = model.borrow().since(after, ceiling);
    json(Ok(update))
}

fn blocking<Q, R>(handle: fn(&PageRequest, Q) -> Result<R>) -> MethodRouter<Arc<Server>>
where
    Q: DeserializeOwned + 'static,
    R: Serialize + 'static,
{
    post(move |State(server): State<Arc<Server>>, Extension(ceiling), body: Bytes| async move {
        let view = server.view.clone();
        let page = PageRequest { cx: view.context(ceiling, Progress::default()), view };
        let answer = move || json(parse(&body).and_then(|query| handle(&page, query)));
        let answered = tokio::task::spawn_blocking(answer).await;
        answered.unwrap_or_else(|fault| json::<()>(Err(Error::internal(fault))))
    })
}

fn parse<Q: DeserializeOwned>(body: &[u8]) -> Result<Q> {
    serde_json::from_slice(body)
        .map_err(|cause| error!(InvalidArgument, "the request is malformed: {cause}"))
}

fn json<R: Serialize>(result: Result<R>) -> Response {
    let (status, body) = match result {
        Ok(value) => (StatusCode::OK, serde_json::to_vec(&value)),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, serde_json::to_vec(&error)),
    };
    (status, [(header::CONTENT_TYPE, "application/json")], body.unwrap_or_default()).into_response()
}
