//! Languages that a tree-sitter grammar reads.

use super::{Entry, language};

pub(super) const LANGUAGES: &[Entry] = &[
    language("csharp", "C#").aliases(&["c#", "cs"]).extensions(&["cs"]),
    language("dart", "Dart").extensions(&["dart"]).interpreters(&["dart"]),
    language("golang", "Go").aliases(&["go"]).extensions(&["go"]),
    language("java", "Java").extensions(&["java", "aidl", "jav"]),
    language("javascript", "JavaScript")
        .aliases(&["js", "jsx"])
        .extensions(&["js", "jsx", "mjs", "cjs"])
        .interpreters(&["node", "nodejs"]),
    language("kotlin", "Kotlin").aliases(&["kt"]).extensions(&["kt", "kts"]),
    language("lua", "Lua").extensions(&["lua"]).interpreters(&["lua", "luajit"]),
    language("php", "PHP")
        .extensions(&["php", "php3", "php4", "phps", "phtml"])
        .interpreters(&["php"])
        .openings(&["<?php"]),
    language("python", "Python")
        .aliases(&["py"])
        .extensions(&["py", "pyi", "pyw"])
        .interpreters(&["python", "pypy"]),
    language("ruby", "Ruby")
        .aliases(&["rb"])
        .extensions(&["rb", "ruby"])
        .file_names(&["Rakefile", "Gemfile"])
        .interpreters(&["ruby"]),
    language("rust", "Rust").aliases(&["rs"]).extensions(&["rs"]),
    language("scala", "Scala").extensions(&["scala"]).interpreters(&["scala"]),
    language("sh", "Shell").aliases(&["shell", "bash"]).extensions(&[
        "sh", "ksh", "kshlib", "csh", "bash", "zsh", "p5", "awk", "conf", "com", "spec", "flg",
        "xcl",
    ]),
    language("starlark", "Starlark")
        .aliases(&["bazel", "bzl"])
        .extensions(&["bzl", "bazel", "star", "bp"])
        .file_names(&["BUILD", "WORKSPACE"]),
    language("swift", "Swift").extensions(&["swift"]).interpreters(&["swift"]),
    language("typescript", "TypeScript")
        .aliases(&["ts", "tsx"])
        .extensions(&["ts", "tsx", "mts", "cts"]),
    language("zig", "Zig").extensions(&["zig"]),
];
