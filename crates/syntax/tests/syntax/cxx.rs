//! Definitions in C++ and CUDA.

use crate::fixture::Marks::{Extents, Names};
use crate::fixture::check;

#[test]
fn classes() {
    let fixture = "
        namespace «namespace|a»::«namespace|b» {
        class EXPORT «declaration|Later»;
        template <typename T, int N = (1 > 2)>
        class EXPORT «class|Box» final : public Base<T, N>, private Other {
            Q_OBJECT
            friend class Crate;
            using Base::Base;
            using «typedef|Item» = std::map<T, std::vector<T>>;
            enum class «enum|State» : char { «enumerator|Open», «enumerator|Shut» = f<1, 2>() };
            std::pair<int, T> «member|pair»{1, 2}, «member|other» = make<int, T>();
            int «member|count» GUARDED_BY(lock) = 0;
            Error (Box::*«member|method»)(int);
        public:
            «prototype|Box»() = default;
            explicit «function|Box»(T «parameter|item») : pair{1, item}, count(0) {}
            virtual «prototype|~Box»();
            virtual int «prototype|size»(bool exact) const override = 0;
            [[nodiscard]] auto «function|get»() const & noexcept -> const T & { return pair.second; }
        };
        template class Box<int>;
        namespace «namespace|alias» = a::b;
        }
    ";
    check("cxx", Names, fixture);
}

#[test]
fn names_and_extents() {
    let fixture = r#"
        «io|namespace io { namespace {
        «io/Outer::Inner::run|template <class T>
        void Outer<T>::Inner::run() try { } catch (...) { }»
        «io/File::~File|File::~ File() { }»
        «io/File|struct File {
            «io/File/operator==|bool operator == (File) const;»
            «io/File/operator()|void operator()(int) { }»
            «io/File/operator>>|File &operator>>(int &);»
            «io/File/operator<|bool operator<(File);»
            «io/File/operator new[]|void *operator new [] (size_t);»
            «io/File/operator bool|explicit operator  bool() const { }»
            «io/File/operator const char*|operator const char *();»
        }»;
        } }»
        extern "C" {
        «plain|void plain() { auto inner = [] { }; }»
        }
    "#;
    check("cxx", Extents, fixture);
}

#[test]
fn locals() {
    let fixture = "
        void «function|run»(const std::vector<int> &«parameter|items», int «parameter|limit» = max<int, 2>(), Tag) {
            std::map<int, Foo *> «local|seen»;
            llvm::Foo «local|built»(limit, 2), «local|braced»{3};
            const auto &[«local|key», «local|value»] = *seen.begin();
            for (auto &&«local|item» : items) { }
            if (Foo *«local|found» = find(key)) { } else if (Foo «local|probe»; probe.ok()) { }
            while (limit * key > value) limit = key < value;
            switch (int «local|kind» = 1) { case Kind::A: { } }
            try { } catch (const Error &«local|error») { }
            sort(items, [&, «local|moved» = limit](int «parameter|a», auto «parameter|b») mutable -> bool { int «local|c»; });
            DEBUG({ Foo «local|dump»; });
            DEBUG(for (Foo *«local|each» : seen) print(each));
            out << value; call(a, {b * c, d}); items[key] = value; delete found;
        }
    ";
    check("cxx", Names, fixture);
}

#[test]
fn objects_are_told_from_prototypes() {
    let fixture = r#"
        static Option<bool> «variable|Verbose»("verbose", init(false));
        Guard «variable|guard»(&mutex);
        Result «prototype|parse»(Input, Options &options);
        int Counter::«variable|total» = 0;
        Counter::«function|Counter»() = default;
    "#;
    check("cxx", Names, fixture);
}

#[test]
fn macros_with_bodies() {
    let fixture = r#"
        REGISTER(Suite)
        «function|SCENARIO»(Suite, works) {
            Widget «local|widget»;
        }
        INITIALIZE_BEGIN(Pass, "name")
        INITIALIZE_END(Pass, "name")
        Pass *«function|create»() { }
        HIDE_FROM_ABI CONSTEXPR_SINCE_20 size_type «function|__size»(_Tp «parameter|__x») _NOEXCEPT { size_t «local|__n»; }
    "#;
    check("cxx", Names, fixture);
}

#[test]
fn concepts_and_modules() {
    let fixture = "
        export module «module|shapes.round»;
        import std;
        template <class T> concept «interface|Round» = requires(T t) { t.radius(); };
        template <class T> requires Round<T> && (sizeof(T) > 1)
        T «function|grow»(T «parameter|shape») requires requires { shape.grow(); } { }
        template <int N, enable_if_t<N < 3, int> = 0>
        struct «struct|Small» { };
        template <int N, enable_if_t<N< 3, int> = 0> static void «function|tiny»() { }
    ";
    check("cxx", Names, fixture);
}

#[test]
fn cuda() {
    let fixture = "
        __global__ void __launch_bounds__(256) «function|add»(float *__restrict__ «parameter|out») {
            __shared__ float «local|tile»[16];
            scale<<<blocks, threads>>>(out);
            int «local|after»;
        }
    ";
    check("cuda", Names, fixture);
}

#[test]
fn an_interface_of_msvc_is_a_struct() {
    check("cxx", Names, "__interface «struct|IValve» { void «prototype|Open»(); };");
}
