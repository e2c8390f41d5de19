//! Names that macros or TableGen declare, which therefore have no symbols.

use std::rc::Rc;
use std::sync::Arc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet, Span};

use super::code::Code;
use super::includes;
use super::lookup::{LookupKind, Scope};
use super::macros::callee_of;
use super::symbols::is_record;
use super::types::{FoundDecl, RecordType};
use super::unit::TranslationUnit;
use crate::{Definition, DefinitionSite, File};

/// The end of the name of each class that TableGen generates for a target of LLVM, with the class
/// that it derives from. The `XGenRegisterBankInfo` classes are written by hand.
const GENERATED_CLASSES: &[(&str, &str)] = &[
    ("GenInstrInfo", "TargetInstrInfo"),
    ("GenRegisterInfo", "TargetRegisterInfo"),
    ("GenSubtargetInfo", "TargetSubtargetInfo"),
    ("GenMCSubtargetInfo", "MCSubtargetInfo"),
];

/// How the names of the generated classes that derive from `class` end.
pub(crate) fn generated_suffix(class: &Definition) -> Option<&'static str> {
    let (suffix, _) = GENERATED_CLASSES.iter().find(|(_, base)| *base == class.name())?;
    (super::reads(&class.file) && class.is_tag()).then_some(suffix)
}

impl TranslationUnit<'_> {
    /// The base of a generated class such as `X86GenInstrInfo`. It stands in for that class, unless
    /// the generated file is in the corpus.
    pub(super) fn behind_generated(&self, name: &str, want: LookupKind) -> Vec<FoundDecl> {
        let entry = GENERATED_CLASSES.iter().find(|(suffix, _)| name.ends_with(suffix));
        let is_absent = || self.session.defining(name, KindSet::matching(is_record)).is_empty();
        let Some((_, base)) = entry.filter(|_| is_absent()) else { return Vec::new() };
        let mut found = self.in_namespace("llvm", base, want);
        // A header may count on those that include it to have included the base.
        if found.is_empty() {
            found.extend(self.type_outside_closure(base).map(|it| it.definition.into()));
        }
        found
    }

    /// The places where a visible file passes the word at `word` to a macro outside any function,
    /// as X-macro lists such as `OPCODE(Add, 13)` do. Files that the word's class includes come
    /// first.
    pub(super) fn generated(&self, code: Code, word: usize) -> Vec<Definition> {
        let name = code.text(word);
        let mut found =
            self.memoised(&self.memos.generated, name.to_owned(), || self.listed(name)).to_vec();
        if found.len() > 1 {
            let class = match self.qualifier(code, word) {
                Some(Scope::Type(class)) => class,
                _ => self.this(code, word),
            };
            let hierarchy = self.hierarchy(&class);
            let records = hierarchy.iter().filter_map(|class| class.record());
            let included: Vec<_> = records
                .flat_map(|it| includes::includes(self.session, &it.file))
                .flat_map(|it| it.files)
                .collect();
            found.sort_by_key(|it| !included.contains(&it.file.id));
        }
        found
    }

    fn listed(&self, name: &str) -> Rc<[Definition]> {
        let mut users = self.session.using(name);
        users.retain(|&id| self.sees(id));
        users.sort_by_cached_key(|&id| {
            let path = self.session.path(id);
            (id != self.origin.id, path.ends_with(".h"), path)
        });
        let files = users.into_iter().filter_map(|id| self.session.load(id));
        files
            .filter_map(|file| {
                let span = file.occurrences(name).find(|&span| is_listed(&file, span))?;
                Some(Definition { file, place: DefinitionSite::Generated(span) })
            })
            .collect()
    }

    /// Whether a macro that is called in the body of `record` may declare a method of this name.
    pub(super) fn may_generate(&self, record: &RecordType, name: &str) -> bool {
        let code = record.code();
        let macros = self.memoised(&self.memos.class_macros, (record.file.id, record.body), || {
            let is_call = |&at: &usize| {
                code.tag(at) == Tag::Word
                    && code.tag(at + 1) == Tag::OpenParen
                    && !code.text(at).contains(char::is_lowercase)
            };
            let calls = code.steps(code.inside(record.body)).filter(is_call);
            calls.flat_map(|at| self.macros_at(code, at)).collect()
        });
        macros.iter().filter_map(|it| Some(it.symbol()?.extent.of(&it.file.text))).any(|body| {
            fathom_text::words(body)
                .any(|word| body[word.clone()] == *name && body[word.end..].starts_with('('))
        })
    }
}

/// Whether `name` is an argument of a macro that stands where a declaration would.
fn is_listed(file: &Arc<File>, name: Span) -> bool {
    let is_scope = |kind| matches!(kind, Kind::Namespace | Kind::Class | Kind::Struct | Kind::Enum);
    file.around(name.start).all(|(_, symbol)| is_scope(symbol.kind)) && {
        let code = Code::of(file);
        let call = code.index_of(name.start).and_then(|word| callee_of(code, word));
        call.is_some_and(|callee| code.tag(code.outer(callee)) != Tag::OpenParen)
    }
}
