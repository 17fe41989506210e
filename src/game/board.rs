//! The two players, and their stones without any rules attached.

use std::fmt;

use super::{Cells, Width};

/// One of the two sides. [`Position::to_move`](super::Position::to_move) says whose move it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// Crosses.
    X,
    /// Noughts.
    O,
}

impl Player {
    /// X, then O.
    pub const BOTH: [Self; 2] = [Self::X, Self::O];

    /// The other side.
    pub const fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// `x` or `o`, as in positions and files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::O => "o",
        }
    }

    /// `X` or `O`, for running text.
    pub const fn capital(self) -> char {
        match self {
            Self::X => 'X',
            Self::O => 'O',
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The stones that were played since the set-up. Only the game knows whose move it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board<W = u64> {
    pub x: Cells<W>,
    pub o: Cells<W>,
}

impl<W: Width> Board<W> {
    pub const EMPTY: Self = Self { x: Cells::NONE, o: Cells::NONE };

    /// The board on which `player` has `own` and the opponent has `other`.
    pub fn seen_by(player: Player, own: Cells<W>, other: Cells<W>) -> Self {
        match player {
            Player::X => Self { x: own, o: other },
            Player::O => Self { x: other, o: own },
        }
    }

    /// The same stones at another width, which must hold them.
    #[inline]
    pub fn resized<V: Width>(self) -> Board<V> {
        Board { x: self.x.resized(), o: self.o.resized() }
    }

    /// The words of both players' stones, and then `last`, as a key.
    #[inline]
    pub fn words_with(&self, last: u64) -> W::Key {
        W::key(|word| {
            let (x, o) = (self.x.0.limbs(), self.o.0.limbs());
            x.get(word).or_else(|| o.get(word - x.len())).copied().unwrap_or(last)
        })
    }

    pub fn of(self, player: Player) -> Cells<W> {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }

    pub fn at(self, cell: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.of(player).has(cell))
    }

    /// 1 for X, -1 for O and 0 for an empty cell.
    pub fn sign_at(self, cell: usize) -> i8 {
        i8::from(self.x.has(cell)) - i8::from(self.o.has(cell))
    }

    /// The board with its colours exchanged.
    pub fn swapped(self) -> Self {
        Self { x: self.o, o: self.x }
    }

    pub fn occupied(self) -> Cells<W> {
        self.x | self.o
    }

    pub fn ply(self) -> usize {
        self.occupied().len()
    }

    pub fn with(self, player: Player, cell: usize) -> Self {
        Self::seen_by(player, self.of(player).with(cell), self.of(player.opponent()))
    }

    pub fn within(self, cells: Cells<W>) -> Self {
        Self { x: self.x & cells, o: self.o & cells }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { x: self.x | other.x, o: self.o | other.o }
    }

    pub fn extends(self, other: Self) -> bool {
        self.x.covers(other.x) && self.o.covers(other.o)
    }

    /// Whether this board's [number](Board::number) is the smaller one.
    pub fn precedes(self, other: Self) -> bool {
        let differing = (self.x.0 ^ other.x.0) | (self.o.0 ^ other.o.0);
        let top = Cells(differing).highest();
        top.is_some_and(|top| other.o.has(top) || !self.occupied().has(top))
    }
}

impl Board {
    /// The given cells as a base-3 number: empty 0, X 1, O 2, the lowest cell least significant.
    pub fn number(self, cells: Cells) -> u128 {
        let digit = |cell| self.x.has(cell) as u128 + 2 * self.o.has(cell) as u128;
        cells.iter().fold((0, 1), |(sum, unit), cell| (sum + digit(cell) * unit, unit * 3)).0
    }

    /// The inverse of [`Self::number`].
    pub fn from_number(mut number: u128, cells: Cells) -> Self {
        let mut board = Self::EMPTY;
        for cell in cells.iter() {
            if let Some(player) = ((number % 3) as usize).checked_sub(1) {
                board = board.with(Player::BOTH[player], cell);
            }
            number /= 3;
        }
        board
    }
}
