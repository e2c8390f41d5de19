//! Names that are known to come from a library outside the corpus.

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;

use super::code::Code;
use super::library;
use super::lookup::Scope;
use super::symbols::{is_cxx, only};
use super::unit::TranslationUnit;

/// The namespaces of well-known libraries. Any other unknown namespace may be made by a macro.
const LIBRARIES: &[&str] = &["std", "absl", "boost", "Eigen", "folly", "testing"];

impl TranslationUnit<'_> {
    /// Whether the name at `word`, which no lookup found, belongs to a library that the corpus lacks.
    pub(super) fn is_external(&self, code: Code, word: usize) -> bool {
        let name = code.text(word);
        if library::fundamental(name).is_some() {
            let kinds = KindSet::matching(|kind| matches!(kind, Kind::Typedef | Kind::Macro));
            let is_member = matches!(code.text_before(word), "." | "->");
            return !is_member && self.session.defining(name, kinds).is_empty();
        }
        if !is_cxx(code.file) {
            return false;
        }
        let class = match (self.receiver(code, word), self.qualifier(code, word)) {
            (Some(class), _) | (_, Some(Scope::Type(class))) => Some(class),
            _ => None,
        };
        if class.is_some_and(|it| !it.is_guess && library::is_class(&it)) {
            return !self.has_library("std");
        }
        // Past template arguments, as in `std::remove_pointer_t<T>::x`, the scope may be any class.
        let root = code.skip_if(code.name_start(word), Tag::Scope);
        code.tag(root + 1) == Tag::Scope
            && LIBRARIES.contains(&code.text(root))
            && (root..word).all(|at| code.tag(at) != Tag::Less)
            && !self.has_library(code.text(root))
    }

    fn has_library(&self, namespace: &str) -> bool {
        // Any project may add to `std`, and the libraries themselves open it with a macro.
        if namespace == "std" {
            let headers = self.session.named("type_traits");
            return headers.iter().any(|&id| !self.session.path(id).is_test());
        }
        !self.session.defining(namespace, only(Kind::Namespace)).is_empty()
    }
}
