//! Per-file tables of what has no symbol: template parameters, `using` and `#undef`.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Class, Span};

use super::code::{Code, Lexemes};
use super::signature::FunctionHead;
use super::symbols::namespace_at;
use crate::File;

/// Each table is built on first use.
#[derive(Default)]
pub(crate) struct Tables {
    pub(super) lexemes: OnceLock<Lexemes>,
    /// Indexed like the file's symbols.
    pub(super) heads: OnceLock<Vec<OnceLock<Box<FunctionHead>>>>,
    /// The indexes of the functions, sorted so that the overloads of each are neighbours.
    pub(super) overloads: OnceLock<Vec<u32>>,
    templates: OnceLock<Vec<Template>>,
    usings: OnceLock<Vec<Using>>,
    undefs: OnceLock<Vec<Span>>,
}

/// The name after each `#undef`.
pub(super) fn undefs(file: &File) -> &[Span] {
    file.cfamily.undefs.get_or_init(|| {
        let directives = file.tokens.iter().filter(|token| token.class == Class::Directive);
        let names = directives
            .filter(|token| token.span.of(&file.text).ends_with("undef"))
            .filter_map(|token| {
                let rest = file.text.get(token.span.end as usize..)?.trim_start();
                file.identifier_at((file.text.len() - rest.len()) as u32)
            });
        names.collect()
    })
}

/// A `template <...>` and the declaration after it.
struct Template {
    reach: Range<usize>,
    parameters: Vec<TemplateParameter>,
    /// The index of the template around this one.
    outer: Option<usize>,
}

pub(super) struct TemplateParameter {
    pub(super) name: Option<usize>,
    pub(super) default: Option<Range<usize>>,
}

/// `using namespace a::b;` or `using a::b;`.
pub(super) struct Using {
    pub(super) is_directive: bool,
    /// The index of the last word.
    pub(super) word: usize,
    /// The qualified name, such as `a::b`.
    pub(super) path: String,
    /// The enclosing namespace.
    pub(super) namespace: String,
    /// The opening brace of the enclosing block or class, if there is one.
    pub(super) block: Option<usize>,
}

impl<'a> Code<'a> {
    /// The parameter lists of the templates around `at`, from the inside out.
    pub(super) fn templates_around(
        self,
        at: usize,
    ) -> impl Iterator<Item = &'a [TemplateParameter]> {
        self.templates_reaching(at).map(|template| &template.parameters[..])
    }

    fn templates_reaching(self, at: usize) -> impl Iterator<Item = &'a Template> {
        let templates: &[Template] = match self.is_macro() {
            true => &[],
            false => self.file.cfamily.templates.get_or_init(|| self.read_templates()),
        };
        let latest = templates.partition_point(|it| it.reach.start <= at).checked_sub(1);
        std::iter::successors(latest, |&index| templates[index].outer)
            .map(|index| &templates[index])
            .filter(move |template| template.reach.contains(&at))
    }

    /// The template parameters of the declaration that begins at `first` and has its name at
    /// `word`.
    pub(super) fn template_parameters(self, first: usize, word: usize) -> &'a [TemplateParameter] {
        let innermost = self.templates_reaching(word).next();
        innermost.filter(|it| it.reach.start >= first).map_or(&[], |it| &it.parameters)
    }

    /// The `using`s of `file`. Their positions are indexes into [`Code::of`] that file.
    pub(super) fn usings_of(file: &'a Arc<File>) -> &'a [Using] {
        file.cfamily.usings.get_or_init(|| {
            if memchr::memmem::find(file.text.as_bytes(), b"using").is_none() {
                return Vec::new();
            }
            let code = Code::of(file);
            (0..code.len())
                .filter(|&at| code.tag(at) == Tag::Using)
                .filter_map(|at| code.read_using(at))
                .collect()
        })
    }

    fn read_templates(self) -> Vec<Template> {
        let mut templates: Vec<Template> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for keyword in 0..self.len() {
            if self.tag(keyword) != Tag::Template || !self.opens_arguments(keyword + 1) {
                continue;
            }
            while open.pop_if(|&mut index| templates[index].reach.end <= keyword).is_some() {}
            let after = self.skip(keyword + 1);
            let is_parameter = matches!(self.tag_before(keyword), Tag::Less | Tag::Comma);
            let items = self.items(self.inside(keyword + 1));
            templates.push(Template {
                reach: keyword..if is_parameter { after } else { self.declaration_end(after) },
                parameters: items
                    .into_iter()
                    .map(|item| self.read_template_parameter(item))
                    .collect(),
                outer: open.last().copied(),
            });
            open.push(templates.len() - 1);
        }
        templates
    }

    fn declaration_end(self, first: usize) -> usize {
        let is_last = |&at: &usize| match self.tag(at) {
            // The braces of a member initialiser are followed by a comma or by the body.
            Tag::OpenBrace => !matches!(self.tag(self.skip(at)), Tag::Comma | Tag::OpenBrace),
            tag => tag == Tag::Semicolon,
        };
        self.steps(first..self.len()).find(is_last).map_or(first, |at| self.skip(at))
    }

    fn read_template_parameter(self, item: Range<usize>) -> TemplateParameter {
        let assign = self.steps(item.clone()).find(|&at| self.tag(at) == Tag::Assign);
        let last = assign.unwrap_or(item.end) - 1;
        let is_name =
            last > item.start && self.tag(last) == Tag::Word && self.tag_before(last) != Tag::Scope;
        TemplateParameter {
            name: is_name.then_some(last),
            default: assign.map(|at| at + 1..item.end),
        }
    }

    fn read_using(self, keyword: usize) -> Option<Using> {
        let is_directive = matches!(self.tag(keyword + 1), Tag::Namespace | Tag::Enum);
        let first = self.skip_if(keyword + 1 + usize::from(is_directive), Tag::Typename);
        let word = self.last_word(first).filter(|&word| self.tag(word + 1) == Tag::Semicolon)?;
        let words = self.steps(first..word + 1).filter(|&at| self.tag(at) == Tag::Word);
        let brace = self.outer(keyword);
        Some(Using {
            is_directive,
            word,
            path: words.map(|at| self.text(at)).collect::<Vec<_>>().join("::"),
            namespace: namespace_at(self.file, self.offset(keyword)),
            block: (brace != 0 && !self.opens_namespace(brace)).then_some(brace),
        })
    }

    /// Whether the brace is that of a namespace or of `extern "C"`.
    fn opens_namespace(self, brace: usize) -> bool {
        let is_name = |&at: &usize| matches!(self.tag(at), Tag::Word | Tag::Scope);
        let head = (0..brace).rev().find(|at| !is_name(at));
        head.is_some_and(|at| matches!(self.tag(at), Tag::Namespace | Tag::Literal))
    }
}
