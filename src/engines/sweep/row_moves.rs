//! Moves in the row half. Each leads to another whole row, so they are taken along the rows.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::kernel::Children;
use super::ranks::RowShape;
use super::shuffles::{Shuffle, Shuffles, shuffled};
use super::vectors::{load, store};
use crate::dense::{LANES, Layout, Move, Section};
use crate::support::memory::Chunk;

/// The rows that the rows of one tile lead to.
pub(super) struct RowMoves<'a> {
    shuffles: &'a Shuffles,
    children: &'a Children<'a>,
    /// That of the children.
    pub shape: RowShape,
    /// Those of all the section's rows, `each` for a row.
    moves: &'a [Move],
    pub each: usize,
    /// For each move of the tile.
    sources: Vec<(&'a [Chunk], &'a Shuffle)>,
    /// For each of its rows: whether any move needs a shuffle.
    has_shuffles: Vec<bool>,
}

impl<'a> RowMoves<'a> {
    pub fn new(
        layout: &'a Layout,
        section: &Section,
        shuffles: &'a Shuffles,
        children: &'a Children,
    ) -> Self {
        let moves = layout.rows.moves(section.row_group, layout.game.mover_at(section.ply));
        let packed = RowShape::is_packed(layout.game, section.ply + 1);
        Self {
            shuffles,
            children,
            shape: RowShape { packed, ..RowShape::of(layout, section) },
            moves,
            each: moves.len() / section.rows,
            sources: Vec::new(),
            has_shuffles: Vec::new(),
        }
    }

    pub fn load(&mut self, rows: Range<usize>) {
        self.sources.clear();
        self.has_shuffles.clear();
        for row in rows {
            let moves = &self.moves[row * self.each..][..self.each];
            self.has_shuffles.push(Move::any_symmetry(moves));
            for &step in moves {
                self.sources
                    .push((self.child(step), &self.shuffles.after_row_move[step.symmetry()]));
            }
        }
    }

    /// Writes these `chunks` of the row that each row's `nth` move leads to.
    #[inline(always)]
    pub fn follow<S: Simd>(&self, simd: S, nth: usize, chunks: Range<usize>, tile: &mut [Chunk]) {
        let sources = self.sources[nth..].iter().step_by(self.each);
        for (row, (child, shuffle)) in tile.chunks_exact_mut(chunks.len()).zip(sources) {
            for (place, chunk) in row.iter_mut().zip(&child[chunks.clone()]) {
                store(shuffled(load(simd, chunk), shuffle), place);
            }
        }
    }

    /// Where the rows begin that these `rows` lead to, as far as the section has them.
    pub fn sources(&self, rows: Range<usize>) -> impl Iterator<Item = *const Chunk> {
        let moves = self.moves[rows.start * self.each..].iter().take(rows.len() * self.each);
        moves.map(|&step| self.child(step).as_ptr())
    }

    fn child(&self, step: Move) -> &'a [Chunk] {
        let width = self.shape.chunks_per_row();
        &self.children.after_row_move[step.set()][step.child() * width..][..width]
    }

    /// Writes the least rank that a move leads to, or else `best`, for these `chunks` of each row.
    #[inline(always)]
    pub fn take<S: Simd>(&self, best: u8x64<S>, chunks: Range<usize>, tile: &mut [Chunk]) {
        let rows = tile.chunks_exact_mut(chunks.len()).zip(&self.has_shuffles);
        for (row, (least, &has_shuffles)) in rows.enumerate() {
            let sources = &self.sources[row * self.each..][..self.each];
            match (self.shape.packed, has_shuffles) {
                (true, false) => least_of::<S, true, false>(best, sources, chunks.start, least),
                (true, true) => least_of::<S, true, true>(best, sources, chunks.start, least),
                (false, _) => least_of::<S, false, true>(best, sources, chunks.start, least),
            }
        }
        // Filler must not depend on what was there before.
        tile[self.has_shuffles.len() * chunks.len()..].fill(Chunk([0; LANES]));
    }
}

/// Two chunks at a time, which halves the work of going through the `sources`.
#[inline(always)]
fn least_of<S: Simd, const PACKED: bool, const SHUFFLES: bool>(
    best: u8x64<S>,
    sources: &[(&[Chunk], &Shuffle)],
    first: usize,
    least: &mut [Chunk],
) {
    let (pairs, rest) = least.as_chunks_mut::<2>();
    for (at, pair) in (first..).step_by(2).zip(&mut *pairs) {
        least_at::<S, PACKED, SHUFFLES, 2>(best, sources, at, pair);
    }
    if let Some(last) = rest.first_chunk_mut() {
        least_at::<S, PACKED, SHUFFLES, 1>(best, sources, first + 2 * pairs.len(), last);
    }
}

#[inline(always)]
fn least_at<S: Simd, const PACKED: bool, const SHUFFLES: bool, const CHUNKS: usize>(
    best: u8x64<S>,
    sources: &[(&[Chunk], &Shuffle)],
    at: usize,
    least: &mut [Chunk; CHUNKS],
) {
    let mut nibbles = [(best, best << 4); CHUNKS];
    for (child, shuffle) in sources {
        for ((low, high), chunk) in nibbles.iter_mut().zip(&child[at..at + CHUNKS]) {
            let ranks = load(best.simd, chunk);
            let ranks = if SHUFFLES { shuffled(ranks, shuffle) } else { ranks };
            // The least byte has the least high nibble, so only the low ones need a mask.
            *low = low.min(if PACKED { ranks & 0x0f } else { ranks });
            *high = high.min(ranks);
        }
    }
    for ((low, high), least) in nibbles.into_iter().zip(least) {
        store(if PACKED { high & 0xf0 | low } else { low }, least);
    }
}
