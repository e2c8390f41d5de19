//! Languages with a parser of their own.

use super::{LanguageSpec, Syntax, language};
use crate::cfamily::Dialect;
use crate::native;

pub(super) const LANGUAGES: &[LanguageSpec] = &[
    language("asm", "Assembly")
        .aliases(&["assembly", "unix-assembly"])
        .extensions(&["asm", "s", "nasm", "a51", "sx", "yasm", "masm"])
        .syntax(Syntax::Reader(&native::ASSEMBLY)),
    language("c", "C")
        .extensions(&["c", "i", "d", "xs", "x", "cl"])
        .syntax(Syntax::CFamily(Dialect::C)),
    language("cxx", "C++")
        .aliases(&["cpp", "c++", "cc", "cuda"])
        .extensions(&[
            "cpp", "hpp", "cc", "c++", "h++", "hh", "cxx", "hxx", "txx", "tcc", "tpp", "ipp",
            "inl", "cppm", "ixx", "cu", "cuh", "hip", "cp", "hp", "ccm", "cxxm", "c++m", "ino",
            "metal", "clcpp",
        ])
        .syntax(Syntax::CFamily(Dialect::Cxx)),
    language("llvm", "LLVM IR")
        .aliases(&["ll", "llvm-ir"])
        .extensions(&["ll"])
        .syntax(Syntax::Reader(&native::IR)),
    language("mir", "LLVM MIR").extensions(&["mir"]).syntax(Syntax::Reader(&native::MIR)),
    language("mlir", "MLIR").extensions(&["mlir"]).syntax(Syntax::Reader(&native::MLIR)),
    language("objc", "Objective-C")
        .aliases(&["objective-c", "objectivec", "objc++", "objcxx"])
        .extensions(&["mm"])
        .syntax(Syntax::CFamily(Dialect::ObjC)),
    language("tablegen", "TableGen")
        .aliases(&["td"])
        .extensions(&["td"])
        .syntax(Syntax::Reader(&native::TABLEGEN)),
];
