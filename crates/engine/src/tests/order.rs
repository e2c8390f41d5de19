//! Which files and lines come first in a query of several words.

use std::ops::Range;

use super::{Backend, Tree, indexed};
use crate::{LineOptions, Query, SearchOptions, Snapshot};

/// Longer than a chunk of these tests.
fn filler() -> String {
    (0..40).map(|number| format!("filler{}\n", number * 7919)).collect()
}

fn paths(snapshot: &Snapshot, query: &str, places: Range<usize>) -> Vec<String> {
    let matches = snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default());
    matches.unwrap().files(places).unwrap().into_iter().map(|file| file.path).collect()
}

pub(super) fn words_as_typed_come_first_and_then_the_closest(backend: Backend) {
    let apart = |words: [&str; 3]| words.join(&format!("\n{}", filler()));
    let files = [
        ("a_defines.c", apart(["int base;", "int deleting;", "int instruction;"])),
        ("b_pairs.c", apart(["// deleting base", "// base instruction", ""])),
        ("c_chunk.c", "// instruction\n// base\n// deleting\n".to_owned()),
        ("d_far.c", "// deleting it, where the base of an instruction is\n".to_owned()),
        ("e_near.c", "// base instruction, deleting\n".to_owned()),
        ("f_typed.c", "char *x = \"Deleting base instruction\";\n".to_owned()),
        ("tests/g_near.c", "// base instruction, deleting\n".to_owned()),
        ("tests/h_typed.c", "/* deleting base\n   instruction */\n".to_owned()),
    ];
    let tree: Tree = files.into_iter().map(|(path, text)| (path.to_owned(), text)).collect();
    indexed(backend, &tree, |snapshot| {
        let initials = |query| {
            let names = paths(snapshot, query, 0..9);
            String::from_iter(names.iter().map(|path| &path.trim_start_matches("tests/")[..1]))
        };
        assert_eq!(initials("Deleting base instruction"), "fhedbcag");
        assert_eq!(initials("(deleting base) instruction type:c"), "fhedbcag");
        assert_eq!(initials("\"deleting base\" instruction"), "fhb");
        assert_eq!(initials("line:(deleting base instruction)")[..1], *"f");
        assert_eq!(initials("deleting OR base OR instruction"), "fedbcagh");
        assert!(initials("deleting^2 base instruction").starts_with('a'));
    });
}

pub(super) fn every_page_is_a_part_of_one_order(backend: Backend) {
    let file = |number: usize| {
        let text = match number % 4 {
            0 => "one two three\n".to_owned(),
            1 => "one two\nand two three\n".to_owned(),
            2 => format!("three{} two one\n", " x".repeat(number % 13)),
            _ => format!("three\n{}two\none\n", filler()),
        };
        (format!("{number:03}.txt"), text)
    };
    indexed(backend, &(0..240).map(file).collect(), |snapshot| {
        let all = paths(snapshot, "one two three", 0..usize::MAX);
        let typed: Vec<String> = (0..240).step_by(4).map(|number| file(number).0).collect();
        assert_eq!((all.len(), &all[..60]), (240, &typed[..]));

        let query = Query::parse("one two three").unwrap();
        let matches = snapshot.search(&query, &SearchOptions::default()).unwrap();
        for (page, expected) in all.chunks(16).enumerate() {
            let places = page * 16..page * 16 + 16;
            assert_eq!(paths(snapshot, "one two three", places.clone()), expected);
            assert!(matches.files(places).unwrap().iter().map(|file| &file.path).eq(expected));
        }
    });
}

pub(super) fn a_hit_shows_its_best_lines(backend: Backend) {
    let lines = ["base", "base", "base of an instruction", "instruction base", "base instruction"];
    let tree = Tree::from([("a.txt".to_owned(), lines.join(&format!("\n{}", filler())))]);
    indexed(backend, &tree, |snapshot| {
        let query = Query::parse("base instruction").unwrap();
        let matches = snapshot.search(&query, &SearchOptions::default()).unwrap();
        let all = matches.page(0..1, &LineOptions::default()).unwrap().remove(0).lines;
        let choices: [&[usize]; 4] = [&[4], &[3, 4], &[2, 3, 4], &[0, 2, 3, 4]];
        for chosen in choices {
            let options = LineOptions { limit: Some(chosen.len()), ..LineOptions::default() };
            let hit = matches.page(0..1, &options).unwrap().remove(0);
            assert_eq!(hit.lines, Vec::from_iter(chosen.iter().map(|&place| all[place].clone())));
            assert!(hit.has_more_lines);
        }
    });
}
