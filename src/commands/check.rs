//! `fathom check`.

use std::io::Write;

use anyhow::Result;

use super::Outcome;
use crate::args::Common;
use crate::output::Output;
use crate::{locate, report};

pub(super) fn run(common: &Common, out: &mut Output) -> Result<Outcome> {
    let mut faults = locate::index(common)?.snapshot()?.verify();
    let Some(last) = faults.pop() else {
        writeln!(out, "The index is whole: every checksum is right.")?;
        return Ok(Outcome::Found);
    };
    faults.iter().for_each(|fault| report::warning(&fault.to_string(), common));
    Err(last.into())
}
