//! Finds an order of moves that leads to a position.

use fastrand::Rng;

use super::{Board, Position, Width, by_width};
use crate::support::error::{Error, Result};

impl Position {
    /// The cells of one game from the start to here. `seed` picks among the orders.
    pub(crate) fn history(self, seed: u64) -> Result<Vec<usize>> {
        by_width!(self.game(), W => take_back::<W>(self, seed))
    }
}

fn take_back<W: Width>(position: Position, seed: u64) -> Result<Vec<usize>> {
    let (game, mut board) = (position.game(), position.board_at::<W>());
    let (mut cells, mut random) = (Vec::new(), Rng::with_seed(seed));
    while board != Board::EMPTY {
        let before = |cell| board.within(board.occupied().without(cell));
        // A reachable board always has a reachable parent, so no step is ever taken back.
        let can_be_last = |cell| {
            game.legal_moves(before(cell)).has(cell)
                && game.can_follow(Board::EMPTY, before(cell)).unwrap_or(false)
        };
        let mut untried = board.of(game.mover(board).opponent());
        let mut shuffled = std::iter::from_fn(|| {
            untried.pick(&mut random).inspect(|&cell| untried = untried.without(cell))
        });
        let last = shuffled.find(|&cell| can_be_last(cell)).ok_or_else(|| {
            Error::TooLarge(format!("no order of moves for {position} was found within the limit"))
        })?;
        cells.push(last);
        board = before(last);
    }
    cells.reverse();
    Ok(cells)
}
