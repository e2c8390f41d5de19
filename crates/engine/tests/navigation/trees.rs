//! Callers, callees, bases and overrides.

use fathom_engine::navigation::Options;
use fathom_engine::navigation::Relationship::{self, *};

use crate::Tree;

/// The qualified name of each relative, with a mark for each call and `?` if it goes by name.
pub(crate) fn related(tree: &Tree, path: &str, text: &str, relationship: Relationship) -> String {
    let found = tree.snapshot().related(&tree.at(path, text), relationship, &Options::default());
    let names = found.unwrap().relatives.into_iter().map(|it| {
        let doubt = if it.target.certainty.name() == "by_name" { "?" } else { "" };
        format!("{}{}{doubt}", it.target.qualified_name, "*".repeat(it.calls.len()))
    });
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn callers_and_callees() {
    let text = "struct Log { void put(int); };
void Log::put(int) {}
void guess(Unknown u) { u.put(1); }
void twice(Log log) { log.put(1); log.put(2); }
void top(Log log) { twice(log); printf(\"put()\"); log.put(3); top(log); }
";
    let tree = Tree::of(&[("a.cpp", text)]);
    assert_eq!(related(&tree, "a.cpp", "put", Callers), "twice** top* guess*?");
    assert_eq!(related(&tree, "a.cpp", "top", Callees), "twice* Log::put* top*");

    let snapshot = tree.snapshot();
    let ask = |position| snapshot.related(&position, Callers, &Options::default()).unwrap();
    let twice = ask(tree.at("a.cpp", "put")).relatives.remove(0).target;
    assert_eq!(ask(twice.position).relatives[0].target.name, "top");
}

#[test]
fn a_call_outside_any_function_is_the_files() {
    let tree = Tree::of(&[("a.py", "def main(): pass\nmain()\n")]);
    assert_eq!(related(&tree, "a.py", "main", Callers), "a.py*");
}

#[test]
fn hierarchies() {
    let sources = [
        (
            "a.cpp",
            "::",
            "struct Top { virtual void run(); };\nstruct Mid : Top { void run(); };\nvoid Mid::run() {}\nstruct Low : public Mid { void run() {} };\nstruct Own { void run(); Top top; };\n",
        ),
        (
            "a.java",
            ".",
            "interface Top { void run(); }\nclass Mid implements Top { public void run() {} }\nclass Low extends Mid { public void run() {} void run(int n) {} }\nclass Own { Top top; void run() {} }\n",
        ),
        (
            "a.py",
            ".",
            "class Top:\n  def run(self): pass\nclass Mid(Top):\n  def run(self): pass\nclass Low(Mid, metaclass=Top):\n  def run(self): pass\n",
        ),
        (
            "a.rb",
            "::",
            "class Top\n  def run; end\nend\nclass Mid < Top\n  def run; end\nend\nclass Low < Mid\n  def run; end\nend\n",
        ),
    ];
    for (path, dot, text) in sources {
        let tree = Tree::of(&[(path, text)]);
        assert_eq!(related(&tree, path, "Low", Bases), "Mid", "{path}");
        assert_eq!(related(&tree, path, "Top", Derived), "Mid", "{path}");
        assert_eq!(related(&tree, path, "run", Overrides), format!("Mid{dot}run"), "{path}");
        let middle = &text[text.find("Mid").unwrap()..];
        let second_run = &middle[middle.find("run").unwrap()..];
        assert_eq!(related(&tree, path, second_run, Overridden), format!("Top{dot}run"), "{path}");
    }
}

#[test]
fn traits_are_bases() {
    let text = "trait Run { fn run(&self); }\nstruct Job;\nimpl Run for Job { fn run(&self) {} }\n";
    let tree = Tree::of(&[("lib.rs", text)]);
    assert_eq!(related(&tree, "lib.rs", "Run", Derived), "Job");
    assert_eq!(related(&tree, "lib.rs", "Job", Bases), "Run");
    assert_eq!(related(&tree, "lib.rs", "run", Overrides), "Job::run");
}
