//! From a type's name to the type: typedefs, forward declarations and template arguments.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::library;
use super::lookup::{LookupKind, Scope};
use super::symbols::is_record;
use super::types::{Bindings, FoundDecl, RecordType, Type, TypeKind};
use super::unit::TranslationUnit;
use crate::DefinitionSite;

/// Whether template arguments match a specialisation.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum TemplateMatch {
    No,
    Perhaps,
    Probably,
    Yes,
}

impl TranslationUnit<'_> {
    /// The type whose name ends with the word at `word` and its template arguments.
    pub(super) fn type_named(&self, code: Code, word: usize, want: LookupKind) -> Type {
        match library::fundamental(code.text(word)) {
            Some(name) => Type::builtin(name),
            None => self.type_among(code, word, &self.lookup(code, word, want)),
        }
    }

    /// The type that the word at `word` names, given the declarations that its lookup `found`.
    pub(super) fn type_among(&self, code: Code, word: usize, found: &[FoundDecl]) -> Type {
        let name = code.text(word);
        let arguments = self.template_arguments(code, word);
        let scope = if found.is_empty() { self.step(|| self.qualifier(code, word)) } else { None };
        match (found, scope) {
            ([], Some(Scope::Type(class))) => library::member_type(&class, name),
            ([], Some(Scope::Namespace(path))) if path == "std" => library::named(name, arguments),
            ([], _) => match self.type_outside_closure(name) {
                Some(unseen) => self.step(|| self.instantiate(&[unseen], arguments)),
                None => Type::undefined(name, arguments),
            },
            _ => self.step(|| self.instantiate(found, arguments)),
        }
    }

    pub(super) fn template_arguments(&self, code: Code, word: usize) -> Vec<Type> {
        if !code.opens_arguments(word + 1) {
            return Vec::new();
        }
        let items = code.items(code.inside(word + 1)).into_iter().take(Bindings::MAX_PER_TEMPLATE);
        items.map(|item| self.read_type(code, item)).collect()
    }

    fn instantiate(&self, found: &[FoundDecl], mut arguments: Vec<Type>) -> Type {
        let Some(first) = found.first() else { return Type::default() };
        if let DefinitionSite::Parameter(_) = first.definition.place {
            return first
                .bindings
                .get(first.definition.name())
                .cloned()
                .unwrap_or(TypeKind::Generic.into());
        }
        if first.definition.kind() == Kind::Typedef {
            let alias =
                |found: &FoundDecl| self.declared_type(&self.bind(found, &mut arguments.clone()));
            let chosen = alias(first);
            // Conditionals may have defined the typedef in several ways.
            let differs = found[1..].iter().any(|other| !alias(other).is_same_kind(&chosen));
            return chosen.guess_if(differs);
        }
        let (special, general): (Vec<&FoundDecl>, Vec<&FoundDecl>) =
            found.iter().partition(|it| it.is_specialisation());
        let is_defined = |it: &&&FoundDecl| is_record(it.definition.kind());
        if arguments.is_empty() || general.is_empty() && special.len() == 1 {
            let defined = general.iter().chain(&special).find(is_defined).map(|&it| it.clone());
            let class = defined.or_else(|| self.complete_type(first));
            let class = class.map(|it| self.record_type(&it));
            return class.unwrap_or_else(|| Type::undefined(first.definition.name(), arguments));
        }
        // Any declaration may supply the default arguments.
        general.iter().for_each(|it| _ = self.bind(it, &mut arguments));
        let mut candidates: Vec<_> = special
            .iter()
            .filter(is_defined)
            .map(|it| self.fit_specialisation(it, &arguments))
            .collect();
        candidates.retain(|(fit, _)| *fit != TemplateMatch::No);
        // Of the matching specialisations, the longest is taken as the most specialised.
        candidates.sort_by_key(|(fit, it)| Reverse((*fit, it.after_name() - it.word())));
        let best = candidates
            .first()
            .filter(|(fit, _)| *fit >= TemplateMatch::Probably)
            .map(|(_, it)| it.clone());
        let is_ambiguous = candidates.iter().any(|(fit, _)| *fit != TemplateMatch::Yes);
        let primary =
            || general.iter().find(is_defined).map(|it| self.bind(it, &mut arguments.clone()));
        let class = (best.or_else(primary))
            .or_else(|| Some(candidates.first()?.1.clone()))
            .or_else(|| Some(self.bind(&self.complete_type(first)?, &mut arguments.clone())));
        match class.as_ref().and_then(RecordType::of) {
            Some(record) => Type::from(RecordType { arguments, is_ambiguous, ..record })
                .guess_if(class.is_some_and(|it| it.is_guess)),
            None => Type::undefined(first.definition.name(), arguments),
        }
    }

    /// Binds the parameters of `template`, if it is one, and adds its defaults to `arguments`.
    pub(super) fn bind(&self, template: &FoundDecl, arguments: &mut Vec<Type>) -> FoundDecl {
        let code = template.code();
        let mut bindings = template.bindings.clone();
        let parameters = code.template_parameters(template.first(), template.word());
        for (index, parameter) in parameters.iter().take(Bindings::MAX_PER_TEMPLATE).enumerate() {
            if let Some(default) = parameter.default.clone().filter(|_| index == arguments.len()) {
                arguments.push(self.read_type(code.with(&bindings), default));
            }
            if let Some(name) = parameter.name {
                let argument = arguments.get(index).cloned().unwrap_or(TypeKind::Generic.into());
                bindings = bindings.and(code.text(name), argument);
            }
        }
        FoundDecl { bindings, ..template.clone() }
    }

    fn fit_specialisation(
        &self,
        special: &FoundDecl,
        arguments: &[Type],
    ) -> (TemplateMatch, FoundDecl) {
        let mut bound = self.bind(special, &mut Vec::new());
        let (code, word) = (special.code(), special.word());
        let patterns = self.template_arguments(bound.code(), word);
        let items = code.items(code.inside(word + 1));
        let is_cut = items.len() > Bindings::MAX_PER_TEMPLATE;
        let mut fit = if is_cut { TemplateMatch::Perhaps } else { TemplateMatch::Yes };
        for ((item, pattern), argument) in items.into_iter().zip(&patterns).zip(arguments) {
            let is_reference = code.tag(item.end - 1) == Tag::Ampersand;
            fit = fit.min(fit_pattern(pattern, argument)).min(if is_reference {
                TemplateMatch::Perhaps
            } else {
                TemplateMatch::Yes
            });
            bound.bindings = deduce(code, item, argument, bound.bindings);
        }
        (fit, bound)
    }
}

fn fit_pattern(pattern: &Type, argument: &Type) -> TemplateMatch {
    let is_generic = matches!(pattern.kind, TypeKind::Generic);
    if is_generic && pattern.pointers == 0 && !pattern.is_const {
        return TemplateMatch::Yes;
    }
    if !argument.is_known() || !is_generic && !pattern.is_known() {
        return TemplateMatch::Perhaps;
    }
    let fits = match is_generic {
        true => pattern.pointers <= argument.pointers && (argument.is_const || !pattern.is_const),
        false => {
            pattern.is_same_kind(argument)
                && (pattern.pointers, pattern.is_const) == (argument.pointers, argument.is_const)
        }
    };
    let inner = pattern.arguments().iter().zip(argument.arguments());
    match fits {
        true if argument.is_guess => TemplateMatch::Probably,
        true => inner
            .map(|(pattern, argument)| fit_pattern(pattern, argument))
            .min()
            .unwrap_or(TemplateMatch::Yes),
        false => TemplateMatch::No,
    }
}

/// Template argument deduction: binds the unbound parameters in the type at `pattern` from
/// `argument`. It handles `T`, `const T *` and `List<T>`.
pub(super) fn deduce(
    code: Code,
    pattern: Range<usize>,
    argument: &Type,
    bindings: Bindings,
) -> Bindings {
    let steps = code.steps(pattern);
    let first = steps.clone().find(|&at| code.tag(at) == Tag::Word);
    let Some(word) = first.and_then(|first| code.last_word(first)) else { return bindings };
    let is_open = |bindings: &Bindings, at| {
        bindings.get(code.text(at)).is_some_and(|it| matches!(it.kind, TypeKind::Generic))
    };
    if first == Some(word) && is_open(&bindings, word) {
        let pointers = steps.filter(|&at| code.tag(at) == Tag::Star);
        return bindings
            .and(code.text(word), pointers.fold(argument.clone(), |it, _| it.pointee()));
    }
    let items =
        if code.opens_arguments(word + 1) { code.items(code.inside(word + 1)) } else { Vec::new() };
    items.into_iter().zip(argument.arguments()).fold(bindings, |bindings, (item, inner)| {
        let is_parameter = item.len() == 1 && is_open(&bindings, item.start);
        if is_parameter {
            bindings.and(code.text(item.start), inner.clone().guess_if(argument.is_guess))
        } else {
            bindings
        }
    })
}

impl FoundDecl {
    /// Whether template arguments follow the declared name.
    pub(super) fn is_specialisation(&self) -> bool {
        let rest = self.definition.file.text.get(self.definition.span().end as usize..);
        rest.is_some_and(|rest| rest.trim_start().starts_with('<'))
    }
}
