//! Reads the imports of a file.

use fathom_syntax::Span;

use super::code::{Code, Tag, before};
use super::heads::is_type;
use super::lookup::NameLookup;
use super::rules::ImportStyle;

/// These bound the stack, and the memory that the items of a list take for their common path.
const MAX_BRACE_DEPTH: usize = 16;
const MAX_PATH_LENGTH: usize = 32;

/// Where the path of an import begins.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum ImportRoot {
    /// The language's package search path.
    Outside,
    /// The package that lies this many folders above the file's own.
    Up(usize),
    /// The file or folder that this lexeme names.
    Quoted(usize),
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Binding {
    Name(Span),
    Everything,
    Nothing,
}

#[derive(Clone)]
pub(super) struct Import {
    pub(super) root: ImportRoot,
    /// The lexeme of each name in the path.
    pub(super) path: Vec<usize>,
    pub(super) binding: Binding,
    /// The part of the file in which the import is in force.
    pub(super) scope: Span,
}

impl Import {
    pub(super) fn name(&self) -> Option<Span> {
        match self.binding {
            Binding::Name(name) => Some(name),
            Binding::Everything | Binding::Nothing => None,
        }
    }
}

pub(super) struct Imports {
    pub(super) list: Vec<Import>,
    /// Whether some are missing, since they are too long or too deeply nested.
    is_cut: bool,
}

impl<'a> Code<'a> {
    pub(super) fn imports(self) -> &'a Imports {
        self.file.scoped.imports.get_or_init(|| {
            let mut reader = ImportParser { code: self, imports: Vec::new(), is_cut: false };
            (0..self.len()).for_each(|at| reader.statement(at));
            Imports { list: reader.imports, is_cut: reader.is_cut }
        })
    }
}

impl NameLookup<'_> {
    /// The imports of a file. If some are missing, this lookup has reached a limit.
    pub(super) fn imports<'c>(&self, code: Code<'c>) -> &'c [Import] {
        let imports = code.imports();
        self.is_exhausted.update(|it| it || imports.is_cut);
        &imports.list
    }
}

struct ImportParser<'a> {
    code: Code<'a>,
    imports: Vec<Import>,
    is_cut: bool,
}

impl ImportParser<'_> {
    fn statement(&mut self, at: usize) {
        let code = self.code;
        if code.is(at, Tag::Include) {
            return self.quoted(at);
        }
        if code.is_accessor(before(at)) && code.rules.style != ImportStyle::Python {
            return;
        }
        match (code.rules.style, code.at(at)) {
            (ImportStyle::Path(keyword), word) if word == keyword => self.path(at),
            (ImportStyle::Using, "using") => self.using(at),
            (ImportStyle::Python, "import") => self.python(at),
            _ => {}
        }
    }

    fn start(&self, root: ImportRoot, keyword: usize) -> Import {
        let code = self.code;
        let braces = code.open(keyword).filter(|&open| code.at(open) == "{");
        let block = braces.map(|open| (code.span(open).start, code.span(code.close(open)).end));
        let (start, end) = block.unwrap_or((0, u32::MAX));
        Import { root, path: Vec::new(), binding: Binding::Nothing, scope: Span { start, end } }
    }

    /// Reads a path that may end in an alias, a wildcard or a list, and returns what follows it.
    fn tree(&mut self, mut at: usize, mut import: Import, depth: usize) -> usize {
        let code = self.code;
        at += usize::from(code.is_accessor(at));
        while code.is_word(at) && code.at(at) != "_" {
            if import.path.len() >= MAX_PATH_LENGTH {
                self.is_cut = true;
                return at;
            }
            import.path.push(at);
            at += 1;
            if !code.is_accessor(at) {
                let is_renamed =
                    matches!(code.at(at), "as" | "=>") || (code.at(at) == ":" && depth > 0);
                let name = if is_renamed { Some(at + 1) } else { import.path.last().copied() };
                import.binding = name.map_or(Binding::Nothing, |it| Binding::Name(code.span(it)));
                self.imports.push(import);
                return at + if is_renamed { 2 } else { 0 };
            }
            at += 1;
        }
        match code.at(at) {
            "{" | "(" if depth < MAX_BRACE_DEPTH => {
                self.list(at + 1, &import, depth + 1);
                return code.close(at) + 1;
            }
            "{" | "(" => {
                self.is_cut = true;
                return code.close(at) + 1;
            }
            "*" | "_" => import.binding = Binding::Everything,
            _ => return at,
        }
        self.imports.push(import);
        at + 1
    }

    fn list(&mut self, mut at: usize, start: &Import, depth: usize) {
        let code = self.code;
        loop {
            let is_modifier = matches!(code.at(at), "static" | "function" | "const")
                && !matches!(code.at(at + 1), "," | "}" | ")" | "as" | ".")
                && !code.starts_line(at + 1);
            at = self.tree(at + usize::from(is_modifier), start.clone(), depth);
            if code.at(at) != "," {
                return;
            }
            at += 1;
        }
    }

    fn path(&mut self, keyword: usize) {
        let code = self.code;
        // In PHP the same word brings a trait into a class, or variables into a closure.
        let is_mixin = code.rules.mixin_words.contains(&code.at(keyword))
            && code.file.around(code.span(keyword).start).any(|(_, it)| is_type(it.kind));
        if !is_mixin && code.at(keyword + 1) != "(" {
            self.list(keyword + 1, &self.start(ImportRoot::Outside, keyword), 0);
        }
    }

    fn using(&mut self, keyword: usize) {
        let code = self.code;
        let first = keyword + 1 + usize::from(code.at(keyword + 1) == "static");
        let (binding, first) = match code.at(first + 1) {
            "=" => (Binding::Name(code.span(first)), first + 2),
            _ => (Binding::Everything, first),
        };
        if let Some(last) = code.path_end(first)
            && code.at(code.after_generics(last + 1)) == ";"
        {
            let path = (first..=last).filter(|&at| code.is_word(at)).collect();
            self.imports.push(Import { path, binding, ..self.start(ImportRoot::Outside, keyword) });
        }
    }

    fn python(&mut self, keyword: usize) {
        let code = self.code;
        let mut import = self.start(ImportRoot::Outside, keyword);
        let mut around = code.file.around(code.span(keyword).start);
        import.scope = around.next().map_or(import.scope, |(_, function)| function.extent);
        let line = (0..keyword).rev().take_while(|&at| !code.starts_line(at + 1));
        let from = line.take_while(|&at| code.at(at) != ";").find(|&at| code.at(at) == "from");
        if let Some(from) = from {
            let dots = (from + 1..keyword).take_while(|&at| !code.is_word(at));
            let dots: usize = dots.map(|at| code.at(at).len()).sum();
            import.root = dots.checked_sub(1).map_or(ImportRoot::Outside, ImportRoot::Up);
            import.path = (from + 1..keyword).filter(|&at| code.is_word(at)).collect();
            self.imports.push(import.clone());
            return self.list(keyword + 1, &import, 0);
        }
        // `import a.b` binds `a`.
        let first = self.imports.len();
        self.list(keyword + 1, &import, 0);
        for index in first..self.imports.len() {
            let import = &mut self.imports[index];
            if let [head, .., last] = import.path[..]
                && import.name() == Some(code.span(last))
            {
                import.binding = Binding::Nothing;
                let (path, binding) = (vec![head], Binding::Name(code.span(head)));
                let package = Import { path, binding, ..import.clone() };
                self.imports.push(package);
            }
        }
    }

    /// Reads the import around the quoted path at `at`.
    fn quoted(&mut self, at: usize) {
        let code = self.code;
        let mut import = self.start(ImportRoot::Quoted(at), at);
        let call = before(at).wrapping_sub(usize::from(code.at(before(at)) == "("));
        let is_value = code.at(before(call)) == "=";
        import.binding = match code.at(at + 1) {
            _ if is_value => Binding::Nothing,
            "as" => Binding::Name(code.span(at + 2)),
            _ => Binding::Everything,
        };
        self.imports.push(import);
    }
}
