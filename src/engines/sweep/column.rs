//! The kernel's innermost loop: moves in the column half, for the 64 entries of a tile's column.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::lookahead::{Lookahead, prefetch_behind};
use super::shuffles::{Shuffle, shuffled};
use super::vectors::{load, select, store};
use crate::dense::{MOST_SYMMETRIES, Move};
use crate::support::memory::Chunk;

/// All that the loop needs, by value, so that it stays in registers.
#[derive(Clone, Copy)]
pub(super) struct ColumnSolver<'a, S: Simd> {
    pub shuffles: &'a [Shuffle; MOST_SYMMETRIES],
    /// The moves of all the section's columns, `each` for a column.
    pub moves: &'a [Move],
    pub each: usize,
    /// The tile's rows in the next ply.
    pub next_columns: &'a [Chunk],
    pub mirror: u8x64<S>,
    pub lined: u8x64<S>,
}

/// A threat outlasts every move but one, so of this many it shows after at least one.
pub(super) const TELLING_MOVES: usize = 2;

/// The columns that are solved between two requests to memory.
const PIECE: usize = 16;

impl<S: Simd> ColumnSolver<'_, S> {
    /// The lanes of a `column` in which the opponent threatens, and so wins `at_once` after some move.
    /// It must have [`TELLING_MOVES`].
    #[inline(always)]
    pub fn threatened(self, column: usize, at_once: u8x64<S>) -> u64 {
        let mut lanes = 0;
        for step in &self.moves[column * self.each..][..TELLING_MOVES] {
            let child = load(at_once.simd, &self.next_columns[step.child()]);
            lanes |= shuffled(child, &self.shuffles[step.symmetry()]).simd_eq(at_once).to_bitmask();
        }
        lanes
    }

    /// Solves the columns from `first` on in place: `ranks` arrives with the least rank that a move
    /// in the row half leads to, and leaves with the columns' own. `lined` has their lanes with a line.
    #[inline(always)]
    pub fn solve(self, first: usize, lined: &[u64], ranks: &mut [Chunk], ahead: &mut Lookahead) {
        prefetch_behind(&self.moves[first * self.each..][..lined.len() * self.each]);
        let pieces = lined.chunks(PIECE).zip(ranks.chunks_mut(PIECE));
        for (first, (lined, ranks)) in (first..).step_by(PIECE).zip(pieces) {
            ahead.ask(1);
            // The usual numbers of moves get loops of their own, which are unrolled.
            match self.each {
                3 => Self { each: 3, ..self }.solve_piece(first, lined, ranks),
                4 => Self { each: 4, ..self }.solve_piece(first, lined, ranks),
                5 => Self { each: 5, ..self }.solve_piece(first, lined, ranks),
                _ => self.solve_piece(first, lined, ranks),
            }
        }
    }

    #[inline(always)]
    fn solve_piece(self, first: usize, lined: &[u64], ranks: &mut [Chunk]) {
        let (simd, mut later) = (self.mirror.simd, &self.moves[first * self.each..]);
        for (ranks, &lined) in ranks.iter_mut().zip(lined) {
            let (moves, mut least);
            ((moves, later), least) = (later.split_at(self.each), load(simd, ranks));
            if Move::any_symmetry(moves) {
                for step in moves {
                    let child = load(simd, &self.next_columns[step.child()]);
                    least = least.min(shuffled(child, &self.shuffles[step.symmetry()]));
                }
            } else {
                for step in moves {
                    least = least.min(load(simd, &self.next_columns[step.child()]));
                }
            }
            store(select(lined, self.lined, self.mirror - least), ranks);
        }
    }
}
