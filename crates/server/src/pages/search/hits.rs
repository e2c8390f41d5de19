//! The files of a page of results, and the groups that they fall into.

use std::collections::BTreeMap;
use std::ops::Range;

use fathom_engine::{
    Category, File, FileMatch, Line, LineOptions, Matches, Order, Relation, RevisionRange, Snapshot,
};
use fathom_text::IndexPath;
use rayon::prelude::*;

use super::commits::FoundCommits;
use super::rows::{self, LINES_PER_HIT};
use crate::Budget;
use crate::pages::links::{Choice, Links};
use crate::pages::visit::{Outcome, Visit};
use crate::pages::wording::Figure;

/// The budget is looked at after this many files.
const FILES_PER_BATCH: usize = 50;
/// Counting a file's matching lines ends here.
const MOST_LINES_COUNTED: usize = 5000;
const MOST_COMMITS: usize = 3;
const REVISIONS_IN_SIGHT: usize = 4;
const MOST_REVISIONS: usize = 100;

pub(super) struct Hit {
    pub(super) file: File,
    /// Links into the revision in which it is shown.
    pub(super) links: Links,
    relation: Relation,
    /// Whether it is a further version of the file before it.
    pub(super) is_continued: bool,
    /// Its lines as HTML; empty if only its path was asked about.
    pub(super) rows: String,
    /// How many lines its Lines Matching page has, where that is more than are shown.
    pub(super) all_lines: Option<String>,
    /// The latest of its commits that match, and how many do.
    pub(super) commits: FoundCommits,
    pub(super) commit_count: usize,
    pub(super) commits_href: String,
    pub(super) more_href: String,
    pub(super) lines_href: String,
}

impl Hit {
    pub(super) fn new(found: FileMatch, visit: &Visit, snapshot: &Snapshot) -> Outcome<Hit> {
        let FileMatch { file, relation, mut lines, all_lines, commits, commit_count, .. } = found;
        let links = visit.links.at(revision_of(&file, visit));
        let all_lines = all_lines.map(|all| {
            add_definitions(&mut lines, all.later_definitions, visit.form.context > 0);
            all.count.grouped() + if all.has_more { "+" } else { "" }
        });
        Ok(Hit {
            rows: rows::of_hit(&visit.form, &links, &file.path, &lines)?,
            more_href: links.with("more", &file.path, visit.form.boxes()),
            lines_href: links.with("ui/lines", &file.path, visit.form.boxes()),
            commits: FoundCommits::new(
                &commits[..commits.len().min(MOST_COMMITS)],
                &file.revisions,
                &links,
                snapshot,
            ),
            commit_count,
            commits_href: visit.form.for_file(&file.path).link_from(&visit.links, "commits", 0),
            links,
            all_lines,
            relation,
            is_continued: false,
            file,
        })
    }

    /// About how many bytes it takes on the page, and in memory until then.
    fn weight(&self) -> usize {
        let links = 4 + self.file.revision_ranges.len().min(MOST_REVISIONS);
        self.rows.len() + self.more_href.len() * links + self.file.weight()
    }

    pub(super) fn folder(&self) -> &str {
        self.file.path.folder()
    }

    /// Links to the file in the first few ranges of its revisions, and in some more.
    pub(super) fn revisions(&self) -> (Vec<Choice>, Vec<Choice>) {
        let File { path, revision_ranges, .. } = &self.file;
        let ranges = revision_ranges.iter().take(MOST_REVISIONS);
        let mut links = ranges.map(|range| self.links.to_range(range, path));
        (links.by_ref().take(REVISIONS_IN_SIGHT).collect(), links.collect())
    }

    /// Its group's place and title.
    fn group(&self) -> (u8, &'static str) {
        match (self.file.category, self.relation) {
            (Category::Test, _) => (4, "Tests"),
            (Category::Generated, _) => (5, "Generated code"),
            (Category::Vendored, _) => (6, "Vendored code"),
            _ if self.rows.is_empty() => (3, "Files"),
            (_, Relation::Definition) => (0, "Definitions"),
            // In plain text, `refs:` takes any word for an identifier.
            (_, Relation::Use) if self.file.language != "plain" => (1, "Uses"),
            _ => (2, "Text"),
        }
    }
}

/// The revision in which a hit is shown: the chosen one if that holds it, or else its highest.
pub(super) fn revision_of<'a>(file: &'a File, visit: &Visit) -> Option<&'a str> {
    let names = || file.revisions.iter().map(String::as_str);
    names().find(|&name| Some(name) == visit.revision()).or_else(|| names().next_back())
}

pub(super) struct Group {
    pub(super) title: Option<&'static str>,
    pub(super) hits: Vec<Hit>,
}

pub(super) fn line_options(visit: &Visit, budget: &Budget) -> LineOptions {
    let mut options = rows::options(LINES_PER_HIT, &visit.form, budget);
    options.count_up_to = Some(MOST_LINES_COUNTED);
    options
}

/// The hits of the paths at `places`, or the first of them if the budget ends before the rest, and
/// whether they are all.
pub(super) fn read(
    visit: &Visit,
    snapshot: &Snapshot,
    matches: &Matches<'_>,
    places: Range<usize>,
    budget: &Budget,
) -> Outcome<(Vec<Hit>, bool)> {
    let (options, places) = (line_options(visit, budget), matches.places_of_paths(places));
    let has_versions = matches.path_total() < matches.total();
    let describe = |found| Hit::new(found, visit, snapshot);

    let (mut hits, mut bytes, mut batch) = (Vec::<Hit>::new(), 0, Vec::new());
    for start in places.clone().step_by(FILES_PER_BATCH) {
        let end = places.end.min(start + FILES_PER_BATCH);
        batch.extend(matches.page(start..end, &options)?);
        let (is_last, mut open) = (end == places.end || budget.is_spent(), None);
        if has_versions {
            batch.dedup_by(|next, kept| join_versions(next, kept, visit));
            // The next batch may start with more of the same.
            open = batch.pop_if(|_| !is_last);
        }
        let done = std::mem::replace(&mut batch, Vec::from_iter(open));
        let described = done.into_par_iter().map(describe).collect::<Outcome<Vec<_>>>()?;
        for mut hit in described {
            if bytes > budget.max_bytes {
                return Ok((hits, false));
            }
            bytes += hit.weight();
            budget.reserve(bytes)?;
            hit.is_continued =
                has_versions && hits.last().is_some_and(|it| it.file.path == hit.file.path);
            hits.push(hit);
        }
        if is_last {
            return Ok((hits, end == places.end));
        }
    }
    Ok((hits, true))
}

/// Makes `kept` stand for the `next` version too, if both read the same. The line numbers are those
/// of the chosen revision, or else of the later.
fn join_versions(next: &mut FileMatch, kept: &mut FileMatch, visit: &Visit) -> bool {
    fn shown(found: &FileMatch) -> impl Iterator<Item = &String> {
        let commits = found.commits.iter().map(|it| &it.entry.commit.id);
        found.lines.iter().map(|line| &line.text).chain(commits)
    }
    // A commit that only some revisions have must stay beside those.
    let may_join = |FileMatch { file, commits, .. }: &FileMatch| {
        !file.revisions.is_empty() && commits.iter().all(|it| it.revisions == file.revisions)
    };
    let count = |it: &FileMatch| it.all_lines.as_ref().map(|all| all.count);
    if !may_join(next)
        || !may_join(kept)
        || next.file.path != kept.file.path
        || count(next) != count(kept)
        || !shown(next).eq(shown(kept))
    {
        return false;
    }
    if revision_of(&kept.file, visit) != visit.revision() {
        std::mem::swap(next, kept);
    }
    let ranges = kept.file.revision_ranges.drain(..).chain(next.file.revision_ranges.drain(..));
    kept.file.revision_ranges = RevisionRange::joined(ranges);
    true
}

/// A file that is listed for a definition must show it, even if ten uses come before it.
fn add_definitions(shown: &mut Vec<Line>, later: Vec<Line>, has_context: bool) {
    let is_defining = |line: &Line| line.kind.is_some();
    for definition in later {
        if !has_context {
            let Some(last_use) = shown.iter().rposition(|line| !is_defining(line)) else { return };
            shown.remove(last_use);
        }
        shown.push(definition);
    }
}

/// Groups would break any order but that of the relevance of one term.
pub(super) fn group(hits: Vec<Hit>, order: Order, matches: &Matches<'_>) -> Vec<Group> {
    let is_grouped = order == Order::Relevance && !matches.is_by_closeness();
    let mut groups: BTreeMap<_, Vec<Hit>> = BTreeMap::new();
    let files = hits.chunk_by(|_, next| next.is_continued);
    let best = |versions: &[Hit]| {
        std::iter::repeat_n(versions.iter().map(Hit::group).min(), versions.len())
    };
    let places: Vec<_> = files.flat_map(best).collect();
    for (hit, place) in hits.into_iter().zip(places) {
        groups.entry(place.filter(|_| is_grouped)).or_default().push(hit);
    }
    let groups = groups.into_iter();
    groups.map(|(group, hits)| Group { title: group.map(|(_, title)| title), hits }).collect()
}
