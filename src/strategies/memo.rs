//! Negamax with a flat table, indexed by the board read as a base-3 number.

use super::negamax::best_move;
use super::{Known, Search, Strategy};
use crate::game::{Game, Outcome, Player, Position};
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::units::Bytes;

/// The table of this many cells takes 7 GB.
const MOST_CELLS: usize = 20;

pub(super) struct Memo {
    table: Vec<Option<Outcome>>,
}

impl Memo {
    pub fn new(game: Game, limit: usize) -> Result<Self> {
        let (entries, mut table) = (3_usize.saturating_pow(game.cells() as u32), Vec::new());
        let bytes = entries.saturating_mul(size_of::<Option<Outcome>>()) as u64;
        if game.cells() > MOST_CELLS
            || bytes > limit as u64
            || !memory::has_room(bytes)
            || table.try_reserve_exact(entries).is_err()
        {
            return Err(Error::TooLarge(format!(
                "`memo` needs a table of 3^{} entries ({}) for {game}, which does not fit in its memory; use `tuned` or `auto`",
                game.cells(),
                Bytes(bytes)
            )));
        }
        table.resize(entries, None);
        Ok(Self { table })
    }

    fn negamax(&mut self, position: &Position, search: &mut Search) -> Result<Outcome> {
        search.visit()?;
        let index = index(position);
        if let Some(outcome) = search.probe(self.table[index]) {
            return Ok(outcome);
        }
        let outcome = best_move(position, |child| self.negamax(child, search))?;
        self.table[index] = Some(outcome);
        Ok(outcome)
    }
}

impl Strategy for Memo {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        Ok(self.negamax(&position, search)?.into())
    }

    fn memory(&self) -> usize {
        size_of_val(&*self.table)
    }
}

/// Row by row, most significant first.
fn index(position: &Position) -> usize {
    let board = position.game().with_setup(position.board());
    let digit = |cell| match board.at(cell) {
        None => 0,
        Some(Player::O) => 1,
        Some(Player::X) => 2,
    };
    (0..position.game().cells()).fold(0, |index, cell| 3 * index + digit(cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_the_classic_one() {
        let game: Game = "3x3".parse().unwrap();
        assert_eq!(Memo::new(game, 1 << 20).unwrap().table.len(), 19_683);
        assert_eq!(index(&game.position("x../.../..o").unwrap()), 2 * 6561 + 1);
    }
}
