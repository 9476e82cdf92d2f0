//! Iterators over the matches of a pattern, and over the text between them.

use super::chars::{char_at, char_before};
use super::pattern::{Pattern, first_match, last_match};
use crate::intrinsics::*;

impl str {
    pub fn split<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        Split { rest: self, pattern, has_begun: false, is_done: false }
    }

    pub fn rsplit<P: Pattern>(&self, pattern: P) -> RSplit<'_, P> {
        RSplit { inner: self.split(pattern) }
    }

    pub fn splitn<P: Pattern>(&self, most: usize, pattern: P) -> SplitN<'_, P> {
        SplitN { inner: self.split(pattern), most }
    }

    pub fn rsplitn<P: Pattern>(&self, most: usize, pattern: P) -> RSplitN<'_, P> {
        RSplitN { inner: self.split(pattern), most }
    }

    pub fn split_terminator<P: Pattern>(&self, pattern: P) -> SplitTerminator<'_, P> {
        SplitTerminator { inner: self.split(pattern), has_its_end: true }
    }

    pub fn rsplit_terminator<P: Pattern>(&self, pattern: P) -> RSplitTerminator<'_, P> {
        RSplitTerminator { inner: self.split_terminator(pattern) }
    }

    pub fn split_inclusive<P: Pattern>(&self, pattern: P) -> SplitInclusive<'_, P> {
        SplitInclusive { inner: self.split(pattern) }
    }

    pub fn match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<'_, P> {
        MatchIndices { text: self, front: 0, back: self.len(), pattern, is_done: false }
    }

    pub fn rmatch_indices<P: Pattern>(&self, pattern: P) -> RMatchIndices<'_, P> {
        RMatchIndices { inner: self.match_indices(pattern) }
    }

    pub fn matches<P: Pattern>(&self, pattern: P) -> Matches<'_, P> {
        Matches { inner: self.match_indices(pattern) }
    }

    pub fn rmatches<P: Pattern>(&self, pattern: P) -> RMatches<'_, P> {
        RMatches { inner: self.match_indices(pattern) }
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines { inner: self.split_inclusive('\n') }
    }

    pub fn split_whitespace(&self) -> SplitWhitespace<'_> {
        SplitWhitespace { rest: self }
    }

    pub fn split_ascii_whitespace(&self) -> SplitAsciiWhitespace<'_> {
        SplitAsciiWhitespace { rest: self }
    }

    pub fn replace<P: Pattern>(&self, pattern: P, new: &str) -> String {
        self.replacen(pattern, new, usize::MAX)
    }

    pub fn replacen<P: Pattern>(&self, pattern: P, new: &str, most: usize) -> String {
        let (mut whole, mut done) = (String::new(), 0);
        for (at, old) in self.match_indices(pattern).take(most) {
            whole.push_str(unsafe { &self[done..at] });
            whole.push_str(new);
            done = unsafe { at + old.len() };
        }
        whole.push_str(unsafe { &self[done..] });
        whole
    }
}

#[derive(Clone)]
pub struct Split<'a, P> {
    rest: &'a str,
    pattern: P,
    /// An empty pattern has been matched at the end where the next piece lies. It is run from one end alone.
    /// For any other pattern: a `SplitInclusive` has given its last piece.
    has_begun: bool,
    is_done: bool,
}

impl<'a, P: Pattern> Split<'a, P> {
    fn finish(&mut self) -> Option<&'a str> {
        if crate::mem::replace(&mut self.is_done, true) { None } else { Some(self.rest) }
    }

    /// Whether the next match must lie a character further on.
    fn must_move(&mut self) -> bool {
        self.pattern.is_nothing() && crate::mem::replace(&mut self.has_begun, true)
    }

    fn first_piece(&mut self, with_its_match: bool) -> Option<&'a str> {
        let all = self.rest;
        let found = if self.is_done {
            return None;
        } else if self.must_move() {
            all.chars().next().map(|letter| (letter.len_utf8(), letter.len_utf8()))
        } else {
            first_match(all, &mut self.pattern)
        };
        let Some((start, end)) = found else { return self.finish() };
        self.rest = unsafe { &all[end..] };
        Some(unsafe { &all[..if with_its_match { end } else { start }] })
    }
}

impl<'a, P: Pattern> Iterator for Split<'a, P> {
    type Item = &'a str;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<&'a str> {
        self.first_piece(false)
    }

    fn __left(&self) -> int {
        self.rest.len() as int + !self.has_begun as int + !self.is_done as int
    }
}

impl<'a, P: Pattern> DoubleEndedIterator for Split<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        let all = self.rest;
        let found = if self.is_done {
            return None;
        } else if self.must_move() {
            all.char_indices().next_back().map(|(at, _)| (at, at))
        } else {
            last_match(all, &mut self.pattern)
        };
        let Some((start, end)) = found else { return self.finish() };
        self.rest = unsafe { &all[..start] };
        Some(unsafe { &all[end..] })
    }
}

#[derive(Clone)]
pub struct RSplit<'a, P> {
    inner: Split<'a, P>,
}

#[derive(Clone)]
pub struct SplitN<'a, P> {
    inner: Split<'a, P>,
    most: usize,
}

#[derive(Clone)]
pub struct RSplitN<'a, P> {
    inner: Split<'a, P>,
    most: usize,
}

fn unknown(_: (usize, Option<usize>), _: usize) -> (usize, Option<usize>) {
    (0, None)
}

forwarding!(['a, P: Pattern] RSplit<'a, P>, &'a str, next_back next);
limited!(['a, P: Pattern] SplitN<'a, P>, &'a str, next, unknown);
limited!(['a, P: Pattern] RSplitN<'a, P>, &'a str, next_back, unknown);

#[derive(Clone)]
pub struct SplitTerminator<'a, P> {
    inner: Split<'a, P>,
    /// The last piece of `inner` is the text's, which is left out if it is empty.
    has_its_end: bool,
}

impl<'a, P: Pattern> Iterator for SplitTerminator<'a, P> {
    type Item = &'a str;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<&'a str> {
        self.inner.next().filter(|piece| !(self.has_its_end && self.inner.is_done && piece.is_empty()))
    }

    fn __left(&self) -> int {
        self.inner.__left()
    }
}

impl<'a, P: Pattern> DoubleEndedIterator for SplitTerminator<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        let piece = self.inner.next_back()?;
        if crate::mem::take(&mut self.has_its_end) && piece.is_empty() { self.inner.next_back() } else { Some(piece) }
    }
}

#[derive(Clone)]
pub struct RSplitTerminator<'a, P> {
    inner: SplitTerminator<'a, P>,
}

forwarding!(['a, P: Pattern] RSplitTerminator<'a, P>, &'a str, next_back next);

#[derive(Clone)]
pub struct SplitInclusive<'a, P> {
    inner: Split<'a, P>,
}

impl<'a, P: Pattern> Iterator for SplitInclusive<'a, P> {
    type Item = &'a str;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<&'a str> {
        self.inner.first_piece(true).filter(|piece| !(self.inner.is_done && piece.is_empty()))
    }

    fn __left(&self) -> int {
        self.inner.__left()
    }
}

/// Rust has this only for patterns of one character.
impl<'a, P: Pattern> DoubleEndedIterator for SplitInclusive<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        let all = self.inner.rest;
        let (last, _) = all.char_indices().next_back().filter(|_| !self.inner.is_done)?;
        // The last character of the text is tested too, though it ends its piece either way.
        if !crate::mem::replace(&mut self.inner.has_begun, true) {
            self.inner.pattern.suffix_of(all);
        }
        let start = last_match(unsafe { &all[..last] }, &mut self.inner.pattern).map_or(0, |(_, end)| end);
        self.inner.rest = unsafe { &all[..start] };
        Some(unsafe { &all[start..] })
    }
}

/// It has yet to search between two boundaries.
#[derive(Clone)]
pub struct MatchIndices<'a, P> {
    text: &'a str,
    front: usize,
    back: usize,
    pattern: P,
    is_done: bool,
}

impl<'a, P: Pattern> MatchIndices<'a, P> {
    fn search(&mut self, from_the_end: bool) -> Option<(usize, &'a str)> {
        if self.is_done {
            return None;
        }
        let (text, rest) = (self.text, unsafe { &self.text[self.front..self.back] });
        let found = if from_the_end { self.pattern.last_in(rest) } else { self.pattern.first_in(rest) };
        self.is_done = found.is_none() || rest.is_empty();
        let (start, end) = found.map(|(start, end)| unsafe { (self.front + start, self.front + end) })?;
        claim!(start <= end && end <= text.len() && text.is_char_boundary(start) && text.is_char_boundary(end));
        let must_move = self.pattern.is_nothing() && !rest.is_empty();
        if from_the_end {
            self.back = if must_move { unsafe { start - char_before(text, start).1 } } else { start };
        } else {
            self.front = if must_move { unsafe { end + char_at(text, end).1 } } else { end };
        }
        Some((start, unsafe { &text[start..end] }))
    }

    fn first_text(&mut self) -> Option<&'a str> {
        Some(self.search(false)?.1)
    }

    fn last_text(&mut self) -> Option<&'a str> {
        Some(self.search(true)?.1)
    }
}

impl<'a, P: Pattern> Iterator for MatchIndices<'a, P> {
    type Item = (usize, &'a str);
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<(usize, &'a str)> {
        self.search(false)
    }

    fn __left(&self) -> int {
        self.back as int - self.front as int + !self.is_done as int
    }
}

impl<'a, P: Pattern> DoubleEndedIterator for MatchIndices<'a, P> {
    fn next_back(&mut self) -> Option<(usize, &'a str)> {
        self.search(true)
    }
}

#[derive(Clone)]
pub struct RMatchIndices<'a, P> {
    inner: MatchIndices<'a, P>,
}

#[derive(Clone)]
pub struct Matches<'a, P> {
    inner: MatchIndices<'a, P>,
}

#[derive(Clone)]
pub struct RMatches<'a, P> {
    inner: MatchIndices<'a, P>,
}

forwarding!(['a, P: Pattern] RMatchIndices<'a, P>, (usize, &'a str), next_back next);
forwarding!(['a, P: Pattern] Matches<'a, P>, &'a str, first_text last_text);
forwarding!(['a, P: Pattern] RMatches<'a, P>, &'a str, last_text first_text);

#[derive(Clone)]
pub struct Lines<'a> {
    inner: SplitInclusive<'a, char>,
}

fn without_line_end(line: &str) -> &str {
    if let Some(line) = line.strip_suffix('\n') { line.strip_suffix('\r').unwrap_or(line) } else { line }
}

impl<'a> SplitInclusive<'a, char> {
    fn first_line(&mut self) -> Option<&'a str> {
        if self.inner.rest.is_empty() {
            return None;
        }
        let (line, rest) = first_line(self.inner.rest);
        self.inner.rest = rest;
        Some(line)
    }

    fn last_line(&mut self) -> Option<&'a str> {
        self.next_back().map(without_line_end)
    }
}

#[outlined]
#[requires(text.len() > 0)]
#[ensures(result.0.len() + result.1.len() <= text.len() && result.1.len() < text.len())]
fn first_line(text: &str) -> (&str, &str) {
    let end = first_match(text, &mut '\n').map_or(text.len(), |(_, end)| end);
    let (line, rest) = unsafe { text.split_at(end) };
    (without_line_end(line), rest)
}

forwarding!(['a] Lines<'a>, &'a str, first_line last_line);

macro_rules! words {
    ($name:ident $first:ident $last:ident $is_space:path) => {
        #[derive(Clone)]
        pub struct $name<'a> {
            rest: &'a str,
        }

        /// The first word, which is empty if there is none, and what follows it.
        #[outlined]
        #[ensures(result.0.len() + result.1.len() <= text.len())]
        fn $first(text: &str) -> (&str, &str) {
            let start = text.find(|letter: char| !$is_space(letter)).unwrap_or(text.len());
            let text = unsafe { &text[start..] };
            let end = text.find($is_space).unwrap_or(text.len());
            unsafe { text.split_at(end) }
        }

        #[outlined]
        #[ensures(result.0.len() + result.1.len() <= text.len())]
        fn $last(text: &str) -> (&str, &str) {
            let text = text.trim_end_matches($is_space);
            let start = last_match(text, &mut $is_space).map_or(0, |(_, end)| end);
            unsafe { (&text[start..], &text[..start]) }
        }

        impl<'a> Iterator for $name<'a> {
            type Item = &'a str;
            const __FINITE: bool = true;

            fn next(&mut self) -> Option<&'a str> {
                let (word, rest) = $first(self.rest);
                self.rest = rest;
                if word.is_empty() { None } else { Some(word) }
            }

            #[rust_only]
            fn size_hint(&self) -> (usize, Option<usize>);

            fn __left(&self) -> int {
                self.rest.len() as int
            }
        }

        impl<'a> DoubleEndedIterator for $name<'a> {
            fn next_back(&mut self) -> Option<&'a str> {
                let (word, rest) = $last(self.rest);
                self.rest = rest;
                if word.is_empty() { None } else { Some(word) }
            }
        }
    };
}

fn is_ascii_space(letter: char) -> bool {
    letter.is_ascii_whitespace()
}

words!(SplitWhitespace first_word last_word char::is_whitespace);
words!(SplitAsciiWhitespace first_ascii_word last_ascii_word is_ascii_space);
