//! Finds in the vocabularies the words that match a pattern.
//!
//! Lucene would try its whole dictionary for `*Reg`, and again for each clause that needs the
//! answer. Here a pattern finds some blocks, their words are tried, and the search asks for just
//! those that match.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fathom_error::{CancellationToken, Result};
use fathom_store::{TermPattern, Test};
use fathom_text::fold;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::dsl::{self, Condition, Hits};
use super::regexp;
use crate::Fault;
use crate::reader::ClusterReader;
use crate::vocabulary::{self, BLOCK_TAG, Usage, trigrams};

/// The first request also counts the blocks, and is wasted if they are too many.
const LONGEST_FIRST_PAGE: u64 = 500;
const LEAST_FIRST_PAGE: u64 = 4;
/// OpenSearch gives 10,000 hits at most.
const LONGEST_PAGE: u64 = 10_000;
/// The cluster tries a regexp on all words in the time that it takes to send one block in so many.
const BLOCKS_PER_SCAN: u64 = 32;
/// How often a search that sends a regexp has the cluster try it.
const SCANS_PER_SEARCH: u64 = 4;
/// More trigrams than this rule out little more.
const MOST_TRIGRAMS: usize = 12;
const PAGES_KEPT: usize = 3;

pub(super) type Words = BTreeMap<String, Usage>;
type Page = Arc<Hits<Fields>>;

#[derive(Deserialize)]
struct Fields {
    data: [String; 1],
}

/// Expands the patterns of one search.
pub(super) struct Expander<'a> {
    reader: &'a ClusterReader,
    /// Those of the files in scope.
    vocabularies: &'a Condition,
    cancellation: &'a CancellationToken,
    /// The last requests, with their answers. A term has one clause for the languages that heed
    /// case and one for the others, and both need the same blocks.
    last_pages: Mutex<VecDeque<(Value, Page)>>,
}

/// The blocks that may hold a pattern's words, of which the first are at hand.
pub(super) struct Blocks {
    condition: Condition,
    first: Page,
}

impl<'a> Expander<'a> {
    pub(super) fn new(
        reader: &'a ClusterReader,
        vocabularies: &'a Condition,
        cancellation: &'a CancellationToken,
    ) -> Self {
        Expander { reader, vocabularies, cancellation, last_pages: Mutex::default() }
    }

    /// For how many blocks the cluster could have tried all its words.
    fn cost_of_scan(&self) -> u64 {
        (self.reader.catalog.holdings.vocabulary_documents() / BLOCKS_PER_SCAN)
            .max(LEAST_FIRST_PAGE)
    }

    /// Whether it is quicker to send a search a regexp than the words of these blocks.
    pub(super) fn are_too_many(&self, blocks: &Blocks) -> bool {
        blocks.first.total.value > SCANS_PER_SEARCH * self.cost_of_scan()
    }

    /// Unless it `may_scan`, it sends no regexp, which the cluster could find too complex.
    pub(super) fn find(&self, pattern: &TermPattern, may_scan: bool) -> Result<Blocks> {
        let ask = |condition: Condition, longest_page: u64| {
            let condition = Condition::all([self.vocabularies.clone(), condition]);
            let length = self.cost_of_scan().min(longest_page);
            Ok(Blocks { first: self.page(&condition, None, length)?, condition })
        };
        let literal = required_literal(pattern);
        let is_all_literal = matches!(pattern.test().0, Test::Text { open_end: true, .. });
        let regexp = regexp::of_folded(pattern).filter(|_| may_scan && !is_all_literal);
        let Some(scan) = regexp.map(|regexp| regexp::matching("words", &regexp)) else {
            return ask(literal, LONGEST_FIRST_PAGE);
        };
        // With a prefix, only the words that have it are tried.
        if !pattern.prefix().is_empty() {
            return ask(scan, LONGEST_FIRST_PAGE);
        }
        if pattern.certain_length() >= vocabulary::TRIGRAM {
            // After a scan, about half of these blocks would still have to be sent.
            let blocks = ask(literal, LONGEST_FIRST_PAGE)?;
            if blocks.first.total.value <= 2 * self.cost_of_scan() {
                return Ok(blocks);
            }
        }
        // Each page repeats the scan.
        ask(scan, LONGEST_PAGE)
    }

    /// The matching words of the first `most` blocks, or of a few more.
    pub(super) fn words(&self, pattern: &TermPattern, blocks: Blocks, most: u64) -> Result<Words> {
        let (mut page, mut words) = (blocks.first, Words::new());
        let (collection, mut left) = (self.reader.store.collection(), page.total.value.min(most));
        loop {
            for hit in &page.hits {
                let data = hit.fields.as_ref().map(|it| BASE64_STANDARD.decode(&it.data[0]));
                data.and_then(|it| vocabulary::read_block(&hit.id, &it.ok()?, pattern, &mut words))
                    .ok_or_else(|| Fault::damaged(collection, "a list of words is unreadable"))?;
            }
            left = left.saturating_sub(page.hits.len() as u64);
            let Some(last) = page.hits.last().filter(|_| left > 0) else { return Ok(words) };
            self.cancellation.check()?;
            page = self.page(&blocks.condition, Some(&last.sort), left.min(LONGEST_PAGE))?;
        }
    }

    fn page(&self, blocks: &Condition, after: Option<&[Value]>, length: u64) -> Result<Page> {
        let mut body = json!({
            "query": blocks,
            "sort": ["owner", "block"],
            "size": length,
            "stored_fields": ["data"],
            "track_total_hits": after.is_none(),
        });
        if let Some(after) = after {
            body["search_after"] = json!(after);
        }
        let mut last_pages = self.last_pages.lock();
        if let Some((_, page)) = last_pages.iter().find(|(request, _)| *request == body) {
            return Ok(Arc::clone(page));
        }
        let page = Arc::new(self.reader.ask(|it| dsl::search::<_, IgnoredAny>(it, &body))?.hits);
        last_pages.push_front((body, Arc::clone(&page)));
        last_pages.truncate(PAGES_KEPT);
        Ok(page)
    }
}

/// A condition that every block with a matching word meets.
fn required_literal(pattern: &TermPattern) -> Condition {
    if let (Test::Near { text, edits }, _) = pattern.test() {
        let near = json!({ "value": fold(text), "fuzziness": edits, "rewrite": "constant_score" });
        return json!({ "fuzzy": { "words": near } }).into();
    }
    let holds_all = |fragments: &Vec<String>| {
        let trigrams: BTreeSet<&str> = fragments.iter().flat_map(|it| trigrams(it)).collect();
        let step = trigrams.len().div_ceil(MOST_TRIGRAMS).max(1);
        Condition::all(trigrams.into_iter().step_by(step).map(|it| Condition::term("trigrams", it)))
    };
    let starts = Some(pattern.prefix()).filter(|prefix| !prefix.is_empty());
    let starts = starts.map(|prefix| json!({ "prefix": { "words": prefix } }).into());
    let holds = Condition::any(pattern.fragments().iter().map(holds_all));
    match Condition::all(starts.into_iter().chain([holds])) {
        Condition::Always => Condition::term("trigrams", BLOCK_TAG),
        condition => condition,
    }
}
