//! Counts the classes of a stretch by rank.

use fearless_simd::prelude::*;

use super::histogram::Histogram;
use super::ranks::Ranks;
use super::vectors::not_inlined;
use crate::dense::{ColumnKey, Tile};
use crate::engines::{Count, PlyTally};
use crate::game::set_bits;
use crate::support::memory::Chunk;

pub(super) struct Counter {
    ranks: Ranks,
    /// They cover the ranks from 1 to the number of empty cells; the other two follow from
    /// `open` and `finished`.
    histograms: Vec<Histogram>,
    pub open: u64,
    pub finished: u64,
    /// By rank, the classes that are smaller than the number of symmetries.
    symmetric: Vec<Count>,
}

impl Counter {
    pub fn new(ranks: Ranks) -> Self {
        let highest = ranks.empty_cells() + 1;
        let histograms =
            (1..highest).step_by(8).map(|first| Histogram::new(first, highest)).collect();
        let symmetric = vec![Count::default(); usize::from(highest) + 1];
        Self { ranks, histograms, open: 0, finished: 0, symmetric }
    }

    /// Lanes that are not to be counted must hold the rank of a line, or 0.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, ranks: &[Chunk]) {
        for histogram in &mut self.histograms {
            not_inlined(
                simd,
                #[inline(always)]
                || histogram.add(simd, ranks),
            );
        }
    }

    #[cold]
    pub fn note_symmetric(&mut self, tile: &Tile, column: ColumnKey, ranks: &Chunk) {
        for lane in set_bits(tile.classes(column).symmetric & tile.reached(column)) {
            self.symmetric[usize::from(ranks.0[lane])] +=
                Count::class_of(tile.class_size(column, lane));
        }
    }

    /// For the sweep under gravity, whose symmetric classes have one position each.
    pub fn note_symmetric_rank(&mut self, rank: u8) {
        self.symmetric[usize::from(rank)] += Count::class_of(1);
    }

    /// For each rank, the entries that were counted, and the symmetric ones among them.
    pub fn by_rank(self) -> impl Iterator<Item = (u64, Count)> {
        let mut classes = vec![0; self.symmetric.len()];
        for (rank, count) in self.histograms.into_iter().flat_map(Histogram::finish) {
            if rank <= self.ranks.empty_cells().into() {
                classes[rank] = count;
            }
        }
        classes[usize::from(self.ranks.outermost())] = self.open - classes.iter().sum::<u64>();
        classes[usize::from(self.ranks.lined())] = self.finished;
        classes.into_iter().zip(self.symmetric)
    }

    pub fn finish(self, symmetries: usize, ply: usize) -> PlyTally {
        let (ranks, by_rank): (_, Vec<_>) = (self.ranks, self.by_rank().collect());
        let count = |rank: usize| {
            let (classes, symmetric) = by_rank[rank];
            let positions = (classes - symmetric.classes) * symmetries as u64 + symmetric.positions;
            Count { positions, classes }
        };
        let mut tally = PlyTally { lined: count(ranks.lined().into()), ..PlyTally::new(ply) };
        for (rank, score) in ranks.scores().into_iter().enumerate() {
            tally.add(score, count(rank));
        }
        tally
    }
}
