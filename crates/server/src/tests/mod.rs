//! What cannot be seen from outside without relying on how long something takes.

mod fairness;

use std::collections::BTreeSet;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::num::NonZeroU64;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::http::{Request, StatusCode};
use axum::routing::get;
use fathom_engine::{Index, Progress, Query};
use fathom_request::{ClientId, Limits, Shares, Task};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tower::ServiceExt;

use crate::config::{ServerConfig, SiteConfig};
use crate::front::Front;
use crate::{App, Budget, Failure, Session};

fn indexed() -> (Index, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), "int alpha;\n").unwrap();
    let index = Index::at(folder.path().join("data"));
    index.update(folder.path(), &SiteConfig::default(), &Progress::default()).unwrap();
    (index, folder)
}

fn limits(milliseconds: u64) -> Limits {
    Limits::new(NonZeroU64::new(milliseconds), None)
}

fn wait_until_spent(budget: &Budget) {
    while !budget.is_spent() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// `tests/auth/hidden.rs` tries each listed route for leaks.
#[test]
fn every_route_is_listed() {
    // Axum lists a router's paths only in its debug output.
    let described = format!("{:?}", crate::server::routes());
    let own = described.split("fallback_router").next().unwrap();
    let served = BTreeSet::from_iter(own.split('"').filter(|text| text.starts_with('/')));
    let listed = Vec::from_iter(include_str!("../../tests/routes.txt").lines());
    assert_eq!(listed, Vec::from_iter(served), "tests/routes.txt must list them in this order");
}

#[tokio::test]
async fn work_ends_when_its_client_leaves() {
    let (index, _folder) = indexed();
    let mut config = SiteConfig::default();
    config.server.query_milliseconds = NonZeroU64::new(u64::MAX);
    let app = App::new(index, config, drop).unwrap();
    let (tell, mut told) = mpsc::unbounded_channel();
    let endless = async move |session: Session| {
        let work = move |_: &_, budget: &_| {
            tell.send("started").unwrap();
            wait_until_spent(budget);
            tell.send("ended").map_err(Failure::internal)
        };
        session.run(work).await.unwrap();
    };
    let routes = Router::new().route("/", get(endless)).with_state(app);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    tokio::spawn(axum::serve(listener, routes).into_future());

    client.write_all(b"GET / HTTP/1.1\r\nhost: localhost\r\n\r\n").unwrap();
    assert_eq!(told.recv().await, Some("started"));
    drop(client);
    assert_eq!(told.recv().await, Some("ended"));
}

#[tokio::test]
async fn a_search_past_its_time_never_passes_for_whole() {
    let (index, _folder) = indexed();
    let task = Task::start(Shares::new(1).of(&ClientId::Owner), limits(1).time).await.unwrap();
    let budget = Budget::new(limits(1), task);
    wait_until_spent(&budget);
    let query = Query::parse(r"re:/al\w+;/").unwrap();
    match index.snapshot().unwrap().search(&query, &budget.search_options()) {
        Ok(matches) => assert!(!matches.is_complete()),
        Err(error) => assert_eq!(Failure::from(error).status, StatusCode::UNPROCESSABLE_ENTITY),
    }
}

/// No socket is opened: the addresses only label the requests.
#[tokio::test]
async fn beyond_loopback_any_host_is_answered_and_large_bodies_are_compressed() {
    let routes = Router::new().route("/large", get(async || "x".repeat(5000))).route("/", get("x"));
    let front = Front::new(&ServerConfig::default(), Ipv4Addr::UNSPECIFIED.into()).unwrap();
    let site = front.before(routes);
    let (near, far) = (Ipv4Addr::LOCALHOST, Ipv4Addr::new(192, 0, 2, 1));
    for (peer, path, is_compressed) in
        [(far, "/large", true), (far, "/", false), (near, "/large", false)]
    {
        let request = Request::get(path)
            .header("host", "code.test")
            .header("accept-encoding", "gzip")
            .extension(ConnectInfo(SocketAddr::from((peer, 1))));
        let response = site.clone().oneshot(request.body(Body::empty()).unwrap()).await.unwrap();
        assert_eq!(response.status(), StatusCode::OK);
        assert_eq!(
            response.headers().contains_key("content-encoding"),
            is_compressed,
            "{peer}{path}"
        );
    }
}
