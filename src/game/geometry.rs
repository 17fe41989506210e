//! What a strategy outside the crate may know of a game: as lists of cells on any board, and on a
//! small one also as `u64`s, with cell n in bit n.

use super::lines::Lines;
use super::{Board, Cells, Game, Line, Player, Position, Wide, Width, by_width};
use crate::support::error::{Error, Result};

impl Game {
    /// The sets of cells that end the game once `player` holds one, each in ascending order.
    ///
    /// See [`Self::rules`] for what that means: under `misere` it loses, under `exact` it does not
    /// count within a longer run, and under `maker` O has no lines. Sets with a blocked cell are left out.
    pub fn winning_sets(self, player: Player) -> impl Iterator<Item = Vec<usize>> {
        each_once(&Wide::sets(self).whole_lines(player).all).map(|cells| cells.iter().collect())
    }

    /// [`Self::winning_sets`] as bits, which is far quicker.
    ///
    /// Like every method with a `u64` for a set, it panics on a [large](Self::is_large) board.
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
        each_once(&self.lines_as_bits(player).all).map(|cells| cells.0)
    }

    /// Those of [`Self::winning_lines`] that pass through `cell`. None if it is not on the board.
    pub fn winning_lines_through(
        self,
        player: Player,
        cell: usize,
    ) -> impl Iterator<Item = u64> + Clone {
        each_once(self.lines_as_bits(player).through.get(cell).map_or(&[], Vec::as_slice))
            .map(|cells| cells.0)
    }

    /// For each symmetry, the cell to which it takes each cell. The identity comes first.
    pub fn symmetry_maps(self) -> impl ExactSizeIterator<Item = &'static [usize]> + Clone {
        (0..self.symmetries().len()).map(move |g| self.symmetries().map(g))
    }

    /// The position with these stones, if it can arise in play. The inverse of
    /// [`Position::stones`].
    pub fn position_with(self, x: u64, o: u64) -> Result<Position> {
        self.position_with_cells(Cells(x).iter(), Cells(o).iter())
    }

    /// The position with stones on these cells, if it can arise in play.
    pub fn position_with_cells(
        self,
        x: impl IntoIterator<Item = usize>,
        o: impl IntoIterator<Item = usize>,
    ) -> Result<Position> {
        let add = |cells: Cells<Wide>, cell| match cell < self.cells() {
            true => Ok(cells.with(cell)),
            false => Err(Error::InvalidPosition(format!("{self} has no cell {cell}"))),
        };
        let x = x.into_iter().try_fold(Cells::NONE, add)?;
        let board = Board { x, o: o.into_iter().try_fold(Cells::NONE, add)? };
        if let Some(cell) = (board.x & board.o).lowest() {
            return Err(Error::InvalidPosition(format!(
                "both players have a stone on cell {cell}"
            )));
        }
        Position::new(self, self.without_setup(board)?)
    }

    #[inline]
    fn lines_as_bits(self, player: Player) -> &'static Lines<u64> {
        assert!(!self.is_large(), "a u64 cannot hold the cells of {self}; use `winning_sets`");
        u64::sets(self).whole_lines(player)
    }
}

impl Position {
    /// The cells that `player` holds, with those of the set-up, as in [`Game::winning_lines`].
    #[inline]
    pub fn stones(self, player: Player) -> u64 {
        assert!(!self.game().is_large(), "a u64 cannot hold this board; use `cells_of`");
        self.game().with_setup(self.board()).of(player).0
    }

    /// The cells that `player` holds, with those of the set-up, in ascending order.
    pub fn cells_of(self, player: Player) -> impl Iterator<Item = usize> {
        self.game().with_setup(self.wide()).of(player).iter()
    }

    /// The cells of every line that the last move has completed, and so none while the game goes on.
    ///
    /// ```
    /// let game: kinrow::Game = "3x3".parse()?;
    /// assert_eq!(game.position("xxx/oo./...")?.deciding_cells(), [0, 1, 2]);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn deciding_cells(self) -> Vec<usize> {
        let (game, player) = (self.game(), self.to_move().opponent());
        by_width!(game, W => {
            let stones = game.with_setup(self.board_at::<W>()).of(player);
            let lines = W::sets(game).whole_lines(player).all.iter();
            let made = lines.filter(|line| line.is_made_by(stones));
            Cells::union(made.map(|line| line.cells)).iter().collect()
        })
    }
}

fn each_once<W: Width>(lines: &'static [Line<W>]) -> impl Iterator<Item = Cells<W>> + Clone {
    // On a small torus the same cells can make a line in two directions, with other guards.
    lines.chunk_by(|a, b| a.cells == b.cells).map(|same| same[0].cells)
}
