//! Finds the lines and threats of 64 entries at a time.
//!
//! A *tile* is as many rows as give 64 lanes in each column. Lane `r * symmetries + g` holds
//! `a + g(b)`, which has the same lines as `inverse(g)(a) + b`. So a tile is 64 fixed fillings of
//! the row half, and whatever is true of them is one `u64`.

use std::ops::Range;

use super::patterns::ColumnKey;
use super::side::{ByCell, PatternMasks, Side};
use super::split::MOST_HALF_CELLS;
use super::{Group, Layout, Reach, Section};
use crate::game::{Cells, Player};

pub(crate) struct Tile<'a> {
    layout: &'a Layout,
    mover: Player,
    rows: &'a Group,
    /// What the methods below know a column by.
    pub columns: &'a [ColumnKey],
    loaded: Range<usize>,
    sides: [Side<'a>; 2],
    /// By the column's stabiliser.
    classes: Vec<Classes>,
}

/// The lanes of a column that stand for a class.
#[derive(Clone, Copy, Default)]
pub(crate) struct Classes {
    /// The first lane of its class, in a row that exists.
    pub first: u64,
    /// Those of them whose class is smaller than the number of symmetries.
    pub symmetric: u64,
}

impl<'a> Tile<'a> {
    pub fn new(layout: &'a Layout, section: &Section) -> Self {
        let patterns = layout.columns.patterns(section.column_group);
        let side = |player| Side::new(layout, player, &patterns.of_player[player as usize]);
        Self {
            layout,
            mover: layout.game.mover_at(section.ply),
            rows: layout.rows.group(section.row_group),
            columns: &patterns.of_column,
            loaded: 0..0,
            sides: Player::BOTH.map(side),
            classes: vec![Classes::default(); layout.cosets.stabilisers()],
        }
    }

    /// Moves the tile to `rows`, which may be fewer than it has room for.
    #[inline(always)]
    pub fn load(&mut self, rows: Range<usize>) {
        self.loaded = rows.clone();
        self.classes.fill(Classes::default());
        let shifts = (0..).step_by(self.layout.symmetries());
        for (shift, &stabiliser) in shifts.zip(&self.rows.stabilisers[rows.clone()]) {
            let pairs = self.layout.cosets.with_row(stabiliser);
            for (lanes, pair) in self.classes.iter_mut().zip(pairs) {
                lanes.first |= u64::from(pair.first) << shift;
                lanes.symmetric |= u64::from(pair.first & pair.symmetric) << shift;
            }
        }
        for (side, player) in self.sides.iter_mut().zip(Player::BOTH) {
            side.load(self.rows.fillings[rows.clone()].iter().map(|row| row.of(player)));
        }
    }

    /// Those of the rows that are loaded.
    #[inline(always)]
    pub fn lanes(&self) -> u64 {
        Cells::below(self.loaded.len() * self.layout.symmetries()).0
    }

    #[inline(always)]
    pub fn masks(&self) -> Masks<'_> {
        Masks { by_pattern: [&self.sides[0].masks, &self.sides[1].masks], classes: &self.classes }
    }

    pub fn class_size(&self, column: ColumnKey, lane: usize) -> usize {
        let symmetries = self.layout.symmetries();
        let row = self.rows.stabilisers[self.loaded.start + lane / symmetries];
        self.layout.cosets.pair(row, column.stabiliser).class_size[lane % symmetries].into()
    }

    /// Prepares [`Masks::reached`] for the rows that are loaded. Only `exact` needs a `reach`.
    #[inline(always)]
    pub fn find_reached(&mut self, reach: Option<&Reach>) {
        for (side, player) in self.sides.iter_mut().zip(Player::BOTH) {
            side.find_reached(player != self.mover, reach);
        }
    }

    /// Prepares [`Self::threats`] of `player` for the rows that are loaded.
    #[inline(always)]
    pub fn find_threats(&mut self, player: Player) {
        let empty = self.empty();
        self.sides[player as usize].find_threats(&empty);
    }

    /// The same, and also [`Threats::and_double_of`].
    #[inline(always)]
    pub fn find_double_threats(&mut self, player: Player) {
        let empty = self.empty();
        self.sides[player as usize].find_double_threats(&empty);
    }

    #[inline(always)]
    fn empty(&self) -> ByCell {
        let [x, o] = &self.sides;
        std::array::from_fn(|cell| !(x.on_cell[cell] | o.on_cell[cell]))
    }

    #[inline(always)]
    pub fn threats(&self, player: Player) -> Threats<'_> {
        let side = &self.sides[player as usize];
        Threats {
            player,
            in_rows: &side.row_threats,
            twice_in_rows: &side.double_row_threats,
            in_columns: &side.column_threats[..side.row_threats.len()],
        }
    }
}

/// The lanes of a loaded tile's columns. It is a value, so that a loop can keep it in registers.
#[derive(Clone, Copy)]
pub(crate) struct Masks<'a> {
    by_pattern: [&'a [PatternMasks]; 2],
    classes: &'a [Classes],
}

impl Masks<'_> {
    #[inline(always)]
    pub fn classes(self, column: ColumnKey) -> Classes {
        self.classes[usize::from(column.stabiliser)]
    }

    /// The lanes in which somebody has a line.
    #[inline(always)]
    pub fn lined(self, column: ColumnKey) -> u64 {
        self.of(Player::X, column).lined | self.of(Player::O, column).lined
    }

    /// The lanes that play can lead to.
    #[inline(always)]
    pub fn reached(self, column: ColumnKey) -> u64 {
        self.of(Player::X, column).reached & self.of(Player::O, column).reached
    }

    #[inline(always)]
    fn of(self, player: Player, column: ColumnKey) -> PatternMasks {
        self.by_pattern[player as usize][column.pattern(player)]
    }
}

/// One player's threats in a loaded tile's columns, as a value like [`Masks`].
#[derive(Clone, Copy)]
pub(crate) struct Threats<'a> {
    player: Player,
    in_rows: &'a [u64],
    twice_in_rows: &'a [u64],
    in_columns: &'a [[u64; MOST_HALF_CELLS]],
}

impl Threats<'_> {
    /// The lanes in which one more stone would make a line.
    #[inline(always)]
    pub fn of(self, column: ColumnKey) -> u64 {
        let pattern = column.pattern(self.player);
        let by_cell = &self.in_columns[pattern];
        column.empty_cells().fold(self.in_rows[pattern], |any, cell| any | by_cell[cell])
    }

    /// The same, and the lanes in which the `other` player has several cells for such a stone.
    #[inline(always)]
    pub fn and_double_of(self, other: Self, column: ColumnKey) -> (u64, u64) {
        let [mine, theirs] = [self, other].map(|threats| column.pattern(threats.player));
        let by_cell = [&self.in_columns[mine], &other.in_columns[theirs]];
        let (mut own, mut any, mut several) =
            (self.in_rows[mine], other.in_rows[theirs], other.twice_in_rows[theirs]);
        for cell in column.empty_cells() {
            own |= by_cell[0][cell];
            several |= any & by_cell[1][cell];
            any |= by_cell[1][cell];
        }
        (own, several)
    }
}
