//! How values are written in a block: numbers as LEB128, and sequences after their length.

use fathom_disk::varint;

use super::{Fingerprint, Touch};
use crate::{Change, ChangeKind, Commit, Error, Result, Time};

#[derive(Default)]
pub(super) struct Encoder(pub(super) Vec<u8>);

impl Encoder {
    pub(super) fn number(&mut self, number: impl Into<u64>) {
        varint::push(&mut self.0, number);
    }

    pub(super) fn signed(&mut self, number: i64) {
        varint::push_signed(&mut self.0, number);
    }

    pub(super) fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        varint::push_bytes(&mut self.0, bytes.as_ref());
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    pub(super) fn commit(&mut self, commit: &Commit) {
        self.bytes(&commit.id);
        self.bytes(if commit.revision == commit.id { "" } else { &commit.revision });
        for text in [&commit.author, &commit.email, &commit.message] {
            self.bytes(text);
        }
        for time in [commit.authored, commit.committed] {
            self.signed(time.seconds);
            self.signed(time.offset.into());
        }
        self.list(&commit.parents, |encoder, parent| encoder.bytes(parent));
    }

    pub(super) fn changes(&mut self, changes: &[Change]) {
        self.list(changes, |encoder, change| {
            encoder.bytes(&change.path);
            encoder.kind(&change.kind);
        });
    }

    pub(super) fn touch(&mut self, touch: &Touch) {
        self.number(touch.commit);
        self.kind(&touch.kind);
        self.list(&touch.before, Self::fingerprint);
        self.fingerprint(&touch.after);
    }

    fn fingerprint(&mut self, fingerprint: &Fingerprint) {
        self.0.extend_from_slice(&fingerprint.to_le_bytes());
    }

    fn kind(&mut self, kind: &ChangeKind) {
        match kind {
            ChangeKind::Added => self.0.push(b'A'),
            ChangeKind::Modified => self.0.push(b'M'),
            ChangeKind::Deleted => self.0.push(b'D'),
            ChangeKind::Renamed { from } => {
                self.0.push(b'R');
                self.bytes(from);
            }
        }
    }
}

pub(super) struct Decoder<'a>(varint::Reader<'a>);

impl<'a> Decoder<'a> {
    pub(super) fn new(block: &'a [u8]) -> Self {
        Decoder(varint::Reader(block))
    }

    /// Reads values until the bytes end.
    pub(super) fn all<T>(mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        std::iter::from_fn(|| (!self.0.0.is_empty()).then(|| read(&mut self))).collect()
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        or_damaged(self.0.number64().and_then(|number| number.try_into().ok()))
    }

    pub(super) fn signed(&mut self) -> Result<i64> {
        or_damaged(self.0.signed64())
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8]> {
        or_damaged(self.0.bytes())
    }

    pub(super) fn string(&mut self) -> Result<String> {
        or_damaged(self.0.text()).map(str::to_owned)
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }

    pub(super) fn commit(&mut self) -> Result<Commit> {
        let (id, revision) = (self.string()?, self.string()?);
        Ok(Commit {
            revision: if revision.is_empty() { id.clone() } else { revision },
            id,
            author: self.string()?,
            email: self.string()?,
            message: self.string()?,
            authored: self.time()?,
            committed: self.time()?,
            parents: self.list(Self::string)?,
        })
    }

    pub(super) fn skip_commit(&mut self) -> Result<()> {
        // The id, the revision, the author, the address and the message; two times with offsets.
        (0..5).try_for_each(|_| self.bytes().map(drop))?;
        (0..4).try_for_each(|_| self.signed().map(drop))?;
        (0..self.number::<usize>()?).try_for_each(|_| self.bytes().map(drop))
    }

    /// Reads a commit's changes, and gives `visit` the path of each.
    pub(super) fn changed_paths(&mut self, mut visit: impl FnMut(&'a [u8])) -> Result<()> {
        for _ in 0..self.number::<usize>()? {
            visit(self.bytes()?);
            if self.array()? == *b"R" {
                self.bytes()?;
            }
        }
        Ok(())
    }

    /// How many bytes are yet to be read.
    pub(super) fn remaining(&self) -> usize {
        self.0.0.len()
    }

    pub(super) fn changes(&mut self) -> Result<Vec<Change>> {
        self.list(|decoder| Ok(Change { path: decoder.string()?, kind: decoder.kind()? }))
    }

    pub(super) fn touch(&mut self) -> Result<Touch> {
        Ok(Touch {
            commit: self.number()?,
            kind: self.kind()?,
            before: self.list(Self::fingerprint)?,
            after: self.fingerprint()?,
        })
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.array().map(Fingerprint::from_le_bytes)
    }

    fn time(&mut self) -> Result<Time> {
        Ok(Time { seconds: self.signed()?, offset: self.signed()? as i32 })
    }

    fn kind(&mut self) -> Result<ChangeKind> {
        Ok(match &self.array()? {
            b"A" => ChangeKind::Added,
            b"M" => ChangeKind::Modified,
            b"D" => ChangeKind::Deleted,
            b"R" => ChangeKind::Renamed { from: self.string()? },
            _ => return Err(Error::DamagedCache),
        })
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = or_damaged(self.0.0.split_first_chunk())?;
        self.0.0 = rest;
        Ok(*array)
    }
}

/// Unlike `ok_or`, this builds and drops no error for each value that is read.
fn or_damaged<T>(value: Option<T>) -> Result<T> {
    match value {
        Some(value) => Ok(value),
        None => Err(Error::DamagedCache),
    }
}
