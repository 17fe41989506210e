//! Adds positions up by their columns, from an engine's tallies or from a scan.

use std::collections::BTreeMap;

use super::column::{Code, Column, MISSING, UNKNOWN, code_of};
use super::scope::Scope;
use super::{Batch, Status, Tactic};
use crate::engines::{Count, PlyTally};
use crate::game::{Board, Cells, Player, Score, Value};
use crate::oracle::Detail;
use crate::oracle::PartialAnswer;
use crate::strategies::Known;
use crate::support::error::{Error, Result};
use crate::support::units::grouped;

const MOST_ROWS: usize = 1_000_000;

/// What all the positions of a group have in common, as far as an engine tallies it.
#[derive(Clone, Copy)]
struct Traits {
    ply: usize,
    known: Known,
    legal: usize,
    best: Option<usize>,
}

pub(super) struct Groups<'a> {
    scope: &'a Scope<'a>,
    by: &'a [Column],
    pub counts: BTreeMap<Vec<Code>, Count>,
    /// The positions that are left out, since the time limit did not show whether they pass.
    pub undecided: u64,
    /// Of the row at hand.
    codes: Vec<Code>,
}

impl<'a> Groups<'a> {
    pub fn new(scope: &'a Scope, by: &'a [Column]) -> Self {
        Self { scope, by, counts: BTreeMap::new(), undecided: 0, codes: Vec::new() }
    }

    /// Whether each column is the same throughout a class.
    pub fn has_classes(&self) -> bool {
        let Scope { wanted, start, symmetries, .. } = self.scope;
        let is_fixed = |cell: usize| {
            symmetries.iter().all(|&g| start.game().symmetries().map(g)[cell] == cell)
        };
        wanted.canonical
            || self
                .by
                .iter()
                .all(|&column| !matches!(column, Column::ValueOf(cell) if !is_fixed(cell)))
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        self.undecided += other.undecided;
        other
            .counts
            .into_iter()
            .for_each(|(codes, count)| *self.counts.entry(codes).or_default() += count);
        if self.counts.len() <= MOST_ROWS {
            return Ok(());
        }
        let most = grouped(MOST_ROWS as u64);
        Err(Error::TooLarge(format!(
            "the count has more than {most} rows, the limit; count by fewer columns, or export"
        )))
    }

    /// If its moves were not counted, no column or filter may ask about them.
    pub fn add_tally(&mut self, tally: &PlyTally) {
        let (wanted, game, ply) = (&self.scope.wanted, self.scope.start.game(), tally.ply);
        let outcome = |score: Score| score.outcome(ply, game.last_ply());
        let plain = tally.by_score.iter().map(|(&score, &count)| (outcome(score), 0, 0, count));
        let plain =
            plain.filter(|(outcome, ..)| tally.by_moves.is_empty() || outcome.distance() == 0);
        let by_moves =
            tally.by_moves.iter().map(|(it, &count)| (outcome(it.score), it.legal, it.best, count));
        for (outcome, legal, best, count) in plain.chain(by_moves) {
            let traits =
                Traits { ply, known: outcome.into(), legal: legal.into(), best: Some(best.into()) };
            if wanted.plies.has(ply)
                && wanted.allows(outcome.value(), outcome.distance())
                && wanted.allows_status(Status::with(Some(outcome), game.mover_at(ply)))
                && wanted.allows_best_moves(traits.best)
            {
                self.add(traits, None, count);
            }
        }
    }

    /// Adds the selected classes among these `least` boards.
    pub fn add_boards(&mut self, least: &[(Board, usize)]) -> Result<()> {
        let scope = self.scope;
        let needs_moves =
            self.by.iter().any(|it| matches!(it, Column::BestCount | Column::ValueOf(_)));
        // A scan applies the filters itself, but lets pass what it cannot tell in time.
        if needs_moves && scope.oracle.timeout.is_none() {
            return self.add_probed(least);
        }
        let mut passing = Vec::with_capacity(least.len());
        for &(board, size) in least {
            match scope.passes(scope.position(board))? {
                Some(passes) => passing.extend(passes.then_some((board, size))),
                None => self.undecided += if scope.wanted.canonical { 1 } else { size as u64 },
            }
        }
        if needs_moves { self.add_probed(&passing) } else { self.add_without_moves(&passing) }
    }

    fn add_probed(&mut self, least: &[(Board, usize)]) -> Result<()> {
        let (Batch { answers, sizes }, mut images) =
            (self.scope.scan(least, Detail::Distances)?, Vec::new());
        let has_classes = self.has_classes();
        for (answer, size) in answers.iter().zip(sizes) {
            if has_classes {
                self.add_answer(answer, Count::class_of(size));
                continue;
            }
            self.scope.images(answer.position().board(), &mut images);
            images.iter().for_each(|&(g, _)| self.add_answer(&answer.image(g), Count::class_of(1)));
        }
        Ok(())
    }

    fn add_without_moves(&mut self, passing: &[(Board, usize)]) -> Result<()> {
        let needs_values = self.by.iter().any(|column| column.needs_values());
        for &(board, size) in passing {
            let position = self.scope.position(board);
            let known = match position.final_outcome() {
                None if needs_values => self.scope.oracle.result(position)?,
                end => end.map_or(Known::Open, Known::from),
            };
            self.add_answer(&PartialAnswer::all(position, known), Count::class_of(size));
        }
        Ok(())
    }

    fn add_answer(&mut self, answer: &PartialAnswer, count: Count) {
        let best = self
            .by
            .contains(&Column::BestCount)
            .then(|| answer.best_cells::<u64>())
            .flatten()
            .map(Cells::len);
        let traits = Traits {
            ply: answer.position().ply(),
            known: answer.known(),
            legal: answer.legal::<u64>().len(),
            best,
        };
        self.add(traits, Some(answer), count);
    }

    /// Only columns that are not tallied need the `answer`.
    fn add(
        &mut self,
        Traits { ply, known, legal, best }: Traits,
        answer: Option<&PartialAnswer>,
        count: Count,
    ) {
        let mover = self.scope.start.game().mover_at(ply);
        let number = |number: Option<usize>| number.map_or(UNKNOWN, |number| number as Code);
        let code = |column: &Column| match *column {
            Column::Ply => ply as Code,
            Column::ToMove => code_of(&Player::BOTH, Some(mover)),
            Column::Status => code_of(&Status::ALL, Some(Status::with(known.outcome(), mover))),
            Column::Value => code_of(&Value::ALL, known.value()),
            Column::Distance => number(known.distance()),
            Column::LegalCount => legal as Code,
            Column::BestCount => number(best),
            Column::Tactic => code_of(&Tactic::ALL, answer.map(|it| Tactic::of(it.position()))),
            Column::ValueOf(cell) => {
                let known = answer.and_then(|answer| answer.of_move(cell));
                known.map_or(MISSING, |known| code_of(&Value::ALL, known.value()))
            }
        };
        self.codes.clear();
        self.codes.extend(self.by.iter().map(code));
        let count = if self.scope.wanted.canonical {
            Count { positions: count.classes, ..count }
        } else {
            count
        };
        match self.counts.get_mut(&self.codes) {
            Some(sum) => *sum += count,
            None => drop(self.counts.insert(self.codes.clone(), count)),
        }
    }
}
