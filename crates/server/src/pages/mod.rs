//! The pages, on OpenGrok's URLs. They work without scripts; what only their scripts and their own
//! links use is under `/ui/`, which is no contract.

mod architecture;
mod assets;
mod browse;
mod chosen;
mod examples;
mod finder;
mod form;
mod groups;
mod history;
mod home;
mod links;
mod login;
mod markdown;
mod markup;
mod navigation;
mod notices;
mod pager;
mod posted;
mod projects;
mod revisions;
mod search;
mod status;
mod tokens;
mod trouble;
mod version;
mod visit;
mod wording;

use std::sync::Arc;

use axum::Router;
use axum::routing::{MethodRouter, get};

pub(crate) use login::{Consent, LoginPage};

use crate::App;

/// Long lists are written in runs of this many rows, which the browser lays out only when they come
/// near the screen. The styles estimate a run's height from the same number.
const LINES_PER_RUN: usize = 128;

/// The most entries in one page of a listing, in an outline and in any other list of names.
const MOST_LISTED: usize = 10_000;
/// Past this many bytes of a file, a page knows no names or other tokens.
const MOST_MARKED_TEXT: usize = 8 << 20;

/// Every page, and the fallback of the whole site. Paths are without the prefix.
pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(home::home))
        .route("/index.jsp", get(home::home))
        .route("/settings.jsp", get(home::home))
        .route("/status", get(status::status))
        .route("/status.jsp", get(status::status))
        .route("/help", get(home::help))
        .route("/help.jsp", get(home::help))
        .route("/opensearch", get(home::descriptor))
        .route("/search", get(search::search).post(search::search_posted))
        .route("/s", get(search::follow_symbol))
        .route("/commits", get(search::commits))
        .route("/more/{*path}", get(search::lines_matching))
        .route("/tokens", get(tokens::show).post(tokens::change))
        .route("/find", get(finder::page))
        .merge(at_any_path("/xref", get(browse::xref)))
        .merge(at_any_path("/history", get(history::log)))
        .merge(at_any_path("/commit", get(history::commit)))
        .merge(at_any_path("/compare", get(history::compare)))
        .merge(at_any_path("/contains", get(history::contains)))
        .merge(at_any_path("/timeline", get(history::timeline)))
        .merge(at_any_path("/rss", get(history::feed)))
        .merge(navigation::routes())
        .route("/diff/{*path}", get(history::diff))
        .route("/raw/{*path}", get(browse::raw))
        .route("/download/{*path}", get(browse::download))
        .route("/ui/assets/{version}/{*name}", get(assets::serve))
        .route("/ui/before/{*path}", get(history::line_before))
        .merge(at_any_path("/ui/commit-id", get(history::commit_id)))
        .route("/ui/complete", get(search::complete))
        .route("/ui/excerpt/{*path}", get(browse::excerpt))
        .route("/ui/files", get(finder::list))
        .route("/ui/gap/{*path}", get(history::gap))
        .route("/ui/image/{*path}", get(browse::image))
        .route("/ui/lines/{*path}", get(search::lines_of_hit))
        .route("/ui/progress", get(trouble::progress))
        .route("/ui/results", get(search::while_typing).post(search::while_typing_posted))
        .route("/ui/revisions", get(revisions::page))
        .route("/ui/revisions/list", get(revisions::list))
        .route("/ui/scope/{*path}", get(browse::enclosing_function))
        .route("/ui/tree/{*path}", get(browse::branches))
        .route("/ui/version/{*path}", get(version::confirm))
        .fallback(trouble::no_such_page)
}

/// A route for every file and folder, the root included.
fn at_any_path(route: &str, handler: MethodRouter<Arc<App>>) -> Router<Arc<App>> {
    let endings = ["", "/", "/{*path}"].into_iter();
    endings.fold(Router::new(), |all, end| all.route(&format!("{route}{end}"), handler.clone()))
}
