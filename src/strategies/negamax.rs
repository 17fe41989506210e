//! Plain depth-first search: every move of every position, with no cache and no pruning.

use super::{Known, Search, Strategy};
use crate::game::{Outcome, Position};
use crate::support::error::Result;

pub(super) struct Negamax;

impl Strategy for Negamax {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        Ok(negamax(&position, search)?.into())
    }
}

fn negamax(position: &Position, search: &mut Search) -> Result<Outcome> {
    search.visit()?;
    best_move(position, |child| negamax(child, search))
}

/// The negamax rule: a position is as good as its best move, unless the game is over.
#[inline]
pub(super) fn best_move(
    position: &Position,
    mut solve: impl FnMut(&Position) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut best = None;
    for cell in position.moves() {
        best = best.max(Some(solve(&position.after(cell))?.before_move()));
    }
    Ok(best.or_else(|| position.final_outcome()).expect("a game that is not over has a move"))
}
