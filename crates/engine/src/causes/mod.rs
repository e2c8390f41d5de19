//! Why a query finds nothing.
//!
//! Each suspected cause is a [`Guess`] at what was meant. A guess is searched for, in the caller's
//! own view, and given only if it finds something. So a cause can neither mislead nor tell of a
//! hidden project.

mod filters;
mod rewrite;
mod syntax;
mod words;

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::{ErrorKind, Field, Order, Query, Result, SearchOptions, Snapshot};

const MOST_CAUSES: usize = 5;
const MOST_TRIALS: usize = 24;
/// How often one trial may ask whether to stop, which a search does for each chunk that it reads.
/// Unlike a time limit, this gives a busy machine the same causes.
const MOST_STEPS: usize = 500;

/// What narrows a search besides the text of its query, as the controls of a form do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FormFilters {
    /// The chosen projects, whether they exist or not. `None` is all of them.
    pub projects: Option<Vec<String>>,
    /// Further terms that a hit must meet, each after its name for people: `("the language C",
    /// "type:c")`.
    pub terms: Vec<(String, String)>,
}

/// The sorts of reason why a query finds nothing.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum CauseKind {
    /// A field's name is nearly right, as in `def:` or `Defs:`.
    FieldName,
    /// A regex is typed where it is read as words.
    Regex,
    /// A glob is typed where a regex is expected.
    Glob,
    /// A hole of a pattern is written as another tool has it.
    Hole,
    /// The caller has no project of that name.
    UnknownProject,
    /// The matches lie in other projects.
    Project,
    /// A filter or a negated term rules out all the matches.
    Filter,
    /// The text is written in another case.
    Case,
    /// A word is misspelt.
    Spelling,
    /// A word occurs only within longer ones.
    PartOfWord,
    /// A name occurs, though not as the definition or identifier that was asked for.
    Role,
    /// No file or line holds all the terms.
    Terms,
}

impl CauseKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            CauseKind::FieldName => "field_name",
            CauseKind::Regex => "regex",
            CauseKind::Glob => "glob",
            CauseKind::Hole => "hole",
            CauseKind::UnknownProject => "unknown_project",
            CauseKind::Project => "project",
            CauseKind::Filter => "filter",
            CauseKind::Case => "case",
            CauseKind::Spelling => "spelling",
            CauseKind::PartOfWord => "part_of_word",
            CauseKind::Role => "role",
            CauseKind::Terms => "terms",
        }
    }
}

/// A reason why a query finds nothing, with a corrected search that does find something.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct EmptyCause {
    /// Which sort of reason it is.
    pub kind: CauseKind,
    /// The reason, as a sentence. It may quote the query, so it is text and never markup.
    pub message: String,
    /// The corrected query, without [`FormFilters::terms`].
    pub query: String,
    /// Whether the corrected search is in all projects, and not in [`FormFilters::projects`].
    pub drops_projects: bool,
    /// The places in [`FormFilters::terms`] of those that the corrected search goes without.
    pub dropped_terms: Vec<usize>,
    /// How many files the corrected search finds; never zero.
    pub files: usize,
    /// False if it may find more files than that, since not all were tried.
    pub is_complete: bool,
}

/// A corrected search that has not been tried yet.
#[derive(Clone)]
struct Guess {
    kind: CauseKind,
    message: String,
    query: String,
    drops_projects: bool,
    dropped_terms: Vec<usize>,
}

impl Guess {
    fn new(kind: CauseKind, message: impl Into<String>, query: String) -> Guess {
        let message = message.into();
        Guess { kind, message, query, drops_projects: false, dropped_terms: Vec::new() }
    }
}

/// Tries guesses, and keeps those that find something.
struct Trials<'a> {
    snapshot: &'a Snapshot,
    form: &'a FormFilters,
    options: &'a SearchOptions,
    tried: HashSet<(String, bool, Vec<usize>)>,
    causes: Vec<EmptyCause>,
}

impl Trials<'_> {
    fn is_over(&self) -> bool {
        self.causes.len() >= MOST_CAUSES
            || self.tried.len() >= MOST_TRIALS
            || self.options.cancellation.is_cancelled()
    }

    /// Whether any of `guesses` finds something.
    fn try_all(&mut self, guesses: impl IntoIterator<Item = Guess>) -> Result<bool> {
        use ErrorKind::{Invalid, Query, Stopped};
        let before = self.causes.len();
        for guess in guesses {
            let search = (guess.query.clone(), guess.drops_projects, guess.dropped_terms.clone());
            if self.is_over() || !self.tried.insert(search) {
                continue;
            }
            match self.count(&guess) {
                Ok((0, _)) => {}
                Ok((files, is_complete)) => {
                    let Guess { kind, message, query, drops_projects, dropped_terms } = guess;
                    self.causes.push(EmptyCause {
                        kind,
                        message,
                        query,
                        drops_projects,
                        dropped_terms,
                        files,
                        is_complete,
                    });
                }
                Err(error) if matches!(error.kind(), Query | Invalid | Stopped) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.causes.len() > before)
    }

    /// Tries `guesses` until one finds something.
    fn try_first(&mut self, guesses: impl IntoIterator<Item = Guess>) -> Result<bool> {
        for guess in guesses {
            if self.try_all([guess])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn count(&self, guess: &Guess) -> Result<(usize, bool)> {
        let kept = self.form.terms.iter().enumerate();
        let kept = kept.filter(|(place, _)| !guess.dropped_terms.contains(place));
        let texts = [&guess.query].into_iter().chain(kept.map(|(_, (_, term))| term));
        let query = Query::from_fields(&texts.map(|it| (Field::Full, &**it)).collect::<Vec<_>>())?;
        let view = match self.form.projects.as_ref().filter(|_| !guess.drops_projects) {
            Some(projects) => self.snapshot.only_projects(projects),
            None => self.snapshot.clone(),
        };
        let (steps, request) = (AtomicUsize::new(0), self.options.cancellation.clone());
        let is_spent = move || steps.fetch_add(1, Relaxed) > MOST_STEPS || request.is_cancelled();
        let mut options = self.options.clone();
        options.order = Order::Path;
        options.cancellation = crate::CancellationToken::when(is_spent);
        let matches = view.search(&query, &options)?;
        Ok((matches.total(), matches.is_complete()))
    }

    /// Tries what is wrong with the words of `query`, each guess as `adapt` makes it.
    fn try_words(&mut self, query: &Query, adapt: impl Fn(Guess) -> Guess) -> Result<()> {
        if self.is_over() {
            return Ok(());
        }
        let missing = words::Missing::in_query(self.snapshot, query, self.options)?;
        if self.try_first(missing.in_other_case().into_iter().map(&adapt))? {
            return Ok(());
        }
        self.try_all(missing.in_any_role().map(&adapt))?;
        self.try_all(missing.respelt()?.into_iter().map(&adapt))?;
        self.try_first(missing.within_words().into_iter().map(&adapt)).map(drop)
    }

    fn run(&mut self, query: &Query) -> Result<()> {
        let (snapshot, form) = (self.snapshot, self.form);
        if self.try_first(syntax::misread(query))? {
            return Ok(());
        }
        self.try_all(filters::each_dropped(snapshot, query, form))?;
        self.try_words(query, |guess| guess)?;
        // Two things may be wrong at once.
        if self.causes.is_empty()
            && let Some(unfiltered) = filters::all_dropped(query, form)
            && !self.try_all([unfiltered.clone()])?
            && let Ok(rest) = Query::parse(&unfiltered.query)
        {
            let adapt = |guess: Guess| Guess {
                message: format!("{} A filter rules out the matches too.", guess.message),
                kind: guess.kind,
                query: guess.query,
                ..unfiltered.clone()
            };
            if !self.try_first(syntax::misread(&rest).into_iter().map(adapt))? {
                self.try_words(&rest, adapt)?;
            }
        }
        if self.causes.is_empty() && !self.try_all(filters::on_any_lines(query))? {
            self.try_all(filters::fewer_terms(query))?;
        }
        Ok(())
    }
}

impl Snapshot {
    /// Why `query`, narrowed by `form`, finds nothing; the likeliest cause first. This view is all
    /// that the caller may see, and not only the chosen projects.
    ///
    /// Causes are advice, so few are tried, and none once the search is cancelled.
    pub fn causes(
        &self,
        query: &Query,
        form: &FormFilters,
        options: &SearchOptions,
    ) -> Result<Vec<EmptyCause>> {
        let tried = HashSet::new();
        let mut trials = Trials { snapshot: self, form, options, tried, causes: Vec::new() };
        match trials.run(query) {
            Err(error) if error.kind() != ErrorKind::Stopped => Err(error),
            _ => Ok(trials.causes),
        }
    }
}
