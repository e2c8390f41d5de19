//! The steps of the search: what a function calls, and what calls it.

use std::sync::Arc;

use fathom_resolve::{self as resolve, Corpus, Definition, File, Result, Role, names_its_class};
use fathom_syntax::{Kind, KindSet, Span};

use super::graph::{Graph, Side};
use crate::navigation::describing::Caller;
use crate::navigation::family::Methods;
use crate::navigation::hits::Hit;
use crate::navigation::navigator::{Subject, is_function};
use crate::navigation::page::{Page, Site};
use crate::navigation::related::{is_pointer, likeliest_callee};
use crate::navigation::{Certainty, Position, Relative, Target, Use, Via};

pub(super) enum Work {
    /// Finds the calls in a function.
    Body(Position),
    /// Finds what the name at `call` may reach, besides what it stands for.
    Indirect { caller: Position, call: Span },
    /// Finds the callers of a function.
    Callers { function: Position, stage: Stage },
}

/// Callers may be dear, so their cost is found out in stages, after each of which they queue again.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Stage {
    /// Counts the files with the name.
    Count,
    /// Lists the files with any call, and reads those that the other side has reached.
    Probe,
    /// Reads them all.
    Read,
}

impl Work {
    pub(super) fn callers_of(function: Position) -> Work {
        Work::Callers { function, stage: Stage::Count }
    }
}

impl Graph<'_> {
    /// Gives about how many files it read.
    pub(super) fn run(&mut self, work: Work) -> Result<usize> {
        match work {
            Work::Body(function) => self.body(&function),
            Work::Indirect { caller, call } => self.indirect(&caller, call),
            Work::Callers { function, stage } => self.callers(function, stage),
        }
    }

    fn definition_at(&self, position: &Position) -> Result<Option<Definition>> {
        let file = self.navigator.files.open(&position.path)?;
        let index = file.symbol_at(Page::new(&file).offset(position)?);
        Ok(index.map(|index| Definition::of_symbol(&file, index)))
    }

    fn body(&mut self, position: &Position) -> Result<usize> {
        let Some(function) = self.definition_at(position)? else { return Ok(1) };
        let (navigator, file, page) = (self.navigator, &function.file, Page::new(&function.file));
        let calls = navigator.files.session().calls_in(&function);
        for &span in &calls {
            if self.options.cancellation.is_cancelled() {
                self.is_whole = false;
                break;
            }
            let Some(subject) = navigator.subject_at(file, span.start)? else { continue };
            let Some(callee) = likeliest_callee(&subject) else { continue };
            let indirect = Work::Indirect { caller: position.clone(), call: span };
            if subject.certainty == Certainty::ByName {
                self.postpone(indirect);
                continue;
            }
            let call = page.describe(Site::call(span, subject.certainty));
            let target = navigator.target(callee, subject.certainty)?;
            let is_method = is_function(callee) && target.qualified_name != target.name;
            if (is_pointer(callee) || (is_method && !names_its_class(file, span)))
                && self.followed.insert(target.position.clone())
            {
                let files = match is_method {
                    true => navigator
                        .files
                        .session()
                        .files_defining(&target.name, KindSet::matching(|_| true))?,
                    false => navigator.files.session().files_using(&target.name)?,
                };
                self.push(files.len(), indirect);
            }
            self.call(position, &call, target);
            self.call_each(position, &call, &subject)?;
        }
        Ok(1 + calls.len())
    }

    fn call(&mut self, caller: &Position, call: &Use, target: Target) {
        let call = Use { certainty: call.certainty.max(target.certainty), ..call.clone() };
        self.reach(Side::Forward, caller, Relative { target, calls: vec![call] });
    }

    /// Reaches each body that `subject` may stand for, such as those of all architectures.
    fn call_each(&mut self, caller: &Position, call: &Use, subject: &Subject) -> Result<()> {
        let targets = subject.answer.targets.iter();
        for body in targets.filter(|it| matches!(it.kind(), Kind::Function | Kind::Macro)) {
            self.call(caller, call, self.navigator.target(body, subject.certainty)?);
        }
        Ok(())
    }

    fn indirect(&mut self, caller: &Position, span: Span) -> Result<usize> {
        let (navigator, file) = (self.navigator, self.navigator.files.open(&caller.path)?);
        let Some(subject) = navigator.subject_at(&file, span.start)? else { return Ok(1) };
        let Some(callee) = likeliest_callee(&subject) else { return Ok(1) };
        let mut call = Page::new(&file).describe(Site::call(span, subject.certainty));
        if is_pointer(callee) {
            let (found, is_whole) = navigator.pointees(&subject, span, self.options)?;
            self.is_whole &= is_whole;
            found.into_iter().for_each(|callee| self.reach(Side::Forward, caller, callee));
            return Ok(1 + navigator.files.using(callee.name())?.len());
        }
        if subject.certainty == Certainty::ByName {
            self.call_each(caller, &call, &subject)?;
            return Ok(1 + subject.answer.targets.len());
        }
        let (found, is_whole) = navigator.implementations(callee, self.options)?;
        self.is_whole &= is_whole;
        let member = navigator.files.session().entity(callee)?.qualified_name;
        call.via = Some(Via { member, table: None });
        found.into_iter().for_each(|target| self.call(caller, &call, target));
        Ok(1 + navigator.files.defining(callee.name(), KindSet::matching(|_| true))?.len())
    }

    fn callers(&mut self, function: Position, stage: Stage) -> Result<usize> {
        let navigator = self.navigator;
        let Some(subject) = navigator.subject_if_any(&function)? else { return Ok(1) };
        if stage == Stage::Count {
            let cost = navigator.files.using(&subject.name)?.len();
            self.push(cost, Work::Callers { function, stage: Stage::Probe });
            return Ok(1);
        }
        let Some((search, mut files)) = navigator.prepare(&subject, self.options)? else {
            self.is_whole = false;
            return Ok(1);
        };
        let mut cost = 1;
        if stage == Stage::Probe {
            self.push(
                files.len(),
                Work::Callers { function: function.clone(), stage: Stage::Read },
            );
            files.retain(|file| self.forward_files.contains(file));
            cost += navigator.files.using(&subject.name)?.len();
        }
        cost += files.len();
        let method = subject.definition().filter(|it| is_function(it));
        let ancestors = method.map(|it| navigator.ancestors(it)).transpose()?.unwrap_or_default();
        let digest = |file: &Arc<File>, mut sites: Vec<Site>| {
            self.mark_virtual_calls(file, &mut sites, &ancestors)?;
            Ok(Hit::all_in(file, sites))
        };
        let (hits, is_whole) =
            navigator.sites_in(files, &subject, &search, self.options, digest)?;
        let calls = Caller::calls_among(&hits);
        let (found, has_room) =
            navigator.describe_callers(&Caller::all_of(&calls), self.options)?;
        self.is_whole &= is_whole && has_room;
        found.into_iter().for_each(|caller| self.reach(Side::Backward, &function, caller));
        Ok(cost)
    }

    /// Among the uses of an override, the calls of its `ancestors` go by name. Yet they are sure
    /// links of a chain.
    fn mark_virtual_calls(
        &self,
        file: &Arc<File>,
        sites: &mut [Site],
        ancestors: &Methods,
    ) -> Result<()> {
        let is_open = |site: &&mut Site| {
            site.role == Role::Call
                && site.certainty == Certainty::ByName
                && !names_its_class(file, site.span)
        };
        let open: Vec<_> = sites.iter_mut().filter(is_open).collect();
        if open.is_empty() || ancestors.is_empty() {
            return Ok(());
        }
        let session = self.navigator.files.session();
        let spans: Vec<_> = open.iter().map(|site| site.span).collect();
        for (site, answer) in open.into_iter().zip(session.resolve(file, &spans)?) {
            let is_resolved = answer.certainty == resolve::Certainty::Resolved;
            let Some(called) = answer.targets.first().filter(|_| is_resolved) else { continue };
            let called = session.entity(called)?;
            if let Some(certainty) = ancestors.get(&called) {
                site.certainty = certainty;
                let via = resolve::Via { member: called.qualified_name, table: None };
                site.via = Some(Box::new(via));
            }
        }
        Ok(())
    }
}
