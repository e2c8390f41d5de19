//! Names that one language defines and another uses: TableGen records in C++, LLVM intrinsics,
//! opcodes in MIR, Kconfig options, assembly symbols in C, and a device tree's `compatible`.

mod assembly;
mod devices;
mod expansion;
mod opcodes;
mod records;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fathom_syntax::{Analysis, Class, Kind, KindSet, Language, Span};
use fathom_text::IndexPath;

pub(crate) use devices::{compatible_at, compatible_uses, devices};
use records::AFFIXES;
pub(crate) use records::{Caches, is_tablegen};

use crate::usage::{Spelling, SpellingKind};
use crate::{Answer, Certainty, Definition, File, FileId, Result, Session, cfamily, scoped};

const OPTION_PREFIX: &str = "CONFIG_";
const MODULE_SUFFIX: &str = "_MODULE";
const INTRINSIC_PREFIX: &str = "int_";

/// Adds cross-language targets to `own`, the answer of the name's own language, or replaces it.
pub(crate) fn resolve(session: &Session, file: &Arc<File>, name: Span, own: Answer) -> Answer {
    let foreign = if scoped::is_ir(file) {
        scoped::name_at(file, name.start).and_then(|it| match file.language.name() {
            "mir" if !it.of(&file.text).starts_with("llvm.") => opcodes::opcode(session, file, it),
            _ => ir_intrinsic(session, file, it.of(&file.text)),
        })
    } else {
        option(session, file, name.of(&file.text)).or_else(|| generated(session, file, name, &own))
    };
    match foreign {
        Some(mut foreign) => {
            let rest = own.targets.into_iter().filter(|_| own.certainty == Certainty::Resolved);
            foreign.targets.extend(rest.filter(|it| it.kind() != Kind::Option));
            foreign
        }
        None if cfamily::reads(file) => assembly::add_entries(session, file, name, own),
        None => own,
    }
}

/// Resolves a name inside a comment or string: a Kconfig option, as after `#endif`, or an
/// intrinsic.
pub(crate) fn goto_in_token(session: &Session, file: &Arc<File>, offset: u32) -> Option<Answer> {
    let text = name_in_token(file, offset)?.of(&file.text);
    option(session, file, text.trim_end_matches('.')).or_else(|| ir_intrinsic(session, file, text))
}

pub(crate) fn name_in_token(file: &File, offset: u32) -> Option<Span> {
    let token =
        file.token_at(offset).filter(|it| matches!(it.class, Class::Comment | Class::String))?;
    let is_part = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '.');
    let before = Span { start: token.span.start, end: offset }.of(&file.text);
    let after = Span { start: offset, end: token.span.end }.of(&file.text);
    let start = token.span.start + before.trim_end_matches(is_part).len() as u32;
    Some(Span { start, end: token.span.end - after.trim_start_matches(is_part).len() as u32 })
}

fn option(session: &Session, file: &File, name: &str) -> Option<Answer> {
    let is_kconfig = file.language.name() == "kconfig";
    let name = if is_kconfig { name } else { name.strip_prefix(OPTION_PREFIX)? };
    let entries = |name: &str| {
        let kinds = KindSet::matching(|it| it == Kind::Option);
        let mut files = session.nearest_first(&file.path, &session.defining(name, kinds));
        files.retain(|&id| session.language(id).name() == "kconfig");
        let targets = session.all_symbols_in(&files, name, kinds);
        (!targets.is_empty()).then_some(Answer { targets, certainty: Certainty::Resolved })
    };
    entries(name).or_else(|| entries(name.strip_suffix(MODULE_SUFFIX)?))
}

/// The TableGen record from which a name in C++, or a pasted name in TableGen, is generated.
fn generated(session: &Session, file: &Arc<File>, span: Span, own: &Answer) -> Option<Answer> {
    let is_table = is_tablegen(file);
    // Where the generated headers are in the tree, the source is still the better answer.
    let is_generated = |it: &Definition| !it.kind().is_local() && it.file.path.ends_with(".inc");
    let is_settled =
        own.certainty != Certainty::ByName && !own.targets.first().is_some_and(is_generated);
    if is_settled || !(is_table || cfamily::reads(file)) {
        return None;
    }
    let (name, before) = (span.of(&file.text), file.text[..span.start as usize].trim_end());
    let Some(qualifier) = before.strip_suffix("::").map(last_word) else {
        let is_member = before.ends_with(['.', '$']) || before.ends_with("->");
        return if is_member { None } else { unqualified(session, file, name) };
    };
    qualified(session, file, qualifier, name)
}

fn qualified(session: &Session, file: &File, qualifier: &str, name: &str) -> Option<Answer> {
    if qualifier == "Intrinsic" {
        return intrinsic(session, file, &[format!("{INTRINSIC_PREFIX}{name}")]);
    }
    let is_target = qualifier.starts_with(char::is_uppercase);
    let in_target = is_target.then(|| session.generator(file, qualifier, name)).flatten();
    in_target.or_else(|| {
        // Diagnostics and options of Clang are in namespaces that no record names.
        let name = name.strip_prefix("OPT_").or((qualifier == "diag").then_some(name))?;
        session.record(&session.folders_of(file, &session.defining_record(name)), name)
    })
}

fn last_word(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len()..]
}

fn unqualified(session: &Session, file: &Arc<File>, name: &str) -> Option<Answer> {
    if is_tablegen(file) {
        let own = session.record(&[file.path.folder().to_owned()], name);
        let is_intrinsic = name.starts_with(INTRINSIC_PREFIX);
        return own
            .or_else(|| is_intrinsic.then(|| intrinsic(session, file, &[name.to_owned()]))?);
    }
    // The namespaces of LLVM targets are capitalised.
    let mut targets =
        cfamily::used_namespaces(file).filter(|it| it.starts_with(char::is_uppercase));
    targets.find_map(|namespace| {
        session.generator(file, namespace, name).filter(|it| it.certainty == Certainty::Resolved)
    })
}

/// The intrinsic record for the first of `names` that has one.
fn intrinsic(session: &Session, file: &File, names: &[String]) -> Option<Answer> {
    let mut files = session.named("Intrinsics.td").to_vec();
    names.iter().for_each(|name| files.extend(&*session.defining_record(name)));
    let folders = session.folders_of(file, &files);
    let exact = names.iter().find_map(|name| session.record(&folders, name));
    exact.or_else(|| names.iter().find_map(|name| session.partial_record(&folders, name)))
}

/// The record of an intrinsic in IR, whose name may end in overload types, as `llvm.fma.f32` does.
fn ir_intrinsic(session: &Session, file: &File, name: &str) -> Option<Answer> {
    let bare = name.strip_prefix("llvm.")?;
    let ends = std::iter::once(bare.len()).chain(bare.rmatch_indices('.').map(|(end, _)| end));
    let record = |end: usize| format!("{INTRINSIC_PREFIX}{}", bare[..end].replace('.', "_"));
    let names: Vec<_> = ends.filter(|&end| end <= expansion::MAX_NAME_LENGTH).map(record).collect();
    intrinsic(session, file, &names).or_else(|| {
        let is_own = |own: &str| {
            name.strip_prefix(own).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        session.folders_of(file, &session.named("Intrinsics.td")).iter().find_map(|folder| {
            let expansion = session.records_in(folder);
            let named =
                expansion.records.iter().filter(|it| it.ir_name.as_deref().is_some_and(is_own));
            session.origins(named.take(1), Certainty::Resolved)
        })
    })
}

/// Whether `asked` is the name of just one of the records that `definition` helps to make, as
/// `ADD32rr` is for `defm ADD`.
pub(crate) fn is_pasted(session: &Session, definition: &Definition, asked: &str) -> bool {
    let own = definition.name();
    let is_record = is_tablegen(&definition.file) && definition.kind() == Kind::Record;
    is_record
        && asked != own
        && session.records_from(definition).iter().any(|(name, _)| name != own)
}

/// The names that other languages use for `definition`. If it generates several records and `asked`
/// names one of them, only that record's names.
pub(crate) fn spellings(session: &Session, definition: &Definition, asked: &str) -> Vec<Spelling> {
    let spelling = |text: String, kind| Spelling { text, kind };
    match (definition.file.language.name(), definition.kind()) {
        ("kconfig", Kind::Option) => {
            let text = |suffix| format!("{OPTION_PREFIX}{}{suffix}", definition.name());
            ["", MODULE_SUFFIX].map(|suffix| spelling(text(suffix), SpellingKind::Foreign)).into()
        }
        ("tablegen", Kind::Record) => {
            let mut records: Vec<_> =
                session.records_from(definition).into_iter().map(of_record).collect();
            records.dedup_by(|a, b| a.first().map(|it| &it.text) == b.first().map(|it| &it.text));
            let is_asked = |record: &Vec<Spelling>| record.iter().any(|it| it.text == asked);
            if asked != definition.name() {
                match records.iter().any(is_asked) {
                    true => records.retain(is_asked),
                    false if asked.starts_with("llvm.") => {}
                    false => return vec![spelling(asked.to_owned(), SpellingKind::Foreign)],
                }
            }
            records.into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}

/// The names that are generated from one record. A partly known name gives its known prefix.
fn of_record((name, ir_name): (String, Option<String>)) -> Vec<Spelling> {
    let spelling = |text: &str, kind| Spelling { text: text.to_owned(), kind };
    if let Some((start, _)) = name.split_once(expansion::UNKNOWN) {
        let starts = [Some(start), start.strip_prefix(INTRINSIC_PREFIX)].into_iter().flatten();
        return starts
            .filter(|it| it.len() > 1)
            .map(|it| spelling(it, SpellingKind::Prefix))
            .collect();
    }
    let Some(bare) = name.strip_prefix(INTRINSIC_PREFIX) else {
        let affixed = |(before, after): &(&str, &str)| format!("{before}{name}{after}");
        return AFFIXES.iter().map(|it| spelling(&affixed(it), SpellingKind::Foreign)).collect();
    };
    let ir_name = ir_name.unwrap_or_else(|| format!("llvm.{}", bare.replace('_', ".")));
    vec![
        spelling(&name, SpellingKind::Foreign),
        spelling(bare, SpellingKind::Qualified("Intrinsic")),
        spelling(&ir_name, SpellingKind::LeadingWords),
    ]
}

impl Session<'_> {
    /// The `defm` and `def` symbols from which TableGen pastes a name such as `ADD32rr` or
    /// `X86::ADD32rr`. Empty if no TableGen file does, and then cheap.
    pub fn pasted_from(&self, name: &str) -> Result<Vec<Definition>> {
        let (outer, own) = name.rsplit_once("::").unwrap_or(("", name));
        let kinds = KindSet::matching(|kind| !kind.is_local());
        let is_program =
            |&id: &FileId| !matches!(self.language(id).name(), "tablegen" | "llvm" | "mir" | "asm");
        if !self.pastes_names() {
            return self.checked(Vec::new());
        }
        // Working out all names is slow, so it is spared for one that a program defines.
        let answer = match self.pasted_after_start(own) {
            None if self.defining(own, kinds).iter().any(is_program) => None,
            _ if !outer.is_empty() => self.source_of(name)?,
            found => found.or_else(|| self.pasted(own)),
        };
        let answer = answer.filter(|it| it.certainty == Certainty::Resolved).unwrap_or_default();
        self.checked(answer.targets.into_iter().filter(|it| it.name() != own).collect())
    }

    /// What a name such as `ARM::t2ADDrr`, `ADD32rr`, `llvm.fma` or `CONFIG_X` is generated from.
    pub fn source_of(&self, name: &str) -> Result<Option<Answer>> {
        let (path, text) = (String::new(), String::new());
        let nowhere = File::new(FileId(0), path, Language::PLAIN, text, Analysis::default());
        let answer = match name.rsplit_once("::") {
            Some((outer, name)) => qualified(self, &nowhere, last_word(outer), name),
            None => option(self, &nowhere, name)
                .or_else(|| ir_intrinsic(self, &nowhere, name))
                .or_else(|| self.pastes_names().then(|| self.pasted(name))?),
        };
        self.checked(answer)
    }
}
