//! The rules, one file a language.

pub(crate) mod fortran;
pub(crate) mod groovy;
pub(crate) mod kotlin;
pub(crate) mod perl;
pub(crate) mod shell;

// What rules are written with. Each language takes all of it by `use super::*`.
use super::Lexed;
use super::form::Place::*;
use super::form::Shape::*;
use super::form::*;
use super::rules::Body::*;
use super::rules::*;
use crate::{Class, Kind};
