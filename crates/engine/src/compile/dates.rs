//! The values of `after:` and `before:`.

use fathom_query::{Error as Fault, Term, Value};
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp};

use super::Outcome;

/// When the year, month, day or moment that a term names begins.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// Since 1970.
    seconds: i64,
    /// Whether it names no zone. It is then read on the author's clock, as a commit's date is shown.
    is_local: bool,
}

impl Moment {
    pub(super) fn of(term: &Term) -> Outcome<Moment> {
        let moment = match &term.value {
            Value::Plain(text) | Value::Quoted { text, slop: 0 } => {
                parse(text.trim(), Timestamp::now())
            }
            _ => None,
        };
        let moment = moment.map(|(it, is_local)| Moment { seconds: it.as_second(), is_local });
        moment.ok_or_else(|| {
            let name = term.field.name();
            Fault::new(format!("{name}: takes a date, and this is none"), term.span.clone()).with_hint(
                format!("write {name}:2024, {name}:2024-03-05, {name}:2024-03-05T14:30+01:00 or {name}:\"2 weeks ago\""),
            )
        })
    }

    /// Whether it has come at `seconds` since 1970. `offset` gives the author's zone, and is called
    /// only where that may decide.
    pub(crate) fn is_reached_at(
        self,
        seconds: i64,
        offset: impl FnOnce() -> crate::Result<i32>,
    ) -> crate::Result<bool> {
        let is_near = seconds.abs_diff(self.seconds) <= Offset::MAX.seconds().unsigned_abs().into();
        let zone =
            if self.is_local && is_near { Offset::from_seconds(offset()?).ok() } else { None };
        Ok(seconds + i64::from(zone.map_or(0, Offset::seconds)) >= self.seconds)
    }
}

/// Also says whether the text names no zone, in which case it is read as UTC.
fn parse(text: &str, now: Timestamp) -> Option<(Timestamp, bool)> {
    let in_utc = |padding: &str| {
        let time: DateTime = format!("{text}{padding}").parse().ok()?;
        Some((TimeZone::UTC.to_timestamp(time).ok()?, true))
    };
    let ago = || {
        let span: Span = text.parse().ok()?;
        Some((
            now.to_zoned_datetime(TimeZone::UTC).checked_sub(span.abs()).ok()?.timestamp(),
            false,
        ))
    };
    let exact = text.parse().ok().map(|moment| (moment, false));
    exact.or_else(|| ["", "-01", "-01-01"].into_iter().find_map(in_utc)).or_else(ago)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_stands_for_its_start() {
        let now = "2024-03-31T12:00:00Z".parse().unwrap();
        let read = |text| parse(text, now).map(|(moment, _)| moment.to_string());
        for (text, start) in [
            ("2023", "2023-01-01T00:00:00Z"),
            ("2023-06", "2023-06-01T00:00:00Z"),
            ("2023-06-09", "2023-06-09T00:00:00Z"),
            ("2023-06-09 14:30", "2023-06-09T14:30:00Z"),
            ("2023-06-09T14:30+02:00", "2023-06-09T12:30:00Z"),
            ("2 weeks ago", "2024-03-17T12:00:00Z"),
            ("1mo", "2024-02-29T12:00:00Z"),
        ] {
            assert_eq!(read(text).as_deref(), Some(start), "{text}");
        }
        for text in ["", "23", "2023-13", "2023-02-30", "06/09/2023", "soon", "19998 years ago"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
