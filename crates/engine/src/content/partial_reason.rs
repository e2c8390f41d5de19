//! Why a file is in the index with less than all its text and symbols.

use fathom_extract::{ExtractError, Limits};
use fathom_syntax::AnalysisFailure;

/// Kept in the high bits of an entry's flags, so the numbers never change. 5 and 6 are taken by
/// [`Content::grep_flags`](super::Content::grep_flags).
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum PartialReason {
    Unparsed = 1,
    TooDeep = 2,
    OverBudget = 3,
    AnalyserCrashed = 4,
    Damaged = 8,
    TooLarge = 9,
    TooManyLayers = 10,
    ExtractorCrashed = 11,
}

use PartialReason::*;

const SHIFT: u8 = 4;

impl PartialReason {
    pub(crate) fn flags(partial_reason: Option<PartialReason>) -> u8 {
        partial_reason.map_or(0, |partial_reason| (partial_reason as u8) << SHIFT)
    }

    pub(crate) fn from_flags(flags: u8) -> Option<PartialReason> {
        [
            Unparsed,
            TooDeep,
            OverBudget,
            AnalyserCrashed,
            Damaged,
            TooLarge,
            TooManyLayers,
            ExtractorCrashed,
        ]
        .into_iter()
        .find(|&partial_reason| partial_reason as u8 == flags >> SHIFT)
    }

    /// Whether this follows from the blob's text, rather than from the file that gave it.
    pub(crate) fn is_of_analysis(self) -> bool {
        matches!(self, Unparsed | TooDeep | OverBudget | AnalyserCrashed)
    }

    pub(crate) fn reason(self) -> String {
        let Limits { text, decompressed, layers } = Limits::STANDARD;
        let symbols = |cause: &str| format!("{cause}, so symbols may be missing");
        match self {
            Unparsed => symbols("it does not parse as its language"),
            TooDeep => symbols("it nests too deeply"),
            OverBudget => symbols("it takes too long to analyse"),
            AnalyserCrashed => "its analyser failed, so it has no symbols".to_owned(),
            Damaged => "it is damaged, so its content is missing from there on".to_owned(),
            TooLarge => format!(
                "its content is cut short at the limit of {} MiB of text or {} MiB decompressed",
                text >> 20,
                decompressed >> 20
            ),
            TooManyLayers => {
                format!("it is compressed more than {layers} times over, so it is not read")
            }
            ExtractorCrashed => "its reader failed, so its content may be missing".to_owned(),
        }
    }
}

impl From<AnalysisFailure> for PartialReason {
    fn from(failure: AnalysisFailure) -> PartialReason {
        match failure {
            AnalysisFailure::Unparsed => Unparsed,
            AnalysisFailure::TooDeep => TooDeep,
            AnalysisFailure::OverBudget => OverBudget,
            AnalysisFailure::Crashed => AnalyserCrashed,
        }
    }
}

impl From<ExtractError> for PartialReason {
    fn from(shortfall: ExtractError) -> PartialReason {
        match shortfall {
            ExtractError::Damaged => Damaged,
            ExtractError::TooLarge => TooLarge,
            ExtractError::TooManyLayers => TooManyLayers,
            ExtractError::Crashed => ExtractorCrashed,
        }
    }
}
