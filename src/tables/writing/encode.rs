//! Rows as bytes.

use super::{Column, Format, UNKNOWN};
use crate::game::{Board, Game, Position, Width};
use crate::strategies::Known;
use crate::support::text::{csv_field, for_spreadsheets, is_formula};

/// The rows of Parquet and NumPy are kept as text until the table turns them into columns. These two
/// bytes, which no UTF-8 has, end each field and stand for a missing one.
pub(super) const END_OF_FIELD: u8 = 0xff;
pub(super) const MISSING: u8 = 0xfe;

/// The fields of each of so many `columns`, from some such rows.
#[cfg(any(feature = "numpy", feature = "parquet"))]
pub(super) fn by_column(rows: &[u8], columns: usize) -> Vec<Vec<&[u8]>> {
    let mut all = vec![Vec::new(); columns];
    let fields = rows.split_inclusive(|&byte| byte == END_OF_FIELD).map(|it| &it[..it.len() - 1]);
    fields.zip((0..columns).cycle()).for_each(|(field, column)| all[column].push(field));
    all
}

/// `None` if it is missing.
#[cfg(any(feature = "numpy", feature = "parquet"))]
pub(super) fn parsed<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    str::from_utf8(field).ok()?.parse().ok()
}

/// In arrays, as the Python package's `UNKNOWN`.
pub(super) const UNKNOWN_SIGN: i8 = -3;

/// Some rows, written field by field.
pub(crate) struct EncodedRows<'a> {
    pub format: Format,
    columns: &'a [Column],
    pub(super) bytes: Vec<u8>,
    next_column: usize,
    len: usize,
    /// The rows with something in them that was not solved in time.
    pub(super) unknown: usize,
    /// The fields that got a `'`, so that no spreadsheet runs them.
    pub(super) guarded: usize,
    /// About what the user's fields take that are [carried](super::Carried) beside them.
    pub carried_bytes: usize,
    has_gap: bool,
}

impl<'a> EncodedRows<'a> {
    pub fn new(format: Format, columns: &'a [Column]) -> Self {
        Self {
            format,
            columns,
            bytes: Vec::new(),
            next_column: 0,
            len: 0,
            unknown: 0,
            guarded: 0,
            carried_bytes: 0,
            has_gap: false,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn missing(&mut self) {
        self.bare(match self.format {
            Format::JsonLines => b"null",
            Format::Parquet | Format::Npz => &[MISSING],
            _ => b"",
        });
    }

    /// Says whether the row under way lacks something that was not solved in time.
    pub fn note_gap(&mut self, has_gap: bool) {
        self.has_gap |= has_gap;
    }

    /// What was not solved in time: a word where the column can hold one, and else nothing.
    pub fn unknown_list(&mut self) {
        self.has_gap = true;
        if self.is_at_list() { self.missing() } else { self.word(UNKNOWN) }
    }

    /// The sign of a value. One that was not solved in time is a null, except in arrays.
    pub fn sign(&mut self, known: Known) {
        match known.value() {
            Some(value) => self.number(value.sign().into()),
            None if self.format == Format::Npz => self.number(UNKNOWN_SIGN.into()),
            None => self.missing(),
        }
    }

    pub fn number(&mut self, number: i32) {
        self.field(false, |bytes| push_small(number, bytes));
    }

    pub fn number_if_any(&mut self, number: Option<usize>) {
        match number {
            Some(number) => self.number(number as i32),
            None => self.missing(),
        }
    }

    /// A flag, or a finite number of any size.
    pub fn literal(&mut self, literal: Option<impl ToString>) {
        match literal {
            Some(literal) => self.bare(literal.to_string().as_bytes()),
            None => self.missing(),
        }
    }

    /// Two fields: the value and the distance.
    pub fn outcome(&mut self, known: Known) {
        self.word(known.value_name());
        self.number_if_any(known.distance());
    }

    /// One of our own words, which need no escaping.
    pub fn word(&mut self, word: &'static str) {
        self.has_gap |= word == UNKNOWN;
        self.field(true, |bytes| bytes.extend_from_slice(word.as_bytes()));
    }

    pub fn words(&mut self, words: impl Iterator<Item = &'static str> + Clone) {
        self.has_gap |= words.clone().any(|word| word == UNKNOWN);
        let quote: &[u8] = if self.is_at_json_list() { b"\"" } else { b"" };
        self.list(words, |word, bytes| {
            [quote, word.as_bytes(), quote].into_iter().for_each(|it| bytes.extend_from_slice(it))
        });
    }

    pub fn cells(&mut self, cells: impl Iterator<Item = usize>) {
        self.list(cells, |cell, bytes| push_small(cell as i32, bytes));
    }

    /// For a column whose first lists often have one cell or none. Polars would take it for numbers,
    /// and fail on a longer list, unless an empty one is `""`.
    pub fn few_cells(&mut self, cells: impl Iterator<Item = usize>) {
        let mut cells = cells.peekable();
        match (cells.peek(), self.format) {
            (None, Format::Csv) => self.bare(b"\"\""),
            _ => self.cells(cells),
        }
    }

    pub fn position(&mut self, position: &Position) {
        self.field(true, |bytes| position.spell_into(bytes));
    }

    pub fn board<W: Width>(&mut self, game: Game, board: Board<W>) {
        self.field(true, |bytes| game.spell_into(board, bytes));
    }

    /// A user's text.
    pub fn foreign(&mut self, text: &str) {
        match self.format {
            _ if text.is_empty() => self.missing(),
            Format::JsonLines => self.bare(serde_json::Value::from(text).to_string().as_bytes()),
            Format::Parquet | Format::Npz => self.bare(text.as_bytes()),
            Format::Csv | Format::Dot => {
                self.guarded += usize::from(is_formula(text));
                self.bare(for_spreadsheets(text).as_bytes())
            }
        }
    }

    /// A user's text that was read as a board, and so can hold no formula.
    pub fn foreign_board(&mut self, text: &str) {
        match self.format {
            Format::Csv => self.bare(csv_field(text).as_bytes()),
            _ => self.foreign(text),
        }
    }

    fn is_at_list(&self) -> bool {
        self.columns[self.next_column].is_list
    }

    fn is_at_json_list(&self) -> bool {
        self.format == Format::JsonLines && self.is_at_list()
    }

    fn list<T>(&mut self, items: impl Iterator<Item = T>, push: impl Fn(T, &mut Vec<u8>)) {
        let is_array = self.is_at_json_list();
        self.field(!is_array, |bytes| {
            bytes.extend(is_array.then_some(b'['));
            for (place, item) in items.enumerate() {
                if place > 0 {
                    bytes.push(if is_array { b',' } else { b' ' });
                }
                push(item, bytes);
            }
            bytes.extend(is_array.then_some(b']'));
        });
    }

    fn bare(&mut self, field: &[u8]) {
        self.field(false, |bytes| bytes.extend_from_slice(field));
    }

    #[inline]
    fn field(&mut self, is_text: bool, write: impl FnOnce(&mut Vec<u8>)) {
        let is_json = self.format == Format::JsonLines;
        let quote = (is_json && is_text).then_some(b'"');
        if is_json {
            self.bytes.extend((self.next_column == 0).then_some(b'{'));
            self.bytes.extend_from_slice(self.columns[self.next_column].key.as_bytes());
            self.bytes.extend(quote);
        }
        write(&mut self.bytes);
        self.next_column += 1;
        let is_last = self.next_column == self.columns.len();
        if let Some(quote) = quote {
            self.bytes.push(quote);
        }
        match self.format {
            Format::Parquet | Format::Npz => self.bytes.push(END_OF_FIELD),
            _ if !is_last => self.bytes.push(b','),
            Format::JsonLines => self.bytes.extend_from_slice(b"}\n"),
            _ => self.bytes.push(b'\n'),
        }
        if is_last {
            self.unknown += usize::from(std::mem::take(&mut self.has_gap));
            (self.next_column, self.len) = (0, self.len + 1);
        }
    }
}

/// A cell, a ply or a distance has at most three digits, and `write!` would take most of the time.
#[inline(always)]
fn push_small(number: i32, bytes: &mut Vec<u8>) {
    let size = number.unsigned_abs();
    if size >= 1000 {
        // A class of a game without a board can be that large.
        return bytes.extend_from_slice(number.to_string().as_bytes());
    }
    let digit = |unit: u32| b'0' + (size / unit % 10) as u8;
    if number < 0 {
        bytes.push(b'-');
    }
    if size >= 10 {
        if size >= 100 {
            bytes.push(digit(100));
        }
        bytes.push(digit(10));
    }
    bytes.push(digit(1));
}
