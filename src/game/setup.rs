//! What lies on the board before the first move.
//!
//! The crate plays the game that the set-up leaves. A [`Board`] has only the stones that were played
//! since, and a line only the cells that it still needs. With lines of three:
//!
//! ```text
//!   set-up     open cells    X's lines               O's lines
//!   x . .        1 2         1 2    3 6    6 7 8     6 7 8
//!   . # .      3   5         2 5 8                   2 5 8
//!   . . .      6 7 8
//! ```
//!
//! So play always starts from the empty board, and the set-up returns only where a user looks.

use super::{Board, Cells, Game, Line, Player, Width};
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Setup<W> {
    pub stones: Board<W>,
    pub blocked: Cells<W>,
}

impl<W: Width> Setup<W> {
    pub fn resized<V: Width>(self) -> Setup<V> {
        Setup { stones: self.stones.resized(), blocked: self.blocked.resized() }
    }

    pub fn cells(self) -> Cells<W> {
        self.stones.occupied() | self.blocked
    }

    /// What `player` still needs of a line, if it can be had.
    pub fn rest_of(self, line: Line<W>, player: Player) -> Option<Line<W>> {
        let own = self.stones.of(player);
        let (cells, guards) = (line.cells - own, line.guards - self.cells());
        (!cells.meets(self.cells()) && !line.guards.meets(own)).then_some(Line { cells, guards })
    }
}

impl Game {
    /// The cells that the set-up blocks, in ascending order.
    pub fn blocked_cells(self) -> impl Iterator<Item = usize> {
        self.0.definition.setup.blocked.iter()
    }

    pub(crate) fn is_blocked(self, cell: usize) -> bool {
        self.0.definition.setup.blocked.has(cell)
    }

    pub(crate) fn has_blocked_cells(self) -> bool {
        !self.0.definition.setup.blocked.is_empty()
    }

    /// The definition's, so that a wide board of a small game needs no wide lines.
    #[inline]
    pub(super) fn setup<W: Width>(self) -> Setup<W> {
        self.0.definition.setup.resized()
    }

    pub(crate) fn has_setup(self) -> bool {
        self.last_ply() < self.cells()
    }

    /// All the stones that a user sees.
    pub(crate) fn with_setup<W: Width>(self, played: Board<W>) -> Board<W> {
        played.joined(self.setup().stones)
    }

    /// The inverse of [`Self::with_setup`].
    #[inline]
    pub(crate) fn without_setup<W: Width>(self, shown: Board<W>) -> Result<Board<W>> {
        self.played_in(Setup {
            stones: shown,
            blocked: self.setup::<W>().blocked - shown.occupied(),
        })
    }

    #[inline]
    pub(super) fn played_in<W: Width>(self, shown: Setup<W>) -> Result<Board<W>> {
        let setup = self.setup::<W>();
        let lacking = (setup.stones.x - shown.stones.x) | (setup.stones.o - shown.stones.o);
        let differing = lacking | Cells(setup.blocked.0 ^ shown.blocked.0);
        match differing.lowest() {
            None => Ok(shown.stones.within(shown.stones.occupied() - setup.cells())),
            Some(cell) => Err(self.lacks_setup(shown, cell)),
        }
    }

    #[cold]
    fn lacks_setup<W: Width>(self, shown: Setup<W>, cell: usize) -> Error {
        Error::Unreachable(format!(
            "{} cannot arise in {self}: every position shows the set-up {}, and cell {cell} differs",
            self.0.definition.spec.spell(shown),
            self.start()
        ))
    }
}
