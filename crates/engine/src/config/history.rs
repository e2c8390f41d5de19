//! The `[history]` table.

use std::collections::BTreeMap;

use regex_automata::meta::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// How history is read and linked.
///
/// In a page's address, `{}` stands for the bug, review or author; without it, that goes last.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HistoryConfig {
    /// Whether history is read at all. It is by default.
    pub enabled: bool,
    /// Whether a system that keeps its history on a server may ask that server.
    pub remote: bool,
    /// Whether the lines that commits add and remove are indexed. Unset, they are by a server, and
    /// by the terminal once a query needs them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<bool>,
    /// A regex whose first group is a bug's number. Unset, OpenGrok's: seven digits.
    #[serde(deserialize_with = "pattern")]
    pub bug_pattern: Option<String>,
    /// The address of a bug.
    #[serde(deserialize_with = "page")]
    pub bug_page: Option<String>,
    /// A regex whose first group is a review's number. Unset, OpenGrok's: `2024/017`.
    #[serde(deserialize_with = "pattern")]
    pub review_pattern: Option<String>,
    /// The address of a review.
    #[serde(deserialize_with = "page")]
    pub review_page: Option<String>,
    /// The address of an author.
    #[serde(deserialize_with = "page")]
    pub user_page: Option<String>,
    /// What runs on each host whose name does not tell.
    pub forges: BTreeMap<String, ForgeKind>,
}

/// The sites that Fathom can link to.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ForgeKind {
    /// GitHub, or GitHub Enterprise.
    GitHub,
    /// GitLab.
    GitLab,
    /// Gerrit with its Gitiles plugin.
    Gerrit,
    /// Gitiles by itself.
    Gitiles,
}

impl Default for HistoryConfig {
    fn default() -> HistoryConfig {
        HistoryConfig {
            enabled: true,
            remote: false,
            changes: None,
            bug_pattern: None,
            bug_page: None,
            review_pattern: None,
            review_page: None,
            user_page: None,
            forges: BTreeMap::new(),
        }
    }
}

impl HistoryConfig {
    /// The first key that is set and that a file found in the tree may not set.
    pub(super) fn untrusted_key(&self) -> Option<&'static str> {
        self.remote.then_some("remote")
    }

    /// Whether following a link to `address` only opens a page.
    pub(crate) fn is_page(address: &str) -> bool {
        let rest = address.strip_prefix("https://").or_else(|| address.strip_prefix("http://"));
        rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_control))
    }
}

pub(super) fn pattern<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    let pattern = Option::<String>::deserialize(deserializer)?;
    let Some(error) = pattern.as_deref().and_then(|pattern| Regex::new(pattern).err()) else {
        return Ok(pattern);
    };
    Err(D::Error::custom(match error.syntax_error() {
        Some(cause) => cause.to_string(),
        None => "this regex is too large".to_owned(),
    }))
}

pub(super) fn page<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Option::<String>::deserialize(deserializer)? {
        Some(page) if !HistoryConfig::is_page(&page) => {
            Err(D::Error::custom(format!("`{page}` is not an http:// or https:// address")))
        }
        page => Ok(page),
    }
}
