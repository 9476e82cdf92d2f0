//! Parses the timestamps of a log, moves them to another time zone, and writes the log again.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod times {
    fn number(digits: &[u8]) -> Option<i64> {
        let mut value = 0;
        for &digit in digits {
            if !digit.is_ascii_digit() {
                return None;
            }
            value = value * 10 + (digit - b'0') as i64;
        }
        Some(value)
    }

    fn is_leap(year: i64) -> bool {
        year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    }

    fn month_len(year: i64, month: i64) -> i64 {
        match month {
            2 => 28 + is_leap(year) as i64,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    fn days_before(year: i64) -> i64 {
        let past = year - 1;
        past * 365 + past / 4 - past / 100 + past / 400
    }

    fn parse(text: &[u8]) -> Option<i64> {
        let text = text.get(..19)?;
        let (year, month, day) = (number(&text[..4])?, number(&text[5..7])?, number(&text[8..10])?);
        if month < 1 || month > 12 || day < 1 || day > month_len(year, month) || text[10] != b'T' {
            return None;
        }
        let mut days = days_before(year) + day - 1;
        for earlier in 1..month {
            days += month_len(year, earlier);
        }
        Some(((days * 24 + number(&text[11..13])?) * 60 + number(&text[14..16])?) * 60 + number(&text[17..])?)
    }

    fn put(out: &mut Vec<u8>, value: i64, after: u8) {
        out.extend_from_slice(&[b'0' + (value / 10 % 10) as u8, b'0' + (value % 10) as u8]);
        if after != 0 {
            out.push(after);
        }
    }

    fn write(out: &mut Vec<u8>, seconds: i64) {
        let (mut days, time) = (seconds.div_euclid(86_400), seconds.rem_euclid(86_400));
        let mut year = days * 400 / 146_097;
        while days_before(year + 1) <= days {
            year += 1;
        }
        days -= days_before(year);
        let mut month = 1;
        while days >= month_len(year, month) {
            days -= month_len(year, month);
            month += 1;
        }
        put(out, year / 100, 0);
        put(out, year, b'-');
        put(out, month, b'-');
        put(out, days + 1, b'T');
        put(out, time / 3600, b':');
        put(out, time / 60 % 60, b':');
        put(out, time % 60, 0);
    }

    pub fn shift(mut log: &[u8], seconds: i32, out: &mut Vec<u8>) -> Option<()> {
        while !log.is_empty() {
            write(out, parse(log)? + seconds as i64);
            let mut end = 19;
            while *log.get(end)? != b'\n' {
                end += 1;
            }
            out.extend_from_slice(&log[19..=end]);
            log = &log[end + 1..];
        }
        Some(())
    }
}

fn main() {
    let seed = &mut 6;
    let (words, mut log) = (String::from_utf8(prose(seed, 9000)).unwrap().replace('\n', " "), String::new());
    for _ in 0..6000 {
        let [year, month, day, hour, minute, second] = [60, 12, 28, 24, 60, 60].map(|limit| below(seed, limit));
        let text = &words[below(seed, 8000)..][..10 + below(seed, 50)];
        log += &format!("{}-{:02}-{:02}T{hour:02}:{minute:02}:{second:02} {text}\n", 1970 + year, month + 1, day + 1);
    }
    report("timestamps", Vec::new(), |out| {
        out.clear();
        times::shift(log.as_bytes(), -19_800, out).unwrap()
    });
}
