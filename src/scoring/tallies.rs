//! The scores of a table's rows so far: of all, and of each group.

use std::collections::BTreeMap;

use super::card::{CHANCE_OF_A_VALUE, Scorecard, Truth};
use super::contrast::FirstAnswers;
use super::policy::Weights;
use super::policy_table::PolicyTally;
use super::predictions::{estimate, predicted};
use super::table::AnswerColumns;
use super::table_report::TableReport;
use super::verdicts::Verdicts;
use crate::game::Choice;
use crate::oracle::{Oracle, PartialAnswer};
use crate::support::error::{Error, Result};
use crate::tables::reading::{Reading, Record, Reject, Rejects, Taken};

const MOST_GROUPS: usize = 1000;

/// A row's move, and the text that it was read from, unless an agent gave it.
pub(super) struct Chosen {
    pub choice: Choice,
    pub taken: Option<Taken>,
}

pub(super) struct Tallies {
    moves: Scorecard,
    values: Scorecard,
    policy: PolicyTally,
    rejects: Rejects,
}

impl Tallies {
    pub fn new() -> Self {
        let (values, policy, rejects) = Default::default();
        Self { moves: Scorecard::of_moves(), values, policy, rejects }
    }

    pub fn bytes(&self) -> u64 {
        self.policy.bytes()
    }

    /// `answer` is there if the row's board is reachable.
    pub fn add(
        &mut self,
        columns: &AnswerColumns,
        (record, reading): &(Record, Reading),
        chosen: Option<&Chosen>,
        answer: Option<&PartialAnswer>,
    ) -> Verdicts {
        self.rejects.note(record, reading);
        let (answer, swapped) = match (answer, reading) {
            (Some(answer), &Reading::Reachable { swapped, .. }) => (answer, swapped),
            (_, Reading::Unreachable(..)) => return Verdicts::all("unreachable"),
            _ => return Verdicts::all("invalid"),
        };
        let (position, line) = (answer.position(), record.line);
        let is_finished = position.final_outcome().is_some();
        if is_finished && (chosen.is_some() || columns.policy.is_some()) {
            self.rejects.add(Reject::Finished, line, "there is no move to make");
        }
        let Some(truth) = Truth::of(answer, swapped, Some(line)) else {
            self.rejects.add_unknown(line);
            return Verdicts::all("unknown");
        };
        let mut verdicts = Verdicts::all("finished");
        if let Some(field) = columns.values.map(|column| record.field(column)) {
            let mover = if swapped { position.to_move().opponent() } else { position.to_move() };
            let is_for_x = columns.table.hints.values_for_x;
            verdicts.of_value = match predicted(field, mover, is_for_x) {
                Some(value) => {
                    self.values.add_value(&truth, value, estimate(field, mover, is_for_x))
                }
                None => self.values.add_unreadable(&truth, CHANCE_OF_A_VALUE, field),
            };
        }
        if let Some(Chosen { choice, taken }) = chosen.filter(|_| !is_finished) {
            verdicts.of_move = match *choice {
                Choice::Legal(cell) => self.moves.add_move(&truth, *verdicts.cell.insert(cell)),
                Choice::Illegal => self.moves.add_move(&truth, usize::MAX),
                Choice::Unreadable => {
                    let text = columns.moves.map(|column| column.text(record)).unwrap_or_default();
                    self.moves.add_unreadable(&truth, truth.chance_of_a_move(), &text)
                }
            };
            if verdicts.of_move == "unknown" {
                self.rejects.add_unknown(line);
            }
            if let Some(taken) = taken {
                let form = if *choice == Choice::Unreadable { "unreadable" } else { taken.form };
                *self.moves.read_as.entry(form).or_default() += 1;
                verdicts.read_as = Some((form, taken.moves.join(" | ")));
            }
        }
        if let Some(columns) = columns.policy.as_ref().filter(|_| !is_finished) {
            let read = columns.read(record, position).ok();
            let is_readable = read.is_some();
            verdicts.weights = self.policy.add(read, answer);
            verdicts.of_policy =
                verdicts.weights.filter(|_| is_readable).map_or("unreadable", Weights::verdict);
        }
        verdicts
    }

    pub fn report(self, oracle: &Oracle) -> Result<TableReport> {
        let has_any = |card: &Scorecard| {
            card.all.answers + card.forced_wins.map_or(0, |wins| wins.positions) > 0
        };
        let [moves, values] = [self.moves, self.values].map(|card| Some(card).filter(has_any));
        let (policy, (groups, contrasts)) = (self.policy.report(oracle)?, Default::default());
        Ok(TableReport {
            moves,
            values,
            policy,
            rejects: self.rejects,
            guarded: 0,
            groups,
            contrasts,
        })
    }
}

#[derive(Default)]
pub(super) struct Groups {
    /// Without it there are none.
    column: Option<usize>,
    /// Each with its number.
    by_name: BTreeMap<String, (usize, Tallies)>,
    /// The moves, and the values.
    first_answers: [FirstAnswers; 2],
}

impl Groups {
    pub fn by(column: Option<usize>) -> Self {
        Self { column, ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        let tallies = self.by_name.values().map(|(_, tallies)| tallies.bytes());
        tallies.chain(self.first_answers.iter().map(FirstAnswers::bytes)).sum()
    }

    pub fn add(
        &mut self,
        columns: &AnswerColumns,
        row: &(Record, Reading),
        chosen: Option<&Chosen>,
        answer: Option<&PartialAnswer>,
    ) -> Result<()> {
        let Some(name) = self.column.map(|column| row.0.field(column).trim()) else {
            return Ok(());
        };
        let next = self.by_name.len();
        let (group, tallies) =
            self.by_name.entry(name.into()).or_insert_with(|| (next, Tallies::new()));
        if *group == MOST_GROUPS {
            let problem = format!(
                "there are more than {MOST_GROUPS} groups, the limit; group by a column with fewer"
            );
            return Err(Error::InvalidOptions(problem));
        }
        let counts = |tallies: &Tallies| [tallies.moves.all, tallies.values.all];
        let before = counts(tallies);
        tallies.add(columns, row, chosen, answer);
        for ((before, after), first_answers) in
            before.iter().zip(counts(tallies)).zip(&mut self.first_answers)
        {
            if let Some(answer) = answer.filter(|_| after.answers > before.answers) {
                first_answers.add(answer.position(), *group, after.right > before.right);
            }
        }
        Ok(())
    }

    pub fn add_to(self, mut report: TableReport, oracle: &Oracle) -> Result<TableReport> {
        let names = Vec::from_iter(self.by_name.iter().map(|(name, (group, _))| (name, *group)));
        for (first_answers, kind) in self.first_answers.iter().zip(["moves", "values"]) {
            report.contrasts.extend(first_answers.contrasts(&names, kind));
        }
        for (name, (_, tallies)) in self.by_name {
            report.groups.insert(name, tallies.report(oracle)?);
        }
        Ok(report)
    }
}
