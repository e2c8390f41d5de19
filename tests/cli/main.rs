//! Drives the real program, as a user or a script would.

#![cfg(test)]

mod causes;
mod changes;
#[cfg(unix)]
mod deploying;
mod encodings;
mod faults;
mod fresh;
#[cfg(unix)]
mod grep;
mod history;
mod indexing;
mod irregular_releases;
mod limits;
#[cfg(unix)]
mod logs;
#[cfg(unix)]
mod lsp;
mod navigation;
mod opengrok;
mod output;
mod patterns;
mod places;
mod queries;
mod releases;
mod sandbox;
mod secrets;
mod settings;

use fathom_testing::git;
