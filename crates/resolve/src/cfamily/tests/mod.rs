mod entities;
mod includes;
mod limits;
mod overloads;
mod overrides;
mod pointers;
mod receivers;
mod robustness;
mod scopes;
mod variants;

use crate::fixture::Fixture;
use crate::{Answer, Definition, Session, Use};

/// For each file, the uses of target 1.
fn uses(fixture: &Fixture) -> Vec<Vec<Use>> {
    let (session, target) = (fixture.session(), fixture.target('1'));
    let answer = Answer::resolved(target.clone());
    let search = session.search(&target.file, target.name(), &answer).unwrap();
    fixture.files().map(|file| session.uses_in(&file, &search).unwrap()).collect()
}

/// The numbers of the targets that `definitions` are, with `?` for any other.
fn numbers(fixture: &Fixture, definitions: Vec<Definition>) -> String {
    definitions.iter().map(|it| fixture.number_of(it).unwrap_or('?')).collect()
}

/// The answer at the last place where `text` stands in the file at `path`.
fn goto(fixture: &Fixture, session: &Session, path: &str, text: &str) -> Answer {
    let file = fixture.files().find(|it| it.path == path).unwrap();
    session.goto(&file, file.text.rfind(text).unwrap() as u32).unwrap().unwrap()
}

fn notes(session: &Session) -> Vec<String> {
    session.take_notes().iter().map(ToString::to_string).collect()
}
