//! What a crate is compiled under: its `cfg` set and its edition.

/// Every option that `#[cfg]` can test and that is set: the target's, the crate's features and its other `--cfg`s,
/// `debug_assertions` and `test`. A name may occur several times, with different values.
pub type Cfg = Vec<(String, Option<String>)>;

/// Reads lines of `name` or `name="value"`, as `rustc --print cfg` writes them.
pub fn parse_cfg(text: &str) -> Cfg {
    let option = |line: &str| match line.split_once('=') {
        Some((name, quoted)) => {
            let value = quoted.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            (name.trim().to_owned(), Some(value.unwrap_or(quoted).to_owned()))
        }
        None => (line.trim().to_owned(), None),
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(option).collect()
}

/// The inverse of [`parse_cfg`].
pub fn cfg_text(cfg: &Cfg) -> String {
    let line = |(name, value): &(String, Option<String>)| match value {
        Some(value) => format!("{name}=\"{value}\"\n"),
        None => format!("{name}\n"),
    };
    cfg.iter().map(line).collect()
}

/// The value of an option that has just one, such as `target_os`.
pub fn cfg_value<'a>(cfg: &'a Cfg, name: &str) -> Option<&'a str> {
    cfg.iter().find(|(own, _)| own == name)?.1.as_deref()
}

pub fn cfg_pointer_bits(cfg: &Cfg) -> Option<u32> {
    cfg_value(cfg, "target_pointer_width")?.parse().ok()
}

/// An edition of Rust, by its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edition(pub u16);

impl Default for Edition {
    fn default() -> Edition {
        Edition(2024)
    }
}

impl Edition {
    pub const E2015: Edition = Edition(2015);
    pub const E2018: Edition = Edition(2018);
    pub const E2021: Edition = Edition(2021);
    pub const E2024: Edition = Edition(2024);

    pub fn parse(year: &str) -> Option<Edition> {
        year.parse().ok().map(Edition)
    }
}
