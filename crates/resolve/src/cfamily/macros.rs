//! Macros: which one a word refers to, and what is known of it without expanding it.

use std::ops::Range;
use std::rc::Rc;

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::{Code, Lexemes};
use super::lookup::LookupKind;
use super::overloads::Call;
use super::symbols::only;
use super::tables::undefs;
use super::types::{FoundDecl, Type};
use super::unit::TranslationUnit;
use crate::{Definition, File};

/// Stands for the offset of a macro's body, which may be expanded anywhere.
const ANYWHERE: u32 = u32::MAX;

impl TranslationUnit<'_> {
    /// The macros of this name that may be in force at `offset` in `file`, the likeliest first.
    pub(super) fn macros(&self, file: &File, name: &str, offset: u32) -> Vec<Definition> {
        let visible = || Rc::from(self.visible(name, only(Kind::Macro)));
        let all = self.memoised(&self.memos.macros, name.to_owned(), visible);
        let (mut own, others): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| it.file.id == file.id);
        if own.is_empty() && others.is_empty() {
            return own;
        }
        let undefined = |file: &File, range: Range<u32>| {
            undefs(file).iter().any(|it| range.contains(&it.start) && it.of(&file.text) == name)
        };
        own.retain(|it| {
            offset == ANYWHERE
                || it.span().start < offset && !undefined(file, it.span().end..offset)
        });
        // A header's macro stays in force beside the file's own, which may be only a default.
        let is_withdrawn = |it: &Definition| {
            undefined(&it.file, it.span().end..ANYWHERE) && it.file.symbols_named(name).count() == 1
        };
        if own.is_empty() || !undefined(file, 0..offset) {
            own.extend(others.into_iter().filter(|it| !is_withdrawn(it)));
        }
        self.likeliest_first(&mut own);
        own
    }

    /// The macros that the word at `word` may expand. A function-like macro needs a `(` after the
    /// word.
    pub(super) fn macros_at(&self, code: Code, word: usize) -> Vec<Definition> {
        let offset = if code.is_macro() { ANYWHERE } else { code.offset(word) };
        let mut macros = self.macros(code.file, code.text(word), offset);
        macros.retain(|it| code.tag(word + 1) == Tag::OpenParen || !has_parameters(it));
        macros.retain(|it| !code.is_macro() || it.span() != code.span(1));
        macros
    }

    /// The type of a macro's body, where that is an expression.
    pub(super) fn expansion(&self, definition: &Definition) -> Type {
        with_body(definition, |code| {
            let start = if has_parameters(definition) { code.skip(2) } else { 2 };
            let body = self.expression(code, start..code.len());
            // `#define old_name new_name` is called like the function.
            if has_parameters(definition) { Type::returning(body) } else { body }
        })
    }

    /// The type of the member of `class` that a macro such as `#define prot common.prot` stands for.
    pub(super) fn aliased_member(&self, definition: &Definition, class: &Type) -> Option<Type> {
        if definition.kind() != Kind::Macro {
            return None;
        }
        with_body(definition, |code| {
            let mut words = (2..code.len()).step_by(2).filter(|&at| code.tag(at) != Tag::End);
            words.try_fold(class.clone(), |class, word| {
                let is_in_path = word == 2 || code.text_before(word) == ".";
                let members = self.members(&class, code.text(word), LookupKind::Any);
                members.first().filter(|_| is_in_path).map(|it| self.declared_type(it))
            })
        })
    }

    pub(super) fn macro_result(&self, definition: &Definition, call: &Call) -> Type {
        let result = self.called(&self.declared_type(&definition.clone().into()));
        result.known().unwrap_or_else(|| {
            // As with `container_of(pointer, struct item, link)` and `READ_ONCE(value)`.
            let named = call.arguments.iter().find(|&it| self.is_type(call.code, it.clone()));
            match (named, call.arguments.first()) {
                (Some(named), _) => self.read_type(call.code, named.clone()).pointer().guess(),
                (None, Some(first)) => self.expression(call.code, first.clone()).guess(),
                (None, None) => Type::default(),
            }
        })
    }

    /// If the word at `word` is an argument that a macro uses as a member's name, as `offsetof`
    /// does, the members of that name in the types of the other arguments.
    pub(super) fn member_argument(&self, code: Code, word: usize) -> Option<Vec<FoundDecl>> {
        let (callee, index) = whole_argument(code, word)?;
        self.takes_member(code, callee, index).then(|| {
            let others =
                code.items(code.inside(callee + 1)).into_iter().filter(|it| it.start != word);
            let mut types: Vec<(bool, Type)> = others
                .map(|range| match self.is_type(code, range.clone()) {
                    true => (false, self.read_type(code, range)),
                    false => (true, self.expression(code, range).guess()),
                })
                .collect();
            types.sort_by_key(|&(is_value, _)| is_value);
            let mut members = types
                .iter()
                .map(|(_, class)| self.members(class, code.text(word), LookupKind::Any));
            members.find(|found| !found.is_empty()).unwrap_or_default()
        })
    }

    fn takes_member(&self, code: Code, callee: usize, index: usize) -> bool {
        if code.text(callee).ends_with("offsetof") {
            return index == 1;
        }
        let Some(definition) = self.macros_at(code, callee).into_iter().find(has_parameters) else {
            return false;
        };
        self.memoised(&self.memos.member_parameters, (definition.clone(), index), || {
            with_body(&definition, |body| {
                let Some(parameter) =
                    body.items(body.inside(2)).get(index).map(|it| body.text(it.start))
                else {
                    return false;
                };
                (body.skip(2)..body.len()).filter(|&at| body.text(at) == parameter).any(|at| {
                    let passes_on = |(callee, index)| self.takes_member(body, callee, index);
                    matches!(body.text_before(at), "." | "->")
                        || whole_argument(body, at).is_some_and(passes_on)
                })
            })
        })
    }
}

impl Code<'_> {
    /// Whether this is the definition of a macro with parameters.
    pub(super) fn has_parameters(self) -> bool {
        self.is_macro() && self.tag(2) == Tag::OpenParen && self.span(1).end == self.offset(2)
    }

    /// In a macro's definition, the parameter that the word at `word` names.
    pub(super) fn macro_parameter(self, word: usize) -> Option<usize> {
        let mut parameters = if self.has_parameters() { self.inside(2) } else { 0..0 };
        parameters.find(|&at| self.text(at) == self.text(word))
    }
}

/// The callee and the argument's number, if the word at `word` is an argument by itself.
fn whole_argument(code: Code, word: usize) -> Option<(usize, usize)> {
    let callee = callee_of(code, word)?;
    Some((callee, code.steps(callee + 2..word).filter(|&at| code.tag(at) == Tag::Comma).count()))
}

/// The callee, if the word at `word` is a whole argument. It does not scan the other arguments.
pub(super) fn callee_of(code: Code, word: usize) -> Option<usize> {
    let open = code.outer(word);
    let is_whole = matches!(code.tag_before(word), Tag::OpenParen | Tag::Comma)
        && matches!(code.text(word + 1), ")" | ",")
        && code.tag(open) == Tag::OpenParen
        && code.tag_before(open) == Tag::Word
        && code.accessor_before(open - 1).is_none();
    is_whole.then(|| open - 1)
}

fn has_parameters(definition: &Definition) -> bool {
    definition.file.text.as_bytes().get(definition.span().end as usize) == Some(&b'(')
}

/// Runs `read` on the lexemes of a macro's definition, in which its name has index 1.
fn with_body<T: Default>(definition: &Definition, read: impl FnOnce(Code) -> T) -> T {
    let lexemes = definition.symbol().map(|symbol| Lexemes::of_macro(&definition.file, symbol));
    lexemes.map(|lexemes| read(Code::within(&definition.file, &lexemes))).unwrap_or_default()
}
