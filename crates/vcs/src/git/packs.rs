//! Reads packed objects, most of which are deltas of others: see gitformat-pack(5).
//!
//! An object is kept as a list of pieces of the entries that were inflated for it. Applying a delta
//! then copies no content, and every object on the way is cheap to keep. What this module does not
//! give, because it is loose, newly packed, huge or damaged, is `gix_odb`'s to read or to refuse.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fathom_disk::varint;
use foldhash::{HashMap, HashSet};
use gix_object::Kind;
use gix_pack::Bundle;
use gix_pack::data::Entry;
use gix_pack::data::entry::Header;
use gix_zlib::Inflate;

use super::Id;

/// How many bytes an unpacker keeps between objects, and how many more one object may take.
const MEMORY: usize = 16 << 20;

/// Git writes no longer chain of deltas, and a damaged one may be a circle.
const LONGEST_CHAIN: usize = 4096;

/// Each stays mapped while its repository is open. gix reads the others.
const MOST_PACKS: usize = 4;

/// The largest packs that a repository has when the first object is read.
pub(super) struct Packs {
    folder: PathBuf,
    hash: gix_hash::Kind,
    /// The objects that others stand in for.
    replaced: HashSet<Id>,
    bundles: OnceLock<Vec<Bundle>>,
}

/// Where an entry starts.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
struct Location {
    pack: usize,
    offset: u64,
}

impl Packs {
    pub(super) fn new(folder: PathBuf, hash: gix_hash::Kind, replaced: HashSet<Id>) -> Packs {
        Packs { folder, hash, replaced, bundles: OnceLock::new() }
    }

    /// The largest first, since it most likely has an object.
    fn bundles(&self) -> &[Bundle] {
        self.bundles.get_or_init(|| {
            let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
            let mut bundles: Vec<_> = files
                .map(|file| file.path())
                .filter(|path| path.extension() == Some("idx".as_ref()))
                .filter(|path| path.is_file() && path.with_extension("pack").is_file())
                .filter_map(|path| Bundle::at(path, self.hash).ok())
                .collect();
            bundles.sort_by_key(|bundle| std::cmp::Reverse(bundle.index.num_objects()));
            bundles.truncate(MOST_PACKS);
            bundles
        })
    }

    fn locate(&self, id: Id) -> Option<Location> {
        let found = (0..self.bundles().len()).find_map(|pack| self.locate_in(pack, id));
        found.filter(|_| !self.replaced.contains(&id))
    }

    fn locate_in(&self, pack: usize, id: Id) -> Option<Location> {
        let index = &self.bundles()[pack].index;
        Some(Location { pack, offset: index.pack_offset_at_index(index.lookup(id)?) })
    }

    fn file(&self, location: Location) -> &gix_pack::data::File {
        &self.bundles()[location.pack].pack
    }
}

/// Reads objects for one thread, and is quickest when they are versions of one file.
pub(super) struct Unpacker {
    pub(super) packs: Arc<Packs>,
    inflate: Inflate,
    /// The inflated entries, one after the other.
    bytes: Vec<u8>,
    pieces: Vec<Piece>,
    objects: HashMap<Location, Object>,
    /// An object's size is usually asked for just before its content.
    located: Option<(Id, Location)>,
}

#[derive(Clone)]
struct Object {
    kind: Kind,
    /// Its part of [`Unpacker::pieces`].
    pieces: Range<usize>,
}

/// Some of an object's bytes.
#[derive(Clone, Copy)]
struct Piece {
    /// Where they end in the object.
    end: u32,
    /// Where they start in [`Unpacker::bytes`].
    source: u32,
    length: u32,
}

impl Unpacker {
    pub(super) fn new(packs: Arc<Packs>) -> Unpacker {
        Unpacker {
            packs,
            inflate: Inflate::default(),
            bytes: Vec::new(),
            pieces: Vec::new(),
            objects: HashMap::default(),
            located: None,
        }
    }

    /// The length of an object, without reading it.
    pub(super) fn size(&mut self, id: Id) -> Option<u64> {
        let location = self.locate(id)?;
        let file = self.packs.file(location);
        let entry = file.entry(location.offset).ok()?;
        if !entry.header.is_delta() {
            return Some(entry.decompressed_size);
        }
        // A delta starts with the sizes of its base and its result.
        let mut start = [0; 20];
        self.inflate.reset();
        let packed = file.entry_slice(entry.data_offset..file.pack_end() as u64)?;
        let (_, _, length) = self.inflate.once(packed, &mut start).ok()?;
        let mut sizes = varint::Reader(start.get(..length)?);
        sizes.number64().and_then(|_| sizes.number64())
    }

    /// Replaces the content of `bytes` with an object.
    pub(super) fn read(&mut self, id: Id, bytes: &mut Vec<u8>) -> Option<Kind> {
        if self.weight() > MEMORY {
            self.bytes.clear();
            self.pieces.clear();
            self.objects.clear();
        }
        let location = self.locate(id)?;
        let Object { kind, pieces } = self.resolve(location)?;
        let pieces = &self.pieces[pieces];
        bytes.clear();
        bytes.reserve(size_of_object(pieces) as usize);
        for piece in pieces {
            bytes.extend_from_slice(&self.bytes[piece.source as usize..][..piece.length as usize]);
        }
        Some(kind)
    }

    fn weight(&self) -> usize {
        let objects = self.objects.len() * size_of::<(Location, Object)>();
        self.bytes.len() + size_of_val(&*self.pieces) + objects
    }

    fn locate(&mut self, id: Id) -> Option<Location> {
        if self.located.is_none_or(|(known, _)| known != id) {
            self.located = Some((id, self.packs.locate(id)?));
        }
        self.located.map(|(_, location)| location)
    }

    /// Goes from base to base until one is known or whole, and applies the deltas on the way back.
    fn resolve(&mut self, mut location: Location) -> Option<Object> {
        let mut deltas = Vec::new();
        let mut object = loop {
            if let Some(known) = self.objects.get(&location) {
                break known.clone();
            }
            let entry = self.packs.file(location).entry(location.offset).ok()?;
            let base = match entry.header {
                _ if deltas.len() == LONGEST_CHAIN => return None,
                Header::OfsDelta { base_distance } => {
                    Location { offset: entry.checked_base_pack_offset(base_distance)?, ..location }
                }
                Header::RefDelta { base_id } => self.packs.locate_in(location.pack, base_id)?,
                whole => {
                    let (content, first) = (self.inflate(location, &entry)?, self.pieces.len());
                    let length = content.len() as u32;
                    self.pieces.push(Piece { end: length, source: content.start as u32, length });
                    break self.keep(location, whole.as_kind()?, first);
                }
            };
            deltas.push((std::mem::replace(&mut location, base), entry));
        };
        for (location, entry) in deltas.into_iter().rev() {
            let (delta, first) = (self.inflate(location, &entry)?, self.pieces.len());
            apply(&self.bytes, delta, object.pieces, &mut self.pieces)?;
            object = self.keep(location, object.kind, first);
        }
        Some(object)
    }

    /// Remembers the object that the pieces from `first` on make up.
    fn keep(&mut self, location: Location, kind: Kind, first: usize) -> Object {
        let object = Object { kind, pieces: first..self.pieces.len() };
        self.objects.insert(location, object.clone());
        object
    }

    /// Appends an entry's content to the bytes, and says where it is.
    fn inflate(&mut self, location: Location, entry: &Entry) -> Option<Range<usize>> {
        let room = (2 * MEMORY).checked_sub(self.weight())?;
        let length = usize::try_from(entry.decompressed_size).ok().filter(|&it| it <= room)?;
        let place = self.bytes.len()..self.bytes.len() + length;
        self.bytes.resize(place.end, 0);
        let content = &mut self.bytes[place.clone()];
        self.packs.file(location).decompress_entry(entry, &mut self.inflate, content).ok()?;
        Some(place)
    }
}

fn size_of_object(pieces: &[Piece]) -> u32 {
    pieces.last().map_or(0, |last| last.end)
}

/// Appends the pieces of what the `delta` in `bytes` makes of the object with the pieces `base`.
fn apply(
    bytes: &[u8],
    delta: Range<usize>,
    base: Range<usize>,
    pieces: &mut Vec<Piece>,
) -> Option<()> {
    let mut header = varint::Reader(&bytes[delta.clone()]);
    let (base_size, size) = (header.number()?, header.number()?);
    if base_size != size_of_object(&pieces[base.clone()]) || size as usize > MEMORY {
        return None;
    }
    let (mut rest, mut end) = (header.0, 0_u32);
    while let Some(&command) = rest.split_off_first() {
        if command & 0x80 == 0 {
            let (source, length) = ((delta.end - rest.len()) as u32, u32::from(command));
            rest = rest.get(length as usize..).filter(|_| length > 0)?;
            end += length;
            pieces.push(Piece { end, source, length });
        } else {
            let Range { start: mut from, end: to } =
                copied_range(command, &mut rest).filter(|copied| copied.end <= base_size)?;
            let mut next = base.start + pieces[base.clone()].partition_point(|it| it.end <= from);
            while from < to {
                let piece = pieces[next];
                let source = piece.source + piece.length - (piece.end - from);
                let length = piece.end.min(to) - from;
                (from, end, next) = (from + length, end + length, next + 1);
                pieces.push(Piece { end, source, length });
            }
        }
        if end > size || size_of_val(&**pieces) > 2 * MEMORY {
            return None;
        }
    }
    (end == size).then_some(())
}

/// Reads the operands of a copy. The bits of its `command` say which of their bytes are written.
fn copied_range(command: u8, operands: &mut &[u8]) -> Option<Range<u32>> {
    let mut both = 0_u64;
    for place in (0..7).filter(|place| command >> place & 1 == 1) {
        both |= u64::from(*operands.split_off_first()?) << (8 * place);
    }
    let (start, length) = (both as u32, (both >> 32) as u32);
    Some(start..start.checked_add(if length == 0 { 1 << 16 } else { length })?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the deltas, one after the other, make of `base`.
    fn patched(base: &[u8], deltas: &[&[u8]]) -> Option<Vec<u8>> {
        let (mut bytes, length) = (base.to_vec(), base.len() as u32);
        let (mut pieces, mut object) = (vec![Piece { end: length, source: 0, length }], 0..1);
        for delta in deltas {
            bytes.extend_from_slice(delta);
            apply(&bytes, bytes.len() - delta.len()..bytes.len(), object.clone(), &mut pieces)?;
            object = object.end..pieces.len();
        }
        let content = |piece: &Piece| &bytes[piece.source as usize..][..piece.length as usize];
        Some(pieces[object].iter().flat_map(content).copied().collect())
    }

    #[test]
    fn a_copy_spans_the_pieces_of_its_base() {
        let first = b"\x06\x07\x91\x03\x03\x02XY\x90\x02";
        assert_eq!(patched(b"abcdef", &[first]).unwrap(), b"defXYab");
        assert_eq!(patched(b"abcdef", &[first, b"\x07\x05\x91\x02\x04\x01!"]).unwrap(), b"fXYa!");
    }

    #[test]
    fn a_copy_without_a_length_takes_64_kib() {
        let base = vec![7; 1 << 16];
        assert_eq!(patched(&base, &[b"\x80\x80\x04\x80\x80\x04\x80"]), Some(base));
    }

    #[test]
    fn a_damaged_delta_gives_nothing_or_the_size_that_it_states() {
        for delta in [&b"\x03\x01\x01a"[..], b"\x02\x03\x90\x03", b"\x02\x00\x00", b"\x02\x02\x02a"]
        {
            assert_eq!(patched(b"ab", &[delta]), None);
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut delta = vec![6, random.u8(..8)];
            let bytes = [0, 1, 2, 3, 0x90, 0x91, 0xff];
            delta.extend((0..random.usize(..8)).map(|_| bytes[random.usize(..bytes.len())]));
            assert!(patched(b"abcdef", &[&delta]).is_none_or(|it| it.len() == delta[1] as usize));
        }
    }
}
