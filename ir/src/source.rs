//! Positions in the user's source, and the text at them.

/// A run of tokens. Lines and columns count from 1, columns in characters; the end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// An index into `Unit::sources`: 0 is the unit's own file, the others belong to imported units.
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Pos {
    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Pos) -> Pos {
        Pos { end_line: last.end_line, end_column: last.end_column, ..self }
    }

    pub fn start(self) -> (u32, u32) {
        (self.line, self.column)
    }

    pub fn end(self) -> (u32, u32) {
        (self.end_line, self.end_column)
    }
}

/// The tokens of one unit. A macro cannot read its source, so text is put together from these.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The file, relative to its package or workspace, with `/` between folders.
    pub file: String,
    /// For an imported unit, as in `Body::Imported`. Empty for the unit itself.
    pub hash: String,
    /// Every token and bracket, in order of position.
    pub tokens: Vec<(Pos, String)>,
}

impl Source {
    /// The text at `pos` on one line, with one space wherever the source has any.
    pub fn text(&self, pos: Pos) -> String {
        let first = self.tokens.partition_point(|(at, _)| at.start() < pos.start());
        let mut text = String::new();
        let mut previous_end = None;
        for (at, token) in self.tokens[first..].iter().take_while(|(at, _)| at.start() < pos.end()) {
            if previous_end.is_some_and(|end| end != at.start()) {
                text.push(' ');
            }
            text.push_str(token);
            previous_end = Some(at.end());
        }
        text
    }

    /// The line of the `}` or `;` that ends the function whose name is at `name`.
    pub fn last_line(&self, name: Pos) -> u32 {
        let first = self.tokens.partition_point(|(at, _)| at.start() < name.start());
        let mut depth = 0;
        let last = self.tokens[first..].iter().find(|(_, token)| {
            depth += i32::from(matches!(token.as_str(), "(" | "[" | "{"));
            depth -= i32::from(matches!(token.as_str(), ")" | "]" | "}"));
            depth <= 0 && matches!(token.as_str(), "}" | ";")
        });
        last.map_or(name.line, |(at, _)| at.line)
    }
}
