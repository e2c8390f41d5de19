//! The names that GitHub's Linguist gives to languages.

use fathom_syntax::Language;

/// Linguist's names that are neither the name, an alias nor the title of a language here.
const NAMES: &[(&str, &[&str])] = &[
    ("asm", &["unix-assembly", "gas", "gnu-asm", "nasm", "motorola-68k-assembly"]),
    ("c", &["opencl", "rpc", "xs", "dtrace"]),
    ("cxx", &["hip", "metal"]),
    ("fortran", &["fortran-free-form"]),
    ("json", &["json-with-comments", "jsonc", "json5"]),
    ("lisp", &["common-lisp", "emacs-lisp", "elisp", "scheme", "racket"]),
    ("make", &["makefile"]),
    ("objc", &["objective-c++", "obj-c", "obj-c++", "objectivec++"]),
    ("plsql", &["plpgsql"]),
    ("proto", &["protocol-buffer", "protocol-buffers"]),
    ("sh", &["shell", "shell-script", "bash", "zsh", "tcsh"]),
    ("sql", &["tsql", "sqlpl"]),
    ("troff", &["roff-manpage", "groff", "nroff", "manpage", "man-page"]),
    ("vb", &["visual-basic-.net", "visual-basic-6.0", "vb.net", "vbnet", "vba", "vbscript"]),
    ("verilog", &["systemverilog"]),
    ("xml", &["xslt", "svg", "xml-property-list"]),
];

/// In an attribute, hyphens stand for spaces and case does not matter.
pub(super) fn language(name: &str) -> Option<Language> {
    let is_meant = |known: &str| known.replace(' ', "-").eq_ignore_ascii_case(name);
    let renamed = NAMES.iter().find(|(_, names)| names.iter().copied().any(is_meant));
    Language::from_name(renamed.map_or(name, |(own, _)| own))
        .or_else(|| Language::all().find(|language| is_meant(language.title())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_to_a_language() {
        for (own, names) in NAMES {
            assert_eq!(language(names[0]).map(Language::name), Some(*own));
        }
        let found = ["C++", "Go", "C#", "LLVM", "Text", "Nix"]
            .map(|name| language(name).map(Language::name));
        assert_eq!(
            found,
            [Some("cxx"), Some("golang"), Some("csharp"), Some("llvm"), Some("plain"), None]
        );
    }
}
