//! The checks that every HTTP server of Xamine makes, so that no other site or machine can use it.

use axum::{
    http::{HeaderMap, HeaderName, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

/// Says why a request is not from this machine's own programs, or from the server's own page.
pub fn refusal(port: u16, headers: &HeaderMap, uri: &Uri) -> Option<(StatusCode, &'static str)> {
    let is_own = |authority: &str| {
        let (host, named_port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
            && named_port == port.to_string()
    };
    let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_own);
    let named_host = uri.authority().map(|authority| authority.as_str());
    if !headers.contains_key(header::HOST)
        || !values(headers, header::HOST).chain(named_host).all(is_own)
    {
        Some((StatusCode::FORBIDDEN, "the Host is not this server\n"))
    } else if !values(headers, header::ORIGIN).all(is_own_origin) {
        Some((StatusCode::FORBIDDEN, "web pages may not use this server\n"))
    } else if uri.query().is_some() {
        Some((StatusCode::BAD_REQUEST, "no query is taken; the token goes in a header\n"))
    } else {
        None
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = values(headers, header::AUTHORIZATION).next()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn has_token(headers: &HeaderMap, token: &str) -> bool {
    bearer(headers).is_some_and(|given| given.as_bytes().ct_eq(token.as_bytes()).into())
}

pub fn unauthorized() -> Response {
    let why = "send the header Authorization: Bearer TOKEN\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why).into_response()
}

fn values(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default())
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
            let uri = format!("/mcp{query}").parse().unwrap();
            prop_assert_eq!(refusal(7000, &headers, &uri).is_none() && has_token(&headers, "secret"), is_right);
        }
    }
}
