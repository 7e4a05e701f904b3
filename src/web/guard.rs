//! Keeps other sites out, on the routes that need no key too.
//!
//! Listening on loopback stops other machines, but not another site's page in the user's own
//! browser. Such a page gives itself away by its `Origin` or, if it has pointed its own domain at
//! 127.0.0.1, by its `Host`. A browser gives no `Origin` for an image or a link, but says where that is
//! in `Sec-Fetch-Site`.

use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode, Uri, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use linesum::routes::{Failure, Route};

use super::api::refusal;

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

/// The answer to a browser that asks whether an allowed site may call.
const PREFLIGHT: [(&str, &str); 3] = [
    ("access-control-allow-methods", "GET, POST"),
    ("access-control-allow-headers", "content-type"),
    ("access-control-allow-private-network", "true"),
];

/// A site whose pages may call the routes that store nothing, as a browser writes it; or `*`.
#[derive(Clone)]
pub struct AllowedOrigin(String);

impl FromStr for AllowedOrigin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<AllowedOrigin, &'static str> {
        const ADVICE: &str = "give a site with no path, such as https://example.org or \
                              http://localhost:5173, or * for any page, a local file too";
        if text == "*" {
            return Ok(AllowedOrigin(text.into()));
        }
        let uri: Uri = text.trim().to_lowercase().parse().map_err(|_| ADVICE)?;
        let (Some(scheme), Some(host), "/") = (uri.scheme_str(), uri.host(), uri.path()) else {
            return Err(ADVICE);
        };
        let has_more = uri.authority().is_some_and(|authority| authority != host);
        if host.contains('*') || has_more && uri.port_u16().is_none() {
            return Err(ADVICE);
        }
        Ok(AllowedOrigin(match (scheme, uri.port_u16()) {
            (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
            (_, Some(port)) => format!("{scheme}://{host}:{port}"),
        }))
    }
}

pub async fn keep_local(
    State(allowed): State<Arc<[AllowedOrigin]>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check(&request, &allowed) {
        Err(reason) => refusal(Failure::new(403, reason)),
        Ok(None) => next.run(request).await,
        Ok(Some(origin)) => {
            let response = match *request.method() {
                Method::OPTIONS => (StatusCode::NO_CONTENT, PREFLIGHT).into_response(),
                _ => next.run(request).await,
            };
            ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)], response).into_response()
        }
    };
    let protections = PROTECTIONS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(protections);
    response
}

/// The other site that a request is from, if it is from one that may make it.
fn check(
    request: &Request,
    allowed: &[AllowedOrigin],
) -> Result<Option<HeaderValue>, &'static str> {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = headers.get(header::HOST).and_then(|v| v.to_str().ok());
    let host = (host.filter(|host| is_loopback(host)))
        .ok_or("the Host must be localhost or 127.0.0.1: this server is for this machine only")?;
    let is =
        |origin: &HeaderValue, site: &str| origin.as_bytes().eq_ignore_ascii_case(site.as_bytes());
    let own = format!("http://{host}");
    let Some(origin) = (headers.get_all(header::ORIGIN).iter()).find(|origin| !is(origin, &own))
    else {
        let site = headers.get("sec-fetch-site");
        let is_foreign = site.is_some_and(|site| site == "cross-site" || site == "same-site");
        return match is_foreign && path.starts_with("/api/") {
            true => {
                Err("another site has linked to this route: only `fetch` may call it from there")
            }
            false => Ok(None),
        };
    };
    if !(allowed.iter()).any(|AllowedOrigin(site)| site == "*" || is(origin, site)) {
        Err(
            "the Origin is another site: only this server's own page may call it, or one that --allow-origin names",
        )
    } else if Route::is_stored(path) {
        Err("the Origin is another site: players and games are for this server's own page")
    } else {
        Ok(Some(origin.clone()))
    }
}

/// Any port will do, so that a tunnel can bring the server to another.
fn is_loopback(host: &str) -> bool {
    let name = |authority: Authority| authority.host().to_ascii_lowercase();
    let name = host.parse().map(name).unwrap_or_default();
    matches!(name.as_str(), "localhost" | "127.0.0.1" | "[::1]") && !host.contains('@')
}
