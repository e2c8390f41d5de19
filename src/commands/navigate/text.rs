//! Navigation's answers as text: laid out for people, or as lines that editors read.

use std::io::{self, Write};

use fathom::navigation::Relationship;
use fathom_request::json::{Certainty, Hover, Relative, Step, Target, Use};

use crate::output::{Inert, Output};

pub(super) fn targets(targets: &[Target], is_for_people: bool, out: &mut Output) -> io::Result<()> {
    for target in targets {
        if is_for_people {
            headline(target, out)?;
            writeln!(out, "    {}", Inert(target.text.trim_start()))?;
        } else {
            out.position(&target.path, target.line, target.column as usize)?;
            out.aside(&format!("[{}, {}] ", target.kind, target.certainty.words()))?;
            writeln!(out, "{}", Inert(&target.text))?;
        }
    }
    Ok(())
}

/// `io.c:9:5: load  function, resolved`
fn headline(target: &Target, out: &mut Output) -> io::Result<()> {
    out.position(&target.path, target.line, target.column as usize)?;
    write!(out, " ")?;
    name(target, out)?;
    out.aside(&format!("  {}, {}", target.kind, target.certainty.words()))?;
    writeln!(out)
}

fn name(target: &Target, out: &mut Output) -> io::Result<()> {
    let style = out.palette.definition;
    write!(out, "{style}{}{style:#}", Inert(&target.qualified_name))
}

pub(super) fn hover(hover: &Hover, out: &mut Output) -> io::Result<()> {
    let Some(target) = &hover.summary.target else { return Ok(()) };
    headline(target, out)?;
    for paragraph in [&hover.signature, &hover.documentation].into_iter().flatten() {
        writeln!(out)?;
        paragraph.lines().try_for_each(|line| writeln!(out, "{}", Inert(line)))?;
    }
    Ok(())
}

pub(super) fn uses(uses: &[Use], is_for_people: bool, out: &mut Output) -> io::Result<()> {
    if is_for_people {
        return groups(uses, out);
    }
    for found in uses {
        out.position(&found.path, found.line, found.column as usize)?;
        let words = [found.role.to_string(), found.certainty.words().to_owned()];
        out.aside(&bracketed(words.into_iter().chain(found.via_words())))?;
        marked(found, out)?;
        writeln!(out)?;
    }
    Ok(())
}

fn bracketed(words: impl Iterator<Item = String>) -> String {
    format!("[{}] ", words.collect::<Vec<_>>().join(", "))
}

fn groups(uses: &[Use], out: &mut Output) -> io::Result<()> {
    for (index, group) in uses.chunk_by(|a, b| a.group() == b.group()).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        out.heading(&format!("{}: {}", group[0].group(), group.len()))?;
        for same_file in group.chunk_by(|a, b| a.path == b.path) {
            out.path(&same_file[0].path)?;
            writeln!(out)?;
            for found in same_file {
                out.number(found.line)?;
                write!(out, ":")?;
                marked(found, out)?;
                out.scope(found.scope.as_deref())?;
                if let Some(via) = found.via_words() {
                    out.aside(&format!(", {via}"))?;
                }
                writeln!(out)?;
            }
        }
    }
    Ok(())
}

fn marked(found: &Use, out: &mut Output) -> io::Result<()> {
    out.marked(&found.text, &found.ranges, matches!(&*found.role, "definition" | "declaration"))
}

pub(super) fn tree(
    nodes: &[Relative],
    relationship: Relationship,
    is_for_people: bool,
    out: &mut Output,
) -> io::Result<()> {
    for node in nodes {
        let target = &node.target;
        // A caller is of interest where it calls, and any other relative where it is defined.
        let calls = if relationship == Relationship::Callers { &node.calls[..] } else { &[] };
        if is_for_people {
            write!(out, "{}", "  ".repeat(node.depth.saturating_sub(1) as usize))?;
            name(target, out)?;
            write!(out, "  ")?;
            out.path(&target.path)?;
            write!(out, ":{}", calls.first().map_or(target.line, |call| call.line))?;
            let count = (calls.len() > 1).then(|| format!("{} calls", calls.len()));
            let guess = (target.certainty == Certainty::ByName).then(|| "by name".to_owned());
            let words: Vec<_> = count.into_iter().chain(guess).chain(remarks(node, None)).collect();
            if !words.is_empty() {
                out.aside(&format!("  {}", words.join(", ")))?;
            }
            writeln!(out)?;
        } else if calls.is_empty() {
            tree_line(node, None, out)?;
        } else {
            calls.iter().try_for_each(|call| tree_line(node, Some(call), out))?;
        }
    }
    Ok(())
}

/// `main.c:4:9:[depth 1, resolved] odd: return add(n);`
fn tree_line(node: &Relative, call: Option<&Use>, out: &mut Output) -> io::Result<()> {
    let target = &node.target;
    let (line, column, text, certainty) = match call {
        Some(call) => (call.line, call.column, &call.text, call.certainty.max(target.certainty)),
        None => (target.line, target.column, &target.text, target.certainty),
    };
    out.position(&target.path, line, column as usize)?;
    let words = [format!("depth {}", node.depth), certainty.words().to_owned()];
    out.aside(&bracketed(words.into_iter().chain(remarks(node, call))))?;
    name(target, out)?;
    writeln!(out, ": {}", Inert(text.trim()))
}

/// How `call`, or else the first call, is made, and why nothing is below the node.
fn remarks(node: &Relative, call: Option<&Use>) -> impl Iterator<Item = String> {
    let via = call.or(node.calls.first()).and_then(Use::via_words);
    via.into_iter().chain(node.ending().map(str::to_owned))
}

/// `a.c:1:5: top`, and then `b.c:9:5: load  called at a.c:2`.
pub(super) fn steps(steps: &[Step], out: &mut Output) -> io::Result<()> {
    for Step { target, call, .. } in steps {
        out.position(&target.path, target.line, target.column as usize)?;
        write!(out, " ")?;
        name(target, out)?;
        if let Some(call) = call {
            out.aside("  called at ")?;
            out.path(&call.path)?;
            write!(out, ":{}", call.line)?;
            let guess = (call.certainty == Certainty::ByName).then(|| "by name".to_owned());
            for word in call.via_words().into_iter().chain(guess) {
                out.aside(&format!(", {word}"))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
