//! What `where` takes and gives.

use fathom_engine::places::{self, Options, Reading};
use fathom_engine::{Error, ErrorKind, Result, Snapshot};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Name, Unsearchable, pairs, view};

/// A text whose places are wanted.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct WhereRequest {
    /// Code, log lines, a stack trace, a path or a question, of at most 256 KiB.
    pub text: String,
    /// Read it only as `code`, `message`, `frame`, `path` or `question`.
    pub reading: Option<String>,
    /// The most places of each item, up to 100; 10 unless given.
    pub limit: Option<usize>,
    /// Look only in this project.
    pub project: Option<String>,
    /// The folder in which a relative path is tried first, from the source root.
    pub folder: Option<String>,
    /// An indexed branch or tag to look in, in place of the working tree.
    pub rev: Option<String>,
}

impl WhereRequest {
    /// The answer of `snapshot`, which sets the deadline and what the caller may see.
    pub fn answer(&self, snapshot: &Snapshot) -> Result<Vec<Located>> {
        let mut options = Options::default();
        options.limit = self.limit.unwrap_or(options.limit);
        options.reading = given(&self.reading).map(reading).transpose()?;
        options.folder = self.folder.clone().unwrap_or_default();
        let mut view = view(snapshot, self.rev.as_deref(), "")?;
        Unsearchable::check(&view).map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        if let Some(project) = given(&self.project) {
            if !snapshot.projects().iter().any(|known| known == project) {
                return Err(Error::new(
                    ErrorKind::Invalid,
                    format!("there is no project {project}"),
                ));
            }
            view = view.only_projects([project]);
        }
        Ok(view.places(&self.text, &options)?.into_iter().map(Located::from).collect())
    }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.is_empty())
}

fn reading(name: &str) -> Result<Reading> {
    Reading::from_name(name).ok_or_else(|| {
        let known = Reading::ALL.map(Reading::name).join(", ");
        Error::new(ErrorKind::Invalid, format!("`reading` takes {known}, not `{name}`"))
    })
}

/// One frame, message, path, piece of code or question, with where it leads.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Located {
    /// Its part of the text, which may be several lines.
    pub input: String,
    /// What it was taken for: `code`, `message`, `frame`, `path` or `question`.
    #[schema(value_type = String)]
    pub reading: Name,
    /// The best first. Empty if it leads nowhere, as a frame in a library that is not indexed.
    pub places: Vec<Place>,
    /// Whether `limit` left out places.
    pub has_more: bool,
    /// False if the time ran out or too many files were candidates, so a better place may exist.
    pub is_complete: bool,
}

impl From<places::Item> for Located {
    fn from(item: places::Item) -> Located {
        Located {
            input: item.input,
            reading: item.reading.name().into(),
            places: item.places.into_iter().map(Place::from).collect(),
            has_more: item.has_more,
            is_complete: item.is_complete,
        }
    }
}

/// A line that a text leads to.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Place {
    /// The project that its file belongs to.
    pub project: String,
    /// Relative to the source root, with no leading slash.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// The line, without its end. A very long one is cut around the match.
    pub text: String,
    /// How many bytes of the line are left out before `text`.
    pub cut_before: usize,
    /// How many bytes of the line are left out after `text`.
    pub cut_after: usize,
    /// The byte offsets in `text` at which each matching part starts and ends.
    pub ranges: Vec<[usize; 2]>,
    /// The named function in which the line lies.
    pub scope: Option<String>,
    /// `exact`, `similar`, `format`, `emitter`, `line`, `definition`, `file` or `relevant`.
    #[schema(value_type = String)]
    pub how: Name,
    /// A sentence on how it differs from what the input says, such as a line that has moved.
    pub note: Option<String>,
}

impl From<places::Place> for Place {
    fn from(places::Place { file, line, how, note, .. }: places::Place) -> Place {
        Place {
            project: file.project,
            path: file.path,
            line: line.number,
            text: line.text,
            cut_before: line.cut_before,
            cut_after: line.cut_after,
            ranges: pairs(&line.ranges),
            scope: line.scope,
            how: how.name().into(),
            note,
        }
    }
}
