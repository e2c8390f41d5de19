//! Languages with a parser of their own.

use super::{Entry, Syntax, language};
use crate::cfamily::Dialect;

pub(super) const LANGUAGES: &[Entry] = &[
    language("asm", "Assembly").aliases(&["assembly"]).extensions(&["asm", "s"]),
    language("c", "C")
        .extensions(&["c", "i", "l", "y", "lex", "yacc", "d", "xs", "x", "cl"])
        .syntax(Syntax::CFamily(Dialect::C)),
    language("cxx", "C++")
        .aliases(&["cpp", "c++", "cc", "cuda"])
        .extensions(&[
            "cpp", "hpp", "cc", "c++", "h++", "hh", "cxx", "hxx", "txx", "tcc", "tpp", "ipp",
            "inl", "cppm", "ixx", "cu", "cuh", "hip",
        ])
        .syntax(Syntax::CFamily(Dialect::Cxx)),
    language("llvm", "LLVM IR").aliases(&["ll", "llvm-ir"]).extensions(&["ll"]),
    language("mir", "LLVM MIR").extensions(&["mir"]),
    language("mlir", "MLIR").extensions(&["mlir"]),
    language("objc", "Objective-C")
        .aliases(&["objective-c", "objectivec", "objc++", "objcxx"])
        .extensions(&["mm"])
        .syntax(Syntax::CFamily(Dialect::ObjC)),
    language("tablegen", "TableGen").aliases(&["td"]).extensions(&["td"]),
];
