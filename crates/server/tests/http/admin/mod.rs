//! OpenGrok's administrative API, and what it and the configuration put on the pages.

mod configuration;
mod groups;
mod messages;
mod observing;
mod projects;
mod tools;

use fathom_server::config::SiteConfig;
use scraper::{Html, Selector};
use serde_json::Value;

use crate::common::{Reply, Site, eventually};

const BEARER: (&str, &str) = ("authorization", "Bearer sesame");
const TOKENS: &str = "
    [index]
    projects = true
    [auth]
    admin_tokens = ['sesame']
    allow_insecure_tokens = true
";
/// Everyone sees `app`, and only `user1` the others.
const LOGIN: &str = "
    [auth.proxy]
    header = 'X-Forwarded-User'
    trusted = ['127.0.0.1/32']
    [[access]]
    projects = ['app']
    users = ['*']
    [[access]]
    projects = ['lib', 'vault']
    users = ['user1']
";
const INSIDER: (&str, &str) = ("x-forwarded-user", "user1");
const OUTSIDER: (&str, &str) = ("x-forwarded-user", "user2");
const GROUPS: &str = "
    [[groups]]
    name = 'Product'
    pattern = 'ap+|vault'
    [[groups.subgroups]]
    name = 'Libraries'
    projects = ['lib']
    [[groups]]
    name = 'Secrets'
    projects = ['vault']
";

/// The projects `app`, `lib`, `misc` and `vault`, with a token and these further tables.
fn site(tables: &[&str]) -> Site {
    let files = [
        ("app/io.c", "int load(void);\nint lock;\n"),
        ("app/doc/api/notes.txt", "load\n"),
        ("lib/buffer.c", "int load(void) { return 0; }\n"),
        ("misc/list.txt", "load\n"),
        ("vault/key.c", "int load_key = load();\n"),
    ];
    Site::configured(&files, |config| configure(config, tables))
}

fn configure(config: &mut SiteConfig, tables: &[&str]) {
    let server = config.server.clone();
    *config = toml::from_str(&[&[TOKENS], tables].concat().join("\n")).unwrap();
    config.server = server;
}

/// One request with the token.
fn call(site: &Site, method: &str, target: &str, body: &str) -> Reply {
    site.send_body(method, &format!("/source/api/v1/{target}"), &[BEARER], body)
}

#[track_caller]
fn read(site: &Site, target: &str) -> Value {
    let reply = call(site, "GET", target, "");
    assert_eq!(reply.status, 200, "{target}: {}", reply.text);
    reply.json()
}

/// A slow call, followed to its end and then deleted, as OpenGrok's tools do it.
#[track_caller]
fn finish(site: &Site, method: &str, target: &str, body: &str) -> Reply {
    let accepted = call(site, method, target, body);
    assert_eq!(accepted.status, 202, "{target}: {}", accepted.text);
    let address = accepted.header("location").unwrap();
    let status = address.strip_prefix(&site.url("/source/api/v1/")).unwrap();
    eventually("the task ends", || call(site, "GET", status, "").status != 202);
    let ending = call(site, "GET", status, "");
    assert_eq!(call(site, "DELETE", status, "").status, 200);
    assert_eq!(call(site, "GET", status, "").status, 404);
    ending
}

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, cause: &str) {
    assert_eq!(reply.status, status, "{}", reply.text);
    assert!(reply.json()["message"].as_str().unwrap().contains(cause), "{}", reply.text);
}

/// The text of each match of `selector` on a page, or else its `attribute`.
#[track_caller]
fn select(page: &Reply, selector: &str, attribute: Option<&str>) -> Vec<String> {
    assert_eq!(page.status, 200, "{}", page.text);
    let (html, selector) = (Html::parse_document(&page.text), Selector::parse(selector).unwrap());
    let content = |found: scraper::ElementRef<'_>| match attribute {
        Some(name) => found.value().attr(name).unwrap().to_owned(),
        None => found.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" "),
    };
    html.select(&selector).map(content).collect()
}

#[test]
fn all_that_changes_anything_needs_the_token() {
    let site = site(&[GROUPS]);
    let calls = "
        GET configuration, PUT configuration, GET configuration/sourceRoot, PUT configuration/bugPage,
        POST configuration/authorization/reload, POST groups/Product/match, POST messages,
        DELETE messages?tag=main, POST projects, DELETE projects/app, DELETE projects/app/data,
        DELETE projects/app/historycache, DELETE projects/app/annotationcache,
        PUT projects/app/indexed, PUT projects/app/property/indexed, GET status/1, DELETE status/1,
        PUT suggest/rebuild, PUT suggest/rebuild/app, POST suggest/init/queries,
        POST suggest/init/raw, PUT system/includes/reload, POST system/pathdesc";
    let calls = calls.split(',').map(|call| call.trim().split_once(' ').unwrap());
    let calls = calls.map(|(method, target)| (method, format!("/api/v1/{target}")));
    for (method, target) in calls.chain([("GET", "/reindex".to_owned())]) {
        for headers in [&[][..], &[("authorization", "Bearer sesam")]] {
            let reply = site.send_body(method, &target, headers, "");
            assert_eq!(reply.status, 401, "{method} {target}");
        }
    }
    for target in ["projects", "projects/indexed", "groups", "messages", "suggest/popularity/app"] {
        assert_eq!(site.get(&format!("/api/v1/{target}")).status, 200, "{target}");
    }
}

#[test]
fn paths_are_described_in_listings() {
    let site = site(&["[[projects]]\nname = 'lib'\ndescription = 'Shared <code>'"]);
    let descriptions = r#"[{"path": "/app/doc", "description": "<b>Manuals"},
                           {"path": "app/io.c", "description": "Input"}]"#;
    assert_eq!(call(&site, "POST", "system/pathdesc", descriptions).status, 204);
    let listed = read(&site, "list?path=/app");
    assert_eq!(crate::common::each(&listed, "pathDescription"), ["<b>Manuals", "Input"]);
    let described = |target| select(&site.get(target), "td.description", None);
    assert_eq!(described("/xref/app/"), ["<b>Manuals", "Input"]);
    assert_eq!(described("/xref/"), ["", "Shared <code>", "", ""]);
    assert_eq!(select(&site.get("/"), ".places small", None), ["Shared <code>"]);

    let restarted = fathom_server::Server::start(site.index.clone(), site.config.clone(), drop);
    let address = restarted.as_ref().unwrap().url() + "api/v1/list?path=/app";
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    assert!(
        client.get(address).call().unwrap().body_mut().read_to_string().unwrap().contains("Input")
    );

    assert_refused(
        &call(&site, "POST", "system/pathdesc", r#"[{"path": "/app"}]"#),
        400,
        "description",
    );
    assert_eq!(call(&site, "POST", "system/pathdesc", "[]").status, 204);
    assert_eq!(described("/xref/app/"), [""; 0]);
}

#[test]
fn searches_on_record_raise_a_suggestion() {
    let site = site(&[LOGIN]);
    let best = || read(&site, "suggest?field=full&full=lo")["suggestions"][0]["phrase"].take();
    assert_eq!(best(), "load");
    let counts = r#"[{"project": "app", "field": "full", "token": "lock", "increment": 9},
                     {"project": "vault", "field": "full", "token": "load_key", "increment": 1},
                     {"project": "gone", "field": "full", "token": "load", "increment": 99}]"#;
    assert_eq!(call(&site, "POST", "suggest/init/raw", counts).status, 204);
    let searches = r#"["http://code.test/source/search?project=app&full=lock+AND+load+-key&defs=a",
                       "http://code.test/source/search?project=app&full=(", "nonsense"]"#;
    assert_eq!(call(&site, "POST", "suggest/init/queries", searches).status, 204);
    assert_eq!(call(&site, "PUT", "suggest/rebuild/app", "").status, 204);
    assert_eq!(best(), "lock");
    let popular = |rest| read(&site, &format!("suggest/popularity/{rest}")).to_string();
    assert_eq!(popular("app"), r#"[{"lock":10},{"load":1}]"#);
    assert_eq!(popular("app?page=1&pageSize=1"), r#"[{"load":1}]"#);
    assert_eq!(popular("app?field=defs&all=true"), r#"[{"a":1}]"#);
    assert_eq!((&*popular("vault"), &*popular("gone")), (r#"[{"load_key":1}]"#, "[]"));
    assert_eq!(site.get_with("/api/v1/suggest/popularity/vault", &[OUTSIDER]).text, "[]");

    assert_refused(&call(&site, "GET", "suggest/popularity/app?field=x", ""), 400, "`field`");
    let negative = counts.replace('9', "-9");
    assert_refused(&call(&site, "POST", "suggest/init/raw", &negative), 400, "-9");
}
