//! Reads a configuration of sections, keys and values, and looks settings up in it.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod ini {
    struct Setting<'a> {
        section: &'a str,
        key: &'a str,
        value: &'a str,
    }

    fn parse(text: &str) -> Result<Vec<Setting<'_>>, usize> {
        let (mut settings, mut section) = (Vec::new(), "");
        for (number, line) in text.lines().enumerate() {
            let line = line.trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if let Some(rest) = line.strip_prefix('[') {
                section = rest.strip_suffix(']').ok_or(number)?;
            } else {
                let (key, value) = line.split_once('=').ok_or(number)?;
                settings.push(Setting { section, key: key.trim_end(), value: value.trim_start() });
            }
        }
        Ok(settings)
    }

    /// The sum of a key's numbers in all sections but one, and the length of the other values.
    pub fn total(text: &str, key: &str, skipped: &str) -> Result<(u64, usize), usize> {
        let (mut sum, mut other) = (0, 0);
        for setting in parse(text)?.iter().filter(|setting| setting.section != skipped) {
            match setting.value.parse::<u32>() {
                Ok(number) if setting.key == key => sum += number as u64,
                Ok(_) => {}
                Err(_) => other += setting.value.len(),
            }
        }
        Ok((sum, other))
    }
}

fn main() {
    let (seed, mut text) = (&mut 3, String::new());
    let words = String::from_utf8(prose(seed, 40_000)).unwrap();
    for word in words.split_whitespace() {
        text += &match below(seed, 8) {
            0 => format!("\n[{word}]\n"),
            1 => format!("# {word} {word} {word}\n"),
            2..5 => format!("  port = {}\n", below(seed, 70_000)),
            _ => format!("{word}_name = the {word} of it\n"),
        };
    }
    report("ini_config", (), |_| ini::total(&text, "port", "local").unwrap());
}
