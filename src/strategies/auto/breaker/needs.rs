//! All that is left of a game of Maker against Breaker: the cells that each open line still needs.
//!
//! Lines that overlap are neighbours in the list, so one pass finds the *bundles*, the runs of needs
//! that one pair of cells would stop. With lines of five, and a stone of Maker:
//!
//! ```text
//! a b c x d e f g     the needs are abcd, bcde, cdef and defg
//!     c   d           the first three are a bundle, with this core
//! ```

use std::cmp::Reverse;

use crate::game::{Cells, Wide, Width};

/// A key has a bit for each line, so games with more are left to the other methods.
pub(super) const MOST_LINES: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct LineNeed<W: Width> {
    pub cells: Cells<W>,
    /// Its place in the game's [`chained`] lines.
    pub line: usize,
}

#[derive(Clone)]
pub(super) struct Needs<W: Width>(pub Vec<LineNeed<W>>);

/// The lines, each followed where possible by the one that it overlaps most.
pub(super) fn chained<W: Width>(mut lines: Vec<Cells<W>>) -> Vec<Cells<W>> {
    for next in 1..lines.len() {
        let shared = |line: Cells<W>| (line & lines[next - 1]).len().max(1);
        let nearest = (next..lines.len()).min_by_key(|&place| Reverse(shared(lines[place])));
        lines[next..=nearest.unwrap_or(next)].rotate_right(1);
    }
    lines
}

impl<W: Width> Needs<W> {
    pub fn iter(&self) -> impl Iterator<Item = Cells<W>> + Clone {
        self.0.iter().map(|need| need.cells)
    }

    pub fn cells(&self) -> Cells<W> {
        Cells::union(self.iter())
    }

    /// The cells on which Maker wins at once.
    pub fn threats(&self) -> Cells<W> {
        Cells::union(self.iter().map(|need| if need.has_several() { Cells::NONE } else { need }))
    }

    pub fn after_breaker(&self, cell: usize) -> Self {
        let mut after = self.clone();
        after.drop_if(|need| need.has(cell));
        after
    }

    pub fn after_maker(&self, cell: usize) -> Self {
        let mut after = self.clone();
        after.give(Cells::only(cell));
        after
    }

    /// Breaker resolves to answer either of two cells with the other. That stops the lines through
    /// both, and for the other lines both count as Maker's.
    pub fn after_pair(&self, pair: Cells<W>) -> Self {
        let mut after = self.clone();
        after.drop_if(|need| need.covers(pair));
        after.give(pair);
        after
    }

    /// Writes every need and steps over the kept ones, since a branch would be a coin toss.
    #[inline(always)]
    pub fn drop_if(&mut self, is_stopped: impl Fn(Cells<W>) -> bool) {
        let mut kept = 0;
        for place in 0..self.0.len() {
            let need = self.0[place];
            self.0[kept] = need;
            kept += usize::from(!is_stopped(need.cells));
        }
        self.0.truncate(kept);
    }

    /// Gives `cells` to Maker. A need that then holds its neighbour goes, as stopping that stops both.
    pub fn give(&mut self, cells: Cells<W>) {
        let mut kept: usize = 0;
        for place in 0..self.0.len() {
            let need = LineNeed { cells: self.0[place].cells - cells, ..self.0[place] };
            if kept > 0 && need.cells.covers(self.0[kept - 1].cells) {
                continue;
            }
            while kept > 0 && self.0[kept - 1].cells.covers(need.cells) {
                kept -= 1;
            }
            self.0[kept] = need;
            kept += 1;
        }
        self.0.truncate(kept);
    }

    /// The needed cells, and a bit for each line. A need is its line's needed cells, so that is all
    /// of the position, whatever stones and pairs have led to it and whichever colour Maker has.
    pub fn key(&self) -> [u64; (Wide::CELLS + MOST_LINES) / 64] {
        let mut words = [0; _];
        let (cells, lines) = words.split_at_mut(W::CELLS / 64);
        self.0.iter().for_each(|need| lines[need.line / 64] |= 1 << (need.line % 64));
        cells.copy_from_slice(self.cells().0.limbs());
        words
    }
}
