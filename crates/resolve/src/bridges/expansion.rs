//! Works out the names of the records that TableGen files define.
//!
//! Only names are evaluated: pasted pieces, template arguments, `defvar` and `foreach` over a list
//! or a range that is written out. Any other piece becomes [`UNKNOWN`]. Both arms of an `if` count.

use std::ops::Range;
use std::sync::Arc;

use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;
use foldhash::HashMap;

use crate::scoped::{Code, Tag};
use crate::{Definition, File, FileId, Session};

/// The wildcard for a part of a name that cannot be evaluated.
pub(super) const UNKNOWN: &str = "*";

/// With the limits below, this bounds the work on recursive or huge multiclasses.
const MAX_STATEMENTS: usize = 1_200_000;
const MAX_RECORDS: usize = 300_000;
const MAX_DEPTH: usize = 64;
/// A longer value counts as [`UNKNOWN`], since each `defvar` can double the length.
pub(super) const MAX_NAME_LENGTH: usize = 200;

pub(crate) struct TableGenRecord {
    pub(super) name: Box<str>,
    /// The `defm` symbols that instantiate the record, outermost first, and then its `def`.
    pub(super) origins: Box<[(FileId, u32)]>,
    /// The explicit `llvm.*` name of an intrinsic, if it has one.
    pub(super) ir_name: Option<Box<str>>,
}

/// The records that some files define.
pub(crate) struct Expansion {
    pub(super) records: Vec<TableGenRecord>,
    /// False if a limit was reached, so that records may be missing.
    pub(super) is_complete: bool,
}

/// The values of variables, the latest last. Inside a multiclass the first is `NAME`.
type Variables = Vec<(String, String)>;

/// The records of `files`. With a `sought` name, most of the others are left out.
pub(super) fn expand(session: &Session, files: &[Arc<File>], sought: Option<&str>) -> Expansion {
    let (multiclasses, origins, records) = Default::default();
    let mut expander = Expander {
        session,
        sought,
        multiclasses,
        origins,
        records,
        statements: 0,
        depth: 0,
        is_complete: true,
    };
    for code in files.iter().map(Code::of) {
        expander.block(code, 0..code.len(), &mut Variables::new());
    }
    Expansion { records: expander.records, is_complete: expander.is_complete }
}

struct Expander<'a> {
    session: &'a Session<'a>,
    sought: Option<&'a str>,
    /// By the folder that names them, and their name.
    multiclasses: HashMap<(String, String), Option<Definition>>,
    origins: Vec<(FileId, u32)>,
    records: Vec<TableGenRecord>,
    statements: usize,
    depth: usize,
    is_complete: bool,
}

impl Expander<'_> {
    fn block(&mut self, code: Code<'_>, range: Range<usize>, variables: &mut Variables) {
        let (mut at, outer) = (range.start, variables.len());
        while at < range.end {
            at = self.statement(code, at, variables);
        }
        variables.truncate(outer);
    }

    /// Counts a step, and returns whether it is within the limits.
    fn may_go_on(&mut self) -> bool {
        self.statements += 1;
        let may_go_on = self.statements <= MAX_STATEMENTS
            && self.records.len() <= MAX_RECORDS
            && self.depth <= MAX_DEPTH;
        self.is_complete &= may_go_on;
        may_go_on
    }

    /// Evaluates the statement at `at`, and returns the index after it.
    fn statement(&mut self, code: Code<'_>, at: usize, variables: &mut Variables) -> usize {
        if !self.may_go_on() {
            return code.len();
        }
        let find = |marks: &[&str]| code.level(at).find(|&it| marks.contains(&code.at(it)));
        let after = |marks: &[&str]| find(marks).map_or(code.len(), |it| it + 1);
        self.depth += 1;
        let next = match code.at(at) {
            "def" | "defm" => self.record(code, at, variables),
            "class" | "multiclass" => code.close(code.bases_after(at + 1, u32::MAX).1) + 1,
            "let" => self.statement(code, after(&["in"]), variables),
            "if" => {
                let next = self.statement(code, after(&["then"]), variables);
                if code.at(next) == "else" {
                    self.statement(code, next + 1, variables)
                } else {
                    next
                }
            }
            "foreach" => {
                let (body, mut next) = (after(&["in"]), code.len());
                for item in list(code, at + 3..body - 1, variables) {
                    let outer = variables.len();
                    variables.push((code.at(at + 1).to_owned(), item));
                    next = self.statement(code, body, variables);
                    variables.truncate(outer);
                    if self.statements > MAX_STATEMENTS {
                        break;
                    }
                }
                next
            }
            "defvar" => {
                let next = after(&[";"]);
                let value = evaluate(code, at + 3..next - 1, variables);
                variables.push((code.at(at + 1).to_owned(), value));
                next
            }
            "{" => {
                self.block(code, at + 1..code.close(at), variables);
                code.close(at) + 1
            }
            _ => code.close(at) + 1,
        };
        self.depth -= 1;
        next.max(at + 1)
    }

    fn record(&mut self, code: Code<'_>, keyword: usize, variables: &Variables) -> usize {
        let ends_name = |&at: &usize| matches!(code.at(at), ":" | ";" | "{");
        let written = keyword + 1..code.level(keyword).find(ends_name).unwrap_or(code.len());
        let (bases, head_end) = code.bases_after(written.end - 1, u32::MAX);
        if written.is_empty() {
            return code.close(head_end) + 1;
        }
        let mut name = evaluate(code, written.clone(), variables);
        if let Some((_, outer)) = variables.first().filter(|(variable, _)| variable == "NAME")
            && written.clone().all(|at| code.at(at) != "NAME")
        {
            name.insert_str(0, outer);
        }
        // Every name that a `defm` makes holds its own.
        if self.sought.is_some_and(|sought| !name.split(UNKNOWN).all(|it| sought.contains(it))) {
            return code.close(head_end) + 1;
        }
        let outer = self.origins.len();
        // The name of a quoted piece begins after its quote.
        let symbol = written.clone().find_map(|at| {
            code.file.symbol_at(code.span(at).start + u32::from(code.at(at).starts_with('"')))
        });
        self.origins.extend(symbol.map(|symbol| (code.file.id, symbol)));
        if code.at(keyword) == "defm" {
            bases.iter().for_each(|&base| self.instantiate(code, base, &name, variables));
        } else {
            let mut head = (written.end..head_end).take_while(|_| name.starts_with("int_"));
            let ir_name = head.find_map(|at| string(code, at).filter(|it| it.starts_with("llvm.")));
            let (name, origins) = (name.into(), self.origins.as_slice().into());
            self.records.push(TableGenRecord { name, origins, ir_name: ir_name.map(Into::into) });
        }
        self.origins.truncate(outer);
        code.close(head_end) + 1
    }

    /// Expands the multiclass that is named at `base`, and those that it inherits.
    fn instantiate(&mut self, code: Code<'_>, base: usize, name: &str, variables: &Variables) {
        if !self.may_go_on() {
            return;
        }
        let Some(multiclass) = self.multiclass(code.file, code.at(base)) else { return };
        let inner = Code::of(&multiclass.file);
        let head = inner.index_at(multiclass.span().start);
        let arguments = arguments_after(code, base);
        let mut own = vec![("NAME".to_owned(), name.to_owned())];
        for (number, parameter) in arguments_after(inner, head).into_iter().enumerate() {
            let equals = parameter.clone().find(|&at| inner.at(at) == "=").unwrap_or(parameter.end);
            let value = match arguments.get(number) {
                Some(argument) => evaluate(code, argument.clone(), variables),
                None => evaluate(inner, equals + 1..parameter.end, &own),
            };
            own.push((inner.at(equals - 1).to_owned(), value));
        }
        let (bases, body) = inner.bases_after(head, u32::MAX);
        self.depth += 1;
        bases.iter().for_each(|&base| self.instantiate(inner, base, name, &own));
        self.block(inner, body + 1..inner.close(body), &mut own);
        self.depth -= 1;
    }

    fn multiclass(&mut self, from: &File, name: &str) -> Option<Definition> {
        let key = (from.path.folder().to_owned(), name.to_owned());
        if !self.multiclasses.contains_key(&key) {
            let kinds = KindSet::matching(|kind| kind == Kind::Multiclass);
            let mut files =
                self.session.nearest_first(&from.path, &self.session.defining(name, kinds));
            files.sort_by_key(|&id| self.session.corpus.path(id).folder() != key.0);
            files.truncate(1);
            let nearest = self.session.all_symbols_in(&files, name, kinds).into_iter().next();
            self.multiclasses.insert(key.clone(), nearest);
        }
        self.multiclasses.get(&key)?.clone()
    }
}

fn arguments_after(code: Code<'_>, name: usize) -> Vec<Range<usize>> {
    code.split(name + 2..code.after_generics(name + 1) - 1, ",")
}

fn string(code: Code<'_>, at: usize) -> Option<&str> {
    code.at(at).strip_prefix('"')?.strip_suffix('"')
}

fn evaluate(code: Code<'_>, range: Range<usize>, variables: &Variables) -> String {
    let piece = |piece: Range<usize>| {
        let text = code.at(piece.start);
        let variable = || variables.iter().rfind(|(name, _)| name == text).map(|it| &*it.1);
        match piece.len() {
            1 if !code.is(piece.start, Tag::Mark) => {
                string(code, piece.start).or_else(variable).unwrap_or(text)
            }
            _ => UNKNOWN,
        }
    };
    let text: String = code.split(range.clone(), "#").into_iter().map(piece).collect();
    if range.is_empty() || text.len() > MAX_NAME_LENGTH { UNKNOWN.to_owned() } else { text }
}

/// The values that a `foreach` iterates over. Never empty.
fn list(
    code: Code<'_>,
    range: Range<usize>,
    variables: &Variables,
) -> impl Iterator<Item = String> + use<> {
    let (mut items, mut spans) = (Vec::new(), Vec::new());
    if code.at(range.start) == "[" && code.close(range.start) + 1 == range.end {
        let written = code.split(range.start + 1..range.end - 1, ",").into_iter();
        items.extend(written.map(|item| evaluate(code, item, variables)));
    } else {
        let text: String = range.map(|at| code.at(at)).collect();
        let numbers = |span: &str| {
            let (low, high) =
                span.split_once("...").or(span.split_once('-')).unwrap_or((span, span));
            let (low, high): (u32, u32) = (low.parse().ok()?, high.parse().ok()?);
            Some(low.min(high)..=low.max(high))
        };
        let all: Option<_> = text.trim_matches(['{', '}']).split(',').map(numbers).collect();
        spans = all.unwrap_or_default();
    }
    if items.is_empty() && spans.is_empty() {
        items.push(UNKNOWN.to_owned());
    }
    items.into_iter().chain(spans.into_iter().flatten().map(|it| it.to_string()))
}
