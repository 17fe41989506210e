//! An order of moves that leads to a position.

use fastrand::Rng;

use super::mix;
use crate::game::{Board, Position, Width, by_width};
use crate::support::error::{Error, Result};

/// The cells of one game from [`Game::start`](crate::Game::start) to `position`, in their order.
///
/// The order is scrambled, so that a model can learn nothing from it. It depends on the position
/// alone, and is the same in every version of kinrow.
///
/// ```
/// let game: kinrow::Game = "3x3".parse()?;
/// let position = game.position("xxx/oo./...")?;
/// let cells = kinrow::datasets::history_of(position)?;
/// assert_eq!(cells.into_iter().try_fold(game.start(), kinrow::Position::play)?, position);
/// # Ok::<(), kinrow::Error>(())
/// ```
pub fn history_of(position: Position) -> Result<Vec<usize>> {
    by_width!(position.game(), W => take_back::<W>(position))
}

fn take_back<W: Width>(position: Position) -> Result<Vec<usize>> {
    let (game, mut board) = (position.game(), position.board_at::<W>());
    let (mut cells, mut random) = (Vec::new(), Rng::with_seed(mix(position.words())));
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
