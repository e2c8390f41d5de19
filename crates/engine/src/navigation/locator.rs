//! Finds the name that a question is about. People and agents count columns badly, so they need not.

use std::cmp::Reverse;
use std::fmt::Write;
use std::str::FromStr;
use std::sync::Arc;

use fathom_resolve::{Corpus, Definition, File, Note, Result};
use fathom_syntax::{Span, Symbol};
use foldhash::HashMap;

use super::navigator::{Navigator, Subject};
use super::page::Page;
use super::spelling::{bare, split, written};
use super::{Certainty, Fault, Meaning, Options, Position, is_for_tests};
use crate::Error;

/// How many meanings a complaint lists.
const MOST_LISTED: usize = 30;
/// How many places are resolved in search of the one that is meant.
const MOST_TRIES: usize = 100;
/// The most bytes of a line that a complaint quotes.
const LONGEST_QUOTE: usize = 160;

/// Says which name is meant, by as much as the caller knows.
///
/// | Given | Means |
/// |---|---|
/// | `path`, `line`, `column` | The name at that byte |
/// | `path`, `line`, `name` | That name on that line; of several, the nearest to `column` |
/// | `path`, `line` | What the line defines, or else the one thing that it names |
/// | `path`, `name` | Its definition in that file, or else its first use there |
/// | `name` | What is defined as `getReg` or `MachineOperand::getReg`, or else its first use |
///
/// It is parsed from `PATH:LINE:COLUMN`, `PATH:LINE` or a name.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Locator {
    /// Relative to the source root.
    pub path: Option<String>,
    /// From 1.
    pub line: Option<u32>,
    /// In bytes of UTF-8, from 1.
    pub column: Option<u32>,
    /// With any of its containers. A leading `::` says that it has no others.
    pub name: Option<String>,
}

impl Locator {
    /// The name, if no file is given to look for it in.
    pub fn lone_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.path.is_none())
    }
}

impl FromStr for Locator {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Locator> {
        let Some((rest, last)) = trailing_number(text) else {
            return Ok(Locator { name: Some(text.to_owned()), ..Locator::default() });
        };
        let (path, line, column) = match trailing_number(rest) {
            Some((path, line)) => (path, line, Some(last)),
            None => (rest, last, None),
        };
        let number = |digits: &str| digits.parse().map_err(|_| Fault::NotAPosition(text.into()));
        let (line, column) = (Some(number(line)?), column.map(number).transpose()?);
        Ok(Locator { path: Some(path.to_owned()), line, column, name: None })
    }
}

fn trailing_number(text: &str) -> Option<(&str, &str)> {
    let (rest, digits) = text.rsplit_once(':')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && !rest.is_empty()).then_some((rest, digits))
}

impl Navigator<'_> {
    pub(super) fn locate(&self, locator: &Locator, options: &Options) -> Result<Position> {
        let name = locator.name.as_deref().map(bare);
        let Some(path) = &locator.path else {
            return self.locate_name(name.ok_or(Fault::NoLocator)?, options);
        };
        let open = || self.files.open(path);
        match (locator.line, locator.column, name) {
            (Some(line), Some(column), None) => Ok(Position::new(path, line, column)),
            (Some(line), None, None) => self.only_name_on(&open()?, line),
            (Some(line), column, Some(name)) => on_line(&open()?, line, column, name),
            (None, _, Some(name)) => self.in_file(&open()?, name),
            (None, _, None) => Err(Fault::NoLocator.into()),
        }
    }

    fn locate_name(&self, name: &str, options: &Options) -> Result<Position> {
        let mut meanings = self.defined_meanings(name, options)?;
        if meanings.is_empty() {
            // A library's name or a generated one is told from others only where it is used.
            if let Some(position) = self.first_use(name)? {
                return Ok(position);
            }
            meanings.extend(self.generated_meaning(name)?);
        }
        Ok(self.only_meaning(name, meanings, options)?.target.position)
    }

    /// The one meaning of `name`, or a complaint that lists those to choose from. One in the code
    /// itself wins over any in tests, with a note.
    pub(super) fn only_meaning(
        &self,
        name: &str,
        mut meanings: Vec<Meaning>,
        options: &Options,
    ) -> Result<Meaning> {
        let is_test =
            |it: &Meaning| is_for_tests(&it.target.position.path, &it.target.qualified_name);
        let tests = meanings.iter().filter(|it| is_test(it)).count();
        if meanings.len() == 1 {
            return Ok(meanings.remove(0));
        } else if meanings.len() == tests + 1 {
            let note =
                format!("tests and mocks define `{name}` too; `goto` with the name lists them");
            self.files.add_notes([Note::PassedOver(note)].into());
            return Ok(meanings.remove(0));
        }
        let word = split(name).1;
        let mut complaint = format!("`{name}` has {} meanings", meanings.len());
        if meanings.is_empty() && word != name {
            complaint = format!("nothing is defined as `{name}`, but `{word}` is");
            meanings = self.defined_meanings(word, options)?;
        }
        if meanings.is_empty() {
            return Err(Fault::Undefined { name: name.into(), word: word.into() }.into());
        }
        complaint += "; give the qualified name or the position of one:";
        let (tests, listed): (Vec<_>, Vec<_>) = meanings.iter().partition(|it| is_test(it));
        let (tests, listed) = if listed.is_empty() { (Vec::new(), tests) } else { (tests, listed) };
        for Meaning { target, .. } in listed.iter().take(MOST_LISTED) {
            let (position, name) = (&target.position, &target.qualified_name);
            let _ = write!(complaint, "\n{position} {name}: {}", quoted(&target.text));
        }
        if !tests.is_empty() {
            let _ = write!(complaint, "\nLeft out: {} in tests and mocks.", tests.len());
        }
        if meanings.len() > listed.len().min(MOST_LISTED) {
            complaint += "\n`goto` with the name alone lists them all.";
        }
        Err(Fault::Unclear(complaint).into())
    }

    /// It is sought in the language that uses the name most, since that decides which uses count.
    fn first_use(&self, name: &str) -> Result<Option<Position>> {
        let mut files = self.files.session().files_using(split(name).1)?;
        let (language, mut counts) = (|file| self.files.language(file).name(), HashMap::default());
        files.iter().for_each(|&file| *counts.entry(language(file)).or_insert(0usize) += 1);
        files.sort_by_cached_key(|&file| {
            (Reverse(counts[language(file)]), self.files.is_aside(file), self.files.path_of(file))
        });
        let is_guess =
            |it: &Subject| it.certainty == Certainty::ByName && it.definition().is_some();
        for file in files.into_iter().take(MOST_TRIES) {
            let file = self.files.session().file(file)?;
            let mut offsets = written(&file.text, name);
            let Some(offset) = offsets.find(|&it| file.token_at(it).is_none()) else { continue };
            if self.subject_at(&file, offset)?.is_some_and(|it| !is_local(&it) && !is_guess(&it)) {
                return Ok(Some(Page::new(&file).position(offset)));
            }
        }
        Ok(None)
    }

    /// The definition of `name` in a file, or else the first place where it is used.
    fn in_file(&self, file: &Arc<File>, name: &str) -> Result<Position> {
        if let Some(symbol) = self.files.snapshot.find_symbol(&file.path, name, None)? {
            return Ok(Position::new(&file.path, symbol.line, symbol.column));
        }
        let word = split(name).1;
        for spelling in [name, word] {
            for offset in written(&file.text, spelling) {
                let Some(subject) = self.subject_at(file, offset)? else { continue };
                let qualified = self.target_of(&subject)?.map(|it| it.qualified_name);
                let rest = qualified.as_deref().and_then(|it| it.strip_suffix(name));
                if spelling == name
                    || rest.is_some_and(|it| it.is_empty() || it.ends_with([':', '.']))
                {
                    return Ok(Page::new(file).position(offset));
                }
            }
        }
        let complaint = format!("`{name}` is not in the code of {}; try the name alone", file.path);
        Err(Fault::Unclear(complaint).into())
    }

    /// What a line defines, or else what it names. Locals count only where there is nothing else.
    fn only_name_on(&self, file: &Arc<File>, line: u32) -> Result<Position> {
        let page = Page::new(file);
        let span = page.line(line)?;
        let unclear = |why: &str| Fault::Unclear(format!("line {line} of {} {why}", file.path));
        let mut offsets = outermost_definitions(file, span);
        if offsets.is_empty() {
            let words = fathom_text::words(span.of(&file.text));
            offsets = words.take(MOST_TRIES + 1).map(|it| span.start + it.start as u32).collect();
        }
        if offsets.len() > MOST_TRIES {
            return Err(unclear("has many names; give the column of one").into());
        }
        let mut names: Vec<(u32, Subject)> = Vec::new();
        for offset in offsets {
            let Some(subject) = self.subject_at(file, offset)? else { continue };
            let is_same = |(_, known): &(u32, Subject)| {
                known.name == subject.name && known.definition() == subject.definition()
            };
            if !names.iter().any(is_same) {
                names.push((offset, subject));
            }
        }
        if names.iter().any(|(_, subject)| !is_local(subject)) {
            names.retain(|(_, subject)| !is_local(subject));
        }
        let mut why = format!("has {} names; give the position of one:", names.len());
        match &names[..] {
            [(offset, _)] => return Ok(page.position(*offset)),
            [] => why = "has no name in its code".to_owned(),
            _ => {}
        }
        for (offset, subject) in names {
            let name = self.target_of(&subject)?.map_or(subject.name, |it| it.qualified_name);
            let _ = write!(why, "\n{} {name}", page.position(offset));
        }
        Err(unclear(&why).into())
    }
}

fn is_local(subject: &Subject) -> bool {
    subject.definition().map(Definition::kind).is_some_and(|kind| kind.is_local())
}

/// The starts of the names that `line` defines, without locals and the members of those names.
fn outermost_definitions(file: &File, line: Span) -> Vec<u32> {
    let is_on_line = |symbol: &Symbol| line.contains(symbol.name.start);
    let is_inner =
        |symbol: &Symbol| symbol.parent.and_then(|it| file.symbol(it)).is_some_and(is_on_line);
    let symbols = file.symbols.iter().filter(|it| is_on_line(it) && !it.kind.is_local());
    symbols.filter(|it| !is_inner(it)).map(|symbol| symbol.name.start).collect()
}

/// Where `name` is on that line, or else its last part; of several, the one nearest to `column`.
fn on_line(file: &Arc<File>, line: u32, column: Option<u32>, name: &str) -> Result<Position> {
    let (page, word) = (Page::new(file), split(name).1);
    let (text, wanted) = (page.line(line)?.of(&file.text), column.unwrap_or(0));
    let nearest = |name| written(text, name).map(|it| it + 1).min_by_key(|it| it.abs_diff(wanted));
    if let Some(column) = nearest(name).or_else(|| nearest(word)) {
        return Ok(Position::new(&file.path, line, column));
    }
    let holders = written(&file.text, word).map(|offset| page.lines().line_number(offset));
    let advice = match holders.min_by_key(|number| number.abs_diff(line)) {
        Some(number) => {
            let text = quoted(page.line(number)?.of(&file.text));
            format!("The nearest line with it is {number}: {text}")
        }
        None => "No line of the file, as it was indexed, has it. Try the name alone.".to_owned(),
    };
    Err(Fault::Unclear(format!("`{name}` is not on line {line} of {}\n{advice}", file.path)).into())
}

fn quoted(line: &str) -> String {
    let line = line.trim();
    let kept = &line[..line.floor_char_boundary(LONGEST_QUOTE)];
    format!("{kept}{}", if kept.len() < line.len() { "…" } else { "" })
}
