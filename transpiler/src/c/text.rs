//! The user's text inside C comments and literals, where it must stay text.

/// A string literal. Octal escapes end by themselves, which hexadecimal ones do not, and `??` could begin a trigraph.
pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'"' => text.push_str("\\\""),
            b'?' if text.ends_with('?') => text.push_str("\\?"),
            _ => push_byte(&mut text, byte),
        }
    }
    text + "\""
}

/// A character constant, for a byte that is text in ASCII.
pub fn character(byte: u8) -> Option<String> {
    let mut text = String::from('\'');
    match byte {
        b'\'' => text.push_str("\\'"),
        b' '..=b'~' | b'\n' | b'\r' | b'\t' => push_byte(&mut text, byte),
        _ => return None,
    }
    Some(text + "'")
}

fn push_byte(text: &mut String, byte: u8) {
    match byte {
        b'\\' => text.push_str("\\\\"),
        b'\n' => text.push_str("\\n"),
        b'\r' => text.push_str("\\r"),
        b'\t' => text.push_str("\\t"),
        b' '..=b'~' => text.push(byte.into()),
        _ => text.push_str(&format!("\\{byte:03o}")),
    }
}

/// One line of a block comment. It can neither end the comment nor open one, holds no trigraph, and has no character
/// that hides or reorders text.
pub fn comment_line(line: &str) -> String {
    let mut text = String::new();
    for next in line.chars() {
        let is_trigraph = text.ends_with("??") && "=/'()!<>-".contains(next);
        if is_trigraph || (next == '/' && text.ends_with('*')) || (next == '*' && text.ends_with('/')) {
            text.push(' ');
        }
        match next {
            '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                text.extend(next.escape_unicode());
            }
            _ => text.push(if next.is_control() { ' ' } else { next }),
        }
    }
    text.trim_end().to_owned()
}
