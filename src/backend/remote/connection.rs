//! How a server is reached: the scheme, the token and the authorities to trust.

use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use ureq::http::{HeaderValue, Request, Uri, header};
use ureq::middleware::MiddlewareNext;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, SendBody};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Far beyond any server's budget for a query, and only there so that a script cannot hang.
pub(super) const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
/// There is no flag for it, since any user can read a process's arguments.
pub(super) const TOKEN: &str = "FATHOM_TOKEN";
const AUTHORITIES: &str = "FATHOM_CA";

pub(super) fn agent(host: &str, token: Option<HeaderValue>, timeout: Duration) -> Result<Agent> {
    let cryptography = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(authorities()?)
        .unversioned_rustls_crypto_provider(cryptography);
    let mut config = Agent::config_builder()
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(timeout))
        .user_agent(concat!("fathom/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls.build());
    if fathom_server::names_loopback(host) {
        // A proxy's loopback is another machine's.
        config = config.proxy(None);
    }
    if let Some(token) = token {
        config = config.middleware(move |mut request: Request<SendBody>, next: MiddlewareNext| {
            request.headers_mut().entry(header::AUTHORIZATION).or_insert_with(|| token.clone());
            next.handle(request)
        });
    }
    Ok(config.build().into())
}

/// A token leaves the machine in the clear only if the address says `http://`.
pub(super) fn with_scheme(address: &str, has_token: bool) -> String {
    if address.contains("://") {
        return address.to_owned();
    }
    let plain = format!("http://{address}");
    let is_near = |uri: Uri| uri.host().is_some_and(fathom_server::names_loopback);
    if !has_token || plain.parse().is_ok_and(is_near) {
        plain
    } else {
        format!("https://{address}")
    }
}

/// The header for the token in the environment. It is not sent on after a redirect.
pub(super) fn authorization() -> Result<Option<HeaderValue>> {
    let Some(token) = env::var_os(TOKEN).filter(|token| !token.is_empty()) else { return Ok(None) };
    let value = token.to_str().and_then(|token| format!("Bearer {}", token.trim()).parse().ok());
    let mut value: HeaderValue = value.with_context(|| format!("{TOKEN} holds no token"))?;
    value.set_sensitive(true);
    Ok(Some(value))
}

/// The authorities in the PEM file that the environment names, or else the system's.
fn authorities() -> Result<RootCerts> {
    let Some(file) = env::var_os(AUTHORITIES).filter(|file| !file.is_empty()) else {
        return Ok(RootCerts::PlatformVerifier);
    };
    let place = format!("{}, which {AUTHORITIES} names,", file.display());
    let text = fs::read(&file).with_context(|| format!("{place} cannot be read"))?;
    let certificate = |item| if let Ok(PemItem::Certificate(it)) = item { Some(it) } else { None };
    let certificates: Vec<_> = parse_pem(&text).filter_map(certificate).collect();
    ensure!(!certificates.is_empty(), "{place} holds no certificate in PEM form");
    Ok(RootCerts::new_with_certs(&certificates))
}

#[cfg(test)]
mod tests {
    use super::with_scheme;

    #[test]
    fn a_token_is_not_sent_in_the_clear_unasked() {
        for (address, has_token, url) in [
            ("code.example.test/source", true, "https://code.example.test/source"),
            ("code.example.test:8080", false, "http://code.example.test:8080"),
            ("http://code.example.test", true, "http://code.example.test"),
            ("localhost:8080", true, "http://localhost:8080"),
        ] {
            assert_eq!(with_scheme(address, has_token), url);
        }
    }
}
