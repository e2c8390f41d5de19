//! What can be read from the text around a name, in any language.

use std::sync::Arc;

use fathom_syntax::Span;

use crate::{Definition, File, Result, Role, Session, bridges, cfamily, scoped, typed};

impl Session<'_> {
    /// The name that is written at `offset`.
    pub fn name_at(&self, file: &Arc<File>, offset: u32) -> Option<Span> {
        if let Some(compatible) = bridges::compatible_at(file, offset) {
            return Some(compatible);
        }
        let name = match cfamily::reads(file) {
            true => {
                let symbol = file.symbol_at(offset).and_then(|index| file.symbol(index));
                symbol.map(|symbol| symbol.name).or_else(|| file.identifier_at(offset))
            }
            false if typed::reads(file) => typed::name_at(file, offset),
            false => scoped::name_at(file, offset),
        };
        name.or_else(|| bridges::name_in_token(file, offset))
    }

    /// The names that are called in the body of `function`.
    pub fn calls_in(&self, function: &Definition) -> Vec<Span> {
        let (file, Some(symbol)) = (&function.file, function.symbol()) else { return Vec::new() };
        let body = Span { start: symbol.name.end, end: symbol.extent.end };
        let starts = fathom_text::words(body.of(&file.text)).map(|it| body.start + it.start as u32);
        let in_code = starts.filter(|&start| file.token_at(start).is_none());
        let mut names: Vec<_> = in_code.filter_map(|start| self.name_at(file, start)).collect();
        names.dedup();
        names.retain(|&name| self.role(file, name) == Role::Call);
        names
    }

    /// The derived type in whose base list the name at `base` stands.
    pub fn heir(&self, file: &Arc<File>, base: Span) -> Result<Option<Definition>> {
        if !cfamily::reads(file) {
            return self.checked(scoped::heir(self, file, base));
        }
        let class = file.around(base.start).find(|(_, it)| scoped::is_type(it.kind));
        Ok(class.map(|(index, _)| Definition::of_symbol(file, index)))
    }
}

/// Whether the call at `name` says whose method it means, as `Base::f()` and `super.f()` do, so that
/// it reaches no override.
pub fn names_its_class(file: &File, name: Span) -> bool {
    let before = file.text[..name.start as usize].trim_end();
    if cfamily::reads(file) {
        return before.ends_with("::");
    }
    let receiver = before.strip_suffix('.').or_else(|| before.strip_suffix("::"));
    let receiver = receiver.unwrap_or_default().trim_end().trim_end_matches("()");
    let word = receiver.rsplit(|it: char| !it.is_alphanumeric() && !"_$.".contains(it)).next();
    matches!(
        (word, file.language.name()),
        (Some("super"), _) | (Some("base"), "csharp") | (Some("parent"), "php")
    )
}
