//! Writes one layer of a catalog.

use std::collections::BTreeMap;
use std::io::Write;

use fathom_disk::{AtPath, ContainerWriter, Result};
use zerocopy::IntoBytes;
use zerocopy::little_endian::{U32, U64};

use super::FullRow;
use super::format::{Names, ORIGIN_LENGTH, OriginRecord, RowRecord, Run, StampRecord};
use super::numbering::Numbering;
use crate::Totals;

/// What makes a layer a base or a delta.
pub(super) enum Placement {
    /// With a count, all its rows name blobs with lower numbers, and a table leads from each.
    Base {
        blob_count: Option<usize>,
    },
    Delta {
        positions: Vec<u32>,
        dead_rows: Vec<u32>,
        dead_omissions: Vec<u32>,
    },
}

/// `rows` and `omissions` are sorted by path. All rows have details, or none has.
pub(super) fn write<'a>(
    out: &mut ContainerWriter<impl Write>,
    rows: impl Iterator<Item = Result<FullRow<'a>>>,
    omissions: &[(&str, &str)],
    totals: BTreeMap<String, Totals>,
    attachment: &[u8],
    placement: &Placement,
) -> Result<()> {
    let (mut projects, mut languages, mut sets) =
        (Numbering::new(), Numbering::new(), Numbering::new());
    let (mut records, mut paths) = (Vec::new(), String::new());
    let (mut stamps, mut origins) = (Vec::new(), Vec::new());
    let (mut all_details, mut detail_ends) = (Vec::new(), Vec::new());
    for row in rows {
        let FullRow { path, project, revisions, origin, blob, language, flags, stamp, details } =
            row?;
        if !details.is_empty() {
            all_details.extend_from_slice(details);
            detail_ends.push(U64::new(all_details.len() as u64));
        }
        if !origin.is_empty() {
            origins.resize_with(records.len(), || origin_record(&[]));
            origins.push(origin_record(origin));
        }
        paths.push_str(path);
        records.push(RowRecord {
            blob: blob.0.into(),
            project: projects.number(&**project).into(),
            revision_set: sets.number(revisions).into(),
            path_end: (paths.len() as u64).into(),
            language: languages.number(language) as u8,
            flags,
        });
        stamps.push(StampRecord {
            size: stamp.size.into(),
            modified_ns: stamp.modified_ns.into(),
            changed_ns: stamp.changed_ns.into(),
            inode: stamp.inode.into(),
        });
    }
    if !origins.is_empty() {
        origins.resize_with(records.len(), || origin_record(&[]));
    }
    let runs = sets.values.iter().flat_map(|set| set.runs().iter().chain([&(0..0)]));
    let runs: Vec<Run> =
        runs.map(|run| Run { start: run.start.into(), end: run.end.into() }).collect();
    let names = Names {
        projects: projects.values.into_iter().map(String::from).collect(),
        languages: languages.values.iter().map(|language| language.name().to_owned()).collect(),
        totals: Some(totals),
    };
    let names = serde_json::to_vec(&names).map_err(Into::into).at(out.path())?;
    let (mut omitted, mut omission_ends) = (String::new(), Vec::new());
    for (path, reason) in omissions {
        omitted.extend([path, "\0", reason]);
        omission_ends.push(U64::new(omitted.len() as u64));
    }
    let (holders, of_delta) = match placement {
        Placement::Base { blob_count } => (holders(&records, *blob_count), Default::default()),
        Placement::Delta { positions, dead_rows, dead_omissions } => {
            (Default::default(), [positions, dead_rows, dead_omissions].map(|it| stored(it)))
        }
    };

    // In the order of the numbers in `format`.
    for section in [
        &names,
        records.as_bytes(),
        paths.as_bytes(),
        stamps.as_bytes(),
        attachment,
        runs.as_bytes(),
        origins.as_bytes(),
        holders[0].as_bytes(),
        holders[1].as_bytes(),
        omission_ends.as_bytes(),
        omitted.as_bytes(),
        of_delta[0].as_bytes(),
        of_delta[1].as_bytes(),
        of_delta[2].as_bytes(),
        detail_ends.as_bytes(),
        &all_details,
    ] {
        out.end_section(section)?;
    }
    Ok(())
}

fn stored(numbers: &[u32]) -> Vec<U32> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn origin_record(origin: &[u8]) -> OriginRecord {
    let (mut bytes, length) = ([0; ORIGIN_LENGTH], origin.len().min(ORIGIN_LENGTH));
    bytes[..length].copy_from_slice(&origin[..length]);
    OriginRecord { length: length as u8, bytes }
}

/// Where each blob's rows start, and the rows sorted by blob.
fn holders(records: &[RowRecord], blob_count: Option<usize>) -> [Vec<U32>; 2] {
    let Some(blob_count) = blob_count else {
        let mut rows = Vec::from_iter(0..records.len() as u32);
        rows.sort_by_key(|&row| records[row as usize].blob.get());
        return [Vec::new(), stored(&rows)];
    };
    let mut starts = vec![0u32; blob_count + 1];
    records.iter().for_each(|record| starts[record.blob.get() as usize] += 1);
    for blob in 1..starts.len() {
        starts[blob] += starts[blob - 1];
    }
    // Each blob's share is filled from its end.
    let mut rows = vec![0; records.len()];
    for (row, record) in records.iter().enumerate().rev() {
        let start = &mut starts[record.blob.get() as usize];
        *start -= 1;
        rows[*start as usize] = row as u32;
    }
    [stored(&starts), stored(&rows)]
}
