//! What `index` reads and stores, and what `status` says of it.

use std::fs;
use std::io::Read;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

#[test]
fn an_update_follows_additions_edits_moves_and_removals() {
    let sandbox =
        Sandbox::indexed(&[("a.txt", "lichen\n"), ("b.txt", "moss\n"), ("c.txt", "fern\n")]);
    fs::remove_file(sandbox.source().join("a.txt")).unwrap();
    fs::rename(sandbox.source().join("b.txt"), sandbox.source().join("moved.txt")).unwrap();
    sandbox.write("c.txt", "fern\nmoss\n");
    assert!(sandbox.index().contains("1 added, 1 changed, 2 removed"));
    assert_eq!(sandbox.hits("lichen OR moss"), "c.txt:2 moved.txt:1");
    assert!(sandbox.index().contains("no change"));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let sandbox = Sandbox::indexed(&[("a.txt", "basalt\n")]);
    let location = sandbox.source().join("a.txt");
    let modified = fs::metadata(&location).unwrap().modified().unwrap();
    sandbox.write("a.txt", "gneiss\n");
    fs::File::options().write(true).open(&location).unwrap().set_modified(modified).unwrap();
    sandbox.index();
    assert_eq!((&*sandbox.hits("basalt"), &*sandbox.hits("gneiss")), ("", "a.txt:1"));
}

#[test]
fn files_that_have_settled_are_not_read_again() {
    let sandbox = Sandbox::indexed(&[("a.txt", "one\n")]);
    // A file is read once more while its stamp is too fresh to trust, which is two seconds at most.
    let settles = (0..100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(40));
        sandbox.index().contains("; 0 read")
    });
    assert!(settles);
    sandbox.write("b.txt", "two\n");
    assert!(sandbox.index().contains("1 added; 1 read"));
}

#[test]
fn a_copy_costs_no_segment_and_many_edits_leave_few() {
    let sandbox = Sandbox::indexed(&[("a.c", "int shared;\n")]);
    let segments = sandbox.stored(".segment");
    sandbox.write("vendor/a.c", "int shared;\n");
    sandbox.index();
    assert_eq!(sandbox.stored(".segment"), segments);
    assert_eq!(sandbox.hits("defs:shared"), "a.c:1 vendor/a.c:1");

    for number in 0..12 {
        sandbox.write(&format!("new{number}.txt"), format!("fresh {number}\n"));
        sandbox.index();
    }
    assert!(sandbox.stored(".segment").len() <= 4);
    assert_eq!(sandbox.json(&["search", "fresh"])["total_files"], json!(12));
}

#[test]
fn odd_files_are_searchable_and_come_back_byte_for_byte() {
    let utf16: Vec<u8> =
        "int wide;\r\nint needle;\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 7] = [
        ("bom.c", b"\xef\xbb\xbfint needle;".into()),
        ("cr.c", b"\r\rint needle;\r".into()),
        ("latin.c", b"// d\xe9j\xe0 r\xe9gl\xe9\nint needle;\n".into()),
        ("long.c", format!("int {}; int needle;", "w".repeat(300_000)).into()),
        ("utf16.c", utf16),
        ("blob.bin", b"\0\x01\x02 needle \0".into()),
        ("large.bin", vec![0; 2 << 20]),
    ];
    let sandbox = Sandbox::new(&[("empty.c", "")]);
    files.iter().for_each(|(path, bytes)| sandbox.write(path, bytes));
    sandbox.index();
    assert_eq!(sandbox.hits("defs:needle"), "bom.c:1 cr.c:3 latin.c:2 long.c:1 utf16.c:2");
    assert_eq!(sandbox.hits("déjà OR www*"), "long.c:1 latin.c:1");
    assert_eq!(sandbox.hits("path:.bin OR path:empty"), "blob.bin empty.c large.bin");

    let snapshot = fathom::Index::at(sandbox.data()).snapshot().unwrap();
    for (path, bytes) in &files {
        let mut read = Vec::new();
        snapshot.open(path).unwrap().read_to_end(&mut read).unwrap();
        assert!(read == *bytes, "{path}");
    }
    sandbox.write("large.bin", vec![1; 2 << 20]);
    assert_eq!(snapshot.open("large.bin").err().unwrap().kind(), fathom::ErrorKind::NotFound);
}

#[test]
fn status_counts_and_names_what_is_left_out() {
    let sandbox =
        Sandbox::new(&[("one/a.c", "int a;\n"), ("two/b.txt", "b\nb"), ("two/b.log", "b\n")]);
    // Sparse, so that it takes no room.
    sandbox.write("two/huge.txt", "text\n".repeat(2000));
    fs::File::options()
        .write(true)
        .open(sandbox.source().join("two/huge.txt"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    let run = sandbox.run(&["index", "--projects", "--exclude", "*.log"]);
    assert!(run.code == Some(0) && run.stderr.contains("two/huge.txt is left out"), "{run:?}");

    let status = sandbox.json(&["status"]);
    assert_eq!(
        [&status["files"], &status["lines"], &status["bytes"]],
        [&json!(2), &json!(3), &json!(10)]
    );
    assert_eq!(status["projects"]["two"]["files"], json!(1));
    let printed = sandbox.run(&["status"]).succeeded();
    assert!(
        printed.contains("two/b.log: excluded by the pattern *.log")
            && printed.contains("two/huge.txt: larger than"),
        "{printed}"
    );
    assert_eq!(sandbox.hits("a OR b project:two"), "one/a.c:1 two/b.txt:1,2");
}

#[test]
fn without_data_the_index_is_found_from_inside_the_source_and_kept_outside_it() {
    let sandbox = Sandbox::new(&[("deep/er/a.c", "int a;\n")]);
    let run = |folder: &str, args: &[&str]| {
        Run::of(
            sandbox
                .command(args)
                .env_remove("FATHOM_DATA")
                .env("FATHOM_NO_WATCH", "1")
                .current_dir(sandbox.source().join(folder)),
        )
    };
    run("deep", &["search", "a"]).failed_with("fathom index SOURCE");
    run("..", &["index", "app"]).succeeded();
    assert_eq!(run("deep/er", &["search", "a"]).succeeded(), "a.c:1:int a;\n");
    assert!(run("deep/er", &["symbols", "a.c"]).succeeded().contains("variable"));

    sandbox.write("top.c", "int a;\n");
    assert!(run("deep", &["index"]).succeeded().contains("1 added"));
    assert_eq!(fs::read_dir(sandbox.source()).unwrap().count(), 2);
}

#[test]
fn a_view_of_some_projects_shows_nothing_of_the_others() {
    let sandbox = Sandbox::new(&[
        ("open/a.c", "int shared;\n"),
        ("closed/a.c", "int shared;\n"),
        ("closed/b.c", "int shady;\n"),
    ]);
    sandbox.run(&["index", "--projects"]).succeeded();
    let view = fathom::Index::at(sandbox.data())
        .snapshot()
        .unwrap()
        .only_projects(["open"])
        .only_projects(["open", "closed"]);
    let query = |text| fathom::Query::parse(text).unwrap();

    assert_eq!(view.projects(), ["open"]);
    assert_eq!(
        view.search(&query("sha*"), &Default::default()).unwrap().facets().projects,
        [("open".to_owned(), 1)]
    );
    let completions = view.complete(fathom::Field::Defs, "sha", None, 9).unwrap();
    assert_eq!(
        completions.iter().map(|found| (&*found.text, found.files)).collect::<Vec<_>>(),
        [("shared", 1)]
    );
    let causes = |text| view.causes(&query(text), &Default::default(), &Default::default());
    assert_eq!(causes("shadi").unwrap(), []);
    assert_eq!(causes("defs:sharde").unwrap()[0].query, "defs:shared");
    assert_eq!(
        (
            view.list("").unwrap().len(),
            view.find_files("a.c", 9).unwrap().len(),
            view.status().unwrap().total.files
        ),
        (1, 1, 1)
    );
    assert!(view.text("closed/a.c").is_err() && !view.is_folder("closed"));
}

#[test]
fn status_names_the_files_that_are_incomplete() {
    let sandbox = Sandbox::indexed(&[("a.c", "int a;\n"), ("cut.zip", "PK\x03\x04")]);
    let reason = "it is damaged, so its content is missing from there on";
    let listed = json!([{"path": "cut.zip", "reason": reason}]);
    assert_eq!(sandbox.json(&["status"])["incomplete"], listed);
    let text = sandbox.run(&["status"]).succeeded();
    assert!(text.ends_with(&format!("\nIncomplete\n  cut.zip: {reason}\n")), "{text}");
}
