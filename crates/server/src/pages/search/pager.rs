//! The links to other pages of results.

use std::ops::Range;

use crate::pages::links::Choice;
use crate::pages::visit::Visit;

/// How many pages on each side of the present one get a link.
const REACH: usize = 2;

pub(super) enum Step {
    Previous(String),
    Page(Choice),
    Gap,
    Next(String),
}

pub(super) fn steps(
    Visit { form, links, .. }: &Visit,
    shown: &Range<usize>,
    total: usize,
) -> Vec<Step> {
    if shown.len() == total {
        return Vec::new();
    }
    let from = |start: usize| form.link_with(links, |form| form.start = start);
    let (size, mut steps) = (form.page_size, Vec::new());
    let (present, last) = (shown.start / size, (total - 1) / size);

    if shown.start > 0 {
        steps.push(Step::Previous(from(shown.start.saturating_sub(size))));
    }
    for page in 0..=last {
        if page == 0 || page == last || page.abs_diff(present) <= REACH {
            let choice = Choice::new((page + 1).to_string(), from(page * size));
            steps.push(Step::Page(choice.chosen_if(page == present && !shown.is_empty())));
        } else if !matches!(steps.last(), Some(Step::Gap)) {
            steps.push(Step::Gap);
        }
    }
    if shown.end < total {
        steps.push(Step::Next(from(shown.end)));
    }
    steps
}
