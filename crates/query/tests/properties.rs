//! What holds for any text at all.

use fathom_query::{Field, Query, Term, Value, parse_in};

const FRAGMENTS: &[&str] = &[
    "a",
    "b",
    "é",
    "added:",
    "語",
    "1",
    "2",
    ".",
    " ",
    " ",
    " ",
    "\n",
    "\u{a0}",
    "(",
    ")",
    "(",
    ")",
    "\"",
    "\"",
    "\\",
    "/",
    "/",
    "*",
    "?",
    "~",
    "^",
    "-",
    "+",
    "!",
    ":",
    "[",
    "]",
    "{",
    "}",
    "|",
    "=",
    " TO ",
    "[a TO ",
    " AND ",
    " OR ",
    "NOT",
    "&&",
    "defs:",
    "path:",
    "text:",
    "re:",
    "file:",
    "case:",
    "line:",
    "line:(",
    "pattern:",
    "pattern:\"",
    "$X",
    "$_",
    "...",
    "'",
    "“",
    "”",
    "«",
    "’",
];

fn without_spans(query: Query) -> Query {
    let each = |members: Vec<Query>| members.into_iter().map(without_spans).collect();
    match query {
        Query::Term(Term { value: Value::Group(inner), field, boost, .. }) => {
            let value = Value::Group(Box::new(without_spans(*inner)));
            Query::Term(Term { field, value, boost, span: 0..0 })
        }
        Query::Term(term) => Query::Term(Term { span: 0..0, ..term }),
        Query::And(members) => Query::And(each(members)),
        Query::Or(members) => Query::Or(each(members)),
        Query::Not(inner) => Query::Not(Box::new(without_spans(*inner))),
    }
}

#[test]
fn any_text_round_trips_or_gets_a_usable_error() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..50_000 {
        let text: String = (0..rng.usize(1..12)).map(|_| *rng.choice(FRAGMENTS).unwrap()).collect();
        let field = rng.choice([Field::Full, Field::Full, Field::Path, Field::Text, Field::Re]);
        match parse_in(field.unwrap(), &text) {
            Ok(query) => {
                let shown = query.to_string();
                let again = parse_in(Field::Full, &shown).map(without_spans);
                assert_eq!(again, Ok(without_spans(query)), "{text:?} shown as {shown:?}");
                parsed += 1;
            }
            Err(error) => {
                assert!(text.get(error.span.clone()).is_some(), "{text:?}: {error:?}");
                assert!(error.hint.is_some(), "{text:?}: {error:?}");
            }
        }
    }
    assert!(parsed > 10_000, "only {parsed} texts were well formed");
}
