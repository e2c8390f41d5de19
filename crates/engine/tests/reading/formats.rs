//! Archives, compressed and compiled files, and manual pages.

use std::io::Write;

use bzip2::write::BzEncoder;
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};

use crate::Tree;

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for &(name, bytes) in members {
        let method = rawzip::CompressionMethod::DEFLATE;
        let (mut member, config) =
            archive.new_file(name).compression_method(method).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut member, Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        member.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// `class shop.Cart$Line extends shop.Base`, with a field, a method, a call and a string.
fn class() -> Vec<u8> {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let pool = [
        text("shop/Cart$Line"),
        vec![7, 0, 1],
        text("shop/Base"),
        vec![7, 0, 3],
        text("quantity"),
        text("I"),
        text("total"),
        text("([JLshop/Price;)V"),
        text("round"),
        vec![12, 0, 9, 0, 8],
        vec![10, 0, 4, 0, 10],
        vec![5, 0, 0, 0, 0, 0, 0, 0, 1],
        text("sold out\nmethod ghost"),
        vec![8, 0, 14],
    ];
    let (header, names) = ([0xCAFE, 0xBABE, 0, 65, 16], [0x21, 2, 4, 0]);
    let (fields, methods) = ([1, 0, 5, 6, 0], [1, 0, 7, 8, 0]);
    let numbers =
        |numbers: &[u16]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect();
    [
        numbers(&header),
        pool.concat(),
        numbers(&names),
        numbers(&fields),
        numbers(&methods),
        vec![0, 0],
    ]
    .concat()
}

fn noise(length: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..length).map(|_| rng.u8(..)).collect()
}

#[test]
fn archives_give_the_names_of_their_members() {
    let tree = Tree::new();
    let long_name = format!("{}/needle.txt", "folder".repeat(30));
    let members: [(&str, &[u8]); 2] = [("first.c", b"ghost"), (&long_name, b"ghost")];
    let large: [(&str, &[u8]); 2] = [("noise", &noise(1_200_000)), members[1]];
    let files = [
        ("a.zip", zip(&members), "zip"),
        ("b.tar", tar(&members), "tar"),
        ("c.tar.gz", gzip(&tar(&members)), "gzip"),
        ("d.tbz2", bzip2(&tar(&members)), "bzip2"),
        ("e.war", zip(&members), "jar"),
        ("large.tar", tar(&large), "tar"),
        ("large.tgz", gzip(&tar(&large)), "gzip"),
        ("nameless", zip(&large), "zip"),
    ];
    files.iter().for_each(|(path, bytes, _)| tree.write(path, bytes));
    tree.update("");
    assert_eq!(tree.find("needle.txt"), files.each_ref().map(|(path, ..)| format!("{path}:2")));
    assert_eq!((tree.find("ghost"), tree.incomplete()), (vec![], vec![]));
    for (path, _, language) in files {
        assert_eq!(tree.language(path), language);
        tree.assert_download(path);
    }
}

#[test]
fn compressed_text_is_read_as_its_language() {
    let tree = Tree::new();
    tree.write(
        "a.c.gz",
        gzip(b"// twice\nint twice(int n);\nint twice(int n) { return 2 * n; }\n"),
    );
    tree.write("notes.gz", [gzip(b"first\n"), gzip(b"caf\xe9 cr\xe8me br\xfbl\xe9e\n")].concat());
    tree.write("page.1.bz2", bzip2(b".TH PAGE 1\n\\fBbold\\fR\n"));
    tree.write("image.gz", gzip(&noise(9000)));
    tree.write("pointer.zip", "text in place of an archive\n");
    tree.update("");
    assert_eq!(tree.find("defs:twice type:c type:gzip"), ["a.c.gz:3"]);
    assert_eq!(tree.find("café type:gzip"), ["notes.gz:2"]);
    assert_eq!(tree.find("bold type:bzip2"), ["page.1.bz2:2"]);
    assert_eq!(tree.find("archive type:plain"), ["pointer.zip:1"]);
    assert_eq!(
        (tree.snapshot().text("image.gz").unwrap(), tree.incomplete()),
        (String::new(), vec![])
    );
    tree.assert_download("a.c.gz");
}

#[test]
fn classes_give_definitions_and_references_also_in_a_jar() {
    let tree = Tree::new();
    tree.write("Line.class", class());
    tree.write("shop.jar", zip(&[("class ghost", b""), ("shop/Cart$Line.class", &class())]));
    tree.update("");
    assert_eq!(tree.find("defs:shop.Cart.Line"), ["Line.class:1", "shop.jar:3"]);
    assert_eq!(
        tree.find("defs:Line::total defs:quantity type:javaclass"),
        ["Line.class:3", "Line.class:4"]
    );
    assert_eq!(tree.find("refs:Price refs:round type:jar"), ["shop.jar:6", "shop.jar:7"]);
    assert_eq!(tree.find("\"sold out\" type:javaclass"), ["Line.class:6"]);
    assert_eq!(tree.find("defs:round OR refs:sold OR defs:ghost"), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn elf_files_give_symbols_and_strings() {
    let tree = Tree::new();
    tree.write(
        "a.c",
        "int puts(const char *); int visits;\nvoid greet(void) { puts(\"good morning\"); }\n",
    );
    for arguments in [&["-c", "-o", "a.o"][..], &["-shared", "-s", "-o", "a.so"]] {
        let mut compiler = std::process::Command::new("cc");
        assert!(
            compiler
                .args(arguments)
                .args(["-fPIC", "a.c"])
                .current_dir(&tree.source)
                .status()
                .unwrap()
                .success()
        );
    }
    tree.update("");
    let files = |query: &str| {
        let places = tree.find(&format!("({query}) type:elf"));
        places.iter().map(|place| place.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    for query in
        ["defs:greet kind:function", "defs:visits kind:variable", "refs:puts", "\"good morning\""]
    {
        assert_eq!(files(query), ["a.o", "a.so"], "{query}");
    }
    assert_eq!(files("defs:puts OR refs:morning"), [""; 0]);
    tree.assert_download("a.so");
}

#[cfg(target_os = "linux")]
#[test]
fn mangled_elf_symbols_are_found_by_both_names() {
    let tree = Tree::new();
    tree.write(
        "a.c",
        "void _ZN3geo5Shape4areaEi(void) {}\nvoid _ZN3geo5ShapeD1Ev(void) {}\n\
         void _ZN4grid4draw17h0123456789abcdefE(void) {}\n",
    );
    let mut compiler = std::process::Command::new("cc");
    assert!(compiler.args(["-c", "a.c"]).current_dir(&tree.source).status().unwrap().success());
    tree.update("");
    for name in ["_ZN3geo5Shape4areaEi", "geo::Shape::area", "\"~Shape\"", "grid::draw"] {
        assert_eq!(tree.find(&format!("defs:{name} type:elf")).len(), 1, "{name}");
    }
}

#[test]
fn manual_pages_lose_their_markup_and_keep_their_lines() {
    let tree = Tree::new();
    tree.write("ls.1", ".TH LS 1\n.PP\n\\fB\\-\\-all\\fR shows \\fIhidden\\fP files\n");
    tree.write("cp.1", ".Dd May 1\n.It Fl R Ar hidden\n");
    tree.update("");
    assert_eq!(tree.find("\"--all shows hidden files\" type:troff"), ["ls.1:3"]);
    assert_eq!(tree.find("\"-R hidden\" type:mandoc"), ["cp.1:2"]);
    tree.assert_download("ls.1");
}

#[test]
fn damaged_files_keep_their_paths_and_what_could_be_read() {
    let tree = Tree::new();
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let lines: String = (0..9000).map(|number| format!("line{number}\n")).collect();
    let files = [
        ("bad/a.gz", half(gzip(lines.as_bytes()))),
        ("bad/b.zip", half(zip(&[("a", b"a")]))),
        ("bad/c.jar", zip(&[("A.class", &half(class())), ("survivor", b"")])),
        ("bad/d.tar", half(tar(&[("survivor", &noise(9000))]))),
        ("bad/e.class", half(class())),
        ("bad/f.bz2", noise(500)),
        ("bad/g.so", b"\x7fELF\x02\x01\x01\0\0\0".to_vec()),
    ];
    files.iter().for_each(|(path, bytes)| tree.write(path, bytes));
    tree.write("copy.gz", &files[0].1);
    tree.write("onion.gz", (0..4).fold(b"core".to_vec(), |bytes, _| gzip(&bytes)));
    tree.settle("");

    let paths = files.map(|(path, _)| path);
    assert_eq!(tree.find("path:bad"), paths);
    assert_eq!(
        tree.find("line7 OR survivor"),
        ["bad/a.gz:8", "bad/c.jar:2", "bad/d.tar:1", "copy.gz:8"]
    );
    let damaged = |path| format!("{path}: it is damaged, so its content is missing from there on");
    let mut expected: Vec<_> = paths.into_iter().chain(["copy.gz"]).map(damaged).collect();
    expected.push("onion.gz: it is compressed more than 3 times over, so it is not read".into());
    assert_eq!(tree.incomplete(), expected);
}
