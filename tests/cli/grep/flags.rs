//! The command line, standard input and the terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Run, Sandbox, Tree, Way};

fn tree(way: Way) -> Tree {
    Tree::of(Sandbox::new(&[("a.c", "one\nNeedle\nthree\n"), ("lib/b.c", "needle\n")]), way, "")
}

#[test]
fn the_last_of_flags_that_contradict_each_other_wins() {
    let tree = tree(Way::Unindexed);
    for line in ["-s -i needle", "-i -s needle", "-n -N needle", "-uu --no-hidden -inC1 needle"] {
        tree.assert_like_ripgrep("", line);
    }
    assert_eq!(tree.grep("", "-A0 -C1 Needle a.c").succeeded(), "one\nNeedle\n");
    assert_eq!(tree.grep("", "--json --no-json Needle a.c").succeeded(), "Needle\n");
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let tree = tree(Way::Named);
    for (line, message) in [
        ("-iP a", "-P is not supported"),
        ("--engine pcre2 a", "--engine: there is no PCRE2"),
        ("--colour a", "there is no flag --colour"),
        ("-C x a", "-C: cannot read \"x\""),
        ("--sort size a", "--sort: \"size\" is none of path"),
        ("--hidden=yes a", "--hidden"),
        ("a -g", "-g"),
        ("-t cobalt a", "cobalt"),
        ("-n", "a PATTERN is needed"),
        ("needle(", "unclosed group"),
        (r"one\ntwo", "With -U"),
        ("-f - -", "cannot be read a second time"),
        ("--data x --server y a", "give only one"),
        ("--data nowhere needle", "fathom index SOURCE"),
        ("-g *.rs needle", "no file was searched"),
    ] {
        tree.grep("", line).failed_with(message);
    }
}

#[test]
fn standard_input_is_searched_when_no_path_is_given_and_needs_no_index() {
    let tree = tree(Way::Unindexed);
    let piped = |line: &str| {
        let input = File::open(tree.source().join("a.c")).unwrap();
        Run::of(tree.command_at("", line).stdin(input)).succeeded()
    };
    assert_eq!(piped("--data nowhere --color=never grep -in needle"), "2:Needle\n");
    assert_eq!(piped("grep -iH -j1 needle - lib"), "<stdin>:Needle\nlib/b.c:needle\n");
    assert_eq!(piped("grep -ic -f - lib"), "lib/b.c:1\n");
}

#[test]
fn line_buffered_output_comes_while_the_input_is_open() {
    let mut command = tree(Way::Unindexed).command_at("", "grep --line-buffered needle");
    command.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let (mut input, mut line) = (process.stdin.take().unwrap(), String::new());
    input.write_all(b"other\na needle\n").unwrap();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "a needle\n");

    // With its reader gone, it ends by itself and without an error.
    while input.write_all(b"needle\n").is_ok() {}
    assert!(process.wait().unwrap().success());
}

#[test]
fn ripgreps_file_of_flags_comes_before_those_that_are_typed() {
    let tree = tree(Way::Unindexed);
    tree.write("../flags", "# Defaults\n\n--smart-case\n--glob=!lib\n");
    let run = |line: &str| {
        Run::of(tree.command_at("", line).env("RIPGREP_CONFIG_PATH", "../flags")).stdout
    };
    assert_eq!(run("grep -l needle"), "a.c\n");
    assert_eq!(run("grep -ls needle"), "");
    assert_eq!(run("grep -l --no-config needle"), "lib/b.c\n");
}

#[test]
fn a_terminal_gets_headings_and_line_numbers() {
    let shown = tree(Way::Named).in_terminal(&["grep", "-i", "needle"]);
    assert_eq!(shown, "a.c\n2:Needle\n\nlib/b.c\n1:needle\n");
}

#[test]
fn programs_can_unpack_and_prepare_files() {
    let tree = tree(Way::Cached);
    fathom_testing::output(std::process::Command::new("gzip").arg(tree.source().join("lib/b.c")));
    tree.assert_like_ripgrep("", "-z needle");
    tree.assert_like_ripgrep("", "--pre wc --pre-glob *.c a.c");
}

#[test]
fn a_path_that_is_not_here_is_tried_from_the_source_root() {
    assert_eq!(tree(Way::Cached).grep("lib", "-H Needle a.c").succeeded(), "../a.c:Needle\n");
    tree(Way::Cached).grep("lib", "Needle ./a.c").failed_with("./a.c: No such file");
}

#[test]
fn help_manual_and_completions_have_the_flags() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["man-pages", "man"]).succeeded();
    let page = std::fs::read_to_string(sandbox.source().join("man/fathom-grep.1")).unwrap();
    assert!(page.replace(r"\-", "-").contains("--smart-case"));
    for args in [["grep", "-h"], ["completions", "bash"], ["completions", "zsh"]] {
        assert!(sandbox.run(&args).succeeded().contains("--smart-case"), "{args:?}");
    }
}
