//! Neighbouring columns of a board under gravity, and the stones in them.

use crate::game::{Board, Cells, Game, Player};

/// How many stones X and O have. Ordered by X's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StoneCounts(pub [usize; 2]);

impl StoneCounts {
    pub fn plus(mut self, player: Player) -> Self {
        self.0[player as usize] += 1;
        self
    }

    pub fn minus(mut self, player: Player) -> Option<Self> {
        self.0[player as usize] = self.0[player as usize].checked_sub(1)?;
        Some(self)
    }

    pub fn total(self) -> usize {
        self.0[0] + self.0[1]
    }
}

/// The stones of a [`Strip`], a bit for each of its places.
///
/// ```text
/// | occupied places (32 bits) | X's places (32 bits) |
/// ```
///
/// The top row has the highest bits, and most moves land near the top. So the fillings that one
/// move makes of sorted fillings lie in long sorted runs, which memory serves fastest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Filling(pub u64);

impl Filling {
    pub const EMPTY: Self = Self(0);

    /// Of one column: a 1, and then a bit for each stone from the top down, set for X.
    pub fn number(self) -> usize {
        self.occupied() as usize + 1 + self.of(Player::X) as usize
    }

    /// The inverse of [`Self::number`].
    pub fn numbered(number: usize) -> Self {
        let occupied = (1 << number.ilog2()) - 1;
        Self(occupied << 32 | number as u64 & occupied)
    }

    pub fn occupied(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn of(self, player: Player) -> u32 {
        if player == Player::X { self.0 as u32 } else { self.occupied() ^ self.0 as u32 }
    }

    pub fn stones(self) -> StoneCounts {
        StoneCounts(Player::BOTH.map(|player| self.of(player).count_ones() as usize))
    }

    /// With stones of `player` on the empty `places`.
    pub fn with(self, player: Player, places: u32) -> Self {
        let x = if player == Player::X { places } else { 0 };
        Self(self.0 | u64::from(places) << 32 | u64::from(x))
    }

    pub fn without(self, places: u32) -> Self {
        Self(self.0 & !(u64::from(places) << 32 | u64::from(places)))
    }
}

/// Its places are numbered from the bottom row up, and within a row from the board's edge inwards.
/// So the two wings of a position and of its mirror image are the same fillings, exchanged.
///
/// ```text
/// left wing   centre   right wing
///   4  5        2         5  4
///   2  3        1         3  2
///   0  1        0         1  0
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strip {
    game: Game,
    /// The columns between it and the edge that it counts from.
    margin: usize,
    pub width: usize,
    counts_from_right: bool,
}

impl Strip {
    pub(super) fn from_left(game: Game, margin: usize, width: usize) -> Self {
        Self { game, margin, width, counts_from_right: false }
    }

    pub(super) fn from_right(game: Game, width: usize) -> Self {
        Self { game, margin: 0, width, counts_from_right: true }
    }

    pub fn len(self) -> usize {
        self.width * self.game.rows()
    }

    /// The places of those `cells` that lie in it.
    pub fn places(self, cells: Cells) -> u32 {
        let (rows, columns) = (self.game.rows(), self.game.columns());
        let in_row = |height: usize| {
            let row = cells.0 >> ((rows - 1 - height) * columns);
            let row =
                if self.counts_from_right { row.reverse_bits() >> (64 - columns) } else { row };
            (row >> self.margin & <Cells>::below(self.width).0) << (height * self.width)
        };
        (0..rows).map(in_row).fold(0, |places, row| places | row) as u32
    }

    pub fn filling(self, board: Board) -> Filling {
        Filling(u64::from(self.places(board.occupied())) << 32 | u64::from(self.places(board.x)))
    }

    /// The inverse of [`Self::filling`].
    pub fn board(self, filling: Filling) -> Board {
        let (rows, columns) = (self.game.rows(), self.game.columns());
        let cell = |place: usize| {
            let inwards = self.margin + place % self.width;
            let column = if self.counts_from_right { columns - 1 - inwards } else { inwards };
            (rows - 1 - place / self.width) * columns + column
        };
        let [x, o] = Player::BOTH
            .map(|player| crate::game::set_bits(filling.of(player).into()).map(cell).collect());
        Board { x, o }
    }

    /// The lowest empty place of each column that has one.
    pub fn playable(self, filling: Filling) -> u32 {
        let occupied = u64::from(filling.occupied());
        let supported = occupied << self.width | <Cells>::below(self.width).0;
        (supported & !occupied & <Cells>::below(self.len()).0) as u32
    }

    /// The stones of `player` that have none above them, and so may have been played last.
    pub fn tops(self, filling: Filling, player: Player) -> u32 {
        filling.of(player) & !filling.occupied().unbounded_shr(self.width as u32)
    }
}
