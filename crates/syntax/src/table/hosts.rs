//! Languages whose files hold code in others.

use super::{LanguageSpec, Syntax, language};
use crate::embedding::{ASTRO, HTML, LEX, NOTEBOOK, SVELTE, VUE, YACC};

pub(super) const LANGUAGES: &[LanguageSpec] = &[
    language("astro", "Astro").extensions(&["astro"]).syntax(Syntax::Host(&ASTRO)),
    language("html", "HTML")
        .aliases(&["xhtml"])
        .extensions(&["html", "htm", "xhtml", "xht", "shtml", "hta", "aspx", "ascx", "master"])
        .openings(&["<htm", "<HTM", "<!DOCTYPE html", "<!DOCTYPE HTML", "<!doctype html"])
        .syntax(Syntax::Host(&HTML)),
    language("jupyter", "Jupyter Notebook")
        .aliases(&["ipynb", "notebook"])
        .extensions(&["ipynb"])
        .syntax(Syntax::Host(&NOTEBOOK)),
    language("lex", "Lex")
        .aliases(&["flex"])
        .extensions(&["l", "lex", "flex", "lpp", "lxx", "l++"])
        .syntax(Syntax::Host(&LEX)),
    language("svelte", "Svelte").extensions(&["svelte"]).syntax(Syntax::Host(&SVELTE)),
    language("vue", "Vue").extensions(&["vue"]).syntax(Syntax::Host(&VUE)),
    language("yacc", "Yacc")
        .aliases(&["bison"])
        .extensions(&["y", "yacc", "yy", "ypp", "yxx", "y++"])
        .syntax(Syntax::Host(&YACC)),
];
