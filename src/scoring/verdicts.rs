//! The table with a verdict for each of the user's rows.

use super::policy::Weights;
use crate::datasets::Status;
use crate::datasets::columns::write_truth;
use crate::oracle::PartialAnswer;
use crate::tables::reading::{Reading, Record};
use crate::tables::writing::{Column, EncodedRows};

/// Which answers a table has.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    pub moves: bool,
    /// Whether any were taken from among other words.
    pub prose: bool,
    pub values: bool,
    pub policy: bool,
}

/// What became of one row's answers.
pub(super) struct Verdicts {
    pub of_move: &'static str,
    pub cell: Option<usize>,
    /// The form of the move, and the text that was taken.
    pub read_as: Option<(&'static str, String)>,
    pub of_value: &'static str,
    pub of_policy: &'static str,
    pub weights: Option<Weights>,
}

impl Verdicts {
    /// For a row that is not scored, or not yet.
    pub fn all(reason: &'static str) -> Self {
        Self {
            of_move: reason,
            cell: None,
            read_as: None,
            of_value: reason,
            of_policy: reason,
            weights: None,
        }
    }
}

impl Kinds {
    /// The columns before the answers'.
    const OF_POSITION: &str = "+line,position,to_move,status,=value,#distance,#best_moves[]";

    /// The verdict on the first kind that the table has is called plain `verdict`.
    pub fn columns(self) -> Vec<Column> {
        let names = [
            (true, Self::OF_POSITION),
            (self.moves, "verdict,#played,=played_value,#played_distance"),
            (self.prose, "read_as,taken_text"),
            (self.values, if self.moves { "value_verdict" } else { "verdict" }),
            (self.policy, if self.moves || self.values { "policy_verdict" } else { "verdict" }),
            (self.policy, "%policy_share"),
        ];
        let names = names.into_iter().filter(|&(is_wanted, _)| is_wanted);
        names.flat_map(|(_, names)| Column::list(names)).collect()
    }

    /// `answer` is there if the row's board is reachable.
    pub fn write(
        self,
        (record, reading): &(Record, Reading),
        answer: Option<&PartialAnswer>,
        verdicts: &Verdicts,
        rows: &mut EncodedRows,
    ) {
        rows.literal(Some(record.line));
        match (answer, reading) {
            (Some(answer), &Reading::Reachable { position, swapped }) => {
                rows.position(&position.swapped_if(swapped));
                write_truth(answer, Status::of(position), swapped, rows);
            }
            _ => Self::OF_POSITION.split(',').skip(1).for_each(|_| rows.missing()),
        }
        if self.moves {
            rows.word(verdicts.of_move);
            rows.number_if_any(verdicts.cell);
            match answer.zip(verdicts.cell).and_then(|(answer, cell)| answer.of_move(cell)) {
                Some(known) => rows.outcome(known),
                None => (0..2).for_each(|_| rows.missing()),
            }
        }
        if self.prose {
            let (form, text) = verdicts.read_as.clone().unwrap_or_default();
            rows.foreign(form);
            rows.foreign(&text);
        }
        if self.values {
            rows.word(verdicts.of_value);
        }
        if self.policy {
            rows.word(verdicts.of_policy);
            rows.literal(verdicts.weights.map(Weights::share));
        }
    }
}
