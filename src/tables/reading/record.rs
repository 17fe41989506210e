//! A row of a table as any format gives it, and the limits on its size.

use std::collections::HashSet;

use super::pattern::BoardPattern;
use crate::game::Game;

pub(super) const MOST_ROW_BYTES: usize = 1 << 20;
pub(super) const MOST_COLUMNS: usize = 4096;

/// A row of the user's table.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// The line on which it begins or, in a file without lines, its number. From 1.
    pub line: u64,
    pub fields: Vec<String>,
    /// For each field, what the user's pattern found in it.
    found: Option<Vec<Vec<String>>>,
    pub(super) looks_like_a_comment: bool,
}

impl Record {
    pub(super) fn new(line: u64, fields: Vec<String>, game: Game) -> Self {
        let first = fields.first().map_or("", |field| field.trim());
        let board =
            || fields[..if first.len() == 1 { game.cells() } else { 1 }.min(fields.len())].concat();
        let looks_like_a_comment = is_comment(first) && !could_be_marks(&board(), game.cells());
        Self { line, fields, found: None, looks_like_a_comment }
    }

    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }

    /// From now on, a board in the columns that are `wanted` is what `pattern` finds there.
    pub(super) fn search(&mut self, pattern: &BoardPattern, is_wanted: impl Fn(usize) -> bool) {
        let found = |(column, field): (usize, &String)| match is_wanted(column) {
            true => pattern.texts_in(field),
            false => Vec::new(),
        };
        self.found = Some(self.fields.iter().enumerate().map(found).collect());
    }

    /// What could be a whole board in a column: the field, or each text that a pattern found in it.
    pub(super) fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        let found = self.found.iter().filter_map(move |found| found.get(column)).flatten();
        found.map(String::as_str).chain(self.found.is_none().then(|| self.field(column)))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.fields.iter().map(|field| field.len() + size_of::<String>()).sum()
    }

    /// The fields up to the last that has something in it.
    pub(super) fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

/// The fence of a Markdown block counts as one.
pub(super) fn is_comment(line: &str) -> bool {
    ["#", "%", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Whether a text that begins like a comment is rather `len` marks, the first of which is `#` or `%`.
/// With a stone among them they may also be a few too many or too few, which is a slip to count.
pub(super) fn could_be_marks(text: &str, len: usize) -> bool {
    let text = text.trim_start();
    let is_a_mark = |letter: &char| !letter.is_whitespace() && !"/|,;".contains(*letter);
    let marks = Vec::from_iter(text.chars().filter(is_a_mark));
    let is_a_slip = 3 * marks.len() >= 2 * len
        && marks.iter().any(|mark| mark.is_alphanumeric())
        && !text.starts_with("# ");
    text.starts_with(['#', '%'])
        && HashSet::<_>::from_iter(&marks).len() <= 4
        && (marks.len() == len || is_a_slip)
}
