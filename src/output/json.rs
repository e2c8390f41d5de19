//! Writes JSON, a large result as it comes.

use std::io::{self, Write};

use fathom_request::json;
use serde::Serialize;
use serde_json::ser::Formatter;

use super::inert::is_active;

/// Also escapes the characters that JSON allows and a terminal would obey.
struct InertFormatter;

impl Formatter for InertFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| match is_active(character) {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => write!(out, "{character}"),
        })
    }
}

fn write_value(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, InertFormatter))?)
}

pub(crate) fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write_value(out, value)?;
    writeln!(out)
}

/// A further key of an object, unless the list is empty.
fn write_list(out: &mut impl Write, key: &str, items: &[impl Serialize]) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    write!(out, r#","{key}":"#)?;
    write_value(out, &items)
}

/// The object that `search` and `lines` print, written a file at a time.
pub(crate) struct JsonResults {
    is_empty: bool,
}

impl JsonResults {
    pub(crate) fn begin(
        out: &mut impl Write,
        query: &str,
        total_files: usize,
    ) -> io::Result<JsonResults> {
        write!(out, r#"{{"query":"#)?;
        write_value(out, &query)?;
        write!(out, r#","total_files":{total_files},"files":["#)?;
        Ok(JsonResults { is_empty: true })
    }

    pub(crate) fn add(&mut self, out: &mut impl Write, item: &impl Serialize) -> io::Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            write!(out, ",")?;
        }
        write_value(out, item)
    }

    /// Ends the files. What is added from now on are commits.
    pub(crate) fn begin_commits(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.is_empty = true;
        write!(out, r#"],"commits":["#)
    }

    pub(crate) fn end_commits(
        self,
        out: &mut impl Write,
        total: usize,
        notes: &[String],
        causes: &[json::Cause],
    ) -> io::Result<()> {
        write!(out, r#"],"total_commits":{total}"#)?;
        write_list(out, "notes", notes)?;
        write_list(out, "causes", causes)?;
        writeln!(out, "}}")
    }

    pub(crate) fn end(self, out: &mut impl Write, causes: &[json::Cause]) -> io::Result<()> {
        write!(out, "]")?;
        write_list(out, "causes", causes)?;
        writeln!(out, "}}")
    }
}
