use crate::fixture::check;

/// Checks `code` after two classes with the same members, of which `Right::id` is target 1.
#[track_caller]
fn check_with_classes(code: &str) {
    check(&format!(
        "struct Node {{}}; struct Wrong : Node {{ int id(); }}; struct Right : Node {{ int @1id(); }};\n{code}"
    ));
}

#[test]
fn fields_typedefs_and_chains() {
    check_with_classes(
        "typedef Right *Handle; using Alias = Handle;
        struct Owner { Wrong w, *p; Right one, *many[2]; const Right &at(int) const; Alias handle; };
        Owner *owner(); auto trailing() -> Right; auto deduced() { return Right(); }
        void f(Owner &o) {
            o.one.$1id(); o.many[0]->$1id(); owner()->at(1).$1id(); (*o.handle).$1id();
            trailing().$1id(); deduced().$1id(); Right{}.$1id(); (new Right(1))->$1id();
            (o.p ? o.handle : nullptr)->$1id(); decltype(o.one) same; same.$1id();
            if (o.p) (o.handle)->$1id();
        }",
    );
}

#[test]
fn casts() {
    check_with_classes(
        "void f(Node *n, Node &r) {
            ((Right *)n)->$1id(); static_cast<Right *>(n)->$1id(); cast<Right>(r).$1id();
            if (auto *it = dyn_cast<Right>(n)) it->$1id();
        }",
    );
}

#[test]
fn the_standard_library() {
    check_with_classes(
        "void f(std::vector<std::unique_ptr<Right>> &all, std::map<Wrong, Right> map,
               std::optional<Right> maybe, std::function<Right *(int)> make) {
            all[0]->$1id(); all.back().get()->$1id(); maybe->$1id(); make(1)->$1id();
            for (auto &it : all) it->$1id();
            for (auto &[key, value] : map) value.$1id();
            auto found = map.find(1); found->second.$1id();
            std::vector<Right>::iterator at; at->$1id();
            std::make_shared<Right>()->$1id();
        }",
    );
}

#[test]
fn templates_of_the_corpus() {
    check_with_classes(
        "template <class T> struct Common { using reference = T &; reference operator[](int); T *begin(); };
        template <class T, int N = 4> struct List : Common<T> {};
        template <class T> struct Ptr { T *operator->(); };
        template <class T> struct Traits { using type = Wrong; };
        template <class T> struct Traits<T *> { using type = T; };
        template <class T> T &first(List<T> &); template <class T> T *make();
        void f(List<Right> list, List<Ptr<Right>> pointers, Traits<Right *>::type special) {
            list[0].$1id(); pointers[0]->$1id(); special.$1id(); first(list).$1id(); make<Right>()->$1id();
            for (auto &it : list) it.$1id();
            auto get = [&](int i) { return list[i]; }; get(0).$1id();
        }",
    );
}

#[test]
fn what_cannot_be_told_is_by_name() {
    check_with_classes(
        "template <class T> struct Handle { typename Opaque<T>::pointer operator->(); };
        template <class T> void f(T generic, Unknown *unknown, Handle<Right> handle) {
            generic.$!id(); unknown->$!id(); handle->$?1id();
        }",
    );
}

#[test]
fn nameless_structs_and_designated_initialisers() {
    check(
        "//- main.c
        struct other { int x, y, open; };
        typedef struct { int @1x; union { int @2y; }; struct { int @3x; } @4inner; } point;
        struct ops { point *(*@5open)(void); point origin; };
        struct ops table[] = { { .$5open = 0, .origin = { .$1x = 1, .$4inner.$3x = 2 } }, [3] = { .$5open = 0 } };
        #define current (table[0].open())
        int f(struct ops *o) { g((point){ .$2y = 1 }); return o->open()->$1x + current->inner.$?3x; }",
    );
}

#[test]
fn a_macro_may_stand_for_a_nested_member() {
    check(
        "//- sock.c
        struct proto { int @1send; }; struct other { int send; };
        struct common { struct proto *prot; }; struct sock { struct common base; };
        #define sk_prot base.prot
        int f(struct sock *sk) { return sk->sk_prot->$1send; }",
    );
}
