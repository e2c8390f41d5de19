//! The mainstream languages. Most are read by a tree-sitter grammar and a query file.

use super::{LanguageSpec, Syntax, language};
use crate::grammar::{Grammar, Java, Python, ruby};
use crate::lexed::languages::{kotlin::KOTLIN, shell::SHELL};

pub(super) const LANGUAGES: &[LanguageSpec] = &[
    language("blueprint", "Android.bp")
        .aliases(&["bp", "soong"])
        .extensions(&["bp"])
        .syntax(Syntax::Reader(&Python::Blueprint)),
    language("csharp", "C#")
        .aliases(&["c#", "cs"])
        .extensions(&["cs", "csx", "cake"])
        .syntax(Syntax::Reader(&CSHARP)),
    language("dart", "Dart")
        .extensions(&["dart"])
        .interpreters(&["dart"])
        .syntax(Syntax::Reader(&DART)),
    language("golang", "Go").aliases(&["go"]).extensions(&["go"]).syntax(Syntax::Reader(&GO)),
    language("java", "Java").extensions(&["java", "aidl", "jav"]).syntax(Syntax::Reader(&Java)),
    language("javascript", "JavaScript")
        .aliases(&["js", "jsx"])
        .extensions(&["js", "jsx", "mjs", "cjs", "es6", "jsm"])
        .interpreters(&["node", "nodejs", "bun", "qjs", "gjs"])
        .file_names(&["Jakefile"])
        .syntax(Syntax::Reader(&JAVASCRIPT)),
    language("kotlin", "Kotlin")
        .aliases(&["kt"])
        .extensions(&["kt", "kts"])
        .syntax(Syntax::Reader(&KOTLIN)),
    language("lua", "Lua")
        .extensions(&["lua", "rockspec", "nse"])
        .interpreters(&["lua", "luajit"])
        .file_names(&[".luacheckrc"])
        .syntax(Syntax::Reader(&LUA)),
    language("php", "PHP")
        .extensions(&[
            "php", "php3", "php4", "phps", "phtml", "php5", "php7", "php8", "phpt", "ctp",
        ])
        .interpreters(&["php"])
        .openings(&["<?php"])
        .syntax(Syntax::Reader(&PHP)),
    language("python", "Python")
        .aliases(&["py"])
        .extensions(&["py", "pyi", "pyw", "py3", "wsgi", "scons", "gyp", "gypi", "tac"])
        .interpreters(&["python", "pypy", "uv"])
        .file_names(&[
            "SConstruct",
            "SConscript",
            "wscript",
            "DEPS",
            ".gclient",
            "lit.cfg",
            "lit.local.cfg",
            "lit.site.cfg",
        ])
        .syntax(Syntax::Reader(&Python::Standard)),
    language("ruby", "Ruby")
        .aliases(&["rb"])
        .extensions(&[
            "rb", "ruby", "rake", "gemspec", "ru", "rbw", "rbi", "podspec", "jbuilder", "thor",
            "rabl",
        ])
        .file_names(&[
            "Rakefile",
            "Gemfile",
            "Appraisals",
            "Berksfile",
            "Brewfile",
            "Capfile",
            "Dangerfile",
            "Fastfile",
            "Guardfile",
            "Podfile",
            "Puppetfile",
            "Thorfile",
            "Vagrantfile",
            ".irbrc",
            ".pryrc",
        ])
        .interpreters(&["ruby", "jruby", "rake"])
        .syntax(Syntax::Reader(&RUBY)),
    language("rust", "Rust").aliases(&["rs"]).extensions(&["rs"]).syntax(Syntax::Reader(&RUST)),
    language("scala", "Scala")
        .extensions(&["scala", "sbt"])
        .interpreters(&["scala"])
        .syntax(Syntax::Reader(&SCALA)),
    language("sh", "Shell")
        .aliases(&["shell", "bash"])
        .extensions(&[
            "sh",
            "ksh",
            "kshlib",
            "csh",
            "bash",
            "zsh",
            "p5",
            "awk",
            "conf",
            "com",
            "spec",
            "flg",
            "xcl",
            "ash",
            "dash",
            "tcsh",
            "bats",
            "command",
            "ebuild",
            "eclass",
            "zsh-theme",
        ])
        .file_names(&[
            ".bashrc",
            ".bash_profile",
            ".bash_aliases",
            ".bash_logout",
            ".profile",
            ".zshrc",
            ".zshenv",
            ".zprofile",
            ".zlogin",
            ".kshrc",
            ".cshrc",
            ".envrc",
            "bashrc",
            "zshrc",
            "PKGBUILD",
            "APKBUILD",
        ])
        .syntax(Syntax::Reader(&SHELL)),
    language("starlark", "Starlark")
        .aliases(&["bazel", "bzl"])
        .extensions(&["bzl", "bazel", "star", "sky"])
        .file_names(&["BUILD", "WORKSPACE", "BUCK", "Tiltfile", "WORKSPACE.bzlmod"])
        .syntax(Syntax::Reader(&Python::Starlark)),
    language("swift", "Swift")
        .extensions(&["swift"])
        .interpreters(&["swift"])
        .syntax(Syntax::Reader(&SWIFT)),
    language("typescript", "TypeScript")
        .aliases(&["ts", "tsx"])
        .extensions(&["ts", "tsx", "mts", "cts"])
        .interpreters(&["deno", "ts-node", "tsx"])
        .syntax(Syntax::Reader(&TYPESCRIPT)),
    language("zig", "Zig").extensions(&["zig", "zon"]).syntax(Syntax::Reader(&ZIG)),
];

// JavaScript, PHP, Ruby and Swift reserve no word, since any may name a property or a method.

static CSHARP: Grammar = Grammar::new(
    &[tree_sitter_c_sharp::LANGUAGE],
    include_str!("../grammar/queries/csharp.scm"),
)
.reserving(
    "abstract as base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum explicit extern false finally fixed float for foreach goto if
    implicit in int interface internal is lock long namespace new null object operator out override
    params private protected public readonly ref return sbyte sealed short sizeof stackalloc static
    string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual
    void volatile while",
)
.with_conditionals();

static DART: Grammar = Grammar::new(
    &[tree_sitter_dart::LANGUAGE],
    include_str!("../grammar/queries/dart.scm"),
)
.reserving(
    "assert break case catch class const continue default do else enum extends false final finally
    for if in is new null rethrow return super switch this throw true try var void while with",
);

static GO: Grammar =
    Grammar::new(&[tree_sitter_go::LANGUAGE], include_str!("../grammar/queries/go.scm")).reserving(
        "break case chan const continue default defer else fallthrough for func go goto if import
    interface map package range return select struct switch type var",
    );

static JAVASCRIPT: Grammar = Grammar::new(
    &[tree_sitter_typescript::LANGUAGE_TSX],
    include_str!("../grammar/queries/typescript.scm"),
);

static LUA: Grammar = Grammar::new(
    &[tree_sitter_lua::LANGUAGE],
    include_str!("../grammar/queries/lua.scm"),
)
.reserving(
    "and break do else elseif end false for function if in local nil not or repeat return then true
    until while",
);

static PHP: Grammar =
    Grammar::new(&[tree_sitter_php::LANGUAGE_PHP], include_str!("../grammar/queries/php.scm"));

static RUBY: Grammar =
    Grammar::new(&[tree_sitter_ruby::LANGUAGE], include_str!("../grammar/queries/ruby.scm"))
        .sanitised_by(ruby::hide_here_documents);

static RUST: Grammar = Grammar::new(&[tree_sitter_rust::LANGUAGE], include_str!("../grammar/queries/rust.scm")).reserving(
"as break const continue crate else enum extern false fn for if impl in let loop mod move mut pub
    ref return self static struct super trait true unsafe use where while");

static SCALA: Grammar = Grammar::new(
    &[tree_sitter_scala::LANGUAGE],
    include_str!("../grammar/queries/scala.scm"),
)
.reserving(
    "abstract case catch class def do else extends false final finally for if implicit import lazy
    new null object override package private protected return sealed super this throw trait true try
    val var while with",
);

static SWIFT: Grammar =
    Grammar::new(&[tree_sitter_swift::LANGUAGE], include_str!("../grammar/queries/swift.scm"));

static TYPESCRIPT: Grammar = Grammar::new(
    &[tree_sitter_typescript::LANGUAGE_TYPESCRIPT, tree_sitter_typescript::LANGUAGE_TSX],
    include_str!("../grammar/queries/typescript.scm"),
);

static ZIG: Grammar = Grammar::new(
    &[tree_sitter_zig::LANGUAGE],
    include_str!("../grammar/queries/zig.scm"),
)
.reserving(
    "align and asm break catch comptime const continue defer else enum errdefer error export extern
    fn for if inline opaque or orelse packed pub return struct switch test try union unreachable var
    volatile while",
);
