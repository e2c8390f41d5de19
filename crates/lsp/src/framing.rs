//! Reads messages. The reader of `lsp-server` gives up at the first bad one, and allocates whatever
//! length a header claims.

use std::io::{self, BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::Value;

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 1 << 16;
const LONGEST_MESSAGE: u64 = 1 << 30;

/// Something that is no message.
pub(crate) struct Malformed {
    /// Null unless it has one.
    pub(crate) id: Value,
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
}

/// `None` at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
    let (mut length, mut has_headers) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_headers {
            break;
        }
        has_headers |= !line.is_empty();
        // After a message of unknown length, the next header follows it on the same line.
        if let Some((_, digits)) = line.rsplit_once(LENGTH_HEADER) {
            length = digits.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE);
        }
    }
    let Some(length) = length else {
        let message = "a message needs a Content-Length of at most 1 GiB".to_owned();
        return Ok(Some(Err(Malformed { id: Value::Null, code: ErrorCode::ParseError, message })));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(parse(&body)))
}

fn parse(body: &[u8]) -> Result<Message, Malformed> {
    let value = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&as_unicode(body)));
    let value: Value = value.map_err(|cause| Malformed {
        id: Value::Null,
        code: ErrorCode::ParseError,
        message: format!("the message is not JSON: {cause}"),
    })?;
    let (id, has_method) = (value["id"].clone(), value.get("method").is_some());
    let message = match (has_method, id.is_null()) {
        (true, false) => serde_json::from_value(value).map(Message::Request),
        (true, true) => serde_json::from_value(value).map(Message::Notification),
        (false, _) => serde_json::from_value(value).map(Message::Response),
    };
    message.map_err(|cause| Malformed {
        id,
        code: ErrorCode::InvalidRequest,
        message: format!("the message is no request, response or notification: {cause}"),
    })
}

/// Puts U+FFFD for bad bytes and for halves of surrogate pairs. Editors send both, and an edit
/// that is lost would misplace all later ones.
fn as_unicode(body: &[u8]) -> String {
    let (mut text, mut at) = (String::from_utf8_lossy(body).into_owned(), 0);
    while let Some(distance) = text.get(at..).and_then(|rest| rest.find('\\')) {
        at += distance;
        let unit =
            |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 12,
            (Some(0xD800..=0xDFFF), _) => text.replace_range(at..at + 6, r"\uFFFD"),
            _ => at += 2,
        }
    }
    text
}
