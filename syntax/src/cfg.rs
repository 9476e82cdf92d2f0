//! The conditions of `cfg`, `cfg_attr` and `cfg!`.

use crate::{Cfg, Kind, Token, literal};

/// The options that are set, but perhaps for one.
pub(crate) struct Options<'a> {
    pub cfg: &'a Cfg,
    pub without: Option<&'a str>,
}

impl Options<'_> {
    fn has(&self, name: &str, value: Option<&str>) -> bool {
        self.without != Some(name) && self.cfg.iter().any(|(own, set)| own == name && set.as_deref() == value)
    }

    /// Whether a condition holds. `None` if it is not one.
    pub fn holds(&self, condition: &[Token]) -> Option<bool> {
        let visible: Vec<Token> = condition.iter().filter(|token| !token.is_invisible()).copied().collect();
        match self.list(&mut visible.as_slice(), 0)?.as_slice() {
            [only] => Some(*only),
            _ => None,
        }
    }

    /// Reads conditions up to the end or a closing bracket.
    fn list(&self, rest: &mut &[Token], depth: usize) -> Option<Vec<bool>> {
        let mut values = Vec::new();
        while let [name, after @ ..] = *rest
            && name.kind != Kind::Close
        {
            *rest = after;
            values.push(self.condition(name, rest, depth)?);
            match *rest {
                [comma, after @ ..] if comma.is(",") => *rest = after,
                [other, ..] if other.kind != Kind::Close => return None,
                _ => {}
            }
        }
        Some(values)
    }

    fn condition(&self, name: &Token, rest: &mut &[Token], depth: usize) -> Option<bool> {
        match *rest {
            _ if !name.is_word() || depth > crate::parse::MAX_NESTING => None,
            [open, after @ ..] if open.opens("(") => {
                *rest = after;
                let parts = self.list(rest, depth + 1)?;
                *rest = rest.get(1..)?;
                match (name.text, parts.as_slice()) {
                    ("all", _) => Some(!parts.contains(&false)),
                    ("any", _) => Some(parts.contains(&true)),
                    ("not", [only]) => Some(!only),
                    _ => None,
                }
            }
            [sign, value, after @ ..] if sign.is("=") => {
                *rest = after;
                Some(self.has(name.text, Some(&literal::string(value.text)?)))
            }
            _ if name.is("true") || name.is("false") => Some(name.is("true")),
            _ => Some(self.has(name.text, None)),
        }
    }
}
