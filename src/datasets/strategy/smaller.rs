//! Trades a strategy's quickest wins for moves that lead to fewer positions.

use std::collections::HashMap;

use super::annealing::{self, GoodMove};
use super::{Instruction, Playbook};
use crate::game::{Board, Position};
use crate::oracle::{Held, Oracle};
use crate::support::error::Result;

/// The turns that may be solved for each one of the first strategy, and beyond those.
const SOLVED_PER_TURN: usize = 10;
const MORE_SOLVED: usize = 5000;

/// What a turn takes that has been seen, and one that a move leads to.
const BYTES_PER_TURN: u64 = 400;
const BYTES_PER_LINK: u64 = 16;

/// The positions in which the side is to move, numbered as they are met.
#[derive(Default)]
struct Turns {
    positions: Vec<Position>,
    numbers: HashMap<Board, usize>,
}

impl Turns {
    fn number(&mut self, position: Position) -> usize {
        *self.numbers.entry(position.board()).or_insert_with(|| {
            self.positions.push(position);
            self.positions.len() - 1
        })
    }

    /// Those that follow a position in which the opponent moves.
    fn after(&mut self, playbook: &Playbook, position: Position) -> Vec<usize> {
        let replies = playbook.next(position, Instruction::Wait).map(|(_, child)| child);
        let mut turns = Vec::from_iter(
            replies.filter(|it| it.final_outcome().is_none()).map(|it| self.number(it)),
        );
        turns.sort_unstable();
        turns.dedup();
        turns
    }
}

impl Playbook {
    /// The cell to play in each position of a strategy that is no larger than this one.
    pub(super) fn smaller(
        &self,
        oracle: &Oracle,
        held: &mut Held,
    ) -> Result<HashMap<Board, usize>> {
        let own = HashMap::<Board, Instruction>::from_iter(
            self.steps
                .iter()
                .filter(|(_, step)| *step != Instruction::Wait)
                .map(|&(position, step)| (position.board(), step)),
        );
        let mut turns = Turns::default();
        let first = match own.contains_key(&self.start.board()) {
            true => vec![turns.number(self.start)],
            false => turns.after(self, self.start),
        };
        let (mut left, before, mut links) =
            (MORE_SOLVED + (SOLVED_PER_TURN + 1) * own.len(), held.bytes(), 0);
        oracle.progress.begin("trying other moves", left as u64);
        let found = annealing::shrink(
            &first,
            &mut |number| {
                let position = turns.positions[number];
                let present = match own.get(&position.board()) {
                    Some(&Instruction::Play(cell, _)) => Some(cell),
                    None if left > 0 => None,
                    _ => return Ok(Vec::new()),
                };
                left = left.saturating_sub(1);
                let answer = oracle.probe(position)?;
                // Nothing is smaller than a win at once.
                let ends = answer.outcome().is_some_and(|outcome| outcome.distance() == 1);
                let mut moves = Vec::new();
                for (cell, outcome) in
                    answer.moves().filter_map(|(cell, outcome)| Some((cell, outcome?)))
                {
                    if Some(outcome.value()) == answer.value() && (!ends || outcome.distance() == 1)
                    {
                        let turns = turns.after(self, self.child(position, cell));
                        links += turns.len() as u64 + 2;
                        moves.push(GoodMove { cell, distance: outcome.distance(), turns });
                    }
                }
                moves.sort_by_key(|good| Some(good.cell) != present);
                let bytes = turns.positions.len() as u64 * BYTES_PER_TURN + links * BYTES_PER_LINK;
                held.grow_to(before + bytes, "the search for a smaller strategy")?;
                oracle.progress.step(1).map(|()| moves)
            },
            oracle.progress,
        )?;
        Ok(found
            .into_iter()
            .map(|(number, cell)| (turns.positions[number].board(), cell))
            .collect())
    }
}
