//! The user's own rules for macros that define something.

use fathom_syntax::{Analyser, Kind, Language, MacroRule, Settings};

use crate::fixture::{assert_contracts, full_name};

fn rule(glob: &str, templates: &[&str], kind: Kind) -> Result<MacroRule, String> {
    MacroRule::new(glob, &templates.iter().map(ToString::to_string).collect::<Vec<_>>(), kind)
}

#[test]
fn own_rules_come_before_the_built_in_ones() {
    let rules = [
        rule("*_HANDLER?", &["on_$2_$1", "$1"], Kind::Function),
        rule("WIDGET", &["$1"], Kind::Struct),
        rule("DEFINE_MUTEX", &[], Kind::Variable),
    ];
    let settings = Settings::new(rules.into_iter().map(Result::unwrap).collect());
    let text = "IRQ_HANDLER2(disk, read, int irq) { int x; }\nIRQ_HANDLER(a, b);\n\
                WIDGET(Button) { int width; };\nDEFINE_MUTEX(off);\nDEFINE_SPINLOCK(on);";
    let (language, mut analyser) = (Language::from_name("c").unwrap(), Analyser::new(settings));
    let analysis = analyser.analyse(language, text);
    assert_contracts(language, text, analysis);
    let names: Vec<_> = analysis.symbols.iter().map(|it| full_name(it, text, analysis)).collect();
    let handler = ["disk", "on_read_disk", "on_read_disk/irq", "on_read_disk/x"];
    assert_eq!(names, [&handler[..], &["Button", "Button/width", "on"]].concat());
}

#[test]
fn malformed_rules_are_refused() {
    for template in ["", "fixed", "$0", "$", "a $1", "$1::", "$x_$1"] {
        assert!(rule("A", &[template], Kind::Function).is_err(), "{template}");
    }
    assert!(rule("A(x)", &["$1"], Kind::Function).is_err());
}
