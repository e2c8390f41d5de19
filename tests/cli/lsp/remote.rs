//! `--server`: a checkout of one project, and a server that has another too.

use std::io::BufRead;
use std::process::Stdio;

use serde_json::json;

use super::{Editor, each};
use crate::sandbox::Sandbox;

const MAIN: &str =
    "#include \"log.h\"\nint own(void) { return 1; }\nint main(void) { return log_it(own()); }\n";
const LOG: &str = "int own(void);\nint log_it(int n) { return n + own(); }\n";

#[test]
fn code_that_is_not_checked_out_opens_read_only_and_leads_back() {
    let company = Sandbox::indexed(&[
        ("shop/main.c", MAIN),
        ("lib/log.h", "int log_it(int n);\n"),
        ("lib/log.c", LOG),
    ]);
    let mut serve = company.command(&["serve", "--listen", "127.0.0.1:0"]);
    let mut server = Editor::spawn(serve.stderr(Stdio::null()), company.source());
    let mut line = String::new();
    server.output.read_line(&mut line).unwrap();
    let address = line.split_whitespace().last().unwrap();

    // Its folder has another name than the project.
    let checkout = Sandbox::new(&[("main.c", MAIN)]);
    let command = &mut checkout.command(&["lsp", "--server", address]);
    let mut editor = Editor::spawn(command, checkout.source()).initialized(json!({}));
    editor.open("main.c", &format!("// Not saved.\n{MAIN}"));
    let [found] = &editor.places("definition", "main.c:3:24")[..] else { panic!() };
    let copy = found.strip_suffix(":1:4").unwrap();
    assert!(copy.ends_with("/lib/log.c"), "{found}");
    assert_eq!(std::fs::read_to_string(copy).unwrap(), LOG);
    assert!(std::fs::metadata(copy).unwrap().permissions().readonly());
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

    drop(server);
    assert_eq!(editor.places("references", "main.c:2:4"), ["main.c:2:4", "main.c:3:31"]);
    assert!(editor.news.last().unwrap().to_string().contains("not checked out is left out"));
}
