//! Solves a band of rows from the next ply, a tile at a time.
//!
//! A move in the row half leads to another whole row, so those moves are taken row by row. A move
//! in the column half leads to another column of the same row, so for those the tile is transposed:
//! each column becomes one vector. Either way a move costs a load, a shuffle and a minimum.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::best_moves::BestMoves;
use super::column::{ColumnSolver, TELLING_MOVES};
use super::counter::Counter;
use super::kept::keep_lanes;
use super::lookahead::{Lookahead, prefetch_behind};
use super::ranks::{IntoScores, Ranks, RowShape};
use super::row_moves::RowMoves;
use super::shuffles::Shuffles;
use super::streamed::Streamed;
use super::strip::{STRIP, TileRows};
use super::undecided::Omitted;
use super::vectors::{Vectorised, ZEROS, load, not_inlined};
use crate::book::Packer;
use crate::dense::{ColumnKey, Layout, Reach, Section, Tile};
use crate::engines::PlyTally;
use crate::game::Player;
use crate::support::memory::Chunk;

/// The sections of the next ply that a section's moves lead to. Empty where there is no such move.
#[derive(Clone, Copy, Default)]
pub(super) struct Children<'a> {
    pub after_row_move: [&'a [Chunk]; 4],
    pub after_column_move: &'a [Chunk],
}

/// A few stretches that follow one another: a task for a thread.
pub(super) struct Band<'a> {
    pub layout: &'a Layout,
    pub shuffles: &'a Shuffles,
    pub reach: Option<&'a Reach>,
    pub section: &'a Section,
    pub children: &'a Children<'a>,
    pub rows: Range<usize>,
    /// Takes the solved rows, in whole tiles. Empty if nothing will read them.
    pub solved: &'a mut [Chunk],
    pub keeps: Keeps,
    pub scratch: &'a mut BandScratch,
}

/// What is gathered in the [`BandScratch`] on the way.
#[derive(Clone, Copy)]
pub(super) struct Keeps {
    /// With what packs them, if the book has this ply.
    pub quiet: Option<Packer>,
    /// With the ranks that are left out, if the band goes to a frame.
    pub undecided: Option<Omitted>,
}

/// A thread's working memory, kept between bands so that it stays in cache.
#[derive(Default)]
pub(super) struct BandScratch {
    /// The tile's rows in the next ply, a chunk for each column.
    pub next_columns: Vec<Chunk>,
    /// One strip as columns, and as rows.
    strip: Vec<Chunk>,
    /// For each stretch of the band, the scores of its quiet entries.
    pub quiet: [Vec<u8>; Layout::BAND],
    /// And the ranks of its [undecided](super::undecided) ones.
    pub undecided: [Vec<u8>; Layout::BAND],
    pub best: BestMoves,
}

thread_local!(pub(super) static SCRATCH: RefCell<BandScratch> = RefCell::default());

impl Vectorised for Band<'_> {
    type Output = PlyTally;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> PlyTally {
        let Self { layout, section, scratch, .. } = self;
        let (side, ranks) = (layout.tile_rows(), Ranks::of(layout.game, section.ply));
        let next = layout.section(section.ply + 1, section.row_group);
        let mut kernel = Kernel {
            simd,
            layout,
            section,
            shuffles: self.shuffles,
            ranks,
            keeps: self.keeps,
            shape: RowShape::of(layout, section),
            tile: Tile::new(layout, section),
            row_moves: RowMoves::new(layout, section, self.shuffles, self.children),
            counter: Counter::new(ranks),
            ahead: Lookahead::default(),
        };
        let column_moves =
            layout.columns.moves(section.column_group, layout.game.mover_at(section.ply));
        let needs_threats =
            self.keeps.quiet.is_some() && column_moves.len() < TELLING_MOVES * section.columns;
        let next = next.map(|next| RowShape::of(layout, &next)).unwrap_or_default();
        let mut tiles = self.solved.chunks_mut(side * kernel.shape.chunks_per_row());
        let stretch_rows = layout.stretch_rows(section);
        scratch.quiet.iter_mut().chain(&mut scratch.undecided).for_each(Vec::clear);
        for rows in layout.tiles(self.rows.clone()) {
            let (first, solved) = (rows.start, tiles.next().unwrap_or_default());
            kernel.row_moves.load(rows.clone());
            kernel.tile.load(rows.clone());
            kernel.tile.find_reached(self.reach);
            if let Some(waiting) = kernel.threatening().filter(|_| needs_threats) {
                kernel.tile.find_threats(waiting);
            }
            let same_rows = &self.children.after_column_move[first * next.chunks_per_row()..];
            kernel.gather(same_rows, next, &mut scratch.next_columns);
            // The next tile will gather the rows that follow these.
            let coming = (side..2 * side)
                .map(|row| same_rows.as_ptr().wrapping_add(row * next.chunks_per_row()));
            kernel.ahead.follow(kernel.row_moves.sources(rows.clone()).chain(coming));
            let stretch = (first - self.rows.start) / stretch_rows;
            not_inlined(
                simd,
                #[inline(always)]
                || kernel.solve_tile(scratch, (stretch, rows.end), Streamed::new(solved)),
            );
        }
        for quiet in scratch.quiet.iter_mut().filter(|quiet| !quiet.is_empty()) {
            IntoScores(ranks, quiet).run(simd);
        }
        kernel.counter.finish(layout.symmetries(), section.ply)
    }
}

struct Kernel<'a, S: Simd> {
    simd: S,
    layout: &'a Layout,
    section: &'a Section,
    shuffles: &'a Shuffles,
    ranks: Ranks,
    keeps: Keeps,
    shape: RowShape,
    tile: Tile<'a>,
    row_moves: RowMoves<'a>,
    counter: Counter,
    ahead: Lookahead,
}

impl<S: Simd> Kernel<'_, S> {
    /// The player whose threats keep an entry out of the book. The mover's show in the ranks.
    fn threatening(&self) -> Option<Player> {
        let game = self.layout.game;
        (!game.rules().misere).then(|| game.mover_at(self.section.ply + 1))
    }

    /// Transposes the tile's rows in the next ply, so that a move in the column half is one load.
    #[inline(always)]
    fn gather(&self, next: &[Chunk], shape: RowShape, columns: &mut Vec<Chunk>) {
        let rows = TileRows::of(self.layout, shape);
        let columns = at_least(columns, shape.spans * 2 * rows.side);
        rows.to_columns(self.simd, next, columns);
    }

    /// Writes the ranks of the loaded tile, whose rows `end` there, to `solved`, and counts them.
    /// What is to be kept goes to the lists of its `stretch`.
    ///
    /// [`Self::gather`] must have filled `scratch` for this tile.
    #[inline(always)]
    fn solve_tile(
        &mut self,
        scratch: &mut BandScratch,
        (stretch, end): (usize, usize),
        mut solved: Streamed,
    ) {
        let Self { simd, layout, section, ranks, .. } = *self;
        let moves = layout.columns.moves(section.column_group, layout.game.mover_at(section.ply));
        let solver = ColumnSolver {
            shuffles: &self.shuffles.after_column_move,
            moves,
            each: moves.len() / section.columns,
            next_columns: &scratch.next_columns,
            mirror: u8x64::splat(simd, ranks.mirror()),
            lined: u8x64::splat(simd, ranks.lined()),
        };
        let (rows, mut lined) = (TileRows::of(layout, self.shape), [0; STRIP]);
        let (columns, spare) = at_least(&mut scratch.strip, 2 * STRIP).split_at_mut(STRIP);
        for (strip, keys) in self.tile.columns.chunks(STRIP).enumerate() {
            let spans = ..keys.len().next_multiple_of(2 * rows.side);
            prefetch_behind(keys);
            self.take_row_moves((strip, end), spare, &mut columns[spans]);
            let (masks, lined) = (self.tile.masks(), &mut lined[..keys.len()]);
            let irregular = not_inlined(
                simd,
                #[inline(always)]
                || self.counter.count_lanes(masks, keys, lined),
            );
            not_inlined(
                simd,
                #[inline(always)]
                || solver.solve(strip * STRIP, lined, columns, &mut self.ahead),
            );
            self.ahead.ask(2);
            if let Some(omitted) = self.keeps.undecided {
                let kept = &mut scratch.undecided[stretch];
                not_inlined(
                    simd,
                    #[inline(always)]
                    || omitted.keep_others(simd, &self.tile, (lined, columns), kept),
                );
            }
            if self.keeps.quiet.is_some() {
                not_inlined(
                    simd,
                    #[inline(always)]
                    || {
                        self.keep_quiet(
                            (solver, strip * STRIP),
                            keys,
                            columns,
                            &mut scratch.quiet[stretch],
                        )
                    },
                );
            }
            self.counter.count_ranks(simd, &self.tile, keys, irregular, columns);
            self.ahead.ask(3);
            if !solved.is_empty() {
                let chunks = self.shape.strip(rows.side, strip);
                rows.fill_from(simd, &mut columns[spans], (&mut solved, chunks), spare);
            }
        }
    }

    /// Fills the `columns` of a `strip` with the least rank that a move in the row half leads to,
    /// and begins to fetch those of the next strip, or of the tile that begins at row `end`.
    #[inline(always)]
    fn take_row_moves(
        &mut self,
        (strip, end): (usize, usize),
        spare: &mut [Chunk],
        columns: &mut [Chunk],
    ) {
        let (simd, children, side) = (self.simd, self.row_moves.shape, self.layout.tile_rows());
        let (best, chunks) =
            (u8x64::splat(simd, self.ranks.empty_cells()), children.strip(side, strip));
        let (as_taken, taken) = (
            TileRows { side, width: chunks.len(), packed: children.packed },
            &mut spare[..side * chunks.len()],
        );
        not_inlined(
            simd,
            #[inline(always)]
            || self.row_moves.take(best, chunks, taken),
        );
        let mut coming = children.strip(side, strip + 1);
        if coming.is_empty() {
            self.ahead.follow(self.row_moves.sources(end..end + side));
            coming = children.strip(side, 0);
        }
        self.ahead.aim_at(coming);
        self.ahead.ask(1);
        as_taken.to_columns(simd, taken, columns);
        self.ahead.ask(2);
    }

    /// The `solver` has just solved these `columns`, from its `first` on.
    #[inline(always)]
    fn keep_quiet(
        &self,
        (solver, first): (ColumnSolver<S>, usize),
        keys: &[ColumnKey],
        columns: &[Chunk],
        quiet: &mut Vec<u8>,
    ) {
        let (masks, mut lanes) = (self.tile.masks(), [0; STRIP]);
        let (waiting, at_once) =
            (self.threatening(), u8x64::splat(self.simd, self.ranks.highest()));
        for (column, ((lanes, &key), ranks)) in
            (first..).zip(lanes.iter_mut().zip(keys).zip(columns))
        {
            *lanes = masks.classes(key).first & !masks.lined(key);
            let Some(waiting) = waiting else { continue };
            let threatened = match solver.each >= TELLING_MOVES {
                // The next ply has one rank less.
                true => solver.threatened(column, at_once - 1),
                false => self.tile.threats(waiting).of(key),
            };
            *lanes &= !(threatened | load(self.simd, ranks).simd_eq(at_once).to_bitmask());
        }
        keep_lanes(self.simd, &lanes[..keys.len()], columns, quiet);
    }
}

/// The first `len` chunks of a buffer that only ever grows.
pub(super) fn at_least(buffer: &mut Vec<Chunk>, len: usize) -> &mut [Chunk] {
    if buffer.len() < len {
        buffer.resize(len, ZEROS);
    }
    &mut buffer[..len]
}
