//! A file that cannot be analysed says why, and its words are still identifiers.

use fathom_syntax::{Analyser, Analysis, AnalysisFailure, Class, Language};

use crate::fixture::assert_contracts;

#[track_caller]
fn analyse(language: &str, text: &str) -> Analysis {
    let language = Language::from_name(language).unwrap_or(Language::PLAIN);
    assert_ne!(language, Language::PLAIN);
    let analysis = Analyser::default().analyse(language, text).clone();
    assert_contracts(language, text, &analysis);
    analysis
}

#[test]
fn another_language_is_unparsed() {
    let text = "$rows = `ls` if ?) # $total ]] \\begin ?\n".repeat(20);
    for language in ["python", "java", "rust", "go", "csharp", "lua"] {
        assert_eq!(analyse(language, &text).failure, Some(AnalysisFailure::Unparsed), "{language}");
    }
}

#[test]
fn endless_errors_stop_the_parse() {
    let analysis = analyse("rust", &format!("fn first() {{}}\n{}", "if a ".repeat(100_000)));
    assert_eq!((analysis.failure, analysis.symbols), (Some(AnalysisFailure::Unparsed), Vec::new()));
}

#[test]
fn a_long_file_is_read_to_its_end() {
    let analysis = analyse("ruby", &"def f(a)\n  \"#{a}\" if a\nend\n".repeat(2000));
    assert_eq!((analysis.failure, analysis.symbols.len()), (None, 4000));
}

#[test]
fn a_file_too_large_for_one_parse_keeps_its_symbols() {
    let rows = "        1, 2, 3, 4, 5, 6, 7, 8,\n".repeat(50_000);
    let text = format!(
        "class Table\n{{\n    int First() => 1;\n    int[] rows = {{\n{rows}    }};\n    int Last() => 2;\n}}\n"
    );
    let analysis = analyse("csharp", &text);
    let symbols = Vec::from_iter(analysis.symbols.iter().map(|it| (it.name_in(&text), it.parent)));
    assert_eq!(
        symbols,
        [("Table", None), ("First", Some(0)), ("rows", Some(0)), ("Last", Some(0))]
    );
    assert_eq!(analysis.failure, None);
}

#[test]
fn one_fault_costs_only_its_own_definition() {
    for (language, text) in [
        ("rust", "fn broken() { let = ; }\nfn kept() {}\n"),
        ("java", "class A { void broken() { call(; }\nvoid kept() {} }\n"),
        ("python", "def broken():\n    'open\ndef kept(): pass\n"),
    ] {
        let analysis = analyse(language, text);
        assert_eq!(analysis.failure, None, "{language}");
        assert!(analysis.symbols.iter().any(|it| it.name_in(text) == "kept"), "{language}");
    }
}

#[test]
fn deep_nesting_is_reported() {
    for (language, open, close) in [
        ("python", "(", ")"),
        ("java", "class A {", "}"),
        ("rust", "mod a {", "}"),
        ("javascript", "function f() {", "}"),
    ] {
        let text = open.repeat(5000) + &close.repeat(5000);
        assert_eq!(analyse(language, &text).failure, Some(AnalysisFailure::TooDeep), "{language}");
    }
}

#[test]
fn looking_ahead_again_and_again_exhausts_the_budget() {
    let text = format!("func kept() {{}}\n{}", "/* a ".repeat(10_000));
    let analysis = analyse("go", &text);
    assert_eq!(analysis.failure, Some(AnalysisFailure::OverBudget));
    assert_eq!(Vec::from_iter(analysis.tokens.iter().map(|token| token.class)), [Class::Keyword]);
}

#[test]
fn a_cut_off_java_type_does_not_lead_into_the_next_bracket() {
    let text = format!("class A {{ int a = {}; }}", "(new a..)".repeat(20_000));
    assert_eq!(analyse("java", &text).symbols.len(), 2);
}

#[test]
fn here_documents_do_not_crash_the_ruby_scanner() {
    let long = "A".repeat(300);
    let text = format!("text = <<{long}\nbody\n{long}\ndef kept; end\nf(<<B{long})\n");
    assert!(analyse("ruby", &text).symbols.iter().any(|symbol| symbol.name_in(&text) == "kept"));
    // Open delimiters that fill the scanner's buffer exactly, and by one byte too much.
    for length in 1..20 {
        let text = format!("f({}<<{})\n", "<<A, ".repeat(202), "B".repeat(length));
        assert_eq!(analyse("ruby", &text).symbols, []);
    }
}
