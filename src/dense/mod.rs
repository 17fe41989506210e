//! A fixed place for every position, shared by the sweep and the book.
//!
//! The empty cells are split into two halves that every symmetry maps to themselves: on 3x3, the
//! corners with the centre, and the edges. Each half's fillings are listed one per orbit, in
//! *groups* by their stone counts. A position is then a *row* `a`, a *column* `b` and a *lane* `g`,
//! which is the symmetry that puts `b` in its place:
//!
//! ```text
//!   row a      column b     lane 0    lane 1    lane 2    lane 3
//!   x   o         o         x o o     x x o     x o o     x x o
//!     .         x   .       x . .     o . .     . . x     . . o     and so on: a + g(b)
//!   .   .         .         . . .     . . .     . . .     . . .
//! ```
//!
//! A *section* is the matrix of one ply's positions with one group of each half. Its entries cover
//! every class, and repeat one only where a half is symmetric by itself. A move changes either the
//! row or the column, in the same way for all lanes. `docs/design.md` plays on from this board.
//!
//! The symmetries here are those of a [subgroup], which for a flat board is all of them.

mod cosets;
pub(crate) mod gravity;
mod half;
mod locator;
mod patterns;
mod places;
mod reach;
mod side;
mod split;
mod subgame;
mod subgroup;
mod tile;

use std::ops::{Range, RangeInclusive};

use cosets::Cosets;
pub(crate) use half::{Group, Half, Move};
pub(crate) use locator::{Entry, Locator};
pub(crate) use patterns::ColumnKey;
pub(crate) use reach::Reach;
pub(crate) use split::{Split, SplitJson, row_half};
pub(crate) use subgame::Subgame;
pub(crate) use subgroup::MOST_SYMMETRIES;
pub(crate) use tile::{Masks, Tile};

use crate::game::{Board, Game, Player, Symmetries};

/// The entries of one column of a tile: as many as a `u64` has bits, and a vector bytes.
pub(crate) const LANES: usize = 64;

pub(crate) struct Layout {
    pub game: Game,
    pub split: Split,
    pub rows: Half,
    pub columns: Half,
    cosets: Cosets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    pub ply: usize,
    pub row_group: usize,
    pub column_group: usize,
    pub rows: usize,
    pub columns: usize,
}

/// The one entry that stands for a position's class, within its ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub row_group: usize,
    pub row: usize,
    pub column: usize,
    pub lane: usize,
}

impl Layout {
    /// The most stretches of a band. A tile reuses much of what the one before it has found out.
    pub const BAND: usize = 4;

    pub fn new(split: Split) -> Self {
        let subgame = &split.subgame;
        let stabilisers = cosets::stabilisers(&subgame.subgroup);
        let half = |sets, lead| Half::new(subgame.clone(), stabilisers.clone(), sets, lead);
        // Rows that follow one another share their X stones and columns their O stones, which
        // lets a tile reuse most of what it learns about lines.
        let rows = half(split.row_sets().to_vec(), Player::X);
        let columns = half(vec![split.column_cells()], Player::O);
        let cosets = Cosets::of(&subgame.subgroup, &stabilisers);
        Self { game: subgame.game(), split, rows, columns, cosets }
    }

    pub fn subgame(&self) -> &Subgame {
        &self.split.subgame
    }

    pub fn subgroup(&self) -> &Symmetries {
        &self.subgame().subgroup
    }

    /// From the start's to the last.
    pub fn plies(&self) -> RangeInclusive<usize> {
        self.subgame().start.ply()..=self.game.last_ply()
    }

    /// Lanes per row and column.
    pub fn symmetries(&self) -> usize {
        self.subgroup().len()
    }

    pub fn tile_rows(&self) -> usize {
        LANES / self.symmetries()
    }

    #[inline]
    pub fn section(&self, ply: usize, row_group: usize) -> Option<Section> {
        let in_rows = self.rows.stone_counts(row_group)?;
        let left = |player: Player| {
            self.subgame().stones_at(ply, player)?.checked_sub(in_rows[player as usize])
        };
        let column_group = self.columns.group_with([left(Player::X)?, left(Player::O)?])?;
        let (rows, columns) = (self.rows.len(row_group), self.columns.len(column_group));
        Some(Section { ply, row_group, column_group, rows, columns })
    }

    /// A ply's sections. A move never leads to a lower row group.
    pub fn sections(&self, ply: usize) -> impl Iterator<Item = Section> {
        (0..self.rows.group_numbers()).filter_map(move |group| self.section(ply, group))
    }

    pub fn entries(&self, section: &Section) -> u64 {
        (section.rows * section.columns * self.symmetries()) as u64
    }

    /// Cuts a section's rows into *bands*, each a task for a thread.
    pub fn bands(&self, section: &Section) -> impl Iterator<Item = Range<usize>> + use<> {
        pieces(0..section.rows, self.band_rows(section))
    }

    /// A band has fewer stretches where they are very large, so that threads finish together.
    pub fn band_rows(&self, section: &Section) -> usize {
        const ENTRIES: usize = 6 << 20;
        let rows = self.stretch_rows(section);
        rows * (ENTRIES / (rows * section.columns * self.symmetries())).clamp(1, Self::BAND)
    }

    /// Cuts some bands into *stretches* of whole tiles, each a packet of a book.
    pub fn stretches(
        &self,
        section: &Section,
        rows: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        pieces(rows, self.stretch_rows(section))
    }

    /// The rows of each tile in some stretches.
    pub fn tiles(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        pieces(rows, self.tile_rows())
    }

    pub fn stretch_rows(&self, section: &Section) -> usize {
        const ENTRIES: usize = 1 << 18;
        ENTRIES.div_ceil(section.columns * LANES) * self.tile_rows()
    }

    /// `board` must extend the start.
    pub fn address(&self, board: Board) -> Address {
        let symmetries = self.subgroup();
        let (a, b) = (self.rows.locate(board), self.columns.locate(board));
        let pair = self.cosets.pair(a.stabiliser, b.stabiliser);
        let lane =
            pair.first_lane[symmetries.product(a.symmetry, symmetries.inverse(b.symmetry))].into();
        Address { row_group: a.group, row: a.index, column: b.index, lane }
    }

    /// The place of `board` in the row that it has, counted over the columns and their lanes.
    pub fn entry_in_row(&self, board: Board) -> usize {
        let column = self.columns.locate(board);
        column.index * self.symmetries() + self.subgroup().inverse(column.symmetry)
    }

    pub fn board(&self, section: &Section, row: usize, column: usize, lane: usize) -> Board {
        let a = self.rows.group(section.row_group).fillings[row];
        let b = self.columns.group(section.column_group).fillings[column];
        self.subgame().with_start(a.joined(self.subgroup().image(lane, b)))
    }
}

/// Cuts a range into pieces of `len`. The last may be shorter.
pub(crate) fn pieces(rows: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(len).map(move |first| first..rows.end.min(first + len))
}

/// How many rows of a square of bits matter, before it is transposed or after.
#[derive(Clone, Copy)]
pub(crate) enum Used {
    /// The later rows are zero.
    RowsBefore(usize),
    /// The later rows are not wanted, and may come out as anything.
    RowsAfter(usize),
}

/// Transposes 64 by 64 bits, by exchanging squares of each size across the diagonal.
///
/// `exchange(a, b, distance, low)` must swap the bits of `b` that `low` has with those of `a` that
/// lie `distance` higher. The caller supplies it, so that the rows can be words or vectors of them.
#[inline(always)]
pub(crate) fn transpose_bits<T>(
    rows: &mut [T; LANES],
    used: Used,
    exchange: impl Fn(&mut T, &mut T, u32, u64),
) {
    let (Used::RowsBefore(len) | Used::RowsAfter(len)) = used;
    macro_rules! rounds {
        ($($distance:literal),*) => {{$(
            for both in rows.chunks_exact_mut(2 * $distance).take(len.div_ceil(2 * $distance)) {
                let (upper, lower) = both.split_at_mut($distance);
                for (a, b) in upper.iter_mut().zip(lower) {
                    exchange(a, b, $distance, u64::MAX / ((1 << $distance) + 1));
                }
            }
        )*}};
    }
    // Either way the small squares are exchanged while few rows matter.
    match used {
        Used::RowsBefore(_) => rounds!(1, 2, 4, 8, 16, 32),
        Used::RowsAfter(_) => rounds!(32, 16, 8, 4, 2, 1),
    }
}
