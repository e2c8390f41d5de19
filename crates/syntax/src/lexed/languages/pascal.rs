//! Pascal, with the dialects of Delphi and Free Pascal.

use super::*;

pub(crate) static PASCAL: Lexed = Lexed::new(Rules {
    ignores_case: true,
    reserved: "and array begin case const div do downto else end file for function goto if in label
        mod nil not of or packed procedure program record repeat set then to type until var while
        with",
    keywords: "asm class constructor destructor except finally implementation inherited interface
        overload override private property protected public published raise shl shr string try unit
        uses virtual xor",
    sigils: ". &",
    label_marks: ":=",
    operators: "<= >= ..",
    brackets: "() []",
    forms: &[
        line_comment("//"),
        block_comment("{", "}"),
        block_comment("(*", "*)"),
        raw_string("'", "'"),
    ],
    terms: &[
        ("GENERICS", "('<' ..('>' | '>=' | ';') '>'?)?"),
        ("ROUTINE", "^ (class | generic)? (procedure | function | constructor | destructor)"),
        ("MODE", "(var | const | constref | out &NAME)?"),
        ("PARAMETERS", "GENERICS ('(' (MODE (@parameter ','?)+ ..';' ';'?)* ')')?"),
        ("ELSEWHERE", "'forward' | 'external' | 'syscall'"),
        ("NO_BODY", "..';' ';' (!ELSEWHERE NAME ';')* ELSEWHERE"),
        ("IN_TYPE", "in:class | in:struct | in:interface"),
        ("DECLARATION", "^ DIRECT (DECLARING | !in:function !in:label)"),
        ("TYPE", "DECLARATION type? generic?"),
        ("IS", "GENERICS ('=' | '>=') (packed | bitpacked)?"),
        ("VALUE", "NUMBER | STRING | '$' | '#' | '-' | '('"),
    ],
    patterns: &[
        find("^ (program | unit | library) @module(NAME ('.' NAME)*) &(';' | '(')"),
        open_as(Kind::Declaration, Section(0), "^ !<'=' interface"),
        open_as(Kind::Namespace, Section(0), "^ implementation"),
        open(Statement, "ROUTINE @prototype PARAMETERS (IN_TYPE | in:declaration | &NO_BODY)"),
        open(Declarations, "ROUTINE @qualifier((NAME GENERICS '.')*) @function PARAMETERS"),
        open_as(Kind::Function, Declarations, "^ class? operator !IN_TYPE !in:declaration"),
        find("TYPE @declaration IS (class | interface) &';'"),
        open(Statement, "TYPE @class IS class (of | &'(' ANY &';')"),
        open(Block, "TYPE @class IS (class | object | type helper)"),
        open(Block, "TYPE @interface IS (interface | dispinterface)"),
        open(Block, "TYPE @struct IS record"),
        open(Statement, "TYPE @enum '=' '(' (@enumerator ('=' ..',')? ','?)+ ')' &';'"),
        open(Statement, "DECLARATION (const @constant | @constant '=' &VALUE)"),
        open(Statement, "TYPE @typedef IS"),
        find("^ IN_TYPE class? property @member"),
        find("DECLARATION (var | threadvar)? @variable (',' @variable)* ':'"),
        open_as(Kind::Struct, Block, "record"),
        // Statements are not declarations, although a case's labels look like them.
        open_as(Kind::Label, Block, "case !in:struct | try | begin !DECLARING"),
        begin("begin | asm"),
        end("end ';'?"),
    ],
    ..Rules::DEFAULT
});
