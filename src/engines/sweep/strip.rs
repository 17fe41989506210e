//! Turns some spans of a tile from rows, as they are stored, into a chunk for each column, and back.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::ranks::RowShape;
use super::streamed::Streamed;
use super::transpose::{Squares, transpose};
use super::vectors::{load, not_inlined, store};
use crate::dense::Layout;
use crate::support::memory::Chunk;

/// A tile is worked through this many columns at a time, which stay in the first-level cache.
pub(super) const STRIP: usize = 128;

/// How the rows of a tile lie in a slice that begins with the first chunk that is meant.
#[derive(Clone, Copy)]
pub(super) struct TileRows {
    /// How many there are.
    pub side: usize,
    /// The chunks from one to the next.
    pub width: usize,
    pub packed: bool,
}

impl TileRows {
    pub fn of(layout: &Layout, shape: RowShape) -> Self {
        Self { side: layout.tile_rows(), width: shape.chunks_per_row(), packed: shape.packed }
    }

    /// `columns` takes whole spans.
    #[inline(always)]
    pub fn to_columns<S: Simd>(self, simd: S, rows: &[Chunk], columns: &mut [Chunk]) {
        let (count, in_rows, in_columns) = self.squares(columns.len());
        let transpose = if self.packed { transpose::<S, true> } else { transpose::<S, false> };
        transpose(simd, self.side, count, (rows, in_rows), (columns, in_columns));
    }

    /// The inverse, for these `chunks` of each row. It uses `columns` up, and as many `spare` ones.
    #[inline(always)]
    pub fn fill_from<S: Simd>(
        self,
        simd: S,
        columns: &mut [Chunk],
        (rows, chunks): (&mut Streamed, Range<usize>),
        spare: &mut [Chunk],
    ) {
        if self.packed {
            not_inlined(
                simd,
                #[inline(always)]
                || {
                    for span in columns.chunks_exact_mut(2 * self.side) {
                        let (lefts, rights) = span.split_at_mut(self.side);
                        for (left, right) in lefts.iter_mut().zip(rights) {
                            store(load(simd, left) | load(simd, right) << 4, left);
                        }
                    }
                },
            );
        }
        let (count, in_rows, in_columns) =
            Self { width: chunks.len(), ..self }.squares(columns.len());
        transpose::<S, false>(simd, self.side, count, (columns, in_columns), (spare, in_rows));
        for (row, piece) in spare.chunks_exact(chunks.len()).take(self.side).enumerate() {
            rows.write(simd, row * self.width + chunks.start, piece);
        }
    }

    /// A chunk of each row makes a square. If it is packed, it stands for a whole span of `columns`.
    #[inline(always)]
    fn squares(self, columns: usize) -> (usize, Squares, Squares) {
        let next = if self.packed { 2 * self.side } else { self.side };
        (columns / next, Squares { step: self.width, next: 1 }, Squares { step: 1, next })
    }
}
