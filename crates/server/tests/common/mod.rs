//! A real server on a free loopback port, over a tree that the test writes.

#![allow(dead_code, reason = "each test program uses its own part")]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failure here fails the test")]

pub(crate) mod certificates;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fathom_engine::{Index, Progress};
use fathom_server::config::SiteConfig;
use fathom_server::{Server, ServerEvent};
pub(crate) use fathom_testing::git;
use tempfile::TempDir;
use ureq::http::HeaderMap;

/// A source tree, its index and its server. The root folder is named `src`.
pub(crate) struct Site {
    pub(crate) server: Server,
    pub(crate) config: SiteConfig,
    pub(crate) index: Index,
    client: ureq::Agent,
    folder: TempDir,
}

impl Site {
    /// Serves `files` as one project, named `src`.
    pub(crate) fn new(files: &[(&str, impl AsRef<[u8]>)]) -> Site {
        Site::configured(files, |_| {})
    }

    /// Serves `files` with each top folder as a project.
    pub(crate) fn with_projects(files: &[(&str, impl AsRef<[u8]>)]) -> Site {
        Site::configured(files, |config| config.index.projects = Some(true))
    }

    pub(crate) fn configured(
        files: &[(&str, impl AsRef<[u8]>)],
        configure: impl FnOnce(&mut SiteConfig),
    ) -> Site {
        let site = Site::unindexed(files, configure);
        site.update();
        site
    }

    /// A server that has no index until [`Site::update`].
    pub(crate) fn unindexed(
        files: &[(&str, impl AsRef<[u8]>)],
        configure: impl FnOnce(&mut SiteConfig),
    ) -> Site {
        Site::watched(files, configure, drop)
    }

    /// A server with no index, whose `report` hears of each step of an update before the next.
    pub(crate) fn watched(
        files: &[(&str, impl AsRef<[u8]>)],
        configure: impl FnOnce(&mut SiteConfig),
        report: impl Fn(ServerEvent) + Send + Sync + 'static,
    ) -> Site {
        let folder = tempfile::tempdir().unwrap();
        let mut config = SiteConfig::default();
        config.server.listen = Some("127.0.0.1:0".to_owned());
        configure(&mut config);
        config.source.get_or_insert(folder.path().join("src"));
        let index = Index::at(folder.path().join("data"));
        let server = Server::start(index.clone(), config.clone(), report).unwrap();
        let client = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            // A server closes the connection of a request that it answers before the body arrives.
            .max_idle_connections(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(120)));
        let site = Site { server, config, index, client: client.build().into(), folder };
        fs::create_dir(site.source()).unwrap();
        files.iter().for_each(|(path, content)| site.write(path, content));
        site
    }

    pub(crate) fn source(&self) -> PathBuf {
        self.folder.path().join("src")
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.source().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Runs git in the source root.
    #[track_caller]
    pub(crate) fn git(&self, args: &[&str]) -> String {
        git::run(&self.source(), args)
    }

    /// Commits the whole source root, as [`git::commit`] does.
    #[track_caller]
    pub(crate) fn commit(&self, message: &str) -> String {
        git::commit(&self.source(), message)
    }

    /// Updates the index as another process would. The server follows a moment later.
    pub(crate) fn publish(&self) {
        self.index.update(&self.source(), &self.config, &Progress::default()).unwrap();
    }

    /// Has the server update the index, and waits until it serves the result.
    pub(crate) fn update(&self) {
        let update = self.server.reindex();
        eventually("the update ends", || update.outcome().is_some());
    }

    /// The absolute form of `target`, which starts with a slash.
    pub(crate) fn url(&self, target: &str) -> String {
        format!("http://{}{target}", self.server.address())
    }

    /// Asks for `target`, which is sent as it is. Redirects are not followed.
    pub(crate) fn get(&self, target: &str) -> Reply {
        self.get_with(target, &[])
    }

    /// What the native API answers, which must be no failure.
    #[track_caller]
    pub(crate) fn native(&self, target: &str) -> serde_json::Value {
        let reply = self.get(&format!("/api/fathom/v1/{target}"));
        assert_eq!(reply.status, 200, "{target}: {}", reply.text);
        reply.json()
    }

    /// Checks that an API refuses `target` with this status, and names the cause.
    #[track_caller]
    pub(crate) fn assert_refuses(&self, target: &str, status: u16, cause: &str) {
        let reply = self.get(target);
        assert_eq!(reply.status, status, "{target}: {}", reply.text);
        let message = reply.json()["message"].take();
        assert!(message.as_str().unwrap().contains(cause), "{target}: {message}");
    }

    /// Asks for `path` with these parameters, encoded.
    pub(crate) fn query(&self, path: &str, parameters: &[(&str, &str)]) -> Reply {
        let mut query = form_urlencoded::Serializer::new(String::new());
        self.get(&format!("{path}?{}", query.extend_pairs(parameters).finish()))
    }

    pub(crate) fn get_with(&self, target: &str, headers: &[(&str, &str)]) -> Reply {
        self.send("GET", target, headers)
    }

    pub(crate) fn send(&self, method: &str, target: &str, headers: &[(&str, &str)]) -> Reply {
        self.send_body(method, target, headers, ())
    }

    pub(crate) fn send_body(
        &self,
        method: &str,
        target: &str,
        headers: &[(&str, &str)],
        body: impl ureq::AsSendBody,
    ) -> Reply {
        let mut request = ureq::http::Request::builder().method(method).uri(self.url(target));
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let (head, mut body) = self.client.run(request.body(body).unwrap()).unwrap().into_parts();
        let bytes = body.with_config().read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Reply { status: head.status.as_u16(), headers: head.headers, text, bytes }
    }
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) text: String,
    pub(crate) bytes: Vec<u8>,
}

impl Reply {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        assert_eq!(self.header("content-type"), Some("application/json"), "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }
}

/// The value of `key` in each object of `array`.
pub(crate) fn each(array: &serde_json::Value, key: &str) -> Vec<serde_json::Value> {
    array.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// All the files in `folder` and in the folders within it.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Waits for something that must come about; the limit only keeps a failure from hanging.
#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came about that {what}");
}
