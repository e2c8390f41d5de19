//! The result types of calls and overloadable operators.

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::library;
use super::lookup::{LookupKind, Scope};
use super::overloads::Call;
use super::symbols::is_function;
use super::templates::deduce;
use super::types::{FoundDecl, Type, TypeKind};
use super::unit::TranslationUnit;

/// The longest chain of `operator->` that is followed.
const MAX_ARROW_CHAIN: usize = 4;

impl TranslationUnit<'_> {
    /// The type of the call or functional cast whose arguments are at `open`.
    pub(super) fn call_result(&self, code: Code, open: usize) -> Type {
        let before = open.saturating_sub(1);
        let Some(word) = code.word_ending_at(before) else {
            return match code.tag(before) {
                Tag::Type => self.read_type(code, before..open),
                // `static_cast` and its like.
                Tag::Greater => self.read_type(code, code.inside(code.start_of(before))),
                _ => self.called(&self.operand(code, before)),
            };
        };
        let name = code.text(word);
        let receiver = self.receiver(code, word);
        let call = Call::new(code, open, false);
        let explicit = self.template_arguments(code, word);
        let first_argument = || match (&receiver, call.arguments.first()) {
            (_, Some(range)) => self.expression(code, range.clone()),
            (receiver, None) => receiver.clone().unwrap_or_default(),
        };
        if let Some(target) = explicit.first().filter(|_| library::is_cast(name)) {
            return self.cast(target, &first_argument());
        }
        let choice = self.candidates_on(code, word, receiver.as_ref());
        let Some(function) = choice.found.first() else {
            return match &receiver {
                Some(receiver) => self.library_method(receiver, name),
                None => match self.qualifier(code, word) {
                    Some(Scope::Namespace(path)) if path == "std" => {
                        library::function(name, explicit, || self.argument_types(&call))
                    }
                    _ => library::fundamental(name).map(Type::builtin).unwrap_or_default(),
                },
            };
        };
        if receiver.is_none() && choice.found.iter().any(|it| it.definition.is_type()) {
            return self.type_named(code, word, LookupKind::Type);
        }
        let result = self.result_of(function, &explicit, &call);
        let differs = |other| !self.result_of(other, &explicit, &call).is_same_kind(&result);
        let is_guess = choice.is_ambiguous && choice.found[1..].iter().any(differs);
        match result.guess_if(is_guess).known() {
            Some(result) => result,
            // Helpers whose result type is too complex to follow mostly return their argument's
            // type.
            None if !explicit.is_empty() => explicit[0].clone().guess(),
            None if receiver.is_none() && function.definition.kind() != Kind::Macro => {
                first_argument().guess()
            }
            None => receiver.map(|it| self.unreadable_result(&it, name)).unwrap_or_default(),
        }
    }

    /// The result of `cast<T>` or `dyn_cast<T>`: a pointer, unless the operand is an object of a
    /// base class.
    fn cast(&self, target: &Type, operand: &Type) -> Type {
        let is_object = || {
            operand.pointers == 0
                && self.hierarchy(target).iter().any(|it| it.is_same_kind(operand))
        };
        let result = target.clone().const_if(operand.is_const);
        if target.pointers > 0 || is_object() { result } else { result.pointer() }
    }

    fn result_of(&self, function: &FoundDecl, explicit: &[Type], call: &Call) -> Type {
        if function.definition.kind() == Kind::Macro {
            return self.macro_result(&function.definition, call);
        }
        let code = function.code();
        if !is_function(function.definition.kind())
            || code.template_parameters(function.first(), function.word()).is_empty()
        {
            return self.called(&self.declared_type(function));
        }
        let mut bound = self.bind(function, &mut explicit.to_vec());
        for (parameter, argument) in
            function.parameters().into_iter().zip(self.argument_types(call))
        {
            bound.bindings = deduce(code, parameter.written_type, &argument, bound.bindings);
        }
        self.called(&self.declared_type(&bound))
    }

    /// The result type of calling a function, a lambda or a function object.
    pub(super) fn called(&self, callee: &Type) -> Type {
        let result = |it: &Type| match &it.kind {
            TypeKind::Callable(result) => Some(Type::clone(result).guess_if(it.is_guess)),
            _ => None,
        };
        (result(callee).or_else(|| result(callee.arguments().first()?)))
            .or_else(|| self.method_result(callee, "operator()", None))
            .unwrap_or_default()
    }

    /// The type of `*operand`.
    pub(super) fn dereferenced(&self, operand: &Type) -> Type {
        self.through_operator(operand, "operator*", 0)
    }

    /// The type of `operand[...]`.
    pub(super) fn subscripted(&self, operand: &Type) -> Type {
        self.through_operator(operand, "operator[]", 1)
    }

    /// The class in which `operand->` looks up members.
    pub(super) fn pointed_at(&self, operand: &Type) -> Type {
        let mut operand = operand.clone();
        for links in 0.. {
            if operand.pointers > 0 {
                return operand.pointee();
            }
            match self
                .method_result(&operand, "operator->", Some(0))
                .map(|it| trust_iterator_result(&operand, it))
            {
                Some(next) if links < MAX_ARROW_CHAIN => operand = next,
                Some(_) => return Type::default(),
                None => break,
            }
        }
        self.dereferenced(&operand).known().unwrap_or_else(|| operand.guess())
    }

    /// The element type of a range-based `for` over `range`.
    pub(super) fn element(&self, range: &Type) -> Type {
        if range.pointers > 0 {
            return range.clone().pointee();
        }
        let begin = self
            .method_result(range, "begin", Some(0))
            .unwrap_or_else(|| self.library_method(range, "begin"));
        self.dereferenced(&begin).known().unwrap_or_else(|| self.wrapped(range))
    }

    fn through_operator(&self, operand: &Type, operator: &str, arguments: usize) -> Type {
        if operand.pointers > 0 || matches!(operand.kind, TypeKind::Callable(_)) {
            return operand.clone().pointee();
        }
        let result = (self.method_result(operand, operator, Some(arguments)))
            .or_else(|| self.library_method(operand, operator).known());
        trust_iterator_result(operand, result.unwrap_or_else(|| self.wrapped(operand)))
    }

    /// The result type of a method of a class in the corpus, if it can be determined.
    fn method_result(&self, class: &Type, name: &str, arguments: Option<usize>) -> Option<Type> {
        let mut methods = self.members(class, name, LookupKind::Any);
        methods.retain(|it| arguments.is_none_or(|count| it.takes(count)));
        let method = methods.iter().min_by_key(|it| it.is_const_method() != class.is_const)?;
        self.step(|| self.called(&self.declared_type(method))).known()
    }

    /// The result type of a method of a standard library class, or of a class derived from one.
    fn library_method(&self, class: &Type, name: &str) -> Type {
        self.in_library_base(class, |base| library::method(base, name))
    }

    pub(super) fn library_member(&self, class: &Type, name: &str) -> Type {
        self.in_library_base(class, |base| library::member(base, name))
    }

    fn in_library_base(&self, class: &Type, find: impl Fn(&Type) -> Option<Type>) -> Type {
        let found = self.hierarchy(class).iter().find_map(find);
        found.unwrap_or_default().guess_if(class.is_guess)
    }

    /// Guesses a result type that cannot be read, by assuming that the class behaves like
    /// `std::vector`.
    fn unreadable_result(&self, class: &Type, method: &str) -> Type {
        let as_standard = Type::external("vector", vec![self.wrapped(class)]);
        library::method(&as_standard, method).unwrap_or_default().guess()
    }

    /// What an iterator, a handle or a container probably holds: its first template argument.
    fn wrapped(&self, wrapper: &Type) -> Type {
        let hierarchy = self.hierarchy(wrapper);
        let arguments = hierarchy.iter().filter_map(|class| class.arguments().first());
        let Some(inner) =
            arguments.into_iter().find(|it| it.is_known() && !it.is_same_kind(wrapper))
        else {
            return Type::default();
        };
        let is_adaptor = inner.pointers == 0
            && inner.record().is_some_and(|it| library::is_wrapper_name(it.name()));
        if is_adaptor { self.step(|| self.dereferenced(inner)) } else { inner.clone() }.guess()
    }
}

/// Clears the guess flag on an iterator's `result`, if that is its only class template argument.
fn trust_iterator_result(iterator: &Type, result: Type) -> Type {
    let is_iterator =
        iterator.record().is_some_and(|it| it.name().to_ascii_lowercase().contains("iterator"));
    let mut classes =
        iterator.arguments().iter().filter(|it| !matches!(it.kind, TypeKind::Flag(_)));
    match (classes.next(), classes.next()) {
        (Some(only), None) if is_iterator && only.is_same_kind(&result) => {
            Type { is_guess: iterator.is_guess || only.is_guess, ..result }
        }
        _ => result,
    }
}
