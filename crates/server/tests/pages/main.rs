//! The pages, as a browser without scripts and the clients that scrape OpenGrok see them.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a failure here fails the test")]

mod addresses;
mod annotating;
mod browsing;
#[path = "../common/mod.rs"]
mod common;
mod diffs;
mod documents;
mod history;
mod hostile;
mod large;
mod navigating;
mod pasting;
mod releases;
mod repository;
mod revisions;
mod scraped;
mod searching;
mod versions;

use common::{Reply, Site};
use scraper::{ElementRef, Html, Selector};

const IO_C: &str = r#"#include "io.h"
#include <lib/buffer.h>

#define LIMIT 10

/* Reads a table; see https://example.org/format?a=1&b=2. */
int load(Table *table,
         int flags) {
    int count = table->count;
    fill(count);
    return count + LIMIT;
}

int reload(Table *table) {
    int count = load(table, 0);
    return count;
}
"#;

/// Two projects, `app` and `lib`.
fn site() -> Site {
    Site::with_projects(&[
        ("app/io.c", IO_C),
        (
            "app/io.h",
            "typedef struct Table { int count; } Table;\nint load(Table *table, int flags);\n",
        ),
        ("app/notes.txt", "How to load a table.\nA singular remark.\n"),
        ("app/tests/io_test.c", "void check(void) { load(0, 0); }\n"),
        ("app/deep/er/still/leaf.c", "int leaf;\n"),
        ("lib/buffer.h", "void fill(int count);\n"),
        ("lib/buffer.c", "void fill(int count) {}\nvoid warm(void) { load(0, 1); }\n"),
    ])
}

/// A parsed page.
struct Page(Html);

impl Page {
    #[track_caller]
    fn at(site: &Site, target: &str) -> Page {
        Page::of(&site.get(target), 200)
    }

    #[track_caller]
    fn of(reply: &Reply, status: u16) -> Page {
        assert_eq!(reply.status, status, "{}", reply.text);
        assert_eq!(reply.header("content-type"), Some("text/html; charset=utf-8"));
        Page(Html::parse_document(&reply.text))
    }

    fn all(&self, selector: &str) -> Vec<ElementRef<'_>> {
        self.0.select(&Selector::parse(selector).unwrap()).collect()
    }

    /// The text of each match, with its white space collapsed.
    fn texts(&self, selector: &str) -> Vec<String> {
        let collapsed = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.all(selector).iter().map(|found| collapsed(found.text().collect())).collect()
    }

    fn values(&self, selector: &str, attribute: &str) -> Vec<&str> {
        self.all(selector).iter().filter_map(|found| found.value().attr(attribute)).collect()
    }

    /// Where the first match whose text starts with `label` leads.
    #[track_caller]
    fn link(&self, selector: &str, label: &str) -> &str {
        let place = self.texts(selector).iter().position(|text| text.starts_with(label));
        let Some(place) = place else { panic!("no {label} among {:?}", self.texts(selector)) };
        self.all(selector)[place].value().attr("href").unwrap()
    }

    /// Where the first match whose text starts with `label` leads, as a page.
    #[track_caller]
    fn follow(&self, site: &Site, selector: &str, label: &str) -> Page {
        Page::at(site, self.link(selector, label).split('#').next().unwrap())
    }

    fn hits(&self) -> Vec<String> {
        self.texts("#results td.f a")
    }
}

#[track_caller]
fn location(site: &Site, target: &str) -> String {
    let reply = site.get(target);
    assert_eq!(reply.status, 302, "{target}");
    reply.header("location").unwrap().to_owned()
}
