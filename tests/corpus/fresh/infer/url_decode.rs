//@ expect: proven
//@ needs: core integers arrays calls everyday

// Reads the request line and the query of a small web server.
#[stipula::contracts]
pub mod http {
    fn split(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
        let mut at = 0;
        while at < text.len() && text[at] != separator {
            at += 1;
        }
        if at == text.len() {
            (text, &[])
        } else {
            (&text[..at], &text[at + 1..])
        }
    }

    fn digit(c: u8) -> Option<u8> {
        match c {
            b'0'..=b'9' => Some(c - b'0'),
            b'A'..=b'F' => Some(c - 55),
            _ => None,
        }
    }

    /// Decodes the value of `name` into `out`, and returns its length.
    #[requires(out.len() >= line.len())]
    pub fn parameter(line: &[u8], name: &[u8], out: &mut [u8]) -> Option<usize> {
        let (_, rest) = split(line, b'?');
        let (mut query, _) = split(rest, b' ');
        while !query.is_empty() {
            let (pair, tail) = split(query, b'&');
            let (key, value) = split(pair, b'=');
            query = tail;
            if key != name {
                continue;
            }
            let mut len = 0;
            let mut at = 0;
            while at < value.len() {
                out[len] = match value[at] {
                    b'+' => b' ',
                    b'%' if at + 2 < value.len() => {
                        at += 2;
                        digit(value[at - 1])? * 16 + digit(value[at])?
                    }
                    other => other,
                };
                len += 1;
                at += 1;
            }
            return Some(len);
        }
        None
    }
}

fn main() {
    let mut out = [0; 64];
    assert_eq!(
        http::parameter(b"GET /set?a=1&ssid=my+net%21 HTTP/1.1", b"ssid", &mut out),
        Some(7)
    );
    assert_eq!(&out[..7], b"my net!");
    assert_eq!(http::parameter(b"GET / HTTP/1.1", b"a", &mut out), None);
}
