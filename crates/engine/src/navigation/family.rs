//! Methods that override one another: the nearest, all below one, and the whole family.

use std::collections::VecDeque;

use fathom_resolve::{Definition, Entity, Result};
use fathom_syntax::{Kind, KindSet};
use foldhash::HashMap;

use super::navigator::Navigator;
use super::page::Page;
use super::scip::Symbol;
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
    /// One place for each member. Those that override nothing come first.
    pub(super) targets: Vec<Target>,
    pub(super) is_complete: bool,
}

/// One of the [`Family::targets`], as the search for uses takes it.
pub(super) struct FamilyMember {
    pub(super) definition: Definition,
    pub(super) is_certain: bool,
    /// What a SCIP index calls it.
    pub(super) symbol: Option<Symbol>,
}

impl Navigator<'_> {
    /// The nearest methods that `method` overrides. Those that it only may override go by name.
    pub(super) fn overridden(&self, method: &Definition) -> Result<Vec<(Definition, Certainty)>> {
        let session = self.files.session();
        let mut bases = session.overridden(method)?;
        if bases.is_empty() {
            bases = self.precise.implemented(&self.files, method)?;
        }
        let (bases, certainty) = match bases {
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
        Ok(Family { targets, is_complete })
    }

    pub(super) fn members_of(&self, family: &Family) -> Result<Vec<FamilyMember>> {
        let mut members = Vec::new();
        for Target { position, certainty, .. } in &family.targets {
            let file = self.files.open(&position.path)?;
            let offset = Page::new(&file).offset(position)?;
            let Some(index) = file.symbol_at(offset) else { continue };
            let is_certain = *certainty != Certainty::ByName;
            let symbol = self.precise.symbol_at(&file, offset)?.filter(|_| is_certain);
            let definition = Definition::of_symbol(&file, index);
            members.push(FamilyMember { definition, is_certain, symbol: symbol.map(|it| it.1) });
        }
        Ok(members)
    }

    /// The members with the name of `method` that can override. One that only may override it is
    /// linked to it by name. With a `base`, only those that override it.
    fn namesakes(
        &self,
        method: &Definition,
        base: Option<&Entity>,
        options: &Options,
    ) -> Result<(Vec<Method>, bool)> {
        let is_native = matches!(method.file.language.name(), "c" | "cxx");
        let kinds = KindSet::matching(|kind| match kind {
            Kind::Member | Kind::Constant | Kind::Typedef => !is_native,
            _ => matches!(kind, Kind::Function | Kind::Prototype),
        });
        let files = self.files.session().files_defining(method.name(), kinds)?;
        self.scan(files, options, |session, file| {
            let mut found = Vec::new();
            let symbols = file.symbols_named(method.name());
            let candidates = symbols.map(|(index, _)| Definition::of_symbol(file, index));
            for candidate in candidates.filter(Definition::can_override) {
                let mut above = session.overridden(&candidate)?;
                // A SCIP index does not tell the nearest from those further up.
                if base.is_none() || above.is_empty() {
                    above.extend(self.precise.implemented(&self.files, &candidate)?);
                }
                let mut bases = Vec::new();
                for base in above {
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
