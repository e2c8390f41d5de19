//! `--server`: a checkout of one project, and a server that has another too.

use std::io::BufRead;
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::mpsc;
use std::{fs, thread};

use serde_json::json;

use super::{Editor, each};
use crate::sandbox::Sandbox;

const MAIN: &str =
    "#include \"log.h\"\nint own(void) { return 1; }\nint main(void) { return log_it(own()); }\n";
const LOG: &str = "int own(void);\nint log_it(int n) { return n + own(); }\n";

fn serve(company: &Sandbox) -> (Editor, String) {
    let mut serve = company.command(&["serve", "--listen", "127.0.0.1:0"]);
    let mut server = Editor::spawn(serve.stderr(Stdio::null()), company.source());
    let mut line = String::new();
    server.output.read_line(&mut line).unwrap();
    (server, line.split_whitespace().last().unwrap().to_owned())
}

/// It prefers an architecture that no server here has.
fn connect(checkout: &Sandbox, address: &str) -> Editor {
    let command = &mut checkout.command(&["lsp", "--server", address, "--arch", "arm64"]);
    Editor::spawn(command, checkout.source()).initialized(json!({}))
}

#[test]
fn code_that_is_not_checked_out_opens_read_only_and_leads_back() {
    let company = Sandbox::indexed(&[
        ("main.c", "int namesake;\n"),
        ("shop/main.c", MAIN),
        ("lib/log.h", "int log_it(int n);\n"),
        ("lib/log.c", LOG),
    ]);
    let (server, address) = serve(&company);
    // Its folder has another name than the project.
    let checkout = Sandbox::new(&[("main.c", MAIN)]);
    let mut editor = connect(&checkout, &address);
    editor.open("main.c", &format!("// Not saved.\n{MAIN}"));
    let [found] = &editor.places("definition", "main.c:3:24")[..] else { panic!() };
    let copy = found.strip_suffix(":1:4").unwrap();
    assert!(copy.ends_with("/lib/log.c"), "{found}");
    assert_eq!(fs::read_to_string(copy).unwrap(), LOG);
    assert!(fs::metadata(copy).unwrap().permissions().readonly());
    assert!(editor.ask("hover", "main.c:3:24").to_string().contains("int log_it(int n)"));

    editor.open(copy, LOG);
    assert_eq!(editor.places("definition", &format!("{copy}:1:31")), ["main.c:2:4"]);
    let symbols = editor.result("textDocument/documentSymbol", editor.document(copy));
    assert_eq!(each(&symbols, "/name"), ["own", "log_it"]);
    let remote = [format!("{copy}:0:4"), format!("{copy}:1:31")];
    assert_eq!(
        editor.places("references", "main.c:2:4"),
        ["main.c:2:4", "main.c:3:31", &remote[0], &remote[1]]
    );
    let own = json!({ "item": editor.ask("prepareCallHierarchy", "main.c:2:4")[0] });
    let callers = editor.result("callHierarchy/incomingCalls", own);
    assert_eq!(each(&callers, "/from/name"), ["main", "log_it"]);
    assert_eq!(editor.symbols("log_it")[0], format!("log_it {found}"));
    // The server has never seen this line.
    editor.open("new.c", "int more(void) { return log_it(2); }\n");
    assert_eq!(editor.places("definition", "new.c:0:24"), [found.as_str()]);

    editor.open(copy, &format!("// Of yesterday.\n{LOG}"));
    assert_eq!(editor.result("textDocument/documentSymbol", editor.document(copy)), json!([]));
    assert_eq!(editor.ask("documentHighlight", &format!("{copy}:1:4")), json!([]));
    assert!(editor.has_heard("lib/log.c has changed on the server"));

    drop(server);
    assert_eq!(editor.places("references", "main.c:2:4"), ["main.c:2:4", "main.c:3:31"]);
    assert!(editor.news.last().unwrap().to_string().contains("not checked out is left out"));
}

#[test]
fn a_copy_that_cannot_be_written_costs_only_its_own_places() {
    let company = Sandbox::indexed(&[("shop/main.c", MAIN), ("lib/log.c", LOG)]);
    let (_server, address) = serve(&company);
    let checkout = Sandbox::new(&[("main.c", MAIN), ("../.cache/fathom-servers", "")]);
    let mut editor = connect(&checkout, &address);
    assert_eq!(editor.places("references", "main.c:1:4"), ["main.c:1:4", "main.c:2:31"]);
    assert!(editor.has_heard("cannot write"));

    // An old copy stands where a folder is needed.
    fs::remove_file(checkout.source().join("../.cache/fathom-servers")).unwrap();
    let name = address.trim_end_matches('/').replace("://", "-").replace(':', "-");
    checkout.write(&format!("../.cache/fathom-servers/{name}/lib"), "");
    assert_eq!(editor.places("references", "main.c:1:4").len(), 4);
}

#[test]
fn a_server_that_gave_no_answer_is_not_asked_again_at_once() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, calls)) = (listener.local_addr().unwrap().to_string(), mpsc::channel());
    thread::spawn(move || listener.incoming().try_for_each(|_connection| sender.send(())));
    let checkout = Sandbox::new(&[("main.c", MAIN)]);
    let mut editor = connect(&checkout, &address);
    for is_asked in [true, false] {
        assert_eq!(editor.places("references", "main.c:1:4"), ["main.c:1:4", "main.c:2:31"]);
        assert_eq!(calls.try_iter().count() > 0, is_asked);
    }
}
