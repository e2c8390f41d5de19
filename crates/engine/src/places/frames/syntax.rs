//! The frames of stack traces, as debuggers, sanitizers, kernels and runtimes print them.

use fathom_extract::QualifiedName;

use crate::places::location::{Location, split_number};
use crate::places::log_line::without_time;

/// Lines that only frame a trace. They lead nowhere that helps.
const HEADINGS: [&str; 14] = [
    "Call Trace:",
    "Call trace:",
    "Code: ",
    "During handling of the above exception",
    "Hardware name:",
    "Modules linked in:",
    "PLEASE submit a bug report",
    "Stack dump",
    "The above exception was the direct cause",
    "Traceback (most recent call last)",
    "---[ end ",
    "goroutine ",
    "note: Some details are omitted",
    "stack backtrace:",
];

/// In lines.
const LONGEST_FRAME: usize = 16;

/// One frame. It has a function, a location or both, unless the trace itself knows neither.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(in crate::places) struct Frame {
    pub(in crate::places) function: Option<QualifiedName>,
    pub(in crate::places) location: Option<Location>,
    /// The text of its line, which Python prints.
    pub(in crate::places) source: Option<String>,
    /// Whether it is of machine code, whose function no script can define.
    pub(in crate::places) is_native: bool,
}

impl Frame {
    fn new(function: &str, location: Option<Location>) -> Frame {
        Frame { function: QualifiedName::parse(function), location, ..Frame::default() }
    }

    fn native(function: &str, location: Option<Location>) -> Frame {
        Frame { is_native: true, ..Frame::new(function, location) }
    }

    /// The frame that `lines` start with, and how many of them it takes.
    pub(in crate::places) fn parse(lines: &[&str]) -> Option<(Frame, usize)> {
        let bare = |index: usize| lines.get(index).map_or("", |line| without_time(line).trim());
        let (line, next) = (bare(0), bare(1));
        if let Some(mut frame) = python(line) {
            let indent =
                |line: &&str| without_time(line).chars().take_while(|it| *it == ' ').count();
            let is_source =
                lines.get(1).map(indent) > lines.first().map(indent) && python(next).is_none();
            frame.source = is_source.then(|| next.to_owned());
            return Some((frame, 1 + usize::from(is_source)));
        }
        if let Some(frame) = go(line, next) {
            return Some((frame, 2));
        }
        if let Some(frame) = numbered(line, next) {
            return Some(match later_location(lines).filter(|_| frame.location.is_none()) {
                Some((location, index)) => (Frame { location: Some(location), ..frame }, index + 1),
                None => (frame, 1),
            });
        }
        let frame = valgrind(line).or_else(|| after_at(line)).or_else(|| kernel(line));
        let frame = frame.or_else(|| glibc(line)).or_else(|| windbg(line));
        Some((frame.or_else(|| located(line))?, 1))
    }
}

pub(in crate::places) fn is_heading(line: &str) -> bool {
    let line = without_time(line).trim();
    HEADINGS.iter().any(|heading| line.starts_with(heading))
}

fn location_in(text: &str) -> Option<Location> {
    Location::first_in(text).map(|(location, _)| location)
}

/// `text` after the address that it starts with, if it has one.
fn after_address(text: &str) -> Option<&str> {
    let digits = text.trim_start().strip_prefix("0x")?;
    Some(digits.trim_start_matches(|it: char| it.is_ascii_hexdigit()).trim_start())
}

/// `File "a.py", line 12, in f`
fn python(line: &str) -> Option<Frame> {
    let (path, rest) =
        line.trim_start_matches(['|', ' ']).strip_prefix("File \"")?.split_once("\", line ")?;
    let (number, rest) = split_number(rest)?;
    let function = rest.split_once("in ").map_or("", |(_, function)| function);
    let function = if function.starts_with('<') { "" } else { function };
    Some(Frame::new(function, Some(Location::new(path, Some(number)))))
}

/// `a/b.(*T).F(0x1)` or `created by a/b.F in goroutine 1`, and then `/a/b/c.go:12 +0x1d`
fn go(line: &str, next: &str) -> Option<Frame> {
    let location = Location::whole(next.split(" +0x").next()?)?;
    let is_go = location.line.is_some()
        && [".go", ".s"].iter().any(|it| location.file_name().ends_with(it));
    let created = line.strip_prefix("created by ").and_then(|rest| rest.split(' ').next());
    let function =
        created.or_else(|| Some(line.strip_suffix(')')?.rsplit_once('(')?.0)).unwrap_or(line);
    // A closure in a package's variable lies in no function.
    let is_global = [".init.func", ".glob..func"].iter().any(|it| function.contains(it));
    (is_go && !function.is_empty() && !function.contains([' ', ':']))
        .then(|| Frame::new(if is_global { "" } else { function }, Some(location)))
}

/// The frames that start with their number: those of gdb, lldb, LLVM, the sanitizers and Rust.
fn numbered(line: &str, next: &str) -> Option<Frame> {
    let rest = after_number(line, next)?;
    let rest = rest.strip_prefix("in ").or_else(|| rest.strip_prefix("- ")).unwrap_or(rest);
    // lldb names the library before a backquote, and an inlined function after the outer one.
    let library = rest.split_once('`').filter(|(library, _)| !library.contains(' '));
    let rest = library.map_or(rest, |(_, rest)| rest);
    let inlined = rest.rsplit_once("[inlined] ").filter(|(_, inner)| !inner.starts_with("at "));
    let (function, mut location) = split_location(inlined.map_or(rest, |(_, inner)| inner));

    let function = function.split(" + ").next().unwrap_or_default();
    let module = function.rsplit_once(" (").filter(|(_, module)| module.contains("+0x"));
    let mut function = QualifiedName::parse(module.map_or(function, |(function, _)| function));
    // The brackets of gdb and lldb hold values, which do not tell overloads apart.
    if let Some(function) = &mut function {
        function.parameters.take_if(|it| it.contains('='));
    }
    // This is all that gdb calls a lambda.
    function.take_if(|it| it.name == "operator()" && it.containers.is_empty());
    // Without line numbers, LLVM still names the file: `f(int) a.cpp:0:0`.
    if let Some(location) = &mut location {
        location.line.take_if(|line| *line == 0);
    }
    Some(Frame { function, location, source: None, is_native: true })
}

/// What follows the number and the address of a frame. `None` for a numbered line of anything else.
fn after_number<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let line = line.trim_start_matches(['*', ' ']);
    let line = line.strip_prefix("frame ").unwrap_or(line);
    let (has_hash, (_, rest)) =
        (line.starts_with('#'), split_number(line.trim_start_matches('#'))?);
    let has_colon = rest.starts_with(':');
    let rest = rest.trim_start_matches(':').strip_prefix(' ')?.trim_start();
    if let Some(rest) = after_address(rest).filter(|_| has_hash || has_colon) {
        return Some(rest);
    }
    if has_hash {
        return rest.contains(['(', ':']).then_some(rest);
    }
    if !has_colon {
        // Without a symbolizer, LLVM and macOS name the library before the address.
        return after_address(rest.split_once(' ')?.1)
            .filter(|rest| rest.is_empty() || rest.contains(" + "));
    }
    let has_spaces = rest.split('<').next().is_some_and(|head| head.contains([' ', '(']));
    let is_code = has_spaces || rest.ends_with([';', '{', ',', ')']) || rest.contains(" = ");
    (!is_code && rest.contains("::") || continuation(next).is_some()).then_some(rest)
}

/// The text before a frame's location, and the location. gdb's arguments may hold paths too.
fn split_location(text: &str) -> (&str, Option<Location>) {
    let after_at = text.rsplit_once(" at ").and_then(|(it, end)| Some((it, location_in(end)?)));
    let anywhere = || {
        let (location, range) = Location::first_in(text)?;
        Some((&text[..range.start], location))
            .filter(|(before, _)| !before.contains('=') || before.contains("operator"))
    };
    after_at.or_else(anywhere).map_or((text, None), |(before, location)| (before, Some(location)))
}

/// The location of the frame that `lines` start with, and its line, if that is a later one: gdb
/// wraps long frames, and Rust gives the location a line of its own.
fn later_location(lines: &[&str]) -> Option<(Location, usize)> {
    let is_wrapped = lines.first()?.starts_with('#');
    for (index, line) in lines.iter().enumerate().skip(1).take(LONGEST_FRAME) {
        let bare = without_time(line).trim();
        if numbered(bare, "").is_some() {
            return None;
        }
        if let Some(location) = continuation(bare) {
            return Some((location, index));
        }
        if !is_wrapped || !line.starts_with("    ") {
            return None;
        }
    }
    None
}

/// The location on a line that goes on with the frame before it: `at a.rs:12:5`.
fn continuation(line: &str) -> Option<Location> {
    let location = line.strip_prefix("at ").or_else(|| Some(line.rsplit_once(") at ")?.1))?;
    Location::whole(location).filter(|location| location.line.is_some())
}

/// `by 0x4C2: f (a.c:12)`
fn valgrind(line: &str) -> Option<Frame> {
    let rest = line.strip_prefix("at ").or_else(|| line.strip_prefix("by "))?;
    let (function, place) = after_address(rest)?.strip_prefix(": ")?.rsplit_once(" (")?;
    Some(Frame::native(function, location_in(place)))
}

/// The frames of Java, JavaScript and .NET.
fn after_at(line: &str) -> Option<Frame> {
    let rest = line.strip_prefix("at ")?;
    if let Some((function, place)) =
        rest.split_once('(').filter(|(it, _)| !it.contains(' ') && it.contains('.'))
    {
        let (file, after) = place.split_once(')')?;
        if !after.starts_with(" in ") {
            // A class loader and a module come before slashes.
            let function = function.split("$$Lambda").next()?.rsplit('/').next()?;
            let (name, number) = file.split_once(':').unwrap_or((file, ""));
            let package = function.rsplitn(3, '.').nth(2).unwrap_or_default().replace('.', "/");
            let location = name
                .contains('.')
                .then(|| Location::new(&format!("{package}/{name}"), number.parse().ok()));
            // These are the lambdas of constructors and initialisers, which go by their class.
            let class =
                [".lambda$new$", ".lambda$static$"].iter().find_map(|it| function.split_once(it));
            return Some(Frame::new(class.map_or(function, |(class, _)| class), location));
        }
        return Some(Frame::new(function, location_in(after)));
    }
    let rest = rest.trim_end_matches([' ', '{', ',']);
    let rest = rest.strip_prefix("async ").unwrap_or(rest);
    let (function, place) =
        rest.split_once(" (").filter(|_| rest.ends_with(')')).unwrap_or(("", rest));
    let is_built_in = place.starts_with("node:") || ["<anonymous>)", "native)"].contains(&place);
    if is_built_in || place.starts_with("index ") {
        return Some(Frame::default());
    }
    let function =
        function.split(" [as ").next().filter(|it| !it.contains("<anonymous>")).unwrap_or_default();
    let location = location_in(place)
        .filter(|_| !function.is_empty() || !place.contains(' ') || place.starts_with('/'))?;
    Some(Frame::new(function.trim_start_matches("Object."), Some(location)))
}

/// `? f+0x1c/0x40 [module]`, `RIP: 0010:f+0x1c/0x40 a.c:12` or `f a.c:12 [inline]`
fn kernel(line: &str) -> Option<Frame> {
    if let Some((before, after)) = line.split_once("+0x") {
        after.trim_start_matches(|it: char| it.is_ascii_hexdigit()).strip_prefix("/0x")?;
        let function = before.rsplit([' ', ':', '(']).next()?;
        return Some(Frame::native(function, location_in(line)));
    }
    let rest = line.strip_suffix(" [inline]").or_else(|| line.strip_suffix(')'))?;
    let (function, place) =
        rest.trim_start_matches("RIP: 0010:").trim_start_matches("? ").split_once(' ')?;
    let (location, range) = Location::first_in(place)?;
    let is_frame =
        range.start <= 1 && place[..range.end].contains('/') && !function.contains(['(', ':', '"']);
    is_frame.then(|| Frame::new(function, Some(location)))
}

/// `./program(_ZN3foo3barEv+0x1a) [0x400b2c]`
fn glibc(line: &str) -> Option<Frame> {
    let (_, rest) = line.strip_suffix(']')?.rsplit_once('(')?;
    let (function, rest) = rest.split_once("+0x")?;
    rest.contains("[0x").then(|| Frame::native(function, None))
}

/// `03 0018fe80 00007ff6 app!ns::f+0x1c [C:\src\a.cpp @ 12]`
fn windbg(line: &str) -> Option<Frame> {
    let (before, rest) = line.split_once('!')?;
    let (function, rest) = rest.split_once("+0x")?;
    let is_after_module = before.ends_with(char::is_alphanumeric) && !before.contains(['(', '"']);
    let location = || {
        let (path, number) = rest.split_once(" [")?.1.split_once(" @ ")?;
        Some(Location::new(path, Some(split_number(number)?.0)))
    };
    (is_after_module && function.starts_with(|it: char| it.is_alphabetic() || it == '_'))
        .then(|| Frame::native(function, location()))
}

/// `a.rb:12:in 'f'` of Ruby, `a.py:12: in f` of pytest, `f@http://host/a.js:12:5` of browsers, and
/// the line at which Rust panicked.
fn located(line: &str) -> Option<Frame> {
    let (location, range) = Location::first_in(line)?;
    let (before, after) = (&line[..range.start], &line[range.end..]);
    if before.ends_with("panicked at ") {
        return Some(Frame::new("", Some(location)));
    }
    if let Some((function, _)) =
        line.split_once('@').filter(|(it, rest)| !it.contains([' ', '/']) && rest.contains("://"))
    {
        return (after.is_empty() && before.is_empty())
            .then(|| Frame::new(function, Some(location)));
    }
    let function = after.strip_prefix(":in ").or_else(|| after.strip_prefix(": in "))?;
    let function = function
        .strip_prefix(['`', '\''])
        .map_or(function, |it| it.split('\'').next().unwrap_or(it));
    let function = function.strip_prefix("block in ").unwrap_or(function);
    (matches!(before, "" | "from ") && !function.contains(' '))
        .then(|| Frame::new(function, Some(location)))
}
