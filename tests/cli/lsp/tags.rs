//! `fathom tags`.

use super::{SHAPES, scattered};
use crate::sandbox::Sandbox;

fn without_header(text: &str) -> Vec<&str> {
    text.lines().skip_while(|line| line.starts_with("!_TAG_")).collect()
}

#[test]
fn tags_are_sorted_and_their_paths_start_at_the_file() {
    let sandbox = Sandbox::indexed(SHAPES);
    assert!(sandbox.run(&["tags"]).succeeded().starts_with("Wrote 4 tags to "));
    let expected = [
        "area\tshapes.c\t2;\"\tkind:function",
        "box\tshapes.h\t1;\"\tkind:struct",
        "main\tmain.c\t2;\"\tkind:function",
        "side\tshapes.h\t1;\"\tkind:member\tclass:box",
    ];
    let read = |path| std::fs::read_to_string(sandbox.source().join(path)).unwrap();
    assert_eq!(without_header(&read("tags")), expected);
    assert_eq!(sandbox.run(&["tags", "-f", "-"]).succeeded(), read("tags"));
    sandbox.write("build/tags", "");
    sandbox.run(&["tags", "--declarations", "-f", "build/tags"]).succeeded();
    assert_eq!(without_header(&read("build/tags"))[1], "area\t../shapes.h\t3;\"\tkind:prototype");
    sandbox.run(&["tags", "-f", "main.c"]).failed_with("is not a tags file");
}

#[test]
fn tags_name_the_files_that_lie_outside_the_root_where_they_are() {
    let sandbox = scattered();
    let tags = sandbox.run(&["tags", "-f", "-"]).succeeded();
    let files = without_header(&tags).into_iter().map(|it| it.split('\t').nth(1).unwrap());
    let beside = |path| sandbox.source().with_file_name(path).display().to_string();
    let (boot, made) = (beside("firmware/boot.c"), beside("build/made.c"));
    assert_eq!(Vec::from_iter(files), [&*boot, "sdk/kit.c", &*made, "main.c"]);
}
