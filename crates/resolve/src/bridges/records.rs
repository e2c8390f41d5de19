//! Maps TableGen records to the names that are generated from them, and back.

use std::collections::BTreeSet;
use std::sync::Arc;

use fathom_syntax::{Kind, KindSet, Symbol};
use fathom_text::IndexPath;

use super::expansion::{self, Expansion, MAX_NAME_LENGTH, TableGenRecord, UNKNOWN};
use crate::cache::Cache;
use crate::{Answer, Certainty, Definition, File, FileId, Note, Session};

/// The prefixes and suffixes that TableGen's back ends add to a record's name.
pub(super) const AFFIXES: &[(&str, &str)] =
    &[("", ""), ("", "RegClass"), ("", "RegClassID"), ("OPT_", "")];

/// How a multiclass writes a fixed piece before the name of its `defm`.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Prefix {
    /// As in `def V # NAME`.
    Adjacent,
    /// As in `def V # size # NAME`.
    Apart,
}

#[derive(Clone)]
pub(crate) struct Caches {
    /// The records of each folder, sorted by name, with partly known names last.
    records: Cache<String, Arc<Expansion>>,
    /// Each `Namespace = "…"` with its file.
    namespaces: Cache<(), Arc<[(String, FileId)]>>,
    /// Whether any TableGen file pastes names.
    pastes_names: Cache<(), bool>,
    prefixes: Cache<String, Option<Prefix>>,
}

impl Default for Caches {
    fn default() -> Caches {
        Caches {
            records: Cache::new(32 << 20),
            namespaces: Cache::new(1 << 20),
            pastes_names: Cache::new(1 << 10),
            prefixes: Cache::new(1 << 20),
        }
    }
}

pub(crate) fn is_tablegen(file: &File) -> bool {
    file.language.name() == "tablegen"
}

/// The pieces that follow the name of `symbol` after a `#`, if any do.
fn pasted_after<'a>(file: &'a File, symbol: &Symbol) -> Option<&'a str> {
    let after = &file.text[symbol.name.end as usize..];
    let pieces = after.trim_start_matches('"').trim_start().strip_prefix('#')?;
    pieces.split([':', ';', '{']).next()
}

/// Whether `symbol` names a `defm`, or has pieces pasted after it.
fn starts_pasting(file: &File, symbol: &Symbol) -> bool {
    symbol.extent.of(&file.text).starts_with("defm")
        || file.text[..symbol.name.start as usize]
            .trim_end_matches('"')
            .trim_end()
            .ends_with("defm")
        || pasted_after(file, symbol).is_some()
}

fn is_partial(record: &TableGenRecord) -> bool {
    record.name.contains(UNKNOWN)
}

impl Session<'_> {
    fn tablegen_files(&self, files: Vec<FileId>) -> impl Iterator<Item = (FileId, String)> {
        let tables = files.into_iter().filter(|&id| self.language(id).name() == "tablegen");
        tables.map(|id| (id, self.path(id)))
    }

    /// The records of the files that lie directly in a folder.
    pub(super) fn records_in(&self, own: &str) -> Arc<Expansion> {
        self.cached(&self.resolver.bridges.records, own, || {
            let prefix = own.as_prefix();
            let files =
                self.tablegen_files(self.within(&prefix)).filter(|(_, path)| path.folder() == own);
            let files: Vec<_> = files.filter_map(|(id, _)| self.load(id)).collect();
            let mut expansion = expansion::expand(self, &files, None);
            let records = &mut expansion.records;
            records.sort_by(|a, b| (is_partial(a), &a.name).cmp(&(is_partial(b), &b.name)));
            let weight = size_of_val(&records[..]);
            (Arc::new(expansion), weight)
        })
    }

    /// Notes that records may be missing, if a limit cut the expansion of `folder` short.
    fn note_if_cut(&self, folder: &str, expansion: &Expansion) {
        if !expansion.is_complete {
            self.note(Note::Limit(format!(
                "the TableGen files in {folder}/ make too many records for all names to be worked out"
            )));
        }
    }

    pub(super) fn pastes_names(&self) -> bool {
        self.cached(&self.resolver.bridges.pastes_names, &(), || {
            let pastes = |word| self.tablegen_files(self.mentioning(word)).next().is_some();
            (pastes("defm") || pastes("foreach"), 0)
        })
    }

    /// The origins of the records called `name` that begin with the name of their `defm`, or with
    /// a piece that a multiclass writes before `NAME`. It evaluates those alone, and so is quick.
    pub(super) fn pasted_after_start(&self, name: &str) -> Option<Answer> {
        let pastes = |file: &Arc<File>, symbol: &Symbol| {
            name.contains(symbol.name_in(&file.text)) && starts_pasting(file, symbol)
        };
        let offsets = Vec::from_iter(name.char_indices().take(MAX_NAME_LENGTH).map(|it| it.0));
        // The places in `offsets` at which the name of the `defm` may begin.
        let (mut starts, mut files) = (BTreeSet::from([0]), Vec::new());
        while let Some(start) = starts.pop_first().filter(|&it| it < offsets.len()) {
            let own = self.defining_start_of(&name[offsets[start]..], false);
            let own = Vec::from_iter(self.tablegen_files(own));
            let loaded = Vec::from_iter(own.iter().filter_map(|&(id, _)| self.load(id)));
            files.extend(own);
            // A prefix is the name of a record too, and only one of a letter was not asked for.
            let is_named = |end: &usize| {
                let piece = &name[offsets[start]..offsets[*end]];
                *end == start + 1
                    || loaded.iter().any(|it| it.symbols_named(piece).next().is_some())
            };
            for end in (start + 1..offsets.len()).filter(is_named) {
                match self.prefix(&name[offsets[start]..offsets[end]]) {
                    Some(Prefix::Adjacent) => starts.extend([end]),
                    Some(Prefix::Apart) => starts.extend(end..offsets.len()),
                    None => {}
                }
            }
        }
        files.sort_by_cached_key(|(_, path)| (path.is_test(), path.clone()));
        files.dedup();
        let files = files.into_iter().filter_map(|(id, _)| self.load(id));
        let files =
            Vec::from_iter(files.filter(|file| file.symbols.iter().any(|it| pastes(file, it))));
        let expansion = expansion::expand(self, &files, Some(name));
        self.note_if_cut(files.first()?.path.folder(), &expansion);
        self.origins(expansion.records.iter().filter(|it| &*it.name == name), Certainty::Resolved)
    }

    /// How multiclasses write `piece` before `NAME`, if any does.
    fn prefix(&self, piece: &str) -> Option<Prefix> {
        let mut files = self.defining_record(piece).to_vec();
        files.first()?;
        self.cached(&self.resolver.bridges.prefixes, piece, || {
            let using = self.using("NAME");
            files.retain(|id| using.binary_search(id).is_ok());
            let in_file = |file: Arc<File>| {
                let rests = file.symbols_named(piece).filter_map(|it| pasted_after(&file, it.1));
                let gaps =
                    rests.filter_map(|rest| rest.split('#').position(|it| it.trim() == "NAME"));
                gaps.map(|gap| if gap == 0 { Prefix::Adjacent } else { Prefix::Apart }).max()
            };
            let files = self.tablegen_files(files).filter_map(|(id, _)| self.load(id));
            (files.filter_map(in_file).max(), piece.len())
        })
    }

    /// The origins of the records called `name`, in every folder that may paste it.
    pub(super) fn pasted(&self, name: &str) -> Option<Answer> {
        let mut files = self.using(name);
        // Working out a folder takes up to a third of a second, and a plain `def` starts no other name.
        let may_start = |file: Arc<File>| {
            file.symbols.iter().any(|it| {
                name.starts_with(it.name_in(&file.text))
                    && (it.parent.is_some() || starts_pasting(&file, it))
            })
        };
        let starting = self.tablegen_files(self.defining_start_of(name, !files.is_empty()));
        files.extend(starting.map(|it| it.0).filter(|&id| self.load(id).is_some_and(may_start)));
        let mut folders: Vec<_> =
            self.tablegen_files(files).map(|(_, path)| path.folder().to_owned()).collect();
        folders.sort_by_key(|folder| (folder.as_prefix().is_test(), folder.clone()));
        folders.dedup();
        let answers = folders.chunks(1).filter_map(|folder| self.record(folder, name));
        let targets: Vec<_> = answers.flat_map(|answer| answer.targets).collect();
        if targets.is_empty() {
            return self.partial_record(&folders, name);
        }
        Some(Answer { targets, certainty: Certainty::Resolved })
    }

    /// The files with a record whose name `name` starts with, which `may_be_letter`.
    fn defining_start_of(&self, name: &str, may_be_letter: bool) -> Vec<FileId> {
        // Nearly every letter is the name of some record, so one letter alone tells little.
        let is_numbered = name.chars().nth(1).is_some_and(|it| it.is_ascii_digit());
        let shortest = if may_be_letter || is_numbered { 1 } else { 2 };
        let starts = name.char_indices().skip(shortest).map(|(end, _)| &name[..end]).chain([name]);
        let starts = Vec::from_iter(starts.take(MAX_NAME_LENGTH));
        self.defining_any(&starts, KindSet::matching(|kind| kind == Kind::Record)).to_vec()
    }

    /// The files that give records a `Namespace` which `is_wanted`.
    pub(super) fn declaring(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<FileId> {
        let declared = self.list(&self.resolver.bridges.namespaces, &(), || self.namespaces());
        declared.iter().filter(|it| is_wanted(&it.0)).map(|it| it.1).collect()
    }

    /// The folders of the TableGen files among `files`, nearest to `from` first.
    pub(super) fn folders_of(&self, from: &File, files: &[FileId]) -> Vec<String> {
        let mut folders: Vec<String> = Vec::new();
        for (_, path) in self.tablegen_files(self.nearest_first(&from.path, files)) {
            if folders.iter().all(|known| known != path.folder()) {
                folders.push(path.folder().to_owned());
            }
        }
        folders
    }

    pub(super) fn defining_record(&self, name: &str) -> Arc<[FileId]> {
        self.defining(name, KindSet::matching(|kind| kind == Kind::Record))
    }

    /// What `namespace::name` is generated from.
    pub(super) fn generator(&self, from: &File, namespace: &str, name: &str) -> Option<Answer> {
        let mut folders = self.folders_of(from, &self.declaring(|it| it == namespace));
        if folders.is_empty() {
            // A folder may bear the name of the namespace without declaring it.
            folders = self.folders_of(from, &self.defining_start_of(name, true));
            folders.retain(|folder| folder.file_name() == namespace);
        }
        let names = || {
            AFFIXES
                .iter()
                .filter_map(|(before, after)| name.strip_prefix(before)?.strip_suffix(after))
        };
        let exact = names().find_map(|name| self.record(&folders, name));
        exact.or_else(|| self.partial_record(&folders, name))
    }

    fn namespaces(&self) -> Vec<(String, FileId)> {
        let mut found = Vec::new();
        for file in self.tablegen_files(self.using("Namespace")).filter_map(|(id, _)| self.load(id))
        {
            for span in file.occurrences("Namespace") {
                let value = file.text[span.end as usize..].trim_start().strip_prefix('=');
                let name =
                    value.and_then(|it| it.trim_start().strip_prefix('"')?.split('"').next());
                found.extend(name.map(|name| (name.to_owned(), file.id)));
            }
        }
        found.dedup();
        found
    }

    /// The record called exactly `name`, in the first of `folders` that has one.
    pub(super) fn record(&self, folders: &[String], name: &str) -> Option<Answer> {
        folders.iter().find_map(|folder| {
            let expansion = self.records_in(folder);
            let records = &expansion.records;
            let first = records.partition_point(|it| !is_partial(it) && &*it.name < name);
            let named = records[first..].iter().take_while(|it| &*it.name == name);
            self.origins(named, Certainty::Resolved).or_else(|| {
                self.note_if_cut(folder, &expansion);
                None
            })
        })
    }

    /// The records with partly known names that match `name` best.
    pub(super) fn partial_record(&self, folders: &[String], name: &str) -> Option<Answer> {
        folders.iter().find_map(|folder| {
            let expansion = self.records_in(folder);
            self.note_if_cut(folder, &expansion);
            let records = &expansion.records;
            let partial = &records[records.partition_point(|it| !is_partial(it))..];
            let fitting = || partial.iter().filter(|it| fits(&it.name, name));
            let known =
                |record: &TableGenRecord| record.name.split(UNKNOWN).map(str::len).sum::<usize>();
            let most = fitting().map(known).max().filter(|&most| most >= 3)?;
            let best = || fitting().filter(move |it| known(it) == most);
            let first = best().next()?.origins.first();
            let is_sure = 2 * most >= name.len() && best().all(|it| it.origins.first() == first);
            self.origins(best(), if is_sure { Certainty::Resolved } else { Certainty::ByName })
        })
    }

    pub(super) fn origins<'r>(
        &self,
        records: impl Iterator<Item = &'r TableGenRecord>,
        certainty: Certainty,
    ) -> Option<Answer> {
        let (mut targets, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for &(file, symbol) in records.flat_map(|record| &record.origins) {
            if seen.insert((file, symbol)) {
                targets.push(Definition::of_symbol(&self.load(file)?, symbol));
            }
        }
        (!targets.is_empty()).then_some(Answer { targets, certainty })
    }

    /// The names of the records that a `def` or `defm` contributes to, each with its explicit IR
    /// name.
    pub(super) fn records_from(&self, origin: &Definition) -> Vec<(String, Option<String>)> {
        let Some(symbol) = origin.index() else { return Vec::new() };
        // A multiclass may be instantiated in other folders.
        let mut files =
            origin.parent().map_or(Vec::new(), |multiclass| self.using(multiclass.name()));
        files.push(origin.file.id);
        let mut names = Vec::new();
        for folder in self.folders_of(&origin.file, &files).iter() {
            let expansion = self.records_in(folder);
            self.note_if_cut(folder, &expansion);
            let made = expansion
                .records
                .iter()
                .filter(|it| it.origins.contains(&(origin.file.id, symbol)));
            names.extend(
                made.map(|it| (it.name.to_string(), it.ir_name.as_deref().map(Into::into))),
            );
        }
        names.dedup();
        names
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(UNKNOWN) else { return pattern == name };
    let (between, last) = rest.rsplit_once(UNKNOWN).unwrap_or(("", rest));
    let mut pieces = between.split(UNKNOWN);
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
