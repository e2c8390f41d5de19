//! The language table, and choosing from it.

use fathom_syntax::Language;

#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for (path, text, want) in cases {
        assert_eq!(Language::detect(path, text).name(), *want, "{path}: {text:?}");
    }
}

#[test]
fn by_name() {
    check(&[
        ("src/main.c", "", "c"),
        ("a.b/Kernel.CU", "", "cxx"),
        ("old.C", "", "cxx"),
        ("boot/head.S", "", "asm"),
        ("ARM.td", "", "tablegen"),
        ("lib/CMakeLists.txt", "", "cmake"),
        ("Options.cmake", "", "cmake"),
        ("Makefile.am", "", "make"),
        ("Kconfig.debug", "", "kconfig"),
        ("kconfig.py", "", "python"),
        ("BUILD", "", "starlark"),
        ("build", "#!/bin/sh\n", "sh"),
        ("config.h.in", "", "c"),
        ("Vagrantfile", "", "ruby"),
        ("tasks/db.rake", "", "ruby"),
        ("SConstruct", "", "python"),
        ("home/.bashrc", "", "sh"),
        ("Cargo.lock", "", "toml"),
        (".clang-format", "", "yaml"),
        ("app.csproj", "", "xml"),
        ("guide.mdx", "", "markdown"),
        ("crc.c_shipped", "", "c"),
        ("settings.py.example", "", "python"),
        ("notes.txt", "", "plain"),
        ("", "", "plain"),
    ]);
}

#[test]
fn by_opening() {
    check(&[
        ("run", "#!/usr/bin/env -S python3.11 -u\n", "python"),
        ("run", "#! /usr/bin/perl -w\r\n", "perl"),
        ("run", "#!/bin/dash\n", "sh"),
        ("vector", "// -*- C++ -*-\n", "cxx"),
        ("ring", "/* A ring. */\n// More.\n#pragma once\n#include <cstddef>\nclass ring;\n", "cxx"),
        ("README", "Write\n#include <ring>\nand compile;\n", "plain"),
        ("config", "#if you want, set this\n# or that\n# or none\nA=1\n", "plain"),
        ("site.cfg", "# -*- Python -*-\n", "python"),
        ("hook", "# -*- coding: utf-8; mode: ruby -*-\n", "ruby"),
        ("hook", "# vim: set ft=sh:\n", "sh"),
        ("hook", "# -*- elf -*-\n", "plain"),
        ("page", "<!DOCTYPE html>", "html"),
        ("page", "<?xml version=\"1.0\"?>", "xml"),
        ("ls.1", ".\\\" Comment\n.Dd May 1\n", "mandoc"),
        ("ls.1", ".TH LS 1\n", "troff"),
    ]);
}

#[test]
fn headers_by_content() {
    check(&[
        ("a.h", "struct class *class;\nint new;\n", "c"),
        ("a.h", "/*\nclass Foo is a::b\n*/\nasm(\"\" :::\"memory\"); // std::x\n", "c"),
        ("a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n", "c"),
        ("a.h", "#pragma once\rnamespace io {\r}\r", "cxx"),
        ("a.h", "#include <vector>\n", "cxx"),
        ("a.h", "void f(std::string name);\n", "cxx"),
        ("a.h", "@interface Shape\n@end\n", "objc"),
    ]);
}

#[test]
fn shared_extensions_by_content() {
    check(&[
        ("a.def", "// Opcodes.\nOPCODE(add, 1)\n", "c"),
        ("a.def", "LIBRARY shapes\nEXPORTS\n  area @1\n; note\n", "plain"),
        ("a.inc", "template <class T> T twice(T);\n", "cxx"),
        ("a.inc", "#include <asm.h>\n.macro save\n.endm\n", "asm"),
        ("a.inc", "# Flags\nCFLAGS := -O2\n", "make"),
        ("a.inc", "<?php\n$a = 1;\n", "php"),
        ("PAY.PKG", "CREATE OR REPLACE PACKAGE BODY pay AS\n", "plsql"),
        ("a.pkg", "name: shapes\n", "plain"),
        ("a.t", "use strict;\n", "perl"),
        ("a.pp", "unit Shapes;\n", "pascal"),
        ("a.pp", "class shapes {\n}\n", "plain"),
        ("a.ll", "%{\n#include <string>\n%}\n%%\n", "lex"),
        ("a.ll", "%pair = type { i8, i8 }\n", "llvm"),
        ("a.l", "(defun area (r) r)\n", "lisp"),
        ("a.m", "int main(void) { return 0; }\n", "objc"),
        ("a.m", "function y = twice(x)\n  y = 2 * x;\n", "plain"),
    ]);
}

#[test]
fn every_name_leads_back_to_its_language() {
    for language in Language::all() {
        assert_eq!(Language::from_name(&language.name().to_uppercase()), Some(language));
    }
    assert_eq!(Language::from_name("c++").map(Language::name), Some("cxx"));
    assert_eq!((Language::PLAIN.name(), Language::BINARY.name()), ("plain", "file"));
}

#[test]
fn identifiers_depend_on_the_language() {
    let identifiers = |name| {
        let language = Language::from_name(name).unwrap();
        let words = ["while", "class", "define", "9lives", "reinterpret_casts"];
        words.map(|word| language.may_be_identifier(word))
    };
    assert_eq!(identifiers("c"), [false, true, true, false, true]);
    assert_eq!(identifiers("cxx"), [false, false, true, false, true]);
    assert_eq!(identifiers("plain"), [true; 5]);
}
