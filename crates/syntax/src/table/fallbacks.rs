//! Files that have no analyser.

use super::{Entry, language};

pub(super) const LANGUAGES: &[Entry] = &[
    language("plain", "Plain text").aliases(&["text", "txt"]),
    language("file", "Binary").aliases(&["binary"]),
    language("mandoc", "Manual page (mdoc)").aliases(&["mdoc"]).openings(&[".Dd", ".Dt", ".Os"]),
    language("troff", "Manual page (troff)").aliases(&["man", "roff"]).openings(&[".TH ", ".so "]),
    language("uuencode", "Uuencoded data")
        .extensions(&["uu", "uue", "base64"])
        .openings(&["begin 6", "begin-base64 "]),
];
