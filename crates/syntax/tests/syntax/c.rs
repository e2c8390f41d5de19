//! Definitions in C.

use crate::fixture::Marks::{Extents, Names};
use crate::fixture::check;

#[test]
fn functions_variables_and_declarations() {
    let fixture = r#"
        #define «macro|MAX»(a, b) ((a) > (b) ? (a) : (b))
        extern int «declaration|errors», «declaration|table»[];
        extern const int «variable|limit» = 4;
        static char *«variable|names»[] = { "a", "b" }, «variable|last»;
        int «prototype|load»(const char *path, int flags);
        struct «declaration|file»;
        static struct file *«function|open_file»(const char *«parameter|path», size_t, ...)
        {
            struct file *«local|file» = lookup(path), *«local|class»;
            size_t «local|length»;
            for (int «local|i» = 0, «local|n» = 3; i < n; i++)
                if (length & i) goto out;
            switch (length) { case ONE: default: break; }
        «label|out»:
            return ({ int «local|result» = 0; result; });
        }
    "#;
    check("c", Names, fixture);
}

#[test]
fn records_and_typedefs() {
    let fixture = "
        typedef struct «struct|node» {
            struct node *«member|next»;
            unsigned «member|flags» : 3, : 2, «member|mode» : WIDTH;
            union { int «member|number»; char «member|bytes»[4]; } «member|value»;
            enum «enum|color» { «enumerator|RED» = 1 << 2, MORE(COLORS) «enumerator|BLUE», } «member|color»;
        } «typedef|node_t», *«typedef|node_ptr»;
        union «union|word» { long «member|all»; };
        enum color «variable|palette»[] = { RED, BLUE };
    ";
    check("c", Names, fixture);
}

#[test]
fn pointers_to_functions() {
    let fixture = "
        typedef int (*«typedef|compare_fn»)(const void *a, const void *b);
        typedef status_t («typedef|handler_t»)(int);
        typedef void «typedef|callback»(int signal);
        struct «struct|ops» { ssize_t (*«member|read»)(char *buffer); void (*«member|table»[2])(void); };
        void (*«function|handler_for»(int «parameter|signal»))(int) { return 0; }
        int («function|max»)(int «parameter|a», int (*«parameter|pick»)(int unused)) {
            result_t (*«local|run»)(void) = 0;
            call(*run);
        }
    ";
    check("c", Names, fixture);
}

#[test]
fn old_style_definitions() {
    let fixture = "
        ALIAS(copy, duplicate)
        char *«function|copy»(to, from, count)
            char *«parameter|to», *«parameter|from»;
            size_t «parameter|count»;
        {
            int «local|i»;
        }
        «function|main»(argc) int «parameter|argc»; { }
    ";
    check("c", Names, fixture);
}

#[test]
fn attribute_macros() {
    let fixture = "
        static int __init «function|start»(void __user *«parameter|data», int «parameter|n» __maybe_unused) __acquires(lock) { }
        static __printf(1, 2) void «function|say»(const char *«parameter|format», ...) { }
        int __printf(1, 2) «prototype|__warn»(const char *format, ...);
        static noinline u32 «function|__hash»(u32 «parameter|key») { }
        static u32 «variable|counter» __read_mostly = 1;
        struct __attribute__((packed)) «struct|header» {
            __le32 «member|size» __aligned(8);
            STACK_OF(X509) *«member|chain»;
            DECLARE_FLAGS(bits, 64);
        } __packed;
    ";
    check("c", Names, fixture);
}

#[test]
fn macro_calls_define_nothing() {
    let fixture = "
        static DEFINE_LATCH(lock);
        EXPORT_SYMBOL(lock);
        module_init(start)
        also_known_as (start, go)
        int
        «function|stop» (void)
        {
            list_for_each(item, &list) {
                int «local|inner»;
            }
            for_each_cpu(cpu)
                total = cpu;
            for_each_cpu(cpu) total = cpu;
            TRACE_ENTRY
            finish(total);
        }
    ";
    check("c", Names, fixture);
}

#[test]
fn a_head_that_is_not_understood_spoils_nothing_after_it() {
    let fixture = "
        int «function|PASTE»(list, size)(List *«parameter|list») { }
        (what is + this) { int «local|a»; }
        int «function|next»(void) { }
    ";
    check("c", Names, fixture);
}

#[test]
fn extents() {
    let fixture = r"
        BEGIN_DECLS

        «LONG|#define LONG 1 + \
            2»
        «point|struct point { «point/x|int x;» }»;
        «area|static int
        area(struct point p)
        {
            return p.x;
        }»
        «side|enum side { «side/LEFT|LEFT = 1», «side/RIGHT|RIGHT» }»;
    ";
    check("c", Extents, fixture);
}

#[test]
fn a_macro_may_wrap_the_name_of_a_parameter() {
    let fixture = "
        int «function|on_tick»(UNUSED(clock), UNUSED(data)) { return 0; }
        void «function|on_tock»(int UNUSED(«parameter|signal»), char *UNUSED(«parameter|name»),
            int «parameter|compare»(Item)) {}
    ";
    check("c", Names, fixture);
}
