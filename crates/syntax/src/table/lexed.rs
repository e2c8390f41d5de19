//! Languages that the table-driven lexer reads.

use super::{Entry, Syntax, language};
use crate::lexed::languages::*;

pub(super) const LANGUAGES: &[Entry] = &[
    language("ada", "Ada").extensions(&["ada", "adb", "ads"]).ignoring_case(),
    language("clojure", "Clojure").aliases(&["clj"]).extensions(&["clj", "cljs", "cljx", "cljc"]),
    language("cmake", "CMake").extensions(&["cmake"]).file_names(&["CMakeLists.txt"]),
    language("cobol", "COBOL").extensions(&["cob", "cbl", "cpy"]).ignoring_case(),
    language("css", "CSS").extensions(&["css", "scss", "less"]),
    language("devicetree", "Device tree").aliases(&["dts"]).extensions(&["dts", "dtsi", "dtso"]),
    language("eiffel", "Eiffel").extensions(&["e"]).ignoring_case(),
    language("erlang", "Erlang")
        .aliases(&["erl"])
        .extensions(&["erl", "hrl", "escript"])
        .interpreters(&["escript"]),
    language("fortran", "Fortran")
        .extensions(&["f", "for", "f77", "f90", "f95", "f03", "f08", "f15"])
        .ignoring_case()
        .syntax(Syntax::Reader(&fortran::FORTRAN)),
    language("groovy", "Groovy")
        .aliases(&["gradle"])
        .extensions(&["groovy", "gradle"])
        .file_names(&["Jenkinsfile"])
        .interpreters(&["groovy"])
        .syntax(Syntax::Reader(&groovy::GROOVY)),
    language("haskell", "Haskell")
        .aliases(&["hs"])
        .extensions(&["hs", "hsc"])
        .interpreters(&["runghc", "runhaskell"]),
    language("hcl", "HCL").extensions(&["hcl"]),
    language("json", "JSON").extensions(&["json"]),
    language("kconfig", "Kconfig").file_names(&["Kconfig", "Kconfig."]),
    language("lisp", "Lisp")
        .aliases(&["elisp", "scheme"])
        .extensions(&["lisp", "lsp", "el", "scm"])
        .interpreters(&["guile", "sbcl"]),
    language("make", "Make")
        .aliases(&["makefile"])
        .extensions(&["mk", "mak", "gmk"])
        .file_names(&["Makefile", "Makefile.", "makefile", "GNUmakefile", "Kbuild"])
        .interpreters(&["make"]),
    language("markdown", "Markdown").aliases(&["md"]).extensions(&["md", "markdown"]),
    language("ocaml", "OCaml").aliases(&["ml"]).extensions(&["ml", "mli"]).interpreters(&["ocaml"]),
    language("pascal", "Pascal").extensions(&["pas"]).ignoring_case(),
    language("perl", "Perl")
        .aliases(&["pl"])
        .extensions(&["pl", "plx", "perl", "pm", "ph"])
        .interpreters(&["perl"])
        .syntax(Syntax::Reader(&perl::PERL)),
    language("plsql", "PL/SQL")
        .extensions(&["pls", "pks", "pld", "plb", "pkb", "pck"])
        .ignoring_case(),
    language("powershell", "PowerShell")
        .aliases(&["pwsh"])
        .extensions(&["ps1", "psm1"])
        .interpreters(&["pwsh"])
        .ignoring_case(),
    language("proto", "Protocol Buffers").aliases(&["protobuf"]).extensions(&["proto"]),
    language("r", "R").extensions(&["r", "rdata", "rda", "rds"]).interpreters(&["Rscript"]),
    language("sql", "SQL").extensions(&["sql"]).ignoring_case(),
    language("tcl", "Tcl")
        .extensions(&["tcl", "tm", "tk", "wish", "exp", "tclx", "itcl", "itk"])
        .interpreters(&["tclsh", "wish", "expect"]),
    language("terraform", "Terraform").aliases(&["tf"]).extensions(&["tf", "tfvars"]),
    language("toml", "TOML").extensions(&["toml"]),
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
];
