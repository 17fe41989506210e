//! Adds the ground truth to a user's table, and keeps all that it had.

use std::path::Path;

use super::columns::{Class, Extras};
use super::rows_per_task;
use crate::oracle::{Detail, Held, Oracle};
use crate::support::error::{Error, Result};
use crate::support::parallel::in_order;
use crate::support::units::grouped;
use crate::tables::reading::{PositionTable, Reading, Record, Rejects};
use crate::tables::writing::{
    Carried, Column, EncodedRows, Format, Output, TableWriter, append_names,
};

const ROWS_PER_TASK: usize = 128;

/// What labelling a table has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labelled {
    /// All rows, not counting the header.
    pub rows: u64,
    /// Those of them that lack some or all of their labels.
    pub rejects: Rejects,
    /// The fields of CSV that got a `'` before them, so that no spreadsheet runs them as formulas.
    pub guarded: u64,
}

impl Labelled {
    /// A sentence on each kind of row that lacks labels, and one on any fields that were guarded.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.rejects.sentences().chain(guarded_in_words(self.guarded))
    }
}

pub(crate) fn guarded_in_words(fields: u64) -> Option<String> {
    let words =
        "field(s) that a spreadsheet would run got a ' first; JSON Lines and Parquet add none.";
    (fields > 0).then(|| format!("{} {words}", grouped(fields)))
}

impl Format {
    /// The format in which labels go to `path`: [that of its extension](Self::of_path), or else CSV.
    /// An extension that promises some other format, such as `.xlsx`, is an error.
    pub fn of_labels(path: &Path) -> Result<Self> {
        const OTHERS: [&str; 15] = [
            "arff", "arrow", "bz2", "dot", "feather", "gv", "gz", "json", "npy", "tsv", "xls",
            "xlsx", "xz", "zip", "zst",
        ];
        match path
            .extension()
            .filter(|it| OTHERS.iter().any(|other| it.eq_ignore_ascii_case(other)))
        {
            Some(other) => Err(Error::InvalidOptions(format!(
                "labels cannot be written as .{}; end the name in .csv, .jsonl, .parquet or .npz",
                other.display()
            ))),
            None => Ok(Self::of_path(path).unwrap_or(Self::Csv)),
        }
    }
}

impl PositionTable {
    /// Writes each row with the columns of an export before its own.
    ///
    /// It takes `&mut self` because it reads the file again.
    pub fn label(&mut self, oracle: &Oracle, extras: Extras, output: Output) -> Result<Labelled> {
        let (game, format) = (self.game(), output.format());
        let mut columns = output.shaped(extras.columns(game))?;
        let ours = columns.len();
        let carried = self.append_columns(&mut columns, format)?;
        let _for_writing = output.hold_memory(columns.len(), 0, oracle)?;
        let _for_reading = self.announce_to(oracle)?;
        self.check_turns_with(oracle)?;
        let label_rows = |batch: &[(Record, Reading)]| {
            let (mut rows, mut unknown_lines) = (EncodedRows::new(format, &columns), Vec::new());
            for (record, reading) in batch {
                if let Reading::Reachable { position, swapped } = *reading {
                    let answer = oracle.probe_row(position, Some(record.line), extras.detail())?;
                    extras.write(&answer, &Class::of(position), swapped, &mut rows);
                    // On a large board, some move nearly always stays open.
                    let is_known =
                        answer.is_complete() || game.is_large() && answer.value().is_some();
                    unknown_lines.extend((!is_known).then_some(record.line));
                } else {
                    (0..ours).for_each(|column| match (column, reading) {
                        (0, Reading::Unreachable(board, _)) => rows.board(game, *board),
                        (Extras::STATUS, Reading::Unreachable(..)) => rows.word("unreachable"),
                        (Extras::STATUS, _) => rows.word("invalid"),
                        _ => rows.missing(),
                    });
                }
                self.copy_fields(record, reading, &mut rows);
                oracle.progress.step(1)?;
            }
            Ok((rows, unknown_lines))
        };

        let mut table = TableWriter::carrying(&columns, carried, output)?;
        let rejects = self.for_each_batch("labelling", oracle.progress, |batch, rejects| {
            let tasks = batch.chunks(rows_per_task(batch.len(), ROWS_PER_TASK));
            in_order(tasks, label_rows, |(rows, unknown_lines)| {
                unknown_lines.into_iter().for_each(|line| rejects.add_unknown(line));
                table.add(rows)
            })
        })?;
        Ok(Labelled { guarded: table.guarded(), rows: table.finish()?.rows, rejects })
    }

    /// Gets the oracle ready for the rows, and holds the memory for reading them.
    pub(crate) fn announce_to<'a>(&self, oracle: &'a Oracle) -> Result<Held<'a>> {
        let (ours, theirs) = (self.game(), oracle.start().game());
        if ours != theirs {
            return Err(Error::InvalidOptions(format!(
                "the table was read as boards of {ours}, but the book is of {theirs}; give the table's game as a hint"
            )));
        }
        let held = oracle.hold(self.bytes_to_read(), "this table")?;
        oracle.expect(10.0 * self.records() as f64).map(|()| held)
    }

    pub(crate) fn check_turns_with(&self, oracle: &Oracle) -> Result<()> {
        let best_cells = |position, line| {
            Ok(oracle.probe_row(position, Some(line), Detail::Values)?.best_cells())
        };
        self.check_turns(&best_cells, oracle.progress)
    }

    /// Adds the user's own columns to those that are encoded. From Parquet to Parquet they are
    /// carried over instead, and so keep their types.
    pub(crate) fn append_columns(
        &self,
        columns: &mut Vec<Column>,
        format: Format,
    ) -> Result<Option<Carried>> {
        let (names, ours) = (&self.schema.header.names, columns.len());
        if !self.is_carried_to(format) {
            append_names(columns, names, self.schema.width);
            return Ok(None);
        }
        append_names(columns, names, names.len());
        let names = columns.drain(ours..).map(|column| column.name).collect();
        self.file().map(|(file, path)| Some(Carried { file, path, names }))
    }

    fn is_carried_to(&self, format: Format) -> bool {
        format == Format::Parquet && self.is_parquet()
    }

    /// Adds the user's own fields to a row.
    pub(crate) fn copy_fields(&self, record: &Record, reading: &Reading, rows: &mut EncodedRows) {
        if self.is_carried_to(rows.format) {
            return rows.carried_bytes += record.bytes();
        }
        for column in 0..self.schema.width {
            match self.schema.is_of_the_board(record, reading, column) {
                true => rows.foreign_board(record.field(column)),
                false => rows.foreign(record.field(column)),
            }
        }
    }
}
