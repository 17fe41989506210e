//! A user's table, with its schema worked out.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::doubt::Doubt;
use super::excerpt::Excerpt;
use super::formats::Dialect;
use super::hints::Hints;
use super::input::Input;
use super::pattern::BoardPattern;
use super::record::Record;
use super::rejects::Rejects;
use super::rounds::choose;
use super::schema::{Reading, Schema};
use crate::game::Game;
use crate::support::error::{Error, IoContext, Result};
use crate::support::progress::Progress;
use crate::support::tasks;

/// Rows wait to be worked on together until they have this many bytes.
const BATCH_BYTES: usize = 2 << 20;
/// What a row takes besides its fields: its position, its answer and its labels.
const BYTES_PER_ROW: usize = 512;

/// Somebody's table of positions, in any of the forms that `docs/reading.md` lists.
///
/// It displays as a sentence on how it was read, for the user to check.
///
/// ```
/// use kinrow::datasets::{Extras, Format, Hints, Output, PositionTable};
/// use kinrow::{Book, Oracle};
///
/// let text = "board,note\nxo..x....,mine\n";
/// let mut table = PositionTable::read(text.as_bytes(), "my text", &Hints::default(), &())?;
/// let (book, mut csv) = (Book::empty(table.game()), Vec::new());
/// table.label(&Oracle::new(&book), Extras::default(), Output::stream(&mut csv, Format::Csv))?;
/// assert!(String::from_utf8_lossy(&csv).contains("xo./.x./...,3,o,ongoing,loss,4,"));
/// # Ok::<(), kinrow::Error>(())
/// ```
pub struct PositionTable {
    input: Input,
    dialect: Dialect,
    pattern: Option<BoardPattern>,
    pub(crate) hints: Hints,
    pub(crate) schema: Schema,
    /// Rows from all over the file.
    pub(crate) sample: Vec<Record>,
    /// Including titles and comments.
    records: u64,
}

impl PositionTable {
    /// Reads a file through once, and works out where its boards are and what their marks mean.
    ///
    /// Where that is in doubt, the error's [`Error::setting`] says which hint would settle it.
    pub fn open(path: impl AsRef<Path>, hints: &Hints, progress: &dyn Progress) -> Result<Self> {
        Self::of(Input::open(path.as_ref(), progress)?, hints, progress)
    }

    /// Opens a stream, which is copied to a temporary file. `name` is what errors call it.
    pub fn read(
        stream: impl Read,
        name: &str,
        hints: &Hints,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::of(Input::copy_of(stream, name.as_ref(), progress)?, hints, progress)
    }

    fn of(input: Input, hints: &Hints, progress: &dyn Progress) -> Result<Self> {
        let mut input = input.with_memory(hints.memory);
        input.every_position = hints.every_position;
        let game = hints.game.map_or_else(|| "3x3".parse(), Ok)?;
        let (Excerpt { dialect, pattern, mut sample, records, .. }, schema) =
            choose(&input, game, hints, progress)?;
        if hints.every_position && !matches!(dialect, Dialect::Psq | Dialect::Sgf) {
            return Err(input.problem("only a .psq or SGF file can give every position of its games; leave that option out"));
        }
        sample.retain(|record| schema.is_row(record));
        Ok(Self { input, dialect, pattern, hints: hints.clone(), schema, sample, records })
    }

    /// The game whose boards it holds.
    pub fn game(&self) -> Game {
        self.schema.game
    }

    pub(crate) fn refusal(&self, doubt: Doubt) -> Error {
        doubt.into_error(self.input.name(), &self.hints)
    }

    pub(crate) fn is_parquet(&self) -> bool {
        #[cfg(feature = "parquet")]
        return matches!(self.dialect, Dialect::Parquet);
        #[cfg(not(feature = "parquet"))]
        false
    }

    /// With what errors call it.
    pub(crate) fn file(&self) -> Result<(File, PathBuf)> {
        let name = self.input.name();
        Ok((self.input.stored().file.try_clone().cannot("read", name)?, name.into()))
    }

    pub(crate) fn records(&self) -> u64 {
        self.records
    }

    /// About the most memory that going through its rows takes.
    pub(crate) fn bytes_to_read(&self) -> u64 {
        let sample: usize = self.sample.iter().map(Record::bytes).sum();
        let batch = BATCH_BYTES.min(sample + self.records as usize * BYTES_PER_ROW);
        self.input.held() + (sample + 6 * batch) as u64
    }

    /// Passes on the rows with what they say, some at a time, and returns those that are no
    /// positions. `work` reports each row as done. Titles, comments and empty rows are left
    /// out, but Parquet has none: each of its rows counts.
    pub(crate) fn for_each_batch(
        &self,
        stage: &str,
        progress: &dyn Progress,
        mut work: impl FnMut(&[(Record, Reading)], &mut Rejects) -> Result<()>,
    ) -> Result<Rejects> {
        progress.begin(stage, self.records);
        let (mut batch, mut bytes, mut rejects) = (Vec::new(), 0, Rejects::default());
        let mut pass_on = |batch: Vec<Record>| {
            let readings = tasks::map(&batch, |record| self.schema.read(record));
            let rows = Vec::from_iter(batch.into_iter().zip(readings));
            rows.iter().for_each(|(record, reading)| rejects.note(record, reading));
            work(&rows, &mut rejects)
        };
        self.dialect.read(&self.input, self.game(), |mut record| {
            if let Some(pattern) = &self.pattern {
                record.search(pattern, |column| self.schema.columns.contains(&column));
            }
            if !self.schema.is_row(&record) && !self.is_parquet() {
                return progress.step(1);
            }
            bytes += batch.push_mut(record).bytes() + self.schema.width + BYTES_PER_ROW;
            if bytes < BATCH_BYTES {
                return progress.step(0);
            }
            bytes = 0;
            pass_on(std::mem::take(&mut batch))
        })?;
        pass_on(batch).map(|()| rejects)
    }
}

impl fmt::Display for PositionTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, dialect, schema, .. } = self;
        let encoding = input.old_encoding().map(|name| format!(" in {name}")).unwrap_or_default();
        write!(f, "Read {} as {dialect}{encoding}: {schema}.", input.name().display())
    }
}

impl fmt::Debug for PositionTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PositionTable({self})")
    }
}
