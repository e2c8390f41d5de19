//! Objects that Git has packed as deltas.

use fathom_vcs::git::{Id, Objects};

use crate::checkout::{Checkout, open, rows, update};

#[test]
fn every_version_in_a_chain_of_deltas_is_read_whole() {
    let (checkout, mut random) = (Checkout::new(), fastrand::Rng::with_seed(1));
    // Over 64 KiB, which is the longest copy that Git writes.
    let mut lines: Vec<_> =
        (0..6000).map(|number| format!("line {number} of the file\n")).collect();
    let mut versions = Vec::new();
    for round in 0..24 {
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..lines.len() - 40);
            let moved: Vec<_> = lines.drain(start..start + random.usize(..40)).collect();
            let place = random.usize(..lines.len());
            lines.splice(place..place, moved.into_iter().skip(1).chain([format!("{round}\n")]));
        }
        checkout.commit_file(&format!("{round}"), "f", lines.concat());
        versions.push((checkout.git(&["rev-parse", "HEAD:f"]), lines.concat()));
    }
    let repository = checkout.updated();
    let loose = rows(&repository, "f");

    for names_bases_by_offset in [true, false] {
        let setting = format!("repack.useDeltaBaseOffset={names_bases_by_offset}");
        checkout.git(&["-c", &setting, "repack", "-adf", "--window=2"]);
        let (mut reader, mut bytes) = (Objects::open(&checkout.folder).unwrap().reader(), vec![1]);
        random.shuffle(&mut versions);
        for (id, text) in &versions {
            let id = Id::from_hex(id.as_bytes()).unwrap();
            assert_eq!(reader.size(id).unwrap(), text.len() as u64);
            reader.blob(id, &mut bytes).unwrap();
            assert!(bytes == text.as_bytes(), "{id}");
        }
        let cache = checkout.beside(&setting);
        let packed = open(&checkout.folder, &cache);
        update(&packed);
        assert_eq!(rows(&packed, "f"), loose);
    }
}
