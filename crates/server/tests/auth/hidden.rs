//! Walks every route and every MCP tool as a user from whom a project is hidden.
//!
//! The routes come from `routes.txt`, which a unit test holds equal to the router's, and their
//! methods and the tools from the server. Each is tried in many ways, and counts as covered once one
//! of them shows the hidden project to a user who may see it. So a new one fails the test until a
//! probe reaches it, or until it is named in [`BLIND`].

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use regex_automata::meta::Regex;

use super::common::{eventually, git};
use super::*;

/// The routes that say nothing about any project.
const BLIND: &[&str] = &[
    "DELETE /api/fathom/v1/tokens/{id}",
    "GET /.well-known/oauth-authorization-server",
    "GET /.well-known/oauth-authorization-server/{*prefix}",
    "GET /.well-known/oauth-protected-resource/{*resource}",
    "GET /api/fathom/v1/openapi.json",
    "GET /api/fathom/v1/tokens",
    "GET /api/v1/suggest/config",
    "GET /api/v1/system/indextime",
    "GET /api/v1/system/ping",
    "GET /api/v1/system/version",
    "GET /api/{*unknown}",
    "GET /healthz",
    "GET /login",
    "GET /login/callback",
    "GET /oauth/authorize",
    "GET /readyz",
    "GET /tokens",
    "GET /ui/assets/{version}/{*name}",
    "GET /ui/progress",
    "GET /{*path}",
    "POST /api/fathom/v1/tokens",
    "POST /hooks/{project}",
    "POST /login",
    "POST /logout",
    "POST /oauth/authorize",
    "POST /oauth/register",
    "POST /oauth/token",
    "POST /tokens",
];
/// These take their parameters in the body.
const POSTED_SEARCHES: [&str; 2] = ["/search", "/ui/results"];
/// These answer only where one repository holds all the projects.
const OF_THE_ROOT: &[&str] =
    &["GET /commit", "GET /commit/", "GET /history", "GET /history/", "GET /rss", "GET /rss/"];
/// What differs from one moment or server to the next.
const CLOCK: [&str; 4] = [
    r#""(edition|updated|time|pulled)":\d+|[\d.]+ ms|\d+ \w+ ago"#,
    r"20(2[5-9]|[3-9]\d)-\d\d-\d\d([T ][\d:.]+)?",
    r"_time_seconds\S* \d+",
    r"(?m)^fathom_(http|search|logins)_.*\n",
];
/// Its tools are walked one by one.
const MCP: [&str; 2] = ["/mcp", "/mcp/"];

/// It stands all over the hidden project, and in no request.
const CANARY: &str = "zebra_canary";
const SHARED: &str = "#include \"secret.h\"\nint load(int n)\n{\n    return unlock(n);\n}\n";
const SECRET: &str = "#include \"../open/io.c\"\nint unlock(int zebra_canary)\n{\n    \
                      return load(zebra_canary);\n}\n";

const OUTSIDER: Headers<'_> = &[(USER, "ann"), ("host", "localhost")];
const INSIDER: Headers<'_> = &[(USER, "ann"), (GROUPS, "staff"), ("host", "localhost")];

const SETTINGS: &str = r#"
    index.revisions = ["v*"]
    index.exclude = ["/{open,zebra_canary}/*.tmp"]
    access = [
      { projects = ["open", "src"], users = ["*"] },
      { projects = ["vault"], groups = ["staff"] },
    ]
"#;
/// Only the server that has the hidden project has these.
const HIDDEN_SETTINGS: &str = r#"
    groups = [
      { name = "all", pattern = "open|vault|zebra_canary" },
      { name = "vault-group", pattern = "vault|zebra_canary" },
    ]
    banners = [{ text = "zebra_canary", tags = ["vault", "vault-group"] }]
    projects = [{ name = "vault", description = "zebra_canary" }]
    auth.admin_users = ["root"]
"#;
const OTHER_SETTINGS: &str = r#"groups = [{ name = "all", pattern = "open" }]"#;

/// `@` stands for the hidden project, and `#` for one of its commits.
const PATHS: [&str; 6] = ["@/secret.h", "@", "@/io.c", "@/logo.svg", "open/io.c", "open"];
const QUERIES: [&str; 22] = [
    "",
    "q=load&full=load&name=load&line=2&column=5&n=2&relation=callers&tag=@&path=open/io.c",
    "q=unlock&defs=unlock&name=unlock&line=4&column=12&relation=callees&path=open/io.c",
    "q=load&name=unlock&line=2&column=5&n=2&relation=callers&path=@/secret.h&a=true&repository=/@",
    "q=load&full=load&project=@&projects=@&group=@-group&tag=@-group&path=@&also=@&folder=@",
    "q=zebra_can&full=zebra_can&field=full&caret=9&prefix=zebra_can",
    "full=return+unlock(n);%0A}&as=text",
    "q=zebra_canarx&regex=unlock",
    "name=unlock&from=load&to=unlock&relation=callers&depth=3&family=true",
    "name=load&from=open/io.c:2&to=unlock&within=@&role=call",
    "name=load&arch=vax&cell=0&part=0",
    "version=0&line=2&column=5",
    "q=hist:add&hist=add",
    "q=added:load+OR+removed:load&full=added:load+OR+removed:load",
    "text=load(n)%0Aunlock%2B0x1/0x2%0Aat+f+(/b/secret.h:2:1)",
    "text=int+load(int+n)&project=@",
    "q=path:secret+OR+type:python+OR+rev:nothing",
    "q=load&r=v-@&rev=v-@&revision=v-@&path=@/secret.h",
    "q=secret&r=#&rev=#&id=#&revision=#&line=2&path=@/secret.h&old_rev=#",
    "old=#&new=v-@&rev=#&id=#&show=symbols&from=/compare/@&side=old",
    "r1=/@/secret.h%40#&r2=/open/io.c&old_path=@/secret.h&path=open/io.c&from=1&to=3",
    "r1=/@/secret.h%40#&r2=/@/io.c%40#&old=1&new=1&count=1&line=2",
];

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A repository for each project.
    Apart,
    /// One repository around both.
    Together,
    /// The hidden project has never existed.
    Without,
}

/// A server, and what to call the hidden project and its commit in requests to it.
struct Probed<'a> {
    site: &'a Site,
    project: &'a str,
    commit: &'a str,
}

/// Gives the commit that made the hidden project, too.
fn build(layout: Layout) -> (Site, String) {
    let more = if layout == Layout::Without { OTHER_SETTINGS } else { HIDDEN_SETTINGS };
    let settings = format!("{SETTINGS}{more}{PROXY}");
    let site = Site::unindexed(&[("", ""); 0], |config| configure(config, &settings));
    let root = site.source();
    let top = |project| if layout == Layout::Together { root.clone() } else { root.join(project) };
    let mut commit = String::new();
    if layout != Layout::Without {
        site.write("vault/io.c", SHARED);
        site.write("vault/secret.h", SECRET);
        site.write("vault/zebra_canary.c", format!("{SHARED}// {CANARY}\n"));
        site.write("vault/zebra_canary.py", "def load(zebra_canary): pass\n");
        site.write("vault/arch/zebra_canary/boot.c", "void boot(void) {}\n");
        site.write("vault/logo.svg", format!("<svg>{CANARY}</svg>"));
        site.write("vault/.gitignore", "*.o\n");
        site.write("vault/zebra_canary.o", "left out");
        commit = git::commit(&top("vault"), "Add zebra_canary");
        // In one repository, the next commit moves this file into sight.
        std::fs::remove_file(root.join("vault/zebra_canary.c")).unwrap();
    }
    // This makes a project of the root, in which `vault` could be a file's name.
    site.write("notes.txt", "load\n");
    site.write("open/io.c", SHARED);
    site.write("open/draft.tmp", "left out");
    git::commit(&top("open"), "Add the reader");
    git::run(&top("open"), &["tag", "v1"]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../vault/secret.h", root.join("open/link.h")).unwrap();
    if layout != Layout::Without {
        site.write("vault/late.txt", CANARY);
        git::run(&top("vault"), &["add", "--", root.join("vault").to_str().unwrap()]);
        git::run(&top("vault"), &["commit", "-q", "-m", "Add more zebra_canary"]);
    }
    if layout == Layout::Apart {
        git::run(&top("vault"), &["tag", "v-vault"]);
        git::run(&top("vault"), &["tag", "v-zebra_canary"]);
    }
    for path in ["notes.txt", "open/io.c"] {
        let file = File::options().write(true).open(root.join(path)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(86_400)).unwrap();
    }
    site.update();
    eventually("the changes are indexed", || {
        !site.get_with("/api/fathom/v1/freshness", OUTSIDER).text.contains("indexing changes")
    });
    if layout != Layout::Without {
        let count = json!({ "project": "vault", "field": "full", "token": CANARY, "increment": 5 });
        for (endpoint, body) in [
            ("messages", json!({ "text": CANARY, "tags": ["vault"] })),
            ("system/pathdesc", json!([{ "path": "/vault", "description": CANARY }])),
            ("suggest/init/raw", json!([count])),
        ] {
            let reply = site.post_json(&format!("/api/v1/{endpoint}"), &[(USER, "root")], &body);
            assert!(reply.status < 300, "{endpoint}: {}", reply.text);
        }
    }
    (site, commit)
}

#[derive(Debug)]
struct Probe {
    method: String,
    target: String,
    body: String,
}

fn probes_of_route(method: &str, route: &str) -> Vec<Probe> {
    if method == "POST" && route.ends_with("/where") {
        let probe = |text| Probe {
            method: method.to_owned(),
            target: route.to_owned(),
            body: json!({ "text": text }).to_string(),
        };
        return ["int load(int n)", "secret.h:2", "unlock+0x1/0x2", "load and unlock"]
            .map(probe)
            .into();
    }
    let fills = |part: &str| match part {
        "{*path}" => PATHS.to_vec(),
        "{project}" => vec!["@", "open"],
        "{group}" => vec!["@-group", "all"],
        "{field}" => vec!["name", "type", "projects"],
        _ if part.starts_with('{') => vec!["@"],
        _ => Vec::new(),
    };
    let mut paths = vec![route.to_owned()];
    for part in route.split('/').filter(|part| part.starts_with('{')) {
        let filled = |path: String| fills(part).into_iter().map(move |it| path.replace(part, it));
        paths = paths.into_iter().flat_map(filled).collect();
    }
    if method == "POST" && POSTED_SEARCHES.contains(&route) {
        let probe =
            |form: &str| Probe { method: method.into(), target: route.into(), body: form.into() };
        return QUERIES.map(probe).into();
    }
    let (queries, body) = if method == "GET" { (&QUERIES[..], "") } else { (&["tag=@"][..], "@") };
    let targets =
        queries.iter().flat_map(|query| paths.iter().map(move |path| format!("{path}?{query}")));
    targets.map(|target| Probe { method: method.to_owned(), target, body: body.into() }).collect()
}

fn rpc(method: &str, params: Value) -> Probe {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    Probe { method: "POST".to_owned(), target: MCP[0].to_owned(), body: message.to_string() }
}

/// Each tool gets those of the arguments that it takes.
fn probes_of_tool(tool: &Value) -> Vec<Probe> {
    let calls = [
        json!({}),
        json!({ "query": "load", "name": "load" }),
        json!({ "query": "zebra_canarx", "name": "unlock" }),
        json!({ "query": "hist:add" }),
        json!({ "query": "added:load OR removed:load" }),
        json!({ "query": "project:@ load", "path": "@" }),
        json!({ "query": "load", "path": "@/secret.h" }),
        json!({ "query": "load", "path": "secret.h" }),
        json!({ "path": "@/secret.h", "name": "unlock", "line": 2 }),
        json!({ "path": "open/io.c", "name": "unlock", "line": 4 }),
        json!({ "query": "load", "path": "@/io.c", "rev": "v-@" }),
        json!({ "path": "@/secret.h", "rev": "#" }),
        json!({ "commit": "#" }),
        json!({ "old": "#", "new": "v-@" }),
        json!({ "text": "int load(int n)" }),
        json!({ "from": "load", "to": "unlock", "name": "load", "family": true, "depth": 3 }),
        json!({ "from": "load", "to": "load", "name": "load", "arch": "vax" }),
    ];
    let probe = |mut arguments: Value| {
        let known = &tool["inputSchema"]["properties"];
        arguments.as_object_mut().unwrap().retain(|name, _| known.get(name).is_some());
        rpc("tools/call", json!({ "name": tool["name"], "arguments": arguments }))
    };
    calls.map(probe).into()
}

impl Probed<'_> {
    fn send(&self, who: Headers<'_>, probe: &Probe) -> Reply {
        let fill = |text: &str| text.replace('@', self.project).replace('#', self.commit);
        let accept = ("accept", "application/json, text/event-stream, */*");
        // A server that leaves a body unread closes the connection.
        let connection = ("connection", if probe.body.is_empty() { "keep-alive" } else { "close" });
        let headers = [who, &[JSON, accept, connection]].concat();
        self.site.send_body(&probe.method, &fill(&probe.target), &headers, fill(&probe.body))
    }

    /// The status, the telling headers and the body.
    fn answer(&self, who: Headers<'_>, probe: &Probe) -> String {
        let reply = self.send(who, probe);
        let headers = ["content-type", "location", "set-cookie"].map(|name| reply.header(name));
        let mut lines: Vec<&str> = reply.text.split_inclusive('\n').collect();
        if probe.target.starts_with("/metrics") {
            // They come in any order.
            lines.sort_unstable();
        }
        format!("{} {headers:?}\n{}", reply.status, lines.concat()).replace(self.project, "@")
    }

    /// Each route with each of its methods, and their probes.
    fn routes(&self) -> Vec<(String, Vec<Probe>)> {
        let mut all = Vec::new();
        for route in include_str!("../routes.txt").lines().chain(["/{*path}"]) {
            let refusal = self.send(OUTSIDER, &probes_of_route("TRACE", route)[0]);
            let methods = refusal.header("allow").unwrap_or("GET").split(',');
            for method in methods.filter(|method| *method != "HEAD") {
                all.push((format!("{method} {route}"), probes_of_route(method, route)));
            }
        }
        all
    }

    fn tools(&self) -> Vec<Value> {
        let mut listed = self.send(OUTSIDER, &rpc("tools/list", json!({}))).json();
        serde_json::from_value(listed["result"]["tools"].take()).unwrap()
    }
}

/// What some probes have found out about a route or tool.
#[derive(Debug, PartialEq)]
enum Verdict {
    /// The outsider can tell the two servers apart.
    Leaks(String),
    /// Only the insider can, or it is for administrators.
    Covered,
    Unreached,
}

/// Both servers' answers, without what depends on the clock if they differ.
fn answers(who: Headers<'_>, servers: [&Probed<'_>; 2], probe: &Probe) -> [String; 2] {
    static TIMES: LazyLock<Regex> = LazyLock::new(|| Regex::new_many(&CLOCK).unwrap());
    let both = servers.map(|it| it.answer(who, probe));
    if both[0] == both[1] {
        return both;
    }
    both.map(|whole| TIMES.split(&whole).map(|span| &whole[span.range()]).collect())
}

fn judge(outsider: Headers<'_>, servers: [&Probed<'_>; 2], probes: &[Probe]) -> Verdict {
    let (mut is_reached, mut is_closed) = (false, true);
    for probe in probes {
        let [seen, expected] = answers(outsider, servers, probe);
        if seen != expected || seen.contains(CANARY) {
            let mut lines = seen.lines().zip(expected.lines());
            let telling = lines.find(|(seen, other)| seen != other || seen.contains(CANARY));
            return Verdict::Leaks(format!("{probe:?}\n{telling:?}"));
        }
        is_closed &= seen.starts_with("401");
        is_reached = is_reached || {
            let [real, other] = answers(INSIDER, servers, probe);
            real.starts_with(['2', '3']) && without_frame(&real) != without_frame(&other)
        };
    }
    if is_reached || is_closed { Verdict::Covered } else { Verdict::Unreached }
}

/// The frame of every page names the projects, which says nothing about the page's own work.
fn without_frame(answer: &str) -> &str {
    let main = answer.split_once("<main").and_then(|(_, rest)| rest.rsplit_once("</main>"));
    main.map_or(answer, |(main, _)| main)
}

/// Checks that an outsider cannot tell `real` from `other`, and gives the routes and tools for
/// which no probe lets an insider.
fn walk(real: &Probed<'_>, other: &Probed<'_>) -> BTreeSet<String> {
    let tools = real.tools().into_iter().map(|it| (it["name"].to_string(), probes_of_tool(&it)));
    let is_mcp = |name: &str| name.strip_prefix("POST ").is_some_and(|path| MCP.contains(&path));
    let routes = real.routes().into_iter().filter(|(name, _)| !is_mcp(name));
    let (mut unreached, mut leaks) = (BTreeSet::new(), Vec::new());
    for (name, probes) in routes.chain(tools) {
        match judge(OUTSIDER, [real, other], &probes) {
            Verdict::Leaks(leak) => leaks.push(leak),
            Verdict::Covered => {}
            Verdict::Unreached => drop(unreached.insert(name)),
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n\n"));
    unreached
}

#[test]
fn every_answer_is_that_of_a_server_which_never_had_the_project() {
    let ((with, commit), (without, _)) = (build(Layout::Apart), build(Layout::Without));
    let [real, other] =
        [&with, &without].map(|site| Probed { site, project: "vault", commit: &commit });
    let mut unreached = walk(&real, &other);
    unreached.retain(|route| !OF_THE_ROOT.contains(&route.as_str()));
    assert_eq!(Vec::from_iter(unreached), BLIND);

    // The walk itself notices a leak, and a page or tool that takes what no probe gives.
    let (servers, mut tools) = ([&real, &other], real.tools().into_iter());
    let mut search = tools.find(|tool| tool["name"] == "search").unwrap();
    assert!(matches!(judge(INSIDER, servers, &probes_of_tool(&search)), Verdict::Leaks(_)));
    search["inputSchema"]["properties"] = json!({ "novel": {} });
    assert_eq!(judge(OUTSIDER, servers, &probes_of_tool(&search)), Verdict::Unreached);
    let astray = probes_of_route("GET", "/xref/open/{novel}");
    assert_eq!(judge(OUTSIDER, servers, &astray), Verdict::Unreached);
}

/// Here the hidden project has shaped the ids of all later commits, so no other server compares.
#[test]
fn in_a_shared_repository_a_hidden_path_answers_as_a_missing_one() {
    let (site, commit) = build(Layout::Together);
    let [real, other] =
        ["vault", "vapor"].map(|project| Probed { site: &site, project, commit: &commit });
    assert!(!walk(&real, &other).contains("GET /history/{*path}"));
    for route in OF_THE_ROOT {
        let probes = probes_of_route("GET", route.trim_start_matches("GET "));
        let differs = |probe| {
            let [inside, outside] = [INSIDER, OUTSIDER].map(|who| real.answer(who, probe));
            inside.contains(CANARY) && !outside.contains(CANARY)
        };
        assert!(probes.iter().any(differs), "{route}");
    }

    let target = format!("/api/fathom/v1/commit?path=open&rev={commit}");
    assert_eq!([INSIDER, OUTSIDER].map(|who| site.get_with(&target, who).status), [200, 404]);
    let log = |who| site.get_with("/api/fathom/v1/history?path=open/io.c", who).text;
    assert!(log(INSIDER).contains("vault/zebra_canary.c") && !log(OUTSIDER).contains("vault"));
}

#[test]
fn without_a_login_no_route_shows_anything() {
    let (site, commit) = build(Layout::Apart);
    let notice = json!({ "text": CANARY });
    assert_eq!(site.post_json("/api/v1/messages", &[(USER, "root")], &notice).status, 201);
    let (real, mut open) = (Probed { site: &site, project: "vault", commit: &commit }, Vec::new());
    for (name, probes) in real.routes() {
        let replies = probes.iter().map(|probe| real.send(&[], probe));
        let admitted: Vec<_> = replies.filter(|reply| reply.status != 401).collect();
        assert!(admitted.iter().all(|reply| !reply.text.contains(CANARY)), "{name}");
        open.extend((!admitted.is_empty()).then_some(name));
    }
    let expected = [
        "GET /.well-known/oauth-authorization-server",
        "GET /.well-known/oauth-authorization-server/{*prefix}",
        "GET /.well-known/oauth-protected-resource/{*resource}",
        "GET /api/v1/system/ping",
        "GET /healthz",
        "POST /hooks/{project}",
        "GET /login",
        "POST /login",
        "GET /login/callback",
        "POST /logout",
        "GET /metrics",
        "GET /metrics/prometheus",
        "POST /oauth/register",
        "POST /oauth/token",
        "GET /readyz",
        "GET /ui/assets/{version}/{*name}",
    ];
    assert_eq!(open, expected);
    for beside in ["/hooks/", "/hooks/a/", "/hooks/a/b", "/ui/assets/a", "/ui/assets/a/"] {
        assert_eq!(site.get(beside).status, 401, "{beside}");
    }
}
