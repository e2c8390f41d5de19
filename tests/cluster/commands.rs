//! Naming a cluster, reaching it, and `fathom copy`.

use std::fs;

use crate::git;
use crate::http::{Act, Server, private_authority};
use crate::proxy::relay;
use crate::sandbox::{Run, Sandbox};
use crate::site::{Site, remove_indexes};

#[test]
fn every_command_names_a_cluster_that_is_down_and_not_its_password() {
    let (sandbox, down) = (Sandbox::indexed(&[("a.c", "int a;\n")]), Server::new(|_| Act::HangUp));
    let proxy = Server::new(|_| Act::HangUp);
    for args in [
        "index .",
        "search a",
        "lines a a.c",
        "symbols a.c",
        "goto a.c:1:5",
        "status",
        "check",
        "copy",
    ] {
        let mut command = sandbox.command(&Vec::from_iter(args.split(' ')));
        command.env("FATHOM_BACKEND", down.url.replace("//", "//al:s3cret@"));
        let run = Run::of(command.env("HTTP_PROXY", &proxy.url).env("ALL_PROXY", &proxy.url));
        assert!(!run.stderr.contains("s3cret"), "{run:?}");
        run.failed_with(&format!("cluster at {} is unavailable", down.url));
    }
    assert!(proxy.requests("").is_empty());
}

#[test]
fn the_flag_wins_over_the_environment_and_that_over_the_file() {
    let sandbox = Sandbox::indexed(&[("a.c", "int a;\n")]);
    let [file, variable, flag] = [(); 3].map(|()| Server::new(|_| Act::reply(401, "")));
    sandbox.write("site.toml", format!("[backend]\nnodes = ['{}']", file.url));
    let mut command = sandbox.command(&["search", "a", "--config", "site.toml"]);
    Run::of(&mut command).failed_with(&format!("{} denies access", file.url));
    Run::of(command.env("FATHOM_BACKEND", "")).failed_with(&file.url);
    Run::of(command.env("FATHOM_BACKEND", &variable.url)).failed_with(&variable.url);
    Run::of(command.args(["--backend", &flag.url])).failed_with(&flag.url);

    let embedded = ["search", "a", "--config", "site.toml", "--backend", "embedded"];
    assert_eq!(sandbox.run(&embedded).succeeded(), "a.c:1:int a;\n");
    sandbox.run(&["status", "--backend", "localhost:9200"]).failed_with("must start with http://");
    sandbox.run(&["copy"]).failed_with("--backend");
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn the_address_alone_is_enough_and_the_index_is_found_from_within_the_source() {
    let site = Site::new();
    let run = |folder: &str, args: &[&str]| {
        let mut command = site.sandbox.command(args);
        command.env_remove("FATHOM_DATA").env("FATHOM_BACKEND", &site.nodes[0]);
        Run::of(command.current_dir(site.sandbox.source().join(folder)))
    };
    run("a", &["search", "common"]).failed_with("fathom index SOURCE");
    run("", &["index"]).succeeded();
    let status = run("a", &["status"]).succeeded();
    let found = run("a", &["search", "-l", "defs:load_3"]).stdout;

    let place = status.lines().find_map(|line| line.strip_prefix("Index    ")).unwrap();
    let (name, rest) = place.split_once(" at ").unwrap();
    remove_indexes(&site.nodes, name);
    assert!(rest.starts_with(&site.nodes[0]), "{status}");
    assert_eq!(found, "file_3.c\n../b/file_3.c\n");
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn grep_reads_the_source_from_within_it_and_the_cluster_from_elsewhere() {
    let site = Site::indexed();
    let args = ["grep", "--sort", "path", "-n", r"common \+ 13"];
    let found = "a/file_13.c:4:    return common + 13;\nb/file_13.c:4:    return common + 13;\n";
    assert_eq!(site.run(&args).succeeded(), found);
    let mut elsewhere = site.command("machine", &site.nodes[0], &args);
    assert_eq!(Run::of(elsewhere.current_dir(site.path("machine"))).succeeded(), found);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn copy_needs_no_source_and_leaves_nothing_to_index_again() {
    let site = Site::new();
    let project = site.sandbox.source().join("a");
    git::commit(&project, "Plug a leak");
    git::run(&project, &["tag", "v1"]);
    site.edit("a", 5, 2);
    site.sandbox.run(&["index", ".", "--projects", "--revisions", "v*"]).succeeded();
    let expected = site.expected();
    let more = ["edition_1 rev:v1", "hist:leak"];
    let embedded = more.map(|query| site.sandbox.run(&["search", query]).succeeded());

    fs::rename(site.sandbox.source(), site.path("away")).unwrap();
    fs::create_dir(site.sandbox.source()).unwrap();
    let copied = Run::of(&mut site.command("data", &site.nodes[0], &["copy"])).succeeded();
    assert!(copied.contains(&format!("{} at {}", site.name, site.nodes[0])), "{copied}");
    site.assert_answers(&expected);
    assert_eq!(more.map(|query| site.run(&["search", query]).succeeded()), embedded);

    fs::rename(site.path("away"), site.sandbox.source()).unwrap();
    let files = || site.opensearch("GET", "/_count?q=_exists_:file", "")["count"].take();
    let before = files();
    site.run(&["index"]).succeeded();
    assert_eq!(files(), before);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn an_index_of_a_newer_fathom_or_of_another_program_is_left_alone() {
    let site = Site::indexed();
    site.edit("a", 20, 2);
    let documents = || {
        site.opensearch("GET", "/_stats/indexing", "")["_all"]["primaries"]["indexing"]["index_total"].take()
    };
    let before = documents();
    for (meta, complaint) in
        [(r#"{"fathom": {"mapping": 999}}"#, "newer Fathom"), (r#"{"a": 1}"#, "not made by Fathom")]
    {
        site.opensearch("PUT", "/_mapping", &format!(r#"{{"_meta": {meta}}}"#));
        site.run(&["search", "common"]).failed_with(complaint);
        site.run(&["index", "."]).failed_with(complaint);
    }
    assert_eq!(documents(), before);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn the_configuration_gives_the_authority_the_credentials_and_the_layout() {
    let (site, (authority, tls)) = (Site::new(), private_authority());
    let node = site.nodes[0].clone();
    let guard = Server::with_tls(Some(tls), move |request| match request.header("authorization") {
        Some("Basic YWw6czNjcmV0" | "Bearer t0ken") => relay(request, &node),
        _ => Act::reply(401, ""),
    });
    fs::write(site.path("ca.pem"), authority).unwrap();
    fs::write(site.path("password"), "s3cret\n").unwrap();
    let run = |keys, args: &[&str]| {
        site.configure(keys);
        site.run_at(&guard.url, args)
    };
    let basic =
        "ca = 'ca.pem'\nuser = 'al'\npassword = { file = 'password' }\nshards = 3\nreplicas = 0";
    run(basic, &["index", "."]).succeeded();
    run("ca = 'ca.pem'\ntoken = 't0ken'", &["search", "common"]).succeeded();
    run("ca = 'ca.pem'\ntoken = 'wrong'", &["search", "common"]).failed_with("denies access");
    run("token = 't0ken'", &["search", "common"]).failed_with("certificate");

    let settings = &site.opensearch("GET", "/_settings", "")[&site.name]["settings"]["index"];
    assert_eq!([&settings["number_of_shards"], &settings["number_of_replicas"]], ["3", "0"]);
    site.assert_current();
}
