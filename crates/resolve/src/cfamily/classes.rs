//! Classes, structs and unions: their members and bases.

use std::ops::Range;
use std::rc::Rc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, Symbol};

use super::code::Code;
use super::lookup::LookupKind;
use super::symbols::{enclosing_scope, is_cxx, is_function, is_record};
use super::types::{FoundDecl, RecordType, Type, TypeKind, guesses_if};
use super::unit::TranslationUnit;
use crate::Definition;

/// The most direct and indirect bases of a class that are searched. Beyond that an answer is not
/// resolved.
const MAX_ANCESTORS: usize = 128;

impl TranslationUnit<'_> {
    /// The type that a record's definition declares, with the template bindings of `found`.
    pub(super) fn record_type(&self, found: &FoundDecl) -> Type {
        RecordType::of(found).map(Type::from).unwrap_or_default().guess_if(found.is_guess)
    }

    /// The members called `name` in `class`, or else in its nearest bases that have any.
    pub(super) fn members(&self, class: &Type, name: &str, want: LookupKind) -> Vec<FoundDecl> {
        let Some(record) = class.record() else { return Vec::new() };
        let key = (record.key(), name.to_owned(), want);
        let find = || self.members_of(record, name, want, &mut Vec::new()).into();
        let found = match self.is_reading_bases() {
            true => self.step(find),
            false => self.memoised(&self.memos.members, key, find),
        };
        guesses_if(found.to_vec(), class.is_guess)
    }

    /// While a base list is being read, its class seems to have no bases, so lookups must not be
    /// memoised.
    fn is_reading_bases(&self) -> bool {
        self.memos.bases_being_read.get() > 0
    }

    fn members_of(
        &self,
        record: &Rc<RecordType>,
        name: &str,
        want: LookupKind,
        seen: &mut Vec<Rc<RecordType>>,
    ) -> Vec<FoundDecl> {
        if seen.iter().any(|it| it.is(record)) {
            return Vec::new();
        }
        if seen.len() > MAX_ANCESTORS {
            self.skip_step();
            return Vec::new();
        }
        seen.push(Rc::clone(record));
        let code = record.code();
        // Within a class its own name means the class, and not its constructors.
        if let Some(class) =
            record.definition().filter(|it| it.name() == name && is_cxx(&self.origin))
        {
            return vec![FoundDecl::within(code, class)];
        }
        let mut found = record.own_members(name);
        found.retain(|it| want.admits(&it.definition));
        for using in Code::usings_of(&record.file) {
            if using.block == Some(record.body) && code.text(using.word) == name {
                found.extend(self.lookup(code, using.word, want));
            }
        }
        if found.is_empty() && want == LookupKind::Any && !is_cxx(&self.origin) {
            return self.members_of_variants(record, name);
        }
        if found.is_empty() {
            for base in self.bases(record).iter() {
                let inherited =
                    base.record().map(|it| self.step(|| self.members_of(it, name, want, seen)));
                found.extend(guesses_if(inherited.unwrap_or_default(), base.is_guess));
            }
            let is_method = found.first().is_some_and(|it| is_function(it.definition.kind()));
            return guesses_if(found, is_method && self.may_generate(record, name));
        }
        if record.is_ambiguous {
            // A function is one entity in all specialisations, but member types differ between
            // them.
            found.iter_mut().for_each(|it| it.is_guess |= it.definition.is_type());
        }
        found
    }

    /// Looks in every definition of a C struct, since conditionals may give each other members.
    fn members_of_variants(&self, record: &RecordType, name: &str) -> Vec<FoundDecl> {
        let variants = self.globals(record.name()).matching(LookupKind::Tag, str::is_empty);
        variants.iter().filter_map(RecordType::of).flat_map(|it| it.own_members(name)).collect()
    }

    pub(super) fn bases(&self, record: &RecordType) -> Rc<[Type]> {
        self.memoised(&self.memos.bases, record.key(), || {
            self.memos.bases_being_read.update(|count| count + 1);
            let bases = record.written_bases().into_iter();
            let bases = bases.map(|base| self.read_type(record.code(), base)).collect();
            self.memos.bases_being_read.update(|count| count - 1);
            bases
        })
    }

    /// `class` and its direct and indirect bases, nearest first.
    pub(super) fn hierarchy(&self, class: &Type) -> Vec<Type> {
        let mut hierarchy = vec![class.clone()];
        let mut next = 0;
        while let Some(class) = hierarchy.get(next).cloned() {
            if next > MAX_ANCESTORS {
                self.skip_step();
                break;
            }
            for base in class.record().map(|record| self.bases(record)).unwrap_or_default().iter() {
                if !hierarchy.iter().any(|it| it.is_same_kind(base)) {
                    hierarchy.push(base.clone());
                }
            }
            next += 1;
        }
        hierarchy
    }

    pub(super) fn has_unknown_base(&self, class: &Type) -> bool {
        self.hierarchy(class)
            .iter()
            .any(|it| it.is_guess || matches!(it.kind, TypeKind::Unknown | TypeKind::External(_)))
    }

    /// The constructors that `class` declares, or inherits with `using Base::Base`.
    pub(super) fn constructors(&self, class: &Type) -> Vec<FoundDecl> {
        let Some(record) = class.record() else { return Vec::new() };
        let mut found = record.own_members(record.name());
        found.retain(|it| is_function(it.definition.kind()));
        let code = record.code();
        for using in Code::usings_of(&record.file).iter().filter(|it| it.block == Some(record.body))
        {
            let earlier = code.word_ending_at(using.word.saturating_sub(2));
            if let Some(base) = earlier.filter(|&it| code.text(it) == code.text(using.word)) {
                found.extend(
                    self.step(|| self.constructors(&self.type_named(code, base, LookupKind::Type))),
                );
            }
        }
        guesses_if(found, class.is_guess)
    }
}

impl From<RecordType> for Type {
    fn from(record: RecordType) -> Type {
        TypeKind::Record(Rc::new(record)).into()
    }
}

impl RecordType {
    pub(super) fn of(found: &FoundDecl) -> Option<RecordType> {
        let code = found.code();
        let mut head = code.steps(found.word()..code.len());
        let body = head.find(|&at| matches!(code.tag(at), Tag::OpenBrace | Tag::Semicolon))?;
        let is_defined = is_record(found.definition.kind()) && code.tag(body) == Tag::OpenBrace;
        is_defined.then(|| RecordType {
            index: found.definition.index(),
            ..RecordType::nameless(code, body)
        })
    }

    pub(super) fn nameless(code: Code, body: usize) -> RecordType {
        let (file, bindings) = (code.file.clone(), code.bindings.clone());
        RecordType { file, index: None, body, arguments: Vec::new(), bindings, is_ambiguous: false }
    }

    /// The lexemes of each item in the list of bases.
    pub(super) fn written_bases(&self) -> Vec<Range<usize>> {
        let Some(class) = self.definition().filter(|it| it.kind() != Kind::Enum) else {
            return Vec::new();
        };
        let code = self.code();
        let colon = code.seek(FoundDecl::from(class).after_name(), |tag| {
            matches!(tag, Tag::Colon | Tag::OpenBrace)
        });
        code.items(colon + 1..self.body)
    }

    /// The symbols between the record's braces, at any depth, with their indexes.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (u32, &Symbol)> {
        let code = self.code();
        let (start, end) = (code.offset(self.body), code.offset(code.closer(self.body)));
        let first = self.file.symbols.partition_point(|symbol| symbol.name.start < start);
        (first as u32..)
            .zip(&self.file.symbols[first..])
            .take_while(move |(_, it)| it.name.start < end)
    }

    pub(super) fn own_members(&self, name: &str) -> Vec<FoundDecl> {
        let code = self.code();
        let body = code.offset(self.body)..code.offset(code.closer(self.body));
        // The members of an anonymous record are children of the scope around it.
        let is_scope = |kind| matches!(kind, Kind::Function | Kind::Namespace) || is_record(kind);
        let around = || self.file.around(body.start).find(|(_, it)| is_scope(it.kind));
        let parent = self.index.or_else(|| Some(around()?.0));
        let is_member = |symbol: &Symbol| {
            let enclosing_scope = || enclosing_scope(&self.file, symbol).map(|(index, _)| index);
            body.contains(&symbol.name.start)
                && !matches!(symbol.kind, Kind::Macro | Kind::Local | Kind::Parameter)
                && (symbol.kind == Kind::Enumerator && symbol.parent == parent
                    || enclosing_scope() == parent)
        };
        let mut members: Vec<_> = (self.file.symbols_named(name))
            .filter(|(_, symbol)| is_member(symbol))
            .map(|(index, _)| FoundDecl::within(code, Definition::of_symbol(&self.file, index)))
            .collect();
        if members.len() > 1 && members.iter().any(|it| self.holds_directly(it)) {
            members.retain(|it| self.holds_directly(it));
        }
        members
    }

    /// Whether `member` is this record's own, unlike the `x` of
    /// `struct { struct { int x; } inner; }`.
    fn holds_directly(&self, member: &FoundDecl) -> bool {
        let code = self.code();
        let mut braces = code.braces_around(member.word()).take_while(|&brace| brace > self.body);
        braces.all(|brace| code.tag(code.skip(brace)) == Tag::Semicolon)
    }
}
