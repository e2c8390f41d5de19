//! Questions in plain words.

use fathom_syntax::Span;

use super::{Backend, Tree, indexed};
use crate::{Snapshot, questions};

fn tree(files: &[(&str, &str)]) -> Tree {
    files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// Each answer as `path:line`.
fn ask(snapshot: &Snapshot, question: &str) -> Vec<String> {
    let answers = questions::answer(snapshot, question, 10, &|_| true).unwrap();
    let path = |file| snapshot.reader.facts(file).path;
    answers.iter().map(|it| format!("{}:{}", path(it.file), it.line + 1)).collect()
}

pub(super) fn a_question_finds_its_words_in_any_form(backend: Backend) {
    let files = [
        ("p/a.c", "int lazyEvictPage(void) { return 0; }\n"),
        ("p/b.c", "int x;\n#define MAX_RETRY_COUNT 3\n"),
        ("p/c.c", "struct msg_buf { int x; };\n"),
        ("p/d.py", "class WebAssemblyWriter:\n    pass\n"),
        ("p/e.c", "int support, report;\n"),
        ("p/f.c", "// Die Größe ändern\n"),
        ("p/g.c", "int x;\n// 清空缓存\n"),
        ("p/pagecache/h.c", "int y;\n"),
        ("p/kiln.c", ""),
    ];
    indexed(backend, &tree(&files), |snapshot| {
        let cases = [
            ("How are pages evicted?", "p/a.c:1"),
            ("the maximum number of retries", "p/b.c:2"),
            ("message buffers", "p/c.c:1"),
            ("writing webassembly", "p/d.py:1"),
            ("web_assembly_writer", "p/d.py:1"),
            ("größe", "p/f.c:1"),
            ("缓存", "p/g.c:2"),
        ];
        for (question, place) in cases {
            assert_eq!(ask(snapshot, question)[0], place, "{question}");
        }
        let long = "x".repeat(100_000);
        for question in ["port", "kiln", "pages of quaint marmalade", "", "?!", "__", &long] {
            assert_eq!(ask(snapshot, question), [""; 0]);
        }
        let many: String = (0..5000).map(|number| format!("evict{number} ")).collect();
        assert!(ask(snapshot, &many).len() <= 1);
    });
}

pub(super) fn a_question_leads_to_the_best_line_of_the_best_file(backend: Backend) {
    let code = "#include <session/cookie.h>\n// A session.\nint other;\n\n\
        int signSessionCookie(int key) { return key; }\n";
    let files = [
        ("p/docs/a.md", "Each session cookie is signed.\n"),
        ("p/src/a.c", code),
        ("p/src/b.c", "int session;\n"),
        ("p/tests/a.c", code),
        ("p/vendor/a.c", code),
    ];
    indexed(backend, &tree(&files), |snapshot| {
        let question = "Where are session cookies signed?";
        assert_eq!(ask(snapshot, question)[0], "p/src/a.c:5");
        assert_eq!(ask(snapshot, "tests of signing session cookies")[0], "p/tests/a.c:5");
        let marked = code.find("sign").unwrap();
        assert_eq!(
            questions::answer(snapshot, question, 1, &|_| true).unwrap()[0].spans,
            [Span::new(marked, marked + "signSessionCookie".len())]
        );
        assert!(questions::answer(&snapshot.until(|| true), question, 1, &|_| true).is_err());
    });
}

pub(super) fn a_question_is_answered_within_the_scope(backend: Backend) {
    let open = [("open/a.c", "int payroll;\n"), ("open/b.c", "int ledger;\n")];
    // Counting this project's files would make `payroll` the commoner word, and put `b.c` first.
    let secret = [("secret/payroll.c", "int payroll, bonus;\n"), ("secret/c.c", "int payroll;\n")];
    indexed(backend, &tree(&[open, secret].concat()), |snapshot| {
        assert_eq!(ask(snapshot, "bonus"), ["secret/payroll.c:1"]);
        let view = snapshot.only_projects(["open"]);
        assert_eq!(ask(&view, "bonus"), [""; 0]);
        indexed(backend, &tree(&open), |alone| {
            assert_eq!(ask(&view, "payroll ledger"), ask(alone, "payroll ledger"));
        });
    });
}
