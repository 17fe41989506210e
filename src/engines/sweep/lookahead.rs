//! Asks memory for what the next strip needs, a little at a time, while this one is solved.
//!
//! A strip reads a few chunks from each of dozens of rows. The processor cannot foresee so many
//! streams, and if they were all asked for at once it would wait instead of working.

use std::ops::Range;

use crate::support::memory::{Chunk, prefetch};

/// Rows of which the same chunks will be wanted. Nothing is read through these addresses.
#[derive(Default)]
pub(super) struct Lookahead {
    rows: Vec<*const Chunk>,
    chunks: Range<usize>,
    asked: usize,
}

impl Lookahead {
    pub fn follow(&mut self, rows: impl Iterator<Item = *const Chunk>) {
        self.rows.clear();
        self.rows.extend(rows);
    }

    pub fn aim_at(&mut self, chunks: Range<usize>) {
        (self.chunks, self.asked) = (chunks, 0);
    }

    /// For so many more `sixteenths` of the rows.
    #[inline(always)]
    pub fn ask(&mut self, sixteenths: usize) {
        let end = self.rows.len().min(self.asked + self.rows.len().div_ceil(16) * sixteenths);
        for row in &self.rows[std::mem::replace(&mut self.asked, end)..end] {
            self.chunks.clone().for_each(|chunk| prefetch(row.wrapping_add(chunk)));
        }
    }
}

/// Asks for as much as `these` take, of what lies just behind them.
#[inline(always)]
pub(super) fn prefetch_behind<T>(these: &[T]) {
    let (end, chunks) = (these.as_ptr_range().end, size_of_val(these).div_ceil(size_of::<Chunk>()));
    (0..chunks).for_each(|chunk| prefetch(end.cast::<Chunk>().wrapping_add(chunk)));
}
