//! The styles, scripts and logo, which are part of the program.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

macro_rules! embedded_scripts {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/scripts/", $name)))),*]
    };
}

/// Each module's name and source.
pub(super) const SCRIPTS: &[(&str, &str)] = embedded_scripts![
    "box.js",
    "choices.js",
    "code/blame.js",
    "code/document.js",
    "code/folding.js",
    "code/fragments.js",
    "code/lines.js",
    "code/place.js",
    "code/runs.js",
    "code/scopes.js",
    "code/selection.js",
    "code/symbols.js",
    "code/version.js",
    "completion.js",
    "crumbs.js",
    "diff.js",
    "dom.js",
    "finder.js",
    "history.js",
    "keys.js",
    "main.js",
    "memory.js",
    "navigation/hover.js",
    "navigation/menu.js",
    "navigation/names.js",
    "navigation/tree.js",
    "navigation/uses.js",
    "panels.js",
    "picker.js",
    "preferences.js",
    "progress.js",
    "results.js",
    "search.js",
    "server.js",
    "widths.js",
];

const STYLE: &str = concat!(
    include_str!("../../assets/styles/theme.css"),
    include_str!("../../assets/styles/base.css"),
    include_str!("../../assets/styles/header.css"),
    include_str!("../../assets/styles/results.css"),
    include_str!("../../assets/styles/text.css"),
    include_str!("../../assets/styles/browser.css"),
    include_str!("../../assets/styles/path.css"),
    include_str!("../../assets/styles/code.css"),
    include_str!("../../assets/styles/history.css"),
    include_str!("../../assets/styles/blame.css"),
    include_str!("../../assets/styles/diff.css"),
    include_str!("../../assets/styles/releases.css"),
    include_str!("../../assets/styles/navigation.css"),
    include_str!("../../assets/styles/prose.css"),
    include_str!("../../assets/styles/markdown.css"),
    include_str!("../../assets/styles/uses.css"),
    include_str!("../../assets/styles/notices.css"),
    include_str!("../../assets/styles/account.css"),
    include_str!("../../assets/styles/status.css"),
);

const LOGO: &str = include_str!("../../assets/logo.svg");

/// One hash for all the assets, so that modules can import each other by relative addresses.
pub(super) static VERSION: LazyLock<String> = LazyLock::new(|| digest((SCRIPTS, STYLE, LOGO)));

/// A name for `value` that is good enough for caches.
pub(super) fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub(super) async fn serve(Path((version, name)): Path<(String, String)>) -> Response {
    let script = SCRIPTS.iter().find(|(known, _)| *known == name);
    let (media_type, content) = match (name.as_str(), script) {
        (_, Some((_, source))) => ("text/javascript; charset=utf-8", *source),
        ("style.css", _) => ("text/css; charset=utf-8", STYLE),
        ("logo.svg", _) => ("image/svg+xml", LOGO),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    // A page from before an upgrade still gets its assets, but they must not stick to its hash.
    let caching = if version == *VERSION { "max-age=31536000, immutable" } else { "no-store" };
    ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, caching)], content).into_response()
}
