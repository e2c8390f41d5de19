//! A query prints as text that parses back to it, and an error points into the text.

#![no_main]

use fathom_query::{Field, MAX_LENGTH, Query, Term, Value, parse_in};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    for field in [Field::Full, Field::Path, Field::Text, Field::Re] {
        match parse_in(field, text) {
            Ok(query) => {
                let shown = query.to_string();
                if shown.len() <= MAX_LENGTH {
                    let again = parse_in(Field::Full, &shown).map(|it| without_spans(it, &shown));
                    assert_eq!(again, Ok(without_spans(query, text)), "shown as {shown:?}");
                }
            }
            Err(error) => assert!(text.get(error.span.clone()).is_some(), "{error:?}"),
        }
    }
});

/// Asserts that the spans lie in `text`.
fn without_spans(query: Query, text: &str) -> Query {
    let each =
        |members: Vec<Query>| members.into_iter().map(|it| without_spans(it, text)).collect();
    match query {
        Query::Term(term) => {
            assert!(text.get(term.span.clone()).is_some_and(|it| !it.is_empty()), "{term:?}");
            let value = match term.value {
                Value::Group(inner) => Value::Group(Box::new(without_spans(*inner, text))),
                other => other,
            };
            Query::Term(Term { span: 0..0, value, ..term })
        }
        Query::And(members) => Query::And(each(members)),
        Query::Or(members) => Query::Or(each(members)),
        Query::Not(inner) => Query::Not(Box::new(without_spans(*inner, text))),
    }
}
