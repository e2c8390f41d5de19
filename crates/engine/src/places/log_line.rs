//! Tells a message from what loggers, terminals and compilers put around it.
//!
//! A format string may start anywhere in the message, so a prefix that stays on costs only time.

use serde_json::Value;

use super::location::Location;

const MONTHS_AND_DAYS: [&str; 19] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon",
    "Tue", "Wed", "Thu", "Fri", "Sat", "Sun",
];
const LEVELS: [&str; 16] = [
    "crit", "critical", "debug", "err", "error", "fatal", "fine", "info", "note", "notice",
    "panic", "remark", "severe", "trace", "warn", "warning",
];
/// What runtimes print before the name of an exception.
const BEFORE_EXCEPTIONS: [&str; 7] =
    ["Caused by", "E ", "Exception in thread", "PHP ", "Suppressed", "Uncaught", "Unhandled"];
/// The fields of a structured log line that hold text from the source, the main one first.
const TEXT_FIELDS: [&str; 8] = ["msg", "message", "MESSAGE", "@m", "event", "log", "err", "error"];

/// In words.
const LONGEST_LABEL: usize = 8;

/// One line of a log.
pub(super) struct LogLine {
    /// The message and, in a structured line, its error.
    pub(super) messages: Vec<String>,
    /// Whether it has a time, a level or fields, as only a log line does.
    pub(super) has_prefix: bool,
    /// The first path with a line, wherever it stands.
    pub(super) location: Option<Location>,
    /// Whether the location is the first thing after any time.
    pub(super) starts_with_location: bool,
    /// Whether the message says that something happened at the location.
    pub(super) points_at_location: bool,
}

impl LogLine {
    pub(super) fn parse(line: &str) -> LogLine {
        let (location, range) = Location::first_in(line).unzip();
        if let Some(messages) = json_fields(line).or_else(|| logfmt_fields(line)) {
            return LogLine {
                messages,
                has_prefix: true,
                location,
                starts_with_location: false,
                points_at_location: false,
            };
        }
        let rest = without_time(line).trim();
        let has_time = rest.len() < line.trim().len();
        let located =
            Location::first_in(rest).filter(|(_, range)| !rest[..range.start].contains(' '));
        let rest = match &located {
            Some((_, range)) => rest[range.end..].trim_start_matches([':', ']', ')', ' ']),
            None => without_device(rest),
        };
        LogLine {
            messages: vec![without_flag(rest).to_owned()],
            has_prefix: has_time || rest.split_whitespace().take(2).any(is_marked_level),
            location,
            starts_with_location: located.is_some_and(|(_, range)| range.start == 0),
            points_at_location: range.is_some_and(|range| {
                [" at ", " in "].iter().any(|word| line[..range.start].ends_with(word))
            }),
        }
    }
}

/// Whether a word is a level in capitals, in brackets or before a colon, as no sentence has one.
fn is_marked_level(word: &str) -> bool {
    let bare = word.trim_matches(['[', ']', ':']);
    LEVELS.iter().any(|level| level.eq_ignore_ascii_case(bare))
        && (bare.len() < word.len() || !bare.contains(char::is_lowercase))
}

/// How many bytes at the start of a message name its level, thread, logger or exception. They stay
/// in the message, since many formats hold their own.
pub(super) fn label_length(message: &str) -> usize {
    let (mut length, mut end, mut is_after_level) = (0, 0, false);
    for (index, piece) in message.split_inclusive(' ').enumerate().take(LONGEST_LABEL) {
        let word = piece.trim();
        end += piece.len();
        let name = word.trim_end_matches(':');
        let is_logger = is_after_level
            && (word == "-"
                || !name.contains(['/', '(', '='])
                    && (name.contains("::") || name.matches('.').count() > 1));
        let is_next = end - piece.len() == length;
        // After other words it is a value, or part of the format: `Cannot load. Error: %s`.
        let is_exception = (word.ends_with("Error:") || word.ends_with("Exception:"))
            && (is_next || BEFORE_EXCEPTIONS.iter().any(|it| message[length..].starts_with(it)));
        let is_level =
            index < 4 && is_marked_level(word) && (is_next || !name.contains(char::is_lowercase));
        is_after_level |= is_level;
        let is_enclosed = word.starts_with('[') && name.ends_with(']');
        if end < message.len()
            && (is_level
                || is_exception
                || is_next && (is_logger || is_enclosed || word.is_empty()))
        {
            length = end;
        }
    }
    length
}

/// A compiler's messages without the source that it quotes and underlines. `None` for other text.
pub(super) fn without_excerpts<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let after_gutter = |line: &'a str| {
        line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ').strip_prefix('|')
    };
    let is_underline = |line: &&'a str| match after_gutter(line) {
        Some(rest) => rest.trim_start_matches([' ', '~', '-', '_', '|']).starts_with('^'),
        None => line.contains('^') && line.chars().all(|it| " \t^~".contains(it)),
    };
    let is_located = |line: &&str| Location::first_in(line).is_some();
    let is_message = |&(index, line): &(usize, &&'a str)| {
        let is_quoted = lines.get(index + 1).is_some_and(is_underline) && !is_located(line);
        after_gutter(line).is_none() && !is_underline(line) && !is_quoted
    };
    // rustc gives the location a line of its own, after an arrow.
    let messages = lines.iter().enumerate().filter(is_message);
    let messages: Vec<&str> =
        messages.map(|(_, line)| line.trim_start().trim_start_matches("--> ")).collect();
    let is_reported = |line: &&str| {
        Location::first_in(line).is_some_and(|(_, range)| {
            range.start == 0 || line[range.end..].starts_with(": error: ")
        })
    };
    (lines.iter().any(is_underline) && messages.iter().any(is_reported)).then_some(messages)
}

/// `text` without the escape sequences that colour a terminal, and without invisible characters.
pub(super) fn without_colours(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|it: char| it.is_ascii_digit() || it == ';');
        plain.push_str(rest.strip_prefix(|it: char| it.is_ascii_alphabetic()).unwrap_or(rest));
    }
    plain.replace(['\u{feff}', '\u{200b}'], "").replace('\u{a0}', " ")
}

/// `line` without the times, dates and process numbers at its start, and syslog's host and program.
pub(super) fn without_time(line: &str) -> &str {
    let (mut rest, mut is_syslog) = (line, false);
    // Docker Compose names the service before a bar.
    if let Some((service, after)) = line.split_once(" | ")
        && !service.trim().contains(' ')
        && service.trim_end().rsplit(['-', '_']).next().is_some_and(|it| it.parse::<u8>().is_ok())
        && service.starts_with(char::is_alphabetic)
    {
        rest = after;
    }
    loop {
        let start = rest.trim_start();
        let end = match start.chars().next() {
            Some('[') => start.find(']').map(|end| end + 1),
            Some('<') => start.find('>').map(|end| end + 1),
            Some('=') if start.starts_with("==") => start[2..].find("==").map(|end| end + 4),
            _ => start.find(char::is_whitespace),
        };
        let Some((field, after)) = end.map(|end| start.split_at(end)) else { break };
        let next = after.trim_start();
        let is_after_time = rest.len() < line.len();
        let is_date = is_month_or_day(field)
            && (next.starts_with(|it: char| it.is_ascii_digit())
                || MONTHS_AND_DAYS.iter().any(|it| next.starts_with(it)));
        let is_day = is_syslog && field.trim_end_matches(',').parse::<u16>().is_ok();
        let is_day_before_month =
            field.parse::<u8>().is_ok() && next.split(' ').next().is_some_and(is_month_or_day);
        if !(is_date
            || is_day
            || is_time(field)
            || is_process(field) && next.split(' ').nth(1).is_some_and(is_month_or_day)
            || is_after_time
                && (is_day_before_month || matches!(field, "AM" | "PM" | "-" | "#" | "*")))
        {
            break;
        }
        is_syslog |= is_date || field.contains('T');
        rest = after;
    }
    let mut words = rest.trim_start().splitn(3, ' ');
    match (words.next(), words.next(), words.next()) {
        (Some(host), Some(program), Some(message))
            if is_syslog
                && (program == "kernel:" || program.ends_with("]:"))
                && !host.ends_with(':') =>
        {
            without_uptime(message)
        }
        _ => rest,
    }
}

fn is_month_or_day(word: &str) -> bool {
    MONTHS_AND_DAYS.contains(&word)
}

/// Redis starts each line with its process and a letter for its role: `12:M`.
fn is_process(field: &str) -> bool {
    field.split_once(':').is_some_and(|(id, role)| id.parse::<u32>().is_ok() && role.len() == 1)
}

/// The kernel's own time, which syslog keeps after its own.
fn without_uptime(message: &str) -> &str {
    let stamped =
        message.split_inclusive(']').next().filter(|it| it.starts_with('[') && is_time(it));
    &message[stamped.map_or(0, str::len)..]
}

/// Whether a field is a time, a date, or a number of the kind that stands beside them.
fn is_time(field: &str) -> bool {
    let inner = field.trim_matches(['[', ']', '<', '>', '=']).trim();
    let is_enclosed = field.starts_with(['[', '<', '=']);
    if is_enclosed && MONTHS_AND_DAYS.iter().any(|it| inner.starts_with(it)) {
        return inner.contains(':');
    }
    let digits = inner.bytes().filter(u8::is_ascii_digit).count();
    let count = |mark| inner.matches(mark).count();
    // The letters are those of ISO 8601, of the kernel's threads and of glog's levels.
    let number = inner.strip_prefix(['T', 'C', 'I', 'W', 'E', 'F']).unwrap_or(inner);
    let is_numeric = number.starts_with(|it: char| it.is_ascii_digit() || it == '+')
        && number.chars().all(|it| it.is_ascii_digit() || " .,:-+/TZ".contains(it));
    let is_glog = number.len() == 4 && digits == 4 && inner.starts_with(['I', 'W', 'E', 'F']);
    let is_dated = digits >= 5 && (count(':') >= 2 || count('-') >= 2 || count('/') == 2);
    let is_counted = number.len() < inner.len() || digits >= 4 || !field.starts_with('[');
    is_numeric && (is_dated || is_glog || is_enclosed && is_counted)
}

/// The kernel's `dev_err` and its kin start with the driver and the device: `usb 1-1: `.
fn without_device(message: &str) -> &str {
    let Some((head, rest)) = message.split_once(": ") else { return message };
    let is_address = |word: &str| {
        word.starts_with(|it: char| it.is_ascii_hexdigit())
            && word.contains(|it: char| it.is_ascii_digit())
            && word.contains([':', '.', '-'])
    };
    let words: Vec<&str> = head.split(' ').collect();
    if (2..=3).contains(&words.len()) && is_address(words[1]) { rest } else { message }
}

/// Compilers end a warning with its flag: ` [-Wsign-compare]`.
fn without_flag(message: &str) -> &str {
    message.rsplit_once(" [-").filter(|_| message.ends_with(']')).map_or(message, |(rest, _)| rest)
}

fn json_fields(line: &str) -> Option<Vec<String>> {
    let object: Value = serde_json::from_str(line[line.find("{\"")?..].trim_end()).ok()?;
    let text = |name: &&str| {
        let value = object.get(name).or_else(|| object.get("fields")?.get(name))?;
        let text = value.as_str().or_else(|| value.get("message")?.as_str())?;
        Some(without_time(text).trim().to_owned())
    };
    let messages: Vec<String> = TEXT_FIELDS.iter().filter_map(text).collect();
    (!messages.is_empty()).then_some(messages)
}

fn logfmt_fields(line: &str) -> Option<Vec<String>> {
    let value = |name: &&str| {
        let key = format!(" {name}=");
        let rest = line.strip_prefix(&key[1..]).or_else(|| Some(line.split_once(&key)?.1))?;
        if !rest.starts_with('"') {
            return rest.split(' ').next().map(str::to_owned);
        }
        let quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>().next();
        // A line that was cut off lacks the closing quote.
        Some(quoted.and_then(Result::ok).unwrap_or_else(|| rest[1..].to_owned()))
    };
    let has_level = ["level", "lvl", "ts", "time"].iter().any(|name| value(name).is_some());
    TEXT_FIELDS[..2].iter().find_map(value).filter(|_| has_level)?;
    Some(TEXT_FIELDS.iter().filter_map(value).collect())
}

#[cfg(test)]
mod tests {
    use super::LogLine;

    #[test]
    fn a_message_is_told_from_its_prefix() {
        for (line, messages) in [
            ("[    2.310000] usb 1-1: new device", &["new device"][..]),
            ("<3>[ 12.5001][ T123] link is down", &["link is down"]),
            ("Jan  2 16:00:01 box kernel: [ 1.200000] link is down", &["link is down"]),
            ("2027-01-02T16:00:01+0100 box sshd[12]: bad key", &["bad key"]),
            ("2027-01-02 16:00:01,123 [core] INFO: 3 items", &["[core] INFO: 3 items"]),
            ("12:M 02 Jan 2027 16:00:01.123 # no route", &["no route"]),
            ("web-1  | 2027/01/02 16:00:01 no route", &["no route"]),
            ("a.c:3:9: warning: unused 'x' [-Wunused]", &["warning: unused 'x'"]),
            (r#"level=info msg="no \"a\"" n=3 err="bad key""#, &["no \"a\"", "bad key"]),
            (r#"{"level":"info","fields":{"message":"no route"}}"#, &["no route"]),
        ] {
            let parsed = LogLine::parse(line);
            assert_eq!(parsed.messages, messages, "{line}");
            assert!(parsed.has_prefix, "{line}");
        }
        for line in ["[0] = 1,", "12 files were read", "error handling of requests"] {
            assert!(!LogLine::parse(line).has_prefix, "{line}");
        }
    }
}
