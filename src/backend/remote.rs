//! Asks a running server, through its native API.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use fathom_server::json::{
    self, Cut, File, FileFacts, LinesRequest, PathRequest, Results, SearchRequest, Status, Symbol,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::Agent;
use ureq::http::{StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::{Backend, Receiver};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Far beyond any server's budget for a query, and only there so that a script cannot hang.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
/// How many characters of an answer that is not Fathom's JSON are quoted.
const EXCERPT: usize = 300;

/// A server's own account of a failure.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) is_not_found: bool,
    pub(crate) error: json::Error,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.error.message)
    }
}

impl std::error::Error for Refusal {}

pub(super) struct Remote {
    /// With no trailing slash.
    url: String,
    /// The same without any password, for messages.
    name: String,
    agent: Agent,
}

impl Remote {
    pub(super) fn new(address: &str) -> Result<Remote> {
        let scheme = if address.contains("://") { "" } else { "http://" };
        let url = format!("{scheme}{}", address.trim_end_matches('/'));
        let uri = url.parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains(['?', '#'])
        });
        let Some(authority) = uri.as_ref().and_then(Uri::authority) else {
            bail!("--server and FATHOM_SERVER take an address such as http://127.0.0.1:8080");
        };
        let login = authority.as_str().trim_end_matches(|c| c != '@');
        let name = url.replacen(login, "", 1);

        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(ANSWER_TIMEOUT))
            .user_agent(concat!("fathom/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build());
        if fathom_server::names_loopback(authority.host()) {
            // A proxy's loopback is another machine's.
            config = config.proxy(None);
        }
        Ok(Remote { url, name, agent: config.build().into() })
    }

    fn ask<T: DeserializeOwned>(&self, endpoint: &str, request: &impl Serialize) -> Result<T> {
        let parameters = serde_urlencoded::to_string(request)?;
        let target = format!("{}{}/{endpoint}?{parameters}", self.url, json::ROOT);
        let unanswered = || format!("cannot get an answer from the server at {}", self.name);
        let mut response = self.agent.get(target).call().with_context(unanswered)?;
        let body = response.body_mut().with_config().read_to_vec().with_context(unanswered)?;
        if !response.status().is_success() {
            return Err(self.failure(response.status(), &body));
        }
        serde_json::from_slice(&body)
            .with_context(|| format!("{} does not answer as a Fathom server does", self.name))
    }

    fn failure(&self, status: StatusCode, body: &[u8]) -> anyhow::Error {
        if let Ok(error) = serde_json::from_slice(body) {
            return Refusal { is_not_found: status == StatusCode::NOT_FOUND, error }.into();
        }
        let text = String::from_utf8_lossy(body);
        let detail: String = match status {
            StatusCode::NOT_FOUND => "Is that the address of a Fathom server's home page?".into(),
            _ if text.trim_start().starts_with('<') => String::new(),
            _ => text.chars().take(EXCERPT).collect(),
        };
        anyhow!("{} answers {status}\n{detail}", self.name)
    }
}

/// Output that lacks matches must not pass for whole.
fn ensure_whole(cut: Option<Cut>) -> Result<()> {
    match cut {
        None | Some(Cut::Files) => Ok(()),
        Some(Cut::Lines) => bail!("a file's lines exceed the server's limit, so some are missing"),
        Some(Cut::Search) => bail!("the server ran out of time, so matches may be missing"),
    }
}

impl Backend for Remote {
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<()> {
        let (mut rest, mut edition, mut worst_cut) = (request.clone(), None, None);
        loop {
            let page: Results = self.ask("search", &rest)?;
            ensure!(
                *edition.get_or_insert(page.edition) == page.edition,
                "the server's index changed before all results had come; run the search again"
            );
            let (count, end) = (page.files.len(), request.places(page.total_files).end);
            receive(page.total_files, page.files)?;
            worst_cut = worst_cut.max(page.cut_short);
            rest.offset = rest.offset.saturating_add(count);
            // The next run of a search that was cut short would find other files.
            if count == 0 || rest.offset >= end || worst_cut == Some(Cut::Search) {
                return ensure_whole(worst_cut);
            }
            rest.limit = end - rest.offset;
        }
    }

    fn lines(&self, request: &LinesRequest) -> Result<Option<File>> {
        let mut results: Results = self.ask("lines", request)?;
        ensure_whole(results.cut_short)?;
        Ok(results.files.pop())
    }

    fn symbols(&self, path: &str) -> Result<Vec<Symbol>> {
        self.ask("symbols", &PathRequest { path: path.to_owned() })
    }

    fn status(&self) -> Result<Status> {
        self.ask("status", &())
    }

    fn has_file(&self, path: &str) -> bool {
        self.ask::<FileFacts>("file", &PathRequest { path: path.to_owned() }).is_ok()
    }

    fn source(&self) -> Result<PathBuf> {
        Ok(self.status()?.source.into())
    }

    fn place(&self) -> String {
        self.name.clone()
    }
}
