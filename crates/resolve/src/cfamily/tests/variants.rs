use super::{goto, numbers};
use crate::Certainty;
use crate::fixture::Fixture;

const KERNEL: &str = "//- arch/arm64/include/asm/page.h
    #define @1PAGE_SIZE 16384
    struct regs { long @6flags; };
    //- arch/x86/include/asm/page.h
    #define @2PAGE_SIZE 4096
    struct regs { int @7flags; }; struct other { int flags; };
    //- arch/x86/boot/page.h
    #define PAGE_SIZE 1
    //- tools/arch/x86/include/asm/page.h
    #define PAGE_SIZE 2
    //- include/linux/cpu.h
    #include <asm/page.h>
    void @0idle(void);
    //- arch/arm64/idle.c
    #include <linux/cpu.h>
    void @3idle(void) { return PAGE_SIZE; }
    //- arch/x86/idle.c
    #include <linux/cpu.h>
    void @4idle(void) {}
    //- drivers/own.c
    static void idle(void) {}
    //- kernel/idle.c
    #include <linux/cpu.h>
    void __weak @5idle(void) {}
    void loop(struct regs *regs) { idle(); return regs->flags + PAGE_SIZE; }";

fn targets(arch: Option<&str>, path: &str, text: &str) -> String {
    let fixture = Fixture::new(KERNEL);
    let answer = goto(&fixture, &fixture.session().preferring(arch), path, text);
    assert_eq!(answer.certainty, Certainty::Resolved);
    numbers(&fixture, answer.targets)
}

#[test]
fn every_architecture_is_listed_and_the_preferred_one_first() {
    assert_eq!(targets(None, "kernel/idle.c", "PAGE_SIZE"), "21");
    assert_eq!(targets(Some("arm64"), "kernel/idle.c", "PAGE_SIZE"), "12");
    assert_eq!(targets(Some("arm64"), "kernel/idle.c", "flags"), "67");
    assert_eq!(Fixture::new(KERNEL).session().architectures().unwrap(), ["arm64", "x86"]);
}

#[test]
fn a_file_of_an_architecture_keeps_to_its_own() {
    assert_eq!(targets(Some("x86"), "arch/arm64/idle.c", "PAGE_SIZE"), "1");
}

#[test]
fn weak_and_strong_definitions_lead_to_each_other() {
    assert_eq!(targets(None, "kernel/idle.c", "idle"), "5430");
    assert_eq!(targets(Some("arm64"), "kernel/idle.c", "idle"), "3540");
    assert_eq!(targets(None, "arch/arm64/idle.c", "idle"), "0354");
}

#[test]
fn one_resolver_serves_sessions_that_prefer_different_architectures() {
    let fixture = Fixture::new(KERNEL);
    let firsts = ["arm64", "x86", "arm64"].map(|arch| {
        let session = fixture.session().preferring(Some(arch));
        fixture.number_of(&goto(&fixture, &session, "kernel/idle.c", "PAGE_SIZE").targets[0])
    });
    assert_eq!(firsts, ['1', '2', '1'].map(Some));
}

#[test]
fn without_architectures_a_strong_definition_precedes_a_weak_one_and_a_mock() {
    let fixture = Fixture::new(
        "//- app/hook.h
        void @0hook(void);
        //- app/hook.c
        __attribute__((weak)) void @1hook(void) {}
        //- app/hook_mock.c
        void @2hook(void) {}
        //- board/board.c
        #include \"app/hook.h\"
        void @3hook(void) {}
        //- app/main.c
        #include \"hook.h\"
        void run(void) { hook(); }",
    );
    let targets =
        |path| numbers(&fixture, goto(&fixture, &fixture.session(), path, "hook").targets);
    assert_eq!(["app/main.c", "board/board.c"].map(targets), ["3120", "031"]);
}
