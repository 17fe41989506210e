//! Finds the lines and threats of 64 entries at a time.
//!
//! A *tile* is as many rows as give 64 lanes in each column. Lane `r * symmetries + g` holds
//! `a + g(b)`, which has the same lines as `inverse(g)(a) + b`. So a tile is 64 fixed fillings of
//! the row half, and whatever is true of them is one `u64`.

use std::ops::Range;

use super::patterns::ColumnKey;
use super::side::Side;
use super::split::MOST_HALF_CELLS;
use super::{Group, Layout, Reach, Section};
use crate::game::{Player, set_bits};

pub(crate) struct Tile<'a> {
    layout: &'a Layout,
    mover: Player,
    rows: &'a Group,
    /// What the methods below know a column by.
    pub columns: &'a [ColumnKey],
    first_row: usize,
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
            first_row: 0,
            sides: Player::BOTH.map(side),
            classes: vec![Classes::default(); layout.cosets.stabilisers()],
        }
    }

    /// Moves the tile to `rows`, which may be fewer than it has room for.
    #[inline(always)]
    pub fn load(&mut self, rows: Range<usize>) {
        self.first_row = rows.start;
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

    #[inline(always)]
    pub fn classes(&self, column: ColumnKey) -> Classes {
        self.classes[usize::from(column.stabiliser)]
    }

    pub fn class_size(&self, column: ColumnKey, lane: usize) -> usize {
        let symmetries = self.layout.symmetries();
        let row = self.rows.stabilisers[self.first_row + lane / symmetries];
        self.layout.cosets.pair(row, column.stabiliser).class_size[lane % symmetries].into()
    }

    /// The lanes in which somebody has a line.
    #[inline(always)]
    pub fn lined(&self, column: ColumnKey) -> u64 {
        let [x, o] = column.patterns.map(usize::from);
        self.sides[0].lined[x] | self.sides[1].lined[o]
    }

    /// Prepares [`Self::reached`] for the rows that are loaded. Only `exact` needs a `reach`.
    #[inline(always)]
    pub fn find_reached(&mut self, reach: Option<&Reach>) {
        for (side, player) in self.sides.iter_mut().zip(Player::BOTH) {
            side.find_reached(player != self.mover, reach);
        }
    }

    /// The lanes that play can lead to.
    #[inline(always)]
    pub fn reached(&self, column: ColumnKey) -> u64 {
        let [x, o] = column.patterns.map(usize::from);
        self.sides[0].reached[x] & self.sides[1].reached[o]
    }

    /// Prepares [`Self::threats`] of `player` for the rows that are loaded.
    #[inline(always)]
    pub fn find_threats(&mut self, player: Player) {
        let [x, o] = &self.sides;
        let empty = std::array::from_fn(|cell| !(x.on_cell[cell] | o.on_cell[cell]));
        self.sides[player as usize].find_threats(&empty);
    }

    /// The lanes in which `player` could make a line with one more stone.
    #[inline(always)]
    pub fn threats(&self, player: Player, column: ColumnKey) -> u64 {
        let side = &self.sides[player as usize];
        let pattern = usize::from(column.patterns[player as usize]);
        let by_cell = &side.column_threats[pattern];
        set_bits(column.empty.into())
            .fold(side.row_threats[pattern], |any, cell| any | by_cell[cell % MOST_HALF_CELLS])
    }

    /// The lanes that a book stores: a class's first, without a line, and without a threat of those
    /// `players` whose threats have been found.
    #[inline(always)]
    pub fn quiet(&self, column: ColumnKey, players: &[Player]) -> u64 {
        let unlined = self.classes(column).first & !self.lined(column);
        players.iter().fold(unlined, |quiet, &player| quiet & !self.threats(player, column))
    }
}
