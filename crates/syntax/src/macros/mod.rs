//! The macros of the C family whose calls define or write something.

mod builtin;
mod template;
pub(crate) mod writing;

use std::borrow::Cow;

use crate::Kind;
pub(crate) use template::NameTemplate;

/// The shape that a call must have, for macro names that other projects use for something else.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum CallShape {
    Any,
    /// Exactly this many arguments.
    Arity(usize),
    /// A body follows.
    Body,
    /// A body follows, and after the name come a type and a name for each parameter.
    BodyWithPairs,
}

/// What the calls of some macros define.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct MacroRule {
    /// Macro name globs, separated by spaces, as are `templates`.
    globs: Cow<'static, str>,
    templates: Cow<'static, str>,
    pub(crate) kind: Kind,
    pub(crate) form: CallShape,
}

impl MacroRule {
    /// Calls of the macros that `glob` matches define one symbol for each of `templates`, in which
    /// `$1` stands for the first argument. The first symbol holds the body, if one follows.
    pub fn new(glob: &str, templates: &[String], kind: Kind) -> Result<MacroRule, String> {
        check_glob(glob)?;
        templates.iter().try_for_each(|template| NameTemplate(template).check())?;
        let (globs, templates) = (glob.to_owned().into(), templates.join(" ").into());
        Ok(MacroRule { globs, templates, kind, form: CallShape::Any })
    }

    pub(crate) fn templates(&self) -> impl DoubleEndedIterator<Item = NameTemplate<'_>> {
        self.templates.split_whitespace().map(NameTemplate)
    }
}

/// The user's rules and the built-in ones.
#[derive(Debug)]
pub(crate) struct Macros {
    own: Vec<MacroRule>,
    /// Each built-in glob, sorted by its first two bytes, which are never wildcards.
    builtin: Vec<(&'static [u8], &'static MacroRule)>,
    /// For each first byte of a built-in glob, a bitmap of the second bytes. Every call in every
    /// file is looked up, and this rejects nearly all.
    openings: [u128; 128],
}

impl Default for Macros {
    fn default() -> Macros {
        Macros::new(Vec::new())
    }
}

impl Macros {
    pub(crate) fn new(own: Vec<MacroRule>) -> Macros {
        let globs = |rule: &'static MacroRule| {
            rule.globs.split(' ').map(move |glob| (glob.as_bytes(), rule))
        };
        let mut builtin: Vec<_> = builtin::RULES.iter().flat_map(globs).collect();
        builtin.sort_by_key(|(glob, _)| opening(glob));
        let mut openings = [0; 128];
        for (first, second) in builtin.iter().map(|(glob, _)| opening(glob)) {
            openings[first] |= 1 << second;
        }
        Macros { own, builtin, openings }
    }

    /// A prefilter: false for most names that have no rule, and never for one that has.
    #[inline]
    pub(crate) fn may_know(&self, name: &[u8]) -> bool {
        let (first, second) = opening(name);
        self.openings[first] >> second & 1 != 0 || !self.own.is_empty()
    }

    /// The rules for the macro called `name`, the user's first.
    pub(crate) fn rules_for(&self, name: &[u8]) -> impl Iterator<Item = &MacroRule> {
        let start = self.builtin.partition_point(|(glob, _)| opening(glob) < opening(name));
        let builtin: &[(&[u8], &MacroRule)] = &self.builtin[start..];
        let builtin =
            builtin.iter().copied().take_while(|(glob, _)| opening(glob) == opening(name));
        let own = self.own.iter().map(|rule| (rule.globs.as_bytes(), rule));
        own.chain(builtin).filter(|(glob, _)| matches(glob, name)).map(|(_, rule)| rule)
    }

    /// The user's rules as text, which differs whenever they may give different symbols.
    pub(crate) fn description(&self) -> String {
        let line =
            |rule: &MacroRule| format!("{} {} {}\n", rule.globs, rule.kind.name(), rule.templates);
        self.own.iter().map(line).collect()
    }
}

fn check_glob(glob: &str) -> Result<(), String> {
    if glob.is_empty() || !glob.chars().all(|c| c.is_alphanumeric() || "_*?".contains(c)) {
        return Err(format!("`{glob}` is no macro name; write letters, digits, `_`, `*` and `?`"));
    }
    Ok(())
}

#[inline]
fn opening(name: &[u8]) -> (usize, usize) {
    let slot = |at: usize| usize::from(name.get(at).map_or(0, |byte| byte % 128));
    (slot(0), slot(1))
}

fn matches(mut glob: &[u8], mut name: &[u8]) -> bool {
    // The backtracking point of the latest `*`.
    let mut retry = None;
    loop {
        (glob, name) = match (glob, name, retry) {
            ([b'*', after @ ..], _, _) => {
                retry = name.get(1..).map(|later| (glob, later));
                (after, name)
            }
            ([], [], _) => return true,
            ([wanted, after @ ..], [found, later @ ..], _)
                if wanted == found || *wanted == b'?' =>
            {
                (after, later)
            }
            (_, _, Some(retry)) => retry,
            (_, _, None) => return false,
        };
    }
}
