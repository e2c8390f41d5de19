//! Bit streams, and sorted sets in binary interpolative coding.
//!
//! That coding suits postings, which are mostly a few numbers long and come in clusters: it has no
//! header or block, and a number that its neighbours pin down costs nothing.

/// Appends bits to a buffer, the lowest first.
#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_count: u32,
}

impl BitWriter {
    /// Writes the low `count` bits of `value`; the others must be zero and `count` at most 32.
    #[inline]
    fn bits(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.pending_count;
        self.pending_count += count;
        if self.pending_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    pub(crate) fn flag(&mut self, value: bool) {
        self.bits(value.into(), 1);
    }

    /// Writes a number that is likely to be small (Elias gamma). It must be below `u32::MAX`.
    #[inline]
    pub(crate) fn small(&mut self, value: u32) {
        let width = (value + 1).ilog2();
        self.bits(1 << width, width + 1);
        self.bits((value + 1) ^ 1 << width, width);
    }

    /// Writes a number below `bound`, which must be below 2³¹ (truncated binary).
    #[inline]
    fn below(&mut self, value: u32, bound: u32) {
        let width = bound.ilog2();
        let short_codes = (2 << width) - bound;
        let long = value + short_codes;
        let is_long = value >= short_codes;
        let code = if is_long { long >> 1 | (long & 1) << width } else { value };
        self.bits(code, width + u32::from(is_long));
    }

    /// Writes rising numbers below `bound`, of which there is at least one.
    #[inline]
    pub(crate) fn set(&mut self, values: &[u32], bound: u32) {
        self.small(values.len() as u32 - 1);
        self.between(values, 0, bound);
    }

    /// Writes rising numbers below `bound`, where all of them and none are the likely cases.
    pub(crate) fn subset(&mut self, values: &[u32], bound: u32) {
        let is_all = values.len() == bound as usize;
        self.flag(is_all);
        if !is_all {
            self.below(values.len() as u32, bound);
            self.between(values, 0, bound);
        }
    }

    fn between(&mut self, mut values: &[u32], mut low: u32, high: u32) {
        while !values.is_empty() {
            let middle = values.len() / 2;
            let (value, slack) = (values[middle], high - low - values.len() as u32);
            self.below(value - low - middle as u32, slack + 1);
            if middle > 0 {
                self.between(&values[..middle], low, value);
            }
            (values, low) = (&values[middle + 1..], value + 1);
        }
    }

    /// Pads to a whole byte and gives the length so far.
    pub(crate) fn align(&mut self) -> usize {
        let length = self.pending_count.div_ceil(8) as usize;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..length]);
        (self.pending, self.pending_count) = (0, 0);
        self.bytes.len()
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}

/// Reads what a [`BitWriter`] wrote. Whatever the bytes are, sets rise and keep to their bounds.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        BitReader { bytes, position: 0 }
    }

    /// At least the next 57 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    pub(crate) fn flag(&mut self) -> bool {
        let value = self.peek() & 1 == 1;
        self.position += 1;
        value
    }

    #[inline]
    pub(crate) fn small(&mut self) -> u32 {
        let width = self.peek().trailing_zeros().min(31);
        self.position += width as usize + 1;
        let rest = self.peek() as u32 & ((1 << width) - 1);
        self.position += width as usize;
        (1 << width | rest) - 1
    }

    #[inline]
    fn below(&mut self, bound: u32) -> u32 {
        let width = bound.ilog2();
        let short_codes = (2u64 << width) - u64::from(bound);
        let bits = self.peek();
        let short = bits & ((1 << width) - 1);
        let is_long = short >= short_codes;
        self.position += width as usize + usize::from(is_long);
        let long = (short << 1 | bits >> width & 1).wrapping_sub(short_codes);
        (if is_long { long } else { short }) as u32
    }

    #[inline]
    pub(crate) fn set(&mut self, bound: u32, values: &mut Vec<u32>) {
        let count = self.small().saturating_add(1).min(bound);
        self.fill(count, bound, values);
    }

    pub(crate) fn subset(&mut self, bound: u32, values: &mut Vec<u32>) {
        if self.flag() || bound == 0 {
            values.clear();
            values.extend(0..bound);
        } else {
            let count = self.below(bound);
            self.fill(count, bound, values);
        }
    }

    #[inline]
    fn fill(&mut self, count: u32, bound: u32, values: &mut Vec<u32>) {
        values.clear();
        values.resize(count as usize, 0);
        self.between(values, 0, bound);
    }

    fn between(&mut self, mut values: &mut [u32], mut low: u32, high: u32) {
        while !values.is_empty() {
            let middle = values.len() / 2;
            let slack = high - low - values.len() as u32;
            let value = low + middle as u32 + self.below(slack + 1);
            values[middle] = value;
            if middle > 0 {
                self.between(&mut values[..middle], low, value);
            }
            (values, low) = (&mut values[middle + 1..], value + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_of_every_density_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let bound = random.u32(1..300);
            let share = random.f32() * 1.2;
            let subset: Vec<u32> = (0..bound).filter(|_| random.f32() < share).collect();
            let sparse = [random.u32(..1 << 29), random.u32(1 << 29..1 << 30)];
            let number = random.u32(..u32::MAX);

            let mut writer = BitWriter::default();
            writer.subset(&subset, bound);
            writer.small(number);
            writer.set(&sparse, 1 << 30);
            let bytes = writer.into_bytes();

            let (mut reader, mut values) = (BitReader::new(&bytes), Vec::new());
            reader.subset(bound, &mut values);
            assert_eq!(values, subset);
            assert_eq!(reader.small(), number);
            reader.set(1 << 30, &mut values);
            assert_eq!(values, sparse);
        }
    }

    #[test]
    fn noise_reads_as_some_set_within_the_bound() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let noise: Vec<u8> = (0..random.usize(..20)).map(|_| random.u8(..)).collect();
            let mut values = Vec::new();
            BitReader::new(&noise).set(100, &mut values);
            assert!(values.is_sorted_by(|a, b| a < b) && values.iter().all(|&value| value < 100));
        }
    }
}
