//! What is and is not an identifier.

use crate::fixture::Marks::Tokens;
use crate::fixture::check;

#[test]
fn literals_and_comments() {
    let fixture = r#"
        a = «number|0xAB'CD» + «number|1.5e-3f» + «number|.5» + «number|0xE»+b + «string|'\''» + «string|u8"a\"b"» «comment|/* x */»;
        c = «string|R"x(one )" /* two
        three)x"» «comment|// continued \
        comment»
        «keyword|return» größe + «string|"never closed»
        d «comment|/*/ still */» e
    "#;
    check("cxx", Tokens, fixture);
}

#[test]
fn directives() {
    let fixture = r#"
        «directive|#include» «include|<sys/if.h>» «comment|// why»
        «directive|#  include» «include|"dir\file.h"»
        «directive|#if» «directive|defined»(A) && __has_include(«include|<b.h>») && C < «number|2»
        «directive|#define» TWICE(x) «keyword|do» { #x «string|"s"» \
            x; } «keyword|while» («number|0»)
        «directive|#else»
        «directive|#error» «string|don't do it» «comment|/* please */»
        «directive|#endif»
        «directive|#if» «number|0»
        it's prose, isn't it
        «directive|#endif»
        «directive|#pragma» once
    "#;
    check("c", Tokens, fixture);
}

#[test]
fn contextual_keywords() {
    let fixture = "
        «keyword|struct» A «directive|final» { «keyword|void» f() «keyword|const» «directive|override»; };
        «keyword|int» final = override;
    ";
    check("cxx", Tokens, fixture);
}

#[test]
fn cxx_keywords_are_names_in_c() {
    let fixture = "
        «keyword|struct» class *new = this;
    ";
    check("c", Tokens, fixture);
}

#[test]
fn objc_keywords() {
    let fixture = r#"
        «directive|@interface» A «directive|@end» x = «string|@"text"», «directive|@selector»(run), @«number|1»;
    "#;
    check("objc", Tokens, fixture);
}

#[test]
fn other_languages_have_none() {
    let fixture = "
        if x: # nothing
    ";
    check("plain", Tokens, fixture);
}
