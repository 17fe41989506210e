//! Scores the moves, the predicted values and the policies in a user's table.

use serde_json::json;

use super::card::{CHANCE_OF_A_VALUE, Scorecard, Truth};
use super::policy::{PolicyReport, Weights};
use super::policy_table::{PolicyColumns, PolicyTally};
use super::predictions::predicted;
use super::verdicts::{Kinds, Verdicts};
use crate::datasets::label::guarded_in_words;
use crate::game::{Choice, Position};
use crate::oracle::{Oracle, PartialAnswer};
use crate::support::error::Result;
use crate::support::tasks;
use crate::tables::reading::{MoveColumn, PositionTable, Reading, Record, Reject, Rejects};
use crate::tables::writing::{EncodedRows, Output, TableWriter, append_names};

/// The columns of a table that hold an agent's answers.
#[derive(Debug)]
pub struct AnswerColumns<'a> {
    pub(super) table: &'a PositionTable,
    pub(super) moves: Option<MoveColumn<'a>>,
    pub(super) values: Option<usize>,
    pub(super) policy: Option<PolicyColumns>,
}

type Agent<'a> = &'a mut dyn FnMut(Position) -> Result<usize>;

/// The rows so far.
struct Tallies {
    moves: Scorecard,
    values: Scorecard,
    policy: PolicyTally,
}

/// A row, its position's answer if it has one, and the verdicts on it.
type Judged<'a> = (&'a (Record, Reading), Option<&'a PartialAnswer>, Verdicts);

/// How good the answers in a table are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableReport {
    /// Its moves, if it has any.
    pub moves: Option<Scorecard>,
    /// Its predicted values, if it has any.
    pub values: Option<Scorecard>,
    /// Its policies, if it has any.
    pub policy: Option<PolicyReport>,
    /// The rows that were not scored.
    pub rejects: Rejects,
    /// The fields that got a `'` before them in a CSV file of verdicts.
    pub guarded: u64,
}

impl TableReport {
    /// A sentence on each kind of row that was not scored, and one on any fields that were guarded.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let rejects = self.rejects.sentences().map(|rows| format!("Not scored: {rows}"));
        rejects.chain(guarded_in_words(self.guarded))
    }

    /// The object that `kinrow score --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let [moves, values] =
            [&self.moves, &self.values].map(|card| card.as_ref().map(Scorecard::to_json));
        json!({
            "moves": moves,
            "values": values,
            "policy": self.policy.as_ref().map(PolicyReport::to_json),
            "skipped": self.rejects.total(),
            "unknown": self.rejects.count(Reject::Unknown),
        })
    }
}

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
        let schema = &self.table.schema;
        let kinds = Kinds {
            moves: self.moves.is_some() || agent.is_some(),
            values: self.values.is_some(),
            policy: self.policy.is_some(),
        };
        let mut columns = output.shaped(kinds.columns())?;
        append_names(&mut columns, &schema.header.names, schema.width);
        let _for_writing = output.hold_memory(columns.len(), 0, oracle)?;
        let mut file = TableWriter::new(&columns, output)?;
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
        let mut for_policies = oracle.hold(0, "the policies")?;
        let has_moves = self.moves.is_some() || agent.is_some();
        let mut choose = |(record, reading): &(Record, Reading)| match (reading, &mut agent) {
            (&Reading::Reachable { position, .. }, None) => {
                Ok(self.moves.map(|it| it.choice(&it.take(record), position)))
            }
            (&Reading::Reachable { position, .. }, Some(agent))
                if position.final_outcome().is_none() =>
            {
                oracle.progress.step(0)?;
                agent(position).map(|cell| {
                    Some(position.play(cell).map_or(Choice::Illegal, |_| Choice::Legal(cell)))
                })
            }
            _ => Ok(None),
        };
        let solve = |((record, reading), choice): (&(Record, Reading), &Option<Choice>)| {
            let (line, cell) = (Some(record.line), choice.and_then(Choice::cell));
            let answer = match *reading {
                Reading::Reachable { position, .. } if self.policy.is_some() => {
                    Some(oracle.probe_row(position, line, crate::oracle::Detail::Distances)?)
                }
                Reading::Reachable { position, .. } => {
                    Some(oracle.probe_move(position, cell, line)?)
                }
                _ => None,
            };
            oracle.progress.step(1).map(|()| answer)
        };
        let mut tallies = Tallies {
            moves: Scorecard::of_moves(),
            values: Scorecard::default(),
            policy: PolicyTally::default(),
        };
        let rejects = self.table.for_each_batch("scoring", oracle.progress, |batch, rejects| {
            // An agent has the machine to itself.
            let choices = batch.iter().map(&mut choose).collect::<Result<Vec<_>>>()?;
            let answers = tasks::try_map(batch.iter().zip(&choices), solve)?;
            let mut judged = Vec::with_capacity(batch.len());
            for ((row @ (record, reading), choice), answer) in
                batch.iter().zip(choices).zip(&answers)
            {
                let verdicts = match (reading, answer) {
                    (&Reading::Reachable { swapped, .. }, Some(answer)) => {
                        let is_asked = has_moves || self.policy.is_some();
                        if is_asked && answer.position().final_outcome().is_some() {
                            rejects.add(Reject::Finished, record.line, "there is no move to make");
                        }
                        self.judge((record, choice), answer, swapped, &mut tallies, rejects)
                    }
                    (Reading::Unreachable(..), _) => Verdicts::all("unreachable"),
                    _ => Verdicts::all("invalid"),
                };
                judged.push((row, answer.as_ref(), verdicts));
            }
            for_policies.grow_to(tallies.policy.bytes(), "this table of policies")?;
            take(&judged)
        })?;
        let cards = [tallies.moves, tallies.values].map(|card| {
            Some(card).filter(|card| {
                card.all.answers + card.forced_wins.map_or(0, |wins| wins.positions) > 0
            })
        });
        match (cards, tallies.policy.report(oracle)?) {
            ([None, None], None) if rejects.count(Reject::Unknown) == 0 => {
                Err(self.table.no_answers(&rejects))
            }
            ([moves, values], policy) => {
                Ok(TableReport { moves, values, policy, rejects, guarded: 0 })
            }
        }
    }

    fn judge(
        &self,
        (record, choice): (&Record, Option<Choice>),
        answer: &PartialAnswer,
        swapped: bool,
        Tallies { moves, values, policy }: &mut Tallies,
        rejects: &mut Rejects,
    ) -> Verdicts {
        let (position, line) = (answer.position(), record.line);
        let Some(truth) = Truth::of(answer, swapped, Some(line)) else {
            rejects.add_unknown(line);
            return Verdicts::all("unknown");
        };
        let mut verdicts = Verdicts::all("finished");
        if let Some(field) = self.values.map(|column| record.field(column)) {
            let mover = if swapped { position.to_move().opponent() } else { position.to_move() };
            verdicts.of_value = match predicted(field, mover, self.table.hints.values_for_x) {
                Some(value) => values.add_value(&truth, value),
                None => values.add_unreadable(&truth, CHANCE_OF_A_VALUE, field),
            };
        }
        if position.final_outcome().is_some() {
            return verdicts;
        }
        if let Some(choice) = choice {
            verdicts.of_move = match choice {
                Choice::Legal(cell) => moves.add_move(&truth, *verdicts.cell.insert(cell)),
                Choice::Illegal => moves.add_move(&truth, usize::MAX),
                Choice::Unreadable => {
                    let text = self.moves.map(|column| column.text(record)).unwrap_or_default();
                    moves.add_unreadable(&truth, truth.chance_of_a_move(), &text)
                }
            };
            if verdicts.of_move == "unknown" {
                rejects.add_unknown(line);
            }
        }
        if let Some(columns) = &self.policy {
            let read = columns.read(record, position).ok();
            let is_readable = read.is_some();
            verdicts.weights = policy.add(read, answer);
            verdicts.of_policy =
                verdicts.weights.filter(|_| is_readable).map_or("unreadable", Weights::verdict);
        }
        verdicts
    }
}
