//! Definitions by their qualified names, and the distinct things that one name stands for.

use std::cmp::Reverse;

use fathom_resolve::{Definition, Entity, File, Result};
use fathom_syntax::KindSet;
use fathom_text::IndexPath;
use foldhash::{HashMap, HashSet};

use super::navigator::{Navigator, certainty_of, whole};
use super::spelling::bare;
use super::{Certainty, Fault, Options, Target};

/// One thing that a name stands for.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Meaning {
    /// Its likeliest definition, or else a declaration.
    pub target: Target,
    /// Its other definitions, such as those of other architectures, and its declarations.
    pub others: Vec<Target>,
}

impl Meaning {
    /// All its definitions and declarations, the likeliest first.
    pub fn into_targets(self) -> impl Iterator<Item = Target> {
        std::iter::once(self.target).chain(self.others)
    }
}

/// What follows `test` in the folders of helpers, which other packages import and which are
/// therefore not named as tests are.
const HELPER_ENDINGS: [&str; 9] =
    ["fixtures", "helper", "helpers", "ing", "lib", "storage", "support", "util", "utils"];

/// Whether a definition serves only tests, going by the usual names of files and of mocks.
pub fn is_for_tests(path: &str, qualified_name: &str) -> bool {
    let is_mock = |name: &str| has_first_word(name, ["Mock", "mock"]) || name.ends_with("Mock");
    let is_helper = |ending: &str| {
        let ending = ending.trim_start_matches(['-', '_']);
        HELPER_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
    };
    path.is_test()
        || path.folder().split('/').filter_map(|it| it.strip_prefix("test")).any(is_helper)
        || parts(qualified_name).into_iter().any(|name| is_mock(name) || name == "tests")
}

fn has_first_word(name: &str, spellings: [&str; 2]) -> bool {
    let rest = spellings.iter().find_map(|it| name.strip_prefix(it));
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// The least comes first.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Rank {
    is_declaration: bool,
    is_aside: bool,
    is_foreign: bool,
    prominence: Reverse<u8>,
}

type Named = ((Rank, Entity), Target);

impl Navigator<'_> {
    pub(super) fn definitions(&self, written: &str, options: &Options) -> Result<Vec<Target>> {
        let found = self.named(written, options)?;
        if found.is_empty() {
            let source = self.generated_meaning(written.trim())?;
            return Ok(source.into_iter().flat_map(Meaning::into_targets).collect());
        }
        Ok(found.into_iter().map(|(_, target)| target).collect())
    }

    pub(super) fn meanings(&self, written: &str, options: &Options) -> Result<Vec<Meaning>> {
        let mut meanings = self.defined_meanings(bare(written), options)?;
        if meanings.is_empty() {
            meanings.extend(self.generated_meaning(bare(written))?);
        }
        Ok(meanings)
    }

    /// The source of a generated name.
    pub(super) fn generated_meaning(&self, written: &str) -> Result<Option<Meaning>> {
        let Some(source) = self.files.session().source_of(written)? else { return Ok(None) };
        let mut targets = source.targets.iter().map(|it| self.target(it, certainty_of(&source)));
        let Some(target) = targets.next().transpose()? else { return Ok(None) };
        Ok(Some(Meaning { target, others: targets.collect::<Result<_>>()? }))
    }

    /// The definitions and declarations with this name, by entity. Tests and mocks come last.
    pub(super) fn defined_meanings(&self, name: &str, options: &Options) -> Result<Vec<Meaning>> {
        let mut found = self.named(name, options)?;
        // A class has its name in common with its constructors.
        let names: HashSet<String> = found.iter().map(|it| it.1.qualified_name.clone()).collect();
        found.retain(|(_, target)| {
            let container = target.qualified_name.strip_suffix(&target.name).unwrap_or_default();
            !names.contains(container.trim_end_matches([':', '.']))
                || !matches!(target.kind, "function" | "prototype")
        });
        // What any file can call is likelier to be meant than a file's own namesake.
        found.sort_by_key(|((rank, entity), target)| {
            let is_test = is_for_tests(&target.position.path, &target.qualified_name);
            // Such a name hints at a test, but `FakeStack` is part of AddressSanitizer.
            let mut names = parts(&target.qualified_name).into_iter();
            let is_fake = names.any(|name| has_first_word(name, ["Fake", "fake"]));
            (is_test, is_fake, rank.is_aside, entity.home.is_some() || target.kind == "event")
        });

        let mut meanings: Vec<(Entity, Meaning)> = Vec::new();
        let mut overloads: HashMap<(Entity, bool), Vec<usize>> = HashMap::default();
        for ((_, entity), target) in found {
            // A trace event is often named after a function, and is not that function.
            let key = (Entity { overload: None, ..entity.clone() }, target.kind == "event");
            let known = overloads.entry(key).or_default();
            match known.iter().find(|&&number| meanings[number].0.is(&entity)) {
                Some(&number) => meanings[number].1.others.push(target),
                None => {
                    known.push(meanings.len());
                    meanings.push((entity, Meaning { target, others: Vec::new() }));
                }
            }
        }
        // A forward declaration that matches no definition is no thing of its own. A prototype is,
        // as it may be a pure virtual method.
        let is_announced = |it: &Meaning| {
            let mut targets = it.others.iter().chain([&it.target]);
            targets.all(|target| target.is_declaration && target.kind != "prototype")
        };
        let has_definition = !meanings.iter().all(|(_, meaning)| is_announced(meaning));
        let meanings = meanings.into_iter().map(|(_, meaning)| meaning);
        Ok(meanings.filter(|it| !has_definition || !is_announced(it)).collect())
    }

    /// Sorted by rank.
    fn named(&self, written: &str, options: &Options) -> Result<Vec<Named>> {
        let written = written.trim();
        let mut containers = parts(written);
        let name = containers.pop().ok_or(Fault::EmptyName)?;
        // In some languages the dots belong to the name, as in `llvm.fma.f32`.
        let mut found = self.defined_as(written, |_, _| true, options)?;
        if name != written {
            let is_whole = written.starts_with("::");
            let fits = |own: &[&str], _: &File| {
                own.ends_with(&containers) && (!is_whole || own.len() == containers.len())
            };
            found.extend(self.defined_as(name, fits, options)?);
            if found.is_empty() && !is_whole {
                found = self.defined_as(
                    name,
                    |own, file| is_in_modules(&containers, own, file),
                    options,
                )?;
            }
        }
        found.sort_by_key(|((rank, _), _)| *rank);
        Ok(found)
    }

    /// The symbols with this name whose containers `fits` accepts.
    fn defined_as(
        &self,
        name: &str,
        fits: impl Fn(&[&str], &File) -> bool + Sync,
        options: &Options,
    ) -> Result<Vec<Named>> {
        let kinds = KindSet::matching(|kind| !kind.is_local());
        let files = self.files.session().files_defining(name, kinds)?;
        let found = self.scan(files, &options.unlimited(), |session, file| {
            let mut found = Vec::new();
            for (index, symbol) in file.symbols_named(name).filter(|it| kinds.contains(it.1.kind)) {
                let definition = Definition::of_symbol(file, index);
                let entity = session.entity(&definition)?;
                if fits(&parts(entity.qualified_name.strip_suffix(name).unwrap_or_default()), file)
                {
                    let rank = Rank {
                        is_declaration: symbol.kind.is_declaration(),
                        is_aside: self.files.is_aside(file.id),
                        is_foreign: self.files.is_foreign(&file.path),
                        prominence: Reverse(symbol.kind.prominence()),
                    };
                    found.push(((rank, entity), self.target(&definition, Certainty::Resolved)?));
                }
            }
            Ok(found)
        })?;
        whole(found)
    }
}

/// Whether `written` is a symbol's `own` containers after some folders of its file, as in
/// `net::TcpStream` or `http.Request`. In the C family a folder is no scope.
fn is_in_modules(written: &[&str], own: &[&str], file: &File) -> bool {
    let mut folders = file.path.split(['/', '.']).map(|folder| folder.replace('-', "_"));
    let modules = written.strip_suffix(own);
    !matches!(file.language.name(), "c" | "cxx" | "objc" | "tablegen")
        && modules
            .is_some_and(|modules| modules.iter().all(|module| folders.any(|it| it == *module)))
}

fn parts(name: &str) -> Vec<&str> {
    name.split([':', '.', '\\', '#']).filter(|part| !part.is_empty()).collect()
}
