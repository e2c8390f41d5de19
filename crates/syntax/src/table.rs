//! Every language, one entry each.
//!
//! The names are OpenGrok's wherever it knows the language. Extensions that several languages
//! share, such as `.h`, are settled by content in `detect`.

use crate::cfamily::Dialect;

/// What analyses a language's files.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Syntax {
    /// Nothing does, so every word is an identifier.
    Unknown,
    CFamily(Dialect),
}

/// One language.
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// In any case.
    pub(crate) extensions: &'static [&'static str],
    /// Whole names, in this very case. One that ends in a dot stands for any unknown extension.
    pub(crate) file_names: &'static [&'static str],
    /// Programs that a `#!` line names, without their version.
    pub(crate) interpreters: &'static [&'static str],
    /// How a file begins, for when its name says nothing.
    pub(crate) openings: &'static [&'static str],
    pub(crate) ignores_case: bool,
    pub(crate) syntax: Syntax,
}

const fn language(name: &'static str, title: &'static str) -> Entry {
    Entry {
        name,
        title,
        aliases: &[],
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        openings: &[],
        ignores_case: false,
        syntax: Syntax::Unknown,
    }
}

impl Entry {
    const fn aliases(self, aliases: &'static [&'static str]) -> Entry {
        Entry { aliases, ..self }
    }

    const fn extensions(self, extensions: &'static [&'static str]) -> Entry {
        Entry { extensions, ..self }
    }

    const fn file_names(self, file_names: &'static [&'static str]) -> Entry {
        Entry { file_names, ..self }
    }

    const fn interpreters(self, interpreters: &'static [&'static str]) -> Entry {
        Entry { interpreters, ..self }
    }

    const fn openings(self, openings: &'static [&'static str]) -> Entry {
        Entry { openings, ..self }
    }

    const fn ignoring_case(self) -> Entry {
        Entry { ignores_case: true, ..self }
    }

    const fn syntax(self, syntax: Syntax) -> Entry {
        Entry { syntax, ..self }
    }
}

/// The two fallbacks come first. Otherwise the order is free: indexes store names.
pub(crate) static LANGUAGES: &[Entry] = &[
    language("plain", "Plain text").aliases(&["text", "txt"]),
    language("file", "Binary").aliases(&["binary"]),
    language("ada", "Ada").extensions(&["ada", "adb", "ads"]).ignoring_case(),
    language("asm", "Assembly").aliases(&["assembly"]).extensions(&["asm", "s"]),
    language("c", "C")
        .extensions(&["c", "i", "l", "y", "lex", "yacc", "d", "xs", "x", "cl"])
        .syntax(Syntax::CFamily(Dialect::C)),
    language("clojure", "Clojure").aliases(&["clj"]).extensions(&["clj", "cljs", "cljx", "cljc"]),
    language("cmake", "CMake").extensions(&["cmake"]).file_names(&["CMakeLists.txt"]),
    language("cobol", "COBOL").extensions(&["cob", "cbl", "cpy"]).ignoring_case(),
    language("csharp", "C#").aliases(&["c#", "cs"]).extensions(&["cs"]),
    language("css", "CSS").extensions(&["css", "scss", "less"]),
    language("cxx", "C++")
        .aliases(&["cpp", "c++", "cc", "cuda"])
        .extensions(&[
            "cpp", "hpp", "cc", "c++", "h++", "hh", "cxx", "hxx", "txx", "tcc", "tpp", "ipp",
            "inl", "cppm", "ixx", "cu", "cuh", "hip",
        ])
        .syntax(Syntax::CFamily(Dialect::Cxx)),
    language("dart", "Dart").extensions(&["dart"]).interpreters(&["dart"]),
    language("devicetree", "Device tree").aliases(&["dts"]).extensions(&["dts", "dtsi", "dtso"]),
    language("eiffel", "Eiffel").extensions(&["e"]).ignoring_case(),
    language("erlang", "Erlang")
        .aliases(&["erl"])
        .extensions(&["erl", "hrl", "escript"])
        .interpreters(&["escript"]),
    language("fortran", "Fortran")
        .extensions(&["f", "for", "f77", "f90", "f95", "f03", "f08", "f15"])
        .ignoring_case(),
    language("golang", "Go").aliases(&["go"]).extensions(&["go"]),
    language("groovy", "Groovy")
        .aliases(&["gradle"])
        .extensions(&["groovy", "gradle"])
        .file_names(&["Jenkinsfile"])
        .interpreters(&["groovy"]),
    language("haskell", "Haskell")
        .aliases(&["hs"])
        .extensions(&["hs", "hsc"])
        .interpreters(&["runghc", "runhaskell"]),
    language("hcl", "HCL").extensions(&["hcl"]),
    language("java", "Java").extensions(&["java", "aidl", "jav"]),
    language("javascript", "JavaScript")
        .aliases(&["js", "jsx"])
        .extensions(&["js", "jsx", "mjs", "cjs"])
        .interpreters(&["node", "nodejs"]),
    language("json", "JSON").extensions(&["json"]),
    language("kconfig", "Kconfig").file_names(&["Kconfig", "Kconfig."]),
    language("kotlin", "Kotlin").aliases(&["kt"]).extensions(&["kt", "kts"]),
    language("lisp", "Lisp")
        .aliases(&["elisp", "scheme"])
        .extensions(&["lisp", "lsp", "el", "scm"])
        .interpreters(&["guile", "sbcl"]),
    language("llvm", "LLVM IR").aliases(&["ll", "llvm-ir"]).extensions(&["ll"]),
    language("lua", "Lua").extensions(&["lua"]).interpreters(&["lua", "luajit"]),
    language("make", "Make")
        .aliases(&["makefile"])
        .extensions(&["mk", "mak", "gmk"])
        .file_names(&["Makefile", "Makefile.", "makefile", "GNUmakefile", "Kbuild"])
        .interpreters(&["make"]),
    language("mandoc", "Manual page (mdoc)").aliases(&["mdoc"]).openings(&[".Dd", ".Dt", ".Os"]),
    language("markdown", "Markdown").aliases(&["md"]).extensions(&["md", "markdown"]),
    language("mir", "LLVM MIR").extensions(&["mir"]),
    language("mlir", "MLIR").extensions(&["mlir"]),
    language("objc", "Objective-C")
        .aliases(&["objective-c", "objectivec", "objc++", "objcxx"])
        .extensions(&["mm"])
        .syntax(Syntax::CFamily(Dialect::ObjC)),
    language("ocaml", "OCaml").aliases(&["ml"]).extensions(&["ml", "mli"]).interpreters(&["ocaml"]),
    language("pascal", "Pascal").extensions(&["pas"]).ignoring_case(),
    language("perl", "Perl")
        .aliases(&["pl"])
        .extensions(&["pl", "plx", "perl", "pm", "ph"])
        .interpreters(&["perl"]),
    language("php", "PHP")
        .extensions(&["php", "php3", "php4", "phps", "phtml"])
        .interpreters(&["php"])
        .openings(&["<?php"]),
    language("plsql", "PL/SQL")
        .extensions(&["pls", "pks", "pld", "plb", "pkb", "pck"])
        .ignoring_case(),
    language("powershell", "PowerShell")
        .aliases(&["pwsh"])
        .extensions(&["ps1", "psm1"])
        .interpreters(&["pwsh"])
        .ignoring_case(),
    language("proto", "Protocol Buffers").aliases(&["protobuf"]).extensions(&["proto"]),
    language("python", "Python")
        .aliases(&["py"])
        .extensions(&["py", "pyi", "pyw"])
        .interpreters(&["python", "pypy"]),
    language("r", "R").extensions(&["r", "rdata", "rda", "rds"]).interpreters(&["Rscript"]),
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
    language("sql", "SQL").extensions(&["sql"]).ignoring_case(),
    language("starlark", "Starlark")
        .aliases(&["bazel", "bzl"])
        .extensions(&["bzl", "bazel", "star", "bp"])
        .file_names(&["BUILD", "WORKSPACE"]),
    language("swift", "Swift").extensions(&["swift"]).interpreters(&["swift"]),
    language("tablegen", "TableGen").aliases(&["td"]).extensions(&["td"]),
    language("tcl", "Tcl")
        .extensions(&["tcl", "tm", "tk", "wish", "exp", "tclx", "itcl", "itk"])
        .interpreters(&["tclsh", "wish", "expect"]),
    language("terraform", "Terraform").aliases(&["tf"]).extensions(&["tf", "tfvars"]),
    language("toml", "TOML").extensions(&["toml"]),
    language("troff", "Manual page (troff)").aliases(&["man", "roff"]).openings(&[".TH ", ".so "]),
    language("typescript", "TypeScript")
        .aliases(&["ts", "tsx"])
        .extensions(&["ts", "tsx", "mts", "cts"]),
    language("uuencode", "Uuencoded data")
        .extensions(&["uu", "uue", "base64"])
        .openings(&["begin 6", "begin-base64 "]),
    language("vb", "Visual Basic")
        .extensions(&["vb", "cls", "ctl", "bas", "frm", "vbs"])
        .ignoring_case(),
    language("verilog", "Verilog")
        .aliases(&["systemverilog"])
        .extensions(&["sv", "svh", "v", "vh"]),
    language("xml", "XML and HTML")
        .aliases(&["html"])
        .extensions(&[
            "xml", "html", "htm", "xhtml", "aspx", "ascx", "asax", "master", "xaml", "xsd", "xsl",
            "xslt", "svg",
        ])
        .openings(&["<?xml", "<htm", "<HTM", "<!DO", "<!do", "<!--"]),
    language("yaml", "YAML").aliases(&["yml"]).extensions(&["yaml", "yml"]),
    language("zig", "Zig").extensions(&["zig"]),
];
