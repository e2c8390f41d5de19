//! Logs and blame of checkouts that Git has converted or cloned in part.

use std::fs;

use serde_json::Value;

use crate::place::{Place, Served, eventually};

fn listing(server: &Served, target: &str) -> Value {
    serde_json::from_str(&server.get(&format!("api/fathom/v1/{target}")).1).unwrap()
}

/// The subject of each run's commit, or `-`. `None` unless the blame says that it is complete.
fn blamed(server: &Served, path: &str) -> Option<String> {
    let blame = listing(server, &format!("blame?path={path}"));
    let runs = blame["items"].as_array().filter(|_| blame["is_complete"] == true)?;
    Some(
        runs.iter()
            .map(|run| run["origin"]["commit"]["message"].as_str().unwrap_or("-").trim())
            .collect(),
    )
}

#[test]
fn a_filter_is_run_only_as_the_users_own_settings_define_it() {
    let place = Place::empty();
    place.commit("src", ".gitattributes", "*.up filter=up\n", "Start");
    place.git("src", &["config", "filter.up.clean", "tr A-Z a-z"]);
    place.commit("src", "$(a).up", "ONE\n", "A");
    place.commit("src", "$(a).up", "ONE\nTWO\n", "B");
    place.write("src/$(a).up", "ONE\nTWO\nTHREE\n");
    let server = place.serve_site("source = 'src'");
    let reason = || listing(&server, "blame?path=$(a).up")["reason"].to_string();
    eventually("it says why", || reason().contains("filter `up`"));
    assert_eq!(blamed(&server, "$(a).up"), None);
    let page = server.get("xref/$(a).up?a=true").1;
    assert!(page.contains("some lines are unknown") && !page.contains("Not committed"));

    let own = r"test %f = '$(a).up' && test ! -e .git && tr A-Z a-z";
    place.git(".", &["config", "--file", "gitconfig", "filter.up.clean", own]);
    assert_eq!(blamed(&server, "$(a).up"), None);
    place.git("src", &["config", "--unset", "filter.up.clean"]);
    assert_eq!(blamed(&server, "$(a).up").unwrap(), "AB-");
    place.git(".", &["config", "--file", "gitconfig", "filter.up.clean", "false"]);
    assert!(reason().contains("failed"));
}

#[test]
fn a_clone_without_trees_says_what_it_lacks_and_gets_it_when_it_is_pulled() {
    let place = Place::empty();
    place.commit("origin", "a.c", "int a;\n", "A");
    place.commit("origin", "a.c", "int a;\nint b;\n", "B");
    place.git("origin", &["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", place.path().join("origin").display());
    for name in ["src/left", "src/pulled", "src/scripted"] {
        place.git(".", &["clone", "-q", "--filter=tree:0", &origin, name]);
    }
    place.write("fathom-pull", include_str!("../../deploy/fathom-pull"));
    let script = fs::canonicalize(place.path().join("fathom-pull")).unwrap();
    let server = place.serve_site(&format!(
        "source = 'src'
         sync.poll_seconds = 3600
         projects = [
            {{ name = 'pulled', pull = ['git', 'pull', '-q'] }},
            {{ name = 'scripted', pull = ['sh', {script:?}] }},
         ]"
    ));
    let is_whole = |name: &str| {
        let log = listing(&server, &format!("history?path={name}/a.c"));
        log["is_complete"] == true
            && log["total"] == 2
            && blamed(&server, &format!("{name}/a.c")).is_some_and(|it| it == "AB")
    };
    eventually("they are whole", || is_whole("pulled") && is_whole("scripted"));
    for target in ["history?path=left/a.c", "blame?path=left/a.c"] {
        let answer = listing(&server, target);
        assert_eq!(answer["is_complete"], false);
        assert!(
            answer["reason"].to_string().contains("`git fetch --refetch --filter=blob:limit=64m`")
        );
    }
    assert!(server.get("history/left/a.c").1.contains("Commits may be missing"));
    place.git("src/left", &["fetch", "-q", "--refetch", "--filter=blob:limit=64m"]);
    eventually("it is whole", || is_whole("left"));
}
