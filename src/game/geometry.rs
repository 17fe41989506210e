//! What a strategy outside the crate may know of a game. A set of cells is a `u64`, cell n in bit n.

use super::{Board, Cells, Game, Line, Player, Position};
use crate::support::error::{Error, Result};

impl Game {
    /// The sets of cells that end the game once `player` holds one. Cell n is bit n.
    ///
    /// See [`Self::rules`] for what that means: under `misere` it loses, under `exact` it does not
    /// count within a longer run, and under `maker` O has no lines. Sets with a blocked cell are left out.
    ///
    /// ```
    /// use kinrow::{Game, Player};
    ///
    /// let game: Game = "3x3".parse()?;
    /// let o = game.position("x../.o./...")?.stones(Player::O);
    /// assert_eq!(game.winning_lines(Player::X).filter(|line| line & o == 0).count(), 4);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn winning_lines(self, player: Player) -> impl Iterator<Item = u64> + Clone {
        as_bits(&self.0.whole_lines[player as usize].all)
    }

    /// Those of [`Self::winning_lines`] that pass through `cell`. None if it is not on the board.
    pub fn winning_lines_through(
        self,
        player: Player,
        cell: usize,
    ) -> impl Iterator<Item = u64> + Clone {
        as_bits(self.0.whole_lines[player as usize].through.get(cell).map_or(&[], Vec::as_slice))
    }

    /// For each symmetry, the cell to which it takes each cell. The identity comes first.
    pub fn symmetry_maps(self) -> impl ExactSizeIterator<Item = &'static [usize]> + Clone {
        (0..self.symmetries().len()).map(move |g| self.symmetries().map(g))
    }

    /// The position with these stones, if it can arise in play. The inverse of
    /// [`Position::stones`].
    pub fn position_with(self, x: u64, o: u64) -> Result<Position> {
        let board = Board { x: Cells(x), o: Cells(o) };
        if let Some(cell) = (board.x & board.o).lowest() {
            Err(Error::InvalidPosition(format!("both players have a stone on cell {cell}")))
        } else if let Some(cell) = (board.occupied() - Cells::below(self.cells())).lowest() {
            Err(Error::InvalidPosition(format!("{self} has no cell {cell}")))
        } else {
            Position::new(self, self.without_setup(board)?)
        }
    }
}

impl Position {
    /// The cells of every line that the last move has completed, and so none while the game goes
    /// on. Cell n is bit n.
    ///
    /// ```
    /// let game: kinrow::Game = "3x3".parse()?;
    /// assert_eq!(game.position("xxx/oo./...")?.deciding_cells(), 0b111);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn deciding_cells(self) -> u64 {
        let player = self.to_move().opponent();
        let (lines, stones) =
            (&self.game().0.whole_lines[player as usize].all, self.stones(player));
        let made = lines.iter().filter(|line| line.is_made_by(Cells(stones)));
        Cells::union(made.map(|line| line.cells)).0
    }
}

fn as_bits(lines: &'static [Line]) -> impl Iterator<Item = u64> + Clone {
    // On a small torus the same cells can make a line in two directions, with other guards.
    lines.chunk_by(|a, b| a.cells == b.cells).map(|same| same[0].cells.0)
}
