//! The `[languages]` table.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fathom_syntax::Language;
use ignore::gitignore::Gitignore;
use serde::{Deserialize, Serialize};

use super::error::unknown;
use crate::walk::compile_globs;

/// The languages that files have in place of the detected ones, by glob.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct LanguageOverrides(BTreeMap<Glob, Named>);

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(try_from = "String")]
struct Glob(String);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "&str")]
struct Named(Language);

impl LanguageOverrides {
    /// Each glob with its language, the longest glob first.
    pub(crate) fn compile(&self) -> Result<Vec<(Gitignore, Language)>, ignore::Error> {
        let mut rules: Vec<_> = self.0.iter().collect();
        rules.sort_by_key(|(glob, _)| Reverse(glob.0.len()));
        rules.into_iter().map(|(glob, named)| Ok((glob.compile()?, named.0))).collect()
    }

    /// Text that differs between tables.
    pub(crate) fn description(&self) -> String {
        self.0.iter().map(|(glob, named)| format!("{:?} {}\n", glob.0, named.0.name())).collect()
    }
}

impl Glob {
    fn compile(&self) -> Result<Gitignore, ignore::Error> {
        compile_globs(std::slice::from_ref(&self.0))
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Glob, String> {
        let glob = Glob(text);
        match glob.compile().map_err(|error| error.to_string())?.num_ignores() {
            0 => {
                Err(format!("`{}` matches no file; for an exception, write a longer glob", glob.0))
            }
            _ => Ok(glob),
        }
    }
}

impl TryFrom<String> for Named {
    type Error = String;

    fn try_from(name: String) -> Result<Named, String> {
        let known = || Language::all().map(Language::name);
        Language::from_name(&name).map(Named).ok_or_else(|| unknown("language", &name, known()))
    }
}

impl From<Named> for &str {
    fn from(named: Named) -> Self {
        named.0.name()
    }
}
