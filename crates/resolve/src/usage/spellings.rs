//! The names under which a definition may appear, and the files that may hold them.

use fathom_syntax::tree::Dialect;
use fathom_syntax::{Kind, Language};
use fathom_text::IndexPath;

use crate::proximity::stem;
use crate::{
    Certainty, Definition, File, FileId, Result, Session, bridges, cfamily, scoped, typed,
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

impl Session<'_> {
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
    pub(super) fn candidate_files(
        &self,
        definition: &Definition,
        own: &Spelling,
    ) -> Result<Vec<FileId>> {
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

    pub(super) fn other_spellings(
        &self,
        definition: &Definition,
        asked: &str,
    ) -> Result<Vec<Spelling>> {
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
                    let answers =
                        self.resolve(&file, &super::matching::occurrences(&file, alias))?;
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

    /// The files in which a spelling may stand as a name. `origin` is the defining file.
    pub(super) fn files_with(
        &self,
        Spelling { text, kind }: &Spelling,
        origin: &File,
    ) -> Vec<FileId> {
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
        // Some languages read a name in a string, and Rust's `{:0name$}` joins it to a digit.
        let is_word = fathom_text::is_word(text);
        files.extend(match (kind, origin.language.tree_dialect()) {
            (SpellingKind::Own | SpellingKind::Alias, Some(Dialect::Python | Dialect::Script)) => {
                if is_word {
                    self.matching(&format!(r"\b{text}\b"))
                } else {
                    self.mentioning(text)
                }
            }
            (SpellingKind::Own, Some(Dialect::Rust)) => self.mentioning(&format!("0{text}")),
            _ => Vec::new(),
        });
        files.sort_unstable();
        files.dedup();
        match kind {
            SpellingKind::Own | SpellingKind::Alias => {
                files.retain(|&id| is_related(origin, self.language(id)))
            }
            SpellingKind::Qualified(word) => retain_common(&mut files, &self.using(word)),
            _ => {}
        }
        files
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
