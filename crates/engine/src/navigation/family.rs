//! Methods that override one another: the nearest, all below one, and the whole family.

use std::collections::VecDeque;
use std::sync::Arc;

use fathom_resolve::{self as resolve, Answer, Corpus, Definition, Entity, File, Result};
use fathom_syntax::{Kind, KindSet};
use foldhash::HashMap;

use super::navigator::{Navigator, Subject};
use super::page::Site;
use super::{Certainty, Options, Target};

/// A definition or a declaration of a method, with the nearest methods that it overrides.
type Method = ((Entity, Vec<(Entity, Certainty)>), Target);

/// Methods, each with how sure it is that it belongs. Overloads share a key.
#[derive(Default)]
pub(super) struct Methods(HashMap<String, Vec<(Entity, Certainty)>>);

impl Methods {
    pub(super) fn get(&self, method: &Entity) -> Option<Certainty> {
        let overloads = self.0.get(&method.qualified_name)?;
        overloads.iter().filter(|(known, _)| known.is(method)).map(|it| it.1).min()
    }

    /// False if it was there already, and at least as surely.
    fn insert(&mut self, method: &Entity, certainty: Certainty) -> bool {
        let is_news = self.get(method).is_none_or(|known| certainty < known);
        if is_news {
            let overloads = self.0.entry(method.qualified_name.clone()).or_default();
            overloads.push((method.clone(), certainty));
        }
        is_news
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The methods that must change together.
pub(super) struct Family {
    members: Methods,
    /// One place for each member. Those that override nothing come first.
    pub(super) targets: Vec<Target>,
    pub(super) is_complete: bool,
}

impl Navigator<'_> {
    /// The nearest methods that `method` overrides. Behind a missing base they go by name.
    pub(super) fn overridden(&self, method: &Definition) -> Result<Vec<(Definition, Certainty)>> {
        let session = self.files.session();
        let (bases, certainty) = match session.overridden(method)? {
            bases if bases.is_empty() => (session.possibly_overridden(method)?, Certainty::ByName),
            bases => (bases, Certainty::Resolved),
        };
        Ok(bases.into_iter().map(|base| (base, certainty)).collect())
    }

    /// The nearest methods that override `method`, by position.
    pub(super) fn overrides(
        &self,
        method: &Definition,
        options: &Options,
    ) -> Result<(Vec<Target>, bool)> {
        let entity = self.files.session().entity(method)?;
        let (found, is_complete) = self.namesakes(method, Some(&entity), options)?;
        let overriding = found.into_iter().filter_map(|((own, bases), target)| {
            let certainty = bases.iter().filter(|it| it.0.is(&entity)).map(|it| it.1).min()?;
            Some(((own, bases), Target { certainty, ..target }))
        });
        let distinct = one_place_each(overriding.collect());
        Ok((distinct.into_iter().map(|(_, target)| target).collect(), is_complete))
    }

    /// The definitions that override `method` at any depth.
    pub(super) fn implementations(
        &self,
        method: &Definition,
        options: &Options,
    ) -> Result<(Vec<Target>, bool)> {
        let (found, is_complete) = self.namesakes(method, None, options)?;
        let members = connected(&self.files.session().entity(method)?, &found, false);
        let definitions = among(&members, found).filter(|(_, target)| !target.is_declaration);
        Ok((definitions.map(|(_, target)| target).collect(), is_complete))
    }

    /// The methods that `method` overrides at any height.
    pub(super) fn ancestors(&self, method: &Definition) -> Result<Methods> {
        let (mut ancestors, mut pending) = (Methods::default(), self.overridden(method)?);
        while let Some((base, certainty)) = pending.pop() {
            if ancestors.insert(&self.files.session().entity(&base)?, certainty) {
                let above = self.overridden(&base)?.into_iter();
                pending.extend(above.map(|(base, own)| (base, own.max(certainty))));
            }
        }
        Ok(ancestors)
    }

    /// All that is linked to `method` by overriding, upwards or downwards. So it holds both roots
    /// of a method that implements two interfaces.
    pub(super) fn family(&self, method: &Definition, options: &Options) -> Result<Family> {
        // A missing base may derive from any class above, so its heirs are sought from the top.
        let mut chain = vec![method.clone()];
        let mut top = method.clone();
        while let Some((base, _)) =
            self.overridden(&top)?.into_iter().find(|(base, _)| !chain.contains(base))
        {
            chain.push(base.clone());
            top = base;
        }
        let (found, is_complete) = self.namesakes(&top, None, &options.unlimited())?;
        let members = connected(&self.files.session().entity(method)?, &found, true);
        let mut methods = one_place_each(among(&members, found).collect());
        methods.sort_by_key(|((_, bases), target)| (target.certainty, !bases.is_empty()));
        let targets = methods.into_iter().map(|(_, target)| target).collect();
        Ok(Family { members, targets, is_complete })
    }

    /// A subject whose uses are all the places with the name of `method`.
    pub(super) fn any_namesake(method: &Definition) -> Subject {
        Subject {
            file: Arc::clone(&method.file),
            name: method.name().to_owned(),
            answer: Answer::default(),
            certainty: Certainty::ByName,
            symbol: None,
        }
    }

    /// Those of `sites` that stand, or may stand, for a member of `family`.
    pub(super) fn of_family(
        &self,
        family: &Family,
        file: &Arc<File>,
        sites: Vec<Site>,
    ) -> Result<Vec<Site>> {
        let session = self.files.session();
        let spans: Vec<_> = sites.iter().map(|site| site.span).collect();
        let mut kept = Vec::new();
        for (site, answer) in sites.into_iter().zip(session.resolve(file, &spans)?) {
            let mut certainties = Vec::new();
            if answer.certainty == resolve::Certainty::ByName {
                certainties.push(Certainty::ByName);
            } else {
                for target in &answer.targets {
                    certainties.extend(family.members.get(&session.entity(target)?));
                }
            }
            let best = Certainty::of(answer.certainty == resolve::Certainty::Resolved);
            let certainty = certainties.into_iter().min().map(|it| it.max(best));
            kept.extend(certainty.map(|certainty| Site { certainty, ..site }));
        }
        Ok(kept)
    }

    /// The functions with the name of `method`. One that may override it behind a missing base is
    /// linked to it by name. With a `base`, only those that override it.
    fn namesakes(
        &self,
        method: &Definition,
        base: Option<&Entity>,
        options: &Options,
    ) -> Result<(Vec<Method>, bool)> {
        let kinds = KindSet::matching(|kind| matches!(kind, Kind::Function | Kind::Prototype));
        let files = self.files.defining(method.name(), kinds)?;
        self.scan(files, options, |session, file| {
            let mut found = Vec::new();
            let symbols = file.symbols_named(method.name());
            for (index, _) in symbols.filter(|(_, symbol)| kinds.contains(symbol.kind)) {
                let candidate = Definition::of_symbol(file, index);
                let mut bases = Vec::new();
                for base in session.overridden(&candidate)? {
                    bases.push((session.entity(&base)?, Certainty::Resolved));
                }
                if bases.is_empty() && session.may_override(&candidate, method)? {
                    bases.push((session.entity(method)?, Certainty::ByName));
                }
                if base.is_none_or(|base| bases.iter().any(|it| it.0.is(base))) {
                    let target = self.target(&candidate, Certainty::Resolved)?;
                    found.push(((session.entity(&candidate)?, bases), target));
                }
            }
            Ok(found)
        })
    }
}

/// `start` and the methods that override it at any depth; if it `climbs`, their bases too.
fn connected(start: &Entity, methods: &[Method], climbs: bool) -> Methods {
    let mut links: HashMap<&str, Vec<(&Entity, &Entity, Certainty)>> = HashMap::default();
    for ((own, bases), _) in methods {
        for (base, certainty) in bases {
            links.entry(&base.qualified_name).or_default().push((base, own, *certainty));
            if climbs {
                links.entry(&own.qualified_name).or_default().push((own, base, *certainty));
            }
        }
    }
    let (mut members, mut queue) = (Methods::default(), VecDeque::new());
    queue.push_back((start, Certainty::Resolved));
    while let Some((method, certainty)) = queue.pop_front() {
        if members.insert(method, certainty) {
            let alike = links.get(method.qualified_name.as_str()).into_iter().flatten();
            let own = alike.filter(|(from, ..)| from.is(method));
            queue.extend(own.map(|&(_, to, link)| (to, link.max(certainty))));
        }
    }
    members
}

/// Those of `methods` that are `members`, each with the certainty of that.
fn among(members: &Methods, methods: Vec<Method>) -> impl Iterator<Item = Method> {
    methods.into_iter().filter_map(|(key, target)| {
        let certainty = members.get(&key.0)?;
        Some((key, Target { certainty, ..target }))
    })
}

/// Lists a method that is declared in its class and defined outside once, and sorts by position.
fn one_place_each(mut methods: Vec<Method>) -> Vec<Method> {
    methods.sort_by_key(|(_, target)| target.is_declaration);
    let mut seen = foldhash::HashSet::default();
    methods.retain(|((entity, _), _)| seen.insert(entity.clone()));
    methods.sort_by(|a, b| a.1.position.cmp(&b.1.position));
    methods
}
