//! From the bytes that people save to text.

use crate::InputError;

/// The largest input read: 64 MiB.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end in `\n`.
///
/// ```
/// assert_eq!(boyi_cases::decode(b"\xff\xfe7\0\r\0\n\0").unwrap(), "7\n");
/// ```
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(InputError::general("the input is larger than the limit of 64 MiB"));
    }
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes)?,
    };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
        .trim_start_matches('\u{feff}')
        .to_owned())
}

fn utf8(bytes: &[u8]) -> Result<String, InputError> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        // Windows code pages write a non-breaking space as this one byte.
        Err(_) if bytes.iter().all(|&byte| byte.is_ascii() || byte == 0xa0) => {
            Ok(bytes.iter().map(|&byte| char::from(byte)).collect())
        }
        Err(error) => {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let line = 1 + good.iter().filter(|&&byte| byte == b'\n').count();
            let problem = format!("byte 0x{:02x} is not UTF-8; save the file as UTF-8", bad[0]);
            Err(InputError::at(line, problem))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    (String::from_utf16(&units).ok().filter(|_| rest.is_empty())).ok_or_else(|| {
        InputError::general("the input starts as UTF-16 but is not; save it as UTF-8")
    })
}
