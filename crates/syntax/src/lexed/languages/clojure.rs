//! Clojure.

use super::*;

pub(crate) static CLOJURE: Lexed = Lexed::new(Rules {
    keywords: "case catch cond do false finally fn if if-not nil recur throw true try when",
    name_starts: "+-*/<>=!?$%.",
    name_parts: "'#",
    sigils: ":",
    terminators: "",
    forms: &[line_comment(";"), string("\"", "\"").multiline(), literal("\\", Character(""))],
    terms: &[
        ("METADATA", "('#'? '^' ':'? ANY)*"),
        ("VECTOR", "'[' (METADATA (@parameter | ':'? ANY))* ']'"),
        ("PARAMETERS", "&(STRING? (&'{' ANY)? (VECTOR | ('(' VECTOR ..')' ')')*))"),
    ],
    patterns: &[
        open(
            List,
            "'(' (defn | defn- | defmulti | defmethod | deftest) METADATA @function PARAMETERS",
        ),
        open(List, "'(' defmacro METADATA @macro PARAMETERS"),
        open(List, "'(' (def | defonce) METADATA @global"),
        open(List, "'(' ns METADATA @namespace"),
        open(List, "'(' (defprotocol | definterface) METADATA @interface"),
        open(List, "'(' (defrecord | deftype) METADATA @struct ('[' (METADATA @member)* ']')?"),
        open(List, "'(' in:interface DIRECT @prototype"),
        open(List, "'(' in:struct DIRECT @function VECTOR"),
        find("'(' fn NAME? &VECTOR"),
        find(
            "'(' (let | loop | for | doseq | dotimes | if-let | when-let | with-open)
                &('[' (METADATA (@local | ':'? ANY) ('#' | '@' | ':' | ''')* ANY)*)",
        ),
    ],
    ..Rules::DEFAULT
});
