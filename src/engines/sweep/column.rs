//! The kernel's innermost loop: the 64 entries of one column of a tile.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::shuffles::{Shuffle, shuffled};
use super::vectors::{load, select, store};
use crate::dense::{MOST_SYMMETRIES, Move};
use crate::support::memory::Chunk;

/// A column of a tile. The default pads a span, and counts for nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Column<'a> {
    pub moves: &'a [Move],
    pub lined: u64,
    /// The lanes that have a line or count as a class. The others must be hidden from the counter.
    pub shown: u64,
}

/// All that the innermost loop needs, by value, so that it stays in registers.
pub(super) struct ColumnSolver<'a, S: Simd> {
    pub shuffles: &'a [Shuffle; MOST_SYMMETRIES],
    pub next_columns: &'a [Chunk],
    pub mirror: u8x64<S>,
    pub lined: u8x64<S>,
}

impl<S: Simd> ColumnSolver<'_, S> {
    /// Solves the `2 * side` columns of a span in place: `ranks` arrives with the least rank that a
    /// move in the row half leads to, and leaves with the columns' own.
    ///
    /// It takes a column from the left half with one from the right, because when they are packed
    /// those two share a chunk.
    #[inline(always)]
    pub fn solve_span(
        &self,
        side: usize,
        (arrives_packed, leaves_packed): (bool, bool),
        columns: &[Column],
        ranks: &mut [Chunk],
        unpacked: &mut [Chunk],
    ) {
        let simd = self.mirror.simd;
        let (left_ranks, right_ranks) = ranks.split_at_mut(side);
        let (left_unpacked, right_unpacked) = unpacked.split_at_mut(side);
        let lefts = left_ranks.iter_mut().zip(left_unpacked).zip(&columns[..side]);
        let rights = right_ranks.iter_mut().zip(right_unpacked).zip(&columns[side..]);
        for (((left_chunk, left_unpacked), left), ((right_chunk, right_unpacked), right)) in
            lefts.zip(rights)
        {
            let stored = load(simd, left_chunk);
            let (left_least, right_least) = if arrives_packed {
                (stored & 0x0f, stored >> 4)
            } else {
                (stored, load(simd, right_chunk))
            };
            let left_ranks = self.solve(left, left_least, left_unpacked);
            let right_ranks = self.solve(right, right_least, right_unpacked);
            if leaves_packed {
                store(left_ranks | right_ranks << 4, left_chunk);
            } else {
                store(left_ranks, left_chunk);
                store(right_ranks, right_chunk);
            }
        }
    }

    /// The ranks of a column, given the `least` that a move in the row half leads to. `unpacked`
    /// gets them too.
    #[inline(always)]
    fn solve(&self, column: &Column, mut least: u8x64<S>, unpacked: &mut Chunk) -> u8x64<S> {
        let simd = least.simd;
        if Move::any_symmetry(column.moves) {
            for step in column.moves {
                let child = load(simd, &self.next_columns[step.child()]);
                least = least.min(shuffled(child, &self.shuffles[step.symmetry()]));
            }
        } else {
            for step in column.moves {
                least = least.min(load(simd, &self.next_columns[step.child()]));
            }
        }
        let ranks = select(column.lined, self.lined, self.mirror - least);
        store(ranks, unpacked);
        ranks
    }
}
