//! The rules, one file a language.

pub(crate) mod ada;
pub(crate) mod clojure;
pub(crate) mod cmake;
pub(crate) mod cobol;
pub(crate) mod css;
pub(crate) mod cython;
pub(crate) mod devicetree;
pub(crate) mod eiffel;
pub(crate) mod elixir;
pub(crate) mod erlang;
pub(crate) mod fortran;
pub(crate) mod groovy;
pub(crate) mod haskell;
pub(crate) mod hcl;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod julia;
pub(crate) mod kconfig;
pub(crate) mod kotlin;
pub(crate) mod lisp;
pub(crate) mod make;
pub(crate) mod markdown;
pub(crate) mod ocaml;
pub(crate) mod pascal;
pub(crate) mod perl;
pub(crate) mod powershell;
pub(crate) mod proto;
pub(crate) mod r;
pub(crate) mod shell;
pub(crate) mod sql;
pub(crate) mod tcl;
pub(crate) mod toml;
pub(crate) mod vb;
pub(crate) mod verilog;
pub(crate) mod xml;
pub(crate) mod yacc;
pub(crate) mod yaml;

// What rules are written with. Each language takes all of it by `use super::*`.
use super::Lexed;
use super::form::Anchor::*;
use super::form::FormBody::*;
use super::form::*;
use super::rules::ScopeEnd::*;
use super::rules::*;
use crate::{Class, Kind};
