//! Trees of definitions, one level at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fathom_resolve::{Definition, File, Result, Role};
use fathom_syntax::{Kind, Span};
use parking_lot::Mutex;

use super::describing::Caller;
use super::navigator::{Navigator, Subject, certainty_of};
use super::page::{Page, Site};
use super::{Certainty, Options, Position, Relationship, Relative, Relatives, is_for_tests};

/// The relatives that were found, and whether the search came to its end.
type Found = (Vec<Relative>, bool);

/// Some of the relatives of a definition.
pub(super) struct Listed {
    pub(super) relatives: Vec<Relative>,
    /// How many others there are, and how many of those are matched only by name.
    pub(super) further: (usize, usize),
    pub(super) is_whole: bool,
}

/// Puts the items that are matched by name last, and keeps those of `page`. Gives the number of
/// the others, and of those among them that are matched by name.
fn keep_page<T>(
    items: &mut Vec<T>,
    page: Option<Range<usize>>,
    is_by_name: impl Fn(&T) -> bool,
) -> (usize, usize) {
    items.sort_by_cached_key(&is_by_name);
    let count =
        |items: &[T]| (items.len(), items.len() - items.partition_point(|it| !is_by_name(it)));
    let all = count(items);
    if let Some(page) = page {
        items.truncate(page.end);
        items.drain(..page.start.min(items.len()));
    }
    let kept = count(items);
    (all.0 - kept.0, all.1 - kept.1)
}

impl Navigator<'_> {
    pub(super) fn related(
        &self,
        subject: &Subject,
        relationship: Relationship,
        page: Option<Range<usize>>,
        options: &Options,
    ) -> Result<Relatives> {
        let Listed { relatives, further: (further, further_by_name), is_whole } =
            self.relatives(subject, relationship, page, options)?;
        let (target, is_external) = (self.target_of(subject)?, subject.answer.is_external());
        let (notes, is_complete) = self.notes_of_list(subject, is_whole);
        Ok(Relatives {
            target,
            relatives,
            further,
            further_by_name,
            is_external,
            is_complete,
            notes,
        })
    }

    pub(super) fn relatives(
        &self,
        subject: &Subject,
        relationship: Relationship,
        page: Option<Range<usize>>,
        options: &Options,
    ) -> Result<Listed> {
        let (mut relatives, is_whole) = match (relationship, subject.definition()) {
            (Relationship::Callers, _) => return self.callers(subject, page, options),
            (Relationship::Derived, _) => self.derived(subject, options)?,
            (_, None) => (Vec::new(), true),
            (Relationship::Callees, Some(function)) => self.callees(function, options)?,
            (Relationship::Overrides, Some(method)) => {
                let (methods, is_whole) = self.overrides(method, options)?;
                let node = |target| Relative { target, calls: Vec::new() };
                (methods.into_iter().map(node).collect(), is_whole)
            }
            (Relationship::Implementations, Some(_)) => self.implementers(subject, options)?,
            (Relationship::TypeOf, Some(definition)) => {
                let answer = self.files.session().type_of(definition)?;
                let types = answer.targets.iter().map(|it| self.node(it, certainty_of(&answer)));
                (types.collect::<Result<_>>()?, true)
            }
            (Relationship::Bases, Some(class)) => (self.bases(class)?, true),
            (Relationship::Overridden, Some(method)) => {
                let bases = self.overridden(method)?.into_iter();
                (bases.map(|(base, sure)| self.node(&base, sure)).collect::<Result<_>>()?, true)
            }
        };
        doubt_with(subject, &mut relatives);
        if relationship != Relationship::Callees {
            relatives.sort_by_cached_key(|Relative { target, .. }| {
                is_for_tests(&target.position.path, &target.qualified_name)
            });
        }
        let further =
            keep_page(&mut relatives, page, |it| it.target.certainty == Certainty::ByName);
        Ok(Listed { relatives, further, is_whole })
    }

    fn callers(
        &self,
        subject: &Subject,
        page: Option<Range<usize>>,
        options: &Options,
    ) -> Result<Listed> {
        let (hits, is_whole) = self.hits(subject, "", page.is_some(), options)?;
        let calls = Caller::calls_among(&hits);
        let (mut callers, is_guess) =
            (Caller::all_of(&calls), subject.certainty == Certainty::ByName);
        callers.sort_by_cached_key(|it| is_for_tests(self.files.path_of(it.0[0].file), ""));
        let further =
            keep_page(&mut callers, page, |it| is_guess || it.certainty() == Certainty::ByName);
        let (mut relatives, has_room) = self.describe_callers(&callers, options)?;
        doubt_with(subject, &mut relatives);
        Ok(Listed { relatives, further, is_whole: is_whole && has_room })
    }

    fn node(&self, definition: &Definition, certainty: Certainty) -> Result<Relative> {
        Ok(Relative { target: self.target(definition, certainty)?, calls: Vec::new() })
    }

    fn bases(&self, class: &Definition) -> Result<Vec<Relative>> {
        let node = |(base, is_resolved): (Definition, bool)| {
            self.node(&base, if is_resolved { Certainty::Resolved } else { Certainty::ByName })
        };
        self.files.session().bases(class)?.into_iter().map(node).collect()
    }

    fn implementers(&self, subject: &Subject, options: &Options) -> Result<Found> {
        let Some(definition) = subject.definition() else { return Ok((Vec::new(), true)) };
        if definition.can_override() && definition.kind() != Kind::Typedef {
            let (mut targets, is_whole) = self.implementations(definition, options)?;
            if targets.is_empty() {
                targets = self.targets_of(subject)?;
                targets.retain(|target| target.kind == "function");
            }
            let node = |target| Relative { target, calls: Vec::new() };
            return Ok((targets.into_iter().map(node).collect(), is_whole));
        }
        match self.files.session().name_at(&subject.file, subject.offset) {
            Some(name) if is_pointer(definition) => self.pointees(subject, name, options),
            _ => self.derived(subject, options),
        }
    }

    /// In the order of their first calls. The functions behind pointers follow all the others.
    fn callees(&self, function: &Definition, options: &Options) -> Result<Found> {
        let (file, page) = (&function.file, Page::new(&function.file));
        let (mut callees, mut pointers) = (Callees::default(), Vec::new());
        for span in self.files.session().calls_in(function) {
            if options.cancellation.is_cancelled() {
                return Ok((callees.list, false));
            }
            let Some(subject) = self.subject_at(file, span.start)? else { continue };
            let Some(callee) = likeliest_callee(&subject) else { continue };
            for variant in std::iter::once(callee).chain(other_variants(&subject, callee)) {
                let target = self.target(variant, subject.certainty)?;
                let calls = vec![page.describe(Site::call(span, subject.certainty))];
                if !callees.add(Relative { target, calls }, options) {
                    return Ok((callees.list, false));
                }
            }
            if is_pointer(callee) {
                pointers.push((subject, span));
            }
        }
        for (subject, span) in pointers {
            let (found, is_whole) = self.pointees(&subject, span, options)?;
            if !(found.into_iter().all(|callee| callees.add(callee, options)) && is_whole) {
                return Ok((callees.list, false));
            }
        }
        Ok((callees.list, true))
    }

    /// The functions that are stored in the member which `subject`, at `call`, stands for.
    pub(super) fn pointees(
        &self,
        subject: &Subject,
        call: Span,
        options: &Options,
    ) -> Result<Found> {
        let stored = self.files.until_stopped(options, |it| it.pointees(&subject.file, call))?;
        let Some(stored) = stored else { return Ok((Vec::new(), false)) };
        let (page, mut callees) = (Page::new(&subject.file), Vec::new());
        for (function, via) in stored {
            if options.cancellation.is_cancelled() {
                return Ok((callees, false));
            }
            let site = Site { via: Some(Box::new(via)), ..Site::call(call, subject.certainty) };
            let target = self.target(&function, subject.certainty)?;
            callees.push(Relative { target, calls: vec![page.describe(site)] });
        }
        Ok((callees, true))
    }

    /// The types that name `subject` as a base. Its new aliases in C++ are added to `aliases`.
    fn heirs(
        &self,
        subject: &Subject,
        aliases: &mut Vec<Definition>,
        options: &Options,
    ) -> Result<Found> {
        let met = Mutex::new(Vec::new());
        let Some((search, files)) = self.prepare(subject, options)? else {
            return Ok((Vec::new(), false));
        };
        let found = self.sites_in(files, subject, &search, options, |file, sites| {
            let mut heirs = Vec::new();
            for site in sites {
                if site.role != Role::Base {
                    let is_sure = site.certainty != Certainty::ByName;
                    met.lock().extend(alias_at(file, site.span).filter(|_| is_sure));
                } else if let Some(heir) = self.files.session().heir(file, site.span)? {
                    heirs.push(self.node(&heir, site.certainty)?);
                }
            }
            heirs.dedup();
            Ok(heirs)
        })?;
        let mut met = met.into_inner();
        met.retain(|alias| !aliases.contains(alias));
        met.sort_by_key(|alias| (alias.file.id, alias.span()));
        aliases.extend(met);
        Ok(found)
    }

    fn derived(&self, subject: &Subject, options: &Options) -> Result<Found> {
        let (mut aliases, mut next) = (Vec::new(), 0);
        let (mut heirs, mut is_complete) = self.heirs(subject, &mut aliases, options)?;
        while let Some(alias) = aliases.get(next).cloned() {
            next += 1;
            let Some(alias) = self.subject_at(&alias.file, alias.span().start)? else { continue };
            let (mut more, is_whole) = self.heirs(&alias, &mut aliases, options)?;
            more.retain(|new| heirs.iter().all(|it| it.target.position != new.target.position));
            heirs.extend(more);
            is_complete &= is_whole;
        }
        // A type of Go satisfies an interface without naming it.
        let implementers = subject.definition().map(|it| self.files.session().implementers(it));
        for (class, is_resolved) in implementers.transpose()?.unwrap_or_default() {
            let certainty = if is_resolved { Certainty::Resolved } else { Certainty::ByName };
            let heir = self.node(&class, certainty)?;
            if heirs.iter().all(|it| it.target.position != heir.target.position) {
                heirs.push(heir);
            }
        }
        Ok((heirs, is_complete))
    }
}

/// Each function once, with all its calls.
#[derive(Default)]
struct Callees {
    list: Vec<Relative>,
    numbers: BTreeMap<Position, usize>,
}

impl Callees {
    /// False if the limit leaves no room for it.
    fn add(&mut self, callee: Relative, options: &Options) -> bool {
        let count = self.list.len();
        let number = *self.numbers.entry(callee.target.position.clone()).or_insert(count);
        match self.list.get_mut(number) {
            Some(known) => {
                known.target.certainty = known.target.certainty.min(callee.target.certainty);
                known.calls.extend(callee.calls);
            }
            None if options.limit.is_some_and(|limit| count >= limit) => return false,
            None => self.list.push(callee),
        }
        true
    }
}

/// What a call of `subject` runs. Making an object calls a constructor, where its class has one.
pub(super) fn likeliest_callee(subject: &Subject) -> Option<&Definition> {
    // After a macro come the functions of other architectures.
    let mut targets = subject.answer.targets.iter().take_while(|it| it.kind() != Kind::Macro);
    let constructor =
        targets.find(|it| it.kind() == Kind::Function && subject.certainty != Certainty::ByName);
    constructor.or(subject.definition())
}

/// The functions of C that other architectures, or the linker, put in the place of `callee`.
fn other_variants<'a>(
    subject: &'a Subject,
    callee: &'a Definition,
) -> impl Iterator<Item = &'a Definition> {
    let is_c = subject.file.language.name() == "c" && subject.certainty != Certainty::ByName;
    let is_variant = move |it: &&Definition| {
        is_c && it.kind() == Kind::Function && it.name() == callee.name() && *it != callee
    };
    subject.answer.targets.iter().filter(is_variant)
}

/// Whether calling it runs whichever function is stored in it.
pub(super) fn is_pointer(callee: &Definition) -> bool {
    matches!(callee.kind(), Kind::Member | Kind::Variable | Kind::Declaration)
}

/// Nothing is surer than what it is related to.
fn doubt_with(subject: &Subject, relatives: &mut [Relative]) {
    if subject.certainty == Certainty::ByName {
        relatives.iter_mut().for_each(|it| it.target.certainty = Certainty::ByName);
    }
}

/// The `typedef` or `using` that gives another name to the very class that is named at `span`.
fn alias_at(file: &Arc<File>, span: Span) -> Option<Definition> {
    let next = file.symbols.partition_point(|it| it.name.start < span.start);
    let is_around = |&index: &usize| {
        let symbol = file.symbols.get(index).filter(|it| it.kind == Kind::Typedef);
        symbol.is_some_and(|it| it.extent.contains(span.start) && it.name != span)
    };
    let index = [next.wrapping_sub(1), next].into_iter().find(is_around)?;
    let extent = file.symbols[index].extent;
    let before = Span { end: span.start, ..extent }.of(&file.text);
    let after = Span { start: span.end, ..extent }.of(&file.text);
    let is_argument = before.matches('<').count() > before.matches('>').count();
    let after_arguments = after.rsplit('>').next().unwrap_or_default();
    let is_whole = !is_argument && !after_arguments.contains(['*', '&', '(', '[', ':']);
    (is_whole && matches!(file.language.name(), "c" | "cxx"))
        .then(|| Definition::of_symbol(file, index as u32))
}
