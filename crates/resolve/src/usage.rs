//! Find references: from a definition to its uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fathom_syntax::tree::Dialect;
use fathom_syntax::{Kind, Language, Span};
use fathom_text::IndexPath;
use foldhash::HashMap;

use crate::occurrence::names_its_class;
use crate::proximity::stem;
use crate::{
    Answer, Certainty, Definition, DefinitionSite, Entity, File, FileId, Result, Role, Session,
    Use, bridges, cfamily, scoped, typed,
};

/// The stems of files that stand for their folders, and so often re-export names.
const INDEX_MODULES: &[&str] = &["__init__", "index", "mod", "lib"];

/// One name under which the sought entity may appear.
pub(crate) struct Spelling {
    pub(crate) text: String,
    pub(crate) kind: SpellingKind,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum SpellingKind {
    /// The entity's own name, which only related languages can use.
    Own,
    /// A generated name, in any language.
    Foreign,
    /// An imported alias. It counts only where it resolves.
    Alias,
    /// A name in files that also contain this qualifier. It counts only where it resolves.
    Qualified(&'static str),
    /// The first words of a dotted name. It counts only where it resolves.
    LeadingWords,
    /// Matches words with this prefix. It counts only where it resolves.
    Prefix,
    /// Matches words with this suffix. It counts only where it resolves.
    Suffix,
    /// The name of a `defm`, only where it defines the one record that is sought.
    Origin,
    /// A device tree's `compatible` string.
    Compatible,
}

/// A prepared search for the uses of one entity.
#[derive(Default)]
pub struct Search {
    /// `None` if the name itself was not resolved.
    entity: Option<Entity>,
    /// The other entities that an ambiguous name may refer to.
    alternatives: Vec<Entity>,
    /// The overridden methods, whose calls may dispatch to the entity.
    overridden: Vec<Entity>,
    definition: Option<Definition>,
    /// Whether the name is known to come from outside the corpus.
    is_external: bool,
    /// The members and variables in which the sought function is stored.
    slots: Vec<cfamily::Slot>,
    spellings: Vec<Spelling>,
    /// For each file, the indexes of the spellings that it holds.
    files_with: BTreeMap<FileId, Vec<usize>>,
}

impl Search {
    /// Whether the name at `span` may be the sought member of an object that outside code hands
    /// out. In Python and JavaScript, nothing that can be read says what such code gives.
    fn may_hand_out(&self, file: &File, span: Span) -> bool {
        let is_member = |it: &Definition| {
            it.kind() == Kind::Member
                || it.parent().is_some_and(|owner| scoped::is_type(owner.kind()))
                || it.symbol().is_some_and(|symbol| symbol.qualifier.is_some())
        };
        matches!(file.language.tree_dialect(), Some(Dialect::Python | Dialect::Script))
            && file.text[..span.start as usize].trim_end().ends_with('.')
            && self.definition.as_ref().is_some_and(is_member)
    }

    /// The files to hand to [`Session::uses_in`].
    pub fn files(&self) -> Vec<FileId> {
        let callers = self.slots.iter().flat_map(|slot| &slot.files);
        let files: BTreeSet<_> = self.files_with.keys().chain(callers).copied().collect();
        files.into_iter().collect()
    }

    fn add(&mut self, spelling: Spelling, files: impl IntoIterator<Item = FileId>) {
        for file in files {
            self.files_with.entry(file).or_default().push(self.spellings.len());
        }
        self.spellings.push(spelling);
    }
}

/// How a resolved occurrence relates to the sought entity, from the weakest match.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum UseMatch {
    Unrelated,
    Overridden,
    Possible,
    Same,
}

impl Session<'_> {
    /// Prepares to find the uses of what `name`, in `file`, stands for according to `answer`.
    pub fn search(&self, file: &File, name: &str, answer: &Answer) -> Result<Search> {
        let mut search = Search { is_external: answer.is_external(), ..Search::default() };
        let is_compatible = match answer.targets.first() {
            Some(first) => matches!(first.place, DefinitionSite::Compatible(_)),
            None => file.language.name() == "devicetree" && name.contains(','),
        };
        if is_compatible {
            let spelling = Spelling { text: name.to_owned(), kind: SpellingKind::Compatible };
            search.add(spelling, self.mentioning(name));
            return self.checked(search);
        }
        let Some(first) = answer.targets.first().filter(|_| answer.certainty != Certainty::ByName)
        else {
            let spelling = Spelling { text: name.to_owned(), kind: SpellingKind::Own };
            let files = self.files_with(&spelling, file);
            search.add(spelling, files);
            return self.checked(search);
        };
        let entity = self.identity(first);
        // A shorthand such as `{ size }` names a variable and a field at once.
        let is_typed = typed::reads(&first.file);
        let is_field = |it: &Definition| is_typed && it.kind() == Kind::Member && it.name() == name;
        let has_fields = answer.targets[1..].iter().any(is_field);
        if answer.certainty == Certainty::OneOf || has_fields {
            search.alternatives = answer.targets.iter().map(|it| self.identity(it)).collect();
        }
        search.overridden =
            self.all_overridden(first)?.iter().map(|it| self.identity(it)).collect();
        let own = Spelling { text: first.name().to_owned(), kind: SpellingKind::Own };
        match entity.home.filter(|_| !has_fields) {
            Some(home) if entity.offset.is_some() => search.add(own, [home]),
            Some(home) => search.add(own, self.sharing_unit(home)?),
            None => {
                if bridges::is_pasted(self, first, name) {
                    search.add(Spelling { kind: SpellingKind::Origin, ..own }, [first.file.id]);
                } else {
                    let widest = answer.targets.iter().find(|it| is_field(it)).unwrap_or(first);
                    let files = self.candidate_files(widest, &own)?;
                    search.add(own, files);
                }
                for spelling in self.other_spellings(first, name)? {
                    let files = self.files_with(&spelling, &first.file);
                    search.add(spelling, files);
                }
            }
        }
        search.slots = cfamily::slots_holding(self, first, &entity, search.files());
        (search.entity, search.definition) = (Some(entity), Some(first.clone()));
        self.checked(search)
    }

    /// `file` and those that may be compiled as one with it, as when a `.c` file includes another.
    pub(crate) fn sharing_unit(&self, file: FileId) -> Result<Vec<FileId>> {
        let mut files = vec![file];
        if let Some(source) = self.load(file).filter(|it| cfamily::reads(it)) {
            for id in self.may_include(&source)?.into_iter().chain([file]) {
                let includes =
                    self.load(id).map(|it| cfamily::includes(self, &it)).unwrap_or_default();
                if id == file || includes.iter().any(|it| it.files.contains(&file)) {
                    files.push(id);
                    files.extend(includes.iter().filter_map(|it| it.files.first()));
                }
            }
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The files in which the name of `definition` may refer to it.
    fn candidate_files(&self, definition: &Definition, own: &Spelling) -> Result<Vec<FileId>> {
        let mut files = self.files_with(own, &definition.file);
        // A named argument can occur only in files that also name its function.
        if let Some(function) = definition.parent().filter(|_| definition.kind() == Kind::Parameter)
        {
            let callee = scoped::class_of_constructor(&function).unwrap_or(function);
            retain_common(&mut files, &self.using(callee.name()));
        }
        files.push(definition.file.id);
        // A default export is imported under any name.
        if typed::is_default_export(self, definition) {
            files.extend(self.may_include(&definition.file)?);
        }
        Ok(files)
    }

    fn all_overridden(&self, method: &Definition) -> Result<Vec<Definition>> {
        let (mut methods, mut next) = (vec![method.clone()], 0);
        while let Some(method) = methods.get(next) {
            let mut above = self.overridden(method)?;
            above.extend(self.possibly_overridden(method)?);
            above.retain(|it| !methods.contains(it));
            methods.extend(above);
            next += 1;
        }
        Ok(methods.split_off(1))
    }

    fn other_spellings(&self, definition: &Definition, asked: &str) -> Result<Vec<Spelling>> {
        let mut spellings = bridges::spellings(self, definition, asked);
        let spelling = |text: &str, kind| Spelling { text: text.to_owned(), kind };
        let suffix = cfamily::generated_suffix(definition);
        spellings.extend(suffix.map(|suffix| spelling(suffix, SpellingKind::Suffix)));
        if !cfamily::reads(&definition.file) && !definition.kind().is_local() {
            let class = scoped::class_of_constructor(definition);
            spellings.extend(class.iter().map(|class| spelling(class.name(), SpellingKind::Own)));
            let imported = class.as_ref().unwrap_or(definition).name();
            let mut modules =
                self.files_with(&spelling(imported, SpellingKind::Own), &definition.file);
            modules.retain(|&id| INDEX_MODULES.contains(&stem(&self.path(id))));
            for module in modules.into_iter().filter_map(|id| self.load(id)) {
                let aliases = scoped::aliases(&module, definition).into_iter();
                spellings.extend(aliases.map(|alias| spelling(alias, SpellingKind::Alias)));
            }
            let renamed = self.renamings(class.as_ref().unwrap_or(definition))?;
            spellings.extend(renamed.iter().map(|alias| spelling(alias, SpellingKind::Alias)));
        }
        Ok(spellings)
    }

    /// The names that `as` gives to `definition` in any module, which may pass them on.
    fn renamings(&self, definition: &Definition) -> Result<Vec<String>> {
        let language = definition.file.language;
        let can_rename =
            typed::reads(&definition.file) && !matches!(language.name(), "golang" | "java");
        let is_in_type = definition.parent().is_some_and(|it| scoped::is_type(it.kind()))
            || definition.symbol().is_none_or(|it| it.qualifier.is_some());
        if !can_rename || is_in_type && definition.kind() != Kind::Enumerator {
            return Ok(Vec::new());
        }
        let (entity, mut names) = (self.identity(definition), vec![definition.name().to_owned()]);
        let mut next = 0;
        while let Some(name) = names.get(next).cloned() {
            let is_word = name.chars().all(|it| it.is_alphanumeric() || it == '_');
            let mut files =
                if is_word { self.matching(&format!(r"\b{name}\s+as\s")) } else { Vec::new() };
            let is_default = next == 0 && typed::is_default_export(self, definition);
            if is_default {
                let mut importers = self.may_include(&definition.file)?;
                retain_common(&mut importers, &self.matching(r"\bdefault\s+as\s"));
                files.extend(importers);
            }
            files.retain(|&id| is_related(&definition.file, self.language(id)));
            for file in files.into_iter().filter_map(|id| self.load(id)) {
                for alias in typed::aliases(&file, &name, is_default) {
                    if matches!(alias, "_" | "default") || names.iter().any(|it| it == alias) {
                        continue;
                    }
                    let answers = self.resolve(&file, &scoped::occurrences(&file, alias))?;
                    let mut sure = answers.iter().filter(|it| it.certainty != Certainty::ByName);
                    if sure.any(|it| it.targets.iter().any(|it| self.identity(it).is(&entity))) {
                        names.push(alias.to_owned());
                    }
                }
            }
            next += 1;
        }
        Ok(names.split_off(1))
    }

    /// The files in which every word of a spelling is an identifier. `origin` is the defining file.
    fn files_with(&self, Spelling { text, kind }: &Spelling, origin: &File) -> Vec<FileId> {
        let using = |word: &str| match origin.language.ignores_case() {
            _ if *kind == SpellingKind::Prefix => self.using_prefix(word),
            _ if *kind == SpellingKind::Suffix => self.matching(&format!(r"\w{word}\b")),
            true => self.using_in_any_case(word),
            false => self.using(word),
        };
        let words = fathom_text::words(text).map(|word| &text[word]);
        let mut lists =
            words.filter(|it| !it.starts_with(|it: char| it.is_ascii_digit())).map(using);
        let mut files = lists.next().unwrap_or_else(|| self.mentioning(text));
        lists.for_each(|list| retain_common(&mut files, &list));
        match kind {
            SpellingKind::Own | SpellingKind::Alias => {
                files.retain(|&id| is_related(origin, self.language(id)))
            }
            SpellingKind::Qualified(word) => retain_common(&mut files, &self.using(word)),
            _ => {}
        }
        files
    }

    /// The certain and possible uses of the sought entity in `file`, in text order.
    pub fn uses_in(&self, file: &Arc<File>, search: &Search) -> Result<Vec<Use>> {
        if let [Spelling { text, kind: SpellingKind::Compatible }] = &search.spellings[..] {
            return Ok(bridges::compatible_uses(file, text));
        }
        let candidates = candidates(file, search);
        let spans: Vec<Span> = candidates.keys().copied().collect();
        let mut relations = HashMap::default();
        let mut uses = Vec::new();
        for ((&span, &counts_by_name), answer) in candidates.iter().zip(self.resolve(file, &spans)?)
        {
            let of_target = |target: &Definition| {
                *relations
                    .entry((target.file.id, target.span().start))
                    .or_insert_with(|| self.relation(target, search))
            };
            let relation = match (answer.certainty, answer.targets.iter().map(of_target)) {
                _ if answer.is_external() && search.entity.is_none() => UseMatch::Possible,
                _ if answer.is_external() && counts_by_name && search.may_hand_out(file, span) => {
                    UseMatch::Possible
                }
                (Certainty::ByName, _) if counts_by_name => UseMatch::Possible,
                (Certainty::ByName, _) => UseMatch::Unrelated,
                (Certainty::OneOf, all) => {
                    all.fold(UseMatch::Unrelated, Ord::max).min(UseMatch::Possible)
                }
                (Certainty::Resolved, all) => all.fold(UseMatch::Unrelated, Ord::max),
            };
            if relation > UseMatch::Unrelated {
                let role = self.role(file, span);
                let is_resolved = relation == UseMatch::Same;
                let counts = relation > UseMatch::Overridden
                    || role == Role::Call && !names_its_class(file, span);
                uses.extend(counts.then_some(Use { span, role, is_resolved, via: None }));
            }
        }
        for slot in search.slots.iter().filter(|it| it.files.binary_search(&file.id).is_ok()) {
            uses.extend(cfamily::calls_through(self, file, slot));
        }
        // A member may share its name with the function that is stored in it.
        uses.sort_by_key(|it| (it.span, it.via.is_none(), !it.is_resolved));
        uses.dedup_by_key(|it| it.span);
        self.checked(uses)
    }

    fn relation(&self, target: &Definition, search: &Search) -> UseMatch {
        let Some(sought) = &search.entity else {
            let is_other = search.is_external || target.kind().is_local();
            return if is_other { UseMatch::Unrelated } else { UseMatch::Possible };
        };
        let entity = self.identity(target);
        let is_among = |entities: &[Entity]| entities.iter().any(|it| it.is(&entity));
        match sought.is(&entity) {
            true if search
                .definition
                .as_ref()
                .is_some_and(|it| cfamily::may_be_unrelated(it, target)) =>
            {
                UseMatch::Possible
            }
            true => UseMatch::Same,
            false if is_among(&search.alternatives) => UseMatch::Possible,
            false if is_among(&search.overridden) => UseMatch::Overridden,
            false => UseMatch::Unrelated,
        }
    }

    /// The files that may include or import `file`, going by the words of its path.
    pub fn may_include(&self, file: &File) -> Result<Vec<FileId>> {
        let (name, stem) = (file.path.file_name(), stem(&file.path));
        if cfamily::reads(file) || scoped::is_included_by_name(file) {
            return self.checked(self.mentioning(name));
        }
        let mut files = self.mentioning(stem);
        if INDEX_MODULES.contains(&stem) || file.language.name() == "golang" {
            let own = file.path.folder();
            files.extend(self.mentioning(own.file_name()));
            files.extend(self.within(own));
        }
        // An import may name what the file defines, and not the file.
        let types =
            file.symbols.iter().filter(|it| scoped::is_type(it.kind) || it.kind == Kind::Function);
        let shared = types.filter(|it| {
            it.parent.and_then(|it| file.symbol(it)).is_none_or(|it| it.kind == Kind::Namespace)
        });
        for symbol in shared.filter(|_| scoped::shares_namespaces(file)) {
            files.extend(self.using(symbol.name_in(&file.text)));
        }
        self.checked(files)
    }
}

/// The occurrences of the spellings in `file`, each with whether it counts even when unresolved.
fn candidates(file: &Arc<File>, search: &Search) -> BTreeMap<Span, bool> {
    let occurrences = |name: &str| match cfamily::reads(file) {
        true => file.occurrences(name).collect(),
        false => scoped::occurrences(file, name),
    };
    let mut candidates = BTreeMap::new();
    let held = search.files_with.get(&file.id).into_iter().flatten();
    for Spelling { text, kind } in held.map(|&index| &search.spellings[index]) {
        let spans: Vec<Span> = match kind {
            SpellingKind::LeadingWords | SpellingKind::Prefix => {
                let starts = memchr::memmem::find_iter(file.text.as_bytes(), text);
                starts.filter_map(|start| scoped::name_at(file, start as u32)).collect()
            }
            SpellingKind::Suffix => {
                let starts = memchr::memmem::find_iter(file.text.as_bytes(), text);
                starts.filter_map(|start| file.identifier_at(start as u32)).collect()
            }
            SpellingKind::Origin => search.definition.iter().map(Definition::span).collect(),
            _ => occurrences(text),
        };
        for span in spans {
            *candidates.entry(span).or_default() |=
                matches!(kind, SpellingKind::Own | SpellingKind::Foreign);
        }
    }
    if let Some(definition) = search.definition.as_ref().filter(|_| !cfamily::reads(file)) {
        for span in scoped::aliases(file, definition).into_iter().flat_map(occurrences) {
            candidates.entry(span).or_default();
        }
    }
    candidates
}

/// Whether code in `language` can name what `origin` defines. Most can call C or assembly, but
/// a file of IR declares all that it uses.
fn is_related(origin: &File, language: Language) -> bool {
    let is_native = cfamily::reads(origin) || scoped::is_assembly(origin);
    let is_code = language.has_analyser() && !matches!(language.name(), "llvm" | "mir" | "mlir");
    (is_native && is_code) || scoped::interoperates(origin, language)
}

/// Keeps the files that are also among `others`, which are sorted.
fn retain_common(files: &mut Vec<FileId>, others: &[FileId]) {
    files.retain(|file| others.binary_search(file).is_ok());
}
