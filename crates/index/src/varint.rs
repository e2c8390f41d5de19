//! Numbers in LEB128, and strings after their length.

#[inline]
pub(crate) fn push(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Small numbers of either sign stay short.
pub(crate) fn push_signed(out: &mut Vec<u8>, value: i32) {
    push(out, (value << 1 ^ value >> 31) as u32);
}

pub(crate) fn push_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    push(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

/// Reads what the functions above wrote; `None` means that the bytes ran out or make no sense.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn number(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = *self.0.split_off_first()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    pub(crate) fn signed(&mut self) -> Option<i32> {
        self.number().map(|value| (value >> 1) as i32 ^ -((value & 1) as i32))
    }

    #[inline]
    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }

    pub(crate) fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_and_a_cut_is_noticed() {
        let mut bytes = Vec::new();
        push(&mut bytes, u32::MAX);
        push_signed(&mut bytes, i32::MIN);
        push_bytes(&mut bytes, b"text");
        let mut reader = Reader(&bytes);
        assert_eq!((reader.number(), reader.signed()), (Some(u32::MAX), Some(i32::MIN)));
        assert_eq!(reader.text(), Some("text"));
        assert_eq!(Reader(&bytes[..3]).number(), None);
    }
}
