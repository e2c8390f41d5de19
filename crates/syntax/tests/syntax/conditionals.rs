//! Conditional compilation, and braces that do not add up.

use crate::fixture::Marks::{Extents, Names};
use crate::fixture::check;

#[test]
fn both_arms_are_read() {
    let fixture = "
        #ifdef FAST
        int «function|run»(void) { return 1; }
        #elif SLOW
        int «function|run»(void) { return 2; }
        #else
        #define «macro|run»() 3
        #endif
    ";
    check("c", Names, fixture);
}

#[test]
fn arms_may_each_open_or_close_a_brace() {
    let fixture = "
        #ifdef WIDE
        «first|int first(long a) {»
        #else
        «first|int first(int a) {
        #endif
        #if A
            if (a) {
        #else
            if (!a) {
        #endif
            }
        #if B
            return 1; }
        #else
            return 2; }»
        #endif
        «second|int second(void) { }»
    ";
    check("c", Extents, fixture);
}

#[test]
fn two_heads_may_share_a_body() {
    let fixture = "
        #ifdef WIDE
        int «function|scale»(long «parameter|a»)
        #else
        int «function|scale»(int «parameter|a»)
        #endif
        { int «local|b»; }
        #ifdef PACKED
        struct PACK «struct|pair»
        #else
        struct «struct|pair»
        #endif
        { int «member|first»; };
    ";
    check("c", Names, fixture);
}

#[test]
fn dead_arms_are_kept_only_if_they_look_like_code() {
    let fixture = "
        #if 0
        This isn't code (really: { it's prose
        #endif
        int «variable|before»;
        #if 0
        int «function|retired»(void) { }
        #endif
        #ifdef __ASSEMBLY__
            stw r1, 4(sp)
        #endif
        int «function|after»(void) {
        #if 0
            }
        #endif
            int «local|inside»;
        }
    ";
    check("c", Names, fixture);
}

#[test]
fn a_missing_brace_does_not_spoil_the_next_function() {
    let fixture = "
«first|int first(void)
{
    if (a) {
        BLOCK_END
}»
«second|int second(void) { }»
    ";
    check("c", Extents, fixture);
}

#[test]
fn an_extra_brace_does_not_end_the_function() {
    let fixture = "
«first|int first(void)
{
    BLOCK_BEGIN
    }
    finish();
}»
«second|int second(void) { }»
    ";
    check("c", Extents, fixture);
}
