//! Scores the moves, the predicted values and the policies in a user's table.

use super::policy_table::PolicyColumns;
use super::table_report::TableReport;
use super::tallies::{Chosen, Groups, Tallies};
use super::verdicts::{Kinds, Verdicts};
use crate::game::{Choice, Position};
use crate::oracle::{Detail, Oracle, PartialAnswer};
use crate::support::error::Result;
use crate::support::tasks;
use crate::tables::reading::{MoveColumn, PositionTable, Reading, Record, Reject};
use crate::tables::writing::{EncodedRows, Output, TableWriter};

/// The columns of a table that hold an agent's answers.
#[derive(Debug)]
pub struct AnswerColumns<'a> {
    pub(super) table: &'a PositionTable,
    pub(super) moves: Option<MoveColumn<'a>>,
    pub(super) values: Option<usize>,
    pub(super) policy: Option<PolicyColumns>,
}

type Agent<'a> = &'a mut dyn FnMut(Position) -> Result<usize>;

/// A row, its position's answer if it has one, and the verdicts on it.
type Judged<'a> = (&'a (Record, Reading), Option<&'a PartialAnswer>, Verdicts);

impl PositionTable {
    /// Asks `agent` for a cell in each unfinished position, always on the calling thread, and scores
    /// those moves. `rows` gets the verdicts, as in [`AnswerColumns::score_rows`].
    pub fn score_agent(
        &mut self,
        mut agent: impl FnMut(Position) -> Result<usize>,
        oracle: &Oracle,
        rows: Option<Output>,
    ) -> Result<TableReport> {
        let none = AnswerColumns { table: self, moves: None, values: None, policy: None };
        match rows {
            Some(output) => none.write_rows(Some(&mut agent), oracle, output),
            None => none.judge_all(Some(&mut agent), oracle, |_| Ok(())),
        }
    }
}

impl AnswerColumns<'_> {
    /// A sentence on each column that was chosen, for the user to check.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let header = &self.table.schema.header;
        let side = if self.table.hints.values_for_x { "X" } else { "the side to move" };
        let of_moves = |moves: MoveColumn| moves.sentence(header);
        let of_values =
            |column| format!("Predicted values are in {}, for {side}.", header.describe(column));
        let of_policy =
            |policy: &PolicyColumns| format!("The policy is in {}.", policy.place(self.table));
        let all = [
            self.moves.map(of_moves),
            self.values.map(of_values),
            self.policy.as_ref().map(of_policy),
        ];
        all.into_iter().flatten()
    }

    /// Judges every row's answers. `oracle` must be of the table's game.
    pub fn score(self, oracle: &Oracle) -> Result<TableReport> {
        self.judge_all(None, oracle, |_| Ok(()))
    }

    /// Scores the answers, and writes each row's verdict with the table's own columns. `docs/agents.md`
    /// describes them.
    pub fn score_rows(self, oracle: &Oracle, output: Output) -> Result<TableReport> {
        self.write_rows(None, oracle, output)
    }

    fn write_rows(
        self,
        agent: Option<Agent>,
        oracle: &Oracle,
        output: Output,
    ) -> Result<TableReport> {
        let kinds = Kinds {
            moves: self.moves.is_some() || agent.is_some(),
            prose: self.moves.is_some_and(|moves| moves.has_prose),
            values: self.values.is_some(),
            policy: self.policy.is_some(),
        };
        let mut columns = output.shaped(kinds.columns())?;
        let carried = self.table.append_columns(&mut columns, output.format())?;
        let _for_writing = output.hold_memory(columns.len(), 0, oracle)?;
        let mut file = TableWriter::carrying(&columns, carried, output)?;
        let report = self.judge_all(agent, oracle, |batch| {
            let mut rows = EncodedRows::new(file.format(), &columns);
            for (row @ (record, reading), answer, verdicts) in batch {
                kinds.write(row, *answer, verdicts, &mut rows);
                self.table.copy_fields(record, reading, &mut rows);
            }
            file.add(rows)
        })?;
        let guarded = file.guarded();
        file.finish().map(|_| TableReport { guarded, ..report })
    }

    fn judge_all(
        &self,
        mut agent: Option<Agent>,
        oracle: &Oracle,
        mut take: impl FnMut(&[Judged]) -> Result<()>,
    ) -> Result<TableReport> {
        let _for_reading = self.table.announce_to(oracle)?;
        let mut for_tallies = oracle.hold(0, "the policies")?;
        let mut choose = |(record, reading): &(Record, Reading)| match (reading, &mut agent) {
            (&Reading::Reachable { position, .. }, None) => Ok(self.moves.map(|column| {
                let taken = column.take(record);
                Chosen { choice: column.choice(&taken, position), taken: Some(taken) }
            })),
            (&Reading::Reachable { position, .. }, Some(agent)) => {
                oracle.progress.step(0)?;
                let cell =
                    position.final_outcome().is_none().then(|| agent(position)).transpose()?;
                let choice = cell
                    .filter(|&cell| position.play(cell).is_ok())
                    .map_or(Choice::Illegal, Choice::Legal);
                Ok(Some(Chosen { choice, taken: None }))
            }
            _ => Ok(None),
        };
        let solve = |((record, reading), chosen): (&(Record, Reading), &Option<Chosen>)| {
            let (line, cell) = (Some(record.line), chosen.as_ref().and_then(|it| it.choice.cell()));
            let answer = match *reading {
                Reading::Reachable { position, .. } if self.policy.is_some() => {
                    Some(oracle.probe_row(position, line, Detail::Distances)?)
                }
                Reading::Reachable { position, .. } => {
                    Some(oracle.probe_move(position, cell, line)?)
                }
                _ => None,
            };
            oracle.progress.step(1).map(|()| answer)
        };
        let (mut tallies, mut groups) = (Tallies::new(), Groups::by(self.table.group_column()?));
        self.table.for_each_batch("scoring", oracle.progress, |batch, _| {
            // An agent has the machine to itself.
            let choices = batch.iter().map(&mut choose).collect::<Result<Vec<_>>>()?;
            let answers = tasks::try_map(batch.iter().zip(&choices), solve)?;
            let mut judged = Vec::with_capacity(batch.len());
            for ((row, chosen), answer) in batch.iter().zip(&choices).zip(&answers) {
                let (chosen, answer) = (chosen.as_ref(), answer.as_ref());
                judged.push((row, answer, tallies.add(self, row, chosen, answer)));
                groups.add(self, row, chosen, answer)?;
            }
            for_tallies.grow_to(tallies.bytes() + groups.bytes(), "keeping these answers")?;
            take(&judged)
        })?;
        let report = groups.add_to(tallies.report(oracle)?, oracle)?;
        let has_answers =
            report.moves.is_some() || report.values.is_some() || report.policy.is_some();
        match has_answers || report.rejects.count(Reject::Unknown) > 0 {
            true => Ok(report),
            false => Err(self.table.no_answers(&report.rejects)),
        }
    }
}
