//! The names of functions as linkers, debuggers and runtimes print them.

use std::fmt::{self, Write};

use cpp_demangle::DemangleOptions;

/// In bytes. A short mangled name can stand for gigabytes, since its parts refer to each other.
const LONGEST_DEMANGLED: usize = 16 << 10;
/// How deeply `<A as B>` is followed into itself.
const DEEPEST_SELF_TYPE: usize = 4;

/// What compilers add after a dot or a dollar sign to the name of a copy or a part of a function.
const GENERATED_PARTS: [&str; 11] = [
    "cold",
    "constprop",
    "deferwrap",
    "func",
    "gowrap",
    "isra",
    "lambda",
    "localalias",
    "lto_priv",
    "part",
    "_",
];

/// A name without its template arguments, its return type and whatever a compiler made up.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct QualifiedName {
    /// As its definition has it. A closure goes by the function that holds it.
    pub name: String,
    /// Its types, namespaces and modules, the outermost first.
    pub containers: Vec<String>,
    /// What stands between the brackets after it, if there are any.
    pub parameters: Option<String>,
}

impl QualifiedName {
    /// Reads a name of C++, Rust, Go, Java or JavaScript, mangled or not.
    pub fn parse(text: &str) -> Option<QualifiedName> {
        let text = text.trim();
        QualifiedName::demangled(text).or_else(|| QualifiedName::printed(text))
    }

    /// `None` unless `symbol` is mangled as C++ (the Itanium ABI) or Rust does it.
    pub fn demangled(symbol: &str) -> Option<QualifiedName> {
        QualifiedName::printed(&demangle(symbol)?)
    }

    fn printed(text: &str) -> Option<QualifiedName> {
        let (path, operator, parameters) = without_brackets(text, 0);
        let is_qualifier = |word: &&str| matches!(*word, "const" | "volatile" | "&" | "&&");
        // What comes before a space is a return type, or a remark such as "virtual thunk to".
        let path = match operator {
            Some(_) => path.rsplit(' ').next()?,
            None => path.split_whitespace().rfind(|word| !is_qualifier(word))?,
        };
        let path = path.trim_end_matches("-fm");
        let path = path.split_once(".llvm.").map_or(path, |(path, _)| path);
        let is_closure = path.contains("$_") || path.contains("'lambda") || path.ends_with("::::");
        let mut parts: Vec<String> = Vec::new();
        for group in path.split("::").filter(|group| !group.starts_with('\'') && !is_hash(group)) {
            let own = group.split(['.', '$', '/', '#']).enumerate();
            let own = own.filter(|&(index, part)| index == 0 || !is_generated(part));
            let own = own.map(|(_, part)| part.trim_matches(['*', '&']));
            parts.extend(own.filter(|part| !part.is_empty()).map(str::to_owned));
        }
        parts.extend(operator.filter(|_| !is_closure));
        let name = parts.pop()?;
        let is_word = fathom_text::is_word(name.trim_start_matches('~'));
        let is_name = name.starts_with("operator")
            || is_word && !name.starts_with(|first: char| first.is_ascii_digit());
        is_name.then_some(QualifiedName { name, containers: parts, parameters })
    }
}

impl fmt::Display for QualifiedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.containers.iter().try_for_each(|container| write!(f, "{container}::"))?;
        f.write_str(&self.name)?;
        self.parameters.iter().try_for_each(|parameters| write!(f, "({parameters})"))
    }
}

fn is_generated(part: &str) -> bool {
    let stem = part.trim_end_matches(|last: char| last.is_ascii_digit());
    stem.is_empty() || GENERATED_PARTS.contains(&stem)
}

/// Whether it is the last part of a Rust name, such as `h0123456789abcdef`.
fn is_hash(part: &str) -> bool {
    part.len() == 17 && part.strip_prefix('h').is_some_and(|it| u64::from_str_radix(it, 16).is_ok())
}

struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > LONGEST_DEMANGLED {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

fn demangle(symbol: &str) -> Option<String> {
    // Mach-O adds an underscore, and a version follows an `@`.
    let bare = symbol.trim_start_matches('_');
    if bare.len() == symbol.len() || !bare.starts_with(['Z', 'R']) {
        return None;
    }
    let symbol = format!("_{}", bare.split('@').next()?);
    let mut text = BoundedText(String::new());
    // Rust's older scheme is a subset of C++'s, with escapes that only its own reader undoes.
    if let Ok(rust) = rustc_demangle::try_demangle(&symbol) {
        write!(text, "{rust:#}").ok()?;
    } else {
        let parsed = cpp_demangle::Symbol::new(symbol.split('.').next()?).ok()?;
        parsed.structured_demangle(&mut text, &DemangleOptions::new().no_return_type()).ok()?;
    }
    Some(text.0)
}

/// The text before the first list of parameters or `operator`, without what stands in brackets;
/// then that operator, and the parameters.
fn without_brackets(text: &str, depth: usize) -> (String, Option<String>, Option<String>) {
    let (mut path, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let starts_part = path.is_empty() || path.ends_with([':', '.', ' ']);
        if let Some((operator, after)) = operator(rest).filter(|_| starts_part) {
            let parameters = after.find('(').map(|start| bracketed(&after[start..]).0.to_owned());
            return (path, Some(operator), parameters);
        }
        if !"(<[{".contains(first) {
            path.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (inner, after) = bracketed(rest);
        match first {
            '(' if path.ends_with('.') => path.push_str(inner.split('[').next().unwrap_or(inner)),
            '(' if inner == "anonymous namespace" || path.ends_with("decltype ") => {}
            '(' => return (path, None, Some(inner.to_owned())),
            '<' if matches!(inner, "init" | "clinit") => {}
            '<' if depth < DEEPEST_SELF_TYPE
                && after.starts_with("::")
                && (path.is_empty() || inner.starts_with("impl ")) =>
            {
                let own = inner.rsplit(" for ").next().unwrap_or(inner);
                let own = without_brackets(own.split(" as ").next().unwrap_or(own), depth + 1).0;
                path.push_str(own.split_whitespace().next_back().unwrap_or_default());
            }
            // The symbols that C++ makes for a class, such as `{vtable(Shape)}`, have no source.
            _ => {}
        }
        rest = after;
    }
    (path, None, None)
}

/// The operator that `text` starts with, spelt as symbols are, and the text after it.
fn operator(text: &str) -> Option<(String, &str)> {
    let rest = text.strip_prefix("operator")?;
    let length = match rest.chars().next()? {
        '(' if rest.starts_with("()") => 2,
        ' ' => rest.find('(').unwrap_or(rest.len()),
        _ => rest.find(|it| !"+-*/%^&|~!=<>,[]".contains(it)).unwrap_or(rest.len()),
    };
    (length > 0).then(|| (format!("operator{}", rest[..length].trim_end()), &rest[length..]))
}

/// What lies within the bracket that `text` starts with, and what follows it.
fn bracketed(text: &str) -> (&str, &str) {
    let mut depth = 0usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'<' | b'[' | b'{' => depth += 1,
            b'>' if text[..at].ends_with('-') => {}
            b')' | b'>' | b']' | b'}' if depth == 1 => return (&text[1..at], &text[at + 1..]),
            b')' | b'>' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    (&text[1..], "")
}

#[cfg(test)]
mod tests {
    use super::QualifiedName;

    #[test]
    fn a_printed_name_is_cut_down_to_what_the_source_has() {
        for (printed, plain) in [
            ("_ZN4llvm5Value4dumpEPNS_4TypeE", "llvm::Value::dump(llvm::Type*)"),
            ("__ZN3FooD2Ev", "Foo::~Foo()"),
            ("_ZN12_GLOBAL__N_13Foo3runEi.cold", "Foo::run(int)"),
            ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
            ("_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"),
            ("bool ns::Map<int, void (*)()>::has<char>(int) const", "ns::Map::has(int)"),
            ("ns::less::operator()(int, int) const", "ns::less::operator()(int, int)"),
            ("bool operator==(A, A)", "operator==(A, A)"),
            ("ns::run(int)::$_0::operator()() const", "ns::run(int)"),
            ("main::{lambda()#1}::operator()() const", "main()"),
            ("ns::name[abi:cxx11]()", "ns::name()"),
            ("<a::Task<T> as core::future::Future>::poll::{{closure}}", "a::Task::poll"),
            ("a::<impl b::Read for a::File>::read::h0123456789abcdef", "a::a::File::read"),
            ("a::run::{closure#0}", "a::run"),
            ("x/tsdb.(*Head[...]).Init.func1.2", "x::tsdb::Head::Init"),
            ("org.a.Outer$Inner.lambda$run$0", "org::a::Outer::Inner::run"),
            ("org.a.Outer.<init>", "org::a::Outer"),
            ("ext4_map.isra.0.cold", "ext4_map"),
        ] {
            let parsed = QualifiedName::parse(printed).map(|name| name.to_string());
            assert_eq!(parsed.as_deref(), Some(plain), "{printed}");
        }
        for printed in ["", "??", "0x1234", "<module>", "((((", "<<<<<<<<<<"] {
            assert_eq!(QualifiedName::parse(printed), None, "{printed}");
        }
    }
}
