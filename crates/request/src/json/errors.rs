//! What a failed request answers.

use fathom_engine::QueryError;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Why a request failed.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Error {
    /// The cause, as text.
    pub message: String,
    /// Present if the query is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query_error: Option<QueryFault>,
}

/// Where a query is wrong.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct QueryFault {
    /// The query as it was sent.
    pub query: String,
    /// The byte offsets in `query` at which the fault starts and ends.
    pub range: [usize; 2],
    /// How to mend it.
    pub hint: Option<String>,
    /// Where to send text that is no query: pasted code, a log line, a stack trace or a question.
    #[serde(default)]
    pub alternative: String,
}

impl From<&QueryError> for QueryFault {
    fn from(error: &QueryError) -> QueryFault {
        QueryFault {
            query: error.query.clone(),
            range: [error.span.start, error.span.end],
            hint: error.hint.clone(),
            alternative: format!("{}/where", super::ROOT),
        }
    }
}
