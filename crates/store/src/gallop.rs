//! Exponential search, for skipping a run that is likely to be short.

/// How many of the places `0..length` come before the first for which `holds` is false. It must
/// be false for all after that one too.
pub fn gallop(length: usize, holds: impl Fn(usize) -> bool) -> usize {
    let mut end = 1;
    while end <= length && holds(end - 1) {
        end *= 2;
    }
    let (mut low, mut high) = (end / 2, length.min(end - 1));
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_end_of_every_run_and_stays_within_the_length() {
        for length in 0..40 {
            for run in 0..=length {
                let places = Vec::from_iter(0..length);
                assert_eq!(gallop(length, |place| places[place] < run), run);
            }
        }
    }
}
