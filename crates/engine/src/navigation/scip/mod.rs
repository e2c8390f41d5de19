//! Answers from imported SCIP indexes. A document speaks only for a file that the caller may see,
//! and only while that has the text which it was made from.

mod fitting;
mod import;
mod keeping;
mod placing;

use std::sync::Arc;

use fathom_resolve::{Definition, DefinitionSite, File, FileId, Result, Role, Session};
use fathom_store::Stamp;
use fathom_syntax::{Kind, Span};
use scip::types::SymbolRole;

use super::Certainty;
use super::corpus::Files;
use super::page::Site;
use crate::Snapshot;
use crate::scip_store::{Description, Document, Holders, Key, Occurrence, Store, digest};

pub(super) use import::import;

#[derive(Clone)]
pub(super) struct Symbol {
    name: String,
    /// The file that it is local to.
    home: Option<FileId>,
    /// The symbols whose calls may reach it.
    implemented: Vec<String>,
}

impl Symbol {
    /// As far as the end of its name tells.
    pub(super) fn kind(&self) -> Kind {
        match self.name.chars().next_back() {
            _ if self.home.is_some() => Kind::Local,
            _ if self.name.ends_with(").") => Kind::Function,
            Some('#') => Kind::Class,
            Some('/') => Kind::Namespace,
            Some('!') => Kind::Macro,
            Some(')' | ']') => Kind::Parameter,
            _ => Kind::Variable,
        }
    }
}

pub(super) struct Precise(Option<Arc<Store>>);

impl Precise {
    pub(super) fn of(snapshot: &Snapshot) -> Result<Precise> {
        let Some(folder) = &keeping::folder(&snapshot.shared.history.storage)? else {
            return Ok(Precise(None));
        };
        let Ok(metadata) = std::fs::metadata(Store::path(folder)) else { return Ok(Precise(None)) };
        let mut opened = snapshot.shared.scip.lock();
        if opened.as_ref().is_none_or(|store| store.table.stamp() != Stamp::of(&metadata)) {
            *opened = Some(Arc::new(Store::open(folder)?));
        }
        Ok(Precise(opened.clone()))
    }

    /// Changes with each import.
    pub(super) fn stamp(&self) -> Option<Stamp> {
        self.0.as_ref().map(|store| store.table.stamp())
    }

    pub(super) fn verify(&self) -> Result<()> {
        self.0.as_deref().map_or(Ok(()), Store::verify)
    }

    fn get<T: serde::de::DeserializeOwned>(&self, key: Key<'_>) -> Result<Option<T>> {
        self.0.as_ref().map_or(Ok(None), |store| store.get(key))
    }

    fn document(&self, file: &File) -> Result<Option<Document>> {
        let document: Option<Document> = self.get(Key::Document(&file.path))?;
        Ok(document.filter(|document| document.digest == digest(&file.text)))
    }

    /// The narrowest occurrence at `offset`.
    pub(super) fn symbol_at(&self, file: &File, offset: u32) -> Result<Option<(Span, Symbol)>> {
        let Some(document) = self.document(file)? else { return Ok(None) };
        let covering = document.occurrences.iter().copied().filter(|it| it.span().contains(offset));
        // Of `{ x }`, which defines a field and reads a variable, the reading leads further.
        let narrowest = covering.min_by_key(|it| (it.span().range().len(), it.introduces()));
        Ok(narrowest.map(|occurrence| {
            let name = document.symbol(occurrence).to_owned();
            let home = scip::symbol::is_local_symbol(&name).then_some(file.id);
            (occurrence.span(), Symbol { name, home, implemented: Vec::new() })
        }))
    }

    /// Where `symbol` is defined and then where it is declared, with the place `asked` at last.
    /// It learns from there what it implements.
    pub(super) fn definitions(
        &self,
        files: &Files<'_>,
        symbol: &mut Symbol,
        asked: (FileId, Span),
    ) -> Result<Vec<Definition>> {
        let holders = match symbol.home {
            Some(home) => vec![home],
            None => visible(files, self.holders_of(&symbol.name)?.introducing),
        };
        let mut found = Vec::new();
        for id in holders {
            let file = files.session().file(id)?;
            let Some(document) = self.document(&file)? else { continue };
            for occurrence in document.occurrences_of(&symbol.name).filter(|it| it.introduces()) {
                let description = document.symbols.get(occurrence.2);
                symbol
                    .implemented
                    .extend(description.into_iter().flat_map(|it| it.implemented.clone()));
                let definition = definition_at(&file, occurrence.span());
                let is_declaration = occurrence.has(SymbolRole::ForwardDefinition)
                    || definition.kind().is_declaration();
                found.push(((id, occurrence.span()) == asked, is_declaration, definition));
            }
        }
        found.sort_by_key(|&(is_asked, is_declaration, _)| (is_asked, is_declaration));
        Ok(found.into_iter().map(|(.., definition)| definition).collect())
    }

    /// The members in view that `member` is said to implement.
    pub(super) fn implemented(
        &self,
        files: &Files<'_>,
        member: &Definition,
    ) -> Result<Vec<Definition>> {
        let symbol = self.symbol_at(&member.file, member.span().start)?.map(|(_, symbol)| symbol);
        let mut found = Vec::new();
        for name in self.description(member, symbol.as_ref())?.implemented {
            let home = scip::symbol::is_local_symbol(&name).then_some(member.file.id);
            let mut base = Symbol { name, home, implemented: Vec::new() };
            let places = self.definitions(files, &mut base, (member.file.id, member.span()))?;
            found.extend(places.into_iter().next());
        }
        Ok(found)
    }

    /// Whether no document in view defines or declares it, as with a library's.
    pub(super) fn is_external(&self, files: &Files<'_>, symbol: &Symbol) -> Result<bool> {
        let introducing = self.holders_of(&symbol.name)?.introducing;
        Ok(symbol.home.is_none() && !introducing.iter().any(|path| files.admits(path)))
    }

    fn holders_of(&self, symbol: &str) -> Result<Holders> {
        Ok(self.get(Key::Holders(symbol))?.unwrap_or_default())
    }

    /// The files in which `symbol` occurred.
    pub(super) fn holders(&self, files: &Files<'_>, symbol: &Symbol) -> Result<Vec<FileId>> {
        let Holders { introducing, others } = self.holders_of(&symbol.name)?;
        Ok([visible(files, introducing), visible(files, others), symbol.home.into_iter().collect()]
            .concat())
    }

    /// Replaces what the resolver found in `file` by what its document says, wherever it says any.
    /// If one of the sought `symbols` is not known, the document only adds to what was found.
    pub(super) fn correct(
        &self,
        session: &Session<'_>,
        file: &Arc<File>,
        symbols: &[Option<&Symbol>],
        sites: &mut Vec<Site>,
    ) -> Result<()> {
        let known = Vec::from_iter(symbols.iter().flatten());
        let document = if known.is_empty() { None } else { self.document(file)? };
        let Some(document) = document else { return Ok(()) };
        let occurrences = &document.occurrences;
        // A document knows which member is called, and not which functions that holds.
        sites.retain(|site| {
            known.len() < symbols.len()
                || site.via.is_some()
                || occurrences.binary_search_by_key(&site.span, |it| it.span()).is_err()
        });
        let in_reach = || known.iter().filter(|it| it.home.is_none_or(|home| home == file.id));
        for &occurrence in occurrences.iter().filter(|it| it.0 < it.1) {
            let (span, name) = (occurrence.span(), document.symbol(occurrence));
            if in_reach().any(|it| it.name == name) {
                sites.push(Site::new(span, role(session, file, occurrence), Certainty::Precise));
            } else if in_reach().flat_map(|it| &it.implemented).any(|it| it == name)
                && !occurrence.introduces()
            {
                sites.push(Site::new(span, role(session, file, occurrence), Certainty::ByName));
            }
        }
        sites.sort_by_key(|site| (site.span, site.certainty));
        sites.dedup_by_key(|site| site.span);
        Ok(())
    }

    /// What the document of `definition` says about `symbol`.
    pub(super) fn description(
        &self,
        definition: &Definition,
        symbol: Option<&Symbol>,
    ) -> Result<Description> {
        let Some(symbol) = symbol else { return Ok(Description::default()) };
        let symbols = self.document(&definition.file)?.unwrap_or_default().symbols;
        Ok(symbols.into_iter().find(|it| it.name == symbol.name).unwrap_or_default())
    }
}

fn visible(files: &Files<'_>, paths: Vec<String>) -> Vec<FileId> {
    paths.iter().filter_map(|path| files.find(path)).collect()
}

fn definition_at(file: &Arc<File>, span: Span) -> Definition {
    let place = match file.symbol_at(span.start) {
        _ if span.start == span.end => DefinitionSite::File,
        Some(index) => DefinitionSite::Symbol(index),
        None => DefinitionSite::Parameter(span),
    };
    Definition { file: Arc::clone(file), place }
}

/// Few indexers tell calls and writes from other uses, so the text decides where they do not.
fn role(session: &Session<'_>, file: &Arc<File>, occurrence: Occurrence) -> Role {
    match session.role(file, occurrence.span()) {
        Role::Declaration => Role::Declaration,
        _ if occurrence.has(SymbolRole::ForwardDefinition) => Role::Declaration,
        _ if occurrence.has(SymbolRole::Definition) => Role::Definition,
        _ if occurrence.has(SymbolRole::WriteAccess) => Role::Write,
        Role::Definition => Role::Other,
        role => role,
    }
}
