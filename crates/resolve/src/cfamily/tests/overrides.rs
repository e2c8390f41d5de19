use super::{goto, notes, numbers, uses};
use crate::fixture::{Fixture, check};
use crate::{Certainty, Role};

const TARGET: &str = "//- TargetInstrInfo.h
    namespace llvm { class @1TargetInstrInfo { virtual void @2copy(int); void @3size(); }; }
    //- X86InstrInfo.h
    #include \"TargetInstrInfo.h\"
    namespace llvm { class @4X86InstrInfo : public $1X86GenInstrInfo {
        void @5copy(int) override;
        void f() { $3size(); X86GenInstrInfo::$2copy(1); $5copy(2); }
    }; }";

#[test]
fn a_class_that_tablegen_generates_stands_for_its_base() {
    check(TARGET);
    let fixture = Fixture::new(TARGET);
    let session = fixture.session();
    assert_eq!(session.bases(&fixture.target('4')).unwrap(), [(fixture.target('1'), true)]);
    assert_eq!(numbers(&fixture, session.overridden(&fixture.target('5')).unwrap()), "2");
    assert_eq!(notes(&session), [""; 0]);
    let roles: Vec<_> = uses(&fixture)[1].iter().map(|it| (it.role, it.is_resolved)).collect();
    assert_eq!(roles, [(Role::Base, true), (Role::Other, true)]);
}

#[test]
fn a_generated_class_that_is_in_the_tree_is_itself() {
    check(
        "namespace llvm { class TargetInstrInfo {};
        struct @1X86GenInstrInfo : TargetInstrInfo {}; class X : $1X86GenInstrInfo {}; }",
    );
}

const MISSING: &str = "struct Pass { virtual void @1run(int); virtual void @2run(char *); };
    struct @3Inline : gen::InlineBase<Inline> { void @4run(int) override; };
    struct Other : gen::InlineBase<Other> { void @5run(int) override; };
    struct Text : std::string { void @6run(int); };
    struct Free { void @7run(int); };
    struct Bare : Unseen {};
    void f(Bare *bare) { bare->run(1); }";

#[test]
fn behind_a_missing_base_overrides_go_by_name_and_say_so() {
    let fixture = Fixture::new(MISSING);
    let (session, target) = (fixture.session(), |number| fixture.target(number));
    let note = "Inline derives from gen::InlineBase, which is not in the index, so its methods \
        are matched by name";
    assert!(session.bases(&target('3')).unwrap().is_empty());
    assert_eq!(notes(&session), [note]);
    assert_eq!(numbers(&fixture, session.possibly_overridden(&target('4')).unwrap()), "1");
    assert_eq!(notes(&session), [note]);
    let pairs = [('4', '1'), ('4', '2'), ('4', '5'), ('6', '1'), ('7', '1'), ('4', '7')];
    let verdicts =
        pairs.map(|(own, base)| session.may_override(&target(own), &target(base)).unwrap());
    assert_eq!(verdicts, [true, false, false, false, false, false]);
    assert_eq!(notes(&session), [note]);

    assert_eq!(goto(&fixture, &session, "main.cpp", "run").certainty, Certainty::ByName);
    assert!(notes(&session)[0].starts_with("Bare derives from Unseen"));
}

#[test]
fn a_qualified_call_of_the_base_reaches_no_override() {
    let fixture = Fixture::new(
        "struct A { virtual void f(); };
        struct B : A { void @1f() override { A::f(); } };
        void g(A *a, B *b) { a->f(); a->A::f(); b->f(); }",
    );
    let found: Vec<_> = uses(&fixture)[0].iter().map(|it| (it.role, it.is_resolved)).collect();
    assert_eq!(found, [(Role::Definition, true), (Role::Call, false), (Role::Call, true)]);
}

#[test]
fn an_overload_in_between_does_not_hide_the_overridden_method() {
    let fixture = Fixture::new(
        "struct X {}; struct A { virtual void @1f(X); }; struct B : A { virtual void f(int); };
        struct C : B { void @2f(X) override; };",
    );
    let overridden = fixture.session().overridden(&fixture.target('2')).unwrap();
    assert_eq!(numbers(&fixture, overridden), "1");
}

#[test]
fn a_header_need_not_include_the_base_of_its_generated_class() {
    check(
        "//- llvm/CodeGen/TargetRegisterInfo.h
        namespace llvm { class @1Class {}; class TargetRegisterInfo { void @2size(); }; }
        //- llvm/CodeGen/TargetInstrInfo.h
        namespace llvm { class TargetInstrInfo { void @3copy(); }; }
        //- ARM/ARM.h
        #include \"ARMGenRegisterInfo.inc\"
        namespace llvm {
        struct Registers : ARMGenRegisterInfo { void f($1Class *) { $2size(); } };
        struct Instructions : ARMGenInstrInfo { void f() { $3copy(); } };
        }",
    );
}
