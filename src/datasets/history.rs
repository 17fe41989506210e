//! An order of moves that leads to a position.

use super::mix;
use crate::game::Position;
use crate::support::error::Result;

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
    position.history(mix(position.words()))
}
