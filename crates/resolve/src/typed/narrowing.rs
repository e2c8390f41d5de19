//! Whether one type fits another, and what the conditions around a name say about its type.

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table::GUARDS;
use super::types::Type;

impl<'a> Checker<'a> {
    /// `None` if that cannot be told.
    pub(super) fn is_assignable(
        &self,
        given: Type<'a>,
        wanted: Type<'a>,
        from: Node<'a>,
    ) -> Option<bool> {
        let any = |verdicts: Vec<Option<bool>>| match verdicts.contains(&Some(true)) {
            true => Some(true),
            false => verdicts.iter().all(Option::is_some).then_some(false),
        };
        self.step(None, || match (given, wanted) {
            (_, Type::Instance(..)) if wanted.is_library("Object") => Some(true),
            (Type::Unknown, _) | (_, Type::Unknown | Type::Parameter(_)) => None,
            (Type::Union(parts), _) => {
                let first = self.is_assignable(parts[0], wanted, from);
                first.filter(|_| {
                    parts[1..].iter().all(|&it| self.is_assignable(it, wanted, from) == first)
                })
            }
            (_, Type::Union(parts)) => {
                any(parts.iter().map(|&it| self.is_assignable(given, it, from)).collect())
            }
            (_, Type::Instance(class, _)) if self.upcast(given, class).is_some() => Some(true),
            (Type::Function(lambda, _), _) => match self.signatures(wanted, from).first() {
                Some(signature) => Some(
                    from.dialect() != Dialect::Java
                        || !lambda.has(Flag::Arrow)
                        || self.parameters(lambda).len() == self.parameters(signature.0).len(),
                ),
                None => matches!(wanted, Type::Instance(..) | Type::Literal(_)).then_some(false),
            },
            _ if from.dialect() == Dialect::Java => self.java_is_assignable(given, wanted, from),
            (Type::Literal(a), Type::Literal(b)) => Some(a == b),
            (Type::Literal(name), Type::Keys(owner)) => {
                let found = self.member(*owner, Query::new(name, Space::Value, from));
                found.first().map_or(Some(false), |it| it.name.map(|_| true))
            }
            (Type::Instance(..) | Type::Tuple(_) | Type::Literal(_), Type::Function(..)) => {
                Some(!self.signatures(given, from).is_empty())
            }
            (
                Type::Instance(..) | Type::Tuple(_),
                Type::Literal(_) | Type::External("string" | "number" | "boolean"),
            ) => Some(false),
            (
                Type::Literal(_) | Type::External("string" | "number" | "boolean"),
                Type::Instance(..),
            ) => Some(false),
            (Type::Instance(..) | Type::Tuple(_), Type::Instance(class, _))
                if class.is_library() || from.dialect() == Dialect::Rust =>
            {
                Some(false)
            }
            (Type::Instance(..) | Type::Intersection(_), Type::Instance(class, env))
                if from.dialect() == Dialect::Script && class.tag() == Tag::Class =>
            {
                let fits = |field: Node<'a>| {
                    let found = self.member(given, Query::new(field.name(), Space::Value, from));
                    match (self.type_in(field, Slot::Type, env), self.value_of_all(&found, from)) {
                        (Some(Type::Literal(a)), Type::Literal(b)) => a == b,
                        _ => !found.is_empty(),
                    }
                };
                Some(class.tagged(Tag::Field).filter(|it| !it.has(Flag::Optional)).all(fits))
            }
            _ => given.is(wanted).then_some(true),
        })
    }

    /// The type of `reference`, which is declared as `type_`, where it stands.
    pub(super) fn narrowed(&self, reference: Node<'a>, type_: Type<'a>) -> Type<'a> {
        match (reference.dialect(), type_) {
            (_, Type::Static(_) | Type::Module(_) | Type::Function(..))
            | (Dialect::Rust | Dialect::Java, _) => return type_,
            (Dialect::Go, _) => return self.go_switched(reference).unwrap_or(type_),
            _ => {}
        }
        // From the inside out, with whether each holds. The conditions of an arm are its patterns.
        let mut facts = Vec::new();
        for (child, parent) in reference.ascent() {
            match (parent.tag(), child.slot()) {
                (Tag::If | Tag::Loop | Tag::Comprehension, Slot::Body | Slot::Else) => {
                    facts.extend(
                        parent.all(Slot::Condition).map(|it| (it, child.slot() == Slot::Body)),
                    );
                }
                (Tag::And | Tag::Or, _) if parent.first() != Some(child) => {
                    facts.extend(parent.first().map(|it| (it, parent.tag() == Tag::And)))
                }
                (Tag::Arm, Slot::Body) => facts.push((parent, true)),
                _ => {}
            }
            for earlier in parent.listed(GUARDS).take_while(|it| it.id < child.id) {
                let branches = std::iter::successors(Some(earlier), |it| it.get(Slot::Else));
                let exits = branches.take_while(|it| {
                    it.tag() == Tag::If && it.get(Slot::Body).is_some_and(is_exit)
                });
                facts.extend(exits.filter_map(|it| Some((it.get(Slot::Condition)?, false))));
                facts.extend(
                    earlier.first().filter(|_| earlier.tag() == Tag::Assert).map(|it| (it, true)),
                );
            }
        }
        let Some(word) = reference.last_name().map(Node::text) else { return type_ };
        facts.retain(|it| matches!(type_, Type::Union(_)) || it.0.text().contains(word));
        facts.into_iter().rev().fold(type_, |type_, (condition, holds)| {
            self.refined(reference, type_, condition, holds)
        })
    }

    fn refined(
        &self,
        reference: Node<'a>,
        type_: Type<'a>,
        condition: Node<'a>,
        holds: bool,
    ) -> Type<'a> {
        let is_it = |node: Node<'a>| is_same_reference(node, reference);
        let key_of =
            |node: Node<'a>| self.accessed_key(node).filter(|it| is_it(it.0)).map(|it| it.1);
        let refine = |type_, part: Node<'a>, holds| {
            self.step(type_, || self.refined(reference, type_, part, holds))
        };
        let literal = |node: Node<'a>| {
            if let Type::Literal(text) = self.value(node) { Some(text) } else { None }
        };
        let Some(first) = condition.first() else {
            // A constant may stand for a condition.
            let alias = self
                .meaning(condition)
                .first()
                .and_then(|it| it.declaration())
                .filter(|it| it.tag() == Tag::Let && it.root() == reference.root());
            let value = alias.and_then(|it| it.get(Slot::Value)).filter(|it| {
                it.first().is_some()
                    && matches!(type_, Type::Union(_))
                    && it.span().end < condition.span().start
            });
            return value.map_or(type_, |it| refine(type_, it, holds));
        };
        match (condition.tag(), first.next()) {
            (Tag::Group, _) => refine(type_, first, holds),
            (Tag::Not, _) => refine(type_, first, !holds),
            (Tag::And | Tag::Or, Some(second)) if holds == (condition.tag() == Tag::And) => {
                refine(refine(type_, first, holds), second, holds)
            }
            (Tag::And | Tag::Or, Some(second)) => {
                self.union([refine(type_, first, holds), refine(type_, second, holds)])
            }
            (Tag::Equal | Tag::NotEqual, Some(second)) => {
                let is_equal = holds == (condition.tag() == Tag::Equal);
                match key_of(first) {
                    Some(key) if matches!(type_, Type::Union(_)) => literal(second)
                        .map_or(type_, |it| {
                            self.discriminated(type_, key, &[it], is_equal, reference)
                        }),
                    _ if first.tag() == Tag::TypeOf
                        && first.first().is_some_and(is_it)
                        && second.unquoted() != "undefined" =>
                    {
                        self.filtered(type_, |it| {
                            matches!(it, Type::Instance(..) | Type::Intersection(_))
                                == (is_equal == (second.unquoted() == "object"))
                        })
                    }
                    _ => type_,
                }
            }
            (Tag::Member, _) if let Some(key) = key_of(condition) => self.discriminated(
                type_,
                key,
                &[if holds { "false" } else { "true" }],
                false,
                reference,
            ),
            (Tag::In, Some(second)) if is_it(second) && first.tag() == Tag::Text => {
                self.filtered(type_, |it| {
                    let found =
                        self.member(it, Query::new(first.unquoted(), Space::Value, reference));
                    found.is_empty() != holds
                        || !holds
                            && found
                                .iter()
                                .any(|it| it.declaration().is_none_or(|it| it.has(Flag::Optional)))
                })
            }
            (Tag::Is, Some(class)) if is_it(first) => {
                self.restricted(type_, self.instance_of(self.value(class)), holds, reference)
            }
            (Tag::Call, Some(argument)) if is_it(argument) => {
                let guard = match argument.next() {
                    Some(class) if first.text() == "isinstance" => {
                        Some(self.instance_of(self.value(class)))
                    }
                    _ => self.called(condition).first().and_then(|it| {
                        self.type_in(
                            it.0.get(Slot::Type).filter(|it| it.tag() == Tag::Is)?,
                            Slot::Type,
                            it.1,
                        )
                    }),
                };
                guard.map_or(type_, |it| self.restricted(type_, it, holds, reference))
            }
            (Tag::Arm, _)
                if let Some(key) =
                    condition.parent().and_then(|it| key_of(it.get(Slot::Value)?)) =>
            {
                let mut arms: Vec<Node> = condition
                    .parent()
                    .into_iter()
                    .flat_map(|it| it.tagged(Tag::Arm))
                    .take_while(|&it| it != condition)
                    .collect();
                let start = arms
                    .iter()
                    .rposition(|it| it.all(Slot::Body).last().is_some_and(is_exit))
                    .map_or(0, |it| it + 1);
                arms.push(condition);
                let texts: Option<Vec<&str>> =
                    arms[start..].iter().map(|it| literal(it.get(Slot::Pattern)?)).collect();
                texts.map_or(type_, |texts| self.discriminated(type_, key, &texts, true, reference))
            }
            _ => type_,
        }
    }

    /// The `a` and the `b` of `a.b`, or of a constant that was taken from it.
    fn accessed_key(&self, node: Node<'a>) -> Option<(Node<'a>, &'a str)> {
        let of_member =
            |it: Node<'a>| Some((it.first()?, it.name())).filter(|_| it.tag() == Tag::Member);
        of_member(node).or_else(|| {
            let name = self.meaning(node).first()?.name?;
            let value =
                Some(name.declaration()).filter(|it| it.tag() == Tag::Let)?.get(Slot::Value)?;
            match name.under(Tag::Pair) {
                Some(pair) => Some((value, pair.key()?.text())),
                None => of_member(value),
            }
        })
    }

    /// The alternatives of `type_` that pass `test`, unless none does.
    fn filtered(&self, type_: Type<'a>, test: impl Fn(Type<'a>) -> bool) -> Type<'a> {
        let Type::Union(parts) = type_ else { return type_ };
        self.union(parts.iter().copied().filter(|&it| it.is_unknown() || test(it)))
            .known()
            .unwrap_or(type_)
    }

    /// The alternatives whose member `key` may be one of `texts`, or may be something else.
    pub(super) fn discriminated(
        &self,
        type_: Type<'a>,
        key: &'a str,
        texts: &[&str],
        is_equal: bool,
        from: Node<'a>,
    ) -> Type<'a> {
        self.filtered(type_, |part| {
            let found = self.member(part, Query::new(key, Space::Value, from));
            let may_fit =
                |it: Type| !matches!(it, Type::Literal(text) if texts.contains(&text) != is_equal);
            (!found.is_empty() || !is_equal)
                && self.value_of_all(&found, from).alternatives().into_iter().any(may_fit)
        })
    }

    /// `type_` once it is known to be a `guard`, or not to be one.
    fn restricted(
        &self,
        type_: Type<'a>,
        guard: Type<'a>,
        holds: bool,
        from: Node<'a>,
    ) -> Type<'a> {
        let is_guard =
            |it: Type<'a>| it.is(guard) || self.is_assignable(it, guard, from) == Some(true);
        match holds {
            false => self.filtered(type_, |it| !is_guard(it)),
            // A value that is known to be an array or an object may still be more than that.
            true if !matches!(type_, Type::Union(_))
                && !matches!(guard, Type::Instance(class, _) if !class.is_library())
                && !matches!(guard, Type::Union(_)) =>
            {
                type_
            }
            true => self
                .union(type_.alternatives().into_iter().filter(|&it| is_guard(it)))
                .known()
                .unwrap_or(guard),
        }
    }
}

/// Whether control never leaves `statement` at its end.
fn is_exit(statement: Node) -> bool {
    let last = std::iter::successors(Some(statement), |it| {
        it.children().last().filter(|_| it.tag() == Tag::Block)
    })
    .last();
    last.is_some_and(|it| matches!(it.tag(), Tag::Return | Tag::Jump))
}

fn is_same_reference(a: Node, b: Node) -> bool {
    let [a, b] = [a.text(), b.text()].map(|text| text.bytes().filter(|it| !b"?!".contains(it)));
    a.eq(b)
}
