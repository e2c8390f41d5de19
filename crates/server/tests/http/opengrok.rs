//! OpenGrok's REST API: its shapes and status codes, and the calls that its clients make.

use serde_json::{Value, json};

use crate::common::Site;

const IO: &str = "\
#define TWICE(x) ((x) * 2)
int load(T *t,
         void (*done)(int))
{
    return t->size < 4 && load(t->next, done); /* load */
}
";
const BUFFER: &str = "\
namespace io {
class Buffer {
  int size;
  void flush();
};
void Buffer::flush() { load(0, 0); }
void loadAll() {}
}
";
const IMAGE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff";

fn site() -> Site {
    Site::with_projects(&[
        ("app/io.c", IO.as_bytes()),
        ("app/doc/latin.txt", b"un caf\xe9 tr\xe8s serr\xe9, d\xe9j\xe0 pr\xeat\n"),
        ("app/logo.png", IMAGE),
        ("lib/buffer.cpp", BUFFER.as_bytes()),
        ("x,y/notes.txt", b"load the last line"),
    ])
}

#[track_caller]
fn get(site: &Site, target: &str) -> Value {
    let reply = site.get(&format!("/source/api/v1/{target}"));
    assert_eq!(reply.status, 200, "{target}: {}", reply.text);
    reply.json()
}

/// The status and message of an error, which must hold nothing else.
#[track_caller]
fn refusal(site: &Site, target: &str) -> (u16, String) {
    let reply = site.get(&format!("/api/v1/{target}"));
    let message = reply.json()["message"].as_str().unwrap_or_default().to_owned();
    assert_eq!(reply.json(), json!({ "message": message }));
    (reply.status, message)
}

/// The files of a search, in the order of the answer's text.
#[track_caller]
fn found(site: &Site, parameters: &str) -> Vec<String> {
    let reply = site.get(&format!("/api/v1/search?{parameters}"));
    assert_eq!(reply.status, 200, "{parameters}: {}", reply.text);
    let results = reply.json()["results"].as_object().cloned().unwrap_or_default();
    let mut paths: Vec<String> = results.into_iter().map(|(path, _)| path).collect();
    paths.sort_by_key(|path| reply.text.find(path));
    paths
}

fn phrases(answer: &Value) -> Vec<&str> {
    let suggestions = answer["suggestions"].as_array().into_iter().flatten();
    suggestions.filter_map(|suggestion| suggestion["phrase"].as_str()).collect()
}

#[test]
fn search_has_opengroks_shape() {
    let site = site();
    let mut answer = get(&site, "search?full=load&projects=app");
    assert!(answer["time"].take().is_u64());
    let second = "    return t-&gt;size &lt; 4 &amp;&amp; <b>load</b>(t-&gt;next, done); \
                  /* <b>load</b> */";
    let hits = json!([
        {"line": "int <b>load</b>(T *t,", "lineNumber": "2", "tag": "function"},
        {"line": second, "lineNumber": "5", "tag": null},
    ]);
    let expected = json!({
        "time": null, "resultCount": 1, "results": {"/app/io.c": hits},
        "startDocument": 0, "endDocument": 0,
    });
    assert_eq!(answer, expected);

    let no_line = json!({"/app/logo.png": [{"line": "...", "lineNumber": "", "tag": null}]});
    assert_eq!(get(&site, "search?path=logo")["results"], no_line);
}

#[test]
fn tags_name_the_class_of_a_member() {
    let site = site();
    let tag = |name: &str, path: &str| {
        get(&site, &format!("search?def={name}"))["results"][path][0]["tag"].clone()
    };
    assert_eq!(tag("flush", "/lib/buffer.cpp"), "function in Buffer");
    assert_eq!(tag("size", "/lib/buffer.cpp"), "member in Buffer");
    assert_eq!(tag("loadAll", "/lib/buffer.cpp"), "function");
    assert_eq!(tag("t", "/app/io.c"), "argument");
}

#[test]
fn search_pages_and_sorts() {
    let site = site();
    let window = |parameters: &str| {
        let answer = get(&site, &format!("search?full=load&{parameters}"));
        ["resultCount", "startDocument", "endDocument"].map(|key| answer[key].as_u64().unwrap())
    };
    assert_eq!(window("start=1"), [3, 1, 2]);
    assert_eq!(window("maxresults=2"), [3, 0, 1]);
    assert_eq!(window("maxresults=0"), [3, 0, 0]);
    assert_eq!(window(&format!("start={0}&maxresults={0}", u64::MAX)), [3, u64::MAX, u64::MAX]);
    assert_eq!(found(&site, "full=load&sort=fullpath&start=1&maxresults=1"), ["/lib/buffer.cpp"]);

    let older = std::fs::File::options().write(true).open(site.source().join("app/io.c")).unwrap();
    older.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1000)).unwrap();
    site.update();
    assert_eq!(found(&site, "symbol=load&sort=relevancy")[0], "/app/io.c");
    assert_eq!(found(&site, "symbol=load&sort=lastmodtime")[2], "/app/io.c");
}

#[test]
fn lines_are_whole_and_limited_as_lines() {
    let site = site();
    let answer = get(&site, "search?full=line");
    assert_eq!(answer["results"]["/x,y/notes.txt"][0]["line"], "load the last <b>line</b>");
    let count = |limit: u32| {
        let answer = get(&site, &format!("search?full=x+OR+done&maxhitsperfile={limit}"));
        answer["results"]["/app/io.c"].as_array().unwrap().len()
    };
    assert_eq!([0, 1, 2].map(count), [3, 1, 2]);
    assert_eq!(found(&site, "full=looad~1&type=c"), ["/app/io.c"]);
}

#[test]
fn a_bad_search_is_a_400_that_names_the_cause() {
    let site = site();
    for (parameters, cause) in [
        ("", "empty"),
        ("full=&def=", "empty"),
        ("full=%22open", "column 1"),
        ("full=load&def=(a", "in `defs`"),
        ("full=re:/(/", "column"),
        ("full=kind:trait", "interface"),
        ("full=load&start=-1", "`start`"),
        ("full=load&maxresults=many", "`maxresults`"),
        ("full=load&maxhitsperfile=-3", "`maxhitsperfile`"),
        ("full=load&sort=size", "`sort`"),
        ("hist=(leak", "in `hist`"),
    ] {
        let (status, message) = refusal(&site, &format!("search?{parameters}"));
        assert!(status == 400 && message.contains(cause), "{parameters}: {status} {message}");
    }
}

#[test]
fn paths_are_refused_with_opengroks_codes() {
    let site = site();
    for endpoint in ["file/content", "file/genre", "file/defs", "list"] {
        assert_eq!(refusal(&site, endpoint).0, 406, "{endpoint}");
        assert_eq!(refusal(&site, &format!("{endpoint}?path=/app/none.c")).0, 404, "{endpoint}");
    }
    assert_eq!(refusal(&site, "no/such/endpoint").0, 404);
    assert_eq!(site.send("POST", "/api/v1/search?full=load", &[]).status, 405);
}

#[test]
fn content_follows_accept() {
    let site = site();
    let content = |path: &str, accept: &str| {
        site.get_with(&format!("/api/v1/file/content?path={path}"), &[("accept", accept)])
    };
    let text = content("app/doc/latin.txt", "application/json, text/plain, */*");
    assert_eq!(text.header("content-type"), Some("text/plain; charset=utf-8"));
    assert!(text.text.starts_with("un café très"));
    for accept in ["application/octet-stream, */*", "text/*;q=0.1, */*"] {
        let bytes = content("app/doc/latin.txt", accept);
        assert_eq!(bytes.header("content-type"), Some("application/octet-stream"));
        assert!(bytes.bytes.starts_with(b"un caf\xe9"));
    }
    assert_eq!(content("app/logo.png", "*/*").bytes, IMAGE);
    assert_eq!(content("app/logo.png", "text/plain").status, 406);
    assert_eq!(content("app/io.c", "text/html").status, 406);

    assert_eq!(site.get("/api/v1/file/genre?path=/app/io.c").text, "PLAIN");
    assert_eq!(refusal(&site, "file/genre?path=/app/logo.png").0, 404);
}

#[test]
fn suggest_keeps_to_the_names_that_a_qualifier_has() {
    let site = Site::new(&[
        (
            "a.cpp",
            "struct Map { void draw() {} void Drop() {} };\nstruct Pen { void drag() {} };\n",
        ),
        ("b.cpp", "void Map::dry() { Pen::drag(); }\n"),
    ]);
    for (field, typed, expected) in [
        ("full", "defs:Map::dr", &["draw", "dry", "Drop"][..]),
        ("defs", "Pen.dr", &["drag"]),
        ("defs", "Pen::", &["drag"]),
        ("defs", "Ink::dr", &[]),
        ("refs", "Pen::dr", &["drag"]),
        ("full", "Map::dr", &["dry"]),
    ] {
        let answer = get(&site, &format!("suggest?field={field}&{field}={typed}"));
        assert_eq!(phrases(&answer), expected, "{typed}");
    }
}

#[test]
fn suggest_completes_the_term_at_the_caret() {
    let site = site();
    let answer = get(&site, "suggest?field=full&full=%F0%9F%98%80+OR+loXX+OR+size&caret=8");
    assert_eq!(phrases(&answer), ["load", "loadAll"]);
    let [text, identifier] = ["queryText", "identifier"].map(|key| answer[key].as_str().unwrap());
    assert_eq!(text.replace(identifier, "load"), "😀 OR load OR size");
    let load = json!({"phrase": "load", "projects": ["app", "lib", "x,y"], "score": 600});
    assert_eq!((&answer["suggestions"][0], &answer["partialResult"]), (&load, &json!(false)));

    for (parameters, expected) in [
        ("field=defs&defs=lo&projects[]=lib", &["loadAll"][..]),
        ("field=defs&defs=lo&path=io.c", &["load"]),
        ("field=full&full=Buffer+AND+defs:lo&caret=99", &["loadAll"]),
        ("field=path&path=/app/d", &["app/doc"]),
        ("field=refs&caret=0", &[]),
    ] {
        assert_eq!(
            phrases(&get(&site, &format!("suggest?{parameters}"))),
            expected,
            "{parameters}"
        );
    }
    for parameters in ["full=lo", "field=type&type=c", "field=full&full=lo&caret=-1"] {
        assert_eq!(refusal(&site, &format!("suggest?{parameters}")).0, 400, "{parameters}");
    }
}

#[test]
fn system_endpoints() {
    let site = site();
    let ping = site.get("/api/v1/system/ping");
    assert_eq!((ping.status, ping.text.as_str()), (200, ""));
    assert!(site.get("/api/v1/system/version").text.starts_with("1.14.15 (Fathom "));
    let time = get(&site, "system/indextime");
    assert!(time.as_str().unwrap().ends_with(".000+00:00"), "{time}");
    let time: jiff::Timestamp = time.as_str().unwrap().parse().unwrap();
    assert_eq!(time, site.index.snapshot().unwrap().updated().try_into().unwrap());
}

#[test]
fn the_calls_of_vscode_opengrok() {
    let site = site();
    assert_eq!(found(&site, "def=load&projects=app&projects=lib"), ["/app/io.c"]);
    assert_eq!(found(&site, "symbol=load&projects=app&projects=lib").len(), 2);
    let all_fields = "full=flush&def=Buffer&symbol=load&path=lib&hist=&type=cxx&projects=lib";
    assert_eq!(found(&site, all_fields), ["/lib/buffer.cpp"]);
    assert_eq!(site.get("/source//api/v1/search/?def=load").json()["resultCount"], 1);
}

#[test]
fn the_calls_of_opengrok_go_mcp() {
    let site = site();
    assert_eq!(get(&site, "projects/indexed"), json!(["app", "lib", "x,y"]));
    assert_eq!(found(&site, "refs=flush&def=Buffer"), ["/lib/buffer.cpp"]);
    assert_eq!(found(&site, "refs=flush&def=load"), [""; 0]);
    let token = [("accept", "text/plain"), ("authorization", "Bearer of-the-old-server")];
    assert_eq!(site.get_with("/api/v1/file/content?path=/app//io.c", &token).text, IO);

    let mut entries = get(&site, "list?path=/app/");
    assert!(entries[1]["date"].take().as_u64().unwrap() > 1_700_000_000_000);
    let file = json!({
        "path": "/app/io.c", "numLines": 6, "loc": null, "date": null, "description": null,
        "pathDescription": "", "isDirectory": false, "size": IO.len(),
    });
    assert_eq!(entries[1], file);
    let folder = ["path", "isDirectory", "size"].map(|key| entries[0][key].clone());
    assert_eq!(folder, [json!("/app/doc"), json!(true), json!(null)]);
    assert_eq!(get(&site, "list?path=/")[0]["path"], "/app");
}

#[test]
fn the_calls_of_opengrok_mcp_server() {
    let site = site();
    assert_eq!(found(&site, "defs=load&regexp=true"), ["/app/io.c"]);
    assert_eq!(found(&site, "refs=load&projects=app,lib"), ["/app/io.c", "/lib/buffer.cpp"]);
    assert_eq!(found(&site, "full=load&projects=x,y"), ["/x,y/notes.txt"]);
    assert_eq!(found(&site, "full=load&projects=gone"), [""; 0]);
    assert_eq!(
        phrases(&get(&site, "suggest?field=defs&defs=Buf&caret=3&projects=lib")),
        ["Buffer"]
    );
    let config = get(&site, "suggest/config");
    assert_eq!((&config["enabled"], &config["maxResults"]), (&json!(true), &json!(10)));
    assert_eq!(get(&site, "groups"), json!([]));
    assert_eq!(refusal(&site, "groups/team/allprojects").0, 404);
    assert_eq!(get(&site, "projects/app/repositories"), json!([]));

    let definitions = get(&site, "file/defs?path=/app/io.c");
    let named = |name: &str| definitions.as_array().unwrap().iter().find(|it| it["symbol"] == name);
    let load = json!({
        "symbol": "load", "type": "function", "line": 2, "text": "int load(T *t,",
        "signature": "(T *t, void (*done)(int))", "namespace": null, "lineStart": 4, "lineEnd": 8,
    });
    assert_eq!(named("load"), Some(&load));
    assert_eq!(named("TWICE").unwrap()["signature"], "(x)");
    assert_eq!(named("t").unwrap()["type"], "argument");
}

#[test]
fn the_reading_calls_of_opengrok_tools() {
    let site = site();
    assert_eq!(get(&site, "projects"), json!(["app", "lib", "x,y"]));
    assert_eq!(get(&site, "projects/app/property/indexed"), true);
    assert_eq!(get(&site, "projects/x%2Cy/property/path"), "/x,y");
    assert_eq!(refusal(&site, "projects/gone/property/indexed").0, 400);
    assert_eq!(refusal(&site, "projects/app/property/password").0, 400);
    let files = json!(["/app/doc/latin.txt", "/app/io.c", "/app/logo.png"]);
    assert_eq!(get(&site, "projects/app/files"), files);
    assert_eq!(get(&site, "projects/app/repositories/type"), json!([]));
    assert_eq!(refusal(&site, "repositories/property/type?repository=/app").0, 404);
    assert_eq!(get(&site, "messages?tag=app"), json!([]));
}
