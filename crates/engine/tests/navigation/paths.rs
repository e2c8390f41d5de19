//! Chains of calls, and trees of several levels.

use fathom_engine::navigation::{Branch, CallPath, Level, Options, Relationship};

use crate::Tree;

const CALLS: &str = "void leaf(void) {}
void even(int n);
void odd(int n) { even(n); leaf(); }
void even(int n) { odd(n); }
void other(void) { leaf(); odd(1); }
void top(void) { even(2); }
void alone(void) {}
";

fn find(tree: &Tree, from: &str, to: &str, options: &Options) -> CallPath {
    tree.snapshot().call_path(&from.parse().unwrap(), &to.parse().unwrap(), options).unwrap()
}

/// Each function, with the member that it is called through, and `?` if the call goes by name.
fn chain(tree: &Tree, from: &str, to: &str) -> String {
    let found = find(tree, from, to, &Options::default());
    assert!(found.is_complete, "{found:?}");
    let steps = found.steps.into_iter().map(|step| {
        let via = step.call.and_then(|call| call.via).map(|via| format!("({})", via.member));
        let doubt = if step.target.certainty.name() == "by_name" { "?" } else { "" };
        format!("{}{}{doubt}", via.unwrap_or_default(), step.target.qualified_name)
    });
    steps.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_path_passes_through_cycles_or_is_known_not_to_exist() {
    let tree = Tree::of(&[("a.c", CALLS)]);
    assert_eq!(chain(&tree, "top", "leaf"), "top even odd leaf");
    assert_eq!(chain(&tree, "a.c:5", "a.c:1:6"), "other leaf");
    assert_eq!(chain(&tree, "top", "top"), "top");
    assert_eq!(chain(&tree, "top", "alone"), "");
    assert_eq!(chain(&tree, "leaf", "top"), "");
}

#[test]
fn a_path_passes_through_virtual_calls_but_not_qualified_ones() {
    let text = "void work() {}
struct Top { virtual void run() {} };
struct Mid : Top {};
struct Low : Mid { void run() override { work(); } };
void start(Top &top) { top.run(); }
void exact(Top &top) { top.Top::run(); }
";
    let tree = Tree::of(&[("a.cpp", text)]);
    assert_eq!(chain(&tree, "start", "work"), "start (Top::run)Low::run work");
    assert_eq!(chain(&tree, "exact", "work"), "");
}

#[test]
fn paths_and_callees_pass_through_function_pointers() {
    let tree = Tree::of(&[
        ("ops.h", "struct ops { int (*read)(int); };\n"),
        ("vfs.c", "#include \"ops.h\"\nint vfs(struct ops *o) { return o->read(1); }\n"),
        (
            "ext.c",
            "#include \"ops.h\"\nint page(int n) { return n; }\n\
             static int ext_read(int n) { return page(n); }\n\
             struct ops ext_ops = { .read = ext_read };\n",
        ),
    ]);
    assert_eq!(chain(&tree, "vfs", "page"), "vfs (ops::read)ext_read page");

    let (position, options) = (tree.at("vfs.c", "vfs"), Options::default());
    let callees = tree.snapshot().related(&position, Relationship::Callees, &options).unwrap();
    let [member, function] = &callees.relatives[..] else { panic!("{callees:?}") };
    assert_eq!([&member.target.name, &function.target.name], ["read", "ext_read"]);
    let table = function.calls[0].via.clone().unwrap().table.unwrap();
    assert_eq!(table, ("ext_ops".to_owned(), tree.at("ext.c", "ext_ops")));
}

#[test]
fn a_longer_sure_path_wins_over_a_guess() {
    let text = "class Job:
    def finish(self): pass
def third(): Job().finish()
def second(): third()
def first(thing):
    thing.finish()
    second()
def guess(thing): thing.finish()
";
    let tree = Tree::of(&[("a.py", text)]);
    assert_eq!(chain(&tree, "first", "finish"), "first second third Job.finish");
    assert_eq!(chain(&tree, "guess", "finish"), "guess Job.finish?");
}

#[test]
fn a_search_that_ends_at_its_budget_is_not_the_lack_of_a_path() {
    let mut options = Options::default();
    options.max_bytes = Some(500);
    let found = find(&Tree::of(&[("a.c", CALLS)]), "top", "leaf", &options);
    assert!(found.steps.is_empty() && !found.is_complete, "{found:?}");
    assert!(found.notes[0].contains("may still be a path"), "{found:?}");
}

fn outline(level: &Level) -> String {
    let nodes = level.nodes.iter().map(|node| match &node.branch {
        Branch::Open(below) => format!("{}[{}]", node.relative.target.name, outline(below)),
        branch => format!("{}:{}", node.relative.target.name, branch.name()),
    });
    nodes.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_tree_opens_each_function_once_and_marks_cycles() {
    let tree = Tree::of(&[("a.c", CALLS)]);
    let callers = |depth, options: &Options| {
        tree.snapshot().tree(&tree.at("a.c", "leaf"), Relationship::Callers, depth, options)
    };
    let options = Options::default();
    assert_eq!(outline(&callers(1, &options).unwrap().top), "odd:closed other:closed");
    let all = callers(100, &options).unwrap();
    assert_eq!(outline(&all.top), "odd[even[odd:recursive top[]] other:repeated] other[]");
    assert!(all.is_complete && all.notes.is_empty());
    for depth in [0, 101] {
        assert!(callers(depth, &options).unwrap_err().to_string().contains("from 1 to 100"));
    }

    options.cancellation.cancel();
    let stopped = callers(3, &options).unwrap();
    assert!(!stopped.is_complete && stopped.notes[0].contains("cut short"), "{stopped:?}");
}
