//! Languages that the table-driven lexer reads.

use super::{LanguageSpec, Syntax, language};
use crate::lexed::languages::*;

pub(super) const LANGUAGES: &[LanguageSpec] = &[
    language("ada", "Ada")
        .extensions(&["ada", "adb", "ads"])
        .ignoring_case()
        .syntax(Syntax::Reader(&ada::ADA)),
    language("clojure", "Clojure")
        .aliases(&["clj"])
        .extensions(&["clj", "cljs", "cljx", "cljc", "edn"])
        .interpreters(&["bb"])
        .syntax(Syntax::Reader(&clojure::CLOJURE)),
    language("cmake", "CMake")
        .extensions(&["cmake"])
        .file_names(&["CMakeLists.txt"])
        .syntax(Syntax::Reader(&cmake::CMAKE)),
    language("cobol", "COBOL")
        .extensions(&["cob", "cbl", "cpy", "cobol", "ccp"])
        .ignoring_case()
        .syntax(Syntax::Reader(&cobol::COBOL)),
    language("css", "CSS")
        .extensions(&["css", "scss", "less", "pcss", "postcss"])
        .syntax(Syntax::Reader(&css::CSS)),
    language("cython", "Cython")
        .aliases(&["pyrex"])
        .extensions(&["pyx", "pxd", "pxi"])
        .syntax(Syntax::Reader(&cython::CYTHON)),
    language("devicetree", "Device tree")
        .aliases(&["dts"])
        .extensions(&["dts", "dtsi", "dtso"])
        .syntax(Syntax::Reader(&devicetree::DEVICETREE)),
    language("eiffel", "Eiffel")
        .extensions(&["e"])
        .ignoring_case()
        .syntax(Syntax::Reader(&eiffel::EIFFEL)),
    language("elixir", "Elixir")
        .extensions(&["ex", "exs"])
        .interpreters(&["elixir"])
        .syntax(Syntax::Reader(&elixir::ELIXIR)),
    language("erlang", "Erlang")
        .aliases(&["erl"])
        .extensions(&["erl", "hrl", "escript"])
        .interpreters(&["escript"])
        .file_names(&["rebar.config", "Emakefile"])
        .syntax(Syntax::Reader(&erlang::ERLANG)),
    language("fortran", "Fortran")
        .extensions(&[
            "f", "for", "f77", "f90", "f95", "f03", "f08", "f15", "ftn", "fpp", "f18", "cuf",
        ])
        .ignoring_case()
        .syntax(Syntax::Reader(&fortran::FORTRAN)),
    language("groovy", "Groovy")
        .aliases(&["gradle"])
        .extensions(&["groovy", "gradle", "gvy"])
        .file_names(&["Jenkinsfile", "Jenkinsfile."])
        .interpreters(&["groovy"])
        .syntax(Syntax::Reader(&groovy::GROOVY)),
    language("haskell", "Haskell")
        .aliases(&["hs"])
        .extensions(&["hs", "hsc", "hs-boot"])
        .interpreters(&["runghc", "runhaskell"])
        .syntax(Syntax::Reader(&haskell::HASKELL)),
    language("hcl", "HCL").extensions(&["hcl", "nomad"]).syntax(Syntax::Reader(&hcl::HCL)),
    language("json", "JSON")
        .extensions(&[
            "json",
            "jsonc",
            "json5",
            "jsonl",
            "jsonld",
            "geojson",
            "webmanifest",
            "avsc",
            "har",
            "sarif",
            "tfstate",
            "code-workspace",
            "code-snippets",
        ])
        .file_names(&[
            ".babelrc",
            ".eslintrc",
            ".jshintrc",
            ".swcrc",
            ".arcconfig",
            "composer.lock",
            "Pipfile.lock",
            "flake.lock",
            "deno.lock",
        ])
        .syntax(Syntax::Reader(&json::JSON)),
    language("julia", "Julia")
        .extensions(&["jl"])
        .interpreters(&["julia"])
        .syntax(Syntax::Reader(&julia::JULIA)),
    language("kconfig", "Kconfig")
        .file_names(&["Kconfig", "Kconfig.", "Config.in"])
        .syntax(Syntax::Reader(&kconfig::KCONFIG)),
    language("lisp", "Lisp")
        .aliases(&["elisp", "scheme"])
        .extensions(&[
            "lisp", "lsp", "el", "scm", "asd", "clisp", "ss", "sld", "sls", "sps", "rkt", "scheme",
        ])
        .interpreters(&["guile", "sbcl", "racket", "clisp"])
        .file_names(&[".emacs"])
        .syntax(Syntax::Reader(&lisp::LISP)),
    language("make", "Make")
        .aliases(&["makefile"])
        .extensions(&["mk", "mak", "gmk", "make", "makefile", "am"])
        .file_names(&[
            "Makefile",
            "Makefile.",
            "makefile",
            "GNUmakefile",
            "Kbuild",
            "BSDmakefile",
            "Kbuild.",
            "makefile.",
            "GNUmakefile.",
        ])
        .interpreters(&["make"])
        .syntax(Syntax::Reader(&make::MAKE)),
    language("markdown", "Markdown")
        .aliases(&["md"])
        .extensions(&[
            "md", "markdown", "mdx", "mdown", "mkd", "mkdn", "mdwn", "rmd", "qmd", "livemd",
        ])
        .syntax(Syntax::Reader(&markdown::MARKDOWN)),
    language("ocaml", "OCaml")
        .aliases(&["ml"])
        .extensions(&["ml", "mli"])
        .interpreters(&["ocaml"])
        .syntax(Syntax::Reader(&ocaml::OCAML)),
    language("pascal", "Pascal")
        .extensions(&["pas", "dpr", "lpr"])
        .ignoring_case()
        .syntax(Syntax::Reader(&pascal::PASCAL)),
    language("perl", "Perl")
        .aliases(&["pl"])
        .extensions(&["pl", "plx", "perl", "pm", "ph", "psgi"])
        .interpreters(&["perl"])
        .file_names(&["cpanfile", "Rexfile"])
        .syntax(Syntax::Reader(&perl::PERL)),
    language("plsql", "PL/SQL")
        .extensions(&[
            "pls", "pks", "pld", "plb", "pkb", "pck", "plsql", "bdy", "fnc", "prc", "trg", "tpb",
            "tps",
        ])
        .ignoring_case()
        .syntax(Syntax::Reader(&sql::SQL)),
    language("powershell", "PowerShell")
        .aliases(&["pwsh"])
        .extensions(&["ps1", "psm1", "psd1"])
        .interpreters(&["pwsh"])
        .ignoring_case()
        .syntax(Syntax::Reader(&powershell::POWERSHELL)),
    language("proto", "Protocol Buffers")
        .aliases(&["protobuf"])
        .extensions(&["proto"])
        .syntax(Syntax::Reader(&proto::PROTO)),
    language("r", "R")
        .extensions(&["r", "rdata", "rda", "rds"])
        .interpreters(&["Rscript"])
        .file_names(&[".Rprofile"])
        .syntax(Syntax::Reader(&r::R)),
    language("sql", "SQL")
        .extensions(&["sql", "ddl", "pgsql", "psql", "mysql"])
        .ignoring_case()
        .syntax(Syntax::Reader(&sql::SQL)),
    language("tcl", "Tcl")
        .extensions(&["tcl", "tm", "tk", "wish", "exp", "tclx", "itcl", "itk", "sdc", "xdc"])
        .interpreters(&["tclsh", "wish", "expect"])
        .syntax(Syntax::Reader(&tcl::TCL)),
    language("terraform", "Terraform")
        .aliases(&["tf"])
        .extensions(&["tf", "tfvars", "tofu"])
        .syntax(Syntax::Reader(&hcl::HCL)),
    language("toml", "TOML")
        .extensions(&["toml"])
        .file_names(&["Cargo.lock", "Gopkg.lock", "Pipfile", "poetry.lock", "pdm.lock", "uv.lock"])
        .syntax(Syntax::Reader(&toml::TOML)),
    language("vb", "Visual Basic")
        .extensions(&["vb", "cls", "ctl", "bas", "frm", "vbs", "vba"])
        .ignoring_case()
        .syntax(Syntax::Reader(&vb::VB)),
    language("verilog", "Verilog")
        .aliases(&["systemverilog"])
        .extensions(&["sv", "svh", "v", "vh", "svi", "veo"])
        .syntax(Syntax::Reader(&verilog::VERILOG)),
    language("xml", "XML")
        .extensions(&[
            "xml",
            "asax",
            "xaml",
            "axaml",
            "xsd",
            "xsl",
            "xslt",
            "svg",
            "ant",
            "pom",
            "plist",
            "wsdl",
            "rss",
            "resx",
            "nuspec",
            "csproj",
            "fsproj",
            "vbproj",
            "vcxproj",
            "targets",
            "storyboard",
            "xib",
            "iml",
            "fxml",
            "wxs",
            "xlf",
            "xliff",
        ])
        .openings(&["<?xml", "<!DO", "<!do", "<!--"])
        .syntax(Syntax::Reader(&xml::XML)),
    language("yaml", "YAML")
        .aliases(&["yml"])
        .extensions(&["yaml", "yml"])
        .file_names(&[
            ".clang-format",
            ".clang-tidy",
            ".clangd",
            ".gemrc",
            ".yamllint",
            "CITATION.cff",
        ])
        .syntax(Syntax::Reader(&yaml::YAML)),
];
