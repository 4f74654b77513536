//! Decodes the bytes of a saved input file into text.

use std::borrow::Cow;

use crate::InputError;

/// The largest input read: 64 MiB.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark, and makes every line end in `\n`.
///
/// ```
/// assert_eq!(boyi_cases::decode(b"\xff\xfe7\0\r\0\n\0").unwrap(), "7\n");
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(InputError::general("the input is larger than the limit of 64 MiB"));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text,
    };
    match text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        None => Ok(text),
        Some(place) => {
            let line = 1 + text[..place].matches('\n').count();
            Err(InputError::at(line, "this is not UTF-8 text; save the file as UTF-8"))
        }
    }
}
