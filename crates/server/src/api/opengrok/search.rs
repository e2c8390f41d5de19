//! `search`.

use std::ops::Range;

use fathom_engine::history::CommitMatch;
use fathom_engine::{FileMatch, Line, LineOptions, Query, Snapshot};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize, Serializer};

use super::{boxes, chosen_projects, kind_label};
use crate::admin::Size;
use crate::api::{Answer, answer, page};
use crate::json::{QueryFault, Sort};
use crate::{Budget, Failure, Params, Session};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    /// In milliseconds.
    time: u128,
    result_count: usize,
    #[serde(serialize_with = "in_order")]
    results: Vec<(String, Vec<Hit>)>,
    start_document: usize,
    /// Inclusive.
    end_document: usize,
    /// Not OpenGrok's, and so only there when a budget has cut the answer short.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial_result: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    /// HTML.
    line: String,
    line_number: String,
    tag: Option<String>,
}

fn in_order<S: Serializer>(files: &[(String, Vec<Hit>)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(files.iter().map(|(path, hits)| (path, hits)))
}

pub(super) async fn search(session: Session, params: Params) -> Answer {
    let config = session.app.config();
    let usual_files = Size::HITS_PER_PAGE.value(&config) * Size::CACHE_PAGES.value(&config);
    answer(&session, move |snapshot, budget| {
        find(&chosen_projects(snapshot, &params), &params, usual_files, budget)
            .map_err(as_message_only)
    })
    .await
}

fn find(
    snapshot: &Snapshot,
    params: &Params,
    usual_files: usize,
    budget: &Budget,
) -> Result<Results, Failure> {
    let start = params.number("start")?.unwrap_or(0);
    let end = start.saturating_add(params.number("maxresults")?.unwrap_or(usual_files));
    let mut lines = LineOptions::default();
    lines.limit = params.number("maxhitsperfile")?.filter(|&limit| limit > 0);
    let mut options = budget.search_options();
    options.order = params.get("sort").map(sort).transpose()?.unwrap_or_default().into();

    let query = Query::from_fields(&boxes(params))?;
    let matches = snapshot.search(&query, &options)?;
    let places = start.min(matches.total())..end.min(matches.total());
    let page = page::with_lines(&matches, places, &lines, budget)?;
    let results = page.files.iter().map(|found| (format!("/{}", found.file.path), hits(found)));
    Ok(Results {
        results: results.collect(),
        time: budget.elapsed().as_millis(),
        result_count: matches.total(),
        start_document: start,
        end_document: start + page.files.len().saturating_sub(1),
        partial_result: page.cut.map(|_| true),
    })
}

fn sort(name: &str) -> Result<Sort, Failure> {
    Sort::deserialize(name.into_deserializer()).map_err(|_: serde::de::value::Error| {
        Failure::bad_request(format!(
            "`sort` takes relevancy, lastmodtime or fullpath, not `{name}`"
        ))
    })
}

/// OpenGrok's errors have nothing but a message, so that names the faulty box and holds the hint.
fn as_message_only(failure: Failure) -> Failure {
    let alternative = failure.query_error.as_deref().map(|it| QueryFault::from(it).alternative);
    let alternative = alternative.map(|it| format!("; {it} takes any text")).unwrap_or_default();
    let (field, hint) = failure.query_error.map(|it| (it.field, it.hint)).unwrap_or_default();
    let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
    let place = field.map(|field| format!("in `{}`: ", field.name())).unwrap_or_default();
    Failure::new(failure.status, format!("{place}{}{hint}{alternative}", failure.message))
}

fn hits(found: &FileMatch) -> Vec<Hit> {
    if found.lines.is_empty() && found.commits.is_empty() {
        return vec![Hit { line: "...".to_owned(), line_number: String::new(), tag: None }];
    }
    let hit = |line: &Line| {
        let tag = line.kind.map(kind_label).map(|label| match &line.owner {
            Some(owner) => format!("{label} in {owner}"),
            None => label.to_owned(),
        });
        Hit { line: html(&line.text, &line.ranges), line_number: line.number.to_string(), tag }
    };
    let commit_hit = |found: &CommitMatch| Hit {
        line: matching_lines(&html(&found.entry.commit.message, &found.message_ranges)),
        line_number: String::new(),
        tag: None,
    };
    found.lines.iter().map(hit).chain(found.commits.iter().map(commit_hit)).collect()
}

/// The lines of a message in which a match starts or ends, as one; or else its first.
fn matching_lines(html: &str) -> String {
    let marked: Vec<&str> = html.lines().filter(|line| line.contains("b>")).collect();
    if marked.is_empty() { html.lines().take(1).collect() } else { marked.join(" ") }
}

/// Clients decode exactly these three entities, and look for exactly this tag.
fn html(text: &str, ranges: &[Range<usize>]) -> String {
    let mut html = String::with_capacity(text.len() + "<b></b>".len() * ranges.len());
    let mut add = |range: Range<usize>, then: &str| {
        for character in text.get(range).unwrap_or_default().chars() {
            match character {
                '<' => html.push_str("&lt;"),
                '>' => html.push_str("&gt;"),
                '&' => html.push_str("&amp;"),
                _ => html.push(character),
            }
        }
        html.push_str(then);
    };
    let mut written = 0;
    for range in ranges {
        add(written..range.start, "<b>");
        add(range.clone(), "</b>");
        written = range.end;
    }
    add(written..text.len(), "");
    html
}
