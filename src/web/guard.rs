//! Keeps other sites out, on the routes that need no key too.
//!
//! Listening on loopback stops other machines, but not another site's page in the user's own
//! browser. Such a page gives itself away by its `Origin` or, if it has pointed its own domain at
//! 127.0.0.1, by its `Host`.

use axum::extract::Request;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::failure::Failure;

/// On every answer. The page may load nothing from elsewhere, and nothing else may embed it.
const PROTECTIONS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (
        HeaderName::from_static("cross-origin-resource-policy"),
        "same-origin",
    ),
];

pub async fn keep_local(request: Request, next: Next) -> Response {
    let mut response = match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => Failure::new(StatusCode::FORBIDDEN, reason).into_response(),
    };
    let protections = PROTECTIONS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(protections);
    response
}

fn check(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|v| v.to_str().ok());
    let host = (host.filter(|host| is_loopback(host)))
        .ok_or("the Host must be localhost or 127.0.0.1: this server is for this machine only")?;
    let own = format!("http://{host}");
    let is_own = |origin: &HeaderValue| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes());
    match headers.get_all(header::ORIGIN).iter().all(is_own) {
        true => Ok(()),
        false => Err("the Origin is another site: only this server's own page may call it"),
    }
}

/// Any port will do, so that a tunnel can bring the server to another.
fn is_loopback(host: &str) -> bool {
    let name = |authority: Authority| authority.host().to_ascii_lowercase();
    let name = host.parse().map(name).unwrap_or_default();
    matches!(name.as_str(), "localhost" | "127.0.0.1" | "[::1]") && !host.contains('@')
}
