//! One request for a page: what every template needs, and how its work becomes a response.

use std::hash::Hash;
use std::sync::Arc;

use askama::Template;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path};
use axum::http::header::{CACHE_CONTROL, COOKIE, ETAG, IF_NONE_MATCH, LOCATION};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use fathom_engine::places::MOST_TEXT_BYTES;
use fathom_engine::{Field, Snapshot};
use fathom_text::IndexPath;
use percent_encoding::percent_decode_str;

use super::architecture::Architectures;
use super::form::{Form, SIDE_BOXES};
use super::groups::PickerGroup;
use super::links::{Choice, Links};
use super::trouble::Alternatives;
use super::{assets, chosen, revisions, trouble, version};
use crate::api::OPENGROK_VERSION;
use crate::{App, Budget, Failure, Params, Session, auth};

/// What `preferences.js` keeps in its cookie.
const PREFERENCES: [&str; 6] = ["light", "dark", "no-keys", "no-outline", "no-tree", "other-wrap"];

pub(super) type Outcome<T = Response> = Result<T, Failure>;

#[derive(Clone)]
pub(super) struct Visit {
    pub(super) session: Session,
    /// The address, without the prefix.
    pub(super) uri: Uri,
    /// The file or folder that the address names; the root if it names none.
    pub(super) path: String,
    pub(super) params: Params,
    pub(super) links: Links,
    pub(super) form: Form,
    /// The projects that the visitor may see.
    pub(super) projects: Vec<String>,
    /// The classes of the root element. Setting them here keeps a wrong theme from flashing.
    pub(super) preferences: String,
    /// Empty but on the pages that follow names.
    pub(super) architectures: Architectures,
    headers: HeaderMap,
}

#[derive(Template)]
#[template(path = "parts/form.html")]
struct SearchForm<'a> {
    visit: &'a Visit,
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = PathRejection;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Visit, PathRejection> {
        let Ok(session) = Session::from_request_parts(parts, app).await;
        let Ok(params) = Params::from_request_parts(parts, app).await;
        let path = Option::<Path<String>>::from_request_parts(parts, app).await?;
        let projects = session.snapshot.as_ref().map(Snapshot::projects).unwrap_or_default();
        let cookie = |name: &str| cookie(&parts.headers, name);
        Ok(Visit {
            uri: parts.uri.clone(),
            path: path.map(|Path(path)| path.trim_matches('/').to_owned()).unwrap_or_default(),
            links: Links { base: session.base.clone(), revision: None },
            preferences: preferences(&parts.headers),
            form: Form::read(&params, cookie, &projects, &app.config()),
            architectures: Architectures::default(),
            headers: parts.headers.clone(),
            session,
            params,
            projects,
        })
    }
}

impl Visit {
    /// This visit with other parameters than those of its address.
    pub(super) fn with_params(self, params: Params) -> Visit {
        let form = Form::read(&params, |_| None, &self.projects, &self.session.app.config());
        Visit { params, form, ..self }
    }

    /// Does `work` within the request's budget and in the revision that `r` names, and shows a
    /// failure as a page.
    pub(super) async fn answer(
        self,
        work: impl FnOnce(Visit, &Snapshot, &Budget) -> Outcome + Send + 'static,
    ) -> Response {
        let mut visit = self.clone();
        let answer = self.session.respond(move |snapshot, budget| {
            visit.session.snapshot = Some(snapshot.clone());
            let view = chosen::enter(&mut visit, snapshot);
            if let Some(location) = chosen::under_former_name(&visit, snapshot, &view) {
                return redirect(location);
            }
            let view = view?;
            let outcome =
                version::check(&visit, &view).and_then(|()| work(visit.clone(), &view, budget));
            Ok(outcome.unwrap_or_else(|failure| {
                trouble::explain(&visit, &failure, &Alternatives::default())
            }))
        });
        answer
            .await
            .unwrap_or_else(|failure| trouble::explain(&self, &failure, &Alternatives::default()))
    }

    /// The index as it is in `revision` or the working tree, whichever revision the page is in.
    pub(super) fn view(&self, revision: Option<&str>, path: &str) -> Outcome<Snapshot> {
        let snapshot = self.session.index()?;
        Ok(match revision {
            Some(revision) => snapshot.at_revision(revision, path)?,
            None => snapshot.clone(),
        })
    }

    pub(super) fn revision(&self) -> Option<&str> {
        self.links.revision.as_ref().map(|chosen| chosen.name.as_str())
    }

    /// The link that opens the list of revisions, if there are any to choose from.
    pub(super) fn switcher(&self) -> Option<Choice> {
        revisions::switcher(self)
    }

    /// The scheme and host that the request was sent to.
    pub(super) fn origin(&self) -> String {
        self.session.origin().to_owned()
    }

    /// The login, and the way back to this page.
    pub(super) fn login_address(&self) -> String {
        auth::login_address(&self.links.base, &self.uri.to_string())
    }

    pub(super) fn header(&self, name: impl TryInto<HeaderName>) -> Option<&str> {
        self.headers.get(name.try_into().ok()?)?.to_str().ok()
    }

    /// Whether a browser is opening the page, and not a client that reads its markup. Unlike
    /// `Sec-Fetch-Dest`, browsers send this header over plain HTTP too.
    pub(super) fn is_browser(&self) -> bool {
        self.header("upgrade-insecure-requests").is_some()
    }

    pub(super) fn cookie(&self, name: &str) -> Option<String> {
        cookie(&self.headers, name)
    }

    /// Answers 304 if the browser holds the page as of `state`, which must cover all that the page
    /// shows of the index.
    pub(super) fn unless_cached(
        &self,
        state: impl Hash,
        respond: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let program = (env!("CARGO_PKG_VERSION"), &*assets::VERSION);
        let visitor =
            (&self.preferences, &self.projects, &self.form.projects, &self.links.revision);
        let tag =
            assets::digest((program, &self.session.viewer, visitor, self.surroundings(), state));
        let tag = format!("W/\"{tag}\"");
        let is_cached = self.header(IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag));
        let response =
            if is_cached { StatusCode::NOT_MODIFIED.into_response() } else { respond()? };
        if response.headers().contains_key(CACHE_CONTROL) {
            return Ok(response);
        }
        Ok(([(ETAG, tag.as_str()), (CACHE_CONTROL, "private, no-cache")], response).into_response())
    }

    /// A `state` for a page that shows the index and the history around its path.
    pub(super) fn state_with_history(&self, snapshot: &Snapshot) -> impl Hash + use<> {
        (snapshot.updated(), self.session.edition, snapshot.history_edition(&self.path))
    }

    pub(super) fn search_form(&self) -> impl Template {
        SearchForm { visit: self }
    }

    /// Clients read from this which of OpenGrok's interfaces they may use.
    pub(super) fn generator(&self) -> String {
        format!("{{OpenGrok {OPENGROK_VERSION}")
    }

    /// Clients read the path from this.
    pub(super) fn xref_title(&self, path: &str) -> String {
        let name = if path.is_empty() { "/" } else { path.file_name() };
        format!("{name} - OpenGrok cross reference for /{path}")
    }

    /// What the source root is called.
    pub(super) fn root_name(&self) -> &str {
        match (&self.projects[..], &self.session.snapshot) {
            ([only], Some(snapshot)) if snapshot.project_folder(only).is_empty() => only,
            _ => "Projects",
        }
    }

    /// The root, each folder on the way to `path`, and `path` itself.
    pub(super) fn crumbs(&self, path: &str) -> Vec<Choice> {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        let root = Choice::new(self.root_name(), self.links.folder("")).chosen_if(path.is_empty());
        let end = Choice::new(path.file_name(), self.links.file(path)).chosen_if(true);
        std::iter::once(root)
            .chain(folders.map(|folder| Choice::new(folder.file_name(), self.links.folder(folder))))
            .chain((!path.is_empty()).then_some(end))
            .collect()
    }
}

pub(super) fn preferences(headers: &HeaderMap) -> String {
    let chosen = cookie(headers, "fathom").unwrap_or_default();
    chosen.split('.').filter(|name| PREFERENCES.contains(name)).collect::<Vec<_>>().join(" ")
}

fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    let lists = headers.get_all(COOKIE).into_iter().filter_map(|list| list.to_str().ok());
    let mut pairs = lists.flat_map(|list| list.split(';')).filter_map(|pair| pair.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim() == name)?;
    Some(percent_decode_str(value.trim_matches('"')).decode_utf8_lossy().into_owned())
}

pub(super) fn render(template: &impl Template) -> Outcome<String> {
    template.render().map_err(Failure::internal)
}

pub(super) fn page(template: &impl Template) -> Outcome {
    render(template).map(html)
}

pub(super) fn html(markup: String) -> Response {
    Html(markup).into_response()
}

/// A 302, as OpenGrok sends.
pub(super) fn redirect(location: String) -> Outcome {
    Ok((StatusCode::FOUND, [(LOCATION, location)]).into_response())
}
