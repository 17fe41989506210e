//! Solves a stretch of rows from the next ply, a tile at a time.
//!
//! A move in the row half leads to another whole row, so those moves are taken row by row. A move
//! in the column half leads to another column of the same row, so for those the tile is transposed:
//! each column becomes one vector. Either way a move costs a load, a shuffle and a minimum.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::column::{Column, ColumnSolver};
use super::counter::Counter;
use super::ranks::{Ranks, Shape};
use super::shuffles::{Shuffle, Shuffles, shuffled};
use super::transpose::{Strided, transpose};
use super::vectors::{Vectorised, keep_lanes, load, not_inlined, select, store};
use crate::dense::{ColumnKey, LANES, Layout, Move, Reach, Section, Tile};
use crate::engines::PlyTally;
use crate::game::Player;
use crate::support::memory::{Chunk, prefetch};

const ZEROS: Chunk = Chunk([0; LANES]);

/// The sections of the next ply that a section's moves lead to. Empty where there is no such move.
#[derive(Clone, Copy, Default)]
pub(super) struct Children<'a> {
    pub after_row_move: [&'a [Chunk]; 4],
    pub after_column_move: &'a [Chunk],
}

pub(super) struct Stretch<'a> {
    pub layout: &'a Layout,
    pub shuffles: &'a Shuffles,
    pub reach: Option<&'a Reach>,
    pub section: &'a Section,
    pub children: &'a Children<'a>,
    pub rows: Range<usize>,
    /// Takes the solved rows, in whole tiles.
    pub solved: &'a mut [Chunk],
    pub is_booked: bool,
    pub scratch: &'a mut Scratch,
}

/// A thread's working memory, kept between stretches so that it stays in cache.
#[derive(Default)]
pub(super) struct Scratch {
    /// The tile's rows: the least rank that a move in the row half leads to.
    least_by_row: Vec<Chunk>,
    /// The tile's rows in the next ply, a vector per column.
    next_columns: Vec<Chunk>,
    /// One span as columns: as it is stored, and a column to a chunk.
    span: Vec<Chunk>,
    unpacked: Vec<Chunk>,
    /// The ranks, and in the end the scores, of the stretch's quiet entries.
    pub quiet: Vec<u8>,
}

thread_local!(pub(super) static SCRATCH: RefCell<Scratch> = RefCell::default());

impl Vectorised for Stretch<'_> {
    type Output = PlyTally;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> PlyTally {
        let Self { layout, section, scratch, .. } = self;
        let kernel = Kernel::new(simd, layout, self.shuffles, section, self.children);
        let mut tile = Tile::new(layout, section);
        let mut counter = Counter::new(kernel.ranks);
        scratch.quiet.clear();
        let tiles = self.solved.chunks_mut(kernel.side * kernel.shape.chunks_per_row());
        for (first, solved) in self.rows.clone().step_by(kernel.side).zip(tiles) {
            tile.load(first..self.rows.end.min(first + kernel.side));
            tile.find_reached(self.reach);
            if self.is_booked {
                kernel.threatening.iter().for_each(|&player| tile.find_threats(player));
            }
            not_inlined(
                simd,
                #[inline(always)]
                || kernel.take_row_moves(first, &mut scratch.least_by_row),
            );
            not_inlined(
                simd,
                #[inline(always)]
                || kernel.gather_next_columns(first, &mut scratch.next_columns),
            );
            not_inlined(
                simd,
                #[inline(always)]
                || kernel.solve_tile(&tile, scratch, self.is_booked, &mut counter, solved),
            );
        }
        kernel.ranks.turn_into_scores(&mut scratch.quiet);
        counter.finish(layout.symmetries(), section.ply)
    }
}

struct Kernel<'a, S: Simd> {
    simd: S,
    shuffles: &'a Shuffles,
    section: &'a Section,
    children: &'a Children<'a>,
    ranks: Ranks,
    threatening: &'a [Player],
    /// Rows per tile, and columns per vector of a row.
    side: usize,
    shape: Shape,
    /// The shapes of the children.
    after_row_move: Shape,
    after_column_move: Shape,
    row_moves: Moves<'a>,
    column_moves: Moves<'a>,
}

/// The moves of each filling of a group.
#[derive(Clone, Copy)]
struct Moves<'a> {
    all: &'a [Move],
    each: usize,
}

impl<'a> Moves<'a> {
    fn new(all: &'a [Move], fillings: usize) -> Self {
        Self { all, each: all.len() / fillings }
    }

    /// None for the fillings that pad a tile.
    #[inline(always)]
    fn of(&self, filling: usize) -> &'a [Move] {
        self.all.get(filling * self.each..(filling + 1) * self.each).unwrap_or_default()
    }
}

impl<'a, S: Simd> Kernel<'a, S> {
    fn new(
        simd: S,
        layout: &'a Layout,
        shuffles: &'a Shuffles,
        section: &'a Section,
        children: &'a Children,
    ) -> Self {
        let (mover, shape) = (layout.game.mover_at(section.ply), Shape::of(layout, section));
        let same_rows = layout.section(section.ply + 1, section.row_group);
        Self {
            simd,
            shuffles,
            section,
            children,
            ranks: Ranks::of(layout.game, section.ply),
            threatening: if layout.game.rules().misere { &[] } else { &Player::BOTH },
            side: layout.tile_rows(),
            shape,
            after_row_move: Shape {
                packed: Shape::is_packed(layout.game, section.ply + 1),
                ..shape
            },
            after_column_move: same_rows.map(|next| Shape::of(layout, &next)).unwrap_or_default(),
            row_moves: Moves::new(layout.rows.moves(section.row_group, mover), section.rows),
            column_moves: Moves::new(
                layout.columns.moves(section.column_group, mover),
                section.columns,
            ),
        }
    }

    /// For each entry of the tile from `first_row`: the least rank after a move in the row half.
    #[inline(always)]
    fn take_row_moves(&self, first_row: usize, least_by_row: &mut Vec<Chunk>) {
        let width = self.after_row_move.chunks_per_row();
        let mut sources = [(&[][..], &[0; 16]); 16];
        for (row, least) in
            (first_row..).zip(at_least(least_by_row, self.side * width).chunks_mut(width))
        {
            let moves = self.row_moves.of(row);
            for (source, step) in sources.iter_mut().zip(moves) {
                let child =
                    &self.children.after_row_move[step.set()][step.child() * width..][..width];
                *source = (child, &self.shuffles.after_row_move[step.symmetry()]);
            }
            let sources = &sources[..moves.len()];
            match (self.after_row_move.packed, Move::any_symmetry(moves)) {
                (true, false) => self.least_of_rows::<true, false>(sources, least),
                (true, true) => self.least_of_rows::<true, true>(sources, least),
                (false, _) => self.least_of_rows::<false, true>(sources, least),
            }
        }
    }

    #[inline(always)]
    fn least_of_rows<const PACKED: bool, const SHUFFLES: bool>(
        &self,
        sources: &[(&[Chunk], &Shuffle)],
        least: &mut [Chunk],
    ) {
        let best = u8x64::splat(self.simd, self.ranks.empty_cells());
        for (at, least) in least.iter_mut().enumerate() {
            let (mut low_nibbles, mut high_nibbles) = (best, best << 4);
            for (child, shuffle) in sources {
                let ranks = load(self.simd, &child[at]);
                let ranks = if SHUFFLES { shuffled(ranks, shuffle) } else { ranks };
                // The least byte has the least high nibble, so only the low ones need a mask.
                low_nibbles = low_nibbles.min(if PACKED { ranks & 0x0f } else { ranks });
                high_nibbles = high_nibbles.min(ranks);
            }
            store(if PACKED { high_nibbles & 0xf0 | low_nibbles } else { low_nibbles }, least);
        }
    }

    /// Transposes the tile's rows in the next ply, so that a move in the column half is one load.
    #[inline(always)]
    fn gather_next_columns(&self, first_row: usize, next_columns: &mut Vec<Chunk>) {
        let shape = self.after_column_move;
        let rows = &self.children.after_column_move[first_row * shape.chunks_per_row()..];
        let columns = at_least(next_columns, shape.spans * 2 * self.side);
        for (span, columns) in columns.chunks_exact_mut(2 * self.side).enumerate() {
            prefetch_ahead(&rows[shape.chunks_of(span).start..], shape.chunks_per_row(), self.side);
            self.rows_to_columns(rows, shape, span, columns);
            let (lefts, rights) = columns.split_at_mut(self.side);
            for (left, right) in lefts.iter_mut().zip(rights).filter(|_| shape.packed) {
                let both = load(self.simd, left);
                store(both & 0x0f, left);
                store(both >> 4, right);
            }
        }
    }

    /// Writes the ranks of a loaded `tile` to `solved`, as rows, and adds them to `counter`. If
    /// `is_booked`, the quiet ones also go to `scratch.quiet`.
    ///
    /// [`Self::take_row_moves`] and [`Self::gather_next_columns`] must have filled `scratch` for
    /// this tile. It goes a span at a time, which stays in the first-level cache from being
    /// transposed into columns until it is transposed back.
    #[inline(always)]
    fn solve_tile(
        &self,
        tile: &Tile,
        scratch: &mut Scratch,
        is_booked: bool,
        counter: &mut Counter,
        solved: &mut [Chunk],
    ) {
        let (simd, side) = (self.simd, self.side);
        let (ranks, unpacked) =
            (at_least(&mut scratch.span, 2 * side), at_least(&mut scratch.unpacked, 2 * side));
        let solver = ColumnSolver {
            shuffles: &self.shuffles.after_column_move,
            next_columns: &scratch.next_columns,
            mirror: u8x64::splat(simd, self.ranks.mirror()),
            lined: u8x64::splat(simd, self.ranks.lined()),
        };
        let packing = (self.after_row_move.packed, self.shape.packed);
        let mut columns = [Column::default(); 2 * LANES];
        for span in 0..self.shape.spans {
            let numbers = span * 2 * side..self.section.columns.min((span + 1) * 2 * side);
            let columns = &mut columns[..2 * side];
            let has_symmetric = not_inlined(
                simd,
                #[inline(always)]
                || self.describe(tile, numbers.clone(), columns, counter),
            );
            self.rows_to_columns(&scratch.least_by_row, self.after_row_move, span, ranks);
            solver.solve_span(side, packing, columns, ranks, unpacked);
            let existing = tile.columns[numbers].iter().copied().zip(&*unpacked);
            if has_symmetric {
                existing
                    .clone()
                    .for_each(|(column, ranks)| counter.note_symmetric(tile, column, ranks));
            }
            if is_booked {
                not_inlined(
                    simd,
                    #[inline(always)]
                    || {
                        keep_lanes(
                            simd,
                            existing.map(
                                #[inline(always)]
                                |(column, ranks)| (tile.quiet(column, self.threatening), ranks),
                            ),
                            &mut scratch.quiet,
                        )
                    },
                );
            }
            for (column, ranks) in columns.iter().zip(&mut *unpacked) {
                if column.shown != !0 {
                    store(select(column.shown, load(simd, ranks), solver.lined), ranks);
                }
            }
            counter.add(simd, unpacked);
            self.columns_to_rows(ranks, span, solved);
        }
    }

    /// Does a span's scalar work. Says whether it has any symmetric position.
    #[inline(always)]
    fn describe(
        &self,
        tile: &Tile,
        numbers: Range<usize>,
        columns: &mut [Column<'a>],
        counter: &mut Counter,
    ) -> bool {
        let (mut open, mut finished, mut symmetric, moves) = (0, 0, 0, self.column_moves);
        columns[numbers.len()..].fill(Column::default());
        let keys: &[ColumnKey] = &tile.columns[numbers.clone()];
        for ((number, &key), column) in numbers.zip(keys).zip(columns) {
            let (classes, lined) = (tile.classes(key), tile.lined(key));
            let counted = classes.first & tile.reached(key);
            open += u64::from((counted & !lined).count_ones());
            finished += u64::from((counted & lined).count_ones());
            symmetric |= classes.symmetric;
            *column = Column { moves: moves.of(number), lined, shown: counted | lined };
        }
        counter.open += open;
        counter.finished += finished;
        symmetric != 0
    }

    /// One span of a tile's rows becomes `side` chunks if it is packed, and else twice as many.
    #[inline(always)]
    fn rows_to_columns(&self, rows: &[Chunk], shape: Shape, span: usize, columns: &mut [Chunk]) {
        for (half, at) in shape.chunks_of(span).enumerate() {
            let input = Strided { chunks: &rows[at..], step: shape.chunks_per_row() };
            transpose(
                self.simd,
                self.side,
                input,
                Strided { chunks: &mut columns[half * self.side..], step: 1 },
            );
        }
    }

    /// The inverse of [`Self::rows_to_columns`].
    #[inline(always)]
    fn columns_to_rows(&self, columns: &[Chunk], span: usize, rows: &mut [Chunk]) {
        for (half, at) in self.shape.chunks_of(span).enumerate() {
            prefetch_ahead(&rows[at..], self.shape.chunks_per_row(), self.side);
            let output = Strided { chunks: &mut rows[at..], step: self.shape.chunks_per_row() };
            transpose(
                self.simd,
                self.side,
                Strided { chunks: &columns[half * self.side..], step: 1 },
                output,
            );
        }
    }
}

/// The first `len` chunks of a buffer that only ever grows.
pub(super) fn at_least(buffer: &mut Vec<Chunk>, len: usize) -> &mut [Chunk] {
    if buffer.len() < len {
        buffer.resize(len, ZEROS);
    }
    &mut buffer[..len]
}

/// A tile's rows are more streams than the processor follows by itself.
#[inline(always)]
fn prefetch_ahead(rows: &[Chunk], width: usize, side: usize) {
    const CHUNKS: usize = 2;
    (0..side).filter_map(|row| rows.get(row * width + CHUNKS)).for_each(prefetch);
}
